//! The playing of periods and statements in every trial of a game.

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_rules::limits;
use sconce_scenario::{Command, Expression, Formula, Statement};

use super::Game;
use crate::clauses::period;
use crate::engine::trials::Trial;
use crate::script::{self, Failure, Fault, Strictness};
use crate::state::*;
use crate::systems::schedule::Stopwatch;

/// Called each time a period has opened. It may take events, read the game, or stop it.
pub type Watcher<'a> = &'a mut dyn FnMut(&mut Game) -> ControlFlow<()>;

impl Game {
    /// Lets the policies act, ends the period and opens the next, in every trial still playing.
    pub fn advance(&mut self) {
        if let Some(mut stopwatch) = self.world.ecs().get_resource_mut::<Stopwatch>() {
            stopwatch.lap(None);
        }
        let Some(sender) = self.outlet.clone() else { return self.world.run(&mut self.period) };
        self.first_trial().journal.outlet = Some((sender, Arc::clone(self.scenario())));
        self.world.run(&mut self.period);
        self.first_trial().journal.outlet = None;
    }

    /// Plays one statement in every trial.
    pub fn play(
        &mut self,
        statement: &Statement,
        strictness: Strictness,
        watcher: Watcher<'_>,
    ) -> Result<(), Box<Failure>> {
        let journal = &mut self.first_trial().journal;
        if !journal.listening {
            journal.events.get_mut().clear();
        }
        let played = match &statement.command {
            Command::Next(periods) => self.next(*periods, watcher),
            Command::Until(until, bound) => {
                self.repeat(until.as_ref(), bound.unwrap_or(Command::USUAL_BOUND), watcher)
            }
            Command::Amend(amendment) => self.amend(amendment),
            command => {
                self.follow(command);
                let mut played = Ok(());
                self.world.write(|game, _| {
                    if !game.journal.has_failed() {
                        played = script::play_deed(game, statement, strictness);
                    }
                });
                played
            }
        };
        self.settle_accounts(strictness).map_err(|mut failure| {
            failure.place.get_or_insert_with(|| statement.place.clone());
            failure
        })?;
        played.map_err(|fault| fault.at(statement))
    }

    /// Fails if a rule has run away in any trial, as one can at the start or in a measure.
    pub fn check(&mut self) -> Result<(), Box<Failure>> {
        self.settle_accounts(Strictness::Lenient)
    }

    /// Fails as [`Game::check`] does, or if a forced roll is still waiting.
    pub fn finish(&mut self) -> Result<(), Box<Failure>> {
        self.check()?;
        match self.first_trial().journal.forced.to_vec().into_iter().next() {
            Some((player, Forced { faces, place })) => {
                Err(Box::new(Failure { fault: Fault::Unused { player, faces }, place }))
            }
            None => Ok(()),
        }
    }

    fn settle_accounts(&mut self, strictness: Strictness) -> Result<(), Box<Failure>> {
        let (players, mut settled) = (self.world.setup().seating.count(), Ok(()));
        self.world.trials().each_playing(|_, Trial { journal, globals, .. }| {
            if let (Ok(()), Err(failure)) =
                (&settled, script::settle_accounts(journal, globals, players, strictness))
            {
                settled = Err(failure);
            }
        });
        settled
    }

    fn periods_left(&mut self) -> u32 {
        let mut latest = 0;
        self.world.trials().each_playing(|_, trial| latest = latest.max(trial.globals.period));
        limits::PERIODS - latest
    }

    fn next(&mut self, periods: u32, watcher: Watcher<'_>) -> Result<(), Fault> {
        if periods > self.periods_left() {
            return Err(Fault::TooManyPeriods);
        }
        for _ in 0..periods {
            if !self.advance_watched(watcher)? {
                break;
            }
        }
        Ok(())
    }

    /// Plays a period, and tells whether it is worth playing another.
    fn advance_watched(&mut self, watcher: Watcher<'_>) -> Result<bool, Fault> {
        self.advance();
        let (players, mut all_ended, mut any_failed) =
            (self.world.setup().seating.count(), true, false);
        self.world.trials().each_playing(|_, Trial { journal, globals, .. }| {
            period::check_limits(journal, globals, players);
            all_ended &= globals.ended;
            any_failed |= journal.has_failed();
        });
        if watcher(self).is_break() { Err(Fault::Stopped) } else { Ok(!all_ended && !any_failed) }
    }

    /// Repeats `next` in each trial until its condition holds, or without one until nobody is In Combat.
    fn repeat(
        &mut self,
        until: Option<&Formula>,
        bound: u32,
        watcher: Watcher<'_>,
    ) -> Result<(), Fault> {
        let (bound, everyone) =
            (bound.min(self.periods_left()), self.world.trials().playing.clone());
        let (mut goes_on, mut periods) = (Ok(true), 0);
        while matches!(goes_on, Ok(true)) && self.retain_unsettled(until) {
            if periods == bound {
                self.world.write(|game, _| script::give_up(game, bound, until.is_some()));
                break;
            }
            goes_on = self.advance_watched(watcher);
            periods += 1;
        }
        self.world.trials().playing = everyone;
        goes_on.map(drop)
    }

    fn retain_unsettled(&mut self, until: Option<&Formula>) -> bool {
        match until {
            Some(Formula { expression: Expression::Ended, .. }) => {
                self.world.trials().retain_unended()
            }
            _ => self.retain(|_, game| script::goes_on(game.0, until)),
        }
    }
}
