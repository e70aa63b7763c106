//! Who is a legal target (4.5, L5).

use sconce_rules::{Refusal, Refusals, RoomId};
use sconce_scenario::{Reach, Targets, Whom};

use super::{players, rooms};
use crate::machine::*;
use crate::state::*;

/// Whether a target is dead where the living are wanted, living where the dead are, or out of reach.
#[inline(always)]
fn flaws<M: Machine>(
    game: &View<M>,
    actor: Int<M>,
    target: Int<M>,
    Targets { reach, whom }: Targets,
) -> [Flag<M>; 3] {
    let [from, to] = [actor, target].map(|seat| players::room(game, seat));
    let is_near = match reach {
        Reach::Room => from.is(to),
        Reach::Adjacent => game.or(from.is(to), || rooms::has_exit(game, from, to)),
        Reach::House => true.into(),
    };
    [
        !players::is_alive(game, target) & (whom != Whom::Dead),
        !players::is(game, target, condition::DEAD) & (whom == Whom::Dead),
        !is_near,
    ]
}

/// A target is a living player in the same room, unless the thing says otherwise.
#[inline(always)]
pub fn refusals<M: Machine>(
    game: &View<M>,
    actor: Int<M>,
    target: Int<M>,
    targets: Targets,
) -> Refusals<M> {
    let [dead, alive, elsewhere] = flaws(game, actor, target, targets);
    Refusal::BadTarget.when(dead | alive | elsewhere)
}

/// It is another player, unless the thing says otherwise.
#[inline(always)]
pub fn refusals_of_oneself<M: Machine>(
    actor: Int<M>,
    target: Int<M>,
    targets: Targets,
) -> Refusals<M> {
    Refusal::BadTarget.when(target.is(actor) & (targets.whom == Whom::Others))
}

/// Why a target is not legal, if it is for one of these reasons.
pub fn unfitness(
    game: &View<Now>,
    actor: Int<Now>,
    target: Int<Now>,
    targets: Targets,
) -> Option<Unfit> {
    let reasons = [
        Unfit::Oneself,
        Unfit::Dead,
        Unfit::Alive,
        Unfit::Elsewhere(RoomId(players::room(game, target).get() as u32)),
    ];
    let flaws = [!refusals_of_oneself(actor, target, targets).is_empty()]
        .into_iter()
        .chain(flaws(game, actor, target, targets));
    reasons.into_iter().zip(flaws).find(|flaw| flaw.1.get()).map(|flaw| flaw.0)
}
