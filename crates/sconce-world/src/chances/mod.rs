//! Every way that a game can go, with its chance: what the exact solver stands on.
//!
//! It plays the clauses under an oracle in place of luck, so no rule is stated here. A *moment* is a game
//! that has been stopped between two deeds and packed into a few bytes. A *stop* is a moment at which
//! someone is about to choose, or at which the game is over.

mod branches;
mod desk;
mod differences;
mod eras;
mod follower;
mod guide;
mod joint;
mod onlooker;
mod options;
mod packing;
mod pools;
mod readings;
mod shelf;
mod stages;
mod turn;
mod unread;

pub use branches::TooMany;
pub use eras::{Chances, Orders, Posing};
pub use follower::{Effort, Found, Outcome};
pub use onlooker::Onlooker;
pub use options::Label;
pub use packing::Kind;
pub use shelf::Shelf;
