//! The chart of a measure from period to period.

use sconce_lab::sim::{Cell, Findings};

use crate::estimate::Estimate;
use crate::page::{Block, Chart, Plot, Series};

const MOST_CURVES: usize = 8;
const MOST_POINTS: usize = 500;

pub(in crate::reports) const NOTE: &str = "Over time, a period is read before its policies act, \
    once its exchanges and the script have had their turn. So what period 1 brings shows in period 2.";

/// `None` if the study did not follow its measures. `name_of` tells the cells apart.
pub(in crate::reports) fn chart(
    findings: &Findings,
    measure: usize,
    name_of: impl Fn(usize) -> String,
) -> Option<Block> {
    let (cells, name) = (&findings.sampled.cells, findings.heading.label(measure));
    let is_chance = &findings.heading.measures[measure].1;
    let series = |(at, cell): (usize, &Cell)| {
        let curve: Vec<_> = cell.timelines.get(measure)?.curve(*is_chance).collect();
        let stride = curve.len().div_ceil(MOST_POINTS).max(1);
        // Thinned from the end, so that the last period stays.
        let periods = (0..curve.len()).filter(|at| (curve.len() - 1 - at) % stride == 0);
        let points = periods.map(|at| Estimate::new(curve[at], *is_chance).point(at as f64 + 1.0));
        let points = points.filter(|point| !point.y.is_nan()).collect();
        Some(Series {
            name: Some(name_of(at)).filter(|it| !it.is_empty()).unwrap_or(name.clone()),
            points,
        })
    };
    let series = cells.iter().take(MOST_CURVES).enumerate().map(series).collect::<Option<_>>()?;
    let mut title = format!("{name} over time, before each period's policies act");
    if cells.len() > MOST_CURVES {
        title += &format!(", in the first {MOST_CURVES} cells");
    }
    let x_label = "period, before its policies act".to_owned();
    let unit = Estimate::of(&cells[0].measures[measure], cells[0].trials).unit(name);
    Some(Block::Chart(Chart { title, unit, plot: Plot::Lines { x_label, series } }))
}
