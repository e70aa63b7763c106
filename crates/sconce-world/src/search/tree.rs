//! What a search has learnt of each choice, and which action it tries next.

use hashbrown::HashMap;
use smallvec::SmallVec;

/// How far above its mean an action could well be, in standard errors.
const CURIOSITY: f64 = 1.4;
/// Each action is taken to have had so many more results, which scatter over all the range of its player's goal.
const DOUBT: f64 = 2.0;
/// At the root, one part in so many of the playouts is shared equally among the actions.
const EQUAL_PART: u64 = 3;
/// Elsewhere a bad try lowers the means above it, so each action is owed only the square root of one part in so many.
const INNER_PART: u64 = 16;

/// The node of the choice that is searched for.
pub const ROOT: usize = 0;

/// What an action leads to, where nothing is secret.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Next {
    #[default]
    Unknown,
    /// Luck has a say in it, or picks that are made together.
    Uncertain,
    Node(u32),
    /// With the best play it comes to the ending with this number.
    Ending(u32),
}

#[derive(Clone, Copy, Default)]
pub struct Edge {
    digest: u64,
    pub visits: u32,
    /// How often its node was reached with this action legal.
    offered: u32,
    pub mean: f64,
    /// The sum of the squared distances of its results from their mean.
    pub scatter: f64,
    /// Turns that sum into the variance of the mean.
    weight: f64,
    pub next: Next,
}

impl Edge {
    fn add(&mut self, goal: f64) {
        self.visits += 1;
        let (visits, distance) = (f64::from(self.visits), goal - self.mean);
        self.mean += distance / visits;
        self.scatter += distance * (goal - self.mean);
        self.weight = 1.0 / (visits * (visits + DOUBT));
    }
}

#[derive(Default)]
pub struct Node {
    seat: usize,
    pub visits: u32,
    pub edges: Vec<Edge>,
    /// The ending that the best play comes to, once that is proven.
    ending: Option<u32>,
}

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    by_key: HashMap<u64, usize>,
    /// The node and the edge of each choice of the playout in hand.
    pub path: Vec<(usize, usize)>,
    /// For each seat: the least and the most that its goal has come to, and the most that it can.
    ranges: Vec<[f64; 2]>,
    tops: Vec<f64>,
    /// Each ending has the goal of every seat.
    endings: Vec<f64>,
    logarithms: Vec<f64>,
}

