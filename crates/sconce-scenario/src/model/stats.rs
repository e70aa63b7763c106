//! The fields that a scenario adds to players, to rooms and to the game (L1).

use std::ops::RangeInclusive;

use sconce_rules::{Keyword, ThingId, keywords};

use super::{Scenario, ThingKind, Type};

keywords! {
    pub enum Owner {
        Player = "player",
        Room = "room",
        Game = "game",
        /// Each copy of every Talisman.
        Talisman = "talisman",
    }
}

keywords! {
    pub enum Holds {
        Player = "player",
        Room = "room",
        Talisman = "talisman",
        Ability = "ability",
        Copy = "copy",
    }
}

impl Holds {
    pub fn thing_kind(self) -> Option<ThingKind> {
        match self {
            Self::Talisman => Some(ThingKind::Talisman),
            Self::Ability => Some(ThingKind::Ability),
            Self::Player | Self::Room | Self::Copy => None,
        }
    }
}

/// A stat's value is a whole number: a flag is 0 or 1, a name its number, and `none` is -1.
#[derive(Clone, Debug)]
pub struct Stat {
    pub owner: Owner,
    /// The place of its first value among those of such an owner, and how many it has.
    pub column: usize,
    pub width: usize,
    pub per: Option<Per>,
    pub has_traits: bool,
    pub is_quiet: bool,
    pub seen_by: SeenBy,
    pub kind: Type,
    pub values: Values,
    /// Each of its values at first, unless `starts` gives it another by its place.
    pub start: i64,
    pub starts: Vec<(usize, i64)>,
}

impl Stat {
    pub fn columns(&self) -> std::ops::Range<usize> {
        self.column..self.column + self.width
    }

    pub fn can_have_traits(&self) -> bool {
        self.owner == Owner::Player && self.kind == Type::Number && self.per.is_none()
    }

    pub fn first_values(&self) -> Vec<i64> {
        let mut values = vec![self.start; self.width];
        self.starts.iter().for_each(|&(place, value)| values[place] = value);
        values
    }
}

impl Scenario {
    /// How many values all the stats of one such owner have.
    pub fn values_of(&self, owner: Owner) -> usize {
        self.stats_of(owner).map(|(_, stat)| stat.width).sum()
    }

    /// The values that such an owner starts with, unless their own keys give others.
    pub fn first_values(&self, owner: Owner) -> Vec<i64> {
        self.stats_of(owner).flat_map(|(_, stat)| stat.first_values()).collect()
    }

    /// The `values` of an owner in an `earlier` scenario that has the same stats and fewer players, as they lie in this one.
    pub fn widened(&self, earlier: &Scenario, owner: Owner, values: &[i64]) -> Vec<i64> {
        widened(&self.stats, &earlier.stats, owner, values)
    }

    /// Gives each stat its width and its column.
    pub(crate) fn lay_out_stats(&mut self) {
        let (players, rooms) = (self.players(), self.names.rooms.count() as usize);
        let (talismans, mut columns) =
            (self.things_of(ThingKind::Talisman).len(), [0; Owner::ALL.len()]);
        for stat in &mut self.stats {
            stat.width = match &stat.per {
                None => 1,
                Some(Per::Player) => players,
                Some(Per::Room) => rooms,
                Some(Per::Talisman) => talismans,
                Some(Per::Range(range)) => (range.end() - range.start() + 1) as usize,
                Some(Per::Choices(choices)) => choices.len(),
            };
            stat.column = columns[stat.owner as usize];
            columns[stat.owner as usize] += stat.width;
        }
    }

    /// Makes room in every stat that is `per` player for those who have joined.
    pub(super) fn widen_stats(&mut self) {
        if !self.stats.iter().any(|stat| stat.per == Some(Per::Player)) {
            return;
        }
        let earlier = self.stats.clone();
        self.lay_out_stats();
        let wider = |owner, values: &[i64]| widened(&self.stats, &earlier, owner, values);
        self.cohorts.iter_mut().for_each(|it| it.stats = wider(Owner::Player, &it.stats).into());
        self.rooms.kinds.iter_mut().for_each(|it| it.stats = wider(Owner::Room, &it.stats));
        let talismans = self.things.iter_mut().filter(|thing| thing.kind == ThingKind::Talisman);
        talismans.for_each(|it| it.stats = wider(Owner::Talisman, &it.stats).into());
    }
}

fn widened(stats: &[Stat], earlier: &[Stat], owner: Owner, values: &[i64]) -> Vec<i64> {
    let mut wider = Vec::new();
    for (stat, earlier) in stats.iter().zip(earlier).filter(|(stat, _)| stat.owner == owner) {
        wider.extend(values.get(earlier.columns()).unwrap_or_default());
        wider.resize(stat.columns().end, stat.start);
    }
    wider
}

/// What a stat has a value for each of, in their order (M5).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Per {
    /// By their numbers, so the stat grows as they join.
    Player,
    Room,
    Talisman,
    Range(RangeInclusive<i64>),
    Choices(Vec<i64>),
}

keywords! {
    /// Who sees a stat or what is in a pile (M11). The owners of a room's are the players in it.
    pub enum SeenBy {
        All = "all",
        Owner = "owner",
        Nobody = "none",
    }
}

/// An ordered place for copies (M6). Its `owner` is never a Talisman.
#[derive(Clone, Debug)]
pub struct Pile {
    pub owner: Owner,
    /// Its place among the piles of such an owner.
    pub column: usize,
    pub is_usable: bool,
    pub is_shuffled: bool,
    pub seen_by: SeenBy,
    /// What it starts with, unless its player or room has a key for it.
    pub talismans: Stack,
}

/// Runs of like copies, from the top down.
pub type Stack = Vec<(ThingId, u32)>;

/// The piles that a player or a room fills in its own way.
pub type OwnPiles = Vec<(sconce_rules::PileId, Stack)>;

/// What a stat can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Values {
    /// A side without a bound of its own ends at the limit on numbers, where the run fails.
    Numbers {
        range: RangeInclusive<i64>,
        has_min: bool,
        has_max: bool,
    },
    Flag,
    Choices(Vec<i64>),
    Names(Holds),
}
