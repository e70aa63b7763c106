//! Monte Carlo over a scenario, in every cell of a sweep.

mod accounts;
mod checkpoint;
mod findings;
mod heading;
mod measured;
mod parts;
mod recall;
mod shards;
mod stored;
mod study;
mod timeline;
pub(crate) mod trials;

pub use accounts::{Accounts, GAUGES, Group};
pub use checkpoint::Checkpoint;
pub use findings::Findings;
pub use heading::{Heading, find_measure};
pub use measured::{Cell, Measured};
pub use shards::{Shard, ShardNumber, merge};
pub use study::{Show, Study};
pub use timeline::Timeline;
