//! One module for each kind of result.

mod incidents;
mod replay;
mod run;

pub use replay::{ReplayReport, interventions_table};
pub use run::{Chronicle, RunReport};
