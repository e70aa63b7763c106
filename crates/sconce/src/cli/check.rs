//! `sconce check`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use sconce_report::figures::counted;
use sconce_report::{JSON_FORMAT, json};
use sconce_scenario::{Draft, Place, Problem, printable};
use serde_json::{Value, json};

use super::test::scenario_files;
use super::{Error, Host, Status};

/// Find every error in some scenarios, without playing them
#[derive(Args)]
#[command(after_help = "Example:\n  sconce check season.toml")]
pub(super) struct Check {
    /// Scenarios, and folders to search for .toml files
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Override a key by its dotted path, like rules.opening_bonus=1
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Say nothing of good files
    #[arg(long, short)]
    quiet: bool,
}

impl Check {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let (mut status, mut results) = (Status::Done, Vec::new());
        for file in scenario_files(&self.paths)? {
            let name = file.display().to_string();
            let checked = Draft::open(&file, &self.sets).and_then(|draft| draft.check());
            let errors: Vec<_> = checked
                .as_ref()
                .err()
                .iter()
                .flat_map(|problems| problems.as_slice())
                .map(problem_json)
                .collect();
            results.push(json!({ "file": name, "ok": errors.is_empty(), "errors": errors }));
            match checked {
                Ok(_) if self.json || self.quiet => {}
                Ok(scenario) => {
                    let players = counted(scenario.players() as u64, "player");
                    let rooms = counted(scenario.names.rooms.count().into(), "room");
                    let statements = counted(scenario.script.len() as u64, "statement");
                    writeln!(
                        host.out,
                        "ok  {}: {players}, {rooms}, {statements}",
                        printable(&name)
                    )?;
                }
                Err(problems) => {
                    host.complain(&problems);
                    status = Status::BadInput;
                }
            }
        }
        if self.json {
            json::line(
                &mut host.out,
                &json!({ "format": JSON_FORMAT, "ok": status == Status::Done, "files": results }),
            )?;
        }
        Ok(status)
    }
}

fn problem_json(Problem { cause, fix, place }: &Problem) -> Value {
    json!({ "place": place.as_ref().map(Place::to_string), "cause": cause, "fix": fix })
}
