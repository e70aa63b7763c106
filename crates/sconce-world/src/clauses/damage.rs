//! Damage: Health that one player takes from another (3.4, L4, L7).

use sconce_rules::{Halves, Trait, combat, limits};
use sconce_scenario::{Gauge, Hook, NONE, RuleSource};

use super::death::{Harming, lose_health};
use super::hooks::{self, Fate, Names, formula_traits};
use super::{dice, gauges};
use crate::state::*;

#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub dealer: Option<Seat>,
    pub victim: Seat,
    /// The damage before traits.
    pub difference: Halves,
    /// What dealt it. An exchange has no source.
    pub source: Option<RuleSource>,
    pub cause: Cause,
}

/// What came of a blow, for the exchange that tells of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// The damage with traits, and what the victim took of it after replacements.
    pub offered: Halves,
    pub taken: Halves,
    /// The victim's Health before and after, if they lost any.
    pub health: Option<[Halves; 2]>,
    pub is_replaced: bool,
}

/// An amount of Health, in halves. Any larger does the same to a meter, whatever the traits.
#[inline(always)]
pub fn halves(amount: i64) -> Halves {
    Halves(amount.clamp(-16 * limits::TRAIT_LOAD, 16 * limits::TRAIT_LOAD) as i32)
}

/// The victim takes the difference, plus the dealer's `damage_dealt`, plus their own
/// `damage_taken`, and at least 0 (3.4).
#[inline(always)]
pub fn deal<P: Harming>(game: &mut View<P>, blow: Blow) -> Outcome {
    let dealt = blow.dealer.map_or(Halves::ZERO, |dealer| {
        game.get::<Modifiers>(dealer).edge.damage_dealt
            + Halves(formula_traits(game, dealer, Trait::DamageDealt))
    });
    let taken = game.get::<Modifiers>(blow.victim).edge.damage_taken
        + Halves(formula_traits(game, blow.victim, Trait::DamageTaken));
    let offered = combat::damage(blow.difference, dealt, taken);
    let mut outcome = Outcome { offered, ..Outcome::default() };
    if offered == Halves::ZERO || !game.get::<Vitals>(blow.victim).is_alive() {
        return outcome;
    }
    let told = dice::told(game);
    if let Some((victim, amount)) = replaced(game, blow, offered) {
        let names = names(blow).amount(amount.to_f64());
        if let Some(dealer) = blow.dealer {
            hooks::raise(game, dealer, Hook::DealDamage, names.other(victim));
        }
        hooks::raise(game, victim, Hook::TakeDamage, names.other(blow.dealer));
        lose_health(
            game,
            victim,
            amount,
            (blow.dealer, blow.cause),
            #[inline(always)]
            |game, health| {
                // An exchange tells of its own damage, unless a replacement has had something to tell.
                outcome.is_replaced = dice::told(game) > told;
                if outcome.is_replaced || !blow.cause.is_exchange() {
                    gauges::tell_change(
                        game,
                        victim,
                        Gauge::Health,
                        health.map(i64::from),
                        blow.cause,
                    );
                }
                if victim == blow.victim {
                    (outcome.taken, outcome.health) = (amount, Some(health));
                }
            },
        );
    }
    outcome.is_replaced |= outcome.health.is_none();
    outcome
}

#[inline(always)]
fn names(blow: Blow) -> Names {
    Names::NONE.flag(blow.cause.is_exchange()).detail(blow.source.map_or(NONE, RuleSource::value))
}

/// Who takes how much once the dealer's replacements have run, and then the victim's (L7).
#[inline(always)]
fn replaced<P: Harming>(
    game: &mut View<P>,
    blow: Blow,
    mut amount: Halves,
) -> Option<(Seat, Halves)> {
    let mut victim = blow.victim;
    let stands = |game: &View<P>, victim, amount| {
        amount > Halves::ZERO && game.get::<Vitals>(victim).is_alive()
    };
    if let Some(dealer) = blow.dealer.filter(|_| hooks::has(game, Hook::WouldDealDamage)) {
        let offer = (amount.into(), Gauge::Health.parts());
        amount = halves(hooks::would(
            game,
            dealer,
            Hook::WouldDealDamage,
            offer,
            names(blow).other(victim),
        )?);
        stands(game, victim, amount).then_some(())?;
    }
    while hooks::has(game, Hook::WouldTakeDamage) {
        // Damage is redirected once at most (L7.3).
        let (names, may_redirect) =
            (names(blow).other(blow.dealer).amount(amount.to_f64()), victim == blow.victim);
        let (next, left) =
            match P::run_replacements(game, victim, Hook::WouldTakeDamage, names, may_redirect) {
                Fate::Happens(left) => (victim, left),
                Fate::Redirected(guard, left) => (guard, left),
                Fate::Cancelled => return None,
            };
        amount = halves((left * f64::from(Halves::PARTS)) as i64);
        stands(game, next, amount).then_some(())?;
        if std::mem::replace(&mut victim, next) == next {
            break;
        }
    }
    Some((victim, amount))
}
