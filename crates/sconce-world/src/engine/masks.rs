//! Finds the few players who have something to do, without a branch on each.
//!
//! Who is In Combat or dead is as good as random, and a mispredicted branch costs as much as an exchange.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u32x16};
use sconce_rules::luck::lanes;

use crate::state::*;

/// A bit for each of at most 64 `items`, which is set if its `word` is true, or is not 0.
#[inline(always)]
pub fn mask<T, W: Into<u32>>(items: &[T], word: impl Fn(&T) -> W) -> u64 {
    let (sixteens, rest) = items.as_chunks::<16>();
    let mut bits = mask_one_by_one(rest, |item| word(item).into() != 0);
    for items in sixteens.iter().rev() {
        // Choosing a wider level would cost more than it saves.
        let more = dispatch!(Level::baseline(), simd => {
            u32x16::from_fn(simd, #[inline(always)] |at| word(&items[at]).into()).simd_ne(0).to_bitmask()
        });
        bits = bits << 16 | more;
    }
    bits
}

/// The same without vectors, which gain nothing if an item takes more than a look.
#[inline(always)]
pub fn mask_one_by_one<T>(
    items: impl IntoIterator<Item = T, IntoIter: DoubleEndedIterator>,
    is_wanted: impl Fn(T) -> bool,
) -> u64 {
    items.into_iter().rfold(0, |bits, item| 2 * bits + u64::from(is_wanted(item)))
}

/// The seats that have a bit set, where the lowest bit is for the `first`.
#[inline(always)]
pub fn seats_of(mut bits: u64, first: u32) -> impl Iterator<Item = Seat> {
    std::iter::from_fn(move || {
        let seat = Seat(first + std::num::NonZero::new(bits)?.trailing_zeros());
        bits &= bits - 1;
        Some(seat)
    })
}

/// Has `play` take each seat that `mask` has set a bit for. It is asked for 64 at a time.
#[inline(always)]
pub fn each_masked<C: Storage>(
    game: &mut View<C>,
    mask: impl Fn(&View<C>, Range<u32>) -> u64,
    mut play: impl FnMut(&mut View<C>, Seat),
) {
    let (mut start, end) = (game.seats.start, game.seats.end);
    while start < end {
        for seat in seats_of(mask(game, start..end.min(start + u64::BITS)), start) {
            play(game, seat);
        }
        start += u64::BITS;
    }
}

/// The same where no turn bears on the bits of another. Each seat is shown to `prefetch` a while before its turn.
#[inline(always)]
pub fn each_masked_ahead<C: Storage>(
    game: &mut View<C>,
    mask: impl Fn(&View<C>, Range<u32>) -> u64,
    prefetch: impl Fn(&C, Seat),
    mut play: impl FnMut(&mut View<C>, Seat),
) {
    const AHEAD: usize = 8;
    let (mut waiting, mut count) = ([Seat(0); AHEAD], 0);
    each_masked(game, mask, |game, seat| {
        prefetch(&game.players, seat);
        let due = std::mem::replace(&mut waiting[count % AHEAD], seat);
        count += 1;
        if count > AHEAD {
            play(game, due);
        }
    });
    (count.saturating_sub(AHEAD)..count).for_each(|at| play(game, waiting[at % AHEAD]));
}

/// Fills `kept` with the seats, from the `first` on, whose `items` have a bit in their [`mask`].
#[inline(always)]
pub fn keep_masked<T, W: Into<u32>>(
    (items, first): (&[T], u32),
    word: impl Fn(&T) -> W,
    kept: &mut Vec<Seat>,
) {
    if items.len() > 2 * u64::BITS as usize {
        return dispatch!(lanes::level(), simd => keep_in_lanes(simd, (items, first), &word, kept));
    }
    kept.clear();
    for (items, at) in items.chunks(u64::BITS as usize).zip(0..) {
        let (mut bits, first) = (mask(items, &word), first + at * u64::BITS);
        // With a known length, the vector is not asked for room at each seat.
        kept.extend((0..bits.count_ones()).map(move |_| {
            let seat = Seat(first + bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
            seat
        }));
    }
}

/// The same for so many items that the widest vectors are worth choosing.
#[inline(always)]
fn keep_in_lanes<S: Simd, T, W: Into<u32>>(
    simd: S,
    (items, first): (&[T], u32),
    word: &impl Fn(&T) -> W,
    kept: &mut Vec<Seat>,
) {
    kept.resize(items.len(), Seat(0));
    let (width, slots, mut count) = (S::u32s::LEN, kept.as_mut_slice(), 0);
    let (offsets, mut start) = (S::u32s::from_fn(simd, |at| at as u32), first);
    let mut vectors = items.chunks_exact(width);
    for items in &mut vectors {
        let is_wanted = S::u32s::from_fn(simd, |at| word(&items[at]).into()).simd_ne(0);
        let wanted = offsets.compress(is_wanted) + start;
        for (slot, &seat) in slots[count..][..width].iter_mut().zip(wanted.as_slice()) {
            *slot = Seat(seat);
        }
        count += is_wanted.to_bitmask().count_ones() as usize;
        start += width as u32;
    }
    let rest = vectors.remainder().iter().zip(start..);
    count +=
        keep_in(rest.map(|(item, seat)| (Seat(seat), word(item).into() != 0)), &mut slots[count..]);
    kept.truncate(count);
}

/// Fills `kept` with the seats that come with `true`. Every seat is written, and only those are counted.
#[inline(always)]
pub fn keep(seats: impl ExactSizeIterator<Item = (Seat, bool)>, kept: &mut Vec<Seat>) {
    kept.resize(seats.len(), Seat(0));
    let count = keep_in(seats, kept);
    kept.truncate(count);
}

/// As an argument, `slots` is known to overlap nothing that `seats` reads, which can then stay in
/// registers. Inlining this early would lose that.
#[inline(never)]
fn keep_in(seats: impl Iterator<Item = (Seat, bool)>, slots: &mut [Seat]) -> usize {
    seats.fold(0, |count, (seat, is_wanted)| {
        slots[count] = seat;
        count + usize::from(is_wanted)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_keep_what_a_filter_does() {
        let (items, mut kept) = (Vec::from_iter((0..200_u32).map(|at| at * at % 7 % 3)), vec![]);
        for length in 0..items.len() {
            keep_masked((&items[..length], 5), |&item| item, &mut kept);
            let expected = (0..length).filter(|&at| items[at] != 0).map(|at| Seat(at as u32 + 5));
            let (expected, items) = (Vec::from_iter(expected), (&items[..length], 5));
            assert_eq!(kept, expected);
            for level in lanes::levels() {
                dispatch!(level, simd => keep_in_lanes(simd, items, &|&item| item, &mut kept));
                assert_eq!(kept, expected);
            }
        }
    }
}
