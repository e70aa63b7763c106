//! One thread's working memory. Registers are 0 whenever a system begins.

use sconce_machine::{ARGUMENTS, Field, Region, Width};
use sconce_rules::number::{Flag, Int, Number};

use super::view::{Machine, View};
use crate::state::{ANY_I64, COPY};

const COUNT: [i64; 2] = [0, u32::MAX as i64];
/// A seat, a room, a line or the like, or -1 for none.
const NUMBER: [i64; 2] = [-1, i32::MAX as i64];
const SEAT: [i64; 2] = [0, (1 << 26) - 1];

/// Room is made for so many numbers at once.
const FEW_PUSHES: usize = 1_024;

const fn register(number: usize, range: [i64; 2]) -> Field {
    Field::register(ARGUMENTS + number, range)
}

/// The field at a word of a list whose rows have so many. A power of two is the quickest to check.
const fn field((list, words): (u8, u32), word: u32, width: Width, range: [i64; 2]) -> Field {
    Field { region: Region::List(list), stride: 4 * words, offset: 4 * word, width, range }
}

pub const fn list_of(field: Field) -> u8 {
    let Region::List(list) = field.region else { panic!("it is a field of a list") };
    list
}

/// The rules that the deed in hand has set going (L6, L7).
pub mod deed {
    use super::*;

    /// How many lists it has run or queued.
    pub const LISTS: Field = register(0, COUNT);
    pub const QUEUED: Field = register(1, COUNT);
    pub const NEXT_TRIGGER: Field = register(2, COUNT);
    /// How many replacements are running, and what the last one made of its event.
    pub const DEPTH: Field = register(3, COUNT);
    pub const FATE: Field = register(4, [-3, SEAT[1]]);

    /// How often its `repeat`s and `while`s have gone round.
    pub const ROUNDS: Field = register(11, COUNT);
    /// One more than the `cause` and the `doer` of whatever happens now (M9.2).
    pub const CAUSED_BY: Field = register(12, [0, i32::MAX as i64]);
    pub const DOER: Field = register(13, [0, SEAT[1] + 1]);
    /// One more than the Ordinance for which an answer is being chosen, and how many questions are open.
    pub const ASKED_FOR: Field = register(14, COUNT);
    pub const QUESTIONS: Field = register(15, COUNT);
    /// One more than the `asker` of the innermost one.
    pub const ASKER: Field = register(24, [0, SEAT[1] + 1]);
    /// The cause of the damage that is being replaced.
    pub const BLOW: Field = register(25, COUNT);

    const TRIGGERS: (u8, u32) = (0, 16);
    pub const LIST: Field = field(TRIGGERS, 0, Width::U32, COUNT);
    pub const OWN: Field = field(TRIGGERS, 1, Width::U32, SEAT);
    pub const CAUSE: Field = field(TRIGGERS, 2, Width::U32, COUNT);
    pub const OTHER: Field = field(TRIGGERS, 3, Width::I32, NUMBER);
    pub const AMOUNT: Field = field(TRIGGERS, 4, Width::I64, ANY_I64);
    pub const DETAIL: Field = field(TRIGGERS, 6, Width::I32, NUMBER);
    pub const FLAG: Field = field(TRIGGERS, 7, Width::U32, [0, 1]);
    pub const COPIES: Field = field(TRIGGERS, 8, Width::U32, [1, u32::MAX as i64]);

    pub const EXTRA: Field = field(TRIGGERS, 9, Width::I32, NUMBER);
    pub const THIS: Field = field(TRIGGERS, 10, Width::I64, COPY);
    pub const ATTACKING: Field = field(TRIGGERS, 12, Width::U32, [0, 1]);

    /// Each replacement that is running, outermost first: its list above the seat of its player.
    pub const REPLACING: Field = field((1, 2), 0, Width::I64, ANY_I64);
    /// The last lists before the limit, by which a loop is named.
    pub const LAST_LISTS: u8 = 2;
}

/// The turns of a round, as they were settled when it began.
pub mod turns {
    use super::*;

    pub const LISTED: Field = register(5, COUNT);

    /// Whether the pick in hand is not its player's first of the period, and so needs luck of its own.
    pub const IS_LATER: Field = register(16, [0, 1]);

