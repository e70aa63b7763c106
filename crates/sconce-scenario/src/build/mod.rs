//! Resolves a file's keys into a [`Scenario`], noting every error on the way.

mod events;
mod hosts;
mod laws;
mod minds;
mod new_laws;
mod piles;
mod players;
mod rooms;
mod routines;
mod rules;
mod settings;
mod stats;
mod things;

use std::cell::RefCell;
use std::sync::Arc;

use sconce_rules::{FormulaId, PolicyId, RoomId, ThingId, limits};

use crate::document::Table;
use crate::keys::{MeasureKeys, Named, PolicyKeys, StatValues, TextOr, read_file};
use crate::place::Text;
use crate::syntax::{PolicyReader, Reader, Warnings};
use crate::{Cohort, Names, Policy, Problem, Problems, Scenario, Source};
pub(crate) use new_laws::{SoFar, with_new_laws};
pub(crate) use players::newcomer;
use rules::Uncompiled;
pub(crate) use settings::{default_setting, listed_actions};

/// A roster, and what `--set` says of the players in it.
pub(crate) type Roster<'a> = (&'a Arc<Source>, &'a Table);

/// Where a scenario's players come from.
#[derive(Clone, Copy)]
pub(crate) enum Players<'a> {
    /// Its own tables, and perhaps a roster.
    Defined(Option<Roster<'a>>),
    /// The scenario that it amends.
    Of(&'a Scenario),
}

/// A scenario that may have faults, and the texts that are still to be read against it.
pub(crate) struct Built {
    pub scenario: Scenario,
    pub problems: Problems,
    pub measures: Vec<(Text, TextOr<MeasureKeys>)>,
    pub forced_at_start: Option<Text>,
    pub script: Option<Text>,
}

/// Fails only at a fault that would make the rest meaningless or too large to hold.
pub(crate) fn build(document: &Arc<Table>, players: Players<'_>) -> Result<Built, Problems> {
    let mut builder = Builder::default();
    let file = read_file(document, &mut builder.problems);
    builder.scenario.title = file.title.map(|title| title.text);
    builder.scenario.seed = file.seed.map(|seed| seed.0);
    builder.scenario.document = Arc::clone(document);

    // Each step may use the names that the steps before it defined.
    let starts = builder.stats(file.stats.unwrap_or_default());
    let (lying, of_rooms): (Vec<_>, Vec<_>) =
        builder.rooms(file.rooms.unwrap_or_default())?.into_iter().unzip();
    let settings = builder.new_settings("rules", file.rules.unwrap_or_default());
    settings.apply(&mut builder.scenario.settings);
    builder.abilities(file.abilities.unwrap_or_default());
    builder.talismans(file.talismans.unwrap_or_default());
    builder.statuses(file.statuses.unwrap_or_default());
    lying.iter().enumerate().for_each(|(kind, copies)| builder.lay_out(kind, copies.as_ref()));
    builder.piles(file.piles.unwrap_or_default());
    builder.routines(file.formulas.unwrap_or_default(), file.procedures.unwrap_or_default());
    let load_of_laws = builder.laws(file.laws.unwrap_or_default(), 0);
    builder.ordinances(file.ordinances.unwrap_or_default());
    builder.proposals(file.proposals.unwrap_or_default());
    builder.number_lasts();
    let policies = minds::with_built_in(file.policies.unwrap_or_default());
    let policies =
        define_each(policies, &mut builder.scenario.names.policies, &mut builder.problems);
    let defaults = file.defaults.unwrap_or_default();
    builder.check_defaults(&defaults);
    let of_players = match players {
        Players::Defined(roster) => {
            builder.players(file.players.unwrap_or_default(), &defaults, roster)?
        }
        Players::Of(earlier) => {
            builder.carry_players_over(earlier);
            Vec::new()
        }
    };
    builder.start_stats(starts, &of_rooms)?;
    builder.start_players(&defaults.stats, &of_players);
    if matches!(players, Players::Defined(_)) {
        builder.count_copies();
    }

    let Builder { mut scenario, mut problems, uncompiled, .. } = builder;
    let (warnings, lists) = (Warnings::default(), RefCell::default());
    Reader::new(&scenario, &warnings).check_routines(&mut problems);
    rules::compile(&mut scenario, uncompiled, (&warnings, &lists), &mut problems);
    let mut reader =
        PolicyReader::new(Reader { scenario: &scenario, warnings: &warnings, lists: Some(&lists) });
    let policies = policies
        .iter()
        .map(|(name, keys)| match keys {
            PolicyKeys::Lines(lines) => reader.read(&name.text, lines, &mut problems),
            PolicyKeys::Mind(keys) => {
                let mind = minds::read(Reader::new(&scenario, &warnings), keys, &mut problems);
                Policy { mind: Some(mind), ..Policy::default() }
            }
        })
        .collect();
    (scenario.figures, scenario.policies) = (reader.figures.list, policies);
    let lists = lists.into_inner();
    scenario.constants = lists.constants.clone();
    if matches!(players, Players::Of(_)) {
        scenario.so_far = Some(SoFar::new(&scenario, lists, load_of_laws));
    }
    scenario.line_actions =
        scenario.policies.iter().flat_map(Policy::lines).map(|line| line.action).collect();
    scenario.warnings.extend(warnings.into_inner());
    Ok(Built {
        scenario,
        problems,
        measures: file.measures.unwrap_or_default().0,
        forced_at_start: file.forced_at_start,
        script: file.script,
    })
}

#[derive(Default)]
struct Builder {
    scenario: Scenario,
    problems: Problems,
    uncompiled: Vec<(String, Uncompiled)>,
    combat_formulas: u32,
    /// The stats that each Talisman gives. They can name players, who are not defined yet.
    of_talismans: Vec<(ThingId, StatValues)>,
    /// Each `lasts` that is a formula, with its path.
    lasts: Vec<(ThingId, String, Text)>,
}

impl Builder {
    /// Gives a formula its place in `Rulebook::combat`.
    fn formula(&mut self, path: String, formula: Uncompiled) -> FormulaId {
        self.uncompiled.push((path, formula));
        self.combat_formulas += 1;
        FormulaId(self.combat_formulas - 1)
    }

    /// They come after the formulas of the settings, whose numbers saves hold.
    fn number_lasts(&mut self) {
        for (status, path, text) in std::mem::take(&mut self.lasts) {
            let id = self.formula(path, Uncompiled::Lasts(text));
            self.scenario.things[status.index()].lasts_formula = Some(id);
        }
    }

    fn room(&mut self, name: Option<&Text>) -> Option<RoomId> {
        let name = name?;
        self.problems.note(self.scenario.names.rooms.one(&name.text, &name.place)).map(RoomId)
    }

    fn give_up<T>(&mut self, problem: Problem) -> Result<T, Problems> {
        self.problems.push(problem);
        Err(std::mem::take(&mut self.problems).or(()).expect_err("there is a problem"))
    }

    /// Keeps the players of the scenario that is amended, each with the policy of the same name.
    fn carry_players_over(&mut self, earlier: &Scenario) {
        self.scenario.names.players = earlier.names.players.clone();
        self.scenario.history = earlier.history.clone();
        self.scenario.history.amendments += 1;
        for cohort in &earlier.cohorts {
            let name = cohort.policy.map(|policy| earlier.names.policies.name(policy.0));
            let policy = name.as_ref().and_then(|name| self.scenario.names.policies.exactly(name));
            let mut players = cohort.players.clone().map(sconce_rules::PlayerId);
            if let (Some(name), None) = (name, policy)
                && let Some(player) = players.find(|player| !earlier.history.left.contains(player))
            {
                let cause = format!("{} follows the policy `{name}`", earlier.names.player(player));
                self.problems
                    .push(Problem::new(cause).fix("change its lines instead of removing it"));
            }
            self.scenario.cohorts.push(Cohort { policy: policy.map(PolicyId), ..cohort.clone() });
        }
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
