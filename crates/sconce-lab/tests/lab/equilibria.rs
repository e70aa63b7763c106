//! The best play on what a player knows, and equilibria, against games whose values are known.

use sconce_lab::Direction;
use sconce_lab::solve::{BestPlay, Solved};

use crate::solutions::{asking, assert_values, attempt, exact};
use crate::*;

const IN_TURNS: &str =
    "script = 'next until ended'\nrules = { turns = 'one by one', picks = 1, actions = [] }\n";
const PAIR: &str =
    "players = { Ann = {}, Bob = {} }\nformulas.other = 'if(self == Ann, Bob, Ann)'\n";

fn solved(text: &str, sets: &str, players: &str) -> Solved {
    attempt(text, sets, &asking(players, None, true)).unwrap()
}

#[track_caller]
fn assert_worth(solved: Solved, expected: f64) -> BestPlay {
    let best = solved.best.unwrap();
    assert!(best.exploitability <= best.tolerance, "{}", best.exploitability);
    assert!(
        (best.value - expected).abs() <= 2.0 * best.exploitability + 1e-9,
        "{} is not {expected}",
        best.value
    );
    best
}

const PIG: &str = r#"
script = "next until ended"
rules = { turns = "one by one", actions = [] }
stats = { score = {}, pot = {} }
policies.ten = ["perform Throw if pot < 10", "perform Stick"]
players = { Ann.policy = "ten", Bob.policy = "ten" }
ordinances.Stick = { must = true, steps = ["score += pot", "pot = 0", "end turn"] }
[ordinances.Throw]
uses = "any"
must = true
steps = ["let face = d3", "pot = if(face == 1, 0, pot + face)", "end turn if face == 1", "win self if score + pot >= 22"]
"#;

/// The first player's chance in that game, by iterating its equations.
fn pig_by_iteration() -> f64 {
    const GOAL: usize = 22;
    let mut wins = vec![[[1.0_f64; GOAL + 6]; GOAL]; GOAL];
    for (own, other) in
        (0..GOAL * GOAL * 200).map(|at| (GOAL - 1 - at / GOAL % GOAL, GOAL - 1 - at % GOAL))
    {
        for pot in (0..GOAL - own).rev() {
            let throw = (1.0 - wins[other][own][0]
                + wins[own][other][pot + 2..=pot + 3].iter().sum::<f64>())
                / 3.0;
            wins[own][other][pot] =
                if pot == 0 { throw } else { throw.max(1.0 - wins[other][own + pot][0]) };
        }
    }
    wins[0][0][0]
}

#[test]
fn a_race_that_returns_to_its_states_is_solved_for_both_on_any_threads() {
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || solved(PIG, "", "Ann,Bob")));
    assert_eq!(format!("{:?}", one.odds), format!("{:?}", three.odds));
    let best = assert_worth(one, pig_by_iteration());
    let grid = best.plays[0].thresholds.as_ref().unwrap();
    assert_eq!(
        (&*best.plays[0].facts[grid.fact].text, &*best.labels[grid.picks[1] as usize]),
        ("pot", "perform Stick")
    );
}

#[test]
fn the_length_of_a_game_of_turns_is_in_periods() {
    let text = format!(
        "{IN_TURNS}{PAIR}ordinances.Try = {{ must = true, steps = ['win self if d2 == 1'] }}"
    );
    assert_values(&exact(&text, "rules.picks=5"), &[2.0 / 3.0, 1.0 / 3.0, 0.0, 0.0, 4.0 / 3.0]);
}

#[test]
fn a_loser_who_can_hold_out_has_a_draw() {
    // With a horizon, Ann could gamble at the last moment, and Bob's answer would come too late.
    let text = format!(
        "{IN_TURNS}{PAIR}stats.open = {{ of = 'game', start = false }}\n[ordinances]\n\
        Gamble = {{ requires = 'self == Ann', steps = ['win self if d3 == 1', 'open = true'] }}\n\
        Strike = {{ requires = 'self == Bob and open', steps = ['win self'] }}"
    );
    let both = solved(&text, "", "Ann,Bob");
    assert_eq!(both.odds.never_ends, 1.0);
    assert_worth(both, 0.5);
    assert_worth(solved(&text, "", "Bob,Ann"), 0.5);
    assert_worth(solved(&text.replace("d3 == 1", "d3 > 1"), "", "Ann,Bob"), 2.0 / 3.0);
}

