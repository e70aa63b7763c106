//! The machine that does what a clause says at once. It hands a routine over to native code when
//! that has become worth having, and native code hands back whatever is not compiled.

use std::cell::{Cell, RefCell};

use sconce_machine::{ARGUMENTS, CAN_COMPILE, Field, Host, Memory, Program};
use sconce_rules::luck::Seed;
use sconce_rules::number::{Int, Kind, Now, Number};

use super::compiler::{CallOut, Compiler, Writer};
use super::routine::Routine;
use super::thinker::Thinker;
use super::view::{Exit, Flow, Machine, View};
use crate::plan::Plan;
use crate::state::{Books, Journal, Oracle, Overflow, RoomIndex};

type Interpret = fn(&View<Now>, Routine, &[Int<Now>]) -> Int<Now>;

/// What plays any routine on each machine. Clauses call routines through this, and so need not
/// import the clauses that lie above them.
#[derive(Clone, Copy)]
pub struct Dispatch {
    pub now: Interpret,
    pub later: Writer,
    pub thinker: Thinker,
}

/// Who looks on as a game is played, and what decides its luck.
#[derive(Clone, Copy)]
pub struct Attendance {
    pub seed: Seed,
    /// Whether the first trial's events are recorded.
    pub is_heard: bool,
    pub may_be_forced: bool,
    /// Whether a question to a player who has no policy and no answer stops the game.
    pub wants_answers: bool,
}

/// All that one thread has at hand while it plays the trials of a world.
pub struct Lent<'a> {
    pub plan: &'a Plan,
    pub memory: Memory<'a>,
    pub journals: &'a [Journal],
    /// As it is, and as it was when the round began.
    pub overflow: [&'a [Overflow]; 2],
    pub room_indexes: &'a [RoomIndex],
    pub attendance: Attendance,
    pub books: Option<&'a RefCell<Books>>,
    pub oracle: Option<&'a dyn Oracle>,
    pub dispatch: Dispatch,
    /// Without it, everything is interpreted.
    pub program: Option<&'a Program<CallOut>>,
    /// Which part of a round this is.
    pub part: usize,
}

impl Lent<'_> {
    #[inline(always)]
    pub fn view(&self, trial: usize) -> View<'_, Now> {
        View::new(self.plan, self, trial.into())
    }

    /// Runs a routine's native code after `pass`, if it has any or is given some now, and else `interpret`.
    #[inline]
    fn play(
        &self,
        program: &Program<CallOut>,
        (number, work): (u32, u64),
        pass: impl FnOnce(),
        interpret: impl FnOnce() -> Int<Now>,
    ) -> i64 {
        let build = || {
            let routine = Routine::with_number(self.plan, number);
            Compiler::compile(self.plan, self.dispatch.later, routine)
        };
        if program.is_ready(number, work, &build) {
            pass();
            return program.run(number, &self.memory, self);
        }
        let (before, result) = (self.memory.effort.get(), interpret());
        program.count(number, self.memory.effort.get() - before);
        result.get()
    }

    fn program(&self) -> &Program<CallOut> {
        self.program.expect("its code is running")
    }
}

impl Host for Lent<'_> {
    fn interpret(&self, number: u32) -> i64 {
        let interpret = || {
            let routine = Routine::with_number(self.plan, number);
            let [trial, arguments @ ..] =
                std::array::from_fn::<_, ARGUMENTS, _>(|at| Int::from(self.memory.argument(at)));
            (self.dispatch.now)(&self.view(trial.get() as usize), routine, &arguments)
        };
        self.play(self.program(), (number, 1), || {}, interpret)
    }

    fn call_out(&self, routine: u32, number: u32) -> i64 {
        self.program().call_out(routine, number)(&self.view(self.memory.argument(0) as usize))
    }
}

impl<'a> View<'a, Now> {
    #[inline(always)]
    pub fn lent(&self) -> &'a Lent<'a> {
        self.context
    }

    #[inline(always)]
    pub fn memory(&self) -> &'a Memory<'a> {
        &self.context.memory
    }

    #[inline]
    pub fn journal(&self) -> &'a Journal {
        &self.context.journals[self.trial.get() as usize]
    }

    /// Where the counts of this player are that have no place in a table.
    pub fn overflow(&self, seat: Option<i64>) -> &'a Overflow {
        let is_earlier = self.among_earlier.zip(seat).is_some_and(|(own, seat)| own.get() != seat);
        &self.context.overflow[usize::from(is_earlier)][self.trial.get() as usize]
    }
}

