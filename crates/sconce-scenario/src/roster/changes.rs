//! What `--set` says of players that only a roster defines. It is kept until their rows are read.

use super::Row;
use crate::document::{Entry, HOLDINGS, Table, Tables, count_lists, lookup, names_some, on_top_of};
use crate::names::fold;
use crate::place::Text;
use crate::{Override, Problem};

/// The key of the counts that go on top of the copies that a player has from their row or the defaults.
fn on_top(holding: &str) -> String {
    format!("+{holding}")
}

/// Adds an override, whose path starts at the player, to the `changes` so far.
pub(crate) fn change(changes: &mut Table, set: &Override) -> Result<(), Problem> {
    if let Some(mut keys) = set.entries().filter(|_| set.path.len() == 1) {
        return keys.try_for_each(|key| change(changes, &key));
    }
    let (mut set, path, over) = (set.clone(), set.folded(), set.as_table());
    count_lists(changes, &over, &["players"]);
    if let [player, key, ..] = &path[..]
        && HOLDINGS.contains(&key.as_str())
    {
        let given = lookup(&over, &[player]).and_then(|keys| keys.table()?.get(key));
        if given.is_some_and(names_some) && lookup(changes, &[player, key]).is_none() {
            set.path[1].text = on_top(key);
        } else if let Some(keys) = changes.get_mut(player).and_then(|it| it.node.table_mut()) {
            keys.shift_remove(&on_top(key));
        }
    }
    set.write(changes, Tables::Merge)
}

impl Row {
    /// The keys that a file would give this player, with their `changes` made.
    pub(crate) fn into_keys(self, changes: Option<&Entry>, document: &Table) -> Table {
        let entry = |(key, node): (&str, crate::document::Node)| Entry {
            key: Text { text: key.to_owned(), place: node.place.clone() },
            node,
        };
        let entries = self.values.into_iter().map(entry).chain(self.stats);
        let mut keys: Table = entries.map(|entry| (fold(&entry.key.text), entry)).collect();
        keys.extend(changes.and_then(|changes| changes.node.table()).cloned().unwrap_or_default());
        for key in HOLDINGS {
            let Some(mut own) = keys.shift_remove(&on_top(key)) else { continue };
            key.clone_into(&mut own.key.text);
            let inherited = lookup(&keys, &[key]).or(lookup(document, &["defaults", key]));
            keys.insert(key.to_owned(), on_top_of(inherited, &own));
        }
        keys
    }
}
