//! The smallest amendment that brings some figures within their targets.

mod amendments;
mod target;

use sconce_rules::Keyword;
use sconce_scenario::{Draft, Override, Problem, Problems, Sweep};

use crate::Control;
use crate::cells::{every_cell, refuse_varied_seed};
use crate::duel::{Duel, Outcome, solve};
use crate::sim::{Study, find_measure};
use crate::stats::Interval;
use amendments::Amendments;
pub use target::Target;

/// A winner is confirmed on this many times the trials of the search.
const CONFIRMATION: u64 = 4;
const MEAN_EXCHANGES: &str = "mean_exchanges";

#[derive(Clone, Debug)]
pub struct Tuning {
    pub found: bool,
    /// The amendment that was found, or else the nearest, each with the value that it replaces.
    pub changes: Vec<(Override, Option<serde_json::Value>)>,
    pub figures: Vec<Figure>,
    /// How many amendments there are, and how many had to be tried.
    pub amendments: usize,
    pub tried: usize,
    pub sampling: Option<Confirmation>,
}

/// A target, and where its figure stands without and with the amendment.
#[derive(Clone, Debug)]
pub struct Figure {
    pub name: String,
    pub target: Target,
    pub is_chance: bool,
    pub before: Interval,
    pub after: Interval,
}

#[derive(Clone, Copy, Debug)]
pub struct Confirmation {
    pub seed: u64,
    pub search_trials: u64,
    /// The fresh trials that the figures come from.
    pub trials: u64,
    /// Amendments that passed the search and then failed on fresh trials.
    pub turned_down: u64,
}

/// How far some figures are from their targets. 0 if all are met.
fn miss(targets: &[Target], figures: &[Interval]) -> f64 {
    targets.iter().zip(figures).map(|(target, figure)| target.miss(figure.estimate)).sum()
}

/// The amendment that has come nearest so far, and how near.
struct Nearest(usize, f64);

impl Nearest {
    fn offer(&mut self, amendment: usize, miss: f64) {
        if miss < self.1 {
            *self = Self(amendment, miss);
        }
    }
}

impl Tuning {
    /// Searches exactly. `draft` is a duel.
    pub fn of_duel(
        draft: &Draft,
        sweep: &Sweep,
        targets: &[Target],
        control: &Control,
    ) -> Result<Self, Problems> {
        const AT_ONCE: usize = 4_096;
        let names: Vec<&str> = Outcome::words().chain([MEAN_EXCHANGES]).collect();
        let find = |Target { name, .. }: &Target| {
            let found = names.iter().position(|known| known.eq_ignore_ascii_case(name.text()));
            found.ok_or_else(|| {
                Problem::unknown(name, "figure of a duel:", name.text(), names.iter().copied())
            })
        };
        let places: Vec<usize> = targets.iter().map(find).collect::<Result<_, _>>()?;
        let amendments = checked(draft, sweep, control)?;
        let figures = |amendment: usize| {
            let duel = Duel::of(&draft.with(&amendments.overrides(amendment))?.check()?)?;
            let odds = solve(&duel).map_err(|problem| {
                problem.fix("tune a scenario of this fight, which is sampled")
            })?;
            let figure = |&place: &usize| {
                Outcome::ALL
                    .get(place)
                    .map_or(odds.mean_exchanges.unwrap_or(f64::NAN), |&outcome| odds.of(outcome))
            };
            Ok::<_, Problems>(places.iter().map(figure).map(Interval::exactly).collect::<Vec<_>>())
        };
        let (mut nearest, mut done) = (Nearest(0, f64::INFINITY), 0);
        while nearest.1 > 0.0 && done < amendments.len() {
            let block = (done + 16).min(AT_ONCE).min(amendments.len() - done);
            let misses = every_cell(block, control, |at| Ok(miss(targets, &figures(done + at)?)))?;
            (done..).zip(misses).for_each(|(amendment, miss)| nearest.offer(amendment, miss));
            done += block;
        }
        let kinds =
            places.iter().map(|&place| (names[place].to_owned(), place < Outcome::ALL.len()));
        Ok(Self::new(
            &amendments,
            &nearest,
            Figure::all(targets, kinds, figures(0)?, figures(nearest.0)?),
            None,
        ))
    }

