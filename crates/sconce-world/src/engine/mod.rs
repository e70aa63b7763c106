//! How the clauses are run: on which memory, on how many threads, and in what pieces. No result
//! depends on anything here.

pub mod columns;
mod parts;
mod programs;
pub mod records;
mod rounds;
pub mod snapshot;
pub mod trials;
pub mod world;
