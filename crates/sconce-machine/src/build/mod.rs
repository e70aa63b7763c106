//! Records what a rule does, in place of doing it.

mod addresses;
mod control;
mod facts;
mod later;
mod values;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use sconce_rules::number::{Kind, Op};

use crate::function::{Function, Node, Statement, Value};
use crate::memory::{ARGUMENTS, Field, Shape};
use facts::{Facts, Subject};
pub use later::Later;
use values::{ANY, TRUE, Values, union};

/// While one is open, those that were opened before it on the same thread must wait.
pub struct Builder(Rc<RefCell<Draft>>, Arc<Shape>);

impl Drop for Builder {
    fn drop(&mut self) {
        later::close(&self.0);
    }
}

#[derive(Default)]
struct Draft {
    values: Values,
    variables: Vec<Variable>,
    tables: Vec<Box<[i64]>>,
    relies_on: [u64; 2],
    /// The statements of the innermost body so far.
    body: Vec<Statement>,
    /// What is known after them, unless they never reach their end.
    facts: Option<Facts>,
    scopes: Vec<control::Scope>,
    scopes_opened: u32,
    branches: usize,
    /// How many loops and how many rare arms the present statement lies in.
    loops: u32,
    rare_arms: u32,
}

struct Variable {
    kind: Kind,
    /// Of all that it has been set to so far.
    range: [i64; 2],
    /// How many loops its declaration lies in.
    loops: u32,
}

impl Builder {
    pub fn new(shape: Arc<Shape>) -> Self {
        let draft = Rc::new(Draft { facts: Some(Facts::default()), ..Draft::default() }.into());
        later::open(&draft);
        Self(draft, shape)
    }

    pub fn finish(&self, name: String, result: Later) -> Function {
        let Draft { values, variables, tables, relies_on, body, .. } = self.0.take();
        let variables = variables.iter().map(|variable| variable.kind).collect();
        Function {
            name,
            shape: Arc::clone(&self.1),
            relies_on,
            nodes: values.nodes,
            variables,
            tables,
            body,
            result: result.value(),
        }
    }

    /// How many values have been made.
    pub fn size(&self) -> usize {
        self.0.borrow().values.nodes.len()
    }

    /// How many branches have been made, also in code that was only tried out. One whose arms are both run is none.
    pub fn branches(&self) -> usize {
        self.0.borrow().branches
    }

    /// Whether the present statement is rarely reached.
    pub fn is_rare(&self) -> bool {
        self.0.borrow().rare_arms > 0
    }

