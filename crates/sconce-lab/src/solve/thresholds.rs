//! A play with many decisions as a small grid: how high one number must be for the pick to change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::facts::Fact;

/// A grid has about so many rows and columns.
const SIDE: f64 = 10.0;
/// At least this share of its cells must have the change.
const LEAST_SHARE: f64 = 0.15;

/// A cell may give the wrong pick for this share of the decisions that the play can meet in it.
const MOST_ASTRAY: f64 = 0.25;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// The place among the facts of the number, and the labels of the picks below it and from it on.
    pub fact: usize,
    pub picks: [u32; 2],
    /// The places of up to two other facts, with the values of each that are shown.
    pub axes: Vec<(usize, Vec<f64>)>,
    /// By the places among those values. A cell that the game cannot reach is left out.
    pub cells: BTreeMap<Vec<usize>, Switch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Switch {
    At(f64),
    /// The first pick is made throughout, or the second is made from the lowest value on.
    Never,
    Always,
    /// Some other pick comes first, or the picks change back.
    Otherwise,
}

impl Thresholds {
    /// The grid with the most changes, if any sums the play up. `picks` has the label for each value of the
    /// facts, unless the play mixes there, and whether the play can come there.
    pub(super) fn of(facts: &[Fact], picks: &[(Option<u32>, bool)]) -> Option<Self> {
        facts.iter().all(|fact| fact.words.is_empty()).then_some(())?;
        let is_implied = |flag: &Fact| {
            flag.is_flag && facts.iter().any(|number| !number.is_flag && settles(number, flag))
        };
        let needed = Vec::from_iter((0..facts.len()).filter(|&at| !is_implied(&facts[at])));
        (needed.len() <= 3).then_some(())?;
        let shown: Vec<_> =
            needed.iter().map(|&at| (at, round_values(&facts[at].values))).collect();
        let numbers = needed.iter().rev().filter(|&&at| !facts[at].is_flag);
        let tried = numbers.filter_map(|&at| Self::along(at, facts, &shown, picks));
        // A rule about a number of one's own is the easier to follow.
        let is_own = |grid: &Self| !facts[grid.fact].text.contains('.');
        let good = tried.filter(|it| it.share() >= LEAST_SHARE);
        good.max_by(|a, b| is_own(a).cmp(&is_own(b)).then(a.share().total_cmp(&b.share())))
    }

    fn share(&self) -> f64 {
        let count = |test: fn(&&Switch) -> bool| self.cells.values().filter(test).count() as f64;
        (count(|it| matches!(it, Switch::At(_))) - 2.0 * count(|it| **it == Switch::Otherwise))
            / self.cells.len() as f64
    }

    fn along(
        fact: usize,
        facts: &[Fact],
        shown: &[(usize, Vec<f64>)],
        picks: &[(Option<u32>, bool)],
    ) -> Option<Self> {
        let axes: Vec<_> = shown.iter().filter(|axis| axis.0 != fact).cloned().collect();
        let mut lines = BTreeMap::<Vec<usize>, Vec<(f64, Option<u32>, bool)>>::new();
        for (place, &(pick, is_met)) in picks.iter().enumerate() {
            let cell = axes
                .iter()
                .map(|(at, values)| values.iter().position(|&it| it == facts[*at].values[place]));
            if cell.clone().all(|it| it.is_some()) {
                lines.entry(cell.flatten().collect()).or_default().push((
                    facts[fact].values[place],
                    pick,
                    is_met,
                ));
            }
        }
        let mut changes = Vec::<([u32; 2], usize)>::new();
        for line in lines.values_mut() {
            line.sort_by(|a, b| a.0.total_cmp(&b.0));
            let next = line.iter().find(|it| it.1 != line[0].1);
            let (Some(below), Some(&(_, Some(above), _))) = (line[0].1, next) else { continue };
            match changes.iter_mut().find(|it| it.0 == [below, above]) {
                Some(change) => change.1 += 1,
                None => changes.push(([below, above], 1)),
            }
        }
        let picks = changes.into_iter().max_by_key(|it| it.1)?.0;
        let switch = |line: Vec<(f64, Option<u32>, bool)>| {
            let met = || line.iter().filter(|it| it.2);
            let holds_from = |least: f64| {
                let astray = met().filter(|it| it.1 != Some(picks[usize::from(it.0 >= least)]));
                astray.count() as f64 <= MOST_ASTRAY * met().count() as f64
            };
            match (line[0].1, line.iter().find(|it| it.1 != line[0].1)) {
                (first, None) if first == Some(picks[0]) => Switch::Never,
                (first, None) if first == Some(picks[1]) => Switch::Always,
                (first, Some(&(value, second, _)))
                    if [first, second] == picks.map(Some) && value > line[0].0 =>
                {
                    let tried = [(value, Switch::At(value)), (f64::INFINITY, Switch::Never)];
                    tried
                        .into_iter()
                        .find(|it| holds_from(it.0))
                        .map_or(Switch::Otherwise, |it| it.1)
                }
                _ => Switch::Otherwise,
            }
        };
        Some(Self {
            fact,
            picks,
            axes,
            cells: lines.into_iter().map(|(cell, line)| (cell, switch(line))).collect(),
        })
    }
}

/// Whether each value of one fact goes with only one value of another.
fn settles(one: &Fact, other: &Fact) -> bool {
    let mut known = BTreeMap::new();
    let mut pairs = one.values.iter().zip(&other.values);
    pairs.all(|(own, &value)| *known.entry(own.to_bits()).or_insert(value) == value)
}

/// All of a few values, or those of many that are round.
fn round_values(values: &[f64]) -> Vec<f64> {
    let mut all = Vec::from_iter(
        values
            .iter()
            .map(|it| it.to_bits())
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .map(f64::from_bits),
    );
    all.sort_by(f64::total_cmp);
    let least_step = (all[all.len() - 1] - all[0]) / (1.2 * SIDE);
    let steps = (0..18).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
    if let Some(step) =
        steps.into_iter().find(|&step| step >= least_step).filter(|_| all.len() as f64 > 1.5 * SIDE)
    {
        all.retain(|value| value % step == 0.0);
    }
    all
}
