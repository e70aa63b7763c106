//! `amend` and `join`: changes to the scenario of a game in play.

use std::sync::Arc;

use sconce_rules::{Keyword, LawId, PlayerId, RoomId, StatId, ThingId, limits};

use crate::build::{self, Players, build, default_setting, with_new_laws};
use crate::definitions::key_lines;
use crate::document::{
    BUILT_IN, Entry, HOLDINGS, Node, Table, Tables, Value, counted, holds_copies, inline, lookup,
    merge, names_some,
};
use crate::keys::{Keys, PlayerKeys};
use crate::names::fold;
use crate::place::Text;
use crate::{
    Amendment, KeyChange, Newcomer, Override, Owner, Place, Problem, Problems, Restated, Scenario,
    Setting, ThingKind, toml_key,
};

/// The tables that make the rules and the House.
pub(crate) const AMENDABLE: [&str; 14] = [
    "rules",
    "rooms",
    "abilities",
    "talismans",
    "ordinances",
    "stats",
    "statuses",
    "laws",
    "proposals",
    "policies",
    "defaults",
    "formulas",
    "procedures",
    "piles",
];

/// Keys to lay over a scenario's. A key whose value is `none` is removed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch(pub Table);

impl Patch {
    pub(crate) fn of_keys(keys: &[Place]) -> Result<Self, Problems> {
        let (mut table, mut problems) = (Table::new(), Problems::default());
        for place in keys {
            problems.note(Override::at(place).and_then(|set| set.write(&mut table, Tables::Merge)));
        }
        problems.or(Self(table))
    }

    /// The patch as the rest of an `amend` line.
    pub(crate) fn to_keys(&self) -> String {
        let keys = self.0.iter().filter(|(key, _)| *key != "title");
        let keys: Vec<_> =
            keys.map(|(key, entry)| format!("{}={}", toml_key(key), inline(&entry.node))).collect();
        if keys.is_empty() { "rules={}".to_owned() } else { keys.join(", ") }
    }

    pub(crate) fn apply(
        mut self,
        scenario: &Scenario,
        place: &Place,
    ) -> Result<Amendment, Problems> {
        if scenario.history.amendments >= limits::AMENDMENTS {
            return Err(Problem::past_limit("amendments in one game", limits::AMENDMENTS)
                .fix("give several keys in one `amend`, with commas between them")
                .into());
        }
        // A file of rules may have a title of its own.
        self.0.shift_remove("title");
        let mut problems = Problems::default();
        for (key, entry) in self.0.iter().filter(|(key, _)| !AMENDABLE.contains(&key.as_str())) {
            let problem =
                Problem::unknown(&entry.key.place, "key to amend:", &entry.key.text, AMENDABLE);
            problems.push(match key.as_str() {
                "players" | "roster" => {
                    problem.fix("players change by `join`, `leave`, `set` and `do`")
                }
                _ if Setting::from_word(key).is_some() => {
                    problem.fix(format!("did you mean `rules.{key}`?"))
                }
                _ => problem,
            });
        }
        problems.or(())?;
        let mut changes = Vec::new();
        self.build(scenario, place, &mut changes).map(|amended| {
            let restates = restated(&self.0, &amended, place);
            let (kept, place) = (Some(Arc::new(amended)), place.clone());
            Amendment { kept, patch: self, place, adopts: Vec::new(), changes, restates }
        })
    }

    fn build(
        &self,
        scenario: &Scenario,
        place: &Place,
        changes: &mut Vec<KeyChange>,
    ) -> Result<Scenario, Problems> {
        let (mut document, mut problems) = (rules_of(scenario, place), Problems::default());
        lay_over(&mut document, &self.0, &mut Vec::new(), changes, &mut problems);
        remove_what_is_gone(&mut document, scenario);
        let document = Arc::new(document);
        if let Some(amended) = with_new_laws(scenario, &self.0, &document) {
            return problems.or(amended);
        }
        let mut built = build(&document, Players::Of(scenario))?;
        built.problems.append(problems);
        built.problems.or(Scenario { measures: scenario.measures.clone(), ..built.scenario })
    }
}

