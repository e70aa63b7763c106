//! A system's query, as one slice for each component.
//!
//! All players have the same components and so lie in one table, where a trial has a run of rows.

use std::ops::Range;

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::*;
use prefetch_index::prefetch_index;
use smallvec::SmallVec;

use crate::clauses::hooks::{Formulas, Rules};
use crate::clauses::period::Round;
use crate::state::*;

pub trait Columns: Storage + Send {
    /// Puts the seats of the trial that starts at this row in view.
    fn seek(&mut self, row: usize);

    /// Takes the rows up to this seat away, as columns of their own.
    fn split_off(&mut self, end: Seat) -> Self;
}

/// One component, for a run of seats at a time.
pub trait Column<C> {
    fn run(&self, seats: &Range<u32>) -> &[C];

    /// The same for a pass down a long column, which also asks for the memory of a later run.
    #[inline(always)]
    fn run_and_prefetch(&self, seats: &Range<u32>) -> &[C] {
        const AHEAD: usize = 256;
        let run = self.run(seats);
        (0..run.len() / GROUP as usize)
            .for_each(|at| prefetch_rows(run, AHEAD + at * GROUP as usize));
        run
    }
}

/// How many neighbours' memory is asked for at once.
pub const GROUP: u32 = 16;

/// Nothing here uses change detection, so its ticks are left unwritten.
fn untracked<T>(column: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::bypass_change_detection_split(column).0
}

#[inline(always)]
fn prefetch_rows<T>(column: &[T], first: usize) {
    const CACHE_LINE: usize = 64;
    for line in 0..(GROUP as usize * size_of::<T>()).div_ceil(CACHE_LINE) {
        prefetch_index(column, first + line * CACHE_LINE / size_of::<T>());
    }
}

/// Declares the slices of a query that has these components, in this order.
macro_rules! columns {
    ($(#[$doc:meta])* $name:ident, rules: $has_rules:literal,
     reads { $($read:ident: $Read:ty),* } reads_if_there { $($glance:ident: $Glance:ty),* }
     writes { $($write:ident: $Write:ty),* } writes_if_there { $($extra:ident: $Extra:ty),* }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $name<'a, const BARE: bool = false> {
            /// What to add to a seat to get its row.
            pub shift: u32,
            $(pub $read: &'a [$Read],)*
            $(pub $glance: &'a [$Glance],)*
            $(pub $write: &'a mut [$Write],)*
            $(pub $extra: &'a mut [$Extra],)*
        }

        impl<'a> $name<'a> {
            #[inline(always)]
            pub fn of(
                query: &'a mut Query<($(&$Read,)* $(Option<&$Glance>,)* $(&mut $Write,)* $(Option<&mut $Extra>,)*)>,
            ) -> Self {
                let mut tables = query.contiguous_iter_mut().expect("every component is in a table");
                tables.next().map_or_else(Self::default, |($($read,)* $($glance,)* $($write,)* $($extra,)*)| Self {
                    shift: 0,
                    $($read,)*
                    $($glance: $glance.unwrap_or_default(),)*
                    $($write: untracked($write),)*
                    $($extra: $extra.map(untracked).unwrap_or_default(),)*
                })
            }

            /// The same columns, for a round in which no rule can step in and that nobody attends.
            #[inline(always)]
            #[allow(dead_code, reason = "not every system is worth compiling twice")]
            pub fn bare(self) -> $name<'a, true> {
                $name { shift: self.shift, $($read: self.$read,)* $($glance: self.$glance,)* $($write: self.$write,)* $($extra: self.$extra,)* }
            }
        }

        impl<const BARE: bool> $name<'_, BARE> {
            /// The same columns, for a shorter while.
            #[inline(always)]
            #[allow(dead_code, reason = "not every system spreads its work")]
            pub fn lend(&mut self) -> $name<'_, BARE> {
                $name { shift: self.shift, $($read: self.$read,)* $($glance: self.$glance,)* $($write: self.$write,)* $($extra: self.$extra,)* }
            }

            #[inline(always)]
            pub fn row(&self, seat: Seat) -> usize {
                seat.0.wrapping_add(self.shift) as usize
            }

            #[inline(always)]
            pub fn rows(&self, seats: &Range<u32>) -> Range<usize> {
                self.row(Seat(seats.start))..self.row(Seat(seats.end))
            }
        }

        impl<const BARE: bool> Storage for $name<'_, BARE> {
            const HAS_RULES: bool = $has_rules && !BARE;
            const IS_ATTENDED: bool = !BARE;
        }

        impl<const BARE: bool> Columns for $name<'_, BARE> {
            #[inline(always)]
            fn seek(&mut self, row: usize) {
                self.shift = row as u32;
            }

            fn split_off(&mut self, end: Seat) -> Self {
                let (rows, shift) = (self.row(end), self.shift);
                self.shift = shift.wrapping_sub(rows as u32);
                Self {
                    shift,
                    $($read: self.$read.split_off(..rows).unwrap_or_default(),)*
                    $($glance: self.$glance.split_off(..rows).unwrap_or_default(),)*
                    $($write: self.$write.split_off_mut(..rows).unwrap_or_default(),)*
                    $($extra: self.$extra.split_off_mut(..rows).unwrap_or_default(),)*
                }
            }
        }

        $(columns!(@reads $name $read $Read);)*
        $(columns!(@reads $name $write $Write); columns!(@writes $name $write $Write);)*
        $(columns!(@reads_if_there $name $glance $Glance);)*
        $(columns!(@reads_if_there $name $extra $Extra); columns!(@writes $name $extra $Extra);)*
    };
    (@reads $name:ident $column:ident $Component:ty) => {
        impl<const BARE: bool> Reads<$Component> for $name<'_, BARE> {
            #[inline(always)]
            fn read(&self, seat: Seat) -> &$Component {
                &self.$column[self.row(seat)]
            }
        }

        impl<const BARE: bool> Column<$Component> for $name<'_, BARE> {
            #[inline(always)]
            fn run(&self, seats: &Range<u32>) -> &[$Component] {
                &self.$column[self.rows(seats)]
            }
        }
    };
    (@reads_if_there $name:ident $column:ident $Component:ty) => {
        impl<const BARE: bool> Reads<$Component> for $name<'_, BARE> {
            #[inline(always)]
            fn read(&self, seat: Seat) -> &$Component {
                self.$column.get(self.row(seat)).unwrap_or(<$Component>::empty())
            }
        }
    };
    (@writes $name:ident $column:ident $Component:ty) => {
        impl<const BARE: bool> Writes<$Component> for $name<'_, BARE> {
            #[inline(always)]
            fn write(&mut self, seat: Seat) -> &mut $Component {
                &mut self.$column[self.row(seat)]
            }
        }
    };
}

