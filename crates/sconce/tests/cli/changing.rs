//! A game whose players and rules change at the console.

use serde_json::{Value, json};

use crate::{Desk, shipped};

const HOUSE: &str = "title = 'Test'\nseed = 5
    rooms = { Hall.exits = ['Attic'], Attic = { exits = ['Hall'], traits.skill = 1 }, Vault = {} }
    ordinances.Hold = { room = 'Hall', ongoing = true, opens = 'Vault' }
    ordinances.Pray = { room = 'Attic', cost = 60, user.calm = 1 }
    proposals.Reform = { rules.dice = 2, enacts = ['Truce'] }
    laws.Truce = { in_force = false, forbid.attack = true }
    players = { Alice = {}, Bob.abilities = ['Negotiation'] }";
const TAX: &str = "title = 'Tax'\ninclude = 'pot.toml'
    [laws.'The #1 tax']\non.period_end = ['macks -= 2', 'pot += 2'] # for the common good";
const CHANGES: &str = "join Dave strength=7, room=Attic, Savage=1\namend from tax.toml
    amend talismans.Lamp={price=5}, rules.opening_bonus=1\nDave buy Lamp\ndo give Alice Lamp
    Alice attack Bob\nnext\nleave Bob\namend laws.'The #1 tax'=none\nnext\n";
const PLAY: &str = "play house.toml --save game.sconce --strict -q";

fn desk() -> Desk {
    Desk::with(&[("house.toml", HOUSE), ("tax.toml", TAX), ("pot.toml", "stats.pot.of = 'game'")])
}

#[track_caller]
pub fn assert_says(said: &str, lines: &[&str]) {
    let said = said.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let said: Vec<_> = said.collect();
    for line in lines {
        assert!(said.iter().any(|it| it == line), "`{line}` is not in:\n{}", said.join("\n"));
    }
}

