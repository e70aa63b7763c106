//! Combat (section 3).

pub mod attack;
pub mod disengage;
pub mod exchange;
pub mod link;
