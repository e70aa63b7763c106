//! Every way that a game can go, with its chance: what the exact solver stands on.
//!
//! It plays the clauses one deed at a time, under an oracle in place of luck, so no rule is stated here.

mod branches;
mod follower;
mod moment;
mod table;
mod unread;

pub use branches::TooMany;
pub use follower::{Choice, Follower, Orders, Outcomes};
pub use moment::Moment;
