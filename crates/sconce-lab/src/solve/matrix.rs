//! The equilibrium of a node in which each side makes one choice, not knowing the other's.

use super::graph::{Graph, NO_CHOICE};

const TINY: f64 = 1e-12;

/// `payoffs` are what the first side gains after each pair of choices.
pub fn settle(
    graph: &Graph,
    node: usize,
    payoffs: impl Iterator<Item = ([u32; 2], f64)>,
    mix: &mut [f64],
) {
    let choices = [0, 1].map(|side| {
        graph.own_points(node, side).map(|point| graph.choices_at(point)).next().unwrap_or(0..0)
    });
    let (width, mut matrix) = (choices[1].len(), vec![0.0; choices[0].len() * choices[1].len()]);
    for (pair, payoff) in payoffs {
        let [rows, columns] = [0, 1].map(|side| match pair[side] {
            NO_CHOICE => 0..choices[side].len(),
            one => one as usize - choices[side].start..one as usize - choices[side].start + 1,
        });
        rows.for_each(|row| {
            matrix[row * width..][columns.clone()].iter_mut().for_each(|entry| *entry += payoff)
        });
    }
    for (choices, weights) in choices.into_iter().zip(solve(&matrix, width)) {
        let whole: f64 = weights.iter().sum();
        choices.zip(weights).for_each(|(choice, weight)| mix[choice] = weight / whole);
    }
}

/// The weights of the rows, who want a high entry, and those of the columns.
///
/// It is the simplex method with Bland's rule. A game may have millions of these, mostly two by two, for
/// each of which a general solver would take longer to set up than this takes in all.
fn solve(matrix: &[f64], width: usize) -> [Vec<f64>; 2] {
    let (height, least) =
        (matrix.len() / width, matrix.iter().copied().fold(f64::INFINITY, f64::min));
    let span = matrix.iter().fold(f64::MIN_POSITIVE, |span, entry| (entry - least).max(span));
    let row = |row: &[f64]| {
        Vec::from_iter(row.iter().map(|entry| 1.0 + (entry - least) / span).chain([1.0]))
    };
    let last = Vec::from_iter(std::iter::repeat_n(-1.0, width).chain([0.0]));
    let mut table: Vec<_> = matrix.chunks(width).map(row).chain([last]).collect();
    // The columns' weights come first among the variables, and then the rows' slacks.
    let (mut outside, mut inside) =
        (Vec::from_iter(0..width), Vec::from_iter(width..width + height));
    for _ in 0..1_000 * (width + height) {
        let Some(column) =
            (0..width).filter(|&at| table[height][at] < -TINY).min_by_key(|&at| outside[at])
        else {
            break;
        };
        let ratio = |row: usize| (table[row][width].max(0.0) / table[row][column], inside[row]);
        let rows = (0..height).filter(|&row| table[row][column] > TINY);
        let Some(row) =
            rows.min_by(|&a, &b| ratio(a).partial_cmp(&ratio(b)).expect("they are numbers"))
        else {
            break;
        };
        let mut pivots = std::mem::take(&mut table[row]);
        let pivot = std::mem::replace(&mut pivots[column], 1.0);
        pivots.iter_mut().for_each(|entry| *entry /= pivot);
        for other in table.iter_mut().filter(|other| !other.is_empty()) {
            let share = std::mem::take(&mut other[column]);
            other.iter_mut().zip(&pivots).for_each(|(entry, pivot)| *entry -= share * pivot);
        }
        table[row] = pivots;
        std::mem::swap(&mut outside[column], &mut inside[row]);
    }
    let (mut weights, clean) =
        (
            [vec![0.0; height], vec![0.0; width]],
            |weight: f64| if weight > TINY { weight } else { 0.0 },
        );
    (0..width)
        .filter(|&at| outside[at] >= width)
        .for_each(|at| weights[0][outside[at] - width] = clean(table[height][at]));
    (0..height)
        .filter(|&at| inside[at] < width)
        .for_each(|at| weights[1][inside[at]] = clean(table[at][width]));
    weights
}
