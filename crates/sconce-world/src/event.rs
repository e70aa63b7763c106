//! What happens in a game, as typed values. The story, the JSON Lines and a replay all render these.

use sconce_rules::luck::Dice;
use sconce_rules::{Halves, OrdinanceId, PlayerId, ProposalId, Refusal, RoomId, ThingId};
use sconce_scenario::{Action, Check, Edit, Gauge, Order};
use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub enum Event {
    PeriodOpened(u32),
    /// Its exchange is the next event.
    Attacked {
        attacker: PlayerId,
        defender: PlayerId,
        room: RoomId,
        /// The two were already linked.
        again: bool,
        wakes: bool,
        /// The former opponent of each.
        frees: [Option<PlayerId>; 2],
    },
    Exchanged(Box<Exchange>),
    StoodDown(PlayerId),
    /// If not `broken`, both Stood Down.
    Disengaged {
        players: [PlayerId; 2],
        broken: bool,
    },
    /// The `reward` goes to the killer, if there is one.
    Died {
        player: PlayerId,
        killer: Option<PlayerId>,
        reward: i64,
    },
    Respawned {
        player: PlayerId,
        health: Halves,
    },
    FellAsleep(PlayerId),
    Woke {
        player: PlayerId,
        by: Option<PlayerId>,
    },
    /// Without a `cause`, the player took an exit.
    Moved {
        player: PlayerId,
        from: RoomId,
        to: RoomId,
        cause: Option<Cause>,
    },
    /// `before` and `after` are in the steps of the gauge.
    Changed {
        player: PlayerId,
        gauge: Gauge,
        before: i64,
        after: i64,
        cause: Cause,
    },
    Employed {
        player: PlayerId,
        means: Means,
        target: Option<PlayerId>,
        paid: i64,
    },
    Checked {
        roll: Box<Roll>,
        check: Check,
        passed: bool,
    },
    Began {
        player: PlayerId,
        ordinance: OrdinanceId,
    },
    Stopped {
        player: PlayerId,
        ordinance: OrdinanceId,
        interrupted: bool,
    },
    Consumed {
        player: PlayerId,
        talisman: ThingId,
    },
    LevelledUp {
        player: PlayerId,
        level: u16,
        paid: i64,
    },
    Created {
        player: PlayerId,
        ability: ThingId,
    },
    Destroyed {
        player: PlayerId,
        ability: ThingId,
    },
    Spent {
        player: PlayerId,
        macks: i64,
        paid: i64,
    },
    Bought {
        player: PlayerId,
        talisman: ThingId,
        paid: i64,
    },
    Income {
        points: i64,
        macks: i64,
    },
    Voted {
        player: PlayerId,
        proposal: ProposalId,
        in_favour: bool,
    },
    /// Vote Power is in tenths. The `rival` is a conflicting proposal that passed first.
    Counted {
        proposal: ProposalId,
        in_favour: i64,
        against: i64,
        passed: bool,
        rival: Option<ProposalId>,
    },
    LevelsReset,
    Set {
        player: PlayerId,
        edit: Edit,
    },
    Transferred {
        thing: ThingId,
        from: PlayerId,
        to: Option<PlayerId>,
    },
    Refused {
        player: PlayerId,
        order: Order,
        reason: Refusal,
        opponent: Option<PlayerId>,
    },
    /// A pick had become illegal by its turn.
    Dropped {
        player: PlayerId,
        action: Action,
        reason: Refusal,
        opponent: Option<PlayerId>,
    },
    /// `settle` ran for this many periods, and someone is still In Combat.
    Unsettled(u32),
}

/// A Talisman that is used, or an Ordinance that is performed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    Talisman(ThingId),
    Ordinance(OrdinanceId),
}

/// Where an effect came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Means(Means),
    Room(RoomId),
    Rest,
    Sleep,
    Respawn,
    Referee,
}

#[derive(Clone, Debug)]
pub struct Roll {
    pub player: PlayerId,
    pub dice: Dice,
    pub faces: SmallVec<[u32; 8]>,
    pub forced: bool,
}

impl Roll {
    pub fn total(&self) -> i32 {
        self.faces.iter().sum::<u32>() as i32
    }
}

/// The Attacker's side comes first in each pair.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub rolls: [Roll; 2],
    pub opening_bonus: i32,
    pub roll_bonuses: [i32; 2],
    pub damage: [Halves; 2],
    pub before: [Halves; 2],
    pub after: [Halves; 2],
}

impl Exchange {
    pub fn totals(&self) -> [i32; 2] {
        let bonuses = [self.roll_bonuses[0] + self.opening_bonus, self.roll_bonuses[1]];
        [0, 1].map(|side| self.rolls[side].total() + bonuses[side])
    }
}
