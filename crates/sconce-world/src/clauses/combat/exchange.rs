//! An exchange: both roll, and the lower total takes damage (3.3 to 3.5, L7, L8).

use std::hint::select_unpredictable;

use sconce_rules::luck::{Dice, Draw, Lot};
use sconce_rules::{Halves, Trait, limits};
use sconce_scenario::{Gauge, Hook, in_units};

use super::link::other_end;
use crate::clauses::damage::{self, Blow, Outcome, halves};
use crate::clauses::death::Harming;
use crate::clauses::hooks::{self, Names, formula_traits};
use crate::clauses::{dice, merging, modifiers};
use crate::state::*;

/// Every link that is not broken makes an exchange as a period opens. It is its Attacker's deed (3.5).
#[inline(always)]
pub fn fights_on(game: &View<impl Reads<Link>>, seat: Seat) -> bool {
    is_due(*game.get::<Link>(seat))
}

#[inline(always)]
pub fn is_due(link: Link) -> bool {
    link.has(Link::ATTACKER) & !link.has(Link::BROKEN)
}

/// That exchange has no opening bonus. `luck` is its two words, if they have been drawn already.
#[inline(always)]
pub fn fight_on(game: &mut View<impl Harming>, attacker: Seat, luck: Option<[u32; 2]>) {
    let (draw, word) = Draw::exchange(game.id(attacker), game.globals.period);
    let [first, second] = luck.unwrap_or_else(|| {
        let block = game.globals.luck.block(draw);
        [block[word], block[word + 1]]
    });
    let lots = [Lot { draw, word, bits: first }, Lot { draw, word: word + 1, bits: second }];
    exchange(game, [attacker, other_end(game, attacker)], lots, false);
}

#[inline(always)]
pub fn exchange<P: Harming>(game: &mut View<P>, pair: [Seat; 2], lots: [Lot; 2], opening: bool) {
    if !P::make_exchange(game, pair, lots, opening) {
        roll_and_wound(game, pair, lots, opening);
    }
}

#[inline]
fn roll_and_wound<P: Harming>(game: &mut View<P>, pair: [Seat; 2], lots: [Lot; 2], opening: bool) {
    let (told, mut sides) = (dice::told(game), Vec::new());
    let span = merging::begin(game);
    let opening_bonus = if opening { game.settings().opening_bonus } else { 0 };
    let first = total(game, pair[0], lots[0], (opening, opening_bonus), &mut sides);
    let second = total(game, pair[1], lots[1], (opening, 0), &mut sides);
    P::merge(game, span, (first - second).into());
    game.journal.tally.exchanges += 1;
    let (winner, loser) =
        select_unpredictable(first > second, (pair[0], pair[1]), (pair[1], pair[0]));
    let (mut difference, mut outcome) = (Halves::ZERO, Outcome::default());
    // A tie does nothing (3.4).
    if first != second {
        difference = self::difference(game, winner, (first - second).abs(), opening);
        let blow = Blow {
            dealer: Some(winner),
            victim: loser,
            difference,
            source: None,
            cause: Cause::Combat,
        };
        outcome = damage::deal(game, blow);
    }
    if game.is_heard() {
        let sides = sides.try_into().expect("both have rolled");
        let Outcome { offered, is_replaced, .. } = outcome;
        let mut exchange = Exchange { sides, opening_bonus, difference, offered, is_replaced };
        let side = &mut exchange.sides[usize::from(first > second)];
        side.damage = outcome.taken;
        [side.before, side.after] =
            outcome.health.unwrap_or([game.get::<Vitals>(loser).health.value; 2]);
        game.journal.events.get_mut().insert(told, Event::Exchanged(Box::new(exchange)));
    }
}

#[inline(always)]
fn names(game: &View<impl Reads<Link>>, seat: Seat, opening: bool) -> Names {
    Names::NONE.flag(game.get::<Link>(seat).has(Link::ATTACKER)).detail(opening)
}

/// Each rolls `dice` dice with as many sides as their effective Strength, and adds their bonuses (3.3).
#[inline(always)]
fn total<P: Harming>(
    game: &mut View<P>,
    seat: Seat,
    lot: Lot,
    (opening, opening_bonus): (bool, i32),
    sides: &mut Vec<Side>,
) -> i32 {
    let held = |total: i64| total.clamp(-16 * limits::TRAIT_LOAD, 16 * limits::TRAIT_LOAD) as i32;
    let told = dice::told(game);
    let rolled = match game.settings().roll.filter(|_| P::HAS_RULES) {
        Some(formula) => {
            held(in_units(P::combat_formula(game, seat, formula, names(game, seat, opening)), 1))
        }
        None => {
            let dice =
                Dice { count: game.settings().dice, sides: modifiers::strength(game, seat) as u32 };
            dice::roll(game, || game.id(seat), dice, (&game.globals.luck, lot), Cause::Combat)
        }
    };
    let rolls = game.is_heard().then(|| dice::take_rolls(game, told));
    let roll_bonus =
        game.get::<Modifiers>(seat).edge.roll_bonus + formula_traits(game, seat, Trait::RollBonus);
    let mut total = rolled + roll_bonus + opening_bonus;
    if hooks::has(game, Hook::WouldRoll) {
        let names = names(game, seat, opening);
        total =
            hooks::would(game, seat, Hook::WouldRoll, (total.into(), 1), names).map_or(total, held);
    }
    if let Some(rolls) = rolls {
        let (player, health) = (game.id(seat), game.get::<Vitals>(seat).health.value);
        sides.push(Side {
            player,
            rolls,
            rolled,
            roll_bonus,
            total,
            damage: Halves::ZERO,
            before: health,
            after: health,
        });
    }
    total
}

/// The damage before traits: the winner's lead, or what the formula for damage makes of it (L8).
#[inline(always)]
fn difference<P: Harming>(game: &mut View<P>, winner: Seat, lead: i32, opening: bool) -> Halves {
    match game.settings().damage.filter(|_| P::HAS_RULES) {
        Some(formula) => {
            let damage = P::combat_formula(
                game,
                winner,
                formula,
                names(game, winner, opening).amount(lead.into()),
            );
            halves(in_units(damage, Gauge::Health.parts()).max(0))
        }
        None => Halves::whole(lead),
    }
}
