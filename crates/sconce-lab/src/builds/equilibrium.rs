//! The best mix of choices in a game of constant sum.

use microlp::{ComparisonOp, OptimizationDirection, Problem as Program};
use sconce_scenario::Problem;

use super::order::CLOSE;

/// The chance that each row's choice beats each column's. It is square.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a>(pub &'a [Vec<f64>]);

/// The mix of the `open` choices that does best against an opponent who may choose anything, as a
/// share for every choice; and the chance that it makes sure of.
///
/// Few choices are ever in a mix, so each side starts with one and adds its best answer to the
/// other's mix until neither has a better (the double oracle). The programs stay tiny.
pub(super) fn optimal_mix(
    Matrix(chances): Matrix<'_>,
    open: &[usize],
) -> Result<(Vec<f64>, f64), Problem> {
    let (mut rows, mut columns) = (vec![open[0]], vec![0]);
    loop {
        let own = maximin(&rows, &columns, |row, column| chances[row][column])?;
        let other = maximin(&columns, &rows, |column, row| 1.0 - chances[row][column])?;
        let (row, at_most) = best(open.iter().copied(), |row| {
            other.iter().map(|&(column, share)| share * chances[row][column]).sum()
        });
        let (column, against) = best(0..chances.len(), |column| {
            own.iter().map(|&(row, share)| share * (1.0 - chances[row][column])).sum()
        });
        let (sizes, at_least) = (rows.len() + columns.len(), 1.0 - against);
        for (known, answer) in [(&mut rows, row), (&mut columns, column)] {
            if !known.contains(&answer) {
                known.push(answer);
            }
        }
        if at_most - at_least < CLOSE || rows.len() + columns.len() == sizes {
            let mut mix = vec![0.0; chances.len()];
            own.iter().for_each(|&(row, share)| mix[row] = share);
            return Ok((mix, at_least));
        }
    }
}

/// How far above an even chance the best answer to `mix` gets. It trusts no solver.
pub(super) fn exploitability(Matrix(chances): Matrix<'_>, mix: &[f64]) -> f64 {
    let (_, answer) = best(0..chances.len(), |row| {
        chances[row].iter().zip(mix).map(|(chance, share)| chance * share).sum()
    });
    (answer - 0.5).max(0.0)
}

/// The first of `choices` with the highest `value`, and that value.
fn best(choices: impl Iterator<Item = usize>, value: impl Fn(usize) -> f64) -> (usize, f64) {
    choices
        .map(|choice| (choice, value(choice)))
        .fold((0, f64::MIN), |best, next| if next.1 > best.1 { next } else { best })
}

/// The shares of `own` choices whose worst `payoff` against `others` is highest.
fn maximin(
    own: &[usize],
    others: &[usize],
    payoff: impl Fn(usize, usize) -> f64,
) -> Result<Vec<(usize, f64)>, Problem> {
    let mut program = Program::new(OptimizationDirection::Maximize);
    let worst = program.add_var(1.0, (0.0, 1.0));
    let shares: Vec<_> = own.iter().map(|_| program.add_var(0.0, (0.0, 1.0))).collect();
    program.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for &other in others {
        let payoffs =
            shares.iter().zip(own).map(|(&share, &choice)| (share, payoff(choice, other)));
        program.add_constraint(payoffs.chain([(worst, -1.0)]), ComparisonOp::Ge, 0.0);
    }
    let solution = program.solve().ok().and_then(|outcome| outcome.into_solution().ok());
    let solution = solution.ok_or_else(|| {
        Problem::new("no equilibrium was found: its linear program is ill-conditioned")
            .fix("try another --level")
    })?;
    let shares: Vec<f64> = shares
        .iter()
        .map(|&share| solution.var_value(share))
        .map(|share| if share < CLOSE { 0.0 } else { share })
        .collect();
    let total: f64 = shares.iter().sum();
    Ok(own.iter().zip(shares).map(|(&choice, share)| (choice, share / total)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lopsided_rock_paper_scissors() {
        let chances = [vec![0.5, 0.4, 0.8], vec![0.6, 0.5, 0.3], vec![0.2, 0.7, 0.5]];
        let (mix, value) = optimal_mix(Matrix(&chances), &[0, 1, 2]).unwrap();
        for (found, share) in mix.iter().chain([&value]).zip([2.0 / 6.0, 3.0 / 6.0, 1.0 / 6.0, 0.5])
        {
            assert!((found - share).abs() < 1e-9, "{mix:?}");
        }
        assert!(exploitability(Matrix(&chances), &mix) < 1e-9);
        assert!((exploitability(Matrix(&chances), &[1.0, 0.0, 0.0]) - 0.1).abs() < 1e-12);
        assert!((optimal_mix(Matrix(&chances), &[2]).unwrap().1 - 0.2).abs() < 1e-9);
    }
}
