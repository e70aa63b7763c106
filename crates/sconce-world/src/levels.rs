//! Levels, and the Abilities and Talismans that a player owns (5.1 to 5.4).

use bevy_ecs::prelude::*;
use sconce_rules::luck::{Purpose, word};
use sconce_rules::{Bars, Refusal, ThingId, limits};
use sconce_scenario::Holdings;

use crate::house::Seat;
use crate::{Event, House};

#[derive(Component, Clone, Copy, Debug)]
pub(crate) struct Level {
    pub reached: u16,
    /// How many Abilities are among the [`Belongings`], as [`House::refresh`] last counted them.
    pub abilities: u32,
}

#[derive(Component, Clone, Debug)]
pub(crate) struct Belongings {
    /// An Ability exists only in its Owner's hand, so one whose Owner is None is gone (5.3).
    pub holdings: Holdings,
}

impl House<'_> {
    #[inline(always)]
    pub(crate) fn can_level_up(&self, seat: Seat) -> Bars {
        let level = self.players.level[seat].reached;
        Refusal::CannotAfford
            .when(self.settings().level_price(level) > self.players.ledger[seat].points)
            | Refusal::OutOfRange.when(i64::from(level) >= limits::LEVEL)
    }

    pub(crate) fn level_up(&mut self, seat: Seat) {
        let paid = self.settings().level_price(self.players.level[seat].reached);
        self.players.ledger[seat].points -= paid;
        self.players.level[seat].reached += 1;
        let level = self.players.level[seat].reached;
        self.tell(|house| Event::LevelledUp { player: house.id(seat), level, paid });
    }

    /// How many more Abilities a player's Level allows. Below 0, some must go.
    #[inline(always)]
    pub(crate) fn free_slots(&self, seat: Seat) -> i64 {
        let Level { reached, abilities } = self.players.level[seat];
        i64::from(reached) - i64::from(abilities)
    }

    #[inline(always)]
    pub(crate) fn can_create(&self, seat: Seat, ability: ThingId) -> Bars {
        if self.free_slots(seat) <= 0 {
            return Refusal::NoSlot.when(true);
        }
        self.can_hold(seat, ability) | self.can_be_made()
    }

    pub(crate) fn create(&mut self, seat: Seat, ability: ThingId) {
        self.tell(|house| Event::Created { player: house.id(seat), ability });
        self.gain(seat, ability);
    }

    pub(crate) fn can_hold(&self, seat: Seat, thing: ThingId) -> Bars {
        let load = self.scenario.trait_load(&self.players.belongings[seat].holdings);
        Refusal::OutOfRange.when(load + self.scenario.thing(thing).load > limits::TRAIT_LOAD)
    }

    /// How many more Abilities and Talismans the game may hold in all.
    pub(crate) fn headroom(&self) -> i64 {
        limits::HELD - self.setup.held - self.log.gained
    }

    pub(crate) fn can_be_made(&self) -> Bars {
        Refusal::OutOfRange.when(self.headroom() <= 0)
    }

    pub(crate) fn owns(&self, seat: Seat, thing: ThingId) -> Bars {
        Refusal::NotOwned.when(self.players.belongings[seat].holdings.copies(thing) == 0)
    }

    pub(crate) fn gain(&mut self, seat: Seat, thing: ThingId) {
        self.players.belongings[seat].holdings.add(thing, 1);
        self.log.gained += 1;
        self.refresh(seat);
    }

    pub(crate) fn lose(&mut self, seat: Seat, thing: ThingId) {
        self.players.belongings[seat].holdings.remove_one(thing);
        self.log.gained -= 1;
        self.refresh(seat);
    }

    /// While a player has more Abilities than their Level, one is destroyed by lot (5.4).
    pub(crate) fn destroy_excess(&mut self, seat: Seat) {
        for _ in self.free_slots(seat)..0 {
            let (luck, holdings) = (&self.common.luck, &self.players.belongings[seat].holdings);
            let lot = luck
                .lot(self.draw(seat, Purpose::Destruction, self.log.destructions), word::CHOICE);
            let drawn = luck.below(lot, self.scenario.abilities_held(holdings));
            // Abilities come before Talismans in a hand.
            let mut copies = holdings
                .iter()
                .flat_map(|(thing, copies)| std::iter::repeat_n(thing, copies as usize));
            let ability =
                copies.nth(drawn as usize).expect("the lot is below the number of Abilities");
            drop(copies);
            self.log.destructions = self.log.destructions.wrapping_add(1);
            self.tell(|house| Event::Destroyed { player: house.id(seat), ability });
            self.lose(seat, ability);
        }
    }
}
