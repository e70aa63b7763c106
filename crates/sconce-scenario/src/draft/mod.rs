//! A scenario's merged text, before it is checked.

mod duel;
mod export;
mod overlap;
mod present;
mod respell;
mod resume;
mod variants;

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::build::{Players, build};
use crate::document::{
    self, BUILT_IN, Heirs, Node, Stack, Table, Tables, Value, lookup, with_includes,
};
use crate::files::{FileKind, FileSource, Files, with_plain_line_ends};
use crate::keys::{FileKeys, Keys};
use crate::names::split_index;
use crate::place::Text;
use crate::{Adoption, Laid, roster, script};
use crate::{Bundle, Mind, Override, Place, Problem, Problems, Scenario, Source};
pub use variants::Change;

/// Tables of named things, with what each is called. An override can change one but not add one,
/// or a misspelt name would quietly make a new player.
const NAMED: [(&str, &str); 13] = [
    ("piles", "pile"),
    ("formulas", "formula"),
    ("procedures", "procedure"),
    ("stats", "stat"),
    ("statuses", "status"),
    ("laws", "law"),
    ("players", "player"),
    ("rooms", "room"),
    ("abilities", "Ability"),
    ("talismans", "Talisman"),
    ("ordinances", "Ordinance"),
    ("proposals", "proposal"),
    ("policies", "policy"),
];

#[derive(Clone, Debug)]
pub struct Draft {
    document: Arc<Table>,
    /// The files that its script amends from, by their paths as it writes them.
    patches: Arc<IndexMap<String, Stack>>,
    laid: Laid,
    heirs: Heirs,
    /// Whether its own file has no keys at all.
    is_blank: bool,
    roster: Option<Arc<Source>>,
    /// Overrides for players that only the roster can define.
    roster_changes: Table,
    bundle: Arc<Bundle>,
    is_duel: bool,
    has_blank_rules: bool,
    is_from_files: bool,
}

impl Draft {
    /// Reads a file with its includes and roster, then applies each `KEY=VALUE` of `sets`.
    pub fn open(source: &dyn FileSource, path: &Path, sets: &[String]) -> Result<Self, Problems> {
        let mut files = Files::from_source(source, path)?;
        files.bundle.overrides = sets.to_vec();
        Self::load(files)
    }

    /// Reads a scenario that stands alone, without includes or a roster.
    pub fn from_text(name: &str, text: &str, sets: &[String]) -> Result<Self, Problems> {
        let mut bundle = Bundle::default();
        bundle.files.push(Source::new(name, with_plain_line_ends(text.to_owned())));
        bundle.overrides = sets.to_vec();
        Self::load(Files::in_bundle(bundle))
    }

    pub fn from_bundle(bundle: Bundle) -> Result<Self, Problems> {
        Self::load(Files::in_bundle(bundle))
    }

    fn load(files: Files<'_>) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let draft = Self::assemble(files, &mut problems);
        match &draft {
            Ok(_) if problems.as_slice().is_empty() => {}
            Ok(draft) => problems.append(draft.check().err().unwrap_or_default()),
            Err(fatal) => problems.append(fatal.clone()),
        }
        problems.or(draft)?
    }

    /// Errors that leave the rest readable go to `problems`.
    fn assemble(mut files: Files<'_>, problems: &mut Problems) -> Result<Self, Problems> {
        let root =
            files.bundle.files.first().ok_or_else(|| Problem::new("the scenario is missing"))?;
        let mut root = document::parse(root, problems)?;
        let read = |set| {
            Override::at(&Place::whole(&Source::stored(
                "--set",
                set,
                files.bundle.is_of_format_2(),
            )))
        };
        let sets = files.bundle.overrides.iter().filter_map(|set| problems.note(read(set)));
        let (early, late): (Vec<_>, Vec<_>) = sets.partition(names_a_file);
        let is_blank = root.is_empty();
        for set in &early {
            problems.note(set.write(&mut root, Tables::Merge));
        }
        let (stack, mut document) = (with_includes(root, &mut files, problems)?, BUILT_IN.clone());
        let later_players = stack.players_over_roster();
        let (laid, heirs) = (Laid::of(&stack), stack.lay_over(&mut document));
        let roster = match lookup(&document, &["roster"]) {
            Some(Node { value: Value::Text(path), place }) => {
                let path = Text { text: path.clone(), place: place.clone() };
                let file = files.open(&path, FileKind::Roster).map_err(|problem| {
                    let mut problems = problem.into();
                    document::add_faulty_keys(&document, &mut problems);
                    problems
                })?;
                Some(Arc::clone(&files.bundle.files[file]))
            }
            _ => None,
        };
        let changes =
            roster.as_ref().map(|it| roster::take_changes(&mut document, later_players, it));
        let roster_changes = changes.and_then(|changes| problems.note(changes)).unwrap_or_default();
        let mut patches = IndexMap::new();
        if let Some(Node { value: Value::Text(script), place }) = lookup(&document, &["script"]) {
            for path in script::patch_files(&Text { text: script.clone(), place: place.clone() }) {
                patches.insert(path.text.clone(), document::included(&path, &mut files)?);
            }
        }
        let (is_from_files, bundle) = (files.has_source(), Arc::new(files.bundle));
        let mut draft = Self {
            document: Arc::new(document),
            patches: Arc::new(patches),
            laid,
            heirs,
            is_blank,
            roster,
            roster_changes,
            bundle,
            is_duel: false,
            has_blank_rules: false,
            is_from_files,
        };
        for set in &late {
            problems.note(draft.write(set));
        }
        Ok(draft)
    }

