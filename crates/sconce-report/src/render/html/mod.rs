//! One self-contained page: no script, and nothing to fetch. `maud` escapes all text.

mod axis;
mod bars;
mod frame;
mod heat;
mod histogram;
mod lines;
mod shades;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sconce_scenario::printable;

use crate::Page;
use crate::page::{Block, Chart, Plot, Table};

const STYLE: &str = include_str!("style.css");

/// What reproduces a page.
pub struct Provenance<'a> {
    pub command: &'a str,
    pub version: &'a str,
}

pub fn page(page: &Page, provenance: &Provenance<'_>) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (page.title) }
                // Without an icon of its own, a page makes the browser ask for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    h1 { (page.title) }
                    p.finding { (page.finding) }
                    @for warning in &page.warnings {
                        p.warning { (warning) }
                    }
                    @for shown in &page.blocks {
                        (block(shown))
                    }
                    @if !page.notes.is_empty() {
                        h2 { "Notes" }
                        ul.notes { @for note in &page.notes { li { (note) } } }
                    }
                }
                footer {
                    p { "To reproduce this page:" }
                    pre { (provenance.command) }
                    p {
                        @if let Some(seed) = page.seed { "Seed " (seed) ". " }
                        "Sconce " (provenance.version) "."
                    }
                }
            }
        }
    };
    // Control characters in a name are not valid HTML, and some would reorder the text around it.
    markup.0.lines().map(|line| printable(line) + "\n").collect()
}

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Chart(shown) => (chart(shown)),
            Block::Table(shown) => (table(shown)),
            Block::Paragraph(text) => p { (text) },
            Block::Listing { title, lines } => { (heading(title)) pre { (lines.join("\n")) } }
            Block::Story(lines) => (story(lines)),
        }
    }
}

fn heading(title: &str) -> Markup {
    html! { @if !title.is_empty() { h2 { (title) } } }
}

fn chart(chart: &Chart) -> Markup {
    let drawn = match &chart.plot {
        Plot::Bars(bars) => bars::draw(chart, bars),
        Plot::Histogram { x_label, bins } => histogram::draw(chart, x_label, bins),
        Plot::Lines { x_label, series } => lines::draw(chart, x_label, series),
        Plot::Heat { x_label, y_label, x_names, y_names, values, centre } => {
            heat::draw(chart, [x_label, y_label], [x_names, y_names], values, *centre)
        }
    };
    html! {
        figure {
            figcaption { (heading(&chart.title)) }
            (drawn.unwrap_or_else(|| html! { p.aside { "There are no values to draw." } }))
        }
    }
}

fn table(table: &Table) -> Markup {
    let is_figure = |column| column >= table.labels;
    html! {
        (heading(&table.title))
        // Focus lets a keyboard scroll it.
        div.scroll.wide tabindex="0" {
            table {
                thead { tr {
                    @for (column, heading) in table.headings.iter().enumerate() {
                        th.figure[is_figure(column)] scope="col" { (breakable(heading)) }
                    }
                } }
                tbody {
                    @for row in &table.rows {
                        tr {
                            @for (column, cell) in row.iter().enumerate() {
                                @if is_figure(column) {
                                    td.figure { (figure(cell)) }
                                } @else {
                                    td { (breakable(cell)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// A long key may wrap after its dots.
fn breakable(label: &str) -> Markup {
    let parts = label.split_inclusive('.').enumerate();
    html! {
        @for (at, part) in parts {
            @if at > 0 && label.len() > 16 && part.starts_with(char::is_alphabetic) { wbr; }
            (part)
        }
    }
}

/// A figure may wrap before its brackets, and nowhere else.
fn figure(cell: &str) -> Markup {
    html! {
        @match cell.split_once(" (") {
            Some((figure, rest)) => { span { (figure) } " " span { "(" (rest) } }
            None if cell.contains(|it: char| it.is_ascii_digit()) => span { (cell) },
            None => (cell),
        }
    }
}

/// A story's indentation tells its headings, its events and their consequences apart.
fn story(lines: &[String]) -> Markup {
    html! {
        h2 { "The story" }
        div.story {
            @for line in lines {
                @if line.starts_with("  ") {
                    p.consequence[line.starts_with("    ")] { (line.trim_start()) }
                } @else {
                    h3 { (line) }
                }
            }
        }
    }
}
