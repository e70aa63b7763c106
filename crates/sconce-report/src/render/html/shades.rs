//! The colours of a heat map: blues, and oranges below a centre.

use maud::{Markup, html};

use super::axis::worded;
use crate::page::Unit;

const PALEST: [f64; 3] = [247.0, 247.0, 245.0];
/// Each ramp's middle and end.
const BLUES: [[f64; 3]; 2] = [[116.0, 173.0, 214.0], [8.0, 58.0, 122.0]];
const ORANGES: [[f64; 3]; 2] = [[246.0, 168.0, 88.0], [140.0, 55.0, 4.0]];

pub(super) struct Shades {
    /// The palest value.
    origin: f64,
    /// How far from it the darkest lies.
    reach: f64,
    diverges: bool,
}

impl Shades {
    pub fn new([low, high]: [f64; 2], centre: Option<f64>) -> Self {
        let origin = centre.unwrap_or(low);
        Self { origin, reach: (high - origin).max(origin - low), diverges: centre.is_some() }
    }

    /// From -1 to 1. Values that differ only by rounding look alike.
    fn depth(&self, value: f64) -> f64 {
        if self.reach > 1e-12 { (value - self.origin) / self.reach } else { 0.0 }
    }

    pub fn is_below_centre(&self, value: f64) -> bool {
        self.depth(value) < -1e-9
    }

    /// Whether white is easier to read on it than black.
    pub fn is_dark(&self, value: f64) -> bool {
        self.depth(value).abs() > 0.75
    }

    pub fn colour(&self, value: f64) -> String {
        let [middle, end] = if self.is_below_centre(value) { ORANGES } else { BLUES };
        let (from, to, way) = match 2.0 * self.depth(value).abs() {
            way if way <= 1.0 => (PALEST, middle, way),
            way => (middle, end, way - 1.0),
        };
        let [red, green, blue] =
            [0, 1, 2].map(|at| (from[at] + way * (to[at] - from[at])).round() as u8);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    pub fn key(&self, unit: &Unit) -> Markup {
        const SWATCHES: u32 = 25;
        let low = if self.diverges { self.origin - self.reach } else { self.origin };
        let value = |way: f64| low + way * (self.origin + self.reach - low);
        html! {
            div.key {
                svg viewBox={ "0 0 " (SWATCHES) " 1" } preserveAspectRatio="none" aria-hidden="true" {
                    @for at in 0..SWATCHES {
                        @let way = f64::from(at) / f64::from(SWATCHES - 1);
                        rect x=(at) width="1" height="1" fill=(self.colour(value(way))) {}
                    }
                }
                p { @for way in [0.0, 0.5, 1.0] { span { (worded(value(way), unit)) } } }
            }
        }
    }
}