fn kinds(replayed: &Value) -> Vec<&str> {
    let interventions = replayed["interventions"].as_array().unwrap();
    interventions.iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

#[test]
fn changes_are_saved_replayed_and_exported_without_their_files() {
    let desk = desk();
    let played = desk.fed(&format!("{PLAY} --json"), CHANGES).json();
    assert_eq!(
        (&played["stats"]["pot"], &played["players"]["Dave"]["macks"]),
        (&json!(6), &json!(43))
    );
    assert_eq!(
        played["players"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["Alice", "Dave"]
    );
    for file in ["tax.toml", "pot.toml", "house.toml"] {
        std::fs::remove_file(desk.path(file)).unwrap();
    }
    let replayed = desk.sh("replay game.sconce --json").json();
    assert_eq!(replayed["state_hash"], played["state_hash"]);
    assert_eq!(
        kinds(&replayed),
        ["join", "amendment", "amendment", "referee's step", "leave", "amendment"]
    );

    let exported = desk.fed("play game.sconce --strict", "export out.toml");
    assert!(!exported.err.contains("plays differently"), "{}", exported.err);
    assert_eq!(desk.sh("run out.toml --json").json()["state_hash"], played["state_hash"]);
}

#[test]
fn each_change_can_be_undone_in_a_later_sitting() {
    let (desk, mut states) = (desk(), Vec::new());
    for line in CHANGES.lines() {
        states.push(desk.fed(&format!("{PLAY} --json"), "").json());
        desk.fed(PLAY, line).ok();
    }
    while let Some(state) = states.pop() {
        assert_eq!(desk.fed(&format!("{PLAY} --json"), "undo").json(), state);
    }
    desk.fed(PLAY, "Dave sleep").fails(1, "or player `Dave`");
    desk.sh("replay game.sconce").ok();
}

#[test]
fn a_report_says_what_changed() {
    let desk = desk();
    desk.fed(PLAY, CHANGES).ok();
    let first = [
        "What changed in the game",
        "Dave joins the game, in the Attic.",
        "The law The #1 tax is adopted.",
        r#"on.period_end = ["macks -= 2", "pot += 2"]"#,
        "There is a new Talisman, Lamp.",
        "The game's stats: pot 6.",
        "The setting opening_bonus was 2, and is now 1.",
    ];
    assert_says(&desk.fed(PLAY, "report 1").ok(), &first);
    let second = ["Bob leaves the game, which frees Alice.", "The law The #1 tax is repealed."];
    assert_says(&desk.fed(PLAY, "report").ok(), &second);
}

#[test]
fn the_rules_are_shown_as_proposals_and_amendments_have_left_them() {
    let desk = desk();
    assert_says(
        &desk.fed(PLAY, "rules").ok(),
        &["dice = 3", "Truce (not in force)", "Reform (open)"],
    );
    let passed =
        desk.fed(PLAY, "Alice vote Reform for\nnext\namend from tax.toml\nnext\nrules").ok();
    let now = ["dice = 2 # usually 3", "Truce (in force)", "forbid.attack = true", "pot (now 4)"];
    assert_says(&passed, &now);
    assert_eq!(
        desk.fed(PLAY, "rules truce").ok(),
        "Laws\n  Truce (in force)\n    forbid.attack = true\n"
    );
    assert_says(
        &desk.fed(PLAY, "amend rules.dice=4").ok(),
        &["The setting dice was 2, and is now 4."],
    );
    desk.fed(PLAY, "rules Truse").fails(1, "did you mean `Truce`?");
}

#[test]
fn rooms_prices_and_legal_actions_are_shown() {
    let desk = desk();
    let asked =
        "amend talismans.Lamp.price=5\nroom Hall\nBob perform Hold\nroom\nroom attic\nprices Bob";
    let shown = [
        "Exits: Attic, Vault (shut, opened by Hold)",
        "Hall Attic, Vault (held open by Hold) Alice, Bob (keeping up Hold)",
        "traits.skill = 1",
        "level-up 10 points × the new Level 20 points no",
        "buy Lamp 5 macks 2 macks yes",
        "perform Pray 60 macks 57 macks no",
    ];
    assert_says(&desk.fed(PLAY, asked).ok(), &shown);
    let actions = desk.fed(PLAY, "actions Alice").ok();
    assert_says(&actions, &["Alice move Vault", "Alice buy Lamp", "Alice vote Reform against"]);
    let each = actions.lines().filter(|line| line.starts_with("  Alice"));
    desk.fed(PLAY, each.map(|line| format!("{line}\nundo\n")).collect::<String>()).ok();
}

#[test]
fn an_amendment_that_does_not_fit_changes_nothing() {
    let desk = desk();
    desk.fed(PLAY, "amend from tax.toml\nAlice move Attic").ok();
    let before = std::fs::read(desk.path("game.sconce")).unwrap();
    for (line, cause) in [
        ("amend rules.dice=2, stats.pot=none", "pot"),
        (
            "amend rooms.Attic=none, rooms.Hall.exits=[], ordinances.Pray=none",
            "since Alice is in it",
        ),
        ("amend from nowhere.toml", "nowhere.toml"),
        ("amend from house.toml", "players change by `join`"),
        ("join alice", "in the game already"),
    ] {
        desk.fed(PLAY, line).fails(1, cause);
    }
    assert!(std::fs::read(desk.path("game.sconce")).unwrap() == before);
}

#[test]
fn a_sequel_must_agree_with_the_rules_as_amended() {
    let desk = desk();
    desk.fed(PLAY, "amend rules.dice=2, rooms.Attic.traits.skill=3").ok();
    let resume = |keys: &str| {
        std::fs::write(desk.path("more.toml"), format!("script = 'next'\n{keys}")).unwrap();
        desk.sh("run more.toml --resume game.sconce")
    };
    resume("rules.dice = 2\nrooms.Attic.traits.skill = 3\nplayers.Alice = {}").ok();
    resume("rooms.Attic.traits.skill = 1").fails(2, "differs from the saved game");
}

#[test]
fn a_game_can_begin_with_nobody_in_it() {
    let desk = Desk::with(&[("house.toml", "rules.points_income = 1")]);
    let orders =
        "next\nplayers\nroom\nwhat if\njoin Ann\njoin Bo\nAnn attack Bo\nnext\nleave Ann\nreport";
    desk.fed(PLAY, orders).ok();
    assert_eq!(desk.sh("replay game.sconce --json").json()["players"]["Bo"]["points"], 1);
}

#[test]
fn a_study_can_have_a_rule_arrive_part_way() {
    let desk = desk();
    let late = "include = 'house.toml'\nscript = \"next 20\\njoin Dave\\namend from tax.toml\\nnext 5\\nleave Bob\\nnext 5\"
        measures = { pot = 'pot', dave = 'Dave.macks' }";
    std::fs::write(desk.path("late.toml"), late).unwrap();
    let study = desk.sh("sim late.toml --trials 600 --json").json();
    let means =
        ["pot", "dave"].map(|name| study["cells"][0]["measures"][name]["estimate"].as_f64());
    assert_eq!(means, [Some(50.0), Some(30.0)]);
}

/// See the README beside the save.
#[test]
fn the_refereed_example_verifies_against_what_was_posted() {
    let file = |name: &str| shipped(&format!("../examples/refereed/{name}"));
    let posted = std::fs::read_to_string(file("posted.txt")).unwrap();
    let hash = &posted.split_once("sealed under the hash ").unwrap().1[..64];
    let desk = Desk::with(&[]);
    let replayed = desk.run(&["replay", &file("game.sconce"), "--hash", hash, "--json"]).json();
    assert_eq!((&replayed["seal"]["matches"], &replayed["period"]), (&json!(true), &json!(11)));
    let count = |kind| kinds(&replayed).into_iter().filter(|it| *it == kind).count();
    assert_eq!(["join", "leave", "amendment", "secret revealed"].map(count), [2, 1, 4, 1]);

    std::fs::copy(file("game.sconce"), desk.path("game.sconce")).unwrap();
    let hashes = |text: &str| {
        Vec::from_iter(text.lines().filter(|it| it.starts_with("State hash")).map(str::to_owned))
    };
    let asked: String = (1..=10).map(|period| format!("report {period}\n")).collect();
    let reported = hashes(&desk.fed("play game.sconce --strict", asked).ok());
    assert_eq!((reported.len(), reported), (10, hashes(&posted)));
}

#[test]
fn a_do_gives_a_time_to_a_status_that_no_rule_times() {
    let desk = Desk::with(&[("house.toml", &format!("{HOUSE}\nstatuses.Dazed = {{}}"))]);
    desk.fed(PLAY, "next\ndo give Alice Dazed for 2\nnext\n").ok();
    let rest = "expect Alice.owns(Dazed) == 1\nnext 2\nexpect Alice.owns(Dazed) == 0
        undo\nexpect Alice.owns(Dazed) == 1\nnext 2\nexpect Alice.owns(Dazed) == 0\n";
    desk.fed("play game.sconce --strict -q", rest).ok();
    assert_eq!(desk.sh("replay game.sconce --json").json()["period"], 5);
}
