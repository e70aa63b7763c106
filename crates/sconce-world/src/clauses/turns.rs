//! The turns of a round (L9): who has one, in what order, and what happens in it.

use sconce_rules::TurnOrder;
use sconce_rules::luck::word;
use sconce_scenario::{Hook, Setting};

use super::combat::{disengage, exchange};
use super::language::lists;
use super::luck::{Lot, Use};
use super::policies::{figures, picks};
use super::statutes::setting;
use super::{counts, effects, hooks, minds, one_by_one, order, players, recovery, rooms};
use crate::machine::scratch::VALUES;
use crate::machine::scratch::turns::*;
use crate::machine::*;
use crate::state::*;

/// Whether a player may have a deed in any round but that of picks, as it begins.
#[inline(always)]
pub fn takes_part<M: Machine>(game: &View<M>, round: Round, seat: Int<M>) -> Flag<M> {
    match round {
        Round::Exchanges => exchange::fights_on(game, seat),
        Round::FightEnds => disengage::began_one_that_ends(game, seat),
        Round::Business => {
            is_one_of(game, policy_of(game, seat), &game.plan.lines.with_business)
                & !one_by_one::applies(game)
        }
        Round::RoomEffects => {
            rooms::of_kind(game, players::room(game, seat), |kind| !kind.each_period.is_empty())
                .is_not(0)
        }
        // A status that an earlier turn gives loses a period too, so everyone has a turn for that.
        Round::Start
        | Round::PeriodStart
        | Round::Picks
        | Round::PeriodEnd
        | Round::Recovery
        | Round::Expiry => players::is_present(game, seat),
    }
}

/// The policy whose routines a player's are.
#[inline(always)]
pub fn policy_of<M: Machine>(game: &View<M>, seat: Int<M>) -> Int<M> {
    let policy =
        game.get(Identity::POLICY, seat).within(-1, game.scenario.policies.len() as i64 - 1);
    game.plan.lines.entrants.as_ref().map_or(policy, |it| it.first_for(policy))
}

#[inline(always)]
pub fn is_one_of<M: Machine>(game: &View<M>, policy: Int<M>, policies: &[u32]) -> Flag<M> {
    match policies {
        &[only] => policy.is(only),
        // The table begins with no policy, and ends with one entry for all those after the last.
        _ => game
            .look_up(policy + 1, policies.last().map_or(0, |&last| last as usize + 3), |it| {
                policies.binary_search(&it.wrapping_sub(1)).is_ok().into()
            })
            .is_not(0),
    }
}

/// Plays a turn in any round but that of picks, and then the triggers that it has raised. `room` gives
/// where the player was as the round began.
#[inline(always)]
fn play<M: Machine>(game: &View<M>, round: Round, seat: Int<M>, room: impl FnOnce() -> Int<M>) {
    match round {
        Round::Start => {
            recovery::wind_first_timers(game, seat);
            lists::open_deed_with(game, seat, Hook::Start);
        }
        Round::PeriodStart => game.when(players::is_alive(game, seat), || {
            lists::open_deed_with(game, seat, Hook::PeriodStart)
        }),
        Round::Exchanges => {
            game.when(exchange::fights_on(game, seat), || exchange::fight_on(game, seat))
        }
        Round::Business => {
            game.call_one_of(
                Family::Business,
                policy_of(game, seat),
                &game.plan.lines.with_business,
                &[seat],
            );
        }
        Round::Picks => unreachable!("a pick is more than a seat"),
        Round::RoomEffects => {
            let room = room();
            let kinds = match room.known() {
                Some(room) => std::slice::from_ref(
                    game.scenario.rooms.kind(sconce_rules::RoomId(room as u32)),
                ),
                None => &game.scenario.rooms.kinds,
            };
            let cause = Cause::Room(Default::default()).code_in(room);
            for kind in kinds.iter().filter(|kind| !kind.each_period.is_empty()) {
                game.when(room.is_among(&kind.rooms), || {
                    let rule = hooks::cause_of_room(room);
                    hooks::doing(game, rule, Some(seat), || {
                        effects::apply_all(game, seat, &kind.each_period, cause, None)
                    })
                });
            }
        }
        Round::PeriodEnd => game.when(players::is_alive(game, seat), || {
            lists::open_deed_with(game, seat, Hook::PeriodEnd)
        }),
        Round::FightEnds => disengage::end_as_a_deed(game, seat),
        Round::Recovery => recovery::recover(game, seat),
        Round::Expiry => recovery::run_down_statuses(game, seat),
    }
    if game.plan.rounds.has_rules(round) || game.listener().is_some() {
        hooks::finish_deed(game);
    }
}

