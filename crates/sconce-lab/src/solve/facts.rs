//! What a player can see of a state, in the words of a policy.

use std::collections::HashMap;
use std::sync::Arc;

use sconce_rules::PlayerId;
use sconce_scenario::{Formula, Owner, Place, Scenario, SeenBy, Source, Stat, Type, Values};
use serde::{Deserialize, Serialize};

use super::stops::Stops;
use crate::subject::in_quotes;

const FIELDS: [&str; 17] = [
    "health",
    "in_combat",
    "stood_down",
    "alive",
    "asleep",
    "calm",
    "alertness",
    "level",
    "points",
    "macks",
    "kills",
    "deaths",
    "base_strength",
    "base_skill",
    "base_acuity",
    "max_health",
    "activity != none",
];
/// No more players, rooms or things than this are looked at.
const MOST_OF_A_KIND: u32 = 24;

/// Which facts differ is judged from no more stops than this.
const MOST_LOOKED_AT: usize = 8_192;

/// Something that a player sees and that differs between some stops, with its value in each.
#[derive(Serialize, Deserialize)]
pub struct Fact {
    pub text: String,
    pub is_flag: bool,
    pub values: Vec<f64>,
    /// If it is a pile or the like, and no expression, each value is a place among these.
    pub words: Vec<String>,
}

impl Fact {
    pub(super) fn in_words(text: String, all: impl Iterator<Item = String>) -> Self {
        let (mut words, mut places) = (Vec::new(), HashMap::new());
        let place = |own: String| {
            *places.entry(own).or_insert_with_key(|own| {
                words.push(own.clone());
                (words.len() - 1) as f64
            })
        };
        Self { text, is_flag: false, values: all.map(place).collect(), words }
    }

    pub(super) fn differs(&self) -> bool {
        self.values.iter().all(|value| value.is_finite())
            && self.values.iter().any(|&value| value != self.values[0])
    }
}

/// The facts that tell some stops apart. Of several that say the same, the first is kept.
pub fn facts(stops: &Stops, some: &[u32], player: PlayerId) -> Vec<Fact> {
    let mut texts = Vec::new();
    stops.look(
        &some[some.len().saturating_sub(1)..],
        |&stop| stop as usize,
        |_, game| texts = candidates(game.scenario(), player),
    );
    let mut has_lists = true;
    if some.len() > MOST_LOOKED_AT {
        let spread = some.iter().step_by(2 * some.len() / MOST_LOOKED_AT);
        let found = read(
            stops,
            &Vec::from_iter(some[..MOST_LOOKED_AT / 2].iter().chain(spread).copied()),
            player,
            (texts, true),
        );
        has_lists = found.iter().any(|fact| !fact.words.is_empty());
        texts =
            found.into_iter().filter(|fact| fact.words.is_empty()).map(|fact| fact.text).collect();
    }
    read(stops, some, player, (texts, has_lists))
}

fn read(
    stops: &Stops,
    some: &[u32],
    player: PlayerId,
    (texts, has_lists): (Vec<String>, bool),
) -> Vec<Fact> {
    let fact = |text| Fact { text, is_flag: false, values: Vec::new(), words: Vec::new() };
    let (mut facts, mut lists) =
        (Vec::from_iter(texts.into_iter().map(fact)), Vec::<(String, Vec<String>)>::new());
    let (mut under, mut formulas, mut done) = (None::<Arc<Scenario>>, Vec::new(), 0);
    stops.look(
        some,
        |&stop| stop as usize,
        |_, game| {
            if under.as_ref().is_none_or(|under| !Arc::ptr_eq(under, game.scenario())) {
                under = Some(Arc::clone(game.scenario()));
                formulas = facts.iter_mut().map(|fact| fact.read(game.scenario())).collect();
            }
            for (fact, formula) in facts.iter_mut().zip(&formulas) {
                fact.values.push(
                    formula.as_ref().map_or(f64::NAN, |formula| game.value(formula, Some(player))),
                );
            }
            if has_lists {
                game.each_list(player, &mut |name, words| {
                    let at = lists.iter().position(|list| list.0 == name).unwrap_or(lists.len());
                    lists.extend((at == lists.len()).then(|| (name, Vec::new())));
                    lists[at].1.resize(done, String::new());
                    lists[at].1.push(words);
                });
            }
            done += 1;
        },
    );
    let list = |(name, all): (String, Vec<String>)| {
        Fact::in_words(name, all.into_iter().chain(std::iter::repeat(String::new())).take(done))
    };
    let mut kept: Vec<Fact> = Vec::new();
    for fact in lists.into_iter().map(list).chain(facts).filter(Fact::differs) {
        if !kept.iter().any(|earlier| earlier.words == fact.words && earlier.values == fact.values)
        {
            kept.push(fact);
        }
    }
    kept
}

impl Fact {
    fn read(&mut self, scenario: &Scenario) -> Option<Formula> {
        let term =
            scenario.parse_own_expression(&Place::whole(&Source::new("fact", &self.text))).ok()?;
        self.is_flag = term.kind == Type::Flag;
        matches!(term.kind, Type::Flag | Type::Number).then_some(term.expression)
    }
}

fn candidates(scenario: &Scenario, player: PlayerId) -> Vec<String> {
    let names = &scenario.names;
    let some = |names: &sconce_scenario::Names| -> Vec<_> {
        (0..names.count().min(MOST_OF_A_KIND)).map(|id| spelt(&names.name(id))).collect()
    };
    let stats = |owner, is_theirs: bool| {
        let is_seen = |stat: &Stat| {
            stat.seen_by == SeenBy::All || (is_theirs && stat.seen_by == SeenBy::Owner)
        };
        let facts =
            scenario.stats_of(owner).filter(|it| is_seen(it.1)).flat_map(|(id, stat)| match &stat
                .values
            {
                Values::Choices(ids) => Vec::from_iter(ids.iter().map(|&word| {
                    format!("{} == {}", names.stat(id), names.choices.name(word as u32))
                })),
                _ => vec![names.stat(id).into()],
            });
        facts.collect::<Vec<_>>()
    };
    let of_a_player = |is_own: bool| -> Vec<String> {
        (FIELDS.map(String::from).into_iter())
            .chain(stats(Owner::Player, is_own))
            .chain(some(&names.rooms).iter().map(|room| format!("room == {room}")))
            .chain(
                some(&names.things)
                    .iter()
                    .flat_map(|thing| [format!("owns({thing})"), format!("remaining({thing})")]),
            )
            .collect()
    };
    let (others, theirs) = (
        some(&names.players).into_iter().zip(0..).filter(|&(_, id)| id != player.0),
        of_a_player(false),
    );
    let of_others =
        others.flat_map(|(name, _)| theirs.iter().map(move |fact| format!("{name}.{fact}")));
    let of_game = stats(Owner::Game, false).into_iter().chain(["period".to_owned()]);
    let of_room = stats(Owner::Room, true).into_iter().map(|fact| format!("room.{fact}"));
    let of_piles = some(&names.piles).into_iter().map(|pile| format!("count({pile})"));
    of_a_player(true)
        .into_iter()
        .chain(of_game)
        .chain(of_room)
        .chain(of_others)
        .chain(of_piles)
        .collect()
}

/// A name as an expression takes it, which may be of one member of a group or a ring.
fn spelt(name: &str) -> String {
    match name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
        Some((group, index)) => format!("{}[{index}]", in_quotes(group)),
        None => in_quotes(name),
    }
}
