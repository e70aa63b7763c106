//! What a search has learnt of each choice, by UCB1 among the actions that were legal.

use hashbrown::HashMap;
use smallvec::SmallVec;

/// How much a choice that has seldom been tried is favoured, as a multiple of the spread of its player's goal.
const CURIOSITY: f64 = 1.4;
/// A goal that is nearly always the same is taken to spread over this share of its range.
const LEAST_SPREAD: f64 = 0.2;

#[derive(Clone, Copy, Default)]
pub struct Edge {
    digest: u64,
    pub visits: u32,
    /// How often its node was reached with this action legal.
    offered: u32,
    total: f64,
    squares: f64,
}

impl Edge {
    fn add(&mut self, goal: f64) {
        self.visits += 1;
        self.total += goal;
        self.squares += goal * goal;
    }

    pub fn mean(&self) -> f64 {
        self.total / f64::from(self.visits)
    }

    /// The sum of the squared distances of its results from their mean.
    pub fn scatter(&self) -> f64 {
        (self.squares - self.total * self.mean()).max(0.0)
    }
}

#[derive(Clone, Copy, Default)]
struct Results {
    all: Edge,
    range: Option<[f64; 2]>,
}

impl Results {
    fn add(&mut self, goal: f64) {
        self.all.add(goal);
        self.range =
            Some(self.range.map_or([goal; 2], |[low, high]| [low.min(goal), high.max(goal)]));
    }

    fn spread(&self) -> f64 {
        let Some([low, high]) = self.range else { return 0.0 };
        (self.all.scatter() / f64::from(self.all.visits)).sqrt().max(LEAST_SPREAD * (high - low))
    }
}

#[derive(Default)]
struct Node {
    visits: u32,
    edges: Vec<Edge>,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    by_key: HashMap<u64, usize>,
    /// The seat, the node and the edge of each choice of the playout in hand.
    path: Vec<(usize, usize, usize)>,
    /// What each seat's goal has come to.
    results: Vec<Results>,
    logarithms: Vec<f64>,
}

impl Tree {
    /// The node with this key, and whether it is new.
    pub fn node(&mut self, key: u64) -> (usize, bool) {
        let fresh = self.nodes.len();
        let node = *self.by_key.entry(key).or_insert(fresh);
        self.nodes.resize_with(fresh.max(node + 1), Node::default);
        (node, node == fresh)
    }

    pub fn visits(&self, node: usize) -> u32 {
        self.nodes[node].visits
    }

    /// The edge of the action at some place among a node's choices. They mostly come in the same order.
    fn edge_of(&mut self, node: usize, place: usize, digest: u64) -> usize {
        let edges = &mut self.nodes[node].edges;
        let found = edges.get(place).filter(|it| it.digest == digest).map(|_| place);
        found.or_else(|| edges.iter().position(|it| it.digest == digest)).unwrap_or_else(|| {
            edges.push(Edge { digest, ..Edge::default() });
            edges.len() - 1
        })
    }

    pub fn edge(&mut self, node: usize, place: usize, digest: u64) -> Edge {
        let edge = self.edge_of(node, place, digest);
        self.nodes[node].edges[edge]
    }

    /// The system's own logarithm may differ in its last digit, and a choice must be the same everywhere.
    fn logarithm(&mut self, of: u32) -> f64 {
        for next in self.logarithms.len()..=of as usize {
            let step = 1.0 / (next as f64 - 0.5);
            self.logarithms.push(if next < 2 {
                0.0
            } else {
                self.logarithms[next - 1] + step * (1.0 + step * step / 12.0)
            });
        }
        self.logarithms[of as usize]
    }

    /// Chooses by the first of these nodes, and notes the choice in all. `lot` breaks ties.
    pub fn choose(&mut self, seat: usize, nodes: &[usize], digests: &[u64], lot: u64) -> usize {
        let edges = |tree: &mut Self, node| -> SmallVec<[usize; 16]> {
            digests
                .iter()
                .enumerate()
                .map(|(place, &digest)| tree.edge_of(node, place, digest))
                .collect()
        };
        let (first, spread) =
            (edges(self, nodes[0]), self.results.get(seat).map_or(0.0, Results::spread));
        let (mut chosen, mut best) = (0, f64::NEG_INFINITY);
        let start = (((lot >> 40) * digests.len() as u64) >> 24) as usize;
        for place in (start..digests.len()).chain(0..start) {
            let edge = self.nodes[nodes[0]].edges[first[place]];
            let bonus = CURIOSITY
                * spread.max(f64::MIN_POSITIVE.sqrt())
                * (self.logarithm(edge.offered) / f64::from(edge.visits)).sqrt();
            let score = if edge.visits == 0 { f64::INFINITY } else { edge.mean() + bonus };
            let is_fewer =
                score == best && edge.visits < self.nodes[nodes[0]].edges[first[chosen]].visits;
            if score > best || is_fewer {
                (chosen, best) = (place, score);
            }
        }
        for &node in nodes {
            let edges = if node == nodes[0] { first.clone() } else { edges(self, node) };
            edges.iter().for_each(|&edge| self.nodes[node].edges[edge].offered += 1);
            self.path.push((seat, node, edges[chosen]));
        }
        chosen
    }

    /// The playout has ended, and each player who chose in it learns what their goal came to.
    pub fn learn(&mut self, mut goal_of: impl FnMut(usize) -> f64) {
        let mut goals = SmallVec::<[(usize, f64); 8]>::new();
        for (seat, node, edge) in self.path.drain(..) {
            let goal = goals.iter().find(|it| it.0 == seat).map(|it| it.1).unwrap_or_else(|| {
                self.results.resize(self.results.len().max(seat + 1), Results::default());
                // A goal that has no value is as bad as any.
                let worst = self.results[seat].range.map_or(0.0, |range| range[0]);
                let goal = Some(goal_of(seat)).filter(|it| it.is_finite()).unwrap_or(worst);
                self.results[seat].add(goal);
                goals.push((seat, goal));
                goal
            });
            let Node { visits, edges } = &mut self.nodes[node];
            *visits += 1;
            edges[edge].add(goal);
        }
    }
}
