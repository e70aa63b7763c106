//! Damage: Health that one player takes from another (3.4, L4, L7).

use std::cell::Cell;

use sconce_rules::{Halves, Trait, limits};
use sconce_scenario::{Gauge, Hook, slot};

use super::combat::link;
use super::hooks::{self, Names, fate};
use super::{death, gauges, modifiers, players};
use crate::machine::scratch::deed;
use crate::machine::*;
use crate::state::*;

#[derive(Clone, Copy)]
pub struct Blow<M> {
    /// It may be [`NOBODY`].
    pub dealer: Int<M>,
    pub victim: Int<M>,
    /// The damage before traits, in halves.
    pub difference: Int<M>,
    pub cause: Int<M>,
}

/// How damage comes to its victim.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Dealt,
    /// It was redirected, so the dealer's replacements have run.
    PassedOn,
}

/// What came of a blow, for the exchange that tells of it. It is empty if nobody listens.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// The damage with traits, and what the victim took of it after replacements.
    pub offered: Halves,
    pub taken: Halves,
    /// The victim's Health before and after, if they lost any.
    pub health: Option<[Halves; 2]>,
    pub is_replaced: bool,
}

/// A total, or an amount of Health in halves. Any larger does the same to a meter, whatever the traits.
#[inline(always)]
pub fn bounded<M: Machine>(amount: Int<M>) -> Int<M> {
    amount.clamp(-16 * limits::TRAIT_LOAD, 16 * limits::TRAIT_LOAD)
}

/// [`deal`], for all but an exchange.
#[inline]
pub fn strike<M: Machine>(game: &View<M>, blow: Blow<M>) {
    game.call(Family::Deal, &[blow.dealer, blow.victim, blow.difference, blow.cause]);
}

/// A part of the damage that is being replaced goes to another player (L7.3).
pub fn pass_on<M: Machine>(game: &View<M>, dealer: Int<M>, guard: Int<M>, part: Int<M>) {
    game.call(Family::PassOn, &[dealer, guard, part, game.register(deed::BLOW)]);
}

/// The victim takes the difference, plus the dealer's `damage_dealt`, plus their own `damage_taken`,
/// and at least 0 (3.4).
#[inline]
pub fn deal<M: Machine>(game: &View<M>, blow: Blow<M>) -> Outcome {
    let (has_dealer, dealer) = (blow.dealer.at_least(0), players::seated(game, blow.dealer));
    let dealt = game.either(
        has_dealer,
        || modifiers::trait_of(game, dealer, Trait::DamageDealt),
        || 0.into(),
    );
    let offered =
        (blow.difference + dealt + modifiers::trait_of(game, blow.victim, Trait::DamageTaken))
            .max(0);
    land(game, blow, offered, Stage::Dealt)
}

