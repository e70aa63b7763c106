//! What a job gives back.

use std::io::{self, Write};

use sconce_report::html::{self, Provenance};
use sconce_report::{Page, Report, text};
use serde::Serialize;
use serde_json::Value;

use crate::Error;

/// How a job ended. The numbers are the command's exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// All is well.
    Done = 0,
    /// A run failed, a verification did not hold, or a search found nothing.
    Failed = 1,
    /// Some of the input could not be used.
    BadInput = 2,
    /// The work was stopped, and the report is partial.
    Interrupted = 130,
}

/// A report, and how the job that made it ended.
#[non_exhaustive]
pub struct Answer<R = AnyReport> {
    /// The result itself.
    pub report: R,
    /// How the job ended.
    pub status: Status,
    /// Why the status is [`Status::Failed`], where there is a cause to name.
    pub faults: Vec<Error>,
}

impl<R> Answer<R> {
    /// An answer without faults.
    pub fn new(report: R, status: Status) -> Self {
        Self { report, status, faults: Vec::new() }
    }

    /// The answer of work that may have been stopped on the way.
    pub(crate) fn of_work(is_partial: bool, report: R) -> Self {
        Self::new(report, if is_partial { Status::Interrupted } else { Status::Done })
    }

    /// An answer that has failed if there are any `faults`.
    pub(crate) fn unless(faults: Vec<Error>, report: R) -> Self {
        Self {
            report,
            status: if faults.is_empty() { Status::Done } else { Status::Failed },
            faults,
        }
    }
}

impl<R: Report + Send + 'static> Answer<R> {
    /// The same answer, in the type that those of all jobs share.
    pub fn into_any(self) -> Answer {
        Answer { report: AnyReport::new(self.report), status: self.status, faults: self.faults }
    }

    /// What the command prints with `--json`.
    pub fn json(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.report.json(&mut bytes).expect("memory can be written");
        bytes
    }

    /// The rows that the command writes with `--csv`, headings first.
    pub fn rows(&self) -> Vec<Vec<Value>> {
        let mut rows = Vec::new();
        self.report.rows(&mut |row| rows.push(row));
        rows
    }

    /// What the command prints.
    pub fn text(&self) -> String {
        text::page_with_story(&self.report.page())
    }

    /// What the command writes with `--html`. The page quotes `command`, with a seed added if the
    /// job drew its own.
    pub fn html(&self, command: &str) -> String {
        let page = self.report.page();
        let takes_seed = !command.contains(" --seed")
            && !command.starts_with("sconce merge")
            && !command.starts_with("sconce replay");
        let command = match page.seed.filter(|_| takes_seed) {
            Some(seed) => format!("{command} --seed {seed}"),
            None => command.to_owned(),
        };
        html::page(&page, &Provenance { command: &command, version: env!("CARGO_PKG_VERSION") })
    }
}

/// The report of any job.
pub struct AnyReport(Box<dyn Report + Send>);

impl AnyReport {
    pub(crate) fn new(report: impl Report + Send + 'static) -> Self {
        Self(Box::new(report))
    }
}

impl Report for AnyReport {
    fn page(&self) -> Page {
        self.0.page()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.json(out)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        self.0.rows(row);
    }
}
