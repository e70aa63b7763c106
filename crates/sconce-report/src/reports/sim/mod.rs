//! The result of `sim` and of `merge`.

mod data;
mod page;

use std::io::{self, Write};

use sconce_lab::sim::{Findings, ShardNumber};
use sconce_scenario::{Problem, Sweep};
use serde_json::Value;

use crate::{Page, Report};

pub struct SimReport {
    findings: Findings,
    sweep: Sweep,
    pub is_partial: bool,
    pub shard: Option<ShardNumber>,
}

impl SimReport {
    pub fn of(findings: Findings) -> Result<Self, Problem> {
        Ok(Self { sweep: findings.heading.sweep()?, findings, is_partial: false, shard: None })
    }
}

impl Report for SimReport {
    fn page(&self) -> Page {
        page::of(self)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        data::json(self, out)
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        data::rows(self, row);
    }
}
