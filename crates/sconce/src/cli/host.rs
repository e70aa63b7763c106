//! Where a command's words go.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use sconce_lab::Control;
use sconce_report::Report;
use sconce_scenario::{Problems, printable};

use super::flags::Playing;
use super::progress;

pub(super) struct Host {
    /// For results.
    pub out: Box<dyn Write + Send>,
    /// For errors and remarks.
    err: Box<dyn Write + Send>,
    /// The command as a shell would take it, for pages to quote.
    pub command: String,
    pub quiet: bool,
    pub control: Arc<Control>,
    /// Whether a program is calling, for which the report is `kept` instead of printed.
    pub is_embedded: bool,
    pub kept: Option<Box<dyn Report + Send>>,
}

impl Host {
    pub fn terminal(arguments: &[OsString]) -> Self {
        Self {
            out: Box::new(BufWriter::with_capacity(1 << 16, io::stdout())),
            is_embedded: false,
            ..Self::embedded(arguments, Box::new(io::stderr()), Arc::default())
        }
    }

    pub fn embedded(
        arguments: &[OsString],
        err: Box<dyn Write + Send>,
        control: Arc<Control>,
    ) -> Self {
        let (out, command) = (Box::new(io::sink()), command_line(arguments));
        Self { out, err, command, quiet: false, control, is_embedded: true, kept: None }
    }

    /// Does long work on the threads that were asked for, where it can be watched and stopped.
    pub fn work<R: Send>(
        &self,
        playing: &Playing,
        work: impl FnOnce(&Control) -> Result<R, Problems> + Send,
    ) -> Result<R, Problems> {
        if !self.is_embedded {
            progress::stop_on_ctrl_c(Arc::clone(&self.control));
        }
        let control = &*self.control;
        let work = || playing.on_threads(|| work(control));
        if self.quiet { work() } else { progress::with_bar(control, work) }
    }

    /// Shows an error, which must be safe to print. If that fails too, nobody is left to tell.
    pub fn complain(&mut self, error: &dyn Display) {
        let _ = self.out.flush();
        let _ = writeln!(self.err, "{error}");
    }

    /// Says that those of these `flags` that were given have nothing to act on.
    pub fn remark_on_exact(&mut self, flags: &[(&str, Option<u64>)]) {
        for (flag, _) in flags.iter().filter(|flag| flag.1.is_some()) {
            self.remark(&format!("{flag} changes nothing here: the result is exact, not sampled."));
        }
    }

    /// Says something beside the result, unless asked to be quiet.
    pub fn remark(&mut self, remark: &str) {
        if !self.quiet {
            self.complain(&printable(remark));
        }
    }
}

/// Without the paths of its reports, which are nothing to the readers of a shared page.
pub(super) fn command_line(arguments: &[OsString]) -> String {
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

pub(super) fn shell_word(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_=.,:/+@".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
