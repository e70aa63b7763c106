//! Decides which routines are worth compiling, and shares their code.
//!
//! A routine is interpreted until it has done, or is foreseen to do, about as much work as compiling it
//! would take. Code is kept by the content of its function, so the cells of a sweep and the candidates
//! of a search compile only the routines in which they differ, and their work on the rest adds up.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use hashbrown::HashMap;
use sconce_rules::keywords;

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
    /// It is dropped once the routine has code.
    function: Mutex<Option<Function>>,
    call_outs: Vec<C>,
    worth_compiling: u64,
    shared: Arc<Shared>,
}

/// What all programs with one function have in common.
#[derive(Default)]
struct Shared {
    work: AtomicU64,
    code: OnceLock<Option<Arc<Code>>>,
}

fn shared(function: &Function) -> Arc<Shared> {
    static ALL: LazyLock<Mutex<HashMap<u128, Arc<Shared>>>> = LazyLock::new(Mutex::default);
    let (digest, mut all) = (function.digest(), ALL.lock().unwrap_or_else(PoisonError::into_inner));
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
            let worth_compiling = WORTH_COMPILING.0 + WORTH_COMPILING.1 * function.size() as u64;
            Some(Box::new(Built {
                shared: shared(&function),
                function: Mutex::new(Some(function)),
                call_outs,
                worth_compiling,
            }))
        });
        let Built { function, shared, worth_compiling, .. } = built.as_deref()?;
        let work = shared.work.fetch_add(work, Relaxed) + work;
        let is_worth_it = work * self.foresight.load(Relaxed) >= *worth_compiling;
        // While one thread compiles, the others go on interpreting.
        let mut function =
            if self.is_eager { function.lock().ok()? } else { function.try_lock().ok()? };
        let code = match is_worth_it || self.is_eager {
            true => shared.code.get_or_init(|| Code::compile(function.as_ref()?).map(Arc::new)),
            false => shared.code.get()?,
        };
        self.library.install(routine, Arc::clone(code.as_ref()?));
        *function = None;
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
