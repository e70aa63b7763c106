//! The sums of narrow dice, looked up instead of read face by face.

use std::sync::OnceLock;

use super::{Dice, scaled};
use crate::limits;

/// With more sides than this, a sum might not fit a byte.
const MOST_SIDES: usize = 64;

/// For one count of dice and each number of sides, the sum of every outcome in their order.
pub struct Sums([Box<[u8]>; MOST_SIDES + 1]);

impl Sums {
    /// The tables for so many dice, which are made when they are first needed.
    #[inline]
    pub fn of(count: u32) -> &'static Self {
        const COUNTS: usize = limits::DICE as usize + 1;
        static ALL: [OnceLock<Sums>; COUNTS] = [const { OnceLock::new() }; COUNTS];
        ALL[count as usize].get_or_init(|| {
            Self(std::array::from_fn(|sides| table(Dice { count, sides: sides as u32 })))
        })
    }

    /// What [`Dice::read`] gives, unless the dice have too many outcomes for a table.
    #[inline(always)]
    pub fn read(&self, sides: u32, bits: u32) -> Option<i32> {
        let sums = self.0.get(sides as usize)?;
        sums.get(scaled(bits, sums.len() as u32) as usize).map(|&sum| sum.into())
    }
}

fn table(dice: Dice) -> Box<[u8]> {
    let outcomes = if dice.is_narrow() { u64::from(dice.sides).pow(dice.count) } else { 0 };
    let first_word = |outcome: u64| (outcome << u32::BITS).div_ceil(outcomes) as u32;
    (0..outcomes).map(|outcome| dice.read(first_word(outcome), drop) as u8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_that_of_the_faces() {
        let words = (0..500_u32).map(|at| at.wrapping_mul(0x9e37_79b9)).chain([u32::MAX]);
        for (count, sides) in (1..=8).flat_map(|count| (1..70).map(move |sides| (count, sides))) {
            let dice = Dice { count, sides };
            for bits in words.clone() {
                let expected = (dice.is_narrow() && sides <= 64).then(|| dice.read(bits, drop));
                assert_eq!(Sums::of(count).read(sides, bits), expected, "{dice}");
            }
        }
    }
}
