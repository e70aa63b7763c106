//! A study as JSON and as tidy rows.

use std::io::{self, Write};

use sconce_lab::sim::{Cell, Measured};
use sconce_lab::stats::{Extreme, Summary};
use serde_json::{Value, json};

use super::SimReport;
use crate::JSON_FORMAT;
use crate::estimate::{interval_cells, interval_json};
use crate::json::{Items, number, object_with};
use crate::reports::{incidents, partial_json, sweeps};

const PERCENTS: [u64; 5] = [5, 25, 50, 75, 95];

pub(super) fn json(report: &SimReport, out: &mut dyn Write) -> io::Result<()> {
    let mut head = json!({ "format": JSON_FORMAT, "seed": report.findings.heading.seed });
    partial_json(&mut head, report.is_partial);
    if let Some(shard) = report.shard {
        head["shard"] = json!({ "index": shard.index, "count": shard.count });
    }
    let cells = || report.findings.sampled.cells.iter().enumerate();
    object_with(
        out,
        &head,
        "cells",
        &Items(|| cells().map(|(at, cell)| cell_json(report, at, cell))),
    )
}

fn cell_json(report: &SimReport, at: usize, cell: &Cell) -> Value {
    let measure = |(place, (name, is_flag)): (usize, &(String, bool))| {
        let mut json = measured_json(&cell.measures[place], at);
        if let Some(timeline) = cell.timelines.get(place) {
            json["over_time"] = timeline.curve(*is_flag).map(interval_json).collect();
        }
        (name.clone(), json)
    };
    let mut incidents = incidents::json(&cell.tally);
    incidents["unsettled_trials"] = cell.unsettled_trials.into();
    json!({
        "settings": sweeps::settings_json(&report.sweep, at),
        "trials": cell.trials,
        "measures": report.findings.heading.measures.iter().enumerate().map(measure).collect::<Value>(),
        "incidents": incidents,
    })
}

fn measured_json(measured: &Measured, cell: usize) -> Value {
    let mut json = interval_json(measured.interval());
    json["difference"] = interval_json(measured.difference(cell));
    match measured {
        Measured::Flag(proportion) => json["count"] = proportion.count.into(),
        Measured::Number(summary) => json["summary"] = summary_json(summary),
    }
    json
}

fn summary_json(summary: &Summary) -> Value {
    let extreme = |end: Extreme| json!({ "value": number(end.value), "trial": end.trial });
    let quantile = |percent: u64| (percent.to_string(), number(summary.quantile(percent)));
    json!({
        "values": summary.moments.count,
        "spread": summary.moments.spread(),
        "least": summary.extremes.map(|ends| extreme(ends[0])),
        "greatest": summary.extremes.map(|ends| extreme(ends[1])),
        "quantiles": PERCENTS.into_iter().map(quantile).collect::<Value>(),
        "histogram": summary.values().map(|(value, count)| json!([number(value), count])).collect::<Value>(),
        "rounded": !summary.is_exact(),
    })
}

/// A row for each cell and measure. Over time, one more for each period, with that period.
pub(super) fn rows(report: &SimReport, row: &mut dyn FnMut(Vec<Value>)) {
    const FIGURES: &str = "trials count estimate low high difference difference_low \
        difference_high spread least p5 p25 p50 p75 p95 greatest";
    let heading = &report.findings.heading;
    let labels = if heading.over_time { "measure period" } else { "measure" };
    let headings = labels.split(' ').chain(FIGURES.split(' ')).map(str::to_owned);
    let headings: Vec<Value> =
        sweeps::keys(&report.sweep).chain(headings).map(Value::from).collect();
    let width = headings.len();
    row(headings);
    for (at, cell) in report.findings.sampled.cells.iter().enumerate() {
        let settings = sweeps::values(&report.sweep, at);
        for (place, (name, is_flag)) in heading.measures.iter().enumerate() {
            let mut figures = |period: Value, figures: Vec<Value>| {
                let mut cells = settings.clone();
                cells.push(name.as_str().into());
                cells.extend(heading.over_time.then_some(period));
                cells.push(cell.trials.into());
                cells.extend(figures);
                cells.resize(width, Value::Null);
                row(cells);
            };
            figures(Value::Null, measured_cells(&cell.measures[place], at));
            let curve = cell.timelines.get(place).into_iter().flat_map(|it| it.curve(*is_flag));
            for (period, interval) in (1_u64..).zip(curve) {
                figures(
                    period.into(),
                    [Value::Null].into_iter().chain(interval_cells(interval)).collect(),
                );
            }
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
