//! What a system's queries and resources lend to the machine: a slice of words for each column.

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ContiguousQueryData;
use sconce_machine::{COLUMNS, Column, Memory};
use zerocopy::{FromBytes, IntoBytes};

use crate::plan::Plan;
use crate::state::*;

const ALIGNED: &str = "a column is whole rows, aligned as they are";

pub struct Columns<'a>([Column<'a>; COLUMNS]);

impl<'a> Columns<'a> {
    #[inline]
    pub fn new() -> Self {
        Self([const { Column::Absent }; _])
    }

    #[inline]
    pub fn lend(&mut self, number: u8, column: Column<'a>) {
        self.0[usize::from(number)] = column;
    }

    /// From now on this column is only read.
    pub fn fix(&mut self, number: u8) {
        if let Column::Write(words) = std::mem::take(&mut self.0[usize::from(number)]) {
            self.lend(number, Column::Read(words));
        }
    }

    #[inline]
    pub fn words(&self, number: u8) -> &[u32] {
        match &self.0[usize::from(number)] {
            Column::Absent => &[],
            Column::Read(words) => words,
            Column::Write(words) => words,
        }
    }

    #[inline]
    pub fn words_mut(&mut self, number: u8) -> &mut [u32] {
        if let Column::Write(words) = &mut self.0[usize::from(number)] { words } else { &mut [] }
    }

    #[inline]
    pub fn rows<R: Row>(&self) -> &[R] {
        rows_of(self.words(R::COLUMN))
    }

    #[inline]
    pub fn rows_mut<R: Row>(&mut self) -> &mut [R] {
        rows_of_mut(self.words_mut(R::COLUMN))
    }

    /// Lends them on to one thread's memory, with the columns that the plan has besides.
    #[inline]
    pub fn lend_to<'m>(&'m mut self, memory: &mut Memory<'m>, plan: &'m Plan) {
        for (number, column) in (0..).zip(&mut self.0) {
            match column {
                Column::Absent => {}
                Column::Read(words) => memory.lend(number, Column::Read(words)),
                Column::Write(words) => memory.lend(number, Column::Write(words)),
            }
        }
        memory.lend(SEATS, Column::Read(plan.seating.seats()));
        memory.lend(ROOM_KINDS, Column::Read(plan.scenario.rooms.kind_numbers()));
    }
}

#[inline]
pub fn column_of<R: Row>(rows: &mut [R]) -> Column<'_> {
    Column::Write(<[u32]>::mut_from_bytes(rows.as_mut_bytes()).expect(ALIGNED))
}

#[inline]
pub fn rows_of<R: Row>(words: &[u32]) -> &[R] {
    if words.is_empty() { &[] } else { <[R]>::ref_from_bytes(words.as_bytes()).expect(ALIGNED) }
}

#[inline]
pub fn rows_of_mut<R: Row>(words: &mut [u32]) -> &mut [R] {
    match words {
        [] => &mut [],
        _ => <[R]>::mut_from_bytes(words.as_mut_bytes()).expect(ALIGNED),
    }
}

/// A parameter of a system that has some of a game's state.
pub trait Lend {
    fn lend_to<'a>(&'a mut self, columns: &mut Columns<'a>);
}

impl<T: Table<Mutability = Mutable>> Lend for ResMut<'_, T> {
    #[inline]
    fn lend_to<'a>(&'a mut self, columns: &mut Columns<'a>) {
        columns.lend(T::COLUMN, Column::Write(self.bypass_change_detection().words_mut()));
    }
}

/// All players have the same components, and so have all trials, so a query finds one table at most.
impl<D: Components> Lend for Query<'_, '_, D> {
    #[inline]
    fn lend_to<'a>(&'a mut self, columns: &mut Columns<'a>) {
        let mut tables = self.contiguous_iter_mut().expect("every component is in a table");
        tables.next().into_iter().for_each(|table| D::lend_to(table, columns));
    }
}

/// What a query can ask for.
pub trait Components: ContiguousQueryData {
    fn lend_to<'a>(table: Self::Contiguous<'a, '_>, columns: &mut Columns<'a>);
}

impl<R: Row> Components for &R {
    #[inline]
    fn lend_to<'a>(rows: Self::Contiguous<'a, '_>, columns: &mut Columns<'a>) {
        let words = <[u32]>::ref_from_bytes(rows.as_bytes()).expect(ALIGNED);
        columns.lend(R::COLUMN, Column::Read(words));
    }
}

impl<R: Row<Mutability = Mutable>> Components for &mut R {
    /// Nothing here uses change detection, so its ticks are left unwritten.
    #[inline]
    fn lend_to<'a>(rows: Self::Contiguous<'a, '_>, columns: &mut Columns<'a>) {
        columns.lend(R::COLUMN, column_of(ContiguousMut::bypass_change_detection_split(rows).0));
    }
}

impl<D: Components> Components for Option<D> {
    #[inline]
    fn lend_to<'a>(table: Self::Contiguous<'a, '_>, columns: &mut Columns<'a>) {
        table.into_iter().for_each(|table| D::lend_to(table, columns));
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!($($rest)*);
        tuples!(@of $first $($rest)*);
    };
    (@of $($part:ident)*) => {
        #[allow(non_snake_case, reason = "each part is named after its type")]
        impl<$($part: Components),*> Components for ($($part,)*) {
            #[inline]
            fn lend_to<'a>(($($part,)*): Self::Contiguous<'a, '_>, columns: &mut Columns<'a>) {
                $($part::lend_to($part, columns);)*
            }
        }

        #[allow(non_snake_case, reason = "each part is named after its type")]
        impl<$($part: Lend),*> Lend for ($($part,)*) {
            #[inline]
            fn lend_to<'a>(&'a mut self, columns: &mut Columns<'a>) {
                let ($($part,)*) = self;
                $($part.lend_to(columns);)*
            }
        }
    };
}

tuples!(A B C D E F G H I);
