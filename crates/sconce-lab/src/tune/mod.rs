//! The smallest amendment that brings some figures within their targets, or the best one.

mod amendments;
mod exact;
mod sampled;
mod target;
mod tuning;

pub use target::Target;
pub use tuning::{Confirmation, Figure, Tuning};
