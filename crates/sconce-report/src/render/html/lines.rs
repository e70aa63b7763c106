//! Series as lines with their bands. Dashes and markers tell them apart without colour.

use maud::{Markup, html};

use super::axis::{Axis, extent, worded};
use super::frame::Frame;
use crate::estimate::Estimate;
use crate::figures::rough;
use crate::page::{Chart, Point, Series, Unit};

/// A longer series has a marker on only some of its points.
const MARKERS: usize = 16;

struct Pen {
    colour: &'static str,
    dashes: &'static str,
    marker: &'static str,
    hollow: bool,
}

const CIRCLE: &str = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
const SQUARE: &str = "M-3.5-3.5h7v7h-7z";
const TRIANGLE: &str = "M0-5L4.5 3.5h-9z";
const DIAMOND: &str = "M0-5L5 0 0 5-5 0z";

/// The colours are mostly Okabe and Ito's, for readers of any colour vision.
const PENS: [Pen; 8] = [
    Pen { colour: "#0072b2", dashes: "none", marker: CIRCLE, hollow: false },
    Pen { colour: "#d55e00", dashes: "8 4", marker: SQUARE, hollow: false },
    Pen { colour: "#222222", dashes: "2 3", marker: TRIANGLE, hollow: false },
    Pen { colour: "#009e73", dashes: "10 3 2 3", marker: DIAMOND, hollow: false },
    Pen { colour: "#cc79a7", dashes: "none", marker: SQUARE, hollow: true },
    Pen { colour: "#3d9bd1", dashes: "8 4", marker: TRIANGLE, hollow: true },
    Pen { colour: "#b87f00", dashes: "2 3", marker: DIAMOND, hollow: true },
    Pen { colour: "#666666", dashes: "10 3 2 3", marker: CIRCLE, hollow: true },
];

impl Pen {
    fn line(&self, path: &str) -> Markup {
        html! { path.line d=(path) stroke=(self.colour) stroke-dasharray=(self.dashes) {} }
    }

    fn marker(&self) -> Markup {
        let fill = if self.hollow { "#fff" } else { self.colour };
        html! { path d=(self.marker) fill=(fill) stroke=(self.colour) stroke-width="1.5" {} }
    }
}

struct Canvas<'a> {
    x: Axis,
    y: Axis,
    unit: &'a Unit,
}

pub(super) fn draw(chart: &Chart, x_label: &str, series: &[Series]) -> Option<Markup> {
    let points = || series.iter().flat_map(|series| &series.points).filter(|point| is_known(point));
    let heights = points().flat_map(|point| band(point).into_iter().flatten().chain([point.y]));
    let y = Axis::around(extent(heights)?, &chart.unit);
    let whole = points().all(|point| point.x.fract() == 0.0);
    let across = extent(points().map(|point| point.x))?;
    let x = Axis::along(across, whole);
    let canvas = Canvas { x, y, unit: &chart.unit };
    let penned = || series.iter().zip(PENS.iter().cycle());
    let marks = html! {
        // Paths know no percentages, so they get a box of 100 by 100 that is stretched to fit.
        svg viewBox="0 0 100 100" preserveAspectRatio="none" {
            @for (series, pen) in penned() { (canvas.bands(series, pen)) }
            @for (series, pen) in penned() { (canvas.lines(series, pen)) }
        }
        @for (series, pen) in penned() { (canvas.markers(series, pen)) }
    };
    let y_label = match &chart.unit {
        Unit::Chance => "Chance",
        Unit::Named(unit) => unit,
    };
    let frame = Frame { title: &chart.title, x: &canvas.x, y: &canvas.y, x_label, y_label };
    Some(html! {
        (frame.around(&marks))
        ul.legend {
            @for (series, pen) in penned().filter(|(series, _)| !series.name.is_empty()) {
                li {
                    svg viewBox="-20 -7 40 14" aria-hidden="true" {
                        (pen.line("M-20 0h40")) (pen.marker())
                    }
                    (series.name)
                }
            }
        }
        @if points().any(|point| band(point).is_some()) {
            p.aside { "Shading shows 95% intervals." }
        }
    })
}

fn is_known(point: &Point) -> bool {
    point.x.is_finite() && point.y.is_finite()
}

fn band(point: &Point) -> Option<[f64; 2]> {
    point.band.filter(|ends| is_known(point) && ends.iter().all(|end| end.is_finite()))
}

/// The stretches of points between those that are missing, each from left to right.
fn runs(series: &Series, is_missing: fn(&Point) -> bool) -> Vec<Vec<Point>> {
    let mut points = series.points.clone();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    points.split(is_missing).filter(|run| !run.is_empty()).map(<[Point]>::to_vec).collect()
}

impl Canvas<'_> {
    fn path(&self, corners: impl Iterator<Item = (f64, f64)>) -> String {
        let corners = corners.map(|(x, y)| format!("{},{}", self.x.x(x), self.y.y(y)));
        format!("M{}", corners.collect::<Vec<_>>().join(" "))
    }

    fn lines(&self, series: &Series, pen: &Pen) -> Markup {
        html! {
            @for run in runs(series, |point| !is_known(point)) {
                (pen.line(&self.path(run.iter().map(|point| (point.x, point.y)))))
            }
        }
    }

    fn bands(&self, series: &Series, pen: &Pen) -> Markup {
        html! {
            @for run in runs(series, |point| band(point).is_none()) {
                @let edge = |side: usize| {
                    run.iter().filter_map(move |point| Some((point.x, point.band?[side])))
                };
                // A lone point's band has no width, so it is stroked instead.
                path.band.lone[run.len() == 1] d=(self.path(edge(0).chain(edge(1).rev())))
                    color=(pen.colour) {}
            }
        }
    }

    fn markers(&self, series: &Series, pen: &Pen) -> Markup {
        let every = series.points.len().div_ceil(MARKERS).max(1);
        html! {
            @for run in runs(series, |point| !is_known(point)) {
                @for point in run.iter().rev().step_by(every) {
                    svg x=(self.x.x(point.x)) y=(self.y.y(point.y)) {
                        title { (self.tooltip(&series.name, point)) }
                        (pen.marker())
                    }
                }
            }
        }
    }

    fn tooltip(&self, name: &str, point: &Point) -> String {
        let value = match band(point) {
            Some(_) => Estimate::at(point, self.unit).in_full(),
            None => worded(point.y, self.unit),
        };
        format!("{name} at {}: {value}", rough(point.x))
    }
}
