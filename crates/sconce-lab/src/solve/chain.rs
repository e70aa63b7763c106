//! A Markov chain: the nodes of a game under one way of playing it.

use std::ops::Range;

use sconce_world::TooMany;

use super::graph::Graph;
use super::linear::Equations;

/// The sets of nodes that can all reach one another, each after all those that it leads to. Within one, too,
/// a node comes after most of those that it leads to.
#[derive(Default)]
pub struct Classes {
    nodes: Vec<u32>,
    ends: Vec<u32>,
}

impl Classes {
    /// Of all that can follow the `roots`, under a play or under any. It is Pearce's form of Tarjan's search.
    pub fn of(graph: &Graph, mix: Option<&[f64]>, roots: Range<usize>) -> Self {
        const DONE: u32 = u32::MAX;
        struct Visit {
            node: usize,
            rank: u32,
            rows: Range<usize>,
            places: Range<usize>,
        }
        let (mut classes, mut ranks, mut count) = (Self::default(), vec![0; graph.size], 0);
        let (mut path, mut finished) = (Vec::<Visit>::new(), Vec::<u32>::new());
        for root in roots {
            let mut next = (ranks[root] == 0).then_some(root);
            loop {
                if let Some(node) = next.take() {
                    count += 1;
                    ranks[node] = count;
                    path.push(Visit { node, rank: count, rows: graph.rows_of(node), places: 0..0 });
                }
                let Some(visit) = path.last_mut() else { break };
                while next.is_none() {
                    match visit.places.clone().next().map(|place| graph.targets[place] as usize) {
                        Some(to) if ranks[to] == 0 => next = Some(to),
                        Some(to) => {
                            (ranks[visit.node], visit.places.start) =
                                (ranks[visit.node].min(ranks[to]), visit.places.start + 1)
                        }
                        None => match visit
                            .rows
                            .find(|&row| mix.is_none_or(|mix| graph.weight(row, mix) > 0.0))
                        {
                            Some(row) => visit.places = graph.places_of(row),
                            None => break,
                        },
                    }
                }
                let Some(Visit { node, rank, .. }) = path.pop_if(|_| next.is_none()) else {
                    continue;
                };
                finished.push(node as u32);
                if ranks[node] == rank {
                    let first = finished
                        .iter()
                        .rposition(|&it| ranks[it as usize] < rank)
                        .map_or(0, |at| at + 1);
                    classes
                        .nodes
                        .extend(finished.drain(first..).inspect(|&it| ranks[it as usize] = DONE));
                    classes.ends.push(classes.nodes.len() as u32);
                }
            }
        }
        classes
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        (0..self.ends.len()).map(|at| {
            &self.nodes
                [at.checked_sub(1).map_or(0, |it| self.ends[it]) as usize..self.ends[at] as usize]
        })
    }
}

/// Writes the equations of some nodes.
struct Writer<'a> {
    graph: &'a Graph,
    mix: &'a [f64],
    /// One more than each node's place among those in hand, or 0.
    places: Vec<u32>,
    equations: Equations,
}

impl<'a> Writer<'a> {
    fn new(graph: &'a Graph, mix: &'a [f64]) -> Self {
        Self { graph, mix, places: vec![0; graph.size], equations: Equations::default() }
    }

    /// Shows `leave` each way out of the nodes, after the place of the one that it is from. Tells whether there is any.
    fn write(&mut self, nodes: &[u32], mut leave: impl FnMut(usize, usize, f64)) -> bool {
        let mut is_left = false;
        self.equations.clear();
        nodes.iter().zip(1..).for_each(|(&node, place)| self.places[node as usize] = place);
        for (at, &node) in nodes.iter().enumerate() {
            let mut leaves = 0.0;
            self.graph.each_next(node as usize, self.mix, |to, chance| {
                match (self.places[to] as usize).checked_sub(1) {
                    Some(place) if place == at => {}
                    Some(place) => self.equations.link(place, chance),
                    None => {
                        (leaves, is_left) = (leaves + chance, true);
                        leave(at, to, chance);
                    }
                }
            });
            self.equations.finish_node(leaves);
        }
        nodes.iter().for_each(|&node| self.places[node as usize] = 0);
        is_left
    }
}

