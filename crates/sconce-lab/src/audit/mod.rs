//! Finds what is wrong with a game by letting players who search play it.
//!
//! `table` plays the games. `survey` decides which are played, `findings` draws the conclusions, and
//! `docs/statistics.md` defines each figure.

mod findings;
mod loopholes;
mod share;
mod survey;
mod table;

use sconce_scenario::{Draft, Problems};

use crate::Control;
use crate::stats::Interval;
pub use findings::{Finding, Flaw};
use survey::Survey;

/// The fewest games that an audit can be made of, and the most.
pub const LEAST_BUDGET: u64 = 20;
pub const MOST_BUDGET: u64 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Audit {
    pub seed: u64,
    /// The worst first.
    pub findings: Vec<Finding>,
    /// Each player who searched, and their share of the wins.
    pub wins: Vec<(String, Interval)>,
    /// In periods.
    pub length: Interval,
    pub draws: Interval,
    pub unfinished: Interval,
    pub skill: Vec<Rung>,
    pub comebacks: Interval,
    /// How often the favourite went on to win, after each tenth of the game.
    pub leads: Vec<(f64, Interval)>,
    pub options: Vec<Worth>,
    /// The playouts of each choice among equal players, and the games that those played.
    pub playouts: u32,
    pub even_games: u64,
    pub games: u64,
    /// The `--set` flags with which `run` plays one of those games, unless only some players search.
    pub replay: Option<Vec<String>>,
    /// What to call the scenario in that command.
    pub file: Option<String>,
    pub warnings: Vec<String>,
    pub is_partial: bool,
}

/// One player with `search` playouts, and all the others with `against`.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Rung {
    pub search: u32,
    pub against: u32,
    pub wins: Interval,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Worth {
    pub option: String,
    /// Of the choices in which it was legal.
    pub taken: Interval,
    /// What a player's goal loses if they alone may not take it.
    pub worth: Interval,
}

impl Audit {
    /// `budget` is the games to play. If the work is stopped, this is the result so far.
    pub fn of(
        draft: &Draft,
        seed: u64,
        budget: Option<u64>,
        control: &Control,
    ) -> Result<Self, Problems> {
        let survey = Survey::take(draft, seed, budget, control)?;
        let loopholes = loopholes::search(draft, &survey, control);
        Ok(findings::conclude(draft, &survey, loopholes, control.is_stopped()))
    }

    /// Its findings that `other` has nothing like.
    pub fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Finding> {
        let is_like =
            |a: &Finding, b: &Finding| (a.flaw.kind(), &a.subject) == (b.flaw.kind(), &b.subject);
        self.findings.iter().filter(move |it| !other.findings.iter().any(|own| is_like(it, own)))
    }
}
