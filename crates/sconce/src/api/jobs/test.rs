//! `test`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sconce_report::{JSON_FORMAT, Page, Report, explain, json};
use sconce_rules::luck::Seed;
use sconce_scenario::Draft;
use sconce_world::Strictness;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::api::answer::{Answer, Status};
use crate::api::host::Host;
use crate::api::job::Job;
use crate::api::shared::Playing;
use crate::session::Session;
use crate::{Error, ErrorKind};

/// Run every scenario in some files and folders, and count passes and failures
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", command(after_help = "Example:\n  sconce test scenarios"))]
pub struct Test {
    /// Scenarios, and folders to search for .toml files
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "PATH"))]
    pub paths: Vec<PathBuf>,
    /// The seed, and changes to the scenario.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

/// The result of [`Test`].
#[derive(Clone, Debug, Serialize)]
pub struct TestReport {
    format: u32,
    /// How many files passed.
    pub passed: usize,
    /// How many did not.
    pub failed: usize,
    /// Each file, in order.
    pub files: Vec<TestedFile>,
}

/// How one file of a [`Test`] fared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TestedFile {
    /// Its path.
    pub file: String,
    /// Whether it passed.
    pub ok: bool,
    /// Why it did not.
    #[serde(serialize_with = "as_message")]
    pub error: Option<Error>,
    /// The seed with which its script failed.
    pub seed: Option<u64>,
}

fn as_message<S: Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(serializer)
}

impl Job for Test {
    type Report = TestReport;

    fn answer(&self, host: &Host) -> Result<Answer<TestReport>, Error> {
        let paths = host.files.scenarios(&self.paths)?;
        let files: Vec<_> = paths.par_iter().map(|path| self.test(host, path)).collect();
        let statuses = files.iter().flat_map(|file| &file.error).map(|error| match error.kind() {
            ErrorKind::Failed => Status::Failed,
            _ => Status::BadInput,
        });
        let (failed, status) = (statuses.clone().count(), statuses.max().unwrap_or(Status::Done));
        let report =
            TestReport { format: JSON_FORMAT, passed: files.len() - failed, failed, files };
        Ok(Answer::new(report, status))
    }
}

impl Test {
    fn test(&self, host: &Host, path: &Path) -> TestedFile {
        let mut seed = None;
        let error = self.play(host, path, &mut seed).err();
        let seed = seed.filter(|_| error.is_some());
        TestedFile { file: path.display().to_string(), ok: error.is_none(), error, seed }
    }

    fn play(&self, host: &Host, path: &Path, seed: &mut Option<u64>) -> Result<(), Error> {
        let draft = Draft::open(&*host.files, path, &self.playing.set)?;
        draft.refuse_blank()?;
        let choose = |in_file| Ok(Seed::Open(*seed.insert(self.playing.seed_or(in_file, host))));
        let (Session { mut game, .. }, script) = Session::begin(draft, 1, choose)?;
        let played = script.iter().try_for_each(|statement| {
            game.play(statement, Strictness::Strict, &mut |_| ControlFlow::Continue(()))
        });
        played
            .and_then(|()| game.finish())
            .map_err(|failure| Error::new(ErrorKind::Failed, explain(game.scenario(), &failure)))
    }
}

impl Report for TestReport {
    fn page(&self) -> Page {
        let errors = self.files.iter().flat_map(|file| &file.error).flat_map(Error::diagnostics);
        Page {
            title: "Tests".to_owned(),
            finding: format!("{} passed, {} failed", self.passed, self.failed),
            warnings: errors.map(|error| error.to_string()).collect(),
            ..Page::default()
        }
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::line(out, self)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        row(["file", "ok", "seed"].map(Value::from).into());
        for TestedFile { file, ok, seed, .. } in &self.files {
            row(vec![file.as_str().into(), (*ok).into(), (*seed).into()]);
        }
    }
}
