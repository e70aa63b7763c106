//! How clauses reach the searching players, who lie above them.

use sconce_rules::number::{Int, Now};
use sconce_scenario::Action;

use super::view::View;
use crate::state::{Decision, Stage};

#[derive(Clone, Copy)]
pub struct Thinker {
    pub begin_stage: fn(&View<Now>, Stage),
    pub observe: fn(&View<Now>, Sight),
    /// Gives a place among the choices, where that after the last is to pass. Without one, a lot is drawn.
    pub decide: fn(&View<Now>, Choices) -> Option<usize>,
    /// The seed that the draw with this key has in place of the game's, in a deed that is played again.
    pub redraw: fn(u64) -> Option<u64>,
}

#[derive(Clone, Copy)]
pub enum Sight {
    /// Who takes it, and its object, its amount and where its arguments are.
    Action(Int<Now>, Action<(), ()>, [Int<Now>; 3]),
    /// Who alone is told, and a digest of what.
    Words(Option<Int<Now>>, u64),
}

/// So many picks, which lie on the stack of what is found.
#[derive(Clone, Copy)]
pub struct Choices {
    pub kind: Decision,
    pub seat: Int<Now>,
    pub start: i64,
    pub count: usize,
    pub may_pass: bool,
}
