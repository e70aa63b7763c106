//! Keys whose meaning depends on what the rest of the file declares.

use std::collections::HashSet;
use std::marker::PhantomData;

use serde_json::Value as Json;

use super::*;

/// The value of a key that is a `T`, unless the file has a stat of the key's name.
#[derive(Clone, Debug)]
pub(crate) struct UnlessStat<T>(Entry, PhantomData<T>);

impl<T: Shape> Shape for UnlessStat<T> {
    fn read(key: &str, node: &Node, _: &mut Problems) -> Option<Self> {
        let key = Text { text: key.to_owned(), place: node.place.clone() };
        Some(Self(Entry { key, node: node.clone() }, PhantomData))
    }

    fn schema() -> Json {
        json!({ "anyOf": [T::schema(), Node::schema()] })
    }
}

impl<T: Shape> UnlessStat<T> {
    pub fn entry(&self) -> &Entry {
        &self.0
    }

    pub fn value(&self, problems: &mut Problems) -> Option<T> {
        T::read(&self.0.key.text, &self.0.node, problems)
    }
}

/// Reads the keys of a whole file. Some of them may be stats or piles that it declares.
pub(crate) fn read_file(table: &Table, problems: &mut Problems) -> FileKeys {
    let mut file = FileKeys::default();
    file.absorb(table, problems);
    let stats = || file.stats.iter().flat_map(|stats| &stats.0);
    let piles = file.piles.iter().flat_map(|piles| &piles.0).map(|(name, _)| name);
    let names: Vec<&str> =
        stats().map(|(name, _)| name).chain(piles).map(|it| it.text.as_str()).collect();
    let declared: HashSet<String> = names.iter().map(|name| fold(name)).collect();
    let mut check = |values: &mut StatValues, unknown: fn(&Text, &[&str]) -> Problem| {
        values.0.retain(|entry| {
            let is_declared = declared.contains(&fold(&entry.key.text));
            if !is_declared && !problems.is_full() {
                problems.push(unknown(&entry.key, &names));
            }
            is_declared
        });
    };
    for keys in each(&mut file.players).chain(&mut file.defaults) {
        check(&mut keys.stats, unknown_key::<PlayerKeys>);
    }
    let is_of_rooms = |key: &str| {
        stats().any(|(name, keys)| fold(&name.text) == key && keys.of == Some(crate::Owner::Room))
    };
    for keys in each(&mut file.rooms) {
        check(&mut keys.stats, unknown_key::<RoomKeys>);
        keys.stats.0.extend(keys.grid.take_if(|_| is_of_rooms("grid")).map(|it| it.0));
        keys.stats.0.extend(keys.text.take_if(|_| is_of_rooms("text")).map(|it| it.0));
    }
    each(&mut file.talismans).for_each(|keys| check(&mut keys.stats, unknown_key::<TalismanKeys>));
    let hosts = (each(&mut file.rooms).map(|keys| &mut keys.host))
        .chain(each(&mut file.abilities).map(|keys| &mut keys.host))
        .chain(each(&mut file.talismans).map(|keys| &mut keys.host))
        .chain(each(&mut file.statuses).map(|keys| &mut keys.host))
        .chain(each(&mut file.laws).map(|keys| &mut keys.host));
    for traits in hosts.filter_map(|host| host.traits.as_mut()) {
        check(&mut traits.stats, unknown_key::<TraitKeys>);
    }
    file
}

fn each<T>(table: &mut Option<Named<T>>) -> impl Iterator<Item = &mut T> {
    table.iter_mut().flat_map(|named| &mut named.0).map(|entry| &mut entry.1)
}
