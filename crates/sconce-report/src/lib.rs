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
mod report;
mod reports;

pub use game::{
    Narrator, Viewer, Wording, changes_to_the_game, event_json, explain, fields_table,
    game_stats_json, lookup, piles_json, player_json, players_table, room_json,
};
pub use page::Page;
pub use render::json::FORMAT as JSON_FORMAT;
pub use render::{csv, html, json, text};
pub use report::Report;
pub use reports::*;
