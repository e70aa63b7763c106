//! Sorts the turns of a round by their words of luck.

use fearless_simd::{dispatch, i32x16, prelude::*};
use sconce_rules::luck::lanes;

use super::turns::Entry;

const FEW: usize = 16;

/// Words of luck are spread evenly, so dealing them into buckets by their first bits leaves next to
/// nothing to compare, and the time goes with their number.
#[derive(Default)]
pub struct Order {
    starts: Vec<u32>,
    /// A word, above the index of its entry.
    keys: Vec<u64>,
    few: [u64; FEW],
}

impl Order {
    /// The indices of `entries` in the low halves, lowest word first. A tie goes to the earlier line, then the earlier seat.
    pub fn sort(&mut self, entries: &[Entry], is_drawn: bool) -> &[u64] {
        if entries.len() <= FEW
            && dispatch!(lanes::level(), simd => self.count_lower(simd, entries))
        {
            return &self.few[..entries.len()];
        }
        if is_drawn {
            self.deal(entries);
        } else {
            self.keys.clear();
            self.keys.extend(entries.iter().zip(0..).map(|(entry, index)| key(entry, index)));
            self.keys.sort_unstable();
        }
        &self.keys
    }

    /// A word's place is the number of lower ones, which vectors count at once. It fails if two are equal.
    #[inline(always)]
    fn count_lower<S: Simd>(&mut self, simd: S, entries: &[Entry]) -> bool {
        let (zero, mut words) = (i32x16::splat(simd, 0), [0; FEW]);
        let signed = |entry: &Entry| (entry.order ^ 1 << 31) as i32;
        words.iter_mut().zip(entries).for_each(|(word, entry)| *word = signed(entry));
        let (all, mut places, mut taken) = (i32x16::from_slice(simd, &words), zero, 0_u32);
        for &other in &words[..entries.len()] {
            places -= all.simd_gt(other).select(zero - 1, zero);
        }
        for (&place, index) in places.as_slice()[..entries.len()].iter().zip(0..) {
            self.few[place as usize % FEW] = index;
            taken |= 1 << place;
        }
        taken + 1 == 1 << entries.len()
    }

    #[inline(never)]
    fn deal(&mut self, entries: &[Entry]) {
        let buckets = 2 * entries.len();
        let bucket =
            |entry: &Entry| ((u64::from(entry.order) * buckets as u64) >> u32::BITS) as usize;
        self.starts.clear();
        self.starts.resize(buckets, 0);
        self.keys.resize(entries.len(), 0);
        let (starts, keys) = (self.starts.as_mut_slice(), self.keys.as_mut_slice());
        entries.iter().for_each(|entry| starts[bucket(entry)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for (entry, index) in entries.iter().zip(0..) {
            let next = &mut starts[bucket(entry)];
            keys[*next as usize] = key(entry, index);
            *next += 1;
        }
        // Most buckets that are shared hold two, which one pass without a branch puts right.
        let Some(&(mut greatest)) = keys.first() else { return };
        for at in 1..keys.len() {
            (keys[at - 1], greatest) = (greatest.min(keys[at]), greatest.max(keys[at]));
        }
        keys[keys.len() - 1] = greatest;
        let rank = |key: u64| entries[key as u32 as usize].rank();
        let is_in_doubt = |pair: &[u64]| pair[0] | u64::from(u32::MAX) >= pair[1];
        let mut sorted = 0;
        while let Some(more) = keys[sorted..].windows(2).position(is_in_doubt) {
            sorted += more + 1;
            let mut at = sorted;
            while at > 0 && rank(keys[at - 1]) > rank(keys[at]) {
                keys.swap(at - 1, at);
                at -= 1;
            }
        }
    }
}

#[inline(always)]
fn key(entry: &Entry, index: u64) -> u64 {
    u64::from(entry.order) << u32::BITS | index
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn agrees_with_a_plain_sort() {
        let (mut rng, mut order) =
            (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1), Order::default());
        for count in (0..300).rev() {
            // The masks make ties, and crowd the buckets at either end.
            for (and, or) in [(u32::MAX, 0), (0xf000_0001, 0), (7, 0), (7, !7)] {
                let mut entries = vec![Entry::default(); count];
                for (entry, seat) in entries.iter_mut().zip(0..) {
                    (entry.order, entry.turn.seat.0) = (rng.next_u32() & and | or, seat);
                    entry.turn.pick.line = rng.next_u32() % 3;
                }
                let mut expected: Vec<usize> = (0..count).collect();
                expected.sort_by_key(|&index| entries[index].rank());
                let sorted = order.sort(&entries, true).iter().map(|&key| key as u32 as usize);
                assert_eq!(Vec::from_iter(sorted), expected);
            }
        }
    }
}