/// Every component of a player, to be written. An action or a step can change any of them.
pub type WholePlayer = (
    &'static Identity,
    &'static mut Character,
    &'static mut Modifiers,
    &'static mut Vitals,
    &'static mut Location,
    &'static mut Link,
    &'static mut Belongings,
    &'static mut Ledger,
    Option<&'static mut Activity>,
    Option<&'static mut Marks>,
    Option<&'static mut Stats>,
    Option<&'static mut Timers>,
);

/// Every component of a player, only to be read. An expression can ask for any of them.
pub type WholePlayerReadOnly = <WholePlayer as bevy_ecs::query::QueryData>::ReadOnly;

columns! {
    /// The columns of a [`WholePlayer`].
    Writable, rules: true,
    reads { identity: Identity }
    reads_if_there {}
    writes { character: Character, modifiers: Modifiers, vitals: Vitals, location: Location, link: Link,
             belongings: Belongings, ledger: Ledger }
    writes_if_there { activity: Activity, marks: Marks, stats: Stats, timers: Timers }
}

columns! {
    /// The columns of a [`WholePlayerReadOnly`].
    #[derive(Clone, Copy)]
    Readable, rules: true,
    reads { identity: Identity, character: Character, modifiers: Modifiers, vitals: Vitals,
            location: Location, link: Link, belongings: Belongings, ledger: Ledger }
    reads_if_there { activity: Activity, marks: Marks, stats: Stats, timers: Timers }
    writes {}
    writes_if_there {}
}

impl<const BARE: bool> Readable<'_, BARE> {
    /// Asks for the modifiers of a player a few seats on. Unless they have moved, they are soon chosen for.
    #[inline(always)]
    pub fn prefetch_modifiers(&self, seat: Seat) {
        prefetch_index(self.modifiers, self.row(seat) + 4 * GROUP as usize);
    }
}

