//! What a searching player takes the game to be: some whole games, each of which agrees with all that they have seen.
//!
//! The games are played on stage by stage, with fresh luck and the actions that the player saw. Those that
//! then look different are dropped. So a player infers whatever the rules and the others' lines imply.

use std::rc::Rc;
use std::sync::Arc;

use rand::prelude::*;
use sconce_rules::luck::Seed;
use sconce_scenario::{Scenario, SeenBy};

use super::copy::{Copy, play_stage};
use super::hidden::{Luck, guess, places_of, secrets, shuffle};
use super::mind_of;
use super::playout::with_playout;
use super::redrawn::{self, Played, Redrawn};
use super::sight::Heard;
use crate::clauses::views;
use crate::engine::snapshot::Snapshot;
use crate::machine::*;
use crate::state::*;

/// A game is kept for each playout of a choice, within this range. For each a stage is tried so often at most.
const GAMES: [u32; 2] = [16, 96];
const TRIES: usize = 24;
/// So many games go ahead, to find the next stage that tells anything.
const SCOUTS: usize = 6;
/// If fewer than so many come through, a game that has had no more than so many stages is played from its start.
const AFRESH: (usize, usize) = (6, 200);

/// What the searching players of one trial remember.
#[derive(Clone, Default)]
pub struct Memory {
    scenario: Option<Arc<Scenario>>,
    /// The stage in hand, and the real game as it began.
    pub stage: Option<(Stage, Snapshot)>,
    beliefs: Vec<Belief>,
}

#[derive(Clone)]
pub struct Belief {
    seat: Int<Now>,
    most_games: usize,
    /// As they were before the `past` stages. There are none if nothing is secret.
    games: Vec<Snapshot>,
    past: Vec<Past>,
    /// It is kept while it is short, if any stat is hidden.
    history: Option<History>,
    pub heard: Heard,
    /// How many choices the player has searched for in the stage in hand.
    pub choices: u32,
}

/// A game from its start, as one player has seen it.
#[derive(Clone)]
struct History {
    start: Snapshot,
    luck: (Seed, u64),
    stages: Vec<Past>,
}

/// A stage, what was heard in it, and the digest of that with the view after it.
type Past = (Stage, Heard, u64);

impl Memory {
    pub fn begin_stage(&mut self, game: &View<Now>, stage: Stage) {
        let now = Snapshot::of_trial(game);
        let is_same_game =
            self.scenario.as_ref().is_some_and(|it| Arc::ptr_eq(it, &game.plan.scenario));
        match self.stage.take().filter(|it| is_same_game && it.1.fits(&now)) {
            Some((ended, _)) => {
                self.beliefs.iter_mut().for_each(|belief| belief.end_stage(game, &ended))
            }
            None if game.plan.minds.observes => {
                let searchers = (0..game.plan.players())
                    .map(Int::from)
                    .filter(|&it| mind_of(game, it).is_some_and(|it| it.playouts > 0));
                let is_start = matches!(stage, Stage::Step(Step::Setup));
                self.beliefs =
                    searchers.map(|seat| Belief::new(game, seat, &now, is_start)).collect();
            }
            None => self.beliefs.clear(),
        }
        (self.scenario, self.stage) = (Some(Arc::clone(&game.plan.scenario)), Some((stage, now)));
    }

    pub fn observe(&mut self, game: &View<Now>, sight: Sight) {
        self.beliefs.iter_mut().for_each(|belief| belief.heard.add(game, belief.seat, sight));
    }

    /// The stage in hand, and the games that a player may take it to have begun as.
    pub fn recall(
        &mut self,
        copy: &mut Copy,
        (seat, mixed): (Int<Now>, &[Int<Now>]),
        luck: &mut Luck,
    ) -> Option<(&Stage, &[Snapshot], Option<&Belief>)> {
        let (stage, real) = self.stage.as_ref()?;
        let Some(belief) = self.beliefs.iter_mut().find(|it| it.seat.is(seat).get()) else {
            return Some((stage, std::slice::from_ref(real), None));
        };
        belief.choices += 1;
        belief.catch_up(copy, (real, mixed), luck);
        Some((
            stage,
            if belief.games.is_empty() { std::slice::from_ref(real) } else { &belief.games },
            Some(belief),
        ))
    }
}

impl Belief {
    /// All of a game is known as it starts. One that is met later has to be guessed.
    fn new(game: &View<Now>, seat: Int<Now>, now: &Snapshot, is_start: bool) -> Self {
        let most_games =
            mind_of(game, seat).map_or(0, |it| it.playouts).clamp(GAMES[0], GAMES[1]) as usize;
        let games = match (game.plan.minds.has_secrets, is_start) {
            (false, _) => Vec::new(),
            (true, true) => vec![now.clone()],
            (true, false) => {
                let mut luck = Luck::seed_from_u64(views::view(game, seat));
                Copy::with(game, |copy| {
                    (0..most_games).map(|_| guess(copy, seat, (now, None), &mut luck)).collect()
                })
            }
        };
        let history = (is_start && game.scenario.stats.iter().any(|it| it.seen_by != SeenBy::All))
            .then(|| History { start: now.clone(), luck: redrawn::real(game), stages: Vec::new() });
        let (past, heard) = Default::default();
        Self { seat, most_games, games, past, history, heard, choices: 0 }
    }

