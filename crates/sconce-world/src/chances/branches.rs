//! Plays one deed again and again, until every branch of its rolls and lots has been taken.
//!
//! The branches form a graph without circles, since a way that meets an earlier one ends there.
//! Chances are spread over that graph once it is whole.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::sync::Arc;

use hashbrown::HashMap;
use sconce_rules::luck::Dice;

use crate::state::{Description, Oracle, Span};

/// No roll with more sums than this is followed.
const MOST_SUMS: u64 = 1_000_000;

/// A game has more states or ways than it is allowed.
#[derive(Clone, Copy, Debug)]
pub struct TooMany;

/// Where a branch leads: to another roll or lot, or to an outcome of the deed.
#[derive(Clone, Copy)]
enum End {
    Fork(usize),
    Outcome(usize),
    /// A `while` has gone round more often than is followed.
    Cut,
}

/// A roll or a lot on the present way.
struct Fork {
    number: usize,
    count: usize,
    /// The chance of each branch, unless they are all the same.
    chances: Option<Arc<[f64]>>,
    taken: usize,
    /// Tells the branch that is taken from every other one.
    branch: u64,
}

#[derive(Default)]
struct Search {
    way: Vec<Fork>,
    /// How many of its forks have been passed in this playing, and how many spans begun.
    passed: usize,
    spans: u32,
    forks: usize,
    branches: u64,
    /// Each branch that has been followed to its end, after all those that lie beyond it.
    followed: Vec<(usize, f64, End)>,
    met: HashMap<u128, End>,
    /// The points reached since the last fork, which lead to whatever comes next.
    unended: Vec<u128>,
    joined: Option<End>,
    is_cut: bool,
    description: Description,
}

pub struct Branches {
    search: RefCell<Search>,
    sums: RefCell<HashMap<Dice, Arc<[f64]>>>,
    ways_left: Cell<u64>,
    /// How often a `while` is followed round. It grows until the ways that are cut do not matter.
    most_rounds: Cell<i64>,
}

impl Branches {
    pub fn new(most_ways: u64) -> Self {
        Self {
            search: RefCell::default(),
            sums: RefCell::default(),
            ways_left: most_ways.into(),
            most_rounds: 32.into(),
        }
    }

    pub fn ways_left(&self) -> u64 {
        self.ways_left.get()
    }

    /// Whether the way just played has met an earlier one, so that its state means nothing.
    pub fn has_joined(&self) -> bool {
        self.search.borrow().joined.is_some()
    }

    /// Calls `play` for each way. It returns the number of the outcome, unless the way
    /// [has joined](Self::has_joined) another. The result is the chances of those outcomes, in parts.
    pub fn follow(
        &self,
        mut play: impl FnMut() -> Result<Option<usize>, TooMany>,
    ) -> Result<Vec<(usize, f64)>, TooMany> {
        self.search.borrow_mut().begin();
        loop {
            let outcome = play()?.map(End::Outcome);
            // A long way costs as much as several short ones.
            let search = &mut *self.search.borrow_mut();
            self.ways_left.set(
                self.ways_left.get().checked_sub(1 + search.way.len() as u64 / 8).ok_or(TooMany)?,
            );
            let end = search.joined.take().or(outcome).expect("a way ends somewhere");
            if let (End::Outcome(only), true) = (end, search.way.is_empty()) {
                return Ok(vec![(only, 1.0)]);
            }
            if !search.turn_back(end) {
                let chances = search.chances();
                if !search.is_cut || chances.iter().map(|it| it.1).sum::<f64>() > 1.0 - 1e-13 {
                    return Ok(chances);
                }
                self.most_rounds.update(|rounds| rounds + rounds / 2);
                search.begin();
            }
        }
    }

    fn take(&self, count: usize, chances: impl FnOnce() -> Option<Arc<[f64]>>) -> usize {
        let search = &mut *self.search.borrow_mut();
        if count == 1 || search.joined.is_some() {
            return 0;
        }
        if search.passed == search.way.len() {
            search.reach(End::Fork(search.forks));
            (search.forks, search.branches) = (search.forks + 1, search.branches + 1);
            let (number, branch) = (search.forks - 1, search.branches);
            search.way.push(Fork { number, count, chances: chances(), taken: 0, branch });
        }
        search.passed += 1;
        search.way[search.passed - 1].taken
    }
}

