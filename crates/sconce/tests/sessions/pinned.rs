//! Random games, held to the states and the events that the second release gave them.
//!
//! A line of the record may change only with a deliberate change to a rule. To write the record
//! again, run this test with `SCONCE_PIN=1`.

use std::ops::ControlFlow;

use sconce_report::event_json;
use sconce_world::Strictness;
use sha2::{Digest, Sha256};

use crate::random::{
    Case, cases, cases_of_brawls, cases_of_crowds, cases_of_sums, cases_with_rules,
};

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pinned-games.txt");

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

fn lines(kind: &str, cases: impl Iterator<Item = Case>, count: usize) -> Vec<String> {
    let line = |(number, case)| format!("{kind} {number} {}", digests(&case));
    cases.take(count).enumerate().map(line).collect()
}

#[test]
fn random_games_play_as_they_were_recorded() {
    let played = [
        lines("plain", cases(60, 60, "$statement"), 60),
        lines("rules", cases_with_rules(400, 30), 400),
        lines("sums", cases_of_sums(100), 100),
        lines("brawls", cases_of_brawls(100), 100),
        lines("crowds", cases_of_crowds(20), 20),
    ]
    .concat();
    if std::env::var_os("SCONCE_PIN").is_some() {
        std::fs::write(RECORD, played.join("\n") + "\n").unwrap();
    }
    let record = std::fs::read_to_string(RECORD).unwrap();
    let changed: Vec<_> =
        played.iter().zip(record.lines()).filter(|(now, then)| now != then).collect();
    assert!(changed.is_empty(), "{} games changed: {changed:#?}", changed.len());
    assert_eq!(record.lines().count(), played.len());
}
