//! The result of `solve`.

mod distributions;
mod page;
mod plays;

use std::io::{self, Write};

use indexmap::IndexMap;
use sconce_lab::Direction;
use sconce_lab::solve::{BestPlay, Bound, Decision, Fact, Hint, Play, Solution};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::sweeps::{self, Settings};
use crate::json::{self, Head, number};
use crate::{Page, Report};

#[derive(Serialize)]
struct SolutionJson<'a> {
    #[serde(flatten)]
    head: Head,
    states: usize,
    cells: Vec<CellJson<'a>>,
}

#[derive(Serialize)]
struct CellJson<'a> {
    settings: Settings,
    states: usize,
    never_ends: f64,
    cut_short: f64,
    measures: IndexMap<&'a str, MeasureJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<BestJson<'a>>,
}

#[derive(Serialize)]
struct MeasureJson {
    exact: f64,
    defined: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    as_written: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distribution: Option<Vec<(Value, f64)>>,
}

#[derive(Serialize)]
struct BestJson<'a> {
    player: &'a str,
    players: Vec<&'a str>,
    measure: &'a str,
    objective: Direction,
    value: f64,
    exploitability: f64,
    gain: Option<f64>,
    lines: Vec<String>,
    with_lines: Option<f64>,
    #[serde(serialize_with = "decisions")]
    decisions: &'a BestPlay,
}

#[derive(Serialize)]
struct DecisionJson<'a> {
    player: &'a str,
    when: IndexMap<&'a str, Value>,
    pick: &'a str,
    picks: IndexMap<&'a str, f64>,
    visits: f64,
    value: f64,
}

/// There may be millions, so each is written as it is made.
fn decisions<S: Serializer>(best: &&BestPlay, out: S) -> Result<S::Ok, S::Error> {
    let all = best
        .plays
        .iter()
        .flat_map(|play| play.decisions.iter().map(move |decision| (play, decision)));
    out.collect_seq(all.map(|(play, decision): (&Play, _)| {
        DecisionJson {
            player: &play.player,
            when: play.facts.iter().map(|fact| (&*fact.text, value_at(fact, decision))).collect(),
            pick: pick(best, play.picks(decision)[0].0),
            picks: play
                .picks(decision)
                .iter()
                .map(|&(label, chance)| (pick(best, label), chance))
                .collect(),
            visits: decision.visits,
            value: decision.value,
        }
    }))
}

/// A pick as a policy writes it.
fn pick(best: &BestPlay, label: u32) -> &str {
    &best.labels[label as usize]
}

fn line(best: &BestPlay, hint: &Hint) -> String {
    let test = |Bound { fact, is_flag, range }: &Bound| match (*range.start(), *range.end()) {
        (least, _) if *is_flag && least == 1.0 => fact.clone(),
        _ if *is_flag && fact.contains("==") => fact.replace("==", "!="),
        _ if *is_flag && fact.contains("!=") => fact.replace("!=", "=="),
        _ if *is_flag => format!("not {fact}"),
        (least, most) if least == most => format!("{fact} == {least}"),
        (least, f64::INFINITY) => format!("{fact} >= {least}"),
        (f64::NEG_INFINITY, most) => format!("{fact} <= {most}"),
        (least, most) => format!("{fact} >= {least} and {fact} <= {most}"),
    };
    match Vec::from_iter(hint.bounds.iter().map(test)).join(" and ") {
        always if always.is_empty() => pick(best, hint.pick).to_owned(),
        condition => format!("{} if {condition}", pick(best, hint.pick)),
    }
}

fn value_at(fact: &Fact, decision: &Decision) -> Value {
    match fact.values[decision.place as usize] {
        value if !fact.words.is_empty() => fact.words[value as usize].as_str().into(),
        value if fact.is_flag => (value == 1.0).into(),
        value => number(value),
    }
}

/// A measure as the game is written, if the best play was asked for.
fn as_written(best: &BestPlay, measure: usize) -> f64 {
    best.as_written.as_ref().map_or(f64::NAN, |(odds, _)| odds.measures[measure].value)
}

fn cell_json(solution: &Solution, at: usize) -> CellJson<'_> {
    let (cell, names) = (&solution.cells[at], solution.measures.iter().map(|it| it.0.as_str()));
    let measures = cell.odds.measures.iter().enumerate().map(|(measure, exact)| MeasureJson {
        exact: exact.value,
        defined: exact.defined,
        as_written: cell.best.as_ref().map(|best| as_written(best, measure)),
        distribution: cell
            .odds
            .distributions
            .get(measure)
            .map(|all| all.iter().map(|it| (number(it.0), it.1)).collect()),
    });
    let best = cell.best.as_ref().map(|best| BestJson {
        player: &best.plays[0].player,
        players: best.plays.iter().map(|play| &*play.player).collect(),
        measure: best.measure.map_or("goal", |at| &solution.measures[at].0),
        objective: best.direction,
        value: best.value,
        exploitability: best.exploitability,
        gain: best.as_written.as_ref().map(|(_, before)| best.value - before),
        lines: best.hints.iter().map(|hint| line(best, hint)).collect(),
        with_lines: best.with_hints,
        decisions: best,
    });
    CellJson {
        settings: sweeps::settings(&solution.sweep, at),
        states: cell.states,
        never_ends: cell.odds.never_ends,
        cut_short: cell.odds.cut_short,
        measures: names.zip(measures).collect(),
        best,
    }
}

impl Report for Solution {
    fn page(&self) -> Page {
        page::of(self)
    }

    fn warnings(&self) -> Vec<String> {
        page::warnings(self)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let states = self.cells.iter().map(|cell| cell.states).sum();
        let cells = (0..self.cells.len()).map(|at| cell_json(self, at)).collect();
        json::line(
            out,
            &SolutionJson { head: Head::new(self, None, self.is_partial), states, cells },
        )
    }

    /// A row for each cell and measure.
    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        let headings =
            ["measure", "exact", "defined", "as_written", "never_ends", "states", "cut_short"];
        row(sweeps::keys(&self.sweep).map(Value::from).chain(headings.map(Value::from)).collect());
        for (at, cell) in self.cells.iter().enumerate() {
            for (measure, (name, _)) in self.measures.iter().enumerate() {
                let exact = cell.odds.measures[measure];
                let as_written =
                    cell.best.as_ref().map_or(exact.value, |best| as_written(best, measure));
                let figures = [
                    exact.value,
                    exact.defined,
                    as_written,
                    cell.odds.never_ends,
                    cell.states as f64,
                    cell.odds.cut_short,
                ];
                let labels =
                    sweeps::values(&self.sweep, at).into_iter().chain([name.as_str().into()]);
                row(labels.chain(figures.map(number)).collect());
            }
        }
    }
}
