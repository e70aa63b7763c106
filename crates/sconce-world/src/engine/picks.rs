//! The policies' rounds. Picks are all chosen from one state, and then carried out in order.

use std::ops::Range;

use sconce_rules::PlayerId;
use sconce_rules::luck::word;
use sconce_scenario::{Action, Aim, Line, Rank, Scenario, Targets};

use super::agenda::{self, Entry, order_words};
use super::columns::{Readable, Writable};
use super::parts::{draw_for_seats, each_wanted, in_parts};
use super::pools::Pooled;
use super::sieve::{self, Lines, Sieve};
use super::trials::{Scratch, Tools};
use crate::clauses::actions;
use crate::clauses::hooks::finish_deed;
use crate::clauses::language::frame::Frame;
use crate::clauses::period::{Round, Turn};
use crate::clauses::policy;
use crate::clauses::reach::Plan;
use crate::state::*;

/// What can be known of the policies beforehand, to save trying their lines.
pub struct Shortcuts {
    business: Sieve,
    picks: Sieve,
    /// For each line, whether its targets are the usual ones, with no rule to ask about each.
    pooled: Vec<bool>,
}

impl Shortcuts {
    pub fn new(scenario: &Scenario, plan: &Plan) -> Self {
        let is_pooled = |line: &Line| {
            let Some(action) = line.action else { return false };
            let is_usual = match action {
                Action::Use(usable, ..) => {
                    let procedure = scenario.procedure(usable);
                    procedure.targets == Some(Targets::USUAL)
                        && procedure.requires.is_none()
                        && procedure.amount.is_none()
                }
                _ => true,
            };
            let is_plain = !matches!(line.aim, Aim::Ranked(Rank::Best(_))) && line.filter.is_none();
            is_usual && is_plain && scenario.rulebook.forbids(action.verb()).is_empty()
        };
        Self {
            business: Sieve::new(scenario, plan, |policy| &policy.business),
            picks: Sieve::new(scenario, plan, |policy| &policy.picks),
            pooled: scenario
                .policies
                .iter()
                .flat_map(|policy| policy.lines())
                .map(is_pooled)
                .collect(),
        }
    }
}

/// Does the business of the players in view, where no rule can step in and so no order is needed.
#[inline(always)]
pub fn do_business<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let (setup, mut earlier) = (tools.setup, std::mem::take(tools.earlier));
    earlier.look(game, &setup.plan.figures[0], setup.plan.business_reads_others);
    let sieve = &setup.shortcuts.business;
    in_parts(game.through(Writable::lend), tools, |part, _, _| {
        each_wanted(
            part,
            #[inline(always)]
            |part, seat| sieve.lines(part, seat) != 0,
            |part, seat| {
                // What one line does can let any later one apply, so then all are tried.
                let lines =
                    policy::policy_of(part, seat).into_iter().flat_map(|policy| &policy.business);
                lines.for_each(|line| policy::do_line(part, seat, line, &earlier));
            },
        );
    });
    *tools.earlier = earlier;
}

/// Lists every player's pick.
#[inline(always)]
pub fn choose<const BARE: bool>(game: &mut View<Readable<BARE>>, tools: &mut Tools) {
    let (setup, index, mut earlier) =
        (tools.setup, tools.room_index, std::mem::take(tools.earlier));
    earlier.look(game, &setup.plan.figures[1], false);
    let figures = &earlier.figures[..];
    agenda::list(
        game,
        tools,
        |game: &View<Readable<BARE>>,
         places: Range<usize>,
         scratch: &mut Scratch,
         entries: &mut Vec<Entry>| {
            sift(game, &setup.shortcuts.picks, index.seats(places.clone()), scratch);
            let (draw, order_word) = Round::Picks.order_draw(PlayerId(0), game.globals.period);
            draw_for_seats(game, draw, scratch);
            let Scratch { seats, lines, players, blocks, slots, pools, .. } = scratch;
            slots.resize(setup.plan.most_slots as usize, 0.0);
            let mut frame = Frame { figures, ..Frame::new(None, slots) };
            let mut targeting = Pooled::new(pools, index, places.start, &setup.shortcuts.pooled);
            let column = |word| &blocks.column(word)[..seats.len()];
            let (first, second, choice) =
                (column(word::ATTACK), column(word::ATTACK + 1), column(word::CHOICE));
            let order = &order_words(game, players, column(order_word))[..seats.len()];
            for (at, (&seat, &kept)) in seats.iter().zip(&*lines).enumerate() {
                let picks =
                    &game.scenario.policies[game.get::<Identity>(seat).policy.index()].picks;
                let lines = (seat, sieve::kept(picks, kept));
                if let Some(pick) =
                    policy::pick(game, lines, &mut frame, Some(choice[at]), &mut targeting)
                {
                    entries.push(Entry {
                        turn: Turn { seat, pick },
                        order: order[at],
                        luck: [first[at], second[at]],
                    });
                }
            }
        },
    );
    *tools.earlier = earlier;
}

/// Leaves in the scratch those `seats` that may have a pick, and their lines.
#[inline(always)]
fn sift(game: &View<impl ReadsAll>, sieve: &Sieve, seats: &[Seat], scratch: &mut Scratch) {
    /// As arguments, the two are known to overlap nothing that is read. No branch depends on a player.
    #[inline(never)]
    fn sift_into(
        game: &View<impl ReadsAll>,
        sieve: &Sieve,
        seats: &[Seat],
        kept: &mut [Seat],
        lines: &mut [Lines],
    ) -> usize {
        let mut count = 0;
        for &seat in seats {
            let own = sieve.lines(game, seat);
            (kept[count], lines[count]) = (seat, own);
            count += usize::from(own != 0);
        }
        count
    }
    scratch.seats.resize(seats.len(), Seat(0));
    scratch.lines.resize(seats.len().max(scratch.lines.len()), 0);
    let count = sift_into(game, sieve, seats, &mut scratch.seats, &mut scratch.lines);
    scratch.seats.truncate(count);
}

/// Carries out the picks that have been listed.
#[inline(always)]
pub fn carry_out<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let spread = tools.setup.plan.spread(game, Round::Picks);
    agenda::play(
        game,
        tools,
        spread,
        #[inline(always)]
        |game, &Entry { turn: Turn { seat, pick }, luck, .. }| {
            // Naming the common actions lets each be compiled by itself.
            match game.scenario.line_actions[pick.line as usize] {
                Some(Action::Attack(())) => {
                    policy::carry_out(game, seat, pick, pick.action(Action::Attack(())), Some(luck))
                }
                Some(Action::Move(())) => {
                    policy::carry_out(game, seat, pick, pick.action(Action::Move(())), None)
                }
                Some(Action::StandDown) => {
                    policy::carry_out(game, seat, pick, Action::StandDown, None)
                }
                Some(Action::Use(usable, None, None)) => {
                    policy::carry_out(game, seat, pick, Action::Use(usable, None, None), None)
                }
                Some(action) => carry_out_other(game, seat, pick, action),
                None => {}
            }
            finish_deed(game);
        },
    );
}

#[inline(never)]
fn carry_out_other(
    game: &mut View<impl WritesAll>,
    seat: Seat,
    pick: policy::Pick,
    action: Action<(), ()>,
) {
    let action = pick.action(action);
    let taken = actions::act_slowly(game, seat, action);
    policy::count(game, seat, pick, action, taken);
}
