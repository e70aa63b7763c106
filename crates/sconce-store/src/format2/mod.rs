//! The types of format 2. Parts that have not changed are those of format 1.

mod counts;
mod save;
mod study;

pub use counts::*;
pub use save::*;
pub use study::*;
