//! A study as a page.

use sconce_lab::sim::{Cell, Measured};
use sconce_lab::stats::Summary;
use sconce_rules::grouped;

use super::SimReport;
use crate::estimate::Estimate;
use crate::figures::{counted, rough};
use crate::page::{Block, Chart, Page, Plot, Series, Table, Unit};
use crate::reports::{INTERRUPTED, bins, incidents, sweeps};

const MOST_CURVES: usize = 8;
const MOST_POINTS: usize = 500;

struct Study<'a> {
    report: &'a SimReport,
    cells: &'a [Cell],
    measures: &'a [(String, bool)],
}

pub(super) fn of(report: &SimReport) -> Page {
    let (heading, sampled) = (&report.findings.heading, &report.findings.sampled);
    let study = Study { report, cells: &sampled.cells, measures: &heading.measures };
    let mut page = match () {
        () if sampled.trials == 0 => Page::saying("No trial was played."),
        () if heading.measures.is_empty() => Page::saying(
            "This scenario has no measures. Add some, like `alive = \"Alice.alive\"` under [measures].",
        ),
        () if report.sweep.axes().is_empty() => study.single(),
        () => study.swept(),
    };
    page.title = heading.title.clone().unwrap_or("A study".to_owned());
    page.seed = Some(heading.seed);
    page.warnings.extend(report.is_partial.then(|| INTERRUPTED.to_owned()));
    page.warnings.extend(report.shard.map(|shard| {
        format!(
            "This is shard {} of {} alone. `sconce merge` joins them.",
            shard.index, shard.count
        )
    }));
    page.warnings.extend(incidents::of_unsettled(study.cells));
    page.warnings.extend(study.missing_values());
    page.notes.extend(incidents::of_cells(study.cells));
    let each = if study.cells.len() > 1 { " in each cell, with shared luck" } else { "" };
    page.notes.push(format!("{}{each}; intervals are 95%.", counted(sampled.trials, "trial")));
    page
}

