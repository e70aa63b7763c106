//! Whole rows, for the interpreter's side of a game: saving, restoring and looking on.

use sconce_machine::Region;
use sconce_rules::number::{Int, Now};

use super::view::View;
use crate::state::{Notes, RoomIndex, Row};

impl<'a> View<'a, Now> {
    #[inline]
    pub fn load_row<R: Row>(&self, row: Int<Now>) -> R {
        let (mut value, first) = (R::new_zeroed(), row.get() as usize * size_of::<R>() / 4);
        for (bytes, at) in value.as_mut_bytes().as_chunks_mut().0.iter_mut().zip(first..) {
            *bytes = self.memory().word(Region::Column(R::COLUMN), at).to_le_bytes();
        }
        value
    }

    #[inline]
    pub fn store_row<R: Row>(&self, row: Int<Now>, value: &R) {
        for (bytes, at) in
            value.as_bytes().as_chunks().0.iter().zip(row.get() as usize * size_of::<R>() / 4..)
        {
            self.memory().set_word(Region::Column(R::COLUMN), at, u32::from_le_bytes(*bytes));
        }
    }

    /// A component of the trial's own.
    #[inline]
    pub fn own_row<R: Row>(&self) -> R {
        self.load_row(self.trial)
    }

    pub fn set_own_row<R: Row>(&self, value: &R) {
        self.store_row(self.trial, value);
    }

    /// The first so many stats in a row of a table.
    #[inline]
    pub fn numbers(&self, column: u8, row: Int<Now>, count: u32) -> impl Iterator<Item = i64> {
        (0..count).map(move |place| self.load(self.plan.layout.number(column, place), row).get())
    }

    #[inline]
    pub fn set_numbers(&self, column: u8, row: Int<Now>, numbers: &[i64]) {
        (0..).zip(numbers).for_each(|(place, &number)| {
            self.store(self.plan.layout.number(column, place), row, number)
        });
    }

    /// The trial's index of rooms, if it can be relied on.
    #[inline]
    pub fn room_index(&self) -> Option<&'a RoomIndex> {
        let index = self
            .lent()
            .room_indexes
            .get(self.trial.get() as usize)
            .filter(|_| self.plan.is_indexed());
        index.filter(|index| index.keeps_arrivals || self.own(Notes::HAS_MOVES).get() == 0)
    }
}
