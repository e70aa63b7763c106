//! What happens in one game, in words and in JSON.

mod amendments;
mod blows;
mod columns;
mod events;
mod failure;
pub mod lookup;
mod piles;
mod players;
mod rules;
mod story;
mod viewer;
mod wording;

pub use amendments::changes_to_the_game;
pub use events::event_json;
pub use failure::explain;
pub use piles::piles_json;
pub use players::{fields_table, game_stats_json, player_json, players_table, room_json};
pub(crate) use players::{flat_keys, flattened, listed};
pub use story::Narrator;
pub use viewer::Viewer;
pub use wording::Wording;
