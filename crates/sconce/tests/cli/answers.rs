//! `duel`, `sim`, `builds`, `tune`, `bench` and `new`.

use serde_json::json;

use crate::Desk;

pub const FIGHT: &str = r#"
script = "Alice attack Bob \n expect false \n Bob sleep \n settle"
players = { Alice = {}, Bob = {} }
measures = { wins = "Alice.alive", periods = "period", share = "Alice.health / 7" }
"#;

fn desk() -> Desk {
    Desk::with(&[("fight.toml", FIGHT)])
}

#[test]
fn a_sweep_has_decimal_steps_and_its_last_flag_changes_fastest() {
    let vary = "--vary rules.dice=2,3 --vary abilities.Diplomacy.traits.vote_power=0..0.3:0.1";
    let cells = &desk().sh(&format!("duel {vary} --json")).json()["cells"];
    assert_eq!(cells.as_array().unwrap().len(), 8);
    let settings = json!({ "rules.dice": 3, "abilities.Diplomacy.traits.vote_power": 0.3 });
    assert_eq!(cells[7]["settings"], settings);
    assert!((cells[7]["exact"]["attacker_wins"].as_f64().unwrap() - 0.581_46).abs() < 1e-5);
}

#[test]
fn a_duel_too_large_is_refused_or_sampled() {
    let (desk, huge) = (desk(), "duel --set defaults.max_health=1e6 --set defaults.health=max");
    desk.sh(huge).fails(2, "--trials");
    let cell = &desk.sh(&format!("{huge} --trials 2 --json")).json()["cells"][0];
    assert_eq!((&cell["exact"], &cell["sampled"]["trials"]), (&json!(null), &json!(2)));
}

#[test]
fn a_near_certainty_is_not_called_one() {
    let text = desk().sh("duel --attacker strength=900,health=max").ok();
    assert!(text.contains("over 99.9999999%") && !text.contains("100%"), "{text}");
}

#[test]
fn bad_flags_are_named() {
    let desk = desk();
    for (line, saying) in [
        ("duel --trials 0", "at least 1"),
        ("sim fight.toml --target-error 0", "above zero"),
        ("sim fight.toml --trials 5 --target-error 0.1", "cannot be used with"),
        ("duel --vary rules.dice=1..3:0", "step"),
        ("duel --vary rules.dice=3..1", "reversed"),
        ("duel --vary rules.dise=1,2", "dice"),
        ("duel --attacker savag=1", "Savage"),
        ("duel --engine ECS", "--trials"),
        ("duel --attacker savage=1,abilities=[]", "undo an earlier key"),
        ("duel --attacker strength=7 --attacker Strength=8", "undo an earlier key"),
        ("run fight.toml --events -", "only --csv"),
        (
            "duel --trials 1 --set rules.dice=8 --set defaults.savage=1 --set abilities.savage.traits.damage_taken=-40",
            "too rare to sample",
        ),
        ("duel --vary rules.dice=1..9", "8"),
        ("sim fight.toml --trials 1e11 --csv nowhere/out.csv", "nowhere"),
        ("sim fight.toml --html fight.toml", "overwritten"),
        ("builds --level 1000", "limit"),
        ("builds fight.toml --level 1 --player Alise --measure wins", "Alice"),
        ("builds fight.toml --level 1 --player Alice --measure win", "wins"),
        ("tune --vary rules.dice=1..3 --target attacker_win=0..1", "attacker_wins"),
        ("tune --vary rules.dice=1..3 --target stalemate=1..0", "reversed"),
        ("bench --players 21M", "20,000,000"),
    ] {
        desk.sh(line).fails(2, saying);
    }
}

#[test]
fn equal_seeds_print_equal_bytes_on_any_threads() {
    let desk = desk();
    for line in ["sim fight.toml --over-time", "duel", "duel --engine ecs"] {
        let line = format!("{line} --trials 2999 --seed 4 --vary rules.dice=2,3 --json --threads");
        let [one, two, seven] = [1, 2, 7].map(|threads| desk.sh(&format!("{line} {threads}")).ok());
        assert!(one == two && one == seven, "{line}");
    }
}

