//! Players who search.

use crate::solutions::{asking, assert_values, attempt, exact};
use crate::*;

/// One of three cups hides a pea. After a first guess, an empty one of the others is lifted.
const CUPS: &str = r#"
script = "next 2"
rules = { actions = ["perform"], goal = "if(guess == pea, 1, 0)" }
stats = { pea = { of = "game", seen_by = "none" }, lifted = { of = "game" }, guess = {} }
laws.Hide.on.start = ["pea = 1d3"]
players.Ann.policy = "search"
measures.finds = "Ann.guess == pea"
[ordinances.Guess]
must = true
takes = { cup = "1..3" }
steps = ["guess = cup", "lifted = random(c in 1..3 where c != pea and c != cup) if period == 1"]
"#;

/// Each takes one to three of the matches, and whoever takes the last wins.
const MATCHES: &str = r#"
script = "next until ended"
rules = { actions = ["perform"], turns = "one by one" }
stats.left = { of = "game", start = 10 }
players = { Ann.policy = "search", Bob.policy = "search" }
measures.first_wins = "Ann.won"
[ordinances.Take]
must = true
takes = { some = "1..min(3, left)" }
steps = ["left -= some", "win self if left == 0"]
"#;

fn values(text: &str, tables: &str, trials: u64) -> Vec<f64> {
    let (draft, control) = (draft(text, "").with_tables(tables).unwrap(), Control::default());
    let study = Study::new(draft, sweep(""), false, &control, |_| Ok(1));
    let mut study = study.unwrap();
    study.keep_values(0..1);
    study.values(0, 1..1 + trials, &control).unwrap()
}

fn mean(text: &str, tables: &str, trials: u64) -> f64 {
    values(text, tables, trials).iter().sum::<f64>() / trials as f64
}

#[test]
fn a_game_in_the_open_is_won_by_whoever_can_force_it() {
    assert_eq!(mean(MATCHES, "", 10), 1.0);
    assert_eq!(mean(MATCHES, "stats.left.start = 12", 10), 0.0);
    // Random play tells nothing of so large a pile, so this win must be proven.
    assert_eq!(mean(MATCHES, "stats.left.start = 23", 3), 1.0);
}

#[test]
fn a_searcher_infers_what_is_hidden_and_no_more() {
    let found = mean(CUPS, "policies.search = { search = 200 }", 300);
    assert!((0.58..0.75).contains(&found), "{found}");
}

#[test]
fn games_that_look_the_same_get_the_same_choice() {
    let guesses = |pea: u32| {
        let hidden = CUPS
            .replace("next 2", &format!("dice Ann {pea}\\ndo pea = 1d3\\nnext"))
            .replace("Ann.guess == pea", "Ann.guess");
        values(&hidden, "policies.search = { search = 50 }", 30)
    };
    assert_eq!(guesses(1), guesses(3));
    assert!([1.0, 2.0, 3.0].iter().all(|cup| guesses(1).contains(cup)));
}

#[test]
fn a_searcher_expects_lines_to_be_followed() {
    // From twelve the first player loses, unless the other always takes one.
    let tables = "stats.left.start = 12\nplayers.Bob.policy = 'one'\npolicies.one = ['perform Take with some = 1']";
    assert_eq!(mean(MATCHES, tables, 10), 1.0);
}

#[test]
fn the_keys_of_a_policy_are_obeyed() {
    let game = "script = 'next 6'\nrules.actions = ['perform']\nplayers.Ann.policy = 'own'\n\
        measures.points = 'Ann.points'\nstats.sown = {}\n[ordinances]\nBeg.steps = ['points += 1']\n\
        Sow = { requires = 'sown == 0', steps = ['sown = 1'] }\nReap = { requires = 'sown == 1', steps = ['points += 5'] }";
    let points = |keys: &str| mean(game, &format!("policies.own = {{ search = 500, {keys} }}"), 1);
    assert_eq!(points("never = []"), 25.0);
    assert_eq!(points("never = ['perform Sow']"), 6.0);
    assert_eq!(points("horizon = 1"), 6.0);
    assert_eq!(points("goal = '-points'"), 0.0);
}

