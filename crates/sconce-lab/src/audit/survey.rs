//! Which games an audit plays, and what part of its budget each sort gets.

use std::collections::BTreeSet;

use rayon::prelude::*;
use sconce_rules::{Keyword, OrdinanceId, ThingId};
use sconce_scenario::*;
use sconce_world::Game;

use super::share::{Share, at_odds};
use super::table::{Played, Table};
use crate::Control;
use crate::crew::HAS_THREADS;

/// The searching that an audit does unless it is given a budget, as `Thought::work` counts it.
const WORK: u64 = 10_000_000_000;
/// The games that it would like to play, and the fewest and the most.
const GAMES: [u64; 3] = [4_000, 40, 16_000];
/// The fewest and the most playouts for a choice.
const PLAYOUTS: [u64; 2] = [24, 1_000];
/// The games that tell what a game costs.
const PILOT: [u64; 2] = [1, 2];
/// In a larger game only so many search. So many take it in turn to be the odd one out.
const MOST_SEATS: usize = 24;
const MOST_ROTATED: usize = 4;
const MOST_PLAYERS: usize = 1_000;

// Percentages of the games.
const EVEN: u64 = 35;
const LADDER: [u64; 3] = [12, 8, 10];
const OPTIONS: u64 = 35;

/// An option is essential if going without it leaves a player less than this part of their odds.
pub(super) const ESSENTIAL_ODDS: f64 = 1.0 / 3.0;

/// Games with the seat that was the odd one out in each.
pub(super) type Rotated = Vec<(usize, Played)>;

pub(super) struct Survey<'a> {
    pub table: Table<'a>,
    pub playouts: u32,
    pub budget: u64,
    /// Whether the budget is the default, or else what multiple of it.
    pub scale: f64,
    /// Among equal players.
    pub even: Vec<Played>,
    /// The playouts of one and of the others. The first is the best against lots.
    pub ladder: Vec<([u32; 2], Rotated)>,
    pub restrictions: Vec<Restriction>,
}

/// The games in which one player alone may not take an option.
pub(super) struct Restriction {
    pub option: Ban,
    pub games: Rotated,
    /// Whether nothing at all can be achieved without it, as without marking in tic-tac-toe.
    pub is_the_game: bool,
}

fn mind(playouts: u32, never: impl IntoIterator<Item = Ban>) -> Mind {
    Mind { playouts, never: never.into_iter().collect(), ..Mind::default() }
}

/// At most so many of `all`, evenly spread.
fn spread(all: usize, most: usize) -> impl Iterator<Item = usize> {
    (0..all.min(most)).map(move |at| at * all / all.min(most))
}

impl<'a> Survey<'a> {
    pub fn take(
        draft: &Draft,
        seed: u64,
        budget: Option<u64>,
        control: &'a Control,
    ) -> Result<Self, Problems> {
        let scenario = draft.with_measures_of(None).check().or_else(|_| draft.check())?;
        check(&scenario)?;
        let seats = spread(scenario.players_present(), MOST_SEATS).map(|it| it as u32).collect();
        let table = Table { scenario, seats, seed, control };
        let pilot = table.play(table.seating(None, &mind(PLAYOUTS[0] as u32, None)), PILOT.into());
        let cost = |it: &Played| it.work / PLAYOUTS[0] + u64::from(it.periods);
        let cost = 1 + pilot.iter().map(cost).sum::<u64>() / PILOT.len() as u64;
        let playouts = (WORK / cost / GAMES[0]).clamp(PLAYOUTS[0], PLAYOUTS[1]);
        let usual = (WORK / cost / playouts).clamp(GAMES[1], GAMES[2]);
        let budget = budget.unwrap_or(usual);
        // Whoever asks for few games is in a hurry.
        let playouts = playouts.min(budget / 8).max(PLAYOUTS[0]) as u32;
        let (scale, (even, ladder, restrictions)) =
            (budget as f64 / usual as f64, Default::default());
        let mut survey = Self { table, playouts, budget, scale, even, ladder, restrictions };
        control.stand_at(0, budget);
        survey.play_even();
        survey.climb_ladder();
        survey.restrict();
        Ok(survey)
    }

    fn games(&self, percent: u64) -> u64 {
        (self.budget * percent / 100).max(2)
    }

    fn play_even(&mut self) {
        let scenario = self.table.seating(None, &mind(self.playouts, None));
        self.even = self.table.play(scenario, Vec::from_iter(1..=self.games(EVEN)));
    }

    /// The first so many trials, with the seats taking it in turn to be the `one`.
    fn rotate(&self, one: &Mind, others: &Mind, seats: &[usize], games: u64) -> Rotated {
        let seats = Vec::from_iter(spread(seats.len(), MOST_ROTATED).map(|at| seats[at]));
        let seating = |(turn, &seat): (usize, &usize)| {
            let trials = (1 + turn as u64..).step_by(seats.len());
            let trials = Vec::from_iter(trials.take((games as usize).div_ceil(seats.len())));
            (self.table.seating(Some((seat, one)), others), trials)
        };
        let played = self.table.play_each(&Vec::from_iter(seats.iter().enumerate().map(seating)));
        played.into_iter().map(|(turn, it)| (seats[turn], it)).collect()
    }

