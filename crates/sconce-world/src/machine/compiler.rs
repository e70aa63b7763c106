//! The machine that writes a clause down as a function, to be compiled.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, PoisonError};

use sconce_machine::{ARGUMENTS, Builder, Field, Function, Later};
use sconce_rules::number::{Int, Kind, Now, Number, Word};

use super::routine::Routine;
use super::view::{Exit, Flow, Machine, View};
use crate::plan::Plan;
use crate::state::Progress;

/// A routine that is larger than this is left to the interpreter.
const LARGEST: usize = 40_000;
/// A routine is written into its caller if it is no larger than the first of these, or than the
/// second shared among the few that the call can be to. That goes no deeper than the third.
const INLINED: (usize, usize, usize) = (130, 1_500, 4);
/// A call that can be to more routines than this goes through a table.
const MOST_ARMS: usize = 4;

/// A piece of Rust that compiled code calls. Its arguments are in the registers after the trial's.
pub type CallOut = Box<dyn Fn(&View<Now>) -> i64 + Send + Sync>;

/// Plays any routine.
pub type Writer =
    for<'a, 'b> fn(&View<'a, Later<'b>>, Routine, &[Int<Later<'b>>]) -> Int<Later<'b>>;

pub struct Compiler {
    builder: Builder,
    write: Writer,
    call_outs: RefCell<Vec<CallOut>>,
    /// The routines that are being written, outermost first. With none, no other is written into it.
    open: RefCell<Vec<Routine>>,
    /// Past so many values nothing more is written, since the code will be thrown away.
    limit: Cell<usize>,
}

impl Compiler {
    /// A routine as a function, unless it is too large.
    pub(super) fn compile(
        plan: &Plan,
        write: Writer,
        routine: Routine,
    ) -> Option<(Function, Vec<CallOut>)> {
        Self::build(plan, write, routine, (vec![routine], LARGEST))
    }

    fn build(
        plan: &Plan,
        write: Writer,
        routine: Routine,
        (open, limit): (Vec<Routine>, usize),
    ) -> Option<(Function, Vec<CallOut>)> {
        let compiler = Self {
            builder: Builder::new(Arc::clone(&plan.shape)),
            write,
            call_outs: RefCell::default(),
            open: open.into(),
            limit: limit.into(),
        };
        let [trial, arguments @ ..] =
            std::array::from_fn::<_, ARGUMENTS, _>(|at| Int::of(compiler.builder.argument(at)));
        let game = View::<Later>::new(plan, &compiler, 0.into())
            .of_trial(trial.within(0, u16::MAX.into()));
        // The trial is checked here, so that no loop has to.
        game.own(Progress::PERIOD);
        let result = write(&game, routine, &arguments);
        let function = (!compiler.is_full())
            .then(|| compiler.builder.finish(routine.name(), result.word()))?;
        Some((function, compiler.call_outs.take()))
    }

    fn is_full(&self) -> bool {
        self.builder.size() > self.limit.get()
    }

    fn would_inline(&self, plan: &Plan, routine: Routine, most: usize) -> bool {
        let (open, number) = (self.open.borrow(), routine.number(plan));
        // About half of the values that are made turn out to be needed.
        let fits = || {
            Self::build(plan, self.write, routine, (Vec::new(), 3 * most))
                .is_some_and(|it| it.0.size() <= most)
        };
        let known = || plan.small_routines.lock().unwrap_or_else(PoisonError::into_inner);
        (1..=INLINED.2).contains(&open.len())
            && !open.contains(&routine)
            && !routine.serves_entrants(plan)
            && !self.builder.is_rare()
            && !self.is_full()
            && *known().entry((number, most)).or_insert_with(fits)
    }
}

fn call<'b>(
    game: &View<Later<'b>>,
    routine: Routine,
    arguments: &[Int<Later<'b>>],
    most: usize,
) -> Int<Later<'b>> {
    let compiler = game.context;
    // A call would not carry the earlier view with it.
    if game.among_earlier.is_none() && !compiler.would_inline(game.plan, routine, most) {
        return call_by_number(game, routine.number(game.plan).into(), arguments);
    }
    compiler.open.borrow_mut().push(routine);
    let result = (compiler.write)(game, routine, arguments);
    compiler.open.borrow_mut().pop();
    result
}

fn call_by_arm<'b>(
    game: &View<Later<'b>>,
    first: Routine,
    (index, indices): (Int<Later<'b>>, &[u32]),
    arguments: &[Int<Later<'b>>],
    most: usize,
) -> Int<Later<'b>> {
    let Some((&one, rest)) = indices.split_first() else { return 0.into() };
    game.either(
        index.is(one) | rest.is_empty(),
        || call(game, first.family.of(one), arguments, most),
        || call_by_arm(game, first, (index, rest), arguments, most),
    )
}

fn with_trial<'b>(game: &View<Later<'b>>, arguments: &[Int<Later<'b>>]) -> Vec<Later<'b>> {
    [game.trial].iter().chain(arguments).map(|argument| argument.word()).collect()
}

fn call_by_number<'b>(
    game: &View<Later<'b>>,
    number: Int<Later<'b>>,
    arguments: &[Int<Later<'b>>],
) -> Int<Later<'b>> {
    Int::of(game.context.builder.call(number.word(), &with_trial(game, arguments)))
}

impl<'b> Machine for Later<'b> {
    type Context<'a>
        = &'b Compiler
    where
        Self: 'a;

    fn load(compiler: &'b Compiler, field: Field, row: Self) -> Self {
        compiler.builder.get(field, row)
    }

    fn store(compiler: &'b Compiler, field: Field, row: Self, value: Self) {
        compiler.builder.set(field, row, value);
    }

    fn matches(
        compiler: &'b Compiler,
        field: Field,
        rows: (Self, u8),
        wanted: Self,
    ) -> Option<Self> {
        compiler.builder.matches(field, rows, wanted)
    }

    fn count_effort(_: &'b Compiler) {}

    fn words_in(compiler: &'b Compiler, list: u8) -> Self {
        compiler.builder.words_in(list)
    }

    fn declare(compiler: &'b Compiler, kind: Kind, first: Self) -> Self {
        Self::constant(compiler.builder.declare(kind, first).into())
    }

    fn read(compiler: &'b Compiler, variable: &Cell<Self>) -> Self {
        compiler.builder.read(Int::of(variable.get()).get() as u32)
    }

    fn assign(compiler: &'b Compiler, variable: &Cell<Self>, value: Self) {
        compiler.builder.assign(Int::of(variable.get()).get() as u32, value);
    }

    fn decide(compiler: &'b Compiler, condition: Self) -> Result<bool, Self> {
        let condition = compiler.builder.as_known(condition);
        condition.known().map(|holds| holds != 0).ok_or(condition)
    }

    fn branch(
        compiler: &'b Compiler,
        condition: Self,
        kind_and_rarity: (Kind, bool),
        arm: &mut dyn FnMut(bool) -> Flow<Self>,
    ) -> Self {
        if compiler.is_full() {
            return Self::constant(0);
        }
        compiler.builder.branch(condition, kind_and_rarity, &mut |holds| {
            arm(holds)
                .inspect_err(|&exit| compiler.builder.leave(exit as u8))
                .unwrap_or(Self::constant(0))
        })
    }

    fn scope(compiler: &'b Compiler, exit: Exit, body: impl FnOnce() -> Flow) -> Flow {
        let mut body = Some(body);
        compiler.builder.scope(
            exit as u8,
            &mut || match body.take().expect("it is built once")() {
                Err(other) if other != exit => compiler.builder.leave(other as u8),
                _ => {}
            },
        );
        Ok(())
    }

    fn forever(compiler: &'b Compiler, mut body: impl FnMut() -> Flow) -> Flow {
        compiler
            .builder
            .forever(&mut || body().unwrap_or_else(|exit| compiler.builder.leave(exit as u8)));
        Ok(())
    }

    fn branches(compiler: &'b Compiler) -> usize {
        compiler.builder.branches()
    }

    fn try_out<T>(
        compiler: &'b Compiler,
        most: usize,
        body: impl FnOnce(Int<Self>) -> T,
    ) -> Option<T> {
        let limit = compiler.limit.get();
        compiler.limit.set(limit.min(compiler.builder.size().saturating_add(most)));
        let (mut body, mut result) = (Some(body), None);
        compiler.builder.try_out(&mut || {
            result = body.take().map(|body| body(Int::of(compiler.builder.words_in(0))));
        });
        let is_whole = !compiler.is_full();
        compiler.limit.set(limit);
        result.filter(|_| is_whole)
    }

    fn look_up(compiler: &'b Compiler, table: Box<[i64]>, index: Self) -> Self {
        compiler.builder.look_up(table, index)
    }

    fn call(game: &View<Self>, routine: Routine, arguments: &[Int<Self>], _: u64) -> Int<Self> {
        call(game, routine, arguments, INLINED.0)
    }

    fn call_one_of(
        game: &View<Self>,
        first: Routine,
        (index, indices): (Int<Self>, &[u32]),
        arguments: &[Int<Self>],
    ) -> Int<Self> {
        match indices.len() {
            0..=MOST_ARMS => call_by_arm(
                game,
                first,
                (index, indices),
                arguments,
                INLINED.1 / indices.len().max(1),
            ),
            _ => call_by_number(game, index + first.number(game.plan), arguments),
        }
    }

    fn call_out<const N: usize>(
        game: &View<Self>,
        (arguments, writes_columns): ([Int<Self>; N], bool),
        work: impl Fn(&View<Now>, [i64; N]) -> i64 + Send + Sync + 'static,
    ) -> Int<Self> {
        let (call_outs, mut arguments) =
            (&mut *game.context.call_outs.borrow_mut(), arguments.to_vec());
        let is_among_earlier = game.among_earlier.inspect(|&own| arguments.push(own)).is_some();
        call_outs.push(Box::new(move |game| {
            let argument =
                |at: usize| game.register(Field::register(1 + at, crate::state::ANY_I64));
            let arguments = std::array::from_fn(|at| argument(at).get());
            if is_among_earlier {
                work(&game.around(argument(N)), arguments)
            } else {
                work(game, arguments)
            }
        }));
        Int::of(game.context.builder.call_out(
            call_outs.len() as u32 - 1,
            &with_trial(game, &arguments),
            writes_columns,
        ))
    }

    fn now<'v, 'a>(_: &'v View<'a, Self>) -> Option<&'v View<'a, Now>> {
        None
    }
}
