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
}

#[derive(Clone, Debug)]
pub struct Odds {
    pub measures: Vec<Exact>,
    pub never_ends: f64,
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
            [!state.options.is_empty(), has_failed]
                .map(f64::from)
                .into_iter()
                .chain(measures)
                .collect()
        })?;
        let at_start = |figure: usize| expected(&graph.start, |state| figures[state][figure]);
        let mut sums: Vec<_> =
            (1..=graph.loses_period.len()).map(|at| [2 * at, 2 * at + 1].map(at_start)).collect();
        if graph.loses_period.contains(&true) {
            add_endings_by_period(graph, &chain, &mut sums)?;
        }
        let exact =
            |[sum, defined]: [f64; 2]| Exact { value: sum / defined, defined: defined.min(1.0) };
        Ok(Self {
            measures: sums.into_iter().map(exact).collect(),
            never_ends: at_start(0).min(1.0),
            fails: at_start(1),
        })
    }
}

/// Measures that read the period are worked out for each period in which the game can end.
fn add_endings_by_period(
    graph: &Graph,
    chain: &Chain,
    sums: &mut [[f64; 2]],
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
                super::linear::add(
                    sum,
                    &parts(moment.measure(&graph.scenario.measures[measure])),
                    chances[*at],
                );
            }
            *moment.period() = own_period;
        }
        chances
            .iter_mut()
            .zip(&is_final)
            .for_each(|(chance, &is_final)| *chance *= f64::from(!is_final));
        if chances.iter().sum::<f64>() * f64::from(picked + 1).powi(2) < NEGLIGIBLE {
            return Ok(());
        }
        chances = chain.step(&chances);
    }
    Err(TooMany)
}
