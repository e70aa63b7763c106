//! Games that outlive the process: the stored state, the record of statements, and replay.

mod replay;
mod seal;
mod session;
mod state;
pub mod store;

pub use replay::{Intervention, InterventionKind, Scene, Verdict};
pub use seal::Seal;
pub use session::{Entry, Session};
