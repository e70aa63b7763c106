//! Laying keys over the copies that players and rooms hold, so that naming one thing keeps the others.

use indexmap::IndexMap;

use super::{Entry, Node, Table, Value, lookup, merge};
use crate::names::fold;
use crate::place::Text;

/// The keys whose values are copies of things.
pub(crate) const HOLDINGS: [&str; 3] = ["abilities", "talismans", "statuses"];

/// A name, or a list of names with repeats, as a table of counts. A table is one already.
pub(crate) fn counted(node: &Node) -> Option<Table> {
    let names = match &node.value {
        Value::Table(counts) => return Some(Table::clone(counts)),
        Value::List(names) => names,
        _ => std::slice::from_ref(node),
    };
    let mut counts = Table::new();
    for Node { value, place } in names {
        let Value::Text(name) = value else { return None };
        let entry = counts.entry(fold(name)).or_insert_with(|| Entry {
            key: Text { text: name.clone(), place: place.clone() },
            node: Node { value: Value::Whole(0), place: place.clone() },
        });
        if let Value::Whole(copies) = &mut entry.node.value {
            *copies += 1;
        }
    }
    Some(counts)
}

/// Whether the key at this path of a file holds copies.
pub(crate) fn holds_copies(path: &[&str]) -> bool {
    matches!(path, ["defaults", key] | ["players" | "rooms" | "piles", _, key] if HOLDINGS.contains(key))
}

/// Whether an entry gives the counts of some things, and so says nothing of the others.
pub(crate) fn names_some(entry: &Entry) -> bool {
    entry.node.table().is_some_and(|counts| !counts.is_empty())
}

/// Turns each list of copies in `under` into counts, if `over` has counts to merge with it. Both
/// are at `path`.
pub(crate) fn count_lists(under: &mut Table, over: &Table, path: &[&str]) {
    for (key, entry) in over.iter().filter(|(_, entry)| names_some(entry)) {
        let (Some(old), path) = (under.get_mut(key), [path, &[key]].concat()) else { continue };
        match (old.node.table_mut(), entry.node.table()) {
            (Some(under), Some(over)) => count_lists(under, over, &path),
            _ if holds_copies(&path) => {
                if let Some(counts) = counted(&old.node) {
                    old.node.value = Value::Table(counts.into());
                }
            }
            _ => {}
        }
    }
}

/// The counts of `own`, and the copies of every other thing in `inherited`.
pub(crate) fn on_top_of(inherited: Option<&Node>, own: &Entry) -> Entry {
    let mut counts = inherited.and_then(counted).unwrap_or_default();
    merge(&mut counts, own.node.table().cloned().unwrap_or_default());
    Entry {
        key: own.key.clone(),
        node: Node { value: Value::Table(counts.into()), ..own.node.clone() },
    }
}

/// The counts that later keys have given to players whose other copies come from `[defaults]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heirs(IndexMap<(String, &'static str), Entry>);

impl Heirs {
    /// Lays a file over a `document`.
    pub fn lay(&mut self, document: &mut Table, over: Table) {
        self.prepare(document, &over);
        merge(document, over);
        self.settle(document);
    }

    /// Comes before `over` is merged with the `document`.
    pub fn prepare(&mut self, document: &mut Table, over: &Table) {
        count_lists(document, over, &[]);
        for (player, keys) in lookup(over, &["players"]).and_then(Node::table).into_iter().flatten()
        {
            let earlier = lookup(document, &["players", player]).and_then(Node::table);
            let Some((earlier, keys)) = earlier.zip(keys.node.table()) else { continue };
            for (key, entry) in HOLDINGS.into_iter().filter_map(|key| Some((key, keys.get(key)?))) {
                let heir = (player.clone(), key);
                match self.0.get_mut(&heir) {
                    Some(own) if entry.node.table().is_some() => {
                        *own = on_top_of(Some(&own.node), entry)
                    }
                    Some(_) => drop(self.0.swap_remove(&heir)),
                    None if names_some(entry) && !earlier.contains_key(key) => {
                        drop(self.0.insert(heir, entry.clone()))
                    }
                    None => {}
                }
            }
        }
    }

    /// Comes after it, since the defaults may have changed too.
    pub fn settle(&self, document: &mut Table) {
        for ((player, key), own) in &self.0 {
            let all = on_top_of(lookup(document, &["defaults", key]), own);
            let players = document.get_mut("players").and_then(|it| it.node.table_mut());
            if let Some(keys) = players.and_then(|it| it.get_mut(player)?.node.table_mut()) {
                keys.insert((*key).to_owned(), all);
            }
        }
    }
}
