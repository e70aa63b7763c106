//! Under the defaults, a refereed game keeps its secret and its save.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::Desk;

const PAIR: &str = "players = { Ann = {}, Ben = {} }\nmeasures.m = 'Ann.points'\n";

/// A desk with a game in `club.sconce`.
fn desk_with(scenario: &str, lines: &str) -> Desk {
    let desk = Desk::with(&[("club.toml", scenario), ("more.toml", "script = 'next'")]);
    desk.fed("play club.toml", lines).ok();
    desk
}

fn saved(desk: &Desk) -> Value {
    desk.sh("replay club.sconce --json").json()
}

fn bytes(desk: &Desk) -> Vec<u8> {
    std::fs::read(desk.path("club.sconce")).unwrap()
}

#[test]
fn a_game_is_sealed_unless_it_is_given_a_seed() {
    assert!(saved(&desk_with(PAIR, ""))["seal"].is_object());
    assert_eq!(saved(&desk_with(&format!("seed = 5\n{PAIR}"), ""))["seed"], 5);
}

#[test]
fn no_output_replaces_a_save() {
    let desk = desk_with(PAIR, "next");
    let before = bytes(&desk);
    desk.sh("run club.toml --save other").ok();
    for line in [
        "run club.toml --save",
        "run more.toml --resume other --save",
        "run club.toml --events",
        "run club.toml --html",
        "duel --csv",
        "sim club.toml --each",
        "sim club.toml --checkpoint",
        "sim club.toml --seed 1 --shard 1/2 --out",
    ] {
        desk.sh(&format!("{line} club.sconce")).fails(2, "holds a saved game");
    }
    desk.fed("play club.toml -q", "next").fails(2, "`sconce play club.sconce`");
    assert!(bytes(&desk) == before && !desk.path("club-2.sconce").exists());
}

#[test]
fn a_console_does_not_write_over_a_save_that_has_changed() {
    let desk = desk_with(PAIR, "next");
    desk.fed("play club.sconce --save later", "join Cy").ok();
    let mut console = desk.console("play club.sconce");
    let mut told = BufReader::new(console.stdout.take().unwrap()).lines();
    assert!(told.next().unwrap().unwrap().contains("sealed"));
    std::fs::rename(desk.path("later"), desk.path("club.sconce")).unwrap();
    console.stdin.take().unwrap().write_all(b"Ann attack Ben\n").unwrap();
    crate::Ran::from(console.wait_with_output().unwrap()).fails(2, "something else has changed");
    assert_eq!(told.count(), 0);
    assert!(saved(&desk)["players"]["Cy"].is_object());
}

#[test]
fn a_pipe_stops_at_the_first_line_that_is_not_accepted() {
    let desk = desk_with(PAIR, "");
    desk.fed("play club.sconce", "next\nAnn atack Ben\nnext").fails(1, "input:2:5");
    assert_eq!(saved(&desk)["period"], 2);
}

#[test]
fn nothing_is_played_once_the_secret_is_out() {
    let desk = desk_with(PAIR, "next\nreveal");
    let before = bytes(&desk);
    std::fs::write(desk.path("mail"), "Ann attack Ben").unwrap();
    for line in ["Ann attack Ben", "next", "undo", "join Cy", "orders mail"] {
        desk.fed("play club.sconce", line).fails(1, "has been revealed");
    }
    desk.sh("run more.toml --resume club.sconce --save club.sconce").fails(2, "has been revealed");
    assert!(sconce::Game::from_bytes(&before).unwrap().play("next").is_err());
    desk.fed("play club.sconce", "report\nexpect period == 2\nreveal\nexport").ok();
    assert!(bytes(&desk) == before);
}

#[test]
fn orders_are_the_actions_of_players_and_are_played_all_or_none() {
    let desk = desk_with(PAIR, "");
    let (before, send) = (bytes(&desk), |orders: &str| {
        std::fs::write(desk.path("mail"), orders).unwrap();
        desk.fed("play club.sconce", "orders mail")
    });
    for other in [
        "reveal",
        "undo",
        "next",
        "set Ann macks 99",
        "dice Ann 6 6 6",
        "amend from x",
        "orders mail",
    ] {
        send(&format!("Ann attack Ben\n{other}")).fails(1, "only the actions of players");
    }
    send("Ann sleep\nAnn attack Ben").fails(1, "mail:2:1");
    assert!(bytes(&desk) == before);
    assert!(
        send("\u{feff}# From Ann\r\nAnn spend 1\r\n\r\nAnn attack Ben\r\n")
            .ok()
            .contains("Played 2 orders")
    );
    assert_eq!(
        (&saved(&desk)["entries"], &saved(&desk)["totals"]["exchanges"]),
        (&2.into(), &1.into())
    );
}

