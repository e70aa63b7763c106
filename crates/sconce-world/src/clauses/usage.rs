//! Using Talismans and Abilities, and performing Ordinances (4.2 to 4.4, L5).

use sconce_rules::luck::{Dice, Purpose};
use sconce_rules::{Permit, Refusal, Refusals};
use sconce_scenario::{Check, RuleSource, Usable};

use super::combat::link;
use super::hooks::{Formulas, Names, Rules};
use super::{dice, effects, modifiers, ongoing, sleep, spending, targets, things};
use crate::state::*;

pub fn source(usable: Usable) -> RuleSource {
    match usable {
        Usable::Thing(id) => RuleSource::Thing(id),
        Usable::Ordinance(id) => RuleSource::Ordinance(id),
    }
}

/// A living, awake player may use each kind of Talisman they hold, and perform each Ordinance of
/// their room, once a period (4.2), or as its `uses` and `cooldown` say.
#[inline(always)]
pub fn refusals<P: ReadsAll>(game: &View<P>, seat: Seat, usable: Usable) -> Refusals {
    let (at_hand, permit) = match usable {
        Usable::Thing(id) => {
            (Refusal::NotOwned.when(things::copies(game, seat, id) == 0), Permit::Talismans)
        }
        Usable::Ordinance(id) => {
            let is_here = game.scenario.ordinances[id.index()].rooms.contains(&game.room(seat).0);
            (Refusal::NotHere.when(!is_here), Permit::Ordinances)
        }
    };
    (sleep::unless_awake(game, seat) | at_hand).or_else(
        #[inline(always)]
        || {
            let (procedure, marks) = (game.scenario.procedure(usable), game.get::<Marks>(seat));
            let uses = if P::HAS_RULES && procedure.uses.is_some() {
                P::uses_allowed(game, seat, usable)
            } else {
                1
            };
            let is_spent = marks.get(Mark::Used(usable)).unwrap_or(0) >= uses
                || marks.get(Mark::Cooling(usable)).is_some();
            link::unless_free_to(game, seat, permit, procedure.in_combat)
                | Refusal::Already.when(is_spent)
                | spending::refusals_to_pay(game, seat, procedure.cost)
        },
    )
}

/// An amount outside its range is refused before `requires` is read (L5).
#[inline(always)]
pub fn refusals_of_objects<P: ReadsAll>(
    game: &View<P>,
    seat: Seat,
    usable: Usable,
    (target, amount): (Option<Seat>, Option<i32>),
    names: Names,
) -> Refusals {
    let procedure = game.scenario.procedure(usable);
    let of_target = target
        .zip(procedure.targets)
        .map(|(target, targets)| targets::refusals(game, seat, target, targets));
    let is_outside = amount
        .zip(procedure.amount.as_ref())
        .is_some_and(|(amount, range)| !range.contains(&amount.into()));
    (of_target.unwrap_or_default() | Refusal::OutOfRange.when(is_outside)).or_else(|| {
        Refusal::Forbidden.when(
            P::HAS_RULES
                && procedure.requires.is_some()
                && !P::requirement_holds(game, seat, usable, names),
        )
    })
}

/// Pay its `cost`; roll its `check`; apply its `target` effects, its `user` effects and its `steps`;
/// begin it, if `ongoing`; lose one copy, if `consumed`. A failed check skips the middle (4.3).
pub fn employ<P: WritesAll>(
    game: &mut View<P>,
    seat: Seat,
    usable: Usable,
    (target, amount): (Option<Seat>, Option<i32>),
    names: Names,
) {
    let (procedure, room, cause) =
        (game.scenario.procedure(usable), game.room(seat), Cause::Use(usable));
    game.book(seat, Account::Met(usable), 1);
    let earlier_uses = mark_use(game, seat, usable);
    let paid = spending::pay(game, seat, procedure.cost, cause);
    game.tell(|| Event::Used {
        player: game.id(seat),
        usable,
        target: target.map(|target| game.id(target)),
        amount,
        paid,
    });
    let passed =
        procedure.check.is_none_or(|check| passes(game, seat, (usable, earlier_uses), check));
    if passed {
        if let Some(target) = target {
            effects::apply_all(
                game,
                target,
                &procedure.target,
                cause,
                Some((seat, source(usable))),
            );
        }
        effects::apply_all(game, seat, &procedure.user, cause, None);
    }
    if P::HAS_RULES && procedure.steps.or(procedure.failure).is_some() {
        P::run_usage(game, seat, usable, passed, names);
    }
    match usable {
        Usable::Ordinance(id) if passed && game.scenario.ordinances[id.index()].ongoing => {
            ongoing::begin(game, seat, (id, room));
        }
        Usable::Thing(talisman)
            if game.scenario.thing(talisman).consumed
                && things::copies(game, seat, talisman) > 0 =>
        {
            game.tell(|| Event::Consumed { player: game.id(seat), talisman });
            things::lose(game, seat, talisman, 1);
        }
        _ => {}
    }
}

/// Counts a use, and returns how many came before it this period.
fn mark_use(game: &mut View<impl Writes<Marks>>, seat: Seat, usable: Usable) -> u32 {
    let cooldown = game.scenario.procedure(usable).cooldown;
    game.journal.marked = true;
    let marks = game.get_mut::<Marks>(seat);
    let earlier = marks.get(Mark::Used(usable)).unwrap_or(0);
    marks.set(Mark::Used(usable), earlier + 1);
    cooldown.into_iter().for_each(|periods| marks.set(Mark::Cooling(usable), periods));
    earlier
}

/// A check rolls `dice` dice with as many sides as an effective attribute (4.4).
fn passes(
    game: &View<impl ReadsAll>,
    seat: Seat,
    (usable, earlier_uses): (Usable, u32),
    check: Check,
) -> bool {
    let draw = match usable {
        Usable::Thing(id) => dice::draw(game, seat, Purpose::TalismanCheck, id.0),
        Usable::Ordinance(id) => dice::draw(game, seat, Purpose::OrdinanceCheck, id.0),
    };
    // A second use in one period has luck of its own.
    let luck = if earlier_uses == 0 {
        game.globals.luck
    } else {
        game.globals.luck.of_rule(0, earlier_uses.into())
    };
    let lot = luck.lot(draw, 0);
    let dice = Dice {
        count: game.settings().dice,
        sides: modifiers::attribute(game, seat, check.attribute) as u32,
    };
    let told = dice::told(game);
    let passed = dice::roll(game, || game.id(seat), dice, (&luck, lot), Cause::Use(usable))
        >= check.at_least;
    game.tell(|| Event::Checked {
        roll: Box::new(dice::take_rolls(game, told).remove(0)),
        check,
        passed,
    });
    passed
}
