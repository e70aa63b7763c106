//! A game as nodes, each with what the solved players can do there and what can follow.
//!
//! A *point* is a choice that one side has to make, as they know it. A node has one for each side with a
//! say. With secrets it has all those from one moment at which both know the same to the next.

use std::ops::Range;

use sconce_world::Shelf;

/// The choice that stands for having made none.
pub const NO_CHOICE: u32 = 0;

/// For each choice, the chance that its side makes it and all of its own that lead to it in its node.
pub type Mix = Vec<f64>;

#[derive(Clone, Copy)]
struct Node {
    first_row: u32,
    first_point: u32,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub side: u8,
    /// The last choice of that side before it in its node.
    pub after: u32,
    first_choice: u32,
}

/// What can follow a node, if each side's last choice in it is this one.
#[derive(Clone, Copy)]
pub struct Row {
    pub choices: [u32; 2],
    first_edge: u32,
    first_chance: u32,
}

/// Each list ends with an entry that is still being filled. The game starts at node 0.
pub struct Graph {
    nodes: Vec<Node>,
    pub points: Vec<Point>,
    pub rows: Vec<Row>,
    pub targets: Vec<u32>,
    /// Many rows have the same chances, which are kept once.
    chances: Vec<f64>,
    known_chances: (Shelf, Vec<u32>, Vec<u8>),
    /// For each choice.
    pub labels: Vec<u32>,
    /// How many nodes there are. Those that have not been filled have no rows.
    pub size: usize,
    /// Where secrets have been unfolded: a stop for each node, and the periods that open within each row.
    pub stops: Vec<u32>,
    pub periods: Vec<u32>,
}

impl Graph {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node { first_row: 0, first_point: 0 }],
            points: vec![Point { side: 0, after: NO_CHOICE, first_choice: 1 }],
            rows: vec![Row { choices: [NO_CHOICE; 2], first_edge: 0, first_chance: 0 }],
            targets: Vec::new(),
            chances: Vec::new(),
            known_chances: Default::default(),
            labels: vec![0],
            size: 1,
            stops: Vec::new(),
            periods: Vec::new(),
        }
    }

    /// Adds a point to the node that is being filled, and returns its choices.
    pub fn add_point(
        &mut self,
        side: usize,
        after: u32,
        labels: impl Iterator<Item = u32>,
    ) -> Range<u32> {
        let first_choice = self.labels.len() as u32;
        self.labels.extend(labels);
        self.points.pop();
        self.points.extend([first_choice, self.labels.len() as u32].map(|first_choice| Point {
            side: side as u8,
            after,
            first_choice,
        }));
        first_choice..self.labels.len() as u32
    }

    pub fn add_row(&mut self, choices: [u32; 2], edges: impl Iterator<Item = (u32, f64)>) {
        let ((known, firsts, bytes), end) = (&mut self.known_chances, self.chances.len());
        for (to, chance) in edges {
            self.targets.push(to);
            self.chances.push(chance);
        }
        let (earlier, own) = self.chances.split_at(end);
        let mut first_chance = self.rows[self.rows.len() - 1].first_chance;
        if !earlier[first_chance as usize..].starts_with(own) {
            first_chance = end as u32;
            if own.len() <= 64 {
                bytes.clear();
                bytes.extend(own.iter().flat_map(|chance| chance.to_le_bytes()));
                match firsts.get(known.number(bytes)) {
                    Some(&first) => first_chance = first,
                    None => firsts.push(first_chance),
                }
            }
        }
        if (first_chance as usize) < end {
            self.chances.truncate(end);
        }
        let row = self.rows.last_mut().expect("one is being filled");
        (row.choices, row.first_chance) = (choices, first_chance);
        self.rows.push(Row { choices, first_edge: self.targets.len() as u32, first_chance });
    }

    pub fn finish_node(&mut self) {
        self.nodes.push(Node {
            first_row: self.rows.len() as u32 - 1,
            first_point: self.points.len() as u32 - 1,
        });
    }

    /// How many nodes have been filled.
    pub fn filled(&self) -> usize {
        self.nodes.len() - 1
    }

    pub fn stop_of(&self, node: usize) -> usize {
        self.stops.get(node).map_or(node, |&stop| stop as usize)
    }

    #[inline]
    pub fn rows_of(&self, node: usize) -> Range<usize> {
        self.nodes
            .get(node..node + 2)
            .map_or(0..0, |it| it[0].first_row as usize..it[1].first_row as usize)
    }

    #[inline]
    pub fn points_of(&self, node: usize) -> Range<usize> {
        self.nodes
            .get(node..node + 2)
            .map_or(0..0, |it| it[0].first_point as usize..it[1].first_point as usize)
    }

    /// The choices of some points.
    #[inline]
    pub fn choices_of(&self, points: Range<usize>) -> Range<usize> {
        self.points[points.start].first_choice as usize
            ..self.points[points.end].first_choice as usize
    }

    #[inline]
    pub fn choices_at(&self, point: usize) -> Range<usize> {
        self.choices_of(point..point + 1)
    }

    /// The points of one side in a node.
    #[inline]
    pub fn own_points(
        &self,
        node: usize,
        side: usize,
    ) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.points_of(node).filter(move |&point| usize::from(self.points[point].side) == side)
    }

    /// The places of a row's edges among the targets.
    #[inline]
    pub fn places_of(&self, row: usize) -> Range<usize> {
        self.rows[row].first_edge as usize..self.rows[row + 1].first_edge as usize
    }

    #[inline]
    pub fn edges(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let chances = &self.chances[self.rows[row].first_chance as usize..];
        self.targets[self.places_of(row)]
            .iter()
            .zip(chances)
            .map(|(&to, &chance)| (to as usize, chance))
    }

    #[inline]
    pub fn expected(&self, row: usize, value: impl Fn(usize) -> f64) -> f64 {
        self.edges(row).map(|(to, chance)| chance * value(to)).sum()
    }

    #[inline]
    pub fn weight(&self, row: usize, mix: &[f64]) -> f64 {
        let [first, second] = self.rows[row].choices;
        mix[first as usize] * mix[second as usize]
    }

    /// Shows `visit` each node that can follow one, with a part of its chance.
    #[inline]
    pub fn each_next(&self, node: usize, mix: &[f64], mut visit: impl FnMut(usize, f64)) {
        for row in self.rows_of(node) {
            let weight = self.weight(row, mix);
            if weight > 0.0 {
                self.edges(row).for_each(|(to, chance)| visit(to, weight * chance));
            }
        }
    }

    /// The play in which everyone always makes their first choice.
    pub fn first_choices(&self) -> Mix {
        let mut mix = vec![0.0; self.labels.len()];
        mix[NO_CHOICE as usize] = 1.0;
        let points = &self.points[..self.points.len() - 1];
        points
            .iter()
            .for_each(|point| mix[point.first_choice as usize] = mix[point.after as usize]);
        mix
    }

    /// About how many bytes it takes to keep it and to solve it.
    pub fn bytes(&self) -> u64 {
        let lists = [
            64 * self.size,
            12 * self.points.len(),
            16 * self.rows.len(),
            4 * self.targets.len(),
            16 * self.chances.len(),
            28 * self.labels.len(),
        ];
        lists.into_iter().map(|bytes| bytes as u64).sum()
    }

    /// Whether its numbers are in danger of outgrowing their 32 bits.
    pub fn is_full(&self) -> bool {
        self.targets.len().max(self.labels.len()) > i32::MAX as usize
    }
}
