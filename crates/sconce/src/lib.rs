//! Plays the combat and Levels rules of B Nomic, and tells what a rule does before it is adopted.
//!
//! A [`Scenario`] is the file that the `sconce` command reads. A [`Game`] plays it step by step,
//! [`Scenario::study`] plays it many times, a [`Duel`] has exact odds, and an [`Environment`]
//! lets a learning agent play. All are fronts on
//! [`api`], which has every job of the command, and is all that there is on WebAssembly.
//!
//! ```
//! use sconce::{Duel, Game, Scenario};
//!
//! let scenario = Scenario::parse(r#"
//!     script = "Alice attack Bob \n settle"
//!     players = { Alice = {}, Bob = {} }
//!     measures = { alice_wins = "Alice.alive" }
//! "#)?;
//!
//! let mut game = Game::new(&scenario, 7);
//! game.play_script()?;
//! assert_eq!(game.players().filter(|player| player.alive).count(), 1);
//!
//! let exact = Duel::new().solve()?.attacker_wins;
//! let sampled = scenario.study(10_000, 7)?.measure("alice_wins")?;
//! assert!(sampled.low < exact && exact < sampled.high);
//! # Ok::<(), sconce::Error>(())
//! ```

#![warn(missing_docs)]

pub mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod console;
mod error;
#[cfg(not(target_family = "wasm"))]
mod library;
#[cfg(not(target_family = "wasm"))]
pub mod native;
#[doc(hidden)]
pub mod session;

pub use error::{Diagnostic, Error, ErrorKind};
#[cfg(not(target_family = "wasm"))]
pub use library::{
    Duel, Environment, Estimate, Game, Odds, Outcome, Player, Scenario, Study, TurnEnvironment,
};
