//! Rules out most lines of a policy with a few lookups, before any is tried.
//!
//! For each thing about a player, such as their Health or their room, a table gives the lines that
//! might apply with each value. A line that is left is still tried in full, so a table may only err
//! by leaving too much.

use sconce_rules::{Permits, PolicyId, ThingId};
use sconce_scenario::*;

use crate::clauses::levels;
use crate::clauses::reach::Plan;
use crate::state::*;

/// A bit for each line. The last stands for all the lines from there on.
pub type Lines = u32;
const LAST: usize = Lines::BITS as usize - 1;
/// No table has more entries. Its last is for every greater value too.
const LONGEST: usize = 256;

/// What a table is looked up by.
#[derive(Clone, Copy, PartialEq)]
enum Key {
    /// Four flags: awake, In Combat, keeping an Ordinance up, and free to do anything In Combat.
    Stance,
    /// Two flags: can go up a Level, and has room for an Ability.
    Growth,
    KindOfRoom,
    /// [`Modifiers::holds`].
    Holds,
    Gauge(Gauge),
}

const KEYS: [Key; 9] = [
    Key::Stance,
    Key::Growth,
    Key::KindOfRoom,
    Key::Holds,
    Key::Gauge(Gauge::Health),
    Key::Gauge(Gauge::Calm),
    Key::Gauge(Gauge::Alertness),
    Key::Gauge(Gauge::Points),
    Key::Gauge(Gauge::Macks),
];

impl Key {
    #[inline(always)]
    fn of(self, game: &View<impl ReadsAll>, seat: Seat) -> usize {
        let flags =
            |flags: [bool; 4]| flags.iter().rfold(0, |sum, &flag| 2 * sum + usize::from(flag));
        let modifiers = || game.get::<Modifiers>(seat);
        match self {
            Self::Stance => flags([
                game.get::<Vitals>(seat).condition == Condition::Awake,
                game.get::<Link>(seat).exists(),
                game.get::<Activity>(seat).0.is_some(),
                (modifiers().permits != Permits::default()) | game.settings().reattack,
            ]),
            Self::Growth => {
                let has_slot = modifiers().abilities < game.get::<Character>(seat).level;
                flags([levels::refusals_to_level_up(game, seat).is_empty(), has_slot, false, false])
            }
            Self::KindOfRoom => game.scenario.rooms.kind_number(game.room(seat)) as usize,
            Self::Holds => modifiers().holds.into(),
            Self::Gauge(gauge) => {
                crate::clauses::gauges::value(game, seat, gauge).min(LONGEST as i64) as usize
            }
        }
    }

    /// How many entries a table for these lines needs.
    fn entries(self, scenario: &Scenario, lines: &[Line]) -> usize {
        let Self::Gauge(gauge) = self else {
            return match self {
                Self::Stance => 16,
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

/// The tables of every policy, for its business or for its picks.
pub struct Sieve {
    /// By policy, and last for players without one.
    tables: Vec<[Box<[Lines]>; KEYS.len()]>,
    /// Whether a key rules anything out. If not, its component need not be read.
    is_used: [bool; KEYS.len()],
}

impl Sieve {
    pub fn new(scenario: &Scenario, plan: &Plan, lines_of: fn(&Policy) -> &[Line]) -> Self {
        let followed =
            scenario.policies.iter().zip(0..).map(|(policy, id)| {
                if plan.follows(PolicyId(id)) { lines_of(policy) } else { &[] }
            });
        let tables: Vec<_> = followed
            .chain([&[][..]])
            .map(|lines| KEYS.map(|key| table(scenario, key, lines)))
            .collect();
        let is_used =
            std::array::from_fn(|at| at == 0 || tables.iter().any(|tables| tables[at].len() > 1));
        Self { tables, is_used }
    }

    /// The lines of a player's policy that might apply now.
    #[inline(always)]
    pub fn lines(&self, game: &View<impl ReadsAll>, seat: Seat) -> Lines {
        let tables =
            &self.tables[game.get::<Identity>(seat).policy.index().min(self.tables.len() - 1)];
        // Written out, so that each lookup is compiled for its own key.
        macro_rules! all {
            ($($at:literal)*) => {
                Lines::MAX $(& if self.is_used[$at] { look_up(&tables[$at], KEYS[$at].of(game, seat)) } else { Lines::MAX })*
            };
        }
        all!(0 1 2 3 4 5 6 7 8)
    }
}

#[inline(always)]
fn look_up(table: &[Lines], value: usize) -> Lines {
    table[value.min(table.len() - 1)]
}

/// The `lines` that have a bit in `kept`.
#[inline(always)]
pub fn kept(lines: &[Line], mut kept: Lines) -> impl Iterator<Item = &Line> {
    let mut beyond = 0;
    std::iter::from_fn(move || {
        let at = (kept != 0).then(|| kept.trailing_zeros() as usize + beyond)?;
        if at < LAST {
            kept &= kept - 1
        } else {
            beyond += 1
        }
        lines.get(at)
    })
}

fn table(scenario: &Scenario, key: Key, lines: &[Line]) -> Box<[Lines]> {
    let entries = if lines.is_empty() { 1 } else { key.entries(scenario, lines) };
    let entry = |value| {
        let known = Known { scenario, key, value, is_last: value + 1 == entries };
        let bit = |(at, line)| Lines::from(at == LAST || known.allows(line)) << at;
        lines.iter().take(LAST + 1).enumerate().map(bit).sum()
    };
    let mut table: Vec<Lines> = (0..entries).map(entry).collect();
    while table.len() > 1 && table[table.len() - 1] == table[table.len() - 2] {
        table.pop();
    }
    table.into()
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
        let bit = thing.index().checked_sub(self.scenario.ability_count as usize)?;
        (self.key == Key::Holds && bit < 8).then(|| self.flag(bit))
    }

    fn allows(&self, line: &Line) -> bool {
        let is_business = line.action.is_some_and(|action| action.verb().is_business());
        (is_business || self.key != Key::Stance || self.flag(0))
            && line.action.is_none_or(|action| self.allows_action(action, &line.aim))
            && line.condition.as_ref().is_none_or(|condition| self.truth(condition) != Some(false))
    }

    fn allows_action(&self, action: Action<(), ()>, aim: &Aim) -> bool {
        let (scenario, is_tied) = (self.scenario, self.flag(1) && !self.flag(3));
        match (self.key, action, aim) {
            (Key::Stance, Action::Attack(()) | Action::Move(()) | Action::Sleep, _) => !is_tied,
            (Key::Stance, Action::Use(usable, ..), _) => {
                !is_tied || scenario.procedure(usable).in_combat
            }
            (Key::Stance, Action::StandDown, _) => self.flag(1),
            (Key::Stance, Action::Stop, _) => self.flag(2),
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
                (Field::Activity, Key::Stance) => {
                    Some(if self.flag(2) { [0.0, HUGE] } else { [NONE; 2] })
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
