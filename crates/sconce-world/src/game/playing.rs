//! The playing of periods and statements in every trial of a game.

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_rules::limits;
use sconce_scenario::{Command, Formula, Problem, Statement};

use super::Game;
use crate::clauses::period;
use crate::script::{self, Failure, Fault, Strictness};
use crate::state::*;
use crate::systems::schedule::Stopwatch;

/// Called each time a period has opened. It may take events, read the game, or stop it.
pub type Watcher<'a> = &'a mut dyn FnMut(&mut Game) -> ControlFlow<()>;

impl Game {
    /// Lets the policies act, ends the period and opens the next, in every trial still playing.
    pub fn advance(&mut self) {
        self.play_period();
    }

    /// The script is to be played so many times, so its rules may be worth compiling at once.
    pub fn foresee_runs(&mut self, runs: u64) {
        let ends_early = self.world.plan().can_end_early;
        let sure = |statement: &Statement| match statement.command {
            Command::Next(periods) if !ends_early => periods.into(),
            _ => 0,
        };
        let periods = self.scenario().script.iter().map(sure).sum::<u64>().max(1);
        self.world.trials().manner.periods_foreseen = runs.saturating_mul(periods);
    }

    /// Tells whether it is worth playing another.
    fn play_period(&mut self) -> bool {
        if let Some(mut stopwatch) = self.world.ecs.get_resource_mut::<Stopwatch>() {
            stopwatch.lap(None);
        }
        let outlet = self.outlet.clone().map(|sender| (sender, Arc::clone(self.scenario())));
        let trials = self.world.trials();
        trials.may_be_forced = trials.may_be_forced
            && trials.journals.iter_mut().any(|it| it.get_mut().forced.count() > 0);
        trials.journals[0].get_mut().outlet = outlet;
        trials.manner.periods_played += 1;
        trials.program.foresee(trials.manner.periods_foreseen / trials.manner.periods_played);
        self.period.run(&mut self.world.ecs);
        self.journal().outlet = None;
        let (players, mut all_ended, mut any_failed) = (self.world.plan().players(), true, false);
        self.world.each_record(|progress, notes, _, journal| {
            period::check_limits(notes, journal, players);
            all_ended &= progress.has_ended != 0;
            any_failed |= notes.has_failed != 0;
        });
        !all_ended && !any_failed
    }

    /// Plays one statement in every trial.
    pub fn play(
        &mut self,
        statement: &Statement,
        strictness: Strictness,
        watcher: Watcher<'_>,
    ) -> Result<(), Box<Failure>> {
        let trials = self.world.trials();
        trials.may_be_forced |= matches!(statement.command, Command::Dice(_));
        if !trials.manner.is_heard {
            self.journal().events.clear();
        }
        let played = match &statement.command {
            Command::Next(periods) => self.next(*periods, watcher),
            Command::Until(until, bound) => {
                self.repeat(until.as_ref(), bound.unwrap_or(Command::USUAL_BOUND), watcher)
            }
            Command::NextTurn => self.next_turn(watcher),
            Command::Amend(amendment) => self.amend(amendment),
            command => {
                self.follow(command);
                let mut played = Ok(());
                self.world.write(|game| {
                    if !game.has_failed().get() {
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
        if let Some(Answer { text, place, .. }) = self.journal().forced.answers.first() {
            let problem = Problem::new(format!("no question came for `{text}`")).fix(
                "remove it, or see that a rule asks this player while they have a legal answer; \
                    the dead and the sleeping need `open_to`, those In Combat `in_combat`, and a second answer in a period `uses = \"any\"`",
            );
            return Err(Box::new(Failure {
                fault: Fault::WrongAnswer(problem),
                place: place.clone(),
            }));
        }
        match self.journal().forced.iter().next() {
            Some((player, Forced { faces, place })) => Err(Box::new(Failure {
                fault: Fault::Unused { player, faces: faces.clone() },
                place: place.clone(),
            })),
            None => Ok(()),
        }
    }

    fn settle_accounts(&mut self, strictness: Strictness) -> Result<(), Box<Failure>> {
        let (players, mut settled) = (self.world.plan().players(), Ok(()));
        self.world.each_record(|_, notes, tally, journal| {
            period::check_limits(notes, journal, players);
            if let (Ok(()), Err(failure)) =
                (&settled, script::settle_accounts(journal.get_mut(), tally, strictness))
            {
                settled = Err(failure);
            }
        });
        settled
    }

    /// Plays on in each trial until a player without a policy has begun their turn (M8.4).
    fn next_turn(&mut self, watcher: Watcher<'_>) -> Result<(), Fault> {
        let (bound, everyone) =
            (Command::USUAL_BOUND.min(self.periods_left()), self.world.trials().playing.clone());
        self.world.replan(|plan| !std::mem::replace(&mut plan.rounds.expects_pauses, true));
        self.world.each_record(|_, notes, _, _| notes.pause = pause::WANTED as u8);
        let (mut goes_on, mut periods) = (Ok(true), 0);
        while matches!(goes_on, Ok(true)) && self.retain(|_, game| !game.0.is_over().get()) {
            if periods == bound {
                self.world.write(|game| script::give_up(game, bound, true));
                break;
            }
            goes_on = self.advance_watched(watcher);
            periods += 1;
        }
        self.world.trials().playing = everyone;
        self.world.each_record(|_, notes, _, _| notes.pause = 0);
        goes_on.map(drop)
    }

    fn periods_left(&mut self) -> u32 {
        let mut latest = 0;
        self.world.each_record(|progress, _, _, _| latest = latest.max(progress.period));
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
        let goes_on = self.play_period();
        if watcher(self).is_break() { Err(Fault::Stopped) } else { Ok(goes_on) }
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
        while matches!(goes_on, Ok(true)) && self.world.retain_unsettled(until) {
            if periods == bound {
                self.world.write(|game| script::give_up(game, bound, until.is_some()));
                break;
            }
            goes_on = self.advance_watched(watcher);
            periods += 1;
        }
        self.world.trials().playing = everyone;
        goes_on.map(drop)
    }
}
