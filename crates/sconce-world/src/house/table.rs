//! The system parameter that gives each trial its [`House`].

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use sconce_rules::Keyword;
use sconce_scenario::Scenario;

use super::columns::PlayerData;
use super::{Columns, House, Trial, Trials};
use crate::Phase;
use crate::policy::Plan;

/// What is worked out from the scenario once, and never changes.
#[derive(Resource)]
pub(crate) struct Setup {
    pub scenario: Arc<Scenario>,
    /// Each player's seat in a trial.
    pub seat_of: Vec<u32>,
    pub plan: Plan,
    pub has_room_effects: bool,
    /// Copies of Abilities and Talismans at the start.
    pub held: i64,
    /// Into how many runs of seats a phase is cut for the threads.
    pub parts: usize,
}

/// The time spent in each [`Phase`], if anyone asked.
#[derive(Resource, Default)]
pub(crate) struct Stopwatch(pub Option<[Duration; Phase::ALL.len()]>);

#[derive(SystemParam)]
pub(crate) struct Table<'w, 's> {
    pub setup: Res<'w, Setup>,
    pub trials: ResMut<'w, Trials>,
    stopwatch: ResMut<'w, Stopwatch>,
    players: Query<'w, 's, PlayerData>,
}

/// One trial with its players.
pub(crate) struct Seated<'a> {
    /// Its place among the trials of this world.
    pub index: usize,
    pub setup: &'a Setup,
    pub trial: &'a mut Trial,
    pub players: Columns<'a>,
}

impl Seated<'_> {
    #[inline(always)]
    pub fn house(&mut self) -> House<'_> {
        House {
            scenario: &self.setup.scenario,
            setup: self.setup,
            common: &self.trial.common,
            players: self.players.reborrow(),
            log: &mut self.trial.log,
        }
    }
}

impl Table<'_, '_> {
    /// Plays one phase of every trial that is still playing.
    #[inline(always)]
    pub fn each_trial(&mut self, phase: Phase, play: impl FnMut(&mut Seated<'_>)) {
        let start = self.stopwatch.0.is_some().then(Instant::now);
        self.visit(play);
        if let Some(start) = start
            && let Some(spent) = &mut self.stopwatch.0
        {
            spent[phase as usize] += start.elapsed();
        }
    }

    #[inline(always)]
    pub fn visit(&mut self, mut visit: impl FnMut(&mut Seated<'_>)) {
        let (setup, Trials { all, playing }) = (&*self.setup, &mut *self.trials);
        let (mut columns, players) = (Columns::of(&mut self.players), setup.seat_of.len());
        for &index in playing.iter() {
            let index = index as usize;
            let players = columns.trial(index * players..(index + 1) * players);
            visit(&mut Seated { index, setup, trial: &mut all[index], players });
        }
    }

    /// The rows of all trials together.
    pub fn rows(&mut self) -> (&Setup, Columns<'_>) {
        (&self.setup, Columns::of(&mut self.players))
    }
}
