//! What is written down as a trial is played, apart from its state.

use std::any::Any;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sconce_rules::{OrdinanceId, PlayerId};
use sconce_scenario::{Problem, Scenario};

use super::event::Event;
use super::forced::ForcedRolls;
use super::thoughts::Thought;

/// Takes batches of events, each with the scenario that they are of.
pub type EventSender = SyncSender<(Arc<Scenario>, Vec<Event>)>;

/// Threads share it, though all that they ever write to it is a failure.
#[derive(Default)]
pub struct Journal(Mutex<Entries>);

#[derive(Default)]
pub struct Entries {
    pub events: Vec<Event>,
    /// Where events go once there are many, and the scenario that they are of.
    pub outlet: Option<(EventSender, Arc<Scenario>)>,
    pub forced: ForcedRolls,
    /// Who has drawn each lot and its place, from 1, if those are noted.
    pub lots: Option<Vec<(PlayerId, u32)>>,
    /// What searching players remember, and the choices that they have made if those are noted.
    pub memory: Option<Box<dyn Any + Send>>,
    pub thoughts: Option<Vec<Thought>>,
    /// Whoever makes the choices that are made outside the engine.
    pub chooser: Option<Box<dyn Any + Send>>,
    /// The question that has stopped the game.
    pub question: Option<Question>,
    /// The first rule that ran away, and in which part of its round.
    failure: Option<(usize, Box<Problem>)>,
}

/// A rule has asked a player who has neither a policy nor an answer.
#[derive(Clone, Debug)]
pub struct Question {
    pub player: PlayerId,
    pub ordinance: OrdinanceId,
    /// Each legal answer, as a statement would give it after the player's name.
    pub answers: Vec<String>,
}

impl Journal {
    pub fn lock(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut Entries {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entries {
    /// Forgets the trial, and keeps its listeners.
    #[inline]
    pub fn clear(&mut self) {
        self.events.clear();
        (self.failure, self.question, self.memory) = (None, None, None);
        if !self.forced.is_untouched() {
            self.forced = ForcedRolls::default();
        }
    }

    /// The earliest part's failure stands, so that it is the same on any threads.
    pub fn fail(&mut self, part: usize, problem: Problem) {
        if self.failure.as_ref().is_none_or(|failure| part < failure.0) {
            self.failure = Some((part, Box::new(problem)));
        }
    }

    pub fn failure(&self) -> Option<&Problem> {
        self.failure.as_ref().map(|failure| &*failure.1)
    }

    pub fn take_failure(&mut self) -> Option<Problem> {
        self.failure.take().map(|failure| *failure.1)
    }

    /// Between two deeds, sends the events on if they are many and have somewhere to go.
    pub fn pass_events_on(&mut self) {
        const BATCH: usize = 4_096;
        if let Some((sender, scenario)) =
            self.outlet.as_ref().filter(|_| self.events.len() >= BATCH)
        {
            // If nobody takes them any more, the watcher will stop the game.
            let _ = sender.send((Arc::clone(scenario), std::mem::take(&mut self.events)));
        }
    }
}
