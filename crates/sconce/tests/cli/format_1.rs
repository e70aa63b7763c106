//! Files of format 1 must open and play on for good. If one of these fails, the stored
//! types, the luck or the rules have changed: mend that, and leave the files as they are.

use sconce_store::{self as store, Format, Kind, format1};
use serde_json::{Value, json};

use crate::Desk;

const PUBLISHED: &str = "c18aada14ede8ded7f1dcfd949cb367e0990ea76e4968fd78bde8f09f60fc690";

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/format-1/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Puts a save on a desk as `game.sconce`, as it was before any reveal, so that it can play on.
fn lay_out(desk: &Desk, name: &str) {
    let bytes = std::fs::read(fixture(name)).unwrap();
    let mut save: format1::Save = store::open(Kind::Save, name, &bytes).unwrap().decode().unwrap();
    save.record.retain(|entry| !matches!(entry, format1::Entry::Reveal));
    std::fs::write(desk.path("game.sconce"), store::pack(Kind::Save, Format::One, &save)).unwrap();
}

fn check(name: &str, flags: &[&str], [saved, later]: [&str; 2]) {
    let fixture = fixture(name);
    let more =
        "script = '''\nCy use Salts => refused already\nEd wake Di => refused asleep\nnext 6'''";
    let desk = Desk::with(&[("more.toml", more)]);
    let replayed = desk.run(&[&["replay", &fixture, "--json"], flags].concat()).json();
    assert_eq!(replayed["state_hash"], saved);
    assert_eq!(replayed["players"]["Cy"]["activity"], "Hold");
    assert_eq!(replayed["proposals"]["Repeal"], "failed");

    lay_out(&desk, name);
    let resumed = desk.sh("run more.toml --resume game.sconce --json").json();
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

#[test]
fn a_save_takes_changes_in_the_newest_format_and_keeps_its_seal_and_its_hashes() {
    let desk =
        Desk::with(&[("rule.toml", "stats.rage = {}\nlaws.Fury.on.period_end = ['rage += 1']")]);
    lay_out(&desk, "sealed.sconce");
    let format = || std::fs::read(desk.path("game.sconce")).unwrap()[8];
    let console = |lines: &str| desk.fed("play game.sconce --strict -q", lines).ok();
    let replay = || desk.sh(&format!("replay game.sconce --hash {PUBLISHED} --json")).json();
    assert_eq!(format(), 1);
    let (before, report) = (replay(), console("report 2"));

    console("join Zed\nleave Di\namend from rule.toml\ndo Zed.rage = 5\nnext 2");
    let after = replay();
    assert_eq!((format(), &after["seal"]), (3, &before["seal"]));
    assert_eq!(after["players"]["Zed"]["stats"], json!({ "rage": 7 }));
    assert_eq!(console("report 2"), report);

    console(&"undo\n".repeat(5));
    assert_eq!(replay()["state_hash"], "eb4d9a2b1928638c");
}

/// What the last cell of the stored study came to.
fn figures(study: &Value) -> Value {
    let (cell, measures) = (&study["cells"][1], &study["cells"][1]["measures"]);
    assert_eq!(measures["lead"]["summary"]["least"], json!({ "value": -5, "trial": 2 }));
    let rounded = |figure: &Value| (figure["estimate"].as_f64().unwrap() * 1e6).round() as i64;
    let lead = &measures["lead"];
    let leads = [lead, &lead["difference"], &lead["over_time"][2]].map(rounded);
    json!([measures["ann_lives"]["count"], cell["incidents"]["unsettled_trials"], leads])
}

#[test]
fn a_checkpoint() {
    let (desk, study) = (Desk::with(&[]), fixture("study.toml"));
    std::fs::copy(fixture("study.checkpoint"), desk.path("kept")).unwrap();
    let sweep = ["--vary", "rules.opening_bonus=0,4", "--over-time", "--json"];
    let resumed = desk
        .run(&[&["sim", &study, "--checkpoint", "kept", "--trials", "100"], &sweep[..]].concat());
    assert_eq!(figures(&resumed.json()), json!([83, 34, [2_276_667, 1_310_000, 1_893_333]]));

    let last =
        desk.run(&["run", &study, "--set", "rules.opening_bonus=4", "--trial", "40", "--json"]);
    assert_eq!(last.json()["state_hash"], "cc9eacb864842a40");
}

#[test]
fn two_shards() {
    let merged =
        Desk::with(&[]).run(&["merge", &fixture("2.shard"), &fixture("1.shard"), "--json"]);
    assert_eq!(figures(&merged.json()), json!([31, 14, [1_829_167, 1_425_000, 1_541_667]]));
}
