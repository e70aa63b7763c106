//! Saves of format 1 must open, replay and play on for good. If one of these fails, the stored
//! types, the luck or the rules have changed: mend that, and leave the files as they are.

use crate::Desk;

const PUBLISHED: &str = "c18aada14ede8ded7f1dcfd949cb367e0990ea76e4968fd78bde8f09f60fc690";

fn check(name: &str, flags: &[&str], [saved, later]: [&str; 2]) {
    let fixture = format!("{}/tests/fixtures/format-1/{name}", env!("CARGO_MANIFEST_DIR"));
    let more =
        "script = '''\nCy use Salts => refused already\nEd wake Di => refused asleep\nnext 6'''";
    let desk = Desk::with(&[("more.toml", more)]);
    let replayed = desk.run(&[&["replay", &fixture, "--json"], flags].concat()).json();
    assert_eq!(replayed["state_hash"], saved);
    assert_eq!(replayed["players"]["Cy"]["activity"], "Hold");
    assert_eq!(replayed["proposals"]["Repeal"], "failed");

    let resumed = desk.run(&["run", "more.toml", "--resume", &fixture, "--json"]).json();
    assert_eq!(resumed["proposals"]["Reset"], "passed");
    assert_eq!(resumed["state_hash"], later);
}

#[test]
fn a_save_with_open_dice() {
    check("open.sconce", &[], ["1f52cd57ba4c7da7", "ead1ac42d58b73b0"]);
}

#[test]
fn a_save_with_sealed_dice() {
    check("sealed.sconce", &["--hash", PUBLISHED], ["eb4d9a2b1928638c", "3101c789b4111f2a"]);
}
