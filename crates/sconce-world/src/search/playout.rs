//! The search for one choice, and the playouts that it is made of.

use rand::prelude::*;
use sconce_rules::luck::Seed;
use sconce_scenario::Mind;
use smallvec::SmallVec;

use super::belief::{Belief, Luck, Memory};
use super::copy::{Copy, play_stage};
use super::sight::{self, Heard};
use super::tree::{Edge, Tree};
use super::{mind_of, with_kept};
use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::clauses::views::{self, mix};
use crate::clauses::{goals, minds, players};
use crate::engine::snapshot::Snapshot;
use crate::machine::scratch::{PLAYOUT, playout};
use crate::machine::*;
use crate::plan::Minds;
use crate::state::*;

/// The periods that a player looks ahead unless they say otherwise: where the rules end the game, and where not.
const HORIZONS: [u32; 2] = [200, 8];
/// Where not, it is at least as many as make this many periods of one player.
const PLAYERS_PERIODS: u32 = 100;
/// The work of a choice in the tree, and of each of its actions.
const WORK_IN_TREE: (usize, usize) = (60, 4);
/// So many ways to reach a choice in mid-deed are looked for, in so many tries.
const WAYS: (usize, usize) = (64, 1_500);
/// A game with more words than this is hardly ever seen twice.
const SMALL: usize = 400;
/// The key of the choice that is searched for.
const ROOT: u64 = 0;

/// The choice that a playout must come to, before it goes its own way.
#[derive(Clone, Copy)]
pub struct Root {
    kind: Decision,
    /// How many of the player's choices come before it in the stage.
    earlier: u32,
    /// What they have heard and see by then, unless the stage has shown them nothing yet.
    seen: Option<u64>,
    /// Whether to stop there, since it is only asked whether it can be reached.
    is_a_test: bool,
}

/// What a playout's journal keeps.
#[derive(Default)]
pub struct Playout {
    seat: i64,
    /// The actions that are still to be taken again, and what has been heard of those that were.
    to_repeat: Vec<(i64, u64)>,
    pub heard: Heard,
    root: Option<Root>,
    /// Whether actions are repeated until the stage is over.
    is_past: bool,
    has_reached_root: bool,
    lot: u64,
    /// That of the whole search.
    seed: u64,
    tree: Tree,
    /// The choices in the tree that all have seen, each seat's own, and who has left the tree.
    public: u64,
    private: Vec<u64>,
    left: Vec<i64>,
    is_small: bool,
    policy: Option<u32>,
}

impl Playout {
    /// Makes ready to play a stage again as this player heard it, as far as the root if there is one.
    pub fn replay(&mut self, seat: Int<Now>, heard: &Heard, root: Option<Root>, lot: u64) {
        self.to_repeat.clone_from(&heard.actions);
        (self.heard.digest, self.public, self.has_reached_root) = (0, 0, false);
        (self.seat, self.root, self.is_past, self.lot) = (seat.get(), root, root.is_none(), lot);
        self.heard.actions.clear();
        self.private.clear();
        self.left.clear();
    }

    pub fn observe(&mut self, game: &View<Now>, sight: Sight) {
        self.heard.add(game, self.seat.into(), sight);
    }

    fn next_lot(&mut self) -> u64 {
        self.lot = mix(self.lot, 1);
        self.lot
    }

    pub fn decide(&mut self, game: &View<Now>, choices: Choices) -> Option<usize> {
        let is_own = choices.seat.get() == self.seat;
        match &mut self.root {
            Some(root) if is_own && root.earlier == 0 => self.reach_root(game, choices),
            // The others pick at the same time, and so they search too.
            Some(Root { kind: Decision::Pick, .. }) => self.choose_in_tree(game, choices, false),
            Some(root) => {
                root.earlier -= u32::from(is_own);
                self.repeat(game, choices)
            }
            None if self.is_past => self.repeat(game, choices),
            None => self.choose_in_tree(game, choices, false),
        }
    }

