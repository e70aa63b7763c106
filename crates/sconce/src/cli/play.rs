//! `sconce play`: the console at a keyboard, or on a pipe.

use clap::Args;
use sconce_report::Report;
use sconce_report::figures::counted;

use super::input::Input;
use super::terminal::Terminal;
use super::threads::ThreadsFlag;
use super::{seat, signals};
use crate::Error;
use crate::api::{Listener, Status};
use crate::console::{self, Console, Speech};

/// Referee a game line by line, saving after every statement, or take a seat in it
#[derive(Args)]
#[group(skip)]
#[command(after_help = "Examples:\n  sconce play house.toml --save game.sconce\n  \
    echo 'Alice attack Bob' | sconce play game.sconce\n  sconce play poker.toml --as Ann")]
pub(super) struct Play {
    #[command(flatten)]
    game: console::Play,
    /// Take this player's seat against the policies, and see only what they know
    #[arg(long = "as", value_name = "PLAYER", conflicts_with_all = ["save", "resume", "sealed", "json"])]
    seat: Option<String>,
    /// Stop at the first line that is not accepted, with status 1, as a pipe always does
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
        if let Some(name) = &self.seat {
            return self.threads.install(|| seat::take(name, &self.game, &host, terminal));
        }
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
        let mut input = Input::open(&console.session.standing())?;
        console.can_ask = input.is_typed();
        while !console.has_quit
            && let Some(line) = input.next(&mut console.session)?
        {
            if !console.obey(&line)? {
                self.speak(console, terminal)?;
                if self.strict || !input.is_typed() {
                    terminal.remark("Stopped at this line. Those before it have been played.");
                    return Ok(Status::Failed);
                }
                if let dropped @ 1.. = input.drop_pasted() {
                    terminal.complain(format!(
                        "Left out {} pasted after it.",
                        counted(dropped as u64, "line")
                    ));
                }
            }
            if console.is_full() || !input.has_more_at_hand() {
                self.speak(console, terminal)?;
            }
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
                Speech::Warning(warning) => terminal.complain(warning),
                Speech::Rejection(error) => terminal.complain(error),
            }
        }
        terminal.flush();
        Ok(())
    }
}
