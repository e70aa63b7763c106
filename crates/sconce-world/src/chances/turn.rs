//! A turn that has been listed, and not yet played.

use super::packing::{Reader, put, put_all};
use crate::clauses::actions::Deed;
use crate::clauses::choices::Pick;
use crate::clauses::policies::figures;
use crate::clauses::{players, turns};
use crate::machine::scratch::turns::{ACTION, AMOUNT, ARGUMENTS, LINE, OBJECT, SEAT, THIS};
use crate::machine::scratch::{VALUES, list_of};
use crate::machine::*;
use crate::state::*;

const FIELDS: [sconce_machine::Field; 6] = [SEAT, ACTION, OBJECT, AMOUNT, THIS, ARGUMENTS];

/// Its fields, and the values that its arguments need.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Turn([u32; FIELDS.len()], Vec<u32>);

impl Turn {
    /// A player's turn in any round but that of picks, if they have one.
    pub fn of(game: &View<Now>, round: Round, seat: Int<Now>) -> Option<Self> {
        let room = players::room(game, seat).get() as u32;
        (turns::takes_part(game, round, seat).get())
            .then(|| Self([seat.get() as u32, 0, room, 0, 0, 0], Vec::new()))
    }

    /// What a player picks by their policy, or because they must.
    pub fn picked(game: &View<Now>, seat: Int<Now>) -> Option<Self> {
        turns::prepare(game, Round::Picks, 1.into());
        FIELDS.into_iter().for_each(|field| game.store(field, 0.into(), 0));
        figures::work_out(game, Round::Picks);
        turns::choose(game, seat, 0.into()).get().then(|| {
            let [_, action, object, amount, this, record] =
                FIELDS.map(|field| game.load(field, 0.into()));
            Self::of_pick(game, seat, Pick { action, object, amount, this, record })
        })
    }

    pub fn of_pick(game: &View<Now>, seat: Int<Now>, mut pick: Pick<Now>) -> Self {
        let takes = match game.plan.lines.actions[pick.action.get() as usize] {
            sconce_scenario::Action::Use(usable, ..) => &game.scenario.procedure(usable).takes[..],
            _ => &[],
        };
        let mut entries = pick.record.get() as usize..pick.record.get() as usize + takes.len();
        match takes.iter().any(|it| matches!(it.kind(), sconce_scenario::Type::Set(_))) {
            true => entries = 0..game.register(VALUES.top).get() as usize,
            false => pick.record = 0.into(),
        }
        let copy = |all: &mut Vec<u32>| all[2 * entries.start..2 * entries.end].to_vec();
        let values = if takes.is_empty() {
            Vec::new()
        } else {
            game.memory().with_list(list_of(VALUES.entry), copy)
        };
        Self(
            [seat, pick.action, pick.object, pick.amount, pick.this, pick.record]
                .map(|it| it.get() as u32),
            values,
        )
    }

    pub fn seat(&self) -> Int<Now> {
        self.0[0].into()
    }

    fn lay_out_values(&self, game: &View<Now>) {
        game.set_register(VALUES.top, self.1.len() / 2);
        if !self.1.is_empty() {
            game.memory().with_list(list_of(VALUES.entry), |all| all.clone_from(&self.1));
        }
    }

    /// What a pick would do.
    pub fn deed(&self, game: &View<Now>) -> Deed<Now> {
        self.lay_out_values(game);
        let [_, action, object, _, this, record] = self.0.map(Int::from);
        let pick = Pick { action, object, amount: (self.0[3] as i32).into(), this, record };
        pick.deed(game, game.plan.lines.actions[action.get() as usize])
    }

    /// Makes it the first of the listed turns.
    pub fn lay_out(&self, game: &View<Now>) {
        game.reserve(SEAT, 1);
        self.lay_out_values(game);
        game.store(LINE, 0.into(), 0);
        let [seat, action, object, amount, this, arguments] = self.0;
        game.store(SEAT, 0.into(), seat);
        game.store(ACTION, 0.into(), action);
        game.store(OBJECT, 0.into(), object);
        game.store(AMOUNT, 0.into(), amount as i32);
        game.store(THIS, 0.into(), this);
        game.store(ARGUMENTS, 0.into(), arguments);
    }

    pub fn pack(&self, out: &mut Vec<u8>) {
        self.0.into_iter().for_each(|word| put(out, word));
        put_all(out, &self.1);
    }

    pub fn unpacked(bytes: &mut Reader) -> Self {
        let mut turn = Self(std::array::from_fn(|_| bytes.word()), Vec::new());
        bytes.all(&mut turn.1);
        turn
    }
}
