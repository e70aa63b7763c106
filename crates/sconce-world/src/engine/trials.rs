//! The trials that share one world. Each has a run of rows and sees nothing of the others.
//!
//! Packing them spreads the fixed cost of running a schedule over hundreds of small games.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;
use sconce_machine::{CAN_COMPILE, Column, Compiling, Lists, Memory, Program};
use sconce_rules::Keyword;
use sconce_rules::luck::Seed;

use super::columns::Columns;
use crate::clauses::kept_luck;
use crate::machine::*;
use crate::plan::Plan;
use crate::routines::DISPATCH;
use crate::state::*;

static COMPILING: AtomicUsize = AtomicUsize::new(Compiling::WhenWorthIt as usize);

/// Says when the games that are made from now on compile their rules.
pub fn set_compiling(compiling: Compiling) {
    COMPILING.store(compiling as usize, Relaxed);
}

/// How a game is played. It outlasts the world when the scenario changes.
pub struct Manner {
    pub seed: Seed,
    /// Whether the first trial's events are recorded.
    pub is_heard: bool,
    pub wants_answers: bool,
    pub books: Option<Mutex<RefCell<Books>>>,
    /// How many parts every round is cut into, if that has been asked for.
    pub parts: Option<usize>,
    pub compiling: Compiling,
    /// How many periods have been played, in all the runs of the script, and how many are sure to be.
    pub periods_played: u64,
    pub periods_foreseen: u64,
}

impl Manner {
    pub fn new(seed: Seed) -> Self {
        let compiling = Compiling::ALL[COMPILING.load(Relaxed)];
        let (is_heard, wants_answers, books, parts, periods_played, periods_foreseen) =
            Default::default();
        Self {
            seed,
            is_heard,
            wants_answers,
            books,
            parts,
            compiling,
            periods_played,
            periods_foreseen,
        }
    }

    /// A copy that has the books.
    pub fn take(&mut self) -> Self {
        Self { books: self.books.take(), ..*self }
    }
}

#[derive(Resource)]
pub struct Trials {
    /// Those that the systems visit, in ascending order: a trial that has settled waits for the rest.
    pub playing: Vec<u32>,
    pub manner: Manner,
    pub journals: Vec<Journal>,
    pub overflow: Vec<Overflow>,
    /// The table of copies, except while it is lent.
    pub copies: Mutex<Vec<u32>>,
    /// Whether a forced roll may be waiting in any trial.
    pub may_be_forced: bool,
    pub program: Arc<Program<CallOut>>,
    /// The players' columns, and the overflow, as they were when the round of business began.
    earlier: ([Vec<u32>; PLAYER_COLUMNS as usize], Vec<Overflow>),
    room_indexes: Vec<RoomIndex>,
    spare_lists: SpareLists,
}

/// Working memory that threads take and give back, so that no round allocates once it is warm.
#[derive(Default)]
pub struct SpareLists(
    #[allow(clippy::vec_box, reason = "they are moved often")] Mutex<Vec<Box<Lists>>>,
);

impl SpareLists {
    #[inline]
    pub fn lend<R>(&self, work: impl FnOnce(&mut Lists) -> R) -> R {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut lists = spare().pop().unwrap_or_default();
        let result = work(&mut lists);
        spare().push(lists);
        result
    }
}

impl Trials {
    pub fn new(plan: &mut Plan, count: usize, manner: Manner) -> Self {
        fn many<T: Default>(count: usize) -> Vec<T> {
            std::iter::repeat_with(T::default).take(count).collect()
        }
        Self {
            playing: (0..count as u32).collect(),
            journals: many(count),
            overflow: many(count),
            copies: Mutex::default(),
            may_be_forced: false,
            program: super::programs::of(plan, manner.compiling),
            manner,
            earlier: Default::default(),
            room_indexes: many(count),
            spare_lists: SpareLists::default(),
        }
    }

