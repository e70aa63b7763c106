//! A game in which some seats are taken from outside, for every front that offers one.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use sconce_report::explain;
use sconce_rules::PlayerId;
use sconce_rules::luck::Seed;
use sconce_scenario::{Mind, Place, Problem, Scenario, Source};
use sconce_world::{Event, Game, GameView, Offer, Strictness};

use super::{Host, Input, Playing};
use crate::Error;

/// With more, nobody could wait for them all.
const MOST_SEARCHING: usize = 29;

/// Why the game has stopped.
pub enum Next {
    Choice(Offer),
    /// Whether the rules or the script's condition ended it, and not a bound.
    End {
        is_finished: bool,
    },
    Failure(Problem),
}

/// Who searches, and how hard. By default it is those who have no policy.
#[derive(Clone, Copy, Default)]
pub struct Rivals {
    pub all_search: bool,
    pub playouts: Option<u32>,
}

/// A person's place in a game.
pub struct Seat {
    pub scenario: Arc<Scenario>,
    pub player: PlayerId,
    pub seed: u64,
}

impl Seat {
    /// Without a name, it is the first player's.
    pub fn take(
        file: &Input,
        name: Option<&str>,
        rivals: Rivals,
        playing: &Playing,
        host: &Host,
    ) -> Result<Self, Error> {
        let checked = file.draft(host, &playing.set)?.check()?;
        let nobody =
            || Problem::new("this scenario has no players").fix("name some under `[players]`");
        let player = match name {
            Some(name) => PlayerId(
                checked.names.players.one(name, &Place::whole(&Source::new("--as", name)))?,
            ),
            None => checked.present_players().next().ok_or_else(nobody)?,
        };
        let mut scenario = seating(&checked, &[player])?;
        let cohorts = scenario.cohorts.iter().filter(|it| rivals.all_search || it.policy.is_none());
        let searching = cohorts.flat_map(|it| it.players.clone()).filter(|&it| it != player.0);
        let searching = Vec::from_iter(searching.take(MOST_SEARCHING + 1));
        if (1..=MOST_SEARCHING).contains(&searching.len()) {
            let playouts = rivals.playouts.unwrap_or(Mind::USUAL_PLAYOUTS);
            scenario.let_think(&searching, &Mind { playouts, ..Mind::default() });
            if !rivals.all_search {
                host.remark("The players who have no policy will search.");
            }
        } else if rivals.all_search && !searching.is_empty() {
            let problem = Problem::new(format!("at most {MOST_SEARCHING} players can search"));
            return Err(problem.fix("let the others follow their policies").into());
        }
        Ok(Self { scenario: Arc::new(scenario), player, seed: playing.seed_or(checked.seed, host) })
    }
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

/// Plays the script. At each stop, `ask` is given the game, and its events since the last if they
/// are `wanted`. It answers a choice with its place, or leaves the game.
pub fn play(
    scenario: Arc<Scenario>,
    (seed, trial): (u64, u64),
    wanted: bool,
    ask: impl FnMut(&GameView<'_>, Vec<Event>, Next) -> Option<usize> + Send + 'static,
) {
    let ask = Arc::new(Mutex::new(ask));
    let stop = move |game: &GameView<'_>, events, next| ask.lock().ok()?(game, events, next);
    let choose = stop.clone();
    let chooser = move |game: &GameView<'_>, mut offer: Offer| {
        choose(game, std::mem::take(&mut offer.events), Next::Choice(offer))
    };
    let luck = (Seed::Open(seed), trial);
    let mut game = Game::seated(Arc::clone(&scenario), luck, wanted, Box::new(chooser));
    let mut goes_on = |_: &mut Game| ControlFlow::Continue(());
    let played =
        scenario.script.iter().try_for_each(|it| game.play(it, Strictness::Lenient, &mut goes_on));
    let events = game.take_events();
    game.read(|game| {
        let next = match played {
            Ok(()) => Next::End { is_finished: game.tally().unsettled == 0 },
            Err(failure) => Next::Failure(explain(game.scenario(), &failure)),
        };
        stop(game, events, next)
    });
}
