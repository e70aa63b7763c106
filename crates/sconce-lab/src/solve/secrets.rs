//! Unfolds the stops of a game with secrets by what each solved player knows.
//!
//! Ways are followed together for as long as either player could take one for another. Once both know the
//! same, only the chance of each stop matters, and not how it came about. That is a node, to which the game
//! may return.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use petgraph::unionfind::UnionFind;
use sconce_world::Shelf;

use super::graph::{Graph, NO_CHOICE};
use super::stops::{Halt, Stops};
use crate::Control;
use crate::cells::interrupted;

/// Secrets are given away on ways that luck makes less likely than this, whatever is chosen.
const FAINT: f64 = 1e-13;
/// Two chances of a stop are the same if they differ by less than one of so many parts.
const PARTS_OF_A_CHANCE: f64 = (1_u64 << 42) as f64;
/// The most stops in a row without a node, and the most ways in all.
const LONGEST: u32 = 5_000;
const MOST_WAYS: u64 = 30_000_000;
const BYTES_FOR_A_WAY: u64 = 200;

/// What a player has at a point: a stop that they may be at, and the choices that they know to have been made.
#[derive(Clone, Copy)]
pub struct Sight {
    pub stop: u32,
    pub story: u32,
}

/// One more choice in a story. Story 0 is empty.
#[derive(Clone, Copy)]
pub struct Told {
    pub after: u32,
    pub side: usize,
    pub label: u32,
}

pub struct Unfolded {
    pub graph: Graph,
    /// For each point.
    pub sights: Vec<Sight>,
    pub stories: Vec<Told>,
}

/// One way from the start of a node.
#[derive(Clone, Copy)]
struct Way {
    stop: u32,
    /// A hash of all that each side knows, but for what they have learnt on the way to a question.
    known: [u64; 2],
    at_question: [u64; 2],
    choices: [u32; 2],
    /// The chance of its luck alone.
    chance: f64,
    story: u32,
}

struct Unfolding<'a> {
    stops: &'a Stops,
    sides: usize,
    done: Unfolded,
    /// The stops of each node with their chances, as a key and as they are.
    keys: Shelf,
    beliefs: Vec<(Vec<(u32, f64)>, u32)>,
    /// The first choice of each point of the node in hand, by what its side knows.
    points: HashMap<(usize, u64), u32>,
    leaves: Vec<Leaf>,
    ways_left: u64,
}

/// The choices, the periods that have opened, the next node and its chance.
type Leaf = (([u32; 2], u32, u32), f64);

fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

pub fn unfold(stops: &Stops, sides: usize, control: &Control) -> Result<Unfolded, Halt> {
    let done = Unfolded {
        graph: Graph::new(),
        sights: Vec::new(),
        stories: vec![Told { after: 0, side: 0, label: 0 }],
    };
    let (keys, beliefs, points, leaves) = Default::default();
    let ways_left = MOST_WAYS.min(stops.memory_left() / BYTES_FOR_A_WAY);
    let mut unfolding = Unfolding { stops, sides, done, keys, beliefs, points, leaves, ways_left };
    unfolding.node_for(vec![(0, 1.0)], 0);
    while unfolding.done.graph.filled() < unfolding.beliefs.len() {
        if control.is_stopped() {
            return Err(Halt::Other(interrupted()));
        }
        unfolding.fill_next().ok_or_else(|| {
            Halt::TooLarge("has too much that its players could know and remember".to_owned())
        })?;
    }
    Ok(unfolding.done)
}

