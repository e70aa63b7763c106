//! Where there is no native code, nothing compiles and the interpreter plays everything.

use std::sync::Arc;

use crate::{Function, Host, Memory, Shape};

pub const CAN_COMPILE: bool = false;

pub enum Code {}

impl Code {
    pub fn compile(_: &Function) -> Option<Self> {
        None
    }
}

pub struct Library;

impl Library {
    pub fn new(_routines: usize, _: Arc<Shape>) -> Self {
        Self
    }

    pub fn install(&self, _: u32, code: Arc<Code>) {
        match *code {}
    }

    pub fn has(&self, _: u32) -> bool {
        false
    }

    pub fn run(&self, routine: u32, _: &Memory, host: &dyn Host) -> i64 {
        host.interpret(routine)
    }
}
