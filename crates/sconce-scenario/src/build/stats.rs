//! Stats: their declarations, and the values that their owners start with (L1, M5).

use std::ops::Range;
use std::sync::Arc;

use sconce_rules::{Keyword, PileId, StatId, Turns, grouped, limits};

use super::piles::stack;
use super::{Builder, define_each, or_zero};
use crate::document::{Node, Value};
use crate::keys::{
    Copies, Keys, Named, PerKey, PlayerKeys, RoomKeys, Shape, StatKeys, StatValues, TalismanKeys,
    mismatch,
};
use crate::names::fold;
use crate::place::Text;
use crate::syntax::RESERVED;
use crate::{
    ChoiceList, Field, Holds, NONE, OwnPiles, Owner, Per, Place, Problem, Problems, SETTING_WORDS,
    Scenario, SeenBy, Source, Stat, ThingKind, Type, Values, ensure_memory, plain,
};

impl Builder {
    /// Declares the stats, and returns their `start`s, which may name what is not defined yet.
    pub(super) fn stats(&mut self, stats: Named<StatKeys>) -> Vec<(StatId, Node)> {
        let nowhere = Place::whole(&Source::new("", ""));
        for word in SETTING_WORDS {
            self.scenario.names.choices.define_again(word);
        }
        let (mut starts, mut pers) = (Vec::new(), Vec::new());
        let defined = define_each(stats, &mut self.scenario.names.stats, &mut self.problems);
        if defined.len() > limits::STATS {
            let place = defined.last().map_or(&nowhere, |(name, _)| &name.place);
            self.problems.push(Problem::past_limit("stats", limits::STATS).placed(place));
        }
        for (id, (name, keys)) in (0..).map(StatId).zip(defined) {
            let owner = keys.of.unwrap_or(Owner::Player);
            self.problems.note(check_name(&name, owner, "stat"));
            let values = self.values(&name, &keys);
            let (kind, start) = match &values {
                Values::Numbers { range, .. } => {
                    (Type::Number, 0.min(*range.end()).max(*range.start()))
                }
                Values::Flag => (Type::Flag, 0),
                Values::Choices(ids) => {
                    (Type::Choice(ChoiceList::Stat(id)), ids.first().map_or(0, |id| *id))
                }
                Values::Names(Holds::Player) => (Type::Player, NONE as i64),
                Values::Names(Holds::Room) => (Type::Room, NONE as i64),
                Values::Names(Holds::Copy) => (Type::Copy, NONE as i64),
                Values::Names(_) => (Type::Thing, NONE as i64),
            };
            let seen_by = keys.seen_by.unwrap_or(SeenBy::All);
            if (owner, seen_by) == (Owner::Game, SeenBy::Owner) {
                let problem =
                    Problem::at(&name.place, format!("`{}` has no owner to see it", name.text));
                self.problems.push(problem.fix("make `seen_by` \"all\" or \"none\""));
            }
            self.scenario.stats.push(Stat {
                owner,
                column: 0,
                width: 1,
                per: None,
                has_traits: false,
                is_quiet: or_zero(keys.quiet),
                seen_by,
                kind,
                values,
                start,
                starts: Vec::new(),
            });
            starts.extend(keys.start.map(|start| (id, start)));
            pers.extend(keys.per.map(|per| (id, name, per)));
        }
        // Saves hold the numbers of the choices above, so all other choices come after them.
        for (id, name, per) in pers {
            let per = self.per(&name, per);
            self.scenario.stats[id.index()].per =
                Some(self.problems.note(per).unwrap_or(Per::Range(1..=1)));
        }
        for word in Turns::words() {
            self.problems.note(
                self.scenario
                    .names
                    .choices
                    .intern(&Text { text: word.to_owned(), place: nowhere.clone() }),
            );
        }
        starts
    }

