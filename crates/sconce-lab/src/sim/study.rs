//! A scenario in each of some cells, checked and ready to be played.

use std::ops::Range;
use std::sync::Arc;

use sconce_rules::{grouped, limits};
use sconce_scenario::{Draft, Problem, Problems, Scenario, Sweep};
use sconce_world::Position;
use sha2::{Digest, Sha256};

use super::accounts::Accounts;
use super::findings::Findings;
use super::heading::{Heading, labels_of, measures_of};
use super::measured::Cell;
use super::recall::Recall;
use super::trials::{Extras, LARGE, Trials, grain, size_of};
use crate::cells::{add_warnings, check_every_cell, interrupted, refuse_varied_seed};
use crate::refused::Suspects;
use crate::sampling::{Experiment, Grain, Halt, Piece, in_pieces};
use crate::{Control, Goal, Sampled};

/// The most points of all the curves of a study together.
const MOST_POINTS: u64 = 2_000_000;
const KEPT_CELLS: usize = 256;

/// Is offered a result so far, which is made only if it asks.
pub type Show<'a, T> = &'a dyn Fn(&dyn Fn() -> T);

/// Makes the scenario of a cell.
type Maker = Box<dyn Fn(usize) -> Result<Scenario, Problems> + Send + Sync>;

pub struct Study {
    /// What the cells are variants of.
    pub(super) draft: Draft,
    make: Maker,
    cells: usize,
    heading: Heading,
    /// The scenarios of the first cells. Others are made again when their turn comes.
    kept: Vec<Arc<Scenario>>,
    /// The size of the largest cell.
    size: usize,
    recall: Recall,
    /// Where every trial begins, if not at the start of the game.
    pub(crate) start: Option<Arc<Position>>,
}

impl Study {
    /// `seed` is given the file's own seed, and chooses. `over_time` records every period too.
    pub fn new(
        draft: Draft,
        sweep: Sweep,
        over_time: bool,
        control: &Control,
        seed: impl FnOnce(Option<u64>) -> Result<u64, Problem>,
    ) -> Result<Self, Problems> {
        refuse_varied_seed(&sweep)?;
        let (flags, cells, base) = (sweep.flags(), sweep.cells(), draft.clone());
        let make = move |cell| base.with(&sweep.settings(cell))?.check();
        let mut study = Self::of_variants(draft, cells, make, over_time, control, seed)?;
        study.heading.sweep = flags;
        Ok(study)
    }

    /// A study with a cell for each of `drafts`, of which there must be some.
    pub(crate) fn of_drafts(
        drafts: Vec<Draft>,
        over_time: bool,
        seed: u64,
        control: &Control,
    ) -> Result<Self, Problems> {
        let (first, cells) = (drafts[0].clone(), drafts.len());
        let make = move |cell: usize| drafts[cell].check();
        Self::of_variants(first, cells, make, over_time, control, |_| Ok(seed))
    }

    /// A study whose cells are not those of a sweep. It cannot be stored.
    pub(crate) fn of_variants(
        draft: Draft,
        cells: usize,
        make: impl Fn(usize) -> Result<Scenario, Problems> + Send + Sync + 'static,
        over_time: bool,
        control: &Control,
        seed: impl FnOnce(Option<u64>) -> Result<u64, Problem>,
    ) -> Result<Self, Problems> {
        let first = Arc::new(make(0)?);
        let heading = Heading {
            title: first.title.clone(),
            fingerprint: fingerprint(&draft),
            seed: seed(first.seed)?,
            sweep: Vec::new(),
            measures: measures_of(&first),
            labels: labels_of(&first),
            over_time,
            explains: false,
            sets: Some(draft.sets().to_vec()),
            warnings: first.warnings_in_brief(),
        };
        let kept_cells = KEPT_CELLS.min(LARGE.div_ceil(first.cohorts.len().max(1)));
        let (make, recall) = (Box::new(make), Recall::new(0..0));
        let mut study =
            Self { draft, make, cells, heading, kept: vec![first], size: 0, recall, start: None };
        let checked = check_every_cell(cells, control, |cell| {
            let scenario = study.scenario(cell)?;
            study.check(&scenario)?;
            let mut warnings = scenario.warnings_in_brief();
            warnings.retain(|warning| !study.heading.warnings.contains(warning));
            Ok((size_of(&scenario), (cell < kept_cells).then_some(scenario), warnings))
        })?;
        study.size = checked.iter().map(|cell| cell.0).max().unwrap_or(0);
        study.kept.clear();
        for (_, kept, warnings) in checked {
            study.kept.extend(kept);
            add_warnings(&mut study.heading.warnings, warnings);
        }
        Ok(study)
    }

