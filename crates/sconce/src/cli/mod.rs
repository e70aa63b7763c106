//! The command line: flags, the terminal and signals, as a front on [`crate::api`].
//!
//! It is public only so that the Python package can run it.

mod input;
mod listing;
mod new;
mod output;
mod play;
mod progress;
mod seat;
mod signals;
mod terminal;
mod threads;

use std::ffi::OsString;

use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use sconce_scenario::{Problem, printable};

use crate::api::{Request, Status};
use crate::{Error, ErrorKind};
use listing::Listing;
use output::Output;
pub use progress::with_bar;
use terminal::Terminal;

const ABOUT: &str =
    "Plays the combat and Levels rules of B Nomic, and tells what a rule does before it is adopted";
const AFTER_HELP: &str = "Example:\n  sconce new fight.toml && sconce run fight.toml\n\n\
    Exit status: 0 done; 1 a run failed, a verification did not hold or tune found nothing; 2 bad input.";

// The commands that are not jobs of the API.
#[derive(Subcommand)]
enum Tool {
    #[command(display_order = 0)]
    New(new::New),
    Play(play::Play),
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

/// Every job of the API with the flags of its output, and then the tools.
fn command() -> Command {
    let jobs =
        Request::augment_subcommands(Command::new("sconce")).mut_subcommands(|job| {
            match job.get_name() {
                "check" | "test" => Listing::augment_args(job),
                _ => Output::augment_args(job),
            }
        });
    Tool::augment_subcommands(jobs)
        .bin_name("sconce")
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .long_about(None)
        .after_help(AFTER_HELP)
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true)
}

/// Runs the command in `arguments`, whose first is the program's name, and returns its exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let mut terminal = Terminal::new();
    let ended = match command().try_get_matches_from(&arguments) {
        Ok(matches) => execute(&matches, &arguments, &mut terminal),
        Err(usage) if usage.use_stderr() => {
            usage.to_string().lines().for_each(|line| terminal.complain(printable(line)));
            Ok(Status::BadInput)
        }
        Err(help) => {
            terminal.write(|_| help.print());
            Ok(Status::Done)
        }
    };
    let status = ended.unwrap_or_else(|error| {
        terminal.complain(&error);
        match error.kind() {
            ErrorKind::BadInput => Status::BadInput,
            ErrorKind::Failed => Status::Failed,
            ErrorKind::Interrupted => Status::Interrupted,
        }
    });
    let Some(failure) = terminal.failure() else { return status as u8 };
    terminal.complain(Problem::new(format!("cannot write the result: {failure}")));
    Status::BadInput as u8
}

fn execute(
    matches: &ArgMatches,
    arguments: &[OsString],
    terminal: &mut Terminal,
) -> Result<Status, Error> {
    fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> T {
        T::from_arg_matches(matches).expect("clap has checked the flags")
    }
    let (name, flags) = matches.subcommand().expect("a command is required");
    if Tool::has_subcommand(name) {
        return parsed::<Tool>(matches).execute(terminal);
    }
    match parsed(matches) {
        Request::Check(check) => parsed::<Listing>(flags).check(&check, terminal),
        Request::Test(test) => parsed::<Listing>(flags).test(&test, terminal),
        request => parsed::<Output>(flags).execute(&request, arguments, terminal),
    }
}

impl Tool {
    fn execute(self, terminal: &mut Terminal) -> Result<Status, Error> {
        match self {
            Self::New(new) => return new.execute(terminal),
            Self::Play(play) => return play.execute(terminal),
            Self::Schema { .. } => terminal.print_line(format!("{:#}", sconce_scenario::schema())),
            Self::Completions { shell } => {
                // The generator panics if it cannot write, so it writes to memory.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut command(), "sconce", &mut script);
                terminal.write(|out| out.write_all(&script));
            }
        }
        Ok(Status::Done)
    }
}
