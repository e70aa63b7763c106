//! Every job that plays trials gives the same warnings, wherever its result goes.

use crate::*;

const FLAWED: &str = r#"
script = """
Ivy move Attic
Jon move Attic => refused no-exit
Ivy attack Jon
settle 2
"""
seed = 3
rooms = { Hall = {}, Attic = {} }
policies.rash = ["attack Random"]
players = { Ivy = {}, Jon.policy = "rash", Random = {} }
measures = { hurt = "Jon.health < 15", ratio = "1 / (15 - Jon.health)" }
"#;
const SIGNS: [&str; 4] = ["Random", "Line 3, `Ivy move Attic`", "(no-exit)", "hit"];

fn desk() -> Desk {
    Desk::with(&[("a.toml", FLAWED), ("b.toml", "include = 'a.toml'\nrules.dice = 2")])
}

#[test]
fn every_job_gives_them_at_the_top_and_beside_any_other_output() {
    let desk = desk();
    (1..=2).for_each(|it| {
        drop(desk.sh(&format!("sim a.toml --trials 99 --shard {it}/2 --out {it}")).ok())
    });
    for job in [
        "sim a.toml --trials 99",
        "merge 2 1",
        "compare a.toml b.toml --trials 99",
        "tune a.toml --trials 99 --vary rules.dice=2,3 --target hurt=1%..",
        "builds a.toml --trials 99 --level 1 --player Ivy --measure hurt",
        "exploit a.toml --player Ivy --maximize hurt --budget 1000",
        "solve a.toml --set rules.dice=1",
    ] {
        let text = desk.sh(job).ok();
        let top = text.split("\n\n").next().unwrap();
        let (table, json) =
            (desk.sh(&format!("{job} --csv - -q")), desk.sh(&format!("{job} --json -q")));
        for sign in SIGNS.into_iter().chain(["ratio has no value"]) {
            assert!(top.contains(sign), "{job} lacks {sign}: {top}");
            assert!(table.err.contains(sign) && json.err.contains(sign), "{job} hides {sign}");
        }
        assert!(!top.contains("Jon move"), "{top}");
        let warnings = Vec::from_iter(table.err.lines());
        assert_eq!(json.json()["warnings"], serde_json::json!(warnings));
    }
    assert!(desk.sh("run a.toml --trial 1 --summary").ok().contains("Warning at a.toml:"));
}

#[test]
fn a_line_that_sometimes_works_is_no_warning_but_one_cell_is_enough() {
    let text = "script = \"do Ivy.macks = 1d2 - 1 - Ivy.points \\n Ivy spend 1\"\nplayers.Ivy = {}\nmeasures.m = 'Ivy.macks'";
    let desk = Desk::with(&[("a.toml", text)]);
    assert!(desk.sh("sim a.toml --seed 1 --json").json().get("warnings").is_none());
    assert!(desk.sh("solve a.toml").ok().contains("can be refused (cannot-afford)"));
    let swept = desk.sh("sim a.toml --seed 1 --vary players.Ivy.points=0,1").ok();
    assert!(swept.contains("in every trial in 1 of 2 variants (cannot-afford)"), "{swept}");
}

#[test]
fn solve_gives_the_chance_that_a_bound_cuts_a_game_short() {
    let text = "script = 'next until ended at most 3'\nlaws.Coin.each_period = ['end game if 1d2 == 1']\n\
        players.Ivy = {}\nmeasures.m = 'period'";
    let desk = Desk::with(&[("a.toml", text)]);
    assert_eq!(desk.sh("solve a.toml --json").json()["cells"][0]["cut_short"], 0.125);
    assert!(desk.sh("solve a.toml").ok().contains("With a chance of 12.50%"));
}
