//! Exchanges that share no player, made side by side in vector lanes.
//!
//! One by one, each would wait on a long chain of lookups and products.

use fearless_simd::{dispatch, prelude::*};
use sconce_rules::combat::Edge;
use sconce_rules::luck::Dice;
use sconce_rules::luck::lanes::{self, PADDING};
use sconce_rules::{Halves, Meter, Settings};

use super::Fallen;
use crate::state::*;

/// The most exchanges that are made at once.
pub const MOST: usize = 64;

/// Two numbers for each exchange. Those that a component holds side by side are copied as one.
type Twos = [[i32; 2]; MOST];

/// What both parties bring to some exchanges, and what comes of each.
pub struct Pairs {
    /// The Attackers, and the Defenders.
    parties: [Party; 2],
    /// The seat of whoever is behind, or of the Attacker after a tie, and the Health that they have left.
    outcomes: Twos,
    /// The Attackers of the exchanges whose dice are too large for a lane.
    unmade: [i32; MOST + PADDING],
}

#[derive(Clone, Copy)]
struct Party {
    seat_and_word: Twos,
    health_and_maximum: Twos,
    strength_and_bonus: Twos,
    dealt_and_taken: Twos,
}

/// Some players of one party, one in each lane.
struct Lanes<S: Simd> {
    seats: S::i32s,
    words: S::u32s,
    health: S::i32s,
    sides: S::u32s,
    roll_bonus: S::i32s,
    damage_dealt: S::i32s,
    damage_taken: S::i32s,
}

impl Default for Pairs {
    fn default() -> Self {
        let empty = [[0; 2]; MOST];
        let party = Party {
            seat_and_word: empty,
            health_and_maximum: empty,
            strength_and_bonus: empty,
            dealt_and_taken: empty,
        };
        Self { parties: [party; 2], outcomes: empty, unmade: [0; _] }
    }
}

impl Pairs {
    /// Puts a player in one `party` to the exchange that comes `at` this place.
    #[inline(always)]
    pub fn put(
        &mut self,
        (at, party): (usize, usize),
        (seat, word): (Seat, u32),
        edge: &Edge,
        health: Meter<Halves>,
    ) {
        let party = &mut self.parties[party];
        party.seat_and_word[at] = [seat.0 as i32, word as i32];
        party.health_and_maximum[at] = [health.value.0, health.maximum.0];
        party.strength_and_bonus[at] = [edge.strength, edge.roll_bonus];
        party.dealt_and_taken[at] = [edge.damage_dealt.0, edge.damage_taken.0];
    }

    /// Makes the first `count` exchanges, with a `bonus` for each Attacker. It adds to `unmade` the
    /// Attackers of those that it must leave to the clause, and returns how many it has made.
    #[inline(never)]
    pub fn exchange(
        &mut self,
        count: usize,
        (vitals, ledger, shift): (&mut [Vitals], &[Ledger], u32),
        (settings, bonus): (&Settings, i32),
        (fallen, unmade): (&mut Fallen, &mut Vec<Seat>),
    ) -> usize {
        let [deaths, left_out] = dispatch!(lanes::level(), simd => self.work_out(simd, count, (settings, bonus), fallen));
        for &[loser, left] in &self.outcomes[..count] {
            vitals[(loser as u32).wrapping_add(shift) as usize].health.value = Halves(left);
        }
        fallen.grow_to(deaths, vitals, ledger, shift);
        unmade.extend(self.unmade[..left_out].iter().map(|&seat| Seat(seat as u32)));
        count - left_out
    }

