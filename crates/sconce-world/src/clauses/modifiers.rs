//! Attributes and traits: everything that modifies a player (1.5, 1.6, 1.8, section 2, L2.5).

use sconce_rules::combat::Edge;
use sconce_rules::{Attribute, Halves, RoomId, Tenths, ThingId, Trait, effective};
use sconce_scenario::Scenario;

use super::hooks::{Formulas, Rules, formula_traits};
use super::{gauges, ongoing};
use crate::state::*;

access! {
    /// What it takes to sum a player's modifiers, and to apply what follows from them.
    Modifying: Reads<Identity> + Reads<Character> + Reads<Belongings> + Reads<Location> + Reads<Link>
        + Writes<Modifiers> + Writes<Vitals> + Writes<Activity> + Rules
}

/// One fixed trait of a player's: that of the laws in force, their room and their belongings.
#[inline(always)]
fn fixed_trait(
    game: &View<impl Reads<Belongings> + Reads<Location>>,
    seat: Seat,
    which: Trait,
) -> i32 {
    let of_room = game.scenario.rooms.kind(game.room(seat)).traits.get(which);
    let held = game.get::<Belongings>(seat).0.iter();
    let of_things: i32 = held
        .map(|(thing, copies)| game.scenario.thing(thing).traits.get(which) * copies as i32)
        .sum();
    game.globals.traits_of_laws.get(which) + of_room + of_things
}

/// One trait of a player's, in its units. Traits add up.
#[inline(always)]
pub fn trait_of(
    game: &View<impl Reads<Belongings> + Reads<Location> + Formulas>,
    seat: Seat,
    which: Trait,
) -> i32 {
    fixed_trait(game, seat, which) + formula_traits(game, seat, which)
}

/// An effective attribute is base + meters + traits, raised to 1 after the whole sum (1.6).
/// `steady` is all of that but Health and formulas, which change too often to be kept.
#[inline(always)]
fn effective_attribute(
    game: &View<impl Reads<Vitals> + Formulas>,
    seat: Seat,
    attribute: Attribute,
    steady: i32,
) -> i32 {
    let health = game.get::<Vitals>(seat).health.sway(game.settings());
    effective(steady + health + formula_traits(game, seat, attribute.into()))
}

#[inline(always)]
pub fn strength(game: &View<impl Reads<Modifiers> + Reads<Vitals> + Formulas>, seat: Seat) -> i32 {
    effective_attribute(game, seat, Attribute::Strength, game.get::<Modifiers>(seat).edge.strength)
}

#[inline(never)]
pub fn attribute(game: &View<impl ReadsAll>, seat: Seat, attribute: Attribute) -> i32 {
    let character = game.get::<Character>(seat);
    let steady = i32::from(character.attributes[attribute as usize])
        + sway(character, &game.globals)
        + fixed_trait(game, seat, attribute.into());
    effective_attribute(game, seat, attribute, steady)
}

/// What Calm and Alertness add to each attribute (1.5).
#[inline(always)]
pub fn sway(character: &Character, globals: &Globals) -> i32 {
    character.calm.sway(&globals.settings) + character.alertness.sway(&globals.settings)
}

/// Vote Power starts at 1 and never falls below 0 (1.7).
#[inline(never)]
pub fn vote_power(game: &View<impl ReadsAll>, seat: Seat) -> Tenths {
    (Tenths::whole(1) + Tenths(trait_of(game, seat, Trait::VotePower))).max(Tenths::ZERO)
}

/// A player's modifiers, and their maximum Health.
#[inline(always)]
pub fn sum(
    scenario: &Scenario,
    globals: &Globals,
    character: &Character,
    belongings: &Belongings,
    room: RoomId,
) -> (Modifiers, Halves) {
    let traits = scenario.traits(&globals.traits_of_laws, &belongings.0, room);
    let (mut abilities, mut holds) = (0_u32, 0);
    for (thing, copies) in belongings.0.iter() {
        let is_ability = thing.0 < scenario.ability_count;
        abilities = abilities.saturating_add(if is_ability { copies } else { 0 });
        holds |= Modifiers::bit_of(thing, scenario).unwrap_or(0);
    }
    let modifiers = Modifiers {
        edge: Edge::new(
            character.attributes[Attribute::Strength as usize],
            sway(character, globals),
            &traits,
        ),
        health_gain: traits.health_gain,
        permits: traits.permits,
        abilities: abilities.min(u16::MAX.into()) as u16,
        holds,
    };
    (modifiers, traits.maximum_health(character.base_max_health))
}

/// Sums a player's modifiers again. Whatever changes one of their terms calls this.
pub fn refresh(game: &mut View<impl Modifying>, seat: Seat) {
    let (modifiers, maximum) =
        sum(game.scenario, &game.globals, game.get(seat), game.get(seat), game.room(seat));
    *game.get_mut::<Modifiers>(seat) = modifiers;
    // When a maximum falls below its meter, the meter falls with it (1.8).
    game.get_mut::<Vitals>(seat).health.maximum = maximum;
    if game.get::<Vitals>(seat).health.value > maximum {
        gauges::set_health(game, seat, maximum, Cause::Maximum);
    }
    ongoing::interrupt(game, seat);
}

/// The same after a player has gained or lost copies of a thing. Many things add to no sum.
#[inline(always)]
pub fn refresh_for(game: &mut View<impl Modifying>, seat: Seat, id: ThingId) {
    let thing = game.scenario.thing(id);
    if thing.is_ability() || !thing.traits.are_read_afresh() {
        return refresh(game, seat);
    }
    let bit = Modifiers::bit_of(id, game.scenario).unwrap_or(0);
    let is_held = game.get::<Belongings>(seat).0.copies(id) > 0;
    let holds = &mut game.get_mut::<Modifiers>(seat).holds;
    *holds = if is_held { *holds | bit } else { *holds & !bit };
    ongoing::interrupt(game, seat);
}

pub fn refresh_everyone(game: &mut View<impl Modifying>) {
    game.seats().for_each(|seat| refresh(game, seat));
}
