//! The table of copies, for a game that tells them apart (M6).
//!
//! Each trial has a run of rows, which moves to the table's end when it must grow. Its first rows are
//! *places*, and the rest are copies. The copies of a place and the place itself are linked in a circle,
//! so a copy moves in a few steps wherever it is.

use std::ops::Range;

use sconce_machine::{Field, Region, Width};
use sconce_rules::{PlayerId, RoomId, ThingId, limits};
use sconce_scenario::{Cohort, OwnPiles, Owner, Scenario, ThingKind};

use super::components::ANY_I64;
use super::event::{Keeper, PileAt};

/// The list of a thread's memory that the table is lent as.
pub const COPY_TABLE: u8 = 16;

/// The places of rows that can be used again, and of copies that were destroyed in this period.
pub const FREE: u32 = 0;
pub const DESTROYED: u32 = 1;
pub const FIRST_PILE: u32 = 2;

/// The game's piles come first, and then a row for each of them and each kind, which has how many
/// there are and the first if that is known. Each room and each seat then has a place for what it holds,
/// followed by its piles.
#[derive(Clone, Debug)]
pub struct CopyLayout {
    /// The values of one copy's stats.
    pub values: u32,
    pub kinds: Range<u32>,
    pub first_index: u32,
    pub first_room: u32,
    pub first_seat: u32,
    pub for_each_room: u32,
    pub for_each_seat: u32,
    pub places: u32,
}

impl CopyLayout {
    pub fn new(scenario: &Scenario) -> Self {
        let (piles, kinds) = (
            |owner| scenario.piles_of(owner).count() as u32,
            scenario.things_of(ThingKind::Talisman),
        );
        let (for_each_room, for_each_seat) = (1 + piles(Owner::Room), 1 + piles(Owner::Player));
        let first_index = FIRST_PILE + piles(Owner::Game);
        let first_room = first_index.saturating_add(piles(Owner::Game) * kinds.len() as u32);
        let first_seat =
            first_room.saturating_add(for_each_room.saturating_mul(scenario.names.rooms.count()));
        let places =
            first_seat.saturating_add(for_each_seat.saturating_mul(scenario.players() as u32));
        let values = scenario.values_of(Owner::Talisman) as u32;
        Self {
            values,
            kinds,
            first_index,
            first_room,
            first_seat,
            for_each_room,
            for_each_seat,
            places,
        }
    }

    /// The words of a row.
    pub fn words(&self) -> usize {
        4 + 2 * self.values as usize
    }

    fn field(&self, word: u32, range: [i64; 2]) -> Field {
        let (region, stride) = (Region::List(COPY_TABLE), 4 * self.words() as u32);
        Field { region, stride, offset: 4 * word, width: Width::U32, range }
    }

    fn link(&self, word: u32) -> Field {
        self.field(word, [0, (1 << 26) - 1])
    }

    pub fn kind(&self) -> Field {
        self.field(
            0,
            [self.kinds.start.into(), self.kinds.end.max(self.kinds.start + 1) as i64 - 1],
        )
    }

    /// A place has this where a copy has its kind.
    pub fn count(&self) -> Field {
        self.field(0, [0, 2 * limits::COPIES])
    }

    pub fn place(&self) -> Field {
        self.link(1)
    }

    pub fn next(&self) -> Field {
        self.link(2)
    }

    pub fn previous(&self) -> Field {
        self.link(3)
    }

    /// The first value of a copy's stats.
    pub fn value(&self) -> Field {
        Field { width: Width::I64, ..self.field(4, ANY_I64) }
    }
}

/// One copy outside any game. A stat that holds a copy has its number among all those of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CopyRecord {
    pub keeper: Keeper,
    pub kind: ThingId,
    pub stats: Box<[i64]>,
}

impl CopyRecord {
    pub fn new(scenario: &Scenario, keeper: Keeper, kind: ThingId) -> Self {
        Self { keeper, kind, stats: scenario.thing(kind).stats.clone() }
    }

    /// What is in all the piles as a game starts.
    pub fn in_piles(scenario: &Scenario) -> Vec<Self> {
        if scenario.piles.is_empty() {
            return Vec::new();
        }
        let rooms = (0..scenario.names.rooms.count()).flat_map(|room| {
            Self::of_owner(scenario, (Owner::Room, room), &scenario.rooms.kind(RoomId(room)).piles)
        });
        let players = scenario
            .cohorts
            .iter()
            .take(scenario.cohorts.len() * usize::from(scenario.history.amendments == 0));
        let players = players.flat_map(|cohort| {
            cohort.players.clone().flat_map(|it| Self::of_player(scenario, cohort, PlayerId(it)))
        });
        Self::of_owner(scenario, (Owner::Game, 0), &Vec::new())
            .into_iter()
            .chain(rooms)
            .chain(players)
            .collect()
    }

    pub fn of_player(scenario: &Scenario, cohort: &Cohort, player: PlayerId) -> Vec<Self> {
        Self::of_owner(
            scenario,
            (Owner::Player, player.0),
            cohort.piles.as_deref().unwrap_or(&Vec::new()),
        )
    }

    fn of_owner(scenario: &Scenario, (kind, owner): (Owner, u32), own: &OwnPiles) -> Vec<Self> {
        let copies = scenario.piles_of(kind).flat_map(|(pile, usual)| {
            let runs = own.iter().find(|own| own.0 == pile).map_or(&usual.talismans, |own| &own.1);
            let keeper = Keeper::Pile(PileAt { pile, owner });
            runs.iter().flat_map(move |&(kind, copies)| {
                (0..copies).map(move |_| Self::new(scenario, keeper, kind))
            })
        });
        copies.collect()
    }
}

/// Whether a scenario's copies differ in anything that a save must hold.
pub fn copies_differ(scenario: &Scenario) -> bool {
    let has_to_do = |stat: &sconce_scenario::Stat| {
        stat.owner == Owner::Talisman || stat.kind == sconce_scenario::Type::Copy
    };
    !scenario.piles.is_empty() || scenario.stats.iter().any(has_to_do)
}
