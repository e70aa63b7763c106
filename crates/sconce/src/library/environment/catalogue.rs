//! Every action that an agent could ever take in a scenario, each with a number that never changes.

use std::collections::HashMap;

use sconce_report::Wording;
use sconce_rules::{PlayerId, ProposalId, RoomId, ThingId};
use sconce_scenario::{Action, Problem, Scenario, ThingKind};

const MOST_ACTIONS: usize = 5_000_000;
/// The first action, which does nothing and is always legal.
const WAIT: &str = "wait";

pub(super) struct Catalogue {
    /// Each action as a script writes it after the player's name.
    pub texts: Vec<String>,
    numbers: HashMap<String, usize>,
}

/// What the numbers mean under one set of rules, in which some may mean nothing.
pub(super) struct Meanings {
    pub actions: Vec<Option<Action>>,
    pub numbers: HashMap<Action, usize>,
}

impl Catalogue {
    pub fn new() -> Self {
        Self { texts: vec![WAIT.to_owned()], numbers: HashMap::new() }
    }

    /// Adds the actions that these rules and players bring.
    pub fn add(&mut self, scenario: &Scenario) -> Result<(), Problem> {
        if all_actions(scenario).nth(MOST_ACTIONS).is_some() {
            return Err(Problem::past_limit("actions of an agent", MOST_ACTIONS)
                .fix("use fewer players or rooms, or a narrower `amount`"));
        }
        for action in all_actions(scenario) {
            self.numbers.entry(Wording(scenario).statement(action)).or_insert_with_key(|text| {
                self.texts.push(text.clone());
                self.texts.len() - 1
            });
        }
        Ok(())
    }

    pub fn meanings(&self, scenario: &Scenario) -> Meanings {
        let mut meanings =
            Meanings { actions: vec![None; self.texts.len()], numbers: HashMap::new() };
        for action in all_actions(scenario) {
            let number = self.numbers[&Wording(scenario).statement(action)];
            meanings.actions[number] = Some(action);
            meanings.numbers.insert(action, number);
        }
        meanings
    }
}

/// All that `GameView::legal_actions` can list.
fn all_actions(scenario: &Scenario) -> impl Iterator<Item = Action> {
    let players = (0..scenario.players() as u32).map(PlayerId);
    let things = |kind| scenario.things_of(kind).map(ThingId);
    let uses = scenario.usables().flat_map({
        let players = players.clone();
        move |usable| {
            let procedure = scenario.procedure(usable);
            let targets = players.clone().filter(|_| procedure.targets.is_some()).map(Some);
            targets.chain(procedure.targets.is_none().then_some(None)).flat_map(move |target| {
                procedure.listed_amounts().map(move |amount| Action::Use(usable, target, amount))
            })
        }
    });
    let votes = (0..scenario.proposals.len() as u32)
        .flat_map(|id| [true, false].map(|side| Action::Vote(ProposalId(id), side)));
    [Action::StandDown, Action::Stop, Action::Sleep, Action::LevelUp, Action::Spend(1)]
        .into_iter()
        .chain((0..scenario.names.rooms.count()).map(RoomId).map(Action::Move))
        .chain(things(ThingKind::Ability).map(Action::Create))
        .chain(things(ThingKind::Talisman).map(Action::Buy))
        .chain(uses)
        .chain(votes)
        .chain(players.clone().map(Action::Attack))
        .chain(players.map(Action::Wake))
}