    fn climb_ladder(&mut self) {
        let (seats, top) = (Vec::from_iter(0..self.table.seats.len()), self.playouts);
        let low = (top / 10).max(6);
        for (rung, percent) in [[top, 0], [low, 0], [top, low]].into_iter().zip(LADDER) {
            let [one, others] = rung.map(|playouts| mind(playouts, None));
            // A game with one searcher costs less, so there can be more of them.
            let games = self.games(percent) * seats.len().div_ceil(4) as u64;
            self.ladder.push((rung, self.rotate(&one, &others, &seats, games)));
        }
    }

    /// The seats that took an option among equals.
    fn takers(&self, option: Ban) -> Vec<usize> {
        let took = |seat: usize, game: &Played| {
            game.uses.get(&(option, seat)).is_some_and(|it| it.taken > 0)
        };
        (0..self.table.seats.len())
            .filter(|&seat| self.even.iter().any(|it| took(seat, it)))
            .collect()
    }

    /// Jaffe's restricted play, on the luck of the games among equals.
    fn restrict(&mut self) {
        let offered = self.even.iter().flat_map(|it| it.uses.keys().map(|key| key.0));
        let options: BTreeSet<_> = offered.chain(own_options(&self.table.scenario)).collect();
        let options = Vec::from_iter(options.into_iter().map(|it| (it, self.takers(it))));
        let taken = options.iter().filter(|it| !it.1.is_empty()).count() as u64;
        let each = (self.games(OPTIONS) / taken.max(1)).clamp(2, self.games(EVEN));
        let restrict = |(option, takers): &(Ban, Vec<usize>)| {
            let (without, with) = (mind(self.playouts, [*option]), mind(self.playouts, None));
            let games =
                self.rotate(&without, &with, &takers[..takers.len().min(each as usize)], each);
            let mut restriction = Restriction { option: *option, games, is_the_game: false };
            let [with_it, without_it] = self.shares(&restriction).map(Share::mean);
            restriction.is_the_game = without_it < at_odds(with_it, ESSENTIAL_ODDS)
                && !self.achieves_anything(&without, takers);
            restriction
        };
        self.restrictions = match HAS_THREADS {
            true => options.par_iter().map(restrict).collect(),
            false => options.iter().map(restrict).collect(),
        };
    }

    /// Whether a player who thinks so does better than one who does nothing, when nobody else does anything.
    fn achieves_anything(&self, one: &Mind, seats: &[usize]) -> bool {
        let idle = mind(0, Verb::ALL.iter().map(|&verb| Ban(verb, None)));
        let [active, passive] = [one, &idle].map(|one| {
            let games = self.rotate(one, &idle, seats, 16);
            Share::of(games.iter().map(|(seat, game)| game.shares[*seat])).mean()
        });
        active > passive.midpoint(1.0)
    }

    /// The game among equals that had the same luck.
    pub fn twin(&self, game: &Played) -> Option<&Played> {
        Some(&self.even[self.even.binary_search_by_key(&game.trial, |it| it.trial).ok()?])
    }

    /// What the restricted seats win among equals, and under the restriction.
    pub fn shares(&self, Restriction { games, .. }: &Restriction) -> [Share; 2] {
        let seats: BTreeSet<_> = games.iter().map(|it| it.0).collect();
        let of_seats = |game: &Played| Share::of(seats.iter().map(|&it| game.shares[it])).mean();
        [
            Share::of(self.even.iter().map(of_seats)),
            Share::of(games.iter().map(|(seat, game)| game.shares[*seat])),
        ]
    }

    pub fn all_games(&self) -> impl Iterator<Item = &Played> {
        let rotated =
            self.ladder.iter().map(|it| &it.1).chain(self.restrictions.iter().map(|it| &it.games));
        self.even.iter().chain(rotated.flatten().map(|it| &it.1))
    }
}

fn check(scenario: &Scenario) -> Result<(), Problem> {
    Game::check_memory(scenario)?;
    if scenario.players_present() == 0 {
        return Err(Problem::new("this scenario has no players").fix("name some under `[players]`"));
    }
    if scenario.players() > MOST_PLAYERS {
        let problem = Problem::new("this scenario has too many players to audit");
        return Err(
            problem.fix(format!("lower the `count` of its groups to {MOST_PLAYERS} in all"))
        );
    }
    if scenario.script.iter().all(|it| it.most_periods() == 0) {
        let problem = Problem::new("nobody ever chooses in this scenario, since no period ends");
        return Err(problem.fix("add a line like `next 40` or `next until ended` to its script"));
    }
    Ok(())
}

/// Each Ordinance, and each Talisman that is for sale, whether or not it ever comes to be legal.
fn own_options(scenario: &Scenario) -> impl Iterator<Item = Ban> {
    let ordinances = (0..scenario.ordinances.len() as u32).map(OrdinanceId);
    let wares = scenario
        .things_of(ThingKind::Talisman)
        .filter(|&it| scenario.thing(ThingId(it)).price.is_some());
    let all = ordinances
        .map(|it| Ban(Verb::Perform, Some(it.0)))
        .chain(wares.map(|it| Ban(Verb::Buy, Some(it))));
    all.filter(|it| scenario.may_have(it.0))
}
