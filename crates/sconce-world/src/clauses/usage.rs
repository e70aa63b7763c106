//! Using Talismans and Abilities, and performing Ordinances (4.2 to 4.4, L5).

use sconce_rules::{Permit, Refusal, Refusals, limits};
use sconce_scenario::{Check, RuleSource, Setting, Usable, in_units};

use super::combat::link;
use super::hooks::Names;
use super::language::{evaluate, lists};
use super::luck::{Lot, Use};
use super::statutes::setting;
use super::{counts, dice, effects, modifiers, ongoing, players, sleep, spending, things};
use crate::machine::*;
use crate::state::*;

/// The `copies` of a thing, or of an Ordinance that is performed.
#[inline(always)]
fn copies<M: Machine>(game: &View<M>, seat: Int<M>, usable: Usable) -> Int<M> {
    match usable {
        Usable::Thing(thing) => counts::copies(game, seat, thing.0.into()),
        Usable::Ordinance(_) => 1.into(),
    }
}

/// A living, awake player may use each kind of Talisman they hold, and perform each Ordinance of their
/// room, once a period (4.2), or as its `uses` and `cooldown` say.
#[inline]
pub fn refusals<M: Machine>(game: &View<M>, seat: Int<M>, usable: Usable) -> Refusals<M> {
    let (at_hand, permit) = match usable {
        Usable::Thing(_) => {
            (Refusal::NotOwned.when(copies(game, seat, usable).is(0)), Permit::Talismans)
        }
        Usable::Ordinance(id) => {
            let is_here =
                players::room(game, seat).is_among(&game.scenario.ordinances[id.index()].rooms);
            (Refusal::NotHere.when(!is_here), Permit::Ordinances)
        }
    };
    game.first_of(sleep::unless_awake(game, seat) | at_hand, || {
        let (procedure, used) =
            (game.scenario.procedure(usable), counts::mark(game, Some(seat), Mark::Used(usable)));
        let uses = procedure.uses.as_ref().map_or(1.into(), |uses| {
            let copies =
                (copies(game, seat, usable) + used * procedure.copies_used_up).min(u32::MAX);
            in_units(
                evaluate::formula(game, uses, Some(seat), Names { copies, ..Names::none() }),
                1,
            )
            .clamp(0, limits::AMOUNT)
        });
        let is_cooling = counts::mark(game, Some(seat), Mark::Cooling(usable)).above(0);
        link::unless_free_to(game, seat, permit, procedure.in_combat)
            | Refusal::Already.when(used.at_least(uses) | is_cooling)
            | spending::refusals_to_pay(game, seat, procedure.cost)
    })
}

/// An amount must be in its range.
#[inline(always)]
pub fn refusals_of_amount<M: Machine>(
    game: &View<M>,
    usable: Usable,
    amount: Int<M>,
) -> Refusals<M> {
    let range = game.scenario.procedure(usable).amount.iter();
    Refusal::OutOfRange.when(
        range.fold(false.into(), |_, range| {
            amount.below(*range.start()) | amount.above(*range.end())
        }),
    )
}

/// Its `requires` must hold. That is read only if the target and the amount are right (L5).
#[inline(always)]
pub fn refusals_of_requirement<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    usable: Usable,
    names: Names<M>,
) -> Refusals<M> {
    let holds = game.scenario.procedure(usable).requires.as_ref().map(|requires| {
        evaluate::formula_holds(
            game,
            requires,
            Some(seat),
            Names { copies: copies(game, seat, usable), ..names },
        )
    });
    Refusal::Forbidden.when(!holds.unwrap_or(true.into()))
}

/// Pay its `cost`; roll its `check`; apply its `target` effects, its `user` effects and its `steps`;
/// begin it, if `ongoing`; lose one copy, if `consumed`. A failed check skips the middle (4.3).
pub fn employ<M: Machine>(game: &View<M>, seat: Int<M>, usable: Usable, names: Names<M>) {
    let (procedure, room, cause) =
        (game.scenario.procedure(usable), players::room(game, seat), Cause::Use(usable));
    game.book(seat, (0.into(), move |_| Account::Met(usable)), 1);
    let earlier_uses = mark_use(game, seat, usable);
    let paid = spending::pay(game, seat, procedure.cost, cause);
    game.tell(|| Event::Used {
        player: game.id(seat),
        usable,
        target: game.id_if_any(names.other),
        amount: names.amount.exists().get().then(|| names.amount.get() as i32),
        paid: paid.get(),
    });
    let passed = procedure
        .check
        .map_or(true.into(), |check| passes(game, seat, (usable, earlier_uses), check));
    let run = |list: Option<usize>| {
        let source = match usable {
            Usable::Thing(id) => RuleSource::Thing(id),
            Usable::Ordinance(id) => RuleSource::Ordinance(id),
        };
        if let Some(list) = list {
            let names = Names { copies: copies(game, seat, usable), ..names };
            lists::run(
                game,
                &game.scenario.rulebook.lists[list],
                Some(seat),
                Cause::Rule(source).code(),
                names,
            );
        }
    };
    let succeed = || {
        if procedure.targets.is_some() {
            effects::apply_all(game, names.other, &procedure.target, cause.code(), Some(seat));
        }
        effects::apply_all(game, seat, &procedure.user, cause.code(), None);
        run(procedure.steps);
        match usable {
            Usable::Ordinance(id) if game.scenario.ordinances[id.index()].ongoing => {
                ongoing::begin(game, seat, id, room)
            }
            _ => {}
        }
    };
    game.when_else(passed, succeed, || run(procedure.failure));
    if let Usable::Thing(talisman) = usable
        && game.scenario.thing(talisman).consumed
    {
        game.when(copies(game, seat, usable).above(0), || {
            game.tell(|| Event::Consumed { player: game.id(seat), talisman });
            things::lose(game, seat, talisman.0.into(), 1.into());
        });
    }
}

/// Counts a use, and returns how many came before it this period.
fn mark_use<M: Machine>(game: &View<M>, seat: Int<M>, usable: Usable) -> Int<M> {
    let earlier = counts::mark(game, Some(seat), Mark::Used(usable));
    counts::set_mark(game, Some(seat), Mark::Used(usable), earlier + 1);
    if let Some(periods) = game.scenario.procedure(usable).cooldown {
        counts::set_mark(game, Some(seat), Mark::Cooling(usable), (periods + 1).into());
    }
    earlier
}

/// A check rolls `dice` dice with as many sides as an effective attribute (4.4).
fn passes<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    (usable, earlier): (Usable, Int<M>),
    check: Check,
) -> Flag<M> {
    let dice = [setting(game, Setting::Dice), modifiers::attribute(game, seat, check.attribute)];
    let (lot, told) = (Lot { earlier, ..Lot::new(Use::Check(usable), seat, 0) }, game.told());
    let passed = dice::roll(game, lot, dice, Cause::Use(usable).code()).at_least(check.at_least);
    if let Some(game) = game.listener() {
        let roll = Box::new(dice::take_rolls(game, told).remove(0));
        game.tell(|| Event::Checked { roll, check, passed: passed.get() });
    }
    passed
}