/// Works out the value of each node that has rows from those of the others. To go round for ever is worth 0.
pub fn fill_values(graph: &Graph, mix: &[f64], values: &mut [f64]) -> Result<(), TooMany> {
    let (mut writer, mut own) = (Writer::new(graph, mix), Vec::new());
    for class in Classes::of(graph, Some(mix), 0..graph.size).iter() {
        if let &[only] = class {
            let (node, mut sum, mut moves) = (only as usize, 0.0, 0.0);
            graph.each_next(node, mix, |to, chance| {
                if to != node {
                    (sum, moves) = (sum + chance * values[to], moves + chance);
                }
            });
            if !graph.rows_of(node).is_empty() {
                values[node] = if moves > 0.0 { sum / moves } else { 0.0 };
            }
            continue;
        }
        own.clear();
        own.resize(class.len(), 0.0);
        if writer.write(class, |at, to, chance| own[at] += chance * values[to]) {
            writer.equations.values(&mut own)?;
        }
        class.iter().zip(&own).for_each(|(&node, &value)| values[node as usize] = value);
    }
    Ok(())
}

/// Where a game goes from its start.
pub struct Course {
    /// How often it is in each node that it leaves again. For a final node it is the chance of ending there.
    pub visits: Vec<f64>,
    /// The nodes that it can end in or go round in for good, with however small a chance.
    pub finals: Vec<u32>,
}

impl Course {
    /// Where it goes round for ever, the chance of that is shared by how often it is in each node.
    pub fn of(graph: &Graph, mix: &[f64]) -> Result<Self, TooMany> {
        let (mut visits, mut finals) = (vec![0.0; graph.size], Vec::new());
        let (mut writer, mut own, mut exits) = (Writer::new(graph, mix), Vec::new(), Vec::new());
        visits[0] = 1.0;
        for class in Classes::of(graph, Some(mix), 0..1).iter().rev() {
            if let &[only] = class {
                let (node, mut moves) = (only as usize, 0.0);
                graph.each_next(node, mix, |to, chance| moves += chance * f64::from(to != node));
                finals.extend((moves == 0.0).then_some(only));
                let often = if moves > 0.0 { visits[node] / moves } else { visits[node] };
                graph.each_next(node, mix, |to, chance| visits[to] += often * chance);
                visits[node] = often;
                continue;
            }
            own.clear();
            own.extend(class.iter().map(|&node| visits[node as usize]));
            if writer.write(class, |at, to, chance| exits.push((at, to, chance))) {
                writer.equations.visits(&mut own)?;
                exits.drain(..).for_each(|(at, to, chance)| visits[to] += own[at] * chance);
            } else {
                finals.extend(class);
                share_out(&mut writer, class, &mut own)?;
            }
            class.iter().zip(&own).for_each(|(&node, &often)| visits[node as usize] = often);
        }
        finals.sort_unstable();
        Ok(Self { visits, finals })
    }
}

/// Shares the chances of arriving in a class that is never left by one trip from its last node back to it.
fn share_out(writer: &mut Writer, class: &[u32], chances: &mut [f64]) -> Result<(), TooMany> {
    let (&last, others) = class.split_last().expect("a class has nodes");
    let (whole, places) = (
        chances.iter().sum::<f64>(),
        std::collections::HashMap::<_, _>::from_iter(others.iter().zip(0..)),
    );
    chances.fill(0.0);
    writer.graph.each_next(last as usize, writer.mix, |to, chance| {
        places.get(&(to as u32)).into_iter().for_each(|&at: &usize| chances[at] += chance)
    });
    writer.write(others, |_, _, _| {});
    writer.equations.visits(&mut chances[..others.len()])?;
    chances[others.len()] = 1.0;
    let trip: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|often| *often *= whole / trip);
    Ok(())
}

/// No less than the highest mean of the `weights` of the last node that any play can bring about, if that is
/// tiny. Choices are taken as if both sides worked together for it.
pub fn most_reached(graph: &Graph, weights: &[f64]) -> f64 {
    const MOST_SWEEPS: usize = 1_000;
    let mut values = weights.to_vec();
    for class in
        Classes::of(graph, None, 0..1).iter().filter(|it| !graph.rows_of(it[0] as usize).is_empty())
    {
        let is_settled = (0..MOST_SWEEPS).any(|_| {
            let mut is_settled = true;
            for node in class.iter().map(|&node| node as usize) {
                let value = graph
                    .rows_of(node)
                    .map(|row| graph.expected(row, |to| values[to]))
                    .fold(0.0, f64::max);
                is_settled &= value <= std::mem::replace(&mut values[node], value) * (1.0 + 1e-9);
            }
            is_settled
        });
        if !is_settled {
            return f64::INFINITY;
        }
    }
    values[0]
}
