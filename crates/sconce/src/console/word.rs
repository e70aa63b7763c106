//! The console's own commands.

use sconce_rules::{Keyword, keywords};

keywords! {
    /// The first word of a line that is not a statement.
    pub(super) enum Word {
        Help = "help",
        Players = "players",
        Rules = "rules",
        Room = "room",
        Prices = "prices",
        Actions = "actions",
        Odds = "odds",
        What = "what",
        Try = "try",
        Orders = "orders",
        Undo = "undo",
        Report = "report",
        Export = "export",
        Save = "save",
        Reveal = "reveal",
        Quit = "quit",
    }
}

impl Word {
    pub fn from_synonym(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "?" => Some(Self::Help),
            "table" | "status" => Some(Self::Players),
            "rule" => Some(Self::Rules),
            "rooms" | "look" => Some(Self::Room),
            "price" | "costs" | "cost" => Some(Self::Prices),
            "legal" => Some(Self::Actions),
            "exit" => Some(Self::Quit),
            word => Self::from_word(word),
        }
    }
}
