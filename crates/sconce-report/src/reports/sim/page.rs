//! A study as a page.

use sconce_lab::sim::{Cell, Findings, Heading, Measured};
use sconce_lab::stats::Summary;
use sconce_rules::grouped;
use sconce_scenario::Sweep;

use super::over_time;
use crate::estimate::Estimate;
use crate::figures::{counted, rough, shell_word};
use crate::page::{Block, Chart, Page, Plot, Table, Unit};
use crate::reports::{bins, explain, incidents, sweeps};

const MOST_EXPLAINED: usize = 4;

struct Study<'a> {
    findings: &'a Findings,
    sweep: &'a Sweep,
    cells: &'a [Cell],
    measures: &'a [(String, bool)],
}

pub(super) fn of(findings: &Findings, sweep: &Sweep) -> Page {
    let (heading, sampled) = (&findings.heading, &findings.sampled);
    let study = Study { findings, sweep, cells: &sampled.cells, measures: &heading.measures };
    let mut page = match () {
        () if sampled.trials == 0 => Page::saying("No trial was played."),
        () if heading.measures.is_empty() => Page::saying(
            "This scenario has no measures. Add some, like `alive = \"Alice.alive\"` under [measures].",
        ),
        () if sweep.axes().is_empty() => study.single(),
        () => study.swept(),
    };
    page.title = heading.title.clone().unwrap_or("A study".to_owned());
    page.seed = Some(heading.seed);
    if heading.explains && sampled.trials > 0 {
        page.blocks.extend(study.explanation());
        page.notes.push(explain::NOTE.to_owned());
    }
    page.notes.extend(heading.over_time.then(|| over_time::NOTE.to_owned()));
    page.notes.extend(incidents::of_cells(study.cells));
    let each = if study.cells.len() > 1 { " in each cell, with shared luck" } else { "" };
    page.notes.push(format!("{}{each}; intervals are 95%.", counted(sampled.trials, "trial")));
    page
}

