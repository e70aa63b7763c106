//! What happens in one game, in words and in JSON.

mod events;
mod failure;
mod players;
mod story;
mod wording;

pub use events::event_json;
pub use failure::explain;
pub(crate) use players::listed;
pub use players::{fields_table, player_json, players_table};
pub use story::Narrator;
