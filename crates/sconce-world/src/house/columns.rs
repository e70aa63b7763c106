//! The components of all players, as slices.

use std::ops::{Index, IndexMut, Range};

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::*;
use prefetch_index::prefetch_index;
use sconce_rules::{PlayerId, PolicyId};

use crate::attributes::{Attributes, Modifiers};
use crate::combat::Link;
use crate::ledger::{Ledger, Record, Score};
use crate::levels::{Belongings, Level};
use crate::meters::{Health, Mind, Status};
use crate::procedures::Doings;
use crate::rooms::Location;

/// A player's row in the view at hand. Players are seated by their starting room, so room-mates
/// are neighbours in memory, and nobody ever changes seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seat(pub u32);

impl Seat {
    /// A seat that play in the order of seats will reach in a few microseconds.
    #[inline(always)]
    pub fn ahead(self) -> Seat {
        Seat(self.0.wrapping_add(512))
    }
}

impl<T> Index<Seat> for [T] {
    type Output = T;

    #[inline(always)]
    fn index(&self, seat: Seat) -> &T {
        &self[seat.0 as usize]
    }
}

impl<T> IndexMut<Seat> for [T] {
    #[inline(always)]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat.0 as usize]
    }
}

/// Who a player is, and what plays them.
#[derive(Component, Clone, Copy, Debug)]
#[component(immutable)]
pub(crate) struct Identity {
    pub player: PlayerId,
    /// [`Identity::SCRIPTED`] for a player without one.
    pub policy: PolicyId,
}

impl Identity {
    pub const SCRIPTED: PolicyId = PolicyId(u32::MAX);
}

/// Lists, once, the components that every player has and that play can change.
macro_rules! columns {
    ($($column:ident: $component:ty,)*) => {
        #[derive(Bundle)]
        pub(crate) struct Player {
            pub identity: Identity,
            $(pub $column: $component,)*
        }

        pub(super) type PlayerData =
            (&'static Identity, Option<&'static mut Doings>, $(&'static mut $component,)*);

        #[derive(Default)]
        pub(crate) struct Columns<'a> {
            /// The whole trial's, since any thread may read what never changes.
            identities: &'a [Identity],
            /// How many of the trial's seats come before this view.
            pub first: u32,
            /// Empty in a scenario without Talismans, Ordinances or proposals.
            pub doings: &'a mut [Doings],
            $(pub $column: &'a mut [$component],)*
        }

        impl<'a> Columns<'a> {
            /// All players have the same components, and so lie in one table.
            #[inline(always)]
            pub(super) fn of(query: &'a mut Query<'_, '_, PlayerData>) -> Self {
                let mut tables = query.contiguous_iter_mut().expect("every component is in a table");
                let Some((identities, doings, $($column,)*)) = tables.next() else {
                    return Self::default();
                };
                Self {
                    identities,
                    first: 0,
                    doings: doings.map(untracked).unwrap_or_default(),
                    $($column: &mut untracked($column)[..identities.len()],)*
                }
            }

            /// The rows of one trial.
            #[inline(always)]
            pub fn trial(&mut self, rows: Range<usize>) -> Columns<'_> {
                Columns {
                    identities: &self.identities[rows.clone()],
                    first: 0,
                    doings: self.doings.get_mut(rows.clone()).unwrap_or_default(),
                    $($column: &mut self.$column[rows.clone()],)*
                }
            }

            #[inline(always)]
            pub fn reborrow(&mut self) -> Columns<'_> {
                Columns { doings: self.doings, $($column: self.$column,)* ..*self }
            }

            /// Shows the compiler that the columns are equally long, so that one check of a seat
            /// serves them all.
            #[inline(always)]
            pub fn assert_even(&self) {
                assert!($(self.$column.len() == self.len())&&*);
            }

            /// Takes the first `rows` rows away, as a view of their own.
            pub fn split_off(&mut self, rows: usize) -> Columns<'a> {
                let first = self.first;
                self.first += rows as u32;
                Columns {
                    identities: self.identities,
                    first,
                    doings: self.doings.split_off_mut(..rows).unwrap_or_default(),
                    $($column: self.$column.split_off_mut(..rows).unwrap_or_default(),)*
                }
            }

            pub fn put(&mut self, seat: Seat, player: Player) {
                $(self.$column[seat] = player.$column;)*
            }

            /// Makes each later run of `rows` rows a copy of the first.
            pub fn repeat(&mut self, rows: usize) {
                $(let (model, rest) = self.$column.split_at_mut(rows);
                rest.iter_mut().zip(model.iter().cycle()).for_each(|(row, model)| row.clone_from(model));)*
            }
        }
    };
}

columns! {
    attributes: Attributes,
    modifiers: Modifiers,
    health: Health,
    mind: Mind,
    status: Status,
    location: Location,
    link: Link,
    level: Level,
    belongings: Belongings,
    ledger: Ledger,
    score: Score,
    record: Record,
}

/// Nothing here uses change detection, so its ticks are left unwritten.
fn untracked<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::bypass_change_detection_split(column).0
}

impl Columns<'_> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.link.len()
    }

    #[inline(always)]
    pub fn holds(&self, seat: Seat) -> bool {
        (seat.0 as usize) < self.len()
    }

    /// Asks memory for what a fight will want of `seats` seats from `first` on, which need not
    /// exist. Players are visited by lot, so the processor cannot guess it.
    #[inline(always)]
    pub fn prefetch(&self, first: Seat, seats: usize, with_ledger: bool) {
        #[inline(always)]
        fn fetch<T>(column: &[T], first: Seat, seats: usize) {
            const CACHE_LINE: usize = 64;
            for line in 0..(seats * size_of::<T>()).div_ceil(CACHE_LINE) {
                prefetch_index(
                    column,
                    (first.0 as usize).wrapping_add(line * CACHE_LINE / size_of::<T>()),
                );
            }
        }
        fetch(self.identities, Seat(self.first.wrapping_add(first.0)), seats);
        fetch(self.modifiers, first, seats);
        fetch(self.health, first, seats);
        fetch(self.status, first, seats);
        fetch(self.link, first, seats);
        fetch(self.location, first, seats);
        fetch(self.score, first, seats);
        if with_ledger {
            fetch(self.ledger, first, seats);
        }
    }

    /// The same for what makes one player's pick legal.
    #[inline(always)]
    pub fn prefetch_standing(&self, Seat(seat): Seat) {
        prefetch_index(&*self.status, seat as usize);
        prefetch_index(&*self.link, seat as usize);
        prefetch_index(&*self.location, seat as usize);
        prefetch_index(&*self.modifiers, seat as usize);
    }

    /// The same for [`House::refresh`](crate::House::refresh) and the business that leads to it.
    #[inline(always)]
    pub fn prefetch_belongings(&self, Seat(seat): Seat) {
        prefetch_index(&*self.belongings, seat as usize);
        prefetch_index(&*self.attributes, seat as usize);
        prefetch_index(&*self.mind, seat as usize);
        prefetch_index(&*self.modifiers, seat as usize);
        prefetch_index(&*self.health, seat as usize);
        prefetch_index(&*self.location, seat as usize);
    }

    /// Works for a seat outside this view too.
    #[inline(always)]
    pub fn identity(&self, seat: Seat) -> Identity {
        self.identities[Seat(self.first.wrapping_add(seat.0))]
    }
}
