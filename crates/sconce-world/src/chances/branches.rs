//! Plays one deed again and again, until every branch of its rolls and lots has been taken.
//!
//! A way that meets an earlier one ends there, so the branches form a graph, which has circles where
//! triggers loop. Chances are spread over that graph once it is whole.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::sync::Arc;

use hashbrown::HashMap;
use sconce_rules::luck::Dice;
use xxhash_rust::xxh3::xxh3_64;

use crate::state::{Description, Span};

/// No roll with more sums than this is followed.
const MOST_SUMS: u64 = 1_000_000;
/// Among circles, a longer way than this could pass the limit on lists where no real game does.
const LONGEST_AMONG_CIRCLES: usize = 300;
/// Chances are passed along so many branches, at the most, to bring them out of circles.
const MOST_PASSED_ON: usize = 2_000_000_000;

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
    /// The chance of each branch, unless they all have an equal `share`.
    chances: Option<Arc<[f64]>>,
    share: f64,
    taken: usize,
    /// Tells the branch that is taken from every other one.
    branch: u64,
}

impl Fork {
    #[inline]
    fn chance(&self) -> f64 {
        self.chances.as_ref().map_or(self.share, |all| all[self.taken])
    }
}

#[derive(Default)]
struct Search {
    /// The branches with which every way begins, and how many of them this one has passed.
    given: Vec<u32>,
    passed_given: usize,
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
    is_too_large: bool,
    has_circles: bool,
    /// Whether it takes the first branch of every fork, and notes none.
    is_walking: bool,
    of_forks: Vec<f64>,
    description: Description,
}

pub struct Branches {
    search: RefCell<Search>,
    sums: RefCell<HashMap<Dice, Arc<[f64]>>>,
    /// Whether ways that have come to the same are merged. Compiled code cannot tell.
    pub merges: Cell<bool>,
    /// How often a `while` is followed round. It grows until the ways that are cut do not matter.
    most_rounds: Cell<i64>,
    /// If it is set, one way is taken by lot in place of all, and this is the last word of luck.
    pub luck: Cell<Option<u64>>,
}

impl Branches {
    pub fn new() -> Self {
        let (search, sums, merges, luck) = Default::default();
        Self { search, sums, merges, most_rounds: 32.into(), luck }
    }

    /// Lets `work` follow ways of its own, in the middle of the present one.
    pub fn apart<R>(&self, work: impl FnOnce() -> R) -> R {
        let (search, most_rounds) = (self.search.take(), self.most_rounds.get());
        let result = work();
        self.search.replace(search);
        self.most_rounds.set(most_rounds);
        result
    }

    /// Whether the way just played has met an earlier one, so that its state means nothing.
    pub fn has_joined(&self) -> bool {
        self.search.borrow().joined.is_some()
    }

    /// How many spans it has begun, and if any how many forks.
    #[inline]
    pub fn length(&self) -> usize {
        let search = self.search.borrow();
        if search.spans > 0 { search.spans as usize + search.way.len() } else { 0 }
    }

    /// Calls `play` for each way that begins with the `given` branches. It returns the number of the
    /// outcome, unless the way [has joined](Self::has_joined) another. `visit` is shown the chances of
    /// those outcomes, in parts.
    pub fn follow(
        &self,
        given: &[u32],
        mut play: impl FnMut() -> Result<Option<usize>, TooMany>,
        mut visit: impl FnMut(usize, f64),
    ) -> Result<(), TooMany> {
        self.most_rounds.set(32 + given.len() as i64);
        self.search.borrow_mut().begin();
        given.clone_into(&mut self.search.borrow_mut().given);
        let endless = loop {
            let outcome = play()?.map(End::Outcome);
            let search = &mut *self.search.borrow_mut();
            if search.is_too_large
                || (search.has_circles && search.way.len() > LONGEST_AMONG_CIRCLES)
            {
                return Err(TooMany);
            }
            let end = search.joined.take().or(outcome).expect("a way ends somewhere");
            if let (End::Outcome(only), true) = (end, search.way.is_empty()) {
                visit(only, 1.0);
                return Ok(());
            }
            if !search.turn_back(end) {
                let endless = search.count_visits()?;
                if !search.is_cut || search.chance_of_a_cut() < 1e-13 {
                    search.spread_chances(&mut visit);
                    break endless;
                }
                self.most_rounds.update(|rounds| rounds + rounds / 2);
                search.begin();
            }
        };
        // A circle that is never left is played for real, up to the limit that names its rules.
        if let Some((fork, chance)) = endless {
            self.search.borrow_mut().walk_to(fork);
            visit(play()?.ok_or(TooMany)?, chance);
        }
        Ok(())
    }

