//! `sconce run --save` and `--resume`, and `sconce replay`.

use std::process::Stdio;

use sconce_store::{self as store, Format, Kind};

use crate::{Desk, Ran};

const HOUSE: &str = "seed = 3\nrules.death = 'respawn'\nrooms.Cell.count = 4
    players = { Alice = {}, Bob = {}, Mob = { count = 12, room = 'Cell', policy = 'mob' } }
    policies.mob = ['attack random if health > 5', 'move random']\n";
const FIRST: &str = "Alice attack Bob\nadjust Bob macks +7\ndice Alice 1 1 1\n";
const SECOND: &str = "Alice attack Bob => refused\nnext 5\n";

fn script(lines: &str) -> String {
    format!("script = '''\n{lines}'''\n")
}

fn desk_with_save() -> Desk {
    let desk = Desk::with(&[
        ("first.toml", &(script(FIRST) + HOUSE)),
        ("second.toml", &script(SECOND)),
        ("whole.toml", &(script(&format!("{FIRST}{SECOND}")) + HOUSE)),
    ]);
    desk.sh("run first.toml --save game").ok();
    desk
}

#[test]
fn stopping_and_resuming_prints_what_playing_straight_through_does() {
    let desk = desk_with_save();
    std::fs::remove_file(desk.path("first.toml")).unwrap();
    let whole = desk.sh("run whole.toml --json").json();
    assert_eq!(desk.sh("run second.toml --resume game --save game --json").json(), whole);
    let replayed = desk.sh("replay game --json").json();
    for (key, value) in whole.as_object().unwrap() {
        assert_eq!(&replayed[key], value, "{key}");
    }
}

#[test]
fn replay_tells_the_story_of_the_run() {
    let desk = desk_with_save();
    let story = |text: String| text.split("\n\n").next().unwrap().to_owned();
    let told = story(desk.sh("run whole.toml --save whole").ok());
    assert!(told.contains("Period 6"));
    assert_eq!(story(desk.sh("replay whole").ok()), told);
}

#[test]
fn a_resumed_game_keeps_its_rules_its_seed_and_its_file() {
    let desk = desk_with_save();
    let before = std::fs::read(desk.path("game")).unwrap();
    let resume = |flags: &str| desk.sh(&format!("run second.toml --resume game {flags}"));
    resume("--seed 4").fails(2, "not begun with seed 4");
    resume("--set rules.dice=2").fails(2, "differs from the saved game");
    resume("--events game --save other").fails(2, "would be overwritten");
    let failing = ["run", "second.toml", "--resume", "game", "--save", "game", "--set"];
    desk.run(&[&failing[..], &["script='expect false'"]].concat()).fails(1, "was not written");
    assert!(std::fs::read(desk.path("game")).unwrap() == before);
}

/// The world's own tests try every length and every bit, without a process for each.
#[test]
fn a_cut_or_altered_save_is_refused_by_every_command() {
    let desk = desk_with_save();
    let bytes = std::fs::read(desk.path("game")).unwrap();
    for at in [0, 7, 8, 12, 16, 23, 24, bytes.len() / 2, bytes.len() - 33, bytes.len() - 1] {
        let mut altered = bytes.clone();
        altered[at] ^= 0x40;
        for damaged in [&bytes[..at], &altered] {
            std::fs::write(desk.path("bad.sconce"), damaged).unwrap();
            for line in ["replay", "play", "run second.toml --resume"] {
                desk.sh(&format!("{line} bad.sconce")).fails(2, "damaged");
            }
            assert!(std::fs::read(desk.path("bad.sconce")).unwrap() == damaged);
        }
    }
}

#[test]
fn a_rewritten_record_fails_at_the_statement_that_differs() {
    let desk = desk_with_save();
    let bytes = std::fs::read(desk.path("game")).unwrap();
    let mut payload = store::payload(&bytes).unwrap().to_vec();
    let at = payload.windows(8).rposition(|text| text == b"macks +7").unwrap();
    payload[at + 7] = b'8';
    std::fs::write(desk.path("game"), store::forge(Kind::Save, Format::Three, &payload)).unwrap();
    desk.sh("replay game").fails(1, "at entry 2, `adjust Bob macks +8`, in period 1");
    assert!(desk.sh("replay game --json").out.contains(r#""ok":false"#));
    assert_eq!(into_closed_pipe(&desk, "replay game").status, 1);
}

#[test]
fn run_prints_and_saves_equal_bytes_on_1_2_and_7_threads() {
    let desk = desk_with_save();
    let crowd = "run whole.toml --set players.Mob.count=25000 --set rooms.Cell.count=3000";
    let results = [1, 2, 7].map(|threads| {
        let printed =
            desk.sh(&format!("{crowd} --json --summary --threads {threads} --save {threads}")).ok();
        (printed, std::fs::read(desk.path(&threads.to_string())).unwrap())
    });
    assert!(results[0] == results[1] && results[0] == results[2]);
}

fn into_closed_pipe(desk: &Desk, line: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = desk.command(&line.split_whitespace().collect::<Vec<_>>());
    command.stdout(writer).stderr(Stdio::piped()).output().unwrap().into()
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_costs_no_save() {
    let desk = desk_with_save();
    let long = "run whole.toml --set players.Mob.count=3000";
    for line in [long, &format!("{long} --save long"), "replay long", "play whole.toml --quiet"] {
        let ran = into_closed_pipe(&desk, line);
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{line}");
    }
    assert_eq!(desk.sh("replay long --json --summary").json()["period"], 6);
}

#[test]
fn a_save_given_as_a_scenario_is_named_as_one() {
    let desk = Desk::with(&[("a.toml", "[players.Alice]")]);
    desk.sh("run a.toml --save a.sconce").ok();
    for command in ["run", "check", "sim"] {
        desk.run(&[command, "a.sconce"]).fails(2, "a save goes to `play`");
    }
}
