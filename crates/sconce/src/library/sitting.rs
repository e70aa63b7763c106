//! A game in which some seats are taken from outside. It is played on a thread of its own, which waits at each of their choices.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use sconce_scenario::{Problem, Scenario};
use sconce_world::{Event, GameView};

use crate::api::seat::{self, Next};

/// Playouts nest inside the game that they are for.
const STACK: usize = 16 << 20;

/// Where the game has stopped, with what was `seen` of it there.
pub(crate) struct Moment<T> {
    pub seen: T,
    pub next: Next,
}

pub(crate) struct Sitting<T> {
    moments: Receiver<Moment<T>>,
    /// Once this is dropped, the game stops.
    answers: Sender<usize>,
}

impl<T: Send + 'static> Sitting<T> {
    /// `look` is given the game at each stop, and its events since the last if they are `wanted`.
    pub fn begin(
        scenario: Arc<Scenario>,
        luck: (u64, u64),
        wanted: bool,
        mut look: impl FnMut(&GameView<'_>, Vec<Event>) -> T + Send + 'static,
    ) -> Result<Self, Problem> {
        let ((told, moments), (answers, answered)) = (channel(), channel());
        let ask = move |game: &GameView<'_>, events, next| {
            let is_choice = matches!(next, Next::Choice(_));
            told.send(Moment { seen: look(game, events), next }).ok()?;
            is_choice.then(|| answered.recv().ok())?
        };
        let play = move || seat::play(scenario, luck, wanted, ask);
        let started = std::thread::Builder::new().stack_size(STACK).spawn(play);
        started.map_err(|error| Problem::new(format!("cannot begin the game: {error}")))?;
        Ok(Self { moments, answers })
    }

    /// Plays on to the next stop, after making the `choice` that the last one offered.
    pub fn play(&self, choice: Option<usize>) -> Result<Moment<T>, Problem> {
        let over = || Problem::new("the game is over").fix("begin another");
        choice.map_or(Ok(()), |it| self.answers.send(it)).map_err(|_| over())?;
        self.moments.recv().map_err(|_| over())
    }
}
