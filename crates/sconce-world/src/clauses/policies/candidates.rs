//! The targets and exits that a line of a policy could pick, and how it ranks them.

use sconce_scenario::{Action, Aim, Line, Operator, Rank, in_units, slot};

use crate::clauses::actions::{self, Deed};
use crate::clauses::arguments::Arguments;
use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate::{holds_if_any, value};
use crate::clauses::language::frame::Frame;
use crate::clauses::language::kept::{Form, Kept};
use crate::clauses::rooms::{self, By, Near};
use crate::clauses::{exits, players};
use crate::machine::scratch::pools::{self, MEMBERS};
use crate::machine::*;
use crate::state::*;

/// One line, as a player comes to it.
pub struct Attempt<'a, 'l, M: Machine + 'a> {
    pub seat: Int<M>,
    pub line: &'l Line,
    pub frame: Frame<'a, 'l, M>,
}

impl<'a, 'l, M: Machine> Attempt<'a, 'l, M> {
    #[inline(always)]
    pub fn new(game: &View<'a, M>, seat: Int<M>, line: &'l Line) -> Self {
        Self { seat, line, frame: Frame::new(game, Some(seat), line.slots, Names::none()) }
    }

    #[inline(always)]
    pub fn action(&self) -> Action<(), ()> {
        self.line.action.expect("`wait` has no object")
    }

    /// A line has a `target` or a `destination`, never both, so one value can stand for either.
    #[inline(always)]
    pub fn name_object(&self, object: Int<M>) {
        self.frame.name(slot::OTHER, object.over(1));
        self.frame.name(slot::DETAIL, object.over(1));
    }

    /// The line's deed with this target or exit, and whether its `with` has a value.
    #[inline]
    pub fn deed(&self, game: &View<M>, object: Int<M>) -> (Deed<M>, Flag<M>) {
        self.name_object(object);
        let amount =
            self.line.amount.as_ref().map_or(0.0.into(), |amount| value(game, amount, &self.frame));
        (
            Deed {
                object,
                amount: in_units(amount, 1).clamp(i32::MIN, i32::MAX),
                ..Deed::new(self.action())
            },
            amount.exists(),
        )
    }

    /// Whether the deed is legal and passes the line's `where`, whoever its target is to the player.
    #[inline]
    pub fn fits(&self, game: &View<M>, object: Int<M>) -> Flag<M> {
        let (mut deed, has_amount) = self.deed(game, object);
        // With nothing to aim at, choosing the arguments will tell whether any will do.
        if self.line.aim == Aim::Nothing && !self.line.arguments.is_empty() {
            deed.arguments = Arguments::Unread;
        }
        let is_legal =
            game.and(has_amount, || actions::refusals_of_object(game, self.seat, deed).is_empty());
        game.and(is_legal, || holds_if_any(game, self.line.filter.as_ref(), &self.frame))
    }

    /// Whether the player may take the deed against this target, for who that is to them.
    #[inline(always)]
    pub fn may_aim_at(&self, game: &View<M>, object: Int<M>) -> Flag<M> {
        actions::refusals_of_relation(game, self.seat, Deed { object, ..Deed::new(self.action()) })
            .is_empty()
    }

    /// How high the line ranks a target or an exit.
    #[inline]
    pub fn score(&self, game: &View<M>, object: Int<M>) -> Real<M> {
        match &self.line.aim {
            Aim::Ranked(Rank::Weakest) => {
                (-game.get(Vitals::HEALTH, players::seated(game, object))).over(1)
            }
            Aim::Ranked(Rank::Strongest) => {
                game.get(Vitals::HEALTH, players::seated(game, object)).over(1)
            }
            Aim::Ranked(Rank::Best(score)) => {
                self.name_object(object);
                value(game, score, &self.frame)
            }
            Aim::Ranked(Rank::Random) | Aim::Named(_) | Aim::Nothing => 0.0.into(),
        }
    }

    /// Finds the candidates who fit and share the highest score, in the order of their seats or of the
    /// exits. They go above the pools that there are, and the pool in this `slot` says where. Unless it is
    /// `for_anyone` in the room, it has only those at whom this player may aim.
    pub fn find_pool(&self, game: &View<M>, slot: Int<M>, for_anyone: Flag<M>) {
        let (start, size) = (game.register(MEMBERS.top), game.variable(0));
        let best = Kept::new(game, Form::of(game, |object| self.score(game, object & i32::MAX)));
        let is_random = self.line.aim == Aim::Ranked(Rank::Random);
        let consider = |object: Int<M>| {
            let fits =
                game.and(for_anyone | self.may_aim_at(game, object), || self.fits(game, object));
            let score = game.either(fits, || self.score(game, object), || f64::NAN.into());
            let is_higher = score.exists()
                & !is_random
                & (size.get().is(0) | Operator::More.holds_of(score, best.get()));
            best.set_if(is_higher, score);
            let place = is_higher.pick(0, size.get());
            game.store(MEMBERS.entry, start + place, object);
            size.set(place + (is_higher | Operator::Equal.holds_of(score, best.get())).count());
        };
        let look_at = |count: Int<M>, each: &dyn Fn()| {
            game.reserve(MEMBERS.entry, start + count + 1);
            let is_few = count.range()[1] <= RoomIndex::FEW as i64;
            game.when(
                if is_few {
                    true.into()
                } else {
                    rooms::may_look_at(game, count, Some(&self.line.place))
                },
                each,
            );
        };
        match Deed::new(self.action()).targets(game) {
            Some(targets) => Near::with(
                game,
                players::room(game, self.seat),
                (targets.reach, By::Seat),
                |near| {
                    look_at(near.count, &|| near.each(game, consider));
                },
            ),
            None => {
                let exits = exits::Open::to(game, self.seat);
                look_at(exits.count, &|| {
                    game.repeat(0, exits.count, |place| consider(exits.nth(game, place)))
                });
            }
        }
        game.store(pools::START, slot, start);
        game.store(pools::SIZE, slot, size.get());
        game.store(pools::SCORE, slot, best.get().bits());
    }
}
