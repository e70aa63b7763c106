//! Counter-based luck: every draw is a pure function of the seed and of what it is for.
//!
//! Nothing is consumed by drawing, so threads, shards, SIMD lanes and resumed games all see the
//! same bits. `README.md` here states the mapping; any change to it needs a new [`VERSION`].

#[cfg(target_arch = "x86_64")]
mod avx2;
mod dice;
pub mod lanes;
mod philox;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod sse2;

use sha2::{Digest, Sha256};

use crate::PlayerId;
pub use dice::Dice;

/// The version of the mapping from seeds to outcomes, which stored files name.
pub const VERSION: u32 = 1;

/// Four random words.
pub type Block = [u32; 4];

/// One 32-bit word chooses among this many outcomes at most, which keeps each of them within
/// 4,096 / 2^32 < 10^-6 of fair. More outcomes take 64 bits a choice.
pub const NARROW: u32 = 4096;

/// The number below `bound` that a word stands for, if `bound` is at most [`NARROW`].
#[inline(always)]
pub fn scaled(bits: u32, bound: u32) -> u32 {
    ((u64::from(bits) * u64::from(bound)) >> 32) as u32
}

/// Where a game's luck comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// With its bytes at a whole word, a copy does not stall the processor.
#[repr(u64)]
pub enum Seed {
    /// A key for Philox4x32-10.
    Open(u64),
    /// A secret for SHA-256. Published rolls would give a 64-bit Philox key away.
    Sealed([u8; 32]),
}

/// What a block is drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A player's action: see [`word`].
    Action = 0,
    /// A link's exchanges in two successive periods.
    Exchange = 1,
    TalismanCheck = 2,
    OrdinanceCheck = 3,
    /// Which Ability is destroyed.
    Destruction = 4,
    /// A roll or a lot in a rule, which draws from [`Luck::of_rule`].
    Rule = 5,
    /// A player's or a link's place in the order of a step (L9).
    Order = 6,
}

/// The words of a [`Purpose::Action`] block.
pub mod word {
    /// The Attacker's roll; the Defender's is the next word.
    pub const ATTACK: usize = 0;
    /// Where a pick stands in the order of the period.
    pub const ORDER: usize = 2;
    /// The choice of a target or an exit.
    pub const CHOICE: usize = 3;
}

/// The address of a block within a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    pub player: PlayerId,
    pub period: u32,
    pub purpose: Purpose,
    /// Tells apart draws that share the rest. Only its low 21 bits count.
    pub index: u32,
}

impl Draw {
    #[inline(always)]
    pub fn new(player: PlayerId, period: u32, purpose: Purpose, index: u32) -> Self {
        Self { player, period, purpose, index }
    }

    /// The block of a link's exchange, and the first of the two words that `period` takes from it.
    #[inline(always)]
    pub fn exchange(attacker: PlayerId, period: u32) -> (Self, usize) {
        let draw = Self::new(attacker, period / 2, Purpose::Exchange, 0);
        (draw, 2 * (period % 2) as usize)
    }

    /// What the high word of a trial's number puts into the last word of a counter.
    #[inline(always)]
    pub fn tag_of_trial(high_word: u32) -> u32 {
        high_word << 24
    }

    /// What tells one of the further blocks of a word apart. It lies above the largest player number.
    #[inline(always)]
    pub fn further(word: usize, block: u32) -> u32 {
        (4 * word as u32 + block + 1) << 25
    }

    #[inline(always)]
    pub fn counter(self, trial: u64) -> Block {
        let tag = Self::tag_of_trial((trial >> 32) as u32) | (self.purpose as u32) << 21;
        [trial as u32, self.player.0, self.period, tag | (self.index & 0x1f_ffff)]
    }
}

/// One word of a block, with its address in case the choice needs more bits.
#[derive(Clone, Copy, Debug)]
pub struct Lot {
    pub draw: Draw,
    pub word: usize,
    pub bits: u32,
}

/// The luck of one trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Luck {
    pub seed: Seed,
    /// Counted from 1.
    pub trial: u64,
}

impl Luck {
    #[inline]
    pub fn block(&self, draw: Draw) -> Block {
        self.scramble(draw.counter(self.trial))
    }

    #[inline]
    pub fn lot(&self, draw: Draw, word: usize) -> Lot {
        Lot { draw, word, bits: self.block(draw)[word] }
    }

    /// Luck of its own for a rule, named by a [`rule_key`], and for one `part` of that rule.
    #[inline]
    pub fn of_rule(&self, rule: u64, part: u64) -> Luck {
        let salt = mixed(rule ^ part);
        let seed = match &self.seed {
            Seed::Open(key) => Seed::Open(key ^ salt),
            Seed::Sealed(secret) => Seed::Sealed(salted(secret, salt)),
        };
        Luck { seed, trial: self.trial }
    }

    /// A number below `bound`, each as likely.
    #[inline(always)]
    pub fn below(&self, lot: Lot, bound: u32) -> u32 {
        if bound <= NARROW {
            return scaled(lot.bits, bound);
        }
        scaled_wide(self.wide(lot, 0)[0], bound)
    }

