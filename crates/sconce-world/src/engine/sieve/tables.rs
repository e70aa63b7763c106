//! Which lines of a policy might apply, for each value of one thing about a player.

use sconce_rules::ThingId;
use sconce_scenario::*;

use crate::state::Modifiers;

/// A bit for each line. The last stands for all the lines from there on.
pub type Lines = u16;
pub const LAST: usize = Lines::BITS as usize - 1;
/// The entries of a table. Its last is for every greater value too.
pub const LONGEST: usize = 256;

/// What a table is looked up by.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    /// Three flags: awake, In Combat, and perhaps free to do anything In Combat.
    Stance,
    /// Two flags: has the points for a Level, and has room for an Ability.
    Growth,
    /// One flag: keeps an Ordinance up.
    Activity,
    KindOfRoom,
    /// The bits of `Modifiers::holds`.
    Holds,
    Gauge(Gauge),
}

impl Key {
    pub fn all() -> impl Iterator<Item = Self> {
        let gauges = <Gauge as sconce_rules::Keyword>::ALL.iter().copied().map(Self::Gauge);
        [Self::Stance, Self::Growth, Self::Activity, Self::KindOfRoom, Self::Holds]
            .into_iter()
            .chain(gauges)
    }

    /// How many entries a table for these lines needs.
    fn entries(self, scenario: &Scenario, lines: &[Line]) -> usize {
        let Self::Gauge(gauge) = self else {
            return match self {
                Self::Stance => 8,
                Self::Activity => 2,
                Self::Growth => 4,
                Self::Holds => {
                    1 << (scenario.things.len() - scenario.ability_count as usize).min(8)
                }
                _ => scenario.rooms.kinds.len().min(LONGEST),
            };
        };
        let reads = |part: &Expression| matches!(*part, Expression::ReadOwn(Property::Field(field)) if field == field_of(gauge));
        let mut parts: Vec<_> = lines
            .iter()
            .filter_map(|line| line.condition.as_ref())
            .filter(|it| it.any(&reads))
            .collect();
        let mut entries = 1.0_f64;
        while let Some(part) = parts.pop() {
            match part {
                Expression::Constant(bound) => {
                    entries = entries.max(bound * gauge.parts() as f64 + 2.0)
                }
                _ => parts.extend(part.parts()),
            }
        }
        (entries as usize).min(LONGEST)
    }
}

fn field_of(gauge: Gauge) -> Field {
    [Field::Health, Field::Calm, Field::Alertness, Field::Points, Field::Macks][gauge as usize]
}

/// The parts of a line's condition that must still be worked out where the tables leave the line.
/// That line is one of these `lines`, and comes before the [`LAST`].
pub fn unsettled(scenario: &Scenario, lines: &[Line], condition: &Expression) -> Vec<Expression> {
    if let Expression::Binary(Operator::And, sides) = condition {
        return sides.iter().flat_map(|side| unsettled(scenario, lines, side)).collect();
    }
    let settles = |key| entries(scenario, key, lines).all(|known| known.truth(condition).is_some());
    if Key::all().any(settles) { Vec::new() } else { vec![condition.clone()] }
}

fn entries<'a>(
    scenario: &'a Scenario,
    key: Key,
    lines: &[Line],
) -> impl Iterator<Item = Known<'a>> + use<'a> {
    let entries = key.entries(scenario, lines);
    (0..entries).map(move |value| Known { scenario, key, value, is_last: value + 1 == entries })
}

pub fn table(scenario: &Scenario, key: Key, lines: &[Line]) -> [Lines; LONGEST] {
    let mut table = [0; LONGEST];
    for known in entries(scenario, key, lines) {
        let bit = |(at, line)| {
            Lines::from(if at == LAST { known.is_able(line) } else { known.allows(line) }) << at
        };
        let end = if known.is_last { LONGEST } else { known.value + 1 };
        table[known.value..end].fill(lines.iter().take(LAST + 1).enumerate().map(bit).sum());
    }
    table
}

/// What one entry of a table knows of a player.
struct Known<'a> {
    scenario: &'a Scenario,
    key: Key,
    value: usize,
    is_last: bool,
}

