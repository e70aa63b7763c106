#![no_main]

use sconce::session::{Entry, Session};
use sconce_fuzz::{MOST_PERIODS, MOST_PLAYERS, accepted, play, typed};
use sconce_store::{self as store, Format, Kind};
use sconce_world::Strictness;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    accepted(Session::from_bytes("input", bytes));
    // No mutation would keep the checksum right, so the payload gets a new envelope.
    let Some(payload) = store::payload(bytes) else { return };
    let open =
        |format| accepted(Session::from_bytes("input", &store::forge(Kind::Save, format, payload)));
    let Some(mut session) = [Format::One, Format::Two, Format::Three].into_iter().find_map(open)
    else {
        return;
    };
    let scenario = session.game.scenario().clone();
    if scenario.players() > MOST_PLAYERS {
        return;
    }

    let saved = session.to_bytes();
    assert!(Session::from_bytes("saved", &saved).unwrap().to_bytes() == saved);
    let statements = session.record().iter().filter_map(|entry| match entry {
        Entry::Statement { text, .. } => scenario.parse_script(&typed(text)).ok(),
        Entry::Undo | Entry::Reveal => None,
    });
    if statements.flatten().all(|statement| statement.most_periods() <= MOST_PERIODS) {
        accepted(session.replay(true, &mut |_| {}));
    }
    play(&mut session.game, &scenario.parse_script(&typed("next 3")).unwrap(), Strictness::Lenient);
});