    fn per(&mut self, name: &Text, key: PerKey) -> Result<Per, Problem> {
        let Text { text, place } = match key {
            PerKey::Word(word) => word,
            PerKey::Choices(words) => {
                let mut ids = Vec::new();
                for word in &words {
                    let id = self.scenario.names.choices.intern(word)?.into();
                    if ids.contains(&id) {
                        return Err(Problem::at(
                            &word.place,
                            format!("`{}` is listed twice", word.text),
                        )
                        .fix("remove one"));
                    }
                    ids.push(id);
                }
                let none = || {
                    Problem::at(&name.place, format!("`{}` is `per` no choices", name.text))
                        .fix("list at least one")
                };
                return if ids.is_empty() { Err(none()) } else { Ok(Per::Choices(ids)) };
            }
        };
        let end = |end: &str| end.trim().parse::<i32>().ok().map(i64::from);
        let range = plain(&text).split_once("..").and_then(|(low, high)| end(low).zip(end(high)));
        match (Owner::from_word(&text), range) {
            (Some(Owner::Player), _) => Ok(Per::Player),
            (Some(Owner::Room), _) => Ok(Per::Room),
            (Some(Owner::Talisman), _) => Ok(Per::Talisman),
            (_, Some((low, high))) if high - low >= limits::VALUES_OF_ONE_OWNER as i64 => {
                Err(Problem::past_limit("values of one stat", limits::VALUES_OF_ONE_OWNER)
                    .placed(&place)
                    .fix("shorten the range"))
            }
            (_, Some((low, high))) if low <= high => Ok(Per::Range(low..=high)),
            _ => Err(mismatch("per", &Node { value: Value::Text(text), place }, PerKey::WANTED)),
        }
    }

    fn values(&mut self, name: &Text, keys: &StatKeys) -> Values {
        let first = keys.start.as_ref().and_then(|start| match &start.value {
            Value::List(values) => values.first(),
            Value::Table(values) => values.values().next().map(|entry| &entry.node),
            _ => Some(start),
        });
        let is_flag = matches!(first, Some(Node { value: Value::Flag(_), .. }));
        let (min, max) = (keys.min.map(|min| min.0), keys.max.map(|max| max.0));
        let kinds = [min.or(max).is_some(), is_flag, keys.choices.is_some(), keys.holds.is_some()];
        let mut refuse = |cause: &str, fix: &str| {
            self.problems
                .push(Problem::at(&name.place, format!("`{}` {cause}", name.text)).fix(fix));
        };
        if kinds.iter().filter(|&&is| is).count() > 1 {
            refuse(
                "is declared as two kinds of stat",
                "keep one of `min` and `max`, `choices`, `holds`, and a `start` of true or false",
            );
        } else if min.zip(max).is_some_and(|(min, max)| min > max) {
            refuse("has a `min` above its `max`", "swap them");
        } else if keys.choices.as_ref().is_some_and(|choices| choices.0.is_empty()) {
            refuse("has no choices", "list at least one");
        }
        match (&keys.choices, keys.holds) {
            (Some(choices), _) => {
                let ids = choices.0.iter().map(|word| self.scenario.names.choices.intern(word));
                Values::Choices(
                    ids.filter_map(|id| self.problems.note(id)).map(i64::from).collect(),
                )
            }
            (_, Some(holds)) => Values::Names(holds),
            _ if is_flag => Values::Flag,
            _ => Values::Numbers {
                range: min.unwrap_or(-limits::WEALTH)..=max.unwrap_or(limits::WEALTH),
                has_min: min.is_some(),
                has_max: max.is_some(),
            },
        }
    }

    /// Gives the stats their places and their `start`s, and each kind of room or Talisman its values.
    pub(super) fn start_stats(
        &mut self,
        starts: Vec<(StatId, Node)>,
        of_rooms: &[StatValues],
    ) -> Result<(), Problems> {
        self.scenario.lay_out_stats();
        if let Err(problem) = self.scenario.check_width(0) {
            return self.give_up(problem);
        }
        for (id, node) in starts {
            let given = self.problems.note(values(&self.scenario, id, &node));
            let stat = &mut self.scenario.stats[id.index()];
            match given {
                Some(Given::All(start)) => stat.start = start,
                Some(Given::Some(values)) => stat.starts = values,
                None => {}
            }
        }
        let starts = self.scenario.first_values(Owner::Room);
        if self.has_room_for(starts.len(), self.scenario.names.rooms.count() as usize) {
            for (kind, given) in of_rooms.iter().enumerate() {
                let (mut values, mut piles) = (starts.clone(), Vec::new());
                give(
                    &self.scenario,
                    Owner::Room,
                    given,
                    (&mut values, &mut piles),
                    &mut self.problems,
                );
                let kind = &mut self.scenario.rooms.kinds[kind];
                (kind.stats, kind.piles) = (values, piles);
            }
        }
        let (starts, of_talismans) =
            (self.scenario.first_values(Owner::Talisman), std::mem::take(&mut self.of_talismans));
        if self.has_room_for(starts.len(), of_talismans.len()) {
            for (kind, given) in of_talismans {
                let mut values = starts.clone();
                give(
                    &self.scenario,
                    Owner::Talisman,
                    &given,
                    (&mut values, &mut Vec::new()),
                    &mut self.problems,
                );
                self.scenario.things[kind.index()].stats = values.into();
            }
        }
        Ok(())
    }

