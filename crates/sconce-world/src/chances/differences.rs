//! A game's words, written as how they differ from those of its era's base.

use std::cell::Cell;

use super::eras::Era;
use super::packing::{Reader, put};

/// Play changes few of the words, and mostly the same ones.
#[derive(Default)]
pub struct Differences {
    /// The place of each word that has ever differed, with its base and its bits that are kept.
    changed: Vec<[u32; 3]>,
}

impl Differences {
    /// Writes how the words differ from the base, and puts that back.
    #[inline]
    pub fn pack(&mut self, out: &mut Vec<u8>, words: &[Cell<u32>], era: &Era) {
        let (start, mut last) = (out.len(), 0);
        for &[at, base, kept] in &self.changed {
            put_difference(
                out,
                &mut last,
                at + 1,
                (words[at as usize].replace(base) ^ base) & kept,
            );
        }
        out.push(0);
        if words.iter().zip(&era.base.0).fold(0, |any, (word, base)| any | word.get() ^ base) != 0 {
            self.pack_with_more((out, start), words, era);
        }
    }

    #[cold]
    fn pack_with_more(
        &mut self,
        (out, start): (&mut Vec<u8>, usize),
        words: &[Cell<u32>],
        era: &Era,
    ) {
        let base = &era.base.0;
        let more = (0..words.len()).filter(|&at| words[at].get() != base[at]);
        self.changed.extend(more.map(|at| [at as u32, base[at], era.kept[at]]));
        self.changed.sort_unstable();
        unpack_words(&mut Reader(&out[start..]), words, base);
        out.truncate(start);
        self.pack(out, words, era);
    }
}

/// Writes a word that differs, which ends at `end`, after its distance from the last.
#[inline(always)]
pub fn put_difference(out: &mut Vec<u8>, last: &mut u32, end: u32, bits: u32) {
    if bits != 0 {
        match end - std::mem::replace(last, end) {
            distance if distance | bits < 0x80 => {
                out.extend_from_slice(&[distance as u8, bits as u8])
            }
            distance => [distance, bits].into_iter().for_each(|number| put(out, number)),
        }
    }
}

#[inline(always)]
pub fn each_difference(bytes: &mut Reader, mut visit: impl FnMut(usize, u32)) {
    let (mut end, mut rest) = (0, Reader(bytes.0));
    while let distance @ 1.. = rest.word() {
        end += distance as usize;
        visit(end - 1, rest.word());
    }
    *bytes = rest;
}

#[inline]
pub fn unpack_words(bytes: &mut Reader, words: &[Cell<u32>], base: &[u32]) {
    each_difference(bytes, |at, bits| words[at].set(base[at] ^ bits));
}
