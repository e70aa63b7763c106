//! The scenario of a request.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sconce_scenario::{Draft, Problem, Problems};
use serde::{Deserialize, Serialize};

use super::host::Host;

/// A scenario: in JSON either a path, or `{"text": "…"}`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Input(Option<Origin>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "give a path, or a scenario's text")]
enum Origin {
    Path(PathBuf),
    Text {
        text: String,
    },
    #[serde(skip)]
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "only the library has drafts"))]
    Read(Box<Draft>),
}

impl Input {
    /// A file, with its includes and its roster.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Some(Origin::Path(path.into())))
    }

    /// The text of a scenario that has no includes and no roster.
    pub fn text(text: impl Into<String>) -> Self {
        Self(Some(Origin::Text { text: text.into() }))
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn of_draft(draft: Draft) -> Self {
        Self(Some(Origin::Read(Box::new(draft))))
    }

    #[doc(hidden)]
    pub fn as_path(&self) -> Option<&Path> {
        if let Some(Origin::Path(path)) = &self.0 { Some(path) } else { None }
    }

    /// Reads the scenario, and applies each `KEY=VALUE` of `sets`.
    pub(crate) fn draft(&self, host: &Host, sets: &[String]) -> Result<Draft, Problems> {
        match &self.0 {
            Some(Origin::Path(path)) => Draft::open(&*host.files, path, sets),
            Some(Origin::Text { text }) => Draft::from_text("scenario", text, sets),
            Some(Origin::Read(draft)) => Ok(draft.with_sets("--set", sets)?),
            None => Err(Problem::new("no scenario was given").fix("name one in `file`").into()),
        }
    }
}

impl From<OsString> for Input {
    fn from(path: OsString) -> Self {
        Self::path(path)
    }
}
