//! The systems of a period. Each one's query names the components that it reads and writes.
//!
//! A system only says which clause is played, for whom, and by which part of the engine.
//! `schedule.rs` puts them in order.

mod combat;
mod policies;
mod rules;
pub mod schedule;
mod upkeep;
