//! Input within every limit can still outgrow the machine, and a failed allocation aborts.

use sconce_rules::grouped;

use crate::Problem;

/// Less than this is not worth asking about.
const SMALL: usize = 16 << 20;

/// Asks the system for `bytes` without touching them, before `work` takes about that many.
pub fn ensure_memory(bytes: usize, work: impl FnOnce() -> String) -> Result<(), Problem> {
    if bytes < SMALL || std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
    {
        return Ok(());
    }
    let mebibytes = grouped(bytes >> 20);
    Err(Problem::new(format!("{} needs about {mebibytes} MiB, past the limit on memory", work()))
        .fix("make it smaller, or give Sconce more memory"))
}
