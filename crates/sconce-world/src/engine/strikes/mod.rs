//! A *strike* is an exchange that nobody attends and no rule steps into, made in a loop of its own.
//!
//! This restates `attack` and `exchange` for the usual case, and leaves any other to those clauses.
//! Who wins and who falls is as good as random, so no branch depends on either.
//!
//! Strikes that share no player are made in vector lanes, by `pairs`. The others are made one by one.

mod at_once;
mod attacks;
mod fallen;
mod links;
mod pairs;
mod scene;

use std::hint::select_unpredictable;

use sconce_rules::combat::{Edge, damage};
use sconce_rules::luck::Sums;
use sconce_rules::{Halves, Settings};

use crate::clauses::combat::attack::come_to_blows;
use crate::state::*;
pub use at_once::attack_at_once;
pub use attacks::attack;
pub use fallen::Fallen;
pub use links::exchange;
pub use pairs::MOST as MOST_AT_ONCE;
use pairs::Pairs;
pub use scene::{Scene, Verdict};

/// One thread's working memory for strikes.
#[derive(Default)]
pub struct Strikes {
    pairs: Pairs,
    pub fallen: Fallen,
    /// The Attackers whose exchanges have been left to the clause.
    pub unmade: Vec<Seat>,
}

/// The dice of a game.
#[derive(Clone, Copy)]
pub struct Rolling<'a> {
    settings: &'a Settings,
    sums: &'static Sums,
}

impl<'a> Rolling<'a> {
    #[inline(always)]
    pub fn under(settings: &'a Settings) -> Self {
        Self { settings, sums: Sums::of(settings.dice) }
    }

    /// A player's roll with their bonus, unless their dice are too large to look up.
    #[inline(always)]
    pub fn total(self, edge: &Edge, vitals: &Vitals, word: u32) -> Option<i32> {
        Some(self.sums.read(edge.dice(vitals.health, self.settings).sides, word)? + edge.roll_bonus)
    }
}

/// The damage to whoever is behind, and none after a tie.
#[inline(always)]
pub fn loss(lead: i32, [first, second]: [&Edge; 2]) -> Halves {
    let traits = select_unpredictable(
        lead > 0,
        first.damage_dealt + second.damage_taken,
        second.damage_dealt + first.damage_taken,
    );
    let lost = damage(Halves::whole(lead.abs()), traits, Halves::ZERO);
    select_unpredictable(lead != 0, lost, Halves::ZERO)
}

/// The loser takes the damage, and is dead at once if that is the last of their Health. Tells whether it is.
#[inline(always)]
fn wound([first, second]: [&mut Vitals; 2], edges: [&Edge; 2], lead: i32) -> bool {
    let vitals = select_unpredictable(lead > 0, second, first);
    let left = vitals.health.value - loss(lead, edges);
    let falls = left <= Halves::ZERO;
    vitals.health.value = left.max(Halves::ZERO);
    vitals.condition = select_unpredictable(falls, Condition::Dead, vitals.condition);
    falls
}

/// Leaves to the clause the exchange of a fight that has just been started.
#[inline(never)]
pub fn exchange_plainly(game: &mut View<impl WritesAll>, pair: [Seat; 2], luck: Option<[u32; 2]>) {
    come_to_blows(game, pair, luck, true);
}
