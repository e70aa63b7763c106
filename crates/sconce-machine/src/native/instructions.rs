//! What the lowering needs of a processor, or of WebAssembly.

use sconce_rules::number::{Kind, Op};

use crate::memory::Width;

/// A place to jump to. Blocks are numbered as they are made, and the first is where a function begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Block(pub usize);

/// Writes one function. An address is a [`Kind::Int`], and nothing here checks one.
pub trait Instructions {
    type Value: Copy;
    type Variable: Copy;

    /// The address of the [`Memory`](crate::Memory) that the function is called with.
    fn memory(&mut self) -> Self::Value;
    /// The number of the routine that it is called as.
    fn routine(&mut self) -> Self::Value;
    fn constant(&mut self, kind: Kind, bits: i64) -> Self::Value;
    /// The divisor of [`Op::Divide`] is at least 1, and [`Op::AsInReal`] is never asked for.
    fn apply(&mut self, op: Op, a: Self::Value, b: Self::Value) -> Self::Value;
    /// The divisor is at least 2.
    fn quotient(&mut self, value: Self::Value, divisor: i64) -> Self::Value;
    /// Whether a number is negative or at least `end`, which is not negative.
    fn is_outside(&mut self, number: Self::Value, end: Self::Value) -> Self::Value;
    fn select(&mut self, condition: Self::Value, a: Self::Value, b: Self::Value) -> Self::Value;

    fn load(&mut self, width: Width, at: (Self::Value, i32)) -> Self::Value;
    /// A bit for each of one to four `fours` of 32-bit words that is the one `wanted`.
    fn matches(&mut self, at: (Self::Value, i32), fours: u8, wanted: Self::Value) -> Self::Value;
    fn store(&mut self, width: Width, at: (Self::Value, i32), value: Self::Value);
    /// Calls the [`Entry`](super::Entry) that is kept at an address.
    fn call(&mut self, kept_at: Self::Value, number: Self::Value) -> Self::Value;
    fn stop_if(&mut self, condition: Self::Value);

    fn variable(&mut self, kind: Kind) -> Self::Variable;
    fn get(&mut self, variable: Self::Variable) -> Self::Value;
    fn set(&mut self, variable: Self::Variable, value: Self::Value);

    /// Blocks nest: of those that wait, the last to be made is the first to be entered.
    fn block(&mut self, is_rare: bool) -> Block;
    fn jump(&mut self, to: Block);
    fn branch(&mut self, condition: Self::Value, to: [Block; 2]);
    /// Goes on in a block to which nothing more will jump.
    fn enter(&mut self, block: Block);
    /// Goes on in a new block, to which there can be jumps back until it is closed.
    fn open_loop(&mut self, is_rare: bool) -> Block;
    fn close_loop(&mut self, head: Block);
    fn give_back(&mut self, result: Self::Value);
}
