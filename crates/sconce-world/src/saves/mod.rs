//! Games that outlive the process: the stored state, the record of statements, and replay.

mod lock;
mod replay;
mod seal;
mod session;
mod state;
pub mod store;

pub use replay::{Difference, Intervention, InterventionKind, Scene, Verdict};
pub use seal::Seal;
pub use session::{Entry, Session};
