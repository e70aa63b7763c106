//! Why a stored file cannot be used.

use std::fmt;

use sconce_rules::Keyword;

use crate::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What the user calls the file.
    pub name: String,
    pub flaw: Flaw,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    WrongKind { wanted: Kind, found: Option<Kind> },
    Newer { part: &'static str, found: u64, known: u32 },
    Damaged(String),
}

impl Error {
    pub fn damaged(name: &str, why: impl Into<String>) -> Self {
        Self { name: name.to_owned(), flaw: Flaw::Damaged(why.into()) }
    }

    /// What the user can do about it.
    pub fn fix(&self) -> &'static str {
        match self.flaw {
            Flaw::WrongKind { .. } => "check the path",
            Flaw::Newer { .. } => "upgrade Sconce; if it is up to date, the file is damaged",
            Flaw::Damaged(_) => "restore it from a copy",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` is ", self.name)?;
        match &self.flaw {
            Flaw::WrongKind { wanted, found: Some(found) } => {
                write!(out, "a {}, not a {}", found.word(), wanted.word())
            }
            Flaw::WrongKind { wanted, found: None } => {
                write!(out, "not a Sconce {}, or its start is damaged", wanted.word())
            }
            Flaw::Newer { part, found, known } => {
                write!(
                    out,
                    "from a newer Sconce: it has {part} {found}, and this one reads {known}"
                )
            }
            Flaw::Damaged(why) => write!(out, "damaged: {why}"),
        }
    }
}

impl std::error::Error for Error {}
