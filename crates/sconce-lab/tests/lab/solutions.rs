//! The exact solver, against published odds, the duel solver, arithmetic and sampling.

use sconce_lab::solve::{Best, Question, Solution, Solved};
use sconce_lab::{Direction, Objective};

use crate::*;

const RISK: &str = include_str!("../../../../scenarios/examples/risk.toml");
const FANTASY: &str = include_str!("../../../../scenarios/examples/fighting-fantasy.toml");

/// The same fight, with the odds of a round worked out, which makes its best play quick to find.
const BRIEF_FANTASY: &str = r#"
script = "next until ended"
rules = { turns = "one by one", picks = 1, actions = [] }
stats = { stamina.start = 24, foe.start = 12, luck = { start = 12, min = 0 } }
policies.any = ["perform Fight with hits = 0, wounds = 0", "perform Fight"]
players.Hero.policy = "any"
measures.victory = "Hero.stamina > 0"
[ordinances.Fight]
takes = { hits = "0..1", wounds = "0..1" }
steps = '''
done if chance(125 / 1296)
if chance(310 / 1171):
    foe -= if(hits == 0, 2, if(2d6 <= luck, 4, 1))
    luck -= hits
else:
    stamina -= if(wounds == 0, 2, if(2d6 <= luck, 1, 3))
    luck -= wounds
end game if min(stamina, foe) <= 0
'''
"#;

pub fn attempt(text: &str, sets: &str, question: &Question) -> Result<Solved, String> {
    let found = Solution::find(&draft(text, sets), sweep(""), question, &Control::default());
    found.map(|mut found| found.cells.remove(0)).map_err(|problems| problems.to_string())
}

pub fn exact(text: &str, sets: &str) -> Solved {
    attempt(text, sets, &Question::default()).unwrap()
}

pub fn best(text: &str, player: &str, direction: Direction, measure: &str) -> Solved {
    attempt(text, "", &asking(player, Some((direction, measure)), false)).unwrap()
}

pub fn asking(players: &str, aim: Option<(Direction, &str)>, is_free: bool) -> Question {
    let objective =
        aim.map(|(direction, measure)| Objective { measure: measure.to_owned(), direction });
    let best = Some(Best { players: players.to_owned(), objective, is_free, tolerance: None });
    Question { best, ..Question::default() }
}

#[track_caller]
pub fn assert_values(solved: &Solved, expected: &[f64]) {
    for (exact, expected) in solved.odds.measures.iter().zip(expected) {
        assert!((exact.value - expected).abs() < 1e-9, "{} is not {expected}", exact.value);
    }
}

/// A game of one stat, `x`, whose law has these steps.
pub fn counter(script: &str, steps: &str, measures: &str) -> String {
    format!(
        "script = '{script}'\nplayers.Ann = {{}}\nstats.x.of = 'game'\n\
        laws.Law.each_period = [{steps}]\n[measures]\n{measures}"
    )
}

#[test]
fn it_gives_the_published_odds() {
    assert_values(&exact(RISK, ""), &[0.567_592_872_1]);
    assert_values(&exact(FANTASY, ""), &[0.281_462_594_8]);
    let fight = best(BRIEF_FANTASY, "Hero", Direction::Maximize, "victory");
    assert_values(&fight, &[0.776_367_092]);
    let play = fight.best.unwrap();
    assert!((play.as_written.unwrap().1 - 0.281_462_594_8).abs() < 1e-9);
    assert!((0.76..0.776_367_1).contains(&play.with_hints.unwrap()), "{:?}", play.with_hints);
}

#[test]
fn it_agrees_with_the_duel_solver() {
    for (sets, of_duel) in [
        ("", ""),
        ("rules.dice=1 rules.opening_bonus=0", "rules.dice=1 rules.opening_bonus=0"),
        ("players.Bob.strength=7 players.Alice.health=9", "defender.strength=7 attacker.health=9"),
    ] {
        let odds = sconce_lab::duel::solve(
            &sconce_lab::duel::Duel::of(&duel(of_duel).check().unwrap()).unwrap(),
        )
        .unwrap();
        assert_values(&exact(FIGHT, sets), &[odds.attacker_wins, odds.mean_exchanges.unwrap()]);
    }
}

