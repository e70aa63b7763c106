//! `sim`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use sconce_lab::Goal;
use sconce_lab::sim::{Checkpoint, Findings, Shard, ShardNumber, Study};
use sconce_report::{EachTrial, SimReport};
use sconce_scenario::{Draft, Problem, Sweep};
use sconce_store::Kind;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;
use crate::api::answer::Answer;
use crate::api::host::Host;
use crate::api::input::Input;
use crate::api::job::{Job, exclusive, requires};
use crate::api::settings;
use crate::api::shared::{HowMany, Playing, trials_or_default};
use crate::api::storage::Access;
use crate::api::values::{Trials, as_typed};

/// Play a scenario many times (10,000, unless told) and estimate its measures
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(
    feature = "cli",
    command(
        after_help = "Example:\n  sconce sim season.toml --trials 100k --vary rules.opening_bonus=0..4"
    )
)]
pub struct Sim {
    /// The scenario
    pub file: Input,
    /// How many trials to play.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub how_many: HowMany,
    /// Try each of some values, like rules.dice=1,2,4 or rules.rest_heal=0..2:0.5. Several make a grid
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY=VALUES"))]
    #[serde(deserialize_with = "settings::sweep")]
    pub vary: Vec<String>,
    /// Also record each measure in every period
    #[cfg_attr(feature = "cli", arg(long))]
    pub over_time: bool,
    /// Also tell where each group's Health, points and macks came from, and what they did
    #[cfg_attr(feature = "cli", arg(long))]
    pub explain: bool,
    /// Also write the measures of every trial to this file, as CSV
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub each: Option<PathBuf>,
    /// Keep the work in this file, and take it up from there if the file exists
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub checkpoint: Option<PathBuf>,
    /// Play only part I of N, counted from 1, for `merge` to join
    #[cfg_attr(feature = "cli", arg(long, value_name = "I/N"))]
    pub shard: Option<Part>,
    /// Where the shard goes
    #[cfg_attr(feature = "cli", arg(long, value_name = "F"))]
    pub out: Option<PathBuf>,
    /// The seed, and changes to the scenario.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub playing: Playing,
}

impl Job for Sim {
    type Report = SimReport;

    fn answer(&self, host: &Host) -> Result<Answer<SimReport>, Error> {
        let (findings, finished) = self.play(host)?;
        self.answer_from(findings, finished)
    }
}

impl Sim {
    /// For a front that keeps no files of a study, and shows its answer as that grows.
    #[doc(hidden)]
    pub fn answer_as_it_grows(&self, host: &Host) -> Result<Answer<SimReport>, Error> {
        let (study, goal) = self.plan(host)?;
        let mut findings = study.blank(1, 0..study.cells());
        let finished = study.play_on_showing(&mut findings, goal, &host.control, &|so_far| {
            let answer = || Some(self.answer_from(so_far(), false).ok()?.into_any());
            host.listener.offer(&answer, false);
        })?;
        self.answer_from(findings, finished)
    }

    fn answer_from(&self, findings: Findings, finished: bool) -> Result<Answer<SimReport>, Error> {
        let mut report = SimReport::of(findings)?;
        (report.is_partial, report.shard) = (!finished, self.shard.map(|part| part.0));
        Ok(Answer::of_work(!finished, report))
    }

