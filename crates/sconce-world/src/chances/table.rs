//! Where the solver lays a moment out to play it, and the turns that a moment keeps.

use sconce_machine::{Column, Lists};
use sconce_rules::luck::Seed;
use sconce_scenario::Line;

use crate::clauses::actions::Deed;
use crate::clauses::choices::Pick;
use crate::clauses::policies::{figures, picks};
use crate::clauses::turns;
use crate::engine::columns::column_of;
use crate::engine::snapshot::Snapshot;
use crate::engine::trials::begin;
use crate::machine::scratch::turns::{ACTION, AMOUNT, ARGUMENTS, LINE, LISTED, OBJECT, SEAT, THIS};
use crate::machine::scratch::{VALUES, list_of};
use crate::machine::*;
use crate::plan::Plan;
use crate::routines::DISPATCH;
use crate::state::*;

/// One thread's working memory.
#[derive(Default)]
pub struct Table {
    lists: Lists,
    pub journal: [Journal; 1],
    /// Of the present stage alone.
    pub tally: [Tally; 1],
}

impl Table {
    /// Forgets the last stage.
    pub fn begin(&mut self, forced: ForcedRolls) {
        self.journal[0].get_mut().clear();
        (self.journal[0].get_mut().forced, self.tally) = (forced, Default::default());
    }

    /// Lends `work` a state. `earlier` is as it was when the round began, if that is read.
    pub fn lend<R>(
        &mut self,
        (plan, state, earlier): (&Plan, &mut Snapshot, Option<&Snapshot>),
        oracle: Option<&dyn Oracle>,
        work: impl FnOnce(&View<Now>) -> R,
    ) -> R {
        let mut copies = std::mem::take(&mut state.copies);
        let ((mut columns, overflow), may_be_forced) =
            (state.columns(plan), self.journal[0].get_mut().forced.count() > 0);
        columns.lend(Tally::COLUMN, column_of(&mut self.tally));
        for (column, words) in
            earlier.iter().flat_map(|it| it.each(plan)).filter(|run| run.0 < PLAYER_COLUMNS)
        {
            columns.lend(column + PLAYER_COLUMNS, Column::Read(words));
        }
        let lent = Lent {
            plan,
            memory: columns.into_memory(plan, 1, &mut self.lists),
            journals: &self.journal,
            overflow: [overflow, earlier.map_or(overflow, |it| &it.overflow)]
                .map(std::slice::from_ref),
            room_indexes: &[],
            attendance: Attendance {
                seed: Seed::Open(0),
                is_heard: false,
                wants_answers: false,
                may_be_forced,
                books: None,
            },
            oracle,
            dispatch: DISPATCH,
            program: None,
            part: 0,
        };
        begin(&lent);
        lent.memory.with_list(COPY_TABLE, |table| std::mem::swap(table, &mut copies));
        let result = work(&lent.view(0));
        lent.memory.with_list(COPY_TABLE, |table| std::mem::swap(table, &mut copies));
        state.copies = copies;
        result
    }
}

/// A turn that has been listed, and not yet played.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Turn([i32; FIELDS.len()], Vec<u32>);

const FIELDS: [sconce_machine::Field; 7] = [SEAT, LINE, ACTION, OBJECT, AMOUNT, THIS, ARGUMENTS];

impl Turn {
    /// A player's turn in a round, if they have one.
    pub fn of(game: &View<Now>, round: Round, seat: Seat) -> Option<Self> {
        Self::blank(game, round);
        turns::list_one(game, round, seat.into());
        (game.register(LISTED).get() > 0).then(|| Self::written(game))
    }

    pub fn picked(game: &View<Now>, seat: Seat) -> Option<Self> {
        figures::work_out(game, Round::Picks);
        Self::of(game, Round::Picks, seat)
    }

    pub fn of_pick(game: &View<Now>, seat: Seat, line: &Line, deed: Deed<Now>) -> Self {
        Self::blank(game, Round::Picks);
        game.store(SEAT, 0.into(), seat);
        picks::write_pick(
            game,
            0.into(),
            line.number,
            Pick::of(game.plan.lines.action_of(line), deed),
        );
        Self::written(game)
    }

    fn blank(game: &View<Now>, round: Round) {
        game.set_register(LISTED, 0);
        turns::prepare(game, round, 1.into());
        FIELDS.into_iter().for_each(|field| game.store(field, 0.into(), 0));
    }

    fn written(game: &View<Now>) -> Self {
        let words = 2 * game.register(VALUES.top).get() as usize;
        let values = game.memory().with_list(list_of(VALUES.entry), |all| all[..words].to_vec());
        Self(FIELDS.map(|field| game.load(field, 0.into()).get() as i32), values)
    }

    pub fn seat(&self) -> Int<Now> {
        self.0[0].into()
    }

    /// What a pick would do.
    pub fn deed(&self, game: &View<Now>) -> Deed<Now> {
        let [_, _, action, object, amount, this, record] = self.0.map(Int::from);
        Pick { action, object, amount, this, record }
            .deed(game, game.plan.lines.actions[action.get() as usize])
    }

    pub fn play(self, game: &View<Now>, round: Round) {
        game.reserve(SEAT, 1);
        game.set_register(VALUES.top, self.1.len() / 2);
        game.memory().with_list(list_of(VALUES.entry), |all| *all = self.1);
        FIELDS.into_iter().zip(self.0).for_each(|(field, value)| {
            game.store(
                field,
                0.into(),
                if field == AMOUNT { i64::from(value) } else { (value as u32).into() },
            )
        });
        turns::play_one(game, round, 0.into());
    }
}
