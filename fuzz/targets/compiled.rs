#![no_main]

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_fuzz::{MOST_PERIODS, MOST_PLAYERS, accepted};
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Scenario};
use sconce_world::{Compiling, Game, Strictness};

/// The state, the counts and the failure after each statement, and then the measures.
fn record(scenario: &Arc<Scenario>, compiling: Compiling) -> Vec<String> {
    let mut game = Game::packed(Arc::clone(scenario), Seed::Open(1), 1..3);
    game.set_compiling(compiling);
    game.restart(1..3);
    let (mut record, mut periods) = (Vec::new(), 0..MOST_PERIODS);
    let mut watcher =
        |_: &mut Game| periods.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
    for statement in &scenario.script {
        let played = game.play(statement, Strictness::Lenient, &mut watcher);
        game.each_trial(|_, house| {
            record.push(format!("{} {:?} {played:?}", house.state_hash(), house.tally()))
        });
        if played.is_err() {
            break;
        }
    }
    record.extend(
        scenario.measures.iter().map(|it| game.read(|house| house.measure(it)).to_string()),
    );
    record
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let checked = accepted(Draft::from_text("input", text, &[]).and_then(|draft| draft.check()));
    if let Some(scenario) = checked.filter(|it| it.players() <= MOST_PLAYERS).map(Arc::new) {
        assert_eq!(record(&scenario, Compiling::Always), record(&scenario, Compiling::Never));
    }
});
