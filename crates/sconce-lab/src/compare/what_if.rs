//! A study that begins from a game in play.

use std::sync::Arc;

use sconce_rules::PlayerId;
use sconce_scenario::{Draft, Measure, Owner, Place, Problems, Scenario, Source, Statement, Type};
use sconce_world::Position;

use super::effects::Effect;
use super::measures::{MOST_SUBJECTS, fields_of};
use crate::Control;
use crate::sim::{Findings, Study};
use crate::subject::in_quotes;

/// A question about what is to come.
pub struct WhatIf {
    pub start: Position,
    /// What is supposed to happen, and the periods that pass.
    pub script: Vec<Statement>,
    /// The same periods alone, if anything is supposed.
    pub baseline: Option<Vec<Statement>>,
    /// Expressions to estimate. Without any, those of the scenario, or else the players' fortunes.
    pub measures: Vec<Place>,
    pub trials: u64,
    pub seed: u64,
}

pub struct Forecast {
    /// With a cell for the baseline, if there is one, and then one for the script.
    pub findings: Findings,
    pub effects: Vec<Effect>,
    /// Whether some player follows no policy, and so does only what the script says.
    pub has_idle_players: bool,
}

impl WhatIf {
    /// `draft` is what the game began from.
    pub fn answer(self, draft: &Draft, control: &Control) -> Result<Forecast, Problems> {
        let present = Arc::clone(self.start.scenario());
        let mut scripts: Vec<_> = self.baseline.into_iter().chain([self.script]).collect();
        let mut ends: Vec<_> = scripts.iter().map(|script| after(&present, script)).collect();
        let measures = match self.measures.is_empty() {
            true => usual_measures(draft, &ends),
            false => self.measures.into_iter().map(|it| (it.text().to_owned(), it)).collect(),
        };
        let read = |(name, text): &(String, Place)| ends[ends.len() - 1].parse_measure(name, text);
        let supposed: Vec<_> = measures.iter().map(read).collect::<Result<_, _>>()?;
        // What only the supposition brings in has no value without it, and nothing to compare with.
        if ends.len() > 1 && measures.iter().all(|it| ends[0].parse_measure("", &it.1).is_err()) {
            drop((scripts.remove(0), ends.remove(0)));
        }
        let cell = |(script, end): (Vec<Statement>, &Arc<Scenario>)| {
            let read = |((name, text), supposed): (&(String, Place), &Measure)| {
                let read = end.parse_measure(name, text).ok().filter(|it| it.kind == supposed.kind);
                read.unwrap_or_else(|| Measure { expressions: Arc::default(), ..supposed.clone() })
            };
            let mut scenario = Scenario::clone(&present);
            scenario.measures = measures.iter().zip(&supposed).map(read).collect();
            scenario.script = script;
            scenario
        };
        let cells: Vec<_> = scripts.into_iter().zip(&ends).map(cell).collect();
        let (count, make) = (cells.len(), move |cell: usize| Ok(cells[cell].clone()));
        let mut study =
            Study::of_variants(draft.clone(), count, make, false, control, |_| Ok(self.seed))?;
        study.start = Some(Arc::new(self.start));
        let findings = study.play(1..1 + self.trials, control)?;
        let is_idle = |player| present.cohort_of(player).policy.is_none();
        Ok(Forecast {
            effects: Effect::all(&findings.sampled.cells),
            findings,
            has_idle_players: present.present_players().any(is_idle),
        })
    }
}

fn after(scenario: &Arc<Scenario>, script: &[Statement]) -> Arc<Scenario> {
    let mut scenario = Arc::clone(scenario);
    script.iter().for_each(|statement| Scenario::follow(&mut scenario, &statement.command));
    scenario
}

/// Names and expressions, each of which can be read in all of `ends`.
fn usual_measures(draft: &Draft, ends: &[Arc<Scenario>]) -> Vec<(String, Place)> {
    let readable = |measures: Vec<(String, String)>| {
        let placed =
            measures.into_iter().map(|(name, text)| (name, Place::whole(&Source::new("", text))));
        let reads =
            |it: &(String, Place)| ends.iter().all(|end| end.parse_measure("", &it.1).is_ok());
        placed.filter(reads).collect::<Vec<_>>()
    };
    let stated = draft.entries("measures").into_iter();
    let stated =
        readable(stated.filter_map(|(name, it)| Some((name, it.as_str()?.into()))).collect());
    if stated.is_empty() { readable(fortunes(&ends[0])) } else { stated }
}

/// Each player's fortunes, or the mean of everyone's where there are many, and the game's stats.
fn fortunes(scenario: &Scenario) -> Vec<(String, String)> {
    let stats = |owner| {
        let numbers = scenario
            .stats_of(owner)
            .filter(|(_, stat)| stat.kind == Type::Number && stat.per.is_none());
        numbers.map(|(stat, _)| scenario.names.stat(stat).into_owned())
    };
    let fields: Vec<_> = fields_of(std::slice::from_ref(scenario))
        .map(str::to_owned)
        .chain(stats(Owner::Player))
        .collect();
    let of_player = |player: PlayerId| {
        let name = scenario.names.player(player);
        fields.iter().map(move |it| (format!("{name}.{it}"), format!("{}.{it}", in_quotes(&name))))
    };
    let mean = |field| (format!("everyone.{field}"), format!("mean(everyone.{field})"));
    let of_players: Vec<_> = match scenario.players_present() <= MOST_SUBJECTS {
        true => scenario.present_players().flat_map(of_player).collect(),
        false => fields.iter().map(mean).collect(),
    };
    of_players.into_iter().chain(stats(Owner::Game).map(|name| (name.clone(), name))).collect()
}
