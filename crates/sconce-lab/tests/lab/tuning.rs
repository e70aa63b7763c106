use sconce_lab::tune::{Target, Tuning};
use sconce_lab::{Direction, Objective};

use crate::*;

fn targets(ranges: &str, measure: &str, direction: Direction) -> Vec<Target> {
    let mut targets = words(ranges).iter().map(|it| Target::parse(it).unwrap()).collect();
    Target::add_objective(&mut targets, &Objective { measure: measure.to_owned(), direction });
    targets
}

fn changes(tuning: &Tuning) -> Vec<String> {
    tuning.changes.iter().map(|(set, _)| format!("{}={}", set.key(), set.value())).collect()
}

#[test]
fn the_best_amendment_within_the_targets_is_also_the_smallest_such() {
    let vary = sweep("rules.opening_bonus=0..6 rules.level_cost=1..3");
    let best = |ranges, direction| {
        let targets = targets(ranges, "attacker_wins", direction);
        changes(&Tuning::of_duel(&duel(""), &vary, &targets, &Control::default()).unwrap())
    };
    assert_eq!(best("", Direction::Maximize), ["rules.opening_bonus=6"]);
    assert_eq!(best("", Direction::Minimize), ["rules.opening_bonus=0"]);
    assert_eq!(best("attacker_wins=..63%", Direction::Maximize), ["rules.opening_bonus=3"]);
}

#[test]
fn a_sampled_best_is_confirmed_against_no_change() {
    let (targets, vary) = (
        targets("wins=0.3..", "wins", Direction::Minimize),
        sweep("players.Bob.health=5,20,30 players.Bob.strength=9"),
    );
    let tuning =
        Tuning::of_scenario(&draft(FIGHT, ""), &vary, &targets, (1, 2_000), &Control::default())
            .unwrap();
    let figure = tuning.objective().unwrap();
    assert!(tuning.found && figure.after.low > 0.3 && figure.difference.high < 0.0, "{figure:?}");
}

/// The middle of the list is no valid Strength, and nothing needs to look at it.
#[test]
fn a_search_that_ends_early_does_not_read_every_amendment() {
    let vary = sweep("attacker.strength=7..60,-2000,61..200");
    let targets = [Target::parse("attacker_wins=80%..").unwrap()];
    let tuning = Tuning::of_duel(&duel(""), &vary, &targets, &Control::default()).unwrap();
    assert_eq!(changes(&tuning), ["attacker.strength=7"]);
}

/// Alice wins 58.15% of fights, and the cost of a Level has no bearing on that.
#[test]
fn luck_does_not_pass_one_of_many_amendments_that_do_nothing() {
    let (draft, vary) = (draft(FIGHT, ""), sweep("rules.level_cost=11..30"));
    let changed = |targets: &[Target], seed| {
        let tuning = Tuning::of_scenario(&draft, &vary, targets, (seed, 100), &Control::default());
        !tuning.unwrap().changes.is_empty()
    };
    assert!(!(1..=10).any(|seed| changed(&[Target::parse("wins=60%..").unwrap()], seed)));
}

#[test]
fn no_amendment_is_best_among_those_that_differ_only_in_their_luck() {
    let text = "script = 'do Alice.points = (1d20 + shift) % 20'\nstats.shift.of = 'game'\n\
        players.Alice = {}\nmeasures.m = 'Alice.points'";
    let (vary, targets) = (sweep("stats.shift.start=1..19"), targets("", "m", Direction::Maximize));
    let tuned = |seed| {
        Tuning::of_scenario(&draft(text, ""), &vary, &targets, (seed, 100), &Control::default())
    };
    assert!((1..=20).filter(|&seed| !tuned(seed).unwrap().changes.is_empty()).count() <= 2);
}

#[test]
fn a_chance_that_never_fails_meets_a_target_of_certainty() {
    let (vary, targets) =
        (sweep("rules.opening_bonus=5,100"), [Target::parse("wins=100%..").unwrap()]);
    let tuning =
        Tuning::of_scenario(&draft(FIGHT, ""), &vary, &targets, (1, 100), &Control::default());
    assert_eq!(changes(&tuning.unwrap()), ["rules.opening_bonus=100"]);
}
