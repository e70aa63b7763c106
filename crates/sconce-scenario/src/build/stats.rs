//! Stats: their declarations, and the values that players and rooms start with (L1).

use sconce_rules::{Keyword, StatId, grouped, limits};

use super::{Builder, define_each};
use crate::document::{Node, Value};
use crate::keys::{Keys, Named, PlayerKeys, RoomKeys, StatKeys, StatValues, mismatch};
use crate::names::fold;
use crate::place::Text;
use crate::syntax::RESERVED;
use crate::{
    ChoiceList, Field, Holds, NONE, Owner, Place, Problem, Problems, SETTING_WORDS, Scenario,
    Source, Stat, Type, Values, ensure_memory,
};

impl Builder {
    /// Declares the stats, and returns their `start`s, which may name what is not defined yet.
    pub(super) fn stats(&mut self, stats: Named<StatKeys>) -> Vec<(StatId, Node)> {
        let nowhere = Place::whole(&Source::new("", ""));
        for word in SETTING_WORDS {
            self.scenario.names.choices.define_again(word);
        }
        let (mut starts, mut columns) = (Vec::new(), [0; Owner::ALL.len()]);
        let defined = define_each(stats, &mut self.scenario.names.stats, &mut self.problems);
        if defined.len() > limits::STATS {
            let place = defined.last().map_or(&nowhere, |(name, _)| &name.place);
            self.problems.push(Problem::past_limit("stats", limits::STATS).placed(place));
        }
        for (id, (name, keys)) in (0..).map(StatId).zip(defined) {
            let owner = keys.of.unwrap_or(Owner::Player);
            self.problems.note(check_name(&name, owner));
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
                Values::Names(_) => (Type::Thing, NONE as i64),
            };
            let column = &mut columns[owner as usize];
            self.scenario.stats.push(Stat { owner, column: *column, kind, values, start });
            *column += 1;
            starts.extend(keys.start.map(|start| (id, start)));
        }
        starts
    }

    fn values(&mut self, name: &Text, keys: &StatKeys) -> Values {
        let is_flag = matches!(keys.start, Some(Node { value: Value::Flag(_), .. }));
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

    /// Gives the stats their `start`s, and each kind of room its values.
    pub(super) fn start_stats(&mut self, starts: Vec<(StatId, Node)>, of_rooms: &[StatValues]) {
        for (stat, node) in starts {
            let start = self.problems.note(value(&self.scenario, stat, &node));
            let stat = &mut self.scenario.stats[stat.index()];
            stat.start = start.unwrap_or(stat.start);
        }
        let starts = self::starts(&self.scenario, Owner::Room);
        if self.has_room_for(starts.len(), self.scenario.names.rooms.count() as usize) {
            for (kind, given) in of_rooms.iter().enumerate() {
                let mut values = starts.clone();
                give(&self.scenario, Owner::Room, given, &mut values, &mut self.problems);
                self.scenario.rooms.kinds[kind].stats = values;
            }
        }
    }

    /// Gives each cohort the values of `defaults`, and then its own.
    pub(super) fn start_players(&mut self, defaults: &StatValues, own: &[(usize, StatValues)]) {
        let mut usual = starts(&self.scenario, Owner::Player);
        give(&self.scenario, Owner::Player, defaults, &mut usual, &mut self.problems);
        if !self.has_room_for(usual.len(), self.scenario.players()) {
            return;
        }
        let bytes = size_of_val(&usual[..]) * self.scenario.cohorts.len();
        if self.problems.note(ensure_memory(bytes, || "giving out the stats".to_owned())).is_none()
        {
            return;
        }
        self.scenario.cohorts.iter_mut().for_each(|cohort| cohort.stats = usual[..].into());
        for (cohort, given) in own {
            let mut values = usual.clone();
            give(&self.scenario, Owner::Player, given, &mut values, &mut self.problems);
            self.scenario.cohorts[*cohort].stats = values.into();
        }
    }

    fn has_room_for(&mut self, stats: usize, owners: usize) -> bool {
        if stats * owners > limits::STAT_VALUES {
            let problem = Problem::past_limit("values of stats", limits::STAT_VALUES);
            self.problems.push(problem.fix("declare fewer stats, or lower a `count`"));
            return false;
        }
        true
    }
}

/// A stat is read as a bare word, and given as a key, so it cannot be one that is taken.
fn check_name(name: &Text, owner: Owner) -> Result<(), Problem> {
    let keys = match owner {
        Owner::Player => PlayerKeys::words().chain(["name"]).collect(),
        Owner::Room => RoomKeys::words().collect(),
        Owner::Game => Vec::new(),
    };
    let words =
        Field::words().chain(RESERVED).chain(["base_max_health", "owns", "remaining", "tagged"]);
    if words.chain(keys).any(|word| word == fold(&name.text)) {
        return Err(Problem::at(&name.place, format!("`{}` already has a meaning", name.text))
            .fix("give the stat another name"));
    }
    Ok(())
}

pub(super) fn starts(scenario: &Scenario, owner: Owner) -> Vec<i64> {
    scenario.stats_of(owner).map(|(_, stat)| stat.start).collect()
}

/// Writes the `given` stats of one player or room into its `values`.
pub(super) fn give(
    scenario: &Scenario,
    owner: Owner,
    given: &StatValues,
    values: &mut [i64],
    problems: &mut Problems,
) {
    for entry in &given.0 {
        let (name, place) = (&entry.key.text, &entry.key.place);
        let known = PlayerKeys::words().chain(scenario.names.stats.defined());
        let Some(id) = scenario.names.stats.exactly(name).map(StatId) else {
            problems.push(Problem::unknown(place, "key", name, known));
            continue;
        };
        let stat = scenario.stat(id);
        if stat.owner != owner {
            let cause =
                format!("`{name}` is a {}'s stat, not a {}'s", stat.owner.word(), owner.word());
            let fix = format!("give its value as `stats.{name}.start`, or change its `of`");
            problems.push(Problem::at(place, cause).fix(fix));
        } else if let Some(value) = problems.note(value(scenario, id, &entry.node)) {
            values[stat.column] = value;
        }
    }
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
