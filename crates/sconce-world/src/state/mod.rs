//! The state of a game: data alone, and the [`View`] through which clauses reach it.

mod books;
mod components;
mod event;
mod globals;
mod journal;
mod oracle;
mod room_index;
mod seating;
mod view;

pub use books::*;
pub use components::*;
pub use event::*;
pub use globals::*;
pub use journal::*;
pub use oracle::*;
pub use room_index::RoomIndex;
pub use seating::{Seat, Seating};
pub use view::*;