/// Each shows one or two fingers. Ann wins 3 or 1 if they match, and else loses 2. `AGAIN` repeats a round.
const FINGERS: &str = r#"
script = "next until ended"
rules = { actions = [], goal = "won_so_far" }
stats = { shown = {}, won_so_far = {} }
ordinances.Show = { must = true, takes.fingers = "1..2", steps = ["shown = fingers"] }
[laws.Count]
each_period = '''
if not (AGAIN):
    Ann.won_so_far = if(Ann.shown != Bob.shown, -2, if(Ann.shown == 1, 3, 1))
    Bob.won_so_far = -Ann.won_so_far
    end game
for each p in everyone: p.shown = 0
'''
"#;

#[test]
fn simultaneous_picks_are_mixed() {
    let once = format!("{PAIR}{}", FINGERS.replace("AGAIN", "false"));
    let best = assert_worth(solved(&once, "", "Ann,Bob"), -0.125);
    let picks = best.plays[0].picks(&best.plays[0].decisions[0]);
    assert!((picks[0].1 - 0.625).abs() < 1e-9 && best.labels[picks[0].0 as usize].ends_with("= 2"));
    // The value v is that of [[3, -2], [-2, v]], which is (3v - 4) / (v + 7).
    let again = format!("{PAIR}{}", FINGERS.replace("AGAIN", "Ann.shown + Bob.shown == 4"));
    assert_worth(solved(&again, "", "Ann,Bob"), -2.0);
    assert_worth(solved(&once.replace("(false)", "(d2 == 1)"), "rules.picks=2", "Ann,Bob"), -0.125);
    // In turns, the second sees the first's fingers unless they are a secret.
    let in_turns = once.replace("actions = []", "actions = [], turns = 'one by one'");
    assert_worth(solved(&in_turns, "", "Ann,Bob"), -2.0);
    assert_worth(solved(&in_turns, "stats.shown.seen_by=owner", "Ann,Bob"), -2.0);
    assert_worth(
        solved(&in_turns, "stats.shown.seen_by=owner ordinances.Show.seen_by=owner", "Ann,Bob"),
        -0.125,
    );
}

/// Ann has a high card or a low one, and may raise. Bob may then pay to see it. She bluffs a third of the time.
const BLUFF: &str = r#"
stats = { high = { start = false, seen_by = "owner" }, gain = {} }
procedures."pay(chips)" = ["done if AGAIN", "Ann.gain = chips", "Bob.gain = -chips", "end game"]
laws.Deal.on.turn_start = ["high = self == Ann and d2 == 1"]
policies = { honest = ["perform Raise if high", "perform Show"], doubter = ["perform See"], meek = [] }
[ordinances]
Show = { must = true, requires = "self == Ann", steps = ["pay(if(high, 1, -1))", "high = false"] }
See = { asked = true, steps = ["Ann.points = 1"] }
[ordinances.Raise]
must = true
requires = "self == Ann"
steps = ["ask Bob See", "pay(if(points == 0, 1, if(high, 2, -2)))", "points = 0", "high = false"]
"#;

#[test]
fn a_player_acts_only_on_what_they_know() {
    let text = format!("{IN_TURNS}{PAIR}{}", BLUFF.replace("AGAIN", "false"));
    let best = assert_worth(solved(&text, "rules.goal=gain", "Ann,Bob"), 1.0 / 3.0);
    assert_eq!([0, 1].map(|side| best.plays[side].decisions.len()), [2, 1]);
    assert_worth(solved(&text, "rules.goal=gain stats.high.seen_by=all", "Ann,Bob"), 0.0);
    assert_worth(
        solved(
            &text.replace("[\"ask Bob", "[\"say '{high}' to Bob\", \"ask Bob"),
            "rules.goal=gain",
            "Ann,Bob",
        ),
        0.0,
    );
    assert_worth(solved(&text, "rules.goal=gain players.Bob.policy=doubter", "Ann"), 0.5);
    // Bob must answer both of Ann's cards alike, whether he is free or keeps to his lines.
    assert_worth(solved(&text, "rules.goal=gain", "Bob"), 0.0);
    let by_lines = attempt(
        &text,
        "rules.goal=gain players.Ann.policy=honest players.Bob.policy=doubter",
        &asking("Bob", None, false),
    );
    assert_eq!(assert_worth(by_lines.unwrap(), 0.0).as_written.unwrap().1, -0.5);
    let again = format!("{IN_TURNS}{PAIR}{}", BLUFF.replace("AGAIN", "d4 > 1"));
    assert_worth(solved(&again, "rules.goal=gain", "Ann,Bob"), 1.0 / 3.0);
}

#[test]
fn the_dice_of_a_deed_are_unseen_when_it_asks() {
    let text = "script = 'next'\nrules.actions = []\nplayers.Ann = {}\nstats.guess = {}\n\
        ordinances.Guess = { asked = true, must = true, takes.n = '1..4', steps = ['guess = n'] }\n\
        laws.L.on.period_end = ['let face = d4', 'HINT', 'ask self Guess', 'points = 1 if guess == face']";
    assert_worth(solved(&text.replace("HINT", "guess = 0"), "", "Ann"), 0.25);
    assert_worth(solved(&text.replace("HINT", "guess = face % 2"), "", "Ann"), 0.5);
}

