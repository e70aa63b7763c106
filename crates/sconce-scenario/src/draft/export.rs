//! Writes a draft out again, as one file.

use super::respell::respell_keys;
use super::{BUILT_IN, Draft};
use crate::document::{Entry, Node, Table, Value, inline, merge, string, toml_key as key};
use crate::names::fold;
use crate::place::Text;
use crate::problem::steers_terminal;
use crate::roster::Rows;
use crate::{Directory, Place, Problems};

impl Draft {
    /// One TOML file with all that this draft says, but another seed, script and `forced_at_start`.
    /// The players of a roster become tables of their own.
    pub fn to_toml(
        &self,
        names: &Directory,
        seed: u64,
        [forced, script]: [&[String]; 2],
    ) -> String {
        let mut text = String::new();
        if let Some(title) = self.document.get("title") {
            text += &format!("title = {}\n", inline(&title.node));
        }
        text += &format!("seed = {seed}\n");
        if !forced.is_empty() {
            text += &format!("\nforced_at_start = {}\n", statements(forced));
        }
        text += &format!("\nscript = {}\n", statements(script));
        let mut document = Table::clone(&self.document);
        merge(&mut document, self.roster_as_tables(names));
        respell_keys(&mut document);
        for (key, entry) in &document {
            if let Some(table) = entry.node.table() {
                write_table(
                    &mut text,
                    key,
                    table,
                    BUILT_IN.get(key).and_then(|entry| entry.node.table()),
                );
            }
        }
        text
    }

    fn roster_as_tables(&self, names: &Directory) -> Table {
        let Some(roster) = &self.roster else { return Table::new() };
        let entry = |name: &str, value: Value| {
            let place = Place::new(roster, 0..0);
            (
                fold(name),
                Entry {
                    key: Text { text: name.to_owned(), place: place.clone() },
                    node: Node { value, place },
                },
            )
        };
        // The roster of a game in play has been checked.
        let (mut players, mut none) = (Table::new(), Problems::default());
        let mut rows = Rows::new(roster, &names.stats, &mut none).ok();
        while let Some(row) = rows.as_mut().and_then(|rows| rows.next(&names.things, &mut none)) {
            let Some(row) = row else { continue };
            let (name, changes) =
                (row.name.text.clone(), self.roster_changes.get(&fold(&row.name.text)));
            players.extend([entry(
                &name,
                Value::Table(row.into_keys(changes, &self.document).into()),
            )]);
        }
        Table::from_iter([entry("players", Value::Table(players.into()))])
    }
}

fn statements(lines: &[String]) -> String {
    let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let is_plain =
        !lines.contains("'''") && !lines.contains(|c: char| steers_terminal(c) && c != '\n');
    if is_plain { format!("'''\n{lines}'''") } else { string(&lines) }
}

/// Writes a top-level table, without the entries that are built in.
fn write_table(text: &mut String, name: &str, table: &Table, built_in: Option<&Table>) {
    let stated = table.iter().filter(|(key, entry)| {
        built_in
            .and_then(|table| table.get(*key))
            .is_none_or(|given| given.node.to_json() != entry.node.to_json())
    });
    let stated: Vec<&Entry> = stated.map(|(_, entry)| entry).collect();
    let assign = |entry: &Entry| format!("{} = {}\n", key(&entry.key.text), inline(&entry.node));
    if stated.iter().any(|entry| entry.node.table().is_none())
        || name == "defaults" && !stated.is_empty()
    {
        *text += &format!("\n[{name}]\n");
        text.extend(stated.into_iter().map(assign));
        return;
    }
    for entry in stated {
        *text += &format!("\n[{name}.{}]\n", key(&entry.key.text));
        text.extend(entry.node.table().into_iter().flat_map(Table::values).map(assign));
    }
}

impl crate::Override {
    /// The value, as a file would give it.
    pub fn to_toml(&self) -> String {
        inline(&self.node)
    }
}
