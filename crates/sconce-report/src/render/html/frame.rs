//! The axes and the grid around a plot.
//!
//! Positions are percentages and sizes are pixels, so a plot fits any width while its text stays
//! the same size.

use maud::{Markup, html};

use super::axis::Axis;

pub(super) struct Frame<'a> {
    /// What a screen reader says instead.
    pub title: &'a str,
    pub x: &'a Axis,
    pub y: &'a Axis,
    pub x_label: &'a str,
    pub y_label: &'a str,
}

impl Frame<'_> {
    pub fn around(&self, marks: &Markup) -> Markup {
        let widest = self.y.ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(0);
        html! {
            p.aside { (self.y_label) }
            div.frame style={ "padding-left:" (widest + 1) "ch" } {
                svg role="img" aria-label=(self.title) {
                    @for (value, label) in &self.y.ticks {
                        @let y = self.y.y(*value);
                        line.grid.zero[*value == 0.0] x2="100%" y1=(y) y2=(y) {}
                        text.end x="-8" y=(y) dy="4" { (label) }
                    }
                    svg y="100%" {
                        @for (value, label) in &self.x.ticks {
                            @let x = self.x.x(*value);
                            line.zero x1=(x) x2=(x) y2="5" {}
                            text.middle x=(x) y="19" { (label) }
                        }
                    }
                    (marks)
                }
            }
            p.aside.across { (self.x_label) }
        }
    }
}
