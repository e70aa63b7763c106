#![no_main]

use std::sync::Arc;

use sconce_fuzz::{HOUSE, accepted, play, typed};
use sconce_rules::luck::Seed;
use sconce_scenario::{Command, Scenario};
use sconce_world::{Game, Strictness};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(script) = accepted(HOUSE.parse_script(&typed(text))) else { return };
    let mut scenario = Arc::clone(&HOUSE);
    for statement in &script {
        // A save records this text, and must be able to read it back.
        let again = scenario.parse_script(&typed(&statement.text)).unwrap();
        // The commands that hold steps hold their places too, which differ.
        if !matches!(statement.command, Command::Do(_) | Command::Amend(_)) {
            assert_eq!(format!("{:?}", again[0].command), format!("{:?}", statement.command));
        }
        Scenario::follow(&mut scenario, &statement.command);
    }
    play(&mut Game::new(Arc::clone(&HOUSE), Seed::Open(1), 1), &script, Strictness::Strict);
});
