//! The world, played through its public API.
//!
//! The random games are seeded. `SCONCE_CASES=20` plays twenty times as many.

mod agreement;
mod arithmetic;
mod determinism;
mod fairness;
mod invariants;
mod random;

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Place, Scenario, Source, Statement};
use sconce_world::{Game, StateHash, Strictness, Tally};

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

/// The value of each expression at the end of each trial of a scenario.
pub fn sample<const N: usize>(text: &str, trials: u64, expressions: [&str; N]) -> Vec<[f64; N]> {
    let scenario = read(text).1;
    let terms = expressions.map(|expression| {
        scenario.parse_expression(&Place::whole(&Source::new("measure", expression))).unwrap()
    });
    let mut game = Game::packed(Arc::clone(&scenario), Seed::Open(1), 1..trials + 1);
    play(&mut game, &scenario.script);
    let mut values = Vec::new();
    game.each_trial(|_, house| {
        values.push(terms.each_ref().map(|term| house.value(&term.expression)));
    });
    values
}

/// The mean must be within four standard errors of `expected`, and exactly it if nothing varies.
#[track_caller]
pub fn assert_mean(values: impl Iterator<Item = f64>, expected: f64, what: &str) {
    let values: Vec<f64> = values.collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let error = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt() / count;
    assert!((mean - expected).abs() <= 4.0 * error, "{what}: {mean} ± {error}, not {expected}");
}
