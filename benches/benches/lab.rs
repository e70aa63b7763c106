//! Duels and studies on one thread: the solver, each engine, and `sim`.

use std::hint::black_box;
use std::path::Path;

use criterion::{BenchmarkId, Criterion, Throughput};
use sconce::native::Disk;
use sconce_lab::duel::{Duel, Duels, Engine, Sampling, solve, solve_fully};
use sconce_lab::sim::Study;
use sconce_lab::{Control, Goal};
use sconce_rules::luck::lanes::levels;
use sconce_scenario::{Draft, Sweep};

fn duel_with(sets: &[String]) -> Draft {
    Draft::duel(None, sets).expect("the duel is sound")
}

fn solver(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("solver");
    for health in [15, 150] {
        let sets =
            [format!("defaults.health={health}"), format!("defaults.max_health={}", 2 * health)];
        let scenario = duel_with(&sets).check().expect("the duel is sound");
        let duel = Duel::of(&scenario).expect("the Attack is legal");
        group.bench_function(BenchmarkId::new("odds", health), |bencher| {
            bencher.iter(|| solve(black_box(&duel)).expect("the duel is small"));
        });
        group.bench_function(BenchmarkId::new("distributions", health), |bencher| {
            bencher.iter(|| solve_fully(black_box(&duel)).expect("the duel is small"));
        });
    }
}

fn engines(criterion: &mut Criterion) {
    let kernels = levels().into_iter().map(|level| {
        let described = format!("{level:?}");
        let name = described.split('(').next().unwrap_or_default();
        (format!("kernel/{name}"), Engine::Kernel(level), 1_000_000)
    });
    let (draft, control) = (duel_with(&[]), Control::default());
    let mut group = criterion.benchmark_group("duel");
    for (name, engine, trials) in kernels.chain([("ecs".into(), Engine::Ecs, 100_000)]) {
        let sampling = Some(Sampling { goal: Goal::Trials(trials), engine, seed: 1 });
        group.throughput(Throughput::Elements(trials)).bench_function(name, |bencher| {
            bencher.iter(|| {
                Duels::study(&draft, Sweep::default(), sampling, false, &control)
                    .expect("the duel is sampled")
            });
        });
    }
}

fn sim(criterion: &mut Criterion) {
    const TRIALS: u64 = 100_000;
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/fight.toml");
    let (draft, control) =
        (Draft::open(&Disk, &file, &[]).expect("the file is read"), Control::default());
    let study = Study::new(draft, Sweep::default(), false, &control, |_| Ok(1))
        .expect("the scenario is sound");
    let mut group = criterion.benchmark_group("sim");
    group.throughput(Throughput::Elements(TRIALS)).bench_function("fight", |bencher| {
        bencher.iter(|| study.play(1..1 + TRIALS, &control).expect("the trials are played"));
    });
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("the pool is new");
    let criterion = &mut Criterion::default().sample_size(20).configure_from_args();
    solver(criterion);
    engines(criterion);
    sim(criterion);
    criterion.final_summary();
}
