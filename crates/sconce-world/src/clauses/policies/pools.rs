//! Choosing a target without looking through the room for every player.
//!
//! The candidates who rank first for a line are its *pool*. A pool depends on the room, and on
//! whatever else the line and its bans read of the player who picks. It is kept under those values,
//! so a room of a million is as cheap, for each player, as a room of sixteen.

use sconce_rules::Permit;
use sconce_scenario::{Action, Aim, Operator, Rank, Whom};

use super::candidates::Attempt;
use crate::clauses::actions::Deed;
use crate::clauses::combat::{attack, link};
use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::clauses::players;
use crate::machine::scratch::pools::*;
use crate::machine::*;
use crate::state::nth;

/// The slot of a pool that is not kept.
const SPARE: i32 = 0;

/// How many pools are kept.
fn slots<M: Machine>(game: &View<M>) -> u32 {
    if game.plan.is_indexed() { 1_024 } else { 32 }
}

/// Forgets every pool, since the game has changed.
#[inline]
pub fn forget<M: Machine>(game: &View<M>) {
    if game.plan.lines.any_ranks {
        game.reserve(TAG, 1 + slots(game));
        game.set_register(STAMP, (game.register(STAMP) + 1) & i32::MAX);
        game.set_register(MEMBERS.top, 0);
    }
}

fn find<M: Machine>(game: &View<M>, attempt: &Attempt<M>, slot: Int<M>, for_anyone: bool) {
    game.call(
        Family::Rank.of(attempt.line.number),
        &[attempt.seat, slot, i32::from(for_anyone).into()],
    );
}

/// The slot of the line's pool for anyone who is like this player.
#[inline]
fn shared<M: Machine>(game: &View<M>, attempt: &Attempt<M>) -> Int<M> {
    let (parts, room) =
        (game.plan.lines.own_parts(attempt.line), players::room(game, attempt.seat));
    let Some(parts) = parts.filter(|parts| parts.len() <= MOST_KEYS) else {
        find(game, attempt, SPARE.into(), true);
        return SPARE.into();
    };
    let key = |part| evaluate::formula(game, part, Some(attempt.seat), Names::none()).bits();
    let keys: smallvec::SmallVec<[_; MOST_KEYS]> = parts.iter().map(key).collect();
    let mixed = keys
        .iter()
        .fold(Int::from(0), |mixed, &key| (mixed ^ key ^ key >> 32) * 0x61c8_8646_80b5_83eb_i64);
    let slot = ((room + (mixed >> 54) + attempt.line.number * 11) & (slots(game) - 1)) + 1;
    let tag = || (game.register(STAMP) << 32) + attempt.line.number;
    let facts = || {
        (0..).zip(&keys).map(|(at, &key)| (nth(KEY, at), key)).chain([(ROOM, room), (TAG, tag())])
    };
    game.when(
        !facts()
            .fold(true.into(), |all: Flag<M>, (field, fact)| all & game.load(field, slot).is(fact)),
        || {
            game.rarely(game.register(MEMBERS.top).above(8 * game.plan.players() + 4_096), || {
                forget(game)
            });
            find(game, attempt, slot, true);
            game.set_register(MEMBERS.top, game.register(MEMBERS.top) + game.load(SIZE, slot));
            facts().for_each(|(field, fact)| game.store(field, slot, fact));
        },
    );
    slot
}

fn member<M: Machine>(game: &View<M>, slot: Int<M>, place: Int<M>) -> Int<M> {
    game.load(MEMBERS.entry, game.load(START, slot) + place)
}

/// The members of a pool at whom a player may aim.
struct Choices<M> {
    slot: Int<M>,
    count: Int<M>,
    /// Whether the player is a member, and is left out.
    has_self: Flag<M>,
    /// Their opponent if the same is so of them, and otherwise a seat beyond all others.
    opponent: Int<M>,
}

/// The legal exit that ranks first. Ties are drawn by `lot`.
pub fn exit<M: Machine>(
    game: &View<M>,
    attempt: &Attempt<M>,
    lot: impl FnOnce(Int<M>) -> Int<M>,
) -> Flow<Int<M>> {
    find(game, attempt, SPARE.into(), false);
    let count = game.load(SIZE, SPARE.into());
    game.require(count.above(0))?;
    Ok(member(game, SPARE.into(), lot(count)))
}

