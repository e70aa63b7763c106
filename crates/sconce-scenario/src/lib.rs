//! Turns TOML, CSV, scripts and expressions into a checked [`Scenario`], or into all its errors.
//!
//! A [`Draft`] is the merged text of a scenario, still open to overrides. [`Draft::check`] reads
//! it into a [`Scenario`], in which names are small integers and nothing is left to fail.
//!
//! This crate is a part of `sconce`, not a public API.

mod adopt;
mod amend;
mod build;
mod count;
mod definitions;
mod document;
mod draft;
mod files;
mod keys;
mod measures;
mod memory;
mod model;
mod names;
mod place;
mod problem;
mod roster;
mod script;
mod spellings;
mod sweep;
mod syntax;
mod typography;

pub use adopt::{Adoption, Laid};
pub use count::parse_count;
pub use definitions::Definition;
pub use document::{Override, toml_key};
pub use draft::{Change, Draft};
pub use files::{Bundle, FileSource, OpenFile};
pub use keys::schema;
pub use memory::{ensure_memory, watch_memory};
pub use model::*;
pub use names::{Directory, Names};
pub use place::{Place, Source};
pub use problem::{Problem, Problems, printable};
pub use sweep::{Axis, Sweep};
pub use syntax::{quoted, statement_words, step_words};
pub use typography::plain;
