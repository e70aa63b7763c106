//! The distribution of a duel's length, found by playing its chain an exchange at a time.

use super::blows::{Blows, Chain};

/// Stepping ends when less than this share of the fights that end is left,
const REMAINDER: f64 = 1e-9;
/// or at one of these bounds on exchanges, on transitions and on states.
const MOST_EXCHANGES: usize = 100_000;
const MOST_WORK: usize = 1_000_000_000;
const MOST_STATES: usize = 10_000_000;
/// A state with less than this share is dropped, which keeps the work to a moving patch.
const NEGLIGIBLE: f64 = 1e-20;

#[derive(Clone, Debug, Default)]
pub struct Lengths {
    /// The chance that the fight ends in a death at exchange 1, 2, 3…
    pub chances: Vec<f64>,
    /// The chance that it does so later than those.
    pub longer: f64,
}

impl Lengths {
    /// `ends` is the chance that the fight ends at all.
    pub(super) fn of(chain: &Chain, ends: f64) -> Self {
        let [rows, columns] = chain.shape.lives;
        let mut lengths = Self { chances: Vec::new(), longer: ends };
        if rows * columns > MOST_STATES || ends == 0.0 {
            return lengths;
        }
        let mut states = States {
            chain,
            chances: vec![0.0; rows * columns],
            near: [0; 2],
            far: [0; 2],
            work: 0,
        };
        let mut ended = states.exchange([0, 0], 1.0, &chain.opening);
        states.far = chain.shape.reach;
        loop {
            lengths.chances.push(ended);
            lengths.longer = (lengths.longer - ended).max(0.0);
            if lengths.longer < REMAINDER * ends
                || lengths.chances.len() == MOST_EXCHANGES
                || states.work > MOST_WORK
            {
                return lengths;
            }
            ended = states.step(NEGLIGIBLE * ends);
        }
    }

    /// The fewest exchanges within which this share of the fights that end have ended, if known.
    pub fn quantile(&self, share: f64) -> Option<usize> {
        let mut left = share * (self.chances.iter().sum::<f64>() + self.longer);
        let reached = self.chances.iter().position(|chance| {
            left -= chance;
            left <= 0.0
        });
        reached.map(|at| at + 1)
    }
}

struct States<'a> {
    chain: &'a Chain,
    chances: Vec<f64>,
    /// The corners of the states that may have a chance.
    near: [usize; 2],
    far: [usize; 2],
    work: usize,
}

impl States<'_> {
    /// Makes one exchange from every state, and returns the chance that it kills.
    fn step(&mut self, negligible: f64) -> f64 {
        let (shape, mut ended) = (&self.chain.shape, 0.0);
        let (mut near, mut far) = (self.far, self.near);
        // Backwards, so that nothing moves twice.
        for first in (self.near[0]..=self.far[0]).rev() {
            self.work += self.far[1] + 1 - self.near[1];
            for second in (self.near[1]..=self.far[1]).rev() {
                let chance = std::mem::take(&mut self.chances[first * shape.lives[1] + second]);
                if chance > negligible {
                    ended +=
                        self.exchange([first, second], chance, self.chain.blows([first, second]));
                    (near, far) =
                        ([first, near[1].min(second)], [far[0].max(first), far[1].max(second)]);
                }
            }
        }
        self.far = [0, 1].map(|side| (far[side] + shape.reach[side]).min(shape.lives[side] - 1));
        self.near = [0, 1].map(|side| near[side].min(self.far[side]));
        ended
    }

    #[inline(always)]
    fn exchange(&mut self, lost: [usize; 2], chance: f64, blows: &Blows) -> f64 {
        let lives = self.chain.shape.lives;
        let (here, mut ended) = (lost[0] * lives[1] + lost[1], 0.0);
        self.chances[here] = chance * blows.idle;
        for (side, stride) in [(0, lives[1]), (1, 1)] {
            let (wounds, death) = blows.against(side, lives[side] - lost[side]);
            (1..)
                .zip(wounds)
                .for_each(|(steps, share)| self.chances[here + steps * stride] += chance * share);
            ended += chance * death;
            self.work += wounds.len() + 4;
        }
        ended
    }
}
