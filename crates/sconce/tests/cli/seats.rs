//! Taking a seat, stories for one player, and audits.

use crate::Desk;

/// Both call a side at once. Ann scores if they differ, and Bob if they match. Each has a secret.
const CALLS: &str = r#"
    script = "next 40"
    rules.actions = []
    stats = { side = {}, code.seen_by = "owner" }
    players = { Ann.code = 4711, Bob = { code = 9876, policy = "search" } }
    policies.search = { search = 30 }
    ordinances.Call = { must = true, takes.called = "1..2", steps = ["side = called"] }
    laws.Score.each_period = "if Ann.side == Bob.side: Bob.points += 1\nelse: Ann.points += 1\nAnn.side = 0\nBob.side = 0""#;

fn desk() -> Desk {
    Desk::with(&[("calls.toml", CALLS)])
}

#[test]
fn a_seat_shows_its_own_secret_and_no_other() {
    let told = desk().fed("play calls.toml --as Ann --seed 1", "1\n".repeat(40)).ok();
    assert!(told.contains("Ann may:\n  1. perform Call with called = 1\n  2."), "{told}");
    assert!(told.contains("4711") && !told.contains("9876") && told.contains("The game is over."));
    // Bob would always match a call that he could see.
    assert!(told.contains("Ann gains 1 point") && told.contains("Bob gains 1 point"), "{told}");
}

#[test]
fn a_seat_is_told_once_that_its_turn_has_come() {
    let desk = Desk::with(&[("turns.toml", &format!("rules.turns = 'one by one'\n{CALLS}"))]);
    let told = desk.fed("play turns.toml --as Ann --seed 1", "quit\n").ok();
    assert_eq!(told.matches("It is Ann's turn.").count(), 1, "{told}");
}

#[test]
fn a_seat_takes_no_statement_of_the_referee() {
    let desk = desk();
    for line in ["Bob perform Call", "undo", "reveal", "players Bob", "set Ann.points 5", "3"] {
        let ran = desk.fed("play calls.toml --as Ann", format!("{line}\n"));
        ran.fails(1, "type a number from 1 to 2");
    }
    desk.sh("play calls.toml --as Anne").fails(2, "Ann");
}

#[test]
fn a_story_for_one_player_keeps_the_secrets_of_the_others_in_every_form() {
    let desk = desk();
    let forms = ["", "--json", "--csv -", "--html page.html"];
    let told = forms.map(|form| desk.sh(&format!("run calls.toml --seed 1 --as Bob {form}")).ok());
    for told in told.into_iter().chain([desk.read("page.html")]) {
        assert!(told.contains("9876") && !told.contains("4711"), "{told}");
    }
}

#[test]
fn a_comparison_tells_which_findings_a_proposal_adds_and_its_trial_can_be_watched() {
    let game = "script = 'next 2'\nrules.actions = []\nplayers = { Ann = {}, Bob = {} }\n\
        ordinances.Work.steps = ['points += 1d6']";
    let desk = Desk::with(&[
        ("now.toml", game),
        ("gift.toml", "include = 'now.toml'\nplayers.Bob.points = 9"),
    ]);
    let compared = desk
        .sh("compare now.toml gift.toml --audit --budget 200 --trials 10 --seed 1 --json")
        .json();
    let audit = &compared["cells"][1]["audit"];
    let (added, sets) = (&audit["added"][0], audit["set"].as_array().unwrap());
    assert_eq!((&added["kind"], &added["subject"]), (&"seat".into(), &"Bob".into()));
    let sets: String = sets.iter().map(|it| format!(" --set {}", it.as_str().unwrap())).collect();
    let watched =
        desk.sh(&format!("run gift.toml --seed 1 --trial {}{sets} --json", added["trial"])).json();
    let points = |name: &str| watched["players"][name]["points"].as_i64().unwrap();
    assert!(points("Bob") > points("Ann") && points("Ann") >= 2, "{watched}");
}

#[test]
fn a_player_who_searches_knows_when_the_game_ends_in_every_command() {
    // Sowing pays only from the fifth period, which this game never reaches.
    let game = r#"
        script = "next 3"
        rules.actions = []
        stats.sown = {}
        players.Ann.policy = "search"
        policies.search = { search = 200 }
        ordinances = { Work.steps = ["points += 1"], Sow.steps = ["sown += 1"] }
        laws.Harvest.each_period = "Ann.points += 10 * Ann.sown if period >= 5"
        measures.earned = "Ann.points""#;
    let desk = Desk::with(&[("farm.toml", game)]);
    let study = desk.sh("sim farm.toml --seed 1 --trials 2 --json").json();
    assert_eq!(study["cells"][0]["measures"]["earned"]["estimate"], 3.0, "{study}");
    let run = desk.sh("run farm.toml --seed 1 --save farm.sconce --json").json();
    assert_eq!(run["players"]["Ann"]["points"], 3);
    desk.sh("replay farm.sconce --json").json();
}

#[test]
fn a_player_who_searches_chooses_the_same_after_a_restart() {
    // Ann is told the code in the first period, and later has only her memory of it.
    let game = r#"
        rules.actions = []
        stats.code = { of = "game", seen_by = "none" }
        players.Ann.policy = "search"
        policies.search = { search = 50, horizon = 1 }
        laws.Hint.on.start = ["code = 1 + d3", 'say "{code}"']
        ordinances.Try = { must = true, takes.guess = "1..4", steps = ["points += 1 if guess == code"] }"#;
    let desk = Desk::with(&[("safe.toml", game)]);
    desk.fed("play safe.toml --seed 1 --save safe.sconce", "next\n").ok();
    let resumed = desk.fed("play safe.sconce --json", "next 4\n").json();
    assert_eq!(resumed["players"]["Ann"]["points"], 5);
    desk.sh("replay safe.sconce").ok();
}
