//! The edge of a program that runs on an operating system: its disk, clock, entropy and threads.

mod destination;
mod disk;
mod lock;
mod memory;
mod output;
mod temporary;

use std::sync::{Arc, LazyLock};
use std::time::Instant;

use sconce_rules::Keyword;
use sconce_rules::luck::lanes::{self, Vectors};
use sconce_scenario::{Place, Problem, Source};

use crate::Error;
use crate::api::{Count, Host};
pub use disk::Disk;
#[cfg(feature = "cli")]
pub(crate) use temporary::discard_all_for_exit;

/// How many threads to use.
pub type Threads = Count<1, 1_024>;

impl Host {
    /// A host with this machine's disk, clock and entropy.
    pub fn native() -> Self {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        let entropy = || {
            let mut bits = [0; 32];
            getrandom::fill(&mut bits).expect("the system has entropy");
            bits
        };
        sconce_scenario::watch_memory(memory::left_in_container);
        Self { peak_memory: memory::peak, ..Self::new(Arc::new(Disk), entropy, || START.elapsed()) }
    }
}

/// The word that an environment variable holds, if it is set.
fn choice<K: Keyword>(name: &str, what: &str) -> Result<Option<K>, Problem> {
    let Some(word) = std::env::var_os(name).filter(|word| !word.is_empty()) else {
        return Ok(None);
    };
    let place = Place::whole(&Source::new(name, word.to_string_lossy()));
    let unknown = || Problem::unknown(&place, what, place.text(), K::words());
    K::from_word(place.text()).ok_or_else(unknown).map(Some)
}

/// Keeps to the vector instructions that `SCONCE_VECTORS` names, and compiles as `SCONCE_COMPILE` says.
fn follow_environment() -> Result<(), Problem> {
    choice::<Vectors>("SCONCE_VECTORS", "vector level")?.into_iter().for_each(lanes::limit);
    choice("SCONCE_COMPILE", "time to compile")?.into_iter().for_each(sconce_world::set_compiling);
    Ok(())
}

/// Does `work` on a pool of so many threads, or of one for each core.
pub fn on_threads<R: Send>(
    threads: Option<Threads>,
    work: impl FnOnce() -> Result<R, Error> + Send,
) -> Result<R, Error> {
    follow_environment()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, Count::get) as usize);
    let failed = |error| {
        Problem::new(format!("cannot start the threads: {error}"))
            .fix("ask for fewer with --threads")
    };
    // As much stack as a main thread has, since the work runs on the pool.
    pool.stack_size(8 << 20).build().map_err(failed)?.install(work)
}
