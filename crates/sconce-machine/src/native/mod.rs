//! Makes native code, and runs it. This is the only `unsafe` in the project.

#![allow(unsafe_code, reason = "running generated code cannot be proved safe to the compiler")]

mod dominators;
mod floating;
mod lower;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module, default_libcall_names};

use crate::{Function, Host, Memory, Shape};

pub const CAN_COMPILE: bool = cfg!(target_pointer_width = "64");

/// Every routine is called with the memory and a number, which is its own or that of some Rust.
type Entry = extern "C" fn(&Memory, u64) -> i64;

/// What running code calls through. [`Memory::caller`] is its address.
struct Caller<'a> {
    entries: *const AtomicUsize,
    routines: usize,
    call_out: Entry,
    host: &'a dyn Host,
}

/// This processor, if Cranelift has code for it.
static PROCESSOR: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    for (flag, value) in [
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
    ] {
        flags.set(flag, value).expect("Cranelift has this setting");
    }
    cranelift_native::builder()
        .ok()?
        .finish(settings::Flags::new(flags))
        .ok()
        .filter(|_| CAN_COMPILE)
});

/// Native code, whose memory is freed with it.
struct Executable {
    address: usize,
    module: Mutex<Option<JITModule>>,
}

impl Executable {
    /// `None` where memory cannot be made executable, or the processor is unknown.
    fn of(name: &str, write: impl FnOnce((FunctionBuilder, TargetFrontendConfig))) -> Option<Self> {
        let processor = Arc::clone(PROCESSOR.as_ref()?);
        let module = JITModule::new(JITBuilder::with_isa(processor, default_libcall_names()));
        let mut executable = Self { address: 0, module: Mutex::new(Some(module)) };
        let module = executable.module.get_mut().ok()?.as_mut()?;
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        write((FunctionBuilder::new(&mut context.func, &mut scratch), module.target_config()));
        let id = module.declare_function(name, Linkage::Local, &context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(
            !matches!(defined, Err(cranelift_module::ModuleError::Compilation(_))),
            "{defined:?}"
        );
        defined.ok()?;
        module.finalize_definitions().ok()?;
        executable.address = module.get_finalized_function(id).expose_provenance();
        Some(executable)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: code runs only through a library, which holds it for as long as it lives.
            unsafe { module.free_memory() }
        }
    }
}

/// The native code of one function.
pub struct Code {
    executable: Executable,
    shape: Arc<Shape>,
    /// The code holds their addresses.
    _tables: Vec<Box<[i64]>>,
}

impl Code {
    /// `None` where there can be no native code.
    pub fn compile(function: &Function) -> Option<Self> {
        static BRIDGE: LazyLock<Option<Executable>> =
            LazyLock::new(|| Executable::of("bridge", lower::bridge));
        let (bridge, tables) = (BRIDGE.as_ref()?.address, function.tables.clone());
        let executable =
            Executable::of(&function.name, |into| lower::lower(function, &tables, bridge, into))?;
        Some(Self { executable, shape: Arc::clone(&function.shape), _tables: tables })
    }
}

/// The routines of one program by their numbers. One that has no code is left to the host.
pub struct Library {
    entries: Box<[AtomicUsize]>,
    /// The entry of a routine without code.
    interpreter: usize,
    shape: Arc<Shape>,
    installed: Mutex<Vec<Arc<Code>>>,
}

impl Library {
    pub fn new(routines: usize, shape: Arc<Shape>) -> Self {
        let interpreter = (interpret as Entry as *const u8).expose_provenance();
        let entries = (0..routines).map(|_| AtomicUsize::new(interpreter)).collect();
        Self { entries, interpreter, shape, installed: Mutex::default() }
    }

    pub fn install(&self, routine: u32, code: Arc<Code>) {
        assert!(code.shape == self.shape);
        let address = code.executable.address;
        self.installed.lock().unwrap_or_else(PoisonError::into_inner).push(code);
        self.entries[routine as usize].store(address, Ordering::Release);
    }

    #[inline]
    pub fn has(&self, routine: u32) -> bool {
        self.entries[routine as usize].load(Ordering::Relaxed) != self.interpreter
    }

    /// Runs a routine, whose arguments are in the first registers.
    #[inline]
    pub fn run(&self, routine: u32, memory: &Memory, host: &dyn Host) -> i64 {
        assert!(std::ptr::eq(memory.shape, &*self.shape), "code is run on memory of its own shape");
        let address = self.entries[routine as usize].load(Ordering::Acquire);
        let caller =
            Caller { entries: self.entries.as_ptr(), routines: self.entries.len(), call_out, host };
        // SAFETY: the address is `interpret`, or an installed `Code`, which `lower` gave this signature.
        // That code reaches only the registers, rows that it has checked against the spans or the shape of
        // `memory`, the spare bytes of lists, its own tables, and entries whose numbers it has checked against `caller`.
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
    host(memory).call_out((numbers >> 32) as u32, numbers as u32)
}
