//! Duels in SIMD lanes, with the very luck that the world would give them.
//!
//! A batch of fights goes through its periods in step. One Philox block serves two periods, and
//! after those the fights that have ended are squeezed out, so every lane stays busy.
//! This restates the exchange for vectors; tests hold it to the world's.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use sconce_rules::combat::{damage, is_stalemate, losses};
use sconce_rules::luck::lanes::{self, Blocks, PADDING};
use sconce_rules::luck::{Draw, Luck, Purpose, Seed, word};
use sconce_rules::{Halves, PlayerId};

use super::endings::{Fights, check_length};
use super::fight::{Bands, Duel, Outcome};
use crate::Control;
use crate::sampling::Halt;

const ATTACKER: PlayerId = PlayerId(0);
/// The length of a column.
const ROOM: usize = Kernel::BATCH as usize + PADDING;

/// The block of the exchange in `period`, and the first of its two words.
fn draw(period: u32) -> (Draw, usize) {
    match period {
        1 => (Draw::new(ATTACKER, period, Purpose::Action, 0), word::ATTACK),
        _ => Draw::exchange(ATTACKER, period),
    }
}

pub struct Kernel {
    duel: Duel,
    seed: u64,
    level: Level,
    rules: Rules,
    // A column for each thing that an unfinished fight has.
    trials: Vec<u32>,
    health: [Vec<i32>; 2],
    blocks: Blocks,
    /// For each finished fight, the low bits of its trial above the two of its outcome.
    endings: Vec<u32>,
}

/// The rules of one duel, boiled down to what lanes need.
#[derive(Clone, Copy)]
struct Rules {
    bands: [Bands; 2],
    roll_lead: i32,
    /// What traits add to the damage that each side takes.
    extra_damage: [i32; 2],
    /// A bit for each pair of bands in which no exchange can do damage.
    stalemates: i32,
}

impl Kernel {
    /// The most fights in a batch, which fills the fastest cache.
    pub(super) const BATCH: u64 = 1_024;

    pub fn new(duel: &Duel, seed: u64, level: Level) -> Self {
        let (bands, edges) = (duel.bands(), duel.edges());
        // Large enough that no trait brings the damage down to its floor.
        let difference = Halves(1 << 28);
        let is_stalemate =
            |pair: &usize| is_stalemate([bands[0].dice[pair / 3], bands[1].dice[pair % 3]], edges);
        let rules = Rules {
            bands,
            roll_lead: edges[0].roll_bonus - edges[1].roll_bonus,
            extra_damage: [0, 1].map(|side| {
                (damage(difference, edges[1 - side].damage_dealt, edges[side].damage_taken)
                    - difference)
                    .0
            }),
            stalemates: (0..9).filter(is_stalemate).map(|pair| 1 << pair).sum(),
        };
        let (trials, health, endings) =
            (vec![0; ROOM], [vec![0; ROOM], vec![0; ROOM]], vec![0; ROOM]);
        Self { duel: *duel, seed, level, rules, trials, health, blocks: Blocks::default(), endings }
    }

    /// Fights at most [`Kernel::BATCH`] trials.
    pub(super) fn fight(
        &mut self,
        trials: Range<u64>,
        fights: &mut Fights,
        control: &Control,
    ) -> Result<(), Halt> {
        fights.start(trials.clone());
        let in_reach = |side: usize| self.rules.bands[side].at(self.duel.health()[side]) + 1;
        let is_narrow = |side: usize| {
            self.rules.bands[side].dice[..in_reach(side)].iter().all(|dice| dice.is_narrow())
        };
        // Lanes hold one word of luck for a roll, and the low word of a trial's number.
        if is_narrow(0) && is_narrow(1) && trials.start >> 32 == (trials.end - 1) >> 32 {
            return self.fight_in_lanes(trials, fights, control);
        }
        for (at, trial) in trials.enumerate() {
            let (outcome, exchanges) =
                fight_alone(&self.duel, Luck { seed: Seed::Open(self.seed), trial }, control)?;
            fights.end(at, outcome, exchanges);
        }
        Ok(())
    }

