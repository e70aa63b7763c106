//! The exchanges that open a period, where their order cannot matter.

use sconce_rules::PlayerId;
use sconce_rules::luck::Draw;

use super::columns::Columns;
use super::parts::{draw_for_seats, keep};
use super::trials::Scratch;
use crate::clauses::combat::exchange::{fight_on, fights_on};
use crate::clauses::combat::link::other_end;
use crate::clauses::death::Harming;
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
pub fn fight_all(
    game: &mut View<impl Harming + Columns>,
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
        for (&seat, (&first, &second)) in scratch.seats.iter().zip(luck) {
            fight_or_put_off(game, seat, Some([first, second]), put_off);
        }
    }
}

#[inline(always)]
fn fight_or_put_off(
    game: &mut View<impl Harming>,
    seat: Seat,
    luck: Option<[u32; 2]>,
    put_off: &mut Vec<Seat>,
) {
    if game.seats.contains(&other_end(game, seat).0) {
        fight_on(game, seat, luck);
        finish_deed(game);
    } else {
        put_off.push(seat);
    }
}

/// Plays the exchanges that were put off.
#[inline(always)]
pub fn fight_these(game: &mut View<impl Harming>, attackers: Vec<Seat>) {
    #[inline(never)]
    fn fight_one(game: &mut View<impl Harming>, seat: Seat) {
        fight_on(game, seat, None);
        finish_deed(game);
    }
    attackers.into_iter().for_each(|seat| fight_one(game, seat));
}
