//! Names, and the small integers that stand for them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use sconce_rules::{
    LawId, OrdinanceId, PileId, PlayerId, ProposalId, RoomId, StatId, ThingId, grouped,
};
use unicode_normalization::UnicodeNormalization;

use crate::place::Text;
use crate::spellings::Spellings;
use crate::typography::plain;
use crate::{Place, Problem};

/// The form in which keys and names are compared.
pub(crate) fn fold(name: &str) -> String {
    let folded = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_lowercase().nfc().collect()
    };
    // The proposal's spelling is the name, and the dictionary's is accepted.
    if folded == "resilience" { "resiliance".to_owned() } else { folded }
}

#[derive(Clone, Debug)]
struct Entry {
    first: u32,
    /// `Some` for a group, whose members are `name[1]` to `name[count]`.
    count: Option<u32>,
}

impl Entry {
    fn ids(&self) -> Range<u32> {
        self.first..self.first + self.count.unwrap_or(1)
    }
}

/// The names of one kind of thing, numbered in the order of their definition.
#[derive(Clone, Debug)]
pub struct Names {
    what: &'static str,
    spellings: Spellings,
    /// What each of the spellings stands for.
    entries: Vec<Entry>,
    /// The places of typographic spellings, by their [`plain`] forms.
    typographic: HashMap<String, usize>,
    count: u32,
}

impl Names {
    fn new(what: &'static str) -> Self {
        let (spellings, typographic) = Default::default();
        Self { what, spellings, entries: Vec::new(), typographic, count: 0 }
    }

    /// What these are the names of.
    pub fn what(&self) -> &'static str {
        self.what
    }

    /// An exact spelling wins, so two names that differ only in their typography stay apart.
    fn place(&self, name: &str) -> Option<usize> {
        self.spellings.find(name).or_else(|| {
            if name.is_ascii() && self.typographic.is_empty() {
                return None;
            }
            let plain = fold(&plain(name));
            self.spellings.find(&plain).or_else(|| self.typographic.get(&plain).copied())
        })
    }

    /// The number of a name that is spelt exactly so, but for letter case, and is not a group's.
    pub fn exactly(&self, name: &str) -> Option<u32> {
        match split_index(name) {
            Some(_) => self.find(name).map(|(ids, _)| ids.start),
            None => self.spellings.find(name).map(|place| self.entries[place].first),
        }
    }

    /// The number here of each of the `earlier` names. Most have kept their places, and need no search.
    pub fn numbers_for(&self, earlier: &Self) -> impl Iterator<Item = Option<u32>> {
        let mut present = self.defined().zip(&self.entries);
        earlier.defined().map(move |name| match present.next() {
            Some((same, entry)) if same == name => Some(entry.first),
            _ => self.exactly(name),
        })
    }

    pub(crate) const BYTES_EACH: usize = size_of::<Entry>() + Spellings::BYTES_EACH;

    pub(crate) fn reserve(&mut self, more: usize) {
        self.spellings.reserve(more);
        self.entries.reserve_exact(more);
    }

    /// The numbers that a name stands for, if it is defined.
    pub fn numbers_of(&self, name: &str) -> Option<Range<u32>> {
        self.find(name).map(|(numbers, _)| numbers)
    }

    /// How many there are, with every member of every group.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The names as they were defined, a group's once.
    pub fn defined(&self) -> impl Iterator<Item = &str> + Clone {
        self.spellings.iter()
    }

    /// A single name or a group's, as its definition spells it.
    pub fn as_defined(&self, name: &str) -> Option<&str> {
        self.place(name).map(|place| self.spellings.get(place))
    }

    /// The names that start with `prefix`, in any letter case. A group gives each of its members.
    pub fn starting_with<'a>(
        &'a self,
        prefix: &str,
    ) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let prefix = prefix.to_lowercase();
        let stem = prefix.split('[').next().unwrap_or_default().to_owned();
        let entries = self.defined().zip(&self.entries);
        let entries = entries.filter(move |(name, _)| name.to_lowercase().starts_with(&stem));
        let names = entries.flat_map(|(_, entry)| entry.ids()).map(|id| self.name(id));
        names.filter(move |name| name.to_lowercase().starts_with(&prefix))
    }

    pub fn name(&self, id: u32) -> Cow<'_, str> {
        let place = self.entries.partition_point(|entry| entry.first <= id) - 1;
        let (name, entry) = (self.spellings.get(place), &self.entries[place]);
        match entry.count {
            Some(_) => format!("{name}[{}]", id - entry.first + 1).into(),
            None => name.into(),
        }
    }

    pub(crate) fn define(
        &mut self,
        name: &Text,
        count: Option<u32>,
    ) -> Result<Range<u32>, Problem> {
        self.check_spelling(name)?;
        if !self.spellings.add(&name.text) {
            let cause = format!("the {} `{}` is defined twice", self.what, name.text);
            return Err(Problem::at(&name.place, cause)
                .fix("rename one; letter case does not tell names apart"));
        }
        Ok(self.number(&name.text, count))
    }

    pub(crate) fn check_spelling(&self, name: &Text) -> Result<(), Problem> {
        let refuse = |cause: String, fix: &str| Err(Problem::at(&name.place, cause).fix(fix));
        if name.text.trim().is_empty() {
            return refuse(format!("this {} has no name", self.what), "give it one");
        }
        if split_index(&name.text).is_some() {
            let cause = format!("`{}` looks like a member of a group", name.text);
            return refuse(cause, "rename it, or make a group with `count`");
        }
        Ok(())
    }

    /// Gives a name the next number, even if it has had another.
    pub(crate) fn define_again(&mut self, name: &str) {
        self.spellings.add_or_move(name);
        self.number(name, None);
    }

    /// The number of a name, which is defined if it is new.
    pub(crate) fn intern(&mut self, name: &Text) -> Result<u32, Problem> {
        match self.exactly(&name.text) {
            Some(id) => Ok(id),
            None => self.define(name, None).map(|ids| ids.start),
        }
    }

    fn number(&mut self, name: &str, count: Option<u32>) -> Range<u32> {
        if !name.is_ascii() && plain(name) != name {
            self.typographic.insert(fold(&plain(name)), self.entries.len());
        }
        let ids = self.entries.push_mut(Entry { first: self.count, count }).ids();
        self.count = ids.end;
        ids
    }

    /// The ids behind a single name, a group's name or one member's, and whether it is a group.
    pub(crate) fn find(&self, name: &str) -> Option<(Range<u32>, bool)> {
        // A statement is one line, so it writes a line break in a name as `\n`.
        let stem = || split_index(name).map_or(name, |(group, _)| group);
        if name.contains("\\n") && self.spellings.find(stem()).is_none() {
            return self.find(&name.replace("\\n", "\n"));
        }
        let Some((group, index)) = split_index(name) else {
            let entry = &self.entries[self.place(name)?];
            return Some((entry.ids(), entry.count.is_some()));
        };
        let entry = &self.entries[self.place(group)?];
        let index = index.parse().ok().filter(|&index| index >= 1 && Some(index) <= entry.count)?;
        Some((entry.first + index - 1..entry.first + index, false))
    }

    /// The ids behind a name that may be a group's.
    pub fn all(&self, name: &str, place: &Place) -> Result<Range<u32>, Problem> {
        self.find(name).map(|found| found.0).ok_or_else(|| self.unknown(name, place))
    }

    /// The id behind a name that may not be a group's.
    pub fn one(&self, name: &str, place: &Place) -> Result<u32, Problem> {
        match self.find(name) {
            Some((ids, false)) => Ok(ids.start),
            Some((ids, true)) => {
                let cause = format!("`{name}` is a group, and one {} is needed here", self.what);
                Err(Problem::at(place, cause)
                    .fix(format!("name one, like `{}`", self.name(ids.start))))
            }
            None => Err(self.unknown(name, place)),
        }
    }

    fn unknown(&self, name: &str, place: &Place) -> Problem {
        let group = split_index(name).map_or(name, |(group, _)| group);
        match self.find(group) {
            Some((ids, true)) => Problem::at(place, format!("there is no `{name}`"))
                .fix(format!("`{group}` counts from 1 to {}", grouped(ids.len()))),
            Some(_) => Problem::at(place, format!("there is no `{name}`"))
                .fix(format!("`{group}` is not a group: drop the number, or give it a `count`")),
            None => Problem::unknown(place, self.what, group, self.defined()),
        }
    }
}

