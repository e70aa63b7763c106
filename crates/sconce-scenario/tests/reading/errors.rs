use crate::*;

#[test]
fn every_error_is_told_with_its_place_and_the_nearest_name() {
    let text = "script = 'Alise sleep'
[rules]
death = 'respwan'
[players.Alice]
strenght = 7
room = 'Hal'
abilities = ['Savge']
[measures]
lives = 'Alice.aliv'
[player.Bob]";
    assert_errors(
        read(text),
        &[
            ("game.toml:1:11", "did you mean `Alice`?"),
            ("game.toml:3:9", "did you mean `respawn`?"),
            ("game.toml:5:1", "did you mean `strength`?"),
            ("game.toml:6:8", "did you mean `Hall`?"),
            ("game.toml:7:14", "did you mean `Savage`?"),
            ("game.toml:9:16", "did you mean `alive`?"),
            ("game.toml:10:2", "did you mean `players`?"),
        ],
    );
}

#[test]
fn each_line_of_a_script_gets_its_own_error() {
    let lines = [
        ("Alice attacks Bob", 7, "did you mean `attack`?"),
        ("Alice attack", 13, "ends too soon"),
        ("Alice sleep => refused asleap", 24, "did you mean `asleep`?"),
        ("Alice[1] sleep", 1, "`Alice` is not a group"),
        ("Alice buy Savage", 11, "an Ability, not a Talisman"),
        ("Alice move \"Hall", 12, "never closed"),
        ("dice Alice 1 2 3 Bob 1 2 3", 18, "like `dice Alice 3 4 5, Bob 1 2 3`"),
        ("dice Alice 1,2,3", 13, "like `dice Alice 3 4 5, Bob 1 2 3`"),
        ("next -1", 6, "a whole number"),
        ("next => refused", 6, "only an action"),
        ("set Alice health 7.25", 18, "in halves"),
        ("adjust Alice calm nan", 19, "a whole number"),
        ("expect Alice.health = 3", 21, "`==`"),
        ("expect Alice.alive && Bob.alive", 20, "`and`"),
        ("expect !Alice.alive", 8, "`not`"),
        ("expect Alice.health", 8, "is a number, and true or false is needed"),
        ("expect Alice.room == 3", 22, "is a number, and a room is needed"),
        ("expect 1 < Alice.health < 9", 8, "do not chain"),
        ("expect health > 3", 8, "whose `health`?"),
        ("expect Alice.health < 1e999", 23, "not a finite number"),
    ];
    let places: Vec<_> = (2..).zip(&lines).map(|(at, line)| format!(":{at}:{}", line.1)).collect();
    let expected: Vec<_> = places.iter().zip(&lines).map(|(at, line)| (&**at, line.2)).collect();
    assert_errors(scripted(&lines.map(|line| line.0).join("\n")), &expected);
}

#[test]
fn columns_count_characters_across_escapes() {
    let text = "script = \"\\\"Zoë\\\" sleep\\nZo\\u00eb slep\"\n[players.'Zoë']";
    assert_errors(read(text), &[(":1:35", "did you mean `sleep`?")]);
}

#[test]
fn policies_are_checked_line_by_line() {
    let text = "[policies]
p = [
  'attack weakst',
  'attack random if helth < 3',
  'stand-down if target.alive',
  'attack random when alive',
]";
    assert_errors(
        read(text),
        &[
            (":3:11", "`weakest`?"),
            (":4:21", "`health`?"),
            (":5:18", "no `target`"),
            (":6:18", "`if`"),
        ],
    );
}

#[test]
fn numbers_that_a_field_cannot_hold_are_not_rounded() {
    for value in ["nan", "inf", "-inf", "7.25", "-1", "1e99", "true", "[7]"] {
        assert_errors(read(&format!("[players.A]\nhealth = {value}")), &[(":2:10", "in halves")]);
    }
    assert_errors(read("[players.A]\ncalm = 7.5"), &[(":2:8", "a whole number")]);
    assert_errors(read("[players.A]\ncalm = '7'"), &[(":2:8", "without quotes")]);
    assert_errors(read("[abilities.A.traits]\nvote_power = 0.15"), &[(":2:14", "in tenths")]);
}

