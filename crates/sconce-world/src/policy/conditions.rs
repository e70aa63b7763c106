//! Evaluates a condition for many players at once, a column of values at a time.

use sconce_scenario::{Expression, Field, Operator, Property, Subject};

use super::outlook::Outlook;
use crate::House;
use crate::house::{Seat, keep, refill};

const HEALTH: Property = Property::Field(Field::Health);

/// The players for whom a condition is tested.
pub(super) struct Testees<'a> {
    pub house: &'a House<'a>,
    pub outlook: &'a Outlook<'a>,
    pub seats: &'a [Seat],
    /// Each one's target, if the condition reads it.
    pub targets: &'a [Seat],
}

/// One column for each level of an expression.
#[derive(Default)]
pub(super) struct Evaluator {
    columns: Vec<Vec<f64>>,
}

/// Repeats `$body` for each listed case, so that its loop is compiled knowing the case.
macro_rules! for_each_case {
    ($value:ident in $kind:ident[$($case:ident),*] $body:block) => {
        match $value {
            $($kind::$case => {
                let $value = $kind::$case;
                $body
            })*
            _ => $body,
        }
    };
}

impl Evaluator {
    /// Whether the condition holds for each of the testees, in their order.
    pub fn holds(
        &mut self,
        condition: &Expression,
        testees: &Testees<'_>,
    ) -> impl Iterator<Item = bool> {
        self.evaluate(condition, testees, 0);
        self.columns[0].iter().map(|&value| value == 1.0)
    }

    /// Keeps those of `items`, which run parallel to the testees, for whom the condition holds.
    pub fn narrow<T: Copy + Default>(
        &mut self,
        condition: &Expression,
        testees: &Testees<'_>,
        items: &[T],
        kept: &mut Vec<T>,
    ) {
        let mut holds = self.holds(condition, testees);
        keep(items.iter().copied(), kept, move |_| holds.next() == Some(true));
    }

    fn evaluate(&mut self, expression: &Expression, testees: &Testees<'_>, depth: usize) {
        if self.columns.len() == depth {
            self.columns.push(Vec::new());
        }
        match expression {
            Expression::Not(inner) => {
                self.evaluate(inner, testees, depth);
                self.columns[depth].iter_mut().for_each(|value| *value = (*value != 1.0).into());
            }
            Expression::Binary(operator, sides) => {
                self.evaluate(&sides[0], testees, depth);
                self.evaluate(&sides[1], testees, depth + 1);
                let (lower, upper) = self.columns.split_at_mut(depth + 1);
                let (pairs, operator) = (lower[depth].iter_mut().zip(&upper[0]), *operator);
                for_each_case!(operator in Operator[Or, And, Equal, Unequal, AtMost, AtLeast, Less, More, Add, Subtract] {
                    pairs.for_each(|(left, &right)| *left = operator.apply(*left, right));
                });
            }
            leaf => testees.read(leaf, &mut self.columns[depth]),
        }
    }
}

impl Testees<'_> {
    fn read(&self, leaf: &Expression, column: &mut Vec<f64>) {
        let (house, seats) = (self.house, self.seats.iter().copied());
        match *leaf {
            Expression::Read(Subject::Own, property) => {
                read_each(house, self.seats, property, column)
            }
            Expression::Read(Subject::Target, property) => {
                read_each(house, self.targets, property, column)
            }
            Expression::Read(Subject::Opponent, property) => {
                match self.outlook.of_opponents(property) {
                    Some(values) => {
                        refill(column, seats.map(|seat| values[Seat(house.players.first + seat.0)]))
                    }
                    None if property == HEALTH => {
                        refill(column, seats.map(|seat| house.read_opponent(seat, HEALTH)))
                    }
                    None => refill(column, seats.map(|seat| house.read_opponent(seat, property))),
                }
            }
            // A player who names themselves sees what their earlier lines have done.
            Expression::Read(Subject::Player(player), property) => {
                let (named, value) =
                    (house.seat_of(player), self.outlook.value(leaf).unwrap_or(f64::NAN));
                refill(
                    column,
                    seats.map(
                        |seat| {
                            if seat == named { house.read(seat, property) } else { value }
                        },
                    ),
                );
            }
            _ => {
                column.clear();
                column.resize(
                    seats.len(),
                    self.outlook.value(leaf).unwrap_or_else(|| house.value(leaf)),
                );
            }
        }
    }
}

#[inline(never)]
fn read_each(house: &House<'_>, seats: &[Seat], property: Property, column: &mut Vec<f64>) {
    let Property::Field(field) = property else {
        return refill(column, seats.iter().map(|&seat| house.read(seat, property)));
    };
    for_each_case!(field in Field[Health, MaxHealth, InCombat, Level, Points] {
        column.clear();
        column.extend(seats.iter().map(|&seat| house.read(seat, Property::Field(field))));
    });
}
