//! The rules that bear on an exchange, laid out as one row of simple steps for each moment.

use sconce_rules::{Halves, ThingId, Trait, limits};

use super::*;

/// Present unless a rule replaces a roll or a death, watches Health, or makes an exchange costly to play.
#[derive(Clone, Debug, Default)]
pub struct SimpleCombat {
    pub formulas: Vec<CombatTrait>,
    pub would_deal: Vec<CombatStep>,
    pub would_take: Vec<CombatStep>,
    pub on_dealing: Vec<CombatStep>,
    pub on_taking: Vec<CombatStep>,
    pub on_dying: Vec<CombatStep>,
    pub on_killing: Vec<CombatStep>,
}

/// What formulas add to a trait that an exchange reads.
#[derive(Clone, Copy, Debug)]
pub struct CombatTrait {
    pub which: Trait,
    /// How many of its units make one.
    pub parts: i32,
    /// One formula that is only a stat: its host and its column. `None` stands for all the trait's formulas.
    pub stat: Option<(Host, usize)>,
}

/// A step of a list. With [`SimpleChange::Other`] it stands for the whole list, which does nothing
/// unless its `test` holds.
#[derive(Clone, Debug)]
pub struct CombatStep {
    pub host: Host,
    pub list: ListId,
    pub begins_list: bool,
    pub test: CombatTest,
    pub change: SimpleChange,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum CombatTest {
    /// The stat in this column is one of these.
    Stat(usize, Numbers),
    /// The damage in halves, if there is any, is one of these. With all numbers, it is no test.
    Amount(Numbers),
    Other(SimpleTest),
}

impl CombatTest {
    fn of(test: Option<&SimpleTest>) -> Self {
        let Some(test) = test else { return Self::Amount(Numbers::ALL) };
        let in_whole_numbers = match test.sides[0] {
            Operand::Stat(column) => test.numbers(1).map(|numbers| Self::Stat(column, numbers)),
            Operand::Given(slot::AMOUNT) => test.numbers(Halves::PARTS.into()).map(Self::Amount),
            _ => None,
        };
        in_whole_numbers.unwrap_or(Self::Other(*test))
    }
}

const TRAITS: [Trait; 4] =
    [Trait::Strength, Trait::RollBonus, Trait::DamageDealt, Trait::DamageTaken];

impl SimpleCombat {
    pub(super) fn of(scenario: &Scenario) -> Option<Self> {
        let book = &scenario.rulebook;
        let stepping_in =
            [Hook::WouldRoll, Hook::WouldDie, Hook::Change(Watched::Gauge(Gauge::Health))];
        // A search counts against a limit, so it must not be made twice.
        let searches =
            TRAITS.into_iter().flat_map(|which| book.formulas(which)).any(|(_, formula)| {
                formula.expression.any(&|part| matches!(part, Expression::Search(_)))
            });
        let steps = |hook, is_replacement| {
            let lists = book.at(hook).iter();
            lists.flat_map(|&filed| laid_out(scenario, filed, is_replacement)).collect()
        };
        // So few lists cannot bring one deed near the limit on them.
        let are_few = book.hooks.len() <= limits::lists_in_a_deed(0) / 2;
        (are_few && !searches && !stepping_in.into_iter().any(|hook| book.has(hook))).then(|| {
            Self {
                formulas: TRAITS.into_iter().flat_map(|which| formulas(scenario, which)).collect(),
                would_deal: steps(Hook::WouldDealDamage, true),
                would_take: steps(Hook::WouldTakeDamage, true),
                on_dealing: steps(Hook::DealDamage, false),
                on_taking: steps(Hook::TakeDamage, false),
                on_dying: steps(Hook::Die, false),
                on_killing: steps(Hook::Kill, false),
            }
        })
    }
}

fn formulas(scenario: &Scenario, which: Trait) -> Vec<CombatTrait> {
    let parts = which.parts() as i32;
    let of_stat = |(host, formula): &(Host, Formula)| match formula.expression {
        Expression::ReadOwn(Property::Stat(stat)) => {
            Some(CombatTrait { which, parts, stat: Some((*host, scenario.stat(stat).column)) })
        }
        _ => None,
    };
    let of_stats: Option<_> = scenario.rulebook.formulas(which).iter().map(of_stat).collect();
    of_stats.unwrap_or_else(|| vec![CombatTrait { which, parts, stat: None }])
}

/// A replacement is laid out step by step if it only changes its `amount`. A trigger is if the rest
/// of the exchange can neither change what it reads nor notice what it does.
fn laid_out(
    scenario: &Scenario,
    (host, list): (Host, ListId),
    is_replacement: bool,
) -> Vec<CombatStep> {
    let Steps { steps, simple, .. } = &scenario.rulebook.lists[list];
    let is_steady = |test: &&SimpleTest| {
        is_replacement || !test.sides.iter().any(|side| matches!(side, Operand::Field(_)))
    };
    let fits = |step: &SimpleStep| {
        let can_change = match step.change {
            SimpleChange::Amount { .. } => is_replacement,
            // A step that may run away can only be left to the queue with its whole list.
            SimpleChange::Stat { amount: SimpleAmount::Fixed(_), bounds, .. } => {
                !is_replacement
                    && (steps.len() == 1 || bounds.iter().all(|it| it.abs() < limits::WEALTH / 2))
            }
            SimpleChange::Give { to: None | Some(slot::OTHER), thing, .. } => {
                !is_replacement && goes_unnoticed(scenario, thing)
            }
            _ => false,
        };
        can_change && step.tests.len() <= 1 && step.tests.iter().all(|test| is_steady(&test))
    };
    let test_of = |step: Option<&SimpleStep>| {
        CombatTest::of(step.and_then(|step| step.tests.first()).filter(is_steady))
    };
    if simple.len() == steps.len() && simple.iter().all(fits) && !simple.is_empty() {
        let step = |(at, step): (usize, &SimpleStep)| CombatStep {
            host,
            list,
            begins_list: at == 0,
            test: test_of(Some(step)),
            change: step.change.clone(),
        };
        return simple.iter().enumerate().map(step).collect();
    }
    let test = test_of(simple.first().filter(|_| steps.len() == 1));
    vec![CombatStep { host, list, begins_list: true, test, change: SimpleChange::Other }]
}

/// Whether an exchange ends the same, and raises the same triggers, if a player gains this thing in the middle of it.
fn goes_unnoticed(scenario: &Scenario, thing: ThingId) -> bool {
    let points = Hook::Change(Watched::Gauge(Gauge::Points));
    let is_hosted = |hook| scenario.rulebook.at(hook).iter().any(|it| it.0 == Host::Thing(thing));
    scenario.thing(thing).traits.are_read_afresh()
        && !scenario.rulebook.has(Hook::Gain)
        && ![Hook::DealDamage, Hook::TakeDamage, Hook::Die, Hook::Kill, points]
            .into_iter()
            .any(is_hosted)
}
