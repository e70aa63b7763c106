//! One playout: how it comes to the choice that is searched for, and what it chooses in the tree.

use std::cell::RefCell;
use std::rc::Rc;

use rand::prelude::*;
use smallvec::SmallVec;

use super::certain::{self, Certain, Onward};
use super::hidden::{Luck, shuffle};
use super::mind_of;
use super::redrawn::Redrawn;
use super::sight::{self, Heard};
use super::tree::{ROOT, Tree};
use crate::clauses::players;
use crate::clauses::views::{self, mix};
use crate::machine::scratch::{PLAYOUT, playout};
use crate::machine::*;
use crate::state::*;

/// The work of a choice in the tree, and of each of its actions.
const WORK_IN_TREE: (usize, usize) = (60, 4);

thread_local! {
    /// A search never begins inside another, and each uses the memory of the last.
    static IN_HAND: RefCell<Playout> = RefCell::default();
}

/// Lends `work` the playout of this thread. It must play nothing meanwhile.
#[inline]
pub fn with_playout<R>(work: impl FnOnce(&mut Playout) -> R) -> R {
    IN_HAND.with_borrow_mut(work)
}

/// The choice that a playout must come to, before it goes its own way.
#[derive(Clone, Copy)]
pub struct Root {
    pub kind: Decision,
    /// How many of the player's choices come before it in the stage.
    pub earlier: u32,
    /// What they have heard and see by then, unless the stage has shown them nothing yet.
    pub seen: Option<u64>,
    /// The place and the digest of the action to take there. Without one it stops there.
    pub action: Option<(usize, u64)>,
}

/// What all the playouts of one search have in common.
#[derive(Default)]
pub struct Manner {
    /// Whether the same view is likely to be had twice.
    pub is_small: bool,
    /// What players follow beyond the tree.
    pub policy: Option<u32>,
    /// The places whose order is luck yet to come.
    pub mixed: Vec<Int<Now>>,
}

#[derive(Default)]
pub struct Playout {
    pub manner: Manner,
    pub tree: Tree,
    pub certain: Certain,
    seat: i64,
    /// The actions that are still to be taken again, and what has been heard of those that were.
    to_repeat: Vec<(i64, u64)>,
    pub heard: Heard,
    root: Option<Root>,
    /// Whether actions are repeated until the stage is over.
    is_past: bool,
    pub has_reached_root: bool,
    /// The luck before the root, if that is not all from one seed, and the keys of the draws so far.
    pub redrawn: Option<Rc<Redrawn>>,
    pub draws: Vec<u64>,
    lot: u64,
    /// What all have seen since the root, what each seat alone has, and who has left the tree.
    public: u64,
    private: Vec<u64>,
    left: Vec<i64>,
    /// The digest and the edge of each action of the choice in hand.
    digests: Vec<u64>,
    edges: Vec<usize>,
}

impl Playout {
    /// Makes ready to play a stage again as this player heard it, as far as the root if there is one.
    pub fn replay(&mut self, seat: Int<Now>, heard: &Heard, root: Option<Root>, lot: u64) {
        self.to_repeat.clone_from(&heard.actions);
        (self.heard.digest, self.public, self.has_reached_root) = (0, 0, false);
        (self.seat, self.root, self.is_past, self.lot) = (seat.get(), root, root.is_none(), lot);
        self.redrawn = None;
        self.draws.clear();
        self.heard.actions.clear();
        self.private.clear();
        self.left.clear();
        self.certain.to_make.clear();
        self.certain.is_open = false;
    }

    /// The same for a playout that begins among the [certain](Certain) nodes.
    pub fn begin_past_root(&mut self, seat: Int<Now>, lot: u64) {
        self.replay(seat, &Heard::default(), None, lot);
        (self.is_past, self.has_reached_root) = (false, true);
    }