impl Amendment {
    /// The scenario from then on. `earlier` is the one that it was read against.
    pub fn applied_to(&self, earlier: &Scenario) -> Arc<Scenario> {
        self.kept.clone().unwrap_or_else(|| {
            let built = self.patch.build(earlier, &self.place, &mut Vec::new());
            Arc::new(built.expect("it was built when it was read"))
        })
    }
}

fn entry(name: &str, value: Value, place: &Place) -> (String, Entry) {
    let key = Text { text: name.to_owned(), place: place.clone() };
    (fold(name), Entry { key, node: Node { value, place: place.clone() } })
}

fn tables_in<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> {
    let named = table.get_mut(key).and_then(|entry| entry.node.table_mut());
    named.into_iter().flat_map(|named| named.values_mut()).filter_map(|it| it.node.table_mut())
}

/// The keys that can be amended. What goes without saying in a House of one room is spelt out,
/// since the amendment may add a second.
fn rules_of(scenario: &Scenario, place: &Place) -> Table {
    let kept = scenario
        .document
        .iter()
        .filter(|(key, _)| AMENDABLE.contains(&key.as_str()) || *key == "title");
    let mut document: Table = kept.map(|(key, entry)| (key.clone(), entry.clone())).collect();
    if scenario.names.rooms.count() == 1 {
        let name = scenario.names.rooms.defined().next().unwrap_or_default();
        let room = Table::from([entry(name, Value::Table(Default::default()), place)]);
        merge(&mut document, Table::from([entry("rooms", Value::Table(room.into()), place)]));
        for keys in tables_in(&mut document, "ordinances") {
            if !keys.contains_key("room") && !keys.contains_key("anywhere") {
                keys.extend([entry(
                    "room",
                    Value::Text(scenario.names.room(RoomId(0)).into()),
                    place,
                )]);
            }
        }
    }
    document
}

/// Whether `none` is a value of the key at this path, and so does not remove it.
fn takes_none(path: &[&str]) -> bool {
    matches!(path, ["stats" | "piles", _, "seen_by"])
}

/// Lays `patch` over the table at `path`, and lists what that changes.
fn lay_over(
    table: &mut Table,
    patch: &Table,
    path: &mut Vec<String>,
    changes: &mut Vec<KeyChange>,
    problems: &mut Problems,
) {
    for (folded, new) in patch {
        path.push(table.get(folded).unwrap_or(new).key.text.clone());
        let folded_path: Vec<_> = path.iter().map(|name| fold(name)).collect();
        let folded_path: Vec<_> = folded_path.iter().map(String::as_str).collect();
        let usual = match folded_path[..] {
            ["rules", setting] => default_setting(setting).map(|value| value.to_string()),
            _ => None,
        };
        let are_tables =
            table.get(folded).is_some_and(|old| old.node.table().and(new.node.table()).is_some());
        let before = table.get(folded).filter(|_| !are_tables).map(|old| inline(&old.node));
        let before = before.or(usual.clone());
        table.get_mut(folded).into_iter().for_each(|old| old.take_arguments(&new.key, folded));
        let mut old = table.get_mut(folded).map(|old| &mut old.node);
        if holds_copies(&folded_path)
            && names_some(new)
            && !new.key.place.is_of_format_2()
            && let Some(old) = &mut old
            && let Some(counts) = counted(old)
        {
            old.value = Value::Table(counts.into());
        }
        match (old, &new.node.value) {
            (old, Value::Text(none))
                if none.eq_ignore_ascii_case("none") && !takes_none(&folded_path) =>
            {
                if old.is_none() && usual.is_none() {
                    let known = table.values().map(|entry| entry.key.text.as_str());
                    problems.push(Problem::unknown(
                        &new.key.place,
                        "key to remove:",
                        &new.key.text,
                        known,
                    ));
                }
                table.shift_remove(folded);
                // A player must have some Strength, so a default that is removed is the built-in one again.
                let built_in =
                    lookup(&BUILT_IN, &folded_path).filter(|_| folded_path[0] == "defaults");
                table.extend(built_in.map(|node| {
                    (folded.clone(), Entry { key: new.key.clone(), node: node.clone() })
                }));
                let (path, after) = (path.clone(), usual.or(built_in.map(inline)));
                changes.push(KeyChange { path, before, after, contents: Vec::new() });
            }
            (Some(Node { value: Value::Table(old), .. }), Value::Table(new)) => {
                lay_over(Arc::make_mut(old), new, path, changes, problems);
            }
            (None, Value::Table(inner)) if path.len() == 1 => {
                let mut filled = Table::new();
                lay_over(&mut filled, inner, path, changes, problems);
                table.extend([entry(&new.key.text, Value::Table(filled.into()), &new.key.place)]);
            }
            (old, _) => {
                let (path, after) = (path.clone(), Some(inline(&new.node)));
                let contents = new.node.table().map(|_| key_lines("", &new.node));
                changes.push(KeyChange {
                    path,
                    before,
                    after,
                    contents: contents.unwrap_or_default(),
                });
                match old {
                    Some(old) => *old = new.node.clone(),
                    None => drop(table.insert(folded.clone(), new.clone())),
                }
            }
        }
        path.pop();
    }
}

