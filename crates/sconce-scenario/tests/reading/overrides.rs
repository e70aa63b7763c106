use crate::*;

#[test]
fn a_set_means_what_the_file_would() {
    let sets = [
        "PLAYERS.alice.Strength=7",
        "players.Alice.health=max",
        "players.Alice.abilities.Diplomacy=2",
        "players.\"Dr. No\".room=Upper Hallway",
    ];
    let text = |alice: &str, doctor: &str| {
        format!(
            "[rooms.Hall]\n[rooms.'Upper Hallway']\n[players.Alice]\n{alice}\n[players.'Dr. No']\n{doctor}"
        )
    };
    let alice = "strength = 7\nhealth = 'max'\nabilities = { Savage = 1, Diplomacy = 2 }";
    assert_eq!(
        players(read_with(&text("abilities = ['Savage']", ""), &sets)),
        players(read(&text(alice, "room = 'Upper Hallway'")))
    );
}

#[test]
fn a_misspelt_path_is_never_ignored() {
    for (set, column, words) in [
        ("rules.dise=2", 7, "did you mean `dice`?"),
        ("rule.dice=2", 1, "did you mean `rules`?"),
        ("dice=2", 1, "did you mean `rules.dice`?"),
        ("players.Alise.strength=7", 9, "did you mean `Alice`?"),
        ("players.Alice[2].strength=7", 9, "share their keys"),
        ("abilities.Savge.traits.skill=1", 11, "did you mean `Savage`?"),
        ("abilities.Savage.traits.damage=1", 25, "`damage_"),
        ("rules.dice=two", 12, "from 1 to 8"),
        ("rules.dice", 1, "KEY=VALUE"),
    ] {
        assert_errors(read_with(TWO, &[set]), &[(&format!("--set:1:{column}"), words)]);
    }
}

#[test]
fn faulty_sets_are_told_with_the_faults_of_the_file() {
    assert_errors(
        read_with("sead = 1", &["dice=2", "rules.dise=2"]),
        &[("--set:1:1", "`rules.dice`?"), ("--set:1:7", "`dice`?"), ("game.toml:1:1", "`seed`?")],
    );
}

#[test]
fn a_set_reaches_a_player_of_the_roster() {
    let folder = write_files(&[("a.toml", "roster = 'b.csv'"), ("b.csv", "name,skill\nAlice,3")]);
    let with = |set: &str| {
        Draft::open(&crate::Disk, &folder.path().join("a.toml"), &[set.to_owned()])?.check()
    };
    assert_eq!(players(with("players.alice.skill=9")), players(read("[players.Alice]\nskill = 9")));
    assert_errors(with("players.Alise.skill=9"), &[("--set:1:9", "did you mean `Alice`?")]);
}

#[test]
fn a_quoted_value_may_end_in_a_backslash() {
    let sweep = sconce_scenario::Sweep::parse(&[r#"title="a\\","b\",c""#.to_owned()]).unwrap();
    assert_eq!([0, 1].map(|cell| sweep.settings(cell)[0].value()), ["a\\", "b\",c"]);
}
