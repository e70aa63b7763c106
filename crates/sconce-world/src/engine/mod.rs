//! How the game is made fast: columns, packed trials, threads, and luck in vector lanes.
//!
//! No rule is stated here. What restates one for speed, as `lanes`, `pools`, `shapes`, `sieve`,
//! `simple_steps`, `strikes`, `ruled_strikes` and `waves` do, is held to the plain twin by a
//! property test.

pub mod agenda;
mod batches;
pub mod columns;
pub mod exchanges;
mod lanes;
pub mod masks;
mod mates;
mod order;
pub mod parts;
pub mod picks;
mod pools;
mod ruled_strikes;
mod shapes;
mod shortcuts;
pub mod sieve;
mod simple_steps;
mod strikes;
pub mod trials;
mod turns;
mod waves;
pub mod world;
