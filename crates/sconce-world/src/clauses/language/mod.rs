//! Rules as data: the meaning of expressions and of steps, and when each host's rules run.

pub mod evaluate;
pub mod frame;
mod goods;
pub mod hosts;
pub mod kept;
pub mod lists;
mod operands;
mod sets;
mod steps;
mod summary;
