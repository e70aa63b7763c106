//! `check` and `test`, which print a line for each file instead of a page.

use clap::Args;
use sconce_report::Report;
use sconce_scenario::printable;

use super::terminal::Terminal;
use super::threads::ThreadsFlag;
use crate::Error;
use crate::api::{Answer, Check, Job, Status, Test};

#[derive(Args)]
pub(super) struct Listing {
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Say nothing of good files
    #[arg(long, short)]
    quiet: bool,
}

impl Listing {
    pub fn check(&self, request: &Check, terminal: &Terminal) -> Result<Status, Error> {
        let Answer { report, status, .. } =
            self.threads.install(|| request.answer(&terminal.host()))?;
        for checked in &report.files {
            checked.shown_warnings.iter().for_each(|warning| terminal.complain(warning));
            match &checked.contents {
                Ok(_) if self.json || self.quiet => {}
                Ok(contents) => {
                    terminal.print_line(format!("ok  {}: {contents}", printable(&checked.file)))
                }
                Err(error) => terminal.complain(error),
            }
        }
        if self.json {
            terminal.write(|out| report.json(out));
        }
        Ok(status)
    }

    pub fn test(&self, request: &Test, terminal: &Terminal) -> Result<Status, Error> {
        let Answer { report, status, .. } =
            self.threads.install(|| request.answer(&terminal.host()))?;
        if self.json {
            terminal.write(|out| report.json(out));
            return Ok(status);
        }
        for tested in &report.files {
            let name = printable(&tested.file);
            match &tested.error {
                None if self.quiet => {}
                None => terminal.print_line(format!("ok    {name}")),
                Some(error) => {
                    let seed =
                        tested.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
                    terminal.print_line(format!("FAIL  {name}{seed}"));
                    terminal.complain(error);
                }
            }
        }
        terminal.print_line(report.page().finding);
        Ok(status)
    }
}
