//! What happens in one game, in words and in JSON.

mod amendments;
mod blows;
mod events;
mod failure;
pub mod lookup;
mod players;
mod rules;
mod story;
mod wording;

pub use amendments::changes_to_the_game;
pub use events::event_json;
pub use failure::explain;
pub use players::{fields_table, game_stats_json, player_json, players_table, room_json};
pub(crate) use players::{flattened, listed, listed_stats};
pub use story::Narrator;
pub use wording::Wording;
