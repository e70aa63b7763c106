//! The one error of the library and of the API.

use std::fmt;

use sconce_scenario::{Place, Problem, Problems};
use serde::Serialize;

/// Bad input, or a statement that failed. It displays as the command line's message.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    problems: Problems,
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a request or a statement cannot be used as it is.
    BadInput,
    /// An action was refused, or an `expect` was false.
    Failed,
    /// The work was stopped before it had anything to show.
    Interrupted,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file, line and column, like `house.toml:3:14`.
    pub place: Option<String>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub fix: Option<String>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, problems: impl Into<Problems>) -> Self {
        Self { kind, problems: problems.into() }
    }

    pub(crate) fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each thing that is wrong, in the order of the input.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.problems.as_slice().iter().map(Diagnostic::of).collect()
    }
}

impl Diagnostic {
    pub(crate) fn of(Problem { cause, fix, place, .. }: &Problem) -> Self {
        Self { place: place.as_ref().map(Place::to_string), cause: cause.clone(), fix: fix.clone() }
    }
}

#[doc(hidden)]
impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        Self::new(ErrorKind::BadInput, problems)
    }
}

#[doc(hidden)]
impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::new(ErrorKind::BadInput, problem)
    }
}

impl Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole {
            kind: ErrorKind,
            message: String,
            errors: Vec<Diagnostic>,
        }
        Whole { kind: self.kind, message: self.to_string(), errors: self.diagnostics() }
            .serialize(serializer)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problems.fmt(out)
    }
}

/// The message again, because this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(out, "{place}: "))?;
        out.write_str(&self.cause)?;
        self.fix.iter().try_for_each(|fix| write!(out, "; {fix}"))
    }
}
