//! The one way in which an action is judged and taken, for scripts and policies alike.

use sconce_rules::{OrdinanceId, Refusal, Refusals, RoomId, ThingId};
use sconce_scenario::{Action, Hook, Setting, Targets, Usable};

use super::arguments::{Arguments, Using};
use super::combat::{attack, disengage, link};
use super::hooks::{self, Names};
use super::language::hosts;
use super::{
    counts, exits, levels, minds, moving, ongoing, players, sleep, spending, statutes, targets,
    usage, votes,
};
use crate::machine::*;
use crate::state::*;

/// An action, with what it is aimed at.
#[derive(Clone, Copy)]
pub struct Deed<M> {
    pub action: Action<(), ()>,
    /// The seat of its target or the number of its room, and its `with`. Each is 0 if it has none.
    pub object: Int<M>,
    pub amount: Int<M>,
    /// The copy that it uses. With [`NOBODY`] it uses the first that will do.
    pub this: Int<M>,
    pub arguments: Arguments<M>,
}

impl<M: Machine> Deed<M> {
    #[inline(always)]
    pub fn new(action: Action<(), ()>) -> Self {
        Self {
            action,
            object: 0.into(),
            amount: 0.into(),
            this: NOBODY.into(),
            arguments: Arguments::Any,
        }
    }

    /// Who can be its target, if it has one.
    #[inline(always)]
    pub fn targets(self, game: &View<M>) -> Option<Targets> {
        match self.action {
            Action::Attack(()) | Action::Wake(()) => Some(Targets::USUAL),
            Action::Use(usable, ..) => game.scenario.procedure(usable).targets,
            _ => None,
        }
    }

    /// What it brings to rules: `target`, `destination`, `thing` and `amount`.
    #[inline(always)]
    pub fn names(self) -> Names<M> {
        let other = self.action.target().map_or(NOBODY.into(), |()| self.object);
        match self.action {
            Action::Move(()) => Names::detail(self.object),
            Action::Use(
                Usable::Thing(ThingId(id)) | Usable::Ordinance(OrdinanceId(id)),
                _,
                amount,
            ) => Names {
                other,
                this: self.this,
                amount: self.amount.over(1).only_if(amount.is_some().into()),
                ..Names::detail(id.into())
            },
            Action::Create(thing) | Action::Buy(thing) => Names::detail(thing.0.into()),
            Action::Spend(macks) => Names::amount(Int::from(macks).over(1)),
            _ => Names::other(other),
        }
    }

    /// It as events name it, in code that is only ever interpreted.
    pub fn told(self, game: &View<M>) -> Action {
        match self.action.map(|()| game.id(self.object), |()| RoomId(self.object.get() as u32)) {
            Action::Use(usable, target, amount) => {
                Action::Use(usable, target, amount.map(|_| self.amount.get() as i32))
            }
            action => action,
        }
    }
}

impl Deed<Now> {
    pub fn of(game: &View<Now>, action: Action) -> Self {
        let (mut seat, mut room) = (0, 0);
        let action = action.map(|target| seat = game.plan.seating.seat(target).0, |to| room = to.0);
        let amount = if let Action::Use(.., Some(amount)) = action { amount } else { 0 };
        Self { object: seat.max(room).into(), amount: amount.into(), ..Self::new(action) }
    }
}

/// Whether the setting `actions` leaves this out (M8).
fn is_missing<M: Machine>(game: &View<M>, action: Action<(), ()>) -> Flag<M> {
    (statutes::setting(game, Setting::Actions) & 1 << action.verb() as u32).is_not(0)
}

/// Why a player may not take this kind of action, whatever its target or its exit.
#[inline]
pub fn refusals_of_actor<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    action: Action<(), ()>,
) -> Refusals<M> {
    let is_missing = is_missing(game, action);
    if is_missing.known() == Some(true) {
        return Refusal::Forbidden.when(is_missing);
    }
    Refusal::Forbidden.when(is_missing)
        | match action {
            Action::Attack(()) => attack::refusals(game, seat),
            Action::StandDown => disengage::refusals(game, seat),
            Action::Move(()) => moving::refusals(game, seat),
            Action::Use(usable, ..) => usage::refusals(game, seat, usable),
            Action::Stop => {
                sleep::unless_awake(game, seat)
                    | Refusal::NoActivity.when(ongoing::activity(game, seat).is(NOBODY))
            }
            Action::Sleep => {
                sleep::unless_awake(game, seat)
                    | Refusal::InCombat.when(link::in_combat(game, seat))
            }
            Action::Wake(()) => sleep::unless_awake(game, seat),
            Action::LevelUp => levels::refusals_to_level_up(game, seat),
            Action::Create(ability) => levels::refusals_to_create(game, seat, ability),
            Action::Spend(macks) => spending::refusals_to_pay(game, seat, macks),
            Action::Buy(talisman) => spending::refusals_to_buy(game, seat, talisman),
            Action::Vote(proposal, _) => Refusal::Closed.when(!statutes::is_open(game, proposal)),
        }
}

/// Why they may not take it against this target, for who that is to them: themselves, their opponent,
/// or a third player.
#[inline]
pub fn refusals_of_relation<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    deed: Deed<M>,
) -> Refusals<M> {
    let of_oneself = deed
        .targets(game)
        .map_or(Refusals::none(), |it| targets::refusals_of_oneself(seat, deed.object, it));
    match deed.action {
        Action::Attack(()) => of_oneself | attack::refusals_in_combat(game, seat, deed.object),
        _ => of_oneself,
    }
}

