//! Times the crowd, which is a scenario like any other.

use std::sync::Arc;
use std::time::Duration;

use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Problems};
use sconce_world::{Game, Phase, StateHash, Tally};

use crate::Control;

const TO_A_ROOM: u64 = 16;

/// Players who respawn and Attack at random, sixteen to a room in a ring of rooms.
pub fn crowd(players: u64, sets: &[String]) -> Result<Draft, Problems> {
    let rooms = players.div_ceil(TO_A_ROOM);
    let text = format!(
        "seed = 1\n\
         rules.death = 'respawn'\n\
         rooms.Cell.count = {rooms}\n\
         players.Crowd = {{ count = {players}, room = 'Cell', policy = 'brawler' }}\n\
         policies.brawler = ['attack random']\n"
    );
    Draft::from_text("the crowd", &text, sets)
}

#[derive(Clone, Debug)]
pub struct Timing {
    pub seed: u64,
    pub players: u64,
    pub rooms: u64,
    pub periods: u64,
    pub threads: usize,
    /// Checking the scenario and spawning its players.
    pub start: Duration,
    pub play: Duration,
    pub phases: Vec<(Phase, Duration)>,
    pub tally: Tally,
    pub state_hash: StateHash,
    /// The most memory that the process has held. The caller fills it in, where the system tells.
    pub peak_bytes: Option<u64>,
    pub is_partial: bool,
}

impl Timing {
    /// Plays `periods` periods of `draft`, with `seed` in place of its own.
    pub fn of(
        draft: &Draft,
        seed: Option<u64>,
        periods: u64,
        control: &Control,
    ) -> Result<Self, Problems> {
        let began = control.now();
        let scenario = Arc::new(draft.check()?);
        Game::check_memory(&scenario)?;
        let seed = seed.or(scenario.seed).unwrap_or_default();
        let mut game = Game::new(Arc::clone(&scenario), Seed::Open(seed), 1);
        let (start, mut played) = (control.now() - began, 0);
        game.start_stopwatch(control.clock());
        while played < periods && (played == 0 || !control.is_stopped()) {
            game.advance();
            played += 1;
            control.stand_at(played, periods);
        }
        let play = control.now() - began - start;
        let (tally, state_hash) = game.read(|house| (house.tally().clone(), house.state_hash()));
        Ok(Self {
            seed,
            players: scenario.players() as u64,
            rooms: scenario.names.rooms.count().into(),
            periods: played,
            threads: rayon::current_num_threads(),
            start,
            play,
            phases: game.time_by_phase(),
            tally,
            state_hash,
            peak_bytes: None,
            is_partial: played < periods,
        })
    }

    /// A total as an amount for each player and period.
    pub fn each(&self, total: f64) -> f64 {
        total / (self.players * self.periods) as f64
    }
}
