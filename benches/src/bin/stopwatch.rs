//! Times one piece of Sconce's work, and prints nanoseconds and counts as the yardstick does.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::{Parser, Subcommand};
use rand::prelude::*;
use sconce::api::Host;
use sconce::native::{Disk, Threads, on_threads};
use sconce::session::Session;
use sconce_lab::builds::{Question, Season};
use sconce_lab::compare::Files;
use sconce_lab::duel::{Duel, Duels, Engine, Outcome, Sampling, solve_fully};
use sconce_lab::exploit::{self, Exploit};
use sconce_lab::sim::Study;
use sconce_lab::solve::{self, Best, Solution};
use sconce_lab::tune::{Target, Tuning};
use sconce_lab::{Control, Goal};
use sconce_rules::Keyword;
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Mind, Problems, Sweep};
use sconce_world::{Game, Strictness};
use serde_json::{Map, Value, json};

const SEED: u64 = 1;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    work: Work,
    #[arg(long, global = true, default_value = "1")]
    threads: Threads,
    /// Overrides a key of the scenario.
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

#[derive(Subcommand)]
enum Work {
    /// Plays a scenario's policies: the time of a player-period.
    Play {
        file: PathBuf,
        periods: u32,
        /// Plays this many periods before the clock starts.
        #[arg(long, default_value_t = 0)]
        after: u32,
    },
    /// Saves a game after one period and opens it again, in memory: the times of a player.
    Save { file: PathBuf },
    /// Samples a scenario: the time of a trial.
    Sim {
        file: PathBuf,
        trials: u64,
        #[arg(long)]
        explain: bool,
        #[arg(long)]
        vary: Vec<String>,
    },
    /// Plays games in which everyone searches: the time of a playout.
    Search { file: PathBuf, games: u64 },
    /// Looks for a loophole: the time of a trial.
    Exploit { file: PathBuf, player: String, budget: u64 },
    /// Solves a scenario: the time of it all.
    Exact {
        file: PathBuf,
        /// These players are free to play their best.
        #[arg(long)]
        best: Option<String>,
        #[arg(long)]
        tolerance: Option<f64>,
    },
    /// Ranks the builds of Level 1 in a scenario: the time of a trial.
    Builds { file: PathBuf, player: String, measure: String, trials: u64 },
    /// Tunes a scenario: the time of a trial.
    Tune { file: PathBuf, vary: String, target: String, trials: u64 },
    /// Compares some scenarios: the time of a trial.
    Compare { trials: u64, files: Vec<PathBuf> },
    /// Samples the default duel with the kernel: the time of a trial.
    Duel { trials: u64 },
    /// Solves the default duel with its distributions: the time of a solution.
    Solve { times: u64 },
    /// Tries the machine alone, with threads that share nothing: the time of a random word.
    Spin { words: u64 },
}

fn main() -> Result<(), sconce::Error> {
    let Arguments { work, threads, set } = Arguments::parse();
    let run = || match work {
        Work::Play { file, periods, after } => {
            play(|| Draft::open(&Disk, &file, &set), after, periods)
        }
        Work::Save { file } => save(Draft::open(&Disk, &file, &set)?),
        Work::Sim { file, trials, explain, vary } => {
            sim(Draft::open(&Disk, &file, &set)?, Sweep::parse(&vary)?, trials, explain)
        }
        Work::Search { file, games } => search(&Draft::open(&Disk, &file, &set)?, games),
        Work::Exploit { file, player, budget } => {
            let question = exploit::Question { player, objective: None, budget: Some(budget) };
            let draft = Draft::open(&Disk, &file, &set)?;
            per_trial(|control| Ok(Exploit::search(&draft, &question, |_| SEED, control)?.spent))
        }
        Work::Exact { file, best, tolerance } => {
            let best =
                best.map(|players| Best { players, objective: None, is_free: true, tolerance });
            exact(&Draft::open(&Disk, &file, &set)?, best)
        }
        Work::Builds { file, player, measure, trials } => {
            builds(&Draft::open(&Disk, &file, &set)?, player, measure, trials)
        }
        Work::Tune { file, vary, target, trials } => {
            tune(&Draft::open(&Disk, &file, &set)?, vary, &target, trials)
        }
        Work::Compare { trials, files } => compare(&files, &set, trials),
        Work::Duel { trials } => duel(&Draft::duel(None, &set)?, trials),
        Work::Solve { times } => solve(&Draft::duel(None, &set)?, times),
        Work::Spin { words } => Ok(spin(words)),
    };
    println!("{}", on_threads(Some(threads), || Ok(run()?))?);
    Ok(())
}