    fn end_stage(&mut self, game: &View<Now>, stage: &Stage) {
        let heard = std::mem::take(&mut self.heard);
        self.choices = 0;
        if !self.games.is_empty() {
            let seen = heard.and_view(game, self.seat);
            let past = (stage.clone(), heard, seen);
            self.history.take_if(|it| it.stages.len() == AFRESH.1);
            self.history.iter_mut().for_each(|it| it.stages.push(past.clone()));
            self.past.push(past);
        }
    }

    /// Plays the game that is laid out through some stages, and tells with how many it agrees.
    fn agreement(&self, copy: &mut Copy, stages: &[Past], luck: &mut Luck) -> usize {
        stages.iter().take_while(|past| self.agrees(copy, past, (luck, None))).count()
    }

    fn agrees(
        &self,
        copy: &mut Copy,
        (stage, heard, seen): &Past,
        (luck, redrawn): (&mut Luck, Option<&Rc<Redrawn>>),
    ) -> bool {
        with_playout(|playout| {
            playout.replay(self.seat, heard, None, luck.next_u64());
            playout.redrawn = redrawn.cloned();
        });
        copy.play(|game| {
            game.set_own(Notes::MEMBERS_SEEN, 0);
            play_stage(game, stage);
            !game.has_failed().get()
                && with_playout(|playout| playout.heard.and_view(game, self.seat)) == *seen
        })
    }

    /// Games that agree with all of a history, by luck that is [redrawn]. There may be none.
    fn played_afresh(&self, copy: &mut Copy, history: &History, luck: &mut Luck) -> Vec<Snapshot> {
        let (History { start, stages, .. }, mut lots) = (history, Luck::from_rng(luck));
        let mut play = |copy: &mut Copy, redrawn: &Rc<Redrawn>| {
            copy.lay_out(start, history.luck);
            let mut played = Played::default();
            played.agrees = stages.iter().all(|past| {
                let agrees = self.agrees(copy, past, (&mut lots, Some(redrawn)));
                with_playout(|playout| played.draws.append(&mut playout.draws));
                played.secrets.push(secrets(&copy.game(), self.seat, false));
                agrees
            });
            played
        };
        copy.part_draws();
        // Another's secret choices are made by lot, so the one start is tried as several games.
        let walk = (&mut |_, redrawn: &_| play(copy, redrawn)) as redrawn::Play;
        let found = redrawn::sample((walk, stages.len()), luck, (TRIES, self.most_games));
        let game_of =
            |(_, redrawn)| play(copy, &redrawn).agrees.then(|| Snapshot::of_trial(&copy.game()));
        found.into_iter().filter_map(game_of).collect()
    }

    /// Plays the games through the stages that have passed. If none comes through, they are guessed afresh.
    fn catch_up(
        &mut self,
        copy: &mut Copy,
        (real, mixed): (&Snapshot, &[Int<Now>]),
        luck: &mut Luck,
    ) {
        let past = std::mem::take(&mut self.past);
        // Games that are dropped take their orders of a deck with them, so the others get new ones.
        let lay_out = |copy: &mut Copy, from: &Snapshot, luck: &mut Luck| {
            copy.lay_out(from, (Seed::Open(luck.next_u64()), 1));
            shuffle(&copy.game(), mixed, luck);
        };
        let mut past = &past[..];
        while !past.is_empty() {
            let untelling =
                self.games.iter().cycle().take(SCOUTS).fold(past.len() - 1, |most, from| {
                    lay_out(copy, from, luck);
                    self.agreement(copy, &past[..most], luck)
                });
            let stages = past.split_off(..=untelling).expect("it has that many");
            let mut kept = Vec::with_capacity(self.most_games);
            // Any other pile that nobody sees may have been put in order. That is tried first.
            for reshuffles in [false, true] {
                for tried in 0..self.most_games * TRIES {
                    // Only whole rounds give each game the same chance.
                    if kept.len() >= self.most_games && tried % self.games.len() == 0 {
                        break;
                    }
                    lay_out(copy, &self.games[tried % self.games.len()], luck);
                    if reshuffles {
                        let unseen = places_of(&copy.game(), |pile| {
                            copy.game().scenario.pile(pile).seen_by == SeenBy::Nobody
                        });
                        shuffle(&copy.game(), &unseen, luck);
                    }
                    let agrees = self.agreement(copy, stages, luck) == stages.len();
                    kept.extend(agrees.then(|| Snapshot::of_trial(&copy.game())));
                }
                if !kept.is_empty() {
                    break;
                }
            }
            if let Some(history) = self.history.as_ref().filter(|_| kept.len() < AFRESH.0) {
                match self.played_afresh(copy, history, luck) {
                    games if games.len() >= AFRESH.0 => return self.games = games,
                    _ => self.history = None,
                }
            }
            if kept.is_empty() {
                // They still tell what luck has done to the hidden stats, apart from what was seen.
                let played_on = |from: &Snapshot| {
                    lay_out(copy, from, luck);
                    for stage in stages.iter().chain(past) {
                        self.agrees(copy, stage, (luck, None));
                    }
                    let other = Snapshot::of_trial(&copy.game());
                    guess(copy, self.seat, (real, Some(&other)), luck)
                };
                self.games =
                    self.games.iter().cycle().take(self.most_games).map(played_on).collect();
                return;
            }
            kept.shuffle(luck);
            kept.truncate(self.most_games);
            self.games = kept;
        }
    }
}
