//! The result of `compare`.

mod audits;
mod loopholes;
mod page;

use std::io::{self, Write};

use sconce_lab::compare::{Comparison, Loophole, Opening, Verdict, Version};
use sconce_lab::stats::Interval;
use sconce_scenario::Change;
use serde::Serialize;
use serde_json::Value;

use super::audit::{AuditJson, FindingJson};
use super::exploit::ExploitJson;
use super::sim::data::{self, CellJson};
use super::sweeps::Settings;
use crate::json::{self, Head};
use crate::{Page, Report};

#[derive(Serialize)]
struct ComparisonJson<'a> {
    #[serde(flatten)]
    head: Head,
    cells: Vec<VersionJson<'a>>,
}

#[derive(Serialize)]
struct VersionJson<'a> {
    file: &'a str,
    changes: &'a [Change],
    #[serde(flatten)]
    cell: CellJson<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    exploits: Vec<LoopholeJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    audit: Option<ChangedAuditJson<'a>>,
}

#[derive(Serialize)]
struct ChangedAuditJson<'a> {
    #[serde(flatten)]
    audit: AuditJson<'a>,
    added: Vec<FindingJson<'a>>,
    removed: Vec<FindingJson<'a>>,
}

#[derive(Serialize)]
struct LoopholeJson<'a> {
    #[serde(flatten)]
    exploit: ExploitJson<'a>,
    change: Interval,
    verdict: Opening,
}

fn verdict(comparison: &Comparison, cell: usize, measure: usize) -> Option<Verdict> {
    let mut effects = comparison.effects.iter();
    effects.find(|it| (it.cell, it.measure) == (cell, measure)).map(|effect| effect.verdict)
}

fn version_json(comparison: &Comparison, at: usize) -> VersionJson<'_> {
    let mut cell = CellJson::new(&comparison.findings, at, Settings::new());
    for (measure, json) in cell.measures.values_mut().enumerate() {
        json.verdict = verdict(comparison, at, measure);
    }
    let loopholes = comparison.loopholes.iter().filter(|loophole| loophole.cell == at);
    let exploits = loopholes.map(|Loophole { exploit, change, opening, .. }| LoopholeJson {
        exploit: ExploitJson::new(exploit),
        change: *change,
        verdict: *opening,
    });
    let Version { file, changes, .. } = &comparison.versions[at];
    let audit = audits::changes(comparison, at).map(|changes| {
        let [added, removed] = changes.map(|it| it.into_iter().map(FindingJson::new).collect());
        ChangedAuditJson { audit: AuditJson::new(&comparison.audits[at]), added, removed }
    });
    VersionJson { file, changes, cell, exploits: exploits.collect(), audit }
}

impl Report for Comparison {
    fn page(&self) -> Page {
        page::of(self)
    }

    fn warnings(&self) -> Vec<String> {
        page::warnings(self)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let head = Head::new(self, Some(self.findings.heading.seed), self.is_partial);
        let cells = (0..self.versions.len()).map(|at| version_json(self, at)).collect();
        json::line(out, &ComparisonJson { head, cells })
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        let labels = |cell: usize, measure| {
            let verdict = serde_json::to_value(verdict(self, cell, measure)).unwrap_or_default();
            vec![self.versions[cell].file.as_str().into(), verdict]
        };
        data::rows(&self.findings, vec!["file".to_owned(), "verdict".to_owned()], labels, row);
    }
}
