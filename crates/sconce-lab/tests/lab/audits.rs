use sconce_lab::audit::{Audit, Finding, Flaw};

use crate::*;

/// A sound game. Each sort of work pays best in its own weather, and luck has a part too.
const SEASONS: &str = r#"
script = "next 8"
rules.actions = ["perform"]
stats.weather = { of = "game", start = 1 }
laws.Weather.on.period_end = ["weather = 1d3 if self == Ann"]
players = { Ann = {}, Bob = {} }
[ordinances]
Farm.steps = ["points += 1d12 + if(weather == 1, 2, 0)"]
Fish.steps = ["points += 1d12 + if(weather == 2, 2, 0)"]
Hunt.steps = ["points += 1d12 + if(weather == 3, 2, 0)"]
"#;

/// A game in which each turn is a coin that only its winner may stop tossing.
const RACE: &str = r#"
script = "next until ended at most 6"
rules = { actions = ["perform"], turns = "one by one" }
players = { Ann = {}, Bob = {} }
ordinances.Run = { must = true, steps = ["points += 1d6", "win self if points >= 20"] }
"#;

fn audit(text: &str, tables: &str, budget: u64, seed: u64) -> Audit {
    let draft = draft(text, "").with_tables(tables).unwrap();
    Audit::of(&draft, seed, Some(budget), &Control::default()).unwrap()
}

fn the_finding(audit: &Audit, kind: &str) -> Finding {
    let found = audit.findings.iter().find(|it| it.flaw.kind() == kind);
    found.unwrap_or_else(|| panic!("no `{kind}` in {:#?}", audit.findings)).clone()
}

#[test]
fn a_sound_game_has_no_finding() {
    for seed in 1..=5 {
        let audit = audit(SEASONS, "", 300, seed);
        assert!(audit.findings.is_empty(), "{seed}: {:#?}", audit.findings);
        assert!(audit.skill[0].wins.low > 0.5, "{:?}", audit.skill);
    }
}

#[test]
fn a_head_start_is_a_seat() {
    let found = the_finding(&audit(SEASONS, "players.Bob.points = 15", 300, 1), "seat");
    assert_eq!(found.subject, "Bob");
    assert!(matches!(found.flaw, Flaw::Seat { ordered_by: None, .. }));
}

#[test]
fn a_tie_that_the_order_of_the_file_settles_is_named() {
    let rule = "laws.Crown.on.period_end = ['win best(p in everyone by p.level)']";
    let found = the_finding(&audit(SEASONS, rule, 100, 1), "seat");
    let Flaw::Seat { ordered_by: Some(rules), .. } = found.flaw else { panic!("{found:?}") };
    assert_eq!(rules, ["`win best(p in everyone by p.level)` in laws.Crown"]);
}

#[test]
fn a_game_without_a_choice_is_luck_and_one_that_is_cut_short_is_unfinished() {
    let audit = audit(RACE, "", 8_000, 1);
    assert!(the_finding(&audit, "luck").size.covers(0.5));
    // Six dice come to less than 20 with the chance 16,974 / 46,656.
    let stalls = (16_974.0_f64 / 46_656.0).powi(2);
    assert!(the_finding(&audit, "unfinished").size.covers(stalls));
}

#[test]
fn interest_on_a_first_windfall_is_a_runaway() {
    let rule = "laws.Interest.on.period_end = ['points += if(period == 1, 1d1000, points)']";
    the_finding(&audit(SEASONS, rule, 400, 1), "runaway");
}

#[test]
fn what_never_pays_or_cannot_be_had_is_dead() {
    let tables = "rules.actions = ['perform', 'buy']\ntalismans.Crown.price = 1000\n\
        ordinances.Dawdle.steps = ['points -= 5']";
    let audit = audit(SEASONS, tables, 600, 1);
    let found: Vec<_> = audit.findings.iter().map(|it| (it.flaw.kind(), &*it.subject)).collect();
    assert_eq!(found, [("dead", "perform Dawdle"), ("dead", "buy Crown")]);
}

#[test]
fn what_pays_far_more_than_the_rest_is_essential_and_worth_the_difference() {
    let audit = audit(SEASONS, "ordinances.Mint.steps = ['points += 20']", 300, 1);
    assert_eq!(the_finding(&audit, "essential").subject, "perform Mint");
    let worth = audit.options.iter().find(|it| it.option == "perform Mint").unwrap().worth;
    assert!((90.0..110.0).contains(&worth.estimate), "{worth:?}");
}

#[test]
fn a_policy_that_misses_the_best_work_has_a_loophole() {
    let tables = "ordinances.Mint.steps = ['points += 20']\npolicies.farmer = ['perform Farm']\n\
        players.Ann.policy = 'farmer'";
    let Flaw::Loophole(found) = the_finding(&audit(SEASONS, tables, 40, 1), "loophole").flaw else {
        panic!()
    };
    assert_eq!(found.policy, ["perform Mint"]);
}

#[test]
fn a_rule_without_end_is_the_worst_finding() {
    let tables = "rules.actions = ['perform', 'buy']\n\
        talismans.Mint = { price = 1, on.change.points = ['points += 1'] }";
    assert!(matches!(audit(SEASONS, tables, 40, 1).findings[0].flaw, Flaw::Endless { .. }));
}

#[test]
fn threads_change_nothing_and_a_stopped_audit_says_so() {
    let [one, three] =
        [1, 3].map(|it| on_threads(it, || format!("{:?}", audit(SEASONS, "", 40, 1))));
    assert_eq!(one, three);
    let control = Control::default();
    control.stop();
    let stopped = Audit::of(&draft(SEASONS, ""), 1, None, &control).unwrap();
    assert!(stopped.is_partial && stopped.findings.is_empty());
}
