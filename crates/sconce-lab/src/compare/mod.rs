//! What some proposals change: a study with a cell for each file, and a verdict on each measure.

mod comparison;
mod effects;
mod loopholes;
mod measures;
mod unfired;
mod what_if;

pub use comparison::{Comparison, Files, Version};
pub use effects::{Effect, Verdict};
pub use loopholes::{Loophole, Opening, Probe};
pub use what_if::{Forecast, WhatIf};