#[test]
fn a_lone_player_draws_conclusions_for_as_long_as_that_pays() {
    // Each listen is right four times in five, and one in ten ends the game with nothing.
    let text = format!(
        "{IN_TURNS}players.Ann = {{}}\nstats.door = {{ of = 'game', seen_by = 'none' }}\nlaws.L.at_start = ['door = d2']\n[ordinances]\n\
        Listen = {{ must = true, steps = ['let heard = if(d5 > 1, door, 3 - door)', 'say \"{{heard}}\"', 'end game if d10 == 1'] }}\n\
        Open = {{ must = true, takes.n = '1..2', steps = ['points = 1 if n == door', 'end game'] }}"
    );
    assert_worth(solved(&text, "", "Ann"), 0.72);
}

#[test]
fn a_free_player_does_business_too() {
    let text = "script = 'next 2'\nrules.actions = ['buy']\nplayers.Ann.macks = 5\ntalismans.Tool = { price = 2, on.period_end = ['points += copies'] }";
    assert_worth(solved(text, "", "Ann"), 4.0);
}

#[test]
fn goals_that_are_not_opposed_are_refused() {
    let text = format!("{PAIR}{}", FINGERS.replace("AGAIN", "false"));
    let refusal = |players| {
        attempt(&text, "rules.goal=abs(won_so_far)", &asking(players, None, false)).err().unwrap()
    };
    assert!(refusal("Ann,Bob").contains("add up to 2 in one ending and to 6 in another"));
    assert!(refusal("Ann,Ann").contains("twice") && refusal("Ann,Bob,Ann").contains("no more"));
    let by_measure = asking("Bob,Ann", Some((Direction::Minimize, "Ann.won_so_far")), false);
    assert_worth(attempt(&text, "rules.goal=abs(won_so_far)", &by_measure).unwrap(), -0.125);
}

#[test]
fn a_play_covers_the_mistakes_of_the_other_side() {
    // Whoever takes the last of six matches wins, so Ann leaves four and then takes what Bob leaves.
    let text = format!(
        "{IN_TURNS}{PAIR}stats.left = {{ of = 'game', start = 6 }}\n\
        ordinances.Take = {{ must = true, takes.n = '1..min(3, left)', steps = ['left -= n', 'win self if left == 0'] }}"
    );
    let play = assert_worth(solved(&text, "", "Ann,Bob"), 1.0).plays.remove(0);
    let mut met: Vec<_> =
        play.decisions.iter().map(|it| play.facts[0].values[it.place as usize]).collect();
    met.sort_by(f64::total_cmp);
    assert_eq!(met, [2.0, 3.0, 6.0]);
}

#[test]
fn the_uses_that_are_left_tell_decisions_apart() {
    let text = "script = 'next'\nrules = { turns = 'one by one', actions = [], goal = 'face' }\n\
        players.Ann = {}\nstats.face = {}\nordinances.Throw = { uses = 3, steps = ['face = d6'] }";
    let best = assert_worth(solved(text, "", "Ann"), 14.0 / 3.0);
    assert!(best.plays[0].facts.iter().any(|fact| fact.text == "uses of Throw"));
}

#[test]
fn leduc_poker_has_its_published_value() {
    let text = include_str!("../../../../scenarios/examples/poker.toml");
    assert_worth(solved(text, "", "Ann,Bob"), -0.085_606_4);
}

#[test]
fn a_grid_does_not_hide_that_the_picks_change_back() {
    let text = include_str!("../../../../scenarios/studies/both-may-stand-down.toml");
    let sets = "defaults.health=8 rules.dice=1";
    let play = attempt(text, sets, &asking("Alice,Bob", None, false)).unwrap().best.unwrap();
    let (facts, grid) = (&play.plays[0].facts, play.plays[0].thresholds.as_ref().unwrap());
    // Along Bob's Health, she also Stands Down at 0, where it makes no difference.
    assert_eq!([grid.fact, grid.axes[0].0].map(|at| &*facts[at].text), ["health", "Bob.health"]);
}

#[test]
fn a_free_player_spends_for_nothing_only_where_that_can_matter() {
    let text = "script = 'next'\nrules.actions = ['spend']\nplayers.Ann.macks = 9";
    assert!(solved(text, "", "Ann").states < 5);
    assert_worth(solved(text, "rules.goal=-abs(macks-4)", "Ann"), 0.0);
}
