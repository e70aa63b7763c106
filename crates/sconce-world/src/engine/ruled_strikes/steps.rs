//! Plays one row of a `SimpleCombat`: a player's replacements, or their triggers.

use std::hint::select_unpredictable;

use sconce_rules::{Halves, limits};
use sconce_scenario::{
    CombatStep, CombatTest, SimpleAmount, SimpleChange, SimpleTest, SimpleValue,
};

use crate::clauses::damage::halves;
use crate::clauses::hooks::Names;
use crate::clauses::language::hosts::{self, held};
use crate::engine::simple_steps::{self, give, write_stat};
use crate::state::*;

/// Damage, in halves, or a death, as it comes to the rules of one of the two players.
#[derive(Clone, Copy)]
pub struct Happening {
    own: Seat,
    other: Seat,
    amount: Option<i64>,
}

impl Happening {
    #[inline(always)]
    pub fn of_death([own, other]: [Seat; 2]) -> Self {
        Self { own, other, amount: None }
    }

    #[inline(always)]
    pub fn of_damage([own, other]: [Seat; 2], amount: Halves) -> Self {
        Self { own, other, amount: Some(amount.into()) }
    }

    #[inline(always)]
    fn given(self, copies: u32) -> Given {
        let names = Names::NONE.other(self.other).copies(copies);
        let with = |amount| names.flag(true).amount(amount as f64 / f64::from(Halves::PARTS));
        self.amount.map_or(names, with).0
    }

    #[inline(always)]
    fn passes(self, game: &View<impl ReadsAll>, test: &CombatTest, copies: u32) -> bool {
        match *test {
            CombatTest::Stat(column, numbers) => {
                numbers.contains(game.get::<Stats>(self.own).0[column])
            }
            CombatTest::Amount(numbers) => self.amount.is_none_or(|it| numbers.contains(it)),
            CombatTest::Other(ref test) => holds(game, self, copies, test),
        }
    }
}

#[inline(never)]
fn holds(game: &View<impl ReadsAll>, happening: Happening, copies: u32, test: &SimpleTest) -> bool {
    simple_steps::holds(game, happening.own, &happening.given(copies), test)
}

/// What a player's replacements leave of some damage. `None` if any does more than work that out.
#[inline(always)]
pub fn replaced(
    game: &View<impl ReadsAll>,
    steps: &[CombatStep],
    [own, other]: [Seat; 2],
    amount: Halves,
    lists: &mut usize,
) -> Option<Halves> {
    if steps.is_empty() || amount <= Halves::ZERO {
        return Some(amount);
    }
    let mut left = i64::from(amount);
    for step in steps {
        let Some(copies) = held(game, own, step.host) else { continue };
        *lists += usize::from(step.begins_list);
        let happening = Happening { own, other, amount: Some(left) };
        let passes = happening.passes(game, &step.test, copies);
        left = match step.change {
            SimpleChange::Amount { write, amount: SimpleAmount::Fixed(amount), .. } => {
                select_unpredictable(passes, write.apply(left, amount), left)
            }
            _ if !passes => left,
            SimpleChange::Amount { write, amount: SimpleAmount::Worked(ref amount), parts } => {
                let amount = worked(game, happening, copies, (amount, parts))?;
                Some(write.apply(left, amount)).filter(|left| left.abs() <= limits::WEALTH)?
            }
            _ => return None,
        };
    }
    Some(halves(left))
}

#[inline(never)]
fn worked(
    game: &View<impl ReadsAll>,
    happening: Happening,
    copies: u32,
    (amount, parts): (&SimpleValue, i64),
) -> Option<i64> {
    simple_steps::worked_units(game, happening.own, &happening.given(copies), amount, parts)
}

/// Plays a player's triggers at once, until one has to be queued. From then on they all are.
#[inline(always)]
pub fn raise(
    game: &mut View<impl WritesAll>,
    steps: &[CombatStep],
    happening: Happening,
    lists: &mut usize,
) {
    for step in steps {
        let Some(copies) = held(game, happening.own, step.host) else { continue };
        let is_first = game.journal.deed.lists == 0;
        if is_first
            && (!happening.passes(game, &step.test, copies)
                || play(game, happening, step).is_some())
        {
            *lists += usize::from(step.begins_list);
        } else if step.begins_list || is_first {
            queue(game, happening, copies, step);
        }
    }
}

/// `None` if nothing was done.
#[inline(always)]
fn play(game: &mut View<impl WritesAll>, happening: Happening, step: &CombatStep) -> Option<()> {
    match step.change {
        SimpleChange::Stat { column, bounds, write, amount: SimpleAmount::Fixed(amount) } => {
            write_stat(game, happening.own, (column, bounds), (write, amount))
        }
        SimpleChange::Give { to, thing, copies } => {
            give(game, if to.is_some() { happening.other } else { happening.own }, thing, copies)
        }
        _ => None,
    }
}

#[inline(never)]
fn queue(game: &mut View<impl WritesAll>, happening: Happening, copies: u32, step: &CombatStep) {
    let (seat, given) = (happening.own, happening.given(copies));
    let source = step.host.source(game.room(seat));
    hosts::queue(game, Trigger { list: step.list, seat, source, given });
}
