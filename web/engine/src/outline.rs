//! What an editor needs to know.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sconce::api::{FileSource, InMemory, OpenFile};
use sconce_rules::Keyword;
use sconce_scenario::{
    Draft, Field, Problem, Scenario, quoted, schema, statement_words, step_words,
};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// The most names of one kind that are offered for completion.
const MOST_NAMES: usize = 500;

/// The JSON Schema of a scenario, and the words of its scripts and expressions.
#[wasm_bindgen]
pub fn vocabulary() -> String {
    let words: Vec<_> = statement_words().collect();
    let fields: Vec<_> = Field::ALL.iter().map(|field| field.word()).collect();
    let steps: Vec<_> = step_words().collect();
    json!({ "schema": schema(), "words": words, "steps": steps, "fields": fields }).to_string()
}

/// Notes the files that are read, which a draft cannot tell if it has errors.
struct Noting<'a> {
    files: &'a InMemory,
    read: Mutex<Vec<PathBuf>>,
}

impl FileSource for Noting<'_> {
    fn open(&self, path: &Path) -> io::Result<OpenFile> {
        self.read.lock().expect("a panic ends the worker").extend(self.real_path(path));
        self.files.open(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.files.real_path(path)
    }
}

pub fn of(files: &InMemory, path: &str) -> Value {
    let source = Noting { files, read: Mutex::default() };
    let checked = Draft::open(&source, Path::new(path), &[]).and_then(|draft| draft.check());
    let marks: Vec<_> = match &checked {
        Ok(scenario) => scenario.warnings.iter().map(|it| mark(files, "warning", it)).collect(),
        Err(problems) => problems.as_slice().iter().map(|it| mark(files, "error", it)).collect(),
    };
    json!({
        "paths": source.read.into_inner().expect("a panic ends the worker"),
        "marks": marks,
        "contents": checked.ok().as_ref().map(contents),
    })
}

fn mark(files: &InMemory, severity: &str, problem: &Problem) -> Value {
    let place = problem.place.as_ref().map(|place| {
        let shown = place.to_string();
        let file = shown.rsplitn(3, ':').last().and_then(|name| files.real_path(Path::new(name)));
        let length = place.text().encode_utf16().count();
        json!({ "file": file, "line": place.line(), "column": place.column(), "length": length })
    });
    json!({ "severity": severity, "cause": problem.cause, "fix": problem.fix, "place": place })
}

fn contents(scenario: &Scenario) -> Value {
    let names = &scenario.names;
    let kinds = [
        &names.players,
        &names.rooms,
        &names.things,
        &names.ordinances,
        &names.proposals,
        &names.policies,
        &names.laws,
        &names.stats,
    ]
    .into_iter();
    let named = kinds.flat_map(|kind| {
        let entry =
            move |name| json!({ "name": name, "quoted": quoted(name), "kind": kind.what() });
        kind.defined().take(MOST_NAMES).map(entry)
    });
    json!({
        // JavaScript's numbers cannot hold every seed.
        "seed": scenario.seed.map(|seed| seed.to_string()),
        "players": scenario.players(),
        "rooms": names.rooms.count(),
        "names": named.collect::<Vec<_>>(),
        "measures": scenario.measures.iter().map(|it| &it.name).collect::<Vec<_>>(),
    })
}
