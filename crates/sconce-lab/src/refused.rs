//! Lines of a script that did not work, which a lenient game skips.

use std::collections::{BTreeMap, BTreeSet};

use sconce_rules::{Keyword, Refusal};
use sconce_scenario::{Command, Mark, Statement};
use sconce_world::{Game, Tally};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RefusedLine {
    /// Its number in its file.
    pub line: u64,
    pub text: String,
    #[serde(serialize_with = "write_reasons", deserialize_with = "read_reasons")]
    pub reasons: BTreeSet<Refusal>,
}

fn write_reasons<S: Serializer>(reasons: &BTreeSet<Refusal>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(reasons.iter().map(|reason| reason.word()))
}

fn read_reasons<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeSet<Refusal>, D::Error> {
    let words = Vec::<String>::deserialize(from)?;
    Ok(words.iter().filter_map(|word| Refusal::from_word(word)).collect())
}

impl RefusedLine {
    pub(crate) fn new(statement: &Statement, reasons: BTreeSet<Refusal>) -> Self {
        let place = &statement.place;
        Self { line: place.line() as u64, text: place.text().to_owned(), reasons }
    }
}

/// Whether a statement is an order that its writer expects to go through.
pub(crate) fn should_work(statement: &Statement) -> bool {
    matches!(statement.command, Command::Order(_, _, Mark::GoesThrough, _))
}

/// The lines that all of some trials refused, by their places in the script. There is no list
/// until some trial has been watched.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RefusedLines(pub(crate) Option<BTreeMap<u64, RefusedLine>>);

impl RefusedLines {
    pub fn iter(&self) -> impl Iterator<Item = &RefusedLine> {
        self.0.iter().flat_map(BTreeMap::values)
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        let Some(others) = &other.0 else { return };
        self.0.get_or_insert_with(|| others.clone()).retain(|at, own| {
            let Some(other) = others.get(at) else { return false };
            own.line = other.line;
            own.reasons.extend(&other.reasons);
            true
        });
    }
}

/// Watches each order until it has gone through once, after which it costs nothing.
pub(crate) struct Suspects(Vec<Option<BTreeSet<Refusal>>>);

impl Suspects {
    pub fn new(script: &[Statement]) -> Self {
        Self(script.iter().map(|it| should_work(it).then(BTreeSet::new)).collect())
    }

    /// `play` plays the statement at this place in the script.
    pub fn watch<R>(&mut self, at: usize, game: &mut Game, play: impl FnOnce(&mut Game) -> R) -> R {
        let suspect = &mut self.0[at];
        if suspect.is_none() {
            return play(game);
        }
        let mut earlier: Vec<Tally> = Vec::new();
        game.each_trial(|_, house| earlier.push(house.tally().clone()));
        let (played, mut earlier) = (play(game), earlier.into_iter());
        game.each_trial(|_, house| {
            let before = earlier.next().unwrap_or_default();
            match house.tally().refusals().find(|now| !before.refusals().any(|then| then == *now)) {
                Some((reason, _)) => suspect.iter_mut().for_each(|it| _ = it.insert(reason)),
                None => *suspect = None,
            }
        });
        played
    }

    pub fn into_lines(self, script: &[Statement]) -> RefusedLines {
        let lines = (0..).zip(self.0).zip(script).filter_map(|((at, reasons), statement)| {
            Some((at, RefusedLine::new(statement, reasons?)))
        });
        RefusedLines(Some(lines.collect()))
    }
}