#[test]
fn random_takes_each_choice_of_arguments_alike() {
    let tables = "players.Ann.policy = 'random'\nstats.left.start = 3\nplayers.Bob.policy = 'all'\n\
        policies.all = ['perform Take with some = left']";
    assert!((mean(MATCHES, tables, 3_000) - 1.0 / 3.0).abs() < 0.03);
}

#[test]
fn threads_change_no_choice() {
    let [one, three] =
        [1, 3].map(|it| on_threads(it, || values(CUPS, "policies.search = { search = 20 }", 600)));
    assert_eq!(one, three);
}

#[test]
fn poker_is_played_nearly_as_well_as_it_can_be() {
    let poker = include_str!("../../../../scenarios/examples/poker.toml")
        .replace("Bob = {}", "Bob.policy = 'kings'")
        + r#"
        [policies]
        kings = ["perform Bet if hole[1] == King", "perform Match"]
        best = [
          "perform Bet if count(board) == 0 and bets == 0 and hole[1] != Jack",
          "perform Bet if hand_value == 4",
          "perform Match if hand_value == 4 or count(board) == 0",
          "perform Bet if in_pot == 3 and bets == 0 and hand_value + board[1].height > 3 + if(hole[1] == Jack, 1, 0)",
          "perform Fold if hole[1] != King",
          "perform Match",
        ]"#;
    let most = attempt(&poker, "", &asking("Ann", None, true)).unwrap().best.unwrap().value;
    assert_values(&exact(&poker, "players.Ann.policy=best"), &[most]);
    // Both have the same deals.
    let [best, found] =
        ["best", "search"].map(|it| mean(&poker, &format!("players.Ann.policy = '{it}'"), 120));
    assert!(best - found < most / 5.0, "{found} against {best}");
}

/// Ann keeps what she has, or takes a chance with these steps.
fn gamble(keep: &str, dare: &str) -> String {
    format!(
        "script = 'next'\nrules = {{ actions = [], turns = 'one by one', picks = 1 }}\nstats.dared = {{}}\n\
        players = {{ Ann.policy = 'search', Bob = {{}} }}\nmeasures.dares = 'Ann.dared'\n[ordinances]\n\
        Keep = {{ must = true, requires = 'self == Ann', steps = [{keep}] }}\n\
        Dare = {{ must = true, requires = 'self == Ann', steps = ['dared = 1', {dare}] }}"
    )
}

#[test]
fn a_gamble_is_taken_if_and_only_if_it_pays() {
    for (game, dares) in [
        (gamble("'points += 1'", "'points += 100 if d25 == 1'"), 1.0),
        (gamble("'points += 2'", "'points += 10 if d25 == 1'"), 0.0),
        // A win that luck has brought proves nothing.
        (gamble("'end game'", "'let w = if(d4 == 1, Ann, Bob)', 'win w'"), 0.0),
        (gamble("'end game'", "'let w = if(2d4kh1 > 2, Bob, Ann)', 'win w'"), 0.0),
    ] {
        assert_values(&attempt(&game, "", &asking("Ann", None, true)).unwrap(), &[dares]);
        assert_eq!(mean(&game, "", 20), dares, "{game}");
    }
}

#[test]
fn a_card_that_was_put_on_an_unseen_deck_is_remembered() {
    let game = r#"
        script = "next"
        rules.actions = []
        talismans = { Red = {}, Black = {} }
        piles.deck = { of = "game", seen_by = "none", shuffled = true, talismans = { Black = 9 } }
        piles.drawn.of = "game"
        laws.Stack.on.start = ["give deck Red"]
        players.Ann.policy = "search"
        policies.search = { search = 100 }
        measures.right = "Ann.points"
        [ordinances.Call]
        must = true
        takes.reds = "0..1"
        steps = ["transfer deck top talisman drawn", "points = 1 if drawn.owns(Red) == reds"]"#;
    assert_eq!(mean(game, "", 20), 1.0);
}

