//! The points inside a deed at which the solver merges ways of rolling that have come to the same.
//!
//! Ten dice then take sixty ways and not sixty million. In play by luck, none of this is compiled.

use std::hash::Hash;

use sconce_scenario::Problem;

use crate::state::*;

/// Marks the start of a list, a loop or an expression.
#[inline(always)]
pub fn begin(game: &View<impl Storage>) -> Span {
    game.players.oracle().map_or_else(Span::default, Oracle::begin_span)
}

/// Inside an expression, which changes nothing: the rest depends only on these `values`.
#[inline(always)]
pub fn on_values(game: &View<impl Storage>, span: Span, values: &[f64]) {
    merge(game, span, |description| {
        description.numbers(values.iter().copied());
        game.journal.forced.hash(description);
    });
}

/// Between two steps or lists: the rest depends on the game, its queue, the `place` that has been
/// reached, and these `values`.
#[inline(always)]
pub fn on_state<I: IntoIterator<Item = f64>>(
    game: &View<impl ReadsAll>,
    (span, place): (Span, usize),
    values: impl Fn() -> I,
) {
    merge(game, span, |description| {
        (place, game.journal.deed.triggers.len()).hash(description);
        for trigger in &game.journal.deed.triggers {
            (trigger.list, trigger.seat, trigger.source).hash(description);
            description.numbers(trigger.given);
        }
        description.numbers(values());
        game.describe(description);
    });
}

#[inline(always)]
fn merge(game: &View<impl Storage>, span: Span, describe: impl Fn(&mut Description)) {
    if let Some(oracle) = game.players.oracle()
        && !game.journal.has_failed()
        && oracle.has_been_here(span, &describe)
    {
        // A failure is what stops a deed at once. The solver never reads this one.
        game.journal.fail(Problem::new(""));
    }
}
