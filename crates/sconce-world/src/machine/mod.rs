//! What a clause is written against, and the two machines that can carry it out.
//!
//! A clause is generic over a [`Machine`]. On [`Now`] it does each thing at once, which is the
//! interpreter. On `Later` the same clause writes the code that will do it. So a Rust `if` or `for`
//! in a clause is decided by the scenario, and `when` or `repeat` by the game.

mod compiler;
mod control;
mod interpreter;
mod onlookers;
mod routine;
mod rows;
pub mod scratch;
mod thinker;
mod view;

pub use compiler::CallOut;
pub use control::{Body, Variable};
pub use interpreter::{Attendance, Dispatch, Lent};
pub use routine::{Family, Routine};
pub use sconce_rules::number::{Flag, Int, Now, Real};
pub use thinker::{Choices, Sight, Thinker};
pub use view::{Exit, Flow, Machine, View};

/// No player, room or thing.
pub const NOBODY: i32 = -1;
