//! Rolls and lots: from luck, from what a script has forced, or from the solver.

use sconce_rules::luck::lanes;
use sconce_rules::luck::{Dice, NARROW, scaled};
use sconce_rules::{PlayerId, limits};

use super::faces::{are_narrow, by_kept_wide_faces, first_digit};
use super::luck::{Lot, Use, is_attended};
use crate::machine::*;
use crate::state::*;

/// The sum of a roll by the owner of a lot.
#[inline(always)]
pub fn roll<M: Machine>(game: &View<M>, lot: Lot<M>, dice: [Int<M>; 2], cause: Int<M>) -> Int<M> {
    roll_for(game, lot.parts()[0], lot, dice, cause)
}

/// The sum of a roll: the next forced one of the roller's if there is one, or else from `lot`.
#[inline]
pub fn roll_for<M: Machine>(
    game: &View<M>,
    roller: Int<M>,
    lot: Lot<M>,
    [count, sides]: [Int<M>; 2],
    cause: Int<M>,
) -> Int<M> {
    let plainly = |bits| {
        let (fraction, total) = (game.variable(bits), game.variable(count));
        game.repeat(0, count, |_| {
            let (digit, rest) = first_digit(fraction.get(), sides);
            fraction.set(rest);
            total.set(total.get() + digit);
        });
        total.get()
    };
    let by_rust = |game: &View<Now>, lot: Lot<Now>, [count, sides, roller, cause]: [i64; 4]| {
        let dice = Dice { count: count as u32, sides: sides as u32 };
        match game.lent().oracle {
            Some(oracle) if !game.lent().attendance.may_be_forced => oracle.roll(dice).into(),
            _ if is_attended(game) => {
                roll_with_faces(game, game.id(roller.into()), lot, dice, cause.into()).into()
            }
            _ if dice.is_narrow() => dice.read(lot.fetch(game), drop).into(),
            _ => read(game, lot, dice, drop).into(),
        }
    };
    let plain = (are_narrow(game, [count, sides]), plainly);
    let total = by_kept_wide_faces(
        game,
        (lot, [count, sides]),
        |faces| faces.into_iter().fold(0.into(), |sum, face| sum + face),
        || lot.read(game, plain, ([count, sides, roller, cause], by_rust)),
    );
    let highest = (count * sides).range()[1];
    match highest <= i32::MAX.into() {
        true => total.within(count.range()[0], highest),
        false => total.within(i32::MIN.into(), i32::MAX.into()),
    }
}

/// Shows `see` each face that luck gives, and returns their sum.
fn read(game: &View<Now>, lot: Lot<Now>, dice: Dice, see: impl FnMut(u32)) -> i32 {
    if !dice.is_narrow() {
        lot.keep_further(game, dice.count.div_ceil(2));
    }
    let (luck, lot) = lot.drawn(game, !dice.is_narrow());
    luck.roll(lot, dice, see)
}

fn roll_with_faces(
    game: &View<Now>,
    player: PlayerId,
    lot: Lot<Now>,
    dice: Dice,
    cause: Int<Now>,
) -> i32 {
    let forced = game
        .lent()
        .attendance
        .may_be_forced
        .then(|| game.journal().lock().forced.take(player, dice))
        .flatten();
    let (is_forced, faces) = (forced.is_some(), forced.unwrap_or_default().into());
    let mut roll = Roll { player, dice, forced: is_forced, faces, keep: None, explodes: false };
    if !roll.forced {
        if let Some(oracle) = game.lent().oracle {
            return oracle.roll(dice);
        }
        read(game, lot, dice, |face| roll.faces.push(face));
    }
    let total = roll.faces.iter().sum::<u32>() as i32;
    game.tell(|| Event::Rolled { roll: Box::new(roll), cause: Cause::of(cause) });
    total
}

/// A roll of a pool. `explosions` is the key of further throws, and `word` what [`word_for`](super::faces::word_for) gave, if any.
pub fn roll_pool(
    game: &View<Now>,
    (player, lot, word): (PlayerId, Lot<Now>, Option<u32>),
    (pool, explosions): (Pool, Option<u64>),
    cause: Int<Now>,
) -> KeptDice {
    let Pool { dice, keep, explodes, .. } = pool;
    let roll =
        |faces: &[u32], forced| Roll { player, dice, faces: faces.into(), forced, keep, explodes };
    let fit = |faces: &[u32]| {
        let thrown = Roll { keep: None, ..roll(faces, true) }.kept();
        let is_whole = |&die: &i64| {
            !explodes
                || die % i64::from(dice.sides) != 0
                || die > i64::from(dice.sides * limits::EXPLOSIONS)
        };
        thrown.len() == dice.count as usize
            && thrown.iter().all(is_whole)
            && faces.iter().all(|face| (1..=dice.sides).contains(face))
    };
    let may_be_forced = game.lent().attendance.may_be_forced;
    let roll = match may_be_forced
        .then(|| game.journal().lock().forced.take_if(player, dice, fit))
        .flatten()
    {
        Some(faces) => roll(&faces, true),
        None if let Some(oracle) = game.lent().oracle => return oracle.roll_pool(pool),
        None => {
            let mut roll = roll(&[], false);
            let throw = |mut face| {
                roll.faces.push(face);
                for key in explosions.into_iter().cycle().take(limits::EXPLOSIONS as usize) {
                    if face < dice.sides {
                        break;
                    }
                    face = 1 + below(game, Lot::next(game, lot.owner, key), dice.sides);
                    roll.faces.push(face);
                }
            };
            match word {
                Some(word) => dice.read(word, throw),
                None => read(game, lot, dice, throw),
            };
            roll
        }
    };
    let kept = roll.kept();
    game.tell(|| Event::Rolled { roll: Box::new(roll), cause: Cause::of(cause) });
    kept
}

