use sconce_rules::{Keyword, TurnOrder};
use sconce_scenario::{Argument, Command, Expression, Setting, Type, Verb};

use crate::{Read, TWO, assert_errors, read, sound};

const SHOP: &str = r#"
stats = { prize = { of = "game", seen_by = "none" }, plan = { seen_by = "owner" } }
talismans.Wand = {}
piles = { market = { of = "game" }, deck = { seen_by = "none" }, hand = { seen_by = "owner" } }
[ordinances.Get]
takes = { card = "market", n = "1..card.price", foes = { from = "here", count = [1, 2], optional = true } }
"#;

fn shop(keys: &str) -> Read {
    read(&format!("{keys}\n{SHOP}{TWO}"))
}

#[test]
fn a_script_states_each_argument() {
    let script =
        "Alice perform Get with n = 2, card = Wand => refused\nAlice use Wand[2]\nanswer Bob pass";
    let scenario = sound(shop(&format!("script = '''\n{script}'''")));
    let Command::Order(.., Some(stated)) = &scenario.script[0].command else { panic!() };
    let given = [(5.0, Type::Thing), (2.0, Type::Number)]
        .map(|it| Argument::Given(Expression::Constant(it.0), it.1));
    assert_eq!((&stated.arguments[..2], &*stated.text), (&given[..], "with n = 2, card = Wand"));
    assert!(
        matches!(&scenario.script[1].command, Command::Order(.., Some(stated)) if stated.copy == Some(2))
    );
    for (line, words) in [
        ("Alice perform Get with card = Wand", "the argument `n` is missing"),
        ("Alice perform Get with crad = Wand", "did you mean `card`"),
        ("Alice perform Get with n = 1, n = 1", "given twice"),
        ("Alice perform Get with n = random", "only a policy chooses"),
        ("Alice perform Get with 3", "with card = …"),
        ("Alice use Wand with n = 1", "takes no arguments"),
        ("Alice use Wand[0]", "count from 1"),
        ("answer Bob attack Alice", "`perform` or `pass`"),
        ("next turn", "has no turns"),
    ] {
        assert_errors(shop(&format!("script = '{line}'")), &[("", words)]);
    }
}

#[test]
fn a_policy_chooses_arguments_and_things() {
    let lines = "['perform Get with foes = best by foes.health, card = random where card.price < 3 if n > 1', \
        'use best by thing.price if chance(1/2)', 'wait if chance(1/2)']";
    let scenario = sound(shop(&format!("policies.p = {lines}")));
    let [get, with_thing, wait] = &scenario.policies[0].picks[..] else { panic!() };
    let shape = |it: &Argument| matches!(it, Argument::Chosen { score, filter } if score.is_some() || filter.is_some());
    assert_eq!(Vec::from_iter(get.arguments.iter().map(shape)), [true, false, true]);
    assert!(
        get.reads_target && with_thing.choice_of_thing.is_some() && scenario.warnings.is_empty()
    );
    assert_ne!(with_thing.condition, wait.condition);
    assert_errors(shop("policies.p = 'attack best by chance(1/2)'"), &[("", "after the `if`")]);
}

#[test]
fn a_policy_is_warned_of_what_its_player_cannot_see() {
    for (condition, warnings) in [
        ("prize == points", 1),
        ("deck[1] == Wand", 1),
        ("deck.owns(Wand) > 0", 1),
        ("opponent.plan == points", 1),
        ("count(deck) + count(Bob.hand) + plan > 0 and hand[1] == Wand", 0),
    ] {
        let scenario = sound(shop(&format!("policies.p = 'sleep if {condition}'")));
        assert_eq!(scenario.warnings.len(), warnings, "{condition}: {:?}", scenario.warnings);
    }
    // What depends on who looks cannot be worked out once for everyone.
    let figures = |value: &str| {
        sound(shop(&format!("policies.p = 'sleep if sum(everyone.{value}) > 0'"))).figures.len()
    };
    assert_eq!([figures("points"), figures("plan"), figures("hand[1].price")], [1, 0, 0]);
}

#[test]
fn the_settings_of_turns_are_read_and_stored() {
    let rules = "rules = { turns = 'one by one', picks = 3, initiative = 'd20', actions = ['move'], goal = 'macks' }";
    let scenario =
        sound(read(&format!("{rules}\nscript = 'Alice sleep'\nstatuses.S.lasts = 'd4'\n{TWO}")));
    let mut restored = sconce_rules::Settings::default();
    for &setting in Setting::ALL {
        setting.restore(setting.stored(&scenario.settings), &mut restored, &scenario).unwrap();
    }
    assert_eq!((restored, restored.order), (scenario.settings, TurnOrder::Listed));
    let existing = Verb::ALL.iter().filter(|verb| verb.exists_under(&restored));
    assert_eq!(Vec::from_iter(existing.copied()), [Verb::Move, Verb::Use, Verb::Perform]);
    assert_eq!(scenario.setting_as_toml(Setting::Actions, &restored), "[\"move\"]");
    assert_eq!(
        scenario.rulebook.combat[scenario.things[5].lasts_formula.unwrap().index()].text,
        "d4"
    );
    assert_eq!(scenario.warnings[0].cause, "this game has no action `sleep`");
    assert_errors(read("rules.goal = 'd6'"), &[(":1:15", "a goal cannot roll dice")]);
}

#[test]
fn a_game_that_can_be_won_has_measures_unless_it_gives_its_own() {
    let names = |more: &str| {
        let scenario = sound(read(&format!("{more}\nlaws.L.on.start = 'win self'\n{TWO}")));
        Vec::from_iter(scenario.measures.into_iter().map(|it| it.label.unwrap_or(it.name)))
    };
    assert_eq!(names(""), ["Alice wins", "Bob wins", "A draw", "Unfinished", "Length in periods"]);
    assert_eq!(
        names("measures = { a = 'period', b = { is = 'Bob.won', label = 'His' } }"),
        ["a", "His"]
    );
    assert_errors(read("measures.a.label = 'x'"), &[(":1:10", "measures nothing")]);
}
