//! Workers that share no memory give the answer that threads do.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use sconce::api::{Control, Host};
use sconce_lab::{Crew, Finished, Turn};
use serde_json::{Value, json};

use crate::{FIGHT, ask, host};

const WORKERS: usize = 3;

/// The results that have been handed in, by their spread and piece.
type Results = HashMap<(usize, usize), Option<Vec<u8>>>;

#[derive(Debug, Default)]
struct Desk(Mutex<Results>, Condvar);

/// It is dealt every third piece.
#[derive(Debug)]
struct Worker {
    place: usize,
    desk: Arc<Desk>,
    /// Its present spread, and the piece that it has.
    at: Mutex<(usize, usize)>,
}

impl Crew for Worker {
    fn size(&self) -> usize {
        WORKERS
    }

    fn take_turn(&self, pieces: usize, finished: Option<Finished>) -> Turn {
        let (mut at, mut all) = (self.at.lock().unwrap(), self.desk.0.lock().unwrap());
        let (spread, piece) = (at.0, if finished.is_some() { at.1 + WORKERS } else { self.place });
        all.extend(finished.map(|it| (*at, it.result)));
        self.desk.1.notify_all();
        if piece < pieces {
            at.1 = piece;
            return Turn::Play { piece, steps: 0 };
        }
        let is_open = |all: &mut Results| (0..pieces).any(|it| !all.contains_key(&(spread, it)));
        let (all, wait) =
            self.desk.1.wait_timeout_while(all, Duration::from_secs(120), is_open).unwrap();
        assert!(!wait.timed_out(), "the workers are out of step");
        at.0 += 1;
        let results = (0..pieces).map(|piece| all[&(spread, piece)].clone()).collect();
        let time = Duration::from_millis(50 * at.0 as u64);
        Turn::Gather { results, steps: 0, time, is_stopped: false }
    }
}

fn said(host: &Host, job: &str, fields: &Value) -> String {
    let answer = ask(host, job, fields.clone());
    answer.map_or_else(|error| error.to_string(), |it| String::from_utf8(it.json()).unwrap())
}

/// Gives what they all say.
fn assert_agreement(job: &str, fields: Value) -> String {
    let (desk, alone) = (Arc::new(Desk::default()), said(&host().0, job, &fields));
    let work = |place| {
        let (mut host, at) = (host().0, Mutex::default());
        let worker = Worker { place, desk: Arc::clone(&desk), at };
        host.control = Arc::new(Control::default().in_crew(worker));
        let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        assert_eq!(thread.install(|| said(&host, job, &fields)), alone, "{job} {fields}");
    };
    std::thread::scope(|scope| (0..WORKERS).for_each(|it| drop(scope.spawn(move || work(it)))));
    assert!(!desk.0.lock().unwrap().is_empty(), "{job} {fields} shared nothing");
    alone
}

#[test]
fn a_crew_gives_the_answer_of_every_long_job() {
    let (file, proposal) =
        (json!({ "text": FIGHT }), json!({ "text": format!("rules.dice = 2\n{FIGHT}") }));
    let (bonus, many) = (["rules.opening_bonus=0..3"], ["rules.opening_bonus=0..19"]);
    for (job, fields) in [
        (
            "sim",
            json!({ "file": file, "trials": 200, "vary": many, "explain": true, "over_time": true }),
        ),
        ("sim", json!({ "file": file, "target_error": 0.1 })),
        (
            "compare",
            json!({ "files": [file, proposal], "trials": 300, "exploit": true, "budget": 1000 }),
        ),
        ("audit", json!({ "file": file, "budget": 20 })),
        ("exploit", json!({ "file": file, "player": "Bo", "maximize": "lives", "budget": 2000 })),
        ("tune", json!({ "file": file, "trials": 200, "vary": bonus, "maximize": "lives" })),
        ("tune", json!({ "vary": bonus, "target": ["attacker_wins=45%..55%"] })),
        (
            "builds",
            json!({ "file": file, "level": 2, "player": "Bo", "measure": "lives", "trials": 200 }),
        ),
        ("builds", json!({ "level": 1 })),
        ("duel", json!({ "vary": bonus, "trials": 3000, "weights": true })),
        (
            "solve",
            json!({ "file": file, "vary": bonus, "best": "Bo", "free": true, "maximize": "lives" }),
        ),
    ] {
        let answer = assert_agreement(job, fields);
        assert!(answer.starts_with('{'), "{job}: {answer}");
    }
}

#[test]
fn every_worker_finds_the_rule_that_runs_away() {
    let text = "script = 'next 2'\nplayers = { Ann = {}, Bo = {} }\nstats.n = {}\nmeasures.n = 'Ann.n'\n\
                laws.Loop.on = { period_end = ['n += 1'], change.n = ['n += 1'] }";
    let file = json!({ "text": text });
    let study = assert_agreement("sim", json!({ "file": file, "trials": 500 }));
    assert!(study.contains("Loop") && !study.starts_with('{'), "{study}");
    let audit = assert_agreement("audit", json!({ "file": file, "budget": 20 }));
    assert!(audit.contains("pass a limit") && audit.contains("Loop"), "{audit}");
}