#[test]
fn sim_counts_refusals_and_names_trials_that_run_retells() {
    let desk = desk();
    let cell = &desk.sh("sim fight.toml --trials 500 --seed 2 --json").json()["cells"][0];
    let refusals = cell["incidents"]["refusals"].as_object().unwrap().values();
    assert_eq!(refusals.map(|count| count.as_u64().unwrap()).sum::<u64>(), 500);
    let longest = &cell["measures"]["periods"]["summary"]["greatest"];
    let retold = desk.sh(&format!("run fight.toml --seed 2 --trial {} --json", longest["trial"]));
    assert_eq!(retold.json()["period"], longest["value"]);
}

#[test]
fn an_unfinished_settle_and_a_missing_value_are_shown() {
    let text = r#"
        script = "Alice attack Bob \n settle 3"
        defaults.strength = 1
        players = { Alice = {}, Bob = {} }
        measures = { dead = "not Bob.alive", "=ratio" = "1 / Bob.kills" }"#;
    let desk = Desk::with(&[("tied.toml", text)]);
    let text = desk.sh("sim tied.toml --trials 1000 --csv out.csv").ok();
    for said in ["In 1,000 of 1,000 trials, `settle`", "no value in 1,000 of 1,000", "under 0.38%"]
    {
        assert!(text.contains(said), "{text}");
    }
    assert!(desk.read("out.csv").contains("\n'=ratio,1000,,,"));
}

#[test]
fn tune_finds_the_smallest_amendment_and_it_can_be_pasted() {
    let desk = desk();
    let line =
        "tune --vary rules.opening_bonus=0..4 --vary rules.dice=1..8 --target attacker_wins=";
    let found = desk.sh(&format!("{line}0.5..0.55 --json")).json();
    assert_eq!(found["settings"], json!({ "rules.opening_bonus": 1 }));
    assert_eq!(desk.sh(&format!("{line}0.5..0.6 --json")).json()["settings"], json!({}));

    let nearest = desk.sh(&format!("{line}0.1..0.2"));
    assert!(nearest.status == 1 && nearest.out.contains("opening_bonus = 0"), "{}", nearest.out);

    let savage = "--attacker savage=1 --vary abilities.Savage.traits.damage_dealt=0..3:0.5";
    let text = desk.sh(&format!("tune {savage} --target attacker_wins=70%..")).ok();
    let block = text.split("\n\n").find(|block| block.starts_with("[abilities]")).unwrap();
    std::fs::write(desk.path("amended.toml"), block).unwrap();
    let odds = desk.sh("duel --rules amended.toml --attacker savage=1 --json").json();
    assert!(odds["cells"][0]["exact"]["attacker_wins"].as_f64().unwrap() >= 0.7);
}

#[test]
fn a_sampled_amendment_is_confirmed_on_fresh_trials() {
    let desk = desk();
    let line = "tune fight.toml --vary rules.opening_bonus=0..4 --target wins=0.52..0.56";
    let found = desk.sh(&format!("{line} --trials 5000 --seed 1 --json")).json();
    assert_eq!(
        (&found["settings"], &found["trials"]),
        (&json!({ "rules.opening_bonus": 1 }), &json!(20_000))
    );
    let search =
        desk.sh("sim fight.toml --set rules.opening_bonus=1 --trials 5000 --seed 1 --json").json();
    assert_ne!(
        found["figures"]["wins"]["after"]["estimate"],
        search["cells"][0]["measures"]["wins"]["estimate"]
    );
}

#[test]
fn a_target_is_not_called_met_while_its_interval_lies_partly_outside() {
    let line = "tune fight.toml --vary rules.opening_bonus=2..3 --target wins=0.575..0.585";
    let text = desk().sh(&format!("{line} --trials 500 --seed 1")).out;
    assert!(text.contains("clearly meets") && text.contains("  unclear\n"), "{text}");
}

