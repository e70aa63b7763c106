//! Input within the limits that is too large for the memory at hand is refused, and never aborts.

use crate::*;

fn in_400_mib(desk: &Desk, arguments: &str) -> Ran {
    let line = format!("ulimit -v 409600 && exec \"$0\" {arguments} --threads 1");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_sconce")]).current_dir(desk.path(""));
    shell.output().unwrap().into()
}

#[test]
fn too_many_players_for_the_memory() {
    let desk = Desk::with(&[("a.toml", "[players.A]\ncount = '20M'\n[measures]\nm = 'period'")]);
    for command in ["run a.toml", "test a.toml", "play a.toml", "sim a.toml", "bench --players 20M"]
    {
        in_400_mib(&desk, command).fails(2, "limit on memory");
    }
}

#[test]
fn too_much_text_for_the_memory() {
    let desk = Desk::with(&[
        ("script.toml", &format!("script = '''\n{}'''", "next\n".repeat(4_000_000))),
        ("words.toml", &"a ".repeat(4_000_000)),
        ("roster.toml", "roster = 'a.csv'"),
        ("a.csv", &format!("name\n{}", "A\n".repeat(4_000_000))),
    ]);
    for file in ["script", "words", "roster"] {
        in_400_mib(&desk, &format!("run {file}.toml")).fails(2, "limit on memory");
    }
}

#[test]
fn an_endless_file_is_refused_at_its_limit() {
    in_400_mib(&Desk::with(&[]), "run /dev/zero").fails(2, "64 MiB");
}

#[test]
fn an_error_does_not_repeat_a_long_input() {
    let script = format!("script = 'dice A{}'\n[players.A]", " 1".repeat(100_000));
    let ran = Desk::with(&[("a.toml", &script)]).sh("run a.toml");
    assert!(ran.status == 1 && ran.out.len() + ran.err.len() < 20_000);
}

#[test]
fn a_long_script_does_not_keep_the_rules_of_every_amendment() {
    let amendments: String = (0..700)
        .map(|law| format!("amend laws.L{law}={{on={{sleep=['points += 1']}}}}\n"))
        .collect();
    let game =
        format!("script = '''\njoin Ann\n{amendments}Ann sleep\nexpect Ann.points == 700'''");
    in_400_mib(&Desk::with(&[("game.toml", &game)]), "test game.toml").ok();
}

#[test]
fn an_amendment_that_the_memory_cannot_hold_is_refused() {
    let stats: String = (0..100).map(|stat| format!("stats.s{stat}.of = 'room'\n")).collect();
    let desk = Desk::with(&[("game.toml", &stats), ("lines", "amend rooms.X={count=1900000}")]);
    in_400_mib(&desk, "play game.toml < lines").fails(1, "past the limit on memory");
    desk.sh("replay game.sconce").ok();
}
