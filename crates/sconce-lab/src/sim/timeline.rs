//! A measure at each period: its value once the script has acted, and before the policies do.

use sconce_scenario::Measure;
use sconce_world::Game;

use crate::stats::{Interval, Moments, Proportion};

/// For each period, the values of the trials that went on, and of those that ended in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline(pub(super) Vec<[Moments; 2]>);

impl Timeline {
    fn add(&mut self, period: u32, is_last: bool, value: f64) {
        self.reach(period as usize);
        self.0[period as usize - 1][usize::from(is_last)].add(value);
    }

    fn reach(&mut self, periods: usize) {
        self.0.resize_with(self.0.len().max(periods), Default::default);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.reach(other.0.len());
        self.0
            .iter_mut()
            .flatten()
            .zip(other.0.iter().flatten())
            .for_each(|(sum, more)| sum.merge(more));
    }

    /// How many trials gave a value in each period from 1.
    pub fn values(&self) -> impl Iterator<Item = u64> {
        self.0.iter().scan(0_u64, |ended, [going_on, ending]| {
            *ended = ended.saturating_add(ending.count);
            Some(ended.saturating_add(going_on.count))
        })
    }

    /// The estimate in each period from 1. A trial that has ended keeps its last value, so the
    /// curve is never one of survivors only, and it ends at the measure itself.
    pub fn curve(&self, is_flag: bool) -> impl Iterator<Item = Interval> {
        self.0.iter().scan(Moments::default(), move |ended, [going_on, ending]| {
            ended.merge(ending);
            let mut all = ended.clone();
            all.merge(going_on);
            let count = (all.mean() * all.count as f64).round() as u64;
            Some(if is_flag { Proportion::of(count, all.count).interval() } else { all.interval() })
        })
    }
}

/// What has just been played.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum After {
    Statement,
    Period,
}

/// A trial as it was last seen.
#[derive(Default)]
struct Seen {
    period: u32,
    has_ended: bool,
    values: Vec<f64>,
}

/// Follows the trials of one world.
pub(super) struct Recorder<'a> {
    timelines: &'a mut [Timeline],
    latest: Vec<Seen>,
}

impl<'a> Recorder<'a> {
    pub fn new(timelines: &'a mut [Timeline]) -> Self {
        Self { timelines, latest: Vec::new() }
    }

    /// Must be called at the start, and after every statement and period.
    pub fn look(&mut self, game: &mut Game, measures: &[Measure], after: After) {
        game.each_trial(|at, house| {
            self.latest.resize_with(self.latest.len().max(at + 1), Default::default);
            let seen = &mut self.latest[at];
            // A game that ends within a period opens no other, but what that period brought still
            // belongs to the next point.
            let has_played = after == After::Period && !seen.has_ended;
            let period = house.period().max(seen.period + u32::from(has_played));
            if period > seen.period {
                self.timelines
                    .iter_mut()
                    .zip(&seen.values)
                    .for_each(|(timeline, &value)| timeline.add(seen.period, false, value));
            }
            (seen.period, seen.has_ended) = (period, house.has_ended());
            seen.values.clear();
            seen.values.extend(measures.iter().map(|measure| house.measure(measure)));
        });
    }

    pub fn finish(self) {
        for Seen { period, values, .. } in self.latest {
            self.timelines
                .iter_mut()
                .zip(values)
                .for_each(|(timeline, value)| timeline.add(period, true, value));
        }
    }
}
