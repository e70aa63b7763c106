//! Estimates with 95% intervals, from totals that merge exactly and in any order.

mod exact_sum;
mod histogram;
mod interval;
mod moments;
mod pairs;
mod proportion;
mod summary;

pub(crate) use exact_sum::ExactSum;
pub(crate) use histogram::Histogram;
pub use interval::Interval;
pub(crate) use interval::widening;
pub use moments::Moments;
pub(crate) use moments::mean_interval;
pub(crate) use pairs::Pairs;
pub use proportion::Proportion;
pub(crate) use proportion::wilson;
pub use summary::{Extreme, Summary};