/// Why they may not take it with this target, exit or amount, whoever a target is to them, or because
/// a host forbids it (L2.6).
#[inline]
pub fn refusals_of_object<M: Machine>(game: &View<M>, seat: Int<M>, deed: Deed<M>) -> Refusals<M> {
    let of_target = deed
        .targets(game)
        .map_or(Refusals::none(), |it| targets::refusals(game, seat, deed.object, it));
    let built_in = match deed.action {
        Action::Move(()) => Refusal::NoExit.when(!exits::is_open(game, seat, deed.object)),
        Action::Wake(()) => {
            of_target | Refusal::BadTarget.when(!players::is(game, deed.object, condition::ASLEEP))
        }
        Action::Use(usable, ..) => game
            .first_of(of_target | usage::refusals_of_amount(game, usable, deed.amount), || {
                usage::refusals_of_requirement(game, seat, usable, deed)
            }),
        _ => of_target,
    };
    built_in | Refusal::Forbidden.when(is_forbidden(game, seat, deed))
}

#[inline(always)]
pub fn is_forbidden<M: Machine>(game: &View<M>, seat: Int<M>, deed: Deed<M>) -> Flag<M> {
    match game.scenario.rulebook.forbids(deed.action.verb()).is_empty() {
        true => false.into(),
        false => hosts::forbidding(game, seat, deed.action.verb(), deed.names()).at_least(0),
    }
}

#[inline]
pub fn refusals<M: Machine>(game: &View<M>, seat: Int<M>, deed: Deed<M>) -> Refusals<M> {
    Refusal::Ended.when(game.has_ended())
        | refusals_of_actor(game, seat, deed.action)
        | refusals_of_relation(game, seat, deed)
        | refusals_of_object(game, seat, deed)
}

/// Takes an action that is legal.
pub fn take<M: Machine>(game: &View<M>, seat: Int<M>, deed: Deed<M>) {
    minds::show_action(game, seat, deed);
    super::knowing::witness(game, seat, deed);
    hooks::raise(game, seat, Hook::Action(deed.action.verb()), || deed.names());
    match deed.action {
        Action::Attack(()) => attack::attack(game, seat, deed.object),
        Action::StandDown => disengage::stand_down(game, seat),
        Action::Move(()) => moving::take_exit(game, seat, deed.object),
        Action::Use(usable, ..) => usage::employ(game, seat, usable, deed),
        Action::Stop => ongoing::stop(game, seat, false),
        Action::Sleep => sleep::fall_asleep(game, seat, None),
        Action::Wake(()) => sleep::wake(game, deed.object, Some(seat), None),
        Action::LevelUp => levels::level_up(game, seat),
        Action::Create(ability) => levels::create(game, seat, ability),
        Action::Spend(macks) => spending::spend(game, seat, macks),
        Action::Buy(talisman) => spending::buy(game, seat, talisman),
        Action::Vote(proposal, in_favour) => votes::vote(game, seat, proposal, in_favour),
    }
}

/// Whether a player may take an action now. A refusal comes with what they would want to know of it.
pub fn judge(game: &View<Now>, seat: Int<Now>, deed: Deed<Now>) -> Result<(), Reason> {
    if is_missing(game, deed.action).get() && !game.has_ended().get() {
        return Err(Reason { refusal: Refusal::Forbidden, detail: Some(Detail::Missing) });
    }
    let Some(refusal) = refusals(game, seat, deed).first() else { return Ok(()) };
    let detail = match (refusal, deed.action) {
        (Refusal::InCombat, _) => {
            game.id_if_any(link::opponent_or(game, seat, NOBODY)).map(Detail::Opponent)
        }
        (Refusal::Forbidden, Action::Use(usable, ..)) if usage::is_unasked(game, usable).get() => {
            Some(Detail::Unasked)
        }
        (Refusal::BadTarget, Action::Use(usable, ..))
            if deed
                .targets(game)
                .is_none_or(|it| targets::unfitness(game, seat, deed.object, it).is_none()) =>
        {
            let Arguments::At(record) = deed.arguments else {
                unreachable!("nothing else is amiss")
            };
            let stray = Using::new(game, seat, usable, deed.names(), record).first_stray(game);
            Some(Detail::Argument(stray.get().max(0) as usize))
        }
        (Refusal::BadTarget, _) => deed.targets(game).map(|targets| {
            let unfit = targets::unfitness(game, seat, deed.object, targets);
            Detail::Target(game.id(deed.object), unfit.unwrap_or(Unfit::Awake))
        }),
        (Refusal::Forbidden, action) => {
            let cause = hosts::forbidding(game, seat, action.verb(), deed.names());
            Some(match (cause.get() >= 0).then(|| Cause::of(cause)) {
                Some(Cause::Rule(source)) => Detail::ForbiddenBy(source),
                _ => Detail::Requirement,
            })
        }
        (Refusal::Already, Action::Use(usable, ..)) => {
            (counts::mark(game, Some(seat), Mark::Cooling(usable)).get() as u32)
                .checked_sub(1)
                .map(Detail::Cooling)
        }
        _ => None,
    };
    Err(Reason { refusal, detail })
}