impl Search {
    fn begin(&mut self) {
        (self.passed, self.spans, self.forks, self.joined) = (0, 0, 0, None);
        self.is_cut = false;
        self.way.clear();
        self.followed.clear();
        self.unended.clear();
        self.met.clear();
    }

    fn reach(&mut self, end: End) {
        self.met.extend(self.unended.drain(..).map(|key| (key, end)));
    }

    /// Notes where this way has ended, and moves on to the next one if there is any.
    fn turn_back(&mut self, mut end: End) -> bool {
        self.reach(end);
        (self.passed, self.spans) = (0, 0);
        while let Some(fork) = self.way.last_mut() {
            let chance =
                fork.chances.as_ref().map_or(1.0 / fork.count as f64, |all| all[fork.taken]);
            self.followed.push((fork.number, chance, end));
            self.branches += 1;
            (fork.taken, fork.branch) = (fork.taken + 1, self.branches);
            if fork.taken < fork.count {
                return true;
            }
            end = End::Fork(fork.number);
            self.way.pop();
        }
        false
    }

    fn chances(&self) -> Vec<(usize, f64)> {
        let (mut of_forks, mut of_outcomes) = (vec![0.0; self.forks.max(1)], Vec::new());
        of_forks[0] = 1.0;
        for &(from, chance, end) in self.followed.iter().rev() {
            match end {
                End::Fork(to) => of_forks[to] += of_forks[from] * chance,
                End::Cut => {}
                End::Outcome(to) => of_outcomes.push((to, of_forks[from] * chance)),
            }
        }
        of_outcomes
    }

    fn last_branch(&self) -> u64 {
        self.way[..self.passed].last().map_or(0, |fork| fork.branch)
    }
}

impl Oracle for Branches {
    fn roll(&self, dice: Dice) -> i32 {
        let sums = u64::from(dice.count) * u64::from(dice.sides - 1) + 1;
        if sums > MOST_SUMS {
            self.ways_left.set(0);
            return dice.lowest();
        }
        let chances = || {
            Some(
                self.sums.borrow_mut().entry(dice).or_insert_with(|| chances_of_sums(dice)).clone(),
            )
        };
        dice.lowest() + self.take(sums as usize, chances) as i32
    }

    fn choose(&self, count: u32) -> u32 {
        self.take(count as usize, || None) as u32
    }

    fn weigh(&self, chances: &[f64]) -> usize {
        self.take(chances.len(), || Some(chances.into()))
    }

    fn follows(&self, rounds: i64) -> bool {
        let search = &mut *self.search.borrow_mut();
        if rounds >= self.most_rounds.get() && search.passed > 0 {
            (search.joined, search.is_cut) = (Some(End::Cut), true);
        }
        search.joined.is_none()
    }

    fn begin_span(&self) -> Span {
        let search = &mut *self.search.borrow_mut();
        search.spans += 1;
        Span { branch: search.last_branch(), number: search.spans }
    }

    fn has_been_here(&self, span: Span, describe: &dyn Fn(&mut Description)) -> bool {
        let search = &mut *self.search.borrow_mut();
        // A way has nothing to meet while it repeats the last one, or until it forks in the span.
        if search.passed < search.way.len() || search.last_branch() == span.branch {
            return false;
        }
        span.hash(&mut search.description);
        describe(&mut search.description);
        let key = search.description.take_key();
        search.joined = search.met.get(&key).copied();
        search.unended.extend(search.joined.is_none().then_some(key));
        search.joined.is_some()
    }
}

/// The chance of each sum, from the lowest.
fn chances_of_sums(dice: Dice) -> Arc<[f64]> {
    let (sides, mut chances) = (dice.sides as usize, vec![1.0]);
    for _ in 0..dice.count {
        let (length, mut window) = (chances.len() + sides - 1, 0.0);
        // The sums are symmetric, and the rising half loses no digits to subtraction.
        let mut next = vec![0.0; length];
        for sum in 0..length.div_ceil(2) {
            window += chances.get(sum).unwrap_or(&0.0)
                - sum.checked_sub(sides).map_or(0.0, |at| chances[at]);
            (next[sum], next[length - 1 - sum]) = (window / sides as f64, window / sides as f64);
        }
        chances = next;
    }
    chances.into()
}
