//! Tells results: as text, JSON, CSV and HTML.
//!
//! Each kind of result is a [`Report`]. It lays itself out once, as a [`Page`], from which both
//! the text and the HTML are rendered.
//!
//! This crate is a part of `sconce`, not a public API.

mod estimate;
pub mod figures;
mod game;
pub mod page;
mod render;
mod reports;

use std::io::{self, Write};

pub use game::{Narrator, event_json, explain, fields_table, player_json, players_table};
pub use page::Page;
pub use render::{csv, html, json, text};
pub use reports::*;

/// The version of the JSON. Keys may be added within it.
pub const JSON_FORMAT: u32 = 1;

pub trait Report {
    fn page(&self) -> Page;

    fn json(&self, out: &mut dyn Write) -> io::Result<()>;

    /// Gives `row` the headings and then each row of the result, as tidy data.
    fn rows(&self, row: &mut dyn FnMut(Vec<serde_json::Value>));
}
