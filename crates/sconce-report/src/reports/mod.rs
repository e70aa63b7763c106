//! One module for each kind of result.

mod incidents;
mod run;

pub use run::{Chronicle, RunReport};
