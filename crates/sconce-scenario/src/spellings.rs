//! Distinct names in the order given, found in any letter case.
//!
//! They share one string, because a roster has millions, and two small allocations for each would
//! take more memory than the player's starting values.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use hashbrown::hash_table::{Entry, HashTable};

use crate::names::fold;

#[derive(Clone, Debug, Default)]
pub(crate) struct Spellings {
    packed: Packed,
    /// Each name's place, by the hash of its folded form.
    places: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

#[derive(Clone, Debug, Default)]
struct Packed {
    text: String,
    ends: Vec<usize>,
}

impl Packed {
    fn get(&self, place: usize) -> &str {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[place]]
    }

    fn folded(&self, place: u32) -> String {
        fold(self.get(place as usize))
    }
}

impl Spellings {
    /// A short name in a string that has just doubled, its end, and its share of a half-full table.
    pub const BYTES_EACH: usize = 32 + size_of::<usize>() + 12;

    pub fn reserve(&mut self, more: usize) {
        let Self { packed, places, hasher } = self;
        places.reserve(more, |&place| hasher.hash_one(packed.folded(place)));
        packed.ends.reserve_exact(more);
    }

    pub fn get(&self, place: usize) -> &str {
        self.packed.get(place)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.packed.ends.len()).map(|place| self.get(place))
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        // Each word of a rule is looked for among every kind of name, and most kinds have none.
        if self.places.is_empty() {
            return None;
        }
        let folded = fold(name);
        let hash = self.hasher.hash_one(&folded);
        let place = self.places.find(hash, |&place| self.packed.folded(place) == folded)?;
        Some(*place as usize)
    }

    /// Adds a name at the end. From now on it is found there, and not where it was before.
    pub fn add_or_move(&mut self, name: &str) {
        let (packed, folded) = (&self.packed, fold(name));
        let is_it = |&place: &u32| packed.folded(place) == folded;
        if let Ok(earlier) = self.places.find_entry(self.hasher.hash_one(&folded), is_it) {
            earlier.remove();
        }
        self.add(name);
    }

    /// Adds a name at the end, and tells whether it was new.
    pub fn add(&mut self, name: &str) -> bool {
        let (Self { packed, places, hasher }, folded) = (self, fold(name));
        let Entry::Vacant(free) = places.entry(
            hasher.hash_one(&folded),
            |&place| packed.folded(place) == folded,
            |&place| hasher.hash_one(packed.folded(place)),
        ) else {
            return false;
        };
        free.insert(packed.ends.len() as u32);
        packed.text.push_str(name);
        packed.ends.push(packed.text.len());
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_in_any_case_after_the_table_has_grown() {
        let mut spellings = Spellings::default();
        let names: Vec<String> = (0..1_000).map(|number| format!("Zoë{number}")).collect();
        for name in &names {
            assert!(spellings.add(name));
        }
        for (place, name) in names.iter().enumerate() {
            assert_eq!(spellings.find(&name.to_uppercase()), Some(place));
            assert!(!spellings.add(&name.replace('ë', "E\u{308}")));
        }
        assert_eq!(spellings.find("Zoë"), None);
        assert!(spellings.iter().eq(&names));
    }
}
