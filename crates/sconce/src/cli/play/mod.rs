//! `sconce play`, the referee's console.

mod bulletin;
mod completion;
mod console;
mod export;
mod input;
mod odds;
mod opening;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use sconce_report::Report;
use sconce_report::figures::counted;

use super::flags::Playing;
use super::{Error, Host, Status};
use console::{Console, Halt};
use input::Input;

/// Referee a game line by line, saving after every statement
#[derive(Args)]
#[command(after_help = "Examples:\n  sconce play house.toml --save game.sconce --sealed\n  \
    echo 'Alice attack Bob' | sconce play game.sconce")]
pub(super) struct Play {
    /// A scenario to begin, script included, or a save to go on with [default: a practice game]
    file: Option<PathBuf>,
    /// Where to save. If this game is there already, it goes on [default: the save that was
    /// opened, or a new file named after the scenario]
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
    /// Go on from a saved game. FILE then needs only a script
    #[arg(long, value_name = "F")]
    resume: Option<PathBuf>,
    /// Draw the dice from a secret, and print its hash to publish
    #[arg(long, conflicts_with = "seed")]
    sealed: bool,
    /// Stop at the first line that is not accepted, with status 1
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    playing: Playing,
    /// Print the final state as JSON, and all else to standard error
    #[arg(long)]
    json: bool,
    /// Show no greeting and no remarks
    #[arg(long, short)]
    quiet: bool,
}

impl Play {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        host.quiet = self.quiet;
        self.playing.on_threads(|| {
            let opened = self.open(host)?;
            let scenario = Arc::clone(opened.session.game.scenario());
            let mut console =
                Console::new(host, &scenario, opened.session, &opened.path, self.json);
            let status = match console.begin(&opened.script) {
                Ok(()) => self.converse(&mut console, &scenario)?,
                Err(Halt::Rejected(problems)) => {
                    console.host.complain(&problems);
                    return Ok(Status::Failed);
                }
                Err(Halt::Fatal(error)) => return Err(error),
            };
            if self.json {
                console.session.into_report().json(&mut host.out)?;
            }
            Ok(status)
        })
    }

    fn converse(
        &self,
        console: &mut Console<'_>,
        scenario: &Arc<sconce_scenario::Scenario>,
    ) -> Result<Status, Error> {
        let mut input = Input::open(scenario, &console.session.standing())?;
        let mut rejected = 0;
        while !console.has_quit
            && let Some(line) = input.next(console.period())?
        {
            match console.obey(&line) {
                Ok(()) => {}
                Err(Halt::Rejected(problems)) => {
                    console.host.complain(&problems);
                    rejected += 1;
                }
                Err(Halt::Fatal(error)) => return Err(error),
            }
            if self.strict && rejected > 0 {
                return Ok(Status::Failed);
            }
        }
        if rejected > 0 && !input.is_typed() {
            let lines = counted(rejected, "line");
            console.host.remark(&format!("Skipped {lines}. --strict stops at the first."));
        }
        Ok(Status::Done)
    }
}
