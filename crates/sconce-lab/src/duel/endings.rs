//! How sampled fights end, as both engines report it.

use std::ops::Range;

use sconce_rules::grouped;
use sconce_scenario::Problem;
use serde::{Deserialize, Serialize};

use super::fight::Outcome;
use super::solver::Odds;
use crate::Control;
use crate::sampling::Halt;

/// Even, so that the kernel, which makes two exchanges at a time, gives up where the world does.
const TOO_MANY_EXCHANGES: u32 = 100_000_000;

/// Sums over the exchanges of the fights that ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LengthSums {
    pub fights: u64,
    pub sum: u128,
    pub squares: u128,
}

impl LengthSums {
    #[inline]
    pub fn add(&mut self, exchanges: u32, fights: u64) {
        let sum = u128::from(u64::from(exchanges) * fights);
        self.fights += fights;
        self.sum += sum;
        self.squares += sum * u128::from(exchanges);
    }
}

/// What an engine reports.
#[derive(Default)]
pub(super) struct Fights {
    /// The [`Outcome`] of each trial of the latest batch.
    pub outcomes: Vec<u8>,
    /// Whether those are only counted, and so may come in any order.
    pub may_be_shuffled: bool,
    /// Over all batches.
    pub lengths: LengthSums,
    /// The fights that `settle` gave up on.
    pub unsettled: u64,
}

impl Fights {
    pub fn start(&mut self, trials: Range<u64>) {
        self.outcomes.resize((trials.end - trials.start) as usize, 0);
    }

    pub fn end(&mut self, at: usize, outcome: Outcome, exchanges: u32) {
        self.outcomes[at] = outcome as u8;
        self.lengths.add(exchanges, (outcome != Outcome::Stalemate).into());
    }
}

/// Called before a fight's exchange of this number. A long fight is never called a stalemate.
#[inline]
pub(super) fn check_length(exchange: u32, control: &Control) -> Result<(), Halt> {
    if exchange >= TOO_MANY_EXCHANGES {
        return Err(too_long().into());
    }
    if control.is_stopped() { Err(Halt::Stopped) } else { Ok(()) }
}

/// Refuses at once what sampling would take seconds to find out.
pub(super) fn check_mean_length(odds: &Odds) -> Result<(), Problem> {
    if odds.mean_exchanges > Some(TOO_MANY_EXCHANGES.into()) && odds.stalemate < 0.5 {
        Err(too_long())
    } else {
        Ok(())
    }
}

#[cold]
fn too_long() -> Problem {
    let limit = grouped(TOO_MANY_EXCHANGES);
    let cause = format!(
        "a fight is past the limit of {limit} exchanges: damage is possible, but too rare to sample"
    );
    Problem::new(cause).fix("solve it exactly, without --trials")
}
