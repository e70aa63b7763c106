//! Players who search: Monte Carlo tree search over what the player knows.
//!
//! Nothing here knows any game. A playout is the same compiled code as real play, run on a copy, and it
//! calls back here at each choice for as long as it is inside the tree. `docs/statistics.md` has the method.

mod belief;
mod certain;
mod choice;
mod copy;
mod hidden;
pub mod people;
mod playout;
mod redrawn;
mod sight;
mod tree;

use std::any::Any;

use sconce_rules::luck::rule_key;
use sconce_scenario::{Mind, Problem};

use crate::clauses::luck::Lot;
use crate::clauses::views;
use crate::machine::scratch::PLAYOUT;
use crate::machine::*;
use crate::state::*;
use belief::Memory;
use choice::Search;
use copy::Copy;
use playout::with_playout;

pub const THINKER: Thinker = Thinker { begin_stage, observe, decide, redraw };

/// Lends `work` what the searching players of a trial remember. Meanwhile the journal is free for others.
fn with_memory<R>(game: &View<Now>, work: impl FnOnce(&mut Memory) -> R) -> R {
    let taken = game.journal().lock().memory.take();
    let mut kept = taken.and_then(|kept| kept.downcast::<Memory>().ok()).unwrap_or_default();
    let result = work(&mut kept);
    game.journal().lock().memory = Some(kept);
    result
}

/// A copy of what the searching players of a trial remember.
pub fn copy_memory(journal: &Entries) -> Option<Box<dyn Any + Send>> {
    Some(Box::new(journal.memory.as_ref()?.downcast_ref::<Memory>()?.clone()))
}

fn is_real(game: &View<Now>) -> bool {
    game.register(PLAYOUT).get() == 0
}

fn mind_of<'a>(game: &View<'a, Now>, seat: Int<Now>) -> Option<&'a Mind> {
    game.scenario.policies.get(game.get(Identity::POLICY, seat).get() as usize)?.mind.as_ref()
}

fn begin_stage(game: &View<Now>, stage: Stage) {
    if game.oracle().is_none() {
        with_memory(game, |memory| memory.begin_stage(game, stage));
    }
}

fn observe(game: &View<Now>, sight: Sight) {
    match is_real(game) {
        true => with_memory(game, |memory| memory.observe(game, sight)),
        false => with_playout(|playout| playout.observe(game, sight)),
    }
}

fn redraw(draw: u64) -> Option<u64> {
    with_playout(|playout| playout.redraw(draw))
}

fn decide(game: &View<Now>, choices: Choices) -> Option<usize> {
    if !is_real(game) {
        return with_playout(|playout| playout.decide(game, choices));
    }
    if mind_of(game, choices.seat)?.is_outside {
        return people::ask(game, choices);
    }
    let mind = mind_of(game, choices.seat).filter(|mind| mind.playouts > 0)?;
    if game.oracle().is_some() {
        let cause = format!(
            "{} searches, which cannot be solved exactly",
            game.scenario.names.player(game.id(choices.seat))
        );
        game.fail_now(Problem::new(cause).fix(
            "give them a list of lines or `random`, or ask for their best play with `--best`",
        ));
        return Some(0);
    }
    // All the luck of a search comes from one lot of the player's, so it is the same however the game is played.
    let lot = Lot::next(game, Some(choices.seat), rule_key("search"));
    let seed = lot
        .block(game)
        .into_iter()
        .fold(lot.word.get() as u64, |seed, word| views::mix(seed, word.into()));
    with_memory(game, |memory| {
        Copy::with(game, |copy| Search::new(game, copy, (mind, choices), seed).run(memory))
    })
}
