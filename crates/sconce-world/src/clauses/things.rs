//! Gaining and losing copies of Abilities, Talismans and statuses (5.3, 5.4, L2.4, L4).

use sconce_rules::luck::{Purpose, word};
use sconce_rules::{Refusal, Refusals, ThingId, limits};
use sconce_scenario::{Holdings, Hook, Usable};

use super::hooks::{self, Names};
use super::{dice, modifiers};
use crate::state::*;

#[inline(always)]
pub fn copies(game: &View<impl Reads<Belongings>>, seat: Seat, thing: ThingId) -> u32 {
    game.get::<Belongings>(seat).0.copies(thing)
}

pub fn holdings<'a>(game: &'a View<impl Reads<Belongings>>, keeper: Keeper<Seat>) -> &'a Holdings {
    match keeper {
        Keeper::Player(seat) => &game.get::<Belongings>(seat).0,
        Keeper::Room(room) => game.globals.rooms.lying_in(game.scenario, room),
    }
}

/// How many more copies a player can hold, by its `stacks` and the limit on traits.
#[inline]
pub fn room_for(game: &View<impl Reads<Belongings>>, seat: Seat, id: ThingId) -> u32 {
    let (thing, held) = (game.scenario.thing(id), &game.get::<Belongings>(seat).0);
    let by_load = (thing.load > 0)
        .then(|| (limits::TRAIT_LOAD - game.scenario.trait_load(held)) / thing.load);
    let by_stacks = i64::from(thing.stacks).min(limits::HELD) - i64::from(held.copies(id));
    by_stacks.min(by_load.unwrap_or(i64::MAX)).max(0) as u32
}

/// How many of some copies a player can be given by their `stacks` alone.
#[inline]
pub fn within_stacks(
    game: &View<impl Reads<Belongings>>,
    seat: Seat,
    id: ThingId,
    given: u32,
) -> u32 {
    given.min(game.scenario.thing(id).stacks.saturating_sub(copies(game, seat, id)))
}

/// A player cannot make a copy that would pass a limit.
pub fn refusals_to_make(
    game: &View<impl Reads<Belongings>>,
    seat: Seat,
    thing: ThingId,
) -> Refusals {
    Refusal::OutOfRange
        .when(room_for(game, seat, thing) == 0 || game.globals.held.get() >= limits::HELD)
}

/// Copies come to a player, who has room for them. Each is an event of its own (L6), and each
/// Ability arrives before any is destroyed, so it may be the one (5.4).
pub fn gain(game: &mut View<impl WritesAll>, seat: Seat, thing: ThingId, copies: u32) {
    game.book(seat, Account::Met(Usable::Thing(thing)), 1);
    let is_ability = game.scenario.thing(thing).is_ability();
    for at_once in portions(copies, is_ability || hooks::has(game, Hook::Gain)) {
        game.get_mut::<Belongings>(seat).0.add(thing, at_once);
        game.count_held(at_once.into());
        modifiers::refresh_for(game, seat, thing);
        hooks::raise(game, seat, Hook::Gain, Names::NONE.detail(thing.0));
        if is_ability {
            destroy_excess(game, seat);
        }
        if game.journal.has_failed() {
            return;
        }
    }
}

/// Copies leave a player, who holds them. They still have its host as the event is raised (L6).
pub fn lose(game: &mut View<impl WritesAll>, seat: Seat, thing: ThingId, copies: u32) {
    for at_once in portions(copies, hooks::has(game, Hook::Lose)) {
        hooks::raise(game, seat, Hook::Lose, Names::NONE.detail(thing.0));
        game.get_mut::<Belongings>(seat).0.remove(thing, at_once);
        game.count_held(-i64::from(at_once));
        modifiers::refresh_for(game, seat, thing);
        if game.journal.has_failed() {
            break;
        }
    }
    if game.scenario.thing(thing).lasts.is_some() && self::copies(game, seat, thing) == 0 {
        game.get_mut::<Timers>(seat).0.retain(|timer| timer.0 != thing);
    }
}

/// Some copies, all at once or `one_by_one`.
#[inline(always)]
fn portions(copies: u32, one_by_one: bool) -> impl Iterator<Item = u32> {
    let (size, count) = if one_by_one { (1, copies) } else { (copies, copies.min(1)) };
    std::iter::repeat_n(size, count as usize)
}

/// Each `give` of a status that `lasts` sets its time left (L2.4).
pub fn wind_timer(
    game: &mut View<impl Writes<Timers> + Reads<Belongings>>,
    seat: Seat,
    status: ThingId,
) {
    if let Some(lasts) =
        game.scenario.thing(status).lasts.filter(|_| copies(game, seat, status) > 0)
    {
        let timers = &mut game.get_mut::<Timers>(seat).0;
        match timers.binary_search_by_key(&status, |timer| timer.0) {
            Ok(at) => timers[at].1 = lasts,
            Err(at) => timers.insert(at, (status, lasts)),
        }
    }
}

pub fn remaining(game: &View<impl Reads<Timers>>, seat: Seat, status: ThingId) -> u32 {
    game.get::<Timers>(seat).0.iter().find(|timer| timer.0 == status).map_or(0, |timer| timer.1)
}

/// The thing that the copy at `place` is, when `holdings` are laid out in a row.
pub fn copy_at(holdings: impl Iterator<Item = (ThingId, u32)>, place: u32) -> ThingId {
    let mut ends = holdings.scan(0_u32, |end, (thing, copies)| {
        *end = end.saturating_add(copies);
        Some((thing, *end))
    });
    ends.find(|&(_, end)| place < end).expect("the lot is below the number of copies").0
}

/// While a player has more Abilities than their Level, one of them is destroyed by lot (5.4).
#[inline(always)]
pub fn destroy_excess(game: &mut View<impl WritesAll>, seat: Seat) {
    while game.get::<Modifiers>(seat).abilities > game.get::<Character>(seat).level {
        destroy_one(game, seat);
    }
}

fn destroy_one(game: &mut View<impl WritesAll>, seat: Seat) {
    let luck = &game.globals.luck;
    let lot = luck
        .lot(dice::draw(game, seat, Purpose::Destruction, game.globals.destructions), word::CHOICE);
    let drawn = dice::draw_lot(game, luck, lot, game.get::<Modifiers>(seat).abilities.into());
    // Abilities come first in a hand.
    let ability = copy_at(game.get::<Belongings>(seat).0.iter(), drawn);
    let destructions = &mut game.globals_mut().destructions;
    *destructions = destructions.wrapping_add(1);
    game.tell(|| Event::Destroyed { player: game.id(seat), ability });
    lose(game, seat, ability, 1);
}
