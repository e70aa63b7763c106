//! `sconce new`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::disk;
use clap::Args;
use clap::builder::PossibleValuesParser;
use sconce_scenario::{Problem, printable};

use super::{Error, Host, Status};

/// Each file's name and text. `scenarios` is a link, so that the packaged crate has them too.
macro_rules! shipped {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, include_str!(concat!("../../scenarios/", $folder, $name)))),*]
    };
}

const EXAMPLES: [(&str, &str); 7] = shipped!("examples/": "starter.toml" "rescue.toml" "sconce.toml"
    "vote.toml" "new-abilities.toml" "season.toml" "roster.toml");
/// The files that an example may name.
const COMPANIONS: [(&str, &str); 2] =
    [shipped!("": "house.toml")[0], shipped!("examples/": "players.csv")[0]];

fn stem(name: &'static str) -> &'static str {
    name.trim_end_matches(".toml")
}

/// Write a starter scenario, or one of the shipped examples
#[derive(Args)]
#[command(after_help = "Examples:\n  sconce new fight.toml\n  sconce new --example season")]
pub(super) struct New {
    /// Where to write it [default: the example's name, with .toml]
    file: Option<PathBuf>,
    /// Which example [default: starter]
    #[arg(long, value_name = "NAME", ignore_case = true,
          value_parser = PossibleValuesParser::new(EXAMPLES.map(|example| stem(example.0))))]
    example: Option<String>,
}

impl New {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let called =
            |name: &str| EXAMPLES.into_iter().find(|it| stem(it.0).eq_ignore_ascii_case(name));
        // `sconce new season` can only mean the example.
        let as_file = self.file.as_deref().and_then(Path::to_str).and_then(called);
        let (name, text) =
            self.example.as_deref().and_then(called).or(as_file).unwrap_or(EXAMPLES[0]);
        let path = self.file.filter(|_| as_file.is_none()).unwrap_or(name.into());
        let text = text.replace("\"../", "\"");
        let mut files = vec![(path.clone(), text.as_str())];
        for (name, companion) in COMPANIONS {
            let beside = path.with_file_name(name);
            let is_there = std::fs::read(&beside).is_ok_and(|found| found == companion.as_bytes());
            if text.contains(&format!("\"{name}\"")) && !is_there {
                files.push((beside, companion));
            }
        }
        for (at, (path, _)) in files.iter().enumerate() {
            if path.symlink_metadata().is_ok() || at > 0 && *path == files[0].0 {
                return Err(taken(path).into());
            }
        }
        files.iter().try_for_each(|(path, text)| create(path, text))?;
        for (path, _) in &files {
            writeln!(host.out, "Wrote {}", printable(&path.to_string_lossy()))?;
        }
        writeln!(
            host.out,
            "Try: sconce run {}",
            printable(&super::host::shell_word(&path.to_string_lossy()))
        )?;
        Ok(Status::Done)
    }
}

fn taken(path: &Path) -> Problem {
    Problem::new(format!("`{}` is taken, and `new` replaces nothing", path.display()))
        .fix("give another name or folder, or move that file away")
}

fn create(path: &Path, text: &str) -> Result<(), Problem> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => taken(path),
        _ => disk::unwritable(path, &error),
    })
}
