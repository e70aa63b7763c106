//! A function apart from its numbers, so that functions which differ only in those can share their code.

use std::hash::{Hash, Hasher};

use sconce_rules::number::Kind;
use xxhash_rust::xxh3::xxh3_128;

use crate::function::{Function, Node, Statement, Value};

/// Any node would do that has no operand and no effect.
const BLANK: Node = Node::WordsIn(0);

pub struct Outline {
    /// Each of its numbers is 0, and each node that nothing needs is blank.
    function: Function,
    pub numbers: Vec<i64>,
    /// About how many instructions it has.
    pub size: usize,
}

impl Outline {
    pub fn of(mut function: Function) -> Self {
        let (is_needed, mut numbers) = (function.needed().0, Vec::new());
        for (node, is_needed) in function.nodes.iter_mut().zip(&is_needed) {
            match node {
                _ if !is_needed => *node = BLANK,
                Node::Within(_, range) => *range = [0; 2],
                _ => {}
            }
        }
        each_number(&mut function, &mut |_, number| {
            numbers.push(number);
            Value::Constant(0)
        });
        Self { function, numbers, size: is_needed.into_iter().filter(|&it| it).count() }
    }

    /// Equal for functions that differ only in their numbers.
    pub fn digest(&self) -> u128 {
        struct Bytes(Vec<u8>);
        impl Hasher for Bytes {
            fn write(&mut self, bytes: &[u8]) {
                self.0.extend_from_slice(bytes);
            }

            fn finish(&self) -> u64 {
                unreachable!("the bytes are hashed at once")
            }
        }
        let Function { name: _, shape, relies_on, nodes, variables, tables, body, result } =
            &self.function;
        let mut bytes = Bytes(Vec::new());
        (shape, relies_on, nodes, variables, tables, body, result).hash(&mut bytes);
        xxh3_128(&bytes.0)
    }

    /// The function with these numbers. It reads those that are missing as it runs.
    pub fn with(self, numbers: &[Option<i64>]) -> Function {
        let (mut function, mut numbers, mut read) =
            (self.function, (0..).zip(numbers), vec![Node::Numbers]);
        let first = function.nodes.len() as u32;
        each_number(&mut function, &mut |kind, _| match numbers.next().expect("it has so many") {
            (_, &Some(number)) => Value::Constant(number),
            (place, None) => {
                read.push(Node::Number(kind, Value::Node(first), place));
                Value::Node(first + read.len() as u32 - 1)
            }
        });
        function.nodes.append(&mut read);
        function
    }
}

/// Puts what `replace` gives for each constant that is not a flag in its place.
fn each_number(function: &mut Function, replace: &mut impl FnMut(Kind, i64) -> Value) {
    let mut visit = |kind, value: &mut Value| {
        if let (Kind::Int | Kind::Real, Value::Constant(number)) = (kind, *value) {
            *value = replace(kind, number);
        }
    };
    for node in &mut function.nodes {
        match node {
            Node::Apply(op, a, b) => [a, b].into_iter().for_each(|it| visit(op.kinds().0, it)),
            Node::Select(kind, [_, a, b]) => [a, b].into_iter().for_each(|it| visit(*kind, it)),
            Node::Call(routine) => visit(Kind::Int, routine),
            _ => {}
        }
    }
    let mut bodies = vec![&mut function.body];
    while let Some(body) = bodies.pop() {
        for statement in body {
            match statement {
                Statement::Store { value, .. } => visit(Kind::Int, value),
                Statement::Set(variable, value) => {
                    visit(function.variables[*variable as usize], value)
                }
                Statement::If { arms, .. } => bodies.extend(arms),
                Statement::Scope(_, body) | Statement::Loop { body, .. } => bodies.push(body),
                Statement::Define(_) | Statement::Leave(_) => {}
            }
        }
    }
}
