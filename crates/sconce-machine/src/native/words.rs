//! The interpreter's reads and writes. They take the way that native code does, which has one test.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::memory::{Memory, Region, Span};

impl Memory<'_> {
    /// It is used in thousands of places, and the site must be a small download.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn word(&self, region: Region, at: usize) -> u32 {
        self.reach(region, at, |span| span.readable, |word| word.load(Relaxed))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn set_word(&self, region: Region, at: usize, value: u32) {
        self.reach(region, at, |span| span.writable, |word| word.store(value, Relaxed));
    }

    #[inline(always)]
    fn reach<R>(
        &self,
        region: Region,
        at: usize,
        words_of: fn(Span) -> usize,
        access: impl FnOnce(&AtomicU32) -> R,
    ) -> R {
        let span = self.spans[region.place()].get();
        if at >= words_of(span) {
            out_of_reach();
        }
        let first = std::ptr::with_exposed_provenance::<AtomicU32>(span.address);
        // SAFETY: a span is of words that this memory has borrowed, and to which no `&mut` is alive, since that
        // of a list is emptied while the list is lent. Only its `writable` words are stored to.
        access(unsafe { &*first.add(at) })
    }
}

#[cold]
#[inline(never)]
fn out_of_reach() -> ! {
    panic!("a clause has reached for a row that was not lent to it")
}
