//! What a player can see of a state, in the words of a policy.

use std::sync::Arc;

use sconce_rules::PlayerId;
use sconce_scenario::{Formula, Owner, Place, Scenario, Source, Type, Values};
use sconce_world::Moment;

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

/// An expression that differs between some states, and its value in each.
pub struct Fact {
    pub text: String,
    pub is_flag: bool,
    pub values: Vec<f64>,
}

/// The facts that tell some `moments` apart. Of several that say the same, the first is kept.
pub fn facts(moments: &[&Moment], player: PlayerId) -> Vec<Fact> {
    let Some(latest) = moments.last() else { return Vec::new() };
    let fact = |text| Fact { text, is_flag: false, values: Vec::new() };
    let mut facts: Vec<_> = candidates(latest.scenario(), player).into_iter().map(fact).collect();
    for alike in moments.chunk_by(|a, b| Arc::ptr_eq(a.scenario(), b.scenario())) {
        let formulas: Vec<_> =
            facts.iter_mut().map(|fact| fact.read(alike[0].scenario())).collect();
        for mut moment in alike.iter().map(|&moment| moment.clone()) {
            for (fact, formula) in facts.iter_mut().zip(&formulas) {
                fact.values.push(
                    formula
                        .as_ref()
                        .map_or(f64::NAN, |formula| moment.value(formula, Some(player))),
                );
            }
        }
    }
    facts.retain(|fact| {
        fact.values.iter().all(|value| value.is_finite())
            && fact.values.iter().any(|&value| value != fact.values[0])
    });
    let mut kept: Vec<Fact> = Vec::new();
    for fact in facts {
        if !kept.iter().any(|earlier| earlier.values == fact.values) {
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
    let stats = |owner| {
        let facts =
            scenario.stats_of(owner).flat_map(|(id, stat)| match &stat.values {
                Values::Choices(ids) => Vec::from_iter(ids.iter().map(|&word| {
                    format!("{} == {}", names.stat(id), names.choices.name(word as u32))
                })),
                _ => vec![names.stat(id).into()],
            });
        facts.collect::<Vec<_>>()
    };
    let own: Vec<String> = (FIELDS.map(String::from).into_iter())
        .chain(stats(Owner::Player))
        .chain(some(&names.rooms).iter().map(|room| format!("room == {room}")))
        .chain(
            some(&names.things)
                .iter()
                .flat_map(|thing| [format!("owns({thing})"), format!("remaining({thing})")]),
        )
        .collect();
    let others = some(&names.players).into_iter().zip(0..).filter(|&(_, id)| id != player.0);
    let of_others =
        others.flat_map(|(name, _)| own.iter().map(move |fact| format!("{name}.{fact}")));
    let of_game = stats(Owner::Game).into_iter().chain(["period".to_owned()]);
    let of_room = stats(Owner::Room).into_iter().map(|fact| format!("room.{fact}"));
    own.iter().cloned().chain(of_game).chain(of_room).chain(of_others).collect()
}

/// A name as an expression takes it, which may be of one member of a group or a ring.
fn spelt(name: &str) -> String {
    match name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
        Some((group, index)) => format!("{}[{index}]", in_quotes(group)),
        None => in_quotes(name),
    }
}
