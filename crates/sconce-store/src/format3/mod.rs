//! The types of format 3. Parts that have not changed are those of the earlier formats.

mod save;

pub use save::*;
