//! Rules as data: the meaning of expressions and of steps, and when each host's rules run.

mod blocks;
pub mod evaluate;
pub mod frame;
pub mod gathered;
mod goods;
pub mod hosts;
pub mod kept;
pub mod lists;
mod operands;
mod rolls;
mod searches;
pub mod sets;
mod steps;
mod summary;
mod writes;
