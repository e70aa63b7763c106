//! A job that is stopped answers with what it has.

use std::sync::Arc;

use sconce::api::{Control, Status};
use serde_json::{Value, json};

use crate::{FIGHT, ask, host, json_of};

/// The JSON of a job that is stopped once it has made so many `STEPS`.
fn stopped<const STEPS: u64>(job: &str, fields: Value) -> Value {
    let watch = |control: &Control| _ = control.progress().0 >= STEPS && control.stop();
    let mut host = host().0;
    host.control = Arc::new(Control::default().watched_by(watch));
    let answer = ask(&host, job, fields).unwrap();
    assert_eq!((answer.status, answer.faults.len()), (Status::Interrupted, 0));
    serde_json::from_slice(&answer.json()).unwrap()
}

#[test]
fn a_search_keeps_its_best_policy() {
    let text = "script = 'next 3'\nplayers.Ann = {}\nordinances.Dig.user.points = 2";
    let fields = json!({ "file": { "text": text }, "player": "Ann", "maximize": "Ann.points", "budget": 100_000 });
    let found = stopped::<20_000>("exploit", fields);
    assert_eq!((&found["partial"], &found["found"]), (&json!(true), &json!(true)), "{found}");
    assert!(found["policy"].to_string().contains("Dig"), "{found}");
}

#[test]
fn tuning_keeps_the_best_amendment_that_was_tried() {
    let vary = ["players.Bo.strength=5..40"];
    let fields =
        json!({ "file": { "text": FIGHT }, "vary": vary, "maximize": "lives", "trials": 2000 });
    let sampled = stopped::<7_000>("tune", fields);
    assert_eq!((&sampled["partial"], &sampled["found"]), (&json!(true), &json!(false)));
    // It has tried 6, 5 and 7, and may have finished 8.
    let strength = sampled["settings"]["players.Bo.strength"].as_u64();
    assert!(matches!(strength, Some(7 | 8)), "{sampled}");

    let exact = stopped::<20>(
        "tune",
        json!({ "vary": ["attacker.health=15..30:0.5", "attacker.strength=5..8"], "maximize": "attacker_wins" }),
    );
    let [before, after] =
        ["before", "after"].map(|it| exact["figures"]["attacker_wins"][it]["estimate"].as_f64());
    assert!(exact["partial"] == true && after > before, "{exact}");
}

#[test]
fn builds_are_ranked_on_the_trials_so_far() {
    let mut fields = json!({ "file": { "text": FIGHT }, "level": 1, "player": "Bo", "measure": "lives", "trials": 1_000_000 });
    let ranked = stopped::<100_000>("builds", fields.clone());
    fields["trials"] = ranked["trials"].clone();
    assert_eq!(ranked["partial"], true);
    assert_eq!(ranked["builds"], json_of(&host().0, "builds", fields)["builds"]);
}

#[test]
fn a_sweep_keeps_the_cells_that_were_solved() {
    let text = "script = 'next 1'\nplayers.Ann = {}\nmeasures.rich = 'Ann.points'";
    let fields = json!({ "file": { "text": text }, "vary": ["script='next 1','next 500'"] });
    let solved = stopped::<50>("solve", fields);
    assert_eq!((&solved["partial"], solved["cells"].as_array().unwrap().len()), (&json!(true), 1));
}