/// What is left of the `offered` damage after the replacements is taken from someone's Health.
#[inline]
pub fn land<M: Machine>(game: &View<M>, blow: Blow<M>, offered: Int<M>, stage: Stage) -> Outcome {
    let (has_dealer, dealer) = (blow.dealer.at_least(0), players::seated(game, blow.dealer));
    let (outcome, told, halves) =
        (Cell::new(Outcome::default()), game.told(), |it: Int<M>| Halves(it.get() as i32));
    let is_dealt = offered.above(0) & players::is_alive(game, blow.victim);
    game.attempt(|| {
        game.require(is_dealt)?;
        let (victim, amount) = replaced(game, blow, offered, stage)?;
        let names = |own, other| Names {
            other,
            amount: amount.over(Gauge::Health.parts()),
            ..names(game, blow, own)
        };
        let (first, health) = (game.register(deed::QUEUED), game.get(Vitals::HEALTH, victim));
        game.when(has_dealer, || {
            hooks::raise(game, dealer, Hook::DealDamage, || names(dealer, victim))
        });
        hooks::raise(game, victim, Hook::TakeDamage, || names(victim, blow.dealer));
        let end = game.register(deed::QUEUED);
        death::lose_health(game, victim, amount, (blow.dealer, blow.cause), |health| {
            // An exchange tells of its own damage, unless a replacement has had something to tell.
            let is_replaced = game.told() > told || stage == Stage::PassedOn;
            if is_replaced || !blow.cause.is(Cause::Combat.code()).get() {
                gauges::tell_change(game, victim, Gauge::Health, health, blow.cause);
            }
            outcome.set(match victim.is(blow.victim).get() {
                true => Outcome {
                    taken: halves(amount),
                    health: Some(health.map(halves)),
                    is_replaced,
                    ..outcome.get()
                },
                false => Outcome { is_replaced, ..outcome.get() },
            });
        });
        // Only now is it known how much Health really went (M9.3).
        let mut raised = [Hook::DealDamage, Hook::TakeDamage]
            .into_iter()
            .flat_map(|hook| game.scenario.rulebook.at(hook));
        if raised.any(|filed| game.plan.lists[filed.1].reads[slot::EXTRA as usize]) {
            game.repeat(first, end, |at| {
                game.store(deed::EXTRA, at, (health - game.get(Vitals::HEALTH, victim)).max(0))
            });
        }
        Ok(())
    });
    let outcome = outcome.get();
    game.listener().map_or(outcome, |_| {
        let is_replaced = outcome.is_replaced || (is_dealt.get() && outcome.health.is_none());
        Outcome { offered: halves(offered), is_replaced, ..outcome }
    })
}

#[inline(always)]
fn names<M: Machine>(game: &View<M>, blow: Blow<M>, own: Int<M>) -> Names<M> {
    let is_exchange = blow.cause.is(Cause::Combat.code());
    let attacking = is_exchange & link::has(game, own, Link::ATTACKER);
    Names { flag: is_exchange, attacking, ..Names::detail(Cause::source_of(blow.cause)) }
}

/// Who takes how much once the dealer's replacements have run, and then the victim's (L7).
#[inline(always)]
fn replaced<M: Machine>(
    game: &View<M>,
    blow: Blow<M>,
    offered: Int<M>,
    stage: Stage,
) -> Flow<(Int<M>, Int<M>)> {
    let (victim, amount) = (game.variable(blow.victim), game.variable(offered));
    let stands = |left: Int<M>| {
        amount.set(bounded(left));
        game.require(left.above(0) & players::is_alive(game, victim.get()))
    };
    if stage == Stage::Dealt && hooks::has(game, Hook::WouldDealDamage) {
        game.when(blow.dealer.at_least(0), || {
            let dealer = players::seated(game, blow.dealer);
            let names = Names { other: blow.victim, ..names(game, blow, dealer) };
            let replaced = hooks::would(game, dealer, Hook::WouldDealDamage, offered, names);
            game.require(replaced.happens())?;
            stands(replaced.amount)
        })?;
    }
    let taking = |may_redirect: bool| {
        let (taker, offer) = (
            victim.get(),
            (amount.get(), Names { other: blow.dealer, ..names(game, blow, victim.get()) }),
        );
        let run = || {
            hooks::run_replacements(game, taker, Hook::WouldTakeDamage, offer, may_redirect.into())
        };
        let replaced = match game.plan.damage_is_split {
            true => game.with_register(deed::BLOW, blow.cause, run),
            false => run(),
        };
        game.require(replaced.fate.is_not(fate::CANCELLED))?;
        if game.plan.damage_is_redirected {
            victim.set(replaced.happens().select(taker, players::seated(game, replaced.fate)));
        }
        stands(replaced.amount)
    };
    if hooks::has(game, Hook::WouldTakeDamage) {
        taking(stage == Stage::Dealt)?;
        // Damage is redirected once at most (L7.3).
        game.rarely(victim.get().is_not(blow.victim), || taking(false))?;
    }
    Ok((victim.get(), amount.get()))
}
