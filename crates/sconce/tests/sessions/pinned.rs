//! Random games, held to the states and the events that they have had.
//!
//! A line of today's record may change only with a deliberate change to a rule. To write that record
//! again, run this test with `SCONCE_PIN=1`. The record of format 2 is the release's, and never changes.

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_report::event_json;
use sconce_scenario::{Bundle, Draft};
use sconce_store::format1;
use sconce_world::Strictness;
use sha2::{Digest, Sha256};

use crate::random::{
    Case, cases, cases_of_brawls, cases_of_crowds, cases_of_sums, cases_with_rules,
};

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pinned-games.txt");
const RECORD_OF_FORMAT_2: &str = include_str!("../fixtures/format-2/pinned-games.txt");

fn short(digest: Sha256) -> String {
    digest.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Digests of the game's text, of its state after each statement, and of its events.
fn digests(case: &Case) -> String {
    let (mut game, mut states, mut events) = (case.game(1), Sha256::new(), Sha256::new());
    game.listen(true);
    for statement in case.script() {
        if game.play(statement, Strictness::Lenient, &mut |_| ControlFlow::Continue(())).is_err() {
            states.update("failed");
            break;
        }
        states.update(game.read(|house| house.state_hash()).0.to_le_bytes());
        for event in game.take_events() {
            events.update(event_json(game.scenario(), 0, &event).to_string());
        }
    }
    [Sha256::new_with_prefix(&case.text), states, events].map(short).join(" ")
}

/// A line for each game, after `change` has had its way with it.
fn played(change: fn(&mut Case)) -> Vec<String> {
    let lines = |kind: &str, cases: &mut dyn Iterator<Item = Case>, count: usize| {
        let line = |(number, mut case)| {
            change(&mut case);
            format!("{kind} {number} {}", digests(&case))
        };
        cases.take(count).enumerate().map(line).collect::<Vec<_>>()
    };
    [
        lines("plain", &mut cases(60, 60, "$statement"), 60),
        lines("rules", &mut cases_with_rules(400, 30), 400),
        lines("sums", &mut cases_of_sums(100), 100),
        lines("brawls", &mut cases_of_brawls(100), 100),
        lines("crowds", &mut cases_of_crowds(20), 20),
    ]
    .concat()
}

fn assert_recorded(played: &[String], record: &str) {
    let changed: Vec<_> =
        played.iter().zip(record.lines()).filter(|(now, then)| now != then).collect();
    assert!(changed.is_empty(), "{} games changed: {changed:#?}", changed.len());
    assert_eq!(record.lines().count(), played.len());
}

#[test]
fn random_games_play_as_they_were_recorded() {
    let played = played(|_| {});
    if std::env::var_os("SCONCE_PIN").is_some() {
        std::fs::write(RECORD, played.join("\n") + "\n").unwrap();
    }
    assert_recorded(&played, &std::fs::read_to_string(RECORD).unwrap());
}

#[test]
fn random_games_that_format_2_stored_play_as_they_did_there() {
    let played = played(|case| {
        let files = vec![("test.toml".into(), case.text.as_str().into())];
        let stored = format1::Bundle { files, links: Vec::new(), overrides: Vec::new() };
        let draft = Draft::from_bundle(Bundle::from_stored(stored, true)).unwrap();
        case.scenario = Arc::new(draft.check().unwrap());
    });
    assert_recorded(&played, RECORD_OF_FORMAT_2);
}
