//! Sconce plays the combat and Levels rules of B Nomic.

#[doc(hidden)]
pub mod cli;
