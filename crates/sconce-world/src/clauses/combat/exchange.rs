//! An exchange: both roll, and the lower total takes damage (3.3 to 3.5, L7, L8).

use std::cell::{Cell, RefCell};

use sconce_rules::{Halves, Trait};
use sconce_scenario::{Gauge, Hook, Setting, in_units};

use super::link;
use crate::clauses::damage::{self, Blow, Outcome, bounded};
use crate::clauses::hooks::{self, Names};
use crate::clauses::language::hosts;
use crate::clauses::luck::{Lot, Use};
use crate::clauses::statutes::setting;
use crate::clauses::{dice, merging, modifiers, players};
use crate::machine::*;
use crate::state::*;

/// Every link that is not broken makes an exchange as a period opens. It is its Attacker's deed (3.5).
#[inline(always)]
pub fn fights_on<M: Machine>(game: &View<M>, seat: Int<M>) -> Flag<M> {
    (game.get(Link::BITS, seat) & (Link::ATTACKER | Link::BROKEN)).is(Link::ATTACKER)
}

/// That exchange has no opening bonus. One block of luck serves a link for two periods.
pub fn fight_on<M: Machine>(game: &View<M>, attacker: Int<M>) {
    let lot = Lot::new(Use::Exchange, attacker, (game.own(Progress::PERIOD) & 1) * 2);
    let defender = players::seated(game, game.get(Link::BITS, attacker) >> Link::FLAG_BITS);
    exchange(game, [attacker, defender], lot, false.into());
}

/// The first of the `pair` rolls by `lot`, and the second by the next word.
pub fn exchange<M: Machine>(game: &View<M>, pair: [Int<M>; 2], lot: Lot<M>, opening: Flag<M>) {
    let (telling, span) =
        (Telling { told: game.told(), ..Telling::default() }, merging::begin(game));
    let opening_bonus = opening.pick(setting(game, Setting::OpeningBonus), 0);
    let first = total(game, pair[0], lot, (opening, opening_bonus), &telling);
    let second =
        total(game, pair[1], Lot { word: lot.word + 1, ..lot }, (opening, 0.into()), &telling);
    merging::on_state(game, (span, 0), || [(first - second).get() as f64]);
    game.add_to_own(Tally::EXCHANGES, 1);
    let first_wins = first.above(second);
    let (winner, loser) =
        (first_wins.select(pair[0], pair[1]), first_wins.select(pair[1], pair[0]));
    // A tie does nothing (3.4).
    game.when(first.is_not(second), || {
        let difference = difference(game, winner, (first - second).abs(), opening);
        let outcome = damage::deal(
            game,
            Blow { dealer: winner, victim: loser, difference, cause: Cause::Combat.code() },
        );
        game.listener().inspect(|_| telling.blow.set((Halves(difference.get() as i32), outcome)));
    });
    if let Some(listener) = game.listener() {
        let health = Halves(game.get(Vitals::HEALTH, loser).get() as i32);
        telling.tell(listener, opening_bonus.get() as i32, (usize::from(first_wins.get()), health));
    }
}

#[inline(always)]
fn names<M: Machine>(game: &View<M>, seat: Int<M>, opening: Flag<M>) -> Names<M> {
    Names { flag: link::has(game, seat, Link::ATTACKER), ..Names::detail(opening.count()) }
}

/// Each rolls `dice` dice with as many sides as their effective Strength, and adds their bonuses (3.3).
#[inline(always)]
fn total<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    lot: Lot<M>,
    (opening, opening_bonus): (Flag<M>, Int<M>),
    telling: &Telling,
) -> Int<M> {
    let (told, formula) = (game.told(), setting(game, Setting::Roll));
    let rolled = game.either(
        formula.is(NOBODY) | game.scenario.rulebook.combat.is_empty(),
        || {
            dice::roll_for(
                game,
                seat,
                lot,
                [setting(game, Setting::Dice), modifiers::strength(game, seat)],
                Cause::Combat.code(),
            )
        },
        || {
            bounded(in_units(
                hosts::combat_formula(game, seat, formula, names(game, seat, opening)),
                1,
            ))
        },
    );
    let rolls = game.listener().map(|game| dice::take_rolls(game, told));
    let roll_bonus = modifiers::trait_of(game, seat, Trait::RollBonus);
    let mut total = rolled + roll_bonus + opening_bonus;
    if hooks::has(game, Hook::WouldRoll) {
        let replaced = hooks::would(game, seat, Hook::WouldRoll, total, names(game, seat, opening));
        total = replaced.happens().select(bounded(replaced.amount), total);
    }
    if let Some(rolls) = rolls {
        let [rolled, roll_bonus, total, health] =
            [rolled, roll_bonus, total, game.get(Vitals::HEALTH, seat)]
                .map(|number| number.get() as i32);
        let (player, damage, [before, after]) = (game.id(seat), Halves::ZERO, [Halves(health); 2]);
        telling.sides.borrow_mut().push(Side {
            player,
            rolls,
            rolled,
            roll_bonus,
            total,
            damage,
            before,
            after,
        });
    }
    total
}

/// The damage before traits: the winner's lead, or what the formula for damage makes of it (L8).
#[inline(always)]
fn difference<M: Machine>(
    game: &View<M>,
    winner: Int<M>,
    lead: Int<M>,
    opening: Flag<M>,
) -> Int<M> {
    let formula = setting(game, Setting::Damage);
    game.either(
        formula.is(NOBODY) | game.scenario.rulebook.combat.is_empty(),
        || lead * Gauge::Health.parts(),
        || {
            let names = Names { amount: lead.over(1), ..names(game, winner, opening) };
            bounded(
                in_units(
                    hosts::combat_formula(game, winner, formula, names),
                    Gauge::Health.parts(),
                )
                .max(0),
            )
        },
    )
}

/// What a listener is to hear of an exchange. It goes before the events that the exchange has led to.
#[derive(Default)]
struct Telling {
    told: usize,
    sides: RefCell<Vec<Side>>,
    blow: Cell<(Halves, Outcome)>,
}

impl Telling {
    #[cold]
    fn tell(self, game: &View<Now>, opening_bonus: i32, (loser, health): (usize, Halves)) {
        let (difference, Outcome { offered, is_replaced, taken, health: lost }) = self.blow.get();
        let mut sides: [Side; 2] = self.sides.into_inner().try_into().expect("both have rolled");
        sides[loser].damage = taken;
        [sides[loser].before, sides[loser].after] = lost.unwrap_or([health; 2]);
        let exchange = Exchange { sides, opening_bonus, difference, offered, is_replaced };
        game.journal().lock().events.insert(self.told, Event::Exchanged(Box::new(exchange)));
    }
}