    fn scenario(&self, cell: usize) -> Result<Arc<Scenario>, Problems> {
        self.kept.get(cell).cloned().map_or_else(|| (self.make)(cell).map(Arc::new), Ok)
    }

    fn check(&self, scenario: &Scenario) -> Result<(), Problem> {
        if measures_of(scenario) != self.heading.measures {
            let cause =
                "the cells of this study have different measures, so they cannot be compared";
            return Err(Problem::new(cause)
                .fix("keep each measure's name and type the same in all of them"));
        }
        let periods = scenario.script.iter().map(|statement| u64::from(statement.most_periods()));
        let periods = 1 + periods.sum::<u64>();
        let points = periods.saturating_mul((self.cells * scenario.measures.len().max(1)) as u64);
        if self.heading.over_time && points > MOST_POINTS {
            let what = "points over time (periods × measures × cells)";
            return Err(Problem::past_limit(what, MOST_POINTS).fix(format!(
                "the script can last {} periods: shorten it, or bound `settle`",
                grouped(periods)
            )));
        }
        Ok(())
    }

    /// The same study, which keeps accounts if it `explains`.
    #[must_use]
    pub fn explaining(mut self, explains: bool) -> Self {
        self.heading.explains = explains;
        self
    }

    /// The accounts of some trials of one cell, whether or not the study keeps them.
    pub(crate) fn accounts(
        &self,
        cell: usize,
        trials: Range<u64>,
        control: &Control,
    ) -> Result<Accounts, Problems> {
        let (scenario, seed) = (&self.scenario(cell)?, self.heading.seed);
        let pieces = in_pieces(0..1, trials, &self.grain(), control, |_, numbers| {
            let mut accounts = Accounts::default();
            let extras = Extras { accounts: Some(&mut accounts), ..Extras::default() };
            Trials { scenario, seed, numbers, control }.play(extras, |_, _, _| {})?;
            Ok(accounts)
        });
        let mut accounts = Accounts::default();
        pieces
            .map_err(Halt::into_problems)?
            .iter()
            .flatten()
            .for_each(|piece| accounts.merge(piece));
        Ok(accounts)
    }

