//! Combat (section 3).

mod attack;
mod disengage;
mod exchange;
mod link;

pub(crate) use disengage::disengage;
pub(crate) use exchange::resolve_exchanges;
pub(crate) use link::Link;
