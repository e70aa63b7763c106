//! Rolling dice, from luck or from the rolls that a script has forced.

use std::collections::{BTreeMap, VecDeque};

use sconce_rules::PlayerId;
use sconce_rules::luck::{Dice, Lot};
use sconce_scenario::Place;

use crate::house::Seat;
use crate::{House, Roll};

#[derive(Clone, Debug)]
pub(crate) struct Forced {
    pub faces: Vec<u32>,
    /// The statement that queued it, unless that was before a save.
    pub place: Option<Place>,
}

/// A forced roll, and the dice that it did not fit.
#[derive(Clone, Debug)]
pub(crate) struct Misfit {
    pub player: PlayerId,
    pub forced: Forced,
    pub dice: Dice,
}

/// Each player's queue of forced rolls.
#[derive(Default)]
pub(crate) struct ForcedRolls {
    /// No queue here is empty.
    queues: BTreeMap<PlayerId, VecDeque<Forced>>,
    /// The first misfit that the script has not yet answered for.
    pub misfit: Option<Box<Misfit>>,
}

impl ForcedRolls {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.queues.is_empty()
    }

    pub fn push(&mut self, player: PlayerId, forced: Forced) {
        self.queues.entry(player).or_default().push_back(forced);
    }

    pub fn iter(&self) -> impl Iterator<Item = (PlayerId, &Forced)> {
        self.queues
            .iter()
            .flat_map(|(&player, queue)| queue.iter().map(move |forced| (player, forced)))
    }

    fn pop(&mut self, player: PlayerId) -> Option<Forced> {
        let forced = self.queues.get_mut(&player)?.pop_front();
        if self.queues[&player].is_empty() {
            self.queues.remove(&player);
        }
        forced
    }
}

impl House<'_> {
    /// A player's roll with its faces: the next forced one if there is one, or else from `lot`.
    pub(crate) fn roll(&mut self, seat: Seat, dice: Dice, lot: Lot) -> Roll {
        let player = self.id(seat);
        match self.log.forced.pop(player) {
            Some(forced) if dice.fit(&forced.faces) => {
                return Roll { player, dice, faces: forced.faces.into(), forced: true };
            }
            Some(forced) => {
                self.log.tally.misfits += 1;
                self.log.forced.misfit.get_or_insert(Box::new(Misfit { player, forced, dice }));
            }
            None => {}
        }
        let mut roll = Roll { player, dice, faces: Default::default(), forced: false };
        self.common.luck.roll(lot, dice, |face| roll.faces.push(face));
        roll
    }
}
