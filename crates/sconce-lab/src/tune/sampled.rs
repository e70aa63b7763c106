//! Tunes a scenario by Monte Carlo, and confirms the answer on fresh trials.

use std::ops::Range;

use sconce_scenario::{Draft, Problems, Sweep};

use super::amendments::Amendments;
use super::target::Target;
use super::tuning::{Confirmation, Figure, Standing, Tuning, has_objective};
use crate::Control;
use crate::sim::{Cell, Study, find_measure};

/// A winner is confirmed on this many times the trials of the search.
const CONFIRMATION: u64 = 4;

struct Search<'a> {
    draft: &'a Draft,
    amendments: &'a Amendments<'a>,
    targets: &'a [Target],
    /// The measure of each target.
    places: Vec<usize>,
    sampling: Confirmation,
    control: &'a Control,
    best: Standing,
    /// The fresh trials without and with the amendment that has passed on them.
    confirmed: Option<Vec<Cell>>,
}

impl Tuning {
    /// Searches with `trials` trials of shared luck for each amendment.
    pub fn of_scenario(
        draft: &Draft,
        sweep: &Sweep,
        targets: &[Target],
        (seed, trials): (u64, u64),
        control: &Control,
    ) -> Result<Self, Problems> {
        let unamended = Study::new(draft.clone(), Sweep::default(), false, control, |_| Ok(seed))?;
        let heading = unamended.heading();
        let places = targets.iter().map(|target| find_measure(heading, &target.name));
        let places = places.collect::<Result<_, _>>()?;
        let amendments = &Amendments::new(draft, sweep)?;
        let sampling = Confirmation {
            seed,
            search_trials: trials,
            trials: CONFIRMATION * trials,
            turned_down: 0,
            played: 0,
        };
        let (best, confirmed) = (Standing::WORST, None);
        let mut search =
            Search { draft, amendments, targets, places, sampling, control, best, confirmed };
        search.run()?;
        let cells = match search.confirmed.take() {
            Some(cells) => cells,
            None => search.on_fresh_trials(search.best.amendment)?,
        };
        let (before, after) = (&cells[0], &cells[cells.len() - 1]);
        let figure = |(target, &place): (&Target, &usize)| Figure {
            name: heading.measures[place].0.clone(),
            target: target.clone(),
            is_chance: heading.measures[place].1,
            before: before.measures[place].interval(),
            after: after.measures[place].interval(),
            difference: after.measures[place].difference(cells.len() - 1),
            values: Some([before, after].map(|cell| cell.measures[place].values())),
        };
        let figures = targets.iter().zip(&search.places).map(figure).collect();
        Ok(Self::new(amendments, search.best, figures, Some(search.sampling)))
    }
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Problems> {
        let mut passed = Vec::new();
        for amendment in 0..self.amendments.len() {
            let cells = self.play(&[amendment], 1..1 + self.sampling.search_trials)?;
            let standing = self.standing(amendment, &cells[0]);
            if standing.miss != 0.0 {
                self.best.offer(standing);
            } else if has_objective(self.targets) {
                passed.push(standing);
            } else if self.confirm(amendment)? {
                return Ok(());
            }
        }
        passed.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        for standing in passed {
            if self.confirm(standing.amendment)? {
                break;
            }
        }
        Ok(())
    }

    fn confirm(&mut self, amendment: usize) -> Result<bool, Problems> {
        let cells = self.on_fresh_trials(amendment)?;
        self.best.offer(self.standing(amendment, &cells[cells.len() - 1]));
        let passes = self.best.miss == 0.0;
        self.sampling.turned_down += u64::from(!passes);
        self.confirmed = passes.then_some(cells);
        Ok(passes)
    }

    /// A cell without the amendment, and one with it unless it changes nothing. No run of fresh
    /// trials is used twice, so a lucky one cannot pass a second amendment.
    fn on_fresh_trials(&mut self, amendment: usize) -> Result<Vec<Cell>, Problems> {
        let Confirmation { search_trials, trials, turned_down, .. } = self.sampling;
        let first = 1 + search_trials + turned_down * trials;
        self.play(&[0, amendment][usize::from(amendment == 0)..], first..first + trials)
    }

    fn play(&mut self, amendments: &[usize], trials: Range<u64>) -> Result<Vec<Cell>, Problems> {
        self.sampling.played += amendments.len() as u64 * (trials.end - trials.start);
        let drafts = amendments.iter().map(|&it| self.draft.with(&self.amendments.overrides(it)));
        let drafts = drafts.collect::<Result<_, _>>()?;
        let study = Study::of_drafts(drafts, false, self.sampling.seed, self.control)?;
        Ok(study.play(trials, self.control)?.sampled.cells)
    }

    fn standing(&self, amendment: usize, cell: &Cell) -> Standing {
        let figures = self.places.iter().map(|&place| cell.measures[place].interval().estimate);
        Standing::of(amendment, self.targets, &figures.collect::<Vec<_>>())
    }
}