    fn fight_in_lanes(
        &mut self,
        trials: Range<u64>,
        fights: &mut Fights,
        control: &Control,
    ) -> Result<(), Halt> {
        let (first, all) = (trials.start as u32, (trials.end - trials.start) as usize);
        self.trials.iter_mut().zip(0..).for_each(|(trial, at)| *trial = first.wrapping_add(at));
        for (column, health) in self.health.iter_mut().zip(self.duel.health()) {
            column.fill(health.0);
        }
        let (mut left, mut period, mut dead) = (all, 1, 0);
        while left > 0 {
            check_length(period, control)?;
            let counter = draw(period).0.counter(trials.start);
            self.blocks.fill(self.level, self.seed, counter, &self.trials[..left]);
            // The lanes after the last fight hold the dead, whom nothing more can befall.
            self.health[0][left..left + PADDING].fill(0);
            for _ in 0..period.min(2) {
                let deaths = dispatch!(self.level, simd => self.exchange(simd, left, period));
                fights.lengths.add(period, deaths.into());
                (period, dead) = (period + 1, dead + deaths as usize);
            }
            // A few idle lanes cost less than squeezing them out.
            if 8 * dead >= left || self.rules.stalemates != 0 {
                left = dispatch!(self.level, simd => self.squeeze(simd, left, all - left));
                dead = 0;
            }
        }
        let (outcomes, endings) = (&mut fights.outcomes[..], &self.endings[..all]);
        if fights.may_be_shuffled {
            outcomes
                .iter_mut()
                .zip(endings)
                .for_each(|(outcome, ending)| *outcome = (ending & 3) as u8);
        } else {
            for ending in endings {
                outcomes[(ending.wrapping_sub(first << 2) >> 2) as usize] = (ending & 3) as u8;
            }
        }
        Ok(())
    }

    /// Makes the exchange of `period` in each of the first `fights`, and counts the deaths.
    #[inline(always)]
    fn exchange<S: Simd>(&mut self, simd: S, fights: usize, period: u32) -> u32 {
        // The usual number of dice is unrolled, and without traits the damage is just the lead.
        match (self.duel.settings.dice, self.rules.extra_damage) {
            (3, [0, 0]) => self.exchange_with(simd, fights, period, (3, false)),
            (3, _) => self.exchange_with(simd, fights, period, (3, true)),
            (dice, _) => self.exchange_with(simd, fights, period, (dice, true)),
        }
    }

    #[inline(always)]
    fn exchange_with<S: Simd>(
        &mut self,
        simd: S,
        fights: usize,
        period: u32,
        (dice, has_traits): (u32, bool),
    ) -> u32 {
        let (width, rules, zero) = (S::i32s::LEN, self.rules, S::i32s::splat(simd, 0));
        let (end, word) = (fights.next_multiple_of(width), draw(period).1);
        let bonus = rules.roll_lead + if period == 1 { self.duel.opening_bonus } else { 0 };
        let [first, second] = self.health.each_mut().map(|it| it[..end].chunks_exact_mut(width));
        let bits = [word, word + 1].map(|word| self.blocks.column(word)[..end].chunks_exact(width));
        let ([first_bits, second_bits], mut deaths) = (bits, zero);
        for ((first, second), bits) in first.zip(second).zip(first_bits.zip(second_bits)) {
            let mut health = [S::i32s::from_slice(simd, first), S::i32s::from_slice(simd, second)];
            let goes_on = health[0].min(health[1]).simd_gt(0);
            let bits = [S::u32s::from_slice(simd, bits.0), S::u32s::from_slice(simd, bits.1)];
            let sides = [rules.sides::<S>(0, health[0]), rules.sides::<S>(1, health[1])];
            let lead = lanes::lead(simd, bits, dice, sides);
            let halves = goes_on.select((lead + bonus) << 1, zero);
            if has_traits {
                let [first, second] = rules.extra_damage;
                health[0] -= halves.simd_lt(0).select((zero + first - halves).max(0), zero);
                health[1] -= halves.simd_gt(0).select((halves + second).max(0), zero);
            } else {
                health = [health[0] + halves.min(0), health[1] - halves.max(0)];
            }
            deaths -= (goes_on & health[0].min(health[1]).simd_lt(1)).select(zero - 1, zero);
            health[0].store_slice(first);
            health[1].store_slice(second);
        }
        deaths.as_slice().iter().sum::<i32>() as u32
    }

