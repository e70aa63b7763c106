//! The Attack (3.1, 3.2, 3.7, 3.11).

use sconce_rules::luck::{Lot, Purpose, word};
use sconce_rules::{Permit, Refusal, Refusals};
use sconce_scenario::{Hook, Targets};

use super::exchange::exchange;
use super::link::{end_link, in_combat, other_end, unless_free_to};
use crate::clauses::hooks::{self, Names};
use crate::clauses::{dice, ongoing, sleep, targets};
use crate::state::*;

/// Once a period, a living, awake player may Attack (3.1).
#[inline(always)]
pub fn refusals(game: &View<impl ReadsAll>, attacker: Seat) -> Refusals {
    sleep::unless_awake(game, attacker)
        | unless_free_to(game, attacker, Permit::Attack, game.settings().reattack)
        | Refusal::Already.when(game.get::<Vitals>(attacker).has_attacked)
}

/// In Combat, the opponent takes `reattack` (3.7), and a third player a permit (3.6).
#[inline(always)]
pub fn refusals_of_defender(
    game: &View<impl ReadsAll>,
    attacker: Seat,
    defender: Seat,
) -> Refusals {
    let is_opponent = in_combat(game, attacker) & (other_end(game, attacker) == defender);
    Refusal::InCombat.when(is_opponent & !game.settings().reattack)
        | unless_free_to(game, attacker, Permit::Attack, is_opponent)
        | targets::refusals(game, attacker, defender, Targets::USUAL)
}

/// `luck` is the Attacker's two words for it, if they have been drawn already.
#[inline(always)]
pub fn attack(
    game: &mut View<impl WritesAll>,
    attacker: Seat,
    defender: Seat,
    luck: Option<[u32; 2]>,
) {
    let again = other_end(game, attacker) == defender;
    game.get_mut::<Vitals>(attacker).has_attacked = true;
    game.tell(|| Event::Attacked {
        attacker: game.id(attacker),
        defender: game.id(defender),
        room: game.room(attacker),
        again,
        wakes: game.get::<Vitals>(defender).condition == Condition::Asleep,
        frees: [attacker, defender].map(|end| {
            game.get::<Link>(end).opponent().filter(|_| !again).map(|third| game.id(third))
        }),
    });
    hooks::raise(game, defender, Hook::Attacked, Names::NONE.other(attacker));
    // An Attack wakes a sleeping Defender before the roll (3.11).
    sleep::awaken(game, defender);
    // The two become In Combat with each other, and any other link of either ends at once (3.2).
    if !again {
        end_link(game, attacker);
        end_link(game, defender);
        *game.get_mut::<Link>(attacker) = Link::to(defender).with(Link::ATTACKER, true);
        *game.get_mut::<Link>(defender) = Link::to(attacker);
    }
    come_to_blows(game, [attacker, defender], luck, !again);
}

/// The exchange with which an Attack ends.
#[inline(always)]
pub fn come_to_blows(
    game: &mut View<impl WritesAll>,
    [attacker, defender]: [Seat; 2],
    luck: Option<[u32; 2]>,
    opening: bool,
) {
    let draw = dice::draw(game, attacker, Purpose::Action, 0);
    let [first, second] = luck.unwrap_or_else(|| {
        let block = game.globals.luck.block(draw);
        [block[word::ATTACK], block[word::ATTACK + 1]]
    });
    let lots = [
        Lot { draw, word: word::ATTACK, bits: first },
        Lot { draw, word: word::ATTACK + 1, bits: second },
    ];
    exchange(game, [attacker, defender], lots, opening);
    ongoing::interrupt(game, attacker);
    ongoing::interrupt(game, defender);
}
