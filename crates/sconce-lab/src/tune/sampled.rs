//! Tunes a scenario by Monte Carlo, and confirms the answer on fresh trials.

use std::ops::Range;

use sconce_scenario::{Draft, Problems, Sweep};

use super::amendments::Amendments;
use super::target::Target;
use super::tuning::{Confirmation, Figure, Standing, Tuning, has_objective};
use crate::Control;
use crate::sim::{Cell, Findings, Measured, Study, find_measure};
use crate::stats::widening;

/// The fresh trials after which an amendment is looked at, as multiples of those of the search.
const LOOKS: [u64; 4] = [4, 8, 16, 32];

struct Search<'a> {
    draft: &'a Draft,
    amendments: &'a Amendments<'a>,
    targets: &'a [Target],
    /// The measure of each target.
    places: Vec<usize>,
    sampling: Confirmation,
    control: &'a Control,
    /// No run of fresh trials is used twice, so a lucky one cannot pass a second amendment.
    first_unused: u64,
    /// How many amendments have had their first trials, and the best of those.
    tried: usize,
    nearest: Standing,
}

/// An amendment, with some fresh trials without it and then with it.
type Answer = (Standing, Findings);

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
        let sampling =
            Confirmation { seed, search_trials: trials, trials: 0, turned_down: 0, played: 0 };
        let (first_unused, tried, nearest) = (1 + trials, 0, Standing::WORST);
        let mut search = Search {
            draft,
            amendments,
            targets,
            places,
            sampling,
            control,
            first_unused,
            tried,
            nearest,
        };
        let answer = search.run();
        control.count_between(0, 0);
        let tried =
            (answer.is_err() && search.tried > 0 && control.is_stopped()).then_some(search.tried);
        let (best, findings) = if tried.is_some() { search.so_far() } else { answer }?;
        let cells = &findings.sampled.cells;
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
        let sampling = Some(Confirmation { trials: findings.sampled.trials, ..search.sampling });
        let tuning = Self::new(amendments, best, figures).stopped_after(tried);
        Ok(Self { sampling, findings: Some(findings), ..tuning })
    }
}

/// No change, and then the amendment unless it changes nothing.
fn with_no_change(amendment: usize) -> Vec<usize> {
    if amendment == 0 { vec![0] } else { vec![0, amendment] }
}

impl Search<'_> {
    fn run(&mut self) -> Result<Answer, Problems> {
        let mut hopeful = Vec::new();
        for amendment in 0..self.amendments.len() {
            let findings = self.play(&[amendment], 1..1 + self.sampling.search_trials)?;
            let cell = &findings.sampled.cells[0];
            let standing = self.standing(amendment, cell);
            // Only fresh trials can show that the targets are met.
            self.nearest.offer(Standing { miss: standing.miss.max(f64::MIN_POSITIVE), ..standing });
            self.tried += 1;
            if !self.figures(cell).all(|(target, it)| target.is_reached_by(it.interval())) {
                continue;
            }
            if has_objective(self.targets) {
                hopeful.push(standing);
            } else if let Some(answer) = self.confirm(amendment)? {
                return Ok(answer);
            }
        }
        hopeful.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        for (at, standing) in hopeful.iter().enumerate() {
            let Some(answer) = self.confirm(standing.amendment)? else { continue };
            let has_rival = hopeful[at + 1..].iter().any(|it| it.amendment == 0);
            if has_rival && !self.gains(&answer.1) {
                return Ok(self.confirm(0)?.unwrap_or(answer));
            }
            return Ok(answer);
        }
        Ok((self.nearest, self.beside_no_change(self.nearest.amendment, self.last_trials())?))
    }

    /// For a search that was stopped, its best amendment on as many fresh trials as a moment allows.
    fn so_far(&self) -> Result<Answer, Problems> {
        let grace = self.control.grace();
        let study = self.study(&with_no_change(self.nearest.amendment), &grace)?;
        Ok((self.nearest, study.play_some(self.last_trials(), &grace)?))
    }

    fn last_trials(&self) -> Range<u64> {
        self.first_unused..self.first_unused + LOOKS[0] * self.sampling.search_trials
    }

    /// Plays fresh trials until the amendment clearly meets every target, or seems not to.
    fn confirm(&mut self, amendment: usize) -> Result<Option<Answer>, Problems> {
        // These shares of the chance of a false answer add up to 1, however many are tried.
        let tried = self.sampling.turned_down + 1;
        let intervals = LOOKS.len() as u64 * tried * (tried + 1);
        let (first, mut fresh) = (self.first_unused, None::<Findings>);
        for look in LOOKS {
            let trials = self.first_unused..first + look * self.sampling.search_trials;
            self.first_unused = trials.end;
            let more = self.play(&[amendment], trials)?;
            match &mut fresh {
                Some(fresh) => fresh.join(more)?,
                None => fresh = Some(more),
            }
            let cell = &fresh.as_ref().expect("it has been played").sampled.cells[0];
            let standing = self.standing(amendment, cell);
            if standing.miss > 0.0 {
                break;
            }
            let is_clear = self.figures(cell).all(|(target, it)| {
                let interval = it.interval().widened(widening(intervals, it.values()));
                target.holds(interval, matches!(it, Measured::Flag(_)))
            });
            // The rules as they are get the benefit of the doubt.
            if is_clear || (amendment == 0 && Some(&look) == LOOKS.last()) {
                let findings = match fresh.filter(|_| amendment == 0) {
                    Some(findings) => findings,
                    None => self.beside_no_change(amendment, first..self.first_unused)?,
                };
                return Ok(Some((standing, findings)));
            }
        }
        self.sampling.turned_down += 1;
        Ok(None)
    }

    /// Whether the objective is clearly better in the second cell than in the first.
    fn gains(&self, findings: &Findings) -> bool {
        self.figures(&findings.sampled.cells[1]).any(|(target, measured)| {
            let change = measured.difference(1);
            target.direction.is_some_and(|it| it.merit(change.low).min(it.merit(change.high)) > 0.0)
        })
    }

    fn beside_no_change(
        &mut self,
        amendment: usize,
        trials: Range<u64>,
    ) -> Result<Findings, Problems> {
        self.play(&with_no_change(amendment), trials)
    }

    fn play(&mut self, amendments: &[usize], trials: Range<u64>) -> Result<Findings, Problems> {
        let untried = (self.amendments.len() - self.tried) as u64;
        let is_fresh = trials.start > 1;
        let later = (untried - u64::from(!is_fresh)).saturating_mul(self.sampling.search_trials);
        self.control.count_between(self.sampling.played, later);
        self.sampling.played += amendments.len() as u64 * (trials.end - trials.start);
        self.study(amendments, self.control)?.play(trials, self.control)
    }

    fn study(&self, amendments: &[usize], control: &Control) -> Result<Study, Problems> {
        let drafts = amendments.iter().map(|&it| self.draft.with(&self.amendments.overrides(it)));
        Study::of_drafts(drafts.collect::<Result<_, _>>()?, false, self.sampling.seed, control)
    }

    fn figures<'c>(&self, cell: &'c Cell) -> impl Iterator<Item = (&Target, &'c Measured)> {
        self.targets.iter().zip(self.places.iter().map(|&place| &cell.measures[place]))
    }

    fn standing(&self, amendment: usize, cell: &Cell) -> Standing {
        let figures = self.figures(cell).map(|(_, measured)| measured.interval().estimate);
        Standing::of(amendment, self.targets, &figures.collect::<Vec<_>>())
    }
}