impl<const BARE: bool> Writable<'_, BARE> {
    #[inline(always)]
    pub fn readable(&mut self) -> Readable<'_, BARE> {
        let Self {
            shift,
            identity,
            character,
            modifiers,
            vitals,
            location,
            link,
            belongings,
            ledger,
            activity,
            marks,
            stats,
            timers,
        } = self;
        Readable {
            shift: *shift,
            identity,
            character,
            modifiers,
            vitals,
            location,
            link,
            belongings,
            ledger,
            activity,
            marks,
            stats,
            timers,
        }
    }

    /// Asks for the memory that tells whether this player can act, or be aimed at.
    #[inline(always)]
    pub fn prefetch_standing(&self, seat: Seat) {
        let row = self.row(seat);
        prefetch_index(&*self.vitals, row);
        prefetch_index(&*self.location, row);
        prefetch_index(&*self.link, row);
        // The permits are at the end, which may be in the next row's cache line.
        prefetch_index(&*self.modifiers, row.wrapping_add(1));
        prefetch_index(&*self.modifiers, row);
    }

    /// Asks for the memory that this player's turn in a round is likely to touch.
    #[inline(always)]
    pub fn prefetch_turn(&self, seat: Seat, round: Round) {
        let row = self.row(seat);
        prefetch_index(&*self.vitals, row);
        prefetch_index(&*self.link, row);
        prefetch_index(&*self.belongings, row);
        prefetch_index(&*self.location, row);
        if round == Round::Expiry {
            return prefetch_index(&*self.timers, row);
        }
        prefetch_index(&*self.stats, row);
        if round != Round::PeriodEnd {
            prefetch_index(&*self.modifiers, row);
            prefetch_index(&*self.character, row);
        }
    }

    /// Asks for the memory that the fights and other picks of a [`GROUP`] of players are likely to touch.
    #[inline(always)]
    pub fn prefetch_group(&self, first: Seat) {
        let row = self.row(first);
        prefetch_rows(self.modifiers, row);
        prefetch_rows(self.vitals, row);
        prefetch_rows(self.location, row);
        prefetch_rows(self.link, row);
        if !self.stats.is_empty() {
            prefetch_rows(self.ledger, row);
            prefetch_rows(self.belongings, row);
            prefetch_rows(self.stats, row);
            prefetch_rows(self.timers, row);
        }
        if !self.activity.is_empty() {
            prefetch_rows(self.activity, row);
        }
    }

    /// The columns of an exchange in which no rule steps in.
    #[inline(always)]
    pub fn fighters(&mut self) -> Fighters<'_, true> {
        let Self { shift, identity, modifiers, location, vitals, link, ledger, activity, .. } =
            self;
        Fighters { shift: *shift, identity, modifiers, location, vitals, link, ledger, activity }
    }

    /// Puts a player in a row. Who they are stays as it is.
    #[inline]
    pub fn put(&mut self, row: usize, player: &Player) {
        (self.character[row], self.modifiers[row]) = (player.character, player.modifiers);
        (self.vitals[row], self.location[row]) = (player.vitals, player.location);
        (self.link[row], self.ledger[row]) = (player.link, player.ledger);
        self.belongings[row].clone_from(&player.belongings);
        if let Some(activity) = self.activity.get_mut(row) {
            *activity = player.activity;
        }
        if !self.marks.is_empty() {
            copy(&mut self.marks[row].0, &player.marks.0);
            copy(&mut self.stats[row].0, &player.stats.0);
            copy(&mut self.timers[row].0, &player.timers.0);
        }
    }
}

/// `clone_from`, in far fewer instructions for a list that is empty or short.
#[inline(always)]
fn copy<A: smallvec::Array<Item: Copy>>(to: &mut SmallVec<A>, from: &[A::Item]) {
    to.clear();
    from.iter().for_each(|&item| to.push(item));
}

columns! {
    Fighters, rules: false,
    reads { identity: Identity, modifiers: Modifiers, location: Location }
    reads_if_there {}
    writes { vitals: Vitals, link: Link, ledger: Ledger }
    writes_if_there { activity: Activity }
}

columns! {
    Links, rules: false,
    reads { identity: Identity }
    reads_if_there {}
    writes { link: Link }
    writes_if_there {}
}

columns! {
    Resting, rules: false,
    reads { identity: Identity, modifiers: Modifiers, link: Link }
    reads_if_there {}
    writes { vitals: Vitals }
    writes_if_there {}
}

columns! {
    Earners, rules: false,
    reads { identity: Identity, vitals: Vitals }
    reads_if_there {}
    writes { ledger: Ledger }
    writes_if_there {}
}

columns! {
    Modified, rules: false,
    reads { identity: Identity, character: Character, belongings: Belongings, location: Location, link: Link }
    reads_if_there {}
    writes { modifiers: Modifiers, vitals: Vitals }
    writes_if_there { activity: Activity }
}

columns! {
    Allowances, rules: false,
    reads { identity: Identity, location: Location }
    reads_if_there {}
    writes { vitals: Vitals }
    writes_if_there { marks: Marks }
}

macro_rules! without_rules {
    ($($name:ident),*) => {$(
        impl<const BARE: bool> Formulas for $name<'_, BARE> {}
        impl<const BARE: bool> Rules for $name<'_, BARE> {}
    )*};
}

without_rules!(Fighters, Resting, Earners, Modified);

impl<const BARE: bool> Hastens for Fighters<'_, BARE> {}
