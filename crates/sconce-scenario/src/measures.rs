//! What `sim` reports of a game that can be won, if its file has no measures (M8.5).

use sconce_rules::PlayerId;

use crate::{
    Expression, Formula, Function, Instruction, Measure, Members, Operator, Property, Scenario,
    Search, Set, Summary, Type, slot,
};

/// Of more players and groups than this, such as a roster's, none gets a measure of their own.
const MOST_NAMED: usize = 100;

impl Scenario {
    /// Whether any of its rules has the step `win`.
    pub fn can_be_won(&self) -> bool {
        let mut steps = self.rulebook.all_steps();
        steps.any(|step| matches!(step.instruction, Instruction::Win(_)))
    }

    /// The measures, under each of so many `stages` of the rules.
    pub(crate) fn measures_of_winning(&self, stages: usize) -> Vec<Measure> {
        let measure = |name: &str, label: &str, expression, kind| Measure {
            judging: Default::default(),
            name: name.to_owned(),
            label: Some(label.to_owned()),
            expressions: vec![Some(Formula { expression, slots: slot::FIRST_FREE + 1 }); stages]
                .into(),
            kind,
        };
        let (players, mut measures) = (&self.names.players, Vec::new());
        let are_few = players.defined().nth(MOST_NAMED).is_none();
        for name in players.defined().take_while(|_| are_few) {
            let (label, wins) = match players.find(name) {
                Some((members, true)) => {
                    (format!("One of {name} wins"), any_has_won(Set::Group(members)))
                }
                Some((one, false)) => {
                    (format!("{name} wins"), has_won(Expression::Player(PlayerId(one.start))))
                }
                None => continue,
            };
            measures.push(measure(&format!("{name}_wins"), &label, wins, Type::Flag));
        }
        let not = |flag: Expression| Expression::Unary(Function::Not, flag.into());
        let binary = |operator, sides| Expression::Binary(operator, Box::new(sides));
        let draw = binary(Operator::And, [Expression::Ended, not(any_has_won(Set::Everyone))]);
        // The present period of an unfinished game has not been played.
        let length = binary(Operator::Subtract, [Expression::Period, not(Expression::Ended)]);
        measures.extend([
            measure("draws", "A draw", draw, Type::Flag),
            measure("unfinished", "Unfinished", not(Expression::Ended), Type::Flag),
            measure("length", "Length in periods", length, Type::Number),
        ]);
        measures
    }
}

fn has_won(player: Expression) -> Expression {
    Expression::Read(player.into(), Property::Won)
}

fn any_has_won(set: Set) -> Expression {
    let filter = Some(has_won(Expression::Named(slot::FIRST_FREE)));
    let members = Members {
        set,
        slot: slot::FIRST_FREE,
        filter,
        bound: Some(u32::MAX.into()),
        are_names: true,
    };
    Expression::Search(Box::new(Search {
        members,
        summary: Summary::Any,
        value: Expression::Constant(1.0),
    }))
}