/// Only a rule can end the game, or fail it, within a round.
#[inline(always)]
fn stop_if_over<M: Machine>(game: &View<M>, round: Round) -> Flow {
    game.leave_if(game.is_over() & game.plan.rounds.has_rules(round), Exit::Done)
}

/// Plays the turns of some seats, in a round where no turn bears on another.
#[inline(always)]
pub fn play_in_any_order<M: Machine>(game: &View<M>, round: Round, [first, end]: [Int<M>; 2]) {
    let play = |seat| {
        play(game, round, seat, || players::room(game, seat));
        stop_if_over(game, round)
    };
    if round != Round::Exchanges || !game.plan.is_indexed() {
        return game.until_done(|| {
            game.repeat(first, end, |seat| game.when(takes_part(game, round, seat), || play(seat)))
        });
    }
    // Who fights on cannot be guessed, so they are listed without a branch.
    let listed = game.variable(0);
    game.reserve(ORDER, end - first + 1);
    game.repeat(first, end, |seat| {
        game.store(ORDER, listed.get(), seat);
        listed.set(listed.get() + takes_part(game, round, seat).count());
    });
    game.until_done(|| {
        game.repeat(0, listed.get(), |at| play(players::seated(game, game.load(ORDER, at))))
    });
}

/// Has a player make a pick, which goes into the turn at this place. Tells whether they have.
pub fn choose<M: Machine>(game: &View<M>, seat: Int<M>, turn: Int<M>) -> Flag<M> {
    let (policy, lines) = (policy_of(game, seat), &game.plan.lines);
    let has_pick = game.and(is_one_of(game, policy, &lines.with_picks), || {
        game.call_one_of(Family::Choose, policy, &lines.with_picks, &[seat, turn]).is_not(0)
    });
    match lines.compulsory.is_empty() {
        true => has_pick,
        false => game.or(has_pick, || game.call(Family::Compel, &[seat, turn]).is_not(0)),
    }
}

/// Carries out the pick of the turn at this place, as one deed.
pub fn carry_out<M: Machine>(game: &View<M>, turn: Int<M>, is_fresh: Flag<M>) {
    game.call_one_of(
        Family::CarryOut,
        game.load(ACTION, turn),
        &game.plan.lines.picked,
        &[turn, is_fresh.count()],
    );
    hooks::finish_deed(game);
}

/// Choice and Action are repeated, for those who have not finished (M8.1).
pub fn pick_again<M: Machine>(game: &View<M>) {
    game.when(!one_by_one::applies(game), || {
        game.repeat_while(|| game.and(!game.is_over(), || pick_once_more(game)), || {})
    });
}

/// Tells whether anyone has picked. The game keeps count of how often that has been.
pub fn pick_once_more<M: Machine>(game: &View<M>) -> Flag<M> {
    minds::begin_stage(game, Stage::Step(Step::MorePicks));
    let picks = game.own(Progress::PICKS) + 1;
    let once_more = || {
        game.set_register(VALUES.top, 0);
        figures::work_out(game, Round::Picks);
        game.call(
            Family::ListTurns.of(Round::Picks as u32),
            &[0.into(), game.plan.players().into()],
        );
        let has_picks = game.register(LISTED).above(0);
        game.call(Family::PlayTurns.of(Round::Picks as u32), &[]);
        has_picks
    };
    let has_picks = game.and(picks.below(setting(game, Setting::Picks)), || {
        game.with_register(IS_LATER, 1, once_more)
    });
    game.set_own(Progress::PICKS, (has_picks & !game.is_over()).pick(picks, 0));
    has_picks
}