    /// Takes the action that this player was seen to take, or passes if there was none.
    fn repeat(&mut self, game: &View<Now>, choices: Choices) -> Option<usize> {
        let digests: SmallVec<[_; 16]> =
            sight::of_choices(game, self.seat.into(), choices).map(|it| it.1).collect();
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
        let Root { kind, seen, is_a_test, .. } = self.root.take()?;
        self.has_reached_root = kind == choices.kind
            && seen.is_none_or(|seen| self.heard.and_view(game, choices.seat) == seen);
        if is_a_test || !self.has_reached_root {
            game.set_own(Notes::HAS_FAILED, 1);
            game.set_register(PLAYOUT, playout::BY_LOT);
            return None;
        }
        game.set_register(PLAYOUT, playout::IN_TREE);
        let chosen = self.choose_in_tree(game, choices, true)?;
        // No die that is yet to be thrown is known. Each action meets the same ones on its nth try, so
        // that luck does not tell them apart.
        let (root, digest) =
            (self.tree.node(ROOT).0, sight::of_choices(game, choices.seat, choices).nth(chosen)?.1);
        let tries = self.tree.edge(root, chosen, digest).visits;
        game.set_own(Progress::TRIAL, i64::from(tries) + (1 << 39));
        game.set_register(playout::SEED, mix(self.seed, tries.into()) as i64);
        Some(chosen)
    }

    /// A choice has two nodes: one for the actions that led to it, and one for the view that its player has.
    /// The second tells more, and is gone by once it has been reached often enough.
    fn choose_in_tree(
        &mut self,
        game: &View<Now>,
        choices: Choices,
        is_root: bool,
    ) -> Option<usize> {
        let seat = choices.seat.get();
        if self.left.contains(&seat) {
            return None;
        }
        self.private.resize(game.plan.players(), 0);
        let (mut digests, mut are_secret) = (SmallVec::<[_; 16]>::new(), false);
        for (action, digest) in sight::of_choices(game, choices.seat, choices) {
            digests.push(digest);
            are_secret |= matches!(action, Some(sconce_scenario::Action::Use(it, ..)) if game.scenario.procedure(it).is_secret);
        }
        let work = WORK_IN_TREE.0 + WORK_IN_TREE.1 * digests.len();
        game.set_register(playout::WORK, game.register(playout::WORK) + work);
        let (whose, lot) = (mix(seat as u64, (choices.kind as u64 + 1) << 32), self.next_lot());
        let by_actions = mix(mix(self.public, self.private[seat as usize]), whose);
        let (by_actions, is_new) = self.tree.node(if is_root { ROOT } else { by_actions });
        let chosen = match (self.is_small && !is_root)
            .then(|| self.tree.node(mix(views::view(game, choices.seat), whose)).0)
        {
            Some(by_view) if self.tree.visits(by_view) as usize >= digests.len() => {
                self.tree.choose(seat as usize, &[by_view, by_actions], &digests, lot)
            }
            Some(by_view) => self.tree.choose(seat as usize, &[by_actions, by_view], &digests, lot),
            None => self.tree.choose(seat as usize, &[by_actions], &digests, lot),
        };
        let is_open = game.own(Progress::HAS_TURNS).get() != 0 && !are_secret;
        let history = if is_open { &mut self.public } else { &mut self.private[seat as usize] };
        *history = mix(mix(*history, whose), digests[chosen]);
        if is_new && !is_root {
            self.leave_tree(game, seat);
        }
        Some(chosen)
    }

    /// Once the searching player has left it, nobody's choices are noted any more.
    fn leave_tree(&mut self, game: &View<Now>, seat: i64) {
        self.left.push(seat);
        if seat == self.seat || (self.has_reached_root && game.own(Progress::HAS_TURNS).get() != 0)
        {
            game.set_register(PLAYOUT, playout::BY_LOT);
            if let Some(policy) = self.policy {
                players::each(game, |seat| {
                    mind_of(game, seat)
                        .into_iter()
                        .for_each(|_| game.set(Identity::POLICY, seat, policy))
                });
            }
        }
    }
}

