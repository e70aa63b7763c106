//! The types of format 3. Parts that have not changed are those of the earlier formats.

mod save;
mod study;

pub use save::*;
pub use study::*;
