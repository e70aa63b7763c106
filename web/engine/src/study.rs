//! A `sim` or `compare` whose trials are shared among workers.
//!
//! Every worker plans the same request. One of them also joins the parts, and since totals merge
//! exactly, its report is the one that a single thread would give.

use sconce::api::{Answer, Control, Request, Status};
use sconce_lab::Goal;
use sconce_lab::compare::{Files, Probe};
use sconce_lab::sim::{self, Findings};
use sconce_report::SimReport;
use sconce_scenario::Problem;
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::host::Hearing;
use crate::sequel::Sequel;
use crate::{Folder, reply, request};

enum Plan {
    Sim(Box<sim::Study>),
    Compare(Box<Files>, Option<Probe>),
}

impl Plan {
    fn study(&self) -> &sim::Study {
        match self {
            Self::Sim(study) => study,
            Self::Compare(files, _) => &files.study,
        }
    }
}

#[wasm_bindgen]
pub struct Study {
    request: Request,
    hearing: Hearing,
    plan: Plan,
    goal: Goal,
    findings: Findings,
}

/// Counts of trials are `f64`, which holds them exactly and is a plain number in JavaScript.
#[wasm_bindgen]
impl Study {
    #[wasm_bindgen(constructor)]
    pub fn new(folder: &Folder, job: &str, fields: &str) -> Result<Self, Failure> {
        let (request, hearing) = (request(job, fields)?, Hearing::new(&folder.0, false));
        let (plan, goal) = match &request {
            Request::Sim(sim) => {
                let (study, goal) = sim.plan(&hearing.host)?;
                (Plan::Sim(study.into()), goal)
            }
            Request::Compare(compare) => {
                let (files, goal, probe) = compare.plan(&hearing.host)?;
                (Plan::Compare(files.into(), probe), goal)
            }
            _ => return Err(Problem::new(format!("`{job}` is not a study")).into()),
        };
        let findings = plan.study().blank(1, 0..plan.study().cells());
        Ok(Self { request, hearing, plan, goal, findings })
    }

    /// How many trials to have joined before asking again, or none if the goal is met.
    pub fn mark(&self) -> Result<Option<f64>, Failure> {
        Ok(self.findings.next_mark(self.goal)?.map(|mark| mark as f64))
    }

    /// Plays the `count` trials that follow the first `after`.
    pub fn play(&self, after: f64, count: f64) -> Result<Vec<u8>, Failure> {
        let trials = after as u64 + 1..(after + count) as u64 + 1;
        Ok(self.plan.study().play(trials, &self.hearing.host.control)?.to_bytes())
    }

    /// Adds the next trials.
    pub fn join(&mut self, part: &[u8]) -> Result<(), Failure> {
        Ok(self.findings.join(Findings::from_bytes(part)?)?)
    }

    /// The reply for the trials so far. The last one of a comparison includes its search and its audits.
    pub fn reply(&self, is_partial: bool) -> Result<String, Failure> {
        let status = if is_partial { Status::Interrupted } else { Status::Done };
        let findings = self.findings.clone();
        let mut sequel = Sequel::default();
        let answer = match &self.plan {
            Plan::Sim(_) => {
                let mut report = SimReport::of(findings)?;
                report.is_partial = is_partial;
                Answer::new(report, status).into_any()
            }
            Plan::Compare(files, probe) => {
                let goal = Goal::Trials(findings.sampled.trials);
                let probe = probe.as_ref().filter(|_| !is_partial);
                // A partial report must be quick, so it gets no time to look for unfired rules.
                let stopped = Control::default();
                stopped.stop();
                let control = if is_partial { &stopped } else { &self.hearing.host.control };
                let mut report = files.compare_from(findings, goal, probe, control)?;
                report.is_partial = is_partial;
                if !is_partial {
                    if let Request::Compare(compare) = &self.request {
                        compare.add_audits(files, &mut report, &self.hearing.host)?;
                    }
                    sequel = Sequel::of_comparison(&report, &files.study)?;
                }
                Answer::new(report, status).into_any()
            }
        };
        Ok(reply::json(&answer, &self.request, &self.hearing, &sequel))
    }
}
