#![no_main]

use std::sync::Arc;

use sconce_fuzz::{HOUSE, accepted, play, typed};
use sconce_rules::luck::Seed;
use sconce_world::{Game, Strictness};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(script) = accepted(HOUSE.parse_script(&typed(text))) else { return };
    for statement in &script {
        // A save records this text, and must be able to read it back.
        let again = HOUSE.parse_script(&typed(&statement.text)).unwrap();
        assert_eq!(format!("{:?}", again[0].command), format!("{:?}", statement.command));
    }
    play(&mut Game::new(Arc::clone(&HOUSE), Seed::Open(1), 1), &script, Strictness::Strict);
});