    /// The files and overrides that this draft was opened from.
    pub fn bundle(&self) -> &Arc<Bundle> {
        &self.bundle
    }

    /// The paths of those files.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.bundle.names().filter(|_| self.is_from_files).map(Path::new)
    }

    pub fn check(&self) -> Result<Scenario, Problems> {
        let built = build(
            &self.document,
            Players::Defined(self.roster.as_ref().map(|roster| (roster, &self.roster_changes))),
        )?;
        let mut laid = self.laid();
        script::complete(built, &mut |path| self.adoption(path, &mut laid))
    }

    /// Fails if its file says nothing, as one does that was never filled in or was cut short.
    pub fn refuse_blank(&self) -> Result<&Self, Problem> {
        let start = || Place::new(&self.bundle.files[0], 0..0);
        let blank = || {
            Problem::at(&start(), "this file is empty")
                .fix("write a scenario in it; `sconce new` makes a first one")
        };
        if self.is_blank { Err(blank()) } else { Ok(self) }
    }

    /// Its own file and those that it includes.
    pub fn laid(&self) -> Laid {
        self.laid.clone()
    }

    fn adoption(&self, path: &str, laid: &mut Laid) -> Result<Adoption, Problems> {
        let Some(stack) = self.patches.get(path) else { return script::no_patches(path) };
        Ok(laid.adopt(stack.clone(), |one, other| one == other))
    }

    /// A copy with more overrides, no two of which may set one key.
    pub fn with(&self, overrides: &[Override]) -> Result<Self, Problem> {
        self.refuse_overlaps(overrides)?;
        let mut draft = self.clone();
        overrides.iter().try_for_each(|set| draft.set(set))?;
        Ok(draft)
    }

    /// A copy with more `KEY=VALUE`s, which its bundle and so its saves keep. Errors are said to be
    /// in `flag`.
    pub fn with_sets(&self, flag: &str, sets: &[String]) -> Result<Self, Problem> {
        let mut draft = self.clone();
        for set in sets {
            draft.write(&Override::parse(flag, set)?)?;
            Arc::make_mut(&mut draft.bundle).overrides.push(set.clone());
        }
        Ok(draft)
    }

    fn set(&mut self, set: &Override) -> Result<(), Problem> {
        match set.entries().filter(|_| self.is_duel && duel::names_a_fighter(set)) {
            Some(mut keys) => keys.try_for_each(|key| self.set(&key)),
            None => self.write(set),
        }
    }

    fn write(&mut self, set: &Override) -> Result<(), Problem> {
        let is_of_format_2 = set.node.place.is_of_format_2();
        let set = self.in_full(set)?.spelt_as_in(&self.document);
        let (table, path) = (&set.path[0], set.folded());
        let is_table = FileKeys::words().any(|key| key == path[0]);
        let (last, name) = (&set.path[path.len() - 1], &path[path.len() - 1]);
        let stops_short =
            if is_table { path.len() == 2 && path[0] == "stats" } else { path.len() == 1 };
        if stops_short
            && set.node.table().is_none()
            && lookup(&self.document, &["stats", name]).is_some()
        {
            return Err(Problem::at(&last.place, format!("`{}` is a stat", last.text))
                .fix(format!("give its value as `stats.{}.start`", last.text)));
        }
        if !is_table {
            return Err(unknown_table(table, FileKeys::words()));
        }
        if names_a_file(&set) {
            let cause = format!("`{}` cannot vary within one study", table.text);
            return Err(
                Problem::at(&table.place, cause).fix("run it once for each file, with --set")
            );
        }
        let named = NAMED.iter().find(|named| named.0 == path[0]);
        if let (Some(&(key, what)), Some(name)) = (named, set.path.get(1)) {
            let defined = lookup(&self.document, &[key]).and_then(Node::table);
            let is_hall =
                key == "rooms" && path[1] == "hall" && defined.is_none_or(Table::is_empty);
            let is_built_in = key == "policies" && Mind::BUILT_IN.iter().any(|it| it.0 == path[1]);
            if !is_hall
                && !is_built_in
                && defined.is_none_or(|defined| !defined.contains_key(&path[1]))
            {
                if let Some((group, _)) = split_index(&name.text) {
                    return Err(Problem::at(
                        &name.place,
                        "the members of a group share their keys",
                    )
                    .fix(format!("set it for all of `{group}`, or use `set` in the script")));
                }
                if key == "players"
                    && self.roster.is_some()
                    && (path.len() > 2 || set.node.table().is_some())
                {
                    let mut change = set.clone();
                    change.path.remove(0);
                    return match is_of_format_2 {
                        true => change.write(&mut self.roster_changes, Tables::Replace),
                        false => roster::change(&mut self.roster_changes, &change),
                    };
                }
                let known = defined.into_iter().flatten().map(|(_, entry)| entry.key.text.as_str());
                return Err(Problem::unknown(&name.place, what, &name.text, known));
            }
        }
        let document = Arc::make_mut(&mut self.document);
        if is_of_format_2 {
            return set.write(document, Tables::Replace);
        }
        self.heirs.prepare(document, &set.as_table());
        set.write(document, Tables::Merge)?;
        self.heirs.settle(document);
        Ok(())
    }

    /// The override with the whole path that a file would use.
    fn in_full(&self, set: &Override) -> Result<Override, Problem> {
        if self.is_duel { self.in_duel(set) } else { Ok(set.clone()) }
    }

    /// Shows `digest` everything that bears on play, but no comments and no paths.
    pub fn describe(&self, digest: &mut dyn FnMut(&[u8])) {
        self.describe_as_in_format_2(digest);
        for path in self.patches.keys() {
            digest(self.adopted_keys(path).to_string().as_bytes());
        }
    }

    /// The same without the files that the script amends from.
    pub fn describe_as_in_format_2(&self, digest: &mut dyn FnMut(&[u8])) {
        for (key, entry) in
            self.document.iter().filter(|(key, _)| !["roster", "seed"].contains(&key.as_str()))
        {
            digest(format!("{key}={}\n", entry.node.to_json()).as_bytes());
        }
        digest(document::table_to_json(&self.roster_changes).to_string().as_bytes());
        digest(self.roster.as_ref().map_or("", |roster| &roster.text).as_bytes());
    }

    /// The keys of a file that the script amends from, or null if it does not.
    fn adopted_keys(&self, path: &str) -> serde_json::Value {
        let keys = self.patches.get(path).map(|stack| stack.clone().merged());
        keys.as_ref().map(document::table_to_json).unwrap_or_default()
    }

    /// Whether a game that began from `saved` is a game of this scenario.
    pub fn is_same_game(&self, saved: &Self) -> bool {
        let described = |draft: &Self| {
            let mut bytes = Vec::new();
            draft.describe(&mut |more| bytes.extend_from_slice(more));
            bytes
        };
        // Equal files may have been merged in another way when an earlier format stored them.
        let texts =
            |draft: &Self| Vec::from_iter(draft.bundle.files.iter().map(|it| it.text.clone()));
        described(self) == described(saved)
            || (texts(self), self.sets()) == (texts(saved), saved.sets())
    }
}

fn names_a_file(set: &Override) -> bool {
    matches!(set.folded()[0].as_str(), "include" | "roster")
}

/// The first key of a path is unknown. Often it is a setting without its table.
fn unknown_table<'a>(key: &Text, known: impl IntoIterator<Item = &'a str>) -> Problem {
    let problem = Problem::unknown(&key.place, "key", &key.text, known);
    match crate::keys::RuleKeys::words().find(|setting| setting.eq_ignore_ascii_case(&key.text)) {
        Some(setting) => problem.fix(format!("did you mean `rules.{setting}`?")),
        None => problem,
    }
}