    /// Moves those of the first `fights` that are over to the endings, of which there are `ended`,
    /// and closes up the rest. Returns how many those are.
    #[inline(always)]
    fn squeeze<S: Simd>(&mut self, simd: S, fights: usize, mut ended: usize) -> usize {
        let (width, rules, zero) = (S::i32s::LEN, self.rules, S::i32s::splat(simd, 0));
        let [first, second] = self.health.each_mut().map(|column| &mut column[..ROOM]);
        let (numbers, endings, mut left) = (&mut self.trials[..ROOM], &mut self.endings[..ROOM], 0);
        for start in (0..fights).step_by(width) {
            let at = start..start + width;
            let trials = S::u32s::from_slice(simd, &numbers[at.clone()]);
            let health = [
                S::i32s::from_slice(simd, &first[at.clone()]),
                S::i32s::from_slice(simd, &second[at]),
            ];
            let mut alive = health[0].min(health[1]).simd_gt(0);
            let mut outcome = health[0]
                .simd_gt(0)
                .select(zero + Outcome::AttackerWins as i32, zero + Outcome::DefenderWins as i32);
            if rules.stalemates != 0 {
                let rows = [0, 3, 6].map(|shift| rules.stalemates >> shift);
                let row = rules.by_band::<S>(0, health[0], rows);
                outcome = alive.select(zero + Outcome::Stalemate as i32, outcome);
                alive &= (row & rules.by_band::<S>(1, health[1], [1, 2, 4])).simd_eq(0);
            }
            // Unused lanes come last, so their endings fall beyond those that count.
            let ending = (trials << 2) | outcome.bitcast::<S::u32s>();
            ending.compress(!alive).store_slice(&mut endings[ended..ended + width]);
            trials.compress(alive).store_slice(&mut numbers[left..left + width]);
            health[0].compress(alive).store_slice(&mut first[left..left + width]);
            health[1].compress(alive).store_slice(&mut second[left..left + width]);
            let going_on = alive.to_bitmask().count_ones() as usize;
            (left, ended) = (left + going_on, ended + width - going_on);
        }
        left
    }
}

impl Rules {
    /// One of three `values` in each lane, by the band of a side's Health.
    #[inline(always)]
    fn by_band<S: Simd>(&self, side: usize, health: S::i32s, values: [i32; 3]) -> S::i32s {
        let (zero, starts) = (S::i32s::splat(health.token(), 0), self.bands[side].starts);
        // Masks and sums, since a blend costs several times as much without AVX-512.
        let low = health.simd_lt(starts[0].0).select(zero + (values[0] - values[1]), zero);
        let not_full = health.simd_lt(starts[1].0).select(zero + (values[1] - values[2]), zero);
        low + not_full + values[2]
    }

    #[inline(always)]
    fn sides<S: Simd>(&self, side: usize, health: S::i32s) -> S::u32s {
        let [low, middling, full] = self.bands[side].dice;
        let sides = [low.sides as i32, middling.sides as i32, full.sides as i32];
        self.by_band::<S>(side, health, sides).bitcast()
    }
}

/// One fight with any dice, and its exchanges.
pub(super) fn fight_alone(
    duel: &Duel,
    luck: Luck,
    control: &Control,
) -> Result<(Outcome, u32), Halt> {
    let (mut health, mut period) = (duel.health(), 1);
    loop {
        check_length(period, control)?;
        let ((draw, word), dice) = (draw(period), duel.dice_at(health));
        let [first, second] =
            [0, 1].map(|side| luck.roll(luck.lot(draw, word + side), dice[side], drop));
        let lost =
            losses(first - second + if period == 1 { duel.opening_bonus } else { 0 }, duel.edges());
        health = [0, 1].map(|side| health[side] - lost[side]);
        if let Some(outcome) = duel.outcome_at(health) {
            return Ok((outcome, period));
        }
        period += 1;
    }
}
