//! The strikes with which links go on as a period opens. No two of them share a player.

use prefetch_index::prefetch_index;

use super::Strikes;
use super::pairs::Pairs;
use crate::engine::columns::Fighters;
use crate::state::*;

/// So few are made at once that the requests for the memory of their deaths are not lost.
const AT_ONCE: usize = 32;
/// How many rows ahead memory is asked for.
const AHEAD: usize = 512;

/// Makes the exchanges of some `attackers`, each with two words of luck. It leaves `unmade` those
/// that are not usual, or that have an end out of view.
#[inline(always)]
pub fn exchange(
    game: &mut View<Fighters<true>>,
    attackers: &[Seat],
    words: [&[u32]; 2],
    Strikes { pairs, fallen, unmade }: &mut Strikes,
) {
    // The memory of the last batch's deaths has arrived by now.
    fallen.die(game);
    for (start, attackers) in (0..).step_by(AT_ONCE).zip(attackers.chunks(AT_ONCE)) {
        fallen.make_room(game, attackers.len());
        let (players, words) = (&mut game.players, words.map(|words| &words[start..]));
        let count = put_each(pairs, players, (attackers, words), unmade);
        let columns = (&mut *players.vitals, &*players.ledger, players.shift);
        let made = pairs.exchange(count, columns, (&game.globals.settings, 0), (fallen, unmade));
        game.journal.tally.exchanges += made as u64;
    }
}

/// Puts among the `pairs` the links that have both ends in view, and returns how many they are.
#[inline(never)]
fn put_each(
    pairs: &mut Pairs,
    players: &Fighters<true>,
    (attackers, words): (&[Seat], [&[u32]; 2]),
    out_of_view: &mut Vec<Seat>,
) -> usize {
    let (rows, mut count) = (players.vitals.len(), 0);
    let (link, modifiers) = (&players.link[..rows], &players.modifiers[..rows]);
    for (&attacker, (&first, &second)) in attackers.iter().zip(words[0].iter().zip(words[1])) {
        let defender = link[players.row(attacker)].other_end(attacker);
        let ends = [players.row(attacker), players.row(defender)];
        if ends[1] >= rows {
            std::hint::cold_path();
            out_of_view.push(attacker);
            continue;
        }
        prefetch_index(link, ends[0] + AHEAD);
        prefetch_index(players.identity, ends[0] + AHEAD);
        for (party, player) in [(attacker, first), (defender, second)].into_iter().enumerate() {
            let (row, vitals) = (ends[party], &*players.vitals);
            prefetch_index(modifiers, row + AHEAD);
            prefetch_index(vitals, row + AHEAD);
            pairs.put((count % AT_ONCE, party), player, &modifiers[row].edge, vitals[row].health);
        }
        count += 1;
    }
    count
}
