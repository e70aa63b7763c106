//! A copy of a game, to be played apart from the real one.

use std::slice::from_ref;

use sconce_machine::{Column, Lists};
use sconce_rules::luck::Seed;

use crate::clauses::turns;
use crate::engine::columns::column_of;
use crate::engine::snapshot::Snapshot;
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
    /// Of all its plays, as [`playout::WORK`] counts it.
    pub work: u64,
}

impl Copy<'_> {
    /// Lends `work` a blank game with the same rules as the real one.
    pub fn with<R>(real: &View<Now>, work: impl FnOnce(&mut Copy) -> R) -> R {
        let &Lent { plan, dispatch, program, .. } = real.lent();
        let (mut state, mut lists) = (Snapshot::blank(plan), Lists::default());
        let (journal, mut tally) = (Journal::default(), [Tally::default()]);
        let seats = Vec::from_iter((0..plan.players() as u32).filter(|_| plan.is_indexed()));
        let (mut columns, overflow) = state.columns(plan);
        columns.lend(Tally::COLUMN, column_of(&mut tally));
        columns.lend(PLAYING, Column::Read(&[0]));
        columns.lend(SEATS_BY_ROOM, Column::Read(&seats));
        let mut lent = Lent {
            plan,
            memory: columns.into_memory(plan, 1, &mut lists),
            journals: from_ref(&journal),
            overflow: [from_ref(overflow); 2],
            room_indexes: &[],
            attendance: Attendance {
                seed: Seed::Open(0),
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
        work(&mut Copy { lent, work: 0 })
    }

    /// As it was left.
    pub fn game(&self) -> View<'_, Now> {
        self.lent.view(0)
    }

    /// Lends `work` a copy of this state, with the luck of some trial of a seed. `manner` is one of [`playout`].
    pub fn play<R>(
        &mut self,
        from: &Snapshot,
        (seed, trial): (Seed, u64),
        manner: i32,
        work: impl FnOnce(&View<Now>) -> R,
    ) -> R {
        self.lent.attendance.seed = seed;
        self.lent.memory.clear_registers();
        begin(&self.lent);
        let (game, picks) =
            (&self.lent.view(0), |game: &View<Now>| game.own(Tally::PICKS).get() as u64);
        from.each(game.plan).for_each(|(column, words)| game.memory().write_words(column, words));
        game.memory().with_list(COPY_TABLE, |table| table.clone_from(&from.copies));
        game.overflow(None).lock().clone_from(&from.overflow.lock());
        game.journal().lock().take_failure();
        game.set_own(Progress::TRIAL, trial as i64);
        game.set_register(PLAYOUT, manner);
        let (earlier_picks, result) = (picks(game), work(game));
        self.work += BEGINNING
            + from.words() as u64 / 4
            + PICK * (picks(game) - earlier_picks)
            + game.register(playout::WORK).get() as u64;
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
