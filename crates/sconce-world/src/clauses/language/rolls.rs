//! The dice of an expression (L3, M4).

use sconce_rules::limits;
use sconce_rules::luck::Dice;
use sconce_scenario::{Problem, Roll, in_units};

use super::evaluate::{name, value};
use super::frame::Frame;
use crate::clauses::dice::{self, Manner};
use crate::clauses::luck::Lot;
use crate::machine::scratch::FOUND;
use crate::machine::*;

/// The sum of the dice that count.
#[inline(never)]
pub fn sum<M: Machine>(game: &View<M>, roll: &Roll, frame: &Frame<M>) -> Real<M> {
    throw(game, roll, frame, false)
}

/// Pushes each die that counts, highest first, and tells whether the roll has a value.
pub fn push_faces<M: Machine>(game: &View<M>, roll: &Roll, frame: &Frame<M>) -> Flag<M> {
    throw(game, roll, frame, true).exists()
}

/// The number of dice and their sides are cut to whole numbers. Below 1 they give 0 and draw nothing.
fn throw<M: Machine>(game: &View<M>, roll: &Roll, frame: &Frame<M>, wants_faces: bool) -> Real<M> {
    let roller = roll.roller.as_ref().map(|roller| name(game, roller, frame));
    let [count, sides] = roll.dice.each_ref().map(|part| value(game, part, frame));
    let kept = roll.keep.as_ref().map_or(0.0.into(), |keep| value(game, &keep.1, frame));
    let exists = count.exists()
        & sides.exists()
        & kept.exists()
        & roller.map_or(true.into(), |it| it.at_least(0));
    let (count, sides) = (in_units(count, 1), in_units(sides, 1));
    let is_rolled = exists & count.above(0) & sides.above(0);
    let is_too_large =
        is_rolled & (count.above(limits::RULE_DICE) | sides.above(limits::RULE_SIDES));
    game.rarely(is_too_large, || {
        frame.fail(game, [count], |_, [count]| {
            let (what, limit) = match count > limits::RULE_DICE {
                true => ("dice in one roll", limits::RULE_DICE),
                false => ("sides on a die", limits::RULE_SIDES),
            };
            Problem::past_limit(what, limit).fix("hold the number down with `min`")
        });
    });
    let throw = || {
        let (dice @ [count, sides], lot) = (
            [count.within(1, limits::RULE_DICE), sides.within(1, limits::RULE_SIDES)],
            frame.lot(game, roll.draw),
        );
        let [owner, earlier, word] = lot.parts();
        let roller = roller.unwrap_or(owner);
        if roll.keep.is_none() && roll.explodes.is_none() && !wants_faces {
            return dice::roll_for(game, roller, lot, dice, frame.cause);
        }
        let (purpose, highest, explodes) =
            (lot.purpose, roll.keep.as_ref().map(|keep| keep.0), roll.explodes);
        let facts = [
            owner,
            earlier,
            word,
            count,
            sides,
            in_units(kept, 1).clamp(0, count),
            roller,
            frame.cause,
        ];
        let total = game.call_out(
            facts,
            move |game, [owner, earlier, word, count, sides, kept, roller, cause]| {
                let manner = Manner {
                    keep: highest.map(|highest| (highest, kept as u32)),
                    explodes,
                    wants_faces,
                };
                let (lot, dice) = (
                    Lot::of_parts(purpose, [owner, earlier, word]),
                    Dice { count: count as u32, sides: sides as u32 },
                );
                let kept = dice::roll_each(
                    game,
                    (game.id(roller.into()), lot),
                    dice,
                    manner,
                    cause.into(),
                );
                kept.iter()
                    .filter(|_| wants_faces)
                    .for_each(|&die| game.push(FOUND, Int::from(die).over(1).bits()));
                kept.iter().sum()
            },
        );
        total.within(0, (count * sides).range()[1] * i64::from(1 + limits::EXPLOSIONS))
    };
    game.either(is_rolled & !is_too_large, throw, || 0.into())
        .over(1)
        .only_if(exists & !is_too_large)
}
