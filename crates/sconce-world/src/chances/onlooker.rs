//! Reading a stop without playing it.

use std::convert::Infallible;
use std::sync::Arc;

use sconce_rules::PlayerId;
use sconce_scenario::{Formula, Measure, Problem, Scenario};

use super::eras::Chances;
use super::guide::Guide;
use super::packing::Kind;
use super::stages::Cursor;
use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::clauses::{goals, knowing};
use crate::machine::*;
use crate::state::*;

pub struct Onlooker<'a> {
    game: View<'a, Now>,
    failure: Option<Problem>,
}

impl Chances {
    /// Shows `visit` each of these items, with its stop laid out.
    pub fn look<'m, T>(
        &self,
        items: &[T],
        moment: impl Fn(&T) -> &'m [u8],
        mut visit: impl FnMut(&T, &Onlooker),
    ) {
        let mut cursor = Cursor::default();
        let look = |desk: &mut super::desk::Desk, item: &T| {
            match Kind::of(moment(item)).is_question() {
                true => _ = desk.lay_out_question(moment(item), &mut cursor),
                false => desk.load(moment(item), &mut cursor),
            }
            desk.begin_stage();
            let failure = cursor
                .failure
                .checked_sub(1)
                .map(|it| self.register().failures[it as usize].clone());
            visit(item, &Onlooker { game: desk.game(), failure });
            Ok::<_, Infallible>(())
        };
        let Ok(()) = self.at_desks((items, |item| moment(item)), &Guide::new(), look);
    }
}

impl Onlooker<'_> {
    /// The rules and the players as they are now.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.game.plan.scenario
    }

    /// The rule that ran away, or the amendment that did not fit.
    pub fn failure(&self) -> Option<&Problem> {
        self.failure.as_ref()
    }

    pub fn period(&self) -> u32 {
        self.game.own(Progress::PERIOD).get() as u32
    }

    pub fn set_period(&self, period: u32) {
        self.game.set_own(Progress::PERIOD, period.min(sconce_rules::limits::PERIODS));
    }

    fn seat(&self, player: PlayerId) -> Option<Int<Now>> {
        (player.index() < self.game.plan.players())
            .then(|| self.game.plan.seating.seat(player).into())
    }

    /// The value of an expression, whose bare fields are those of `own`.
    pub fn value(&self, formula: &Formula, own: Option<PlayerId>) -> f64 {
        self.game
            .aside(|| {
                evaluate::formula(
                    &self.game,
                    formula,
                    own.and_then(|it| self.seat(it)),
                    Names::none(),
                )
                .get()
            })
            .0
    }

    /// A measure's value. It has none while its names do not exist.
    pub fn measure(&self, measure: &Measure) -> f64 {
        measure.under(self.scenario()).map_or(f64::NAN, |formula| self.value(formula, None))
    }

    pub fn goal(&self, player: PlayerId) -> f64 {
        self.seat(player)
            .map_or(f64::NAN, |seat| self.game.aside(|| goals::goal(&self.game, seat).get()).0)
    }

    /// Shows `visit` the name and the contents of all that a player sees and that no single expression gives.
    pub fn each_list(&self, player: PlayerId, visit: &mut dyn FnMut(String, String)) {
        self.seat(player).into_iter().for_each(|seat| knowing::each_list(&self.game, seat, visit));
    }
}
