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
pub mod number;
mod quantity;
mod refusal;
mod settings;
mod traits;
mod words;

pub use meter::{Meter, effective};
pub use quantity::{Halves, Tenths, grouped};
pub use refusal::{Refusal, Refusals};
pub use settings::{Death, Settings, StandDownLasts, TurnOrder, Turns};
pub use traits::{Attribute, Permit, Permits, Trait, Traits};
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
    /// A type of Ability, a kind of Talisman or a status.
    ThingId,
    OrdinanceId,
    ProposalId,
    PolicyId,
    LawId,
    StatId,
    PileId,
    /// The value of a setting that is a formula.
    FormulaId,
}

impl PlayerId {
    /// Stands for the game itself, which makes the rolls of steps that have no `self`.
    pub const GAME: Self = Self((1 << 25) - 1);
    const LOTS: u32 = 1 << 25;

    /// The number under which this player's forced lots wait, apart from their forced rolls.
    #[must_use]
    pub fn lots(self) -> Self {
        Self(self.0 | Self::LOTS)
    }

    /// The player whose forced lots wait under this number, if it is such a number.
    pub fn drawer(self) -> Option<Self> {
        (self.0 & Self::LOTS != 0).then_some(Self(self.0 & !Self::LOTS))
    }
}
