//! Philox for AVX2, whose sixteen registers cannot hold enough blocks in 64-bit lanes to hide the
//! wait for each product. Here the words stay side by side, and two vectors of blocks go in step.

use std::arch::x86_64::*;

use fearless_simd::{Avx2, kernel, prelude::*, u32x8};

use super::lanes::Counters;
use super::philox::{MULTIPLIERS, ROUNDS, round_key};

type Words = u32x8<Avx2>;

kernel!(
    /// The low and the high word of each product, in the order that [`swapped`] gives. Multiplying
    /// again for the low words would cost more than a shuffle on Intel's processors and early Zen.
    #[inline(always)]
    fn products(simd: Avx2, words: Words, multiplier: Words) -> [Words; 2] {
        let (words, multiplier) = (words.into(), multiplier.into());
        let even = _mm256_castsi256_ps(_mm256_mul_epu32(words, multiplier));
        let odd = _mm256_castsi256_ps(_mm256_mul_epu32(_mm256_srli_epi64::<32>(words), multiplier));
        let low = _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(even, odd));
        let high = _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(even, odd));
        [low.simd_into(simd), high.simd_into(simd)]
    }
);

kernel!(
    /// Swaps the middle two of every four lanes.
    #[inline(always)]
    fn swapped(simd: Avx2, words: Words) -> Words {
        _mm256_shuffle_epi32::<0b11_01_10_00>(words.into()).simd_into(simd)
    }
);

/// The last two words of a block lie [`swapped`] against the first two. Each half is made from the
/// products of the other, so that holds on.
#[inline(always)]
fn round(simd: Avx2, blocks: &mut [[Words; 4]; 2], key: &[Words; 2]) {
    for block in blocks {
        let [a, b, c, d] = *block;
        let first = products(simd, a, Words::splat(simd, MULTIPLIERS[0] as u32));
        let second = products(simd, c, Words::splat(simd, MULTIPLIERS[1] as u32));
        *block = [second[1] ^ (b ^ key[0]), second[0], first[1] ^ (d ^ key[1]), first[0]];
    }
}

#[inline(always)]
pub fn scramble<const VARYING: usize>(
    simd: Avx2,
    key: u64,
    (counter, varying): Counters<VARYING>,
    columns: [&mut [u32]; 4],
) {
    let mut keys = [[Words::splat(simd, 0); 2]; ROUNDS];
    for (round, words) in keys.iter_mut().enumerate() {
        let [first, second] = round_key(key, round);
        *words = [Words::splat(simd, first), Words::splat(simd, second)];
    }
    let [a, b, c, d] = columns.map(|column| column.as_chunks_mut::<8>().0.as_chunks_mut::<2>().0);
    let varying = varying.map(|column| &column.as_chunks::<8>().0.as_chunks::<2>().0[..a.len()]);
    for (pair, (((a, b), c), d)) in a.iter_mut().zip(b).zip(c).zip(d).enumerate() {
        let mut blocks = [[
            Words::splat(simd, counter[0]),
            Words::splat(simd, counter[1]),
            Words::splat(simd, counter[2]),
            Words::splat(simd, counter[3]),
        ]; 2];
        for (at, block) in blocks.iter_mut().enumerate() {
            for (place, column) in varying.iter().enumerate() {
                let words = Words::from_slice(simd, &column[pair][at]);
                block[place] |= if place < 2 { words } else { swapped(simd, words) };
            }
        }
        // Written out, the first rounds do only once what is the same in all blocks.
        round(simd, &mut blocks, &keys[0]);
        round(simd, &mut blocks, &keys[1]);
        round(simd, &mut blocks, &keys[2]);
        round(simd, &mut blocks, &keys[3]);
        for [first, second] in keys[4..].as_chunks().0 {
            round(simd, &mut blocks, first);
            round(simd, &mut blocks, second);
        }
        for (at, block) in blocks.iter().enumerate() {
            block[0].store_slice(&mut a[at]);
            block[1].store_slice(&mut b[at]);
            swapped(simd, block[2]).store_slice(&mut c[at]);
            swapped(simd, block[3]).store_slice(&mut d[at]);
        }
    }
}
