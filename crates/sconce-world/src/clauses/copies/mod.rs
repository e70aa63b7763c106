//! Copies that are told apart, and the piles that they lie in (M6).

pub mod handing;
pub mod piles;
pub mod records;
pub mod table;
pub mod unordered;