impl Tree {
    /// Leaves only a root, at which this seat chooses. `tops` has the most that each seat's goal can be.
    pub fn clear(&mut self, seat: usize, tops: impl Iterator<Item = f64>) {
        self.nodes.clear();
        self.nodes.push(Node { seat, ..Node::default() });
        self.by_key.clear();
        self.path.clear();
        self.endings.clear();
        self.tops = tops.collect();
        self.ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; self.tops.len()];
    }

    /// The node with this key, at which this seat chooses, and whether it is new.
    pub fn node(&mut self, key: u64, seat: usize) -> (usize, bool) {
        let fresh = self.nodes.len();
        let node = *self.by_key.entry(key).or_insert(fresh);
        if node == fresh {
            self.nodes.push(Node { seat, ..Node::default() });
        }
        (node, node == fresh)
    }

    /// Finds the edge of each action that has one of these digests. They mostly come in the same order.
    pub fn find_edges(&mut self, node: usize, digests: &[u64], found: &mut Vec<usize>) {
        let edges = &mut self.nodes[node].edges;
        let edge_of = |(place, &digest): (usize, &u64)| {
            let usual = edges.get(place).filter(|it| it.digest == digest).map(|_| place);
            usual.or_else(|| edges.iter().position(|it| it.digest == digest)).unwrap_or_else(|| {
                edges.push(Edge { digest, ..Edge::default() });
                edges.len() - 1
            })
        };
        found.clear();
        found.extend(digests.iter().enumerate().map(edge_of));
    }

    /// The system's own logarithm may differ in its last digit, and a choice must be the same everywhere.
    fn extend_logarithms(&mut self, most: u32) {
        for next in self.logarithms.len()..=most as usize {
            let step = 1.0 / (next as f64 - 0.5);
            self.logarithms.push(if next < 2 {
                0.0
            } else {
                self.logarithms[next - 1] + step * (1.0 + step * step / 12.0)
            });
        }
    }

    /// The place of the action to try next, among so many whose edges `edge_at` gives. `lot` breaks ties.
    ///
    /// It is the one whose mean could well be the highest, given how its own results scatter. That says
    /// nothing of a rare result that has yet to be seen, so every action is also owed some tries.
    #[inline]
    pub fn best(
        &mut self,
        node: usize,
        (count, edge_at): (usize, impl Fn(usize) -> usize),
        lot: u64,
    ) -> usize {
        self.extend_logarithms(self.nodes[node].visits);
        let Node { seat, ref edges, .. } = self.nodes[node];
        let [low, high] = self.ranges[seat];
        let doubt = DOUBT * ((high - low).max(0.0) / 2.0).powi(2);
        let (mut chosen, mut best) = (0, (f64::NEG_INFINITY, 0));
        let start = (((lot >> 40) * count as u64) >> 24) as usize;
        for place in (start..count).chain(0..start) {
            let edge = &edges[edge_at(place)];
            let visits = u64::from(edge.visits);
            let owed =
                visits * if node == ROOT { EQUAL_PART * count as u64 } else { INNER_PART * visits };
            let score = match edge.next {
                Next::Ending(ending) => self.goal_in(ending, seat),
                _ if owed <= edge.offered.into() => f64::INFINITY,
                _ => {
                    let variance = (edge.scatter + doubt) * edge.weight;
                    edge.mean
                        + CURIOSITY * (self.logarithms[edge.offered as usize] * variance).sqrt()
                }
            };
            if score > best.0 || (score == best.0 && visits < best.1) {
                (chosen, best) = (place, (score, visits));
            }
        }
        chosen
    }

    /// The playout in hand takes the action at this place.
    #[inline]
    pub fn take(
        &mut self,
        node: usize,
        (count, edge_at): (usize, impl Fn(usize) -> usize),
        place: usize,
    ) {
        let Node { visits, edges, .. } = &mut self.nodes[node];
        *visits += 1;
        for edge in (0..count).map(&edge_at) {
            edges[edge].offered = (edges[edge].offered + 1).min(*visits);
        }
        self.path.push((node, edge_at(place)));
    }

    /// The edge that the playout in hand has taken last.
    pub fn last_edge(&mut self) -> &mut Edge {
        let (node, edge) = self.path[self.path.len() - 1];
        &mut self.nodes[node].edges[edge]
    }

    /// What that leads to. Its node may have been proven by way of another edge.
    pub fn next(&mut self) -> Next {
        if let Next::Node(node) = self.last_edge().next
            && let Some(ending) = self.nodes[node as usize].ending
        {
            self.last_edge().next = Next::Ending(ending);
        }
        self.last_edge().next
    }

    pub fn goal_in(&self, ending: u32, seat: usize) -> f64 {
        self.endings[ending as usize * self.tops.len() + seat]
    }

    /// A goal that has no value is as bad as any.
    fn or_worst(&self, seat: usize, goal: f64) -> f64 {
        [goal, self.ranges[seat][0]].into_iter().find(|it| it.is_finite()).unwrap_or(0.0)
    }

    /// The last edge has ended the game for certain.
    pub fn add_ending(&mut self, goal_of: impl Fn(usize) -> f64) -> u32 {
        let ending = (self.endings.len() / self.tops.len()) as u32;
        for seat in 0..self.tops.len() {
            self.endings.push(self.or_worst(seat, goal_of(seat)));
        }
        self.last_edge().next = Next::Ending(ending);
        ending
    }

    /// The playout has come to a certain ending. A choice is proven once all its actions are, or one that
    /// nothing could better.
    pub fn learn_ending(&mut self, ending: u32) {
        for at in (0..self.path.len()).rev() {
            let Node { seat, ref edges, .. } = self.nodes[self.path[at].0];
            let proven = edges.iter().filter_map(|edge| match edge.next {
                Next::Ending(ending) => Some((self.goal_in(ending, seat), ending)),
                _ => None,
            });
            let is_whole = proven.clone().count() == edges.len();
            let best = proven.max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, best)) = best.filter(|it| is_whole || it.0 >= self.tops[seat]) else {
                break;
            };
            self.nodes[self.path[at].0].ending = Some(best);
            if let Some(&(node, edge)) = self.path[..at].last() {
                self.nodes[node].edges[edge].next = Next::Ending(best);
            }
        }
        self.learn(|tree, seat| tree.goal_in(ending, seat));
    }

    /// The playout has ended, and each player who chose in it learns what their goal came to.
    pub fn learn(&mut self, goal_of: impl Fn(&Self, usize) -> f64) {
        let mut goals = SmallVec::<[(usize, f64); 8]>::new();
        while let Some((node, edge)) = self.path.pop() {
            let seat = self.nodes[node].seat;
            let goal = goals.iter().find(|it| it.0 == seat).map(|it| it.1).unwrap_or_else(|| {
                let goal = self.or_worst(seat, goal_of(self, seat));
                let [low, high] = &mut self.ranges[seat];
                (*low, *high) = (low.min(goal), high.max(goal));
                goals.push((seat, goal));
                goal
            });
            self.nodes[node].edges[edge].add(goal);
        }
    }

    /// The place of the root's action to take, among some that have been tried. It is the one that was
    /// tried most often, unless another is proven to be better.
    pub fn choice(&self, edges: &[(usize, Edge)]) -> Option<usize> {
        let seat = self.nodes[ROOT].seat;
        let best = |are_proven: bool| {
            let alike = (0..edges.len())
                .map(|at| (at, &edges[at].1))
                .filter(|it| matches!(it.1.next, Next::Ending(_)) == are_proven);
            let rank = |edge: &Edge| {
                (if are_proven { self.hope(edge) } else { edge.visits.into() }, edge.mean)
            };
            alike.reduce(|best, it| if rank(it.1) > rank(best.1) { it } else { best })
        };
        match (best(true), best(false)) {
            (Some(proven), Some(open)) => {
                let is_better = self.hope(proven.1) > open.1.mean;
                Some(
                    if is_better || self.hope(proven.1) >= self.tops[seat] { proven } else { open }
                        .0,
                )
            }
            (proven, open) => proven.or(open).map(|it| it.0),
        }
    }

    /// What the searching player expects of an action of the root.
    pub fn hope(&self, edge: &Edge) -> f64 {
        match edge.next {
            Next::Ending(ending) => self.goal_in(ending, self.nodes[ROOT].seat),
            _ => edge.mean,
        }
    }
}
