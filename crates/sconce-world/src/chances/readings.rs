//! What the later steps of a list read of some `let`s.
//!
//! A *reading* is a largest expression that depends on those names alone, like `red[1] > white[1]`, or also on
//! parts that are given. Two ways in which every reading has the same value go on alike, whatever the names hold.

use sconce_scenario::*;

use crate::state::{Bits, Evaluator};

enum Reading {
    Value(Expression),
    /// A further name that depends on the others alone.
    Let(Slot, Expression),
    /// A loop whose members do, with the readings of its block.
    Each(Box<Members>, Readings),
}

#[derive(Default)]
pub struct Readings(Vec<Reading>);

impl Readings {
    /// Those of some names, by the steps of a list from the `first` on. The `given` parts of those steps are
    /// the same on all ways, and no step before them changes anything.
    pub fn of(
        scenario: &Scenario,
        (list, first): (&Steps, usize),
        names: &[Slot],
        given: &[&Expression],
    ) -> Self {
        let mut all = Self::default();
        Finder { scenario, list, names: names.into(), given }
            .add_steps(&list.steps[first..], &mut all);
        all
    }

    /// Works them all out, even those of steps that would be skipped.
    pub fn take(&self, game: &dyn Evaluator, read: &mut Bits) {
        for reading in &self.0 {
            match reading {
                Reading::Value(expression) => {
                    read.push(game.value(expression).to_bits());
                    // The value of a set says only where its members are.
                    if may_be_a_set(expression) {
                        game.copy_sets(read);
                    }
                }
                Reading::Let(slot, expression) => game.name(*slot, game.value(expression)),
                Reading::Each(members, block) => {
                    game.each_member(members, &mut || {
                        read.push(1);
                        block.take(game, read);
                    });
                    read.push(0);
                }
            }
        }
    }
}

struct Finder<'a> {
    scenario: &'a Scenario,
    list: &'a Steps,
    /// No slot of a list serves two names, so none need be dropped where its block ends.
    names: Vec<Slot>,
    given: &'a [&'a Expression],
}

impl Finder<'_> {
    fn add_steps(&mut self, steps: &[Step], all: &mut Readings) {
        for step in steps {
            match (plain_let(self.list, step), &step.instruction) {
                (Some((slot, value)), _) if self.is_reading(value) => {
                    all.0.push(Reading::Let(slot, value.clone()));
                    self.names.push(slot);
                }
                _ if !self.concerns(step) => {}
                (_, Instruction::ForEach { members, by: None, block }) if self.settles(members) => {
                    step.condition.iter().for_each(|it| self.add_expression(it, all));
                    let mut inner = Readings::default();
                    self.names.push(members.slot);
                    self.add_steps(block, &mut inner);
                    all.0.push(Reading::Each(members.clone().into(), inner));
                }
                _ => {
                    step.expressions().into_iter().for_each(|it| self.add_expression(it, all));
                    step.blocks().into_iter().for_each(|block| self.add_steps(block, all));
                }
            }
        }
    }

    fn add_expression(&self, expression: &Expression, all: &mut Readings) {
        match self.has_names(expression) {
            true if self.is_reading(expression) => all.0.push(Reading::Value(expression.clone())),
            true => expression.parts().into_iter().for_each(|it| self.add_expression(it, all)),
            false => {}
        }
    }

    fn concerns(&self, step: &Step) -> bool {
        step.with_inner().into_iter().flat_map(Step::expressions).any(|it| self.has_names(it))
    }

    fn has_names(&self, expression: &Expression) -> bool {
        expression.any(&|it| matches!(it, Expression::Named(it) if self.names.contains(it)))
    }

    fn is_reading(&self, expression: &Expression) -> bool {
        let mut known = self.names.clone();
        self.depends_on_names(expression, &mut known)
            && is_settled_by(self.scenario, expression, &|it| known.contains(&it))
    }

    /// Whether it reads nothing of the game but in given parts. Their names are added to those that are `known`.
    fn depends_on_names(&self, expression: &Expression, known: &mut Vec<Slot>) -> bool {
        if !self.given.iter().any(|&it| std::ptr::eq(it, expression)) {
            return ignores_the_game(expression)
                && expression.parts().into_iter().all(|it| self.depends_on_names(it, known));
        }
        let footprint = Footprint::of_expression(self.scenario, expression);
        known.extend(footprint.names_read());
        true
    }

    fn settles(&self, members: &Members) -> bool {
        let set = Set::Those(Box::new((members.clone(), None)));
        self.is_reading(&Expression::Gather(set.into()))
    }
}

/// The slot and the value of a `let` that has no condition, and that no step writes.
pub fn plain_let<'a>(list: &Steps, step: &'a Step) -> Option<(Slot, &'a Expression)> {
    let (None, Instruction::Let(slot, value)) = (&step.condition, &step.instruction) else {
        return None;
    };
    list.written.iter().all(|it| it.0 != *slot).then_some((*slot, value))
}

/// Whether an expression draws nothing, and reads no names but its own and those that are `known`.
pub fn is_settled_by(
    scenario: &Scenario,
    expression: &Expression,
    known: &dyn Fn(Slot) -> bool,
) -> bool {
    Footprint::of_expression(scenario, expression).iter().all(|effect| match effect {
        Effect::ReadsName(slot) => known(slot),
        other => other != Effect::Draws,
    })
}

/// Whether an expression reads nothing of the game, though its parts may.
pub fn ignores_the_game(expression: &Expression) -> bool {
    use Expression::*;
    fn is_of_its_parts(set: &Set) -> bool {
        use Set::*;
        match set {
            Those(those) => is_of_its_parts(&those.0.set),
            Call(call) => is_of_its_parts(&call.1),
            _ => matches!(set, Range(_) | List(_) | Constant(_) | Faces(_) | Gathered(_)),
        }
    }
    match expression {
        Constant(_) | Named(_) | Unary(..) | Binary(..) | If(_) | Call(_) | Brief(_) => true,
        Roll(_) | Chance(..) => true,
        Search(search) => is_of_its_parts(&search.members.set),
        Gather(set) => is_of_its_parts(set),
        Member(member) => is_of_its_parts(&member.0),
        _ => false,
    }
}

fn may_be_a_set(expression: &Expression) -> bool {
    use Expression::*;
    match expression {
        Constant(_) | Unary(..) | Binary(..) | Brief(_) => false,
        Search(search) => search.summary == Summary::Best,
        If(parts) => parts[1..].iter().any(may_be_a_set),
        _ => true,
    }
}
