//! `sconce new`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use sconce_examples::{COMPANIONS, EXAMPLES, RULES, RULINGS};
use sconce_scenario::{Problem, printable};

use super::terminal::Terminal;
use crate::Error;
use crate::api::{Access, Listener, Status, shell_word};

fn offered() -> impl Iterator<Item = (&'static str, &'static str)> {
    EXAMPLES.into_iter().chain(RULES.iter().copied())
}

fn stem(name: &'static str) -> &'static str {
    name.trim_end_matches(".toml")
}

/// Write a starter scenario, one of the shipped examples, or a rule of the library
#[derive(Args)]
#[command(
    after_help = "Examples:\n  sconce new fight.toml\n  sconce new --example season\n  sconce new vampirism"
)]
pub(super) struct New {
    /// Where to write it [default: the example's name, with .toml]
    file: Option<PathBuf>,
    /// Which example or rule [default: starter]
    #[arg(long, value_name = "NAME", ignore_case = true,
          value_parser = PossibleValuesParser::new(offered().map(|example| stem(example.0))))]
    example: Option<String>,
}

impl New {
    pub fn execute(self, terminal: &Terminal) -> Result<Status, Error> {
        let called = |name: &str| offered().find(|it| stem(it.0).eq_ignore_ascii_case(name));
        // `sconce new season` can only mean the example.
        let as_file = self.file.as_deref().and_then(Path::to_str).and_then(called);
        let (name, text) =
            self.example.as_deref().and_then(called).or(as_file).unwrap_or(EXAMPLES[0]);
        let path = self.file.filter(|_| as_file.is_none()).unwrap_or(name.into());
        let host = terminal.host();
        let path = host.files.locate(&path).into_owned();
        let text = text.replace("\"../", "\"");
        let mut files = vec![(path.clone(), text.clone())];
        for (name, companion) in COMPANIONS.iter().chain(RULES) {
            let beside = path.with_file_name(name);
            let is_there = std::fs::read(&beside).is_ok_and(|found| found == companion.as_bytes());
            if text.contains(&format!("\"{name}\"")) && !is_there {
                files.push((beside, companion.to_string()));
            }
        }
        let ruling = ruling_for(name, &path);
        let to_run = ruling.as_ref().map_or(&path, |ruling| &ruling.0).clone();
        files.extend(ruling);
        for (at, (path, _)) in files.iter().enumerate() {
            if path.symlink_metadata().is_ok() || at > 0 && *path == files[0].0 {
                return Err(taken(path).into());
            }
        }
        for (path, text) in &files {
            host.files.write(path, Access::Usual, text.as_bytes())?;
            terminal.print_line(format!("Wrote {}", printable(&path.to_string_lossy())));
        }
        if self.example.is_none() && as_file.is_none() && path.extension().is_none() {
            terminal.remark(
                "No example has that name, so this is the starter. `sconce new --help` lists them.",
            );
        }
        terminal.print_line(format!(
            "Try: sconce run {}",
            printable(&shell_word(&to_run.to_string_lossy()))
        ));
        Ok(Status::Done)
    }
}

/// The ruling that goes beside a rule of the library, which is written to `path`.
fn ruling_for(name: &str, path: &Path) -> Option<(PathBuf, String)> {
    let (_, text) = RULINGS.iter().find(|ruling| ruling.0 == name)?;
    let beside = format!("{}-ruling.toml", path.file_stem()?.to_string_lossy());
    let included = serde_json::Value::from(path.file_name()?.to_string_lossy()).to_string();
    Some((path.with_file_name(beside), text.replace(&format!("\"../{name}\""), &included)))
}

fn taken(path: &Path) -> Problem {
    Problem::new(format!("`{}` is taken, and `new` replaces nothing", path.display()))
        .fix("give another name or folder, or move that file away")
}
