//! Finds what a word names in a scenario, or says why it names nothing there.

use sconce_rules::{Keyword, StatId, ThingId};

use super::{Holds, NONE, Scenario, ThingKind, Type, Values};
use crate::{Names, Place, Problem};

impl Scenario {
    /// The names that a value of this type is one of.
    pub fn names_of(&self, kind: Type) -> Option<&Names> {
        match kind {
            Type::Player => Some(&self.names.players),
            Type::Room => Some(&self.names.rooms),
            Type::Ordinance => Some(&self.names.ordinances),
            Type::Thing => Some(&self.names.things),
            Type::Choice(_) => Some(&self.names.choices),
            Type::Number | Type::Flag | Type::Source | Type::Copy | Type::Pile | Type::Set(_) => {
                None
            }
        }
    }

    /// Finds a thing that must be of one kind.
    pub fn find_thing(
        &self,
        name: &str,
        place: &Place,
        kind: ThingKind,
    ) -> Result<ThingId, Problem> {
        let with_article = |kind: ThingKind| match kind {
            ThingKind::Ability => "an Ability".to_owned(),
            _ => format!("a {}", kind.word()),
        };
        match self.names.things.find(name).map(|(ids, _)| ThingId(ids.start)) {
            Some(thing) if self.thing(thing).kind == kind => Ok(thing),
            Some(thing) => {
                let [found, wanted] = [self.thing(thing).kind, kind].map(with_article);
                Err(Problem::at(place, format!("`{name}` is {found}, not {wanted}")).fix(
                    "Abilities are created, and used if they have `steps`; Talismans are bought \
                    and used; statuses are given by steps",
                ))
            }
            None => {
                let things = self.names.things.defined().zip(&self.things);
                let known = things.filter(|(_, thing)| thing.kind == kind).map(|(name, _)| name);
                Err(Problem::unknown(place, kind.word(), name, known))
            }
        }
    }

    /// The value that `word` stands for in a stat that is not a number.
    pub(crate) fn named_value(
        &self,
        stat: StatId,
        word: &str,
        place: &Place,
    ) -> Result<i64, Problem> {
        let (names, what) = (&self.names, format!("value of `{}`:", self.names.stat(stat)));
        let thing = |kind| self.find_thing(word, place, kind).map(|thing| thing.0.into());
        match &self.stat(stat).values {
            Values::Choices(ids) => {
                let id = names.choices.find(word).map(|(ids, _)| i64::from(ids.start));
                let known: Vec<_> = ids.iter().map(|&id| names.choices.name(id as u32)).collect();
                id.filter(|id| ids.contains(id))
                    .ok_or_else(|| Problem::unknown(place, &what, word, known.iter().map(|k| &**k)))
            }
            Values::Names(_) if word.eq_ignore_ascii_case("none") => Ok(NONE as i64),
            Values::Names(Holds::Player) => names.players.one(word, place).map(i64::from),
            Values::Names(Holds::Room) => names.rooms.one(word, place).map(i64::from),
            Values::Names(Holds::Talisman) => thing(ThingKind::Talisman),
            Values::Names(Holds::Ability) => thing(ThingKind::Ability),
            Values::Names(Holds::Copy) => Err(Problem::at(place, format!("`{word}` is no copy"))
                .fix("only a step can put a copy in a stat; until then it is `none`")),
            Values::Flag | Values::Numbers { .. } => {
                let flag =
                    ["false", "true"].iter().position(|flag| flag.eq_ignore_ascii_case(word));
                flag.map(|flag| flag as i64)
                    .ok_or_else(|| Problem::unknown(place, &what, word, ["true", "false"]))
            }
        }
    }
}