    pub fn heading(&self) -> &Heading {
        &self.heading
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    /// Findings of no trials yet, for those from `first_trial` on in some of the cells.
    pub fn blank(&self, first_trial: u64, cells: Range<usize>) -> Findings {
        let sampled = Sampled::blank(first_trial, cells, Cell::blank(&self.heading));
        Findings { heading: self.heading.clone(), sampled }
    }

    /// Adds trials to `findings` up to the `goal`, and tells whether it was reached.
    pub fn play_on(
        &self,
        findings: &mut Findings,
        goal: Goal,
        control: &Control,
    ) -> Result<bool, Problems> {
        self.play_on_showing(findings, goal, control, &|_| {})
    }

    /// The same, offering `show` the findings so far whenever they have grown.
    pub fn play_on_showing(
        &self,
        findings: &mut Findings,
        goal: Goal,
        control: &Control,
        show: Show<'_, Findings>,
    ) -> Result<bool, Problems> {
        findings.sampled.play_on(self, goal, control, |sampled| {
            if sampled.unfinished.is_none() {
                show(&|| Findings { heading: self.heading.clone(), sampled: sampled.clone() });
            }
            Ok(())
        })
    }

    /// The findings of `trials` in every cell, or an error if the work is stopped.
    pub fn play(&self, trials: Range<u64>, control: &Control) -> Result<Findings, Problems> {
        let findings = self.play_some(trials.clone(), control)?;
        let is_whole = findings.sampled.trials == trials.end - trials.start;
        if is_whole { Ok(findings) } else { Err(interrupted().into()) }
    }

    /// The same, but if the work is stopped, the findings of the first trials, unless those are too few.
    pub(crate) fn play_some(
        &self,
        trials: Range<u64>,
        control: &Control,
    ) -> Result<Findings, Problems> {
        if trials.end - 1 > limits::TRIALS {
            return Err(Problem::past_limit("trials", limits::TRIALS).fix("ask for fewer").into());
        }
        let (mut findings, goal) =
            (self.blank(trials.start, 0..self.cells), Goal::Trials(trials.end - trials.start));
        match self.play_on(&mut findings, goal, control)? || findings.sampled.trials > 1 {
            true => Ok(findings),
            false => Err(interrupted().into()),
        }
    }

    /// Chooses the measures that [`Study::values`] gives. From now on they are kept while they fit.
    pub fn keep_values(&mut self, measures: Range<usize>) {
        self.recall = Recall::new(measures);
    }

    /// The chosen measures in one cell, trial after trial. Those not kept are played again.
    pub fn values(
        &self,
        cell: usize,
        trials: Range<u64>,
        control: &Control,
    ) -> Result<Vec<f64>, Problems> {
        if let Some(values) = self.recall.get(cell, trials.clone()) {
            return Ok(values);
        }
        let (scenario, seed) = (&self.scenario(cell)?, self.heading.seed);
        let pieces = in_pieces(0..1, trials, &self.grain(), control, |_, numbers| {
            Trials { scenario, seed, numbers, control }.values(self.recall.measures.clone())
        });
        Ok(pieces.map_err(Halt::into_problems)?.concat().concat())
    }
}

impl Experiment for Study {
    type Record = f64;
    type Totals = Cell;

    fn grain(&self) -> Grain {
        grain(self.size, self.heading.measures.len())
    }

    fn play(&self, cell: usize, piece: Piece<'_, f64>) -> Result<Cell, Halt> {
        let Piece { trials: numbers, baseline, mut records, control } = piece;
        let (scenario, first) = (&self.scenario(cell)?, numbers.start);
        let mut kept = self.recall.has_room(numbers.end - first).then(Vec::new);
        let mut totals = Cell::blank(&self.heading);
        let mut timelines = std::mem::take(&mut totals.timelines);
        let trials = Trials { scenario, seed: self.heading.seed, numbers, control };
        let (mut accounts, mut suspects) = (Accounts::default(), Suspects::new(&scenario.script));
        let extras = Extras {
            suspects: Some(&mut suspects),
            start: self.start.as_ref(),
            timelines: &mut timelines,
            accounts: self.heading.explains.then_some(&mut accounts),
        };
        trials.play(extras, |trial, tally, values| {
            let paired = baseline.map(|all| &all[(trial - first) as usize * values.len()..]);
            totals.add(trial, tally, values, paired);
            records.iter_mut().for_each(|records| records.extend(values));
            kept.iter_mut().for_each(|kept| kept.extend(&values[self.recall.measures.clone()]));
        })?;
        kept.into_iter().for_each(|kept| self.recall.keep(cell, first, kept));
        Ok(Cell { timelines, accounts, refused: suspects.into_lines(&scenario.script), ..totals })
    }

    fn take_kept(&self, cell: usize, first_trial: u64) -> Vec<f64> {
        self.recall.take(cell, first_trial)
    }

    fn keep(&self, cell: usize, first_trial: u64, values: Vec<f64>) {
        if !values.is_empty() {
            self.recall.keep(cell, first_trial, values);
        }
    }
}

fn fingerprint(draft: &Draft) -> [u8; 32] {
    let mut hasher = Sha256::new();
    draft.describe(&mut |bytes| hasher.update(bytes));
    hasher.finalize().into()
}