    const TURNS: (u8, u32) = (3, 8);
    /// Turns are played from the lowest of these to the highest, then by line, and then by seat.
    pub const PLACE: Field = field(TURNS, 0, Width::U32, COUNT);
    pub const LINE: Field = field(TURNS, 1, Width::U32, COUNT);
    pub const SEAT: Field = field(TURNS, 2, Width::U32, super::SEAT);
    pub const ACTION: Field = field(TURNS, 3, Width::U32, COUNT);
    /// The seat of a pick's target, or the number of its room. For the effects of rooms it is the player's room.
    pub const OBJECT: Field = field(TURNS, 4, Width::U32, super::SEAT);
    pub const AMOUNT: Field = field(TURNS, 5, Width::I32, [i32::MIN as i64, i32::MAX as i64]);

    /// Where a pick's arguments are among the [`VALUES`], and the row of the copy that it uses, or 0.
    pub const ARGUMENTS: Field = field(TURNS, 6, Width::U32, COUNT);
    pub const THIS: Field = field(TURNS, 7, Width::U32, COUNT);

    /// The numbers of the turns, in the order in which they are played.
    pub const ORDER: Field = field((4, 1), 0, Width::U32, COUNT);
    /// Working memory for sorting them.
    pub const BUCKETS: u8 = 13;
    /// The bits of each figure of the policies.
    pub const FIGURE: Field = field((5, 2), 0, Width::I64, ANY_I64);
}

/// The candidates who rank first for some line, in some room.
pub mod pools {
    use super::*;

    /// Pools are kept for as long as this stays the same.
    pub const STAMP: Field = register(6, COUNT);
    pub const MEMBERS: Stack =
        Stack { top: register(7, COUNT), entry: field((6, 1), 0, Width::U32, SEAT) };

    pub const MOST_KEYS: usize = 4;
    const POOLS: (u8, u32) = (7, 8 + 2 * MOST_KEYS as u32);
    /// The stamp above the line.
    pub const TAG: Field = field(POOLS, 0, Width::I64, ANY_I64);
    pub const ROOM: Field = field(POOLS, 2, Width::U32, COUNT);
    pub const START: Field = field(POOLS, 3, Width::U32, COUNT);
    pub const SIZE: Field = field(POOLS, 4, Width::U32, COUNT);
    /// The bits of their score, and of each of the line's own parts.
    pub const SCORE: Field = field(POOLS, 6, Width::I64, ANY_I64);
    pub const KEY: Field = field(POOLS, 8, Width::I64, ANY_I64);
}

/// Blocks of luck that have been drawn for many rows at once.
pub mod luck {
    use super::*;

    /// Whether rows are counted among the trials that are playing, how many earlier trials are not, and how many
    /// players those have.
    pub const SKIPS: Field = register(22, [0, 1]);
    pub const SKIPPED: Field = register(23, [0, u16::MAX as i64]);
    pub const SKIPPED_PLAYERS: Field = register(27, COUNT);

    pub const TAG: Field = field((8, 2), 0, Width::I64, ANY_I64);
    pub const WORD: Field = field((9, 1), 0, Width::U32, COUNT);
}

/// The exits that were last found open from some rooms.
pub mod exits {
    use super::*;

    pub const MOST_KEPT: u32 = 13;
    const EXITS: (u8, u32) = (10, 3 + MOST_KEPT);
    pub const TAG: Field = field(EXITS, 0, Width::I64, ANY_I64);
    pub const SIZE: Field = field(EXITS, 2, Width::U32, COUNT);
    pub const EXIT: Field = field(EXITS, 3, Width::U32, SEAT);
}

/// The bits of the members that a set was found to have.
pub const FOUND: Stack =
    Stack { top: register(8, COUNT), entry: field((11, 2), 0, Width::I64, ANY_I64) };
/// The bits of the sets that are values, each after its length, and of the arguments of actions.
pub const VALUES: Stack =
    Stack { top: register(17, COUNT), entry: field((15, 2), 0, Width::I64, ANY_I64) };
/// The bits of the choices for the arguments that are being gone through.
pub const CHOICES: Stack =
    Stack { top: register(21, COUNT), entry: field((17, 2), 0, Width::I64, ANY_I64) };
/// The player, the account and the amount of each entry that waits for the books.
pub const ENTRIES: Stack =
    Stack { top: register(26, COUNT), entry: field((18, 2), 0, Width::I64, ANY_I64) };
