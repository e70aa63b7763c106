//! What happens in a game, as typed values. The story, the JSON Lines and a replay all render these.

use sconce_rules::luck::Dice;
use sconce_rules::{
    Halves, LawId, OrdinanceId, PileId, PlayerId, ProposalId, Refusal, RoomId, StatId, ThingId,
    limits,
};
use sconce_scenario::{Action, Check, Gauge, Hook, KeyChange, Order, RuleSource, Usable, Writable};
use smallvec::SmallVec;

use super::cause::Cause;
use super::oracle::KeptDice;
use super::reading::Shown;

#[derive(Clone, Debug, PartialEq)]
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
    /// A rule has broken a link, or with `now` ended it.
    Parted {
        players: [PlayerId; 2],
        now: bool,
        cause: Cause,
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
    FellAsleep {
        player: PlayerId,
        cause: Option<Cause>,
    },
    Woke {
        player: PlayerId,
        by: Option<PlayerId>,
        cause: Option<Cause>,
    },
    /// Without a `cause`, the player took an exit.
    Moved {
        player: PlayerId,
        from: RoomId,
        to: RoomId,
        cause: Option<Cause>,
    },
    /// `before` and `after` are in the units of the gauge.
    Changed {
        player: PlayerId,
        gauge: Gauge,
        before: i64,
        after: i64,
        cause: Cause,
    },
    /// A step has changed something other than a gauge, a room or sleep. Values are in its units.
    Written {
        variable: Written,
        before: i64,
        after: i64,
        cause: Cause,
    },
    Used {
        player: PlayerId,
        usable: Usable,
        target: Option<PlayerId>,
        amount: Option<i32>,
        /// One for each argument that it takes.
        arguments: Vec<Shown>,
        paid: i64,
    },
    Checked {
        roll: Box<Roll>,
        check: Check,
        passed: bool,
    },
    Rolled {
        roll: Box<Roll>,
        cause: Cause,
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
    /// A step has made copies (without `from`), destroyed them (without `to`) or moved them.
    Handed {
        thing: ThingId,
        copies: u32,
        from: Option<Keeper>,
        to: Option<Keeper>,
        cause: Cause,
    },
    /// The same where a pile gives or gets them: the kind of each copy, in the order of their moving.
    Dealt {
        kinds: Vec<ThingId>,
        from: Option<Keeper>,
        to: Option<Keeper>,
        under: bool,
        cause: Cause,
    },
    Expired {
        player: PlayerId,
        status: ThingId,
    },
    /// A replacement has changed the amount of an event, or without `after` cancelled it.
    Replaced {
        player: PlayerId,
        hook: Hook,
        before: f64,
        after: Option<f64>,
        cause: Cause,
    },
    Redirected {
        from: PlayerId,
        to: PlayerId,
        amount: f64,
        cause: Cause,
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
    Enforced {
        law: LawId,
        in_force: bool,
        cause: Cause,
    },
    Ended(Cause),
    Won {
        players: Vec<PlayerId>,
        cause: Cause,
    },
    TurnBegan(PlayerId),
    Shuffled {
        pile: PileAt,
        cause: Cause,
    },
    /// Unless they `pass`, what they perform comes next.
    Asked {
        player: PlayerId,
        ordinance: OrdinanceId,
        passes: bool,
    },
    /// A player could not pass, and their next action was drawn by lot.
    Compelled(PlayerId),
    Said {
        text: String,
        to: Option<PlayerId>,
        cause: Cause,
    },
    Set {
        player: PlayerId,
        field: Writable,
        value: i64,
    },
    Transferred {
        thing: ThingId,
        from: PlayerId,
        to: Option<PlayerId>,
    },
    Joined {
        player: PlayerId,
        room: RoomId,
    },
    Left {
        player: PlayerId,
        frees: Option<PlayerId>,
    },
    Amended(Vec<KeyChange>),
    Refused {
        player: PlayerId,
        order: Order,
        reason: Reason,
    },
    /// A pick had become illegal by its turn.
    Dropped {
        player: PlayerId,
        action: Action,
        reason: Reason,
    },
    /// `settle`, or with `until` a `next until`, has run for as many periods as it may.
    Unsettled {
        periods: u32,
        until: bool,
    },
}

/// A player, a room or a pile that has things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keeper<P = PlayerId, R = RoomId, L = PileAt> {
    Player(P),
    Room(R),
    Pile(L),
}

/// The pile of one owner: the number of their player or room, or 0 for the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PileAt {
    pub pile: PileId,
    pub owner: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Player(PlayerId, Writable),
    /// Any other stat, and the place among its values if it has `per`.
    Stat(Having, StatId, Option<usize>),
    Remaining(PlayerId, ThingId),
}

