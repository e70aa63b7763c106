//! How a clause reaches the game.

use std::cell::Cell;

use sconce_machine::{Field, Region, Width};
use sconce_rules::number::{Flag, Int, Kind, Now, Number, Word};
use sconce_scenario::Scenario;

use super::routine::Routine;
use crate::plan::Plan;
use crate::state::PLAYER_COLUMNS;

/// Which scope is being left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The step or the line at hand cannot happen, and the next one follows.
    Skip,
    /// The whole list of them is over.
    Done,
    Loop,
    /// `break`, and `done` in a procedure.
    Break,
    Return,
    /// A set need not be looked through any further.
    Found,
}

/// What a clause gives, unless it leaves a scope.
pub type Flow<T = ()> = Result<T, Exit>;

/// What the two machines do differently. Clauses use the methods of [`View`], which are made of these.
pub trait Machine: Word {
    type Context<'a>: Copy
    where
        Self: 'a;

    fn load(context: Self::Context<'_>, field: Field, row: Self) -> Self;

    fn store(context: Self::Context<'_>, field: Field, row: Self, value: Self);

    /// A bit for each of some rows in which a field has a value, if the machine can test them at once.
    fn matches(
        context: Self::Context<'_>,
        field: Field,
        first_and_count: (Self, u8),
        wanted: Self,
    ) -> Option<Self>;

    fn words_in(context: Self::Context<'_>, list: u8) -> Self;

    /// Counts a little of the work that compiling would spare.
    fn count_effort(context: Self::Context<'_>);

    /// What a variable's cell is to hold.
    fn declare(context: Self::Context<'_>, kind: Kind, first: Self) -> Self;

    fn read(context: Self::Context<'_>, variable: &Cell<Self>) -> Self;

    fn assign(context: Self::Context<'_>, variable: &Cell<Self>, value: Self);

    /// Whether a condition holds, if that is settled here.
    fn decide(context: Self::Context<'_>, condition: Self) -> Result<bool, Self>;

    /// For a condition that is not settled.
    fn branch(
        context: Self::Context<'_>,
        condition: Self,
        kind_and_rarity: (Kind, bool),
        arm: &mut dyn FnMut(bool) -> Flow<Self>,
    ) -> Self;

    fn scope(context: Self::Context<'_>, exit: Exit, body: impl FnOnce() -> Flow) -> Flow;

    fn forever(context: Self::Context<'_>, body: impl FnMut() -> Flow) -> Flow;

    /// How many branches have been written or tried out.
    fn branches(context: Self::Context<'_>) -> usize;

    /// What `body` gives for a number that is not known, if it makes `most` values or fewer. Its code is thrown away.
    fn try_out<T>(
        context: Self::Context<'_>,
        most: usize,
        body: impl FnOnce(Int<Self>) -> T,
    ) -> Option<T>;

    /// For an index that is not known.
    fn look_up(context: Self::Context<'_>, table: Box<[i64]>, index: Self) -> Self;

    /// `work` is about how many deeds the call stands for.
    fn call(game: &View<Self>, routine: Routine, arguments: &[Int<Self>], work: u64) -> Int<Self>;

    /// Calls the routine of `first`'s family that has this index, which is one of `indices`.
    fn call_one_of(
        game: &View<Self>,
        first: Routine,
        index_and_indices: (Int<Self>, &[u32]),
        arguments: &[Int<Self>],
    ) -> Int<Self>;

    fn call_out<const N: usize>(
        game: &View<Self>,
        arguments_and_whether_it_writes: ([Int<Self>; N], bool),
        work: impl Fn(&View<Now>, [i64; N]) -> i64 + Send + Sync + 'static,
    ) -> Int<Self>;

    fn now<'v, 'a>(game: &'v View<'a, Self>) -> Option<&'v View<'a, Now>>;
}

/// One trial of a game.
#[derive(Clone, Copy)]
pub struct View<'a, M: Machine + 'a> {
    pub plan: &'a Plan,
    pub scenario: &'a Scenario,
    pub(super) context: M::Context<'a>,
    /// The trial's place among those of its world.
    pub trial: Int<M>,
    first_row: Int<M>,
    /// The one player who is seen as they are now, if the others are seen as they were earlier (L9.2).
    pub among_earlier: Option<Int<M>>,
}

impl<'a, M: Machine> View<'a, M> {
    #[inline(always)]
    pub(super) fn new(plan: &'a Plan, context: M::Context<'a>, trial: Int<M>) -> Self {
        let first_row = trial * plan.players();
        Self { plan, scenario: &plan.scenario, context, trial, first_row, among_earlier: None }
    }

    #[inline(always)]
    pub fn of_trial(&self, trial: Int<M>) -> Self {
        Self::new(self.plan, self.context, if self.plan.shape.is_single { 0.into() } else { trial })
    }

    /// The same game, with everyone but this player as they were when the round began.
    pub fn around(&self, own: Int<M>) -> Self {
        Self { among_earlier: Some(own), ..*self }
    }

    /// A player's row among those of all the trials of the world.
    #[inline(always)]
    pub fn row(&self, seat: Int<M>) -> Int<M> {
        self.first_row + seat
    }

    /// A field of a player's.
    #[inline(always)]
    pub fn get(&self, field: Field, seat: Int<M>) -> Int<M> {
        self.get_at(field, seat, self.row(seat))
    }

    #[inline(always)]
    pub fn get_at(&self, field: Field, seat: Int<M>, row: Int<M>) -> Int<M> {
        match self.among_earlier {
            None => self.load(field, row),
            Some(own) => self.get_earlier(field, seat.is(own), row),
        }
    }

    #[cold]
    fn get_earlier(&self, field: Field, is_own: Flag<M>, row: Int<M>) -> Int<M> {
        let Region::Column(column) = field.region else { unreachable!("a player is in columns") };
        let earlier = Field { region: Region::Column(column + PLAYER_COLUMNS), ..field };
        is_own.select(self.load(field, row), self.load(earlier, row))
    }

    /// A bit for each seat of a small game at which a field has this value, which is in its range.
    #[inline(always)]
    pub fn seats_with(&self, field: Field, wanted: Int<M>) -> Int<M> {
        let (mut bits, mut seat, end) = (Int::from(0), 0, self.plan.players());
        while seat < end {
            let many = (end - seat).min(16) / 4 * 4;
            let at_once = (many > 0 && self.among_earlier.is_none()).then(|| {
                let rows = (self.row(seat.into()).word(), many as u8);
                M::matches(self.context, field, rows, wanted.word())
            });
            let (found, seats) = match at_once.flatten() {
                Some(found) => (Int::of(found), many),
                None => (self.get(field, seat.into()).is(wanted).count(), 1),
            };
            (bits, seat) = (bits | found << seat, seat + seats);
        }
        bits
    }

    #[inline(always)]
    pub fn set(&self, field: Field, seat: Int<M>, value: impl Into<Int<M>>) {
        self.store(field, self.row(seat), value);
    }

    /// The field at a `place` in the array of a player's that begins with `first`.
    #[inline(always)]
    pub fn get_nth(&self, first: Field, seat: Int<M>, place: Int<M>) -> Int<M> {
        match self.nth(first, self.row(seat), place) {
            Ok((field, row)) => self.get_at(field, seat, row),
            Err((field, row)) => {
                let both = self.get_at(field, seat, row);
                ((both >> ((place & 1) * 16)) & 0xffff).within(first.range[0], first.range[1])
            }
        }
    }

    #[inline(always)]
    pub fn set_nth(&self, first: Field, seat: Int<M>, place: Int<M>, value: Int<M>) {
        match self.nth(first, self.row(seat), place) {
            Ok((field, row)) => self.store(field, row, value),
            Err((field, row)) => {
                let shift = (place & 1) * 16;
                let others = self.load(field, row) & (Int::from(0xffff_0000_u32) >> shift);
                self.store(field, row, others | value << shift);
            }
        }
    }

    /// The field and the row of an entry of an array. One of 16 bits whose place is not known is an
    /// `Err`, which has the word that holds it.
    #[inline(always)]
    pub fn nth(
        &self,
        first: Field,
        row: Int<M>,
        place: Int<M>,
    ) -> Result<(Field, Int<M>), (Field, Int<M>)> {
        if let Some(place) = place.known() {
            return Ok((crate::state::nth(first, place as u32), row));
        }
        let (word, start) =
            (Field { stride: 4, offset: 0, ..first }, row * (first.stride / 4) + first.offset / 4);
        match first.width {
            Width::U16 => Err((
                Field { width: Width::U32, range: [0, u32::MAX.into()], ..word },
                start + (place >> 1),
            )),
            _ => Ok((word, start + place)),
        }
    }

    /// A field of the trial's own.
    #[inline(always)]
    pub fn own(&self, field: Field) -> Int<M> {
        self.load(field, self.trial)
    }

    #[inline(always)]
    pub fn set_own(&self, field: Field, value: impl Into<Int<M>>) {
        self.store(field, self.trial, value);
    }

    #[inline(always)]
    pub fn add_to_own(&self, field: Field, more: impl Into<Int<M>>) {
        self.set_own(field, self.own(field) + more);
    }

    #[inline(always)]
    pub fn register(&self, register: Field) -> Int<M> {
        self.load(register, 0.into())
    }

    #[inline(always)]
    pub fn set_register(&self, register: Field, value: impl Into<Int<M>>) {
        self.store(register, 0.into(), value);
    }

    /// A field in any row of its region. A row of a column must exist even where a condition around
    /// this does not hold, since compiled code may work out both arms of a short branch.
    #[inline(always)]
    pub fn load(&self, field: Field, row: Int<M>) -> Int<M> {
        Int::of(M::load(self.context, field, row.word()))
    }

    #[inline(always)]
    pub fn store(&self, field: Field, row: Int<M>, value: impl Into<Int<M>>) {
        M::store(self.context, field, row.word(), value.into().word());
    }

    /// What the scenario says of the thing, the room or the like with this number, of which it has `count`.
    #[inline(always)]
    pub fn look_up(&self, number: Int<M>, count: usize, fact: impl Fn(u32) -> i64) -> Int<M> {
        match number.known() {
            Some(number) if count > 0 => fact((number as u32).min(count as u32 - 1)).into(),
            Some(_) => 0.into(),
            None => Int::of(M::look_up(
                self.context,
                (0..count as u32).map(fact).collect(),
                number.word(),
            )),
        }
    }

    #[inline(always)]
    pub fn call(&self, routine: impl Into<Routine>, arguments: &[Int<M>]) -> Int<M> {
        M::call(self, routine.into(), arguments, 1)
    }

    /// The same for a routine that plays this many deeds.
    pub fn call_for_many(&self, routine: Routine, arguments: &[Int<M>], deeds: usize) -> Int<M> {
        M::call(self, routine, arguments, deeds as u64)
    }

    #[inline(always)]
    pub fn call_one_of(
        &self,
        family: impl Into<Routine>,
        index: Int<M>,
        indices: &[u32],
        arguments: &[Int<M>],
    ) -> Int<M> {
        M::call_one_of(self, family.into(), (index, indices), arguments)
    }

    /// Has plain Rust do something, even when this clause is compiled.
    #[inline(always)]
    pub fn call_out<const N: usize>(
        &self,
        arguments: [Int<M>; N],
        work: impl Fn(&View<Now>, [i64; N]) -> i64 + Send + Sync + 'static,
    ) -> Int<M> {
        M::call_out(self, (arguments, true), work)
    }

    /// The same for Rust that writes nothing to the columns, so that what is known of those still holds.
    #[inline(always)]
    pub fn consult<const N: usize>(
        &self,
        arguments: [Int<M>; N],
        work: impl Fn(&View<Now>, [i64; N]) -> i64 + Send + Sync + 'static,
    ) -> Int<M> {
        M::call_out(self, (arguments, false), work)
    }

    /// The game, unless this clause is being compiled.
    #[inline(always)]
    pub fn now(&self) -> Option<&View<'a, Now>> {
        M::now(self)
    }
}
