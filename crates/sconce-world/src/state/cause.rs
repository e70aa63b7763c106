//! What brings changes about.

use std::borrow::Cow;

use sconce_rules::number::{Int, Word};
use sconce_rules::{LawId, OrdinanceId, ProposalId, RoomId, ThingId};
use sconce_scenario::{RuleSource, Scenario, SourceKind, Usable};

/// What brought a change about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// The cost or the effects of using something.
    Use(Usable),
    /// A room's effects.
    Room(RoomId),
    /// The steps of a host or an Ordinance.
    Rule(RuleSource),
    Proposal(ProposalId),
    Combat,
    Kill,
    Rest,
    Sleep,
    Respawn,
    Income,
    LevelUp,
    Spend,
    Buy(ThingId),
    /// A meter has fallen with its maximum (1.8).
    Maximum,
    /// The referee's `set` or `adjust`.
    Referee,
    /// The referee's `do`.
    RefereeStep,
    /// Coming into the game or leaving it.
    Membership,
}

impl Cause {
    /// The low bits of a code say which kind of cause it is, and the rest which thing or room.
    const KIND_BITS: u32 = 5;

    /// Every kind of cause, for the thing or room with this number. The rules come first, in the
    /// order of [`SourceKind`].
    #[inline(always)]
    const fn all(id: u32) -> [Self; 21] {
        use Cause::*;
        [
            Rule(RuleSource::Thing(ThingId(id))),
            Rule(RuleSource::Law(LawId(id))),
            Rule(RuleSource::Room(RoomId(id))),
            Rule(RuleSource::Ordinance(OrdinanceId(id))),
            Use(Usable::Thing(ThingId(id))),
            Use(Usable::Ordinance(OrdinanceId(id))),
            Room(RoomId(id)),
            Proposal(ProposalId(id)),
            Buy(ThingId(id)),
            Combat,
            Kill,
            Rest,
            Sleep,
            Respawn,
            Income,
            LevelUp,
            Spend,
            Maximum,
            Referee,
            RefereeStep,
            Membership,
        ]
    }

    /// It as a number, which clauses pass on without knowing what it is.
    #[inline(always)]
    pub(crate) fn code<W: Word>(self) -> Int<W> {
        let (kind, id) = match self {
            Self::Rule(source) => (source.kind_and_number().0 as u32, source.kind_and_number().1),
            Self::Use(Usable::Thing(id)) => (4, id.0),
            Self::Use(Usable::Ordinance(id)) => (5, id.0),
            Self::Room(id) => (6, id.0),
            Self::Proposal(id) => (7, id.0),
            Self::Buy(id) => (8, id.0),
            Self::Combat => (9, 0),
            Self::Kill => (10, 0),
            Self::Rest => (11, 0),
            Self::Sleep => (12, 0),
            Self::Respawn => (13, 0),
            Self::Income => (14, 0),
            Self::LevelUp => (15, 0),
            Self::Spend => (16, 0),
            Self::Maximum => (17, 0),
            Self::Referee => (18, 0),
            Self::RefereeStep => (19, 0),
            Self::Membership => (20, 0),
        };
        (i64::from(id) << Self::KIND_BITS | i64::from(kind)).into()
    }

    /// The code of a cause like this one, whose room or thing is 0, with another.
    #[inline(always)]
    pub(crate) fn code_in<W: Word>(self, number: Int<W>) -> Int<W> {
        (number << Self::KIND_BITS) + self.code()
    }

    /// The cause with this code, in code that is only ever interpreted.
    pub(crate) fn of<W: Word>(code: Int<W>) -> Self {
        Self::all((code.get() >> Self::KIND_BITS) as u32)
            [code.get() as usize % (1 << Self::KIND_BITS)]
    }

    /// The `source` of the damage that the cause with this code deals: its rule or thing, or `none`.
    #[inline(always)]
    pub(crate) fn source_of<W: Word>(code: Int<W>) -> Int<W> {
        let (kind, id) = (code & ((1 << Self::KIND_BITS) - 1), code >> Self::KIND_BITS);
        let used = kind.is(4).pick(SourceKind::Thing as u32, SourceKind::Ordinance as u32);
        kind.at_most(5).pick(id * 4 + kind.below(4).pick(kind, used), -1)
    }

    /// Its name in events.
    pub fn name(self, scenario: &Scenario) -> Cow<'_, str> {
        let names = &scenario.names;
        match self {
            Self::Use(Usable::Thing(id)) | Self::Rule(RuleSource::Thing(id)) => names.thing(id),
            Self::Use(Usable::Ordinance(id)) | Self::Rule(RuleSource::Ordinance(id)) => {
                names.ordinance(id)
            }
            Self::Rule(RuleSource::Law(id)) => names.law(id),
            Self::Rule(RuleSource::Room(id)) => names.room(id),
            Self::Proposal(id) => names.proposal(id),
            Self::Room(_) => "room".into(),
            Self::Combat => "exchange".into(),
            Self::Kill => "kill".into(),
            Self::Rest => "rest".into(),
            Self::Sleep => "sleep".into(),
            Self::Respawn => "respawn".into(),
            Self::Income => "income".into(),
            Self::LevelUp => "level-up".into(),
            Self::Spend => "spend".into(),
            Self::Buy(_) => "buy".into(),
            Self::Maximum => "maximum".into(),
            Self::Referee | Self::RefereeStep => "referee".into(),
            Self::Membership => "joining or leaving".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use sconce_rules::number::Now;

    use super::*;

    #[test]
    fn a_code_gives_its_cause_back() {
        for cause in Cause::all(7) {
            assert_eq!(Cause::of::<Now>(cause.code()), cause);
        }
    }
}
