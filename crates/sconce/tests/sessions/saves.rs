//! Saving, resuming, undoing and replaying.

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce::session::Session;
use sconce_report::InterventionKind;
use sconce_rules::luck::Seed;
use sconce_store::{self as store, Format, Kind};
use sconce_world::Strictness;

use crate::random::{cases, cases_of_whole_games, cases_with_rules};
use crate::{outcome, parse, play, read, record};

fn reopened(session: &mut Session) -> Session {
    Session::from_bytes("save", &session.to_bytes()).unwrap_or_else(|problems| panic!("{problems}"))
}

fn small_game(seed: Seed, trial: u64) -> Session {
    let (draft, scenario) = read(
        "players = { Ann.abilities = ['Savage'], Bo = {} }
        script = '''\nAnn attack Bo\nadjust Bo macks +77\nnext\ndice Bo 1 2 3'''",
    );
    let mut session = Session::new(draft, Arc::clone(&scenario), seed, trial);
    record(&mut session, &scenario.script);
    session
}

fn payload(session: &mut Session) -> Vec<u8> {
    store::payload(&session.to_bytes()).unwrap().to_vec()
}

fn forged(payload: &[u8]) -> Result<Session, String> {
    Session::from_bytes("save", &store::forge(Kind::Save, Format::Three, payload))
        .map_err(|why| why.to_string())
}

#[test]
fn a_game_stopped_anywhere_and_resumed_ends_as_if_played_straight_through() {
    let (mut in_mid_period, mut with_dice_queued) = (0, 0);
    for mut case in cases(200, 100, "$statement") {
        let mut straight = case.session();
        record(&mut straight, case.script());

        let (mut resumed, mut played) = (case.session(), 0);
        while played < case.script().len() {
            let stop = case.script().len().min(played + 1 + case.writer.below(40));
            record(&mut resumed, &case.script()[played..stop]);
            in_mid_period += u32::from(case.script()[stop - 1].most_periods() == 0);
            with_dice_queued += u32::from(resumed.game.finish().is_err());
            (resumed, played) = (reopened(&mut resumed), stop);
        }
        assert_eq!(outcome(&mut resumed.game), outcome(&mut straight.game));
        assert!(resumed.to_bytes() == straight.to_bytes(), "the saves differ");
    }
    assert!(in_mid_period > 100 && with_dice_queued > 100, "{in_mid_period} {with_dice_queued}");
}

#[test]
fn a_game_with_changing_rules_is_saved_replayed_and_undone_at_any_point() {
    for case in cases_with_rules(24, 45).chain(cases_of_whole_games(40)) {
        let (mut straight, mut resumed, mut outcomes) =
            (case.session(), case.session(), Vec::new());
        for statement in case.script().chunks(1) {
            outcomes.push(outcome(&mut straight.game));
            record(&mut straight, statement);
            record(&mut resumed, statement);
            resumed = reopened(&mut resumed);
            assert_eq!(outcome(&mut resumed.game), outcome(&mut straight.game));
        }
        let verdict = resumed.replay(false, &mut |_| {}).unwrap();
        assert!(verdict.difference.is_none(), "{:?}", verdict.difference);
        while resumed.undo().unwrap().is_some() {
            assert_eq!(outcome(&mut reopened(&mut resumed).game), outcomes.pop().unwrap());
        }
        assert!(outcomes.is_empty());
    }
}

#[test]
fn undone_statements_leave_no_trace_but_in_the_record() {
    for mut case in cases(60, 50, "$statement") {
        let (mut session, mut standing, mut undos) = (case.session(), Vec::new(), 0);
        for statement in case.script().to_vec() {
            standing.push(statement);
            record(&mut session, &standing[standing.len() - 1..]);
            while case.writer.below(6) == 0 {
                let undone = session.undo().unwrap();
                undos += usize::from(undone.is_some());
                assert_eq!(undone, standing.pop().map(|statement| statement.text));
            }
        }
        let mut direct = case.game(1);
        play(&mut direct, &standing);
        assert_eq!(outcome(&mut session.game), outcome(&mut direct));

        let verdict = reopened(&mut session).replay(false, &mut |_| {}).unwrap();
        assert!(verdict.difference.is_none(), "{:?}", verdict.difference);
        let listed = verdict.interventions.iter().filter(|it| it.kind == InterventionKind::Undo);
        assert_eq!(listed.count(), undos);
    }
}

