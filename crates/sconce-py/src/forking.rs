//! Play in a process that `fork` has made, which has none of its parent's threads.

use std::cell::OnceCell;
use std::sync::LazyLock;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The process in which the module was imported. Only there does rayon's global pool have threads.
pub static FIRST_PROCESS: LazyLock<u32> = LazyLock::new(std::process::id);

thread_local! {
    static POOL: OnceCell<Option<ThreadPool>> = const { OnceCell::new() };
}

/// Does `work` without the GIL. In a forked child the calling thread becomes a pool of one, which
/// starts no thread, and so survives a further fork.
pub fn detached<R: Send>(py: Python<'_>, work: impl FnOnce() -> R + Send) -> R {
    if std::process::id() != *FIRST_PROCESS {
        let alone = || ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
        POOL.with(|pool| _ = pool.get_or_init(alone));
    }
    py.detach(work)
}
