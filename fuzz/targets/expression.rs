#![no_main]

use std::sync::Arc;

use sconce_fuzz::{HOUSE, HOUSE_TEXT, accepted, check_and_play, typed};
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, toml_key};
use sconce_world::Game;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Policies have a scope and an evaluator of their own.
    if text.contains(" if ") {
        let policy = format!("policies.brawler=[{}]", toml_key(text));
        check_and_play(Draft::from_text("house", HOUSE_TEXT, &[policy]));
    } else if let Some(term) = accepted(HOUSE.parse_expression(&typed(text))) {
        Game::new(Arc::clone(&HOUSE), Seed::Open(1), 1).read(|house| house.value(&term.expression));
    }
});