/// A thing or a stat that is removed goes from what rooms and new players start with too.
fn remove_what_is_gone(document: &mut Table, earlier: &Scenario) {
    let is_gone = |tables: &[&str], name: &str| {
        tables.iter().all(|table| lookup(document, &[table, name]).is_none())
    };
    let things: Vec<_> =
        earlier.names.things.defined().map(fold).filter(|name| is_gone(&HOLDINGS, name)).collect();
    let declared = earlier.names.stats.defined().chain(earlier.names.piles.defined()).map(fold);
    let stats: Vec<_> = declared.filter(|name| is_gone(&["stats", "piles"], name)).collect();
    let is_of_talismans = |name: &&String| {
        earlier
            .names
            .stats
            .exactly(name)
            .is_some_and(|id| earlier.stat(StatId(id)).owner == Owner::Talisman)
    };
    let holds_copies =
        |key: &str| HOLDINGS.contains(&key) || earlier.names.piles.exactly(key).is_some();
    let prune = |keys: &mut Table| {
        for (_, held) in keys.iter_mut().filter(|(key, _)| !things.is_empty() && holds_copies(key))
        {
            // A list stays one, since its order is that of a pile.
            let is_kept = |node: &Node| !matches!(&node.value, Value::Text(name) if things.contains(&fold(name)));
            if let Value::List(names) = &mut held.node.value {
                names.retain(is_kept);
            } else if let Some(mut counts) = counted(&held.node) {
                counts.retain(|name, _| !things.contains(name));
                held.node.value = Value::Table(counts.into());
            }
        }
    };
    tables_in(document, "piles").for_each(prune);
    for keys in tables_in(document, "talismans") {
        stats.iter().filter(is_of_talismans).for_each(|stat| drop(keys.shift_remove(stat)));
    }
    let prune = |keys: &mut Table| {
        keys.retain(|key, _| !stats.contains(key));
        prune(keys);
    };
    tables_in(document, "rooms").for_each(prune);
    if let Some(defaults) = document.get_mut("defaults").and_then(|it| it.node.table_mut()) {
        prune(defaults);
    }
}

