//! The result of `tune`.

use std::io::{self, Write};

use indexmap::IndexMap;
use sconce_lab::Direction;
use sconce_lab::stats::Interval;
use sconce_lab::tune::{Figure, Tuning};
use sconce_scenario::{Override, toml_key};
use serde::Serialize;
use serde_json::Value;

use super::exploit::most;
use super::sweeps::typed;
use super::{incidents, warnings};
use crate::Report;
use crate::estimate::Estimate;
use crate::figures::{counted, rough};
use crate::json::{self, Head, interval_cells};
use crate::page::{Block, Chart, Page, Plot, Table};

#[derive(Serialize)]
struct TuningJson<'a> {
    #[serde(flatten)]
    head: Head,
    found: bool,
    settings: IndexMap<&'a str, Value>,
    figures: IndexMap<String, FigureJson>,
    #[serde(flatten)]
    sampling: Option<SamplingJson>,
}

#[derive(Serialize)]
struct SamplingJson {
    seed: u64,
    trials: u64,
}

#[derive(Serialize)]
struct FigureJson {
    target: RangeJson,
    before: Interval,
    after: Interval,
    met: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Interval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<[u64; 2]>,
}

#[derive(Serialize)]
struct RangeJson {
    low: f64,
    high: f64,
}

fn has_gaps(tuning: &Tuning, figure: &Figure) -> bool {
    figure.values.zip(tuning.sampling).is_some_and(|(values, it)| values != [it.trials; 2])
}

/// Whether the trials leave it open that the target is met, and that it is not.
fn is_close(figure: &Figure) -> bool {
    let Figure { target, after, is_chance, .. } = figure;
    target.is_reached_by(*after) && !target.holds(*after, *is_chance)
}

/// A warning if the fresh trials do not bear out that the best amendment is better than none.
fn unclear_gain(tuning: &Tuning) -> Option<String> {
    let figure = tuning.objective().filter(|_| tuning.found && !tuning.changes.is_empty())?;
    let change = Estimate::new(figure.difference, figure.is_chance).change();
    (tuning.sampling.is_some() && figure.difference.covers(0.0)).then(|| {
        format!(
            "The change in {} is {change}, so it may be luck. More --trials would settle it.",
            figure.name
        )
    })
}

