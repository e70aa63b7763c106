//! What `--set` and later files say of players that only a roster defines. It is kept until their rows are read.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Row, Rows};
use crate::document::{
    Entry, HOLDINGS, Node, Table, Tables, Value, count_lists, lookup, names_some, on_top_of,
};
use crate::names::fold;
use crate::place::Text;
use crate::{Directory, Override, Problem, Problems, Source};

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

/// Those of some `players` of the `document` who have a row in the `roster` are changes to it, and
/// are taken out of the document.
pub(crate) fn take_changes(
    document: &mut Table,
    players: Vec<Entry>,
    roster: &Arc<Source>,
) -> Result<Table, Problem> {
    // The roster's own faults are found when its players are built.
    let (no_names, mut faults, mut changes) =
        (Directory::default(), Problems::default(), Table::new());
    let mut absent: HashSet<_> = players.iter().map(|player| fold(&player.key.text)).collect();
    let Ok(mut rows) = Rows::new(roster, &no_names.stats, &mut faults) else { return Ok(changes) };
    while !absent.is_empty()
        && let Some(row) = rows.next(&no_names.things, &mut faults)
    {
        row.into_iter().for_each(|row| _ = absent.remove(&fold(&row.name.text)));
    }
    let is_change = |it: &Entry| it.node.table().is_some() && !absent.contains(&fold(&it.key.text));
    for player in players.into_iter().filter(is_change) {
        if let Some(defined) = document.get_mut("players").and_then(|it| it.node.table_mut()) {
            defined.shift_remove(&fold(&player.key.text));
        }
        change(&mut changes, &Override::of(player))?;
    }
    Ok(changes)
}

/// The `changes`, if there are any, as the keys of a file would name them.
pub(crate) fn as_players(changes: &Table) -> Option<Table> {
    let (place, mut players) = (changes.first()?.1.key.place.clone(), changes.clone());
    for keys in players.values_mut().filter_map(|player| player.node.table_mut()) {
        for key in HOLDINGS {
            let moved = take_on_top(keys, key);
            keys.extend(moved.map(|entry| (key.to_owned(), entry)));
        }
    }
    let key = Text { text: "players".to_owned(), place: place.clone() };
    Some(Table::from([(
        key.text.clone(),
        Entry { key, node: Node { value: Value::Table(players.into()), place } },
    )]))
}

fn take_on_top(keys: &mut Table, holding: &str) -> Option<Entry> {
    let mut own = keys.shift_remove(&on_top(holding))?;
    holding.clone_into(&mut own.key.text);
    Some(own)
}

impl Row {
    /// The keys that a file would give this player, with their `changes` made.
    pub(crate) fn into_keys(self, changes: Option<&Entry>, document: &Table) -> Table {
        let entry = |(key, node): (&str, Node)| Entry {
            key: Text { text: key.to_owned(), place: node.place.clone() },
            node,
        };
        let entries = self.values.into_iter().map(entry).chain(self.stats);
        let mut keys: Table = entries.map(|entry| (fold(&entry.key.text), entry)).collect();
        keys.extend(changes.and_then(|changes| changes.node.table()).cloned().unwrap_or_default());
        for key in HOLDINGS {
            let Some(own) = take_on_top(&mut keys, key) else { continue };
            let inherited = lookup(&keys, &[key]).or(lookup(document, &["defaults", key]));
            keys.insert(key.to_owned(), on_top_of(inherited, &own));
        }
        keys
    }
}
