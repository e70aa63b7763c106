//! Checkpoints and shards. `docs/formats.md` describes both.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use sconce_rules::grouped;
use sconce_scenario::{Problem, Problems};
use sconce_store::{self as store, Format, Kind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Findings, Study};
use crate::{Control, Goal};

fn open<T: DeserializeOwned>(
    kind: Kind,
    name: &str,
    bytes: &[u8],
    is_sound: impl FnOnce(&T) -> bool,
) -> Result<T, Problem> {
    let stored = store::open(kind, name, bytes)?.decode()?;
    if is_sound(&stored) {
        Ok(stored)
    } else {
        Err(store::Error::damaged(name, "its counts do not add up").into())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The `--target-error` that the study was playing towards.
    target_error: Option<f64>,
    pub findings: Findings,
}

impl Checkpoint {
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        open(Kind::Checkpoint, name, bytes, |stored: &Self| stored.findings.is_sound())
    }

    /// Takes the place of `blank`, if playing on from here ends as a plain run to `goal` would.
    pub fn take_up(self, name: &str, blank: &Findings, goal: Goal) -> Result<Findings, Problem> {
        let sampled = &self.findings.sampled;
        let other_shard = (sampled.first_trial != blank.sampled.first_trial)
            .then(|| "it is of another shard".to_owned());
        if let Some(difference) = blank.heading.difference(&self.findings.heading).or(other_shard) {
            let cause = format!("`{name}` is the checkpoint of a different study: {difference}");
            return Err(Problem::new(cause).fix("give this study a checkpoint of its own"));
        }
        let overshoots = match goal {
            Goal::Trials(trials) => sampled.trials > trials,
            Goal::Error(error) => {
                self.target_error.is_none_or(|earlier| earlier < error)
                    && sampled.trials > crate::sampling::FIRST_LOOK
                    && sampled.trials_for(error) <= sampled.trials as f64
            }
        };
        if overshoots {
            let trials = sampled.trials;
            let cause = format!(
                "`{name}` already holds {} trials, which is more than were asked for",
                grouped(trials)
            );
            return Err(Problem::new(cause)
                .fix(format!("ask for --trials {trials} or more, or use another checkpoint")));
        }
        Ok(self.findings)
    }
}

impl Study {
    /// As [`Study::play_on`], giving `keep` a checkpoint of the findings as they grow.
    pub fn play_on_storing(
        &self,
        findings: &mut Findings,
        goal: Goal,
        keep: &dyn Fn(&[u8]) -> Result<(), Problem>,
        control: &Control,
    ) -> Result<bool, Problems> {
        let target_error = if let Goal::Error(error) = goal { Some(error) } else { None };
        // A tuple is stored as the structs with these fields are, and needs no copy of them.
        let write = |sampled: &_| {
            keep(&store::pack(
                Kind::Checkpoint,
                Format::One,
                &(target_error, &self.heading, sampled),
            ))
        };
        let mut due = Instant::now();
        let finished = findings.sampled.play_on(self, goal, control, |sampled| {
            let start = Instant::now();
            if start >= due {
                write(sampled)?;
                // Storing takes a twentieth of the time at most.
                due = start + Duration::from_millis(200).max(20 * start.elapsed());
            }
            Ok(())
        })?;
        write(&findings.sampled)?;
        Ok(finished)
    }
}

/// Shard `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShardNumber {
    pub index: u64,
    pub count: u64,
}

impl ShardNumber {
    /// This shard's run of a study's `trials`.
    pub fn trials(self, trials: u64) -> Range<u64> {
        let cut = |index: u64| {
            1 + (u128::from(trials) * u128::from(index) / u128::from(self.count)) as u64
        };
        cut(self.index - 1)..cut(self.index)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    pub number: ShardNumber,
    /// Of the whole study.
    pub trials: u64,
    pub findings: Findings,
}

impl Shard {
    pub fn to_bytes(&self) -> Vec<u8> {
        store::pack(Kind::Shard, Format::One, self)
    }

    fn is_sound(&self) -> bool {
        let sampled = &self.findings.sampled;
        (1..=self.number.count).contains(&self.number.index)
            && (1..=sconce_rules::limits::TRIALS).contains(&self.trials)
            && self.findings.is_sound()
            && self.number.trials(self.trials)
                == (sampled.first_trial..sampled.first_trial + sampled.trials)
    }
}

/// The findings of a study, from the name and the bytes of each of its shards, in any order.
pub fn merge(files: &[(String, Vec<u8>)]) -> Result<Findings, Problem> {
    let opened: Vec<_> = files
        .par_iter()
        .map(|(name, bytes)| open(Kind::Shard, name, bytes, Shard::is_sound))
        .collect();
    let shards = opened.into_iter().zip(files).map(|(shard, (name, _))| Ok((shard?, name)));
    let mut shards: Vec<_> = shards.collect::<Result<_, Problem>>()?;
    let Some((first, first_name)) = shards.first() else {
        return Err(Problem::new("there are no shards to merge"));
    };
    let (count, trials) = (first.number.count, first.trials);
    for (shard, name) in &shards {
        let other_cut = ((shard.number.count, shard.trials) != (count, trials)).then(|| {
            format!(
                "it is one of {} shards of {} trials, not of {count} of {trials}",
                shard.number.count, shard.trials
            )
        });
        if let Some(difference) =
            first.findings.heading.difference(&shard.findings.heading).or(other_cut)
        {
            let cause = format!("`{name}` is from another study than `{first_name}`: {difference}");
            return Err(Problem::new(cause)
                .fix("give every shard the same file and flags, apart from --shard and --out"));
        }
    }
    shards.sort_by_key(|(shard, _)| shard.number.index);
    if let Some([(shard, one), (_, other)]) =
        shards.array_windows().find(|[one, other]| one.0.number == other.0.number)
    {
        let cause = format!(
            "shard {} of {count} is repeated, in `{one}` and `{other}`",
            shard.number.index
        );
        return Err(Problem::new(cause).fix("give each shard once"));
    }
    if let Some(missing) = (1..=count).find(|&index| {
        shards.get(index as usize - 1).is_none_or(|shard| shard.0.number.index != index)
    }) {
        let cause = format!(
            "shard {missing} of {count} is missing ({} in all)",
            grouped(count - shards.len() as u64)
        );
        return Err(Problem::new(cause)
            .fix(format!("play it with `--shard {missing}/{count}`, and give it too")));
    }
    let mut parts = shards.into_iter().map(|(shard, _)| shard.findings);
    let mut findings = parts.next().expect("there was a first shard");
    parts.try_for_each(|part| findings.join(part))?;
    Ok(findings)
}
