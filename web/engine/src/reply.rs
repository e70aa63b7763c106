//! An answer in every form that the page shows or offers to download.

use sconce::api::{Answer, Request};
use sconce_scenario::{Override, Sweep};
use serde_json::json;

use crate::host::Heard;
use crate::sequel::Sequel;

/// As many as a report's tables show.
const MOST_CELLS: usize = 500;

pub fn json(answer: &Answer, request: &Request, heard: &Heard, sequel: &Sequel) -> String {
    let mut csv = Vec::new();
    sconce_report::csv::write(&mut csv, &answer.report).expect("memory can be written");
    let reply = json!({
        "status": answer.status,
        "html": answer.html(&request.command()),
        "json": String::from_utf8_lossy(&answer.json()),
        "csv": String::from_utf8_lossy(&csv),
        "remarks": heard.remarks,
        "faults": answer.faults.iter().flat_map(|it| it.diagnostics()).collect::<Vec<_>>(),
        "game": heard.scenes,
        "sequel": sequel,
        "cells": cells(request),
    });
    reply.to_string()
}

/// For each first cell of a study, the `--set` flags that play it.
fn cells(request: &Request) -> Vec<Vec<String>> {
    let Request::Sim(sim) = request else { return Vec::new() };
    let sweep = Sweep::parse(&sim.vary).unwrap_or_default();
    let flag = |set: &Override| format!("{}={}", set.key(), set.to_toml());
    let cell = |cell| sweep.settings(cell).iter().map(flag).collect();
    (0..sweep.cells().min(MOST_CELLS)).map(cell).collect()
}
