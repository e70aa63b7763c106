//! The rules of hosts that only read the game: traits and `forbid` (L2), and the combat formulas (L8).

use sconce_rules::{Trait, limits};
use sconce_scenario::{Verb, in_units};

use super::evaluate;
use super::frame::Frame;
use crate::clauses::hooks::{self, Names};
use crate::machine::*;

/// What the traits that are formulas add to one trait of a player's. Each is cut to the trait's unit
/// and held within its limit before copies are added up. It counts as 0 when it has no value (L2.5).
pub fn sum_formulas<M: Machine>(game: &View<M>, seat: Int<M>, which: Trait) -> Int<M> {
    let limit = limits::TRAIT * which.parts();
    game.scenario.rulebook.formulas(which).iter().fold(0.into(), |sum, (host, formula)| {
        let copies = hooks::held(game, seat, *host);
        let value =
            || evaluate::formula(game, formula, Some(seat), Names { copies, ..Names::none() });
        sum + game.either(
            copies.above(0),
            || in_units(value(), which.parts()).clamp(-limit, limit) * copies,
            || 0.into(),
        )
    })
}

/// The first host that forbids a player this action, as the code of a cause, or [`NOBODY`] (L2.6).
pub fn forbidding<M: Machine>(game: &View<M>, seat: Int<M>, verb: Verb, names: Names<M>) -> Int<M> {
    game.scenario.rulebook.forbids(verb).iter().fold(NOBODY.into(), |first, (host, condition)| {
        let copies = hooks::held(game, seat, *host);
        let holds =
            || evaluate::formula_holds(game, condition, Some(seat), Names { copies, ..names });
        game.and(first.is(NOBODY) & copies.above(0), holds)
            .select(hooks::cause_of(game, seat, *host), first)
    })
}

/// The value of the combat formula with this number.
pub fn combat_formula<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    number: Int<M>,
    names: Names<M>,
) -> Real<M> {
    (0..).zip(&game.scenario.rulebook.combat).fold(f64::NAN.into(), |other, (id, combat)| {
        let work_out = || {
            let mut frame = Frame::new(game, Some(seat), combat.formula.slots, names);
            frame.draw_under(combat.key);
            let value = evaluate::value(game, &combat.formula.expression, &frame);
            frame.remember_runs(game);
            value
        };
        game.either(number.is(id), work_out, || other)
    })
}
