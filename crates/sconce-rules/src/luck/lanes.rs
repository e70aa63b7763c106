//! Philox and narrow dice in SIMD lanes. Tests hold both to their scalar twins.
//!
//! Words are multiplied in 64-bit lanes, the even and the odd words of a vector apart, because
//! that is the widening multiply that processors have.

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch, prelude::*};

use super::Block;
use super::philox::{MULTIPLIERS, ROUNDS, round_key};
use crate::keywords;

const LOW: u64 = 0xffff_ffff;

/// Columns are padded to a multiple of this many words, which every vector width divides.
pub const PADDING: usize = 16;

keywords! {
    /// A limit on the vector instructions of x86, for timing a lesser processor on a greater one.
    pub enum Vectors {
        Sse2 = "sse2",
        Sse4_2 = "sse4.2",
        Avx2 = "avx2",
        Avx512 = "avx512",
    }
}

static LEVEL: OnceLock<Level> = OnceLock::new();

/// Keeps this process to vectors no wider than `most`. Only a call before any dice are rolled
/// counts. No result depends on it.
pub fn limit(most: Vectors) {
    let allowed = |level: &Level| match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => most >= Vectors::Avx512,
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => most >= Vectors::Avx2,
        _ => most >= Vectors::Sse4_2,
    };
    let levels = levels();
    LEVEL.get_or_init(|| levels.iter().copied().find(allowed).unwrap_or(levels[levels.len() - 1]));
}

/// The best SIMD level that this machine can run, within the [`limit`].
#[inline]
pub fn level() -> Level {
    *LEVEL.get_or_init(Level::new)
}

/// Every SIMD level that this machine can run, the best first.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_sse2().map(Level::Sse2));
    }
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

#[inline(always)]
fn split<S: Simd>(words: S::u32s) -> [S::u64s; 2] {
    let pairs: S::u64s = words.bitcast();
    [pairs, pairs >> 32]
}

#[inline(always)]
fn join<S: Simd>([even, odd]: [S::u64s; 2]) -> S::u32s {
    ((even & LOW) | (odd << 32)).bitcast()
}

/// The product of the low words of each pair of lanes.
#[inline(always)]
fn low_product<S: Simd>(a: S::u64s, b: S::u64s) -> S::u64s {
    #[cfg(target_arch = "x86_64")]
    if let Some(product) = x86::low_product::<S>(a, b) {
        return product;
    }
    (a & LOW) * (b & LOW)
}

/// The compiler does not find x86's one instruction for this in a full multiply of masked lanes.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_mul_epu32, _mm512_mul_epu32};

    use fearless_simd::{Avx2, Avx512, Level, kernel, prelude::*, u64x4, u64x8};

    kernel!(
        #[inline(always)]
        fn of_four(simd: Avx2, a: &[u64], b: &[u64]) -> u64x4<Avx2> {
            let (a, b) = (u64x4::from_slice(simd, a), u64x4::from_slice(simd, b));
            _mm256_mul_epu32(a.into(), b.into()).simd_into(simd)
        }
    );

    kernel!(
        #[inline(always)]
        fn of_eight(simd: Avx512, a: &[u64], b: &[u64]) -> u64x8<Avx512> {
            let (a, b) = (u64x8::from_slice(simd, a), u64x8::from_slice(simd, b));
            _mm512_mul_epu32(a.into(), b.into()).simd_into(simd)
        }
    );

    #[inline(always)]
    pub fn low_product<S: Simd>(a: S::u64s, b: S::u64s) -> Option<S::u64s> {
        let (simd, a, b) = (a.token(), a.as_slice(), b.as_slice());
        match (simd.level(), a.len()) {
            (Level::Avx2(avx2), 4) => {
                Some(S::u64s::from_slice(simd, of_four(avx2, a, b).as_slice()))
            }
            (Level::Avx512(avx512), 8) => {
                Some(S::u64s::from_slice(simd, of_eight(avx512, a, b).as_slice()))
            }
            _ => None,
        }
    }
}

