//! Shards: runs of a study's trials that are played apart and then merged.

use std::ops::Range;

use rayon::prelude::*;
use sconce_rules::grouped;
use sconce_scenario::Problem;
use sconce_store::{self as store, Format, Kind, format1, format2, format3};
use serde::Serialize;

use super::findings::Findings;
use super::stored::unsound;

/// Shard `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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

#[derive(Clone, Debug)]
pub struct Shard {
    pub number: ShardNumber,
    /// Of the whole study.
    pub trials: u64,
    pub findings: Findings,
}

impl Shard {
    pub fn to_bytes(&self) -> Vec<u8> {
        let (ShardNumber { index, count }, findings) = (self.number, self.findings.stored());
        let stored = format3::Shard { index, count, trials: self.trials, findings };
        store::pack(Kind::Shard, Format::Three, &stored)
    }

    fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let payload = store::open(Kind::Shard, name, bytes)?;
        let (number, trials, findings) = match payload.format {
            Format::One => {
                let format1::Shard { index, count, trials, findings } = payload.decode()?;
                (ShardNumber { index, count }, trials, findings.into())
            }
            Format::Two => {
                let format2::Shard { index, count, trials, findings } = payload.decode()?;
                (ShardNumber { index, count }, trials, findings.into())
            }
            Format::Three => {
                let format3::Shard { index, count, trials, findings } = payload.decode()?;
                (ShardNumber { index, count }, trials, findings)
            }
        };
        let shard =
            Findings::from_stored(findings).map(|findings| Self { number, trials, findings });
        shard.filter(Self::is_sound).ok_or_else(|| unsound(name))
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
    let opened: Vec<_> =
        files.par_iter().map(|(name, bytes)| Shard::from_bytes(name, bytes)).collect();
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
