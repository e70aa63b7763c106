//! A copy of a game, to be played apart from the real one.

use std::slice::from_ref;

use sconce_machine::{Column, Lists};
use sconce_rules::luck::Seed;

use crate::clauses::{one_by_one, turns};
use crate::engine::columns::column_of;
use crate::engine::snapshot::Snapshot;
use crate::engine::trials::begin;
use crate::machine::scratch::PLAYOUT;
use crate::machine::*;
use crate::script::{self, Strictness};
use crate::state::*;

pub struct Copy<'r> {
    real: &'r Lent<'r>,
    pub state: Snapshot,
    lists: Lists,
    pub journal: Journal,
    pub tally: [Tally; 1],
    seats: Vec<u32>,
}

impl<'r> Copy<'r> {
    pub fn new(real: &View<'r, Now>) -> Self {
        let (lists, journal, tally) = Default::default();
        let seats = (0..real.plan.players() as u32).filter(|_| real.plan.is_indexed()).collect();
        Self { real: real.lent(), state: Snapshot::blank(real.plan), lists, journal, tally, seats }
    }

    /// Lends `work` a copy of this state, with the luck of some trial of a seed. `manner` is one of [`scratch::playout`].
    pub fn play<R>(
        &mut self,
        from: &Snapshot,
        (seed, trial): (Seed, u64),
        manner: i32,
        work: impl FnOnce(&View<Now>) -> R,
    ) -> R {
        let &Lent { plan, dispatch, program, .. } = self.real;
        self.state.clone_from(from);
        self.journal.get_mut().take_failure();
        let mut copies = std::mem::take(&mut self.state.copies);
        let (mut columns, overflow) = self.state.columns(plan);
        columns.lend(Tally::COLUMN, column_of(&mut self.tally));
        columns.lend(PLAYING, Column::Read(&[0]));
        columns.lend(SEATS_BY_ROOM, Column::Read(&self.seats));
        let mut lent = Lent {
            plan,
            memory: columns.into_memory(plan, 1, &mut self.lists),
            journals: from_ref(&self.journal),
            overflow: [from_ref(overflow); 2],
            room_indexes: &[],
            attendance: Attendance {
                seed,
                is_heard: false,
                may_be_forced: false,
                wants_answers: false,
                books: None,
            },
            oracle: None,
            dispatch,
            program,
            part: 0,
        };
        // Business sees the others as they are, and not as they were when its round began.
        if plan.rounds.business_reads_others {
            (0..PLAYER_COLUMNS)
                .for_each(|column| lent.memory.lend_again(column, column + PLAYER_COLUMNS));
        }
        begin(&lent);
        let game = &lent.view(0);
        game.set_own(Progress::TRIAL, trial as i64);
        game.set_register(PLAYOUT, manner);
        game.memory().with_list(COPY_TABLE, |table| std::mem::swap(table, &mut copies));
        let result = work(game);
        game.memory().with_list(COPY_TABLE, |table| std::mem::swap(table, &mut copies));
        self.state.copies = copies;
        result
    }
}

/// Plays one stage again.
pub fn play_stage(game: &View<Now>, stage: &Stage) {
    match *stage {
        Stage::Step(Step::OneByOne) => _ = one_by_one::advance(game),
        Stage::Step(Step::MorePicks) => _ = turns::pick_once_more(game),
        Stage::Step(step) => _ = game.call(Family::EveryTrial.of(step.number()), &[1.into()]),
        // Nothing goes wrong with a deed that is played leniently.
        Stage::Statement(ref statement) => {
            drop(script::play_deed(game, statement, Strictness::Lenient))
        }
    }
}
