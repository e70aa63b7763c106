//! The types of format 1, which release 0.1 wrote. Nothing here may change.

mod save;

pub use save::*;