impl Machine for Now {
    type Context<'a> = &'a Lent<'a>;

    #[inline(always)]
    fn load(lent: &Lent, field: Field, row: Self) -> Self {
        lent.memory.get(field, row)
    }

    #[inline(always)]
    fn store(lent: &Lent, field: Field, row: Self, value: Self) {
        debug_assert!((field.range[0]..=field.range[1]).contains(&value), "{value} in {field:?}");
        lent.memory.set(field, row, value);
    }

    #[inline(always)]
    fn matches(_: &Lent, _: Field, _: (Self, u8), _: Self) -> Option<Self> {
        None
    }

    #[inline(always)]
    fn count_effort(lent: &Lent) {
        if CAN_COMPILE {
            lent.memory.effort.update(|effort| effort + 1);
        }
    }

    #[inline(always)]
    fn words_in(lent: &Lent, list: u8) -> Self {
        lent.memory.words_in(list) as i64
    }

    #[inline(always)]
    fn declare(_: &Lent, _: Kind, first: Self) -> Self {
        first
    }

    #[inline(always)]
    fn read(_: &Lent, variable: &Cell<Self>) -> Self {
        variable.get()
    }

    #[inline(always)]
    fn assign(_: &Lent, variable: &Cell<Self>, value: Self) {
        variable.set(value);
    }

    #[inline(always)]
    fn decide(_: &Lent, condition: Self) -> Result<bool, Self> {
        Ok(condition != 0)
    }

    fn branch(_: &Lent, _: Self, _: (Kind, bool), _: &mut dyn FnMut(bool) -> Flow<Self>) -> Self {
        unreachable!("every condition is settled")
    }

    #[inline(always)]
    fn scope(lent: &Lent, exit: Exit, body: impl FnOnce() -> Flow) -> Flow {
        Self::count_effort(lent);
        body().or_else(|left| if left == exit { Ok(()) } else { Err(left) })
    }

    #[inline(always)]
    fn forever(lent: &Lent, mut body: impl FnMut() -> Flow) -> Flow {
        loop {
            Self::count_effort(lent);
            body()?;
        }
    }

    #[inline(always)]
    fn branches(_: &Lent) -> usize {
        0
    }

    #[inline(always)]
    fn try_out<T>(_: &Lent, _: usize, _: impl FnOnce(Int<Self>) -> T) -> Option<T> {
        None
    }

    fn look_up(_: &Lent, _: Box<[i64]>, _: Self) -> Self {
        unreachable!("every index is known")
    }

    #[inline]
    fn call(game: &View<Self>, routine: Routine, arguments: &[Int<Self>], work: u64) -> Int<Self> {
        let lent = game.context;
        let pass = || {
            let all = [game.trial].into_iter().chain(arguments.iter().copied());
            all.enumerate()
                .for_each(|(at, argument)| lent.memory.set_argument(at, argument.word()));
        };
        let program = lent
            .program
            .filter(|_| CAN_COMPILE && game.among_earlier.is_none() && !lent.attendance.is_heard);
        let interpret = || (lent.dispatch.now)(game, routine, arguments);
        match program {
            Some(program) => {
                lent.play(program, (routine.number(lent.plan), work), pass, interpret).into()
            }
            None => interpret(),
        }
    }

    #[inline(always)]
    fn call_one_of(
        game: &View<Self>,
        first: Routine,
        (index, _): (Int<Self>, &[u32]),
        arguments: &[Int<Self>],
    ) -> Int<Self> {
        Self::call(game, first.family.of(index.get() as u32), arguments, 1)
    }

    #[inline(always)]
    fn call_out<const N: usize>(
        game: &View<Self>,
        (arguments, _): ([Int<Self>; N], bool),
        work: impl Fn(&View<Now>, [i64; N]) -> i64 + Send + Sync + 'static,
    ) -> Int<Self> {
        work(game, arguments.map(Int::get)).into()
    }

    #[inline(always)]
    fn now<'v, 'a>(game: &'v View<'a, Self>) -> Option<&'v View<'a, Now>> {
        Some(game)
    }
}