impl Study<'_> {
    fn estimate(&self, cell: usize, measure: usize) -> Estimate {
        Estimate::of(&self.cells[cell].measures[measure], self.cells[cell].trials)
    }

    fn label(&self, measure: usize) -> &String {
        self.findings.heading.label(measure)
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

    /// Of a sweep with many cells, the first and the last are shown.
    fn explanation(&self) -> Vec<Block> {
        let last = self.cells.len() - 1;
        let shown = if last < MOST_EXPLAINED { Vec::from_iter(0..=last) } else { vec![0, last] };
        let heading = |&cell: &usize| match sweeps::name(self.sweep, cell) {
            none if none.is_empty() => "Mean".to_owned(),
            settings => settings,
        };
        let cells: Vec<_> = shown.iter().map(|&cell| &self.cells[cell]).collect();
        explain::tables(&cells, &Vec::from_iter(shown.iter().map(heading)))
    }

    fn single(&self) -> Page {
        let (name, estimate) = (self.findings.heading.mention(0), self.estimate(0, 0));
        let finding = match estimate.is_chance {
            true => format!("The chance of {name} is {}.", estimate.in_full()),
            false => format!("The mean of {name} is {}.", estimate.in_full()),
        };
        let flags = self.places().filter(|&measure| self.measures[measure].1);
        let bars: Vec<_> = flags.map(|at| self.estimate(0, at).bar(self.label(at))).collect();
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
        page.blocks.push(Block::Table(self.estimates()));
        if let Some(table) = self.spreads() {
            page.blocks.push(Block::Table(table));
            page.notes.push(self.retelling());
        }
        page
    }

    fn estimates(&self) -> Table {
        let has_flags = self.measures.iter().any(|it| it.1);
        let row = |measure: usize| {
            let (name, estimate) = (self.label(measure).clone(), self.estimate(0, measure));
            let count = has_flags.then(|| self.count(0, measure));
            [name, estimate.value(), estimate.range()].into_iter().chain(count).collect()
        };
        let headings = ["Measure", "Estimate", "95% interval"];
        let headings = headings.into_iter().chain(has_flags.then_some("True in"));
        Table { rows: self.places().map(row).collect(), ..Table::new("Estimates", 1, headings) }
    }

    /// The command that plays a trial again. It needs every `--set` that the study had.
    fn retelling(&self) -> String {
        let Heading { seed, sets, .. } = &self.findings.heading;
        let flags = sets.iter().flatten().map(|set| format!(" --set {}", shell_word(set)));
        let more = match (sets, self.sweep.axes()) {
            (Some(_), []) => "",
            (None, []) => ", given the study's --set flags too",
            (Some(_), _) => ", given a --set for each key of its cell too",
            (None, _) => ", given the study's --set flags and one for each key of its cell too",
        };
        let flags: String = flags.collect();
        format!(
            "`sconce run FILE{flags} --seed {seed} --trial N` tells the story of trial N{more}."
        )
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
        let name = self.label(measure);
        bins::histogram(format!("{name}, trial by trial"), name, &shares)
    }

    fn spreads(&self) -> Option<Table> {
        let row = |measure: usize| {
            let summary = self.summary(0, measure)?;
            let [least, greatest] = extremes(summary);
            let [low, median, high] = [5, 50, 95].map(|percent| figure(summary.quantile(percent)));
            let name = self.label(measure).clone();
            Some(vec![name, spread(summary), least, low, median, high, greatest])
        };
        let rows: Vec<_> = self.places().filter_map(row).collect();
        let headings = ["Measure", "Spread", "Least", "5%", "Median", "95%", "Greatest"];
        (!rows.is_empty()).then(|| Table { rows, ..Table::new("How trials differ", 1, headings) })
    }

    fn over_time(&self, measure: usize) -> Option<Block> {
        over_time::chart(self.findings, measure, |cell| sweeps::name(self.sweep, cell))
    }

    /// Each measure with the cells in which it is least and greatest, if those differ. The one that
    /// moves most comes first, but a clear difference comes before any that luck could explain.
    fn by_movement(&self) -> Vec<(usize, Option<[usize; 2]>)> {
        let movement = |measure: usize| {
            let interval = |cell| self.estimate(cell, measure).interval;
            let ends = sweeps::extremes(self.cells.len(), |cell| interval(cell).estimate);
            let ends = ends.filter(|[least, greatest]| least != greatest);
            let rank = ends.map_or((false, 0.0), |[least, greatest]| {
                let [low, high] = [least, greatest].map(|cell| &self.cells[cell].measures[measure]);
                (interval(least).high < interval(greatest).low, low.distance(high))
            });
            (rank, (measure, ends))
        };
        let mut all: Vec<_> = self.places().map(movement).collect();
        all.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        all.into_iter().map(|(_, movement)| movement).collect()
    }

    fn swept(&self) -> Page {
        let (sweep, order) = (self.sweep, self.by_movement());
        let (grid, (lead, ends)) = ((sweep, self.cells.len()), order[0]);
        let (name, is_chance) = (self.findings.heading.mention(lead), &self.measures[lead].1);
        let figure = |cell| self.estimate(cell, lead).in_full();
        let said = |cell| format!("{} with {}", figure(cell), sweeps::name(sweep, cell));
        let what = if *is_chance { "chance" } else { "mean" };
        let mut page = Page::saying(match ends {
            Some([least, greatest]) => {
                format!("The {what} of {name} runs from {} to {}.", said(least), said(greatest))
            }
            None => format!("The {what} of {name} is {} in every cell.", figure(0)),
        });
        for (measure, _) in order {
            let (name, is_flag) = (self.label(measure), &self.measures[measure].1);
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
        page.notes.extend(self.measures.iter().any(|it| !it.1).then(|| self.retelling()));
        page
    }

    fn row(&self, cell: usize, measure: usize) -> Vec<String> {
        let estimate = self.estimate(cell, measure);
        let Cell { measures, trials, .. } = &self.cells[cell];
        let change = Estimate::of_change(&measures[measure], cell, *trials).change();
        let change = if cell == 0 { String::new() } else { change };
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
