//! The Markov chain of a duel. A state is how much Health each side has lost.

use sconce_rules::combat::losses;
use sconce_rules::luck::Dice;
use sconce_rules::{Halves, grouped};
use sconce_scenario::Problem;

use super::fight::{Bands, Duel};

/// The most transitions in a chain, which take a few seconds.
const MOST_WORK: f64 = 4e9;
/// The most states that the solver holds at once, and the most totals of a pair of rolls.
const MOST_HELD: usize = 10_000_000;

/// What one exchange between some dice can do.
#[derive(Clone, Debug, Default)]
pub(super) struct Blows {
    /// For each side, the chance of losing 1, 2, 3… steps of Health.
    exactly: [Vec<f64>; 2],
    /// For each side, the chance of losing at least so many.
    at_least: [Vec<f64>; 2],
    /// The chance of no damage.
    pub idle: f64,
}

impl Blows {
    fn new(duel: &Duel, dice: [Dice; 2], bonus: i32, step: i32, lives: [usize; 2]) -> Self {
        let mut blows = Self::default();
        for (lead, chance) in leads(dice) {
            let lost = losses(lead + bonus, duel.edges());
            let Some(side) = lost.iter().position(|&lost| lost > Halves::ZERO) else {
                blows.idle += chance;
                continue;
            };
            let (steps, chances) =
                (((lost[side].0 / step) as usize).min(lives[side]), &mut blows.exactly[side]);
            chances.resize(chances.len().max(steps), 0.0);
            chances[steps - 1] += chance;
        }
        blows.at_least = blows.exactly.clone();
        for chances in &mut blows.at_least {
            (1..chances.len()).rev().for_each(|at| chances[at - 1] += chances[at]);
        }
        blows
    }

    /// The chance of any damage. It is a sum, since one less [`Blows::idle`] could round to 0.
    #[inline(always)]
    pub fn moving(&self) -> f64 {
        self.at_least.iter().filter_map(|chances| chances.first()).sum()
    }

    /// For a side with `left` steps of Health: the chance of each loss it survives, and of death.
    #[inline(always)]
    pub fn against(&self, side: usize, left: usize) -> (&[f64], f64) {
        let chances = &self.exactly[side];
        (
            &chances[..chances.len().min(left - 1)],
            self.at_least[side].get(left - 1).copied().unwrap_or(0.0),
        )
    }
}

/// Each amount by which the first dice can lead the second, with its chance.
fn leads(dice @ [first, second]: [Dice; 2]) -> impl Iterator<Item = (i32, f64)> {
    let mut sides = dice.map(|dice| dice.sides as usize);
    sides.sort_unstable();
    let mut chances = vec![1.0];
    for sides in
        sides.into_iter().flat_map(|sides| std::iter::repeat_n(sides, first.count as usize))
    {
        // Sums of dice are symmetric. Mirroring the rising half keeps the far tail precise.
        let (mut next, mut window) = (vec![0.0; chances.len() + sides - 1], 0.0);
        for at in 0..next.len().div_ceil(2) {
            window += chances.get(at).unwrap_or(&0.0)
                - at.checked_sub(sides).map_or(0.0, |out| chances[out]);
            let mirror = next.len() - 1 - at;
            (next[at], next[mirror]) = (window / sides as f64, window / sides as f64);
        }
        chances = next;
    }
    (first.lowest() - second.highest()..).zip(chances)
}

/// The sizes of a chain, which are known before any of it is built.
pub(super) struct Shape {
    /// Every loss is a whole number of these halves.
    step: i32,
    /// How many steps of damage kill each side.
    pub lives: [usize; 2],
    /// The most steps that each side can lose at once and live.
    pub reach: [usize; 2],
}

impl Shape {
    pub fn of(duel: &Duel) -> Result<Self, Problem> {
        let edges = duel.edges();
        let is_whole = |winner: usize| {
            (edges[winner].damage_dealt + edges[1 - winner].damage_taken).0 % 2 == 0
        };
        let step = if is_whole(0) && is_whole(1) { Halves::PARTS } else { 1 };
        let lives = duel.health().map(|health| (health.0 as usize).div_ceil(step as usize));
        let largest =
            duel.bands().map(|bands| bands.dice.map(Dice::highest).into_iter().fold(0, i32::max));
        let reach = [(0, -largest[1]), (1, largest[0])].map(|(side, lead)| {
            let worst =
                losses(lead, edges)[side].max(losses(lead + duel.opening_bonus, edges)[side]);
            ((worst.0 / step) as usize).min(lives[side] - 1)
        });
        let shape = Self { step, lives, reach };
        let held = ((reach[0] + 1) * lives[1]).max((largest[0] + largest[1]) as usize);
        if shape.work() > MOST_WORK || held > MOST_HELD {
            let (states, rolls) = (grouped(lives[0] * lives[1]), grouped(largest[0] + largest[1]));
            let cause = format!(
                "this duel is too large to solve exactly: it has {states} states, and up to {rolls} results of an exchange in each"
            );
            return Err(Problem::new(cause).fix("sample it with `sconce duel --trials N`"));
        }
        Ok(shape)
    }

    /// About how many transitions there are.
    pub fn work(&self) -> f64 {
        (self.lives[0] * self.lives[1]) as f64 * (self.reach[0] + self.reach[1] + 8) as f64
    }
}

pub(super) struct Chain {
    pub shape: Shape,
    pub opening: Blows,
    health: [Halves; 2],
    bands: [Bands; 2],
    /// By the band of each side. Those above where a side starts are left empty.
    later: [[Blows; 3]; 3],
}

impl Chain {
    pub fn new(duel: &Duel) -> Result<Self, Problem> {
        let (shape, bands, health) = (Shape::of(duel)?, duel.bands(), duel.health());
        let blows = |dice, bonus| Blows::new(duel, dice, bonus, shape.step, shape.lives);
        let mut later: [[Blows; 3]; 3] = Default::default();
        for (row, first) in later.iter_mut().zip(bands[0].dice).take(bands[0].at(health[0]) + 1) {
            for (slot, second) in row.iter_mut().zip(bands[1].dice).take(bands[1].at(health[1]) + 1)
            {
                *slot = blows([first, second], 0);
            }
        }
        Ok(Self {
            opening: blows(duel.dice_at(health), duel.opening_bonus),
            shape,
            health,
            bands,
            later,
        })
    }

    /// A side's Health once it has lost so many steps.
    #[inline(always)]
    pub fn health(&self, side: usize, lost: usize) -> Halves {
        self.health[side] - Halves(self.shape.step * lost as i32)
    }

    #[inline(always)]
    pub fn blows(&self, lost: [usize; 2]) -> &Blows {
        let band = |side: usize| self.bands[side].at(self.health(side, lost[side]));
        &self.later[band(0)][band(1)]
    }
}
