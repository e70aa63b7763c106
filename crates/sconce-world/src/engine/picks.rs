//! The policies' rounds. Picks are all chosen from one state, and then carried out in order.

use std::ops::Range;

use sconce_rules::luck::word;
use sconce_rules::{PlayerId, PolicyId, RoomId, ThingId};
use sconce_scenario::{Action, Hook, Host, Line, Scenario};

use super::agenda::{self, Lister, order_words};
use super::columns::{Readable, Writable};
use super::parts::{draw_for_seats, each_marked, in_parts, keep, marks};
use super::pools::Pooled;
use super::shapes::{self, Choosing, Outline, Shape};
use super::sieve::{self, Lines, Sieve};
use super::strikes::{self, Fallen};
use super::trials::{Scratch, Tools};
use super::turns::{Entry, Playing, Turns};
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
    /// By the number of their lines, and again by their policies.
    outlines: Vec<Outline>,
    of_policies: Vec<Box<[Outline]>>,
    /// Whether no line that is followed looks at anyone in another room.
    keep_to_rooms: bool,
    /// Whether an Attack is the only pick that can do anything to another player.
    only_attacks_aim: bool,
    /// The bits of `Modifiers::holds` for the things that have an `on.period_end`, if nothing else
    /// has one, and for the statuses that run down.
    ending_periods: Option<u8>,
    running_down: Option<u8>,
}

impl Shortcuts {
    pub fn new(scenario: &Scenario, plan: &Plan) -> Self {
        let outlines = shapes::outlines(scenario, plan);
        let followed =
            scenario.policies.iter().zip(0..).filter(|&(_, id)| plan.follows(PolicyId(id)));
        let mut lines = followed.flat_map(|(policy, _)| &policy.picks);
        let uses_on_a_target =
            |line: &Line| matches!(line.action, Some(Action::Use(_, Some(()), _)));
        let bit = |thing: ThingId| 1_u8.checked_shl(thing.0.checked_sub(scenario.ability_count)?);
        let timed = (0..).map(ThingId).zip(&scenario.things).filter(|it| it.1.lasts.is_some());
        let of_policy = |policy: &sconce_scenario::Policy| {
            policy.picks.iter().map(|line| outlines[line.number as usize]).collect()
        };
        Self {
            ending_periods: scenario.rulebook.at(Hook::PeriodEnd).iter().try_fold(
                0,
                |bits, filed| {
                    let Host::Thing(thing) = filed.0 else { return None };
                    Some(bits | bit(thing)?)
                },
            ),
            running_down: timed
                .into_iter()
                .try_fold(0, |bits, (status, _)| Some(bits | bit(status)?)),
            of_policies: scenario.policies.iter().map(of_policy).collect(),
            only_attacks_aim: !lines.clone().any(uses_on_a_target),
            keep_to_rooms: lines.all(|line| {
                outlines[line.number as usize].is_pooled && shapes::keeps_to_room(line)
            }),
            business: Sieve::new(scenario, plan, Round::Business),
            picks: Sieve::new(scenario, plan, Round::Picks),
            outlines,
        }
    }

    /// The bits of `Modifiers::holds` without any of which a player's turn in a round comes to nothing.
    #[inline(always)]
    pub fn holds_needed(&self, round: Round) -> Option<u8> {
        match round {
            Round::PeriodEnd => self.ending_periods,
            Round::Expiry => self.running_down,
            _ => None,
        }
    }

    pub fn sieve(&self, round: Round) -> &Sieve {
        if round == Round::Business { &self.business } else { &self.picks }
    }
}

/// Does the business of the players in view, where no rule can step in and so no order is needed.
#[inline(always)]
pub fn do_business<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let (plan, kept) = (&tools.setup.plan, tools.lines);
    let earlier = &Earlier::of(game, &plan.figures[0], plan.business_reads_others);
    in_parts(game.through(Writable::lend), tools, move |part, _, _| {
        let have_lines = |_: &View<Writable<BARE>>, seats: Range<u32>| {
            marks(&kept[seats.start as usize..seats.end as usize], |&kept| kept != 0)
        };
        each_marked(part, have_lines, |part, seat| {
            // What one line does can let any later one apply, so only the first ones are ruled out.
            let lines = policy::policy_of(part, seat).map_or(&[][..], |policy| &policy.business);
            for line in &lines[kept[seat.index()].trailing_zeros() as usize..] {
                business::do_line(part, seat, line, earlier);
            }
        });
    });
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
    let earlier = Earlier::of(game, &tools.setup.plan.figures[1], false);
    agenda::list(game, tools, lister(tools, &earlier.figures));
}

/// Carries out the picks.
#[inline(always)]
pub fn carry_out<const BARE: bool>(game: &mut View<Writable<BARE>>, tools: &mut Tools) {
    let setup = tools.setup;
    let play = &player(&setup.shortcuts);
    if !(BARE && goes_room_by_room(game, tools)) {
        return agenda::play(game, tools, setup.plan.spread(game, Round::Picks), play);
    }
    let earlier = Earlier::of(game, &setup.plan.figures[1], false);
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
        let has_lines = move |&seat: &Seat| (seat, kept[seat.index()] != 0);
        keep(index.seats(places.clone()).iter().map(has_lines), &mut scratch.seats);
        let (draw, order_word) = Round::Picks.order_draw(PlayerId(0), game.globals.period);
        draw_for_seats(game, draw, scratch);
        let Scratch { seats, players, blocks, slots, pools, .. } = scratch;
        slots.resize(setup.plan.most_slots as usize, 0.0);
        let choosing = &mut Choosing {
            frame: Frame { figures, ..Frame::new(None, slots) },
            pools: Pooled::new(pools, index, places.start, &setup.shortcuts.outlines),
        };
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
        let picks =
            pick_each(game, &mut entries[listed..], (&setup.shortcuts.of_policies, kept), choosing);
        entries.truncate(listed + picks);
    }
}