#[test]
fn a_slow_walk_that_returns_is_not_cut_off() {
    let walk = counter("next until x == -100 or x == 300", "'x += 2 * 1d2 - 3'", "up = 'x > 0'");
    assert_values(&exact(&walk, ""), &[0.25]);
    let waiting = counter("next until x == 1", "'x = 1 if 1d2000 == 1'", "periods = 'period - 1'");
    assert_values(&exact(&waiting, ""), &[2000.0]);
}

#[test]
fn a_game_that_may_never_end_says_how_likely_that_is() {
    let steps = "'x = 1d4 if x == 0', 'x = 5 - x if x == 2 or x == 3'";
    let solved = exact(&counter("next until x == 1", steps, "x = 'x'\nlength = 'period'"), "");
    assert!((solved.odds.never_ends - 0.75).abs() < 1e-12);
    assert_values(&solved, &[2.5, 2.0]);
    assert!((solved.odds.measures[1].defined - 0.25).abs() < 1e-12);
    // Income goes on for ever, but nothing reads it.
    let stalemate =
        exact(&format!("{FIGHT}laws.Peace.traits.damage_taken = -100"), "rules.points_income=1");
    assert!(stalemate.odds.never_ends > 1.0 - 1e-12 && stalemate.states <= 2);
}

#[test]
fn endless_states_are_solved_if_their_chances_die_away() {
    let tosses = counter("next until ended", "'x += 1', 'end game if 1d2 == 1'", "tosses = 'x'");
    assert_values(&exact(&tosses, ""), &[2.0]);
}

/// Three players whose picks meet in a drawn order, with a forced roll, lots, a status and changes.
const BRAWL: &str = r#"
script = """
dice Ann 2
next
join Dee health=1
amend rules.opening_bonus=1
next
"""
rules = { dice = 1, kill_points = 3 }
defaults = { strength = 2, health = 2, max_health = 3 }
statuses.Hurt = { lasts = 1, on.expire = ["points += 1d2"] }
laws.Pain.on.take_damage = ["give self Hurt if 1d2 == 1"]
policies = { rash = ["attack random"], meek = ["stand-down", "attack weakest"] }
players = { Ann.policy = "rash", Bob.policy = "meek", Cat = {} }
measures = { ann = "Ann.alive", points = "sum(everyone.points)", health = "Bob.health", fights = "Cat.in_combat" }
"#;

#[test]
fn it_agrees_with_sampling_on_any_threads() {
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || exact(BRAWL, "")));
    assert_eq!(format!("{:?}", one.odds), format!("{:?}", three.odds));
    let sampled = played(&study(BRAWL, "", 5), Goal::Trials(100_000));
    for (exact, measured) in one.odds.measures.iter().zip(&sampled.sampled.cells[0].measures) {
        let interval = measured.interval();
        assert!(interval.half_width() > 0.0);
        assert!(
            (exact.value - interval.estimate).abs() < 2.0 * interval.half_width(),
            "{exact:?} {interval:?}"
        );
    }
}

