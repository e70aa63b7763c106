//! About 95% of the intervals from many small runs must cover the exact value.

use sconce_lab::solve::{Question, Solution};
use sconce_lab::stats::Interval;

use crate::*;

const RUNS: u64 = 1_500;
const VARY: &str = "rules.opening_bonus=0,4";

/// The share of `RUNS` has a standard deviation of 0.56%, so this allows over three.
#[track_caller]
fn assert_covers(what: &str, exact: f64, intervals: impl Iterator<Item = Interval>) {
    let share = intervals.filter(|interval| interval.covers(exact)).count() as f64 / RUNS as f64;
    assert!((0.93..0.97).contains(&share), "{what}: {share} cover {exact}");
}

#[test]
fn proportions_means_and_paired_differences() {
    let exact = solved(&duel(""), VARY).cells;
    let [first, second] = [0, 1].map(|cell| exact[cell].exact.unwrap());
    let (study, control) = (study(FIGHT, VARY, 1), Control::default());
    let run = |run: u64| study.play(1 + 200 * run..201 + 200 * run, &control).unwrap();
    let runs: Vec<_> = (0..RUNS).map(|at| run(at).sampled.cells.remove(1).measures).collect();

    assert_covers("proportion", second.attacker_wins, runs.iter().map(|run| run[0].interval()));
    let change = second.attacker_wins - first.attacker_wins;
    assert_covers("paired proportion", change, runs.iter().map(|run| run[0].difference(1)));
    let [before, after] = [first, second].map(|odds| odds.mean_exchanges.unwrap());
    assert_covers("mean", after, runs.iter().map(|run| run[1].interval()));
    assert_covers("paired mean", after - before, runs.iter().map(|run| run[1].difference(1)));
}

#[test]
fn neighbouring_seeds_and_a_target_error() {
    use sconce_lab::duel::Outcome::AttackerWins;
    let draft = duel("");
    let run =
        |seed| sampled(&draft, "", Goal::Error(0.02), Engine::default(), seed).cells.remove(0);
    let intervals = (0..RUNS).map(|seed| run(seed).sampled.unwrap().of(AttackerWins).interval());
    assert_covers("stopped proportion", run(0).exact.unwrap().attacker_wins, intervals);
}

/// Alice lives in other trials in each cell, and those that she gains are unlike the rest.
#[test]
fn changes_in_measures_that_are_sometimes_missing() {
    const GAPS: &str = r#"
        script = "Alice attack Bob \n settle"
        players = { Alice = {}, Bob = {} }
        [measures]
        length = "period / if(Alice.alive, 1, 0)"
        unhurt = "best(p in everyone where p == Alice and p.alive by p.health).health >= 10"
    "#;
    let (vary, control) = ("players.Alice.health=15,18", Control::default());
    let exact = Solution::find(&draft(GAPS, ""), sweep(vary), &Question::default(), &control);
    let (exact, study) = (exact.unwrap().cells, study(GAPS, vary, 1));
    let run = |run: u64| study.play(1 + 200 * run..201 + 200 * run, &control).unwrap();
    let runs: Vec<_> = (0..RUNS).map(|at| run(at).sampled.cells).collect();
    for (at, name) in ["mean", "chance"].into_iter().enumerate() {
        let [before, after] = [0, 1].map(|cell| exact[cell].odds.measures[at].value);
        assert_covers(name, after, runs.iter().map(|run| run[1].measures[at].interval()));
        assert_covers(
            name,
            after - before,
            runs.iter().map(|run| run[1].measures[at].difference(1)),
        );
        let [before, after] = [0, 1].map(|cell| runs[0][cell].measures[at].interval().estimate);
        assert!((runs[0][1].measures[at].difference(1).estimate - (after - before)).abs() < 1e-12);
    }
}

#[test]
fn seeing_a_rare_event_has_no_say_in_where_a_study_stops() {
    for (measure, vary, error) in [
        ("Alice.points", "", 0.01),
        ("Alice.points == 1", "", 0.002),
        ("Alice.macks + Alice.points * rules.dice", "rules.dice=1,2", 0.2),
    ] {
        let text = format!(
            "script = \"do Alice.points = 1 if 1d2000 == 1 \\n do Alice.macks = 1d6\"\n\
             players.Alice = {{}}\nmeasures.m = '{measure}'"
        );
        let trials = |seed| played(&study(&text, vary, seed), Goal::Error(error)).sampled.trials;
        assert!((1..20).all(|seed| trials(seed) == trials(0)), "{measure}");
    }
}
