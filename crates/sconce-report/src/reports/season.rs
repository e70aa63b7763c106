//! The result of `builds` in a scenario.

use std::io::{self, Write};

use sconce_lab::builds::{Entrant, Season};
use sconce_lab::sim::Cell;
use serde_json::{Value, json};

use super::arena::{build_json, build_name};
use super::incidents;
use crate::estimate::{Estimate, interval_cells, interval_json};
use crate::figures::counted;
use crate::page::{Block, Chart, Page, Plot, Table};
use crate::{JSON_FORMAT, Report};

const MOST_BARS: usize = 15;
const MOST_ROWS: usize = 100;

impl Report for Season {
    fn page(&self) -> Page {
        let (measure, is_chance) = self.heading.measures[self.measure].clone();
        let estimate = |interval| Estimate { interval, is_chance };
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
            "For {}, {} gives the {} {measure}, {}{caveat}.",
            question.player,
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
        let cells: Vec<Cell> = self.entrants.iter().map(|entrant| entrant.cell.clone()).collect();
        let method = format!(
            "{} for each build, with shared luck; intervals are 95%. The best was picked on these \
             trials, so a narrow lead may be luck: try another seed.",
            counted(question.trials, "trial")
        );
        Page {
            title: format!("Builds of Level {} for {}", question.level, question.player),
            finding,
            warnings: incidents::of_unsettled(&cells).into_iter().collect(),
            blocks: vec![Block::Chart(chart), Block::Table(table)],
            notes: incidents::of_cells(&cells).into_iter().chain([method]).collect(),
            seed: Some(self.heading.seed),
        }
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let build = |entrant: &Entrant| {
            let mut json = interval_json(entrant.interval);
            json["abilities"] = build_json(&entrant.build, &self.names);
            json["difference"] = interval_json(entrant.behind);
            json["level_with_best"] = entrant.is_level_with_best().into();
            json
        };
        let json = json!({
            "format": JSON_FORMAT,
            "seed": self.heading.seed,
            "level": self.question.level,
            "player": self.question.player,
            "measure": self.heading.measures[self.measure].0,
            "trials": self.question.trials,
            "builds": self.entrants.iter().map(build).collect::<Value>(),
        });
        crate::json::line(out, &json)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        let headings = "build rank estimate low high difference difference_low difference_high level_with_best";
        row(headings.split(' ').map(Value::from).collect());
        for (rank, entrant) in (1_u32..).zip(&self.entrants) {
            let mut cells = vec![build_name(&entrant.build, &self.names).into(), rank.into()];
            cells.extend([entrant.interval, entrant.behind].into_iter().flat_map(interval_cells));
            cells.push(entrant.is_level_with_best().into());
            row(cells);
        }
    }
}
