//! The policies' rounds. Picks are all chosen from one state, and then carried out in order.

use std::ops::Range;

use sconce_rules::luck::word;
use sconce_rules::{PlayerId, RoomId};
use sconce_scenario::{Action, Scenario};

use super::agenda::{self, Entry, order_words};
use super::columns::{Readable, Writable};
use super::parts::{draw_for_seats, in_parts, keep};
use super::pools::Pooled;
use super::shapes::{self, Outline, Shape};
use super::sieve::{self, Sieve};
use super::trials::{Scratch, Tools};
use crate::clauses::hooks::finish_deed;
use crate::clauses::language::frame::Frame;
use crate::clauses::period::{Round, Turn};
use crate::clauses::policy::{self, Pick};
use crate::clauses::reach::Plan;
use crate::clauses::{actions, business};
use crate::state::*;

/// What can be known of the policies beforehand, to save trying their lines.
pub struct Shortcuts {
    business: Sieve,
    picks: Sieve,
    outlines: Vec<Outline>,
}

impl Shortcuts {
    pub fn new(scenario: &Scenario, plan: &Plan) -> Self {
        Self {
            business: Sieve::new(scenario, plan, Round::Business),
            picks: Sieve::new(scenario, plan, Round::Picks),
            outlines: shapes::outlines(scenario, plan),
        }
    }

    pub fn sieve(&self, round: Round) -> &Sieve {
        if round == Round::Business { &self.business } else { &self.picks }
    }
}

/// Does the business of the players in view, where no rule can step in and so no order is needed.
#[inline(always)]
pub fn do_business<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let (setup, mut earlier) = (tools.setup, std::mem::take(tools.earlier));
    earlier.look(game, &setup.plan.figures[0], setup.plan.business_reads_others);
    let kept = tools.lines;
    in_parts(game.through(Writable::lend), tools, |part, _, _| {
        let own = &kept[part.seats.start as usize..part.seats.end as usize];
        for (seat, &kept) in part.seats().zip(own).filter(|(_, kept)| **kept != 0) {
            // What one line does can let any later one apply, so only the first ones are ruled out.
            let lines = policy::policy_of(part, seat).map_or(&[][..], |policy| &policy.business);
            for line in &lines[kept.trailing_zeros() as usize..] {
                business::do_line(part, seat, line, &earlier);
            }
        }
    });
    *tools.earlier = earlier;
}

/// Lists every player's pick.
#[inline(always)]
pub fn choose<const BARE: bool>(game: &mut View<Readable<BARE>>, tools: &mut Tools) {
    let (setup, index, mut earlier) =
        (tools.setup, tools.room_index, std::mem::take(tools.earlier));
    earlier.look(game, &setup.plan.figures[1], false);
    let (figures, shortcuts) = (&earlier.figures[..], &setup.shortcuts);
    let kept = tools.lines;
    agenda::list(
        game,
        tools,
        |game: &View<Readable<BARE>>,
         places: Range<usize>,
         scratch: &mut Scratch,
         entries: &mut Vec<Entry>| {
            keep(index.seats(places.clone()).iter().copied(), &mut scratch.seats, move |seat| {
                kept[seat.index()] != 0
            });
            let (draw, order_word) = Round::Picks.order_draw(PlayerId(0), game.globals.period);
            draw_for_seats(game, draw, scratch);
            let Scratch { seats, players, blocks, slots, pools, .. } = scratch;
            slots.resize(setup.plan.most_slots as usize, 0.0);
            let mut frame = Frame { figures, ..Frame::new(None, slots) };
            let mut targeting = Pooled::new(pools, index, places.start, &shortcuts.outlines);
            let column = |word| &blocks.column(word)[..seats.len()];
            let (first, second, choice) =
                (column(word::ATTACK), column(word::ATTACK + 1), column(word::CHOICE));
            let order = &order_words(game, players, column(order_word))[..seats.len()];
            for (at, &seat) in seats.iter().enumerate() {
                frame.own = Some(seat);
                let lines =
                    &game.scenario.policies[game.get::<Identity>(seat).policy.index()].picks;
                for line in sieve::kept(lines, kept[seat.index()]) {
                    let entry = Entry {
                        order: order[at],
                        luck: [first[at], second[at]],
                        ..Entry::default()
                    };
                    if shapes::try_line(
                        game,
                        (seat, choice[at]),
                        line,
                        (&mut frame, &mut targeting),
                        entries,
                        entry,
                    ) {
                        break;
                    }
                }
            }
        },
    );
    *tools.earlier = earlier;
}

/// Carries out the picks that have been listed.
#[inline(always)]
pub fn carry_out<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let (spread, outlines) =
        (tools.setup.plan.spread(game, Round::Picks), &tools.setup.shortcuts.outlines[..]);
    agenda::play(
        game,
        tools,
        spread,
        #[inline(always)]
        |game, &Entry { turn: Turn { seat, pick }, luck, .. }| {
            // Naming the common actions lets each be compiled by itself. Testing for them in turn
            // is guessed better than one jump among all.
            let shape = outlines[pick.line as usize].shape;
            if let Shape::Attack(_) = shape {
                policy::carry_out(game, seat, pick, Action::Attack(Seat(pick.object)), Some(luck));
            } else if let Shape::AnyExit | Shape::Exit(_) = shape {
                policy::carry_out(game, seat, pick, Action::Move(RoomId(pick.object)), None);
            } else if let Shape::StandDown = shape {
                policy::carry_out(game, seat, pick, Action::StandDown, None);
            } else if let Shape::Use(usable) = shape {
                policy::carry_out(game, seat, pick, Action::Use(usable, None, None), None);
            } else if let Some(action) = game.scenario.line_actions[pick.line as usize] {
                carry_out_other(game, seat, pick, action);
            }
            finish_deed(game);
        },
    );
}

#[inline(never)]
fn carry_out_other(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    pick: Pick,
    action: Action<(), ()>,
) {
    let action = pick.action(action);
    let taken = actions::act_slowly(game, seat, action);
    policy::count(game, seat, pick, action, taken);
}
