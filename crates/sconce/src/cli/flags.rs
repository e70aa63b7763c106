//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use sconce_lab::Goal;
use sconce_rules::luck::Seed;
use sconce_rules::{grouped, limits};
use sconce_scenario::{Draft, Problem, Problems, parse_count};

pub(super) const DEFAULT_TRIALS: u64 = 10_000;
const MOST_THREADS: u64 = 1_024;

/// Reads a count from `LEAST` to `MOST`, typed like 1000000, 1_000_000, 1e6 or 1M.
pub(super) fn count<const LEAST: u64, const MOST: u64>(text: &str) -> Result<u64, String> {
    match parse_count(text) {
        None => Err("give a whole number, like 1000, 1_000, 1e3 or 1k".to_owned()),
        Some(count) if count < LEAST => Err(format!("give at least {LEAST}")),
        Some(count) if count > MOST => Err(format!("the limit is {}", grouped(MOST))),
        Some(count) => Ok(count),
    }
}

pub(super) fn trials(text: &str) -> Result<u64, String> {
    count::<1, { limits::TRIALS }>(text)
}

pub(super) fn threads(text: &str) -> Result<u64, String> {
    count::<1, MOST_THREADS>(text)
}

/// Flags of every command that plays.
#[derive(Args, Clone, Default)]
pub(super) struct Playing {
    /// The seed of all luck, in place of the file's
    #[arg(long, value_name = "N", value_parser = count::<0, { u64::MAX }>)]
    pub seed: Option<u64>,
    /// Override a key by its dotted path, like rules.opening_bonus=1
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub sets: Vec<String>,
    /// How many threads to use. No result depends on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<u64>,
}

impl Playing {
    /// The flag's seed, or else the file's, or else a fresh one.
    pub fn seed_or(&self, in_file: Option<u64>) -> u64 {
        self.seed.or(in_file).unwrap_or_else(Seed::fresh_number)
    }

    /// Does `work` with the threads that were asked for.
    pub fn on_threads<R: Send, E: From<Problem> + Send>(
        &self,
        work: impl FnOnce() -> Result<R, E> + Send,
    ) -> Result<R, E> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0) as usize);
        let failed = |error| {
            Problem::new(format!("cannot start the threads: {error}"))
                .fix("ask for fewer with --threads")
        };
        // As much stack as a main thread has, since the work runs on the pool.
        pool.stack_size(8 << 20).build().map_err(failed)?.install(work)
    }
}

/// How many trials to play.
#[derive(Args)]
#[group(multiple = false)]
pub(super) struct HowMany {
    /// Play this many trials, typed like 1000000, 1_000_000, 1e6 or 1M
    #[arg(long, value_name = "N", value_parser = trials, allow_negative_numbers = true)]
    pub trials: Option<u64>,
    /// Play until the half-width of every interval is at most this, like 0.005 or 0.5%
    #[arg(long, value_name = "E", value_parser = error, allow_negative_numbers = true)]
    pub target_error: Option<f64>,
}

impl HowMany {
    pub fn goal(&self) -> Option<Goal> {
        self.trials.map(Goal::Trials).or(self.target_error.map(Goal::Error))
    }
}

fn error(text: &str) -> Result<f64, String> {
    let number = match text.strip_suffix('%') {
        Some(percent) => format!("{percent}e-2").parse(),
        None => text.parse::<f64>(),
    };
    let error = number.ok().filter(|error| error.is_finite() && *error > 0.0);
    error.ok_or_else(|| "give a number above zero, like 0.005 or 0.5%".to_owned())
}

/// Who fights a duel, and under which rules.
#[derive(Args)]
pub(super) struct Fighters {
    /// The Attacker's player keys and Abilities, like strength=7,health=max,savage=2
    #[arg(long, value_name = "KEYS")]
    attacker: Vec<String>,
    /// The Defender's
    #[arg(long, value_name = "KEYS")]
    defender: Vec<String>,
    /// Take the settings, Abilities and Talismans of this scenario
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl Fighters {
    pub fn draft(&self, sets: &[String]) -> Result<Draft, Problems> {
        let (mut draft, mut problems) =
            (Draft::duel(self.rules.as_deref(), sets)?, Problems::default());
        for (who, flags) in [("attacker", &self.attacker), ("defender", &self.defender)] {
            let described = draft.describe_fighter(who, &format!("--{who}"), &flags.join(","));
            problems.append(described.err().unwrap_or_default());
        }
        problems.or(draft)
    }
}
