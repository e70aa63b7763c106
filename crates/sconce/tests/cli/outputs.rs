//! No output destroys anything.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::Desk;

const GAME: &str = "seed = 1\nscript = 'Ann attack Ben'\n[players.Ann]\n[players.Ben]";

fn desk() -> Desk {
    Desk::with(&[("game.toml", GAME), ("nothing.toml", ""), ("old", "earlier\n")])
}

fn mode(desk: &Desk, name: &str) -> u32 {
    desk.path(name).metadata().unwrap().permissions().mode() & 0o777
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_to_standard_output_is_added_to_and_survives() {
    for flag in ["--csv", "--html", "--events"] {
        let desk = desk();
        symlink("/proc/self/fd/1", desk.path("out")).unwrap();
        let log = File::options().append(true).open(desk.path("old")).unwrap();
        let mut command = desk.command(&["run", "game.toml", "--json", flag, "out"]);
        assert!(command.stdout(log).status().unwrap().success());
        let log = desk.read("old");
        assert!(log.starts_with("earlier\n") && log.lines().count() > 2, "{flag}: {log}");
        assert!(log.lines().last().unwrap().contains("state_hash"));
        assert!(desk.path("out").is_symlink());
    }
}

#[test]
fn an_input_is_not_overwritten_under_another_name() {
    let desk = desk();
    fs::hard_link(desk.path("game.toml"), desk.path("hard")).unwrap();
    symlink("game.toml", desk.path("soft")).unwrap();
    for flag in ["--csv", "--html", "--events", "--save"] {
        for name in ["hard", "soft", "./game.toml"] {
            desk.sh(&format!("run game.toml {flag} {name}")).fails(2, "overwritten");
        }
    }
    symlink("later", desk.path("dangling")).unwrap();
    desk.sh("run game.toml --csv later --html dangling").fails(2, "overwritten");
    assert_eq!(desk.read("game.toml"), GAME);
}

#[test]
fn a_read_only_save_is_not_replaced() {
    let desk = desk();
    desk.sh("run game.toml --save kept").ok();
    fs::set_permissions(desk.path("kept"), Permissions::from_mode(0o444)).unwrap();
    desk.sh("run game.toml --save kept").fails(2, "read-only");
    desk.fed("play kept", "next").fails(2, "read-only");
    assert!(desk.fed("play kept", "report").ok().contains("Ann attacks Ben"));
    assert_eq!(desk.sh("replay kept --json").json()["period"], 1);
}

#[test]
fn a_sealed_save_is_private_however_it_is_reached() {
    let desk = desk();
    symlink("later.sconce", desk.path("link")).unwrap();
    desk.fed("play game.toml --sealed --save link", "next").ok();
    assert!(desk.path("link").is_symlink());
    assert_eq!(mode(&desk, "later.sconce"), 0o600);

    fs::set_permissions(desk.path("old"), Permissions::from_mode(0o664)).unwrap();
    desk.sh("run game.toml --csv old").ok();
    assert_eq!(mode(&desk, "old"), 0o664);
    desk.sh("run nothing.toml --resume link --save old").ok();
    assert_eq!(mode(&desk, "old"), 0o600);
}

#[test]
fn a_file_that_cannot_be_written_costs_no_other_output() {
    let desk = desk();
    let mut shell = std::process::Command::new("sh");
    let script = "trap '' XFSZ && ulimit -f 0 && exec \"$0\" duel --csv old";
    shell.args(["-c", script, env!("CARGO_BIN_EXE_sconce")]).current_dir(desk.path(""));
    let ran = crate::Ran::from(shell.output().unwrap());
    assert!(ran.out.contains("58.1"), "{}", ran.out);
    ran.fails(2, "cannot write `old`");
    assert_eq!(desk.read("old"), "earlier\n");
}
