//! The policies' rounds. Picks are all chosen from one state, and then carried out in order.

mod carrying_out;
mod choosing;

use super::agenda;
use super::columns::{Readable, Writable};
use super::masks::each_masked;
use super::parts::in_parts;
use super::sieve;
use super::trials::Tools;
use crate::clauses::business;
use crate::clauses::period::Round;
use crate::clauses::policy::{self, Earlier};
use crate::clauses::reach::Spread;
use crate::state::*;
use choosing::lister;

/// Does the business of the players in view, where no rule can step in and so no order is needed.
#[inline(always)]
pub fn do_business<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let (plan, kept) = (&tools.setup.plan, tools.lines);
    let earlier = &Earlier::of(game, &plan.figures[0], plan.business_reads_others);
    in_parts(game.through(Writable::lend), tools, move |part, _, _| {
        let have_lines = |_: &View<Writable<BARE>>, seats| sieve::have_lines(kept, seats);
        each_masked(part, have_lines, |part, seat| {
            let lines = policy::policy_of(part, seat).map_or(&[][..], |policy| &policy.business);
            let (kept, mut has_acted) = (kept[seat.index()], false);
            for (at, line) in lines.iter().enumerate().skip(kept.trailing_zeros() as usize) {
                // What one line does can let any later one apply.
                if has_acted || kept >> at.min(sieve::LAST) & 1 == 1 {
                    has_acted |= business::do_line(part, seat, line, earlier);
                }
            }
        });
    });
}

/// Whether each room's picks are chosen only just before they are carried out, which no player can tell.
/// A listener could, and so could a rule that asks who has come into a room.
#[inline(always)]
fn goes_room_by_room<P: Storage>(game: &View<P>, tools: &Tools) -> bool {
    const LARGE: usize = 16_384;
    (tools.parts > 1 || game.seats.len() > LARGE)
        && !(P::IS_ATTENDED && (game.journal.is_attended() || tools.setup.plan.looks_into_rooms))
        && tools.setup.shortcuts.keep_to_rooms
        && tools.setup.plan.spread(game, Round::Picks) == Spread::Room
}

/// Lists every player's pick.
#[inline(always)]
pub fn choose<const BARE: bool>(game: &mut View<Readable<BARE>>, tools: &mut Tools) {
    if goes_room_by_room(game, tools) {
        return;
    }
    let earlier = Earlier::of(game, &tools.setup.plan.figures[1], false);
    agenda::list(game, tools, lister(tools, &earlier.figures));
}

/// Carries out the picks.
#[inline(always)]
pub fn carry_out<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let setup = tools.setup;
    let play = &carrying_out::playing(&setup.shortcuts);
    if !goes_room_by_room(game, tools) {
        return agenda::play(game, tools, setup.plan.spread(game, Round::Picks), play);
    }
    let earlier = Earlier::of(game, &setup.plan.figures[1], false);
    agenda::list_and_play(game, tools, lister(tools, &earlier.figures), play);
}
