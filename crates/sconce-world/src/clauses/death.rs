//! Losing Health, and dying of it (1.9, 3.12).

use sconce_rules::Halves;
use sconce_scenario::{Gauge, Hook};

use super::combat::link;
use super::hooks::{self, Names, Rules};
use super::{gauges, ongoing};
use crate::state::*;

access! {
    /// What it takes to hurt a player, and to kill them.
    Harming: Reads<Identity> + Reads<Modifiers> + Reads<Location>
        + Writes<Vitals> + Writes<Link> + Writes<Ledger> + Writes<Activity> + Rules + Hastens
}

/// Takes Health from a living player. If that would be the last of it, replacements have their
/// say first (L7). `on_loss` is shown the Health before and after, if the loss happens.
#[inline(always)]
pub fn lose_health<P: Harming>(
    game: &mut View<P>,
    seat: Seat,
    amount: Halves,
    (killer, cause): (Option<Seat>, Cause),
    on_loss: impl FnOnce(&View<P>, [Halves; 2]),
) {
    let left = (game.get::<Vitals>(seat).health.value - amount).max(Halves::ZERO);
    if hooks::has(game, Hook::WouldDie) && left == Halves::ZERO {
        let happens = hooks::would(game, seat, Hook::WouldDie, (0, 1), Names::NONE.other(killer));
        if happens.is_none() || !game.get::<Vitals>(seat).is_alive() {
            return;
        }
    }
    on_loss(game, [game.get::<Vitals>(seat).health.value, left]);
    gauges::set_health(game, seat, left, cause);
    if left == Halves::ZERO {
        die(game, seat, killer);
    }
}

/// At Health 0 a player Dies (1.9). Whoever dealt the damage to another scores (3.12).
#[inline(always)]
pub fn die(game: &mut View<impl Harming>, seat: Seat, killer: Option<Seat>) {
    game.get_mut::<Vitals>(seat).condition = Condition::Dead;
    let deaths = &mut game.get_mut::<Ledger>(seat).deaths;
    *deaths = deaths.saturating_add(1);
    game.journal.tally.deaths += 1;
    let (scorer, reward) = (killer.filter(|&killer| killer != seat), game.settings().kill_points);
    game.tell(|| Event::Died {
        player: game.id(seat),
        killer: scorer.map(|scorer| game.id(scorer)),
        reward,
    });
    hooks::raise(game, seat, Hook::Die, Names::NONE.other(killer));
    if let Some(scorer) = scorer {
        let kills = &mut game.get_mut::<Ledger>(scorer).kills;
        *kills = kills.saturating_add(1);
        hooks::raise(game, scorer, Hook::Kill, Names::NONE.other(seat));
        gauges::earn(game, scorer, Gauge::Points, reward, Cause::Kill);
    }
    link::break_link(game, seat);
    ongoing::interrupt(game, seat);
}
