//! The faces that words of luck stand for, with no branch that goes by them.

use sconce_rules::limits;
use sconce_rules::luck::Dice;
use smallvec::SmallVec;

use super::kept_luck::{FURTHER_BLOCKS, Place};
use super::luck::{Lot, is_attended};
use crate::machine::*;

/// Zeros follow the faces, for as many dice as there might have been.
pub type Faces<M> = SmallVec<[Int<M>; 2 * FURTHER_BLOCKS as usize]>;

/// What `plainly` makes of dice that need more than a word, if their blocks are at hand. Each block has two dice.
#[inline]
pub fn by_kept_wide_faces<M: Machine>(
    game: &View<M>,
    (lot, dice @ [count, sides]): (Lot<M>, [Int<M>; 2]),
    plainly: impl FnOnce(Faces<M>) -> Int<M>,
    otherwise: impl FnOnce() -> Int<M>,
) -> Int<M> {
    let most = count.range()[1].min((2 * FURTHER_BLOCKS).into()) as u32;
    let place = |die: u32| Place::further(game, lot, die / 2);
    let is_at_hand = |die| {
        game.or(count.at_most(die), || place(die).map_or(false.into(), |it| it.is_filled(game)))
    };
    let all_at_hand = || {
        let all = (0..most).step_by(2);
        all.fold(count.at_most(most), |so_far, die| game.and(so_far, || is_at_hand(die)))
    };
    let are_at_hand = game.rarely_else(!are_narrow(game, dice), all_at_hand, || false.into());
    let face = |die: u32| {
        let word = |half: u32| {
            place(die).map_or(0.into(), |it| it.word(game, (2 * (die % 2) + half).into()))
        };
        let digit = (word(1) * sides + ((word(0) * sides) >> 32)) >> 32;
        count.above(die).pick(digit + 1, 0)
    };
    game.rarely_else(are_at_hand, || plainly((0..most).map(face).collect()), otherwise)
}

/// Whether one word gives all the faces fairly.
#[inline(always)]
pub fn are_narrow<M: Machine>(game: &View<M>, [count, sides]: [Int<M>; 2]) -> Flag<M> {
    let most = |count| Dice::most_narrow_sides(count).into();
    sides.at_most(game.look_up(count, limits::DICE as usize + 2, most))
}

/// A word is read as a fraction, and the faces follow from its digits in base `sides`.
#[inline(always)]
pub fn first_digit<M: Machine>(fraction: Int<M>, sides: Int<M>) -> (Int<M>, Int<M>) {
    let scaled = fraction * sides;
    (scaled >> 32, scaled & u32::MAX)
}

/// The word that gives all the faces of a roll, or -1 if they need more or the roll is attended.
pub fn word_for<M: Machine>(game: &View<M>, lot: Lot<M>, dice: [Int<M>; 2]) -> Int<M> {
    let by_rust = |game: &View<Now>, lot: Lot<Now>, dice: [i64; 2]| {
        let is_plain = are_narrow(game, dice.map(Int::from)).get() && !is_attended(game);
        if is_plain { lot.fetch(game).into() } else { -1 }
    };
    let word = lot.read(game, (are_narrow(game, dice), |bits| bits), (dice, by_rust));
    word.within(-1, u32::MAX.into())
}

/// The faces that a word gives.
pub fn of_word<M: Machine>(word: Int<M>, [count, sides]: [Int<M>; 2]) -> Faces<M> {
    let may_be = |&dice: &u32| {
        i64::from(dice) <= count.range()[1]
            && sides.range()[0] <= Dice::most_narrow_sides(dice).into()
    };
    let mut fraction = word.max(0);
    let face = |die| {
        let digit;
        (digit, fraction) = first_digit(fraction, sides);
        count.at_least(die).pick(digit + 1, 0)
    };
    (1..).take_while(may_be).map(face).collect()
}

pub fn highest_first<M: Machine>(mut faces: Faces<M>) -> Faces<M> {
    for next in 1..faces.len() {
        for at in 0..next {
            (faces[at], faces[next]) = (faces[at].max(faces[next]), faces[at].min(faces[next]));
        }
    }
    faces
}
