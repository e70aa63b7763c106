//! Text as word processors and other systems write it, and tables on the command line.

use serde_json::Value;

use crate::Desk;

const HOUSE: &str = "seed = 1\nrules.dice = 1\nplayers.\"O'Brien\" = {}\nplayers.'Old Tom' = {}";

fn exact(desk: &Desk, flags: &[&str]) -> Vec<Value> {
    let duels = desk.run(&[&["duel", "--json"], flags].concat()).json();
    duels["cells"].as_array().unwrap().iter().map(|cell| cell["exact"].clone()).collect()
}

#[test]
fn typographic_signs_are_read_in_flags_files_and_rosters() {
    let desk = Desk::with(&[
        ("house.toml", HOUSE),
        ("rules.toml", "rules.opening_bonus\u{a0}= −1 # a “note”"),
        ("roster.toml", "roster = 'a.csv'"),
        ("a.csv", "name,macks\nAnn,1\u{202f}200"),
    ]);
    let plain = exact(&desk, &["--set", "rules.opening_bonus=-1"]);
    assert_eq!(exact(&desk, &["--set", "rules.opening_bonus=−1"]), plain);
    assert_eq!(exact(&desk, &["--rules", "rules.toml"]), plain);
    assert_eq!(exact(&desk, &["--vary", "rules.opening_bonus=–2..−1"])[1..], plain);

    let sets = ["--set", "players.O’Brien.macks=3", "--set", "players.“Old\u{a0}Tom”.macks=4"];
    let players =
        &desk.run(&[&["run", "house.toml", "--json"], &sets[..]].concat()).json()["players"];
    assert_eq!([&players["O'Brien"]["macks"], &players["Old Tom"]["macks"]], [3, 4]);
    assert_eq!(desk.sh("run roster.toml --json").json()["players"]["Ann"]["macks"], 1_200);
}

#[test]
fn names_that_differ_only_in_typography_stay_different() {
    let desk = Desk::with(&[("a.toml", "players = { \"A'b\" = {}, \"A’b\" = {} }")]);
    let players = &desk.sh("run a.toml --json --set players.A’b.macks=3").json()["players"];
    assert_eq!([&players["A'b"]["macks"], &players["A’b"]["macks"]], [50, 3]);
}

#[test]
fn paths_may_be_written_as_on_windows() {
    let desk = Desk::with(&[("game.toml", r"include = 'parts\house.toml'")]);
    std::fs::create_dir(desk.path("parts")).unwrap();
    std::fs::write(desk.path("parts/house.toml"), r"roster = '.\a.csv'").unwrap();
    std::fs::write(desk.path("parts/a.csv"), "name\nAnn").unwrap();
    desk.sh(r"run .\game.toml --save parts\game.sconce").ok();
    assert!(desk.path("parts/game.sconce").exists());
    assert_eq!(desk.sh(r"replay parts\game.sconce --json").json()["totals"]["players"], 1);
}

#[test]
fn a_spreadsheet_is_told_to_be_saved_as_csv() {
    let desk = Desk::with(&[("a.toml", "roster = 'a.xlsx'"), ("a.xlsx", "PK\x03\x04\x14\0")]);
    desk.sh("check a.toml").fails(2, "save the sheet as CSV");
}

#[test]
fn a_table_merges_and_a_save_keeps_the_result() {
    let desk = Desk::with(&[("house.toml", HOUSE)]);
    let by_key = exact(&desk, &["--set", "rules.dice=1", "--set", "rules.opening_bonus=0"]);
    assert_eq!(
        exact(&desk, &["--set", "rules.dice=1", "--set", "rules={opening_bonus=0}"]),
        by_key
    );

    desk.sh("run house.toml --set rules={opening_bonus=0} --save game").ok();
    let export = desk.fed("play game", "export").ok();
    assert!(export.contains("dice = 1\nopening_bonus = 0"), "{export}");
}

#[test]
fn whole_fighters_can_be_swept() {
    let desk = Desk::with(&[]);
    let swept = exact(&desk, &["--vary", "attacker={strength=7,savage=1},{health=20}"]);
    let each = ["strength=7,savage=1", "health=20"].map(|keys| exact(&desk, &["--attacker", keys]));
    assert_eq!(swept, each.concat());
}
