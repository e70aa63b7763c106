//! The solver, the engines and the statistics, each held to the others.

mod audits;
mod builds;
mod comparisons;
mod coverage;
mod duels;
mod equilibria;
mod explanations;
mod exploits;
mod searches;
mod solutions;
mod solved_dice;
mod studies;
mod tuning;

use sconce_lab::duel::{Duels, Engine, Sampling};
use sconce_lab::sim::{Findings, Study};
use sconce_lab::{Control, Goal};
use sconce_scenario::{Draft, Sweep};

/// The default duel, as a scenario.
const FIGHT: &str = r#"
script = "Alice attack Bob \n settle"
players = { Alice = {}, Bob = {} }
measures = { wins = "Alice.alive", exchanges = "period - 1" }
"#;

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn sweep(flags: &str) -> Sweep {
    Sweep::parse(&words(flags)).unwrap()
}

fn draft(text: &str, sets: &str) -> Draft {
    Draft::from_text("study", text, &words(sets)).unwrap()
}

fn duel(sets: &str) -> Draft {
    Draft::duel(None, &words(sets)).unwrap()
}

/// A duel whose rules have more Abilities, for `sets` to give traits.
fn duel_with(abilities: &str, sets: &str) -> Draft {
    let tables = words(abilities).into_iter().map(|name| format!("[abilities.{name}]\n"));
    let rules = Draft::from_text("rules", &tables.collect::<String>(), &[]).unwrap();
    Draft::duel(Some(rules), &words(sets)).unwrap()
}

fn solved(draft: &Draft, vary: &str) -> Duels {
    Duels::study(draft, sweep(vary), None, false, &Control::default()).unwrap()
}

fn sampled(draft: &Draft, vary: &str, goal: Goal, engine: Engine, seed: u64) -> Duels {
    let sampling = Some(Sampling { goal, engine, seed });
    Duels::study(draft, sweep(vary), sampling, false, &Control::default()).unwrap()
}

fn study(text: &str, vary: &str, seed: u64) -> Study {
    Study::new(draft(text, ""), sweep(vary), false, &Control::default(), |_| Ok(seed)).unwrap()
}

fn played(study: &Study, goal: Goal) -> Findings {
    let mut findings = study.blank(1, 0..study.cells());
    assert!(study.play_on(&mut findings, goal, &Control::default()).unwrap());
    findings
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
