//! Numbers and crowds that are large, or that people write in ways of their own.

use crate::Desk;

fn with_step(step: &str) -> Desk {
    let game = format!("script = 'do {step}'\nplayers.Ann = {{}}\ntalismans.T = {{}}");
    Desk::with(&[("game.toml", &game)])
}

#[test]
fn a_number_that_would_be_misread_is_refused_with_the_fix() {
    for (number, fix) in [
        ("10 * 50% - 1", "write `0.5`"),
        ("10 * 12.5 % - 1", "write `0.125`"),
        ("10 * 50%", "write `0.5`"),
        ("1d00", "write `1d100`"),
        ("2d%", "write `2d100`"),
        ("min(7, 1,000)", "write `1000`"),
    ] {
        with_step(&format!("Ann.points = {number}")).sh("check game.toml").fails(2, fix);
    }
    let remainders = with_step("Ann.points = 7%4 + 7 % 4 + 7 % -4 + 7%(4)");
    assert_eq!(remainders.sh("run game.toml --json").json()["players"]["Ann"]["points"], 8);
}

#[test]
fn a_gift_past_the_limit_fails() {
    for holder in ["Ann", "Hall"] {
        let desk = with_step(&format!("give {holder} 1000000000000 T"));
        desk.sh("run game.toml").fails(1, "too many copies of `T`");
    }
}

fn crowd(condition: &str, count: u32) -> Desk {
    let game = format!(
        "laws.Crowd.traits.strength = 'if({condition} > 1, 1, 0)'\nplayers.Crowd.count = {count}"
    );
    Desk::with(&[("game.toml", &game)])
}

#[test]
fn every_row_of_a_long_table_has_its_traits() {
    let table = crowd("count(p in everyone)", 7_500).sh("run game.toml --csv -").ok();
    let column = table.split(',').position(|heading| heading == "strength").unwrap();
    let strengths: Vec<_> = table.lines().skip(1).map(|row| row.split(',').nth(column)).collect();
    assert_eq!(strengths, [Some("7"); 7_500]);
}

#[test]
fn a_trait_that_runs_away_when_it_is_read_leaves_the_game_as_it_was() {
    let desk = crowd("count(p in everyone where count(q in everyone) > 0)", 7_500);
    let told = desk.fed("play game.toml --strict", "players Crowd[1]\nCrowd[1] sleep").ok();
    assert!(told.contains("Asleep"), "{told}");
}