impl Unfolding<'_> {
    /// The node at which the stops have these chances, which are sorted and add up to 1.
    fn node_for(&mut self, belief: Vec<(u32, f64)>, story: u32) -> u32 {
        let rounded = |&(stop, chance): &(u32, f64)| {
            [stop.into(), (chance * PARTS_OF_A_CHANCE).round() as u64]
        };
        let node = self
            .keys
            .number(&Vec::from_iter(belief.iter().flat_map(rounded).flat_map(u64::to_le_bytes)));
        if node == self.beliefs.len() {
            self.done.graph.stops.push(belief[0].0);
            self.done.graph.size = node + 1;
            let story = if belief.len() > 1 { story } else { 0 };
            self.beliefs.push((belief, story));
        }
        node as u32
    }

    fn end_at_its_stop(&mut self, way: &Way, periods: u32) {
        let node = self.node_for(vec![(way.stop, 1.0)], 0);
        self.leaves.push(((way.choices, periods, node), way.chance));
    }

    fn fill_next(&mut self) -> Option<()> {
        let (belief, story) = std::mem::take(&mut self.beliefs[self.done.graph.filled()]);
        let way = |(stop, chance)| Way {
            stop,
            known: [0; 2],
            at_question: [0; 2],
            choices: [NO_CHOICE; 2],
            chance,
            story,
        };
        let mut waiting = vec![(Vec::from_iter(belief.into_iter().map(way)), 0, 0)];
        self.points.clear();
        while let Some((ways, periods, length)) = waiting.pop() {
            for alike in groups(self.follow(ways, periods)?, self.sides) {
                let (first, whole) = (alike[0], alike.iter().map(|way| way.chance).sum::<f64>());
                if whole < FAINT || alike.iter().all(|way| way.stop == first.stop) {
                    alike.iter().for_each(|way| self.end_at_its_stop(way, periods));
                } else if alike.iter().all(|way| way.known == first.known) {
                    let node = self.node_for(
                        alike.iter().map(|way| (way.stop, way.chance / whole)).collect(),
                        first.story,
                    );
                    self.leaves.push(((first.choices, periods, node), whole));
                } else {
                    let opens = self.stops.kind(first.stop as usize).opens_period();
                    waiting.push((
                        alike,
                        periods + u32::from(opens),
                        (length < LONGEST).then_some(length + 1)?,
                    ));
                }
            }
        }
        self.leaves.sort_by_key(|leaf| leaf.0);
        self.leaves.dedup_by(|later, earlier| {
            (later.0 == earlier.0).then(|| earlier.1 += later.1).is_some()
        });
        for row in self.leaves.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)) {
            self.done.graph.add_row(row[0].0.0, row.iter().map(|&((.., to), chance)| (to, chance)));
            self.done.graph.periods.push(row[0].0.1);
        }
        self.leaves.clear();
        self.done.graph.finish_node();
        Some(())
    }

    /// Follows some ways through any questions, to the next stops at which the game goes on.
    fn follow(&mut self, mut ways: Vec<Way>, periods: u32) -> Option<Vec<Way>> {
        let (Stops { graph, learnt, .. }, mut arrived) = (self.stops, Vec::new());
        while let Some(way) = ways.pop() {
            let (stop, mut offsets) = (way.stop as usize, [0; 2]);
            for point in graph.points_of(stop) {
                offsets[usize::from(graph.points[point].side)] = self
                    .first_choice(&way, point)
                    .wrapping_sub(graph.choices_at(point).start as u32);
            }
            for row in graph.rows_of(stop) {
                let mut way = way;
                for (side, choice) in
                    graph.rows[row].choices.into_iter().enumerate().filter(|it| it.1 != NO_CHOICE)
                {
                    way.choices[side] = choice.wrapping_add(offsets[side]);
                    way.known[side] = hash(way.choices[side]);
                    self.done.stories.push(Told {
                        after: way.story,
                        side,
                        label: graph.labels[choice as usize],
                    });
                    way.story = self.done.stories.len() as u32 - 1;
                }
                for ((to, chance), learnt) in graph.edges(row).zip(&learnt[graph.places_of(row)]) {
                    self.ways_left = self.ways_left.checked_sub(1)?;
                    let way = Way {
                        stop: to as u32,
                        chance: way.chance * chance,
                        at_question: [0; 2],
                        ..way
                    };
                    match self.stops.kind(to) {
                        _ if graph.rows_of(to).is_empty() => self.end_at_its_stop(&way, periods),
                        kind if kind.is_question() => {
                            ways.push(Way { at_question: *learnt, ..way })
                        }
                        _ => arrived.push(Way {
                            known: [0, 1].map(|side| hash((way.known[side], learnt[side]))),
                            ..way
                        }),
                    }
                }
            }
        }
        Some(arrived)
    }

    /// The first choice of the point that a way has come to. A player knows which choices they have.
    fn first_choice(&mut self, way: &Way, point: usize) -> u32 {
        let (graph, done) = (&self.stops.graph, &mut self.done);
        let (side, labels) =
            (usize::from(graph.points[point].side), &graph.labels[graph.choices_at(point)]);
        *self
            .points
            .entry((side, hash((way.known[side], way.at_question[side], labels))))
            .or_insert_with(|| {
                done.sights.push(Sight { stop: way.stop, story: way.story });
                done.graph.add_point(side, way.choices[side], labels.iter().copied()).start
            })
    }
}

/// Merges the ways that nothing tells apart, and groups those that someone cannot, each by its stops.
fn groups(mut ways: Vec<Way>, sides: usize) -> Vec<Vec<Way>> {
    let mut places = HashMap::new();
    let mut merged = Vec::<Way>::new();
    ways.sort_by_key(|way| way.stop);
    for way in ways {
        let place = *places.entry((way.stop, way.known)).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(same) => same.chance += way.chance,
            None => merged.push(way),
        }
    }
    let (mut sets, mut firsts) = (UnionFind::<usize>::new(merged.len()), HashMap::new());
    for (at, way) in merged.iter().enumerate() {
        for side in 0..sides {
            sets.union(at, *firsts.entry((side, way.known[side])).or_insert(at));
        }
    }
    let (mut groups, mut numbers) = (Vec::<Vec<Way>>::new(), HashMap::new());
    for (at, way) in merged.into_iter().enumerate() {
        let number = *numbers.entry(sets.find_mut(at)).or_insert(groups.len());
        match groups.get_mut(number) {
            Some(group) => group.push(way),
            None => groups.push(vec![way]),
        }
    }
    groups
}