/// The players or the rooms that are being looked through.
pub const NEAR: Stack =
    Stack { top: register(9, COUNT), entry: field((12, 1), 0, Width::U32, SEAT) };
/// The trials that a statement has yet to finish with.
pub const UNSETTLED: Field = field((14, 1), 0, Width::U32, COUNT);
/// Where in the index the last room was found.
pub const LAST_PLACE: Field = register(10, COUNT);

/// It is 0 in a real game, and one of [`playout`] in a copy that a searching player plays.
pub const PLAYOUT: Field = register(18, [0, 4]);

pub mod playout {
    use super::*;

    /// What its luck is made from, once it has gone its own way.
    pub const SEED: Field = register(19, ANY_I64);
    /// About how much it has done, where listing one choice counts 1.
    pub const WORK: Field = register(20, ANY_I64);

    /// What has happened is being played again.
    pub const REPLAYING: i32 = 1;
    /// It has drawn no luck yet. It is [`IN_TREE`] once it does.
    pub const CERTAIN: i32 = 2;
    pub const IN_TREE: i32 = 3;
    pub const BY_LOT: i32 = 4;
}

/// The lists that remember what may no longer be so when a system begins.
pub const FORGOTTEN: [u8; 3] = [list_of(pools::TAG), list_of(luck::TAG), list_of(exits::TAG)];

/// A list of numbers, from whose end each user takes back what they have added.
#[derive(Clone, Copy)]
pub struct Stack {
    pub top: Field,
    pub entry: Field,
}

impl<M: Machine> View<'_, M> {
    /// Makes sure that the list of this field has so many rows. New ones are 0.
    #[inline(always)]
    pub fn reserve(&self, field: Field, rows: impl Into<Int<M>>) {
        let (list, needed) = (list_of(field), rows.into() * (field.stride / 4));
        self.rarely(Int::of(M::words_in(self.context, list)).below(needed), || {
            self.consult([needed], move |game, [needed]| {
                game.memory().with_list(list, |words| {
                    words.resize((needed as usize).max(words.len() * 5 / 4), 0)
                });
                0
            });
        });
    }

    #[inline(always)]
    pub fn push(&self, stack: Stack, number: Int<M>) {
        self.push_all(stack, [number]);
    }

    #[inline(always)]
    pub fn push_all<const N: usize>(&self, stack: Stack, numbers: [Int<M>; N]) {
        let top = self.register(stack.top);
        self.reserve(stack.entry, top + N);
        (0..N).for_each(|at| self.store(stack.entry, top + at, numbers[at]));
        self.set_register(stack.top, top + N);
    }

    /// Gives what pushes a number if a flag holds, and takes no branch for that. It is offered `most` numbers at most.
    pub fn pusher(&self, stack: Stack, most: usize) -> impl Fn(Flag<M>, Int<M>) {
        let is_few = most <= FEW_PUSHES;
        self.reserve(stack.entry, self.register(stack.top) + most.min(FEW_PUSHES) + 1);
        move |holds, number| {
            let top = self.register(stack.top);
            if !is_few {
                self.reserve(stack.entry, top + 1);
            }
            self.store(stack.entry, top, number);
            self.set_register(stack.top, top + holds.count());
        }
    }

    /// Does `work`, and then takes off whatever it has left on a stack.
    pub fn restoring<R>(&self, stack: Stack, work: impl FnOnce() -> R) -> R {
        let top = self.register(stack.top);
        let result = work();
        self.set_register(stack.top, top);
        result
    }

    /// Runs `work` with a register at this value.
    pub fn with_register<R>(
        &self,
        register: Field,
        value: impl Into<Int<M>>,
        work: impl FnOnce() -> R,
    ) -> R {
        let before = self.register(register);
        self.set_register(register, value);
        let result = work();
        self.set_register(register, before);
        result
    }

    /// Shows `visit` where the numbers that `fill` pushes begin and end, and then takes them off again.
    #[inline(always)]
    pub fn with_pushed<R>(
        &self,
        stack: Stack,
        fill: impl FnOnce(),
        visit: impl FnOnce(Int<M>, Int<M>) -> R,
    ) -> R {
        let start = self.register(stack.top);
        fill();
        let result = visit(start, self.register(stack.top));
        self.set_register(stack.top, start);
        result
    }
}
