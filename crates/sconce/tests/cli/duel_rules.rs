//! A duel under a file's rules is the fight that `solve` finds in that file.

use crate::*;

fn fight(rules: &str) -> Desk {
    let head = "script = \"Ivy attack Jon \\n settle\"\nplayers = { Ivy = {}, Jon = {} }";
    Desk::with(&[("fight.toml", &format!("{head}\nmeasures.wins = 'not Jon.alive'\n{rules}"))])
}

fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn exact_and_sampled_duels_obey_rooms_defaults_and_laws() {
    for rules in [
        "defaults = { strength = 4, health = 6, abilities = ['Savage'] }",
        "rooms.Pit.traits.damage_dealt = 2",
        "rooms.Pit.would.roll = ['amount -= 3 if attacking']",
        "rooms.Pit.each_period.health = -2",
        "defaults.room = 'Pit'\nrooms = { Yard = {}, Pit.traits.strength = -3 }",
        "rules.damage = 'lead * 3'",
        "laws.Frail.on.start = ['health = 4']",
        "statuses.Fuse = { lasts = 2, on.lose = ['health -= 9'] }\ndefaults.statuses = ['Fuse']",
    ] {
        let desk = fight(rules);
        let solved = desk.sh("solve fight.toml --json").json();
        let cell =
            &desk.sh("duel --rules fight.toml --trials 4000 --seed 2 --json").json()["cells"][0];
        let wins = figure(&cell["exact"]["attacker_wins"]);
        assert!(
            (wins - figure(&solved["cells"][0]["measures"]["wins"]["exact"])).abs() < 1e-9,
            "{rules}"
        );
        assert!((wins - 0.581_456).abs() > 1e-3, "{rules}");
        for name in ["attacker_wins", "mean_exchanges"] {
            let [estimate, high] =
                ["estimate", "high"].map(|it| figure(&cell["sampled"][name][it]));
            let miss = (figure(&cell["exact"][name]) - estimate).abs();
            assert!(miss < 2.0 * (high - estimate), "{name} under {rules}");
        }
    }
}

#[test]
fn tuning_and_weights_play_the_same_rules() {
    let desk = fight("rooms.Pit.would.roll = ['amount -= 1 if attacking']\ndefaults.health = 5");
    let plain = desk.sh("duel --rules fight.toml --weights --json").json();
    let tuned =
        "tune --rules fight.toml --vary rules.opening_bonus=0..3 --maximize attacker_wins --json";
    let before = &desk.sh(tuned).json()["figures"]["attacker_wins"]["before"]["estimate"];
    assert_eq!(before, &plain["cells"][0]["exact"]["attacker_wins"]);
    assert!(figure(&plain["cells"][0]["weights"][0]["attacker"]["gain"]) > 0.05);
}

#[test]
fn builds_take_the_place_of_the_abilities_that_everyone_has() {
    let desk = fight("defaults = { level = 1, abilities = ['Savage'], health = 5 }");
    let ranked = desk.sh("builds --rules fight.toml --level 2 --json").json();
    assert_eq!(
        ranked["matrix"],
        desk.sh("builds --start health=5 --level 2 --json").json()["matrix"]
    );
}

#[test]
fn what_a_duel_cannot_play_is_refused_or_named() {
    let duel = "duel --rules fight.toml";
    fight("laws.Spite.on.period_end = ['Jon.health -= 1']").sh(duel).fails(2, "laws.Spite");
    fight("laws.Peace.forbid.attack = true").sh(duel).fails(2, "forbidden");
    fight("rooms.Pit.each_period.health = -2")
        .sh("builds --rules fight.toml --level 1")
        .fails(2, "Pit");
    assert!(fight("rooms.Pit.each_period.health = -2").sh(duel).ok().contains("Both die in"));
    let meek = fight("policies.meek = ['stand-down']\ndefaults.policy = 'meek'");
    assert!(meek.sh(duel).ok().contains("Nobody follows the policy meek"));
}
