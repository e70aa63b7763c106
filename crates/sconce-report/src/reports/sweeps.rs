//! What the reports of all sweeps share: the names of cells, and the chart of a figure over them.

use sconce_rules::grouped;
use sconce_scenario::{Axis, Override, Sweep};
use serde_json::Value;

use crate::estimate::Estimate;
use crate::page::{Block, Chart, Plot, Series, Table};

/// The most rows of a table, and the most points along a side of a chart.
const MOST_ROWS: usize = 500;
const MOST_SQUARES: usize = 60;

/// A value as it would be typed, but for the quotes of text.
pub(super) fn typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(super) fn keys(sweep: &Sweep) -> impl Iterator<Item = String> {
    sweep.axes().iter().map(|axis| axis.key().to_owned())
}

pub(super) fn values(sweep: &Sweep, cell: usize) -> Vec<Value> {
    sweep.settings(cell).iter().map(Override::value).collect()
}

/// The value of each key in a cell.
pub(super) type Settings = serde_json::Map<String, Value>;

pub(super) fn settings(sweep: &Sweep, cell: usize) -> Settings {
    keys(sweep).zip(values(sweep, cell)).collect()
}

/// `rules.dice=2 and rules.opening_bonus=0`.
pub(super) fn name(sweep: &Sweep, cell: usize) -> String {
    let settings = keys(sweep).zip(values(sweep, cell));
    settings
        .map(|(key, value)| format!("{key}={}", typed(&value)))
        .collect::<Vec<_>>()
        .join(" and ")
}

/// A row for each of the first `cells`: its settings, and then its `figures`.
pub(super) fn table(
    title: &str,
    (sweep, cells): (&Sweep, usize),
    headings: &[&str],
    figures: impl Fn(usize) -> Vec<String>,
) -> Block {
    let title = match cells > MOST_ROWS {
        true => {
            format!("{title} (the first {MOST_ROWS} of {} cells; --csv has all)", grouped(cells))
        }
        false => title.to_owned(),
    };
    let headings = keys(sweep).chain(headings.iter().map(|&heading| heading.to_owned()));
    let row = |cell| values(sweep, cell).iter().map(typed).chain(figures(cell)).collect();
    let rows = (0..cells.min(MOST_ROWS)).map(row).collect();
    Block::Table(Table { rows, ..Table::new(title, sweep.axes().len(), headings) })
}

/// The cells in which a figure is least and greatest, if it exists in any.
pub(super) fn extremes(cells: usize, figure: impl Fn(usize) -> f64) -> Option<[usize; 2]> {
    let known = || (0..cells).filter(|&cell| !figure(cell).is_nan());
    let least = known().min_by(|&a, &b| figure(a).total_cmp(&figure(b)))?;
    Some([least, known().min_by(|&a, &b| figure(b).total_cmp(&figure(a)))?])
}

/// Over one key, a line with its band for numbers and bars for names. Over two, a heat map. Over
/// more, the map's rows are all the keys but the last.
pub(super) fn chart(
    title: &str,
    (sweep, cells): (&Sweep, usize),
    centre: Option<f64>,
    figure: impl Fn(usize) -> Estimate,
) -> Option<Block> {
    let (last, earlier) = sweep.axes().split_last().filter(|_| cells == sweep.cells())?;
    let thinned = |count: usize, most: usize| (0..count).step_by(count.div_ceil(most));
    let plot = if earlier.is_empty() {
        let label = |step| typed(&last.setting(step).value());
        let bars = thinned(cells, MOST_ROWS).map(|step| figure(step).bar(label(step)));
        line(title, last, thinned(cells, MOST_ROWS), &figure)
            .unwrap_or_else(|| Plot::Bars(bars.collect()))
    } else {
        let columns = || thinned(last.count(), MOST_SQUARES);
        let rows = || thinned(cells / last.count(), MOST_SQUARES).map(|row| row * last.count());
        let row_name = |cell| {
            values(sweep, cell)[..earlier.len()].iter().map(typed).collect::<Vec<_>>().join(", ")
        };
        let row = |first: usize| columns().map(|at| figure(first + at).interval.estimate).collect();
        Plot::Heat {
            x_label: last.key().to_owned(),
            y_label: earlier.iter().map(Axis::key).collect::<Vec<_>>().join(", "),
            x_names: columns().map(|step| typed(&last.setting(step).value())).collect(),
            y_names: rows().map(row_name).collect(),
            values: rows().map(row).collect(),
            centre,
        }
    };
    Some(Block::Chart(Chart { title: title.to_owned(), unit: figure(0).unit(title), plot }))
}

/// `None` unless every value of the key is a number: nothing lies between two names.
fn line(
    name: &str,
    axis: &Axis,
    steps: impl Iterator<Item = usize>,
    figure: impl Fn(usize) -> Estimate,
) -> Option<Plot> {
    let point = |step| Some(figure(step).point(axis.setting(step).value().as_f64()?));
    let mut points = steps.map(point).collect::<Option<Vec<_>>>()?;
    points.retain(|point| !point.y.is_nan());
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let series = vec![Series { name: name.to_owned(), points }];
    Some(Plot::Lines { x_label: axis.key().to_owned(), series })
}
