//! The exact odds of a duel.
//!
//! Health only falls, so one pass from the start carries each state's chance to the states after
//! it. An exchange without damage is a loop, which only makes the stay in a state longer.

use sconce_scenario::Problem;
use serde::{Deserialize, Serialize};

use super::blows::{Blows, Chain};
use super::fight::{Duel, Outcome};
use super::lengths::Lengths;

/// No state that can be reached gets less, so what is possible never underflows to impossible.
const FAINTEST: f64 = 1e-200;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Odds {
    pub attacker_wins: f64,
    pub defender_wins: f64,
    pub stalemate: f64,
    /// The part of the Attacker's wins in which the Attacker dies too.
    pub both_die: f64,
    /// Over the fights that end, if any do.
    pub mean_exchanges: Option<f64>,
    /// Each side's mean Health over the fights that it wins, if it wins any.
    pub mean_health_left: [Option<f64>; 2],
}

impl Odds {
    pub fn of(&self, outcome: Outcome) -> f64 {
        [self.attacker_wins, self.defender_wins, self.stalemate][outcome as usize]
    }
}

/// The odds, and the distributions behind them.
#[derive(Clone, Debug)]
pub struct Solution {
    pub odds: Odds,
    /// For each side, from the least: a Health, and the chance of winning with just that much.
    pub health_left: [Vec<(f64, f64)>; 2],
    pub lengths: Lengths,
}

/// Fails at once if the duel is too large.
pub fn solve(duel: &Duel) -> Result<Odds, Problem> {
    let chain = Chain::new(duel)?;
    Ok(Pass::through(&chain).odds())
}

pub fn solve_fully(duel: &Duel) -> Result<Solution, Problem> {
    let chain = Chain::new(duel)?;
    let pass = Pass::through(&chain);
    let odds = pass.odds();
    let lengths = Lengths::of(&chain, odds.attacker_wins + odds.defender_wins);
    Ok(Solution { odds, health_left: [0, 1].map(|side| pass.health_left(side).collect()), lengths })
}

/// The chance of getting somewhere, and that chance times the exchanges that it takes.
#[derive(Clone, Copy, Default)]
struct Flow {
    chance: f64,
    exchanges: f64,
}

impl Flow {
    #[inline(always)]
    fn take(&mut self, from: Flow, share: f64) {
        self.chance += from.chance * share;
        self.exchanges += from.exchanges * share;
    }
}

struct Pass<'a> {
    chain: &'a Chain,
    /// A row for each loss of the Attacker's that is still within reach, used round and round.
    rows: Vec<Flow>,
    /// For each side, its wins by the steps that it has lost.
    wins: [Vec<Flow>; 2],
    stalemate: f64,
}

impl<'a> Pass<'a> {
    fn through(chain: &'a Chain) -> Self {
        let (lives, depth) = (chain.shape.lives, chain.shape.reach[0] + 1);
        let wins = lives.map(|lives| vec![Flow::default(); lives]);
        let mut pass =
            Self { chain, rows: vec![Flow::default(); depth * lives[1]], wins, stalemate: 0.0 };
        let opening = Flow { chance: 1.0, exchanges: 1.0 };
        pass.spread(opening, &chain.opening, [0, 0], 0);
        pass.rows[0].take(opening, chain.opening.idle);
        for first in 0..lives[0] {
            let row = first % depth * lives[1];
            for second in 0..lives[1] {
                let arrived = std::mem::take(&mut pass.rows[row + second]);
                if arrived.chance == 0.0 {
                    continue;
                }
                let (blows, chance) = (chain.blows([first, second]), arrived.chance.max(FAINTEST));
                let moving = blows.moving();
                if moving == 0.0 {
                    pass.stalemate += chance;
                    continue;
                }
                let exchanges = arrived.exchanges * (chance / arrived.chance) + chance / moving;
                let leaving = Flow { chance: chance / moving, exchanges: exchanges / moving };
                pass.spread(leaving, blows, [first, second], row + second);
            }
        }
        pass
    }

    /// Shares out what leaves the state `lost`, which is held at `at`.
    #[inline(always)]
    fn spread(&mut self, leaving: Flow, blows: &Blows, lost: [usize; 2], at: usize) {
        let lives = self.chain.shape.lives;
        let (wounds, death) = blows.against(1, lives[1] - lost[1]);
        self.wins[0][lost[0]].take(leaving, death);
        self.rows[at + 1..]
            .iter_mut()
            .zip(wounds)
            .for_each(|(state, &share)| state.take(leaving, share));

        let (wounds, death) = blows.against(0, lives[0] - lost[0]);
        self.wins[1][lost[1]].take(leaving, death);
        let mut below = at;
        for &share in wounds {
            below += lives[1];
            below -= if below >= self.rows.len() { self.rows.len() } else { 0 };
            self.rows[below].take(leaving, share);
        }
    }

    fn health_left(&self, side: usize) -> impl Iterator<Item = (f64, f64)> {
        let wins = self.wins[side].iter().enumerate().rev().filter(|(_, flow)| flow.chance > 0.0);
        wins.map(move |(lost, flow)| (self.chain.health(side, lost).to_f64(), flow.chance))
    }

    fn odds(&self) -> Odds {
        let wins =
            self.wins.each_ref().map(|wins| wins.iter().map(|flow| flow.chance).sum::<f64>());
        let mean = |sum: f64, chance: f64| (chance > 0.0).then(|| sum / chance);
        let left = |side| self.health_left(side).map(|(health, chance)| health * chance).sum();
        let chances = [wins[0], wins[1], self.stalemate];
        // Rounding must not make an outcome certain while another is possible, or the reverse.
        let is_certain = chances.iter().filter(|&&chance| chance > 0.0).count() == 1;
        let [attacker_wins, defender_wins, stalemate] = chances.map(|chance| {
            if is_certain { (chance > 0.0).into() } else { chance.min(1_f64.next_down()) }
        });
        Odds {
            attacker_wins,
            defender_wins,
            stalemate,
            both_die: 0.0,
            mean_exchanges: mean(
                self.wins.iter().flatten().map(|flow| flow.exchanges).sum(),
                wins[0] + wins[1],
            ),
            mean_health_left: [0, 1].map(|side| mean(left(side), wins[side])),
        }
    }
}
