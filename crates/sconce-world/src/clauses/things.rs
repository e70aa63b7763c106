//! Gaining and losing copies of Abilities, Talismans and statuses (5.3, 5.4, L2.4, L4).
//!
//! This is their counts and their events. A Talisman comes here by way of `copies/handing.rs`.

use std::ops::Range;

use sconce_rules::luck::word;
use sconce_rules::{Refusal, Refusals, ThingId, limits};
use sconce_scenario::{Hook, Thing, ThingKind, Usable};

use super::counts::{self, Holder, copies, of_thing};
use super::hooks::{self, Names};
use super::luck::{Lot, Use};
use super::{dice, modifiers};
use crate::machine::*;
use crate::plan::Sum;
use crate::state::*;

#[inline(always)]
pub fn is<M: Machine>(game: &View<M>, thing: Int<M>, kind: ThingKind) -> Flag<M> {
    of_thing(game, thing, |thing| thing.kind == kind).is_not(0)
}

/// How many more copies a player can hold by its `stacks` alone.
#[inline]
pub fn room_in_stack<M: Machine>(game: &View<M>, seat: Int<M>, thing: Int<M>) -> Int<M> {
    (of_thing(game, thing, |thing| thing.stacks) - copies(game, seat, thing)).max(0)
}

/// How many more copies a player can hold, by its `stacks` and the limits on copies and traits.
#[inline]
pub fn room_for<M: Machine>(game: &View<M>, seat: Int<M>, thing: Int<M>) -> Int<M> {
    let by_count = room_in_stack(game, seat, thing).min(-copies(game, seat, thing) + limits::HELD);
    let load = of_thing(game, thing, |thing| thing.load);
    let by_load =
        || by_count.min((-modifiers::sum(game, seat, Sum::Load) + limits::TRAIT_LOAD) / load);
    game.either(load.above(0), by_load, || by_count).max(0)
}

/// A player cannot make a copy that would pass a limit.
#[inline]
pub fn refusals_to_make<M: Machine>(game: &View<M>, seat: Int<M>, thing: ThingId) -> Refusals<M> {
    let is_full = room_for(game, seat, thing.0.into()).is(0);
    Refusal::OutOfRange.when(is_full | game.own(Notes::HELD).at_least(limits::HELD))
}

/// Runs `hand` for some copies: all at once, or `one_by_one` for as long as no rule has run away.
#[inline(always)]
fn in_portions<M: Machine>(
    game: &View<M>,
    copies: Int<M>,
    one_by_one: Flag<M>,
    mut hand: impl FnMut(Int<M>),
) {
    let (size, portions) = (one_by_one.pick(1, copies), one_by_one.select(copies, copies.min(1)));
    game.until_done(|| {
        game.repeat(0, portions, |_| {
            hand(size);
            game.leave_if(portions.above(1) & game.has_failed(), Exit::Done)
        })
    });
}

#[inline(always)]
fn add<M: Machine>(game: &View<M>, seat: Int<M>, thing: Int<M>, more: Int<M>) {
    counts::set_copies(game, seat, thing, copies(game, seat, thing) + more);
    game.add_to_own(Notes::HELD, more);
    let adds_to_sums = |thing: &Thing| thing.is_ability() || Sum::bear_on_kept(&thing.traits);
    modifiers::refresh_if(game, seat, of_thing(game, thing, adds_to_sums).is_not(0));
}

/// Copies come to a player, who has room for them. Each is an event of its own (L6), and each Ability
/// arrives before any is destroyed, so it may be the one (5.4).
pub fn gain<M: Machine>(game: &View<M>, seat: Int<M>, thing: Int<M>, copies: Int<M>) {
    game.book(seat, (Book::Met, Cause::Use(Usable::Thing(ThingId(0))).code_in(thing)), 1);
    let is_ability = is(game, thing, ThingKind::Ability);
    in_portions(game, copies, is_ability | hooks::has(game, Hook::Gain), |at_once| {
        add(game, seat, thing, at_once);
        hooks::raise(game, seat, Hook::Gain, || Names::detail(thing));
        game.when(is_ability, || destroy_excess(game, seat));
    });
}

/// Copies leave a player, who holds them. They still have its host as the event is raised (L6).
pub fn lose<M: Machine>(game: &View<M>, seat: Int<M>, thing: Int<M>, lost: Int<M>) {
    in_portions(game, lost, hooks::has(game, Hook::Lose).into(), |at_once| {
        hooks::raise(game, seat, Hook::Lose, || Names::detail(thing));
        add(game, seat, thing, -at_once);
    });
    game.when(copies(game, seat, thing).is(0), || {
        counts::set_remaining(game, seat, thing, 0.into())
    });
}

/// The thing that the copy at `place` is, when a holder's copies of some things are laid out in a row.
pub fn copy_at<M: Machine>(
    game: &View<M>,
    holder: Holder<M>,
    things: Range<u32>,
    place: Int<M>,
) -> Int<M> {
    let (found, passed) = (game.variable(things.start), game.variable(0));
    counts::each_held(game, holder, things.clone(), |thing, copies| {
        found.set(passed.get().at_most(place).select(thing, found.get()));
        passed.set(passed.get() + copies);
    });
    found.get().within(things.start.into(), i64::from(things.end) - 1)
}

/// While a player has more Abilities than their Level, one of them is destroyed by lot (5.4).
#[inline(always)]
pub fn destroy_excess<M: Machine>(game: &View<M>, seat: Int<M>) {
    let has_excess =
        || game.get(Modifiers::ABILITIES, seat).above(game.get(Character::LEVEL, seat));
    game.rarely(has_excess(), || {
        game.repeat_while(has_excess, || _ = game.call(Family::DestroyAbility, &[seat]))
    });
}

pub fn destroy_one<M: Machine>(game: &View<M>, seat: Int<M>) {
    let earlier = game.own(Progress::DESTRUCTIONS);
    let lot = Lot { earlier, ..Lot::new(Use::Destruction, seat, word::CHOICE) };
    let drawn = dice::choose(game, lot, game.get(Modifiers::ABILITIES, seat));
    let ability = copy_at(game, Keeper::Player(seat), 0..game.scenario.ability_count, drawn);
    game.set_own(Progress::DESTRUCTIONS, (earlier + 1) & u32::MAX);
    game.tell(|| Event::Destroyed {
        player: game.id(seat),
        ability: ThingId(ability.get() as u32),
    });
    lose(game, seat, ability, 1.into());
}
