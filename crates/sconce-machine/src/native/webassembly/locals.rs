//! Which local holds each value. A browser clears every local at each call, and its compiler takes time
//! for each at every branch, so values whose lives do not overlap share one.

use std::ops::Range;

use sconce_rules::number::Kind;
use wasm_encoder::{Function, ValType};

/// The function's own arguments are its first locals.
const ARGUMENTS: u32 = 2;

struct Held {
    kind: Kind,
    /// A variable is written many times, and so keeps its local.
    is_variable: bool,
    /// Its first and last places in [`Locals::mentions`].
    life: [usize; 2],
}

/// A read or a write that belongs before the byte `at` of the other instructions.
struct Mention {
    at: usize,
    held: usize,
    writes: bool,
}

#[derive(Default)]
pub struct Locals {
    held: Vec<Held>,
    mentions: Vec<Mention>,
    /// The mentions in each loop.
    loops: Vec<Range<usize>>,
}

impl Locals {
    pub fn declare(&mut self, kind: Kind, is_variable: bool) -> usize {
        self.held.push(Held { kind, is_variable, life: [self.now(); 2] });
        self.held.len() - 1
    }

    pub fn kind(&self, held: usize) -> Kind {
        self.held[held].kind
    }

    pub fn now(&self) -> usize {
        self.mentions.len()
    }

    pub fn mention(&mut self, at: usize, held: usize, writes: bool) {
        self.held[held].life[1] = self.now();
        self.mentions.push(Mention { at, held, writes });
    }

    pub fn note_loop_since(&mut self, start: usize) {
        self.loops.push(start..self.now());
    }

    /// The function that has these `instructions`, with the reads and writes put in.
    pub fn function_of(&self, instructions: &[u8]) -> Function {
        let (types, locals) = self.share_out();
        let (mut function, mut done) = (Function::new_with_locals_types(types), 0);
        for &Mention { at, held, writes } in &self.mentions {
            function.raw(instructions[std::mem::replace(&mut done, at)..at].iter().copied());
            match writes {
                true => function.instructions().local_set(locals[held]),
                false => function.instructions().local_get(locals[held]),
            };
        }
        function.raw(instructions[done..].iter().copied());
        function
    }

    /// The type of each local, and the local of each value.
    fn share_out(&self) -> (Vec<ValType>, Vec<u32>) {
        let (mut types, mut locals) = (Vec::new(), Vec::new());
        // When the last value in each local is read no more.
        let mut busy_until = Vec::new();
        for &Held { kind, is_variable, life: [first, last] } in &self.held {
            let wanted = match kind {
                Kind::Int => ValType::I64,
                Kind::Flag => ValType::I32,
                Kind::Real => ValType::F64,
            };
            let free = (0..types.len()).find(|&it| types[it] == wanted && busy_until[it] < first);
            let local = free.unwrap_or_else(|| {
                types.push(wanted);
                busy_until.push(0);
                types.len() - 1
            });
            // A read in a later loop comes again after all of that loop.
            let around = self.loops.iter().filter(|it| it.start > first && it.contains(&last));
            let last = around.map(|it| it.end).fold(last, usize::max);
            busy_until[local] = if is_variable { usize::MAX } else { last };
            locals.push(ARGUMENTS + local as u32);
        }
        (types, locals)
    }
}
