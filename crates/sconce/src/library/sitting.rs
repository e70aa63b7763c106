//! A game in which some seats are taken from outside. It is played on a thread of its own, which waits at each of their choices.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use sconce_report::explain;
use sconce_rules::PlayerId;
use sconce_rules::luck::Seed;
use sconce_scenario::{Mind, Problem, Scenario};
use sconce_world::{Event, Game, GameView, Offer, Strictness};

/// Playouts nest inside the game that they are for.
const STACK: usize = 16 << 20;

/// Where the game has stopped, with what was `seen` of it there.
pub(crate) struct Moment<T> {
    pub seen: T,
    pub next: Next,
}

pub(crate) enum Next {
    Choice(Offer),
    /// Whether the rules or the script's condition ended it, and not a bound.
    End {
        is_finished: bool,
    },
    Failure(Problem),
}

pub(crate) struct Sitting<T> {
    moments: Receiver<Moment<T>>,
    /// Once this is dropped, the game stops.
    answers: Sender<usize>,
}

/// The scenario in which these players are asked for their choices.
pub(crate) fn seating(scenario: &Scenario, players: &[PlayerId]) -> Result<Scenario, Problem> {
    Game::check_memory(scenario)?;
    if scenario.script.iter().all(|it| it.most_periods() == 0) {
        let problem = Problem::new("nobody ever chooses in this scenario, since no period ends");
        return Err(problem.fix("add a line like `next 40` or `next until ended` to its script"));
    }
    let mut seated = scenario.clone();
    seated.let_think(
        &Vec::from_iter(players.iter().map(|it| it.0)),
        &Mind { is_outside: true, ..Mind::default() },
    );
    Ok(seated)
}

impl<T: Send + 'static> Sitting<T> {
    /// `look` is given the game at each stop, and its events since the last if they are `wanted`.
    pub fn begin(
        scenario: Arc<Scenario>,
        (seed, trial): (u64, u64),
        wanted: bool,
        look: impl FnMut(&GameView<'_>, Vec<Event>) -> T + Send + 'static,
    ) -> Result<Self, Problem> {
        let ((told, moments), (answers, answered)) = (channel(), channel());
        let look = Arc::new(std::sync::Mutex::new(look));
        let tell = move |game: &GameView<'_>, events, next| {
            let seen = look.lock().ok()?(game, events);
            told.send(Moment { seen, next }).ok()
        };
        let play = move || {
            let ask = tell.clone();
            let chooser = move |game: &GameView<'_>, mut offer: Offer| {
                ask(game, std::mem::take(&mut offer.events), Next::Choice(offer))?;
                answered.recv().ok()
            };
            let mut game = Game::seated(
                Arc::clone(&scenario),
                (Seed::Open(seed), trial),
                wanted,
                Box::new(chooser),
            );
            let mut goes_on = |_: &mut Game| ControlFlow::Continue(());
            let played = scenario
                .script
                .iter()
                .try_for_each(|it| game.play(it, Strictness::Lenient, &mut goes_on));
            let events = game.take_events();
            game.read(|game| {
                let next = match played {
                    Ok(()) => Next::End { is_finished: game.tally().unsettled == 0 },
                    Err(failure) => Next::Failure(explain(game.scenario(), &failure)),
                };
                tell(game, events, next)
            })
        };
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
