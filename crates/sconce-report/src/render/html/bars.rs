//! Labelled bars from zero, with their intervals. The labels are HTML, so that they wrap.

use maud::{Markup, html};

use super::axis::{Axis, Percent, extent};
use crate::page::{Bar, Chart, Unit};

pub(super) fn draw(chart: &Chart, bars: &[Bar]) -> Option<Markup> {
    let values = bars.iter().flat_map(|bar| interval(bar).into_iter().flatten().chain([bar.value]));
    let [low, high] = extent(values)?;
    let axis = Axis::around([low.min(0.0), high.max(0.0)], &chart.unit);
    Some(html! {
        div.bars {
            @for bar in bars {
                p { span { (bar.label) } b { (bar.shown) } }
                (track(bar, &axis))
            }
            svg aria-hidden="true" {
                @for (value, label) in &axis.ticks {
                    text.middle x=(axis.x(*value)) y="16" { (label) }
                }
            }
        }
        @if let Unit::Named(unit) = &chart.unit {
            p.aside.across { (unit) }
        }
        @if bars.iter().any(|bar| interval(bar).is_some()) {
            p.aside { "Whiskers show 95% intervals." }
        }
    })
}

fn interval(bar: &Bar) -> Option<[f64; 2]> {
    bar.interval.filter(|ends| ends.iter().all(|end| end.is_finite()))
}

fn track(bar: &Bar, axis: &Axis) -> Markup {
    html! {
        svg role="img" aria-label={ (bar.label) ": " (bar.shown) } {
            @for &(value, _) in &axis.ticks {
                line.grid.zero[value == 0.0] x1=(axis.x(value)) x2=(axis.x(value)) y2="100%" {}
            }
            @if bar.value.is_finite() {
                @let (left, right) = (axis.x(bar.value.min(0.0)), axis.x(bar.value.max(0.0)));
                rect.bar.negative[bar.value < 0.0]
                    x=(left) y="3" width=(Percent(right.0 - left.0)) height="16" {}
            }
            @if let Some(ends) = interval(bar) {
                @let [low, high] = ends.map(|end| axis.x(end));
                line.whisker x1=(low) x2=(high) y1="11" y2="11" {}
                @for end in [low, high] {
                    line.whisker x1=(end) x2=(end) y1="6" y2="16" {}
                }
            }
        }
    }
}