fn each(time: Duration, count: u64) -> f64 {
    time.as_nanos() as f64 / count as f64
}

fn play(
    read: impl FnOnce() -> Result<Draft, Problems>,
    after: u32,
    periods: u32,
) -> Result<Value, Problems> {
    let clock = Instant::now();
    let mut game = Game::new(Arc::new(read()?.check()?), Seed::Open(SEED), 1);
    let (start, players) = (clock.elapsed(), game.scenario().players() as u64);
    (0..after).for_each(|_| game.advance());
    let before = game.read(|house| house.tally().clone());

    let began = std::time::Instant::now();
    game.start_stopwatch(std::sync::Arc::new(move || began.elapsed()));
    let clock = Instant::now();
    (0..periods).for_each(|_| game.advance());
    let (time, steps) = (clock.elapsed(), players * u64::from(periods));

    let phases = game.time_by_phase().into_iter().filter(|(_, time)| !time.is_zero());
    let phases: Map<_, _> =
        phases.map(|(phase, time)| (phase.word().into(), each(time, steps).into())).collect();
    Ok(game.read(|house| {
        json!({
            "ns": each(time, steps),
            "start_ns": each(start, players),
            "exchanges": house.tally().exchanges - before.exchanges,
            "deaths": house.tally().deaths - before.deaths,
            "state_hash": house.state_hash().to_string(),
            "phases": phases,
        })
    }))
}

fn save(draft: Draft) -> Result<Value, Problems> {
    let scenario = Arc::new(draft.check()?);
    let players = scenario.players() as u64;
    let mut session = Session::new(draft, scenario, Seed::Open(SEED), 1);
    session.game.advance();

    let clock = Instant::now();
    let bytes = session.to_bytes();
    let saving = clock.elapsed();
    let saved = session.game.read(|house| house.state_hash());
    drop(session);

    let clock = Instant::now();
    let mut session = Session::from_bytes("the save", &bytes)?;
    let opening = clock.elapsed();
    assert_eq!(session.game.read(|house| house.state_hash()), saved);
    Ok(json!({
        "save_ns": each(saving, players),
        "open_ns": each(opening, players),
        "bytes": bytes.len(),
    }))
}

/// Does `work`, and gives its time for each of the trials that it says it played.
fn per_trial(work: impl FnOnce(&Control) -> Result<u64, Problems>) -> Result<Value, Problems> {
    let (control, clock) = (Host::native().control, Instant::now());
    let trials = work(&control)?;
    Ok(json!({ "ns": each(clock.elapsed(), trials) }))
}

fn exact(draft: &Draft, best: Option<Best>) -> Result<Value, Problems> {
    let (question, clock) = (solve::Question { best, ..Default::default() }, Instant::now());
    let solution = Solution::find(draft, Sweep::default(), &question, &Control::default())?;
    let (time, solved) = (each(clock.elapsed(), 1), &solution.cells[0]);
    Ok(json!({ "ns": time, "chance": solved.odds.measures[0].value, "states": solved.states }))
}

