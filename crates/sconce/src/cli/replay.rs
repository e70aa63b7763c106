//! `sconce replay`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use crate::disk;
use crate::session::Scene;
use crate::session::Session;
use clap::Args;
use sconce_report::Verdict;
use sconce_report::{Chronicle, Narrator, ReplayReport, RunReport};
use sconce_scenario::printable;

use super::flags::{Playing, threads};
use super::output::Output;
use super::{Error, Host, Status};

/// Play a saved game again, and confirm that its record leads to its state
#[derive(Args)]
#[command(after_help = "Example:\n  sconce replay game.sconce")]
pub(super) struct Replay {
    /// The save
    #[arg(value_name = "F")]
    file: PathBuf,
    /// Check sealed dice against the hash that was published at the start
    #[arg(long, value_name = "HEX", value_parser = hash)]
    hash: Option<String>,
    /// Leave out the story and the players
    #[arg(long)]
    summary: bool,
    /// How many threads to use. No result depends on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    threads: Option<u64>,
    #[command(flatten)]
    output: Output,
}

fn hash(text: &str) -> Result<String, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let is_hash = text.len() == 64 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    if is_hash { Ok(text) } else { Err("give all 64 hexadecimal digits") }
}

impl Replay {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        self.output.prepare(host, [self.file.as_path()], &[])?;
        Playing { threads: self.threads, ..Playing::default() }.on_threads(|| {
            let mut session = disk::open_session(&self.file)?;
            let (verdict, chronicle) = self.retell(host, &mut session)?;
            let report = ReplayReport {
                entries: session.record().len(),
                verdict,
                seal: session.seal(),
                published: self.hash.clone(),
                saved: RunReport { summary: self.summary, chronicle, ..session.into_report() },
            };
            let (faults, delivered) = (report.faults(), self.output.deliver(host, report));
            faults.iter().for_each(|fault| host.complain(fault));
            (if faults.is_empty() { Status::Done } else { Status::Failed }).once(delivered)
        })
    }

    fn retell(
        &self,
        host: &mut Host,
        session: &mut Session,
    ) -> Result<(Verdict, Chronicle), Error> {
        let scenario = Arc::clone(session.game.scenario());
        let mut prints = self.output.prints_text() && !self.summary;
        let listening = prints || self.output.html.is_some() && !self.summary;
        let (mut narrator, mut chronicle) =
            (Narrator::new(&scenario.names, 1), Chronicle::default());
        // If nobody reads on, the check still ends, and the report then meets the same error.
        let mut print = |line: &str| prints = prints && writeln!(host.out, "{line}").is_ok();
        scenario.title.iter().for_each(|title| print(&format!("{}\n", printable(title))));
        let verdict = session.replay(listening, &mut |scene| {
            let mut lines = Vec::new();
            match scene {
                Scene::Events(events) => events.iter().for_each(|event| {
                    chronicle.add_event(event);
                    lines.extend(narrator.tell(event));
                }),
                Scene::Undone { text, period } if listening => {
                    lines.push(narrator.take_back(text, period));
                }
                Scene::Undone { .. } => {}
            }
            for line in lines {
                print(&line);
                chronicle.add_line(line);
            }
        })?;
        print("");
        Ok((verdict, chronicle))
    }
}