    /// Calls `play` for each way, where none are merged.
    #[inline]
    pub fn follow_apart(
        &self,
        mut play: impl FnMut() -> Result<(), TooMany>,
    ) -> Result<(), TooMany> {
        self.search.borrow_mut().begin();
        self.search.borrow_mut().given.clear();
        loop {
            play()?;
            let Search { way, passed, is_too_large: false, .. } = &mut *self.search.borrow_mut()
            else {
                return Err(TooMany);
            };
            while way.pop_if(|fork| fork.taken + 1 == fork.count).is_some() {}
            let Some(fork) = way.last_mut() else { return Ok(()) };
            (fork.taken, *passed) = (fork.taken + 1, 0);
        }
    }

    /// The chance of the present way, unless it has more forks than this.
    #[inline]
    pub fn chance(&self, most_forks: usize) -> Option<f64> {
        let way = &self.search.borrow().way;
        (way.len() <= most_forks).then(|| way.iter().map(Fork::chance).product())
    }

    /// The next of the branches that were given, if any is left.
    pub fn next_given(&self) -> Option<usize> {
        self.search.borrow_mut().next_given()
    }

    /// Every branch that has been taken on this way.
    pub fn path(&self) -> Vec<u32> {
        let search = self.search.borrow();
        let own = search.way[..search.passed].iter().map(|fork| fork.taken as u32);
        search.given.iter().copied().chain(own).collect()
    }

    #[inline]
    pub fn take(&self, count: usize, chances: impl FnOnce() -> Option<Arc<[f64]>>) -> usize {
        let search = &mut *self.search.borrow_mut();
        if count == 1 || search.joined.is_some() {
            return 0;
        }
        if let Some(given) = search.next_given() {
            return given;
        }
        if search.is_walking {
            return 0;
        }
        if self.luck.get().is_some() {
            let drawn = self.draw(count);
            search.given.push(drawn as u32);
            search.passed_given += 1;
            return drawn;
        }
        if search.passed == search.way.len() {
            search.reach(End::Fork(search.forks));
            (search.forks, search.branches) = (search.forks + 1, search.branches + 1);
            let (number, branch) = (search.forks - 1, search.branches);
            let (chances, share) = (chances(), 1.0 / count as f64);
            search.way.push(Fork { number, count, chances, share, taken: 0, branch });
        }
        search.passed += 1;
        search.way[search.passed - 1].taken
    }

    /// A number below `count` from the [luck](Self::luck), each as likely.
    pub fn draw(&self, count: usize) -> usize {
        let word = xxh3_64(&self.luck.get().unwrap_or(0).to_le_bytes());
        self.luck.set(Some(word));
        ((u128::from(word) * count as u128) >> 64) as usize
    }

    fn sums_of(&self, dice: Dice) -> Arc<[f64]> {
        Arc::clone(self.sums.borrow_mut().entry(dice).or_insert_with(|| chances_of_sums(dice)))
    }

    pub fn roll(&self, dice: Dice) -> i32 {
        let sums = u64::from(dice.count) * u64::from(dice.sides - 1) + 1;
        if sums > MOST_SUMS && self.luck.get().is_none() {
            self.give_up();
            return dice.lowest();
        }
        let chances = || (dice.count > 1).then(|| self.sums_of(dice));
        dice.lowest() + self.take(sums as usize, chances) as i32
    }

    /// The present way has come to a roll with too many outcomes.
    pub fn give_up(&self) {
        self.search.borrow_mut().is_too_large = true;
    }

    pub fn follows(&self, rounds: i64) -> bool {
        let search = &mut *self.search.borrow_mut();
        if self.merges.get() && rounds >= self.most_rounds.get() && search.passed > 0 {
            (search.joined, search.is_cut) = (Some(End::Cut), true);
        }
        search.joined.is_none()
    }

    pub fn begin_span(&self) -> Span {
        let search = &mut *self.search.borrow_mut();
        search.spans += 1;
        Span { branch: search.last_branch(), number: search.spans }
    }

    pub fn has_been_here(&self, span: Span, describe: &dyn Fn(&mut Description)) -> bool {
        let search = &mut *self.search.borrow_mut();
        // A way has nothing to meet while it repeats the last one, or until it forks in the span.
        if search.passed < search.way.len() || search.last_branch() == span.branch {
            return false;
        }
        span.hash(&mut search.description);
        describe(&mut search.description);
        let key = search.description.take_key();
        search.joined = search.met.get(&key).copied();
        if let Some(End::Fork(met)) = search.joined {
            search.has_circles |= search.way.binary_search_by_key(&met, |fork| fork.number).is_ok();
        }
        search.unended.extend(search.joined.is_none().then_some(key));
        search.joined.is_some()
    }
}

