//! Lists the picks of the players in a few rooms, each with its luck.

use std::ops::Range;

use sconce_rules::PlayerId;
use sconce_rules::luck::word;

use crate::clauses::language::frame::Frame;
use crate::clauses::period::{Round, Turn};
use crate::clauses::policy::Pick;
use crate::engine::agenda::{Lister, order_words};
use crate::engine::columns::Readable;
use crate::engine::masks::{keep, keep_masked};
use crate::engine::parts::draw_for_seats;
use crate::engine::pools::Pooled;
use crate::engine::shapes::{self, Choosing, Outline};
use crate::engine::sieve::{self, Lines};
use crate::engine::trials::{Scratch, Tools};
use crate::engine::turns::Entry;
use crate::state::*;

pub fn lister<'a, const BARE: bool>(
    tools: &Tools<'a>,
    figures: &'a [f64],
) -> impl Lister<BARE> + use<'a, BARE> {
    let (setup, index, kept) = (tools.setup, tools.room_index, tools.lines);
    move |game: &View<Readable<BARE>>,
          places: Range<usize>,
          scratch: &mut Scratch,
          entries: &mut Vec<Entry>| {
        if let Some(run) = index.run(places.clone()) {
            let kept = &kept[run.start as usize..run.end as usize];
            keep_masked((kept, run.start), |&lines| lines, &mut scratch.seats);
        } else {
            let has_lines = move |&seat: &Seat| (seat, kept[seat.index()] != 0);
            keep(index.seats(places.clone()).iter().map(has_lines), &mut scratch.seats);
        }
        let (draw, order_word) = Round::Picks.order_draw(PlayerId(0), game.globals.period);
        draw_for_seats(game, draw, scratch);
        let Scratch { seats, players, blocks, slots, pools, gaps, .. } = scratch;
        slots.resize(setup.plan.most_slots as usize, 0.0);
        let choosing = &mut Choosing {
            frame: Frame { figures, ..Frame::new(None, slots) },
            pools: Pooled::new(pools, &game.players, (index, places)),
        };
        let seats = &seats[..];
        let column = |word| &blocks.column(word)[..seats.len()];
        let (first, second, choice) =
            (column(word::ATTACK), column(word::ATTACK + 1), column(word::CHOICE));
        let (order, listed) =
            (&order_words(game, players, column(order_word))[..seats.len()], entries.len());
        entries.extend((0..seats.len()).map(|at| Entry {
            turn: Turn { seat: seats[at], pick: NO_PICK },
            order: order[at],
            luck: [first[at], second[at]],
            choice: choice[at],
        }));
        pick_each(game, &mut entries[listed..], (&setup.shortcuts.outlines, kept), choosing, gaps);
        // The order of the entries does not matter, since they will be sorted.
        while let Some(gap) = gaps.pop() {
            entries.swap_remove(listed + gap);
        }
    }
}

const NO_PICK: Pick = Pick { line: u32::MAX, object: 0, amount: 0 };

/// Gives each entry its player's pick, and notes in `gaps` the places of those that have none.
#[inline(never)]
fn pick_each<const BARE: bool>(
    game: &View<Readable<BARE>>,
    entries: &mut [Entry],
    (outlines, kept): (&[Box<[Outline]>], &[Lines]),
    choosing: &mut Choosing,
    gaps: &mut Vec<usize>,
) {
    let (is_long, mut at) = (entries.len() > RoomIndex::UNSORTED, 0);
    while at < entries.len() {
        let seat = entries[at].turn.seat;
        let (lines, own) =
            (&*outlines[game.get::<Identity>(seat).policy.index()], kept[seat.index()]);
        // The first line that is left nearly always decides.
        if let Some(line) = lines.get(own.trailing_zeros() as usize) {
            if is_long
                && let aimed @ 1.. =
                    shapes::aim_attacks(game, &mut entries[at..], (line, kept), &mut choosing.pools)
            {
                at += aimed;
                continue;
            }
            game.players.prefetch_modifiers(seat);
            if !shapes::try_line(game, &mut entries[at], line, choosing) {
                try_later_lines(game, &mut entries[at], (lines, own), choosing);
            }
        }
        if entries[at].turn.pick.line == NO_PICK.line {
            gaps.push(at);
        }
        at += 1;
    }
}

#[inline(never)]
fn try_later_lines(
    game: &View<impl ReadsAll>,
    entry: &mut Entry,
    (lines, kept): (&[Outline], Lines),
    choosing: &mut Choosing,
) {
    for line in sieve::kept(lines, kept).skip(1) {
        if shapes::try_line(game, entry, line, choosing) {
            break;
        }
    }
}
