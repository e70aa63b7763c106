#![no_main]

use sconce_fuzz::{HOUSE_TEXT, check_and_play};
use sconce_scenario::Draft;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The first line is a key of a law, like `on.die`, and each of the others is a step.
    let Some((key, steps)) = text.split_once('\n') else { return };
    let steps = serde_json::Value::from_iter(steps.lines());
    check_and_play(Draft::from_text("house", HOUSE_TEXT, &[format!("laws.Custom.{key}={steps}")]));
});
