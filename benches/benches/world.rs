//! The world on one thread: a period at each size, each system, starting, and saves.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use sconce::native::Disk;
use sconce::session::Session;
use sconce_lab::bench::crowd;
use sconce_rules::Keyword;
use sconce_rules::luck::Seed;
use sconce_scenario::{Draft, Scenario};
use sconce_world::{Game, Phase};

const SEED: Seed = Seed::Open(1);
const SIZES: [u64; 5] = [1_000, 10_000, 100_000, 1_000_000, 10_000_000];

fn checked(draft: &Draft) -> Arc<Scenario> {
    Arc::new(draft.check().expect("the scenario is sound"))
}

fn crowd_of(players: u64) -> Draft {
    crowd(players, &[]).expect("the crowd is sound")
}

/// A game past its first periods, in which everybody Attacks at once.
fn under_way(draft: &Draft) -> Game {
    let mut game = Game::new(checked(draft), SEED, 1);
    (0..5).for_each(|_| game.advance());
    game
}

/// Times `work` at each size. What it works on is made only if that size is run.
fn at_sizes<T, R>(
    criterion: &mut Criterion,
    name: &str,
    sizes: &[u64],
    make: impl Fn(Draft) -> T,
    work: impl Fn(&mut T) -> R,
) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for &players in sizes {
        let mut made = None;
        group.throughput(Throughput::Elements(players));
        group.bench_function(BenchmarkId::from_parameter(players), |bencher| {
            let made = made.get_or_insert_with(|| make(crowd_of(players)));
            bencher.iter(|| work(made));
        });
    }
}

/// Each system is timed where it runs, inside whole periods of a scenario that gives all of them work.
fn systems(criterion: &mut Criterion) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/every-system.toml");
    let draft = Draft::open(&Disk, &file, &[]).expect("the scenario is sound");
    let mut group = criterion.benchmark_group("system");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(checked(&draft).players() as u64));
    for &phase in Phase::ALL {
        group.bench_function(phase.word(), |bencher| {
            bencher.iter_custom(|periods| (0..periods).map(|_| time_of(phase, &draft)).sum());
        });
    }
}

/// A proposal is counted only once, so each timing takes a game of its own.
fn time_of(phase: Phase, draft: &Draft) -> Duration {
    let mut game = under_way(draft);
    let began = std::time::Instant::now();
    game.start_stopwatch(std::sync::Arc::new(move || began.elapsed()));
    game.advance();
    game.time_by_phase()[phase as usize].1
}

fn session(draft: Draft) -> Session {
    let scenario = checked(&draft);
    let mut session = Session::new(draft, scenario, SEED, 1);
    session.game.advance();
    session
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("the pool is new");
    let criterion = &mut Criterion::default().configure_from_args();
    let large = &SIZES[3..];
    at_sizes(criterion, "period", &SIZES, |draft| under_way(&draft), Game::advance);
    systems(criterion);
    at_sizes(criterion, "start", large, |draft| draft, |draft| Game::new(checked(draft), SEED, 1));
    at_sizes(criterion, "save", large, session, Session::to_bytes);
    at_sizes(
        criterion,
        "open",
        large,
        |draft| session(draft).to_bytes(),
        |bytes| Session::from_bytes("the save", bytes).expect("the save is whole"),
    );
    criterion.final_summary();
}
