//! The rules that bear on the damage of an exchange, laid out as one row of simple steps for each moment.

use sconce_rules::{Trait, limits};

use super::*;

/// Present unless a rule replaces a roll or a death, watches Health, or makes an exchange costly to play.
#[derive(Clone, Debug, Default)]
pub struct SimpleCombat {
    pub would_deal: Vec<CombatStep>,
    pub would_take: Vec<CombatStep>,
    pub on_dealing: Vec<CombatStep>,
    pub on_taking: Vec<CombatStep>,
}

/// A step of a list. With [`SimpleChange::Other`] it stands for the whole list, which does nothing
/// unless its `test` holds.
#[derive(Clone, Debug)]
pub struct CombatStep {
    pub host: Host,
    pub list: ListId,
    pub begins_list: bool,
    pub test: Option<SimpleTest>,
    pub change: SimpleChange,
}

impl SimpleCombat {
    pub(super) fn of(book: &Rulebook) -> Option<Self> {
        let stepping_in =
            [Hook::WouldRoll, Hook::WouldDie, Hook::Change(Watched::Gauge(Gauge::Health))];
        // A search counts against a limit, so it must not be made twice.
        let traits = [Trait::Strength, Trait::RollBonus, Trait::DamageDealt, Trait::DamageTaken];
        let searches =
            traits.into_iter().flat_map(|which| book.formulas(which)).any(|(_, formula)| {
                formula.expression.any(&|part| matches!(part, Expression::Search(_)))
            });
        let steps = |hook, is_replacement| {
            book.at(hook)
                .iter()
                .flat_map(|&(host, list)| laid_out(book, (host, list), is_replacement))
                .collect()
        };
        // So few lists cannot bring one deed near the limit on them.
        let are_few = book.hooks.len() <= limits::lists_in_a_deed(0) / 2;
        (are_few && !searches && !stepping_in.into_iter().any(|hook| book.has(hook))).then(|| {
            Self {
                would_deal: steps(Hook::WouldDealDamage, true),
                would_take: steps(Hook::WouldTakeDamage, true),
                on_dealing: steps(Hook::DealDamage, false),
                on_taking: steps(Hook::TakeDamage, false),
            }
        })
    }
}

/// A replacement is laid out step by step if it only changes its `amount`. A trigger is if it only
/// changes stats by fixed amounts, and reads no field, which the rest of the deed might yet change.
fn laid_out(
    book: &Rulebook,
    (host, list): (Host, ListId),
    is_replacement: bool,
) -> Vec<CombatStep> {
    let Steps { steps, simple, .. } = &book.lists[list];
    let is_steady = |test: &SimpleTest| {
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
            _ => false,
        };
        can_change && step.tests.len() <= 1 && step.tests.iter().all(is_steady)
    };
    let test_of = |step: &SimpleStep| step.tests.first().copied().filter(is_steady);
    if simple.len() == steps.len() && simple.iter().all(fits) && !simple.is_empty() {
        let step = |(at, step): (usize, &SimpleStep)| CombatStep {
            host,
            list,
            begins_list: at == 0,
            test: test_of(step),
            change: step.change.clone(),
        };
        return simple.iter().enumerate().map(step).collect();
    }
    let test = simple.first().filter(|_| steps.len() == 1).and_then(test_of);
    vec![CombatStep { host, list, begins_list: true, test, change: SimpleChange::Other }]
}
