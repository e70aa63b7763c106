//! One line for the console, with a place for its errors to point at.

use std::ops::Range;
use std::sync::Arc;

use sconce_scenario::{Place, Source};

pub struct Line(Arc<Source>);

impl Line {
    /// The line of that `number`, counted from 1, in an input called `name`.
    pub fn new(name: &str, number: usize, text: &str) -> Self {
        Self(Source::from_line(name, number, text.trim_start_matches('\u{feff}').trim()))
    }

    pub(crate) fn text(&self) -> &str {
        &self.0.text
    }

    pub(super) fn first_word(&self) -> &str {
        self.text().split(|c: char| c.is_whitespace() || c == '#').next().unwrap_or_default()
    }

    pub(crate) fn whole(&self) -> Place {
        Place::whole(&self.0)
    }

    /// The place of some bytes of [`Line::text`].
    pub(super) fn place(&self, span: Range<usize>) -> Place {
        Place::new(&self.0, span)
    }
}
