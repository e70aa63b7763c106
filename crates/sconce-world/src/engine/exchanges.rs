//! The exchanges that open a period, where their order cannot matter.

use std::hint::select_unpredictable;

use sconce_rules::combat::losses;
use sconce_rules::luck::Draw;
use sconce_rules::{Halves, PlayerId};

use super::columns::Columns;
use super::parts::{draw_for_seats, keep};
use super::trials::Scratch;
use crate::clauses::combat::exchange::{fight_on, fights_on};
use crate::clauses::combat::link::other_end;
use crate::clauses::death::{self, Harming};
use crate::clauses::hooks::finish_deed;
use crate::state::*;

/// Up to this many players have too few links to fill a vector with their luck.
const FEW: usize = 8;
/// How many seats have their luck drawn together.
const BATCH: u32 = 128;

/// Plays every link's exchange in a game too small to be worth more, and tells whether it is one.
#[inline(always)]
pub fn fight_if_few(game: &mut View<impl Harming>) -> bool {
    if game.seats.len() <= FEW {
        for seat in game.seats() {
            if fights_on(game, seat) {
                fight_on(game, seat, None);
                finish_deed(game);
            }
        }
    }
    game.seats.len() <= FEW
}

/// Plays the exchange of every link that lies within the seats in view, and puts off the others.
#[inline(never)]
pub fn fight_all<P: Harming + Columns>(
    game: &mut View<P>,
    scratch: &mut Scratch,
    put_off: &mut Vec<Seat>,
) {
    let (draw, word) = Draw::exchange(PlayerId(0), game.globals.period);
    let is_large = game.seating.count() > 64 * BATCH as usize;
    for start in game.seats.clone().step_by(BATCH as usize) {
        let batch = start..game.seats.end.min(start + BATCH);
        keep(batch.map(Seat), &mut scratch.seats, |seat| fights_on(game, seat));
        if is_large {
            game.players.prefetch_run(start..start + BATCH);
        }
        draw_for_seats(game, draw, scratch);
        let luck = scratch.blocks.column(word).iter().zip(scratch.blocks.column(word + 1));
        scratch.fallen.resize(scratch.seats.len(), [Seat(0); 2]);
        let mut deaths = 0;
        for (&seat, (&first, &second)) in scratch.seats.iter().zip(luck) {
            let pair = [seat, other_end(game, seat)];
            if !game.seats.contains(&pair[1].0) {
                put_off.push(seat);
            } else if !(P::HAS_RULES || P::IS_ATTENDED)
                && let Some(lost) = strike(game, pair, [first, second])
            {
                scratch.fallen[deaths] = select_unpredictable(lost[0], pair, [pair[1], pair[0]]);
                deaths += usize::from(lost[0] | lost[1]);
            } else {
                fight_one(game, seat, Some([first, second]));
            }
        }
        for &[loser, winner] in &scratch.fallen[..deaths] {
            death::die(game, loser, Some(winner));
        }
    }
}

/// An exchange that no rule steps into, without a branch: who wins and who falls is as good as
/// random. It tells who has lost their last Health, or does nothing if the dice need more luck.
#[inline(always)]
fn strike(game: &mut View<impl Harming>, pair: [Seat; 2], words: [u32; 2]) -> Option<[bool; 2]> {
    let [first, second] = pair;
    let edges = [game.get::<Modifiers>(first).edge, game.get::<Modifiers>(second).edge];
    let health = [game.get::<Vitals>(first).health, game.get::<Vitals>(second).health];
    let dice =
        [edges[0].dice(health[0], game.settings()), edges[1].dice(health[1], game.settings())];
    (dice[0].is_narrow() & dice[1].is_narrow()).then_some(())?;
    let lost =
        losses(dice[0].read(words[0], drop) - dice[1].read(words[1], drop), [&edges[0], &edges[1]]);
    let left = [
        (health[0].value - lost[0]).max(Halves::ZERO),
        (health[1].value - lost[1]).max(Halves::ZERO),
    ];
    game.get_mut::<Vitals>(first).health.value = left[0];
    game.get_mut::<Vitals>(second).health.value = left[1];
    game.journal.tally.exchanges += 1;
    Some([left[0] == Halves::ZERO, left[1] == Halves::ZERO])
}

#[inline(never)]
fn fight_one(game: &mut View<impl Harming>, seat: Seat, luck: Option<[u32; 2]>) {
    fight_on(game, seat, luck);
    finish_deed(game);
}

/// Plays the exchanges that were put off.
#[inline(always)]
pub fn fight_these(game: &mut View<impl Harming>, attackers: Vec<Seat>) {
    attackers.into_iter().for_each(|seat| fight_one(game, seat, None));
}
