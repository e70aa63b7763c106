//! What the targets share: a House, and the checks on whatever comes of an input.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use sconce_report::{Narrator, event_json, explain};
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Place, Problems, Scenario, Source, Statement, printable};
use sconce_world::{Game, Strictness};

/// Larger games are valid, but would use up the fuzzer's time.
pub const MOST_PLAYERS: usize = 200;
pub const MOST_PERIODS: u32 = 12;

pub const HOUSE_TEXT: &str = include_str!("../seeds/scenario/house.toml");

pub static HOUSE: LazyLock<Arc<Scenario>> = LazyLock::new(|| {
    Arc::new(Draft::from_text("house", HOUSE_TEXT, &[]).unwrap().check().unwrap())
});

pub fn typed(text: &str) -> Place {
    Place::whole(&Source::new("input", text))
}

fn assert_printable(shown: &dyn Display) {
    for piece in shown.to_string().split(['\n', '\t']) {
        assert_eq!(printable(piece), piece);
    }
}

/// An error is a good answer, as long as it can be shown safely.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.inspect_err(|error| assert_printable(error)).ok()
}

/// Plays a script for a bounded number of periods, telling its story and checking the invariants.
pub fn play(game: &mut Game, script: &[Statement], strictness: Strictness) {
    let first = game.read(|house| house.period());
    let mut attend = |game: &mut Game| {
        let events = game.take_events();
        let mut narrator = Narrator::new(game.scenario(), first);
        for event in events {
            narrator.tell(&event).for_each(|line| assert_printable(&line));
            event_json(game.scenario(), narrator.period(), &event);
        }
        // A rule that has run away leaves its deed half done.
        if game.check().is_err() {
            return ControlFlow::Break(());
        }
        assert_eq!(game.read(|house| house.check_invariants()), Ok(()));
        let has_time = game.read(|house| house.period()) - first < MOST_PERIODS;
        if has_time { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    game.listen(true);
    for statement in script {
        let played = game.play(statement, strictness, &mut attend);
        let is_stuck = played.is_err() && statement.command.changes_scenario();
        accepted(played.map_err(|failure| explain(game.scenario(), &failure)));
        // Later statements were read against the change that did not happen.
        if attend(game).is_break() || is_stuck {
            break;
        }
    }
}

/// Checks a scenario, and plays it if it is good and small.
pub fn check_and_play(draft: Result<Draft, Problems>) {
    let checked = accepted(draft.and_then(|draft| draft.check()));
    if let Some(scenario) = checked.filter(|it| it.players() <= MOST_PLAYERS).map(Arc::new) {
        let mut game = Game::new(Arc::clone(&scenario), Seed::Open(1), 1);
        play(&mut game, &scenario.script, Strictness::Lenient);
        for measure in &scenario.measures {
            game.read(|house| house.measure(measure));
        }
    }
}