/// What the patch states that play can have changed.
fn restated(patch: &Table, scenario: &Scenario, place: &Place) -> Vec<Restated> {
    let entries = |key: &str| lookup(patch, &[key]).and_then(Node::table).into_iter().flatten();
    let keys = |entry: &Entry| {
        Vec::from_iter(entry.node.table().into_iter().flatten().map(|(key, _)| key.clone()))
    };
    let names = &scenario.names;
    let mut restated: Vec<_> = entries("rules")
        .filter_map(|(key, _)| Setting::from_word(key))
        .map(Restated::Setting)
        .collect();
    // The default of `order` follows `turns`.
    if lookup(patch, &["rules", "turns"]).is_some()
        && lookup(&scenario.document, &["rules", "order"]).is_none()
    {
        restated.push(Restated::Setting(Setting::Order));
    }
    if patch.get("rules").is_some_and(|rules| rules.node.table().is_none()) {
        restated.extend(Setting::ALL.iter().copied().map(Restated::Setting));
    }
    let having = |table, key: &'static str| {
        entries(table)
            .filter(move |(_, entry)| keys(entry).iter().any(|given| given == key))
            .map(|(name, _)| name)
    };
    restated.extend(
        having("laws", "in_force")
            .filter_map(|law| names.laws.exactly(law))
            .map(LawId)
            .map(Restated::InForce),
    );
    let stats = having("stats", "start").filter_map(|stat| names.stats.exactly(stat)).map(StatId);
    restated.extend(
        stats.filter(|&stat| scenario.stat(stat).owner == Owner::Game).map(Restated::GameStat),
    );
    for (name, entry) in entries("rooms") {
        let Some(kind) =
            names.rooms.exactly(name).map(|room| scenario.rooms.kind_number(RoomId(room)))
        else {
            continue;
        };
        let stats = keys(entry).into_iter().filter_map(|key| names.stats.exactly(&key));
        restated.extend(stats.map(|stat| Restated::RoomStat(kind, StatId(stat))));
        match entry.node.table().and_then(|keys| keys.get("talismans")).map(|it| it.node.table()) {
            Some(Some(counts)) if !place.is_of_format_2() => {
                let things = counts.keys().filter_map(|name| names.things.find(name));
                restated.extend(
                    things.map(|(ids, _)| Restated::RoomTalisman(kind, ThingId(ids.start))),
                );
            }
            Some(_) => restated.push(Restated::RoomTalismans(kind)),
            None => {}
        }
    }
    restated
}

/// The player that `join NAME KEY=VALUE, …` describes.
pub(crate) fn join(scenario: &Scenario, name: &Text, keys: &[Place]) -> Result<Newcomer, Problems> {
    let (names, mut problems) = (&scenario.names, Problems::default());
    problems.note(names.players.check_spelling(name));
    if let Some((players, is_group)) = names.players.find(&name.text)
        && (is_group || !scenario.history.left.contains(&PlayerId(players.start)))
    {
        let problem = Problem::at(&name.place, format!("`{}` is in the game already", name.text));
        problems.push(problem.fix("choose another name; letter case does not tell names apart"));
    }
    if scenario.players() as i64 >= limits::PLAYERS {
        problems.push(Problem::past_limit("players", limits::PLAYERS).placed(&name.place));
    }
    problems.note(scenario.check_width(1));
    let (mut table, mut given) = (Table::new(), Vec::new());
    let defaults = lookup(&scenario.document, &["defaults"]).and_then(Node::table);
    for place in keys {
        problems.note(Override::at(place).and_then(|mut set| {
            let key = set.folded().remove(0);
            let is_key = PlayerKeys::words().any(|word| word == key)
                || names.stats.exactly(&key).or(names.piles.exactly(&key)).is_some();
            if let Some((things, _)) = names.things.find(&key).filter(|_| !is_key) {
                set.insert(
                    0,
                    match scenario.thing(ThingId(things.start)).kind {
                        ThingKind::Ability => "abilities",
                        ThingKind::Talisman => "talismans",
                        ThingKind::Status => "statuses",
                    },
                );
            } else if !is_key || key == "count" {
                let keys = PlayerKeys::words().filter(|key| *key != "count");
                let known = keys.chain(names.stats.defined()).chain(names.things.defined());
                return Err(Problem::unknown(
                    &set.path[0].place,
                    "key of a player:",
                    &set.path[0].text,
                    known,
                ));
            }
            if given.contains(&set.folded()) {
                return Err(Problem::at(place, "this would undo an earlier key of this player")
                    .fix("give each key once; two copies are like `Savage=2`"));
            }
            given.push(set.folded());
            if let [kind, _] = &set.folded()[..]
                && let Some(usual) = defaults.and_then(|defaults| defaults.get(kind))
                && !place.is_of_format_2()
            {
                table.entry(kind.clone()).or_insert_with(|| usual.clone());
            }
            set.write(&mut table, Tables::Merge)
        }));
    }
    let (mut own, mut usual) = (PlayerKeys::default(), PlayerKeys::default());
    own.absorb(&table, &mut problems);
    defaults.into_iter().for_each(|defaults| usual.absorb(defaults, &mut problems));
    let cohort = build::newcomer(scenario, name, [&own, &usual], &mut problems);
    problems.or(Newcomer { name: name.text.clone(), cohort })
}
