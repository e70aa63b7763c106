//! `sconce sim` and `sconce merge`.

use std::path::PathBuf;

use crate::disk;
use clap::Args;
use sconce_lab::sim::{self, Checkpoint, Shard, ShardNumber, Study};
use sconce_lab::{Control, Goal};
use sconce_report::SimReport;
use sconce_scenario::{Draft, Problem, Problems, Sweep};
use sconce_store::Kind;

use super::flags::{self, DEFAULT_TRIALS, HowMany, Playing};
use super::output::{Output, inputs};
use super::{Error, Host, Status};

/// Play a scenario many times (10,000, unless told) and estimate its measures
#[derive(Args)]
#[command(
    after_help = "Example:\n  sconce sim season.toml --trials 100k --vary rules.opening_bonus=0..4"
)]
pub(super) struct Sim {
    /// The scenario
    file: PathBuf,
    #[command(flatten)]
    how_many: HowMany,
    /// Try each of some values, like rules.dice=1,2,4 or rules.rest_heal=0..2:0.5. Several make a grid
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// Also record each measure in every period
    #[arg(long)]
    over_time: bool,
    /// Keep the work in this file, and take it up from there if the file exists
    #[arg(long, value_name = "F")]
    checkpoint: Option<PathBuf>,
    /// Play only part I of N, counted from 1, for `merge` to join
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "out", conflicts_with = "target_error")]
    shard: Option<ShardNumber>,
    /// Where the shard goes
    #[arg(long, value_name = "F", requires = "shard")]
    out: Option<PathBuf>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    output: Output,
}

fn shard(text: &str) -> Result<ShardNumber, String> {
    let (index, count) = text.split_once('/').ok_or("write I/N, like 3/8")?;
    let (index, count) = (flags::trials(index)?, flags::trials(count)?);
    if index > count {
        return Err(format!("the shards are numbered from 1 to {count}"));
    }
    Ok(ShardNumber { index, count })
}

impl Sim {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        let draft = Draft::open(&self.file, &self.playing.sets)?;
        let sweep = Sweep::parse(&self.vary)?;
        self.output.prepare(host, inputs(&draft), &[&self.checkpoint, &self.out])?;
        let _lock = self.checkpoint.as_deref().map(disk::Lock::take).transpose()?;
        let report = host.work(&self.playing, |control| self.study(draft, sweep, control))?;
        if let Some(out) = self.out.as_ref().filter(|_| report.is_partial) {
            host.remark(&format!(
                "The shard is unfinished, so `{}` was not written.",
                out.display()
            ));
        }
        Status::of_work(report.is_partial).once(self.output.deliver(host, report))
    }

    fn study(&self, draft: Draft, sweep: Sweep, control: &Control) -> Result<SimReport, Problems> {
        let checkpoint = self
            .checkpoint
            .as_deref()
            .filter(|path| path.exists())
            .map(|path| {
                Checkpoint::from_bytes(
                    &path.to_string_lossy(),
                    &disk::read(Kind::Checkpoint, path)?,
                )
            })
            .transpose()?;
        let seed = |in_file| self.seed(in_file, checkpoint.as_ref());
        let study = Study::new(draft, sweep, self.over_time, control, seed)?;
        let trials = self.how_many.trials.unwrap_or(DEFAULT_TRIALS);
        let own = self.shard.map_or(1..1 + trials, |shard| shard.trials(trials));
        let goal = self.goal(own.end - own.start);
        let mut findings = study.blank(own.start, 0..study.cells());
        let finished = match &self.checkpoint {
            Some(path) => {
                if let Some(checkpoint) = checkpoint {
                    findings = checkpoint.take_up(&path.to_string_lossy(), &findings, goal)?;
                }
                study.play_on_storing(
                    &mut findings,
                    goal,
                    &|bytes| disk::write(path, bytes),
                    control,
                )?
            }
            None => study.play_on(&mut findings, goal, control)?,
        };
        if let Some((number, path)) = self.shard.zip(self.out.as_ref()).filter(|_| finished) {
            let shard = Shard { number, trials, findings };
            disk::write(path, &shard.to_bytes())?;
            findings = shard.findings;
        }
        let mut report = SimReport::of(findings)?;
        (report.is_partial, report.shard) = (!finished, self.shard);
        Ok(report)
    }

    /// The study and its goal, for others to play.
    pub fn plan(&self, control: &Control) -> Result<(Study, Goal), Problems> {
        let (draft, sweep) =
            (Draft::open(&self.file, &self.playing.sets)?, Sweep::parse(&self.vary)?);
        let study =
            Study::new(draft, sweep, self.over_time, control, |seed| self.seed(seed, None))?;
        Ok((study, self.goal(self.how_many.trials.unwrap_or(DEFAULT_TRIALS))))
    }

    fn goal(&self, trials: u64) -> Goal {
        self.how_many.target_error.map_or(Goal::Trials(trials), Goal::Error)
    }

    fn seed(&self, in_file: Option<u64>, checkpoint: Option<&Checkpoint>) -> Result<u64, Problem> {
        let known = in_file.or(checkpoint.map(|checkpoint| checkpoint.findings.heading.seed));
        if self.shard.is_some() && self.playing.seed.or(known).is_none() {
            let cause = "the shards of a study must share one seed, and this file has none";
            return Err(Problem::new(cause).fix("give every shard the same --seed"));
        }
        Ok(self.playing.seed_or(known))
    }
}

/// Join the shards of a study into the result that one run gives
#[derive(Args)]
#[command(after_help = "Example:\n  sconce merge part-*.shard --html season.html")]
pub(super) struct Merge {
    /// The files that `sim --shard I/N --out F` wrote, in any order
    #[arg(required = true, value_name = "F")]
    shards: Vec<PathBuf>,
    /// How many threads read them [default: one for each core]
    #[arg(long, value_name = "N", value_parser = flags::threads)]
    threads: Option<u64>,
    #[command(flatten)]
    output: Output,
}

impl Merge {
    pub fn execute(self, host: &mut Host) -> Result<Status, Error> {
        self.output.prepare(host, self.shards.iter().map(PathBuf::as_path), &[])?;
        let playing = Playing { threads: self.threads, ..Playing::default() };
        let read =
            |path: &PathBuf| Ok((path.display().to_string(), disk::read(Kind::Shard, path)?));
        let files: Vec<_> = self.shards.iter().map(read).collect::<Result<_, Problem>>()?;
        let findings = playing.on_threads(|| sim::merge(&files))?;
        self.output.deliver(host, SimReport::of(findings)?)?;
        Ok(Status::Done)
    }
}
