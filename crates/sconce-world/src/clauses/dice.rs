//! Rolls and lots: from luck, or from the rolls that a script has forced.

use sconce_rules::PlayerId;
use sconce_rules::luck::{Dice, Draw, Lot, Luck, Purpose};

use crate::state::{Cause, Event, Identity, Misfit, Reads, Roll, Seat, Storage, View};

/// The address of a player's luck for one purpose in this period.
#[inline(always)]
pub fn draw(game: &View<impl Reads<Identity>>, seat: Seat, purpose: Purpose, index: u32) -> Draw {
    Draw::new(game.id(seat), game.globals.period, purpose, index)
}

/// A number below `count`, each as likely.
#[inline(always)]
pub fn choose(game: &View<impl Storage>, luck: &Luck, lot: Lot, count: u32) -> u32 {
    match game.players.oracle() {
        Some(oracle) => oracle.choose(count),
        None => luck.below(lot, count),
    }
}

/// A lot of a rule, or for an Ability to destroy: the next forced one of whoever draws, if there is one.
#[inline(always)]
pub fn draw_lot<P: Storage>(game: &View<P>, luck: &Luck, lot: Lot, count: u32) -> u32 {
    match game.is_heard() || P::IS_ATTENDED && !game.journal.forced.is_empty() {
        true => attended_lot(game, luck, lot, count),
        false => choose(game, luck, lot, count),
    }
}

#[cold]
fn attended_lot(game: &View<impl Storage>, luck: &Luck, lot: Lot, count: u32) -> u32 {
    let (player, dice) = (lot.draw.player, Dice { count: 1, sides: count });
    let drawn = match forced_faces(game, player.lots(), dice) {
        Some(place) => place[0] - 1,
        None => choose(game, luck, lot, count),
    };
    game.journal.lots.borrow_mut().iter_mut().for_each(|lots| lots.push((player, drawn + 1)));
    drawn
}

/// Takes the next forced roll of a queue. One that does not fit is noted, and is of no use.
fn forced_faces(game: &View<impl Storage>, player: PlayerId, dice: Dice) -> Option<Vec<u32>> {
    let forced = game.journal.forced.pop(player)?;
    if dice.fit(&forced.faces) {
        return Some(forced.faces);
    }
    game.journal.forced.misfits.borrow_mut().push(Misfit { player, forced, dice });
    None
}

/// The sum of a roll: the next forced one of `player`'s if there is one, or else from `lot`.
#[inline(always)]
pub fn roll<P: Storage>(
    game: &View<P>,
    player: impl FnOnce() -> PlayerId,
    dice: Dice,
    (luck, lot): (&Luck, Lot),
    cause: Cause,
) -> i32 {
    let is_forced = P::IS_ATTENDED && !game.journal.forced.is_empty();
    if game.is_heard() | is_forced || game.players.oracle().is_some() {
        return roll_with_faces(game, player(), dice, (luck, lot), cause);
    }
    luck.roll(lot, dice, drop)
}

#[cold]
fn roll_with_faces(
    game: &View<impl Storage>,
    player: PlayerId,
    dice: Dice,
    (luck, lot): (&Luck, Lot),
    cause: Cause,
) -> i32 {
    let mut roll = Roll { player, dice, faces: Default::default(), forced: false };
    if let Some(faces) = forced_faces(game, player, dice) {
        (roll.faces, roll.forced) = (faces.into(), true);
    } else {
        if let Some(oracle) = game.players.oracle() {
            return oracle.roll(dice);
        }
        luck.roll(lot, dice, |face| roll.faces.push(face));
    }
    let total = roll.total();
    game.tell(|| Event::Rolled { roll: Box::new(roll), cause });
    total
}

/// How many events have been told.
#[inline(always)]
pub fn told<P: Storage>(game: &View<P>) -> usize {
    if game.is_heard() { game.journal.events.borrow().len() } else { 0 }
}

/// Takes back the rolls told since `told`, for an event that tells them as a part of itself.
#[cold]
pub fn take_rolls<P: Storage>(game: &View<P>, told: usize) -> Vec<Roll> {
    let mut events = game.journal.events.borrow_mut();
    let rolls = events.drain(told..).map(|event| match event {
        Event::Rolled { roll, .. } => *roll,
        _ => unreachable!("a formula can do nothing but roll"),
    });
    rolls.collect()
}
