//! Resolves a file's keys into a [`Scenario`], noting every error on the way.

mod house;
mod players;
mod settings;

use std::sync::Arc;

use sconce_rules::{RoomId, limits};

use crate::document::Table;
use crate::keys::{FileKeys, Keys, Named};
use crate::place::Text;
use crate::{Names, Problem, Problems, Scenario, Source, syntax};
pub(crate) use settings::default_setting;

/// A roster, and what `--set` says of the players in it.
pub(crate) type Roster<'a> = (&'a Arc<Source>, &'a Table);

pub(crate) fn build(document: &Table, roster: Option<Roster<'_>>) -> Result<Scenario, Problems> {
    let mut builder = Builder::default();
    let mut file = FileKeys::default();
    file.absorb(document, &mut builder.problems);
    builder.scenario.title = file.title.map(|title| title.text);
    builder.scenario.seed = file.seed.map(|seed| seed.0);

    // Each step may use the names that the steps before it defined.
    builder.rooms(file.rooms.unwrap_or_default())?;
    let amendment = builder.amendment(file.rules.unwrap_or_default());
    amendment.apply(&mut builder.scenario.settings);
    builder.things(file.abilities.unwrap_or_default(), file.talismans.unwrap_or_default());
    builder.ordinances(file.ordinances.unwrap_or_default());
    builder.proposals(file.proposals.unwrap_or_default());
    let policies = file.policies.unwrap_or_default();
    let policies =
        define_each(policies, &mut builder.scenario.names.policies, &mut builder.problems);
    builder.players(
        file.players.unwrap_or_default(),
        &file.defaults.unwrap_or_default(),
        roster,
    )?;

    let Builder { mut scenario, mut problems } = builder;
    for (_, lines) in policies {
        let policy = syntax::policy(&lines.0, &scenario, &mut problems);
        scenario.policies.push(policy);
    }
    for (name, text) in file.measures.unwrap_or_default().0 {
        let measure = problems.note(syntax::measure(name.text, &text, &scenario));
        scenario.measures.extend(measure);
    }
    if let Some(script) = &file.script {
        scenario.script = syntax::script(script, &scenario, &mut problems);
    }
    problems.or(scenario)
}

#[derive(Default)]
struct Builder {
    scenario: Scenario,
    problems: Problems,
}

impl Builder {
    fn room(&mut self, name: Option<&Text>) -> Option<RoomId> {
        let name = name?;
        self.problems.note(self.scenario.names.rooms.one(&name.text, &name.place)).map(RoomId)
    }

    /// Ends the reading at a fault that would make the rest meaningless or too large to hold.
    fn give_up(&mut self, problem: Problem) -> Result<(), Problems> {
        self.problems.push(problem);
        std::mem::take(&mut self.problems).or(())
    }
}

/// Numbers the entries of a table, and returns those whose names are good.
fn define_each<T>(table: Named<T>, names: &mut Names, problems: &mut Problems) -> Vec<(Text, T)> {
    let mut entries = table.0;
    entries.retain(|(name, _)| {
        if names.count() as usize >= limits::KINDS {
            problems.push(
                Problem::past_limit("definitions of one kind", limits::KINDS).placed(&name.place),
            );
            return false;
        }
        problems.note(names.define(name, None)).is_some()
    });
    entries
}

/// The value of an optional key, or zero.
fn or_zero<T: Default>(key: Option<impl Into<T>>) -> T {
    key.map(Into::into).unwrap_or_default()
}
