//! Changes to the game itself, in words that can be posted to the players.

use sconce_scenario::{KeyChange, Scenario, dotted, printable};
use sconce_world::Event;

use super::rules;
use super::viewer::Viewer;
use super::wording::Wording;

/// Each table of named rules, with what one entry and several are called.
pub(super) const KINDS: [(&str, &str, &str); 12] = [
    ("laws", "law", "Laws"),
    ("stats", "stat", "Stats"),
    ("piles", "pile", "Piles"),
    ("formulas", "formula", "Formulas"),
    ("procedures", "procedure", "Procedures"),
    ("statuses", "status", "Statuses"),
    ("abilities", "Ability", "Abilities"),
    ("talismans", "Talisman", "Talismans"),
    ("ordinances", "Ordinance", "Ordinances"),
    ("rooms", "room", "Rooms"),
    ("proposals", "proposal", "Proposals"),
    ("policies", "policy", "Policies"),
];

/// A sentence for each key that an amendment changes, with the text of what is new under it.
pub(super) fn lines(event: &Event) -> impl Iterator<Item = String> {
    let changes = if let Event::Amended(changes) = event { &changes[..] } else { &[] };
    changes.iter().flat_map(|change| {
        let contents = change.contents.iter().map(|line| format!("    {line}"));
        [format!("  {}", sentence(change))].into_iter().chain(contents)
    })
}

/// A sentence for each way in which an event changes who plays, or by what rules.
pub fn changes_to_the_game(scenario: &Scenario, event: &Event) -> Vec<String> {
    let sentences = match event {
        Event::Amended(changes) => changes.iter().map(sentence).collect(),
        Event::Counted { proposal, passed: true, .. } => {
            vec![format!("{} passes.", scenario.names.proposal(*proposal))]
        }
        Event::Joined { .. }
        | Event::Left { .. }
        | Event::Won { .. }
        | Event::Enforced { .. }
        | Event::Ended(_) => {
            Vec::from_iter(rules::sentence(Wording(scenario), Viewer::Everyone, event))
        }
        _ => Vec::new(),
    };
    sentences.iter().map(|sentence| printable(sentence).into_owned()).collect()
}

fn sentence(change: &KeyChange) -> String {
    let table = change.path[0].to_lowercase();
    let kind = KINDS.iter().find(|kind| kind.0 == table).map(|kind| kind.1);
    let is_dormant = change.contents.iter().any(|line| line == "in_force = false");
    match (kind, &change.path[1..], change.after.as_deref()) {
        (Some("law"), [name], None) => format!("The law {name} is repealed."),
        (Some("law"), [name], _) if is_dormant => {
            format!("The law {name} is written, but is not in force.")
        }
        (Some("law"), [name], _) => format!("The law {name} is adopted."),
        (Some("law"), [name, key], after) if key.eq_ignore_ascii_case("in_force") => match after {
            Some("false") => format!("The law {name} is no longer in force."),
            _ => format!("The law {name} comes into force."),
        },
        (Some(kind @ ("Ability" | "Talisman" | "status")), [name], None) => {
            format!("The {kind} {name} is abolished, with every copy of it.")
        }
        (Some(kind), [name], None) => format!("The {kind} {name} is removed."),
        (Some(kind), [name], Some(after)) if after.starts_with('{') => {
            format!("There is a new {kind}, {name}.")
        }
        (Some(kind), [name], _) => format!("The {kind} {name} {}.", becomes(change)),
        (Some(kind), [name, key @ ..], _) => {
            format!("In the {kind} {name}, {} {}.", dotted(key), becomes(change))
        }
        (None, [key], _) if table == "rules" => format!("The setting {key} {}.", becomes(change)),
        (None, key @ [_, ..], _) if table == "defaults" => {
            format!("For new players, {} {}.", dotted(key), becomes(change))
        }
        _ => format!("The table {} {}.", change.key(), becomes(change)),
    }
}

fn becomes(change: &KeyChange) -> String {
    match (&change.before, &change.after) {
        (_, None) => "is removed".to_owned(),
        (None, Some(_)) if !change.contents.is_empty() => "is added".to_owned(),
        (None, Some(after)) => format!("is now {after}"),
        (Some(before), Some(after)) if before == after => format!("stays {after}"),
        (Some(before), Some(after)) => format!("was {before}, and is now {after}"),
    }
}