/// True that often (M4). As a forced lot, 1 is true and 2 is false.
pub fn chance<M: Machine>(game: &View<M>, lot: Lot<M>, chance: Real<M>) -> Flag<M> {
    const WORDS: i64 = 1 << 32;
    let by_rust = |game: &View<Now>, lot: Lot<Now>, [chance]: [i64; 1]| {
        let chance = f64::from_bits(chance as u64);
        let by_luck = || match game.lent().oracle {
            Some(oracle) if chance > 0.0 && chance < 1.0 => {
                oracle.weigh(&[chance, 1.0 - chance]) as u32
            }
            Some(_) => (chance <= 0.0).into(),
            None => (f64::from(lot.fetch(game)) >= chance * WORDS as f64).into(),
        };
        // Bits that settle it, whatever the chance.
        if attend(game, lot, 2, by_luck) == 0 { -1 } else { WORDS }
    };
    let bits = lot.read(game, (true.into(), |bits| bits), ([chance.bits()], by_rust));
    bits.below((chance * WORDS as f64).ceil().to_int().clamp(0, WORDS))
}

/// Draws so many `lots` under one key in turn, as [`choose`] would. `among` says how many each is drawn from, and
/// `take` is shown its number and what it has drawn.
#[inline]
pub fn series(
    game: &View<Now>,
    (owner, key): (Option<Int<Now>>, u64),
    lots: usize,
    among: impl Fn(usize) -> usize,
    mut take: impl FnMut(usize, usize),
) {
    let first = Lot::first_of(game, owner, key, lots);
    let (used, is_attended) = (first.word.get() as usize, is_attended(game));
    let mut words = [[0; lanes::PADDING]; 4];
    for (number, place) in (used..used + lots).enumerate() {
        let lot = || Lot { earlier: first.earlier + place / 4, word: (place % 4).into(), ..first };
        let (count, lane) = (among(number) as u32, place / 4 % lanes::PADDING);
        if (number == 0 || place % (4 * lanes::PADDING) == 0) && !is_attended {
            let blocks = (used + lots).div_ceil(4) - place / 4;
            lot().blocks(game, blocks.min(lanes::PADDING), &mut words);
        }
        let drawn = match count <= NARROW && !is_attended {
            true => scaled(words[place % 4][lane], count),
            false => choose_attended(game, lot(), count),
        };
        take(number, drawn as usize);
    }
}

/// A number below `count`, each as likely. A script can force a rule's lot, and that for an Ability to destroy.
#[inline]
pub fn choose<M: Machine>(game: &View<M>, lot: Lot<M>, count: Int<M>) -> Int<M> {
    let by_rust = |game: &View<Now>, lot: Lot<Now>, [count]: [i64; 1]| match count <= NARROW.into()
        && !is_attended(game)
    {
        true => (i64::from(lot.fetch(game)) * count) >> 32,
        false => choose_attended(game, lot, count as u32).into(),
    };
    let drawn =
        lot.read(game, (count.at_most(NARROW), |bits| (bits * count) >> 32), ([count], by_rust));
    drawn.within(0, count.range()[1] - 1)
}

fn choose_attended(game: &View<Now>, lot: Lot<Now>, count: u32) -> u32 {
    attend(game, lot, count, || match game.lent().oracle {
        Some(oracle) => oracle.choose(count),
        None => below(game, lot, count),
    })
}

/// A number below `count`, by luck alone.
fn below(game: &View<Now>, lot: Lot<Now>, count: u32) -> u32 {
    if count <= NARROW && !is_attended(game) {
        return scaled(lot.bits(game).get() as u32, count);
    }
    let (luck, lot) = lot.drawn(game, count > NARROW);
    luck.below(lot, count)
}

/// The place that a script has forced, or else that which luck gives. It is noted if lots are.
fn attend(game: &View<Now>, lot: Lot<Now>, count: u32, by_luck: impl FnOnce() -> u32) -> u32 {
    let (player, attendance) = (game.id(lot.parts()[0]), game.lent().attendance);
    if matches!(lot.purpose, Use::Action(_)) || !(attendance.may_be_forced || attendance.is_heard) {
        return by_luck();
    }
    let forced = game.journal().lock().forced.take(player.lots(), Dice { count: 1, sides: count });
    let drawn = forced.map_or_else(by_luck, |place| place[0] - 1);
    game.journal().lock().lots.iter_mut().for_each(|lots| lots.push((player, drawn + 1)));
    drawn
}

/// Takes back the rolls told since `told`, for an event that tells them as a part of itself.
pub fn take_rolls(game: &View<Now>, told: usize) -> Vec<Roll> {
    let events = game.journal().lock().events.split_off(told);
    let roll = |event| match event {
        Event::Rolled { roll, .. } => *roll,
        _ => unreachable!("a formula can do nothing but roll"),
    };
    events.into_iter().map(roll).collect()
}