pub(crate) fn split_index(name: &str) -> Option<(&str, &str)> {
    let open = name.strip_suffix(']')?;
    let stem = open.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let (group, index) = (stem.strip_suffix('[')?, &open[stem.len()..]);
    (!index.is_empty()).then_some((group, index))
}

/// Every name in a scenario.
#[derive(Clone, Debug)]
pub struct Directory {
    pub players: Names,
    pub rooms: Names,
    /// Abilities first, then Talismans, then statuses.
    pub things: Names,
    pub ordinances: Names,
    pub proposals: Names,
    pub policies: Names,
    pub laws: Names,
    pub stats: Names,
    /// The words of all choices, each once.
    pub choices: Names,
    pub tags: Names,
    pub piles: Names,
    pub formulas: Names,
    pub procedures: Names,
}

impl Default for Directory {
    fn default() -> Self {
        Self {
            players: Names::new("player"),
            rooms: Names::new("room"),
            things: Names::new("Ability, Talisman or status"),
            ordinances: Names::new("Ordinance"),
            proposals: Names::new("proposal"),
            policies: Names::new("policy"),
            laws: Names::new("law"),
            stats: Names::new("stat"),
            choices: Names::new("choice"),
            tags: Names::new("tag"),
            piles: Names::new("pile"),
            formulas: Names::new("formula"),
            procedures: Names::new("procedure"),
        }
    }
}

impl Directory {
    /// Every kind of name that an expression can hold.
    pub fn all(&self) -> [&Names; 12] {
        let Self {
            players,
            rooms,
            things,
            ordinances,
            proposals,
            laws,
            stats,
            choices,
            tags,
            piles,
            formulas,
            procedures,
            ..
        } = self;
        [
            players, rooms, things, ordinances, proposals, laws, stats, choices, tags, piles,
            formulas, procedures,
        ]
    }

    pub fn pile(&self, id: PileId) -> Cow<'_, str> {
        self.piles.name(id.0)
    }

    pub fn law(&self, id: LawId) -> Cow<'_, str> {
        self.laws.name(id.0)
    }

    pub fn stat(&self, id: StatId) -> Cow<'_, str> {
        self.stats.name(id.0)
    }

    pub fn player(&self, id: PlayerId) -> Cow<'_, str> {
        self.players.name(id.0)
    }

    pub fn room(&self, id: RoomId) -> Cow<'_, str> {
        self.rooms.name(id.0)
    }

    pub fn thing(&self, id: ThingId) -> Cow<'_, str> {
        self.things.name(id.0)
    }

    pub fn ordinance(&self, id: OrdinanceId) -> Cow<'_, str> {
        self.ordinances.name(id.0)
    }

    pub fn proposal(&self, id: ProposalId) -> Cow<'_, str> {
        self.proposals.name(id.0)
    }
}