    /// It must be read before any call.
    pub fn argument(&self, number: usize) -> Later<'_> {
        self.get(Field::register(number, ANY), Later::of(Value::Constant(0)))
    }

    pub fn get(&self, field: Field, row: Later) -> Later<'_> {
        let draft = &mut *self.0.borrow_mut();
        let subject = Subject::field(field, row.value());
        let value = match draft.facts.as_mut().and_then(|facts| facts.take(subject)) {
            Some(value) => draft.values.within(value, field.range),
            None if field.range[0] == field.range[1] => Value::Constant(field.range[0]),
            None => {
                let ((address, offset), width) =
                    (draft.address(&self.1, field, row.value(), false), field.width);
                draft.define(Node::Load { address, offset, width }, field.range)
            }
        };
        draft.add_fact(subject, value);
        Later::of(value)
    }

    /// `value` must be in the field's range.
    pub fn set(&self, field: Field, row: Later, value: Later) {
        let (draft, value) = (&mut *self.0.borrow_mut(), value.value());
        let subject = Subject::field(field, row.value());
        if draft.known(subject) != Some(value) {
            let ((address, offset), width) =
                (draft.address(&self.1, field, row.value(), true), field.width);
            draft.push(Statement::Store { address, offset, width, value, condition: TRUE });
            draft.facts.iter_mut().for_each(|facts| facts.forget_field(field, row.value()));
            draft.add_fact(subject, value);
        }
    }

    /// A bit for each of 4, 8, 12 or 16 rows, from `first` on, in which a field that is their one word has the
    /// value `wanted`. That is in the field's range. It is `None` unless one check serves them all.
    pub fn matches(
        &self,
        field: Field,
        (first, rows): (Later, u8),
        wanted: Later,
    ) -> Option<Later<'_>> {
        assert!(matches!(rows, 4 | 8 | 12 | 16));
        let (draft, further) = (&mut *self.0.borrow_mut(), u32::from(rows - 1));
        let last = draft.values.apply(Op::Add, first.value(), Value::Constant(further.into()));
        let [(address, offset), last] =
            [first.value(), last].map(|row| draft.address(&self.1, field, row, false));
        let matches = Node::Matches { address, offset, fours: rows / 4, wanted: wanted.value() };
        (field.stride == 4 && field.width.bytes() == 4 && last == (address, offset + 4 * further))
            .then(|| Later::of(draft.define(matches, [0, (1 << rows) - 1])))
    }

    pub fn words_in(&self, list: u8) -> Later<'_> {
        Later::of(self.0.borrow_mut().define(Node::WordsIn(list), [0, i64::MAX]))
    }

    /// The entry of `table` at `index`, or the last if there is none.
    pub fn look_up(&self, table: Box<[i64]>, index: Later) -> Later<'_> {
        let draft = &mut *self.0.borrow_mut();
        let last = table.len().saturating_sub(1);
        let reached = match draft.values.range(index.value()) {
            [low @ (0..), high] => low.min(last as i64) as usize..=high.min(last as i64) as usize,
            _ => 0..=last,
        };
        let entries = table.get(reached).into_iter().flatten();
        let range = entries.map(|&entry| [entry, entry]).reduce(union).unwrap_or([0, 0]);
        if range[0] == range[1] {
            return Later::of(Value::Constant(range[0]));
        }
        // A short table of small entries fits in one word.
        let bits = (range[1].abs_diff(range[0]).ilog2() + 1).next_power_of_two();
        if bits < 64 && table.len() * bits as usize <= 64 {
            let (values, mask) = (&mut draft.values, (1 << bits) - 1);
            let packed = (table.iter().rev())
                .fold(0, |packed, entry| packed << bits | entry.wrapping_sub(range[0]) & mask);
            let last = Value::Constant(last as i64);
            let is_before = values.apply(Op::Below, index.value(), Value::Constant(0));
            let index = values.apply(Op::Min, index.value(), last);
            let index = values.select(Kind::Int, [is_before, last, index]);
            let place = values.apply(Op::Multiply, index, Value::Constant(bits.into()));
            let shifted = values.apply(Op::ShiftRight, Value::Constant(packed), place);
            let entry = values.apply(Op::And, shifted, Value::Constant(mask));
            let entry = values.apply(Op::Add, entry, Value::Constant(range[0]));
            return Later::of(values.within(entry, range));
        }
        let number = draft.tables.iter().position(|known| *known == table).unwrap_or_else(|| {
            draft.tables.push(table);
            draft.tables.len() - 1
        });
        Later::of(draft.values.pure(Node::LookUp(number as u32, index.value()), range))
    }

    pub fn declare(&self, kind: Kind, first: Later) -> u32 {
        let draft = &mut *self.0.borrow_mut();
        let variable = draft.declare(kind, draft.values.range(first.value()));
        draft.assign(variable, first.value());
        variable
    }

    pub fn read(&self, variable: u32) -> Later<'_> {
        Later::of(self.0.borrow_mut().read(variable))
    }

    pub fn assign(&self, variable: u32, value: Later) {
        self.0.borrow_mut().assign(variable, value.value());
    }

    pub fn call(&self, routine: Later, arguments: &[Later]) -> Later<'_> {
        self.call_with(Node::Call(routine.value()), arguments, true)
    }

    /// Asks the host to run the Rust that it knows by this number.
    pub fn call_out(&self, number: u32, arguments: &[Later], writes_columns: bool) -> Later<'_> {
        self.call_with(Node::CallOut { number, writes_columns }, arguments, writes_columns)
    }

    fn call_with(&self, call: Node, arguments: &[Later], writes_columns: bool) -> Later<'_> {
        assert!(arguments.len() <= ARGUMENTS);
        for (number, &argument) in arguments.iter().enumerate() {
            self.set(Field::register(number, ANY), Later::of(Value::Constant(0)), argument);
        }
        let draft = &mut *self.0.borrow_mut();
        draft.facts.iter_mut().for_each(|facts| facts.forget_memory(writes_columns));
        Later::of(draft.define(call, ANY))
    }
}

impl Draft {
    fn push(&mut self, statement: Statement) {
        if self.facts.is_some() {
            self.body.push(statement);
        }
    }

    fn known(&self, subject: Subject) -> Option<Value> {
        self.facts.as_ref()?.get(subject)
    }

    fn learn(&mut self, subject: Subject, value: Value) {
        self.facts.iter_mut().for_each(|facts| _ = facts.take(subject));
        self.add_fact(subject, value);
    }

    fn add_fact(&mut self, subject: Subject, value: Value) {
        self.facts.iter_mut().for_each(|facts| facts.add(subject, value));
    }

    fn define(&mut self, node: Node, range: [i64; 2]) -> Value {
        let node = self.values.add(node, range);
        self.push(Statement::Define(node));
        Value::Node(node)
    }

    fn declare(&mut self, kind: Kind, range: [i64; 2]) -> u32 {
        self.variables.push(Variable { kind, range, loops: self.loops });
        self.variables.len() as u32 - 1
    }

    fn assign(&mut self, variable: u32, value: Value) {
        let range = &mut self.variables[variable as usize].range;
        *range = union(*range, self.values.range(value));
        self.push(Statement::Set(variable, value));
        self.learn(Subject::variable(variable), value);
    }

    fn read(&mut self, variable: u32) -> Value {
        self.known(Subject::variable(variable)).unwrap_or_else(|| {
            let range = match self.variables[variable as usize] {
                // Inside a later loop, it may yet be set to more.
                Variable { kind: Kind::Int, range, loops } if loops >= self.loops => range,
                Variable { kind: Kind::Flag, .. } => [0, 1],
                _ => ANY,
            };
            let value = self.define(Node::Variable(variable), range);
            self.add_fact(Subject::variable(variable), value);
            value
        })
    }
}
