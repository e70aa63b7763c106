//! The numbers that an agent sees. Each is an expression, read as the agent's own.

use sconce_rules::Keyword;
use sconce_scenario::{
    Field, Formula, Owner, Place, Problem, Scenario, SeenBy, Source, Stat, Term, Type, Values,
    quoted,
};

/// In a larger House, an agent is not told its room unless it asks.
const MOST_ROOMS: u32 = 32;

/// A number that an agent observes. What they do not see has no value in it.
pub(super) fn observed(scenario: &Scenario, text: &str) -> Result<Formula, Problem> {
    let place = Place::whole(&Source::new("observation", text));
    number(scenario.parse_observation(&place)?, &place)
}

/// A reward reads everything, as a goal does.
pub(super) fn reward(scenario: &Scenario, text: &str) -> Result<Formula, Problem> {
    let place = Place::whole(&Source::new("reward", text));
    number(scenario.parse_own_expression(&place)?, &place)
}

fn number(term: Term, place: &Place) -> Result<Formula, Problem> {
    if !matches!(term.kind, Type::Number | Type::Flag) {
        return Err(Problem::at(place, "this must be a number, or true or false")
            .fix("compare the name with another, like `room == Hall`"));
    }
    Ok(term.expression)
}

/// The period, the agent's own fields and stats, their opponent, their company and their holdings.
pub(super) fn usual(scenario: &Scenario) -> Vec<String> {
    let names = &scenario.names;
    // In quotes, a name is never taken for a word of the language.
    let name =
        |name: &str| if quoted(name) == name { format!("'{name}'") } else { quoted(name).into() };
    let others =
        ["opponent.health", "opponent.strength", "opponent.stood_down", "activity != none"];
    let mut all: Vec<String> =
        ["period"].into_iter().chain(Field::words()).chain(others).map(Into::into).collect();
    all.push("count(p in here where p.alive and p != self)".to_owned());
    let rooms =
        (0..names.rooms.count()).filter(|_| (2..=MOST_ROOMS).contains(&names.rooms.count()));
    all.extend(rooms.map(|room| format!("room == {}", name(&names.rooms.name(room)))));
    all.extend(names.things.defined().map(|thing| format!("owns({})", name(thing))));
    all.extend(names.laws.defined().map(|law| format!("in_force({})", name(law))));
    let is_seen = |stat: &Stat| {
        stat.seen_by == SeenBy::All || (stat.seen_by == SeenBy::Owner && stat.owner != Owner::Game)
    };
    for (text, stat) in names.stats.defined().zip(&scenario.stats).filter(|it| is_seen(it.1)) {
        let text = if stat.owner == Owner::Room { format!("room.{text}") } else { text.to_owned() };
        match &stat.values {
            Values::Choices(choices) => {
                let choices = choices.iter().map(|&choice| names.choices.name(choice as u32));
                all.extend(choices.map(|choice| format!("{text} == {}", name(&choice))));
            }
            Values::Names(_) => all.push(format!("{text} != none")),
            _ => all.push(text),
        }
    }
    all.retain(|text| observed(scenario, text).is_ok());
    all
}
