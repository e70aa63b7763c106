//! Plays the trials of a scenario, many to a world if they are small.
//!
//! Every study, search and comparison reaches the world through this file.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use sconce_rules::luck::Seed;
use sconce_rules::{PolicyId, limits};
use sconce_scenario::{Owner, Problem, Problems, Scenario};
use sconce_world::{Failure, Fault, Game, Position, Strictness, Tally};

use super::accounts::Accounts;
use super::timeline::{After, Recorder, Timeline};
use crate::Control;
use crate::refused::Suspects;
use crate::sampling::{Grain, Halt, batches};

/// A game with this many players is played alone, by all the threads.
pub(super) const LARGE: usize = 100_000;
/// A world takes trials until it has about this many players, or [`MOST_PACKED`] trials.
const PACKED_PLAYERS: usize = 4_096;
const MOST_PACKED: usize = 1_024;
/// Each period visits every trial, so their copies must fit in the cache together.
const PACKED_COPIES: u64 = 32_768;

/// The players of a scenario, or its rooms, the values of its own stats or its playouts if those weigh more.
pub(crate) fn size_of(scenario: &Scenario) -> usize {
    let minds = scenario
        .cohorts
        .iter()
        .filter_map(|it| scenario.policies[it.policy?.index()].mind.as_ref());
    let playouts = minds.map(|it| it.playouts as usize).max().unwrap_or(0);
    let searching = playouts.saturating_mul(scenario.players()).min(LARGE - 1);
    let besides = scenario.names.rooms.count() as usize + scenario.values_of(Owner::Game);
    scenario.players().max(besides / 64).max(searching)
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

/// What some trials may have besides their measures.
#[derive(Default)]
pub(crate) struct Extras<'a> {
    /// Where the script goes on from, if not the start of the game.
    pub start: Option<&'a Arc<Position>>,
    /// One for each measure, or none.
    pub timelines: &'a mut [Timeline],
    pub accounts: Option<&'a mut Accounts>,
    pub suspects: Option<&'a mut Suspects>,
}

impl Trials<'_> {
    /// A game that has begun the first trials, and how many those are.
    fn game(&self, start: Option<&Arc<Position>>) -> Result<(Game, u64), Halt> {
        let Self { scenario, seed, ref numbers, .. } = *self;
        Game::check_memory(scenario).map_err(Problems::from)?;
        let grain = grain(size_of(scenario), scenario.measures.len());
        let most_in_cache = PACKED_COPIES.div_ceil(scenario.starting_copies.max(1));
        let packed = grain.batch.min(numbers.end - numbers.start).min(most_in_cache);
        let first = numbers.start..numbers.start + packed;
        let mut game = match start {
            Some(start) => Game::packed_from(Arc::clone(start), Seed::Open(seed), first),
            None => Game::packed(Arc::clone(scenario), Seed::Open(seed), first),
        };
        if !grain.is_large {
            game.set_parts(1);
        }
        Ok((game, packed))
    }

    /// The first measure's values, where each number stands for a trial and a policy that some players follow in it.
    pub fn values_following(
        self,
        followers: &Range<u32>,
        meaning: impl Fn(u64) -> (u64, PolicyId),
    ) -> Result<Vec<f64>, Halt> {
        let ((mut game, packed), mut values) = (self.game(None)?, Vec::new());
        // Later batches have other policies, so they do not make these worth compiling.
        game.foresee_runs(1);
        for batch in batches(self.numbers, packed) {
            game.restart_with(&Vec::from_iter(batch.clone().map(&meaning)), followers);
            play_script(&mut game, self.scenario, &mut Extras::default(), self.control)?;
            game.each_trial(|_, house| values.push(house.measure(&self.scenario.measures[0])));
            game.check().map_err(|failure| halt(*failure))?;
            self.control.advance(batch.end - batch.start);
        }
        Ok(values)
    }

    /// Shows `visit` each trial's number, counts and measures as it ends, in order.
    pub fn play(
        self,
        mut extras: Extras<'_>,
        mut visit: impl FnMut(u64, &Tally, &[f64]),
    ) -> Result<(), Halt> {
        let (mut game, packed) = self.game(extras.start)?;
        let Self { scenario, numbers, control, .. } = self;
        game.foresee_runs((numbers.end - numbers.start).div_ceil(packed.max(1)));
        // Books must be open before the game starts, since rules may already act then.
        let is_kept = extras.accounts.is_some();
        is_kept.then(|| game.take_books());
        let mut values = Vec::new();
        for batch in batches(numbers.clone(), packed) {
            if batch.start > numbers.start || is_kept {
                game.restart(batch.clone());
            }
            play_script(&mut game, scenario, &mut extras, control)?;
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
        self.play(Extras::default(), |_, _, values| all.extend(&values[measures.clone()]))?;
        Ok(all)
    }
}

fn play_script(
    game: &mut Game,
    scenario: &Scenario,
    Extras { timelines, accounts, suspects, .. }: &mut Extras<'_>,
    control: &Control,
) -> Result<(), Halt> {
    let mut recorder = (!timelines.is_empty()).then(|| Recorder::new(timelines));
    let mut enter_books = |game: &mut Game| {
        if let Some(accounts) = accounts {
            let books = game.take_books();
            accounts.enter(game.scenario(), &books);
        }
    };
    let mut watch = |game: &mut Game, after| {
        recorder.iter_mut().for_each(|recorder| recorder.look(game, &scenario.measures, after));
        if control.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    if watch(game, After::Statement).is_break() {
        return Err(Halt::Stopped);
    }
    for (at, statement) in scenario.script.iter().enumerate() {
        if statement.command.changes_scenario() {
            enter_books(game);
        }
        let mut play = |game: &mut Game| {
            game.play(statement, Strictness::Lenient, &mut |game| watch(game, After::Period))
        };
        let played = match suspects {
            Some(suspects) => suspects.watch(at, game, play),
            None => play(game),
        };
        played.map_err(|failure| halt(*failure))?;
        let _ = watch(game, After::Statement);
    }
    enter_books(game);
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
