//! The scenarios that `sconce new` writes, each as its file's name and its text.
//!
//! This crate is a part of `sconce`, not a public API.

macro_rules! shipped {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, include_str!(concat!($folder, $name)))),*]
    };
}

pub const EXAMPLES: [(&str, &str); 14] = shipped!("examples/": "starter.toml" "rescue.toml" "sconce.toml"
    "vote.toml" "new-abilities.toml" "season.toml" "roster.toml" "risk.toml" "fighting-fantasy.toml"
    "skirmish.toml" "deck-builder.toml" "hidden-hands.toml" "pig.toml" "poker.toml");
/// The files that an example may name, beside the rules of the library.
pub const COMPANIONS: [(&str, &str); 2] =
    [shipped!("": "house.toml")[0], shipped!("examples/": "players.csv")[0]];

/// Each rule of the library, and the ruling of the same name that tests it.
macro_rules! library {
    ($($name:literal)*) => {
        pub const RULES: &[(&str, &str)] = &shipped!("library/": $($name)*);
        pub const RULINGS: &[(&str, &str)] = &shipped!("library/rulings/": $($name)*);
    };
}

library!("bang.toml" "bodyguards.toml" "circuit-breakers.toml" "death-in-the-house.toml"
    "five-abilities.toml" "healing-by-hunger.toml" "lightning-reflexes.toml" "natural-recovery.toml"
    "optional-savage.toml" "plexiglass-wall.toml" "protective-ink.toml" "rapier.toml"
    "rusty-scimitar.toml" "sandskin.toml" "sleep.toml" "superpower-lottery.toml" "thick-jacket.toml"
    "vampirism.toml" "water.toml" "weapon-dice.toml" "west-of-house.toml" "wicker-shield.toml");
