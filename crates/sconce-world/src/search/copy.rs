//! A copy of a game, to be played apart from the real one.

use std::cell::Cell;
use std::slice::from_ref;

use sconce_machine::{Column, Lists, Memory};
use sconce_rules::luck::Seed;

use crate::clauses::turns;
use crate::engine::columns::{Columns, column_of};
use crate::engine::snapshot::{self, Snapshot};
use crate::engine::trials::begin;
use crate::machine::scratch::{PLAYOUT, playout};
use crate::machine::*;
use crate::script::{self, Strictness};
use crate::state::*;

/// The work of beginning to play a copy, besides its words, and that of carrying out a pick.
const BEGINNING: u64 = 100;
const PICK: u64 = 12;

pub struct Copy<'c> {
    lent: Lent<'c>,
    /// Its columns, laid out as in a snapshot.
    words: &'c [Cell<u32>],
    /// Of all its plays, as [`playout::WORK`] counts it.
    pub work: u64,
}

impl Copy<'_> {
    /// Lends `work` a blank game with the same rules as the real one.
    pub fn with<R>(real: &View<Now>, work: impl FnOnce(&mut Copy) -> R) -> R {
        let &Lent { plan, dispatch, program, .. } = real.lent();
        let words = vec![Cell::new(0); snapshot::words(plan)];
        let (mut lists, overflow) = (Lists::default(), Overflow::default());
        let (journal, mut tally) = (Journal::default(), [Tally::default()]);
        let seats = Vec::from_iter((0..plan.players() as u32).filter(|_| plan.is_indexed()));
        let mut columns = Columns::new();
        columns.lend(Tally::COLUMN, column_of(&mut tally));
        columns.lend(PLAYING, Column::Read(&[0]));
        columns.lend(SEATS_BY_ROOM, Column::Read(&seats));
        let mut memory = Memory::new(&mut lists, &plan.shape, 1);
        columns.lend_to(&mut memory, plan);
        for (column, run) in snapshot::runs(plan) {
            memory.lend_cells(column, &words[run]);
            // Business sees the others as they are, and not as they were when its round began.
            if plan.rounds.business_reads_others && column < PLAYER_COLUMNS {
                memory.lend_again(column, column + PLAYER_COLUMNS);
            }
        }
        let lent = Lent {
            plan,
            memory,
            journals: from_ref(&journal),
            overflow: [from_ref(&overflow); 2],
            room_indexes: &[],
            attendance: Attendance {
                seed: Seed::Open(0),
                is_heard: false,
                may_be_forced: false,
                wants_answers: false,
            },
            books: None,
            oracle: None,
            dispatch,
            program,
            part: 0,
        };
        work(&mut Copy { lent, words: &words, work: 0 })
    }

    /// As it was left.
    pub fn game(&self) -> View<'_, Now> {
        self.lent.view(0)
    }

    /// Makes it a copy of this state, with the luck of some trial of a seed.
    pub fn lay_out(&mut self, from: &Snapshot, (seed, trial): (Seed, u64)) {
        self.lent.attendance.seed = seed;
        self.lent.memory.clear_registers();
        begin(&self.lent);
        let game = &self.lent.view(0);
        snapshot::store(self.words, from.flat());
        game.memory().with_list(COPY_TABLE, |table| table.clone_from(&from.copies));
        game.overflow(None).lock().clone_from(&from.overflow.lock());
        game.set_own(Progress::TRIAL, trial as i64);
        game.set_register(PLAYOUT, playout::REPLAYING);
        self.work += BEGINNING + from.words() as u64 / 4;
    }

    /// From now on each draw is made alone, so that it can be [redrawn](super::redrawn).
    pub fn part_draws(&mut self) {
        self.lent.attendance.may_be_forced = true;
    }

    /// Lends `work` the game that has been laid out.
    pub fn play<R>(&mut self, work: impl FnOnce(&View<Now>) -> R) -> R {
        let (game, picks) =
            (&self.lent.view(0), |game: &View<Now>| game.own(Tally::PICKS).get() as u64);
        let (earlier_picks, result) = (picks(game), work(game));
        self.work +=
            PICK * (picks(game) - earlier_picks) + game.register(playout::WORK).get() as u64;
        result
    }
}

/// Plays one stage again.
pub fn play_stage(game: &View<Now>, stage: &Stage) {
    match *stage {
        Stage::Step(Step::OneByOne) => _ = game.call(Family::Advance, &[]),
        Stage::Step(Step::MorePicks) => _ = turns::pick_once_more(game),
        Stage::Step(step) => _ = game.call(Family::EveryTrial.of(step.number()), &[1.into()]),
        // Nothing goes wrong with a deed that is played leniently.
        Stage::Statement(ref statement) => {
            drop(script::play_deed(game, statement, Strictness::Lenient))
        }
    }
}
