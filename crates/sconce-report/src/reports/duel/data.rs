//! Duels as JSON and as tidy rows.

use std::io::{self, Write};

use sconce_lab::duel::{Cell, Duels, Increase, Odds, Outcome, Sample, Solution, Weight};
use sconce_lab::stats::Interval;
use sconce_rules::Keyword;
use serde_json::{Value, json};

use crate::JSON_FORMAT;
use crate::estimate::{interval_cells, interval_json};
use crate::json::{Items, object_with};
use crate::reports::{partial_json, sweeps};

const SIDES: [&str; 2] = ["attacker", "defender"];

pub(super) fn json(duels: &Duels, out: &mut dyn Write) -> io::Result<()> {
    let mut head = json!({ "format": JSON_FORMAT });
    if let Some(sampling) = duels.sampling {
        head["seed"] = sampling.seed.into();
    }
    partial_json(&mut head, duels.is_partial);
    let cells = || duels.cells.iter().enumerate().map(|(at, cell)| cell_json(duels, at, cell));
    object_with(out, &head, "cells", &Items(cells))
}

fn cell_json(duels: &Duels, at: usize, cell: &Cell) -> Value {
    let mut json = json!({
        "settings": sweeps::settings_json(&duels.sweep, at),
        "exact": cell.exact.as_ref().map(odds_json),
    });
    if let Some(solution) = &duels.solution {
        json["distributions"] = distributions_json(solution);
    }
    if let Some(sample) = &cell.sampled {
        json["sampled"] = sample_json(sample, at);
    }
    if !cell.weights.is_empty() {
        json["weights"] = cell.weights.iter().map(weight_json).collect();
    }
    json
}

fn odds_json(odds: &Odds) -> Value {
    let mut json: Value =
        Outcome::ALL.iter().map(|&outcome| (outcome.word(), odds.of(outcome))).collect();
    json["mean_exchanges"] = odds.mean_exchanges.into();
    json["mean_health_left"] = SIDES.into_iter().zip(odds.mean_health_left).collect();
    json
}

fn distributions_json(solution: &Solution) -> Value {
    let health_left = solution.health_left.each_ref().map(|side| json!(side));
    json!({
        "exchanges": solution.lengths.chances,
        "more_exchanges": solution.lengths.longer,
        "health_left": SIDES.into_iter().zip(health_left).collect::<Value>(),
    })
}

pub(super) fn difference(sample: &Sample, outcome: Outcome, cell: usize) -> Interval {
    if cell == 0 { Interval::exactly(0.0) } else { sample.of(outcome).difference() }
}

fn sample_json(sample: &Sample, cell: usize) -> Value {
    let mut json = json!({ "trials": sample.trials() });
    for &outcome in Outcome::ALL {
        let figures = &mut json[outcome.word()];
        *figures = interval_json(sample.of(outcome).interval());
        figures["count"] = sample.of(outcome).count.into();
        figures["difference"] = interval_json(difference(sample, outcome, cell));
    }
    json["mean_exchanges"] = interval_json(sample.mean_exchanges());
    json
}

fn weight_json(weight: &Weight) -> Value {
    let side = |increase: Option<Increase>| {
        increase.map(|increase| match increase.price {
            Some(price) => json!({
                "gain": increase.gain, "price": price, "gain_per_point": increase.per_point(),
            }),
            None => json!({ "gain": increase.gain }),
        })
    };
    let [attacker, defender] = weight.sides.map(side);
    json!({ "name": weight.name, "attacker": attacker, "defender": defender })
}

pub(super) fn rows(duels: &Duels, row: &mut dyn FnMut(Vec<Value>)) {
    const SAMPLED: [&str; 8] = [
        "trials",
        "count",
        "estimate",
        "low",
        "high",
        "difference",
        "difference_low",
        "difference_high",
    ];
    let sampled = &SAMPLED[..if duels.sampling.is_some() { SAMPLED.len() } else { 0 }];
    let headings = ["figure", "exact"].iter().chain(sampled).map(|&heading| heading.to_owned());
    row(sweeps::keys(&duels.sweep).chain(headings).map(Value::from).collect());
    for (at, cell) in duels.cells.iter().enumerate() {
        let settings = sweeps::values(&duels.sweep, at);
        let mut figure = |name: &str, exact: Option<f64>, mut sample: Vec<Value>| {
            sample.resize(sampled.len(), Value::Null);
            row([settings.clone(), vec![name.into(), exact.into()], sample].concat());
        };
        for &outcome in Outcome::ALL {
            let sample = cell.sampled.iter().flat_map(|sample| {
                let counts = [sample.trials(), sample.of(outcome).count].map(Value::from);
                let intervals = [sample.of(outcome).interval(), difference(sample, outcome, at)];
                counts.into_iter().chain(intervals.into_iter().flat_map(interval_cells))
            });
            figure(outcome.word(), cell.exact.map(|odds| odds.of(outcome)), sample.collect());
        }
        let sample = cell.sampled.iter().flat_map(|sample| {
            let counts = [sample.trials().into(), Value::Null];
            counts.into_iter().chain(interval_cells(sample.mean_exchanges()))
        });
        figure("mean_exchanges", cell.exact.and_then(|odds| odds.mean_exchanges), sample.collect());
        for Weight { name, sides, is_ability } in &cell.weights {
            for (side, increase) in SIDES.iter().zip(sides) {
                figure(&format!("gain.{side}.{name}"), increase.map(|it| it.gain), Vec::new());
                if *is_ability {
                    let per_point = increase.and_then(Increase::per_point);
                    figure(&format!("gain_per_point.{side}.{name}"), per_point, Vec::new());
                }
            }
        }
    }
}
