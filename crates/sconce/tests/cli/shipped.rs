use crate::{Desk, shipped};

#[test]
fn every_ruling_example_and_study_passes() {
    let result = Desk::with(&[]).run(&["test", &shipped(""), "--json"]).json();
    assert_eq!(result["failed"], 0);
    assert!(result["passed"].as_u64().unwrap() > 50);
}

#[test]
fn whole_games_come_to_the_same_compiled_as_interpreted() {
    for game in ["skirmish", "deck-builder", "hidden-hands"] {
        let (desk, file) = (Desk::with(&[]), shipped(&format!("examples/{game}.toml")));
        let [interpreted, compiled] = ["never", "always"].map(|manner| {
            let mut sim = desk.command(&["sim", &file, "--seed", "1", "--trials", "50", "--json"]);
            crate::Ran::from(sim.env("SCONCE_COMPILE", manner).output().unwrap()).json()
        });
        assert_eq!(interpreted, compiled, "{game}");
    }
}

#[test]
fn new_writes_every_rule_of_the_library_with_a_ruling_that_passes() {
    let entries = std::fs::read_dir(shipped("library")).unwrap().map(|entry| entry.unwrap().path());
    let rules: Vec<_> = entries.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(rules.len() > 20);
    for rule in rules {
        let (desk, name) = (Desk::with(&[]), rule.file_stem().unwrap().to_str().unwrap());
        desk.run(&["new", "my rule.toml", "--example", name]).ok();
        assert!(desk.read("my rule-ruling.toml").contains("\nexpect "), "{name}");
        desk.run(&["run", "my rule-ruling.toml"]).ok();
    }
}

#[test]
fn the_abilities_as_rules_play_like_the_built_in_ones() {
    let season = format!(
        "include = ['{}']\n[defaults]\nabilities = {{ Regeneration = 2, Savage = 1, Negotiation = 1 }}",
        shipped("examples/season.toml")
    );
    let as_rules =
        format!("include = ['season.toml', '{}']", shipped("library/five-abilities.toml"));
    let desk = Desk::with(&[("season.toml", &season), ("as-rules.toml", &as_rules)]);
    for seed in 1..=10 {
        let [built_in, written] = ["season.toml", "as-rules.toml"]
            .map(|file| desk.sh(&format!("run {file} --seed {seed} --json")).json());
        assert_eq!(built_in["players"], written["players"]);
        assert_eq!(built_in["totals"], written["totals"]);
    }
}

/// The files give the sources of these odds.
#[test]
fn sim_agrees_with_published_odds() {
    for (file, measure, published) in
        [("risk", "conquest", 0.567_592_872_1), ("fighting-fantasy", "victory", 0.281_462_594_8)]
    {
        let file = shipped(&format!("examples/{file}.toml"));
        let study =
            Desk::with(&[]).run(&["sim", &file, "--seed", "1", "--trials", "40k", "--json"]);
        let interval = &study.json()["cells"][0]["measures"][measure];
        let [low, high] = ["low", "high"].map(|end| interval[end].as_f64().unwrap());
        assert!((low..high).contains(&published) && high - low < 0.01, "{file}: {interval}");
    }
}
