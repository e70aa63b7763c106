//! `sconce play`: the console at a keyboard, or on a pipe.

use clap::Args;
use sconce_report::Report;
use sconce_report::figures::counted;

use super::input::Input;
use super::signals;
use super::terminal::Terminal;
use super::threads::ThreadsFlag;
use crate::Error;
use crate::api::{Listener, Status};
use crate::console::{self, Console, Speech};

/// Referee a game line by line, saving after every statement
#[derive(Args)]
#[group(skip)]
#[command(after_help = "Examples:\n  sconce play house.toml --save game.sconce --sealed\n  \
    echo 'Alice attack Bob' | sconce play game.sconce")]
pub(super) struct Play {
    #[command(flatten)]
    game: console::Play,
    /// Stop at the first line that is not accepted, with status 1
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Print the final state as JSON, and all else to standard error
    #[arg(long)]
    json: bool,
    /// Show no greeting and no remarks
    #[arg(long, short)]
    quiet: bool,
}

impl Play {
    pub fn execute(&self, terminal: &mut Terminal) -> Result<Status, Error> {
        terminal.is_quiet = self.quiet;
        let host = terminal.host();
        signals::watch(&host.control);
        self.threads.install(|| {
            let mut console = Console::open(&self.game, &host)?;
            self.speak(&mut console, terminal)?;
            let ended = self.converse(&mut console, terminal);
            // The lines before an unreadable one have been played.
            let status = self.speak(&mut console, terminal).and(ended)?;
            if self.json {
                terminal.write(|out| console.session.into_report().json(out));
            }
            Ok(status)
        })
    }

    /// Every order is taken, even when nobody reads the answers any more.
    fn converse(&self, console: &mut Console<'_>, terminal: &Terminal) -> Result<Status, Error> {
        let (mut input, mut rejected) = (Input::open(&console.session.standing())?, 0);
        while !console.has_quit
            && let Some(line) = input.next(&mut console.session)?
        {
            rejected += u64::from(!console.obey(&line)?);
            if self.strict && rejected > 0 {
                return Ok(Status::Failed);
            }
            if console.is_full() || !input.has_more_at_hand() {
                self.speak(console, terminal)?;
            }
        }
        self.speak(console, terminal)?;
        if rejected > 0 && !input.is_typed() {
            let lines = counted(rejected, "line");
            terminal.remark(&format!("Skipped {lines}. --strict stops at the first."));
        }
        Ok(Status::Done)
    }

    fn speak(&self, console: &mut Console<'_>, terminal: &Terminal) -> Result<(), Error> {
        for speech in console.commit()? {
            match speech {
                // Standard output is kept for the JSON.
                Speech::Text(text) if self.json => {
                    text.lines().for_each(|line| terminal.complain(line))
                }
                Speech::Text(text) => drop(terminal.write(|out| out.write_all(text.as_bytes()))),
                Speech::Remark(remark) => terminal.remark(&remark),
                Speech::Rejection(error) => terminal.complain(error),
            }
        }
        terminal.flush();
        Ok(())
    }
}