#[test]
fn an_export_forces_every_roll_and_lot_and_holds_no_live_seed() {
    let rules = "stats.winner = { of = 'game', holds = 'player' }\nstats.friend.holds = 'player'
        players.Crowd = { count = 50, abilities = ['Savage', 'Diplomacy', 'Negotiation'] }
        [laws.Luck]\non.start = ['points = 1d100', 'friend = random(p in everyone)']
        on.period_end = ['friend = random(p in here)', 'level -= 1']";
    let lines = "do winner = random(p in everyone)\njoin Cy\nnext\nexport out.toml";
    for seed in ["", "seed = 987654321\n"] {
        let desk = desk_with(&format!("{seed}{rules}"), lines);
        let (game, exported) = (saved(&desk), desk.sh("run out.toml --json").json());
        assert_eq!((&exported["players"], &exported["stats"]), (&game["players"], &game["stats"]));
        assert!(!desk.read("out.toml").contains("987654321"));
    }
}

#[test]
fn an_export_that_needs_the_live_seed_says_so_even_when_quiet() {
    let crowd =
        "seed = 5\nplayers.Mob = { count = 30, policy = 'mob' }\npolicies.mob = ['attack random']";
    let desk = desk_with(crowd, "next 3");
    desk.fed("play club.sconce -q", "export out.toml").fails(0, "holds the game's seed");
    assert_eq!(desk.sh("run out.toml --json").json()["players"], saved(&desk)["players"]);
}

#[test]
fn what_if_does_not_show_the_next_roll() {
    let roll = "do Ann.points = 1d999999";
    let desk = desk_with(&format!("seed = 5\n{PAIR}"), "");
    let supposed = desk.fed("play club.sconce", format!("what if {roll}; next; trials 1")).ok();
    let real =
        desk.fed("play club.sconce --json", roll).json()["players"]["Ann"]["points"].to_string();
    assert!(
        supposed.contains("1 trial") && !supposed.replace(',', "").contains(&real),
        "{supposed}"
    );
}

#[test]
fn what_if_can_measure_what_it_brings_in() {
    let desk = desk_with(PAIR, "");
    for measures in ["measure Cy.macks", "measure Cy.macks; measure Ann.points"] {
        let told = desk
            .fed("play club.sconce", format!("what if join Cy macks=77; next; {measures}"))
            .ok();
        assert!(
            told.lines().any(|line| line.contains("Cy.macks  ") && line.contains("77")),
            "{told}"
        );
    }
    desk.fed("play club.sconce", "what if join Cy; measure Di.macks")
        .fails(1, "unknown player `Di`");
}

#[test]
fn a_report_is_the_same_whenever_it_is_asked_for() {
    let desk = desk_with(
        &format!("seed = 5\ndefaults = {{ health = 999, max_health = 999 }}\n{PAIR}"),
        "",
    );
    let periods = "Ann attack Ben\nnext\nreport 1 a1\nnext\nreport\nundo\nadjust Ann points 1\nnext 3\n\
        report 3 a3\nreport 2 a2\nnext\nreport 4 a4\nreport a5";
    desk.fed("play club.sconce", periods).ok();
    for period in 1..=5 {
        desk.fed("play club.sconce", format!("report {period} b{period}")).ok();
        assert_eq!(desk.read(&format!("a{period}")), desk.read(&format!("b{period}")));
    }
}

#[test]
fn the_copies_that_a_killed_console_left_are_removed() {
    let desk = desk_with(PAIR, "");
    let names = [".club.sconce.x7Qp2B", ".club.sconce.backup"];
    names.iter().for_each(|name| std::fs::write(desk.path(name), bytes(&desk)).unwrap());
    desk.fed("play club.sconce", "").ok();
    assert_eq!(names.map(|name| desk.path(name).exists()), [false, true]);
}
