//! Losing Health, and dying of it (1.9, 3.12).

use sconce_machine::Field;
use sconce_scenario::{Gauge, Hook, Setting};

use super::combat::link;
use super::hooks::{self, Names};
use super::statutes::setting;
use super::{gauges, ongoing, players};
use crate::machine::*;
use crate::state::*;

/// Takes Health from a living player. If that would be the last of it, replacements have their say
/// first (L7). If the loss happens and anyone listens, `tell` is shown the Health before and after.
#[inline(always)]
pub fn lose_health<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    amount: Int<M>,
    (killer, cause): (Int<M>, Int<M>),
    tell: impl FnOnce([Int<M>; 2]),
) {
    let left = (game.get(Vitals::HEALTH, seat) - amount).max(0);
    game.attempt(|| {
        game.when(left.is(0) & hooks::has(game, Hook::WouldDie), || {
            let happens =
                hooks::would(game, seat, Hook::WouldDie, 0.into(), Names::other(killer)).happens();
            game.require(happens & players::is_alive(game, seat))
        })?;
        if game.listener().is_some() {
            tell([game.get(Vitals::HEALTH, seat), left]);
        }
        gauges::set(game, seat, Gauge::Health, left, cause);
        game.when(left.is(0), || _ = game.call(Family::Die, &[seat, killer]));
        Ok(())
    });
}

/// At Health 0 a player Dies (1.9). Whoever dealt the damage to another scores (3.12).
pub fn die<M: Machine>(game: &View<M>, seat: Int<M>, killer: Int<M>) {
    let count =
        |field: Field, seat| game.set(field, seat, (game.get(field, seat) + 1).min(u32::MAX));
    game.set(Vitals::CONDITION, seat, condition::DEAD);
    count(Ledger::DEATHS, seat);
    game.add_to_own(Tally::DEATHS, 1);
    let (scores, reward) =
        (killer.at_least(0) & killer.is_not(seat), setting(game, Setting::KillPoints));
    game.tell(|| Event::Died {
        player: game.id(seat),
        killer: game.id_if_any(scores.pick(killer, NOBODY)),
        reward: reward.get(),
    });
    hooks::raise(game, seat, Hook::Die, || Names::other(killer));
    game.when(scores, || {
        let scorer = players::seated(game, killer);
        count(Ledger::KILLS, scorer);
        hooks::raise(game, scorer, Hook::Kill, || Names::other(seat));
        gauges::add(game, scorer, Gauge::Points, reward, Cause::Kill.code());
    });
    link::break_link(game, seat);
    ongoing::interrupt(game, seat);
}
