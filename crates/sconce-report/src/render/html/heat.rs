//! A grid of shaded cells, with their figures where those fit.

use maud::{Markup, html};

use super::axis::{extent, shortened, worded};
use super::shades::Shades;
use crate::page::{Chart, Unit};

// In pixels. SVG cannot measure text, so `LETTER` is a generous guess at a character's width.
const PAGE_WIDTH: usize = 800;
const LETTER: usize = 7;
const LINE: usize = 13;
const GAP: usize = 6;
const ROOMY_CELL: [usize; 2] = [64, 30];
const LONGEST_LABEL: usize = 64;

/// Where everything goes. Pairs are across, then down.
struct Layout {
    cell: [usize; 2],
    /// The top left corner of the cells.
    corner: [usize; 2],
    size: [usize; 2],
    has_figures: bool,
    /// Whether the columns' labels are turned on end.
    turned: bool,
}

impl Layout {
    fn new(names: [&[String]; 2], longest_figure: usize) -> Self {
        let [x_label, y_label] = names.map(|names| {
            let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
            longest.min(LONGEST_LABEL) * LETTER + GAP
        });
        let room = ((PAGE_WIDTH - y_label) / names[0].len().max(1)).max(2);
        let needed = longest_figure * LETTER + 2;
        let has_figures = needed <= room;
        let width = room.min(ROOMY_CELL[0].max(needed));
        let cell = [width, width.min(ROOMY_CELL[1])];
        let turned = x_label > width;
        let corner = [y_label, if turned { x_label } else { LINE + GAP }];
        let size = [0, 1].map(|way| corner[way] + names[way].len() * cell[way]);
        Self { cell, corner, size, has_figures, turned }
    }

    fn edge(&self, way: usize, index: usize) -> usize {
        self.corner[way] + index * self.cell[way]
    }

    fn middle(&self, way: usize, index: usize) -> usize {
        self.edge(way, index) + self.cell[way] / 2
    }

    /// As many of one side's labels as have room.
    fn labels(&self, way: usize, names: &[String]) -> Markup {
        let every = LINE.div_ceil(self.cell[way] + 1);
        html! {
            @for (index, name) in names.iter().enumerate().step_by(every) {
                @let (along, beside) = (self.middle(way, index), self.corner[1 - way] - GAP);
                @let label = html! { title { (name) } (shortened(name, LONGEST_LABEL)) };
                @match (way, self.turned) {
                    (0, false) => text.middle x=(along) y=(beside) { (label) },
                    (0, true) => {
                        text transform={ "translate(" (along + 4) " " (beside) ")rotate(-90)" } {
                            (label)
                        }
                    }
                    _ => text.end x=(beside) y=(along + 4) { (label) },
                }
            }
        }
    }
}

pub(super) fn draw(
    chart: &Chart,
    [x_label, y_label]: [&str; 2],
    names: [&[String]; 2],
    values: &[Vec<f64>],
    centre: Option<f64>,
) -> Option<Markup> {
    let all = || values.iter().flatten().copied();
    let shades = Shades::new(extent(all())?, centre);
    let figure = |value: f64| match value.is_finite() {
        true => worded(value, &chart.unit),
        false => "–".to_owned(),
    };
    let layout = Layout::new(names, all().map(|value| figure(value).chars().count()).max()?);
    let cell = |column: usize, row: usize, value: f64| {
        let (x, y) = (layout.middle(0, column), layout.middle(1, row));
        let fill = if value.is_finite() { shades.colour(value) } else { "#fff".to_owned() };
        let dark = value.is_finite() && shades.is_dark(value);
        html! {
            rect x=(layout.edge(0, column)) y=(layout.edge(1, row))
                width=(layout.cell[0]) height=(layout.cell[1]) fill=(fill) {
                title { (names[1][row]) " / " (names[0][column]) ": " (figure(value)) }
            }
            @if layout.has_figures || !value.is_finite() {
                text.cell.middle.dark[dark] x=(x) y=(y + 4) { (figure(value)) }
            } @else if shades.is_below_centre(value) {
                // Printed in grey, the two sides of the centre would look the same.
                circle.cell.dark[dark] cx=(x) cy=(y) r="1.2" {}
            }
        }
    };
    let [width, height] = layout.size;
    Some(html! {
        p.aside {
            "Rows: " (y_label) ". Columns: " (x_label) "."
            @if let Unit::Named(unit) = &chart.unit { " Cells: " (unit) "." }
            @if let (Some(centre), false) = (centre, layout.has_figures) {
                " A dot marks a value below " (figure(centre)) "."
            }
        }
        div.scroll tabindex="0" {
            // It shrinks by a quarter at most, and then it scrolls.
            svg.heat role="img" aria-label=(chart.title) viewBox={ "0 0 " (width) " " (height) }
                style={ "max-width:" (width) "px;--least:" (width * 3 / 4) "px" } {
                @for (way, names) in names.into_iter().enumerate() { (layout.labels(way, names)) }
                @for (row, values) in values.iter().enumerate().take(names[1].len()) {
                    @for (column, &value) in values.iter().enumerate().take(names[0].len()) {
                        (cell(column, row, value))
                    }
                }
            }
        }
        (shades.key(&chart.unit))
    })
}
