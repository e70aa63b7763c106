//! The native code of the scenarios that were last played.
//!
//! A study makes a game for each piece of its trials, and those games need not each start by interpreting.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use sconce_machine::{Compiling, Program, Shape};
use sconce_scenario::Scenario;

use crate::machine::{CallOut, Routine};
use crate::plan::{Assumptions, Plan};

const MOST_KEPT: usize = 128;

struct Kept {
    scenario: Weak<Scenario>,
    assumptions: (Assumptions, Compiling),
    shape: Arc<Shape>,
    program: Arc<Program<CallOut>>,
}

/// The program for a plan, which is given that program's own shape.
pub fn of(plan: &mut Plan, compiling: Compiling) -> Arc<Program<CallOut>> {
    static KEPT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());
    let fresh = |plan: &Plan| {
        Arc::new(Program::new(Routine::count(plan), Arc::clone(&plan.shape), compiling))
    };
    let history = &plan.scenario.history;
    if history.amendments > 0 || history.joined > 0 || !history.left.is_empty() {
        return fresh(plan);
    }
    let (scenario, assumptions) = (Arc::downgrade(&plan.scenario), (plan.assumptions(), compiling));
    let mut all = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let is_it = |kept: &&Kept| {
        kept.scenario.ptr_eq(&scenario)
            && kept.assumptions == assumptions
            && kept.shape == plan.shape
    };
    if let Some(kept) = all.iter().find(is_it) {
        plan.shape = Arc::clone(&kept.shape);
        return Arc::clone(&kept.program);
    }
    all.retain(|kept| kept.scenario.strong_count() > 0);
    all.truncate(MOST_KEPT - 1);
    all.push_front(Kept {
        scenario,
        assumptions,
        shape: Arc::clone(&plan.shape),
        program: fresh(plan),
    });
    Arc::clone(&all[0].program)
}
