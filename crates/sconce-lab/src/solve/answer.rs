//! One side's best answer to the other's play, by Howard's policy iteration.
//!
//! Each play that it tries is solved exactly, so it takes nothing on trust from the search that it checks.

use sconce_world::TooMany;

use super::chain::{Classes, fill_values};
use super::node::{Chooser, sign};

/// It stops once a round improves no node by more than this share of the stakes.
const SETTLED: f64 = 1e-12;

/// Changes a side's part of `mix` into their best answer to the rest. `values` has the worth of each node
/// without rows, and is given that of the others. `classes` are those of the whole graph.
pub fn best_answer(
    chooser: &mut Chooser,
    classes: &Classes,
    side: usize,
    (mix, values): (&mut [f64], &mut [f64]),
    most_rounds: usize,
) -> Result<(), TooMany> {
    let graph = chooser.graph;
    for _ in 0..most_rounds {
        fill_values(graph, mix, values)?;
        let mut has_changed = false;
        for node in
            (0..graph.filled()).filter(|&node| graph.own_points(node, side).next().is_some())
        {
            let worth = chooser.weigh(node, side, mix, |to| sign(side) * values[to]);
            if worth.best > worth.now + SETTLED {
                chooser.adopt(node, side, mix);
                has_changed = true;
            }
        }
        if !has_changed && !hold_out(chooser, classes, side, mix, values) {
            return Ok(());
        }
    }
    Err(TooMany)
}

/// No single choice shows that a side who is losing could keep the game going for ever. This has them do
/// so wherever they can, and tells whether that is anywhere.
fn hold_out(
    chooser: &mut Chooser,
    classes: &Classes,
    side: usize,
    mix: &mut [f64],
    values: &[f64],
) -> bool {
    let (mut is_inside, mut has_changed) = (vec![false; values.len()], false);
    let leaving = |is_inside: &[bool], to: usize| if is_inside[to] { 0.0 } else { -1.0 };
    for class in classes.iter() {
        let inside = losing_and_staying(
            chooser,
            class,
            (side, values),
            &mut is_inside,
            |chooser, node, is_inside| {
                chooser.weigh(node, side, mix, |to| leaving(is_inside, to)).best == 0.0
            },
        );
        for &node in &inside {
            chooser.weigh(node, side, mix, |to| leaving(&is_inside, to));
            chooser.adopt(node, side, mix);
        }
        inside.iter().for_each(|&node| is_inside[node] = false);
        has_changed |= !inside.is_empty();
    }
    has_changed
}

/// The most nodes of a class in which a side is losing, and among which it `can_stay`. They are left marked.
pub fn losing_and_staying(
    chooser: &mut Chooser,
    class: &[u32],
    (side, values): (usize, &[f64]),
    is_inside: &mut [bool],
    mut can_stay: impl FnMut(&mut Chooser, usize, &[bool]) -> bool,
) -> Vec<usize> {
    let is_losing = |&node: &usize| {
        sign(side) * values[node] < -SETTLED && !chooser.graph.rows_of(node).is_empty()
    };
    let (mut inside, mut before) =
        (Vec::from_iter(class.iter().map(|&it| it as usize).filter(is_losing)), 0);
    inside.iter().for_each(|&node| is_inside[node] = true);
    while std::mem::replace(&mut before, inside.len()) != inside.len() {
        inside.retain(|&node| {
            is_inside[node] = can_stay(chooser, node, is_inside);
            is_inside[node]
        });
    }
    inside
}