    pub fn observe(&mut self, game: &View<Now>, sight: Sight) {
        if !self.has_reached_root {
            return self.heard.add(game, self.seat.into(), sight);
        }
        self.private.resize(game.plan.players(), 0);
        let (history, more) = match sight {
            Sight::Action(actor, action, parts) => {
                let seen = views::of_action(game, NOBODY.into(), actor, action, parts);
                (&mut self.public, mix(seen, actor.get() as u64))
            }
            Sight::Words(None, words) => (&mut self.public, words),
            Sight::Words(Some(to), words) => (&mut self.private[to.get() as usize], words),
        };
        *history = mix(*history, more);
    }

    pub fn redraw(&mut self, draw: u64) -> Option<u64> {
        let redrawn = self.redrawn.as_ref()?;
        self.draws.push(draw);
        redrawn.seed_of(draw)
    }

    fn next_lot(&mut self) -> u64 {
        self.lot = mix(self.lot, 1);
        self.lot
    }

    pub fn decide(&mut self, game: &View<Now>, choices: Choices) -> Option<usize> {
        if let Some(place) = self.certain.to_make.pop_front() {
            return Some(self.take_for_certain(game, place));
        }
        if self.certain.is_open {
            let lot = self.next_lot();
            match self.certain.arrive(game, &mut self.tree, choices, lot) {
                Onward::Take(place) => return Some(self.take_for_certain(game, place)),
                Onward::ByLot => {
                    self.leave_tree(game, self.seat);
                    return None;
                }
                Onward::Uncertain => game.set_register(PLAYOUT, playout::IN_TREE),
            }
        }
        let is_own = choices.seat.get() == self.seat;
        match &mut self.root {
            Some(root) if is_own && root.earlier == 0 => self.reach_root(game, choices),
            // The others pick at the same time, and so they search too.
            Some(Root { kind: Decision::Pick, .. }) => self.choose_in_tree(game, choices),
            Some(root) => {
                root.earlier -= u32::from(is_own);
                self.repeat(game, choices)
            }
            None if self.is_past => self.repeat(game, choices),
            None => self.choose_in_tree(game, choices),
        }
    }

    /// Luck is watched for only until the last edge's end is known.
    fn take_for_certain(&mut self, game: &View<Now>, place: usize) -> usize {
        self.public = certain::history(&self.tree);
        let is_watched = self.certain.is_open || !self.certain.to_make.is_empty();
        game.set_register(PLAYOUT, if is_watched { playout::CERTAIN } else { playout::IN_TREE });
        place
    }

    /// Takes the action that this player was seen to take, or passes if there was none.
    fn repeat(&mut self, game: &View<Now>, choices: Choices) -> Option<usize> {
        sight::of_choices(game, self.seat.into(), choices, &mut self.digests);
        let digests = &self.digests;
        let Some(seen) = self
            .to_repeat
            .iter()
            .position(|it| it.0 == choices.seat.get() && digests.contains(&it.1))
        else {
            let may_be_waiting = choices.kind == Decision::Pick
                && !self.is_past
                && game.own(Progress::HAS_TURNS).get() == 0;
            return (choices.may_pass && !may_be_waiting).then_some(choices.count);
        };
        let (_, seen) = self.to_repeat.remove(seen);
        let alike: SmallVec<[_; 16]> =
            (0..digests.len()).filter(|&at| digests[at] == seen).collect();
        Some(alike[(self.next_lot() >> 32) as usize % alike.len()])
    }

