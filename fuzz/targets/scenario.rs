#![no_main]

use sconce_fuzz::check_and_play;
use sconce_scenario::Draft;

libfuzzer_sys::fuzz_target!(|text: &str| check_and_play(Draft::from_text("input", text, &[])));
