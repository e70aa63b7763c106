//! About 95% of the intervals from many small runs must cover the exact value.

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
