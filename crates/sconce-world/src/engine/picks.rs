//! The policies' rounds. Picks are all chosen from one state, and then carried out in order.

use std::ops::Range;

use sconce_rules::luck::word;
use sconce_rules::{PlayerId, PolicyId, RoomId};
use sconce_scenario::{Action, Scenario};

use super::agenda::{self, Entry, Lister, order_words};
use super::columns::{Readable, Writable};
use super::parts::{draw_for_seats, in_parts, keep};
use super::pools::Pooled;
use super::shapes::{self, Outline, Shape};
use super::sieve::{self, Sieve};
use super::trials::{Scratch, Tools};
use crate::clauses::hooks::finish_deed;
use crate::clauses::language::frame::Frame;
use crate::clauses::period::{Round, Turn};
use crate::clauses::policy::{self, Earlier, Pick};
use crate::clauses::reach::{Plan, Spread};
use crate::clauses::{actions, business};
use crate::state::*;

/// What can be known of the policies beforehand, to save trying their lines.
pub struct Shortcuts {
    business: Sieve,
    picks: Sieve,
    outlines: Vec<Outline>,
    /// Whether no line that is followed looks at anyone in another room.
    keep_to_rooms: bool,
}

impl Shortcuts {
    pub fn new(scenario: &Scenario, plan: &Plan) -> Self {
        let outlines = shapes::outlines(scenario, plan);
        let followed =
            scenario.policies.iter().zip(0..).filter(|&(_, id)| plan.follows(PolicyId(id)));
        let mut lines = followed.flat_map(|(policy, _)| &policy.picks);
        Self {
            keep_to_rooms: lines.all(|line| {
                outlines[line.number as usize].is_pooled && shapes::keeps_to_room(line)
            }),
            business: Sieve::new(scenario, plan, Round::Business),
            picks: Sieve::new(scenario, plan, Round::Picks),
            outlines,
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

/// Whether each room's picks are chosen only just before they are carried out, which no player can tell.
#[inline(always)]
fn goes_room_by_room<P: Storage>(game: &View<P>, tools: &Tools) -> bool {
    const LARGE: usize = 16_384;
    (tools.parts > 1 || game.seats.len() > LARGE)
        && !(P::HAS_RULES || P::IS_ATTENDED)
        && tools.setup.shortcuts.keep_to_rooms
        && tools.setup.plan.spread(game, Round::Picks) == Spread::Room
}

/// Lists every player's pick.
#[inline(always)]
pub fn choose<const BARE: bool>(game: &mut View<Readable<BARE>>, tools: &mut Tools) {
    if goes_room_by_room(game, tools) {
        return;
    }
    let mut earlier = std::mem::take(tools.earlier);
    earlier.look(game, &tools.setup.plan.figures[1], false);
    agenda::list(game, tools, lister(tools, &earlier.figures));
    *tools.earlier = earlier;
}

/// Carries out the picks.
#[inline(always)]
pub fn carry_out<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let (setup, outlines) = (tools.setup, &tools.setup.shortcuts.outlines[..]);
    let play = &player(outlines);
    if !(BARE && goes_room_by_room(game, tools)) {
        return agenda::play(game, tools, setup.plan.spread(game, Round::Picks), play);
    }
    let mut earlier = Earlier::default();
    earlier.look(game, &setup.plan.figures[1], false);
    agenda::list_and_play(game, tools, lister(tools, &earlier.figures), play);
}

fn lister<'a, const BARE: bool>(
    tools: &Tools<'a>,
    figures: &'a [f64],
) -> impl Lister<BARE> + use<'a, BARE> {
    let (setup, index, kept) = (tools.setup, tools.room_index, tools.lines);
    move |game: &View<Readable<BARE>>,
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
        let mut pools = Pooled::new(pools, index, places.start, &setup.shortcuts.outlines);
        let column = |word| &blocks.column(word)[..seats.len()];
        let (first, second, choice) =
            (column(word::ATTACK), column(word::ATTACK + 1), column(word::CHOICE));
        let order = &order_words(game, players, column(order_word))[..seats.len()];
        for (at, &seat) in seats.iter().enumerate() {
            frame.own = Some(seat);
            let lines = &game.scenario.policies[game.get::<Identity>(seat).policy.index()].picks;
            for line in sieve::kept(lines, kept[seat.index()]) {
                let entry =
                    Entry { order: order[at], luck: [first[at], second[at]], ..Entry::default() };
                if shapes::try_line(
                    game,
                    (seat, choice[at]),
                    line,
                    (&mut frame, &mut pools),
                    entries,
                    entry,
                ) {
                    break;
                }
            }
        }
    }
}

/// What plays one pick.
#[inline(always)]
fn player<const BARE: bool>(
    outlines: &[Outline],
) -> impl Fn(&mut View<Writable<BARE>>, &Entry) + Sync {
    #[inline(always)]
    move |game, &Entry { turn: Turn { seat, pick }, luck, .. }| {
        // Naming the common actions lets each be compiled by itself.
        match outlines[pick.line as usize].shape {
            Shape::Attack(_) => {
                policy::carry_out(game, seat, pick, Action::Attack(Seat(pick.object)), Some(luck))
            }
            Shape::AnyExit | Shape::Exit(_) => {
                policy::carry_out(game, seat, pick, Action::Move(RoomId(pick.object)), None)
            }
            Shape::StandDown => policy::carry_out(game, seat, pick, Action::StandDown, None),
            Shape::Use(usable) => {
                policy::carry_out(game, seat, pick, Action::Use(usable, None, None), None)
            }
            Shape::Wait | Shape::Other => {
                if let Some(action) = game.scenario.line_actions[pick.line as usize] {
                    carry_out_other(game, seat, pick, action);
                }
            }
        }
        finish_deed(game);
    }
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
