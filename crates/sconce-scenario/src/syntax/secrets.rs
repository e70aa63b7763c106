//! In a policy or an observation, what its player does not see has no value (M11.3).

use sconce_rules::StatId;

use super::cursor::Cursor;
use super::expression::{NO_VALUE, Parser, fold, only_if, read};
use super::scope::Scope;
use crate::{Expression, Field, OfCopy, Operator, Place, Problem, Property, SeenBy, Type, Whose};

const NEVER_SEEN: &str = "has no value in a policy, since its player does not see it";

fn warn(cursor: &Cursor<'_>, place: &Place, name: &str) {
    let fix = "let the policy read only what its player sees, or change `seen_by`";
    cursor.warn(Problem::at(place, format!("`{name}` {NEVER_SEEN}")).fix(fix));
}

/// The name of the secret that a warning is about, if it is about one.
pub(crate) fn never_seen(warning: &Problem) -> Option<&str> {
    warning.cause.strip_suffix(NEVER_SEEN).map(str::trim_end)
}

fn has_secret_piles(cursor: &Cursor<'_>, scope: &Scope) -> bool {
    scope.keeps_secrets && cursor.scenario.piles.iter().any(|pile| pile.seen_by != SeenBy::All)
}

fn sees(pile: Expression) -> Expression {
    Expression::Sees(Box::new([pile, Expression::Own]))
}

/// The condition on which what is in a `pile` can be read, unless it always can.
pub(super) fn pile_is_seen(
    cursor: &Cursor<'_>,
    scope: &Scope,
    pile: &Expression,
    place: &Place,
) -> Option<Expression> {
    has_secret_piles(cursor, scope).then_some(())?;
    if let Expression::Pile(id, owner) = pile {
        match cursor.scenario.pile(*id).seen_by {
            SeenBy::All => return None,
            SeenBy::Owner if owner.as_deref() == Some(&Expression::Own) => return None,
            SeenBy::Owner if owner.as_deref() != Some(&OPPONENT) => {}
            _ => warn(cursor, place, &cursor.scenario.names.pile(*id)),
        }
    }
    Some(sees(pile.clone()))
}

const OPPONENT: Expression = Expression::ReadOwn(Property::Field(Field::Opponent));

impl Parser<'_, '_> {
    /// Takes back the warning that came with the condition on a pile that is only counted.
    pub fn forget_warning_of(&self, seen: &Option<Expression>) {
        if let Some(Expression::Sees(parts)) = seen
            && let Expression::Pile(id, _) = parts[0]
        {
            let cause = format!("`{}` {NEVER_SEEN}", self.cursor.scenario.names.pile(id));
            let (mut warnings, here) =
                (self.cursor.reader.warnings.borrow_mut(), self.cursor.place(0..self.cursor.at));
            warnings.pop_if(|last| {
                last.cause == cause
                    && last.place.as_ref().is_some_and(|it| it.span.end == here.span.end)
            });
        }
    }

    /// A `value` that may be a copy in a pile that is hidden.
    pub fn if_copy_is_seen(&self, value: Expression, kind: Type) -> Expression {
        if kind != Type::Copy || !has_secret_piles(self.cursor, self.scope) {
            return value;
        }
        only_if(sees(Expression::OfCopy(value.clone().into(), OfCopy::Pile)), value)
    }

    /// A `value` of some `kind` that is read from a stat.
    pub fn if_stat_is_seen(
        &self,
        (value, kind): (Expression, Type),
        id: StatId,
        whose: Whose,
        place: &Place,
    ) -> (Expression, Type) {
        if !self.scope.keeps_secrets {
            return (value, kind);
        }
        let (value, scenario) = (self.if_copy_is_seen(value, kind), self.cursor.scenario);
        let is = |one, other| fold(Operator::Equal, one, other);
        let condition = match (scenario.stat(id).seen_by, whose) {
            (SeenBy::All, _)
            | (_, Whose::Kind(_))
            | (SeenBy::Owner, Whose::Player(Expression::Own)) => {
                return (value, kind);
            }
            (SeenBy::Nobody, _)
            | (
                _,
                Whose::Game | Whose::Player(Expression::ReadOwn(Property::Field(Field::Opponent))),
            ) => {
                warn(self.cursor, place, &scenario.names.stat(id));
                return (NO_VALUE, kind);
            }
            (_, Whose::Player(player)) => is(player, Expression::Own),
            (_, Whose::Room(room)) => is(room, read(Expression::Own, Property::Field(Field::Room))),
            (_, Whose::Copy(copy)) => {
                is(Expression::OfCopy(copy.into(), OfCopy::Holder), Expression::Own)
            }
        };
        (only_if(condition, value), kind)
    }
}
