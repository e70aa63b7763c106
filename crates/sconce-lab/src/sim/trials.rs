//! Plays the trials of a scenario, many to a world if they are small.
//!
//! Every study, search and comparison reaches the world through this file.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use sconce_rules::limits;
use sconce_rules::luck::Seed;
use sconce_scenario::{Problem, Problems, Scenario};
use sconce_world::{Failure, Fault, Game, Position, Strictness, Tally};

use super::timeline::{Recorder, Timeline};
use crate::Control;
use crate::sampling::{Grain, Halt, batches};

/// A game with this many players is played alone, by all the threads.
pub(super) const LARGE: usize = 100_000;
/// A world takes trials until it has about this many players, or [`MOST_PACKED`] trials.
const PACKED_PLAYERS: usize = 2_048;
const MOST_PACKED: usize = 256;

/// The players of a scenario, or its rooms if those weigh more.
pub(crate) fn size_of(scenario: &Scenario) -> usize {
    scenario.players().max(scenario.names.rooms.count() as usize / 64)
}

/// How to share out the trials of games of this [size](size_of).
pub(crate) fn grain(size: usize, measures: usize) -> Grain {
    let batch = (PACKED_PLAYERS / size.max(1)).clamp(1, MOST_PACKED) as u64;
    Grain { batch, records: measures, is_large: size >= LARGE }
}

/// Some trials of one scenario.
pub(crate) struct Trials<'a> {
    pub scenario: &'a Arc<Scenario>,
    pub seed: u64,
    pub numbers: Range<u64>,
    pub control: &'a Control,
}

impl Trials<'_> {
    /// Shows `visit` each trial's number, counts and measures as it ends, in order. `timelines`
    /// has one for each measure, or none.
    pub fn play(
        self,
        timelines: &mut [Timeline],
        visit: impl FnMut(u64, &Tally, &[f64]),
    ) -> Result<(), Halt> {
        self.play_from(None, timelines, visit)
    }

    /// The same. With a `start`, the script goes on from there.
    pub fn play_from(
        self,
        start: Option<&Arc<Position>>,
        timelines: &mut [Timeline],
        mut visit: impl FnMut(u64, &Tally, &[f64]),
    ) -> Result<(), Halt> {
        let Self { scenario, seed, numbers, control } = self;
        Game::check_memory(scenario).map_err(Problems::from)?;
        let grain = grain(size_of(scenario), scenario.measures.len());
        let packed = grain.batch.min(numbers.end - numbers.start);
        let first = numbers.start..numbers.start + packed;
        let mut game = match start {
            Some(start) => Game::packed_from(Arc::clone(start), Seed::Open(seed), first),
            None => Game::packed(Arc::clone(scenario), Seed::Open(seed), first),
        };
        if !grain.is_large {
            game.set_parts(1);
        }
        let mut values = Vec::new();
        for batch in batches(numbers.clone(), packed) {
            if batch.start > numbers.start {
                game.restart(batch.clone());
            }
            let recorder = (!timelines.is_empty()).then(|| Recorder::new(timelines));
            play_script(&mut game, scenario, recorder, control)?;
            game.each_trial(|at, house| {
                values.clear();
                values.extend(scenario.measures.iter().map(|measure| house.measure(measure)));
                visit(batch.start + at as u64, house.tally(), &values);
            });
            game.check().map_err(|failure| halt(*failure))?;
            control.advance(batch.end - batch.start);
        }
        Ok(())
    }

    /// The values of some of the measures, trial after trial.
    pub fn values(self, measures: Range<usize>) -> Result<Vec<f64>, Halt> {
        let mut all = Vec::new();
        self.play(&mut [], |_, _, values| all.extend(&values[measures.clone()]))?;
        Ok(all)
    }
}

fn play_script(
    game: &mut Game,
    scenario: &Scenario,
    mut recorder: Option<Recorder<'_>>,
    control: &Control,
) -> Result<(), Halt> {
    let mut watch = |game: &mut Game| {
        recorder.iter_mut().for_each(|recorder| recorder.look(game, &scenario.measures));
        if control.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    if watch(game).is_break() {
        return Err(Halt::Stopped);
    }
    for statement in &scenario.script {
        game.play(statement, Strictness::Lenient, &mut watch).map_err(|failure| halt(*failure))?;
        let _ = watch(game);
    }
    recorder.into_iter().for_each(Recorder::finish);
    Ok(())
}

fn halt(Failure { fault, place }: Failure) -> Halt {
    match fault {
        Fault::Stopped => Halt::Stopped,
        Fault::Runaway(problem) | Fault::Unamendable(problem) => {
            Problem { place, ..problem }.into()
        }
        // A lenient game has no other way to fail.
        _ => Problem { place, ..Problem::past_limit("periods", limits::PERIODS) }.into(),
    }
}
