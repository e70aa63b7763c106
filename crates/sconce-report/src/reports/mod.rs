//! One module for each kind of result.

mod arena;
mod audit;
mod bench;
mod bins;
mod compare;
mod duel;
mod each;
mod effects;
mod explain;
mod exploit;
mod incidents;
mod replay;
mod run;
mod season;
mod sim;
mod solve;
mod sweeps;
mod tune;
mod warnings;
mod what_if;

pub use each::EachTrial;
pub use replay::{
    Difference, Intervention, InterventionKind, ReplayReport, Seal, Verdict, interventions_table,
};
pub use run::{Chronicle, RunReport, result};
pub use sim::SimReport;
pub use what_if::forecast_page;
