//! Checkpoints, shards and Ctrl-C.

use std::process::Stdio;
use std::time::Duration;

use crate::answers::FIGHT;
use crate::{Desk, Ran};

const STUDY: &str = "sim fight.toml --seed 3 --vary rules.dice=2,3 --json";

fn desk() -> Desk {
    Desk::with(&[("fight.toml", FIGHT)])
}

fn start(desk: &Desk, line: &str) -> std::process::Child {
    let mut command = desk.command(&line.split(' ').collect::<Vec<_>>());
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_for(mut holds: impl FnMut() -> bool) {
    let held = (0..60_000).any(|_| {
        std::thread::sleep(Duration::from_millis(1));
        holds()
    });
    assert!(held, "it did not happen within a minute");
}

#[test]
fn a_study_killed_at_random_moments_ends_as_a_plain_one() {
    let desk = desk();
    let stored = || std::fs::read(desk.path("kept")).ok();
    for moment in [0, 310, 17, 0, 203, 88] {
        let before = stored();
        let mut child = start(&desk, &format!("{STUDY} --trials 1e9 --checkpoint kept"));
        if moment > 0 {
            wait_for(|| stored() != before);
        }
        std::thread::sleep(Duration::from_millis(moment));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let refusal = desk.sh(&format!("{STUDY} --trials 1 --checkpoint kept")).err;
    let held: u64 =
        refusal.split("--trials ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let whole = format!("{STUDY} --trials {}", held + 777);
    assert_eq!(desk.sh(&format!("{whole} --checkpoint kept")).ok(), desk.sh(&whole).ok());
}

#[test]
fn a_checkpoint_keeps_its_seed_and_refuses_another_study() {
    let desk = desk();
    let seed =
        desk.sh("sim fight.toml --trials 100 --checkpoint kept --json").json()["seed"].clone();
    let more = desk.sh("sim fight.toml --target-error 0.1 --checkpoint kept").ok();
    assert_eq!(more, desk.sh(&format!("sim fight.toml --target-error 0.1 --seed {seed}")).ok());
    for other in ["--seed 1", "--set rules.dice=2", "--vary rules.dice=2,3", "--over-time"] {
        desk.sh(&format!("sim fight.toml --checkpoint kept {other}")).fails(2, "different study");
    }
    desk.sh("sim fight.toml --checkpoint fight.toml").fails(2, "overwritten");
}

#[test]
fn merged_shards_are_one_run() {
    let desk = desk();
    // With two trials, one of the three shards has none.
    for trials in [2, 1_000] {
        let study = format!("{STUDY} --over-time --trials {trials}");
        for shard in 1..=3 {
            desk.sh(&format!("{study} --shard {shard}/3 --out {shard}")).ok();
        }
        assert_eq!(desk.sh("merge 3 1 2 --json").ok(), desk.sh(&study).ok());
        assert_eq!(desk.sh("merge 2 3 1").ok(), desk.sh(&study.replace(" --json", "")).ok());
    }
    desk.sh("merge 1 3").fails(2, "shard 2 of 3 is missing");
    desk.sh("merge 1 2 2 3").fails(2, "repeated");
    desk.sh(&format!("{STUDY} --trials 1000 --shard 2/3 --out other")).ok();
    desk.sh("merge 1 other 3").fails(2, "another study");
    desk.sh("merge fight.toml").fails(2, "shard");
    desk.sh("sim fight.toml --shard 1/2 --out x").fails(2, "--seed");
    desk.sh(&format!("{STUDY} --shard 3/2 --out x")).fails(2, "from 1 to 2");
}

#[cfg(target_os = "linux")]
fn send(signal: &str, child: &std::process::Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(target_os = "linux")]
fn files(desk: &Desk) -> Vec<String> {
    let names = desk.path("").read_dir().unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

/// Starts a command whose signals are as `handling` says, whatever those of this process are.
#[cfg(target_os = "linux")]
fn start_with(handling: &str, desk: &Desk, line: &str) -> std::process::Child {
    let mut command = std::process::Command::new("env");
    command.args(handling.split(' ')).arg(env!("CARGO_BIN_EXE_sconce")).args(line.split(' '));
    command
        .current_dir(desk.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_the_result_so_far_a_checkpoint_and_nothing_else() {
    for signal in ["INT", "TERM", "HUP"] {
        let (desk, line) = (desk(), format!("{STUDY} --trials 1e9 --checkpoint kept"));
        let child = start_with("--default-signal", &desk, &line);
        wait_for(|| desk.path("kept").exists());
        send(signal, &child);
        let ran = Ran::from(child.wait_with_output().unwrap());
        let partial: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!((ran.status, &partial["partial"]), (130, &true.into()));
        assert!(ran.err.ends_with("Interrupted: the result is partial.\n"), "{}", ran.err);
        assert_eq!(files(&desk), ["fight.toml", "kept"]);
        let plain = desk.sh(&format!("{STUDY} --trials {}", partial["cells"][0]["trials"])).json();
        assert_eq!(partial["cells"], plain["cells"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_ignores_what_was_ignored_and_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    let desk = Desk::with(&[("long.toml", "script = 'next 30M'\nplayers.A.count = 100_000")]);
    let line = "run long.toml --summary --events events --save game";
    let mut child = start_with("--default-signal --ignore-signal=INT,HUP", &desk, line);
    wait_for(|| desk.path(".game.lock").exists() && files(&desk).len() == 3);
    ["INT", "HUP", "TERM"].iter().for_each(|signal| send(signal, &child));
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_eq!(files(&desk), ["long.toml"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_partial_result_replaces_no_finished_one() {
    let (desk, line) = (desk(), format!("{STUDY} -q --csv table --html page"));
    desk.sh(&format!("{line} --trials 10")).ok();
    let finished = ["table", "page"].map(|name| desk.read(name));
    let child =
        start_with("--default-signal", &desk, &format!("{line} --trials 1e9 --checkpoint kept"));
    wait_for(|| desk.path("kept").exists());
    send("TERM", &child);
    Ran::from(child.wait_with_output().unwrap()).fails(130, "`table` was not written");
    assert_eq!(["table", "page"].map(|name| desk.read(name)), finished);
}
