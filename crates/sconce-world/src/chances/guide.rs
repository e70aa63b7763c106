//! The oracle of the solver: it decides luck, gives answers, and notes what the solved players learn.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use hashbrown::HashMap;
use sconce_rules::luck::Dice;
use sconce_scenario::Steps;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::branches::Branches;
use super::joint::Joints;
use super::pools::{self, Outcomes};
use crate::state::{Description, Evaluator, KeptDice, Lesson, Oracle, Pool, Span};

/// What one player has learnt since the last stop that was no question.
#[derive(Clone, Copy, Default, Hash)]
pub struct Learnt {
    /// A hash of it all, in its order.
    pub all: u64,
    pub last_view: u64,
}

/// A question that has stopped a deed.
pub struct Asked {
    pub side: usize,
    pub answers: Vec<String>,
    /// The branches and the answers that lead to it from the start of its stage.
    pub path: Vec<u32>,
}

pub struct Guide {
    pub branches: Branches,
    pub learnt: Cell<[Learnt; 2]>,
    pub asked: RefCell<Option<Asked>>,
    /// What has been done since the last way, beyond what any way takes.
    work: Cell<u64>,
    pub joints: RefCell<Joints>,
    pools: RefCell<HashMap<Pool, Option<Outcomes>>>,
    views: RefCell<(Description, HashMap<u128, [u64; 2]>)>,
}

impl Guide {
    pub fn new() -> Self {
        let (learnt, asked, work, joints, pools, views) = Default::default();
        Self { branches: Branches::new(), learnt, asked, work, joints, pools, views }
    }

    /// The [work](super::Effort) of the rules on the way that has just been played.
    #[inline]
    pub fn take_work(&self) -> u64 {
        self.branches.length() as u64 / 2 + self.work.take()
    }

    pub fn add_work(&self, work: u64) {
        self.work.update(|before| before + work);
    }

    /// Counts the work of going through so many members of sets.
    pub fn add_members(&self, members: i64) {
        self.add_work(members as u64 / 64);
    }

    fn is_asking(&self) -> bool {
        self.asked.borrow().is_some()
    }
}

impl Oracle for Guide {
    fn roll(&self, dice: Dice) -> i32 {
        if self.is_asking() { dice.lowest() } else { self.branches.roll(dice) }
    }

    fn roll_pool(&self, pool: Pool) -> KeptDice {
        let mut known = self.pools.borrow_mut();
        let Some(all) = known.entry(pool).or_insert_with(|| pools::outcomes(pool)) else {
            self.branches.give_up();
            return KeptDice::new();
        };
        let take = || self.branches.take(all.kept.len(), || Some(all.chances.clone()));
        all.kept[if self.is_asking() { 0 } else { take() }].clone()
    }

    fn choose(&self, count: u32) -> u32 {
        if self.is_asking() { 0 } else { self.branches.take(count as usize, || None) as u32 }
    }

    fn weigh(&self, chances: &[f64]) -> usize {
        if self.is_asking() {
            0
        } else {
            self.branches.take(chances.len(), || Some(chances.into()))
        }
    }

    fn roll_together(&self, first: (&Steps, usize), game: &dyn Evaluator) -> usize {
        // The questions of one game must be reached by the same branches, however it is played.
        if !self.branches.merges.get() || self.branches.luck.get().is_some() || self.is_asking() {
            return 0;
        }
        let rolled = self.joints.borrow_mut().roll(&self.branches, first, game);
        let (steps, members) = rolled.unwrap_or_default();
        self.add_members(members);
        steps
    }

    fn follows(&self, rounds: i64) -> bool {
        self.branches.follows(rounds)
    }

    fn begin_span(&self) -> Span {
        if self.branches.merges.get() { self.branches.begin_span() } else { Span::default() }
    }

    fn has_been_here(&self, span: Span, describe: &dyn Fn(&mut Description)) -> bool {
        self.branches.merges.get()
            && self.branches.has_been_here(span, &|description| {
                self.learnt.get().hash(description);
                describe(description);
            })
    }

    fn learn(&self, side: usize, lesson: Lesson) {
        let mut learnt = self.learnt.get();
        let fact = match lesson {
            Lesson::View(view) if view == learnt[side].last_view => return,
            Lesson::View(view) => {
                learnt[side].last_view = view;
                view
            }
            Lesson::Heard(fact) => fact,
        };
        learnt[side].all = xxh3_64_with_seed(&fact.to_le_bytes(), learnt[side].all);
        self.learnt.set(learnt);
    }

    fn views(&self, describe: &dyn Fn(&mut Description), look: &dyn Fn() -> [u64; 2]) -> [u64; 2] {
        const MOST_KEPT: usize = 50_000;
        let (description, known) = &mut *self.views.borrow_mut();
        if known.len() > MOST_KEPT {
            known.clear();
        }
        describe(description);
        *known.entry(description.take_key()).or_insert_with(look)
    }

    fn answer(&self, side: usize, answers: Vec<String>) -> Option<usize> {
        self.branches.next_given().or_else(|| {
            *self.asked.borrow_mut() = Some(Asked { side, answers, path: self.branches.path() });
            None
        })
    }
}
