//! The player, group or member of a group whose choices a search changes, and how they are judged.

use std::ops::Range;

use sconce_scenario::{
    Draft, Override, Place, Problem, Problems, Scenario, Source, quoted, toml_key,
};

#[derive(Clone, Debug)]
pub struct Subject {
    /// As the file spells it: `Ann`, `Guards` or `Guards[2]`.
    pub name: String,
    /// The name under `[players]`.
    pub entry: String,
    pub players: Range<u32>,
    /// The players of the whole entry.
    pub group: Range<u32>,
}

impl Subject {
    /// With `alone`, a group's name stands for its first member.
    pub(crate) fn find(scenario: &Scenario, typed: &str, alone: bool) -> Result<Self, Problem> {
        let (names, place) =
            (&scenario.names.players, Place::whole(&Source::new("--player", typed)));
        let mut players = names.all(typed, &place)?;
        if players.is_empty() {
            return Err(Problem::at(&place, format!("`{typed}` has no members"))
                .fix("give it a `count` above 0"));
        }
        let stem = typed.rsplit_once('[').map_or(typed, |(stem, _)| stem);
        let entry = names.as_defined(typed).or(names.as_defined(stem)).unwrap_or(typed).to_owned();
        let group = names.all(&entry, &place)?;
        if alone {
            players.end = players.start + 1;
        }
        let name = if players == group { entry.clone() } else { names.name(players.start).into() };
        Ok(Self { name, entry, players, group })
    }

    /// Whether this is one of a group whose other members stay as they are.
    pub fn is_member(&self) -> bool {
        self.players != self.group
    }

    /// The first of these players, as an expression names them.
    pub(crate) fn in_expression(&self, scenario: &Scenario) -> String {
        let index = self.players.start - self.group.start + 1;
        match scenario.names.players.name(self.players.start) == self.entry {
            true => in_quotes(&self.entry),
            false => format!("{}[{index}]", in_quotes(&self.entry)),
        }
    }

    /// The scenario of `draft` in which the subject alone has these `KEY=VALUE`s.
    pub(crate) fn given(&self, draft: &Draft, keys: &[String]) -> Result<Scenario, Problems> {
        let entry = toml_key(&self.entry);
        let set = |key| Override::parse("--player", &format!("players.{entry}.{key}"));
        let sets = keys.iter().map(set).collect::<Result<Vec<_>, _>>()?;
        let mut scenario = draft.with(&sets)?.check()?;
        if self.is_member() {
            let member = self.players.start;
            let at = scenario.cohorts.iter().position(|it| it.players.contains(&member));
            let at = at.expect("every player is in a cohort");
            let (changed, others) = (&scenario.cohorts[at], &draft.check()?.cohorts[at]);
            let parts = [
                others.part(others.players.start..member),
                changed.part(self.players.clone()),
                others.part(member + 1..others.players.end),
            ];
            scenario.cohorts.splice(at..=at, parts.into_iter().filter(|it| !it.players.is_empty()));
        }
        Ok(scenario)
    }

    /// `draft` with the measure that judges the subject, and that measure's name. `typed` is the
    /// name of a measure, or an expression. A measure of a member's group is read for them alone.
    pub(crate) fn judged_by(
        &self,
        draft: &Draft,
        flag: &str,
        typed: &str,
    ) -> Result<(Draft, String), Problems> {
        let (scenario, measures) = (draft.check()?, draft.entries("measures"));
        let known = measures.iter().find(|it| it.0.to_lowercase() == typed.trim().to_lowercase());
        let text = known.and_then(|it| it.1.as_str()).unwrap_or(typed);
        let own = match self.is_member() {
            true => narrowed(text, &self.entry, &self.in_expression(&scenario)),
            false => text.to_owned(),
        };
        if let Some((name, _)) = known.filter(|_| own == text) {
            return Ok((draft.clone(), name.clone()));
        }
        let judged = draft.with_measure(flag, &own, &own);
        match judged.check() {
            Ok(_) => Ok((judged, own)),
            Err(_) if typed.chars().all(|letter| letter.is_alphanumeric() || letter == '_') => {
                let (place, names) = (Source::new(flag, typed), measures.iter().map(|it| &*it.0));
                Err(Problem::unknown(&Place::whole(&place), "measure", typed, names).into())
            }
            Err(problems) => Err(problems),
        }
    }
}

/// A name as a policy or an expression takes it. One in lower case could be a word of the language.
pub(crate) fn in_quotes(name: &str) -> String {
    const WORDS: &str = "random weakest strongest best opponent target self everyone none period \
        room rooms here exits count destination thing rules game";
    let could_be_word = !name.starts_with(char::is_uppercase)
        || WORDS.split_whitespace().any(|word| word.eq_ignore_ascii_case(name));
    match quoted(name) {
        plain if plain == name && !could_be_word => name.to_owned(),
        // Single quotes need no escapes inside a TOML string.
        _ if !name.contains('\'') => format!("'{name}'"),
        shown => shown.into_owned(),
    }
}

/// Turns each `mean(Guards.kills)`, or other aggregate over `group`, into `member`'s own `kills`.
fn narrowed(expression: &str, group: &str, member: &str) -> String {
    let of_group = |inner: &str| {
        let (name, field) = inner.rsplit_once('.')?;
        let is_group = name.trim().trim_matches(['\'', '"']).to_lowercase() == group.to_lowercase();
        is_group.then(|| format!("{member}.{}", field.trim()))
    };
    // `mean(p in Guards of …)` becomes a mean over the member alone.
    let words = Vec::from_iter(expression.split(' '));
    let is_group =
        |word: &str| word.trim_matches(['\'', '"']).to_lowercase() == group.to_lowercase();
    let in_place =
        |(at, &word): (usize, &&str)| match at > 0 && words[at - 1] == "in" && is_group(word) {
            true => format!("[{member}]"),
            false => word.to_owned(),
        };
    let expression = words.iter().enumerate().map(in_place).collect::<Vec<_>>().join(" ");
    let (mut done, mut rest) = (String::new(), expression.as_str());
    while let Some((before, after)) = rest.split_once('(') {
        let stem = before.trim_end().trim_end_matches(char::is_alphabetic);
        let function = before[stem.len()..].trim().to_lowercase();
        let own =
            after.split_once(')').filter(|_| ["sum", "mean", "min", "max"].contains(&&*function));
        match own.and_then(|(inner, after)| Some((of_group(inner)?, after))) {
            // After `owns(THING`, the aggregate's own closing bracket is left to close it.
            Some((own, after)) => (done, rest) = (done + stem + &own, after),
            None => (done, rest) = (done + before + "(", after),
        }
    }
    done + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_measure_of_the_group_is_read_for_the_member() {
        let own = |text| narrowed(text, "Old Guard", "G[2]");
        assert_eq!(own("1 + MEAN('old guard'.kills)"), "1 + G[2].kills");
        assert_eq!(own("sum('Old Guard'.owns(Key)) * 2"), "G[2].owns(Key) * 2");
        assert_eq!(
            narrowed("sum(p in Crew of p.kills)", "Crew", "Crew[2]"),
            "sum(p in [Crew[2]] of p.kills)"
        );
        let top = own("max('Old Guard'.level) == max(everyone.level)");
        assert_eq!(top, "G[2].level == max(everyone.level)");
    }
}