    /// Rolls `dice`, shows each face to `see`, and returns their sum.
    #[inline(always)]
    pub fn roll(&self, lot: Lot, dice: Dice, mut see: impl FnMut(u32)) -> i32 {
        if !dice.is_narrow() {
            return self.roll_wide(lot, dice, &mut see);
        }
        dice.read(lot.bits, see)
    }

    #[inline]
    fn scramble(&self, counter: Block) -> Block {
        match &self.seed {
            #[cfg(target_arch = "x86_64")]
            Seed::Open(key) => sse2::philox(*key, counter),
            #[cfg(not(target_arch = "x86_64"))]
            Seed::Open(key) => philox::philox(*key, counter),
            Seed::Sealed(secret) => hashed(secret, counter),
        }
    }

    /// The two long words of one of the further blocks that belong to a lot.
    #[inline]
    fn wide(&self, lot: Lot, block: u32) -> [u64; 2] {
        let [first, second, third, fourth] = lot.draw.counter(self.trial);
        let second = second + Draw::further(lot.word, block);
        let words = match &self.seed {
            // Several are drawn in a row, and separate words let the processor overlap them.
            Seed::Open(key) => philox::philox(*key, [first, second, third, fourth]),
            Seed::Sealed(secret) => hashed(secret, [first, second, third, fourth]),
        };
        let words = words.map(u64::from);
        [words[0] | words[1] << 32, words[2] | words[3] << 32]
    }

    #[inline(never)]
    fn roll_wide(&self, lot: Lot, dice: Dice, see: &mut dyn FnMut(u32)) -> i32 {
        let mut sum = 0;
        for thrown in (0..dice.count).step_by(2) {
            for bits in self.wide(lot, thrown / 2).into_iter().take((dice.count - thrown) as usize)
            {
                let face = scaled_wide(bits, dice.sides) + 1;
                see(face);
                sum += face;
            }
        }
        sum as i32
    }
}

/// The key of a rule's luck. It follows from the name alone, so variants of a game pair well.
pub fn rule_key(name: &str) -> u64 {
    name.bytes().fold(0, |key, byte| mixed(key ^ u64::from(byte)))
}

/// One step of SplitMix64.
#[inline]
fn mixed(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

#[cold]
fn salted(secret: &[u8; 32], salt: u64) -> [u8; 32] {
    Sha256::new().chain_update(secret).chain_update(salt.to_le_bytes()).finalize().into()
}

#[cold]
fn hashed(secret: &[u8; 32], counter: Block) -> Block {
    let bytes = counter.map(u32::to_le_bytes);
    let digest = Sha256::new().chain_update(secret).chain_update(bytes.as_flattened()).finalize();
    let (words, _) = digest.as_chunks();
    std::array::from_fn(|word| u32::from_le_bytes(words[word]))
}

/// A number below `bound` from 64 bits.
#[inline]
fn scaled_wide(bits: u64, bound: u32) -> u32 {
    ((u128::from(bits) * u128::from(bound)) >> 64) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAW: Draw = Draw { player: PlayerId(3), period: 9, purpose: Purpose::Action, index: 0 };

    #[test]
    fn narrow_dice_give_each_outcome_an_equal_share_of_the_words() {
        let luck = Luck { seed: Seed::Open(1), trial: 1 };
        for outcome in 0..216_u64 {
            let first = (outcome << 32).div_ceil(216);
            let last = ((outcome + 1) << 32).div_ceil(216) - 1;
            for bits in [first as u32, last as u32] {
                let mut read = 0;
                let lot = Lot { draw: DRAW, word: 0, bits };
                luck.roll(lot, Dice { count: 3, sides: 6 }, |face| read = read * 6 + face - 1);
                assert_eq!(u64::from(read), outcome);
            }
        }
    }

    #[test]
    fn wide_dice_are_fair_and_the_two_sides_independent() {
        let dice = Dice { count: 8, sides: 1000 };
        for seed in [Seed::Open(5), Seed::Sealed([7; 32])] {
            let leads: Vec<f64> = (1..=20_000)
                .map(|trial| {
                    let luck = Luck { seed, trial };
                    let roll = |word| luck.roll(luck.lot(DRAW, word), dice, |_| {});
                    f64::from(roll(0) - roll(1))
                })
                .collect();
            let variance = 16.0 * (1000.0 * 1000.0 - 1.0) / 12.0;
            let mean = leads.iter().sum::<f64>() / 20_000.0;
            let spread = leads.iter().map(|lead| lead * lead).sum::<f64>() / 20_000.0;
            assert!(mean.abs() < 4.0 * (variance / 20_000.0_f64).sqrt(), "{mean}");
            assert!((spread / variance - 1.0).abs() < 0.04, "{spread}");
        }
    }

    #[test]
    fn trials_beyond_32_bits_have_their_own_luck() {
        let block = |trial| Luck { seed: Seed::Open(1), trial }.block(DRAW);
        assert_ne!(block(1), block(1 + (1 << 32)));
    }
}
