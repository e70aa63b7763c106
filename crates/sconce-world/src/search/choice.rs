//! The search for one choice.

use std::rc::Rc;

use rand::prelude::*;
use sconce_rules::luck::Seed;
use sconce_scenario::{Mind, Setting};

use super::belief::{Belief, Memory};
use super::certain::Certain;
use super::copy::{Copy, play_stage};
use super::hidden::{Luck, mixed_places, secrets};
use super::mind_of;
use super::playout::{Manner, Root, with_playout};
use super::redrawn::{self, Played, Redrawn};
use super::sight::{self, Heard};
use super::tree::{Edge, Next, ROOT, Tree};
use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::clauses::statutes::setting;
use crate::clauses::views::mix;
use crate::clauses::{goals, minds, players};
use crate::engine::snapshot::Snapshot;
use crate::machine::scratch::playout;
use crate::machine::*;
use crate::plan::Minds;
use crate::state::*;

/// The periods that a player looks ahead unless they say otherwise: where the rules end the game, and where not.
const HORIZONS: [u32; 2] = [200, 8];
/// Where not, it is at least as many as make this many periods of one player.
const PLAYERS_PERIODS: u32 = 100;
/// So many ways to reach a choice in mid-deed are looked for, in so many tries.
const WAYS: (usize, usize) = (64, 1_500);
/// A game with more words than the first is hardly ever seen twice, and with more than the second is
/// not worth keeping for a node.
const SMALL: [usize; 2] = [400, 4_000];
/// The work of going down through the nodes that are certain.
const WORK_OF_A_DESCENT: u64 = 60;

pub struct Search<'g, 'r, 'c> {
    game: &'g View<'r, Now>,
    mind: &'r Mind,
    choices: Choices,
    copy: &'g mut Copy<'c>,
    luck: Luck,
    /// The period at whose opening a playout stops.
    last: u32,
}

/// A game from which a playout begins, and the luck that brings it to the choice.
type Way<'s> = (&'s Snapshot, (Seed, u64), Option<Rc<Redrawn>>);

