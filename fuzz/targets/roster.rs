#![no_main]

use std::sync::LazyLock;

use sconce_fuzz::{HOUSE_TEXT, check_and_play};
use sconce_scenario::Draft;
use tempfile::TempDir;

/// A roster is decoded as it is read from a disk, so the input goes through one.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let (folder, house) =
        (TempDir::new().unwrap(), format!("roster = 'players.csv'\n{HOUSE_TEXT}"));
    std::fs::write(folder.path().join("house.toml"), house).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(FOLDER.path().join("players.csv"), bytes).unwrap();
    check_and_play(Draft::open(&FOLDER.path().join("house.toml"), &[]));
});
