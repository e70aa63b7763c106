//! `include`: lays a file over the files that it names.

use std::collections::HashMap;

use sconce_rules::limits;

use super::{Table, add_faulty_keys, merge, parse};
use crate::files::{FileKind, Files};
use crate::keys::{OneOrMore, Shape};
use crate::place::Text;
use crate::{Problem, Problems};

/// `root`, which is the first of `files`, over everything that it includes.
pub(crate) fn with_includes(
    root: Table,
    files: &mut Files<'_>,
    repeats: &mut Problems,
) -> Result<Table, Problems> {
    Includer { files, repeats, chain: vec![0], merged: HashMap::new() }.resolve(root)
}

/// The file at `path`, over everything that it includes.
pub(crate) fn included(path: &Text, files: &mut Files<'_>) -> Result<Table, Problems> {
    let mut repeats = Problems::default();
    let table = Includer { files, repeats: &mut repeats, chain: vec![0], merged: HashMap::new() }
        .file(path)?;
    repeats.or(table)
}

struct Includer<'a, 'f> {
    files: &'a mut Files<'f>,
    repeats: &'a mut Problems,
    /// The files being read, outermost first.
    chain: Vec<usize>,
    /// Each file is merged once, or a ladder of diamonds would take exponential time.
    merged: HashMap<usize, Table>,
}

impl Includer<'_, '_> {
    fn resolve(&mut self, mut table: Table) -> Result<Table, Problems> {
        let Some(entry) = table.shift_remove("include") else { return Ok(table) };
        let (mut whole, mut problems) = (Table::new(), Problems::default());
        let paths = OneOrMore::<Text>::read("include", &entry.node, &mut problems);
        for path in paths.iter().flat_map(|paths| &paths.0) {
            match self.file(path) {
                Ok(included) => merge(&mut whole, included),
                Err(found) => problems.append(found),
            }
        }
        merge(&mut whole, table);
        if !problems.as_slice().is_empty() {
            add_faulty_keys(&whole, &mut problems);
        }
        problems.or(whole)
    }

    fn file(&mut self, path: &Text) -> Result<Table, Problems> {
        if self.chain.len() > limits::NESTING {
            let problem = Problem::past_limit("levels of nesting in includes", limits::NESTING);
            return Err(problem.placed(&path.place).fix("include the files side by side").into());
        }
        let file = self.files.open(path, FileKind::Scenario)?;
        let sources = &self.files.bundle.files;
        if let Some(start) = self.chain.iter().position(|&open| open == file) {
            let files = self.chain[start..].iter().chain([&file]);
            let names: Vec<&str> = files.map(|&file| sources[file].name.as_str()).collect();
            let cause = format!("the includes form a loop: {}", names.join(" → "));
            return Err(Problem::at(&path.place, cause).fix("remove one of these includes").into());
        }
        if let Some(table) = self.merged.get(&file) {
            return Ok(table.clone());
        }
        let parsed = parse(&sources[file], self.repeats);
        self.chain.push(file);
        let table = parsed.and_then(|table| self.resolve(table));
        self.chain.pop();
        // A faulty file counts as empty from now on, so its errors are told once.
        self.merged.insert(file, table.clone().unwrap_or_default());
        table
    }
}