impl<'g, 'r, 'c> Search<'g, 'r, 'c> {
    pub fn new(
        game: &'g View<'r, Now>,
        copy: &'g mut Copy<'c>,
        (mind, choices): (&'r Mind, Choices),
        seed: u64,
    ) -> Self {
        let (period, ending) = (game.own(Progress::PERIOD).get() as u32, &game.plan.minds.ending);
        let horizon =
            mind.horizon.unwrap_or(match game.plan.can_end_early || ending.until.is_some() {
                true => HORIZONS[0],
                false => HORIZONS[1].max(PLAYERS_PERIODS / game.plan.players() as u32),
            });
        let latest = if ending.latest > period { ending.latest } else { u32::MAX };
        let last = period.saturating_add(horizon).min(latest);
        Self { game, mind, choices, copy, luck: Luck::seed_from_u64(seed), last }
    }

    /// The place of the action to take.
    pub fn run(mut self, memory: &mut Memory) -> Option<usize> {
        let (game, Choices { kind, seat, .. }, now) =
            (self.game, self.choices, [Snapshot::of_trial(self.game)]);
        let mixed = mixed_places(game);
        let (stage, games, belief) = memory
            .recall(self.copy, (seat, &mixed), &mut self.luck)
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
            Root { kind, earlier, seen: seen.filter(|_| kind != Decision::Pick), action: None };
        let ways = match stage.filter(|_| root.seen.is_some()) {
            Some(stage) => {
                Some(self.ways_to(root, (stage, &heard), games)).filter(|it| !it.is_empty())?
            }
            None => Vec::new(),
        };
        let is_certain = !game.plan.minds.has_secrets
            && matches!((kind, stage), (Decision::Pick, Some(Stage::Step(Step::OneByOne))))
            && games[0].words() <= SMALL[1];
        let (mut digests, mut edges) = (Vec::new(), Vec::new());
        sight::of_choices(game, seat, self.choices, &mut digests);
        if is_certain {
            digests.iter_mut().zip(0..).for_each(|(digest, place)| *digest = place);
        }
        with_playout(|playout| {
            playout.manner = Manner {
                is_small: games[0].words() <= SMALL[0],
                policy: self.mind.playout.map(|it| it.0),
                mixed,
            };
            playout.certain.clear();
            let seats = (0..game.plan.players()).map(Int::from);
            playout.tree.clear(seat.get() as usize, seats.map(|seat| top_goal(game, seat)));
            playout.tree.find_edges(ROOT, &digests, &mut edges);
        });
        let (seed, mut tries) = (self.luck.next_u64(), vec![0; edges.len()]);
        for _ in 0..self.mind.playouts {
            let (lot, offer) = (self.luck.next_u64(), (edges.len(), |place: usize| edges[place]));
            let place = with_playout(|playout| playout.tree.best(ROOT, offer, lot));
            // Each action meets the same game and the same dice on its nth try, so that luck does not
            // tell them apart.
            let tried: usize = tries[edges[place]];
            tries[edges[place]] += 1;
            let (from, luck, redrawn) = match ways.is_empty() {
                true => (&games[tried % games.len()], (Seed::Open(seed), tried as u64), None),
                false => ways[tried % ways.len()].clone(),
            };
            let is_laid_out = with_playout(|playout| {
                if !is_certain {
                    let root = Root { action: Some((place, digests[place])), ..root };
                    playout.replay(seat, &heard, Some(root), lot);
                    playout.redrawn = redrawn;
                    self.copy.lay_out(from, luck);
                    return true;
                }
                self.copy.work += WORK_OF_A_DESCENT;
                playout.begin_past_root(seat, lot);
                playout.tree.take(ROOT, offer, place);
                let reached = playout.certain.descend(&mut playout.tree, place, lot);
                reached
                    .map(|kept| self.copy.lay_out(kept.unwrap_or(from), luck))
                    .map_err(|ending| playout.tree.learn_ending(ending))
                    .is_ok()
            });
            if is_laid_out {
                self.play_out(stage, mix(seed, tried as u64));
            }
        }
        with_playout(|playout| self.conclude(&playout.tree, &edges))
    }

    /// The place of the action to take. What was thought of each is noted, if anyone wants that.
    fn conclude(&mut self, tree: &Tree, edges: &[usize]) -> Option<usize> {
        let all = edges.iter().map(|&edge| tree.nodes[ROOT].edges[edge]).enumerate();
        let mut tried: Vec<_> = all.filter(|it| it.1.visits > 0).collect();
        tried.shuffle(&mut self.luck);
        let chosen = tree.choice(&tried)?;
        tried.swap(0, chosen);
        if let Some(thoughts) = &mut self.game.journal().lock().thoughts {
            // An action that was seldom tried is taken to scatter as much as the others do.
            let scatter =
                tried.iter().map(|it| it.1.scatter).sum::<f64>() / f64::from(self.mind.playouts);
            let rating = |(place, edge): &(usize, Edge)| Rating {
                action: sight::choice(self.game, self.choices, *place).map(|it| it.0),
                hope: tree.hope(edge),
                error: match edge.next {
                    Next::Ending(_) => 0.0,
                    _ => (scatter / f64::from(edge.visits)).sqrt(),
                },
            };
            thoughts.push(Thought {
                player: self.game.id(self.choices.seat),
                ratings: tried.iter().map(rating).collect(),
                work: self.copy.work,
            });
        }
        Some(tried[0].0)
    }

    /// Luck with which the stage comes to a choice that looks like this one.
    fn ways_to<'s>(
        &mut self,
        root: Root,
        (stage, heard): (&Stage, &Heard),
        games: &'s [Snapshot],
    ) -> Vec<Way<'s>> {
        let (real, seat) = (redrawn::real(self.game), self.choices.seat);
        let reaches = |copy: &mut Copy, (from, luck, redrawn): &Way| {
            with_playout(|playout| {
                playout.replay(seat, heard, Some(root), luck.1);
                playout.redrawn.clone_from(redrawn);
            });
            copy.lay_out(from, *luck);
            copy.play(|game| play_stage(game, stage));
            with_playout(|playout| playout.has_reached_root)
        };
        let fresh = games
            .iter()
            .cycle()
            .map(|game| (game, (Seed::Open(self.luck.next_u64()), 1), None))
            .take(WAYS.1);
        let wanted = WAYS.0.max(games.len());
        let ways = Vec::from_iter(fresh.filter(|way| reaches(self.copy, way)).take(wanted));
        if !ways.is_empty() {
            return ways;
        }
        self.copy.part_draws();
        let mut play = |game: usize, redrawn: &Rc<Redrawn>| Played {
            agrees: reaches(self.copy, &(&games[game], real, Some(Rc::clone(redrawn)))),
            draws: with_playout(|playout| playout.draws.clone()),
            secrets: vec![secrets(&self.copy.game(), seat, true)],
        };
        let found = redrawn::sample((&mut play, 1), &mut self.luck, (games.len(), wanted));
        found.into_iter().map(|(game, redrawn)| (&games[game], real, Some(redrawn))).collect()
    }

    /// Plays the game that is laid out on to the horizon, with luck that is made from `seed`.
    fn play_out(&mut self, stage: Option<&Stage>, seed: u64) {
        let Self { game: real, mind, choices: Choices { kind, seat, .. }, last, .. } = *self;
        let Minds { expected, .. } = real.plan.minds;
        self.copy.play(|game| {
            game.set_register(playout::SEED, seed as i64);
            let expect =
                |seat| expected.iter().for_each(|&it| game.set(Identity::POLICY, seat, it));
            let expect_of_all = || {
                players::each(game, |seat| {
                    game.when(game.get(Identity::POLICY, seat).below(0), || expect(seat))
                })
            };
            if kind == Decision::Pick || stage.is_none() {
                expect_of_all();
            }
            let next = match stage {
                None => {
                    minds::do_business(game, seat, mind);
                    Step::Round(Round::Picks).number()
                }
                Some(Stage::Step(step @ (Step::MorePicks | Step::OneByOne)))
                    if kind == Decision::Pick =>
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
            if kind != Decision::Pick {
                expect_of_all();
            }
            game.call_for_many(Family::PlayOn.into(), &[next.into(), last.into()], 16);
            let goal = |seat: usize| match mind_of(real, seat.into())
                .and_then(|it| it.goal.as_ref())
            {
                Some(goal) => evaluate::formula(game, goal, Some(seat.into()), Names::none()).get(),
                None => goals::goal(game, seat.into()).get(),
            };
            game.set_own(Notes::HAS_FAILED, 0);
            with_playout(|playout| {
                let tree = &mut playout.tree;
                if playout.certain.is_open && Certain::holds(game, tree, true) {
                    let ending = tree.add_ending(goal);
                    tree.learn_ending(ending);
                } else {
                    tree.learn(|_, seat| goal(seat));
                }
            });
        })
    }
}

/// The most that a player's goal can be, as far as that is known.
fn top_goal(game: &View<Now>, seat: Int<Now>) -> f64 {
    let is_a_share = game.plan.can_be_won
        && setting(game, Setting::Goal).get() < 0
        && mind_of(game, seat).is_none_or(|it| it.goal.is_none());
    if is_a_share { 1.0 } else { f64::INFINITY }
}
