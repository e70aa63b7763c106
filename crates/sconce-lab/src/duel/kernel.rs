//! Duels in SIMD lanes, with the very luck that the world would give them.
//!
//! A batch of fights goes through its periods in step. One Philox block serves two periods, and
//! after those the fights that have ended are squeezed out, so every lane stays busy.
//! This restates the exchange for vectors; tests hold it to the world's.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use sconce_rules::combat::{damage, is_stalemate, losses};
use sconce_rules::luck::lanes::{Blocks, PADDING, roll_from_zero};
use sconce_rules::luck::{Draw, Luck, Purpose, Seed, word};
use sconce_rules::{Halves, PlayerId};

use super::endings::{Fights, check_length};
use super::fight::{Bands, Duel, Outcome};
use crate::Control;
use crate::sampling::Halt;

const ATTACKER: PlayerId = PlayerId(0);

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
            extra_damage: [0, 1]
                .map(|side| (damage(difference, edges[1 - side], edges[side]) - difference).0),
            stalemates: (0..9).filter(is_stalemate).map(|pair| 1 << pair).sum(),
        };
        let room = Self::BATCH as usize + PADDING;
        let (trials, health, endings) =
            (vec![0; room], [vec![0; room], vec![0; room]], vec![0; room]);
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
        self.health
            .iter_mut()
            .zip(self.duel.health())
            .for_each(|(column, health)| column.fill(health.0));
        let (mut left, mut period) = (all, 1);
        while left > 0 {
            check_length(period, control)?;
            let counter = draw(period).0.counter(trials.start);
            self.blocks.fill_at(self.level, self.seed, counter, 0, &self.trials[..left]);
            let deaths;
            (left, deaths) = match period {
                1 => {
                    dispatch!(self.level, simd => self.pass::<_, 1>(simd, left, all - left, self.duel.opening_bonus))
                }
                _ => dispatch!(self.level, simd => self.pass::<_, 2>(simd, left, all - left, 0)),
            };
            (period..)
                .zip(deaths)
                .for_each(|(exchanges, deaths)| fights.lengths.add(exchanges, deaths.into()));
            period += period.min(2);
        }
        for ending in &self.endings[..all] {
            fights.outcomes[(ending.wrapping_sub(first << 2) >> 2) as usize] = (ending & 3) as u8;
        }
        Ok(())
    }

    /// Makes `EXCHANGES` in each of `fights` fights. Returns how many go on, and the deaths in each.
    #[inline(always)]
    fn pass<S: Simd, const EXCHANGES: usize>(
        &mut self,
        simd: S,
        fights: usize,
        mut ended: usize,
        bonus: i32,
    ) -> (usize, [u32; 2]) {
        let (width, rules, zero) = (S::i32s::LEN, self.rules, S::i32s::splat(simd, 0));
        let (lanes, mut left, mut deaths) = (S::i32s::from_fn(simd, |lane| lane as i32), 0, [0; 2]);
        let [first_health, second_health] = self.health.each_mut().map(Vec::as_mut_slice);
        let (trial_column, endings) = (self.trials.as_mut_slice(), self.endings.as_mut_slice());
        let words: [&[u32]; 4] = std::array::from_fn(|word| self.blocks.column(word));
        for start in (0..fights).step_by(width) {
            let at = start..start + width;
            let trials: S::i32s = S::u32s::from_slice(simd, &trial_column[at.clone()]).bitcast();
            let mut health = [
                S::i32s::from_slice(simd, &first_health[at.clone()]),
                S::i32s::from_slice(simd, &second_health[at.clone()]),
            ];
            let in_use = lanes.simd_lt((fights - start) as i32);
            let mut alive = in_use;
            for exchange in 0..EXCHANGES {
                let first = rules.roll(
                    simd,
                    0,
                    health[0],
                    S::u32s::from_slice(simd, &words[2 * exchange][at.clone()]),
                );
                let second = rules.roll(
                    simd,
                    1,
                    health[1],
                    S::u32s::from_slice(simd, &words[2 * exchange + 1][at.clone()]),
                );
                let lead = alive.select(first - second + (bonus + rules.roll_lead), zero);
                let halves = lead + lead;
                health[0] -=
                    lead.simd_lt(0).select((zero - halves + rules.extra_damage[0]).max(0), zero);
                health[1] -= lead.simd_gt(0).select((halves + rules.extra_damage[1]).max(0), zero);
                let died = alive & health[0].min(health[1]).simd_le(0);
                deaths[exchange] += died.to_bitmask().count_ones();
                alive &= !died;
            }
            let mut outcome = health[0]
                .simd_le(0)
                .select(zero + Outcome::DefenderWins as i32, zero + Outcome::AttackerWins as i32);
            if rules.stalemates != 0 {
                let row = rules.by_band::<S>(
                    0,
                    health[0],
                    [0, 3, 6].map(|shift| rules.stalemates >> shift),
                );
                outcome = alive.select(zero + Outcome::Stalemate as i32, outcome);
                alive &= (row & rules.by_band::<S>(1, health[1], [1, 2, 4])).simd_eq(0);
            }
            let over = in_use & !alive;
            ((trials << 2) | outcome)
                .compress(over)
                .bitcast::<S::u32s>()
                .store_slice(&mut endings[ended..ended + width]);
            ended += over.to_bitmask().count_ones() as usize;
            trials
                .compress(alive)
                .bitcast::<S::u32s>()
                .store_slice(&mut trial_column[left..left + width]);
            health[0].compress(alive).store_slice(&mut first_health[left..left + width]);
            health[1].compress(alive).store_slice(&mut second_health[left..left + width]);
            left += alive.to_bitmask().count_ones() as usize;
        }
        (left, deaths)
    }
}

impl Rules {
    /// One of three `values` in each lane, by the band of a side's Health.
    #[inline(always)]
    fn by_band<S: Simd>(&self, side: usize, health: S::i32s, values: [i32; 3]) -> S::i32s {
        let (simd, starts) = (health.token(), self.bands[side].starts);
        let upper = health
            .simd_lt(starts[1].0)
            .select(S::i32s::splat(simd, values[1]), S::i32s::splat(simd, values[2]));
        health.simd_lt(starts[0].0).select(S::i32s::splat(simd, values[0]), upper)
    }

    /// Faces count from 0 on both sides, which leaves the lead as it is.
    #[inline(always)]
    fn roll<S: Simd>(&self, simd: S, side: usize, health: S::i32s, bits: S::u32s) -> S::i32s {
        let [low, middling, full] = self.bands[side].dice;
        let sides = self.by_band::<S>(
            side,
            health,
            [low.sides as i32, middling.sides as i32, full.sides as i32],
        );
        roll_from_zero(simd, bits, low.count, sides.bitcast()).bitcast()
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
