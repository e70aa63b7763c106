//! The Attack (3.1, 3.2, 3.7, 3.11).

use sconce_rules::luck::word;
use sconce_rules::{Permit, Refusal, Refusals, RoomId};
use sconce_scenario::{Hook, Setting};

use super::exchange::exchange;
use super::link;
use crate::clauses::hooks::{self, Names};
use crate::clauses::luck::{Lot, Use};
use crate::clauses::statutes::setting;
use crate::clauses::{ongoing, players, sleep};
use crate::machine::*;
use crate::state::*;

#[inline(always)]
pub fn may_attack_again<M: Machine>(game: &View<M>) -> Flag<M> {
    setting(game, Setting::Reattack).is_not(0)
}

/// Once a period, a living, awake player may Attack (3.1).
#[inline(always)]
pub fn refusals<M: Machine>(game: &View<M>, attacker: Int<M>) -> Refusals<M> {
    sleep::unless_awake(game, attacker)
        | link::unless_free_to(game, attacker, Permit::Attack, may_attack_again(game))
        | Refusal::Already.when(game.get(Vitals::HAS_ATTACKED, attacker).is_not(0))
}

/// In Combat, the opponent takes `reattack` (3.7), and a third player a permit (3.6).
#[inline(always)]
pub fn refusals_in_combat<M: Machine>(
    game: &View<M>,
    attacker: Int<M>,
    defender: Int<M>,
) -> Refusals<M> {
    let is_opponent = is_opponent(game, attacker, defender);
    Refusal::InCombat.when(is_opponent & !may_attack_again(game))
        | link::unless_free_to(game, attacker, Permit::Attack, is_opponent)
}

#[inline(always)]
fn is_opponent<M: Machine>(game: &View<M>, attacker: Int<M>, defender: Int<M>) -> Flag<M> {
    game.and(link::in_combat(game, attacker), || {
        link::opponent_or(game, attacker, NOBODY).is(defender)
    })
}

pub fn attack<M: Machine>(game: &View<M>, attacker: Int<M>, defender: Int<M>) {
    let (again, pair) = (is_opponent(game, attacker, defender), [attacker, defender]);
    game.tell(|| Event::Attacked {
        attacker: game.id(attacker),
        defender: game.id(defender),
        room: RoomId(players::room(game, attacker).get() as u32),
        again: again.get(),
        wakes: players::is(game, defender, condition::ASLEEP).get(),
        frees: pair
            .map(|end| game.id_if_any(again.pick(NOBODY, link::opponent_or(game, end, NOBODY)))),
    });
    game.when(!again, || link::join(game, attacker, defender));
    game.set(Vitals::HAS_ATTACKED, attacker, 1);
    hooks::raise(game, defender, Hook::Attacked, || Names::other(attacker));
    // An Attack wakes a sleeping Defender before the roll (3.11).
    sleep::awaken(game, defender);
    exchange(game, pair, Lot::new(Use::Action(0), attacker, word::ATTACK), !again);
    pair.into_iter().for_each(|end| ongoing::interrupt(game, end));
}
