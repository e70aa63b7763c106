//! Duels as JSON and as tidy rows.

use std::io::{self, Write};

use sconce_lab::duel::{Cell, Duels, Increase, Outcome, Sample, Weight};
use sconce_lab::stats::Interval;
use sconce_rules::Keyword;
use serde::Serialize;
use serde_json::Value;

use crate::json::{self, Head, Items, interval_cells};
use crate::reports::sweeps;

const SIDES: [&str; 2] = ["attacker", "defender"];

#[derive(Serialize)]
struct DuelsJson<Cells> {
    #[serde(flatten)]
    head: Head,
    cells: Cells,
}

#[derive(Serialize)]
struct CellJson<'a> {
    settings: sweeps::Settings,
    exact: Option<OddsJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distributions: Option<Distributions<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sampled: Option<SampleJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    weights: Vec<WeightJson<'a>>,
}

#[derive(Serialize)]
struct Sides<T> {
    attacker: T,
    defender: T,
}

impl<T> From<[T; 2]> for Sides<T> {
    fn from([attacker, defender]: [T; 2]) -> Self {
        Self { attacker, defender }
    }
}

#[derive(Serialize)]
struct Outcomes<T> {
    attacker_wins: T,
    defender_wins: T,
    stalemate: T,
}

impl<T> Outcomes<T> {
    fn by(figure: impl Fn(Outcome) -> T) -> Self {
        Self {
            attacker_wins: figure(Outcome::AttackerWins),
            defender_wins: figure(Outcome::DefenderWins),
            stalemate: figure(Outcome::Stalemate),
        }
    }
}

#[derive(Serialize)]
struct OddsJson {
    #[serde(flatten)]
    outcomes: Outcomes<f64>,
    mean_exchanges: Option<f64>,
    mean_health_left: Sides<Option<f64>>,
}

#[derive(Serialize)]
struct Distributions<'a> {
    exchanges: &'a [f64],
    more_exchanges: f64,
    health_left: Sides<&'a Vec<(f64, f64)>>,
}

#[derive(Serialize)]
struct SampleJson {
    trials: u64,
    #[serde(flatten)]
    outcomes: Outcomes<ChanceJson>,
    mean_exchanges: Interval,
}

#[derive(Serialize)]
struct ChanceJson {
    #[serde(flatten)]
    interval: Interval,
    count: u64,
    difference: Interval,
}

#[derive(Serialize)]
struct WeightJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    sides: Sides<Option<IncreaseJson>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum IncreaseJson {
    Priced { gain: f64, price: i64, gain_per_point: Option<f64> },
    Free { gain: f64 },
}

pub(super) fn json(duels: &Duels, out: &mut dyn Write) -> io::Result<()> {
    let head = Head::new(duels, duels.sampling.map(|sampling| sampling.seed), duels.is_partial);
    let cells =
        Items(|| duels.cells.iter().enumerate().map(|(at, cell)| cell_json(duels, at, cell)));
    json::line(out, &DuelsJson { head, cells })
}

fn cell_json<'a>(duels: &'a Duels, at: usize, cell: &'a Cell) -> CellJson<'a> {
    CellJson {
        settings: sweeps::settings(&duels.sweep, at),
        exact: cell.exact.map(|odds| OddsJson {
            outcomes: Outcomes::by(|outcome| odds.of(outcome)),
            mean_exchanges: odds.mean_exchanges,
            mean_health_left: odds.mean_health_left.into(),
        }),
        distributions: duels.solution.as_ref().map(|solution| Distributions {
            exchanges: &solution.lengths.chances,
            more_exchanges: solution.lengths.longer,
            health_left: solution.health_left.each_ref().into(),
        }),
        sampled: cell.sampled.as_ref().map(|sample| SampleJson {
            trials: sample.trials(),
            outcomes: Outcomes::by(|outcome| ChanceJson {
                interval: sample.of(outcome).interval(),
                count: sample.of(outcome).count,
                difference: difference(sample, outcome, at),
            }),
            mean_exchanges: sample.mean_exchanges(),
        }),
        weights: cell.weights.iter().map(weight_json).collect(),
    }
}

pub(super) fn difference(sample: &Sample, outcome: Outcome, cell: usize) -> Interval {
    if cell == 0 { Interval::exactly(0.0) } else { sample.of(outcome).difference() }
}

fn weight_json(weight: &Weight) -> WeightJson<'_> {
    let side = |increase @ Increase { gain, price }| match price {
        Some(price) => IncreaseJson::Priced { gain, price, gain_per_point: increase.per_point() },
        None => IncreaseJson::Free { gain },
    };
    WeightJson { name: &weight.name, sides: weight.sides.map(|it| it.map(side)).into() }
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