fn search(draft: &Draft, games: u64) -> Result<Value, Problems> {
    let (mut scenario, playouts) = (draft.check()?, Mind::USUAL_PLAYOUTS);
    let everyone = Vec::from_iter(0..scenario.players() as u32);
    scenario.let_think(&everyone, &Mind { playouts, ..Mind::default() });
    let scenario = Arc::new(scenario);
    per_trial(|_| {
        let choices_in = |trial| {
            let mut game = Game::packed(Arc::clone(&scenario), Seed::Open(SEED), trial..trial + 1);
            game.take_thoughts();
            for statement in &scenario.script {
                let played =
                    game.play(statement, Strictness::Lenient, &mut |_| ControlFlow::Continue(()));
                played.expect("no rule of a benchmark runs away");
            }
            game.take_thoughts().len() as u64
        };
        Ok(u64::from(playouts) * (1..=games).map(choices_in).sum::<u64>())
    })
}

fn sim(draft: Draft, sweep: Sweep, trials: u64, explains: bool) -> Result<Value, Problems> {
    let cells = sweep.cells() as u64;
    let mut means: Vec<f64> = Vec::new();
    let mut figures = per_trial(|control| {
        let study = Study::new(draft, sweep, false, control, |_| Ok(SEED))?.explaining(explains);
        let measures = study.play(1..1 + trials, control)?.sampled.cells.remove(0).measures;
        means = measures.iter().map(|measured| measured.interval().estimate).collect();
        Ok(cells * trials)
    })?;
    figures["chance"] = means.first().copied().into();
    figures["means"] = means.into();
    Ok(figures)
}

fn builds(draft: &Draft, player: String, measure: String, trials: u64) -> Result<Value, Problems> {
    let question =
        Question { player, alone: false, measure, lower_is_better: true, level: 1, trials };
    per_trial(|control| {
        Ok(Season::new(draft, question, |_| SEED, control)?.entrants.len() as u64 * trials)
    })
}

fn tune(draft: &Draft, vary: String, target: &str, trials: u64) -> Result<Value, Problems> {
    let (sweep, targets) = (Sweep::parse(&[vary])?, [Target::parse(target)?]);
    per_trial(|control| {
        Tuning::of_scenario(draft, &sweep, &targets, (SEED, trials), control)
            .map(|tuning| tuning.sampling.map_or(0, |sampling| sampling.played))
    })
}

fn compare(files: &[PathBuf], sets: &[String], trials: u64) -> Result<Value, Problems> {
    let read = |file: &PathBuf| Ok((file.display().to_string(), Draft::open(&Disk, file, sets)?));
    let drafts = files.iter().map(read).collect::<Result<_, Problems>>()?;
    per_trial(|control| {
        Files::new(drafts, false, control, |_| SEED)?.compare(
            Goal::Trials(trials),
            None,
            control,
        )?;
        Ok(files.len() as u64 * trials)
    })
}

fn duel(draft: &Draft, trials: u64) -> Result<Value, Problems> {
    let sampling = Sampling { goal: Goal::Trials(trials), engine: Engine::default(), seed: SEED };
    let clock = Instant::now();
    let duels =
        Duels::study(draft, Sweep::default(), Some(sampling), false, &Host::native().control)?;
    let time = clock.elapsed();
    let sample = duels.cells[0].sampled.as_ref();
    let chance = sample.map(|sample| sample.of(Outcome::AttackerWins).interval().estimate);
    Ok(json!({ "ns": each(time, trials), "chance": chance }))
}

fn solve(draft: &Draft, times: u64) -> Result<Value, Problems> {
    let (duel, clock, mut chance) = (Duel::of(&draft.check()?)?, Instant::now(), 0.0);
    for _ in 0..times {
        chance = black_box(solve_fully(black_box(&duel))?).odds.attacker_wins;
    }
    Ok(json!({ "ns": each(clock.elapsed(), times), "chance": chance }))
}

fn spin(words: u64) -> Value {
    let clock = Instant::now();
    rayon::broadcast(|thread| {
        let mut rng = StdRng::seed_from_u64(SEED);
        let share = words / thread.num_threads() as u64;
        black_box((0..share).fold(0, |mixed, _| mixed ^ rng.next_u64()))
    });
    json!({ "ns": each(clock.elapsed(), words) })
}