#[test]
fn a_season_values_what_a_duel_cannot() {
    let text = r#"
        script = "next 5"
        rules.rest_heal = 1
        players.Alice = {}
        measures.health = "Alice.health""#;
    let desk = Desk::with(&[("rest.toml", text)]);
    let line = "builds rest.toml --level 1 --player alice --measure health --trials 10 --json";
    let best = &desk.sh(line).json()["builds"];
    assert_eq!(
        (&best[0]["abilities"], &best[0]["estimate"]),
        (&json!({ "Regeneration": 1 }), &json!(25.0))
    );
    assert_eq!(best[1]["level_with_best"], false);
    assert_eq!(desk.sh(&format!("{line} --lowest")).json()["builds"][3]["level_with_best"], true);
}

#[test]
fn the_crowd_fights_and_dies_at_its_known_rates() {
    let bench = desk().sh("bench --players 40k --periods 40 --json").json();
    let rate = |total: &str| bench[total].as_f64().unwrap() / 1.6e6;
    assert!((rate("exchanges") - 0.631).abs() < 0.002 && (rate("deaths") - 0.121).abs() < 0.001);
}

#[test]
fn new_writes_every_example_with_what_it_needs_and_replaces_nothing() {
    let desk = Desk::with(&[]);
    for example in std::fs::read_dir(crate::shipped("examples")).unwrap() {
        let name = example.unwrap().file_name().into_string().unwrap();
        if let Some(stem) = name.strip_suffix(".toml") {
            desk.sh(&format!("new --example {stem}")).ok();
            desk.sh(&format!("run {name}")).ok();
        }
    }
    desk.sh("new starter.toml").fails(2, "replaces nothing");
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let (desk, mut commands) = (desk(), 0);
    let help = desk.sh("--help").ok();
    let listed = help.split("\n\n").find(|part| part.starts_with("Commands:")).unwrap().lines();
    for line in
        listed.skip(1).filter(|line| !line.starts_with("   ") && !line.starts_with("  help"))
    {
        let command = line.split_whitespace().next().unwrap();
        assert!(
            desk.sh(&format!("{command} --help")).ok().contains(&format!("  sconce {command}"))
        );
        commands += 1;
    }
    assert!(commands >= 14);
}

#[test]
fn tune_starts_from_the_values_that_players_really_have() {
    let desk = Desk::with(&[]);
    for (state, vary, target, found) in [
        ("--set defaults.savage=3", "attacker.savage=0..3", "0..0.45", 0),
        ("--attacker abilities=['Savage','Savage','Savage']", "attacker.savage=0..3", "0..0.7", 2),
        ("--set defaults.abilities=['Savage','Savage']", "defaults.savage=0..9", "0..0.588", 1),
        ("--attacker health=max", "attacker.health=10..29", "0.6..0.92", 29),
        ("--set defaults.health=max", "defaults.health=10..29", "0..0.57", 29),
    ] {
        let line = format!("tune {state} --vary {vary} --target attacker_wins={target} --json");
        let key = vary.split('=').next().unwrap();
        assert_eq!(desk.sh(&line).json()["settings"], json!({ key: found }), "{line}");
    }
}

#[test]
fn builds_that_tie_have_no_winner() {
    for state in ["health=1", "strength=1"] {
        let text = desk().sh(&format!("builds --level 1 --start {state}")).ok();
        assert!(text.starts_with("There is no choice to make"), "{text}");
    }
}

#[test]
fn trials_are_counted_only_if_some_measure_is_true_or_false() {
    for (measure, is_counted) in [("Ann.alive", true), ("Ann.health", false)] {
        let game = format!("script = 'next'\nplayers.Ann = {{}}\nmeasures.it = '{measure}'");
        let text = Desk::with(&[("game.toml", &game)]).sh("sim game.toml --trials 10").ok();
        assert_eq!(text.contains("True in"), is_counted, "{text}");
    }
}
