//! The arithmetic of the game: quantities, settings, traits, dice and one exchange.
//!
//! There is no ECS and no I/O here, so the world, the solver and the kernel all share it.
//! Clause numbers are those of `docs/rules.md`.
//!
//! This crate is a part of `sconce`, not a public API.

pub mod combat;
pub mod limits;
pub mod luck;
mod meter;
mod quantity;
mod refusal;
mod settings;
mod traits;
mod words;

pub use meter::{Meter, effective};
pub use quantity::{Halves, Tenths, grouped};
pub use refusal::{Bars, Refusal};
pub use settings::{Death, Settings, StandDownLasts};
pub use traits::{Attribute, Permit, Permits, Traits};
pub use words::Keyword;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A player's number, in the order of the file. Luck is keyed on it.
    PlayerId,
    RoomId,
    /// A type of Ability or a kind of Talisman.
    ThingId,
    OrdinanceId,
    ProposalId,
    PolicyId,
}
