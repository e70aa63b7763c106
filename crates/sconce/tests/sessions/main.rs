//! Sessions, on the random games that the world is tested with.

mod pinned;
#[path = "../../../sconce-world/tests/world/random/mod.rs"]
#[allow(dead_code, reason = "these tests need only some of the kinds of game")]
mod random;
mod saves;

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce::session::Session;
use sconce_scenario::{Draft, Place, Scenario, Source, Statement};
use sconce_world::{Game, StateHash, Strictness, Tally};

impl random::Case {
    fn session(&self) -> Session {
        Session::new(read(&self.text).0, Arc::clone(&self.scenario), self.seed, 1)
    }
}

pub fn record(session: &mut Session, script: &[Statement]) {
    for statement in script {
        session.play(statement, Strictness::Lenient, &mut |_| ControlFlow::Continue(())).unwrap();
    }
}

pub fn read(text: &str) -> (Draft, Arc<Scenario>) {
    let checked = Draft::from_text("test.toml", text, &[])
        .and_then(|draft| Ok((draft.clone(), Arc::new(draft.check()?))));
    checked.unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn parse(scenario: &Scenario, script: &str) -> Vec<Statement> {
    let statements = scenario.parse_script(&Place::whole(&Source::new("script", script)));
    statements.unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn play(game: &mut Game, script: &[Statement]) {
    for statement in script {
        game.play(statement, Strictness::Lenient, &mut |_| ControlFlow::Continue(())).unwrap();
    }
}

/// The state and the counts of the first trial.
pub fn outcome(game: &mut Game) -> (StateHash, Tally) {
    game.read(|house| (house.state_hash(), house.tally().clone()))
}