impl Report for Tuning {
    fn page(&self) -> Page {
        let estimate = |figure: &Figure, interval| Estimate {
            interval,
            is_chance: figure.is_chance,
            has_gaps: has_gaps(self, figure),
        };
        let said = |figure: &Figure, interval: Interval| match self.sampling {
            Some(_) => estimate(figure, interval).in_full(),
            None => estimate(figure, interval).value(),
        };
        let mut blocks = amendment(self);
        blocks.extend(self.figures.iter().map(|figure| {
            let bars = [("before", figure.before), ("after", figure.after)]
                .map(|(when, interval)| estimate(figure, interval).bar(when));
            let unit = estimate(figure, figure.after).unit(&figure.name);
            Block::Chart(Chart { title: figure.name.clone(), unit, plot: Plot::Bars(bars.into()) })
        }));
        let row = |figure: &Figure| {
            let met = if figure.is_met() { "yes" } else { "no" };
            let met = if is_close(figure) { "unclear" } else { met }.to_owned();
            let [before, after] = [figure.before, figure.after].map(|it| said(figure, it));
            vec![figure.name.clone(), target(figure), before, after, met]
        };
        let table =
            Table::new("Before and after", 1, ["Figure", "Target", "Before", "After", "Met"]);
        blocks.push(Block::Table(Table { rows: self.figures.iter().map(row).collect(), ..table }));
        let which = if self.objective().is_some() { "best" } else { "smallest" };
        let incidents =
            self.findings.as_ref().and_then(|it| incidents::of_cells(&it.sampled.cells));
        Page {
            title: format!("The {which} amendment"),
            finding: finding(self),
            warnings: self.warnings(),
            blocks,
            notes: incidents.into_iter().chain([method(self)]).collect(),
            seed: self.sampling.map(|sampling| sampling.seed),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let close_call = |figure: &Figure| {
            format!(
                "The interval of {} lies partly outside its target. More --trials may settle it.",
                figure.name
            )
        };
        let is_past_certain = |figure: &Figure| {
            figure.is_chance
                && [figure.target.low, figure.target.high]
                    .iter()
                    .any(|end| (1.0_f64.next_up()..f64::MAX).contains(end))
        };
        let mut warnings = Vec::from_iter(warnings::of_partial(self.is_partial));
        warnings.extend(warnings::of_duels(&self.caveats));
        warnings.extend(self.findings.iter().flat_map(warnings::of_findings));
        warnings.extend(self.figures.iter().filter(|it| is_close(it)).map(close_call));
        if self.figures.iter().any(is_past_certain) {
            warnings.push(
                "A chance is at most 1. For a percentage, write a target like 45%..55%.".to_owned(),
            );
        }
        warnings.extend(unclear_gain(self));
        warnings
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let figure = |figure: &Figure| {
            let &Figure { before, after, difference, values, ref target, .. } = figure;
            let json = FigureJson {
                target: RangeJson { low: target.low, high: target.high },
                before,
                after,
                met: figure.is_met(),
                objective: target.direction,
                difference: target.direction.map(|_| difference),
                values: values.filter(|_| has_gaps(self, figure)),
            };
            (figure.name.clone(), json)
        };
        let json = TuningJson {
            head: Head::new(self, None, self.is_partial),
            found: self.found,
            settings: self.changes.iter().map(|(set, _)| (set.key(), set.value())).collect(),
            figures: self.figures.iter().map(figure).collect(),
            sampling: self.sampling.map(|it| SamplingJson { seed: it.seed, trials: it.trials }),
        };
        json::line(out, &json)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        let keys = self.changes.iter().map(|(set, _)| set.key());
        let headings =
            ["when", "figure", "estimate", "low", "high", "target_low", "target_high", "values"];
        row(keys.chain(headings).map(Value::from).collect());
        let before = self.changes.iter().map(|(_, old)| old.clone().unwrap_or_default()).collect();
        let after = self.changes.iter().map(|(set, _)| set.value()).collect();
        let settings: [Vec<Value>; 2] = [before, after];
        for figure in &self.figures {
            let moments = [("before", figure.before), ("after", figure.after)];
            for (at, (when, interval)) in moments.into_iter().enumerate() {
                let mut cells = settings[at].clone();
                cells.extend([when, &figure.name].map(Value::from));
                cells.extend(interval_cells(interval));
                cells.extend([figure.target.low, figure.target.high].map(Value::from));
                cells.push(figure.values.map(|values| values[at]).into());
                row(cells);
            }
        }
    }
}

fn finding(tuning: &Tuning) -> String {
    let change = |(set, old): &(Override, Option<Value>)| {
        let from = old.as_ref().map(|old| format!(" from {}", typed(old))).unwrap_or_default();
        format!("{}{from} to {}", set.key(), typed(&set.value()))
    };
    let changes = tuning.changes.iter().map(change).collect::<Vec<_>>().join(" and ");
    if tuning.is_partial {
        return match changes.is_empty() {
            true => "No amendment that was tried does better than no change.".to_owned(),
            false => format!("The best amendment that was tried changes {changes}."),
        };
    }
    let objective = tuning.objective().filter(|_| tuning.found);
    if let Some((figure, direction)) = objective.and_then(|it| Some((it, it.target.direction?))) {
        let is_free = |it: &Figure| it.target.is_open();
        let within = if tuning.figures.iter().all(is_free) { "" } else { " within every target" };
        let best = format!("the {} {}{within}", most(direction), figure.name);
        return match changes.is_empty() {
            true if tuning.sampling.is_some() => format!(
                "No amendment is needed: as far as these trials can tell, the rules as they are give {best}."
            ),
            true => format!("No amendment is needed: the rules as they are give {best}."),
            false => format!("The amendment that gives {best} changes {changes}."),
        };
    }
    let is_in_doubt = tuning.figures.iter().all(|it| it.target.is_reached_by(it.after));
    let meets = if is_in_doubt { "clearly meets" } else { "meets" };
    match (tuning.found, changes.is_empty()) {
        (true, true) => "No amendment is needed: every target is met already.".to_owned(),
        (true, false) => {
            format!("The smallest amendment that meets every target changes {changes}.")
        }
        (false, true) => {
            format!("No amendment {meets} every target, and none comes nearer than no change.")
        }
        (false, false) => {
            format!("No amendment {meets} every target. The nearest changes {changes}.")
        }
    }
}

fn target(figure: &Figure) -> String {
    let end =
        |end: f64| if figure.is_chance { format!("{}%", rough(100.0 * end)) } else { rough(end) };
    match (figure.target.low, figure.target.high) {
        (f64::NEG_INFINITY, f64::INFINITY) => {
            figure.target.direction.map_or("any", most).to_owned()
        }
        (f64::NEG_INFINITY, high) => format!("at most {}", end(high)),
        (low, f64::INFINITY) => format!("at least {}", end(low)),
        (low, high) => format!("{} to {}", end(low), end(high)),
    }
}

fn method(tuning: &Tuning) -> String {
    let tried = format!(
        "Tried {} of {}, the smallest first",
        tuning.tried,
        counted(tuning.amendments as u64, "choice")
    );
    match tuning.sampling {
        None => format!("{tried}. These figures are exact, not sampled."),
        Some(sampling) => format!(
            "{tried}, on {} each; {} came near there, but did not clearly pass on fresh trials. \
             The figures are from {}; intervals are 95%.",
            counted(sampling.search_trials, "trial"),
            sampling.turned_down,
            counted(sampling.trials, "fresh trial"),
        ),
    }
}

/// The changes as TOML to paste. Those to a duel's fighters have no place in a file, and are flags.
fn amendment(tuning: &Tuning) -> Vec<Block> {
    let (mut keys, mut flags) = (Vec::new(), Vec::new());
    for (set, _) in &tuning.changes {
        let mut path: Vec<String> = set.segments().map(|key| toml_key(key).to_string()).collect();
        let table = if path.len() > 1 { path.remove(0).to_lowercase() } else { String::new() };
        match table.as_str() {
            "attacker" | "defender" => {
                flags.push(format!("--{table} {}={}", path.join("."), set.to_toml()))
            }
            _ => keys.push((table, format!("{} = {}", path.join("."), set.to_toml()))),
        }
    }
    keys.sort_by(|a, b| a.0.cmp(&b.0));
    let toml = keys.chunk_by(|a, b| a.0 == b.0).flat_map(|keys| {
        let heading = (!keys[0].0.is_empty()).then(|| format!("[{}]", keys[0].0));
        heading.into_iter().chain(keys.iter().map(|key| key.1.clone()))
    });
    let listings =
        [("To paste into a scenario", toml.collect()), ("To give to `sconce duel`", flags)];
    let listings = listings.into_iter().filter(|(_, lines)| !lines.is_empty());
    listings.map(|(title, lines)| Block::Listing { title: title.to_owned(), lines }).collect()
}