/// Fresh luck would hardly ever show her the same, so the deed is played again from the real luck.
#[test]
fn a_question_after_a_rare_sight_gives_no_secret_away() {
    let game = |steps: &str| {
        format!(
            "script = 'next'\nrules = {{ actions = [], turns = 'one by one' }}\n\
            stats = {{ shown.of = 'game', coin = {{ of = 'game', seen_by = 'none' }}, said = {{}} }}\n\
            players.Ann.policy = 'search'\npolicies.search.search = 100\nmeasures.right = 'Ann.points'\n\
            [ordinances]\nGo = {{ must = true, steps = [{steps}] }}\n\
            Guess = {{ asked = true, must = true, takes.n = '1..2', steps = ['said = n'] }}"
        )
    };
    let asks = |draws: &str, right: &str| {
        game(&format!("{draws}, 'ask self Guess', 'points = 1 if said == {right}'"))
    };
    for secret in [
        asks("'shown = d1000000', 'coin = d2'", "coin"),
        asks("'let own = d2', 'shown = d5000'", "own"),
        asks("'let own = d4000', 'shown = own + d4000'", "1 + own % 2"),
        asks("'coin = d2', 'shown = 2 * d1000000 + (coin + d2) % 2'", "coin"),
    ] {
        let share = mean(&secret, "", 200);
        assert!((0.38..0.62).contains(&share), "{share} in {secret}");
    }
    assert_eq!(mean(&asks("'shown = d5000', 'coin = 1 + shown % 2'", "coin"), "", 20), 1.0);
}

#[test]
fn hidden_dice_are_likely_ones_after_a_rare_sight() {
    let game = r#"
        script = "next"
        rules = { actions = [], turns = "one by one", goal = "-abs(said - sum(Bob.cup))" }
        stats = { cup = { per = "1..8", seen_by = "owner" }, said = {} }
        laws.Shake.on.start = ["for each die in 1..8: cup[die] = d6"]
        ordinances.Guess = { must = true, takes.total = "0..48", steps = ["said = total"] }
        players = { Ann.policy = "search", Bob = {} }
        policies.search.search = 1000
        measures.said = "Ann.said""#;
    let said = mean(game, "", 10);
    assert!((25.0..31.0).contains(&said), "{said}");
}

#[test]
fn one_secret_among_many_is_inferred_and_another_is_not_seen() {
    let game = r#"
        script = "next"
        rules = { actions = [], turns = "one by one" }
        stats = { mine.seen_by = "owner", coin.seen_by = "none", told.of = "game" }
        laws.Deal.on.start = ["mine = d1000", "coin = d2"]
        policies = { teller = ["perform Tell"], search.search = 200 }
        players = { Bob.policy = "teller", Ann.policy = "search" }
        measures.right = "Ann.points"
        [ordinances]
        Tell = { requires = "self == Bob", steps = ["told = mine + 1"] }
        Guess = { must = true, requires = "self == Ann", takes.n = "0..9" }"#;
    let guessing = |answer| format!("ordinances.Guess.steps = ['points = 1 if n == {answer}']");
    assert_eq!(mean(game, &guessing("Bob.mine % 10"), 20), 1.0);
    let share = mean(game, &guessing("Bob.coin"), 100);
    assert!((0.35..0.65).contains(&share), "{share}");
    // Only the sum of two secrets is told, and neither can be drawn again alone.
    let tied = "laws.Deal.on.start = ['mine = d100', 'coin = d1000']\n\
        ordinances.Tell.steps = ['told = mine + coin']\n";
    let share = mean(game, &format!("{tied}{}", guessing("Bob.mine % 10")), 100);
    assert!(share < 0.25, "{share}");
}
