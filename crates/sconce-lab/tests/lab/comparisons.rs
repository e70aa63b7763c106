use sconce_lab::compare::{Comparison, Effect, Files, Verdict};
use serde_json::json;

use crate::*;

pub fn files(drafts: Vec<Draft>, seed: u64) -> Files {
    let named = drafts.into_iter().map(|draft| ("file".to_owned(), draft)).collect();
    Files::new(named, false, &Control::default(), |_| seed).unwrap()
}

fn compared(text: &str, sets: &str, trials: u64) -> Comparison {
    let files = files(vec![draft(text, ""), draft(text, sets)], 1);
    files.compare(Goal::Trials(trials), None, &Control::default()).unwrap()
}

fn verdicts(comparison: &Comparison) -> Vec<(&str, Verdict)> {
    let name = |effect: &Effect| comparison.findings.heading.measures[effect.measure].0.as_str();
    comparison.effects.iter().map(|effect| (name(effect), effect.verdict)).collect()
}

#[test]
fn changes_are_those_that_bear_on_play_stated_or_not() {
    let proposed = format!(
        "title = 'x'\nrules = {{ dice = 2, opening_bonus = 2 }}\nrooms.Cell = {{}}\ntalismans.Lamp.price = 5\n{FIGHT}"
    );
    let changes = draft(FIGHT, "").changes_to(&draft(&proposed, "players.Bob.strength=7")).unwrap();
    let expected = json!([
        { "key": "players.Bob.strength", "before": 6, "after": 7 },
        { "key": "rules.dice", "before": 3, "after": 2 },
        { "key": "rooms.Cell", "before": null, "after": {} },
        { "key": "talismans.Lamp.price", "before": null, "after": 5 },
    ]);
    assert_eq!(serde_json::to_value(changes).unwrap(), expected);
}

#[test]
fn the_largest_change_comes_first() {
    let text = FIGHT
        .replace("wins = \"Alice.alive\", ", "")
        .replace("1\" }", "1\", wins = 'Alice.alive' }");
    let comparison = compared(&text, "players.Bob.strength=8", 2_000);
    assert_eq!(verdicts(&comparison), [("wins", Verdict::Lower), ("exchanges", Verdict::Lower)]);
}

#[test]
fn no_effect_is_not_too_few_trials() {
    let all = |sets, trials, verdict| {
        let comparison = compared(FIGHT, sets, trials);
        assert_eq!(verdicts(&comparison).iter().map(|it| it.1).collect::<Vec<_>>(), [verdict; 2]);
    };
    all("rules.level_cost=5", 1_000, Verdict::NoEffect);
    all("rules.level_cost=5", 20, Verdict::TooFewTrials);
    all("rules.opening_bonus=3", 20, Verdict::TooFewTrials);
}

#[test]
fn a_file_without_measures_gets_some_for_each_group() {
    let text = "script = 'next 3'\nplayers = { 'Old Tom' = {}, guards.count = 3 }";
    let comparison = compared(text, "rules.points_income=2", 200);
    let mut clear = verdicts(&comparison);
    clear.retain(|it| it.1 != Verdict::NoEffect);
    assert_eq!(clear, [("guards.points", Verdict::Higher), ("Old Tom.points", Verdict::Higher)]);
}

/// With the players in another order, every trial has other luck and nothing else changes.
#[test]
fn many_measures_do_not_raise_false_alarms() {
    const RUNS: u64 = 600;
    let game = |players: &str| {
        let pairs = (0..5).map(|pair| format!("A{pair} attack B{pair}\\n"));
        let measures = (0..5).map(|it| format!("w{it} = 'A{it}.alive'\nh{it} = 'B{it}.health'\n"));
        let players = players.split(' ').map(|name| format!("[players.{name}]\n"));
        let [pairs, measures, players] =
            [pairs.collect::<String>(), measures.collect(), players.collect()];
        draft(&format!("script = \"{pairs}settle\"\n[measures]\n{measures}{players}"), "")
    };
    let orders = ["A0 B0 A1 B1 A2 B2 A3 B3 A4 B4", "B0 A0 B1 A1 B2 A2 B3 A3 B4 A4"];
    let study = files(orders.map(game).into(), 1).study;
    let run = |run: u64| study.play(1 + 60 * run..61 + 60 * run, &Control::default()).unwrap();
    let runs: Vec<_> = (0..RUNS).map(|at| Effect::all(&run(at).sampled.cells)).collect();
    let share = |holds: fn(&Effect) -> bool| {
        runs.iter().filter(|effects| effects.iter().any(holds)).count() as f64 / RUNS as f64
    };
    assert!(share(|effect| !effect.difference.covers(0.0)) > 0.25);
    assert!(share(Effect::is_clear) < 0.07, "{}", share(Effect::is_clear));
}
