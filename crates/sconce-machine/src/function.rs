//! The code of one routine, before it is native: statements, over a graph of values.

use std::sync::Arc;

use sconce_rules::number::{Kind, Op};

use crate::memory::{Region, Shape, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Constant(i64),
    Node(u32),
}

/// The kinds before [`Node::Load`] depend on their operands alone, and are worked out where they are
/// needed. The others give what they would where a [`Statement::Define`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Apply(Op, Value, Value),
    Select(Kind, [Value; 3]),
    Within(Value, [i64; 2]),
    Fraction {
        units: Value,
        parts: i64,
        exists: Value,
    },
    /// An entry of one of the function's tables. An index past the end gives the last.
    LookUp(u32, Value),
    /// Where the numbers are that the code is installed with, and the one at a place there.
    Numbers,
    Number(Kind, Value, u32),
    /// Stops the process unless a number is at least 0, and below so many, or so many for each unit.
    Checked {
        number: Value,
        below: u32,
        for_each_unit: bool,
    },
    /// Where a row begins, after its `checks`, or without any after a check against its region. That of
    /// a list's row holds until the next call.
    Address {
        region: Region,
        stride: u32,
        row: Value,
        writes: bool,
        checks: Option<[Value; 2]>,
    },
    Load {
        address: u32,
        offset: u32,
        width: Width,
    },
    /// A bit for each of some `fours` of 32-bit words that is the one `wanted`.
    Matches {
        address: u32,
        offset: u32,
        fours: u8,
        wanted: Value,
    },
    WordsIn(u8),
    Variable(u32),
    /// The result of the routine with this number.
    Call(Value),
    /// The result of the Rust that this function knows by this number.
    CallOut {
        number: u32,
        writes_columns: bool,
    },
}

impl Node {
    pub fn operands(self) -> [Value; 3] {
        let none = Value::Constant(0);
        match self {
            Self::Select(_, three) => three,
            Self::Apply(_, a, b) | Self::Fraction { units: a, exists: b, .. } => [a, b, none],
            Self::Address { row, checks: Some([a, b]), .. } => [row, a, b],
            Self::Within(a, _)
            | Self::Checked { number: a, .. }
            | Self::LookUp(_, a)
            | Self::Number(_, a, _)
            | Self::Address { row: a, .. }
            | Self::Call(a) => [a, none, none],
            Self::Load { address, .. } => [Value::Node(address), none, none],
            Self::Matches { address, wanted, .. } => [Value::Node(address), wanted, none],
            Self::Numbers | Self::WordsIn(_) | Self::Variable(_) | Self::CallOut { .. } => {
                [none; 3]
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Statement {
    Define(u32),
    /// It stores only if its `condition` holds, and takes no branch for that.
    Store {
        address: u32,
        offset: u32,
        width: Width,
        value: Value,
        condition: Value,
    },
    Set(u32, Value),
    If {
        condition: Value,
        arms: [Vec<Statement>; 2],
        is_rare: bool,
    },
    Scope(u32, Vec<Statement>),
    /// Goes on after the scope with this number.
    Leave(u32),
    /// Goes round until it is left. The nodes before `first_node` were made before it.
    Loop {
        first_node: u32,
        body: Vec<Statement>,
    },
}

impl Statement {
    /// Shows `visit` the statements of a body and all those inside them, in rare arms too if that is asked.
    pub fn each(body: &[Self], in_rare_arms: bool, visit: &mut impl FnMut(&Self)) {
        for statement in body {
            visit(statement);
            let inner = match statement {
                Self::If { arms, is_rare, .. } => &arms[usize::from(*is_rare && !in_rare_arms)..],
                Self::Scope(_, body) | Self::Loop { body, .. } => std::slice::from_ref(body),
                _ => &[],
            };
            inner.iter().for_each(|body| Self::each(body, in_rare_arms, visit));
        }
    }
}

#[derive(Debug)]
pub struct Function {
    /// What a profiler calls it.
    #[allow(dead_code, reason = "only Cranelift names its code")]
    pub(crate) name: String,
    pub(crate) shape: Arc<Shape>,
    /// A bit for each column that it takes to be as long as its shape: to read, and to write.
    pub(crate) relies_on: [u64; 2],
    pub(crate) nodes: Vec<Node>,
    pub(crate) variables: Vec<Kind>,
    pub(crate) tables: Vec<Box<[i64]>>,
    pub(crate) body: Vec<Statement>,
    pub(crate) result: Value,
}

impl Function {
    /// About how many instructions it has.
    pub fn size(&self) -> usize {
        self.needed().0.into_iter().filter(|&is_needed| is_needed).count()
    }

    /// For each node and each variable, whether anything depends on it.
    pub(crate) fn needed(&self) -> (Vec<bool>, Vec<bool>) {
        let (mut waiting, mut sets) = (vec![self.result], vec![Vec::new(); self.variables.len()]);
        Statement::each(&self.body, true, &mut |statement| match *statement {
            Statement::Define(node) => {
                if let Node::Call(_) | Node::CallOut { .. } = self.nodes[node as usize] {
                    waiting.push(Value::Node(node));
                }
            }
            Statement::Store { address, value, condition, .. } => {
                waiting.extend([Value::Node(address), value, condition])
            }
            Statement::Set(variable, value) => sets[variable as usize].push(value),
            Statement::If { condition, .. } => waiting.push(condition),
            Statement::Scope(..) | Statement::Loop { .. } | Statement::Leave(_) => {}
        });
        let (mut nodes, mut variables) = (vec![false; self.nodes.len()], vec![false; sets.len()]);
        while let Some(value) = waiting.pop() {
            if let Value::Node(node) = value
                && !std::mem::replace(&mut nodes[node as usize], true)
            {
                waiting.extend(self.nodes[node as usize].operands());
                if let Node::Variable(variable) = self.nodes[node as usize] {
                    variables[variable as usize] = true;
                    waiting.append(&mut sets[variable as usize]);
                }
            }
        }
        (nodes, variables)
    }
}
