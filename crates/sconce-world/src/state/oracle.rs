//! What stands in for luck while the solver follows every way that a game can go.

use std::hash::Hasher;

use sconce_rules::luck::Dice;
use sconce_scenario::{Expression, Members, Scenario, Slot, Steps};
use smallvec::SmallVec;

/// A hash of something that a player comes to know.
pub enum Lesson {
    View(u64),
    /// An action, or something that is said.
    Heard(u64),
}

/// A roll of which more matters than the plain sum (M4).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pool {
    pub dice: Dice,
    pub keep: Option<(bool, u32)>,
    pub explodes: bool,
    pub wants_faces: bool,
}

/// The dice that count, highest first. Unless the faces are wanted, only their sum is sure to be right.
pub type KeptDice = SmallVec<[i64; 16]>;

/// Decides every roll and lot.
pub trait Oracle {
    fn roll(&self, dice: Dice) -> i32;

    fn roll_pool(&self, pool: Pool) -> KeptDice;

    /// A number below `count`.
    fn choose(&self, count: u32) -> u32;

    /// The place of one of these chances, which are above 0 and add up to 1.
    fn weigh(&self, chances: &[f64]) -> usize;

    /// Plays the `let`s from this step on as one, if they roll dice. Returns how many they were.
    fn roll_together(&self, first: (&Steps, usize), game: &dyn Evaluator) -> usize;

    fn learn(&self, side: usize, lesson: Lesson);

    /// What `look` gives in a game of this description. The same games come up again and again.
    fn views(&self, describe: &dyn Fn(&mut Description), look: &dyn Fn() -> [u64; 2]) -> [u64; 2];

    /// Which of several answers a solved player gives. Until that is known, the present way ends.
    fn answer(&self, side: usize, answers: Vec<String>) -> Option<usize>;

    /// Whether a `while` that has gone round so often is followed any further. If not, the present way ends.
    fn follows(&self, rounds: i64) -> bool;
    fn begin_span(&self) -> Span;

    /// Whether an earlier way through this `span` came to the same description. The rest of the
    /// present way is then known, and need not be played.
    fn has_been_here(&self, span: Span, describe: &dyn Fn(&mut Description)) -> bool;
}

/// The bits of some values.
pub type Bits = SmallVec<[u64; 8]>;

/// A list of steps that is being run, as an [`Oracle`] may use it.
pub trait Evaluator {
    fn scenario(&self) -> &Scenario;

    fn value(&self, expression: &Expression) -> f64;

    fn name(&self, slot: Slot, value: f64);

    /// Calls `visit` while their name stands for each member.
    fn each_member(&self, members: &Members, visit: &mut dyn FnMut());

    /// Adds how many values the sets of the deed have in all, and then those values.
    fn copy_sets(&self, into: &mut Bits);

    /// Has the deed keep just the sets of one such copy.
    fn keep_sets(&self, copied: &[u64]);

    /// Does `work` without a trace. Returns how many members of sets it went through, unless it was stopped.
    fn count_members_aside(&self, work: &mut dyn FnMut()) -> Option<i64>;
}

/// One run of a list, a loop or an expression. All ways through it were alike as it began.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Span {
    /// The last branch that was taken before it, and how many spans had begun on this way.
    pub branch: u64,
    pub number: u32,
}

/// The bytes of some values, by which equal states are found.
#[derive(Default)]
pub struct Description(Vec<u8>);

impl Description {
    /// Leaves it empty. With 128 bits, no two states of a game that can be solved will share a key.
    pub fn take_key(&mut self) -> u128 {
        let key = xxhash_rust::xxh3::xxh3_128(&self.0);
        self.0.clear();
        key
    }

    #[inline]
    pub fn words(&mut self, words: impl Iterator<Item = u32>) {
        self.0.extend(words.flat_map(u32::to_le_bytes));
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        numbers.into_iter().for_each(|number| self.write_u64((number + 0.0).to_bits()));
    }
}

impl Hasher for Description {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}
