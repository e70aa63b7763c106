//! Plays games among players who need no policy, and keeps what an audit asks of each.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_rules::{Keyword, PlayerId};
use sconce_scenario::{Ban, Mind, Problem, Scenario, Verb};
use sconce_world::{Failure, Fault, Game, Rating, Strictness, Thought};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Control;
use crate::crew::{spread, unless_failed};

/// The favourite is noted after each of so many parts of a game.
pub(super) const PARTS: usize = 20;
/// By so many standard errors one choice is clearly better than another, and beyond doubt.
const CLEAR: f64 = 2.0;
const BEYOND_DOUBT: f64 = 3.5;
/// So that a stop loses little, and progress is even.
const MOST_IN_A_PIECE: usize = 8;

pub(super) struct Table<'a> {
    pub scenario: Scenario,
    /// The players who search. Any others keep their policies.
    pub seats: Vec<u32>,
    pub seed: u64,
    pub control: &'a Control,
}

/// One game. What it has for each player is in the order of the seats.
#[derive(Serialize, Deserialize)]
pub(super) struct Played {
    pub trial: u64,
    pub goals: Vec<f64>,
    /// Of the win.
    pub shares: Vec<f64>,
    pub periods: u32,
    pub is_unfinished: bool,
    /// The limit that a rule passed, which ended the game.
    #[serde(with = "unless_failed")]
    pub runaway: Option<Problem>,
    pub favourites: [Option<usize>; PARTS],
    #[serde(serialize_with = "write_uses", deserialize_with = "read_uses")]
    pub uses: AllUses,
    /// Of all its searches.
    pub work: u64,
}

/// How many of a player's choices had some option.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Uses {
    pub offered: u32,
    pub taken: u32,
    /// The same among the choices in which something was clearly worse than what they did.
    pub offered_when_it_mattered: u32,
    pub taken_when_it_mattered: u32,
    /// Whether it was ever better than all else, beyond doubt.
    pub was_vital: bool,
}

/// By option and seat.
type AllUses = BTreeMap<(Ban, usize), Uses>;

fn write_uses<S: Serializer>(all: &AllUses, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(all.iter().map(|(&(Ban(verb, of), seat), it)| (verb as usize, of, seat, it)))
}

fn read_uses<'de, D: Deserializer<'de>>(from: D) -> Result<AllUses, D::Error> {
    let mut all = AllUses::new();
    for (verb, of, seat, uses) in Vec::<(usize, _, _, _)>::deserialize(from)? {
        all.insert((Ban(Verb::ALL[verb], of), seat), uses);
    }
    Ok(all)
}

impl Played {
    pub fn is_draw(&self) -> bool {
        self.shares.len() > 1 && self.shares.iter().all(|&it| it == self.shares[0] && it > 0.0)
    }
}

