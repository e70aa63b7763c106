//! The rules of hosts that only read the game: traits and `forbid` (L2), and the combat formulas (L8).

use sconce_rules::{StatId, Trait, limits};
use sconce_scenario::{Formula, Host, Verb, in_units};

use super::evaluate;
use super::frame::Frame;
use crate::clauses::hooks::{self, Names};
use crate::machine::*;

/// What the traits that are formulas add to one trait of a player's. Each is cut to the trait's unit
/// and held within its limit before copies are added up. It counts as 0 when it has no value (L2.5).
pub fn sum_formulas<M: Machine>(game: &View<M>, seat: Int<M>, which: Trait) -> Int<M> {
    let formulas =
        game.scenario.rulebook.formulas(which).iter().map(|(host, formula)| (*host, formula));
    sum(game, seat, formulas, (which.parts(), limits::TRAIT))
}

/// What traits add to a stat of a player's, or without one to their moves (M5).
pub fn stat_traits<M: Machine>(game: &View<M>, seat: Int<M>, stat: Option<StatId>) -> Int<M> {
    match game.scenario.rulebook.stat_traits.iter().any(|filed| filed.0 == stat) {
        true => game
            .call(
                Family::StatTraits.of(stat.map_or(game.scenario.stats.len() as u32, |it| it.0)),
                &[seat],
            )
            .within(-(1 << 50), 1 << 50),
        false => 0.into(),
    }
}

/// What [`stat_traits`] does.
pub fn sum_stat_traits<M: Machine>(game: &View<M>, seat: Int<M>, stat: Option<StatId>) -> Int<M> {
    let filed = game.scenario.rulebook.stat_traits.iter().filter(|filed| filed.0 == stat);
    sum(game, seat, filed.map(|filed| (filed.1, &filed.2)), (1, limits::STAT_TRAIT))
        .clamp(-(1_i64 << 50), 1_i64 << 50)
}

fn sum<'f, M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    formulas: impl Iterator<Item = (Host, &'f Formula)>,
    (parts, limit): (i64, i64),
) -> Int<M> {
    formulas.fold(0.into(), |sum, (host, formula)| {
        let copies = hooks::held(game, seat, host);
        let of_all = || {
            let (total, each) = (
                game.variable(0),
                if hooks::is_for_each_copy(game, host) { 1.into() } else { copies },
            );
            hooks::each_this(game, seat, host, |this| {
                let value = evaluate::formula(
                    game,
                    formula,
                    Some(seat),
                    Names { copies, this, ..Names::none() },
                );
                total.set(
                    total.get()
                        + in_units(value, parts).clamp(-limit * parts, limit * parts) * each,
                );
            });
            total.get()
        };
        sum + game.either(copies.above(0), of_all, || 0.into())
    })
}

/// The first host that forbids a player this action, as the code of a cause, or [`NOBODY`] (L2.6).
pub fn forbidding<M: Machine>(game: &View<M>, seat: Int<M>, verb: Verb, names: Names<M>) -> Int<M> {
    game.scenario.rulebook.forbids(verb).iter().fold(NOBODY.into(), |first, (host, condition)| {
        let copies = hooks::held(game, seat, *host);
        let holds = || {
            let holds = game.variable_of(Flag::from(false));
            hooks::each_this(game, seat, *host, |this| {
                holds.set(
                    holds.get()
                        | evaluate::formula_holds(
                            game,
                            condition,
                            Some(seat),
                            Names { copies, this, ..names },
                        ),
                )
            });
            holds.get()
        };
        game.and(first.is(NOBODY) & copies.above(0), holds)
            .select(hooks::cause_of(game, seat, *host), first)
    })
}

/// The value of the setting or the `lasts` that is the formula with this number.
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