impl Study<'_> {
    fn estimate(&self, cell: usize, measure: usize) -> Estimate {
        let interval = self.cells[cell].measures[measure].interval();
        Estimate { interval, is_chance: self.measures[measure].1 }
    }

    fn places(&self) -> std::ops::Range<usize> {
        0..self.measures.len()
    }

    fn summary(&self, cell: usize, measure: usize) -> Option<&Summary> {
        match &self.cells[cell].measures[measure] {
            Measured::Number(summary) => Some(summary),
            Measured::Flag(_) => None,
        }
    }

    fn missing_values(&self) -> impl Iterator<Item = String> {
        self.places().filter_map(|measure| {
            let cells = self.cells.iter().enumerate();
            let missing = cells.filter_map(|(at, cell)| {
                Some(cell.trials - self.summary(at, measure)?.moments.count)
            });
            let missing = Some(missing.sum::<u64>()).filter(|&missing| missing > 0)?;
            Some(format!(
                "{} has no value in {}, as after a division by zero. Its figures leave those out.",
                self.measures[measure].0,
                counted(missing, "trial")
            ))
        })
    }

    fn single(&self) -> Page {
        let (name, estimate) = (&self.measures[0].0, self.estimate(0, 0));
        let finding = match estimate.is_chance {
            true => format!("The chance of {name} is {}.", estimate.in_full()),
            false => format!("The mean of {name} is {}.", estimate.in_full()),
        };
        let flags = self.places().filter(|&measure| self.measures[measure].1);
        let bars: Vec<_> = flags.map(|at| self.estimate(0, at).bar(&self.measures[at].0)).collect();
        let mut page = Page::saying(finding);
        if !bars.is_empty() {
            let title = "How often each is true".to_owned();
            page.blocks.push(Block::Chart(Chart {
                title,
                unit: Unit::Chance,
                plot: Plot::Bars(bars),
            }));
        }
        page.blocks.extend(self.places().filter_map(|measure| self.over_time(measure)));
        page.blocks.extend(self.places().filter_map(|measure| self.histogram(measure)));
        let row = |measure: usize| {
            let estimate = self.estimate(0, measure);
            vec![
                self.measures[measure].0.clone(),
                estimate.value(),
                estimate.range(),
                self.count(0, measure),
            ]
        };
        let table = Table::new("Estimates", 1, ["Measure", "Estimate", "95% interval", "True in"]);
        page.blocks.push(Block::Table(Table { rows: self.places().map(row).collect(), ..table }));
        if let Some(table) = self.spreads() {
            page.blocks.push(Block::Table(table));
            page.notes.push(self.retelling());
        }
        page
    }

    fn retelling(&self) -> String {
        let seed = self.report.findings.heading.seed;
        format!("`sconce run FILE --seed {seed} --trial N` tells the story of trial N.")
    }

    fn count(&self, cell: usize, measure: usize) -> String {
        match &self.cells[cell].measures[measure] {
            Measured::Flag(it) => format!("{} of {}", grouped(it.count), grouped(it.trials)),
            Measured::Number(_) => String::new(),
        }
    }

    fn histogram(&self, measure: usize) -> Option<Block> {
        let values = self.summary(0, measure)?.values();
        let shares: Vec<_> = values.map(|(value, count)| (value, count as f64)).collect();
        let name = &self.measures[measure].0;
        bins::histogram(format!("{name}, trial by trial"), name, &shares)
    }

    fn spreads(&self) -> Option<Table> {
        let row = |measure: usize| {
            let summary = self.summary(0, measure)?;
            let [least, greatest] = extremes(summary);
            let [low, median, high] = [5, 50, 95].map(|percent| figure(summary.quantile(percent)));
            let name = self.measures[measure].0.clone();
            Some(vec![name, spread(summary), least, low, median, high, greatest])
        };
        let rows: Vec<_> = self.places().filter_map(row).collect();
        let headings = ["Measure", "Spread", "Least", "5%", "Median", "95%", "Greatest"];
        (!rows.is_empty()).then(|| Table { rows, ..Table::new("How trials differ", 1, headings) })
    }

    fn over_time(&self, measure: usize) -> Option<Block> {
        let (name, is_chance) = &self.measures[measure];
        let series = |(at, cell): (usize, &Cell)| {
            let curve: Vec<_> = cell.timelines.get(measure)?.curve(*is_chance).collect();
            let stride = curve.len().div_ceil(MOST_POINTS).max(1);
            // Thinned from the end, so that the last period stays.
            let periods = (0..curve.len()).filter(|at| (curve.len() - 1 - at) % stride == 0);
            let points = periods.map(|at| {
                Estimate { interval: curve[at], is_chance: *is_chance }.point(at as f64 + 1.0)
            });
            let points = points.filter(|point| !point.y.is_nan()).collect();
            let cell = sweeps::name(&self.report.sweep, at);
            Some(Series { name: if cell.is_empty() { name.clone() } else { cell }, points })
        };
        let series = self.cells.iter().take(MOST_CURVES).enumerate().map(series);
        let series = series.collect::<Option<_>>()?;
        let title = match self.cells.len() > MOST_CURVES {
            true => format!("{name} over time, in the first {MOST_CURVES} cells"),
            false => format!("{name} over time"),
        };
        let plot = Plot::Lines { x_label: "period".to_owned(), x_names: None, series };
        Some(Block::Chart(Chart { title, unit: self.estimate(0, measure).unit(name), plot }))
    }

    fn swept(&self) -> Page {
        let (sweep, name) = (&self.report.sweep, &self.measures[0].0);
        let grid = (sweep, self.cells.len());
        let said = |cell| {
            format!("{} with {}", self.estimate(cell, 0).in_full(), sweeps::name(sweep, cell))
        };
        let what = if self.measures[0].1 { "chance" } else { "mean" };
        let mut page = Page::saying(
            match sweeps::extremes(self.cells.len(), |cell| {
                self.estimate(cell, 0).interval.estimate
            }) {
                Some([least, greatest]) if least != greatest => {
                    format!("The {what} of {name} runs from {} to {}.", said(least), said(greatest))
                }
                _ => format!(
                    "The {what} of {name} is {} in every cell.",
                    self.estimate(0, 0).in_full()
                ),
            },
        );
        for (measure, (name, is_flag)) in self.measures.iter().enumerate() {
            page.blocks
                .extend(sweeps::chart(name, grid, None, |cell| self.estimate(cell, measure)));
            page.blocks.extend(self.over_time(measure));
            let more: &[&str] =
                if *is_flag { &["True in"] } else { &["Spread", "Least", "Median", "Greatest"] };
            let headings = [&["Estimate", "95% interval", "Change"], more].concat();
            let title = format!("{name}, cell by cell");
            page.blocks
                .push(sweeps::table(&title, grid, &headings, |cell| self.row(cell, measure)));
        }
        page.notes.push(
            "A change is from the first cell, trial by trial. For a chance it is in percentage points."
                .to_owned(),
        );
        page
    }

    fn row(&self, cell: usize, measure: usize) -> Vec<String> {
        let estimate = self.estimate(cell, measure);
        let interval = self.cells[cell].measures[measure].difference(cell);
        let change =
            if cell == 0 { String::new() } else { Estimate { interval, ..estimate }.change() };
        let mut row = vec![estimate.value(), estimate.range(), change];
        match self.summary(cell, measure) {
            Some(summary) => {
                let [least, greatest] = extremes(summary);
                row.extend([spread(summary), least, figure(summary.quantile(50)), greatest]);
            }
            None => row.push(self.count(cell, measure)),
        }
        row
    }
}

fn figure(value: f64) -> String {
    if value.is_nan() { "none".to_owned() } else { rough(value) }
}

/// The standard deviation, to two digits: a sample seldom supports more.
fn spread(summary: &Summary) -> String {
    let spread = summary.moments.spread();
    figure(format!("{spread:.1e}").parse().unwrap_or(spread))
}

fn extremes(summary: &Summary) -> [String; 2] {
    match summary.extremes {
        Some(ends) => ends.map(|end| format!("{} (trial {})", rough(end.value), end.trial)),
        None => ["none"; 2].map(str::to_owned),
    }
}
