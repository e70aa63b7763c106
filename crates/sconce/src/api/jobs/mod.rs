//! One module for each job, and the list of them all.
//!
//! A job in the list can be sent as JSON, and is a command with `--json`, `--csv` and `--html`.

mod audit;
mod bench;
mod builds;
mod check;
mod compare;
mod duel;
mod exploit;
mod merge;
mod replay;
mod run;
mod sim;
mod solve;
mod test;
mod tune;

use sconce_scenario::{Place, Problem, Source};
use serde_json::Value;

use super::answer::Answer;
use super::command::command_line;
use super::host::Host;
use super::job::{self, Job};
use crate::Error;

macro_rules! jobs {
    ($($name:ident: $job:ident,)*) => {
        $(pub use $name::*;)*

        /// A request for any job.
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "cli", derive(clap::Subcommand))]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each request's own words are the command's help")]
        pub enum Request {
            $($job($job),)*
        }

        impl Request {
            /// Reads the request for the job of that `name` from a JSON object of its fields.
            pub fn from_json(name: &str, fields: Value) -> Result<Self, Error> {
                match name {
                    $(stringify!($name) => Ok(Self::$job(job::from_json(fields)?)),)*
                    _ => {
                        let place = Place::whole(&Source::new("request", name));
                        Err(Problem::unknown(&place, "job", name, [$(stringify!($name)),*]).into())
                    }
                }
            }

            /// Checks the request and does the work.
            pub fn answer(&self, host: &Host) -> Result<Answer, Error> {
                let answer = match self {
                    $(Self::$job(request) => request.answer(host).map(Answer::into_any),)*
                };
                answer.map_err(|error| match host.control.is_stopped() {
                    true => error.with_kind(crate::ErrorKind::Interrupted),
                    false => error,
                })
            }

            /// The command that makes this request.
            pub fn command(&self) -> String {
                match self {
                    $(Self::$job(request) => command_line(stringify!($name), &job::fields(request)),)*
                }
            }
        }
    };
}

jobs! {
    run: Run,
    test: Test,
    check: Check,
    duel: Duel,
    sim: Sim,
    merge: Merge,
    compare: Compare,
    audit: Audit,
    solve: Solve,
    exploit: Exploit,
    builds: Builds,
    tune: Tune,
    bench: Bench,
    replay: Replay,
}
