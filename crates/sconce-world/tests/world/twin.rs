//! The engine against the plain twin, on random Houses, policies and rules.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;
use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_rules::{Keyword, Refusal};
use sconce_scenario::Statement;
use sconce_world::{Event, Game, Strictness, Twin};

use crate::outcome;
use crate::random::{
    Case, cases, cases_of_brawls, cases_of_crowds, cases_of_sums, cases_with_rules,
};

const KINDS_OF_EVENT: usize = 42;

fn goes_through(game: &mut Game, statement: &Statement) -> bool {
    game.play(statement, Strictness::Lenient, &mut |_| ControlFlow::Continue(())).is_ok()
}

/// Plays a case every way that there is, and returns its events. Rules that run away end it.
fn play_every_way(case: &Case) -> Vec<Event> {
    let scenario = || Arc::clone(&case.scenario);
    let mut twin = Twin::new(scenario(), case.seed, 1);
    let mut drawing = Twin::always_drawing(scenario(), case.seed, 1);
    let mut heard = case.game(1);
    heard.listen(true);
    let mut unheard = [1, 3, 40].map(|parts| {
        let mut game = case.game(1);
        game.set_parts(parts);
        game
    });
    let mut packed = Game::packed(scenario(), case.seed, 5..14);
    packed.restart(1..if case.text.len().is_multiple_of(4) { 9 } else { 3 });
    let (mut all, mut is_packed_alive) = (Vec::new(), true);
    for statement in case.script() {
        let (place, went_through) =
            (&statement.place, twin.play(statement, Strictness::Lenient).is_ok());
        assert_eq!(goes_through(&mut heard, statement), went_through, "{place:?}");
        if !went_through {
            break;
        }
        let (expected, events) = ((twin.state_hash(), twin.tally().clone()), heard.take_events());
        let told = twin.take_events();
        let differing = events.iter().zip(&told).find(|(engine, twin)| engine != twin);
        assert_eq!((differing, events.len()), (None, told.len()), "{place:?}");
        assert_eq!(outcome(&mut heard), expected, "{place:?}");
        assert_eq!(twin.check_invariants(), Ok(()), "{place:?}");
        drawing.play(statement, Strictness::Lenient).unwrap();
        assert_eq!(drawing.state_hash(), expected.0, "the order mattered after all, {place:?}");
        for (at, game) in unheard.iter_mut().enumerate() {
            assert!(goes_through(game, statement));
            assert_eq!(outcome(game), expected, "unheard game {at}, {place:?}");
        }
        // The other trial may run away when this one does not.
        is_packed_alive = is_packed_alive && goes_through(&mut packed, statement);
        assert!(!is_packed_alive || outcome(&mut packed) == expected, "packed, {place:?}");
        all.extend(events);
    }
    all
}

#[test]
fn the_engine_plays_the_built_in_rules_as_the_twin_does() {
    let events: usize = cases(150, 60, "$statement").map(|case| play_every_way(&case).len()).sum();
    assert!(events > 50_000, "{events}");
}

#[test]
fn the_engine_plays_random_rules_as_the_twin_does() {
    let (mut kinds, mut reasons) = (HashSet::new(), BTreeSet::new());
    for event in cases_with_rules(450, 30).flat_map(|case| play_every_way(&case)) {
        kinds.insert(discriminant(&event));
        if let Event::Refused { reason, .. } = event {
            reasons.insert(reason.refusal);
        }
    }
    assert_eq!(kinds.len(), KINDS_OF_EVENT, "the games should reach every kind of event");
    assert_eq!(Vec::from_iter(reasons), Refusal::ALL, "the games should reach every refusal");
}

#[test]
fn the_engine_plays_brawls_as_the_twin_does() {
    let events: usize = cases_of_brawls(300).map(|case| play_every_way(&case).len()).sum();
    assert!(events > 100_000, "{events}");
}

#[test]
fn the_engine_plays_crowds_as_the_twin_does() {
    let events: usize = cases_of_crowds(60).map(|case| play_every_way(&case).len()).sum();
    assert!(events > 100_000, "{events}");
}

#[test]
fn packed_trials_play_laws_of_sums_as_the_twin_does() {
    let mut states = HashSet::new();
    for case in cases_of_sums(300) {
        let trials = 1..if case.text.len().is_multiple_of(8) { 70 } else { 10 };
        let mut packed = Game::packed(Arc::clone(&case.scenario), case.seed, trials.clone());
        let mut twins: Vec<_> =
            trials.map(|trial| Twin::new(Arc::clone(&case.scenario), case.seed, trial)).collect();
        for statement in case.script() {
            let all_go_on =
                twins.iter_mut().all(|twin| twin.play(statement, Strictness::Lenient).is_ok());
            assert_eq!(goes_through(&mut packed, statement), all_go_on);
            if !all_go_on {
                break;
            }
            packed.each_trial(|at, game| assert_eq!(game.state_hash(), twins[at].state_hash()));
            states.extend(twins.iter_mut().map(|twin| twin.state_hash().0));
        }
    }
    assert!(states.len() > 1_000, "{}", states.len());
}

#[test]
fn a_run_that_fails_stops_where_the_twin_does() {
    let fight = "script = \"Ann attack Bo\\nnext 9\"\nplayers = { Ann = {}, Bo = {} }\n\
        stats = { x = {}, z.start = 1e15, pot = { of = 'game', start = 999_999_999_999_990 } }\n";
    let many =
        |rule: &str| (0..1_021).map(|law| format!("laws.L{law}.{rule}\n")).collect::<String>();
    let after_failing = |step: &str| {
        format!(
            "[laws.L]\nwould.gain.points = ['z += 1']\non.period_end = ['points += 1', '{step}']"
        )
    };
    for rules in [
        many("on.deal_damage = ['x += 1']"),
        many("would.take_damage = ['amount += 0']"),
        after_failing("x += 1"),
        after_failing("end game"),
        "laws.L.each_period = ['pot += 1d6']".to_owned(),
    ] {
        let (scenario, seed) = (crate::read(&format!("{fight}{rules}")).1, Seed::Open(1));
        let mut twin = Twin::new(Arc::clone(&scenario), seed, 1);
        let (mut alone, mut packed) = (
            Game::new(Arc::clone(&scenario), seed, 1),
            Game::packed(Arc::clone(&scenario), seed, 1..70),
        );
        let script = || scenario.script.iter();
        assert!(script().any(|statement| twin.play(statement, Strictness::Lenient).is_err()));
        assert!(script().any(|statement| !goes_through(&mut packed, statement)));
        assert!(script().any(|statement| !goes_through(&mut alone, statement)));
        assert_eq!(outcome(&mut alone).0, twin.state_hash());
    }
}
