//! Sorts the turns of a round by their places (L9).

use fearless_simd::{dispatch, i32x16, prelude::*};
use sconce_rules::luck::lanes;

use crate::machine::scratch::list_of;
use crate::machine::scratch::turns::{BUCKETS, ORDER, PLACE};
use crate::machine::*;

const FEW: usize = 16;

/// A turn's words. Its place, its line and its seat come first, and it is ranked by them in that order.
type Turn = [u32; PLACE.stride as usize / 4];

/// Writes the order of the first `count` turns, of which there are some.
#[inline(always)]
pub fn put_in_order<M: Machine>(game: &View<M>, count: Int<M>, is_drawn: Flag<M>) {
    let [first, last] = [0.into(), count - 1].map(|turn| game.load(PLACE, turn));
    game.reserve(ORDER, 2);
    game.store(ORDER, 0.into(), last.below(first).count());
    game.store(ORDER, 1.into(), first.below(last).count());
    // That is the order of one turn, or of two that differ.
    let are_more = count.min(game.plan.players()).above(2);
    game.when(are_more | (count.above(1) & first.is(last)), || {
        game.consult([count, is_drawn.count()], |game, [count, is_drawn]| {
            sort(game, count as usize, is_drawn != 0)
        });
    });
}

fn sort(game: &View<Now>, count: usize, is_drawn: bool) -> i64 {
    let memory = game.memory();
    memory.with_list(list_of(PLACE), |turns| {
        memory.with_list(list_of(ORDER), |order| {
            turns.resize(turns.len().max(FEW * size_of::<Turn>() / 4), 0);
            order.resize(order.len().max(count).max(FEW), 0);
            let turns = turns.as_chunks().0;
            if !sort_few(turns, count, order) {
                let turns = &turns[..count];
                memory.with_list(BUCKETS, |buckets| sort_any(turns, is_drawn, order, buckets));
            }
        });
    });
    0
}

/// Writes the order of no more than a [`FEW`] turns whose places differ, and tells whether they were such.
#[inline(always)]
fn sort_few(turns: &[Turn], count: usize, order: &mut [u32]) -> bool {
    let (turns, order) = turns.first_chunk().zip(order.first_chunk_mut()).expect("they have room");
    count <= FEW && dispatch!(lanes::level(), simd => count_lower(simd, turns, count, order))
}

#[inline(always)]
fn sort_any(turns: &[Turn], is_drawn: bool, order: &mut [u32], buckets: &mut Vec<u32>) {
    let order = &mut order[..turns.len()];
    if is_drawn {
        return deal(turns, order, buckets);
    }
    order.iter_mut().zip(0..).for_each(|(slot, turn)| *slot = turn);
    order.sort_unstable_by_key(|&turn| rank(&turns[turn as usize]));
}

#[inline(always)]
fn rank(turn: &Turn) -> [u32; 3] {
    [turn[0], turn[1], turn[2]]
}

/// A turn comes after as many as have a lower place, which vectors count at once. It fails if two are equal.
/// The rows past `count` are taken to come last, so that no loop has a length to be guessed.
#[inline(always)]
fn count_lower<S: Simd>(
    simd: S,
    turns: &[Turn; FEW],
    count: usize,
    order: &mut [u32; FEW],
) -> bool {
    let of_each = |word: fn(usize, &Turn) -> i32| {
        i32x16::from_slice(simd, &std::array::from_fn::<_, FEW, _>(|at| word(at, &turns[at])))
    };
    let (zero, is_turn) =
        (i32x16::splat(simd, 0), of_each(|at, _| at as i32).simd_lt(count as i32));
    let places = is_turn.select(of_each(|_, turn| (turn[0] ^ 1 << 31) as i32), zero + i32::MAX);
    let (mut lower, mut taken) = (zero, 0_u32);
    for &other in places.as_slice() {
        lower -= places.simd_gt(other).select(zero - 1, zero);
    }
    // A turn with the highest place of all ties with the spare rows, so it is written after them.
    for (turn, &lower) in lower.as_slice().iter().enumerate().rev() {
        order[lower as usize % FEW] = turn as u32;
        taken |= 1 << lower;
    }
    taken.trailing_ones() as usize >= count
}

/// Words of luck are spread evenly, so dealing them into buckets by their first bits leaves next to
/// nothing to compare, and the time goes with their number.
#[inline(never)]
fn deal(turns: &[Turn], order: &mut [u32], starts: &mut Vec<u32>) {
    let buckets = 2 * turns.len();
    let bucket = |turn: &Turn| ((u64::from(turn[0]) * buckets as u64) >> u32::BITS) as usize;
    starts.clear();
    starts.resize(buckets, 0);
    let starts = starts.as_mut_slice();
    turns.iter().for_each(|turn| starts[bucket(turn)] += 1);
    starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for (turn, number) in turns.iter().zip(0..) {
        let next = &mut starts[bucket(turn)];
        order[*next as usize] = number;
        *next += 1;
    }
    // Most buckets that are shared hold two, which one pass without a branch puts right.
    let key = |turn: u32| u64::from(turns[turn as usize][0]) << u32::BITS | u64::from(turn);
    let (mut greatest, mut last, mut doubts) = (key(order[0]), 0, 0);
    for at in 1..order.len() {
        let least = greatest.min(key(order[at]));
        greatest = greatest.max(key(order[at]));
        order[at - 1] = least as u32;
        starts[doubts] = at as u32 - 1;
        doubts += usize::from(last | u64::from(u32::MAX) >= least);
        last = least;
    }
    (order[order.len() - 1], starts[doubts]) = (greatest as u32, order.len() as u32 - 1);
    let mut sorted = 0;
    for &doubt in &starts[..=doubts] {
        // A turn that has moved down may leave one behind that is out of place too.
        sorted = sorted.max(doubt as usize);
        while sorted < order.len() && sink(turns, order, sorted) {
            sorted += 1;
        }
    }
}

/// Moves the turn at this place down past those that rank after it. Tells whether there were any.
#[inline]
fn sink(turns: &[Turn], order: &mut [u32], from: usize) -> bool {
    let mut at = from;
    while at > 0 && rank(&turns[order[at - 1] as usize]) > rank(&turns[order[at] as usize]) {
        order.swap(at - 1, at);
        at -= 1;
    }
    at < from
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn agrees_with_a_plain_sort() {
        let (mut rng, mut buckets) = (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
        for count in 1..300 {
            // The masks make ties, and crowd the buckets at either end.
            for (and, or) in [(u32::MAX, 0), (0xf000_0001, 0), (7, 0), (7, !7)] {
                let turn =
                    |seat| [rng.next_u32() & and | or, rng.next_u32() % 3, seat, 0, 0, 0, 0, 0];
                let (turns, mut order) = (Vec::from_iter((0..count).map(turn)), [0; 300]);
                let mut expected = Vec::from_iter(0..count);
                expected.sort_by_key(|&turn| rank(&turns[turn as usize]));
                let padded = [&turns[..], &[[0; _]; FEW]].concat();
                if !sort_few(&padded, turns.len(), &mut order) {
                    sort_any(&turns, true, &mut order, &mut buckets);
                }
                assert_eq!(order[..count as usize], expected);
            }
        }
    }
}
