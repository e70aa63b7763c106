//! The whole distribution of a measure, as a chart and a table.

use super::page::in_full;
use crate::figures::{chance, rough};
use crate::page::{Block, Table};
use crate::reports::bins::histogram;

const MOST_ROWS: usize = 60;
/// A tail with less chance than this is left out of the chart.
const UNSEEN: f64 = 1e-5;
/// A table of many values has those at which so much of the chance has been passed.
const SHARES: [f64; 13] =
    [0.001, 0.01, 0.05, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.95, 0.99, 0.999];

/// `distribution` has values in rising order, each with its chance.
pub(super) fn blocks(name: &str, distribution: &[(f64, f64)]) -> Vec<Block> {
    let sums = |chances: &mut dyn Iterator<Item = &(f64, f64)>| {
        Vec::from_iter(chances.scan(0.0, |sum, it| {
            *sum += it.1;
            Some(*sum)
        }))
    };
    let (at_most, mut at_least) =
        (sums(&mut distribution.iter()), sums(&mut distribution.iter().rev()));
    at_least.reverse();
    let Some(&whole) = at_most.last() else { return Vec::new() };
    let seen = match distribution.len() > MOST_ROWS {
        true => {
            at_most.partition_point(|&it| it < UNSEEN * whole)
                ..at_least.partition_point(|&it| it >= UNSEEN * whole)
        }
        false => 0..distribution.len(),
    };
    let mean = distribution.iter().map(|it| it.0 * it.1).sum::<f64>() / whole;
    let deviation =
        (distribution.iter().map(|it| (it.0 - mean).powi(2) * it.1).sum::<f64>() / whole).sqrt();
    let mut shown = Vec::from_iter(seen.clone());
    if shown.len() > MOST_ROWS {
        shown =
            SHARES.iter().map(|share| at_most.partition_point(|&it| it < share * whole)).collect();
        shown.dedup();
    }
    let percent = |share: f64| chance(if share > 1.0 - 1e-13 { 1.0 } else { share }, 4);
    let row = |&at: &usize| {
        [in_full(distribution[at].0, false)]
            .into_iter()
            .chain([distribution[at].1, at_least[at], at_most[at]].map(percent))
            .collect()
    };
    let which = if shown.len() < distribution.len() { "Some values" } else { "Each value" };
    let title = format!(
        "{which} of {name}, whose mean is {} and standard deviation {}",
        rough(mean),
        rough(deviation)
    );
    let table = Table {
        rows: shown.iter().map(row).collect(),
        ..Table::new(title, 0, ["Value", "Exactly", "At least", "At most"])
    };
    histogram(format!("The distribution of {name}"), name, &distribution[seen])
        .into_iter()
        .chain([Block::Table(table)])
        .collect()
}
