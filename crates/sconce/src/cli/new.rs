//! `sconce new`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use sconce_scenario::{Problem, printable};

use super::terminal::Terminal;
use crate::Error;
use crate::api::{Access, Status, shell_word};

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
    pub fn execute(self, terminal: &Terminal) -> Result<Status, Error> {
        let called =
            |name: &str| EXAMPLES.into_iter().find(|it| stem(it.0).eq_ignore_ascii_case(name));
        // `sconce new season` can only mean the example.
        let as_file = self.file.as_deref().and_then(Path::to_str).and_then(called);
        let (name, text) =
            self.example.as_deref().and_then(called).or(as_file).unwrap_or(EXAMPLES[0]);
        let path = self.file.filter(|_| as_file.is_none()).unwrap_or(name.into());
        let host = terminal.host();
        let path = host.files.locate(&path).into_owned();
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
        for (path, text) in &files {
            host.files.write(path, Access::Usual, text.as_bytes())?;
            terminal.print_line(format!("Wrote {}", printable(&path.to_string_lossy())));
        }
        terminal.print_line(format!(
            "Try: sconce run {}",
            printable(&shell_word(&path.to_string_lossy()))
        ));
        Ok(Status::Done)
    }
}

fn taken(path: &Path) -> Problem {
    Problem::new(format!("`{}` is taken, and `new` replaces nothing", path.display()))
        .fix("give another name or folder, or move that file away")
}
