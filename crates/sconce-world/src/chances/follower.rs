//! Follows a game through a period, merging equal moments after each deed.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use sconce_rules::{PlayerId, Refusal};
use sconce_scenario::{Action, Command, Effect, Measure, Scenario};

use super::branches::{Branches, TooMany};
use super::moment::{Moment, Stage};
use super::table::{Table, Turn};
use super::unread::{Unread, of_measure};
use crate::clauses::players;
use crate::clauses::policies::picks;
use crate::state::*;

/// Moments with their chances, under keys that are equal where the moments are.
pub type Outcomes = IndexMap<u128, (Moment, f64)>;

/// A pick that a player could make.
pub struct Choice {
    /// `None` is to wait.
    pub action: Option<Action>,
    /// How likely their policy is to make it.
    pub as_written: f64,
    turn: Option<Turn>,
    seat: Seat,
}

/// The place of an order in the script, with each reason for its refusal, or none if it went through.
pub type Orders = BTreeSet<(usize, Option<Refusal>)>;

/// What one thread needs to follow a scenario.
pub struct Follower {
    scenario: Arc<Scenario>,
    unread: Unread,
    branches: Branches,
    most_moments: usize,
    /// Shared with its copies.
    orders: Arc<Mutex<Orders>>,
    table: Table,
    description: Description,
}

impl Follower {
    /// It will hold no more than `most_moments` at once.
    pub fn new(scenario: Arc<Scenario>, most_moments: usize) -> Self {
        Self::of(Unread::of(&scenario), scenario, most_moments, 0)
    }

    fn of(unread: Unread, scenario: Arc<Scenario>, most_moments: usize, ways: u64) -> Self {
        let (table, description) = Default::default();
        Self {
            scenario,
            unread,
            branches: Branches::new(ways),
            most_moments,
            orders: Arc::default(),
            table,
            description,
        }
    }

    /// A copy that may play this many deeds in all.
    pub fn allowed(&self, ways: u64) -> Self {
        let copy = Self::of(self.unread, Arc::clone(&self.scenario), self.most_moments, ways);
        Self { orders: Arc::clone(&self.orders), ..copy }
    }

    pub fn ways_left(&self) -> u64 {
        self.branches.ways_left()
    }

    /// All that has come of the script's orders, on any way.
    pub fn orders(&self) -> Orders {
        self.orders.lock().expect("no holder panics").clone()
    }

    pub fn keep_period(&mut self) {
        self.unread.period = false;
    }

    /// Whether a measure reads a period that moments do not keep. Each that is not over is then in
    /// period 1, and one that is over counts from the moment before it.
    pub fn loses_period_of(&self, measure: &Measure) -> bool {
        self.unread.period && of_measure(&self.scenario, measure).has(Effect::ReadsPeriod)
    }

    /// The game as its policies first pick, or as it ends before that.
    pub fn start(&mut self) -> Result<Outcomes, TooMany> {
        let first = Moment::first(Arc::clone(&self.scenario), &mut self.table);
        self.follow(first)
    }

    /// The game once the picks have been carried out. One player's may be made for them.
    pub fn after_picks(
        &mut self,
        moment: &Moment,
        choice: Option<&Choice>,
    ) -> Result<Outcomes, TooMany> {
        let mut moment = moment.clone();
        moment.decided = choice.map(|choice| choice.seat);
        moment.turns.extend(choice.and_then(|choice| choice.turn.clone()));
        self.follow(moment)
    }

    /// What a player could pick now. There is nothing while they are not in the game.
    pub fn choices(
        &mut self,
        moment: &mut Moment,
        player: PlayerId,
    ) -> Result<Vec<Choice>, TooMany> {
        self.table.begin(ForcedRolls::default());
        moment.lend(&mut self.table, Some(&self.branches), |game| {
            let Ok(seat) =
                u32::try_from(players::with_number(game, player.0.into()).get()).map(Seat)
            else {
                return Ok(Vec::new());
            };
            let mut choices = Vec::<Choice>::new();
            let mut place_of = |turn: Option<Turn>| {
                let action = turn.as_ref().map(|turn| turn.deed(game).told(game));
                choices.iter().position(|choice| choice.action == action).unwrap_or_else(|| {
                    choices.push(Choice { action, as_written: 0.0, turn, seat });
                    choices.len() - 1
                })
            };
            let as_written =
                self.branches.follow(|| Ok(Some(place_of(Turn::picked(game, seat)))))?;
            for pick in picks::allowed(game, seat.into()) {
                place_of(pick.map(|(line, deed)| Turn::of_pick(game, seat, line, deed)));
            }
            as_written.into_iter().for_each(|(at, chance)| choices[at].as_written += chance);
            Ok(choices)
        })
    }

    /// The game as the next picks are to be made or have been carried out, or as it ends.
    pub fn follow(&mut self, first: Moment) -> Result<Outcomes, TooMany> {
        let (mut reached, mut playing) = (Outcomes::new(), first.clone());
        let mut waiting = vec![(first, 1.0)];
        while !waiting.is_empty() {
            let mut next = Outcomes::new();
            for (moment, chance) in waiting {
                let ways = self.play_stage(&moment, &mut playing, &mut next)?;
                ways.into_iter().for_each(|(at, share)| next[at].1 += chance * share);
            }
            waiting = Vec::new();
            for (key, (moment, chance)) in next {
                match moment.stage {
                    Stage::BeforePicks | Stage::AfterPicks | Stage::Over => {
                        reached.entry(key).or_insert((moment, 0.0)).1 += chance
                    }
                    _ => waiting.push((moment, chance)),
                }
            }
            if reached.len() > self.most_moments {
                return Err(TooMany);
            }
        }
        Ok(reached)
    }

    /// Adds each outcome of the next stage to `next`, and returns their places there with their chances.
    fn play_stage(
        &mut self,
        moment: &Moment,
        playing: &mut Moment,
        next: &mut Outcomes,
    ) -> Result<Vec<(usize, f64)>, TooMany> {
        self.branches.follow(|| {
            playing.restore(moment);
            playing.play_stage(&self.scenario.script, &mut self.table, &self.branches);
            if self.branches.has_joined() {
                return Ok(None);
            }
            if moment.stage == Stage::Script
                && let Some(statement) = self.scenario.script.get(moment.statement)
                && matches!(statement.command, Command::Order(..))
            {
                let refusal = self.table.tally[0].refusals().next().map(|(reason, _)| reason);
                self.orders.lock().expect("no holder panics").insert((moment.statement, refusal));
            }
            playing.tidy(&mut self.table);
            self.unread.forget(playing.rows_mut());
            if self.unread.period && playing.stage == Stage::BeforePicks {
                *playing.period() = 1;
            }
            let entry = next.entry(playing.key(&mut self.description));
            let at = entry.index();
            entry.or_insert_with(|| (playing.clone(), 0.0));
            if next.len() > self.most_moments { Err(TooMany) } else { Ok(Some(at)) }
        })
    }
}