/// The legal target that ranks first. Ties are drawn by `lot`, among the targets in the order of their seats.
#[inline]
pub fn target<M: Machine>(
    game: &View<M>,
    attempt: &Attempt<M>,
    lot: impl FnOnce(Int<M>) -> Int<M>,
) -> Flow<Int<M>> {
    let (seat, target) = (attempt.seat, game.variable(attempt.seat));
    let is_attack = attempt.action() == Action::Attack(());
    let in_combat = link::in_combat(game, seat) & is_attack;
    // The player has been found able to attack, so one In Combat has `reattack` or a permit.
    let is_permitted = link::is_permitted(game, seat, Permit::Attack);
    let only_opponent = || {
        let opponent = link::opponent_or(game, seat, seat);
        target.set(opponent);
        game.require(
            game.and(attempt.fits(game, opponent), || attempt.score(game, opponent).exists()),
        )
    };
    let among_pool = || {
        let barred_opponent = (in_combat & is_permitted & !attack::may_attack_again(game))
            .pick(link::opponent_or(game, seat, seat), NOBODY);
        let choices = choices(game, attempt, barred_opponent);
        game.require(choices.count.above(0))?;
        target.set(drawn(game, attempt, &choices, lot(choices.count), !in_combat));
        Ok(())
    };
    game.when_else(
        in_combat & attack::may_attack_again(game) & !is_permitted,
        only_opponent,
        among_pool,
    )?;
    Ok(players::seated(game, target.get()))
}

#[inline(always)]
fn ranks_first<M: Machine>(
    game: &View<M>,
    attempt: &Attempt<M>,
    slot: Int<M>,
    object: Int<M>,
) -> Flag<M> {
    let (score, best) = (|| attempt.score(game, object), game.load(SCORE, slot).as_bits_of_real());
    match attempt.line.aim {
        Aim::Ranked(Rank::Random) => true.into(),
        Aim::Ranked(Rank::Weakest | Rank::Strongest) => score().is(best),
        _ => Operator::Equal.holds_of(score(), best),
    }
}

/// The pool, less the player and the `opponent` where they are in it and may not be aimed at.
#[inline(always)]
fn choices<M: Machine>(game: &View<M>, attempt: &Attempt<M>, opponent: Int<M>) -> Choices<M> {
    let seat = attempt.seat;
    let self_fits = game.and(!attempt.may_aim_at(game, seat), || attempt.fits(game, seat));
    let (slot, other) = (shared(game, attempt), players::seated(game, opponent));
    let has_self = game.and(self_fits, || ranks_first(game, attempt, slot, seat));
    let opponent_fits = game.and(opponent.at_least(0), || attempt.fits(game, other));
    let has_opponent = game.and(opponent_fits, || ranks_first(game, attempt, slot, other));
    // If nobody else ranks first, the room is looked through again. No more than two of its players can need that.
    let looks_again = (has_self | has_opponent)
        & game.load(SIZE, slot).at_most(has_self.count() + has_opponent.count());
    let look_again = || {
        find(game, attempt, SPARE.into(), false);
        SPARE.into()
    };
    let slot = game.either(looks_again, look_again, || slot);
    let (has_self, has_opponent) = (has_self & !looks_again, has_opponent & !looks_again);
    let count = game.load(SIZE, slot) - has_self.count() - has_opponent.count();
    Choices { slot, count: count.max(0), has_self, opponent: has_opponent.pick(opponent, i32::MAX) }
}

/// The choice at a place that has been drawn. A player who would rank first themselves keeps their
/// place in the draw, and the last member stands in for them.
#[inline(always)]
fn drawn<M: Machine>(
    game: &View<M>,
    attempt: &Attempt<M>,
    &Choices { slot, count, has_self, opponent }: &Choices<M>,
    place: Int<M>,
    is_free: Flag<M>,
) -> Int<M> {
    let seat = attempt.seat;
    let is_passed_over = match (attempt.action(), &attempt.line.aim) {
        (_, Aim::Ranked(Rank::Best(_))) | (Action::Wake(()), _) => false.into(),
        (Action::Attack(()), _) => is_free,
        (action, _)
            if Deed::new(action).targets(game).is_some_and(|it| it.whom == Whom::Others) =>
        {
            true.into()
        }
        _ => !attempt.fits(game, seat),
    };
    let nth = |place: Int<M>| {
        member(game, slot, place + member(game, slot, place).at_least(opponent).count())
    };
    let at_its_place = nth(place);
    let among_self = || {
        let kept = at_its_place.is(seat).select(count, place);
        is_passed_over.select(kept, place + at_its_place.at_least(seat).count())
    };
    let without_self = || {
        let shifted = || {
            let before = (place - 1).max(0);
            (place.is(0) | nth(before).below(seat)).select(count - 1, before)
        };
        let keeps_place = game.and(is_passed_over, || ranks_first(game, attempt, slot, seat));
        game.either(keeps_place & at_its_place.above(seat), shifted, || place)
    };
    nth(game.either(has_self, among_self, without_self))
}