/// Who or what has a stat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Having {
    Game,
    Player(PlayerId),
    Room(RoomId),
    /// A copy of this kind, and where it is.
    Copy(ThingId, Option<Keeper>),
}

/// Why something was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reason {
    pub refusal: Refusal,
    pub detail: Option<Detail>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Opponent(PlayerId),
    Target(PlayerId, Unfit),
    ForbiddenBy(RuleSource),
    /// The thing's own `requires` does not hold.
    Requirement,
    /// The argument at this place is not in its set.
    Argument(usize),
    /// It can be performed only when a rule asks for it.
    Unasked,
    /// The setting `actions` leaves it out.
    Missing,
    /// For how many periods after this one.
    Cooling(u32),
}

/// What keeps a player from being a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    Oneself,
    Dead,
    Alive,
    Awake,
    Elsewhere(RoomId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    /// [`PlayerId::GAME`] for a step that has no `self`.
    pub player: PlayerId,
    pub dice: Dice,
    pub faces: SmallVec<[u32; 12]>,
    pub forced: bool,
    /// Whether the highest dice were kept or the lowest, and how many.
    pub keep: Option<(bool, u32)>,
    /// If so, `faces` has each die's further throws straight after it.
    pub explodes: bool,
}

impl Roll {
    /// What each die that counts came to, highest first.
    pub fn kept(&self) -> KeptDice {
        let (mut dice, mut further) = (KeptDice::new(), 0);
        for &face in &self.faces {
            match dice.last_mut().filter(|_| further > 0) {
                Some(die) => *die += i64::from(face),
                None => dice.push(face.into()),
            }
            let goes_on = self.explodes && face == self.dice.sides && further < limits::EXPLOSIONS;
            further = if goes_on { further + 1 } else { 0 };
        }
        Self::keep_of(&mut dice, self.keep);
        dice
    }

    /// Leaves only the dice that count, highest first.
    pub(crate) fn keep_of(dice: &mut KeptDice, keep: Option<(bool, u32)>) {
        match dice.as_mut_slice() {
            // The order of a few dice is all luck, so a sort that takes no branch is quicker.
            few if few.len() <= 16 => (1..few.len()).for_each(|next| {
                let sink = |die: i64, higher: &mut i64| {
                    std::mem::replace(higher, die.max(*higher)).min(die)
                };
                let die = few[next];
                few[next] = few[..next].iter_mut().fold(die, sink);
            }),
            many => many.sort_unstable_by(|a, b| b.cmp(a)),
        }
        match keep {
            Some((true, count)) => dice.truncate(count as usize),
            Some((false, count)) => drop(dice.drain(..dice.len().saturating_sub(count as usize))),
            None => {}
        }
    }

    pub fn total(&self) -> i64 {
        self.kept().iter().sum()
    }
}

/// The side that rolled first comes first in each pair.
#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    pub sides: [Side; 2],
    pub opening_bonus: i32,
    /// The loser's damage before traits, and with them.
    pub difference: Halves,
    pub offered: Halves,
    /// Whether replacements had a say, so that the events after this one tell what came of it.
    pub is_replaced: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub player: PlayerId,
    /// One roll, or as many as the formula for a roll made.
    pub rolls: Vec<Roll>,
    /// What the dice or the formula came to.
    pub rolled: i32,
    pub roll_bonus: i32,
    /// With all bonuses, and after replacements.
    pub total: i32,
    pub damage: Halves,
    pub before: Halves,
    pub after: Halves,
}
