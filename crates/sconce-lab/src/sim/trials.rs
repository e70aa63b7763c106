//! Plays the trials of a study, many to a world if they are small.

use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_rules::limits;
use sconce_rules::luck::Seed;
use sconce_scenario::{Problem, Scenario};
use sconce_world::{Fault, Game, Strictness};

use super::timeline::Recorder;
use super::{Cell, LARGE, Study};
use crate::Control;
use crate::sampling::{Experiment, Grain, Halt, Piece, batches};

/// A world takes trials until it has about this many players, or [`MOST_PACKED`] trials.
const PACKED_PLAYERS: usize = 2_048;
const MOST_PACKED: usize = 256;

impl Experiment for Study {
    type Record = f64;
    type Totals = Cell;

    fn grain(&self) -> Grain {
        let batch = (PACKED_PLAYERS / self.size.max(1)).clamp(1, MOST_PACKED) as u64;
        Grain { batch, records: self.heading.measures.len(), is_large: self.size >= LARGE }
    }

    fn play(&self, cell: usize, piece: Piece<'_, f64>) -> Result<Cell, Halt> {
        let Piece { trials, baseline, mut records, control } = piece;
        let (scenario, grain) = (self.scenario(cell)?, self.grain());
        Game::check_memory(&scenario).map_err(sconce_scenario::Problems::from)?;
        let packed = grain.batch.min(trials.end - trials.start);
        let mut game = Game::packed(
            Arc::clone(&scenario),
            Seed::Open(self.heading.seed),
            trials.start..trials.start + packed,
        );
        if !grain.is_large {
            game.set_parts(1);
        }
        let (mut totals, mut values) = (Cell::blank(&self.heading), Vec::new());
        for batch in batches(trials.clone(), packed) {
            if batch.start > trials.start {
                game.restart(batch.clone());
            }
            let recorder = self.heading.over_time.then(|| Recorder::new(&mut totals.timelines));
            play_script(&mut game, &scenario, recorder, control)?;
            game.each_house(|at, house| {
                let trial = batch.start + at as u64;
                values.clear();
                values.extend(
                    scenario.measures.iter().map(|measure| house.value(&measure.expression)),
                );
                let paired = baseline
                    .map(|baseline| &baseline[(trial - trials.start) as usize * values.len()..]);
                totals.add(trial, house.tally(), &values, paired);
                records.iter_mut().for_each(|records| records.extend(&values));
            });
            control.advance(batch.end - batch.start);
        }
        Ok(totals)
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
        game.play(statement, Strictness::Lenient, &mut watch).map_err(|failure| {
            match failure.fault {
                Fault::Stopped => Halt::Stopped,
                // A lenient game has no other way to fail.
                _ => {
                    Problem::past_limit("periods", limits::PERIODS).placed(&statement.place).into()
                }
            }
        })?;
        let _ = watch(game);
    }
    recorder.into_iter().for_each(Recorder::finish);
    Ok(())
}
