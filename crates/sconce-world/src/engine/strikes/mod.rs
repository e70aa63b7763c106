//! A *strike* is an exchange that nobody attends and no rule steps into, made in a loop of its own.
//!
//! This restates `attack` and `exchange` for the usual case, and leaves any other to those clauses.
//! Who wins and who falls is as good as random, so no branch depends on either.

mod attacks;
mod fallen;

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use sconce_rules::combat::{Edge, damage};
use sconce_rules::luck::Sums;
use sconce_rules::{Halves, Settings};

use super::columns::Fighters;
use crate::state::*;
pub use attacks::{Scene, Verdict, attack};
pub use fallen::{Fallen, MOST};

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

/// Makes the first exchanges of at most [`MOST`] `attackers`, each with two words of luck, for as long
/// as they are usual and have both ends in view. Returns how many those are.
#[inline(always)]
pub fn exchange<const BARE: bool>(
    game: &mut View<Fighters<BARE>>,
    attackers: &[Seat],
    words: [&[u32]; 2],
    fallen: &mut Fallen,
) -> usize {
    fallen.die(game);
    let Fighters { shift, vitals, link, modifiers, .. } = &mut game.players;
    let (columns, settings) = ((*shift, &**link, *modifiers), &game.globals.settings);
    let [made, deaths] = exchange_each(vitals, columns, settings, attackers, words, fallen);
    game.journal.tally.exchanges += made as u64;
    fallen.grow_to(deaths, game.players.ledger, game.players.shift);
    made
}

/// Returns how many exchanges it has made, and how many have now fallen.
#[inline(never)]
fn exchange_each(
    vitals: &mut [Vitals],
    (shift, link, modifiers): (u32, &[Link], &[Modifiers]),
    settings: &Settings,
    attackers: &[Seat],
    words: [&[u32]; 2],
    fallen: &mut Fallen,
) -> [usize; 2] {
    let (rows, rolling, mut deaths) = (vitals.len(), Rolling::under(settings), fallen.count);
    let (link, modifiers) = (&link[..rows], &modifiers[..rows]);
    let words = words.map(|words| &words[..attackers.len()]);
    let mut make = |at: usize| {
        let own = attackers[at].0.wrapping_add(shift) as usize;
        let defender = link[own].opponent()?;
        let other = defender.0.wrapping_add(shift) as usize;
        for row in [own, other] {
            prefetch_index(modifiers, row + MOST);
            prefetch_index(&*vitals, row + MOST);
        }
        let pair = vitals.get_disjoint_mut([own, other]).ok()?;
        let edges = [&modifiers[own].edge, &modifiers[other].edge];
        let lead = rolling.total(edges[0], pair[0], words[0][at])?
            - rolling.total(edges[1], pair[1], words[1][at])?;
        fallen.exchanges[deaths % MOST] = ([attackers[at], defender], lead);
        deaths += usize::from(wound(pair, edges, lead));
        Some(())
    };
    let made = (0..attackers.len()).find(|&at| make(at).is_none()).unwrap_or(attackers.len());
    [made, deaths]
}
