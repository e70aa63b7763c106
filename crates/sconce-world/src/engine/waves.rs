//! Plays the picks of many rooms side by side: the first of every room, then the second, and so on.
//!
//! The picks of one such *wave* share no player, so its Attacks can be made in vector lanes.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use sconce_rules::TurnOrder;
use sconce_rules::luck::lanes::{self, PADDING};

use super::columns::Writable;
use super::shapes::Shape;
use super::shortcuts::Shortcuts;
use super::strikes;
use super::trials::Scratch;
use super::turns::{Ahead, Entry, Playing, Turns};
use crate::state::*;

/// Rooms are dealt into so many lanes by their numbers. Those that share one are played as one room.
const LANES: usize = strikes::MOST_AT_ONCE;
/// The most picks in one lane. The time of sorting them goes with the square of their number.
const DEPTH: usize = 28;

/// A key holds the first bits of a pick's word of luck, whether it is an Attack, and its entry's place.
const WORD: u32 = !(ATTACK | PLACE);
const ATTACK: u32 = PLACE + 1;
const PLACE: u32 = (LANES * DEPTH).next_power_of_two() as u32 - 1;
/// Above every key, since no entry has the last place.
const NO_KEY: u32 = u32::MAX;

pub struct Waves {
    /// For each wave, the key in each lane.
    keys: [[u32; LANES]; DEPTH],
    /// The places of one wave's Attacks, and of its other picks.
    attacks: [u32; LANES + PADDING],
    others: [u32; LANES + PADDING],
    /// The places of those that are played one by one.
    left: Vec<u64>,
}

impl Default for Waves {
    fn default() -> Self {
        Self { keys: [[NO_KEY; _]; _], attacks: [0; _], others: [0; _], left: Vec::new() }
    }
}

/// Plays the `entries` of some rooms whose players began in these `seats`, and tells whether it has.
/// It does not if they are too few or too crowded to gain by it, or if their order is not drawn or is
/// left in doubt by their keys.
#[inline(never)]
pub fn play<const BARE: bool>(
    game: &mut View<Writable<BARE>>,
    Scratch { waves, strikes, .. }: &mut Scratch,
    (entries, seats): (&[Entry], Range<u32>),
    (shortcuts, play): (&Shortcuts, &impl Playing<BARE>),
) -> bool {
    if game.settings().order != TurnOrder::Drawn || entries.len() < LANES {
        return false;
    }
    let level = lanes::level();
    let dealt = waves.deal((game.players.location, game.players.shift), entries, &shortcuts.shapes);
    let Some(depth) = dealt.filter(|&depth| dispatch!(level, simd => waves.sort(simd, depth)))
    else {
        return false;
    };
    let mut ahead = Ahead::of(game, seats, depth);
    for wave in 0..depth {
        ahead.prefetch(&game.players);
        let [attacks, others] = dispatch!(level, simd => waves.split(simd, wave));
        let left = &mut waves.left;
        left.clear();
        left.extend(waves.others[..others].iter().map(|&place| u64::from(place)));
        if attacks > 0 {
            let attacks = (entries, &waves.attacks[..attacks]);
            strikes::attack_at_once(game, attacks, shortcuts.has_permits, (strikes, left));
        }
        if !left.is_empty() {
            play(game, Turns::new(entries, left), &mut strikes.fallen);
        }
    }
    strikes.fallen.die(game);
    true
}

impl Waves {
    /// Puts each entry's key in the lane of its room. Returns the most in any lane, if they fit.
    #[inline(never)]
    fn deal(
        &mut self,
        (location, shift): (&[Location], u32),
        entries: &[Entry],
        shapes: &[Shape],
    ) -> Option<usize> {
        self.keys.as_flattened_mut().fill(NO_KEY);
        let mut counts = [0_u32; LANES];
        for (Entry { turn, order, .. }, place) in entries.iter().zip(0..) {
            let lane = location[turn.seat.0.wrapping_add(shift) as usize].0.index() % LANES;
            let is_attack = matches!(shapes[turn.pick.line as usize], Shape::Attack(_));
            self.keys.get_mut(counts[lane] as usize)?[lane] =
                (order & WORD) | (u32::from(is_attack) * ATTACK) | place;
            counts[lane] += 1;
        }
        counts.into_iter().max().map(|most| most as usize)
    }

