//! The result of `solve`.

mod page;

use std::io::{self, Write};

use indexmap::IndexMap;
use sconce_lab::Direction;
use sconce_lab::solve::{BestPlay, Bound, Decision, Hint, Odds, Solution};
use sconce_scenario::Action;
use serde::Serialize;
use serde_json::Value;

use super::sweeps::{self, Settings};
use crate::json::{self, Head, number};
use crate::{Page, Report, Wording};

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
}

#[derive(Serialize)]
struct BestJson<'a> {
    player: &'a str,
    measure: &'a str,
    objective: Direction,
    gain: f64,
    lines: Vec<String>,
    with_lines: f64,
    decisions: Vec<DecisionJson<'a>>,
}

#[derive(Serialize)]
struct DecisionJson<'a> {
    when: IndexMap<&'a str, Value>,
    pick: String,
    value: f64,
}

/// An action as a policy writes it.
fn pick(best: &BestPlay, action: Option<Action>) -> String {
    action.map_or("wait".to_owned(), |action| Wording(&best.scenario).statement(action))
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
        always if always.is_empty() => pick(best, hint.action),
        condition => format!("{} if {condition}", pick(best, hint.action)),
    }
}

fn facts<'a>(best: &'a BestPlay, decision: &Decision) -> impl Iterator<Item = (&'a str, Value)> {
    let shown = |((name, is_flag), &value): (&'a (String, bool), &f64)| {
        (name.as_str(), if *is_flag { (value == 1.0).into() } else { number(value) })
    };
    best.facts.iter().zip(&decision.facts).map(shown)
}

fn gain(best: &BestPlay, odds: &Odds) -> f64 {
    odds.measures[best.measure].value - best.as_written.measures[best.measure].value
}

fn cell_json(solution: &Solution, at: usize) -> CellJson<'_> {
    let (cell, names) = (&solution.cells[at], solution.measures.iter().map(|it| it.0.as_str()));
    let measures = cell.odds.measures.iter().enumerate().map(|(measure, exact)| MeasureJson {
        exact: exact.value,
        defined: exact.defined,
        as_written: cell.best.as_ref().map(|best| best.as_written.measures[measure].value),
    });
    let best = cell.best.as_ref().map(|best| BestJson {
        player: &best.player,
        measure: &solution.measures[best.measure].0,
        objective: best.direction,
        gain: gain(best, &cell.odds),
        lines: best.hints.iter().map(|hint| line(best, hint)).collect(),
        with_lines: best.with_hints,
        decisions: Vec::from_iter(best.decisions.iter().map(|decision| DecisionJson {
            when: facts(best, decision).collect(),
            pick: pick(best, decision.action),
            value: decision.value,
        })),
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
        json::line(out, &SolutionJson { head: Head::new(self, None, false), states, cells })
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
                    cell.best.as_ref().map_or(exact, |best| best.as_written.measures[measure]);
                let figures = [
                    exact.value,
                    exact.defined,
                    as_written.value,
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
