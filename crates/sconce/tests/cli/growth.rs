//! Long games within a small memory.

use std::process::Command;

use crate::{Desk, Ran};

fn within_500_mb(desk: &Desk, line: &str) -> Ran {
    let script = format!("ulimit -v 512000 && exec \"$0\" {line} --threads 1");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_sconce")]).current_dir(desk.path(""));
    shell.output().unwrap().into()
}

#[test]
fn a_long_script_does_not_keep_the_rules_of_every_amendment() {
    let amendments: String = (0..700)
        .map(|law| format!("amend laws.L{law}={{on={{sleep=['points += 1']}}}}\n"))
        .collect();
    let game =
        format!("script = '''\njoin Ann\n{amendments}Ann sleep\nexpect Ann.points == 700'''");
    within_500_mb(&Desk::with(&[("game.toml", &game)]), "test game.toml").ok();
}

#[test]
fn an_amendment_that_the_memory_cannot_hold_is_refused() {
    let stats: String = (0..100).map(|stat| format!("stats.s{stat}.of = 'room'\n")).collect();
    let desk = Desk::with(&[("game.toml", &stats), ("lines", "amend rooms.X={count=1900000}")]);
    within_500_mb(&desk, "play game.toml < lines").fails(1, "past the limit on memory");
    desk.sh("replay game.sconce").ok();
}
