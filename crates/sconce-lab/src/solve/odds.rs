//! The value of each measure under one way of playing.

use sconce_world::TooMany;

use super::chain::{Chain, expected};
use super::graph::{Graph, Strategy};

/// A chance so small that no result can show it.
pub(super) const NEGLIGIBLE: f64 = 1e-14;
/// The most steps of single chances that are taken to learn when a game ends.
const MOST_STEPS: u64 = 20_000_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Exact {
    /// The mean over the games in which the measure has a value.
    pub value: f64,
    /// The chance that it has one.
    pub defined: f64,
    /// Whether it is known to have only the one value, and not just to be too near it to tell.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub struct Odds {
    pub measures: Vec<Exact>,
    pub never_ends: f64,
    /// The chance that a bound on `settle` or `next until` is hit.
    pub cut_short: f64,
    /// The chance that a rule runs away.
    pub(super) fails: f64,
}

/// A value times whether it exists, and whether it does.
fn parts(value: f64) -> [f64; 2] {
    if value.is_finite() { [value, 1.0] } else { [0.0; 2] }
}

impl Odds {
    pub(super) fn of(graph: &Graph, strategy: &Strategy) -> Result<Self, TooMany> {
        let chain = graph.chain(strategy);
        let figures = chain.in_the_end(|at| {
            let state = &graph.states[at];
            let has_failed = state.moment.as_ref().is_some_and(|moment| moment.failure().is_some());
            let measure = |(&value, &loses_period): (&f64, &bool)| {
                parts(if loses_period && state.is_over { f64::NAN } else { value })
            };
            let measures = state.measures.iter().zip(&graph.loses_period).flat_map(measure);
            [!state.options.is_empty(), has_failed, state.is_cut_short]
                .map(f64::from)
                .into_iter()
                .chain(measures)
                .collect()
        })?;
        let at_start = |figure: usize| expected(&graph.start, |state| figures[state][figure]);
        let mut sums: Vec<_> = (0..graph.loses_period.len())
            .map(|at| [3 + 2 * at, 4 + 2 * at].map(at_start))
            .collect();
        let mut values = values_in_the_end(graph, &chain);
        if graph.loses_period.contains(&true) {
            add_endings_by_period(graph, &chain, &mut sums, &mut values)?;
        }
        let exact = |([sum, defined], values): ([f64; 2], Values)| Exact {
            value: sum / defined,
            defined: defined.min(1.0),
            is_certain: values != Values::Several,
        };
        Ok(Self {
            measures: sums.into_iter().zip(values).map(exact).collect(),
            cut_short: at_start(2).min(1.0),
            never_ends: at_start(0).min(1.0),
            fails: at_start(1),
        })
    }
}

/// What a measure can come to. Chances cannot tell, since they round and underflow.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    None,
    One(f64),
    /// Or else not every ending has been followed.
    Several,
}

impl Values {
    fn add(&mut self, value: f64) {
        *self = match *self {
            known if !value.is_finite() || known == Self::One(value) => known,
            Self::None => Self::One(value),
            _ => Self::Several,
        };
    }
}

fn values_in_the_end(graph: &Graph, chain: &Chain) -> Vec<Values> {
    let mut values = vec![Values::None; graph.loses_period.len()];
    let (is_reached, is_final) = (chain.reached_from(&graph.start), chain.final_states());
    for (_, state) in
        graph.states.iter().enumerate().filter(|it| is_reached[it.0] && is_final[it.0])
    {
        if state.is_unexplored() {
            return vec![Values::Several; values.len()];
        }
        for (at, values) in values.iter_mut().enumerate() {
            if !(graph.loses_period[at] && state.is_over) {
                values.add(state.measures[at]);
            }
        }
    }
    values
}

/// Measures that read the period are worked out for each period in which the game can end.
fn add_endings_by_period(
    graph: &Graph,
    chain: &Chain,
    sums: &mut [[f64; 2]],
    values: &mut [Values],
) -> Result<(), TooMany> {
    let (mut chances, is_final) = (graph.starting_chances(), chain.final_states());
    let over = graph.states.iter().enumerate().filter(|(_, state)| state.is_over);
    let mut endings: Vec<_> =
        over.filter_map(|(at, state)| Some((at, state.moment.clone()?))).collect();
    let steps: usize =
        chain.rows.iter().map(|row| row.len() + 1).sum::<usize>() + 100 * endings.len();
    for picked in (0_u32..).take(usize::try_from(MOST_STEPS / steps as u64).unwrap_or(usize::MAX)) {
        for (at, moment) in endings.iter_mut().filter(|ending| chances[ending.0] > 0.0) {
            let own_period = *moment.period();
            *moment.period() = picked.saturating_sub(1) + own_period;
            for (measure, sum) in
                sums.iter_mut().enumerate().filter(|(at, _)| graph.loses_period[*at])
            {
                let value = moment.measure(&graph.scenario.measures[measure]);
                super::linear::add(sum, &parts(value), chances[*at]);
                values[measure].add(value);
            }
            *moment.period() = own_period;
        }
        chances
            .iter_mut()
            .zip(&is_final)
            .for_each(|(chance, &is_final)| *chance *= f64::from(!is_final));
        let left: f64 = chances.iter().sum();
        if left * f64::from(picked + 1).powi(2) < NEGLIGIBLE {
            let unfollowed =
                values.iter_mut().zip(&graph.loses_period).filter(|it| *it.1 && left > 0.0);
            unfollowed.for_each(|(values, _)| *values = Values::Several);
            return Ok(());
        }
        chances = chain.step(&chances);
    }
    Err(TooMany)
}