    /// An insertion sort of every lane at once. It fails if two words in a lane begin alike.
    #[inline(always)]
    fn sort<S: Simd>(&mut self, simd: S, depth: usize) -> bool {
        let (keys, width) = (&mut self.keys[..depth], S::u32s::LEN);
        for sorted in 1..depth {
            let (earlier, later) = keys.split_at_mut(sorted);
            let mut greatest = later[0];
            for wave in earlier {
                let highers = greatest.chunks_exact_mut(width);
                for (lower, higher) in wave.chunks_exact_mut(width).zip(highers) {
                    let one = S::u32s::from_slice(simd, lower);
                    let other = S::u32s::from_slice(simd, higher);
                    one.min(other).store_slice(lower);
                    one.max(other).store_slice(higher);
                }
            }
            later[0] = greatest;
        }
        let (keys, mut least_difference) = (keys.as_flattened(), S::u32s::splat(simd, NO_KEY));
        for (lower, higher) in keys.chunks_exact(width).zip(keys[LANES..].chunks_exact(width)) {
            let lower = S::u32s::from_slice(simd, lower);
            let higher = S::u32s::from_slice(simd, higher);
            let difference = higher.simd_eq(NO_KEY).select(higher, lower ^ higher);
            least_difference = least_difference.min(difference);
        }
        least_difference.reduce_min() & WORD != 0
    }

    /// Lists the Attacks of a wave and its other picks, and counts both.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, wave: usize) -> [usize; 2] {
        let (width, mut attacks, mut others) = (S::u32s::LEN, 0, 0);
        for keys in self.keys[wave].chunks_exact(width) {
            let keys = S::u32s::from_slice(simd, keys);
            let is_other = (keys & ATTACK).simd_eq(0);
            let is_attack = !(is_other | keys.simd_eq(NO_KEY));
            (keys & PLACE).compress(is_attack).store_slice(&mut self.attacks[attacks..][..width]);
            (keys & PLACE).compress(is_other).store_slice(&mut self.others[others..][..width]);
            attacks += is_attack.to_bitmask().count_ones() as usize;
            others += is_other.to_bitmask().count_ones() as usize;
        }
        [attacks, others]
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use sconce_rules::RoomId;

    use super::*;
    use crate::engine::pools::Ranking;

    /// The places of the Attacks and of the other picks in each wave, unless the entries are refused.
    fn in_waves(
        level: fearless_simd::Level,
        rooms: &[Location],
        entries: &[Entry],
    ) -> Option<Vec<[Vec<u32>; 2]>> {
        let mut waves = Waves::default();
        let shapes = [Shape::Attack(Ranking::Random), Shape::StandDown];
        let depth = waves.deal((rooms, 0), entries, &shapes)?;
        dispatch!(level, simd => waves.sort(simd, depth)).then_some(())?;
        let split = |wave| {
            let [attacks, others] = dispatch!(level, simd => waves.split(simd, wave));
            [waves.attacks[..attacks].to_vec(), waves.others[..others].to_vec()]
        };
        Some((0..depth).map(split).collect())
    }

    #[test]
    fn a_wave_has_the_next_pick_of_every_lane_unless_that_is_in_doubt() {
        let (mut rng, mut refused) = (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for count in (LANES..1_500).step_by(13) {
            let rooms = Vec::from_iter((0..count).map(|_| Location(RoomId(rng.next_u32() % 200))));
            let mut entries = vec![Entry::default(); count];
            for (entry, seat) in entries.iter_mut().zip(0..) {
                (entry.turn.seat.0, entry.turn.pick.line) = (seat, rng.next_u32() % 2);
                // Now and then a word is as high as any can be, which also makes ties.
                entry.order = rng.next_u32() | if rng.next_u32() % 99 == 0 { WORD } else { 0 };
            }
            let mut by_lane = vec![Vec::new(); LANES];
            for (place, room) in (0..).zip(&rooms) {
                by_lane[room.0.index() % LANES].push((entries[place as usize].order, place));
            }
            by_lane.iter_mut().for_each(|lane| lane.sort_unstable());
            let wave = |at: usize| {
                let places = by_lane.iter().filter_map(|lane| Some(lane.get(at)?.1));
                places.partition(|&place: &u32| entries[place as usize].turn.pick.line == 0).into()
            };
            let depth = by_lane.iter().map(Vec::len).max().unwrap();
            let mut neighbours = by_lane.iter().flat_map(|lane| lane.windows(2));
            let is_clear = neighbours.all(|pair| (pair[0].0 ^ pair[1].0) & WORD != 0);
            let expected = (is_clear && depth <= DEPTH).then(|| (0..depth).map(wave).collect());
            refused += usize::from(expected.is_none());
            for level in lanes::levels() {
                assert_eq!(in_waves(level, &rooms, &entries), expected, "{count} entries");
            }
        }
        assert!((10..80).contains(&refused), "{refused}");
    }
}
