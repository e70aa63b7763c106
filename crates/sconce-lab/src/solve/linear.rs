//! Solves x = b + P x for states that are all left in the end.

use sconce_world::TooMany;

/// Up to this many states, elimination is quick however they are linked.
const FEW: usize = 300;
const MOST_SWEEPS: usize = 2_000;
const MOST_ENTRIES: usize = 100_000_000;
/// Sweeps stop once no more of any state's future than this is unaccounted for.
const UNACCOUNTED: f64 = 1e-16;

/// One state's equation.
#[derive(Clone, Default)]
pub struct Equation {
    /// The chance of each other state. What is missing from 1, with `leaves`, stays in this one.
    pub others: Vec<(usize, f64)>,
    pub leaves: f64,
    /// Its part of b, for several problems at once.
    pub constants: Vec<f64>,
}

impl Equation {
    /// Takes out the chance of staying. Summing what is left loses no digits, where subtracting would.
    fn normalise(&mut self) {
        let moves = self.leaves + self.others.iter().map(|other| other.1).sum::<f64>();
        self.others.iter_mut().for_each(|other| other.1 /= moves);
        self.constants.iter_mut().for_each(|constant| *constant /= moves);
        self.leaves /= moves;
    }

    fn value(&self, values: &[Vec<f64>]) -> Vec<f64> {
        let mut value = self.constants.clone();
        self.others.iter().for_each(|&(other, chance)| add(&mut value, &values[other], chance));
        value
    }
}

pub fn add(sums: &mut [f64], more: &[f64], times: f64) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += times * more);
}

/// The values of each state.
pub fn solve(mut equations: Vec<Equation>) -> Result<Vec<Vec<f64>>, TooMany> {
    equations.iter_mut().for_each(Equation::normalise);
    let swept = (equations.len() > FEW).then(|| by_sweeps(&equations)).flatten();
    swept.map_or_else(|| by_elimination(equations), Ok)
}

/// Gauss and Seidel's method, for states that are left soon.
fn by_sweeps(equations: &[Equation]) -> Option<Vec<Vec<f64>>> {
    let mut unaccounted = vec![1.0; equations.len()];
    let sweeps = (1..=MOST_SWEEPS).find(|_| {
        for (at, equation) in equations.iter().enumerate().rev() {
            unaccounted[at] =
                equation.others.iter().map(|&(other, chance)| chance * unaccounted[other]).sum();
        }
        unaccounted.iter().all(|&share| share < UNACCOUNTED)
    })?;
    let mut values = vec![vec![0.0; equations[0].constants.len()]; equations.len()];
    for (at, equation) in (0..sweeps).flat_map(|_| equations.iter().enumerate().rev()) {
        values[at] = equation.value(&values);
    }
    Some(values)
}

/// Grassmann, Taksar and Heyman's elimination, which no slow game can make inexact.
fn by_elimination(mut equations: Vec<Equation>) -> Result<Vec<Vec<f64>>, TooMany> {
    let (mut row, mut entries) = (vec![0.0; equations.len()], 0);
    for at in 0..equations.len() {
        let mut own = std::mem::take(&mut equations[at]);
        let first = own.others.iter().map(|other| other.0).fold(at, usize::min);
        let mut last = own.others.iter().map(|other| other.0).fold(at, usize::max);
        own.others.iter().for_each(|&(other, chance)| row[other] += chance);
        for (earlier, equation) in equations.iter().enumerate().take(at).skip(first) {
            let share = std::mem::take(&mut row[earlier]);
            if share > 0.0 {
                equation.others.iter().for_each(|&(other, chance)| row[other] += share * chance);
                last = last.max(equation.others.last().map_or(0, |other| other.0));
                own.leaves += share * equation.leaves;
                add(&mut own.constants, &equation.constants, share);
            }
        }
        row[at] = 0.0;
        let later = (at + 1..=last).map(|other| (other, std::mem::take(&mut row[other])));
        own.others = later.filter(|other| other.1 > 0.0).collect();
        own.normalise();
        entries += own.others.len();
        if entries > MOST_ENTRIES {
            return Err(TooMany);
        }
        equations[at] = own;
    }
    let mut values = vec![Vec::new(); equations.len()];
    for (at, equation) in equations.iter().enumerate().rev() {
        values[at] = equation.value(&values);
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_methods_give_the_gamblers_chances() {
        let stakes = 9;
        let equation = |at: usize| Equation {
            others: [at.wrapping_sub(1), at + 1]
                .into_iter()
                .filter(|&it| it < stakes)
                .map(|it| (it, 0.5))
                .collect(),
            leaves: if at == 0 || at == stakes - 1 { 0.5 } else { 0.0 },
            constants: vec![if at == stakes - 1 { 0.5 } else { 0.0 }],
        };
        let equations: Vec<_> = (0..stakes).map(equation).collect();
        for values in [by_sweeps(&equations).unwrap(), by_elimination(equations).unwrap()] {
            for (at, value) in values.iter().enumerate() {
                assert!((value[0] - (at + 1) as f64 / 10.0).abs() < 1e-14, "{values:?}");
            }
        }
    }
}