pub struct Search<'g, 'r, 'c> {
    game: &'g View<'r, Now>,
    mind: &'r Mind,
    choices: Choices,
    copy: &'g mut Copy<'c>,
    luck: Luck,
}

/// A game from which a playout begins, and the luck that brings it to the choice.
type Way<'s> = (&'s Snapshot, (Seed, u64));

impl<'g, 'r, 'c> Search<'g, 'r, 'c> {
    pub fn new(
        game: &'g View<'r, Now>,
        copy: &'g mut Copy<'c>,
        (mind, choices): (&'r Mind, Choices),
        seed: u64,
    ) -> Self {
        Self { game, mind, choices, copy, luck: Luck::seed_from_u64(seed) }
    }

    /// The place of the action that was tried most often.
    pub fn run(mut self, memory: &mut Memory) -> Option<usize> {
        let (game, Choices { kind, seat, .. }, now) =
            (self.game, self.choices, [Snapshot::of_trial(self.game)]);
        let (stage, games, belief) = memory
            .recall(self.copy, seat, &mut self.luck)
            .map_or((None, &now[..], None), |it| (Some(it.0), it.1, it.2));
        // Where nothing is secret, business can simply go on from here.
        let stage = stage.filter(|_| kind != Decision::Business || game.plan.minds.has_secrets);
        let (games, belief) = if stage.is_some() { (games, belief) } else { (&now[..], None) };
        let (heard, seen) = (
            belief.map(|it| it.heard.clone()).unwrap_or_default(),
            belief.map(|it| it.heard.and_view(game, seat)),
        );
        let earlier = belief.map_or(0, |it: &Belief| it.choices - 1);
        let root =
            Root { kind, earlier, seen: seen.filter(|_| kind != Decision::Pick), is_a_test: false };
        let ways = match stage.filter(|_| root.seen.is_some()) {
            Some(stage) => {
                Some(self.ways_to(Root { is_a_test: true, ..root }, (stage, &heard), games))
                    .filter(|it| !it.is_empty())?
            }
            None => Vec::new(),
        };
        let (is_small, policy) = (games[0].words() <= SMALL, self.mind.playout.map(|it| it.0));
        self.copy.game().journal().lock().memory = Some(Box::new(Playout {
            is_small,
            policy,
            seed: self.luck.next_u64(),
            ..Playout::default()
        }));
        let seed = Seed::Open(self.luck.next_u64());
        for done in 0..self.mind.playouts as usize {
            let way = ways
                .get(done % ways.len().max(1))
                .copied()
                .unwrap_or((&games[done % games.len()], (seed, done as u64)));
            self.play_out(way, (stage, &heard), root);
        }
        let mut tree =
            self.copy.game().journal().lock().memory.take()?.downcast::<Playout>().ok()?.tree;
        let (root, all) =
            (tree.node(ROOT).0, Vec::from_iter(sight::of_choices(game, seat, self.choices)));
        let mut edges: Vec<_> = all
            .iter()
            .enumerate()
            .map(|(at, it)| (at, tree.edge(root, at, it.1)))
            .filter(|it| it.1.visits > 0)
            .collect();
        edges.shuffle(&mut self.luck);
        edges.sort_by(|a, b| b.1.visits.cmp(&a.1.visits).then(b.1.mean().total_cmp(&a.1.mean())));
        let chosen = edges.first()?.0;
        if let Some(thoughts) = &mut game.journal().lock().thoughts {
            // An action that was seldom tried is taken to scatter as much as the others do.
            let scatter =
                edges.iter().map(|it| it.1.scatter()).sum::<f64>() / f64::from(self.mind.playouts);
            let rating = |&(at, edge): &(usize, Edge)| Rating {
                action: all[at].0,
                hope: edge.mean(),
                error: (scatter / f64::from(edge.visits)).sqrt(),
            };
            thoughts.push(Thought {
                player: game.id(seat),
                ratings: edges.iter().map(rating).collect(),
                work: self.copy.work,
            });
        }
        Some(chosen)
    }

    /// Luck with which the stage comes to a choice that looks like this one. If there is too little, the
    /// real luck will do, though it tells of the dice that this stage has thrown so far.
    fn ways_to<'s>(
        &mut self,
        root: Root,
        (stage, heard): (&Stage, &Heard),
        games: &'s [Snapshot],
    ) -> Vec<Way<'s>> {
        let (real, seat) = (
            (self.game.lent().attendance.seed, self.game.own(Progress::TRIAL).get() as u64),
            self.choices.seat,
        );
        let mut reaches = |way: Way| {
            self.copy.play(way.0, way.1, playout::REPLAYING, |game| {
                with_kept(game, |playout: &mut Playout| {
                    playout.replay(seat, heard, Some(root), way.1.1)
                });
                play_stage(game, stage);
                with_kept(game, |playout: &mut Playout| playout.has_reached_root)
            })
        };
        let fresh = games
            .iter()
            .cycle()
            .map(|game| (game, (Seed::Open(self.luck.next_u64()), 1)))
            .take(WAYS.1);
        let ways: Vec<_> =
            fresh.filter(|&way| reaches(way)).take(WAYS.0.max(games.len())).collect();
        if ways.is_empty() {
            games.iter().map(|game| (game, real)).filter(|&way| reaches(way)).collect()
        } else {
            ways
        }
    }

    /// Plays one game on to the horizon.
    fn play_out(
        &mut self,
        (from, luck): Way,
        (stage, heard): (Option<&Stage>, &Heard),
        root: Root,
    ) {
        let (real, seat, mind, lot) =
            (self.game, self.choices.seat, self.mind, self.luck.next_u64());
        let (period, Minds { ending, expected, .. }) =
            (real.own(Progress::PERIOD).get() as u32, &real.plan.minds);
        let horizon = mind.horizon.unwrap_or(match ending.is_by_rule || ending.until.is_some() {
            true => HORIZONS[0],
            false => HORIZONS[1].max(PLAYERS_PERIODS / self.game.plan.players() as u32),
        });
        let last = period.saturating_add(horizon).min(if ending.latest > period {
            ending.latest
        } else {
            u32::MAX
        });
        self.copy.play(from, luck, playout::REPLAYING, |game| {
            with_kept(game, |playout: &mut Playout| playout.replay(seat, heard, Some(root), lot));
            game.set_register(playout::SEED, lot as i64);
            let expect =
                |seat| expected.iter().for_each(|&it| game.set(Identity::POLICY, seat, it));
            let expect_of_all = || {
                players::each(game, |seat| {
                    game.when(game.get(Identity::POLICY, seat).below(0), || expect(seat))
                })
            };
            if root.kind == Decision::Pick || stage.is_none() {
                expect_of_all();
            }
            let next = match stage {
                None => {
                    minds::do_business(game, seat, mind);
                    Step::Round(Round::Picks).number()
                }
                Some(Stage::Step(step @ (Step::MorePicks | Step::OneByOne)))
                    if root.kind == Decision::Pick =>
                {
                    step.number()
                }
                Some(stage) => {
                    play_stage(game, stage);
                    match *stage {
                        Stage::Step(step @ (Step::MorePicks | Step::OneByOne)) => step.number(),
                        Stage::Step(step) if step.number() < PERIOD.len() as u32 => {
                            step.number() + 1
                        }
                        _ => 0,
                    }
                }
            };
            expect_of_all();
            game.call_for_many(Family::PlayOn.into(), &[next.into(), last.into()], 16);
            let goal = |seat: usize| match mind_of(real, seat.into())
                .and_then(|it| it.goal.as_ref())
            {
                Some(goal) => evaluate::formula(game, goal, Some(seat.into()), Names::none()).get(),
                None => goals::goal(game, seat.into()).get(),
            };
            game.set_own(Notes::HAS_FAILED, 0);
            with_kept(game, |playout: &mut Playout| playout.tree.learn(goal));
        })
    }
}
