//! The command line. It is public only so that the Python package can run it.

mod bench;
mod builds;
mod check;
mod duel;
pub mod embedded;
mod flags;
mod host;
mod new;
mod output;
mod play;
mod progress;
mod replay;
mod run;
mod sim;
mod test;
mod tune;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser, Subcommand};
use sconce_scenario::{Problem, Problems, printable};

use host::Host;

/// Plays the combat and Levels rules of B Nomic, and tells what a rule does before it is adopted.
#[derive(Parser)]
#[command(name = "sconce", bin_name = "sconce", version, max_term_width = 100)]
#[command(after_help = "Example:\n  sconce new fight.toml && sconce run fight.toml\n\n\
    Exit status: 0 done; 1 a run failed, a verification did not hold or tune found nothing; 2 bad input.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Run(run::Run),
    Test(test::Test),
    Check(check::Check),
    Duel(duel::Duel),
    Sim(sim::Sim),
    Merge(sim::Merge),
    Builds(builds::Builds),
    Tune(tune::Tune),
    Bench(bench::Bench),
    Play(play::Play),
    Replay(replay::Replay),
    /// Print the JSON Schema of a scenario, for an editor
    #[command(after_help = "Example:\n  sconce schema > sconce.schema.json")]
    Schema {
        /// The schema is always JSON
        #[arg(long, hide = true)]
        json: bool,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  sconce completions bash > sconce.bash")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a command ended, if its input was good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// A run failed, a verification did not hold, or a search found nothing.
    Failed = 1,
    BadInput = 2,
    /// The shell's own code for Ctrl-C.
    Interrupted = 130,
}

impl Status {
    fn of_work(is_partial: bool) -> Self {
        if is_partial { Self::Interrupted } else { Self::Done }
    }

    /// This status, once the result is written. A closed pipe does not turn a failure into success.
    fn once(self, written: Result<(), Error>) -> Result<Self, Error> {
        match written {
            Err(Error::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(self),
            written => written.map(|()| self),
        }
    }
}

#[derive(Debug)]
enum Error {
    Input(Problems),
    /// Standard output could not be written.
    Output(io::Error),
}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        Self::Input(problems)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Runs the command in `arguments`, whose first is the program's name, and returns its exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let mut host = Host::terminal(&arguments);
    let ended = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli.command.execute(&mut host),
        Err(usage) if usage.use_stderr() => {
            usage.to_string().lines().for_each(|line| host.complain(&printable(line)));
            Ok(Status::BadInput)
        }
        Err(help) => help.print().map(|()| Status::Done).map_err(Error::from),
    };
    let flushed = host.out.flush().map_err(Error::from);
    match ended.and_then(|status| status.once(flushed)) {
        Ok(Status::Interrupted) => host.remark("Interrupted: the result is partial."),
        Ok(status) => return status as u8,
        // Whoever was reading has all that they want.
        Err(Error::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return Status::Done as u8;
        }
        Err(Error::Output(error)) => {
            host.complain(&Problem::new(format!("cannot write the result: {error}")))
        }
        Err(Error::Input(problems)) => host.complain(&problems),
    }
    (if host.control.is_stopped() { Status::Interrupted } else { Status::BadInput }) as u8
}

impl Command {
    fn execute(self, host: &mut Host) -> Result<Status, Error> {
        match self {
            Self::Run(run) => run.execute(host),
            Self::Test(test) => test.execute(host),
            Self::Check(check) => check.execute(host),
            Self::New(new) => new.execute(host),
            Self::Duel(duel) => duel.execute(host),
            Self::Sim(sim) => sim.execute(host),
            Self::Merge(merge) => merge.execute(host),
            Self::Builds(builds) => builds.execute(host),
            Self::Tune(tune) => tune.execute(host),
            Self::Bench(bench) => bench.execute(host),

            Self::Play(play) => play.execute(host),
            Self::Replay(replay) => replay.execute(host),
            Self::Schema { .. } => {
                writeln!(host.out, "{:#}", sconce_scenario::schema())?;
                Ok(Status::Done)
            }
            Self::Completions { shell } => {
                // The generator panics if it cannot write, so it writes to memory.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "sconce", &mut script);
                host.out.write_all(&script)?;
                Ok(Status::Done)
            }
        }
    }
}
