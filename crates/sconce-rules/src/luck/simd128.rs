//! Philox and narrow dice for WebAssembly, whose product of 64-bit lanes takes a processor three
//! multiplies. Here the words stay side by side, and a product widens them.

use std::arch::wasm32::*;

use super::Block;
use super::lanes::Counters;
use super::philox::{KEY_STEPS, MULTIPLIERS, ROUNDS, round_key};

/// The low and the high word of each product.
#[inline(always)]
fn products(words: v128, multipliers: v128) -> [v128; 2] {
    let first = u64x2_extmul_low_u32x4(words, multipliers);
    let second = u64x2_extmul_high_u32x4(words, multipliers);
    [u32x4_shuffle::<0, 2, 4, 6>(first, second), u32x4_shuffle::<1, 3, 5, 7>(first, second)]
}

#[inline(always)]
fn load(words: &[u32]) -> v128 {
    u32x4(words[0], words[1], words[2], words[3])
}

#[inline(always)]
fn store(words: v128) -> [u32; 4] {
    [
        u32x4_extract_lane::<0>(words),
        u32x4_extract_lane::<1>(words),
        u32x4_extract_lane::<2>(words),
        u32x4_extract_lane::<3>(words),
    ]
}

#[inline(always)]
pub fn lead(bits: [&[u32]; 2], count: u32, sides: [&[u32]; 2]) -> [u32; 4] {
    let (mut bits, mut lead) = ([load(bits[0]), load(bits[1])], u32x4_splat(0));
    for _ in 0..count {
        let (first, second) =
            (products(bits[0], load(sides[0])), products(bits[1], load(sides[1])));
        (bits, lead) = ([first[0], second[0]], u32x4_add(lead, u32x4_sub(first[1], second[1])));
    }
    store(lead)
}

#[inline(always)]
fn round([a, b, c, d]: [v128; 4], multipliers: [v128; 2], key: [v128; 2]) -> [v128; 4] {
    let (first, second) = (products(a, multipliers[0]), products(c, multipliers[1]));
    let mixed = [v128_xor(b, key[0]), v128_xor(d, key[1])];
    [v128_xor(second[1], mixed[0]), second[0], v128_xor(first[1], mixed[1]), first[0]]
}

/// One word of the counters of the four blocks in the vector `at`.
#[inline(always)]
fn word(counter: Block, varying: &[&[[u32; 4]]], place: usize, at: usize) -> v128 {
    let own = if place < varying.len() { load(&varying[place][at]) } else { u32x4_splat(0) };
    v128_or(u32x4_splat(counter[place]), own)
}

#[inline(always)]
fn start(counter: Block, varying: &[&[[u32; 4]]], at: usize) -> [v128; 4] {
    [
        word(counter, varying, 0, at),
        word(counter, varying, 1, at),
        word(counter, varying, 2, at),
        word(counter, varying, 3, at),
    ]
}

pub fn scramble<const VARYING: usize>(
    key: u64,
    (counter, varying): Counters<VARYING>,
    columns: [&mut [u32]; 4],
) {
    let multipliers = MULTIPLIERS.map(|it| u32x4_splat(it as u32));
    let (first_key, steps) =
        (round_key(key, 0).map(|it| u32x4_splat(it)), KEY_STEPS.map(|it| u32x4_splat(it)));
    let [a, b, c, d] = columns.map(|column| column.as_chunks_mut::<4>().0);
    let varying = varying.map(|column| column.as_chunks::<4>().0);
    // Two vectors of blocks go in step, to hide the wait for each product.
    for pair in 0..a.len() / 2 {
        let at = 2 * pair;
        let (mut first, mut second, mut key) =
            (start(counter, &varying, at), start(counter, &varying, at + 1), first_key);
        for _ in 0..ROUNDS {
            (first, second) = (round(first, multipliers, key), round(second, multipliers, key));
            key = [u32x4_add(key[0], steps[0]), u32x4_add(key[1], steps[1])];
        }
        (a[at], a[at + 1]) = (store(first[0]), store(second[0]));
        (b[at], b[at + 1]) = (store(first[1]), store(second[1]));
        (c[at], c[at + 1]) = (store(first[2]), store(second[2]));
        (d[at], d[at + 1]) = (store(first[3]), store(second[3]));
    }
}
