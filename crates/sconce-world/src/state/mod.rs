//! The state of a game: data alone.

mod books;
mod cause;
mod components;
mod copies;
mod event;
mod forced;
mod journal;
mod layout;
mod oracle;
mod position;
mod reading;
mod room_index;
mod seating;
mod steps;
mod tables;
mod tally;
mod thoughts;

pub use books::*;
pub use cause::*;
pub use components::*;
pub use copies::*;
pub use event::*;
pub use forced::*;
pub use journal::*;
pub use layout::*;
pub use oracle::*;
pub use position::*;
pub use reading::*;
pub use room_index::RoomIndex;
pub use seating::Seating;
pub use steps::*;
pub use tables::*;
pub use tally::*;
pub use thoughts::*;