const NO_PICK: Pick = Pick { line: u32::MAX, object: 0, amount: 0 };

/// Gives each entry its player's pick, and closes up those that have one. Returns how many they are.
#[inline(never)]
fn pick_each<const BARE: bool>(
    game: &View<Readable<BARE>>,
    entries: &mut [Entry],
    (of_policies, kept): (&[Box<[Outline]>], &[Lines]),
    choosing: &mut Choosing,
) -> usize {
    let (mut at, is_long) = (0, entries.len() > RoomIndex::UNSORTED);
    while at < entries.len() {
        let seat = entries[at].turn.seat;
        let (lines, own) =
            (&*of_policies[game.get::<Identity>(seat).policy.index()], kept[seat.index()]);
        // The first line that is left nearly always decides.
        if let Some(line) = lines.get(own.trailing_zeros() as usize) {
            if is_long
                && let aimed @ 1.. =
                    shapes::aim_attacks(game, &mut entries[at..], (line, kept), choosing)
            {
                at += aimed;
                continue;
            }
            if !shapes::try_line(game, &mut entries[at], line, choosing) {
                try_later_lines(game, &mut entries[at], (lines, own), choosing);
            }
        }
        at += 1;
    }
    let has_pick = |entry: &Entry| entry.turn.pick.line != NO_PICK.line;
    let first_gap = entries.iter().position(|entry| !has_pick(entry)).unwrap_or(entries.len());
    (first_gap..entries.len()).fold(first_gap, |count, at| {
        entries[count] = entries[at];
        count + usize::from(has_pick(&entries[at]))
    })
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

/// What plays a run of picks.
#[inline(always)]
fn player<const BARE: bool>(shortcuts: &Shortcuts) -> impl Playing<BARE> {
    let (outlines, only_attacks_aim) = (&shortcuts.outlines[..], shortcuts.only_attacks_aim);
    #[inline(never)]
    move |game: &mut View<Writable<BARE>>, mut turns: Turns, fallen: &mut Fallen| {
        // Only a rule can end a game.
        while let Some(entry) = turns.iter().next().filter(|_| BARE || !game.is_over()) {
            let Entry { turn: Turn { seat, pick }, luck, .. } = *entry;
            // Naming the common actions lets each be compiled by itself.
            match outlines[pick.line as usize].shape {
                Shape::Attack(_) if BARE => match strikes::attack(game, turns, outlines, fallen) {
                    0 => carry_out_other(game, seat, pick, Action::Attack(())),
                    played => turns = turns.after(played - 1),
                },
                Shape::Attack(_) => carry_out_attack(game, seat, pick, luck),
                Shape::AnyExit | Shape::Exit(_) => {
                    let is_sure = is_untouched(game, seat, only_attacks_aim)
                        && game.scenario.rooms.kind(game.room(seat)).openers.is_empty();
                    carry_out_usual(game, (seat, pick), Action::Move(RoomId(pick.object)), is_sure)
                }
                Shape::StandDown => policy::carry_out(game, seat, pick, Action::StandDown, None),
                Shape::Use(usable) => {
                    let is_sure = is_untouched(game, seat, only_attacks_aim);
                    carry_out_usual(game, (seat, pick), Action::Use(usable, None, None), is_sure)
                }
                Shape::Wait | Shape::Other => {
                    if let Some(action) = game.scenario.line_actions[pick.line as usize] {
                        carry_out_other(game, seat, pick, action);
                    }
                }
            }
            finish_deed(game);
            turns = turns.after(1);
        }
    }
}

/// Whether nothing can have befallen a player since the picks were chosen that would bar theirs.
#[inline(always)]
fn is_untouched<P: ReadsAll>(game: &View<P>, seat: Seat, only_attacks_aim: bool) -> bool {
    !P::HAS_RULES
        && only_attacks_aim
        && game.get::<Vitals>(seat).condition == Condition::Awake
        && !game.get::<Link>(seat).exists()
}

/// `policy::carry_out`, which need not judge a pick again if it `is_sure` to be legal still.
#[inline(always)]
fn carry_out_usual(
    game: &mut View<impl WritesAll>,
    (seat, pick): (Seat, Pick),
    action: Action<Seat>,
    is_sure: bool,
) {
    let judged = if is_sure { Ok(()) } else { actions::refusals(game, seat, action).check() };
    if judged.is_ok() {
        actions::take(game, seat, action, None);
    }
    policy::count(game, seat, pick, action, judged);
}

#[inline(never)]
fn carry_out_attack(game: &mut View<impl WritesAll>, seat: Seat, pick: Pick, luck: [u32; 2]) {
    policy::carry_out(game, seat, pick, Action::Attack(Seat(pick.object)), Some(luck));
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