#[test]
fn a_stray_key_is_sent_home() {
    for (text, words) in [
        ("[players.Alice]\nscript = 'next'", "above the first `[table]`"),
        ("[abilities.Rage]\ndamage_dealt = 1", "`traits.damage_dealt`"),
        ("[rooms.Hall]\ncalm = -1", "`each_period.calm`"),
        ("title = 'A'\nopening_bonus = 1", "`rules.opening_bonus`"),
    ] {
        assert_errors(read(text), &[(":2:1", words)]);
    }
}

#[test]
fn a_name_with_spaces_is_told_to_take_quotes() {
    let text = "script = 'A move Upper Hallway'\n[players.A]\n[rooms.'Upper Hallway']";
    assert_errors(read(text), &[(":1:18", "`Upper Hallway`? In a script, a name with spaces")]);
}

#[test]
fn broken_toml_does_not_hide_the_faults_of_other_lines() {
    let text = "[players.Alice]\nstrenght = 7\nroom = Hall\ncalm = 0.5";
    assert_errors(read(text), &[(":2:1", "`strength`?"), (":3:8", "quotes"), (":4:8", "whole")]);
    assert_errors(read("[players.Al]\n[players.AL]"), &[(":2:10", "`AL` is `Al` again")]);
}

#[test]
fn a_broken_header_does_not_blame_its_keys() {
    let problems = read("[rules]\n[rooms.Upper Hallway]\nexits = []").unwrap_err();
    assert!(problems.as_slice().iter().all(|problem| problem.place.as_ref().unwrap().line() == 2));
    assert!(problems.to_string().contains("[rooms.\"Upper Hallway\"]"));
}

#[test]
fn a_players_own_meter_and_level_must_fit() {
    assert_errors(read("[players.A]\nhealth = 31"), &[(":2:10", "above its maximum of 30")]);
    let text = "[players.A]\nlevel = 1\nabilities = { Savage = 2 }";
    assert_errors(read(text), &[(":2:9", "raise `level` to 2")]);
    let text = "[players.A]\nabilities = ['Resilianse']\nhealth = 32";
    assert_errors(read(text), &[(":2:14", "`Resiliance`?")]);
    assert_eq!(
        players(read("[players.A]\nmax_health = 10")),
        players(read("[players.A]\nmax_health = 10\nhealth = 10"))
    );
}

#[test]
fn an_error_cannot_steer_the_terminal() {
    let shown = read("[players.A]\nroom = \"\\u001b[2J\u{202e}\"").unwrap_err().to_string();
    assert!(shown.contains("unknown room") && !shown.contains(['\u{1b}', '\u{202e}']), "{shown}");
}

#[test]
fn no_cut_of_a_good_file_panics() {
    let text = include_str!("../../../../scenarios/examples/starter.toml");
    for (at, cut) in text.char_indices() {
        for text in
            [text[..at].to_owned(), format!("{}é{}", &text[..at], &text[at + cut.len_utf8()..])]
        {
            if let Err(problems) = read(&text) {
                assert!(problems.to_string().contains("game.toml:"), "{problems}");
            }
        }
    }
}

#[test]
fn one_error_does_not_hide_the_next() {
    let count = |text| read(text).unwrap_err().as_slice().len();
    assert_eq!(
        count("script = 'Cy sleep'\n[players.Bob]\n[players.BOB]\nstrenght = 1\n[rules]\ndize = 2"),
        4
    );
    assert_eq!(count("[players.A]\nhealth = 31\nlevel = 0\nabilities = ['Savage']"), 2);
}

#[test]
fn the_nearest_of_many_names_is_suggested() {
    let players: String = (0..3_000).map(|number| format!("[players.Player{number}]\n")).collect();
    let read = read(&format!("script = 'Playr2718 sleep'\n{players}"));
    assert_errors(read, &[(":1:11", "did you mean `Player2718`?")]);
}