    fn reach_root(&mut self, game: &View<Now>, choices: Choices) -> Option<usize> {
        let Root { kind, seen, action, .. } = self.root.take()?;
        self.has_reached_root = kind == choices.kind
            && seen.is_none_or(|seen| self.heard.and_view(game, choices.seat) == seen);
        let Some((place, digest)) = action.filter(|_| self.has_reached_root) else {
            game.set_own(Notes::HAS_FAILED, 1);
            game.set_register(PLAYOUT, playout::BY_LOT);
            return None;
        };
        sight::of_choices(game, choices.seat, choices, &mut self.digests);
        // A secret may make the action illegal in this game.
        let planned = (self.digests.get(place) == Some(&digest))
            .then_some(place)
            .or_else(|| self.digests.iter().position(|&it| it == digest));
        let chosen = self.take(ROOT, planned);
        self.note(game, choices, chosen);
        // No die that is yet to be thrown is known, and no card that is yet to be drawn.
        let seed = game.register(playout::SEED).get() as u64;
        game.set_register(PLAYOUT, playout::IN_TREE);
        game.set_own(Progress::TRIAL, (seed >> 26) as i64 + (1 << 39));
        if !self.manner.mixed.is_empty() {
            shuffle(game, &self.manner.mixed, &mut Luck::seed_from_u64(seed));
        }
        Some(chosen)
    }

    /// Takes an action at a node: the one at this place, or else the best to try.
    fn take(&mut self, node: usize, place: Option<usize>) -> usize {
        let lot = self.next_lot();
        self.tree.find_edges(node, &self.digests, &mut self.edges);
        let offer = (self.edges.len(), |place: usize| self.edges[place]);
        let place = place.unwrap_or_else(|| self.tree.best(node, offer, lot));
        self.tree.take(node, offer, place);
        place
    }

    /// A choice has two nodes: one for the actions that led to it, and one for the view that its player has.
    /// The second tells more, and takes over once it has been reached often enough.
    fn choose_in_tree(&mut self, game: &View<Now>, choices: Choices) -> Option<usize> {
        let seat = choices.seat.get() as usize;
        if self.left.contains(&choices.seat.get()) {
            return None;
        }
        sight::of_choices(game, choices.seat, choices, &mut self.digests);
        let whose = mix(seat as u64, (choices.kind as u64 + 1) << 32);
        let history = mix(mix(self.public, self.private.get(seat).copied().unwrap_or(0)), whose);
        let (by_actions, is_new) = self.tree.node(history, seat);
        // What has been done tells of the secrets, so it is then a part of what the player knows.
        let known = if game.plan.minds.has_secrets { history } else { whose };
        let by_view = (self.manner.is_small)
            .then(|| self.tree.node(mix(views::view(game, choices.seat), known), seat).0);
        let chosen = match by_view {
            Some(node) if self.tree.nodes[node].visits as usize >= self.digests.len() => {
                self.take(node, None)
            }
            Some(node) => {
                let chosen = self.take(by_actions, None);
                self.take(node, Some(chosen))
            }
            None => self.take(by_actions, None),
        };
        self.note(game, choices, chosen);
        if is_new {
            self.leave_tree(game, choices.seat.get());
        }
        Some(chosen)
    }

    /// A player knows their own choice. The others see it at once only in turns where nothing is secret.
    fn note(&mut self, game: &View<Now>, choices: Choices, place: usize) {
        let work = WORK_IN_TREE.0 + WORK_IN_TREE.1 * choices.count;
        game.set_register(playout::WORK, game.register(playout::WORK) + work);
        self.private.resize(game.plan.players(), 0);
        let is_open = game.own(Progress::HAS_TURNS).get() != 0 && !game.plan.minds.has_secrets;
        let seat = choices.seat.get() as usize;
        let history = if is_open { &mut self.public } else { &mut self.private[seat] };
        *history = mix(mix(*history, seat as u64), self.digests[place]);
    }

    /// Once the searching player has left it, nobody's choices are noted any more.
    fn leave_tree(&mut self, game: &View<Now>, seat: i64) {
        self.left.push(seat);
        if seat == self.seat || (self.has_reached_root && game.own(Progress::HAS_TURNS).get() != 0)
        {
            game.set_register(PLAYOUT, playout::BY_LOT);
            if let Some(policy) = self.manner.policy {
                players::each(game, |seat| {
                    mind_of(game, seat)
                        .into_iter()
                        .for_each(|_| game.set(Identity::POLICY, seat, policy))
                });
            }
        }
    }
}
