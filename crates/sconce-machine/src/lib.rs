//! What rules run on. It knows no rule.
//!
//! [`Memory`] is the game's state as rows of words. The interpreter reads and writes it directly.
//! To compile a rule, the same reads and writes are made on a [`Builder`], which records them as a
//! [`Function`]. That is turned into native code, which in a browser is WebAssembly, and a [`Program`]
//! links and runs it.
//!
//! Native code checks every row that it reaches, so nothing that is built through this interface
//! can touch other memory. This crate is a part of `sconce`, not a public API.

mod build;
mod function;
mod memory;
#[cfg_attr(not(feature = "native"), path = "without_native.rs")]
mod native;
mod outline;
mod program;

pub use build::{Builder, Later};
pub use function::Function;
pub use memory::{
    ARGUMENTS, COLUMNS, Column, Field, Lists, Memory, REGISTERS, Region, Shape, Shared, Width,
};
pub use native::CAN_COMPILE;
use native::{Code, Library};
pub use program::{Compiling, Program};

/// What native code turns to for whatever is not compiled. Arguments are in the first registers.
pub trait Host {
    /// Runs a routine that has no code yet.
    fn interpret(&self, routine: u32) -> i64;

    /// Runs the Rust that a routine has asked for by this number.
    fn call_out(&self, routine: u32, number: u32) -> i64;
}
