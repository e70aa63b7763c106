//! The part of a tree that follows from its root with no luck and no secret.
//!
//! A node there is one whole game. So a playout need not play its way to the node, two ways to one game
//! share it, and what comes of it can be proven.

use std::collections::VecDeque;

use super::tree::{Edge, Next, ROOT, Tree};
use crate::clauses::views::mix;
use crate::engine::snapshot::Snapshot;
use crate::machine::scratch::{PLAYOUT, playout};
use crate::machine::*;
use crate::state::*;

/// Games are kept up to so many words in all. A later node is reached from an earlier one.
const MOST_WORDS: usize = 2 << 20;

#[derive(Default)]
pub struct Certain {
    /// The first so many are `used`. The others only keep their memory for the next search.
    games: Vec<Snapshot>,
    used: usize,
    /// For each node that has one, its place among the games.
    places: Vec<Option<u32>>,
    /// The choices with which the playout in hand begins.
    pub to_make: VecDeque<usize>,
    /// Whether it has yet to see what its last edge leads to.
    pub is_open: bool,
}

/// How a playout goes on once it has left the nodes that are known.
pub enum Onward {
    Take(usize),
    ByLot,
    Uncertain,
}

impl Certain {
    pub fn clear(&mut self) {
        self.used = 0;
        self.places.clear();
    }

    /// Chooses an action at a node whose edges are its actions in order.
    #[inline]
    pub fn choose(tree: &mut Tree, node: usize, lot: u64) -> usize {
        let offer = (tree.nodes[node].edges.len(), |place| place);
        let place = tree.best(node, offer, lot);
        tree.take(node, offer, place);
        place
    }

    /// Goes down from an action of the root for as long as it is known what comes next. Gives the last
    /// game on the way that is kept, or else the ending if that is known too.
    pub fn descend(
        &mut self,
        tree: &mut Tree,
        mut place: usize,
        mut lot: u64,
    ) -> Result<Option<&Snapshot>, u32> {
        let mut from = None;
        self.to_make.clear();
        loop {
            self.to_make.push_back(place);
            let node = match tree.next() {
                Next::Node(node) => node as usize,
                Next::Ending(ending) => return Err(ending),
                next => {
                    self.is_open = next == Next::Unknown;
                    return Ok(from.map(|it: u32| &self.games[it as usize]));
                }
            };
            if let Some(&kept @ Some(_)) = self.places.get(node) {
                from = kept;
                self.to_make.clear();
            }
            lot = mix(lot, 1);
            place = Self::choose(tree, node, lot);
        }
    }

    /// Whether the game has come this far for certain. If not, the last edge notes that.
    pub fn holds(game: &View<Now>, tree: &mut Tree, is_in_turns: bool) -> bool {
        let holds = is_in_turns && game.register(PLAYOUT).is(playout::CERTAIN).get();
        if !holds {
            tree.last_edge().next = Next::Uncertain;
        }
        holds
    }

    /// The open edge has led to a choice. That gets a node the second time.
    pub fn arrive(
        &mut self,
        game: &View<Now>,
        tree: &mut Tree,
        choices: Choices,
        lot: u64,
    ) -> Onward {
        self.is_open = false;
        if !Self::holds(game, tree, game.own(Progress::HAS_TURNS).get() != 0) {
            return Onward::Uncertain;
        }
        if tree.last_edge().visits == 0 {
            return Onward::ByLot;
        }
        // Play can go on from a pick, but not from the midst of a deed or of business.
        let game_key = (choices.kind == Decision::Pick).then(|| self.copy(game)).flatten();
        let key = game_key.unwrap_or_else(|| history(tree));
        let (node, is_new) = tree.node(key, choices.seat.get() as usize);
        if is_new {
            let count = choices.count + usize::from(choices.may_pass);
            tree.nodes[node].edges = vec![Edge::default(); count];
            if game_key.is_some() && self.used * self.games[self.used].words() < MOST_WORDS {
                self.places.resize(node, None);
                self.places.push(Some(self.used as u32));
                self.used += 1;
            }
        }
        tree.last_edge().next = Next::Node(node as u32);
        let place = Self::choose(tree, node, lot);
        self.is_open = tree.last_edge().next == Next::Unknown;
        Onward::Take(place)
    }

    /// Copies the game into the first place that is not used, and gives its digest.
    fn copy(&mut self, game: &View<Now>) -> Option<u64> {
        if self.used == self.games.len() {
            self.games.push(Snapshot::default());
        }
        let (copy, trial) = (&mut self.games[self.used], game.own(Progress::TRIAL));
        game.set_own(Progress::TRIAL, 0);
        copy.fill(game);
        game.set_own(Progress::TRIAL, trial);
        copy.digest()
    }
}

/// A digest of the certain choices of the playout in hand.
pub fn history(tree: &Tree) -> u64 {
    let (node, edge) = tree.path.last().copied().unwrap_or((ROOT, 0));
    mix(mix(u64::MAX, node as u64), edge as u64)
}