#[test]
fn nobody_gains_by_never_finishing() {
    let text = r#"
        script = "next until ended"
        ordinances.Leap.steps = ["health = 0 if 1d4 == 1", "end game"]
        policies.bold = ["perform Leap", "wait"]
        players.Ann.policy = "bold"
        measures.lives = "Ann.alive"
    "#;
    let careful = best(text, "Ann", Direction::Maximize, "lives");
    assert_values(&careful, &[0.75]);
    assert_eq!(careful.odds.never_ends, 0.0);
    // Waiting never gains anything here, so the best play must not do it for ever.
    let text = text.replace(r#""perform Leap", "wait""#, r#""wait", "perform Leap""#);
    let reckless = best(&text, "Ann", Direction::Minimize, "lives");
    assert_values(&reckless, &[0.75]);
    assert_eq!(reckless.best.unwrap().with_hints, Some(0.75));
}

#[test]
fn the_best_play_takes_any_target_but_keeps_to_conditions() {
    let text = r#"
        script = "next"
        ordinances.Rob = { reach = "room", steps = ["points = target.macks"] }
        policies.thief = ["perform Rob on weakest if target.macks < 9"]
        players = { Ann = { policy = "thief" }, Bob = { macks = 1, health = 1 }, Cat.macks = 5, Dee.macks = 9 }
        measures.loot = "Ann.points"
    "#;
    let solved = best(text, "Ann", Direction::Maximize, "loot");
    assert_values(&solved, &[5.0]);
    assert_eq!(solved.best.unwrap().as_written.unwrap().1, 1.0);
}

#[test]
fn a_large_game_and_a_runaway_rule_are_refused() {
    let refusal = |text: &str, sets, most_states| {
        attempt(text, sets, &Question { most_states, ..Question::default() }).err().unwrap()
    };
    assert!(refusal(RISK, "", Some(50)).contains("sconce sim"));
    assert!(
        refusal(
            &BRAWL
                .replace("Cat = {}", "Cat = { count = 100, policy = 'rash' }")
                .replace("Cat.in_combat", "1"),
            "",
            None
        )
        .contains("sconce sim")
    );
    let doubling = counter("next 60", "'x = 2 * x + 1'", "x = 'x'");
    assert!(refusal(&doubling, "", None).contains("run away"));
}

#[test]
fn haste_is_solved_though_a_player_could_wait_for_ever() {
    let text = r#"
        script = "Ann stand-down \n next until Ann.points >= 1"
        ordinances.Try.steps = ["points += 1 if 1d2 == 1"]
        ordinances.Dawdle.steps = ["points += 1 if 1d4 == 1"]
        policies.idle = ["perform Dawdle", "perform Try", "wait"]
        players.Ann.policy = "idle"
        measures.turns = "period"
    "#;
    let solved = best(text, "Ann", Direction::Minimize, "turns");
    assert_values(&solved, &[3.0]);
    assert!(!solved.refused.is_empty() && exact(FIGHT, "").refused.is_empty());
    let refusal = attempt(text, "", &asking("Ann", Some((Direction::Maximize, "1 / 0")), false))
        .err()
        .unwrap();
    assert!(refusal.contains("never has a value"), "{refusal}");
}

#[test]
fn a_distribution_has_every_value_with_its_chance() {
    let question = Question { distributions: true, ..Question::default() };
    let distributions = |text: &str| attempt(text, "", &question).unwrap().odds.distributions;
    let dice = distributions(&counter("next", "'x = 4d6kh3'", "x = 'x'\ntop = 'x == 18'"));
    assert_eq!((dice[0].len(), dice[0][0].0, dice[1][1].0), (16, 3.0, 1.0));
    assert!((dice[0][15].1 - 21.0 / 1296.0).abs() < 1e-15);
    let lengths =
        distributions(&counter("next until ended", "'end game if 1d2 == 1'", "n = 'period'"));
    assert_eq!(lengths[0][..3], [(1.0, 0.5), (2.0, 0.25), (3.0, 0.125)]);
}

/// A deck of 52 cards, four of them aces, and a law that deals with it.
fn deal(steps: &str, measures: &str) -> String {
    format!(
        "script = 'next'\nplayers.Ann = {{}}\ntalismans = {{ Ace = {{}}, King = {{}}, Low = {{}} }}\nlaws.L.each_period = [{steps}]\n[piles]\n\
        deck = {{ of = 'game', seen_by = 'none', shuffled = true, talismans = {{ Ace = 4, King = 4, Low = 44 }} }}\nhand.of = 'game'\n[measures]\n{measures}"
    )
}

#[test]
fn a_deck_is_not_taken_in_every_order() {
    let five =
        exact(&deal("'transfer deck 5 top talisman hand'", "none = 'hand.owns(Ace) == 0'"), "");
    assert_values(&five, &[1_712_304.0 / 2_598_960.0]);
    assert!(five.states < 300);
    let back = "'transfer deck 2 bottom talisman hand', 'transfer hand top talisman deck', 'transfer deck 2 top talisman hand'";
    assert_values(&exact(&deal(back, "aces = 'hand.owns(Ace)'"), ""), &[3.0 / 13.0]);
    // To take out the first Ace tells something of the cards above it.
    let first = "'take deck Ace', 'transfer deck top talisman hand'";
    assert_values(
        &exact(&deal(first, "ace = 'hand.owns(Ace)'"), "piles.deck.talismans.Low=2"),
        &[0.4 / 3.0],
    );
    let read = deal(
        "'transfer deck top talisman hand'",
        "both = 'hand[1] == Ace and deck[count(hand)] == Ace'",
    );
    assert_values(&exact(&read, "piles.deck.talismans.Low=0"), &[3.0 / 14.0]);
    let two_aces = "both = 'hand.owns(Ace) == 2'";
    for game in [
        deal("'transfer deck top talisman hand'", "both = 'hand[1] == Ace and deck[2] == Ace'"),
        deal(
            &[
                "'let card = deck[1]', 'transfer deck card hand'",
                "'let other = deck[1]', 'transfer deck other hand'",
            ]
            .join(","),
            two_aces,
        ),
        deal(
            "'let card = random(c in deck)', 'transfer deck card hand', 'transfer deck top talisman hand'",
            two_aces,
        ),
        "stats.up = { of = 'game', holds = 'copy' }\n".to_owned()
            + &deal(
                "'up = deck[1]', 'shuffle deck', 'transfer deck up hand', 'transfer deck top talisman hand'",
                two_aces,
            ),
    ] {
        assert_values(&exact(&game, ""), &[1.0 / 221.0]);
    }
}

#[test]
fn few_states_are_refused_if_each_can_go_very_many_ways() {
    let rerolls = r#"
        script = "next until ended"
        rules = { turns = "one by one", actions = [] }
        stats.die.per = "1..5"
        laws.Cup.on.start = ["for each i in 1..5: die[i] = d6"]
        players.Ann.policy = "random"
        measures.total = "sum(Ann.die)"
        [ordinances]
        Reroll = { must = true, takes.which = { from = "1..5", count = [1, 5] }, steps = ["for each i in which: die[i] = d6", "end game"] }"#;
    let refusal = attempt(rerolls, "", &Question::default()).err().unwrap();
    assert!(refusal.contains("too long") && refusal.contains("sconce sim"), "{refusal}");
    assert_values(&exact(&rerolls.replace('5', "2"), ""), &[7.0]);
}

#[test]
fn uses_are_forgotten_after_a_turn_unless_a_question_can_come() {
    let game = |of_bob: &str| {
        format!(
            "script = 'next'\nrules = {{ turns = 'one by one', actions = [] }}\nmeasures.points = 'Ann.points'\n\
            players = {{ Ann.policy = 'ann', Bob.policy = 'bob' }}\n\
            policies = {{ ann = ['perform Work if chance(1/2)'], bob = ['perform Call'] }}\n\
            ordinances = {{ Work.steps = ['points = 1'], Call.steps = [{of_bob}] }}\n\
            laws.Tax.on.turn_end = ['points = 0']"
        )
    };
    // She earns when Bob asks only if she has not worked yet, and then half the time.
    assert_values(&exact(&game("'ask Ann Work'"), ""), &[0.25]);
    let [forgotten, kept] =
        ["'done'", "'ask Ann Work if period > 1'"].map(|it| exact(&game(it), "").states);
    assert!(forgotten < kept, "{forgotten} of {kept}");
}

#[test]
fn a_loop_of_triggers_is_summed_or_named() {
    let game = |step: &str| {
        format!(
            "script = 'do Ann.n = 1'\nplayers.Ann = {{}}\nstats.n = {{}}\n\
            laws.Flux.on.change.n = ['n = {step}']\nmeasures.n = 'Ann.n'"
        )
    };
    // It stops on the first repeat, so the 1 that it starts from is twice as likely as any other face.
    assert_values(&exact(&game("1d20"), ""), &[211.0 / 21.0]);
    for endless in ["1d6 + if(n < 7, 6, 0)", "if(n < 7, 1d7, 1d2 + if(n < 9, 8, 6))"] {
        let refusal = attempt(&game(endless), "", &Question::default()).err().unwrap();
        assert!(refusal.contains("loop through") && refusal.contains("Flux"), "{refusal}");
    }
}

#[test]
fn a_pile_whose_order_cannot_matter_is_one_state() {
    let ranks = (1..=8).map(|rank| format!("R{rank} = {{ rank = {rank} }}\n")).collect::<String>();
    let cards = (1..=8).map(|rank| format!("R{rank} = 2")).collect::<Vec<_>>().join(", ");
    let game = |end: &str, measure: &str| {
        format!(
            "script = 'do transfer deck 3 {end} talisman hand'\nplayers.Ann = {{}}\n\
            stats.rank.of = 'talisman'\nmeasures.m = '{measure}'\npiles.hand.of = 'game'\n\
            piles.deck = {{ of = 'game', shuffled = true, talismans = {{ {cards} }} }}\n[talismans]\n{ranks}"
        )
    };
    for end in ["top", "random"] {
        let solved = exact(&game(end, "any(c in hand where hand.owns(c.kind) == 2)"), "");
        assert_values(&solved, &[0.2]);
        assert_eq!(solved.states, 56 + 56);
    }
    assert_values(&exact(&game("top", "hand[1].rank > hand[2].rank"), ""), &[7.0 / 15.0]);
}

#[test]
fn a_script_can_stop_in_a_turn() {
    // Bob throws until he has 2 or more, and only then does Ann's turn begin.
    let text = "script = \"next turn\\nAnn perform Throw\\ndo Ann.points = Bob.total\\nnext turn\"\n\
        rules = { turns = 'one by one', actions = [] }\nstats.total = {}\n\
        ordinances.Throw = { uses = 'any', steps = ['total += d2'] }\n\
        policies.p = ['perform Throw if total < 2 * period']\nplayers = { Bob.policy = 'p', Ann = {} }\n\
        measures = { ann = 'Ann.total', seen = 'Ann.points', bob = 'Bob.total', period = 'period' }";
    assert_values(&exact(text, ""), &[1.5, 2.25, 4.3125, 2.0]);
}

#[test]
fn random_play_is_followed_and_a_search_is_refused() {
    // She buys another or stops, each as likely, for as long as she can pay.
    let text = "script = 'next 2'\nrules.actions = ['buy']\ntalismans.Tool.price = 1\n\
        players = { Ann = { policy = 'random', macks = 2 }, Bob = {} }\nmeasures.tools = 'Ann.owns(Tool)'";
    assert_values(&exact(text, ""), &[1.25]);
    let (searching, most) = ("players.Ann.policy=search", Some((Direction::Maximize, "tools")));
    for question in [Question::default(), asking("Bob", most, false)] {
        assert!(
            attempt(text, searching, &question).err().unwrap().contains("Ann plays by a search")
        );
    }
    let solved = attempt(text, searching, &asking("Ann", most, false)).unwrap();
    assert_values(&solved, &[2.0]);
    assert!(solved.best.unwrap().as_written.is_none());
}

#[test]
fn the_first_of_a_kind_is_taken_from_a_deck_that_is_drawn_lazily() {
    let game = |deck: &str, second: &str, measure: &str| {
        format!(
            "script = 'next'\nplayers.Ann = {{}}\ntalismans = {{ A = {{}}, B = {{}}, C = {{}} }}\n\
            piles.deck = {{ of = 'game', seen_by = 'none', shuffled = true, talismans = {{ {deck} }} }}\n\
            piles.hand.of = 'game'\nlaws.L.each_period = ['take deck B', '{second}']\nmeasures.m = '{measure}'"
        )
    };
    let on_top = game("A = 3, B = 2, C = 1", "take deck top talisman", "deck[1] == B");
    assert_values(&exact(&on_top, ""), &[2.0 / 15.0]);
    let below = game("A = 2, B = 2", "transfer deck bottom talisman hand", "hand[1] == B");
    assert_values(&exact(&below, ""), &[0.5]);
}

#[test]
fn the_orders_of_a_set_are_choices_only_if_it_is_read_by_place() {
    let game = |step: &str| {
        format!(
            "script = 'next'\nrules.actions = []\nstats.first.holds = 'player'\n\
            procedures.'lead(team)' = 'first = team[1]'\n\
            ordinances.Pick = {{ must = true, takes.team = {{ from = 'everyone', count = 2 }}, steps = '{step}' }}\n\
            policies.none = []\nplayers = {{ Ann.policy = 'random', Bob = {{}}, Cy = {{}} }}\n\
            measures.led = 'Ann.first == Cy'"
        )
    };
    let free = asking("Ann", Some((Direction::Maximize, "led")), true);
    for step in ["first = team[1]", "lead(team)"] {
        assert_values(&exact(&game(step), ""), &[1.0 / 3.0]);
        assert_values(&attempt(&game(step), "", &free).unwrap(), &[1.0]);
    }
    assert_values(&exact(&game("first = Cy if Cy in team"), ""), &[2.0 / 3.0]);
}