    /// Fills in what comes of each exchange, and returns how many have now fallen and how many are unmade.
    #[inline(always)]
    fn work_out<S: Simd>(
        &mut self,
        simd: S,
        count: usize,
        (&settings, bonus): (&Settings, i32),
        fallen: &mut Fallen,
    ) -> [usize; 2] {
        let (width, zero) = (S::i32s::LEN, S::i32s::splat(simd, 0));
        let place = S::i32s::from_fn(simd, |lane| (lane / 2 + lane % 2 * width / 2) as i32);
        let most_sides = Dice::most_narrow_sides(settings.dice) as i32;
        let (mut deaths, mut unmade) = (fallen.count, 0);
        for start in (0..count.min(MOST).div_ceil(width)).map(|at| at * width) {
            let first = self.parties[0].lanes(simd, start, &settings);
            let second = self.parties[1].lanes(simd, start, &settings);
            let (words, sides) = ([first.words, second.words], [first.sides, second.sides]);
            let dice_lead = match settings.dice {
                // The usual number of dice is unrolled.
                3 => lanes::lead(simd, words, 3, sides),
                dice => lanes::lead(simd, words, dice, sides),
            };
            let lead = dice_lead + bonus + first.roll_bonus - second.roll_bonus;
            let (is_used, first_wins) = (place.simd_lt((count - start) as i32), lead.simd_gt(0));
            let is_wide = sides[0].max(sides[1]).bitcast::<S::i32s>().simd_gt(most_sides);
            let traits = first_wins.select(
                first.damage_dealt + second.damage_taken,
                second.damage_dealt + first.damage_taken,
            );
            let damage =
                (lead.simd_eq(0) | is_wide).select(zero, (lead.abs() << 1) + traits).max(0);
            let left = (first_wins.select(second.health, first.health) - damage).max(0);
            let losers = first_wins.select(second.seats, first.seats);
            store::<S>([losers, left], &mut self.outcomes, start);

            let (falls, is_unmade) = (left.simd_eq(0) & is_used, is_wide & is_used);
            let winners = losers ^ first.seats ^ second.seats;
            losers
                .compress(falls)
                .bitcast::<S::u32s>()
                .store_slice(&mut fallen.losers[deaths..][..width]);
            winners
                .compress(falls)
                .bitcast::<S::u32s>()
                .store_slice(&mut fallen.winners[deaths..][..width]);
            deaths += falls.to_bitmask().count_ones() as usize;
            if is_unmade.any_true() {
                first.seats.compress(is_unmade).store_slice(&mut self.unmade[unmade..][..width]);
                unmade += is_unmade.to_bitmask().count_ones() as usize;
            }
        }
        [deaths, unmade]
    }
}

impl Party {
    /// Those of the exchanges from `start` on.
    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, start: usize, settings: &Settings) -> Lanes<S> {
        let zero = S::i32s::splat(simd, 0);
        let [seats, words] = load(simd, &self.seat_and_word, start);
        let [health, maximum] = load(simd, &self.health_and_maximum, start);
        let [strength, roll_bonus] = load(simd, &self.strength_and_bonus, start);
        let [damage_dealt, damage_taken] = load(simd, &self.dealt_and_taken, start);
        // Health whose product would not fit a lane is far from low.
        let multiple = health.min(i32::MAX / settings.low_divisor) * settings.low_divisor;
        let sway = health.simd_eq(maximum).select(zero + settings.full_bonus, zero)
            - multiple.simd_lt(maximum).select(zero + settings.low_penalty, zero);
        let (words, sides) = (words.bitcast(), (strength + sway).max(1).bitcast());
        Lanes { seats, words, health, sides, roll_bonus, damage_dealt, damage_taken }
    }
}

/// A vector of the first numbers from `start` on, and one of the second.
#[inline(always)]
fn load<S: Simd>(simd: S, twos: &Twos, start: usize) -> [S::i32s; 2] {
    let (early, late) = twos[start..][..S::i32s::LEN].as_flattened().split_at(S::i32s::LEN);
    transposed::<S>([S::i32s::from_slice(simd, early), S::i32s::from_slice(simd, late)])
}

#[inline(always)]
fn store<S: Simd>(vectors: [S::i32s; 2], twos: &mut Twos, start: usize) {
    let numbers = twos[start..][..S::i32s::LEN].as_flattened_mut();
    let ([early, late], places) = (transposed::<S>(vectors), numbers.split_at_mut(S::i32s::LEN));
    early.store_slice(places.0);
    late.store_slice(places.1);
}

/// Swaps the odd lanes of one vector with the even lanes of the other. That needs no slow shuffle,
/// but it leaves the earlier half of the exchanges in the even lanes and the later half in the odd.
#[inline(always)]
fn transposed<S: Simd>([one, other]: [S::i32s; 2]) -> [S::i32s; 2] {
    const LOW: u64 = u32::MAX as u64;
    let (one, other): (S::u64s, S::u64s) = (one.bitcast(), other.bitcast());
    [((one & LOW) | (other << 32)).bitcast(), ((one >> 32) | (other & !LOW)).bitcast()]
}
