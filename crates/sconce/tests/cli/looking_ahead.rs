//! `what if` and `try`, which keep nothing.

use crate::Desk;
use crate::changing::assert_says;

const HOUSE: &str = "seed = 987654321\nrules.points_income = 1
    rooms = { Hall.exits = ['Attic'], Attic = {} }\nplayers = { Alice = {}, Bob = {}, Carol = {} }";
const PLAY: &str = "play house.toml --save game.sconce --strict -q";

/// The answer to a line, which must leave the save as it was.
fn asked(desk: &Desk, line: &str) -> String {
    let before = std::fs::read(desk.path("game.sconce")).unwrap();
    let answer = desk.fed(PLAY, line).ok();
    assert!(std::fs::read(desk.path("game.sconce")).unwrap() == before, "{line}");
    answer
}

fn begun(flags: &str, script: &str) -> Desk {
    let desk = Desk::with(&[("house.toml", HOUSE), ("rich.toml", "rules.points_income = 3")]);
    desk.fed(&format!("{PLAY} {flags}"), script).ok();
    desk
}

/// The words of the row for a measure.
fn row(answer: &str, measure: &str) -> Vec<String> {
    let row = answer.lines().find_map(|line| line.trim().strip_prefix(measure)).expect(answer);
    row.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn what_if_goes_on_from_the_present_state_with_or_without_an_amendment() {
    let desk = begun("", "next 4\njoin Dave\namend stats.rage={}\nleave Carol");
    let plain = asked(&desk, "what if");
    assert_eq!([&row(&plain, "Alice.points")[0], &row(&plain, "Dave.points")[0]], ["14", "10"]);
    assert!(!plain.contains("Carol") && !plain.contains("987654321"), "{plain}");
    for amendment in
        ["amend rules.points_income=3", "rules.points_income=3", "amend from rich.toml"]
    {
        let answer = asked(&desk, &format!("what if {amendment}; next 2"));
        assert_eq!(row(&answer, "Alice.points")[..2], ["6", "10"]);
    }
    desk.fed(PLAY, "what if amend rules.dise=2").fails(1, "did you mean `dice`?");
    desk.fed(PLAY, "what if next; measure Bob.helth").fails(1, "did you mean `health`?");
    desk.fed(PLAY, "what if join Eve; next until Eve.alive").fails(1, "with nothing supposed");
    desk.fed(PLAY, "what if trials 0").fails(1, "trials 0");
}

#[test]
fn what_if_agrees_with_the_exact_odds() {
    let desk = begun("", "dice Alice 3 4 5, Bob 1 2 3\nAlice attack Bob");
    let percent = |text: &str| text.trim_end_matches('%').parse::<f64>().unwrap();
    let exact = percent(&row(&asked(&desk, "odds Alice Bob"), "Alice wins:")[0]);
    let answer = asked(&desk, "what if settle; measure Alice.alive; trials 20k");
    assert!((percent(&row(&answer, "Alice.alive")[0]) - exact).abs() < 1.0, "{exact} {answer}");
}

#[test]
fn under_sealed_dice_each_look_ahead_has_fresh_luck() {
    let answers = |desk: &Desk, line: &str| {
        std::fs::write(
            desk.path("orders.txt"),
            "do Bob.points = 1d1000000\nexpect Bob.points == 0",
        )
        .unwrap();
        std::collections::HashSet::<_>::from_iter((0..3).map(|_| asked(desk, line))).len()
    };
    for line in
        ["what if do Bob.points = 1d1000000; measure Bob.points; trials 1", "try orders.txt"]
    {
        assert_eq!(answers(&begun("", ""), line), 1);
        assert!(answers(&begun("--sealed", ""), line) > 1);
    }
}

#[test]
fn try_shows_every_refusal_in_a_file_of_orders() {
    let desk = begun("", "");
    let orders = "# From Zoë\r\njoin Zoë\r\nZoë move Attic\r\nZoë move Hall\r\n\r\nAlice atack Bob\r\n\
        Alice sleep => refused\r\nAlice attack Carol\r\nBob attack Zoë\r\nundo\r\n";
    let utf_16 = [0xfeff].into_iter().chain(orders.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [orders.as_bytes().to_vec(), utf_16.collect()] {
        std::fs::write(desk.path("week 1.txt"), bytes).unwrap();
        let answer = asked(&desk, "try week 1.txt");
        let lines = answer.lines().filter_map(|line| line.strip_prefix("Line ")?.split(':').next());
        assert_eq!(lines.collect::<Vec<_>>(), ["4", "6", "7", "9", "10"], "{answer}");
        assert_says(
            &answer,
            &["Of 8 orders in `week 1.txt`, 5 would be turned down. Nothing was kept."],
        );
    }
    desk.fed(PLAY, "try nowhere.txt").fails(1, "nowhere.txt");
}
