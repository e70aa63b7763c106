//! One block of Philox in one vector, which takes half the instructions of four separate words.

use std::arch::x86_64::*;

use fearless_simd::{Level, Sse2, kernel, prelude::*, u32x4};

use super::Block;
use super::philox::{KEY_STEPS, MULTIPLIERS, ROUNDS, round_key};

kernel!(
    #[inline(always)]
    fn rounds(simd: Sse2, key: u64, counter: Block) -> u32x4<Sse2> {
        let pair = |[first, second]: [u32; 2]| u32x4::from_slice(simd, &[first, 0, second, 0]);
        let (multipliers, step) = (pair(MULTIPLIERS.map(|it| it as u32)).into(), pair(KEY_STEPS));
        let (mut words, mut key) = (u32x4::from_slice(simd, &counter), pair(round_key(key, 0)));
        for _ in 0..ROUNDS {
            let reversed =
                _mm_shuffle_epi32::<0b00_01_10_11>(_mm_mul_epu32(words.into(), multipliers));
            let odd_words = _mm_xor_si128(_mm_srli_epi64::<32>(words.into()), key.into());
            words = _mm_xor_si128(reversed, odd_words).simd_into(simd);
            key += step;
        }
        words
    }
);

#[inline]
pub fn philox(key: u64, counter: Block) -> Block {
    match Level::baseline().as_sse2() {
        Some(simd) => rounds(simd, key, counter).into(),
        None => super::philox::philox(key, counter),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn gives_the_scalar_block() {
        let mut counter = [0; 4];
        for key in (0..100).map(|at| u64::MAX / 99 * at) {
            let expected = crate::luck::philox::philox(key, counter);
            assert_eq!(super::philox(key, counter), expected);
            counter = expected;
        }
    }
}
