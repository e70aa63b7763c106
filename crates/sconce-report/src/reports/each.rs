//! `--each`: a row for every cell and trial.

use std::io::{self, Write};
use std::ops::Range;

use sconce_lab::Control;
use sconce_lab::compare::Version;
use sconce_lab::sim::{Findings, Study};
use sconce_scenario::Problems;
use serde_json::Value;

use super::sweeps;
use crate::csv::write_row;
use crate::json::number;

/// The most values that are held at once.
const AT_ONCE: usize = 1 << 20;

pub struct EachTrial<'a> {
    study: &'a Study,
    trials: Range<u64>,
    /// The names of the files, if the cells are those of a comparison.
    versions: &'a [Version],
}

impl<'a> EachTrial<'a> {
    /// Readies `study` to give the rows, before it is played.
    pub fn expect(study: &mut Study) {
        study.keep_values(0..study.heading().measures.len());
    }

    pub fn new(study: &'a Study, findings: &Findings, versions: &'a [Version]) -> Self {
        let first = findings.sampled.first_trial;
        Self { study, trials: first..first + findings.sampled.trials, versions }
    }

    /// True and false are 1 and 0, and a value that does not exist is an empty cell. The outer
    /// error is the study's, which plays again any trials that it could not keep.
    pub fn write(
        &self,
        out: &mut dyn Write,
        control: &Control,
    ) -> Result<io::Result<()>, Problems> {
        let (heading, mut writer) = (self.study.heading(), csv::Writer::from_writer(out));
        let (sweep, width) = (heading.sweep()?, heading.measures.len());
        let file = self.versions.first().map(|_| "file".to_owned());
        let labels = file.into_iter().chain(sweeps::keys(&sweep)).chain(["trial".to_owned()]);
        let names = headings(labels.collect(), &heading.measures).into_iter().map(Value::from);
        let mut written = write_row(&mut writer, &names.collect::<Vec<_>>());
        let step = AT_ONCE.div_ceil(width.max(1));
        for cell in 0..self.study.cells() {
            let file = self.versions.get(cell).map(|version| version.file.as_str().into());
            let labels: Vec<Value> = file.into_iter().chain(sweeps::values(&sweep, cell)).collect();
            for first in self.trials.clone().step_by(step) {
                if written.is_err() {
                    return Ok(written);
                }
                let run = first..self.trials.end.min(first + step as u64);
                let values = self.study.values(cell, run.clone(), control)?;
                written = run.enumerate().try_for_each(|(at, trial)| {
                    let own = values[at * width..][..width].iter().map(|&value| number(value));
                    let own: Vec<Value> = [trial.into()].into_iter().chain(own).collect();
                    write_row(&mut writer, labels.iter().chain(&own))
                });
            }
        }
        Ok(written.and_then(|()| writer.flush()))
    }
}

/// A measure that is called what one of the `labels` is goes by its whole key, like `measures.trial`.
fn headings(labels: Vec<String>, measures: &[(String, bool)]) -> Vec<String> {
    let is_taken = |name: &String| labels.contains(name) || measures.iter().any(|it| it.0 == *name);
    let heading = |(name, _): &(String, bool)| {
        let mut heading = name.clone();
        while labels.contains(name) && is_taken(&heading) {
            heading.insert_str(0, "measures.");
        }
        heading
    };
    labels.iter().cloned().chain(measures.iter().map(heading)).collect()
}
