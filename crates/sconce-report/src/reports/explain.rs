//! `--explain`: where each group's Health, points and macks came from, and what they did.

use indexmap::IndexMap;
use sconce_lab::sim::{Cell, GAUGES, Group};
use sconce_rules::Keyword;
use serde::Serialize;
use serde_json::Value;

use crate::estimate::signed;
use crate::figures::{chance, fixed, in_a_list};
use crate::json::number;
use crate::page::{Bar, Block, Chart, Plot, Table, Unit};

const GAUGE_NAMES: [&str; 3] = ["Health", "Points", "Macks"];
/// A page has room for this many groups, and for this many causes in a chart.
const MOST_GROUPS: usize = 12;
const MOST_BARS: usize = 12;

pub(super) const NOTE: &str = "The explanation gives means for one player over one trial. The start \
    and all causes add up to the end exactly.";

#[derive(Serialize)]
pub(super) struct GroupJson<'a> {
    #[serde(flatten)]
    causes: IndexMap<&'static str, IndexMap<&'a str, f64>>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    stats: IndexMap<&'a str, StatJson<'a>>,
    rooms: IndexMap<&'a str, f64>,
    lines: Vec<LineJson<'a>>,
    start: IndexMap<&'static str, f64>,
    end: IndexMap<&'static str, f64>,
}

#[derive(Serialize)]
struct StatJson<'a> {
    start: f64,
    causes: IndexMap<&'a str, f64>,
    end: f64,
}

#[derive(Serialize)]
struct LineJson<'a> {
    line: &'a str,
    done: f64,
    dropped: f64,
}

fn lines(group: &Group, trials: u64) -> impl Iterator<Item = LineJson<'_>> {
    group.lines.iter().map(move |((_, line), counts)| {
        let [done, dropped] = counts.map(|count| group.mean(count, trials));
        LineJson { line, done, dropped }
    })
}

pub(super) fn json(cell: &Cell) -> IndexMap<&str, GroupJson<'_>> {
    let gauges = || GAUGES.iter().map(|gauge| gauge.word()).zip(0..);
    let of_groups = cell.accounts.groups.values().map(|group| {
        let ends = |end: usize| {
            gauges().map(|(name, at)| (name, group.ends(at, cell.trials)[end])).collect()
        };
        let json = GroupJson {
            causes: gauges()
                .map(|(name, at)| (name, group.causes(at, cell.trials).into_iter().collect()))
                .collect(),
            stats: (group.stat_books(cell.trials))
                .map(|(name, [start, end], causes)| {
                    (name, StatJson { start, causes: causes.into_iter().collect(), end })
                })
                .collect(),
            rooms: group.rooms().into_iter().collect(),
            lines: lines(group, cell.trials).collect(),
            start: ends(0),
            end: ends(1),
        };
        (group.name.as_str(), json)
    });
    of_groups.collect()
}

/// Every figure, under a name like `Brawlers.points: kill`.
pub(super) fn figures(cell: &Cell) -> Vec<(String, Value)> {
    let mut figures = Vec::new();
    for (name, group) in json(cell) {
        let parts = group
            .causes
            .iter()
            .map(|(&gauge, causes)| (gauge, causes))
            .chain(group.stats.iter().map(|(&stat, books)| (stat, &books.causes)))
            .chain([("rooms", &group.rooms)]);
        let parts = parts
            .flat_map(|(part, all)| all.iter().map(move |(&what, &figure)| (part, what, figure)));
        let counts = group
            .lines
            .iter()
            .flat_map(|it| [("done", it.line, it.done), ("dropped", it.line, it.dropped)]);
        figures.extend(
            parts
                .chain(counts)
                .map(|(part, what, figure)| (format!("{name}.{part}: {what}"), number(figure))),
        );
    }
    figures
}

/// To two places, unless that would hide it.
fn shown(value: f64) -> String {
    fixed(value, if value == 0.0 { 2 } else { (-value.abs().log10().floor() as i32).clamp(2, 9) })
}

/// One row of a group's books: what it is about, and its figure in each cell.
struct Row {
    /// Its place among the [`PARTS`], and its heading.
    place: usize,
    part: String,
    what: String,
    figures: Vec<f64>,
}

/// The rows of the group with this name in any of `cells`. What a cell lacks counts as 0.
fn rows(cells: &[&Cell], name: &str) -> Vec<Row> {
    let mut rows = IndexMap::<(usize, String, u8, String), Vec<f64>>::new();
    for (at, cell) in cells.iter().enumerate() {
        let Some(group) = cell.accounts.groups.values().find(|group| group.name == name) else {
            continue;
        };
        let mut put_under = |place, part: &str, rank, what: &str, figure| {
            let key = (place, part.to_owned(), rank, what.to_owned());
            rows.entry(key).or_insert(vec![0.0; cells.len()])[at] += figure;
        };
        for (stat, [start, end], causes) in group.stat_books(cell.trials) {
            put_under(STATS, stat, 0, "at the start", start);
            causes.into_iter().for_each(|(cause, mean)| put_under(STATS, stat, 1, cause, mean));
            put_under(STATS, stat, 2, "at the end", end);
        }
        let mut put =
            |place, rank, what: &str, figure| put_under(place, PARTS[place], rank, what, figure);
        let is_moved = |gauge: usize| {
            let mut groups = cells.iter().flat_map(|cell| cell.accounts.groups.values());
            groups.any(|group| group.name == name && !group.changes[gauge].is_empty())
        };
        for gauge in (0..GAUGES.len()).filter(|&gauge| is_moved(gauge)) {
            let [start, end] = group.ends(gauge, cell.trials);
            put(gauge, 0, "at the start", start);
            group
                .causes(gauge, cell.trials)
                .into_iter()
                .for_each(|(cause, mean)| put(gauge, 1, cause, mean));
            put(gauge, 2, "at the end", end);
        }
        group.rooms().into_iter().for_each(|(room, share)| put(ROOMS, 1, room, share));
        for line in lines(group, cell.trials) {
            put(ROOMS + 1, 1, line.line, line.done);
            (line.dropped > 0.0).then(|| put(ROOMS + 2, 1, line.line, line.dropped));
        }
    }
    rows.sort_by_key(|(place, part, rank, _), _| (*place, part.clone(), *rank));
    let row = |((place, part, _, what), figures)| Row { place, part, what, figures };
    rows.into_iter().map(row).collect()
}

