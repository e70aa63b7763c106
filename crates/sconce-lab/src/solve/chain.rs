//! A Markov chain: the states of a game under one way of playing it.

use std::borrow::Cow;
use std::collections::HashMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use sconce_world::TooMany;

use super::linear::{self, Equation, add};

/// The chance of each state that can come next. A state that is over has none.
pub type Row = [(u32, f64)];

pub struct Chain<'a> {
    pub rows: Vec<Cow<'a, Row>>,
    /// The sets of states that can all reach one another, each after all those that it leads to.
    classes: Vec<Vec<usize>>,
    class_of: Vec<usize>,
}

impl<'a> Chain<'a> {
    pub fn new(rows: Vec<Cow<'a, Row>>) -> Self {
        let mut graph = DiGraph::<(), ()>::with_capacity(rows.len(), 0);
        rows.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            (0..).zip(&rows).flat_map(|(from, row)| row.iter().map(move |to| (from, to.0))),
        );
        let (mut classes, mut class_of) = (Vec::new(), vec![0; rows.len()]);
        for class in kosaraju_scc(&graph) {
            let mut states: Vec<_> = class.into_iter().map(|state| state.index()).collect();
            states.sort_unstable();
            states.iter().for_each(|&state| class_of[state] = classes.len());
            classes.push(states);
        }
        Self { rows, classes, class_of }
    }

    /// Whether `row` can lead out of the class of `state`.
    pub fn leaves_class(&self, state: usize, row: &Row) -> bool {
        row.iter().any(|to| self.class_of[to.0 as usize] != self.class_of[state])
    }

    fn is_closed(&self, class: &[usize]) -> bool {
        !class.iter().any(|&state| self.leaves_class(state, &self.rows[state]))
    }

    /// For each state, whether the game stays in its class for good.
    pub fn final_states(&self) -> Vec<bool> {
        let closed: Vec<_> = self.classes.iter().map(|class| self.is_closed(class)).collect();
        self.class_of.iter().map(|&class| closed[class]).collect()
    }

    /// For each state, whether it can follow `start`, with however small a chance.
    pub fn reached_from(&self, start: &Row) -> Vec<bool> {
        let (mut reached, mut waiting) = (vec![false; self.rows.len()], start.to_vec());
        while let Some((state, _)) = waiting.pop() {
            if !std::mem::replace(&mut reached[state as usize], true) {
                waiting
                    .extend(self.rows[state as usize].iter().filter(|to| !reached[to.0 as usize]));
            }
        }
        reached
    }

    /// For each state, the expected `figures` of the state that the game ends in. Where it goes
    /// round for ever, they are averaged over its periods.
    pub fn in_the_end(
        &self,
        figures: impl Fn(usize) -> Vec<f64>,
    ) -> Result<Vec<Vec<f64>>, TooMany> {
        let width = figures(0).len();
        let mut values = vec![Vec::new(); self.rows.len()];
        for class in &self.classes {
            if !self.is_closed(class) {
                self.fill(class, |_| vec![0.0; width], &mut values)?;
                continue;
            }
            // One trip from the first state back to it, with its periods counted in one more figure.
            let (first, counted) = (class[0], |state| [figures(state), vec![1.0]].concat());
            values[first] = vec![0.0; width + 1];
            self.fill(&class[1..], counted, &mut values)?;
            let mut trip = counted(first);
            self.rows[first]
                .iter()
                .for_each(|&(to, chance)| add(&mut trip, &values[to as usize], chance));
            let average: Vec<_> = trip[..width].iter().map(|total| total / trip[width]).collect();
            class.iter().for_each(|&state| values[state] = average.clone());
        }
        Ok(values)
    }

    /// For each state, the expected sum of `figure` until the first state of a final class.
    pub fn on_the_way(&self, figure: impl Fn(usize) -> f64) -> Result<Vec<f64>, TooMany> {
        let mut values = vec![vec![0.0]; self.rows.len()];
        for class in &self.classes {
            let summed = &class[usize::from(self.is_closed(class))..];
            self.fill(summed, |state| vec![figure(state)], &mut values)?;
        }
        Ok(values.concat())
    }

    /// Works out the values of some `states` from those of the others that they lead to.
    fn fill(
        &self,
        states: &[usize],
        constants: impl Fn(usize) -> Vec<f64>,
        values: &mut [Vec<f64>],
    ) -> Result<(), TooMany> {
        let places: HashMap<_, _> = states.iter().copied().zip(0..).collect();
        let equation = |&state: &usize| {
            let mut equation = Equation { constants: constants(state), ..Equation::default() };
            for &(to, chance) in self.rows[state].iter().filter(|to| to.0 as usize != state) {
                if let Some(&place) = places.get(&(to as usize)) {
                    equation.others.push((place, chance));
                } else {
                    equation.leaves += chance;
                    add(&mut equation.constants, &values[to as usize], chance);
                }
            }
            equation
        };
        let solved = linear::solve(states.iter().map(equation).collect())?;
        states.iter().zip(solved).for_each(|(&state, value)| values[state] = value);
        Ok(())
    }

    /// Moves the chance of being in each state on by a period. What is over drops out.
    pub fn step(&self, chances: &[f64]) -> Vec<f64> {
        let mut next = vec![0.0; chances.len()];
        for (row, &chance) in self.rows.iter().zip(chances).filter(|(_, chance)| **chance > 0.0) {
            row.iter().for_each(|&(to, share)| next[to as usize] += chance * share);
        }
        next
    }
}

/// The expected value after a row.
pub fn expected(row: &Row, value: impl Fn(usize) -> f64) -> f64 {
    row.iter().map(|&(to, chance)| chance * value(to as usize)).sum()
}
