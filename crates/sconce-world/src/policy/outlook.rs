//! What policies see of other rooms: the state as the step began, read once for everyone.

use sconce_rules::{PlayerId, RoomId};
use sconce_scenario::{Action, Aim, Expression, Line, Property, Subject};

use crate::House;

/// What some lines read beyond the player's own room.
#[derive(Default)]
pub(super) struct Needs {
    /// Fields of named players, and figures of groups.
    values: Vec<Expression>,
    /// Targets that are given by name.
    aims: Vec<Aim>,
    /// Properties of opponents, for business. A pick sees its opponent before anyone has acted.
    of_opponents: Vec<Property>,
}

impl Needs {
    /// `None` if there are no lines.
    pub fn of<'a>(lines: impl Iterator<Item = &'a Line>) -> Option<Self> {
        fn add<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) {
            if !list.contains(item) {
                list.push(item.clone());
            }
        }
        let mut needs = None;
        for line in lines {
            let needs: &mut Self = needs.get_or_insert_default();
            if let Some(aim @ (Aim::Player(_) | Aim::OpponentOf(_))) =
                line.action.and_then(Action::target)
            {
                add(&mut needs.aims, &aim);
            }
            let Some(condition) = &line.condition else { continue };
            condition.leaves(&mut |leaf| match leaf {
                Expression::Read(Subject::Player(_), _) | Expression::Aggregate(..) => {
                    add(&mut needs.values, leaf)
                }
                Expression::Read(Subject::Opponent, property)
                    if line.action.is_some_and(Action::is_business) =>
                {
                    add(&mut needs.of_opponents, property);
                }
                _ => {}
            });
        }
        needs
    }
}

/// The answers to some [`Needs`].
pub(super) struct Outlook<'a> {
    needs: &'a Needs,
    values: Vec<f64>,
    aims: Vec<Option<(PlayerId, RoomId)>>,
    /// For each property, its value for every seat's opponent.
    of_opponents: Vec<Vec<f64>>,
}

impl<'a> Outlook<'a> {
    #[inline]
    pub fn new(needs: &'a Needs, house: &House<'_>) -> Self {
        let find = |aim: &Aim| {
            let seat = match *aim {
                Aim::Player(player) => house.seat_of(player),
                Aim::OpponentOf(player) => house.opponent(house.seat_of(player))?,
                Aim::Ranked(_) | Aim::Opponent => return None,
            };
            Some((house.id(seat), house.room(seat)))
        };
        let column =
            |&property| house.seats().map(|seat| house.read_opponent(seat, property)).collect();
        Self {
            needs,
            values: needs.values.iter().map(|leaf| house.value(leaf)).collect(),
            aims: needs.aims.iter().map(find).collect(),
            of_opponents: needs.of_opponents.iter().map(column).collect(),
        }
    }

    pub fn value(&self, leaf: &Expression) -> Option<f64> {
        self.needs.values.iter().position(|needed| needed == leaf).map(|at| self.values[at])
    }

    /// Whom a named target means, and where they were.
    pub fn aim(&self, aim: Aim) -> Option<(PlayerId, RoomId)> {
        self.aims[self.needs.aims.iter().position(|&needed| needed == aim)?]
    }

    pub fn of_opponents(&self, property: Property) -> Option<&[f64]> {
        let at = self.needs.of_opponents.iter().position(|&needed| needed == property)?;
        Some(&self.of_opponents[at])
    }
}