    /// The findings, and whether they reach the goal.
    pub(crate) fn play(&self, host: &Host) -> Result<(Findings, bool), Error> {
        let (draft, sweep, goal) = self.read(host)?;
        host.guard_outputs(draft.paths(), &[&self.checkpoint, &self.out, &self.each])?;
        let _lock = self.checkpoint.as_deref().map(|path| host.lock(path)).transpose()?;
        let checkpoint =
            self.checkpoint.as_deref().map(|path| stored(host, path)).transpose()?.flatten();
        let seed = |in_file| self.seed(host, in_file, checkpoint.as_ref());
        let mut study =
            Study::new(draft, sweep, self.over_time, &host.control, seed)?.explaining(self.explain);
        if self.each.is_some() {
            EachTrial::expect(&mut study);
        }

        let trials = trials_or_default(self.how_many.trials);
        let own = self.shard.map(|part| part.0.trials(trials));
        let goal = own.as_ref().map_or(goal, |own| Goal::Trials(own.end - own.start));
        let mut findings = study.blank(own.map_or(1, |own| own.start), 0..study.cells());
        let finished = match &self.checkpoint {
            Some(path) => {
                if let Some(mut checkpoint) = checkpoint {
                    if study.migrate(&mut checkpoint) {
                        host.remark("This checkpoint is too old to say what `amend from` read. If that has changed, remove it.");
                    }
                    findings = checkpoint.take_up(&path.to_string_lossy(), &findings, goal)?;
                }
                let keep = |bytes: &[u8]| host.files.write(path, Access::Usual, bytes);
                study.play_on_storing(&mut findings, goal, &keep, &host.control)?
            }
            None => study.play_on(&mut findings, goal, &host.control)?,
        };
        if let Some(path) = &self.each {
            host.write_each(path, &EachTrial::new(&study, &findings, &[]), finished)?;
        }
        let Some((Part(number), out)) = self.shard.zip(self.out.as_ref()) else {
            return Ok((findings, finished));
        };
        let shard = Shard { number, trials, findings };
        if finished {
            host.files.write(out, Access::Usual, &shard.to_bytes())?;
        } else {
            host.remark(&format!(
                "The shard is unfinished, so `{}` was not written.",
                out.display()
            ));
        }
        Ok((shard.findings, finished))
    }

    /// The study and its goal, for other machines to play.
    #[doc(hidden)]
    pub fn plan(&self, host: &Host) -> Result<(Study, Goal), Error> {
        let keeps_files = self.checkpoint.is_some() || self.shard.is_some() || self.each.is_some();
        exclusive(("a cluster", true), ("--checkpoint, --shard or --each", keeps_files))?;
        let (draft, sweep, goal) = self.read(host)?;
        let seed = |in_file| self.seed(host, in_file, None);
        Ok((
            Study::new(draft, sweep, self.over_time, &host.control, seed)?.explaining(self.explain),
            goal,
        ))
    }

    fn read(&self, host: &Host) -> Result<(Draft, Sweep, Goal), Error> {
        let (shard, out) = (("--shard", self.shard.is_some()), ("--out", self.out.is_some()));
        exclusive(shard, ("--target-error", self.how_many.target_error.is_some()))?;
        requires(shard, out)?;
        requires(out, shard)?;
        let goal = self.how_many.goal_or_default()?;
        Ok((self.file.draft(host, &self.playing.set)?, Sweep::parse(&self.vary)?, goal))
    }

    fn seed(
        &self,
        host: &Host,
        in_file: Option<u64>,
        checkpoint: Option<&Checkpoint>,
    ) -> Result<u64, Problem> {
        let known = in_file.or(checkpoint.map(|checkpoint| checkpoint.findings.heading.seed));
        if self.shard.is_some() && self.playing.seed().or(known).is_none() {
            let cause = "the shards of a study must share one seed, and this file has none";
            return Err(Problem::new(cause).fix("give every shard the same --seed"));
        }
        Ok(self.playing.seed_or(known, host))
    }
}

/// The checkpoint at `path`, if there is a file there yet.
fn stored(host: &Host, path: &Path) -> Result<Option<Checkpoint>, Problem> {
    let read = |_| {
        let bytes = host.files.read_stored(Kind::Checkpoint, path)?;
        Checkpoint::from_bytes(&path.to_string_lossy(), &bytes)
    };
    host.files.length(path).map(read).transpose()
}

/// One of some equal parts of a study's trials, written like `3/8`.
#[derive(Clone, Copy, Debug)]
pub struct Part(ShardNumber);

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (index, count) = text.split_once('/').ok_or("write I/N, like 3/8")?;
        let (index, count) = (index.parse::<Trials>()?.get(), count.parse::<Trials>()?.get());
        if index > count {
            return Err(format!("the shards are numbered from 1 to {count}"));
        }
        Ok(Self(ShardNumber { index, count }))
    }
}

impl Serialize for Part {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}/{}", self.0.index, self.0.count))
    }
}

impl<'de> Deserialize<'de> for Part {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        as_typed(value)
    }
}