impl Known<'_> {
    fn flag(&self, bit: usize) -> bool {
        self.value >> bit & 1 == 1
    }

    fn room(&self) -> Option<&RoomKind> {
        let is_one_kind = self.value + 1 < LONGEST;
        (self.key == Key::KindOfRoom && is_one_kind).then(|| &self.scenario.rooms.kinds[self.value])
    }

    fn holds(&self, thing: ThingId) -> Option<bool> {
        let bit = Modifiers::bit_of(thing, self.scenario).filter(|_| self.key == Key::Holds)?;
        Some(self.value & usize::from(bit) != 0)
    }

    /// Only business is done by those who are not awake.
    fn is_able(&self, line: &Line) -> bool {
        self.key != Key::Stance
            || self.flag(0)
            || line.action.is_some_and(|action| action.verb().is_business())
    }

    fn allows(&self, line: &Line) -> bool {
        self.is_able(line)
            && line.action.is_none_or(|action| self.allows_action(action, &line.aim))
            && line.condition.as_ref().is_none_or(|condition| self.truth(condition) != Some(false))
    }

    fn allows_action(&self, action: Action<(), ()>, aim: &Aim) -> bool {
        let (scenario, is_tied) = (self.scenario, self.flag(1) && !self.flag(2));
        match (self.key, action, aim) {
            (Key::Stance, Action::Attack(()) | Action::Move(()) | Action::Sleep, _) => !is_tied,
            (Key::Stance, Action::Use(usable, ..), _) => {
                !is_tied || scenario.procedure(usable).in_combat
            }
            (Key::Stance, Action::StandDown, _) => self.flag(1),
            (Key::Activity, Action::Stop, _) => self.flag(0),
            (Key::Growth, Action::LevelUp, _) => self.flag(0),
            (Key::Growth, Action::Create(_), _) => self.flag(1),
            (_, Action::Use(Usable::Thing(thing), ..), _) => self.holds(thing) != Some(false),
            (_, Action::Use(Usable::Ordinance(id), ..), _) => {
                let rooms = &scenario.ordinances[id.index()].rooms;
                self.room()
                    .is_none_or(|kind| kind.rooms.start < rooms.end && rooms.start < kind.rooms.end)
            }
            (_, Action::Move(()), &Aim::Named(Expression::Constant(to))) => {
                self.room().is_none_or(|kind| {
                    let to = sconce_rules::RoomId(to as u32);
                    let opens = |id: &sconce_rules::OrdinanceId| {
                        scenario.ordinances[id.index()].opens == Some(to)
                    };
                    kind.lists_exit(to)
                        || (kind.rooms.len() > 1 && kind.rooms.contains(&to.0))
                        || kind.openers.iter().any(opens)
                })
            }
            _ => true,
        }
    }

    /// Whether a condition holds, if that can be told.
    fn truth(&self, condition: &Expression) -> Option<bool> {
        use Operator::*;
        match condition {
            Expression::Unary(Function::Not, inner) => self.truth(inner).map(|truth| !truth),
            Expression::Binary(operator @ (And | Or), sides) => {
                let (decisive, sides) =
                    (*operator == Or, sides.each_ref().map(|side| self.truth(side)));
                if sides.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    sides[0].and(sides[1])
                }
            }
            Expression::Binary(
                operator @ (Equal | Unequal | AtMost | AtLeast | Less | More),
                sides,
            ) => {
                let ([least, most], [other_least, other_most]) =
                    (self.range(&sides[0])?, self.range(&sides[1])?);
                // Over two ranges, a comparison is settled if it is the same at the two extremes, and
                // for equality if the ranges do not meet in between.
                let ends = [operator.apply(least, other_most), operator.apply(most, other_least)];
                let may_meet =
                    Less.apply(least, other_most) == 1.0 && More.apply(most, other_least) == 1.0;
                (ends[0] == ends[1] && !(may_meet && matches!(operator, Equal | Unequal)))
                    .then_some(ends[0] == 1.0)
            }
            _ => self
                .range(condition)
                .filter(|range| range[0] == range[1])
                .map(|range| range[0] == 1.0),
        }
    }

    /// The least and the greatest that a value can be.
    fn range(&self, value: &Expression) -> Option<[f64; 2]> {
        const HUGE: f64 = 1e300;
        match (value, self.key) {
            (&Expression::Constant(value), _) => Some([value; 2]).filter(|_| value.is_finite()),
            (Expression::Owns(owns), _) => match **owns {
                (Holder::Player(Expression::Own), Expression::Constant(thing)) if thing >= 0.0 => {
                    self.holds(ThingId(thing as u32))
                        .map(|holds| if holds { [1.0, HUGE] } else { [0.0; 2] })
                }
                _ => None,
            },
            (&Expression::ReadOwn(Property::Field(field)), key) => match (field, key) {
                (Field::InCombat, Key::Stance) => Some([self.flag(1).into(); 2]),
                (Field::Activity, Key::Activity) => {
                    Some(if self.flag(0) { [0.0, HUGE] } else { [NONE; 2] })
                }
                (Field::Room, _) => {
                    self.room().map(|kind| [kind.rooms.start, kind.rooms.end - 1].map(f64::from))
                }
                (_, Key::Gauge(gauge)) if field == field_of(gauge) => {
                    let least = self.value as f64 / gauge.parts() as f64;
                    Some([least, if self.is_last { HUGE } else { least }])
                }
                _ => None,
            },
            _ => None,
        }
    }
}
