//! One module for each kind of result.

mod arena;
mod bench;
mod bins;
mod duel;
mod incidents;
mod replay;
mod run;
mod season;
mod sim;
mod sweeps;
mod tune;

pub use replay::{
    Difference, Intervention, InterventionKind, ReplayReport, Seal, Verdict, interventions_table,
};
pub use run::{Chronicle, RunReport};
pub use sim::SimReport;

const INTERRUPTED: &str = "PARTIAL: the work was interrupted, and this is the result so far.";

/// Marks the result of interrupted work.
fn partial_json(json: &mut serde_json::Value, is_partial: bool) {
    if is_partial {
        json["partial"] = true.into();
    }
}