#[test]
fn every_truncation_and_every_changed_bit_is_refused() {
    let bytes = small_game(Seed::Open(7), 1).to_bytes();
    let refusal = |bytes: &[u8]| Session::from_bytes("save", bytes).err().map(|it| it.to_string());
    assert_eq!(refusal(&bytes), None);
    for length in 0..bytes.len() {
        assert!(refusal(&bytes[..length]).unwrap().contains("cut short"), "{length} bytes");
    }
    for bit in 0..8 * bytes.len() {
        let mut changed = bytes.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        assert!(refusal(&changed).is_some(), "bit {bit}");
    }
    assert!(refusal(&[&bytes[..], &[0]].concat()).unwrap().contains("longer"));
    for version in [8, 12] {
        let mut newer = bytes.clone();
        newer[version] += 100;
        assert!(refusal(&newer).unwrap().contains("newer Sconce"));
    }
}

#[test]
fn a_forged_save_is_refused_or_plays_on_within_the_invariants() {
    // Extremes of each width, in the encoding of the payload.
    let numbers: [&[u8]; 8] = [
        &[0],
        &[1],
        &[3],
        &[250],
        &[251, 255, 255],
        &[252, 254, 255, 255, 255],
        &[252, 255, 255, 255, 255],
        &[253, 254, 255, 255, 255, 255, 255, 255, 255],
    ];
    let (mut refused, mut opened) = (0, 0);
    for mut case in cases(12, 30, "$statement") {
        let mut session = case.session();
        record(&mut session, case.script());
        let (payload, more) = (payload(&mut session), parse(&case.scenario, "next 3"));
        for _ in 0..250 {
            // The state comes last.
            let at = payload.len() - 1 - case.writer.below(250);
            let number = numbers[case.writer.below(numbers.len())];
            let Ok(mut session) = forged(&[&payload[..at], number, &payload[at + 1..]].concat())
            else {
                refused += 1;
                continue;
            };
            let _ = session.play(&more[0], Strictness::Lenient, &mut |_| ControlFlow::Continue(()));
            assert_eq!(session.game.read(|house| house.check_invariants()), Ok(()));
            opened += 1;
        }
    }
    assert!(refused > 500 && opened > 100, "{refused} {opened}");
}

#[test]
fn replay_names_the_first_statement_that_was_rewritten() {
    let mut payload = payload(&mut small_game(Seed::Open(7), 1));
    let at = payload.windows(3).rposition(|text| text == b"+77").unwrap();
    payload[at] = b'-';
    let mut session = forged(&payload).unwrap();
    let difference = session.replay(false, &mut |_| {}).unwrap().difference.unwrap();
    assert_eq!((difference.entry, difference.period), (1, 1));
    assert_eq!(difference.statement.as_deref(), Some("adjust Bo macks -77"));

    let before = session.to_bytes();
    assert!(session.undo().unwrap_err().to_string().contains("does not lead to"));
    assert!(session.to_bytes() == before, "a failed undo changed the game");
}

#[test]
fn replay_notices_a_state_that_the_record_does_not_lead_to() {
    let mut payload = payload(&mut small_game(Seed::Open(7), 1));
    // Bo's 127 macks are stored doubled, after a tag for 16 bits.
    let at = payload.windows(3).rposition(|number| number == [251, 254, 0]).unwrap();
    payload[at + 2] = 1;
    let verdict = forged(&payload).unwrap().replay(false, &mut |_| {}).unwrap();
    let difference = verdict.difference.unwrap();
    assert_eq!((difference.entry, difference.statement), (4, None));
}

#[test]
fn a_sealed_game_cannot_choose_among_trials() {
    let open = |seed| forged(&payload(&mut small_game(seed, 2))).err();
    assert_eq!(open(Seed::Open(7)), None);
    assert!(open(Seed::Sealed([7; 32])).unwrap().contains("sealed"));
}

#[test]
fn the_hash_of_a_secret_is_what_sha256sum_gives_for_its_digits() {
    let seal = small_game(Seed::Sealed([0; 32]), 1).seal().unwrap();
    assert_eq!(seal.secret, "0".repeat(64));
    assert_eq!(seal.hash, "60e05bd1b195af2f94112fa7197a5c88289058840ce7c6df9693756bc6250f55");
}
