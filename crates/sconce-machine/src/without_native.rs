//! Where there is no native code, nothing compiles and the interpreter plays everything.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::memory::{Common, Words};
use crate::{Function, Host, Memory, Region, Shape};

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

    pub fn install(&self, _: u32, code: Arc<Code>, _: Vec<i64>) {
        match *code {}
    }

    pub fn has(&self, _: u32) -> bool {
        false
    }

    pub fn run(&self, routine: u32, _: &Memory, host: &dyn Host) -> i64 {
        host.interpret(routine)
    }
}

impl Memory<'_> {
    #[inline(always)]
    pub fn word(&self, region: Region, at: usize) -> u32 {
        match region {
            Region::List(list) => self.lists.0[usize::from(list)].borrow()[at],
            _ => match self.columns[region.place()] {
                Words::Common(Common::Writable(words)) => words[at].load(Relaxed),
                Words::Common(Common::Fixed(words)) => words[at],
                Words::OfThread(words) => words[at].get(),
            },
        }
    }

    #[inline(always)]
    pub fn set_word(&self, region: Region, at: usize, word: u32) {
        match region {
            Region::List(list) => self.lists.0[usize::from(list)].borrow_mut()[at] = word,
            _ => match self.columns[region.place()] {
                Words::Common(Common::Writable(words)) => words[at].store(word, Relaxed),
                Words::Common(Common::Fixed(_)) => panic!("the column was lent to be read"),
                Words::OfThread(words) => words[at].set(word),
            },
        }
    }
}
