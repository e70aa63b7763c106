//! Figures that are easily got wrong: of gaps, of rare events, and of games that end.

use crate::*;

fn game(script: &str, rest: &str) -> Desk {
    Desk::with(&[("a.toml", &format!("script = {script:?}\nplayers.Ivy = {{}}\n{rest}"))])
}

#[test]
fn a_chance_leaves_out_the_trials_without_a_value() {
    let desk = game("", "measures.n = 'Ivy.opponent.alive'");
    let measures =
        &desk.sh("sim a.toml --seed 1 --trials 100 --json").json()["cells"][0]["measures"];
    assert_eq!((&measures["n"]["values"], &measures["n"]["estimate"]), (&0.into(), &Value::Null));
}

#[test]
fn a_curve_shows_the_period_in_which_a_game_ends() {
    let laws = "laws.Clock = { on.period_end = ['points += 5'], each_period = ['end game if period == 2'] }";
    for script in ["next until ended", "next 9\nnext 3"] {
        let desk = game(script, &format!("{laws}\nmeasures.m = 'Ivy.points'"));
        let json = desk.sh("sim a.toml --seed 1 --trials 9 --over-time --json").json();
        let curve = json["cells"][0]["measures"]["m"]["over_time"].as_array().unwrap().iter();
        assert_eq!(
            Vec::from_iter(curve.map(|it| it["estimate"].as_f64().unwrap())),
            [0.0, 5.0, 10.0]
        );
    }
}

#[test]
fn only_the_impossible_and_the_certain_print_as_such() {
    let measures = "[measures]\nrare = 'Ivy.points == 180'\nusual = 'Ivy.points > 30'\n\
        never = 'Ivy.points > 180'\nalways = 'Ivy.points > 0'";
    let text = game("do Ivy.points = 30d6", measures).sh("solve a.toml").ok();
    let shown = |name: &str| {
        let row = text.lines().rev().find_map(|line| line.trim().strip_prefix(name));
        row.unwrap().trim()
    };
    let all = ["rare", "usual", "never", "always"].map(shown);
    assert_eq!(all, ["under 1e-11%", "over 99.9999999%", "0%", "100%"]);
}

#[test]
fn a_bar_of_a_chance_is_full_only_at_a_certainty() {
    let text =
        game("do Ivy.points = 1d4", "measures.m = 'Ivy.points == 1'").sh("solve a.toml").ok();
    assert_eq!(text.matches('█').count(), 8);
}

#[test]
fn a_measure_does_not_take_the_name_of_another_column() {
    let desk = game("", "measures = { trial = '1', file = '2', 'measures.trial' = '3' }");
    desk.sh("compare a.toml a.toml --seed 1 --trials 1 --each each.csv").ok();
    let headings = "file,trial,measures.measures.trial,measures.file,measures.trial";
    assert_eq!(desk.read("each.csv").lines().next(), Some(headings));
}
