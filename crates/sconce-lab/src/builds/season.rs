//! Ranks builds by a measure of a scenario, where Abilities that do nothing in a duel can count.

use sconce_scenario::{Directory, Draft, Place, Problems, Source};

use crate::build::Build;
use crate::sampling::batches;
use crate::sim::{Cell, Heading, Measured, Study, find_measure};
use crate::stats::{Interval, widening};
use crate::{Control, Direction, Subject};

#[derive(Clone, Debug)]
pub struct Question {
    /// The player, group or member of a group that takes each build in turn.
    pub player: String,
    /// Whether only the first of a group takes it, and not all of them.
    pub alone: bool,
    /// The name of a measure, or an expression.
    pub measure: String,
    pub lower_is_better: bool,
    pub level: u32,
    pub trials: u64,
}

#[derive(Clone, Debug)]
pub struct Season {
    pub question: Question,
    pub subject: Subject,
    pub heading: Heading,
    pub names: Directory,
    /// The place of the measure in the heading.
    pub measure: usize,
    /// The best first.
    pub entrants: Vec<Entrant>,
    /// Whether the work was stopped. The question then has the trials that were played.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub build: Build,
    pub interval: Interval,
    /// Its paired difference from the best, in an interval that allows for the number of builds.
    pub behind: Interval,
    pub cell: Cell,
}

impl Entrant {
    /// Whether the trials fail to tell it from the best.
    pub fn is_level_with_best(&self) -> bool {
        !(self.behind.low > 0.0 || self.behind.high < 0.0)
    }
}

impl Season {
    /// `seed` is given the file's own seed, and chooses.
    pub fn new(
        draft: &Draft,
        mut question: Question,
        seed: impl FnOnce(Option<u64>) -> u64,
        control: &Control,
    ) -> Result<Self, Problems> {
        let scenario = draft.check()?;
        let subject = Subject::find(&scenario, &question.player, question.alone)?;
        let (draft, measure) = subject.judged_by(draft, "--measure", &question.measure)?;
        let builds = Build::all(&scenario, question.level)?;
        let keys = |build: &Build| {
            let abilities = build.in_full(&scenario).to_toml(&scenario.names);
            [format!("level={}", question.level), format!("abilities={abilities}")]
        };
        let keys: Vec<_> = builds.iter().map(keys).collect();
        let (taker, base) = (subject.clone(), draft.clone());
        let make = move |build: usize| taker.given(&base, &keys[build]);
        let mut study =
            Study::of_variants(draft, builds.len(), make, false, control, |it| Ok(seed(it)))?;
        let measure =
            find_measure(study.heading(), &Place::whole(&Source::new("--measure", measure)))?;
        study.keep_values(measure..measure + 1);
        let findings = study.play_some(1..1 + question.trials, control)?;
        let is_partial = findings.sampled.trials < question.trials;
        question.trials = findings.sampled.trials;

        let direction =
            if question.lower_is_better { Direction::Minimize } else { Direction::Maximize };
        let intervals: Vec<Interval> =
            findings.sampled.cells.iter().map(|cell| cell.measures[measure].interval()).collect();
        let merit = |build: usize| direction.merit(intervals[build].estimate);
        let mut order: Vec<usize> = (0..builds.len()).collect();
        order.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        let is_flag = findings.heading.measures[measure].1;
        let paired = paired_with_first(&study, &order, is_flag, question.trials, control)?;
        // Luck has a say in which build is the best, so every pair of builds is a comparison.
        let pairs = (builds.len() * (builds.len() - 1) / 2) as u64;
        let values = findings.sampled.cells.iter().map(|cell| cell.measures[measure].values());
        let factor = widening(pairs, values.filter(|&values| values > 1).min().unwrap_or(0));
        let entrant = |(rank, (&build, paired)): (usize, (&usize, Measured))| Entrant {
            build: builds[build].clone(),
            interval: intervals[build],
            behind: paired.difference(rank).widened(factor),
            cell: findings.sampled.cells[build].clone(),
        };
        let entrants = order.iter().zip(paired).enumerate().map(entrant).collect();
        let (heading, names) = (findings.heading, scenario.names);
        Ok(Self { question, subject, heading, names, measure, entrants, is_partial })
    }
}

/// The kept measure in each of the cells in `order`, paired with the first of those.
fn paired_with_first(
    study: &Study,
    order: &[usize],
    is_flag: bool,
    trials: u64,
    control: &Control,
) -> Result<Vec<Measured>, Problems> {
    let mut paired = vec![Measured::blank(is_flag); order.len()];
    for run in batches(1..1 + trials, 1 << 20) {
        let first = study.values(order[0], run.clone(), control)?;
        for (&cell, measured) in order.iter().zip(&mut paired).skip(1) {
            let values = study.values(cell, run.clone(), control)?;
            for (trial, (value, &first)) in run.clone().zip(values.into_iter().zip(&first)) {
                measured.add(trial, value, Some(first));
            }
        }
    }
    Ok(paired)
}
