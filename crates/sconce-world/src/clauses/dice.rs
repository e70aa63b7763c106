//! Rolls and lots: from luck, from what a script has forced, or from the solver.

use sconce_rules::luck::{Dice, NARROW};
use sconce_rules::{PlayerId, limits};

use super::luck::{Lot, Use, is_attended};
use crate::machine::*;
use crate::state::*;

/// The sum of a roll by the owner of a lot.
#[inline(always)]
pub fn roll<M: Machine>(game: &View<M>, lot: Lot<M>, dice: [Int<M>; 2], cause: Int<M>) -> Int<M> {
    roll_for(game, lot.parts()[0], lot, dice, cause)
}

/// The sum of a roll: the next forced one of the roller's if there is one, or else from `lot`.
#[inline(always)]
pub fn roll_for<M: Machine>(
    game: &View<M>,
    roller: Int<M>,
    lot: Lot<M>,
    [count, sides]: [Int<M>; 2],
    cause: Int<M>,
) -> Int<M> {
    let most = game
        .look_up(count, limits::DICE as usize + 2, |count| Dice::most_narrow_sides(count).into());
    let plainly = |bits| {
        // The word is read as a fraction, and the faces are its first digits in base `sides`.
        let (fraction, total) = (game.variable(bits), game.variable(count));
        game.repeat(0, count, |_| {
            let scaled = fraction.get() * sides;
            fraction.set(scaled & u32::MAX);
            total.set(total.get() + (scaled >> 32));
        });
        total.get()
    };
    let by_rust = |game: &View<Now>, lot: Lot<Now>, [count, sides, roller, cause]: [i64; 4]| {
        let dice = Dice { count: count as u32, sides: sides as u32 };
        match dice.is_narrow() && !is_attended(game) {
            true => dice.read(lot.fetch(game), drop).into(),
            false => roll_with_faces(game, game.id(roller.into()), lot, dice, cause.into()).into(),
        }
    };
    let total =
        lot.read(game, (sides.at_most(most), plainly), ([count, sides, roller, cause], by_rust));
    let highest = (count * sides).range()[1];
    match highest <= i32::MAX.into() {
        true => total.within(count.range()[0], highest),
        false => total.within(i32::MIN.into(), i32::MAX.into()),
    }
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
    let mut roll =
        Roll { player, dice, forced: forced.is_some(), faces: forced.unwrap_or_default().into() };
    if !roll.forced {
        if let Some(oracle) = game.lent().oracle {
            return oracle.roll(dice);
        }
        let (luck, lot) = lot.drawn(game, !dice.is_narrow());
        luck.roll(lot, dice, |face| roll.faces.push(face));
    }
    let total = roll.total();
    game.tell(|| Event::Rolled { roll: Box::new(roll), cause: Cause::of(cause) });
    total
}

/// A number below `count`, each as likely. A script can force a rule's lot, and that for an Ability to destroy.
#[inline(always)]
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
    let (player, attendance) = (game.id(lot.parts()[0]), game.lent().attendance);
    let by_luck = || match game.lent().oracle {
        Some(oracle) => oracle.choose(count),
        None => {
            let (luck, lot) = lot.drawn(game, count > NARROW);
            luck.below(lot, count)
        }
    };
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
