//! Branches, scopes and loops.

use std::mem::{replace, take};

use sconce_rules::number::{Kind, Op};

use super::facts::{Facts, Subject};
use super::values::{FALSE, TRUE, union};
use super::{Builder, Draft, Later};
use crate::function::{Node, Statement, Value};

/// A branch that is guessed wrong costs as much as working out this many values for nothing.
const WORTH_NO_BRANCH: usize = 28;
/// A store that waits on a condition costs as much as this many.
const STORE: usize = 8;

pub(super) struct Scope {
    label: u8,
    number: u32,
    /// What all the ways out of it know, if there are any yet.
    facts: Option<Facts>,
}

/// One arm of a branch.
struct Arm {
    body: Vec<Statement>,
    facts: Option<Facts>,
    result: Value,
}

impl Builder {
    /// A flag, less whatever the branches that lead here have settled.
    pub fn as_known(&self, flag: Later) -> Later<'_> {
        Later::of(self.0.borrow_mut().as_known(flag.value()))
    }

    /// Builds `arm(true)` for when `condition` holds, and `arm(false)`. It gives the result of the one
    /// that runs. Short arms are both run, so any row of a column that they name must exist either way.
    pub fn branch<'b>(
        &'b self,
        condition: Later<'b>,
        (kind, is_rare): (Kind, bool),
        arm: &mut dyn FnMut(bool) -> Later<'b>,
    ) -> Later<'b> {
        let (outer, before, size) = {
            let draft = &mut *self.0.borrow_mut();
            (take(&mut draft.body), draft.facts.take(), draft.values.nodes.len())
        };
        let mut build = |holds: bool, facts| {
            let rare_arms = u32::from(is_rare && holds);
            {
                let draft = &mut *self.0.borrow_mut();
                (draft.facts, draft.rare_arms) = (facts, draft.rare_arms + rare_arms);
                draft.assume(condition.value(), holds);
            }
            let (result, draft) = (arm(holds).value(), &mut *self.0.borrow_mut());
            draft.rare_arms -= rare_arms;
            Arm { body: take(&mut draft.body), facts: draft.facts.take(), result }
        };
        let is_short = |arms: &[Arm]| !is_rare && self.0.borrow().can_run_either_way(arms, size);
        let first = [build(true, before.clone())];
        // Facts are costly to copy, and only arms that are both run need those from before them.
        let kept = if is_short(&first) {
            before.clone()
        } else {
            before.as_ref().map(|_| Facts::default())
        };
        let [first] = first;
        let arms = [first, build(false, before)];
        let (runs_both, draft) = (is_short(&arms), &mut *self.0.borrow_mut());
        (draft.body, draft.facts) = (outer, kept);
        Later::of(match runs_both {
            true => draft.run_both(condition.value(), kind, arms),
            false => draft.run_one(condition.value(), (kind, is_rare), arms),
        })
    }

    /// Builds a body that can be left by its `label`.
    pub fn scope(&self, label: u8, body: &mut dyn FnMut()) {
        let outer = {
            let draft = &mut *self.0.borrow_mut();
            draft.scopes_opened += 1;
            draft.scopes.push(Scope { label, number: draft.scopes_opened, facts: None });
            take(&mut draft.body)
        };
        body();
        let draft = &mut *self.0.borrow_mut();
        let (body, scope) =
            (replace(&mut draft.body, outer), draft.scopes.pop().expect("it is open"));
        match scope.facts {
            None => draft.body.extend(body),
            left => {
                draft.body.push(Statement::Scope(scope.number, body));
                draft.facts = met(draft.facts.take(), left);
            }
        }
    }

    /// Builds a body only to learn what its values could be, and throws it away.
    pub fn try_out(&self, body: &mut dyn FnMut()) {
        let outer = {
            let draft = &mut *self.0.borrow_mut();
            (take(&mut draft.body), draft.facts.clone())
        };
        body();
        let draft = &mut *self.0.borrow_mut();
        (draft.body, draft.facts) = outer;
    }

    /// Leaves the innermost scope that has this label.
    pub fn leave(&self, label: u8) {
        let draft = &mut *self.0.borrow_mut();
        let scope =
            draft.scopes.iter_mut().rfind(|scope| scope.label == label).expect("it is open");
        if let Some(facts) = draft.facts.take() {
            scope.facts = met(scope.facts.take(), Some(facts));
            draft.body.push(Statement::Leave(scope.number));
        }
    }

    /// Builds a body that goes round until it leaves a scope.
    pub fn forever(&self, body: &mut dyn FnMut()) {
        let (outer, first_node) = {
            let draft = &mut *self.0.borrow_mut();
            let Some(facts) = &mut draft.facts else { return };
            facts.forget_memory(true);
            facts.forget_variables();
            draft.loops += 1;
            (take(&mut draft.body), draft.values.nodes.len() as u32)
        };
        body();
        let draft = &mut *self.0.borrow_mut();
        let body = replace(&mut draft.body, outer);
        draft.body.push(Statement::Loop { first_node, body });
        (draft.loops, draft.facts) = (draft.loops - 1, None);
    }
}

fn met(a: Option<Facts>, b: Option<Facts>) -> Option<Facts> {
    match (a, b) {
        (Some(mut a), Some(b)) => {
            a.meet(&b);
            Some(a)
        }
        (a, b) => a.or(b),
    }
}