const PARTS: [&str; 7] =
    [GAUGE_NAMES[0], GAUGE_NAMES[1], GAUGE_NAMES[2], "", "Time in", "Line done", "Line dropped"];
/// Each stat has its own heading.
const STATS: usize = GAUGES.len();
const ROOMS: usize = STATS + 1;

impl Row {
    fn is_cause(&self) -> bool {
        self.place <= STATS && !self.what.starts_with("at the ")
    }

    fn change(&self) -> f64 {
        self.figures[self.figures.len() - 1] - self.figures[0]
    }

    fn cells(&self, is_first_of_part: bool) -> Vec<String> {
        let is_share = self.place == ROOMS;
        let figure = |&value: &f64| match value {
            _ if is_share => chance(value, 1),
            _ if self.is_cause() => signed(shown(value)),
            _ => shown(value),
        };
        let change = (self.figures.len() == 2).then(|| match is_share {
            true => signed(fixed(100.0 * self.change(), 1)),
            false => signed(shown(self.change())),
        });
        let labels =
            [if is_first_of_part { &*self.part } else { "" }.to_owned(), self.what.clone()];
        labels.into_iter().chain(self.figures.iter().map(figure)).chain(change).collect()
    }
}

fn names<'a>(cells: &[&'a Cell]) -> Vec<&'a str> {
    let all = cells
        .iter()
        .flat_map(|cell| cell.accounts.groups.values())
        .map(|group| group.name.as_str());
    all.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

/// A table of one group's books, with a column for each of `cells`. Of two, it also gives the change.
pub(super) fn table(cells: &[&Cell], headings: &[String], name: &str) -> Block {
    let rows = rows(cells, name);
    let row = |(at, row): (usize, &Row)| row.cells(at == 0 || rows[at - 1].part != row.part);
    let change = (cells.len() == 2).then(|| "Change".to_owned());
    let headings =
        ["Of", "What"].map(String::from).into_iter().chain(headings.iter().cloned()).chain(change);
    let table = Table::new(format!("The books of {name}"), 2, headings);
    Block::Table(Table { rows: rows.iter().enumerate().map(row).collect(), ..table })
}

/// A [`table`] for each group.
pub(super) fn tables(cells: &[&Cell], headings: &[String]) -> Vec<Block> {
    let names = names(cells);
    let rest = (names.len() > MOST_GROUPS)
        .then(|| Block::Paragraph("--json and --csv have the other groups.".to_owned()));
    names.iter().take(MOST_GROUPS).map(|name| table(cells, headings, name)).chain(rest).collect()
}

/// What accounts for the change from one cell to another: a
/// sentence on the gauge that moved most, and a chart of the causes that did.
pub(super) fn causes_of_change(cells: [&Cell; 2], title: String) -> Vec<Block> {
    let names: Vec<_> = names(&cells).into_iter().take(MOST_GROUPS).collect();
    let mut all: Vec<_> = names
        .iter()
        .flat_map(|&name| rows(&cells, name).into_iter().map(move |row| (name, row)))
        .collect();
    all.retain(|(_, row)| row.is_cause() && row.change() != 0.0);
    all.sort_by(|a, b| b.1.change().abs().total_cmp(&a.1.change().abs()));
    let Some((name, lead)) = all.first() else { return Vec::new() };
    let alike = all.iter().filter(|(other, row)| other == name && row.part == lead.part);
    let causes: Vec<_> = alike
        .take(3)
        .map(|(_, row)| format!("{} ({})", row.what, signed(shown(row.change()))))
        .collect();
    let gauge =
        if [0, STATS].contains(&lead.place) { lead.part.clone() } else { lead.part.to_lowercase() };
    let sentence =
        format!("The largest change is in the {gauge} of {name}, through {}.", in_a_list(&causes));
    let bar = |(name, row): &(&str, Row)| Bar {
        label: format!("{name}, {}: {}", row.part.to_lowercase(), row.what),
        value: row.change(),
        shown: signed(shown(row.change())),
        interval: None,
    };
    let plot = Plot::Bars(all.iter().take(MOST_BARS).map(bar).collect());
    let unit = Unit::Named("change for one player over one trial".to_owned());
    vec![Block::Chart(Chart { title, unit, plot }), Block::Paragraph(sentence)]
}
