//! The share of cases in each bin.

use maud::{Markup, html};

use super::axis::{Axis, Percent, extent, worded};
use super::frame::Frame;
use crate::figures::rough;
use crate::page::{Bin, Chart, Unit};

/// The part of its slot that a column fills.
const FILL: f64 = 0.9;

pub(super) fn draw(chart: &Chart, x_label: &str, bins: &[Bin]) -> Option<Markup> {
    let bins: Vec<_> =
        bins.iter().filter(|bin| (bin.from + bin.to + bin.share).is_finite()).collect();
    // The last bin may be narrower, but the columns stand evenly.
    let half = bins.first().map(|bin| (bin.to - bin.from) / 2.0)?;
    let middle = |bin: &Bin| bin.from + half;
    let [first, last] = extent(bins.iter().map(|bin| middle(bin)))?;
    let slot = if last > first { (last - first) / (bins.len() - 1) as f64 } else { 0.0 };
    let whole = bins.iter().all(|bin| bin.from.fract() == 0.0 && bin.to.fract() == 0.0);
    let x = Axis::along([first - slot / 2.0, last + slot / 2.0], whole);
    let y = Axis::around([0.0, extent(bins.iter().map(|bin| bin.share))?[1]], &Unit::Chance);
    let width = FILL * 100.0 / if slot > 0.0 { bins.len() as f64 } else { 5.0 };
    let columns = html! {
        @for bin in &bins {
            @let top = y.y(bin.share);
            rect.bar x=(Percent(x.x(middle(bin)).0 - width / 2.0)) y=(top)
                width=(Percent(width)) height=(Percent(100.0 - top.0)) {
                title {
                    (rough(bin.from))
                    @if bin.to != bin.from { " to " (rough(bin.to)) }
                    ": " (worded(bin.share, &Unit::Chance))
                }
            }
        }
    };
    Some(Frame { title: &chart.title, x: &x, y: &y, x_label, y_label: "Share" }.around(&columns))
}
