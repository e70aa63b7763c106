//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use sconce_scenario::printable;

use crate::api::{Host, Listener};

/// Clones share one buffer.
#[derive(Clone)]
pub(super) struct Terminal {
    /// Becomes the first error in writing, after which nothing more is written.
    out: Arc<Mutex<io::Result<BufWriter<Stdout>>>>,
    pub is_quiet: bool,
    pub prints_story: bool,
}

impl Terminal {
    pub fn new() -> Self {
        let out = Arc::new(Mutex::new(Ok(BufWriter::with_capacity(1 << 16, io::stdout()))));
        Self { out, is_quiet: false, prints_story: false }
    }

    /// This machine, with the terminal listening.
    pub fn host(&self) -> Host {
        Host { listener: Arc::new(self.clone()), ..Host::native() }
    }

    /// Writes to standard output, and tells whether that still works.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> bool {
        let mut out = self.out.lock().expect("no writer panics");
        if let Ok(Err(error)) = out.as_mut().map(|out| write(out)) {
            *out = Err(error);
        }
        out.is_ok()
    }

    pub fn print_line(&self, line: impl Display) {
        self.write(|out| writeln!(out, "{line}"));
    }

    pub fn flush(&self) -> bool {
        self.write(|out| out.flush())
    }

    /// Why the output was not all written. A reader who has left has all that they want.
    pub fn failure(&self) -> Option<String> {
        self.flush();
        let out = self.out.lock().expect("no writer panics");
        let error = out.as_ref().err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        error.map(io::Error::to_string)
    }

    /// Shows an error, which must be safe to print. If that fails too, nobody is left to tell.
    pub fn complain(&self, error: impl Display) {
        self.flush();
        let _ = writeln!(io::stderr(), "{error}");
    }
}

impl Listener for Terminal {
    fn remark(&self, remark: &str) {
        if !self.is_quiet {
            self.complain(printable(remark));
        }
    }

    fn wants_story(&self) -> bool {
        self.prints_story
    }

    fn story(&self, line: &str) -> ControlFlow<()> {
        match self.write(|out| writeln!(out, "{line}")) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    }
}