/// Writes a player's turn at this place, where there must be room for it. Tells whether they have one.
#[inline(always)]
fn list_one<M: Machine>(game: &View<M>, round: Round, seat: Int<M>, turn: Int<M>) -> Flag<M> {
    game.store(SEAT, turn, seat);
    match round {
        Round::Picks if game.plan.rounds.repeats_picks => {
            let is_picking =
                !picks::is_later(game) | counts::mark(game, Some(seat), Mark::Picking).is_not(0);
            let has_pick =
                game.and(is_picking & !one_by_one::applies(game), || choose(game, seat, turn));
            counts::set_mark(game, Some(seat), Mark::Picking, has_pick.count());
            has_pick
        }
        Round::Picks => game.and(!one_by_one::applies(game), || choose(game, seat, turn)),
        _ => {
            game.store(LINE, turn, 0);
            if round == Round::RoomEffects {
                game.store(OBJECT, turn, players::room(game, seat));
            }
            takes_part(game, round, seat)
        }
    }
}

/// Makes ready to list the turns of so many players.
#[inline(always)]
pub fn prepare<M: Machine>(game: &View<M>, round: Round, players: Int<M>) {
    game.reserve(SEAT, players);
    if round == Round::Picks {
        picks::forget_pools(game);
    }
}

/// Lists the turns of the players at some positions, each with its place in the order. In a large game
/// the positions are those of the index of rooms, and in a small one they are seats.
pub fn list<M: Machine>(game: &View<M>, round: Round, [first, end]: [Int<M>; 2]) {
    let listed = game.variable(0);
    prepare(game, round, end - first);
    game.repeat(first, end, |position| {
        let has_turn = list_one(game, round, rooms::seat_at(game, position), listed.get());
        listed.set(listed.get() + has_turn.count());
    });
    game.set_register(LISTED, listed.get());
    game.repeat(0, listed.get(), |turn| {
        let seat = players::seated(game, game.load(SEAT, turn));
        let lot = match round {
            Round::Picks => Lot::new(Use::Action(0), seat, word::ORDER),
            _ => Lot::new(Use::Order(round), seat, 0),
        };
        let later = || Lot::next(game, Some(seat), key_of_choices()).bits(game);
        let first = || if game.plan.players() > 1 { lot.bits(game) } else { 0.into() };
        let by_lot = || game.either(picks::is_later(game) & (round == Round::Picks), later, first);
        game.store(
            PLACE,
            turn,
            game.either(is_drawn(game), by_lot, || game.get(Identity::PLAYER, seat)),
        );
    });
}

#[inline(always)]
pub fn is_drawn<M: Machine>(game: &View<M>) -> Flag<M> {
    setting(game, Setting::Order).is(TurnOrder::Drawn as i32)
}

/// Plays the turns that have been listed, in their order, until the game is over.
pub fn play_listed<M: Machine>(game: &View<M>, round: Round) {
    with_order(game, round, |count| play_some(game, round, [0.into(), count]));
}

/// Plays the turns at some places in the order, until the game is over.
pub fn play_some<M: Machine>(game: &View<M>, round: Round, [first, end]: [Int<M>; 2]) {
    game.until_done(|| {
        game.repeat(first, end, |place| {
            play_one(game, round, game.load(ORDER, place));
            stop_if_over(game, round)
        })
    });
}

/// Puts the listed turns in order, if there are any to play, and shows `play` how many they are.
/// Their arguments are then forgotten.
pub fn with_order<M: Machine>(game: &View<M>, round: Round, play: impl FnOnce(Int<M>)) {
    let count = game.register(LISTED);
    game.when(count.above(0) & !game.is_over(), || {
        order::put_in_order(game, count, is_drawn(game));
        play(count);
    });
    if round == Round::Picks && game.plan.rounds.has_choices {
        game.set_register(VALUES.top, 0);
    }
}

/// Plays the turn at this place among those that have been listed.
#[inline(always)]
pub fn play_one<M: Machine>(game: &View<M>, round: Round, turn: Int<M>) {
    if round == Round::Picks {
        return carry_out(game, turn, false.into());
    }
    let room = || rooms::built(game, game.load(OBJECT, turn));
    play(game, round, players::seated(game, game.load(SEAT, turn)), room);
}
