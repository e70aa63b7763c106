//! `include`: the files that a file is laid over, each once.

use std::collections::HashMap;

use sconce_rules::limits;
use sconce_rules::luck::rule_key;

use super::{Entry, Heirs, Table, add_faulty_keys, lookup, merge, parse, table_to_json};
use crate::files::{FileKind, Files};
use crate::keys::{OneOrMore, Shape};
use crate::place::Text;
use crate::{Problem, Problems};

/// The keys that one file states itself.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub name: String,
    /// Equal for files with equal keys, whatever their names, comments and layout.
    pub mark: u64,
    pub keys: Table,
}

/// Files in the order in which they are laid down. The last is the one that includes the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stack(pub Vec<Layer>);

impl Stack {
    pub fn lay_over(self, document: &mut Table) -> Heirs {
        let mut heirs = Heirs::default();
        self.0.into_iter().for_each(|layer| heirs.lay(document, layer.keys));
        heirs
    }

    /// The entries, in order, of the players who first appear in a file that is laid over a roster.
    pub fn players_over_roster(&self) -> Vec<Entry> {
        let Some(at) = self.0.iter().rposition(|it| it.keys.contains_key("roster")) else {
            return Vec::new();
        };
        let (below, above) = self.0.split_at(at + 1);
        let players = above.iter().filter_map(|layer| lookup(&layer.keys, &["players"])?.table());
        let is_new =
            |name: &str| below.iter().all(|it| lookup(&it.keys, &["players", name]).is_none());
        players.flatten().filter(|(name, _)| is_new(name)).map(|(_, entry)| entry.clone()).collect()
    }

    pub fn merged(self) -> Table {
        let mut whole = Table::new();
        self.lay_over(&mut whole);
        whole
    }
}

/// `root`, which is the first of `files`, and everything that it includes.
pub(crate) fn with_includes(
    root: Table,
    files: &mut Files<'_>,
    repeats: &mut Problems,
) -> Result<Stack, Problems> {
    let mut includer = Includer::new(files, repeats);
    let read = includer.resolve(0, root);
    includer.finish(read)
}

/// The file at `path`, and everything that it includes.
pub(crate) fn included(path: &Text, files: &mut Files<'_>) -> Result<Stack, Problems> {
    let mut repeats = Problems::default();
    let mut includer = Includer::new(files, &mut repeats);
    let read = includer.file(path);
    let stack = includer.finish(read)?;
    repeats.or(stack)
}

struct Includer<'a, 'f> {
    files: &'a mut Files<'f>,
    repeats: &'a mut Problems,
    /// The files being read, outermost first.
    chain: Vec<usize>,
    stack: Stack,
    /// For each file that has been read, the files that it includes and its place in the stack.
    read: HashMap<usize, (Vec<usize>, usize)>,
}

impl<'a, 'f> Includer<'a, 'f> {
    fn new(files: &'a mut Files<'f>, repeats: &'a mut Problems) -> Self {
        Self { files, repeats, chain: Vec::new(), stack: Stack::default(), read: HashMap::new() }
    }

    fn resolve(&mut self, file: usize, mut keys: Table) -> Result<usize, Problems> {
        let (mut below, mut problems) = (Vec::new(), Problems::default());
        let entry = keys.shift_remove("include");
        let paths =
            entry.and_then(|it| OneOrMore::<Text>::read("include", &it.node, &mut problems));
        self.chain.push(file);
        for path in paths.iter().flat_map(|paths| &paths.0) {
            match self.file(path) {
                Ok(included) => below.push(included),
                Err(found) => problems.append(found),
            }
        }
        self.chain.pop();
        let name = self.files.bundle.files[file].name.clone();
        let mark = rule_key(&table_to_json(&keys).to_string());
        self.read.insert(file, (below, self.stack.0.len()));
        self.stack.0.push(Layer { name, mark, keys });
        problems.or(file)
    }

    fn file(&mut self, path: &Text) -> Result<usize, Problems> {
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
        if self.read.contains_key(&file) {
            return Ok(file);
        }
        match parse(&sources[file], self.repeats) {
            Ok(keys) => self.resolve(file, keys),
            // A faulty file counts as empty from now on, so its errors are told once.
            Err(problems) => self.resolve(file, Table::new()).and(Err(problems)),
        }
    }

    fn finish(mut self, top: Result<usize, Problems>) -> Result<Stack, Problems> {
        match top {
            Ok(top) if self.files.bundle.is_of_format_2() => {
                let whole = self.merged_as_in_format_2(top, &mut HashMap::new());
                self.stack.0.last_mut().expect("the top file is there").keys = whole;
                Ok(self.stack)
            }
            Ok(_) => Ok(self.stack),
            Err(mut problems) => {
                add_faulty_keys(&self.stack.merged(), &mut problems);
                problems.or(Stack::default())
            }
        }
    }

    /// Format 2 laid a file down each time that it was included. This takes the keys of the layers.
    fn merged_as_in_format_2(&mut self, file: usize, done: &mut HashMap<usize, Table>) -> Table {
        if let Some(whole) = done.get(&file) {
            return whole.clone();
        }
        let ((below, place), mut whole) = (self.read[&file].clone(), Table::new());
        below.into_iter().for_each(|it| merge(&mut whole, self.merged_as_in_format_2(it, done)));
        merge(&mut whole, std::mem::take(&mut self.stack.0[place].keys));
        done.insert(file, whole.clone());
        whole
    }
}
