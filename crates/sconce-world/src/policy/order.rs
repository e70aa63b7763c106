//! The order in which picks are carried out: that of their words of luck, the earlier on a tie.

/// Sorts words of luck. They are spread evenly, so dealing them into buckets by their first bits
/// leaves next to nothing to compare, and the time goes with their number.
#[derive(Default)]
pub(super) struct Order {
    starts: Vec<u32>,
    keys: Vec<Turn>,
}

/// A word, above its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn(u64);

impl Turn {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Order {
    pub fn sort(&mut self, words: impl ExactSizeIterator<Item = u32> + Clone) {
        let buckets = 2 * words.len();
        let bucket = |word: u32| ((u64::from(word) * buckets as u64) >> u32::BITS) as usize;
        self.starts.clear();
        self.starts.resize(buckets, 0);
        self.keys.resize(words.len(), Turn(0));
        let (starts, keys) = (self.starts.as_mut_slice(), self.keys.as_mut_slice());
        words.clone().for_each(|word| starts[bucket(word)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for (word, index) in words.zip(0..) {
            let next = &mut starts[bucket(word)];
            keys[*next as usize] = Turn(u64::from(word) << u32::BITS | index);
            *next += 1;
        }
        // Most buckets that are shared hold two, which one pass without a branch puts right.
        let Some(&(mut greatest)) = keys.first() else { return };
        for at in 1..keys.len() {
            let pair = (greatest.0.min(keys[at].0), greatest.0.max(keys[at].0));
            (keys[at - 1], greatest) = (Turn(pair.0), Turn(pair.1));
        }
        keys[keys.len() - 1] = greatest;
        for mut at in 1..keys.len() {
            while at > 0 && keys[at - 1] > keys[at] {
                keys.swap(at - 1, at);
                at -= 1;
            }
        }
    }

    #[inline(always)]
    pub fn turns(&self) -> &[Turn] {
        &self.keys
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn agrees_with_a_stable_sort() {
        let (mut rng, mut order) = (StdRng::seed_from_u64(1), Order::default());
        for count in (0..300).rev() {
            // The masks make ties, and crowd the buckets at either end.
            for (and, or) in [(u32::MAX, 0), (0xf000_0001, 0), (7, 0), (7, !7)] {
                let words: Vec<u32> = (0..count).map(|_| rng.next_u32() & and | or).collect();
                let mut expected: Vec<usize> = (0..count).collect();
                expected.sort_by_key(|&index| words[index]);
                order.sort(words.iter().copied());
                assert_eq!(Vec::from_iter(order.turns().iter().map(|turn| turn.index())), expected);
            }
        }
    }
}
