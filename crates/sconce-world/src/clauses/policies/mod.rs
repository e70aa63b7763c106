//! How a policy does its business and picks an action (L9).

pub mod business;
pub mod candidates;
pub mod entrants;
pub mod figures;
pub mod picks;
mod pools;
mod things;