/// The four words of a block in each lane, the even and the odd lanes apart.
type Split<S> = [[<S as Simd>::u64s; 4]; 2];

#[inline(always)]
fn round<S: Simd>(vectors: &mut [Split<S>], key: &[S::u64s; 2]) {
    for half in vectors.as_flattened_mut() {
        let ([a, b, c, d], simd) = (*half, key[0].token());
        let first = low_product::<S>(a, S::u64s::splat(simd, MULTIPLIERS[0]));
        let second = low_product::<S>(c, S::u64s::splat(simd, MULTIPLIERS[1]));
        *half = [(second >> 32) ^ (b ^ key[0]), second, (first >> 32) ^ (d ^ key[1]), first];
    }
}

/// Turns the counter in each lane into its block.
#[inline(always)]
fn philox<S: Simd>(keys: &[[S::u64s; 2]; ROUNDS], vectors: &mut [Split<S>]) {
    // Three words of the counter are the same in all blocks. With the first rounds written out,
    // the compiler works out only once what depends on those alone.
    round::<S>(vectors, &keys[0]);
    round::<S>(vectors, &keys[1]);
    round::<S>(vectors, &keys[2]);
    round::<S>(vectors, &keys[3]);
    for [first, second] in keys[4..].as_chunks().0 {
        round::<S>(vectors, first);
        round::<S>(vectors, second);
    }
}

/// In each lane, how far the sum of `count` narrow dice is ahead of that of as many others.
#[inline(always)]
pub fn lead<S: Simd>(simd: S, bits: [S::u32s; 2], count: u32, sides: [S::u32s; 2]) -> S::i32s {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if S::u32s::LEN == 4 {
        let bits = [bits[0].as_slice(), bits[1].as_slice()];
        let lead = super::simd128::lead(bits, count, [sides[0].as_slice(), sides[1].as_slice()]);
        return S::u32s::from_slice(simd, &lead).bitcast();
    }
    let (mut first, mut second) = (split::<S>(bits[0]), split::<S>(bits[1]));
    let sides = [split::<S>(sides[0]), split::<S>(sides[1])];
    // A face is the high word of a product. Adding word by word keeps the low words out of it.
    let mut lead = [S::u32s::splat(simd, 0); 2];
    for _ in 0..count {
        for half in 0..2 {
            first[half] = low_product::<S>(first[half], sides[0][half]);
            second[half] = low_product::<S>(second[half], sides[1][half]);
            lead[half] += first[half].bitcast::<S::u32s>() - second[half].bitcast::<S::u32s>();
        }
    }
    ((lead[0].bitcast::<S::u64s>() >> 32) | (lead[1].bitcast::<S::u64s>() & !LOW)).bitcast()
}

/// Many blocks, stored a word to a column.
#[derive(Default)]
pub struct Blocks {
    trials: Vec<u32>,
    words: [Vec<u32>; 4],
}

impl Blocks {
    /// One word of every block. Padding follows the last.
    #[inline(always)]
    pub fn column(&self, word: usize) -> &[u32] {
        &self.words[word]
    }

    /// The blocks of `counter`, with its first word replaced by each of `trials` in turn.
    pub fn fill(&mut self, level: Level, key: u64, counter: Block, trials: &[u32]) {
        let padded = trials.len().next_multiple_of(PADDING);
        self.trials.clear();
        self.trials.extend_from_slice(trials);
        self.trials.resize(padded, 0);
        let (counter, varying) = ([0, counter[1], counter[2], counter[3]], [&self.trials[..]]);
        let blocks = self.words.each_mut().map(|column| {
            column.resize(padded, 0);
            &mut column[..]
        });
        dispatch!(level, simd => scramble(simd, key, (counter, varying), blocks))
    }
}

/// The bits that all counters have, and for each of their first words a column of further bits.
pub type Counters<'a, const VARYING: usize> = (Block, [&'a [u32]; VARYING]);

