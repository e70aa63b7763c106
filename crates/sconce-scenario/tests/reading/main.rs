//! Scenarios as users write them, and as they get them wrong.

mod actions;
mod amendments;
mod blocks;
mod errors;
mod include;
mod language;
mod limits;
mod overrides;
mod roster;
mod routines;
mod schema;
mod sets;
mod stats;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sconce_scenario::{Draft, Expression, FileSource, OpenFile, Problems, Scenario, Step};
use tempfile::TempDir;

type Read = Result<Scenario, Problems>;

const TWO: &str = "[players.Alice]\n[players.Bob]\n";

struct Disk;

impl FileSource for Disk {
    fn open(&self, path: &Path) -> io::Result<OpenFile> {
        Ok(OpenFile { size: path.metadata()?.len(), reader: Box::new(File::open(path)?) })
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

fn read(text: &str) -> Read {
    read_with(text, &[])
}

fn read_with(text: &str, sets: &[&str]) -> Read {
    let sets: Vec<_> = sets.iter().map(|&set| set.to_owned()).collect();
    Draft::from_text("game.toml", text, &sets)?.check()
}

/// Alice and Bob, with a script that starts on line 2.
fn scripted(script: &str) -> Read {
    read(&format!("script = '''\n{script}\n'''\n{TWO}"))
}

/// Alice, Bob, a law whose steps start on line 3, and some `more` of a file.
fn ruled(steps: &str, more: &str) -> Read {
    read(&format!("[laws.Law]\non.start = '''\n{steps}\n'''\n{more}\n{TWO}"))
}

#[track_caller]
fn sound(read: Read) -> Scenario {
    read.unwrap_or_else(|problems| panic!("{problems}"))
}

/// Every expression in the first list of a scenario, and every one inside those.
fn expressions(scenario: &Scenario) -> Vec<&Expression> {
    let mut all: Vec<_> = scenario.rulebook.lists[0].all().flat_map(Step::expressions).collect();
    let mut next = 0;
    while let Some(expression) = all.get(next) {
        all.extend(expression.parts());
        next += 1;
    }
    all
}

/// Writes the files to a folder, and reads the first.
fn read_files<N: AsRef<str>, B: AsRef<[u8]>>(files: &[(N, B)]) -> Read {
    let folder = write_files(files);
    Draft::open(&Disk, &folder.path().join(files[0].0.as_ref()), &[])?.check()
}

fn write_files<N: AsRef<str>, B: AsRef<[u8]>>(files: &[(N, B)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name.as_ref());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// Everything about a scenario's players, in a form that can be compared.
#[track_caller]
fn players(read: Read) -> String {
    let scenario = sound(read);
    let names: Vec<_> = scenario.names.players.defined().collect();
    format!("{names:?} {:?}", scenario.cohorts)
}

/// Asserts that there are exactly these errors: each at its place, and with those words in its
/// cause or its fix.
#[track_caller]
fn assert_errors(read: Read, expected: &[(&str, &str)]) {
    let Err(problems) = read else { panic!("it was accepted, but should give {expected:?}") };
    assert_eq!(problems.as_slice().len(), expected.len(), "{problems}");
    for (problem, (place, words)) in problems.as_slice().iter().zip(expected) {
        let found = problem.place.as_ref().map(ToString::to_string).unwrap_or_default();
        assert!(found.ends_with(place), "not at {place}: {problem}");
        let said = format!("{} {}", problem.cause, problem.fix.as_deref().unwrap_or(""));
        assert!(said.contains(words), "no `{words}` in: {problem}");
    }
}
