//! `sconce test`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use rayon::prelude::*;
use sconce_report::{JSON_FORMAT, explain, json};
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Problem, Problems, printable};
use sconce_world::{Game, Strictness};
use serde_json::json;
use walkdir::WalkDir;

use super::flags::Playing;
use super::{Error, Host, Status};

/// Run every scenario in some files and folders, and count passes and failures
#[derive(Args)]
#[command(after_help = "Example:\n  sconce test scenarios")]
pub(super) struct Test {
    /// Scenarios, and folders to search for .toml files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    playing: Playing,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// List only the failures
    #[arg(long, short)]
    quiet: bool,
}

/// Why a file did not pass.
struct Miss {
    status: Status,
    problems: Problems,
    seed: Option<u64>,
}

impl Test {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let files = scenario_files(&self.paths)?;
        let misses: Vec<Option<Miss>> = self.playing.on_threads(|| {
            Ok::<_, Error>(files.par_iter().map(|file| self.play(file).err()).collect())
        })?;
        let failed = misses.iter().flatten().count();
        if self.json {
            let results = files.iter().zip(&misses).map(|(file, miss)| {
                let (error, seed) = miss.as_ref().map(|miss| (miss.problems.to_string(), miss.seed)).unzip();
                json!({ "file": file.display().to_string(), "ok": miss.is_none(), "error": error, "seed": seed })
            });
            let results: Vec<_> = results.collect();
            let all = json!({ "format": JSON_FORMAT, "passed": files.len() - failed, "failed": failed, "files": results });
            json::line(&mut host.out, &all)?;
        } else {
            for (file, miss) in files.iter().zip(&misses) {
                let name = file.display().to_string();
                match miss {
                    None if self.quiet => {}
                    None => writeln!(host.out, "ok    {}", printable(&name))?,
                    Some(Miss { problems, seed, .. }) => {
                        let seed = seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
                        writeln!(host.out, "FAIL  {}{seed}", printable(&name))?;
                        host.complain(problems);
                    }
                }
            }
            writeln!(host.out, "{} passed, {failed} failed", files.len() - failed)?;
        }
        Ok(misses.iter().flatten().map(|miss| miss.status).max().unwrap_or(Status::Done))
    }

    fn play(&self, file: &Path) -> Result<(), Miss> {
        let checked = Draft::open(file, &self.playing.sets)
            .and_then(|draft| draft.check())
            .and_then(|scenario| Ok(Game::check_memory(&scenario).map(|()| scenario)?));
        let scenario = Arc::new(checked.map_err(|problems| Miss {
            status: Status::BadInput,
            problems,
            seed: None,
        })?);
        let seed = self.playing.seed_or(scenario.seed);
        let mut game = Game::new(Arc::clone(&scenario), Seed::Open(seed), 1);
        let mut play = |statement| {
            game.play(statement, Strictness::Strict, &mut |_| ControlFlow::Continue(()))
        };
        scenario.script.iter().try_for_each(&mut play).and_then(|()| game.finish()).map_err(
            |failure| Miss {
                status: Status::Failed,
                problems: explain(&scenario.names, &failure).into(),
                seed: Some(seed),
            },
        )
    }
}

/// The files among `paths`, and the `.toml` files in the folders among them.
pub(super) fn scenario_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Problem> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found = files.len();
        let is_hidden = |entry: &walkdir::DirEntry| {
            entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_hidden(entry))
        {
            let entry = entry.map_err(|error| {
                Problem::new(format!("cannot search `{}`: {error}", path.display()))
            })?;
            if entry.file_type().is_file()
                && entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
            {
                files.push(entry.into_path());
            }
        }
        if files.len() == found {
            let cause = format!("there are no scenarios in `{}`", path.display());
            return Err(Problem::new(cause).fix("name a folder with .toml files in it"));
        }
    }
    Ok(files)
}