/// Works out the blocks of some counters, a word to a column. Columns have a [padded](PADDING) length.
#[inline]
pub fn draw(level: Level, key: u64, counters: Counters<4>, blocks: [&mut [u32]; 4]) {
    dispatch!(level, simd => scramble(simd, key, counters, blocks))
}

#[inline(always)]
fn scramble<S: Simd, const VARYING: usize>(
    simd: S,
    key: u64,
    (counter, varying): Counters<VARYING>,
    mut columns: [&mut [u32]; 4],
) {
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx2(avx2) = simd.level() {
        return super::avx2::scramble(avx2, key, (counter, varying), columns);
    }
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if let Level::WasmSimd128(_) = simd.level() {
        return super::simd128::scramble(key, (counter, varying), columns);
    }
    let mut keys = [[S::u64s::splat(simd, 0); 2]; ROUNDS];
    for (round, words) in keys.iter_mut().enumerate() {
        let [first, second] = round_key(key, round);
        *words = [S::u64s::splat(simd, first.into()), S::u64s::splat(simd, second.into())];
    }
    // Only AVX-512 has the registers for a second vector, which hides the wait for each product.
    let (lanes, length) = (S::u32s::LEN, columns[0].len());
    let in_pairs = if lanes == PADDING { length - length % (2 * lanes) } else { 0 };
    for first in (0..in_pairs).step_by(2 * lanes) {
        scramble_vectors::<S, 2, _>(&keys, (counter, varying), &mut columns, first);
    }
    for first in (in_pairs..length).step_by(lanes) {
        scramble_vectors::<S, 1, _>(&keys, (counter, varying), &mut columns, first);
    }
}

#[inline(always)]
fn scramble_vectors<S: Simd, const TOGETHER: usize, const VARYING: usize>(
    keys: &[[S::u64s; 2]; ROUNDS],
    (counter, varying): Counters<VARYING>,
    columns: &mut [&mut [u32]; 4],
    first: usize,
) {
    let (simd, lanes) = (keys[0][0].token(), S::u32s::LEN);
    let mut vectors = [[[keys[0][0]; 4]; 2]; TOGETHER];
    for (at, [even, odd]) in vectors.iter_mut().enumerate() {
        for word in 0..4 {
            let mut words = S::u32s::splat(simd, counter[word]);
            if let Some(column) = varying.get(word) {
                words |= S::u32s::from_slice(simd, &column[first + at * lanes..][..lanes]);
            }
            [even[word], odd[word]] = split::<S>(words);
        }
    }
    philox::<S>(keys, &mut vectors);
    for (at, [even, odd]) in vectors.iter().enumerate() {
        for (word, column) in columns.iter_mut().enumerate() {
            join::<S>([even[word], odd[word]])
                .store_slice(&mut column[first + at * lanes..][..lanes]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_gives_the_scalar_blocks() {
        let values: Vec<u32> = (0..37_u32).map(|n| n.wrapping_mul(0x9e37_79b9)).collect();
        let (key, mut blocks) = (0x0123_4567_89ab_cdef, Blocks::default());
        for level in levels() {
            let mut counter = [u32::MAX, 2, 0x8000_0003, 4];
            blocks.fill(level, key, counter, &values);
            for (at, &value) in values.iter().enumerate() {
                counter[0] = value;
                let block = [0, 1, 2, 3].map(|word| blocks.column(word)[at]);
                assert_eq!(block, crate::luck::philox::philox(key, counter));
            }
            let mut counters = blocks.words.clone();
            let columns = blocks.words.each_mut().map(|words| &mut words[..]);
            draw(level, key, ([0, 0, 0, 6], counters.each_ref().map(|it| &it[..])), columns);
            counters[3].iter_mut().for_each(|word| *word |= 6);
            for at in 0..values.len() {
                let [counter, block] =
                    [&counters, &blocks.words].map(|all| all.each_ref().map(|it| it[at]));
                assert_eq!(block, crate::luck::philox::philox(key, counter));
            }
        }
    }
}
