//! Decides which routines are worth compiling, and shares their code.
//!
//! A routine is interpreted until it has done, or is foreseen to do, about as much work as compiling it
//! would take. Code is kept by the [`Outline`] of its function, so the cells of a sweep and the candidates
//! of a search share it, and their work adds up. A number in which two of them have differed is read as data.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;
use sconce_rules::keywords;

use crate::outline::Outline;
use crate::{Code, Function, Host, Library, Memory, Shape};

/// Work is counted as the interpreter's [effort](Memory::effort). Nothing is built until some routine has done
/// the first of these. Then each is built after the second, and adds to its shared count after the third.
const LOOKS: (u64, u64, u64) = (20_000, 2_000, 4_000);
/// It is compiled after this much, and so much more for each of its instructions.
const WORTH_COMPILING: (u64, u64) = (20_000, 80);
const MOST_FORESIGHT: u64 = 4_096;
/// The code of so many functions is kept after their programs have gone.
const MOST_KEPT: usize = 512;

keywords! {
    /// When a routine is compiled. No result depends on it.
    pub enum Compiling {
        WhenWorthIt = "auto",
        Always = "always",
        Never = "never",
    }
}

/// The routines of one scenario. `C` is a piece of Rust that their code can call.
pub struct Program<C> {
    library: Library,
    routines: Box<[Routine<C>]>,
    is_eager: bool,
    is_busy: AtomicBool,
    foresight: AtomicU64,
}

struct Routine<C> {
    /// What it has done since it was last looked at.
    work: AtomicU64,
    built: OnceLock<Option<Box<Built<C>>>>,
}

struct Built<C> {
    /// It is taken when the routine is given code, or cannot be.
    outline: Mutex<Option<Outline>>,
    call_outs: Vec<C>,
    shared: Arc<Mutex<Shared>>,
}

/// What all functions with one outline have in common.
#[derive(Default)]
struct Shared {
    /// What they have done without code, since any was last compiled.
    work: u64,
    code: Option<Arc<Code>>,
    /// Those that are written into the code.
    numbers: Vec<Option<i64>>,
}

impl Shared {
    fn code_for(&self, outline: &Outline) -> Option<Arc<Code>> {
        let mut both = self.numbers.iter().zip(&outline.numbers);
        self.code.clone().filter(|_| both.all(|(written, own)| written.is_none_or(|it| it == *own)))
    }

    /// The new code serves every function that the old did.
    fn compile(&mut self, outline: Outline) -> Option<Arc<Code>> {
        let written =
            |(at, &own)| self.numbers.get(at).unwrap_or(&Some(own)).filter(|&it| it == own);
        let numbers = Vec::from_iter(outline.numbers.iter().enumerate().map(written));
        let code = Arc::new(Code::compile(&outline.with(&numbers))?);
        *self = Self { work: 0, code: Some(code), numbers };
        self.code.clone()
    }
}

fn shared(outline: &Outline) -> Arc<Mutex<Shared>> {
    static ALL: LazyLock<Mutex<HashMap<u128, Arc<Mutex<Shared>>>>> = LazyLock::new(Mutex::default);
    let (digest, mut all) = (outline.digest(), ALL.lock().unwrap_or_else(PoisonError::into_inner));
    if all.len() >= MOST_KEPT && all.len().is_power_of_two() {
        all.retain(|_, shared| Arc::strong_count(shared) > 1);
    }
    Arc::clone(all.entry(digest).or_default())
}

impl<C> Program<C> {
    pub fn new(routines: usize, shape: Arc<Shape>, compiling: Compiling) -> Self {
        let fresh = |_| Routine { work: AtomicU64::new(0), built: OnceLock::new() };
        Self {
            library: Library::new(routines, shape),
            routines: (0..routines).map(fresh).collect(),
            is_eager: compiling == Compiling::Always,
            is_busy: AtomicBool::new(false),
            foresight: AtomicU64::new(1),
        }
    }

    /// The work that has been done so far will be done so many times in all.
    pub fn foresee(&self, times: u64) {
        self.foresight.store(times.clamp(1, MOST_FORESIGHT), Relaxed);
    }

    /// Whether a routine that is about to do `work` has code, or is given some now. `build` makes
    /// its function, unless that is too large.
    #[inline]
    pub fn is_ready(
        &self,
        routine: u32,
        work: u64,
        build: &dyn Fn() -> Option<(Function, Vec<C>)>,
    ) -> bool {
        if self.library.has(routine) {
            return true;
        }
        // Threads may lose some of each other's counts, which only delays the compiling.
        let Routine { work: counted, built } = &self.routines[routine as usize];
        let work = counted.load(Relaxed) + work;
        let next_look = match (self.is_busy.load(Relaxed), built.get()) {
            (false, _) => LOOKS.0,
            (true, None) => LOOKS.1,
            (true, Some(_)) => LOOKS.2,
        };
        let is_due = work * self.foresight.load(Relaxed) >= next_look || self.is_eager;
        counted.store(if is_due { 0 } else { work }, Relaxed);
        is_due && self.look_at(routine, work, build).is_some()
    }

    /// Adds to the work that a routine has done without code.
    #[inline]
    pub fn count(&self, routine: u32, work: u64) {
        let counted = &self.routines[routine as usize].work;
        counted.store(counted.load(Relaxed) + work, Relaxed);
    }

    #[cold]
    fn look_at(
        &self,
        routine: u32,
        work: u64,
        build: &dyn Fn() -> Option<(Function, Vec<C>)>,
    ) -> Option<()> {
        self.is_busy.store(true, Relaxed);
        let built = self.routines[routine as usize].built.get_or_init(|| {
            let (function, call_outs) = build()?;
            let outline = Outline::of(function);
            let shared = shared(&outline);
            Some(Box::new(Built { outline: Mutex::new(Some(outline)), call_outs, shared }))
        });
        let Built { outline, shared, .. } = built.as_deref()?;
        // While one thread compiles, the others go on interpreting.
        let mut shared =
            if self.is_eager { shared.lock().ok()? } else { shared.try_lock().ok()? };
        let mut outline = outline.lock().ok()?;
        shared.work += work;
        let worth_compiling = WORTH_COMPILING.0 + WORTH_COMPILING.1 * outline.as_ref()?.size as u64;
        let is_worth_it = shared.work * self.foresight.load(Relaxed) >= worth_compiling;
        let known = shared.code_for(outline.as_ref()?);
        let outline = outline.take_if(|_| known.is_some() || is_worth_it || self.is_eager)?;
        let numbers = outline.numbers.clone();
        self.library.install(routine, known.or_else(|| shared.compile(outline))?, numbers);
        Some(())
    }

    /// Runs a routine that [is ready](Self::is_ready). Its arguments are in the first registers.
    #[inline]
    pub fn run(&self, routine: u32, memory: &Memory, host: &dyn Host) -> i64 {
        self.library.run(routine, memory, host)
    }

    #[inline]
    pub fn call_out(&self, routine: u32, number: u32) -> &C {
        let built = self.routines[routine as usize].built.get().and_then(Option::as_deref);
        &built.expect("its code is running").call_outs[number as usize]
    }

    /// How many routines have code.
    pub fn compiled(&self) -> usize {
        (0..self.routines.len() as u32).filter(|&routine| self.library.has(routine)).count()
    }
}
