//! Makes native code, and runs it. This is the only `unsafe` in the project.

#![allow(unsafe_code, reason = "running generated code cannot be proved safe to the compiler")]

mod instructions;
mod lower;
#[cfg_attr(not(target_family = "wasm"), path = "cranelift.rs")]
#[cfg_attr(target_family = "wasm", path = "webassembly/mod.rs")]
mod target;
mod words;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::function::Node;
use crate::{Function, Host, Memory, Shape};
pub use target::CAN_COMPILE;
use target::Executable;

/// Every routine is called with the memory and a number, which is its own or that of some Rust.
type Entry = extern "C" fn(&Memory, u64) -> i64;

/// What running code calls through. [`Memory::caller`] is its address.
struct Caller<'a> {
    routines: *const Installed,
    count: usize,
    call_out: Entry,
    host: &'a dyn Host,
}

/// The address of a routine's [`Entry`], and that of the numbers which its code reads.
#[repr(C)]
struct Installed {
    entry: AtomicUsize,
    numbers: AtomicUsize,
}

/// The native code of one function.
pub struct Code {
    executable: Executable,
    shape: Arc<Shape>,
    /// How many numbers it must be installed with, at least.
    numbers: usize,
    /// The code holds their addresses.
    _tables: Vec<Box<[i64]>>,
}

impl Code {
    /// `None` where there can be no native code.
    pub fn compile(function: &Function) -> Option<Self> {
        let tables = function.tables.clone();
        let executable = Executable::of(function, &tables)?;
        let needs =
            |node: &Node| if let &Node::Number(.., place) = node { place as usize + 1 } else { 0 };
        let numbers = function.nodes.iter().map(needs).max().unwrap_or(0);
        Some(Self { executable, shape: Arc::clone(&function.shape), numbers, _tables: tables })
    }
}

/// The routines of one program by their numbers. One that has no code is left to the host.
pub struct Library {
    routines: Box<[Installed]>,
    /// The entry of a routine without code.
    interpreter: usize,
    shape: Arc<Shape>,
    /// What their addresses are of.
    kept: Mutex<Vec<(Arc<Code>, Vec<i64>)>>,
}

impl Library {
    pub fn new(routines: usize, shape: Arc<Shape>) -> Self {
        let interpreter = (interpret as Entry as *const u8).expose_provenance();
        let fresh = |_| Installed { entry: interpreter.into(), numbers: 0.into() };
        Self {
            routines: (0..routines).map(fresh).collect(),
            interpreter,
            shape,
            kept: Mutex::default(),
        }
    }

    /// The `numbers` are those of an [`Outline`](crate::outline::Outline) that the code is for.
    pub fn install(&self, routine: u32, code: Arc<Code>, numbers: Vec<i64>) {
        assert!(code.shape == self.shape && code.numbers <= numbers.len() && !self.has(routine));
        let installed = &self.routines[routine as usize];
        installed.numbers.store(numbers.as_ptr().expose_provenance(), Ordering::Relaxed);
        installed.entry.store(code.executable.address, Ordering::Release);
        self.kept.lock().unwrap_or_else(PoisonError::into_inner).push((code, numbers));
    }

    #[inline]
    pub fn has(&self, routine: u32) -> bool {
        self.routines[routine as usize].entry.load(Ordering::Relaxed) != self.interpreter
    }

    /// Runs a routine, whose arguments are in the first registers.
    #[inline]
    pub fn run(&self, routine: u32, memory: &Memory, host: &dyn Host) -> i64 {
        assert!(std::ptr::eq(memory.shape, &*self.shape), "code is run on memory of its own shape");
        let address = self.routines[routine as usize].entry.load(Ordering::Acquire);
        let caller =
            Caller { routines: self.routines.as_ptr(), count: self.routines.len(), call_out, host };
        // SAFETY: the address is `interpret`, or an installed `Code`, which `lower` gave this signature.
        // That code reaches only the registers, rows that it has checked against the spans or the shape of
        // `memory`, the spare bytes of lists, its own tables and numbers, and routines that it has checked against `caller`.
        let entry = unsafe {
            std::mem::transmute::<*const u8, Entry>(std::ptr::with_exposed_provenance(address))
        };
        let outer = memory.caller.replace(std::ptr::from_ref(&caller).expose_provenance());
        let result = entry(memory, routine.into());
        memory.caller.set(outer);
        result
    }
}

fn host<'a>(memory: &'a Memory) -> &'a dyn Host {
    // SAFETY: only native code comes here, so `Library::run` has set a caller and is still running.
    unsafe { (*std::ptr::with_exposed_provenance::<Caller>(memory.caller.get())).host }
}

extern "C" fn interpret(memory: &Memory, routine: u64) -> i64 {
    host(memory).interpret(routine as u32)
}

extern "C" fn call_out(memory: &Memory, numbers: u64) -> i64 {
    host(memory).call_out(numbers as u32, (numbers >> 32) as u32)
}
