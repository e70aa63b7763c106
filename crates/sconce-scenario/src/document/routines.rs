//! A formula or a procedure is filed under its name alone, so that a later one replaces it whatever
//! its arguments are called (M2.5).

use super::{Entry, Node, Table};
use crate::names::fold;
use crate::{Problem, Problems};

pub(crate) const ROUTINES: [&str; 2] = ["formulas", "procedures"];

/// The folded name in a key like `pay(payee, price)`.
pub(super) fn name_in(key: &str) -> String {
    fold(key.split('(').next().unwrap_or(key).trim())
}

/// Files the entries of such a table by their names.
pub(super) fn file_by_name(node: &mut Node, repeats: &mut Problems) {
    let Some(table) = node.table_mut() else { return };
    for (_, entry) in std::mem::take(table) {
        let place = entry.key.place.clone();
        if let Some(first) = table.insert(name_in(&entry.key.text), entry) {
            let cause = format!("this has the name of `{}`", first.key.text);
            repeats.push(
                Problem::at(&place, cause).fix("rename one; arguments do not tell names apart"),
            );
        }
    }
}

pub(super) fn file_routines(document: &mut Table, repeats: &mut Problems) {
    let tables = document.iter_mut().filter(|(key, _)| ROUTINES.contains(&key.as_str()));
    tables.for_each(|(_, entry)| file_by_name(&mut entry.node, repeats));
}

impl Entry {
    /// Takes the key of a `newer` entry that is `filed` in the same place, if either names arguments.
    pub(crate) fn take_arguments(&mut self, newer: &crate::place::Text, filed: &str) {
        if [&self.key, newer].iter().any(|key| key.text.contains('(')) && !filed.contains('(') {
            self.key = newer.clone();
        }
    }
}