impl Search {
    fn begin(&mut self) {
        (self.passed, self.spans, self.forks, self.joined) = (0, 0, 0, None);
        (self.passed_given, self.is_cut, self.is_too_large) = (0, false, false);
        (self.has_circles, self.is_walking) = (false, false);
        self.way.clear();
        self.followed.clear();
        self.unended.clear();
        self.met.clear();
    }

    fn reach(&mut self, end: End) {
        while let Some(key) = self.unended.pop() {
            self.met.insert(key, end);
        }
    }

    /// Notes where this way has ended, and moves on to the next one if there is any.
    fn turn_back(&mut self, mut end: End) -> bool {
        self.reach(end);
        (self.passed, self.passed_given, self.spans) = (0, 0, 0);
        while let Some(fork) = self.way.last_mut() {
            self.followed.push((fork.number, fork.chance(), end));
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

    /// Works out how often each fork is passed. Returns a fork of a circle that is never left, if there is
    /// one, with the chance of all such.
    fn count_visits(&mut self) -> Result<Option<(usize, f64)>, TooMany> {
        let visits = &mut self.of_forks;
        visits.clear();
        visits.resize(self.forks.max(1), 0.0);
        if self.has_circles {
            return self.go_round();
        }
        visits[0] = 1.0;
        for &(from, chance, end) in self.followed.iter().rev() {
            if let End::Fork(to) = end {
                visits[to] += visits[from] * chance;
            }
        }
        Ok(None)
    }

    fn go_round(&mut self) -> Result<Option<(usize, f64)>, TooMany> {
        // This keeps the branches of each fork in their order.
        self.followed.sort_by_key(|branch| branch.0);
        let (mut can_end, mut has_grown) = (vec![false; self.forks], true);
        while std::mem::take(&mut has_grown) {
            for &(from, _, end) in self.followed.iter().rev() {
                if !can_end[from] && !matches!(end, End::Fork(to) if !can_end[to]) {
                    (can_end[from], has_grown) = (true, true);
                }
            }
        }
        let mut waiting = vec![0.0; self.forks];
        waiting[0] = 1.0;
        let held = |waiting: &[f64], is_left: bool| {
            waiting.iter().zip(&can_end).filter(|it| *it.1 == is_left).map(|it| it.0).sum::<f64>()
        };
        for _ in 0..MOST_PASSED_ON / self.followed.len() {
            for branches in self.followed.chunk_by(|a, b| a.0 == b.0).filter(|it| can_end[it[0].0])
            {
                let more = std::mem::take(&mut waiting[branches[0].0]);
                self.of_forks[branches[0].0] += more;
                for &(_, chance, end) in branches {
                    if let End::Fork(to) = end {
                        waiting[to] += more * chance;
                    }
                }
            }
            if held(&waiting, true) < 1e-18 {
                return Ok(can_end.iter().position(|it| !it).map(|it| (it, held(&waiting, false))));
            }
        }
        Err(TooMany)
    }

    fn chance_of_a_cut(&self) -> f64 {
        let cut = self.followed.iter().filter(|branch| matches!(branch.2, End::Cut));
        cut.map(|&(from, chance, _)| self.of_forks[from] * chance).sum()
    }

    fn spread_chances(&self, mut visit: impl FnMut(usize, f64)) {
        for &(from, chance, end) in self.followed.iter().rev() {
            if let End::Outcome(to) = end {
                visit(to, self.of_forks[from] * chance);
            }
        }
    }

    /// Has the next way go to a fork, once the chances have [gone round](Self::go_round).
    fn walk_to(&mut self, mut fork: usize) {
        let mut path = Vec::new();
        while fork > 0 {
            let leads_there = |it: &(usize, f64, End)| matches!(it.2, End::Fork(to) if to == fork);
            let at = self.followed.iter().position(leads_there).expect("it was reached");
            fork = self.followed[at].0;
            path.push((at - self.followed.partition_point(|branch| branch.0 < fork)) as u32);
        }
        self.begin();
        self.given.extend(path.iter().rev());
        self.is_walking = true;
    }

    #[inline]
    fn next_given(&mut self) -> Option<usize> {
        let given = *self.given.get(self.passed_given)?;
        self.passed_given += 1;
        Some(given as usize)
    }

    fn last_branch(&self) -> u64 {
        self.way[..self.passed].last().map_or(0, |fork| fork.branch)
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
