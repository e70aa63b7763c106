//! The result of `builds` in a scenario.

use std::io::{self, Write};

use sconce_lab::Subject;
use sconce_lab::builds::{Entrant, Season};
use sconce_lab::sim::Cell;
use sconce_lab::stats::Interval;
use serde::Serialize;
use serde_json::Value;

use super::arena::{Copies, build_name, copies};
use super::{incidents, warnings};
use crate::Report;
use crate::estimate::Estimate;
use crate::figures::counted;
use crate::json::{self, Head, interval_cells};
use crate::page::{Block, Chart, Page, Plot, Table};

const MOST_BARS: usize = 15;
const MOST_ROWS: usize = 100;

#[derive(Serialize)]
struct SeasonJson<'a> {
    #[serde(flatten)]
    head: Head,
    level: u32,
    player: &'a str,
    alone: bool,
    measure: &'a str,
    trials: u64,
    builds: Vec<EntrantJson>,
}

#[derive(Serialize)]
struct EntrantJson {
    #[serde(flatten)]
    interval: Interval,
    abilities: Copies,
    difference: Interval,
    level_with_best: bool,
    values: u64,
}

/// Which of the two questions about a group was asked: who takes the build, and how to ask the other.
fn asked(subject: &Subject) -> (String, Option<String>) {
    let Subject { name, entry, .. } = subject;
    match subject.group.len() {
        1 => (name.clone(), None),
        _ if subject.is_member() => (
            format!("{name} alone"),
            Some(format!(
                "The other {entry} stay as the file has them. Name the group, without --alone, to ask what is best if all take it."
            )),
        ),
        members => (
            format!("all {members} {entry} together"),
            Some(format!(
                "All the {entry} take each build, so they also meet it in each other. What is best for one of them may differ: --alone asks that."
            )),
        ),
    }
}

fn cells(season: &Season) -> Vec<Cell> {
    season.entrants.iter().map(|entrant| entrant.cell.clone()).collect()
}

impl Report for Season {
    fn page(&self) -> Page {
        let (measure, is_chance) =
            (self.heading.mention(self.measure), self.heading.measures[self.measure].1);
        let cells = cells(self);
        let has_gaps = cells.iter().any(|cell| cell.measures[self.measure].values() < cell.trials);
        let estimate = |interval| Estimate { interval, is_chance, has_gaps };
        let (taker, other_question) = asked(&self.subject);
        let name = |entrant: &Entrant| build_name(&entrant.build, &self.names);
        let (best, question) = (&self.entrants[0], &self.question);
        let level = self.entrants[1..].iter().filter(|it| it.is_level_with_best()).count();
        let caveat = match level {
            0 => String::new(),
            level => {
                format!(", but these trials cannot tell it from {}", counted(level as u64, "other"))
            }
        };
        let finding = format!(
            "For {taker}, {} gives the {} {measure}, {}{caveat}.",
            name(best),
            if question.lower_is_better { "lowest" } else { "highest" },
            estimate(best.interval).in_full(),
        );
        let top = |title: &str, most: usize| match self.entrants.len() {
            all if all > most => format!("{title}: the best {most} of {all}"),
            _ => title.to_owned(),
        };
        let bars =
            self.entrants.iter().take(MOST_BARS).map(|it| estimate(it.interval).bar(name(it)));
        let unit = estimate(best.interval).unit(&measure);
        let chart =
            Chart { title: top(&measure, MOST_BARS), unit, plot: Plot::Bars(bars.collect()) };
        let row = |(at, entrant): (usize, &Entrant)| {
            let (behind, verdict) = match entrant.is_level_with_best() {
                _ if at == 0 => (String::new(), ""),
                true => (estimate(entrant.behind).change(), "cannot be told apart"),
                false => (estimate(entrant.behind).change(), "worse"),
            };
            let figure = estimate(entrant.interval).in_full();
            vec![(at + 1).to_string(), name(entrant), figure, behind, verdict.to_owned()]
        };
        let headings = ["Rank", "Build", &measure, "Against the best", "Verdict"];
        let rows = self.entrants.iter().take(MOST_ROWS).enumerate().map(row).collect();
        let table = Table { rows, ..Table::new(top("Ranking", MOST_ROWS), 2, headings) };
        let method = format!(
            "{} for each build, with shared luck; intervals are 95%. Those against the best are \
             wider, so that the chance of any false \"worse\" is at most 5%.",
            counted(question.trials, "trial")
        );
        Page {
            title: format!("Builds of Level {} for {taker}", question.level),
            finding,
            warnings: self.warnings(),
            blocks: vec![Block::Chart(chart), Block::Table(table)],
            notes: [other_question, incidents::of_cells(&cells), Some(method)]
                .into_iter()
                .flatten()
                .collect(),
            seed: Some(self.heading.seed),
        }
    }

    fn warnings(&self) -> Vec<String> {
        let partial = warnings::of_partial(self.is_partial).into_iter();
        partial.chain(warnings::of_study(&self.heading, &cells(self))).collect()
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let build = |entrant: &Entrant| EntrantJson {
            interval: entrant.interval,
            abilities: copies(&entrant.build, &self.names),
            difference: entrant.behind,
            level_with_best: entrant.is_level_with_best(),
            values: entrant.cell.measures[self.measure].values(),
        };
        let json = SeasonJson {
            head: Head::new(self, Some(self.heading.seed), self.is_partial),
            level: self.question.level,
            player: &self.subject.name,
            alone: self.subject.players.len() == 1,
            measure: &self.heading.measures[self.measure].0,
            trials: self.question.trials,
            builds: self.entrants.iter().map(build).collect(),
        };
        json::line(out, &json)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        let headings = "build rank estimate low high difference difference_low difference_high level_with_best values";
        row(headings.split(' ').map(Value::from).collect());
        for (rank, entrant) in (1_u32..).zip(&self.entrants) {
            let mut cells = vec![build_name(&entrant.build, &self.names).into(), rank.into()];
            cells.extend([entrant.interval, entrant.behind].into_iter().flat_map(interval_cells));
            cells.push(entrant.is_level_with_best().into());
            cells.push(entrant.cell.measures[self.measure].values().into());
            row(cells);
        }
    }
}