    /// Gives each cohort the values and the piles of `defaults`, and then its own.
    pub(super) fn start_players(&mut self, defaults: &StatValues, own: &[(usize, StatValues)]) {
        let (mut usual, mut usual_piles) = (self.scenario.first_values(Owner::Player), Vec::new());
        give(
            &self.scenario,
            Owner::Player,
            defaults,
            (&mut usual, &mut usual_piles),
            &mut self.problems,
        );
        if !self.has_room_for(usual.len(), self.scenario.players()) {
            return;
        }
        let bytes = size_of_val(&usual[..]) * self.scenario.cohorts.len();
        if self.problems.note(ensure_memory(bytes, || "giving out the stats".to_owned())).is_none()
        {
            return;
        }
        let shared = |piles: OwnPiles| (!piles.is_empty()).then(|| Arc::new(piles));
        let piles = shared(usual_piles.clone());
        for cohort in &mut self.scenario.cohorts {
            (cohort.stats, cohort.piles) = (usual[..].into(), piles.clone());
        }
        for (cohort, given) in own {
            let (mut values, mut piles) = (usual.clone(), usual_piles.clone());
            give(
                &self.scenario,
                Owner::Player,
                given,
                (&mut values, &mut piles),
                &mut self.problems,
            );
            let cohort = &mut self.scenario.cohorts[*cohort];
            (cohort.stats, cohort.piles) = (values.into(), shared(piles));
        }
    }

    fn has_room_for(&mut self, stats: usize, owners: usize) -> bool {
        if stats.saturating_mul(owners) > limits::STAT_VALUES {
            let problem = Problem::past_limit("values of stats", limits::STAT_VALUES);
            self.problems.push(problem.fix("declare fewer stats, or lower a `count`"));
            return false;
        }
        true
    }
}

impl Scenario {
    /// Sees that no owner has too many values, even with so many `more` players.
    pub(crate) fn check_width(&self, more: usize) -> Result<(), Problem> {
        for &owner in Owner::ALL {
            let per_player =
                self.stats_of(owner).filter(|(_, stat)| stat.per == Some(Per::Player)).count();
            if self.values_of(owner) + more * per_player > limits::VALUES_OF_ONE_OWNER {
                let what = format!("values in the stats of one {}", owner.word());
                return Err(Problem::past_limit(&what, limits::VALUES_OF_ONE_OWNER)
                    .fix("give fewer stats `per`, or lower a `count`"));
            }
        }
        Ok(())
    }
}

/// A stat, or whatever else this is, is read as a bare word and given as a key, so it cannot be one that is taken.
pub(super) fn check_name(name: &Text, owner: Owner, what: &str) -> Result<(), Problem> {
    let keys = match owner {
        Owner::Player => PlayerKeys::words().chain(["name"]).collect(),
        Owner::Room => RoomKeys::words()
            .filter(|key| what != "stat" || !["grid", "text"].contains(key))
            .collect(),
        Owner::Talisman => TalismanKeys::words().collect(),
        Owner::Game => Vec::new(),
    };
    let words =
        Field::words().chain(RESERVED).chain(["base_max_health", "owns", "remaining", "tagged"]);
    if words.chain(keys).any(|word| word == fold(&name.text)) {
        return Err(Problem::at(&name.place, format!("`{}` already has a meaning", name.text))
            .fix(format!("give the {what} another name")));
    }
    Ok(())
}

/// Writes the `given` stats and piles of one player, room or Talisman.
pub(super) fn give(
    scenario: &Scenario,
    owner: Owner,
    given: &StatValues,
    (values, piles): (&mut [i64], &mut OwnPiles),
    problems: &mut Problems,
) {
    for entry in &given.0 {
        let (name, place) = (&entry.key.text, &entry.key.place);
        let of_another = |what: &str, theirs: Owner, key: &str| {
            let cause =
                format!("`{name}` is a {}'s {what}, not a {}'s", theirs.word(), owner.word());
            Problem::at(place, cause)
                .fix(format!("give its value as `{what}s.{name}.{key}`, or change its `of`"))
        };
        if let Some(id) = scenario.names.piles.exactly(name).map(PileId) {
            if scenario.pile(id).owner != owner {
                problems.push(of_another("pile", scenario.pile(id).owner, "talismans"));
            } else if let Some(copies) = Copies::read(name, &entry.node, problems) {
                piles.retain(|pile| pile.0 != id);
                piles.push((id, stack(scenario, &copies, problems)));
            }
            continue;
        }
        let known = PlayerKeys::words().chain(scenario.names.stats.defined());
        let Some(id) = scenario.names.stats.exactly(name).map(StatId) else {
            problems.push(Problem::unknown(place, "key", name, known));
            continue;
        };
        let stat = scenario.stat(id);
        if stat.owner != owner {
            problems.push(of_another("stat", stat.owner, "start"));
            continue;
        }
        match problems.note(self::values(scenario, id, &entry.node)) {
            Some(Given::All(value)) => values[stat.columns()].fill(value),
            Some(Given::Some(some)) => {
                some.iter().for_each(|&(at, value)| values[stat.column + at] = value)
            }
            None => {}
        }
    }
}

