//! Runs a job, and sends its report where the flags say.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use sconce_report::{Report, csv, text};
use sconce_scenario::{Problem, Problems, printable};

use super::terminal::Terminal;
use super::threads::ThreadsFlag;
use super::{progress, signals};
use crate::api::{Access, Answer, Host, Request, Status, shell_word};
use crate::{Error, ErrorKind};

#[derive(Args)]
pub(super) struct Output {
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Also write the result as tidy CSV; `-` prints it instead of the text
    #[arg(long, value_name = "F")]
    csv: Option<PathBuf>,
    /// Also write the result as one self-contained page
    #[arg(long, value_name = "F")]
    html: Option<PathBuf>,
    /// Show no progress and no remarks. Warnings are still shown
    #[arg(long, short)]
    quiet: bool,
}

impl Output {
    pub fn execute(
        &self,
        request: &Request,
        arguments: &[OsString],
        terminal: &mut Terminal,
    ) -> Result<Status, Error> {
        if self.json && self.prints_csv() {
            let problem = Problem::new("--json and `--csv -` would both print the result");
            return Err(problem.fix("give --csv a file").into());
        }
        (terminal.is_quiet, terminal.prints_story) = (self.quiet, self.prints_text());
        let host = Host {
            keeps_story: self.html.is_some(),
            report_files: self.csv_file().into_iter().chain(&self.html).cloned().collect(),
            ..terminal.host()
        };
        signals::watch(&host.control);
        let work = || self.threads.install(|| request.answer(&host));
        let answer = match if self.quiet { work() } else { progress::with_bar(&host.control, work) }
        {
            // The job stopped because its story could not be printed.
            Err(error) if error.kind() == ErrorKind::Interrupted && !host.control.is_stopped() => {
                return Ok(Status::Done);
            }
            answer => answer?,
        };
        let unwritten = self.deliver(&answer, &command_line(arguments), &host, terminal);
        if !self.prints_text() {
            answer.report.warnings().iter().for_each(|it| terminal.complain(printable(it)));
        }
        answer.faults.iter().for_each(|fault| terminal.complain(fault));
        if answer.status == Status::Interrupted {
            terminal.complain("Interrupted: the result is partial.");
        }
        Ok(unwritten.or(answer.status)?)
    }

    fn prints_csv(&self) -> bool {
        self.csv.as_deref() == Some(Path::new("-"))
    }

    fn csv_file(&self) -> Option<&PathBuf> {
        self.csv.as_ref().filter(|_| !self.prints_csv())
    }

    /// Whether standard output is for a reader, not a program.
    fn prints_text(&self) -> bool {
        !self.json && !self.prints_csv()
    }

    /// Files come first, so that a closed pipe does not cost them. One that cannot be written costs
    /// nothing else, and is among the problems that are returned.
    fn deliver(
        &self,
        answer: &Answer,
        command: &str,
        host: &Host,
        terminal: &Terminal,
    ) -> Problems {
        let (mut problems, is_partial) =
            (Problems::default(), answer.status == Status::Interrupted);
        let report = &answer.report;
        terminal.flush();
        let skip = |path: &Path| {
            let name = path.to_string_lossy();
            terminal.complain(format!(
                "The work is unfinished, so `{}` was not written.",
                printable(&name)
            ));
        };
        // A table cannot say that it is partial. A page does, but must not replace a finished one.
        match self.csv_file() {
            Some(path) if is_partial => skip(path),
            Some(path) => {
                let fill = |out: &mut dyn Write| csv::write(out, report);
                problems.note(host.files.write_with(path, Access::Usual, fill));
            }
            None => {}
        }
        match &self.html {
            Some(path) if is_partial && host.files.length(path).is_some_and(|it| it > 0) => {
                skip(path)
            }
            Some(path) => {
                problems.note(host.files.write(
                    path,
                    Access::Usual,
                    answer.html(command).as_bytes(),
                ));
            }
            None => {}
        }
        terminal.write(|out| match (self.json, self.prints_csv()) {
            (true, _) => report.json(out),
            (_, true) => csv::write(out, report),
            _ => out.write_all(text::page(&report.page()).as_bytes()),
        });
        problems
    }
}

/// Without the paths of its reports, which are nothing to the readers of a shared page.
fn command_line(arguments: &[OsString]) -> String {
    let mut line = "sconce".to_owned();
    let mut words = arguments.iter().skip(1).map(|word| word.to_string_lossy());
    while let Some(word) = words.next() {
        match word.split_once('=').map_or((&*word, false), |(flag, _)| (flag, true)) {
            ("--html" | "--csv", true) => {}
            ("--html" | "--csv", false) => drop(words.next()),
            _ => line += &format!(" {}", shell_word(&word)),
        }
    }
    line
}
