//! Which values are sure to be whole, and how large they can be.

use std::collections::HashMap;

use sconce_rules::{StatId, limits};

use super::expression::Parser;
use crate::{
    Bound, Constants, Expression, Field, Function, Operator, Property, Set, Summary, Type, Values,
};

/// How far from 0 a number can be, if it is sure to be whole or to have no value. That of a set is of
/// its innermost members. It may be infinite, and it means nothing for a name.
pub(super) type Size = Option<f64>;

pub(super) const ANY_STAT: Size = Some(limits::WEALTH as f64);
const EXACT: i64 = 1 << 53;
/// Above every copy and every roll.
const LARGE: i64 = 1 << 46;

pub(super) fn bound(kind: Type, size: Size) -> Bound {
    match kind {
        Type::Number => size.filter(|&size| size <= EXACT as f64).map(|size| size as i64),
        Type::Flag => Some(1),
        Type::Copy => Some(LARGE),
        Type::Pile | Type::Set(_) => Some(EXACT),
        _ => Some(u32::MAX.into()),
    }
}

fn largest(sizes: impl IntoIterator<Item = Size>) -> Size {
    sizes.into_iter().try_fold(1.0, |most, size| Some(size?.max(most)))
}

fn of_constant(value: f64) -> Size {
    (value.is_nan() || value.fract() == 0.0).then_some(value.abs().max(1.0))
}

/// The lists of constants in the rules and the policies of one scenario, each once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists {
    pub constants: Constants,
    starts: HashMap<(bool, Vec<u64>), u32>,
    sizes: HashMap<u32, Size>,
}

impl Lists {
    /// Where the list begins. The members of one that `is_nested` are where others begin.
    pub(super) fn add(&mut self, members: &[f64], is_nested: bool) -> u32 {
        let bits = members.iter().map(|member| member.to_bits()).collect();
        *self.starts.entry((is_nested, bits)).or_insert_with(|| {
            let start = self.constants.0.len() as u32;
            let size = largest(members.iter().map(|&member| match is_nested {
                true => self.sizes[&(member as u32)],
                false => of_constant(member),
            }));
            self.sizes.insert(start, size);
            self.constants.0.push(members.len() as f64);
            self.constants.0.extend(members);
            start
        })
    }
}

impl Parser<'_, '_> {
    pub fn size(&self, expression: &Expression) -> Size {
        use Expression as E;
        match expression {
            E::Constant(value) => of_constant(*value),
            E::Named(slot) => self.scope.sizes[*slot as usize],
            E::Period | E::Owns(_) => Some(u32::MAX.into()),
            E::Fact(..) | E::Remaining(_) => ANY_STAT,
            E::Stat(value) => self.size_of_stat(value.stat),
            E::ReadOwn(property) | E::Read(_, property) => match *property {
                Property::Stat(stat) | Property::BaseStat(stat) => self.size_of_stat(stat),
                Property::BaseMaxHealth
                | Property::Field(Field::Health | Field::MaxHealth | Field::VotePower) => None,
                Property::Field(_) | Property::Won => ANY_STAT,
            },
            E::Unary(Function::Not, _) => Some(1.0),
            E::Unary(Function::Abs, inner) | E::Brief(inner) => self.size(inner),
            E::Unary(_, inner) => match &**inner {
                // A whole divisor makes nothing larger.
                E::Binary(Operator::Divide | Operator::DivideToRound, sides) => {
                    self.size(&sides[1]).and_then(|_| self.size(&sides[0]))
                }
                inner => self.size(inner),
            }
            .or(Some(f64::INFINITY)),
            E::Binary(operator, _) if operator.is_test() => Some(1.0),
            E::Binary(operator, sides) => {
                let (left, right) = (self.size(&sides[0])?, self.size(&sides[1])?);
                match operator {
                    Operator::Add | Operator::Subtract => Some(left + right),
                    Operator::Multiply => Some(left * right),
                    Operator::Min | Operator::Max => Some(left.max(right)),
                    Operator::Remainder if left <= (EXACT / 2) as f64 => Some(right),
                    _ => None,
                }
            }
            E::If(parts) => largest(parts[1..].iter().map(|side| self.size(side))),
            E::Search(search) => match search.summary {
                Summary::Sum => Some(self.size(&search.value)? * f64::from(u32::MAX)),
                Summary::Mean => None,
                Summary::Min | Summary::Max => self.size(&search.value),
                Summary::Best | Summary::Random(_) => self.size_of_members(&search.members.set),
                Summary::Any => Some(1.0),
            },
            E::Roll(_) => Some(LARGE as f64),
            E::Gather(set) => self.size_of_members(set),
            E::Member(member) => self.size_of_members(&member.0),
            E::Call(call) => self.size(&call.1),
            E::Setting(_) | E::Figure(_) => None,
            E::Own
            | E::Player(_)
            | E::PlayerUntilGone(_)
            | E::Ended
            | E::Asker
            | E::Passed(_)
            | E::InForce(_)
            | E::OfCopy(..)
            | E::Pile(..)
            | E::Sees(_)
            | E::AsSource(..)
            | E::Tagged(..)
            | E::Chance(..) => Some(1.0),
        }
    }

    pub fn size_of_members(&self, set: &Set) -> Size {
        match set {
            Set::Range(ends) => largest(ends.iter().map(|end| self.size(end))),
            Set::List(members) => largest(members.iter().map(|member| self.size(member))),
            Set::Constant(start) => self.cursor.reader.lists?.borrow().sizes[start],
            Set::Those(those) => match &those.1 {
                Some(value) => self.size(value),
                None => self.size_of_members(&those.0.set),
            },
            Set::Values(_, stat) => self.size_of_stat(*stat),
            Set::Faces(_) => Some((limits::RULE_SIDES * i64::from(1 + limits::EXPLOSIONS)) as f64),
            Set::Call(call) => self.size_of_members(&call.1),
            Set::Gathered(value) => self.size(value),
            Set::Everyone
            | Set::Group(_)
            | Set::Rooms(_)
            | Set::Things(_)
            | Set::Players(_)
            | Set::Exits(_)
            | Set::Copies(..) => Some(1.0),
        }
    }

    fn size_of_stat(&self, stat: StatId) -> Size {
        match &self.cursor.scenario.stat(stat).values {
            Values::Numbers { range, .. } => {
                Some(range.start().abs().max(range.end().abs()).max(1) as f64)
            }
            _ => Some(1.0),
        }
    }
}
