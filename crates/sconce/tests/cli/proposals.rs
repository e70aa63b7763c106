//! `compare` and `exploit`, and what reports say of the things that they leave out.

use serde_json::json;

use crate::Desk;

const FIGHT: &str = "seed = 1\nscript = \"Ann attack Ben\\nsettle\"\nplayers = { Ann = {}, Ben = {} }\n\
    [measures]\nperiods = 'period'\nratio = 'Ann.deaths / Ann.kills'\nwins = 'Ann.alive'";
const ARMS: &str = "talismans.Pistol = { in_combat = true, target.health = -10 }\n\
    talismans.Sword.traits.roll_bonus = 2";

fn desk() -> Desk {
    let proposed = "include = ['now.toml']\nseed = 2\nrules.dice = 2";
    Desk::with(&[("now.toml", FIGHT), ("proposed.toml", proposed), ("arms.toml", ARMS)])
}

#[test]
fn a_comparison_is_a_sweep_over_files_on_the_first_seed() {
    let desk = desk();
    let compared =
        desk.sh("compare now.toml proposed.toml --trials 500 --json --each a.csv").json();
    let swept =
        desk.sh("sim now.toml --vary rules.dice=3,2 --trials 500 --json --each b.csv").json();
    let (cell, periods) = (&compared["cells"][1], &swept["cells"][1]["measures"]["periods"]);
    assert_eq!(cell["changes"], json!([{ "key": "rules.dice", "before": 3, "after": 2 }]));
    assert_eq!(cell["measures"]["periods"]["difference"], periods["difference"]);
    assert_eq!(cell["measures"]["periods"]["verdict"], "higher");

    let each = desk.read("a.csv");
    assert!(each.starts_with("file,trial,periods,ratio,wins\nnow.toml,1,"));
    let renamed = each.replace("file,", "rules.dice,").replace("now.toml", "3");
    assert_eq!(renamed.replace("proposed.toml", "2"), desk.read("b.csv"));
    let column =
        each.lines().skip(501).map(|row| row.split(',').nth(2).unwrap().parse::<f64>().unwrap());
    assert_eq!(json!(column.sum::<f64>() / 500.0), periods["estimate"]);
}

#[test]
fn a_search_needs_its_question() {
    let desk = desk();
    desk.sh("compare now.toml").fails(2, "nothing to compare with");
    desk.sh("compare now.toml proposed.toml --player Ann").fails(2, "--exploit is required");
    desk.sh("compare now.toml proposed.toml --each now.toml").fails(2, "overwritten");
    assert!(desk.sh("exploit now.toml --player Ann --budget 1k").ok().contains("their goal"));
    desk.sh("exploit now.toml --player Ann --maximize win").fails(2, "did you mean `wins`?");
    let found = desk.sh("exploit now.toml --player Ann --maximize wins --budget 1k --json").json();
    assert!(found["policy"].is_array() && found["difference"]["low"].is_number());
}

#[test]
fn trials_without_a_value_are_counted_everywhere() {
    let desk = desk();
    for command in [
        "sim now.toml",
        "builds now.toml --level 1 --player Ann --measure ratio",
        "tune now.toml --vary rules.dice=2 --target ratio=0..1",
    ] {
        let text = desk.sh(&format!("{command} --trials 100 --csv out.csv")).ok();
        assert!(text.contains("ratio has no value in") && !text.contains("every trial"), "{text}");
        assert!(desk.read("out.csv").lines().next().unwrap().ends_with(",values"));
    }
}

#[test]
fn a_sweep_leads_with_what_moved_most_and_its_hint_has_every_set() {
    let text = desk()
        .sh("sim now.toml --trials 500 --set rules.dice=2 --vary players.Ben.strength=6,8")
        .ok();
    assert!(text.starts_with("The chance of wins runs from"), "{text}");
    assert!(text.contains("run FILE --set rules.dice=2 --seed 1 --trial N"), "{text}");
}

#[test]
fn a_duel_names_the_weapons_that_nobody_uses_and_weighs_talismans() {
    let desk = desk();
    assert!(!desk.sh("duel --rules arms.toml --attacker Sword=1").ok().contains("Nobody uses"));
    for command in ["duel --vary attacker.Pistol=0,1", "builds --level 1 --start Pistol=1"] {
        assert!(
            desk.sh(&format!("{command} --rules arms.toml")).ok().contains("Nobody uses Pistol")
        );
    }
    let weights = &desk.sh("duel --rules arms.toml --weights --json").json()["cells"][0]["weights"];
    let sword = weights.as_array().unwrap().iter().find(|it| it["name"] == "Sword").unwrap();
    assert!(sword["attacker"]["gain"].as_f64().unwrap() > 0.2);
}

#[test]
fn the_vector_level_changes_no_result() {
    let at = |level| -> crate::Ran {
        let duel = ["duel", "--trials", "5000", "--seed", "1"];
        desk().command(&duel).env("SCONCE_VECTORS", level).output().unwrap().into()
    };
    assert_eq!(at("sse2").ok(), at("").ok());
    at("avx").fails(2, "unknown vector level");
}
