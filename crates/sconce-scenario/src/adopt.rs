//! `amend from`: what a file adds to the rules that a game has already.

use std::path::Path;

use crate::amend::{AMENDABLE, Patch};
use crate::document::{self, Layer, Stack, Table, with_includes};
use crate::files::Files;
use crate::names::fold;
use crate::{FileSource, Problems, Scenario};

/// The files that have been laid down in a game. To include one again lays nothing down.
#[derive(Clone, Debug, Default)]
pub struct Laid {
    /// Of the files that the game began from, which may have been edited since.
    names: Vec<String>,
    marks: Vec<u64>,
}

/// The file that an `amend from` names, less what has been laid down.
#[derive(Clone, Debug)]
pub struct Adoption {
    included: Stack,
    own: Layer,
}

impl Laid {
    pub(crate) fn of(Stack(layers): &Stack) -> Self {
        let (names, marks) = layers.iter().map(|it| (it.name.clone(), it.mark)).unzip();
        Self { names, marks }
    }

    /// With the files that statements have adopted, by their marks.
    #[must_use]
    pub fn and(mut self, marks: impl IntoIterator<Item = u64>) -> Self {
        self.marks.extend(marks);
        self
    }

    /// Reads the file that an `amend from` names, with its includes.
    pub fn open(&mut self, source: &dyn FileSource, path: &Path) -> Result<Adoption, Problems> {
        let (mut files, mut problems) = (Files::from_source(source, path)?, Problems::default());
        let root = document::parse(&files.bundle.files[0], &mut problems)?;
        let stack = with_includes(root, &mut files, &mut problems)?;
        let real = |name: &str| source.real_path(Path::new(name));
        problems
            .or(self.adopt(stack, |one, other| real(one).is_some_and(|it| Some(it) == real(other))))
    }

    pub(crate) fn adopt(
        &mut self,
        Stack(mut layers): Stack,
        is_same_file: impl Fn(&str, &str) -> bool,
    ) -> Adoption {
        let own = layers.pop().expect("a file is a layer");
        layers.retain(|layer| {
            !self.marks.contains(&layer.mark)
                && !self.names.iter().any(|name| is_same_file(name, &layer.name))
        });
        let adoption = Adoption { included: Stack(layers), own };
        self.marks.extend(adoption.marks());
        adoption
    }
}

impl Adoption {
    pub(crate) fn marks(&self) -> Vec<u64> {
        self.included.0.iter().chain([&self.own]).map(|layer| layer.mark).collect()
    }

    /// The file's own keys, over those of its includes that are rules and are new to `scenario`.
    pub(crate) fn into_patch(self, scenario: &Scenario) -> Patch {
        let mut keys = self.included.merged();
        keys.retain(|key, _| AMENDABLE.contains(&key.as_str()));
        remove_alike(&mut keys, &scenario.document);
        Stack(vec![self.own]).lay_over(&mut keys);
        Patch(keys)
    }
}

/// To state a key again would reset what play has made of it.
fn remove_alike(keys: &mut Table, present: &Table) {
    keys.retain(|key, entry| {
        let Some(present) = present.get(key) else { return true };
        if let (Some(inner), Some(present)) = (entry.node.table_mut(), present.node.table()) {
            remove_alike(inner, present);
            return !inner.is_empty();
        }
        entry.node.to_json() != present.node.to_json()
            || fold(&entry.key.text) != fold(&present.key.text)
    });
}