    /// Lends `work` the game. No registers are kept from one lending to the next.
    #[inline]
    pub fn lend<R>(
        &self,
        plan: &Plan,
        columns: &mut Columns,
        work: impl FnOnce(&mut Lent, &SpareLists) -> R,
    ) -> R {
        let Manner { seed, is_heard, wants_answers, ref books, compiling, .. } = self.manner;
        let is_compiled = CAN_COMPILE && compiling != Compiling::Never;
        let books = books.as_ref().map(|it| it.lock().unwrap_or_else(PoisonError::into_inner));
        self.spare_lists.lend(|lists| {
            let mut lent = Lent {
                plan,
                memory: Memory::new(lists, &plan.shape, self.journals.len() as u32),
                journals: &self.journals,
                overflow: [&self.overflow, &self.earlier.1],
                room_indexes: &self.room_indexes,
                attendance: Attendance {
                    seed,
                    is_heard,
                    wants_answers,
                    may_be_forced: self.may_be_forced,
                },
                books: books.as_deref(),
                oracle: None,
                dispatch: DISPATCH,
                program: is_compiled.then_some(&*self.program),
                part: 0,
            };
            columns.lend_to(&mut lent.memory, plan);
            lent.memory.lend(PLAYING, Column::Read(&self.playing));
            let earlier = (PLAYER_COLUMNS..).zip(&self.earlier.0).filter(|it| !it.1.is_empty());
            earlier.for_each(|(column, words)| lent.memory.lend(column, Column::Read(words)));
            begin(&lent);
            let swap_copies = |lent: &Lent| {
                if plan.layout.copies.is_some() {
                    let own = &mut *self.copies.lock().unwrap_or_else(PoisonError::into_inner);
                    lent.memory.with_list(COPY_TABLE, |lent| std::mem::swap(lent, own));
                }
            };
            swap_copies(&lent);
            let result = work(&mut lent, &self.spare_lists);
            lent.view(0).post_entries();
            swap_copies(&lent);
            result
        })
    }

    pub fn copies(&mut self) -> &mut Vec<u32> {
        self.copies.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies the players, for a round in which others are seen as they were when it began (L9.2).
    pub fn remember_players(&mut self, columns: &Columns) {
        for (column, earlier) in (0..).zip(&mut self.earlier.0) {
            columns.words(column).clone_into(earlier);
        }
        self.earlier.1.clone_from(&self.overflow);
    }

    /// Makes each trial's index of rooms fit to be relied on. One that `is_exact` has everyone in their
    /// room and nowhere else.
    pub fn index_rooms(
        &mut self,
        plan: &Plan,
        columns: &mut Columns,
        is_exact: bool,
        keeps_arrivals: impl Fn(&Notes) -> bool,
    ) {
        let (players, rooms) = (plan.players(), plan.scenario.names.rooms.count() as usize);
        for trial in self.playing.iter().map(|&trial| trial as usize).filter(|_| plan.is_indexed())
        {
            let (index, notes) = (&mut self.room_indexes[trial], columns.rows::<Notes>()[trial]);
            if notes.has_moves != 0 && (is_exact || !index.keeps_arrivals) {
                index.rebuild(&columns.rows()[trial * players..][..players], rooms);
                columns.rows_mut::<Notes>()[trial].has_moves = 0;
            }
            index.keeps_arrivals = keeps_arrivals(&notes);
        }
    }

    /// Has the first so many trials play, with nothing kept of the earlier ones.
    pub fn begin_afresh(&mut self, count: usize) {
        self.playing.clear();
        self.playing.extend(0..count as u32);
        self.journals.iter_mut().for_each(|journal| journal.get_mut().clear());
        self.room_indexes.iter_mut().for_each(|index| index.keeps_arrivals = false);
        self.may_be_forced = false;
    }
}

/// Readies a thread's working memory, which may have served another game.
#[inline]
pub fn begin(lent: &Lent) {
    scratch::FORGOTTEN.iter().for_each(|&list| lent.memory.with_list(list, Vec::clear));
    kept_luck::prepare(&lent.view(0));
}