/// What a file says of a stat: one value for all its places, or values by their places.
enum Given {
    All(i64),
    Some(Vec<(usize, i64)>),
}

fn values(scenario: &Scenario, id: StatId, node: &Node) -> Result<Given, Problem> {
    let (stat, mut given) = (scenario.stat(id), Vec::new());
    match (&stat.per, &node.value) {
        (Some(_), Value::List(nodes)) if nodes.len() > stat.width => {
            let cause = format!(
                "`{}` has {} values, and this list has {}",
                scenario.names.stat(id),
                stat.width,
                nodes.len()
            );
            return Err(
                Problem::at(&node.place, cause).fix("shorten the list, or change the stat's `per`")
            );
        }
        (Some(_), Value::List(nodes)) => {
            for (at, node) in nodes.iter().enumerate() {
                given.push((at, value(scenario, id, node)?));
            }
        }
        (Some(per), Value::Table(entries)) => {
            for entry in entries.values() {
                let value = value(scenario, id, &entry.node)?;
                given.extend(places(scenario, per, &entry.key)?.map(|at| (at as usize, value)));
            }
        }
        _ => return value(scenario, id, node).map(Given::All),
    }
    Ok(Given::Some(given))
}

/// The places in a stat that an index stands for. A group's name has several.
fn places(
    scenario: &Scenario,
    per: &Per,
    Text { text, place }: &Text,
) -> Result<Range<u32>, Problem> {
    let names = &scenario.names;
    let at = match per {
        Per::Player => return names.players.all(text, place),
        Per::Room => return names.rooms.all(text, place),
        Per::Talisman => {
            scenario.find_thing(text, place, ThingKind::Talisman)?.0
                - scenario.things_of(ThingKind::Talisman).start
        }
        Per::Range(range) => {
            let index = text.parse::<i64>().ok().filter(|index| range.contains(index)).ok_or_else(
                || {
                    Problem::at(place, format!("there is no index `{text}`")).fix(format!(
                        "give a whole number from {} to {}",
                        range.start(),
                        range.end()
                    ))
                },
            )?;
            (index - range.start()) as u32
        }
        Per::Choices(ids) => {
            let id = names.choices.find(text).map(|(ids, _)| i64::from(ids.start));
            let known: Vec<_> = ids.iter().map(|&id| names.choices.name(id as u32)).collect();
            let unknown = || Problem::unknown(place, "index", text, known.iter().map(|it| &**it));
            ids.iter().position(|&known| Some(known) == id).ok_or_else(unknown)? as u32
        }
    };
    Ok(at..at + 1)
}

fn value(scenario: &Scenario, stat: StatId, node: &Node) -> Result<i64, Problem> {
    let wrong = |wanted: &str| mismatch(&scenario.names.stat(stat), node, wanted);
    match (&scenario.stat(stat).values, &node.value) {
        (Values::Numbers { range, .. }, value) => {
            let number = match *value {
                Value::Whole(whole) => i64::try_from(whole).ok(),
                Value::Fraction(number) if number.fract() == 0.0 => Some(number as i64),
                _ => None,
            };
            let (low, high) = (grouped(range.start()), grouped(range.end()));
            number
                .filter(|number| range.contains(number))
                .ok_or_else(|| wrong(&format!("a whole number from {low} to {high}")))
        }
        (Values::Flag, &Value::Flag(flag)) => Ok(flag.into()),
        (Values::Flag, &Value::Whole(flag @ (0 | 1))) => Ok(flag as i64),
        (_, Value::Text(word)) => scenario.named_value(stat, word, &node.place),
        (Values::Flag, _) => Err(wrong("true or false")),
        (_, Value::Whole(_) | Value::Fraction(_) | Value::Flag(_)) => {
            scenario.named_value(stat, node.place.text(), &node.place)
        }
        _ => Err(wrong("a name, in quotes")),
    }
}
