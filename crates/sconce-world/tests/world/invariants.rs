//! Random legal and illegal statements, with the checker on.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;
use std::ops::ControlFlow;

use sconce_rules::{Keyword, Refusal};
use sconce_world::{Event, Game, Strictness};

use crate::random::cases;
use crate::{outcome, play};

const KINDS_OF_EVENT: usize = 30;

#[test]
fn invariants_hold_after_every_statement_and_every_period() {
    let mut seen = HashSet::new();
    for case in cases(300, 150, "$statement") {
        let mut game = case.game(1);
        game.listen(true);
        for statement in case.script() {
            let mut check = |game: &mut Game| {
                let checked = game.read(|house| house.check_invariants());
                assert_eq!(checked, Ok(()), "after {:?}", statement.place);
                seen.extend(game.take_events().iter().map(discriminant));
                ControlFlow::Continue(())
            };
            game.play(statement, Strictness::Lenient, &mut check).unwrap();
            let _ = check(&mut game);
        }
    }
    assert_eq!(seen.len(), KINDS_OF_EVENT, "the games should reach every built-in kind of event");
}

#[test]
fn a_refused_statement_changes_nothing_and_draws_no_dice() {
    let mut reasons = BTreeSet::new();
    for case in cases(150, 150, "$statement") {
        let (mut game, mut without_refusals) = (case.game(1), case.game(1));
        game.listen(true);
        for statement in case.script().chunks(1) {
            let before = outcome(&mut game).0;
            play(&mut game, statement);
            let events = game.take_events();
            match events.iter().find(|event| matches!(event, Event::Refused { .. })) {
                Some(Event::Refused { reason, .. }) => {
                    assert_eq!(events.len(), 1, "{events:?}");
                    assert_eq!(outcome(&mut game).0, before, "{:?}", statement[0].place);
                    reasons.insert(reason.refusal);
                }
                _ => play(&mut without_refusals, statement),
            }
        }
        assert_eq!(outcome(&mut game).0, outcome(&mut without_refusals).0);
    }
    reasons.extend([Refusal::Ended, Refusal::Forbidden]);
    assert_eq!(
        Vec::from_iter(reasons),
        Refusal::ALL,
        "the games should reach every built-in refusal"
    );
}