impl Draft {
    pub(super) fn as_known(&mut self, flag: Value) -> Value {
        self.known(Subject::flag(flag)).unwrap_or_else(|| match self.values.node(flag) {
            Some(Node::Apply(op @ (Op::Both | Op::Either | Op::Not), a, b)) => {
                let (a, b) = (self.as_known(a), self.as_known(b));
                self.values.apply(op, a, b)
            }
            _ => flag,
        })
    }

    fn assume(&mut self, flag: Value, holds: bool) {
        match self.values.node(flag) {
            Some(Node::Apply(Op::Not, inner, _)) => return self.assume(inner, !holds),
            Some(Node::Apply(op @ (Op::Both | Op::Either), a, b)) if holds == (op == Op::Both) => {
                self.assume(a, holds);
                return self.assume(b, holds);
            }
            Some(Node::Apply(op @ (Op::Is | Op::IsNot | Op::Below | Op::AtMost), a, b)) => {
                if let (Op::Is, true, Value::Constant(b)) | (Op::IsNot, false, Value::Constant(b)) =
                    (op, holds, b)
                {
                    self.assume_equal(a, b);
                }
                let opposite = self.values.not(flag);
                self.learn(Subject::flag(opposite), if holds { FALSE } else { TRUE });
            }
            _ => {}
        }
        self.learn(Subject::flag(flag), if holds { TRUE } else { FALSE });
    }

    fn assume_equal(&mut self, value: Value, constant: i64) {
        self.facts.iter_mut().for_each(|facts| facts.settle(value, constant));
        if let (Some(Node::Apply(Op::Or, a, b)), 0) = (self.values.node(value), constant) {
            for part in [a, b] {
                let is_zero = self.values.apply(Op::Is, part, FALSE);
                self.assume(is_zero, true);
            }
        }
    }

    /// Whether these arms are harmless and short. There were so many nodes `before` them.
    fn can_run_either_way(&self, arms: &[Arm], before: usize) -> bool {
        let statements = || arms.iter().flat_map(|arm| &arm.body);
        let stores = || statements().filter(|it| matches!(it, Statement::Store { .. })).count();
        arms.iter().all(|arm| arm.facts.is_some())
            && statements().all(|statement| match *statement {
                Statement::Define(node) => !matches!(
                    self.values.nodes[node as usize],
                    Node::Call(_) | Node::CallOut { .. } | Node::Address { .. }
                ),
                Statement::Store { .. } | Statement::Set(..) => true,
                _ => false,
            })
            && self.values.nodes.len() - before + STORE * stores() <= WORTH_NO_BRANCH
    }

    /// Takes no branch: what each arm writes waits on its condition.
    fn run_both(&mut self, condition: Value, kind: Kind, [first, second]: [Arm; 2]) -> Value {
        let (result, otherwise) =
            ([condition, first.result, second.result], self.values.not(condition));
        let mut assigned = Vec::new();
        for (body, holds) in [(first.body, condition), (second.body, otherwise)] {
            for mut statement in body {
                match &mut statement {
                    Statement::Store { condition, .. } => {
                        *condition = self.values.apply(Op::Both, holds, *condition)
                    }
                    Statement::Set(variable, value) => {
                        let (kind, old) =
                            (self.variables[*variable as usize].kind, self.read(*variable));
                        *value = self.values.select(kind, [holds, *value, old]);
                        self.learn(Subject::variable(*variable), *value);
                        assigned.push((Subject::variable(*variable), *value));
                    }
                    _ => {}
                }
                self.body.push(statement);
            }
        }
        self.facts = met(first.facts, second.facts);
        assigned.into_iter().for_each(|(variable, value)| self.learn(variable, value));
        self.values.select(kind, result)
    }

    fn run_one(
        &mut self,
        condition: Value,
        (kind, is_rare): (Kind, bool),
        mut arms: [Arm; 2],
    ) -> Value {
        let results = [arms[0].result, arms[1].result];
        let only = arms.iter().position(|arm| arm.facts.is_none()).map(|left| results[1 - left]);
        let only = only.or((results[0] == results[1]).then_some(results[0]));
        let fraction = (only.is_none() && kind == Kind::Real)
            .then(|| self.values.over_common_parts(results[0], results[1]))
            .flatten();
        let carried = match (only, fraction) {
            (Some(_), _) => vec![],
            (_, Some((units, _, exists))) => vec![(Kind::Int, units), (Kind::Flag, exists)],
            _ => vec![(kind, results)],
        };
        let carry = |(kind, [a, b]): (Kind, [Value; 2])| {
            if a == b {
                return Err(a);
            }
            let variable = self.declare(kind, union(self.values.range(a), self.values.range(b)));
            arms[0].body.push(Statement::Set(variable, a));
            arms[1].body.push(Statement::Set(variable, b));
            Ok(variable)
        };
        let variables: Vec<_> = carried.into_iter().map(carry).collect();
        let [first, second] = arms;
        self.branches += 1;
        self.push(Statement::If { condition, arms: [first.body, second.body], is_rare });
        self.facts = met(first.facts, second.facts);
        let read =
            |variable: Result<u32, Value>| variable.map_or_else(|same| same, |it| self.read(it));
        let values: Vec<_> = variables.into_iter().map(read).collect();
        match fraction {
            Some((_, parts, _)) => self.values.real((values[0], parts, values[1])),
            None => only.unwrap_or_else(|| values[0]),
        }
    }
}
