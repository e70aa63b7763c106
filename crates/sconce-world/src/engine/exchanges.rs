//! The exchanges that open a period, where their order cannot matter.

use sconce_rules::PlayerId;
use sconce_rules::luck::Draw;

use super::columns::{Column, Fighters, GROUP, Writable};
use super::masks::keep_masked;
use super::parts::draw_for_seats;
use super::trials::Scratch;
use super::{ruled_strikes, strikes};
use crate::clauses::combat::exchange::{fight_on, fights_on, is_due};
use crate::clauses::combat::link::other_end;
use crate::clauses::death::Harming;
use crate::clauses::hooks::finish_deed;
use crate::state::*;

/// Up to this many players have too few links to fill a vector with their luck.
const FEW: usize = 8;
/// So many links are quicker one by one than in vectors.
const FEW_LINKS: usize = 2;
/// How many seats have their luck drawn together.
const BATCH: u32 = 512;
/// With more players than this, their memory is asked for ahead of the exchanges under rules.
const LARGE: usize = 8_192;
/// How many seats ahead memory is asked for.
const AHEAD: u32 = 128;

/// Plays every link's exchange in a game too small to be worth more, and tells whether it is one.
#[inline(always)]
pub fn fight_if_few(game: &mut View<impl Harming>) -> bool {
    if game.seats.len() <= FEW {
        for seat in game.seats() {
            if fights_on(game, seat) {
                fight_one(game, seat, None);
            }
        }
    }
    game.seats.len() <= FEW
}

/// Plays the exchange of every link that lies within the seats in view, and puts off the others.
#[inline(never)]
pub fn fight_all(game: &mut View<Fighters>, scratch: &mut Scratch, put_off: &mut Vec<Seat>) {
    each_in_view(game, scratch, put_off, |game, [seat, _], luck| fight_one(game, seat, Some(luck)));
}

/// The same where rules can step in.
#[inline(never)]
pub fn fight_all_under_rules(
    game: &mut View<Writable>,
    scratch: &mut Scratch,
    put_off: &mut Vec<Seat>,
) {
    let (is_large, mut asked) = (game.seating.count() > LARGE, game.seats.start);
    let rules = ruled_strikes::simple_combat(game);
    each_in_view(game, scratch, put_off, |game, pair @ [seat, _], luck| {
        if is_large && asked < seat.0 + AHEAD {
            asked = asked.max(seat.0) + GROUP;
            game.players.prefetch_group(Seat(asked));
        }
        match rules {
            Some(rules) if ruled_strikes::fight_on(game, rules, pair, luck) => finish_deed(game),
            _ => fight_one(game, seat, Some(luck)),
        }
    });
}

#[inline(always)]
fn each_in_view<P: Harming + Column<Link>>(
    game: &mut View<P>,
    scratch: &mut Scratch,
    put_off: &mut Vec<Seat>,
    mut fight: impl FnMut(&mut View<P>, [Seat; 2], [u32; 2]),
) {
    each_batch(game, scratch, |game, scratch| {
        let word = draw_luck(game, scratch);
        let luck = scratch.blocks.column(word).iter().zip(scratch.blocks.column(word + 1));
        for (&seat, (&first, &second)) in scratch.seats.iter().zip(luck) {
            match other_end(game, seat) {
                other if game.seats.contains(&other.0) => {
                    fight(game, [seat, other], [first, second])
                }
                _ => put_off.push(seat),
            }
        }
    });
}

/// The same where no rule steps in and nobody attends.
#[inline(never)]
pub fn strike_all(game: &mut View<Fighters<true>>, scratch: &mut Scratch, put_off: &mut Vec<Seat>) {
    each_batch(game, scratch, |game, scratch| {
        if scratch.seats.len() <= FEW_LINKS {
            scratch.strikes.unmade.extend(&scratch.seats);
        } else {
            let word = draw_luck(game, scratch);
            let words = [scratch.blocks.column(word), scratch.blocks.column(word + 1)];
            strikes::exchange(game, &scratch.seats, words, &mut scratch.strikes);
        }
        for seat in scratch.strikes.unmade.drain(..) {
            match game.seats.contains(&other_end(game, seat).0) {
                true => fight_one(game, seat, None),
                false => put_off.push(seat),
            }
        }
    });
    scratch.strikes.fallen.die(game);
}

/// Shows `fight` the Attackers of a few links at a time, as the scratch's seats.
#[inline(always)]
fn each_batch<P: Harming + Column<Link>>(
    game: &mut View<P>,
    scratch: &mut Scratch,
    mut fight: impl FnMut(&mut View<P>, &mut Scratch),
) {
    for start in game.seats.clone().step_by(BATCH as usize) {
        let links = game.players.run(&(start..game.seats.end.min(start + BATCH)));
        keep_masked((links, start), |&link| is_due(link), &mut scratch.seats);
        if !scratch.seats.is_empty() {
            fight(game, scratch);
        }
    }
}

/// Draws the luck of those Attackers, and returns the first of the two words that this period takes.
#[inline(always)]
fn draw_luck(game: &View<impl Reads<Identity>>, scratch: &mut Scratch) -> usize {
    let (draw, word) = Draw::exchange(PlayerId(0), game.globals.period);
    draw_for_seats(game, draw, scratch);
    word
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
