//! `--threads`.

use clap::Args;

use crate::Error;
use crate::native::{Threads, on_threads};

#[derive(Args)]
pub(super) struct ThreadsFlag {
    /// How many threads to use. No result depends on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<Threads>,
}

impl ThreadsFlag {
    pub fn install<R: Send>(
        &self,
        work: impl FnOnce() -> Result<R, Error> + Send,
    ) -> Result<R, Error> {
        on_threads(self.threads, work)
    }
}
