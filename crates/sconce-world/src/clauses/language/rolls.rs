//! The dice of an expression (L3, M4).

use sconce_rules::limits;
use sconce_rules::luck::Dice;
use sconce_scenario::{Problem, Roll, in_units};

use super::evaluate::{name, value};
use super::frame::Frame;
use super::gathered;
use crate::clauses::luck::Lot;
use crate::clauses::{dice, faces};
use crate::machine::scratch::VALUES;
use crate::machine::*;
use crate::state::Pool;

/// The sum of the dice that count.
#[inline(never)]
pub fn sum<M: Machine>(game: &View<M>, roll: &Roll, frame: &Frame<M>) -> Real<M> {
    throw(game, roll, frame, false)
}

/// The set of the dice that count, highest first.
pub fn faces<M: Machine>(game: &View<M>, roll: &Roll, frame: &Frame<M>) -> Real<M> {
    gathered::gather_in_place(game, || throw(game, roll, frame, true).exists())
}

/// The number of dice and their sides are cut to whole numbers. Below 1 they give 0 and draw nothing.
fn throw<M: Machine>(game: &View<M>, roll: &Roll, frame: &Frame<M>, wants_faces: bool) -> Real<M> {
    let (roller, [count, sides], kept) = game.restoring(VALUES, || {
        (
            roll.roller.as_ref().map(|roller| name(game, roller, frame)),
            roll.dice.each_ref().map(|part| value(game, part, frame)),
            roll.keep.as_ref().map_or(0.0.into(), |keep| value(game, &keep.1, frame)),
        )
    });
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
        let kept = in_units(kept, 1).clamp(0, count);
        let plainly = |faces: &[Int<M>]| {
            let (first, end) = match highest {
                None => (0.into(), count),
                Some(true) => (0.into(), kept),
                Some(false) => (count - kept, count),
            };
            // Those that can never count are left out.
            let faces = &faces[..faces.len().min(end.range()[1] as usize)];
            if wants_faces {
                // A die before the first that counts is overwritten, and one after the last is left above the top.
                let top = game.register(VALUES.top);
                game.reserve(VALUES.entry, top + faces.len());
                for (at, face) in (0..).map(Int::from).zip(faces) {
                    game.store(VALUES.entry, top + (at - first).max(0), face.over(1).bits());
                }
                game.set_register(VALUES.top, top + (end - first));
            }
            faces.iter().enumerate().fold(Int::from(0), |total, (at, &face)| {
                total + (first.at_most(at) & end.above(at)).pick(face, 0)
            })
        };
        let by_rust = move |game: &View<Now>, facts: [i64; 9]| {
            let [owner, earlier, word, count, sides, kept, roller, cause, bits] = facts;
            let keep = highest.map(|highest| (highest, kept as u32));
            let dice = Dice { count: count as u32, sides: sides as u32 };
            let pool = Pool { dice, keep, explodes: explodes.is_some(), wants_faces };
            let lot = Lot::of_parts(purpose, [owner, earlier, word]);
            let luck = (game.id(roller.into()), lot, bits.try_into().ok());
            let kept = dice::roll_pool(game, luck, (pool, explodes), cause.into());
            kept.iter()
                .filter(|_| wants_faces)
                .for_each(|&die| game.push(VALUES, Int::from(die).over(1).bits()));
            kept.iter().sum()
        };
        let by_one_word = || {
            let bits = faces::word_for(game, lot, dice);
            let faces = faces::highest_first(faces::of_word(bits, dice));
            let facts = [owner, earlier, word, count, sides, kept, roller, frame.cause, bits];
            let goes_on =
                faces.first().map_or(false.into(), |it| it.is(sides) & explodes.is_some());
            let slowly = || game.call_out(facts, by_rust);
            game.rarely_else(bits.below(0) | goes_on, slowly, || plainly(&faces))
        };
        let sorted = |faces| plainly(&faces::highest_first(faces));
        let total = match explodes {
            Some(_) => by_one_word(),
            None => faces::by_kept_wide_faces(game, (lot, dice), sorted, by_one_word),
        };
        total.within(0, (count * sides).range()[1] * i64::from(1 + limits::EXPLOSIONS))
    };
    game.either(is_rolled & !is_too_large, throw, || 0.into())
        .over(1)
        .only_if(exists & !is_too_large)
}
