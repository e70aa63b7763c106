//! Pages for a terminal.

use comfy_table::{CellAlignment, presets};
use sconce_scenario::printable;

use crate::estimate::Estimate;
use crate::page::{Bar, Block, Chart, Page, Plot, Point, Table, Unit};

const BAR_WIDTH: f64 = 32.0;
/// A longer series is thinned to this many columns.
const SPARK_WIDTH: usize = 60;

fn lines(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

/// For a reader who did not see the story as it was played.
pub fn page_with_story(shown: &Page) -> String {
    let stories = shown.blocks.iter().filter_map(|block| match block {
        Block::Story(story) => Some(lines(story) + "\n"),
        _ => None,
    });
    stories.collect::<String>() + &page(shown)
}

pub fn page(page: &Page) -> String {
    let mut parts = vec![lines(std::slice::from_ref(&page.finding)) + &lines(&page.warnings)];
    for block in &page.blocks {
        parts.push(match block {
            Block::Table(shown) => table(shown),
            Block::Chart(shown) => chart(shown),
            Block::Paragraph(text) => lines(std::slice::from_ref(text)),
            Block::Listing { title, lines: listed } => {
                format!("{}\n{}", heading(title), lines(listed))
            }
            Block::Story(_) => String::new(),
        });
    }
    parts.push(
        lines(&page.notes) + &page.seed.map(|seed| format!("Seed {seed}.\n")).unwrap_or_default(),
    );
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn heading(title: &str) -> String {
    if title.is_empty() { String::new() } else { format!("{}\n", printable(title)) }
}

pub fn table(table: &Table) -> String {
    heading(&table.title) + &grid(&table.headings, &table.rows, |column| column >= table.labels)
}

fn grid(headings: &[String], rows: &[Vec<String>], is_figure: impl Fn(usize) -> bool) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING);
    for row in
        [headings].into_iter().filter(|row| !row.is_empty()).chain(rows.iter().map(Vec::as_slice))
    {
        grid.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (at, column) in grid.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        column.set_cell_alignment(if is_figure(at) {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    grid.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A heat map is left to its table, and so is a game's Health to its story.
fn chart(chart: &Chart) -> String {
    let value = |point: &Point| Estimate::at(point, &chart.unit).value();
    let rows: Vec<Vec<String>> = match &chart.plot {
        Plot::Bars(bars) => {
            // There is no axis, so a whole bar must mean a certainty.
            let least = if chart.unit == Unit::Chance { 1.0 } else { 0.0 };
            let longest = bars.iter().map(|bar| bar.value.abs()).fold(least, f64::max);
            let row = |Bar { label, value, shown, .. }: &Bar| {
                vec![label.clone(), shown.clone(), bar(*value, longest)]
            };
            bars.iter().map(row).collect()
        }
        Plot::Histogram { bins, .. } => {
            let (Some(first), Some(last)) = (bins.first(), bins.last()) else {
                return String::new();
            };
            let tallest = bins.iter().map(|bin| bin.share).fold(0.0, f64::max);
            let shape: String = bins
                .iter()
                .map(|bin| if bin.share > 0.0 { level(bin.share / tallest) } else { ' ' })
                .collect();
            vec![vec![format!(
                "{} {shape} {}",
                crate::figures::rough(first.from),
                crate::figures::rough(last.to)
            )]]
        }
        Plot::Lines { series, .. } if series.len() == 1 && series[0].points.len() > 2 => {
            let points = &series[0].points;
            let (low, high) = points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| {
                (low.min(point.y), high.max(point.y))
            });
            let thinned = points.iter().step_by(points.len().div_ceil(SPARK_WIDTH));
            let shape: String =
                thinned.map(|point| level((point.y - low) / (high - low))).collect();
            vec![vec![format!(
                "{} {shape} {}",
                value(&points[0]),
                value(&points[points.len() - 1])
            )]]
        }
        Plot::Lines { .. } | Plot::Heat { .. } => return String::new(),
    };
    heading(&chart.title) + &grid(&[], &rows, |column| column == 1)
}

fn bar(value: f64, longest: f64) -> String {
    let eighths = (value.abs() / longest * BAR_WIDTH * 8.0).round() as usize;
    let eighths = eighths.max((value != 0.0).into());
    if value < 0.0 {
        return "░".repeat(eighths.div_ceil(8));
    }
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn level(share: f64) -> char {
    ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][((share * 7.0).round() as usize).min(7)]
}