    /// Searches by Monte Carlo, with `trials` trials of shared luck for each amendment.
    pub fn of_scenario(
        draft: &Draft,
        sweep: &Sweep,
        targets: &[Target],
        (seed, trials): (u64, u64),
        control: &Control,
    ) -> Result<Self, Problems> {
        let study = |overrides: &[Override]| {
            Study::new(draft.with(overrides)?, Sweep::default(), false, control, |_| Ok(seed))
        };
        let heading = study(&[])?.heading().clone();
        let places: Vec<usize> = targets
            .iter()
            .map(|target| find_measure(&heading, &target.name))
            .collect::<Result<_, _>>()?;
        let amendments = checked(draft, sweep, control)?;
        let figures = |amendment: usize, trials| {
            let findings = study(&amendments.overrides(amendment))?.play(trials, control)?;
            Ok::<_, Problems>(
                places
                    .iter()
                    .map(|&place| findings.sampled.cells[0].measures[place].interval())
                    .collect::<Vec<_>>(),
            )
        };
        // No run of fresh trials is used twice, so a lucky one cannot pass a second amendment.
        let fresh = |run: u64| {
            1 + trials + run * CONFIRMATION * trials..1 + trials + (run + 1) * CONFIRMATION * trials
        };
        let (mut nearest, mut turned_down, mut confirmed) = (Nearest(0, f64::INFINITY), 0, None);
        for amendment in 0..amendments.len() {
            let searched = miss(targets, &figures(amendment, 1..1 + trials)?);
            if searched != 0.0 {
                nearest.offer(amendment, searched);
                continue;
            }
            let found = figures(amendment, fresh(turned_down))?;
            nearest.offer(amendment, miss(targets, &found));
            if nearest.1 == 0.0 {
                confirmed = Some(found);
                break;
            }
            turned_down += 1;
        }
        let after = confirmed.map_or_else(|| figures(nearest.0, fresh(turned_down)), Ok)?;
        let kinds = places.iter().map(|&place| heading.measures[place].clone());
        let figures = Figure::all(targets, kinds, figures(0, fresh(turned_down))?, after);
        let confirmation = Confirmation {
            seed,
            search_trials: trials,
            trials: CONFIRMATION * trials,
            turned_down,
        };
        Ok(Self::new(&amendments, &nearest, figures, Some(confirmation)))
    }

    fn new(
        amendments: &Amendments<'_>,
        &Nearest(amendment, miss): &Nearest,
        figures: Vec<Figure>,
        sampling: Option<Confirmation>,
    ) -> Self {
        let (found, count) = (miss == 0.0, amendments.len());
        let tried = if found { amendment + 1 } else { count };
        Self {
            found,
            changes: amendments.changes(amendment).collect(),
            figures,
            amendments: count,
            tried,
            sampling,
        }
    }
}

impl Figure {
    pub fn is_met(&self) -> bool {
        self.target.miss(self.after.estimate) == 0.0
    }

    fn all(
        targets: &[Target],
        kinds: impl Iterator<Item = (String, bool)>,
        before: Vec<Interval>,
        after: Vec<Interval>,
    ) -> Vec<Self> {
        let parts = targets.iter().cloned().zip(kinds).zip(before.into_iter().zip(after));
        parts
            .map(|((target, (name, is_chance)), (before, after))| Self {
                name,
                target,
                is_chance,
                before,
                after,
            })
            .collect()
    }
}

/// The amendments, once every one of them is known to make a valid scenario.
fn checked<'a>(
    draft: &Draft,
    sweep: &'a Sweep,
    control: &Control,
) -> Result<Amendments<'a>, Problems> {
    refuse_varied_seed(sweep)?;
    let amendments = Amendments::new(draft, sweep)?;
    every_cell(amendments.len(), control, |amendment| {
        draft.with(&amendments.overrides(amendment))?.check().map(drop)
    })?;
    Ok(amendments)
}
