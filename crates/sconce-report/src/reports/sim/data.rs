//! A study as JSON and as tidy rows.

use indexmap::IndexMap;
use sconce_lab::compare::Verdict;
use sconce_lab::sim::{Findings, Measured};
use sconce_lab::stats::{Extreme, Interval, Summary};
use serde::Serialize;
use serde_json::Value;

use crate::json::{interval_cells, number};
use crate::reports::explain::{self, GroupJson};
use crate::reports::incidents::{self, Incidents};
use crate::reports::sweeps::Settings;

const PERCENTS: [u64; 5] = [5, 25, 50, 75, 95];

#[derive(Serialize)]
pub(in crate::reports) struct CellJson<'a> {
    settings: Settings,
    trials: u64,
    pub measures: IndexMap<&'a str, MeasureJson>,
    incidents: Incidents,
    #[serde(skip_serializing_if = "Option::is_none")]
    explain: Option<IndexMap<&'a str, GroupJson<'a>>>,
}

#[derive(Serialize)]
pub(in crate::reports) struct MeasureJson {
    #[serde(flatten)]
    interval: Interval,
    difference: Interval,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(flatten)]
    detail: Detail,
    /// Of a measure that is true or false, and sometimes neither.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    over_time: Option<Vec<Interval>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Detail {
    Count(u64),
    Summary(Box<SummaryJson>),
}

#[derive(Serialize)]
struct SummaryJson {
    values: u64,
    spread: f64,
    least: Option<ExtremeJson>,
    greatest: Option<ExtremeJson>,
    quantiles: IndexMap<u64, Value>,
    histogram: Vec<(Value, u64)>,
    rounded: bool,
}

#[derive(Serialize)]
struct ExtremeJson {
    value: Value,
    trial: u64,
}

impl<'a> CellJson<'a> {
    pub fn new(findings: &'a Findings, at: usize, settings: Settings) -> Self {
        let cell = &findings.sampled.cells[at];
        let measure = |(place, (name, is_flag)): (usize, &'a (String, bool))| {
            let measured = &cell.measures[place];
            let json = MeasureJson {
                interval: measured.interval(),
                difference: measured.difference(at),
                verdict: None,
                detail: match measured {
                    Measured::Flag(proportion) => Detail::Count(proportion.count),
                    Measured::Number(summary) => Detail::Summary(summary_json(summary).into()),
                },
                values: Some(measured.values()).filter(|&values| *is_flag && values < cell.trials),
                over_time: cell.timelines.get(place).map(|it| it.curve(*is_flag).collect()),
            };
            (name.as_str(), json)
        };
        let mut incidents = incidents::json(&cell.tally);
        incidents.unsettled_trials = Some(cell.unsettled_trials);
        let measures = findings.heading.measures.iter().enumerate().map(measure).collect();
        let explain = findings.heading.explains.then(|| explain::json(cell));
        Self { settings, trials: cell.trials, measures, incidents, explain }
    }
}

fn summary_json(summary: &Summary) -> SummaryJson {
    let extreme = |end: Extreme| ExtremeJson { value: number(end.value), trial: end.trial };
    SummaryJson {
        values: summary.moments.count,
        spread: summary.moments.spread(),
        least: summary.extremes.map(|ends| extreme(ends[0])),
        greatest: summary.extremes.map(|ends| extreme(ends[1])),
        quantiles: PERCENTS.map(|percent| (percent, number(summary.quantile(percent)))).into(),
        histogram: summary.values().map(|(value, count)| (number(value), count)).collect(),
        rounded: !summary.is_exact(),
    }
}

/// A row for each cell and measure. Over time, one more for each period, with that period.
/// Then one for each figure of an explanation. Each starts with its cell's `labels`, which come under `keys`.
pub(in crate::reports) fn rows(
    findings: &Findings,
    keys: Vec<String>,
    labels: impl Fn(usize, usize) -> Vec<Value>,
    row: &mut dyn FnMut(Vec<Value>),
) {
    const FIGURES: &str = "trials count estimate low high difference difference_low \
        difference_high spread least p5 p25 p50 p75 p95 greatest values";
    let heading = &findings.heading;
    let which = if heading.over_time { "measure period" } else { "measure" };
    let headings = which.split(' ').chain(FIGURES.split(' ')).map(str::to_owned);
    let headings: Vec<Value> = keys.into_iter().chain(headings).map(Value::from).collect();
    let width = headings.len();
    row(headings);
    for (at, cell) in findings.sampled.cells.iter().enumerate() {
        for (place, (name, is_flag)) in heading.measures.iter().enumerate() {
            let labels = labels(at, place);
            let mut figures = |period: Value, figures: Vec<Value>, values: u64| {
                let mut cells = labels.clone();
                cells.push(name.as_str().into());
                cells.extend(heading.over_time.then_some(period));
                cells.push(cell.trials.into());
                cells.extend(figures);
                cells.resize(width - 1, Value::Null);
                cells.push(values.into());
                row(cells);
            };
            let measured = &cell.measures[place];
            figures(Value::Null, measured_cells(measured, at), measured.values());
            let timeline = cell.timelines.get(place).into_iter();
            let curve = timeline.flat_map(|it| it.curve(*is_flag).zip(it.values()));
            for (period, (interval, values)) in (1_u64..).zip(curve) {
                let cells = [Value::Null].into_iter().chain(interval_cells(interval));
                figures(period.into(), cells.collect(), values);
            }
        }
        for (name, figure) in explain::figures(cell) {
            let mut cells = labels(at, heading.measures.len());
            cells.push(name.into());
            cells.extend(heading.over_time.then_some(Value::Null));
            cells.extend([cell.trials.into(), Value::Null, figure]);
            cells.resize(width, Value::Null);
            row(cells);
        }
    }
}

fn measured_cells(measured: &Measured, cell: usize) -> Vec<Value> {
    let mut cells = vec![Value::Null];
    cells.extend(
        [measured.interval(), measured.difference(cell)].into_iter().flat_map(interval_cells),
    );
    match measured {
        Measured::Flag(proportion) => cells[0] = proportion.count.into(),
        Measured::Number(summary) => {
            let [least, greatest] =
                summary.extremes.map_or([f64::NAN; 2], |it| it.map(|end| end.value));
            let quantiles = PERCENTS.map(|percent| summary.quantile(percent));
            let figures = [summary.moments.spread(), least].into_iter().chain(quantiles);
            cells.extend(figures.chain([greatest]).map(number));
        }
    }
    cells
}
