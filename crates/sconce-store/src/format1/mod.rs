//! The types of format 1, which release 0.1 wrote. Nothing here may change.

mod save;
mod study;

pub use save::*;
pub use study::*;
