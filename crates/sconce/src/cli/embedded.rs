//! Commands for a program to call, which keep their report instead of printing it.
//!
//! The Python package is built on these, so its results and its errors are the command line's.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use clap::Parser;
use sconce_lab::sim::{Findings, Study};
use sconce_lab::{Control, Goal};
use sconce_report::{Report, SimReport, text};
use sconce_scenario::{Problems, printable};
use serde_json::Value;

use super::output::html_page;
use super::{Cli, Command, Error, Host};

/// A report, to be rendered on demand.
pub struct Answer {
    report: Box<dyn Report + Send>,
    command: String,
    /// What the command would have said on standard error.
    pub remarks: String,
}

impl Answer {
    pub fn json(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.report.json(&mut bytes).expect("memory can be written");
        bytes
    }

    /// The rows of the CSV, headings first, as a JSON list of lists.
    pub fn rows(&self) -> String {
        let mut rows = Vec::new();
        self.report.rows(&mut |row| rows.push(Value::Array(row).to_string()));
        format!("[{}]", rows.join(","))
    }

    pub fn text(&self) -> String {
        text::page_with_story(&self.report.page())
    }

    pub fn html(&self) -> String {
        html_page(&self.report.page(), &self.command)
    }
}

#[derive(Clone, Default)]
struct Remarks(Arc<Mutex<Vec<u8>>>);

impl Write for Remarks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().expect("no writer panics").write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn parse(arguments: &[OsString]) -> Result<Command, String> {
    // The advice on `--help` that ends a usage error is of no use to a program.
    let message = |usage: clap::Error| {
        let usage = usage.to_string();
        let lines = usage.lines().take_while(|line| !line.is_empty());
        lines.map(printable).collect::<Vec<_>>().join("\n")
    };
    Ok(Cli::try_parse_from(arguments).map_err(message)?.command)
}

fn message(error: impl Into<Error>) -> String {
    match error.into() {
        Error::Input(problems) => problems.to_string(),
        Error::Output(error) => error.to_string(),
    }
}

/// Runs the command in `arguments`, whose first is the program's name.
pub fn answer(arguments: &[OsString], control: Arc<Control>) -> Result<Answer, String> {
    let remarks = Remarks::default();
    let mut host = Host::embedded(arguments, Box::new(remarks.clone()), control);
    parse(arguments)?.execute(&mut host).map_err(message)?;
    let remarks =
        String::from_utf8_lossy(&remarks.0.lock().expect("no writer panics")).into_owned();
    let report = host.kept.ok_or("this command has no report")?;
    Ok(Answer { report, command: host.command, remarks })
}

/// A `sim` command whose trials are to be played elsewhere, in parts.
pub struct Plan {
    pub study: Study,
    goal: Goal,
    command: String,
}

impl Plan {
    pub fn new(arguments: &[OsString], control: &Control) -> Result<Self, String> {
        let Command::Sim(sim) = parse(arguments)? else {
            return Err("this is not `sim`".to_owned());
        };
        let (study, goal) = sim.plan(control).map_err(message)?;
        Ok(Self { study, goal, command: super::host::command_line(arguments) })
    }

    /// The number of trials to have played next, or `None` if these `findings` are enough.
    pub fn next_mark(&self, findings: &Findings) -> Result<Option<u64>, Problems> {
        Ok(findings.next_mark(self.goal)?)
    }

    pub fn answer(&self, findings: Findings) -> Result<Answer, Problems> {
        let report = Box::new(SimReport::of(findings)?);
        Ok(Answer { report, command: self.command.clone(), remarks: String::new() })
    }
}
