//! What every kind of result can do.

use std::io::{self, Write};

use crate::page::Page;

pub trait Report {
    fn page(&self) -> Page;

    /// What a reader must know before trusting the figures, whichever form they are read in.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()>;

    /// Gives `row` the headings and then each row of the result, as tidy data.
    fn rows(&self, row: &mut dyn FnMut(Vec<serde_json::Value>));
}
