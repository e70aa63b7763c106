//! Files of format 2 must open and play on for good. If one of these fails, the stored
//! types, the luck or the rules have changed: mend that, and leave the files as they are.

use serde_json::{Value, json};

use crate::Desk;

const PUBLISHED: &str = "0788a7c7f40bbe60cf7ec8766aa707748d134a2c174591afcd5e6ae644655785";
const OPEN_STATE: &str = "8bff3ae10ad9920c";

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/format-2/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A desk with a copy of the game with open dice.
fn desk_with_game(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    std::fs::copy(fixture("open.sconce"), desk.path("game.sconce")).unwrap();
    desk
}

#[test]
fn a_save_with_open_dice_replays_and_plays_on() {
    let desk = desk_with_game(&[("more.toml", "script = '''\nAnn attack Gus\nnext 6'''")]);
    let replayed = desk.sh("replay game.sconce --json").json();
    assert_eq!(replayed["state_hash"], OPEN_STATE);
    assert_eq!(replayed["stats"], json!({ "pot": 51, "favourite": "Mob[6]" }));

    desk.sh("run more.toml --resume game.sconce --save game.sconce").ok();
    assert_eq!(desk.sh("replay game.sconce --json").json()["state_hash"], "e949bb8e56e087c6");
}

#[test]
fn a_save_with_sealed_dice() {
    let replayed =
        Desk::with(&[]).run(&["replay", &fixture("sealed.sconce"), "--hash", PUBLISHED, "--json"]);
    assert_eq!(replayed.json()["state_hash"], "6dd88490acd3157f");
}

#[test]
fn a_save_takes_changes_and_keeps_its_reports_and_its_hashes() {
    let desk = desk_with_game(&[]);
    let console = |lines: &str| desk.fed("play game.sconce --strict -q", lines).ok();
    let report = console("report 4");
    console("join Zed\nleave Di\namend rules.rest_heal=1\nnext 2");
    assert_eq!(console("report 4"), report);
    console(&"undo\n".repeat(4));
    assert_eq!(desk.sh("replay game.sconce --json").json()["state_hash"], OPEN_STATE);
}

#[test]
fn what_is_added_to_a_save_has_the_meanings_of_today() {
    let lines = "do Bo.macks = 0\ndo Bo.macks += 5\nexpect Bo.macks == 5\n\
        do Bo.points = 0\nnext\nexpect Bo.points == 0\n\
        amend laws.Pension.each_period=['Bo.points += 1']\nnext\nexpect Bo.points == 1";
    let desk = desk_with_game(&[]);
    desk.fed("play game.sconce --strict", lines).ok();
    desk.sh("replay game.sconce").ok();
}

#[test]
fn an_export_spells_out_that_the_steps_of_a_save_leave_the_dead_alone() {
    let desk = desk_with_game(&[]);
    desk.fed("play game.sconce", "export other.toml").fails(0, "meanings of an earlier Sconce");
    std::fs::copy(fixture("spoils.sconce"), desk.path("game.sconce")).unwrap();
    assert_eq!(desk.fed("play game.sconce -q", "export out.toml").err, "");
    let players = &desk.sh("run out.toml --json").json()["players"];
    assert_eq!((&players["Ann"]["macks"], &players["Bo"]["macks"]), (&75.into(), &50.into()));
}

/// What the last cell of the stored study came to.
fn figures(study: &Value) -> Value {
    let measures = &study["cells"][1]["measures"];
    let rounded = |figure: &Value| (figure["estimate"].as_f64().unwrap() * 1e3).round() as i64;
    let leads = [&measures["lead"], &measures["lead"]["difference"]].map(rounded);
    json!([measures["ann_lives"]["count"], leads])
}

#[test]
fn a_checkpoint() {
    let desk = Desk::with(&[]);
    std::fs::copy(fixture("study.toml"), desk.path("study.toml")).unwrap();
    std::fs::copy(fixture("study.checkpoint"), desk.path("kept")).unwrap();
    let study = "sim study.toml --vary stats.stake.start=1,4 --set players.Ben.strength=7 \
        --over-time --explain --json --trials";
    desk.sh(&format!("{study} 39 --checkpoint kept")).fails(2, "already holds 40 trials");
    let resumed = desk.sh(&format!("{study} 100 --checkpoint kept")).json();
    assert_eq!(figures(&resumed), json!([37, [-16_800, -12_430]]));
    let straight = desk.sh(&format!("{study} 100")).json();
    assert_eq!(resumed["cells"][1]["explain"], straight["cells"][1]["explain"]);
}

#[test]
fn a_checkpoint_of_a_study_that_amends_from_a_file() {
    let desk = Desk::with(&[]);
    std::fs::copy(fixture("adopting.checkpoint"), desk.path("kept")).unwrap();
    let study = ["sim", &fixture("adopting.toml"), "--json", "--trials"];
    desk.run(&[&study[..], &["39", "--checkpoint", "kept"]].concat()).fails(2, "already holds 40");
    let resumed = desk.run(&[&study[..], &["100", "--checkpoint", "kept"]].concat()).json();
    assert_eq!(resumed["cells"], desk.run(&[&study[..], &["100"]].concat()).json()["cells"]);
}

#[test]
fn two_shards() {
    let merged =
        Desk::with(&[]).run(&["merge", &fixture("2.shard"), &fixture("1.shard"), "--json"]);
    assert_eq!(figures(&merged.json()), json!([12, [-19_925, -14_700]]));
}

#[test]
fn a_shard_whose_values_lack_their_pairs() {
    let change = |study: crate::Ran| {
        let difference = &study.json()["cells"][1]["measures"]["length"]["difference"];
        ["low", "estimate", "high"].map(|end| difference[end].as_f64().unwrap())
    };
    let desk = Desk::with(&[]);
    std::fs::copy(fixture("gaps.toml"), desk.path("gaps.toml")).unwrap();
    let stored = change(desk.run(&["merge", &fixture("gaps.shard"), "--json"]));
    let fresh =
        change(desk.sh("sim gaps.toml --vary players.Ivy.health=15,30 --trials 500 --json"));
    assert_eq!(stored[1], fresh[1]);
    assert!(stored[0] < fresh[0] && fresh[2] < stored[2], "{stored:?} against {fresh:?}");
}
