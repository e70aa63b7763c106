#![no_main]

use std::path::Path;

use sconce::api::InMemory;
use sconce_fuzz::{HOUSE_TEXT, check_and_play};
use sconce_scenario::Draft;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = InMemory::default();
    files.insert("house.toml", format!("roster = 'players.csv'\n{HOUSE_TEXT}"));
    files.insert("players.csv", bytes);
    check_and_play(Draft::open(&files, Path::new("house.toml"), &[]));
});