impl Table<'_> {
    /// The game in which one seat may think in one way, and all the others in another.
    pub fn seating(&self, one: Option<(usize, &Mind)>, others: &Mind) -> Arc<Scenario> {
        let mut scenario = self.scenario.clone();
        let one = one.map(|(seat, mind)| (self.seats[seat], mind));
        scenario.let_think(&self.seats, others);
        one.into_iter().for_each(|(player, mind)| scenario.let_think(&[player], mind));
        Arc::new(scenario)
    }

    /// The games that are finished before the work is stopped, in order.
    pub fn play(&self, scenario: Arc<Scenario>, trials: Vec<u64>) -> Vec<Played> {
        self.play_each(&[(scenario, trials)]).into_iter().map(|it| it.1).collect()
    }

    /// The same for several seatings. Each game comes with the place of its own.
    pub fn play_each(&self, seatings: &[(Arc<Scenario>, Vec<u64>)]) -> Vec<(usize, Played)> {
        let games: usize = seatings.iter().map(|it| it.1.len()).sum();
        let size = (games / (16 * self.control.workers())).clamp(1, MOST_IN_A_PIECE);
        let pieces = Vec::from_iter(
            (seatings.iter().enumerate())
                .flat_map(|(at, it)| it.1.chunks(size).map(move |trials| (at, trials))),
        );
        let Ok(played) = spread(pieces.len(), self.control, |piece| {
            let ((at, trials), mut played) = (pieces[piece], Vec::new());
            let (scenario, mut game) = (&seatings[at].0, None);
            let start = || Game::packed(Arc::clone(scenario), Seed::Open(self.seed), 1..2);
            for &trial in trials.iter().take_while(|_| !self.control.is_stopped()) {
                let game = game.get_or_insert_with(start);
                played.extend(self.play_one(game, scenario, trial).map(|it| (at, it)));
                self.control.advance(1);
            }
            Ok::<_, Infallible>(played)
        });
        played.into_iter().flatten().collect()
    }

    fn play_one(&self, game: &mut Game, scenario: &Scenario, trial: u64) -> Option<Played> {
        game.restart(trial..trial + 1);
        game.take_thoughts();
        let players = || self.seats.iter().copied().map(PlayerId);
        // Where nobody has a choice, the favourite is whoever is ahead.
        let mut standings = Vec::new();
        let mut watch = |game: &mut Game| {
            game.read(|it| {
                let lead =
                    |player| if it.can_be_won() { it.earnings(player) } else { it.goal(player) };
                standings.extend(players().map(lead).enumerate());
            });
            if self.control.is_stopped() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let ended = (scenario.script.iter())
            .try_for_each(|statement| game.play(statement, Strictness::Lenient, &mut watch))
            .and_then(|()| game.check());
        let runaway = match ended.map_err(|failure| *failure) {
            Ok(()) => None,
            Err(Failure { fault: Fault::Runaway(problem), place }) => {
                Some(Problem { place: problem.place.clone().or(place), ..problem })
            }
            Err(_) => return None,
        };
        let thoughts = game.take_thoughts();
        let seat = |it: &Thought| self.seats.binary_search(&it.player.0).ok();
        let seated: Vec<_> = thoughts.iter().filter_map(|it| Some((seat(it)?, it))).collect();
        let hopes = Vec::from_iter(seated.iter().map(|(seat, it)| (*seat, it.ratings[0].hope)));
        let all_choose = (0..self.seats.len()).all(|seat| hopes.iter().any(|it| it.0 == seat));
        Some(game.read(|game| {
            let goals: Vec<_> = players().map(|it| game.goal(it)).collect();
            let is_unfinished = game.tally().unsettled > 0;
            let marks = match game.can_be_won() || is_unfinished {
                true => players().map(|it| game.has_won(it).into()).collect(),
                false => goals.clone(),
            };
            let is_lost_by_all = players().all(|it| !game.has_won(it))
                && (0..game.scenario().players() as u32).any(|it| game.has_won(PlayerId(it)));
            Played {
                trial,
                goals,
                shares: if is_lost_by_all { vec![0.0; marks.len()] } else { shares(&marks) },
                periods: game.period() - u32::from(!game.has_ended()),
                is_unfinished,
                runaway,
                favourites: favourites(if all_choose { &hopes } else { &standings }, marks.len()),
                uses: uses(&seated),
                work: thoughts.iter().map(|it| it.work).sum(),
            }
        }))
    }
}

/// The highest marks share the win. One that has no value is the lowest.
fn shares(marks: &[f64]) -> Vec<f64> {
    let top = marks.iter().copied().fold(f64::NAN, f64::max);
    let wins = |mark: f64| top.is_nan() || mark >= top - 1e-9 * top.abs();
    let winners = marks.iter().filter(|&&it| wins(it)).count() as f64;
    marks.iter().map(|&it| f64::from(wins(it)) / winners).collect()
}

/// `standings` tells in order how each seat stood. A favourite stands alone at the top.
fn favourites(standings: &[(usize, f64)], seats: usize) -> [Option<usize>; PARTS] {
    let (mut latest, mut read) = (vec![None; seats], 0);
    std::array::from_fn(|part| {
        let until = (part + 1) * standings.len() / PARTS;
        standings[read..until].iter().for_each(|&(seat, value)| latest[seat] = Some(value));
        read = until;
        let marks: Vec<f64> = latest.iter().copied().collect::<Option<_>>()?;
        shares(&marks).iter().position(|&it| it == 1.0)
    })
}

fn uses(thoughts: &[(usize, &Thought)]) -> AllUses {
    let mut all = AllUses::new();
    for &(seat, Thought { ratings, .. }) in thoughts {
        let (best, option) = (&ratings[0], |it: &Rating| it.action.map(Ban::of));
        let beats =
            |it: &Rating, by: f64| best.hope - it.hope > by * best.error.hypot(it.error) + 1e-9;
        let matters = ratings.iter().any(|it| beats(it, CLEAR));
        let mut rivals = ratings.iter().filter(|it| option(it) != option(best)).peekable();
        let is_vital = rivals.peek().is_some() && rivals.all(|it| beats(it, BEYOND_DOUBT));
        let mut offered: Vec<_> = ratings.iter().filter_map(option).collect();
        offered.sort_unstable();
        offered.dedup();
        for ban in offered {
            let (uses, is_taken) = (all.entry((ban, seat)).or_default(), option(best) == Some(ban));
            uses.offered += 1;
            uses.taken += u32::from(is_taken);
            uses.offered_when_it_mattered += u32::from(matters);
            uses.taken_when_it_mattered += u32::from(matters && is_taken);
            uses.was_vital |= is_taken && is_vital;
        }
    }
    all
}
