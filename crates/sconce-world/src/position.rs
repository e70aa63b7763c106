//! One trial's whole state as plain data, outside any `World`.

use std::sync::Arc;

use sconce_rules::luck::Luck;
use sconce_scenario::Scenario;

use crate::clauses::membership;
use crate::state::*;

/// A game as it stands between two statements.
#[derive(Clone)]
pub struct Position {
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) seating: Seating,
    pub(crate) globals: Globals,
    pub(crate) players: Vec<Player>,
}

impl Position {
    /// A game before anything has happened in it, even `start`.
    pub(crate) fn at_start(scenario: Arc<Scenario>, luck: Luck) -> Self {
        let (seating, globals) = (Seating::new(&scenario), Globals::at_start(&scenario, luck));
        let players = starting_players(&scenario, &seating, &globals).collect();
        Self { scenario, seating, globals, players }
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    pub(crate) fn view<'a>(
        &'a mut self,
        journal: &'a mut Journal,
        oracle: Option<&'a dyn Oracle>,
    ) -> View<'a, PlayerList<'a>> {
        View {
            scenario: &self.scenario,
            seating: &self.seating,
            room_index: None,
            globals: GlobalsAccess::Exclusive(&mut self.globals),
            journal,
            seats: 0..self.players.len() as u32,
            players: PlayerList { players: &mut self.players, oracle },
        }
    }
}

/// The players of a scenario as they start, in the order of their seats.
pub fn starting_players<'a>(
    scenario: &'a Scenario,
    seating: &Seating,
    globals: &'a Globals,
) -> impl ExactSizeIterator<Item = Player> + use<'a> {
    let mut cohort = 0;
    seating.players().into_iter().map(move |player| {
        // Neighbours in a room are often of one cohort, or of the next.
        let has_them = |at: &usize| {
            scenario.cohorts.get(*at).is_some_and(|cohort| cohort.players.contains(&player.0))
        };
        cohort = [cohort, cohort + 1]
            .into_iter()
            .find(has_them)
            .unwrap_or_else(|| scenario.cohort_number(player));
        membership::at_start(scenario, globals, &scenario.cohorts[cohort], player)
    })
}

/// The player who has just joined a scenario, in a seat of their own.
pub fn newest_player(scenario: &Scenario, globals: &Globals) -> Player {
    let cohort = scenario.cohorts.last().expect("someone has joined");
    membership::at_start(scenario, globals, cohort, sconce_rules::PlayerId(cohort.players.start))
}
