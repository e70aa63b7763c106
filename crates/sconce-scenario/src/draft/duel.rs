//! The scenario of a duel: two players, a file's rules, and nothing else.

use super::{BUILT_IN, Draft, unknown_table};
use crate::document::{self, Node, Table, Value, find_key, lookup, merge, split_outside_quotes};
use crate::keys::{Keys, PlayerKeys};
use crate::{Override, Place, Problem, Problems, Source};

const FIGHTERS: &str = "[players.Attacker]\n[players.Defender]";
const TABLES: [&str; 7] =
    ["attacker", "defender", "rules", "abilities", "talismans", "defaults", "seed"];
const FIGHTER_TABLES: [&str; 3] = ["attacker", "defender", "defaults"];
const NOT_IN_A_DUEL: [&str; 3] = ["room", "policy", "count"];

impl Draft {
    /// A duel under the settings, Abilities and Talismans of `rules`.
    pub fn duel(rules: Option<Self>, sets: &[String]) -> Result<Self, Problems> {
        let mut draft = match rules {
            Some(rules) => rules,
            None => Self::from_text("duel", "", &[])?,
        };
        draft.check()?;
        let mut kept = std::mem::replace(&mut draft.document, BUILT_IN.clone());
        kept.retain(|key, _| ["rules", "abilities", "talismans", "seed"].contains(&key.as_str()));
        // These can name rooms, which a duel does not have.
        tables(kept.get_mut("rules").map(|entry| &mut entry.node)).for_each(|rules| {
            rules.shift_remove("respawn_room");
        });
        for talismans in tables(kept.get_mut("talismans").map(|entry| &mut entry.node)) {
            for talisman in tables(talismans.values_mut().map(|entry| &mut entry.node)) {
                talisman.retain(|key, _| key == "traits");
            }
        }
        merge(&mut draft.document, kept);
        let mut problems = Problems::default();
        merge(&mut draft.document, document::parse(&Source::new("duel", FIGHTERS), &mut problems)?);
        (draft.roster, draft.is_duel) = (None, true);
        for set in sets {
            problems.note(Override::parse("--set", set).and_then(|set| draft.set(&set)));
        }
        problems.or(draft)
    }

    /// Applies a `flag` like `strength=7,savage=2` to `attacker`, `defender` or `defaults`.
    pub fn describe_fighter(&mut self, who: &str, flag: &str, keys: &str) -> Result<(), Problems> {
        let (source, mut problems) = (Source::new(flag, keys), Problems::default());
        let mut given: Vec<Vec<String>> = Vec::new();
        for span in split_outside_quotes(keys, ',') {
            let place = Place::new(&source, span);
            if !place.text().trim().is_empty() {
                problems.note(Override::at(&place).and_then(|mut set| {
                    set.insert(0, who);
                    let path = self.in_duel(&set)?.folded();
                    if given.iter().any(|earlier| earlier.starts_with(&path)) {
                        let problem =
                            Problem::at(&place, "this would undo an earlier key of this fighter");
                        return Err(
                            problem.fix("give each key once; two copies are like `savage=2`")
                        );
                    }
                    given.push(path);
                    self.set(&set)
                }));
            }
        }
        problems.or(())
    }

    /// Turns `attacker.savage` into `players.Attacker.abilities.Savage`.
    pub(super) fn in_duel(&self, set: &Override) -> Result<Override, Problem> {
        let (mut full, path) = (set.clone(), set.folded());
        match path[0].as_str() {
            table if FIGHTER_TABLES.contains(&table) => {}
            table if TABLES.contains(&table) => return Ok(full),
            _ => return Err(unknown_table(&set.path[0], TABLES)),
        }
        let Some(key) = set.path.get(1) else {
            return Err(Problem::at(&set.path[0].place, "a key is missing")
                .fix("add one, like `attacker.strength`"));
        };
        let player_keys = PlayerKeys::words().filter(|key| !NOT_IN_A_DUEL.contains(key));
        if !player_keys.clone().any(|known| known == path[1]) {
            let kinds = ["abilities", "talismans"];
            let Some(kind) = kinds.into_iter().find(|kind| {
                lookup(&self.document, &[kind])
                    .and_then(Node::table)
                    .is_some_and(|things| find_key(things, &key.text).is_some())
            }) else {
                let things =
                    kinds.into_iter().filter_map(|kind| lookup(&self.document, &[kind])?.table());
                let known =
                    player_keys.chain(things.flatten().map(|(_, entry)| entry.key.text.as_str()));
                return Err(Problem::unknown(&key.place, "key of a fighter:", &key.text, known));
            };
            full.insert(1, kind);
        }
        if path[0] != "defaults" {
            full.insert(0, "players");
        }
        Ok(full)
    }
}

/// Whether the key of `set` is a whole fighter, or both of them.
pub(super) fn names_a_fighter(set: &Override) -> bool {
    matches!(&set.folded()[..], [who] if FIGHTER_TABLES.contains(&who.as_str()))
}

fn tables<'a>(
    nodes: impl IntoIterator<Item = &'a mut Node>,
) -> impl Iterator<Item = &'a mut Table> {
    nodes.into_iter().filter_map(|node| match &mut node.value {
        Value::Table(table) => Some(table),
        _ => None,
    })
}
