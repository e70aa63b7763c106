//! The result of `sim` and of `merge`.

pub(super) mod data;
pub(super) mod over_time;
mod page;

use std::io::{self, Write};

use sconce_lab::sim::{Findings, ShardNumber};
use sconce_scenario::{Problem, Sweep};
use serde::Serialize;
use serde_json::Value;

use super::{sweeps, warnings};
use crate::json::{self, Head, Items};
use crate::{Page, Report};
use data::CellJson;

pub struct SimReport {
    findings: Findings,
    sweep: Sweep,
    pub is_partial: bool,
    pub shard: Option<ShardNumber>,
}

#[derive(Serialize)]
struct StudyJson<Cells> {
    #[serde(flatten)]
    head: Head,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<ShardNumber>,
    cells: Cells,
}

impl SimReport {
    pub fn of(findings: Findings) -> Result<Self, Problem> {
        Ok(Self { sweep: findings.heading.sweep()?, findings, is_partial: false, shard: None })
    }
}

impl Report for SimReport {
    fn page(&self) -> Page {
        Page { warnings: self.warnings(), ..page::of(&self.findings, &self.sweep) }
    }

    fn warnings(&self) -> Vec<String> {
        let shard = self.shard.map(|ShardNumber { index, count }| {
            format!("This is shard {index} of {count} alone. `sconce merge` joins them.")
        });
        let partial = warnings::of_partial(self.is_partial).into_iter();
        partial.chain(shard).chain(warnings::of_findings(&self.findings)).collect()
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let cell = |at| CellJson::new(&self.findings, at, sweeps::settings(&self.sweep, at));
        let cells = Items(|| (0..self.findings.sampled.cells.len()).map(cell));
        let head = Head::new(self, Some(self.findings.heading.seed), self.is_partial);
        json::line(out, &StudyJson { head, shard: self.shard, cells })
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        let labels = |cell, _| sweeps::values(&self.sweep, cell);
        data::rows(&self.findings, sweeps::keys(&self.sweep).collect(), labels, row);
    }
}
