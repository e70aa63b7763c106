//! Input within every limit can still outgrow the machine, and a failed allocation aborts.

use std::sync::OnceLock;

use sconce_rules::grouped;

use crate::Problem;

/// Less than this is not worth asking about.
const SMALL: usize = 16 << 20;

static LEFT: OnceLock<fn() -> Option<u64>> = OnceLock::new();

/// Has every check also ask how many bytes are `left`, under a limit that the allocator cannot see.
pub fn watch_memory(left: fn() -> Option<u64>) {
    LEFT.get_or_init(|| left);
}

/// Asks the system for `bytes` without touching them, before `work` takes about that many.
pub fn ensure_memory(bytes: usize, work: impl FnOnce() -> String) -> Result<(), Problem> {
    let is_granted =
        || std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok();
    let is_left = || LEFT.get().and_then(|left| left()).is_none_or(|left| bytes as u64 <= left);
    if bytes < SMALL || is_left() && is_granted() {
        return Ok(());
    }
    let mebibytes = grouped(bytes >> 20);
    Err(Problem::new(format!("{} needs about {mebibytes} MiB, past the limit on memory", work()))
        .fix("make it smaller, or give Sconce more memory"))
}
