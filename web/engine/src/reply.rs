//! An answer in every form that the page shows or offers to download.

use sconce::api::{Answer, Request};
use serde_json::json;

use crate::host::Hearing;

pub fn json(answer: &Answer, request: &Request, hearing: &Hearing) -> String {
    let (heard, mut csv) = (hearing.heard(), Vec::new());
    sconce_report::csv::write(&mut csv, &answer.report).expect("memory can be written");
    let reply = json!({
        "status": answer.status,
        "html": answer.html(&request.command()),
        "json": String::from_utf8_lossy(&answer.json()),
        "csv": String::from_utf8_lossy(&csv),
        "remarks": heard.remarks,
        "faults": answer.faults.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "game": heard.scenes,
    });
    reply.to_string()
}
