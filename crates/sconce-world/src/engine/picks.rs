//! The policies' rounds. Picks are all chosen from one state, and then carried out in order.

use std::ops::Range;

use rayon::prelude::*;
use sconce_rules::luck::word;
use sconce_rules::{PlayerId, PolicyId};
use sconce_scenario::{Action, Aim, Line, Rank, Scenario, Targets};

use super::agenda::{self, Entry, order_words};
use super::columns::{Readable, Writable};
use super::parts::{draw_for_seats, in_parts, keep};
use super::pools::Pooled;
use super::sieve::{self, Lines, Sieve};
use super::trials::{Scratch, Tools};
use crate::clauses::hooks::finish_deed;
use crate::clauses::language::frame::Frame;
use crate::clauses::period::{Round, Turn};
use crate::clauses::policy::{self, Attempt, Pick};
use crate::clauses::reach::Plan;
use crate::clauses::{actions, business};
use crate::state::*;

/// So many players' components stay in the cache from one key of the sieve to the next.
const SIFTED_AT_ONCE: usize = 256;

/// What can be known of the policies beforehand, to save trying their lines.
pub struct Shortcuts {
    business: Sieve,
    picks: Sieve,
    /// For each line, whether its targets are the usual ones, with no rule to ask about each.
    pooled: Vec<bool>,
    /// For each line, whether the sieve leaves it only where its condition holds.
    settled: Vec<bool>,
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
        let mut settled = vec![false; scenario.line_actions.len()];
        for (policy, _) in
            scenario.policies.iter().zip(0..).filter(|&(_, id)| plan.follows(PolicyId(id)))
        {
            for (place, line) in policy.picks.iter().enumerate() {
                settled[line.number as usize] = sieve::settles(scenario, &policy.picks, place);
            }
        }
        Self {
            business: Sieve::new(scenario, plan, Round::Business),
            picks: Sieve::new(scenario, plan, Round::Picks),
            settled,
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
    in_parts(game.through(Writable::lend), tools, |part, scratch, _| {
        for first in part.seats.clone().step_by(SIFTED_AT_ONCE) {
            scratch.lines.resize(SIFTED_AT_ONCE.min((part.seats.end - first) as usize), 0);
            let (rules, players) =
                ((part.scenario, &part.globals.settings), &part.players.readable());
            setup.shortcuts.business.sift(rules, players, Seat(first), &mut scratch.lines);
            for (seat, &kept) in
                (first..).map(Seat).zip(&scratch.lines).filter(|(_, kept)| **kept != 0)
            {
                // What one line does can let any later one apply, so only the first ones are ruled out.
                let lines =
                    policy::policy_of(part, seat).map_or(&[][..], |policy| &policy.business);
                for line in &lines[kept.trailing_zeros() as usize..] {
                    business::do_line(part, seat, line, &earlier);
                }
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
    let kept = sift(game, tools);
    agenda::list(
        game,
        tools,
        |game: &View<Readable<BARE>>,
         places: Range<usize>,
         scratch: &mut Scratch,
         entries: &mut Vec<Entry>| {
            let kept = &kept[..];
            keep(index.seats(places.clone()).iter().copied(), &mut scratch.seats, move |seat| {
                kept[seat.index()] != 0
            });
            let (draw, order_word) = Round::Picks.order_draw(PlayerId(0), game.globals.period);
            draw_for_seats(game, draw, scratch);
            let Scratch { seats, players, blocks, slots, pools, .. } = scratch;
            slots.resize(setup.plan.most_slots as usize, 0.0);
            let mut frame = Frame { figures, ..Frame::new(None, slots) };
            let mut targeting = Pooled::new(pools, index, places.start, &shortcuts.pooled);
            let column = |word| &blocks.column(word)[..seats.len()];
            let (first, second, choice) =
                (column(word::ATTACK), column(word::ATTACK + 1), column(word::CHOICE));
            let order = &order_words(game, players, column(order_word))[..seats.len()];
            for (at, &seat) in seats.iter().enumerate() {
                frame.own = Some(seat);
                let lines =
                    &game.scenario.policies[game.get::<Identity>(seat).policy.index()].picks;
                for line in sieve::kept(lines, kept[seat.index()]) {
                    let condition = line
                        .condition
                        .as_ref()
                        .filter(|_| !shortcuts.settled[line.number as usize]);
                    let attempt = Attempt {
                        seat,
                        line,
                        action: line.action,
                        condition,
                        luck: Some(choice[at]),
                    };
                    let Some(pick) = try_line(game, attempt, &mut frame, &mut targeting) else {
                        continue;
                    };
                    if let Some(pick) = pick {
                        entries.push(Entry {
                            turn: Turn { seat, pick },
                            order: order[at],
                            luck: [first[at], second[at]],
                        });
                    }
                    break;
                }
            }
        },
    );
    (tools.scratch.lines, *tools.earlier) = (kept, earlier);
}

/// The lines that might apply, by seat. The list is borrowed from the scratch.
#[inline(always)]
fn sift<const BARE: bool>(game: &View<Readable<BARE>>, tools: &mut Tools) -> Vec<Lines> {
    let (mut kept, sieve) =
        (std::mem::take(&mut tools.scratch.lines), &tools.setup.shortcuts.picks);
    kept.resize(game.seats.len(), 0);
    let (rules, players) = ((game.scenario, game.settings()), &game.players);
    let sift = |(at, kept)| sieve.sift(rules, players, Seat((at * SIFTED_AT_ONCE) as u32), kept);
    if tools.parts > 1 {
        kept.par_chunks_mut(SIFTED_AT_ONCE).enumerate().with_min_len(16).for_each(sift);
    } else {
        kept.chunks_mut(SIFTED_AT_ONCE).enumerate().for_each(sift);
    }
    kept
}

/// Naming the common actions lets each be compiled by itself.
#[inline(always)]
fn try_line(
    game: &View<impl ReadsAll>,
    attempt: Attempt,
    frame: &mut Frame,
    pools: &mut Pooled,
) -> Option<Option<Pick>> {
    #[inline(never)]
    fn try_other(
        game: &View<impl ReadsAll>,
        attempt: Attempt,
        frame: &mut Frame,
        pools: &mut Pooled,
    ) -> Option<Option<Pick>> {
        policy::try_line(game, attempt, frame, pools)
    }
    let with = |action| Attempt { action: Some(action), ..attempt };
    match attempt.action {
        Some(Action::Attack(())) => policy::try_line(game, with(Action::Attack(())), frame, pools),
        Some(Action::Move(())) => policy::try_line(game, with(Action::Move(())), frame, pools),
        Some(Action::StandDown) => policy::try_line(game, with(Action::StandDown), frame, pools),
        Some(Action::Use(usable, None, None)) => {
            policy::try_line(game, with(Action::Use(usable, None, None)), frame, pools)
        }
        _ => try_other(game, attempt, frame, pools),
    }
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
    pick: Pick,
    action: Action<(), ()>,
) {
    let action = pick.action(action);
    let taken = actions::act_slowly(game, seat, action);
    policy::count(game, seat, pick, action, taken);
}
