//! `check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sconce_report::figures::counted;
use sconce_report::{JSON_FORMAT, Page, Report, json};
use sconce_scenario::{Draft, Problem};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::api::answer::{Answer, Status};
use crate::api::host::Host;
use crate::api::job::Job;
use crate::api::settings;
use crate::{Diagnostic, Error};

/// Find every error in some scenarios, without playing them
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", command(after_help = "Example:\n  sconce check season.toml"))]
pub struct Check {
    /// Scenarios, and folders to search for .toml files
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "FILE"))]
    pub paths: Vec<PathBuf>,
    /// Override a key by its dotted path, like rules.opening_bonus=1
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY=VALUE"))]
    #[serde(deserialize_with = "settings::values")]
    pub set: Vec<String>,
}

/// The result of [`Check`].
#[derive(Clone, Debug, Serialize)]
pub struct CheckReport {
    format: u32,
    /// Whether no file has an error.
    pub ok: bool,
    /// Each file, in order.
    pub files: Vec<CheckedFile>,
}

/// What [`Check`] found in one file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckedFile {
    /// Its path.
    pub file: String,
    /// Whether it has no error.
    pub ok: bool,
    /// Every error.
    pub errors: Vec<Diagnostic>,
    /// What is legal, but is unlikely to do what its writer meant.
    pub warnings: Vec<Diagnostic>,
    /// The warnings as the command shows them.
    #[serde(skip)]
    pub shown_warnings: Vec<String>,
    /// What a good file holds, in a few words, or the errors as the command shows them.
    #[serde(skip)]
    pub contents: Result<String, Error>,
}

impl Job for Check {
    type Report = CheckReport;

    fn answer(&self, host: &Host) -> Result<Answer<CheckReport>, Error> {
        let paths = host.files.scenarios(&self.paths)?;
        let files: Vec<_> = paths.iter().map(|path| self.check(host, path)).collect();
        let ok = files.iter().all(|file| file.ok);
        let status = if ok { Status::Done } else { Status::BadInput };
        Ok(Answer::new(CheckReport { format: JSON_FORMAT, ok, files }, status))
    }
}

impl Check {
    fn check(&self, host: &Host, path: &Path) -> CheckedFile {
        let checked = Draft::open(&*host.files, path, &self.set)
            .and_then(|draft| draft.refuse_blank()?.check());
        let found = checked.as_ref().map_or(&[][..], |scenario| &scenario.warnings);
        let warnings = found.iter().map(Diagnostic::of).collect();
        let shown_warnings = found.iter().map(Problem::as_warning).collect();
        let contents = checked.map_err(Error::from).map(|scenario| {
            let players = counted(scenario.players() as u64, "player");
            let rooms = counted(scenario.names.rooms.count().into(), "room");
            format!("{players}, {rooms}, {}", counted(scenario.script.len() as u64, "statement"))
        });
        let errors = contents.as_ref().err().map(Error::diagnostics).unwrap_or_default();
        CheckedFile {
            file: path.display().to_string(),
            ok: contents.is_ok(),
            errors,
            warnings,
            shown_warnings,
            contents,
        }
    }
}

impl Report for CheckReport {
    fn page(&self) -> Page {
        let errors = self.files.iter().flat_map(|file| &file.errors);
        let count = counted(errors.clone().count() as u64, "error");
        Page {
            title: "A check".to_owned(),
            finding: format!("Found {count} in {}.", counted(self.files.len() as u64, "file")),
            warnings: errors
                .chain(self.files.iter().flat_map(|file| &file.warnings))
                .map(Diagnostic::to_string)
                .collect(),
            ..Page::default()
        }
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::line(out, self)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        row(["file", "place", "cause", "fix"].map(Value::from).into());
        for CheckedFile { file, errors, .. } in &self.files {
            for Diagnostic { place, cause, fix } in errors.iter().cloned() {
                row(vec![file.as_str().into(), place.into(), cause.into(), fix.into()]);
            }
        }
    }
}
