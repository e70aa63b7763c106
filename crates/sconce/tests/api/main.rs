//! The API as a web page uses it: JSON in, and no disk, clock or entropy of its own.

mod crews;
mod stops;

use std::sync::Arc;
use std::time::Duration;

use sconce::api::{Answer, Host, InMemory, Request, Status};
use sconce::console::{Console, Line, Play};
use sconce::{Error, ErrorKind};
use serde_json::{Value, json};

const FIGHT: &str = "script = '''Ann attack Bo\nnext 3'''
players = { Ann.health = 6, Bo.health = 6 }
measures.lives = 'Bo.alive'";

fn host() -> (Host, InMemory) {
    let files = InMemory::default();
    let game =
        "include = '../house.toml'\nscript = 'Ann attack Bo'\nmeasures.hurt = 'Bo.health < 15'";
    files.insert("games/game.toml", game);
    files.insert("house.toml", "roster = 'players.csv'");
    files.insert("players.csv", "name\nAnn\nBo");
    (Host::new(Arc::new(files.clone()), || [0xff; 32], || Duration::ZERO), files)
}

fn ask(host: &Host, job: &str, fields: Value) -> Result<Answer, Error> {
    Request::from_json(job, fields)?.answer(host)
}

fn json_of(host: &Host, job: &str, fields: Value) -> Value {
    serde_json::from_slice(&ask(host, job, fields).unwrap().json()).unwrap()
}

#[test]
fn a_game_is_played_saved_and_verified_in_memory() {
    let (host, files) = host();
    let run = json_of(&host, "run", json!({ "file": "games/game.toml", "save": "kept" }));
    assert_eq!(run["seed"], (1_u64 << 48) - 1);
    assert!(files.get("kept").is_some());
    assert_eq!(
        json_of(&host, "replay", json!({ "file": "kept" }))["state_hash"],
        run["state_hash"]
    );

    let play = Play { resume: Some("kept".into()), ..Play::default() };
    let mut console = Console::open(&play, &host).unwrap();
    assert!(console.obey(&Line::new("page", 1, "next")).unwrap());
    console.commit().unwrap();
    assert_eq!(json_of(&host, "replay", json!({ "file": "kept" }))["period"], 2);
    assert_eq!(json_of(&host, "test", json!({ "paths": ["games"] }))["passed"], 1);
}

#[test]
fn objects_and_the_text_of_flags_make_the_same_request() {
    let file = "games/game.toml";
    let typed = json!({ "file": file, "trials": 1000, "set": { "rules.dice": 2 }, "vary": { "rules.opening_bonus": [0, 1] } });
    let text = json!({ "file": file, "trials": "1k", "set": ["rules.dice=2"], "vary": "rules.opening_bonus=0,1" });
    assert_eq!(json_of(&host().0, "sim", typed.clone()), json_of(&host().0, "sim", text));
    assert_eq!(
        Request::from_json("sim", typed).unwrap().command(),
        "sconce sim games/game.toml --trials 1000 --vary rules.opening_bonus=0,1 --set rules.dice=2"
    );
}

#[test]
fn the_guards_hold_without_the_command_line() {
    let file = "games/game.toml";
    for (job, fields, saying) in [
        ("simm", json!({}), "did you mean `sim`?"),
        ("sim", json!([]), "JSON object"),
        ("sim", json!({}), "no scenario"),
        ("sim", json!({ "file": file, "trails": 5 }), "did you mean `trials`?"),
        ("sim", json!({ "file": file, "trials": 0 }), "`trials`: give at least 1"),
        ("sim", json!({ "file": file, "trials": 5, "target_error": 0.1 }), "cannot be used with"),
        ("sim", json!({ "file": file, "shard": "1/2" }), "--out is required"),
        ("sim", json!({ "file": file, "checkpoint": "games/../players.csv" }), "overwritten"),
        ("builds", json!({}), "--level is required"),
    ] {
        let error = ask(&host().0, job, fields).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::BadInput);
        assert!(error.to_string().contains(saying), "{error}");
    }
}

#[test]
fn a_failure_is_an_answer_whose_fault_can_be_sent_as_json() {
    let answer =
        ask(&host().0, "run", json!({ "file": { "text": "script = 'expect false'" } })).unwrap();
    let fault = serde_json::to_value(&answer.faults[0]).unwrap();
    assert_eq!((answer.status, &fault["kind"]), (Status::Failed, &"failed".into()));
    assert_eq!(fault["errors"][0]["place"], "scenario:1:11");
}

#[test]
fn an_agent_observes_no_secret() {
    let scenario = sconce::Scenario::parse(
        "stats = { code.seen_by = 'owner', key = { of = 'game', seen_by = 'none', start = 3 } }
        talismans.Gem = {}
        piles.bag.seen_by = 'owner'
        formulas.twice = '2 * code'
        players = { Ann.code = 4, Bob = { code = 7, bag = { Gem = 2 } } }",
    );
    let scenario = scenario.unwrap();
    let observing = |features: &[&str]| {
        sconce::Environment::new(&scenario, &["Ann", "Bob"], "key", 5).unwrap().observing(features)
    };
    let features = [
        "code",
        "Bob.code",
        "Bob.twice",
        "sum(everyone.code)",
        "Bob.bag.owns(Gem)",
        "count(Bob.bag)",
    ];
    let mut env = observing(&features).unwrap();
    assert_eq!(env.observe(0), [4.0, 0.0, 0.0, 4.0, 0.0, 2.0]);
    assert_eq!(env.observe(1), [7.0, 7.0, 14.0, 7.0, 2.0, 2.0]);
    let error = observing(&["key + 1"]).err().unwrap().to_string();
    assert!(error.contains("does not see `key`"), "{error}");
}
