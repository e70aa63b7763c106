//! From a [`Function`] to [`Instructions`]. A value is worked out where it is first needed.

mod arithmetic;
mod dominators;
mod floating;
mod nodes;

use std::mem::offset_of;

use hashbrown::{HashMap, HashSet};
use sconce_rules::number::{Kind, Op};

use super::instructions::{Block, Instructions};
use crate::function::{Function, Node, Statement, Value};
use crate::memory::Memory;
use dominators::Dominators;

/// The last few times that a node was worked out, and in which block.
type Times<V> = [Option<(V, Block)>; 3];

struct Lowering<'a, I: Instructions> {
    function: &'a Function,
    tables: &'a [Box<[i64]>],
    memory: I::Value,
    code: &'a mut I,
    is_pinned: Vec<bool>,
    /// How many loads and stores go through each address.
    accesses: Vec<u32>,
    variables: Vec<Option<I::Variable>>,
    values: Vec<Times<I::Value>>,
    dominators: Dominators,
    /// The block that follows each scope.
    after: HashMap<u32, Block>,
    is_rare: bool,
}

/// The code will hold the addresses of `tables`, which are copies of the function's.
pub(super) fn lower(function: &Function, tables: &[Box<[i64]>], code: &mut impl Instructions) {
    let needed = function.needed();
    let variables = (function.variables.iter().zip(&needed.1))
        .map(|(&kind, is_needed)| is_needed.then(|| code.variable(kind)));
    let mut lowering = Lowering {
        function,
        tables,
        variables: variables.collect(),
        memory: code.memory(),
        code,
        is_pinned: floating::pinned(function, &needed),
        accesses: accesses(function, &needed.0),
        values: vec![[None; _]; function.nodes.len()],
        dominators: Dominators::new(),
        after: HashMap::new(),
        is_rare: false,
    };
    for (kind, columns) in function.relies_on.into_iter().enumerate().filter(|it| it.1 != 0) {
        lowering.stop_if_any(offset_of!(Memory, too_short) + 8 * kind, columns);
    }
    if lowering.body(&function.body) {
        let result = lowering.int(function.result);
        lowering.code.give_back(result);
    }
}

fn accesses(function: &Function, is_needed: &[bool]) -> Vec<u32> {
    let mut counts = vec![0; function.nodes.len()];
    Statement::each(&function.body, true, &mut |statement| match *statement {
        Statement::Store { address, .. } => counts[address as usize] += 1,
        Statement::Define(node) if is_needed[node as usize] => {
            if let Node::Load { address, .. } = function.nodes[node as usize] {
                counts[address as usize] += 1;
            }
        }
        _ => {}
    });
    counts
}

impl<I: Instructions> Lowering<'_, I> {
    fn block(&mut self) -> Block {
        self.code.block(self.is_rare)
    }

    fn jump(&mut self, to: Block) {
        self.dominators.note_jump(to);
        self.code.jump(to);
    }

    fn branch_on(&mut self, condition: I::Value, to: [Block; 2]) {
        to.into_iter().for_each(|block| self.dominators.note_jump(block));
        self.code.branch(condition, to);
    }

    /// Goes on in a block to which nothing more will jump, and tells whether anything has.
    fn enter(&mut self, block: Block) -> bool {
        let is_reached = self.dominators.is_reached(block);
        if is_reached {
            self.dominators.enter(block);
            self.code.enter(block);
        }
        is_reached
    }

    /// Tells whether the end of the body can be reached.
    fn body(&mut self, body: &[Statement]) -> bool {
        body.iter().all(|statement| !self.acts(statement) || self.statement(statement))
    }

    /// Whether a statement leaves any code where it stands.
    fn acts(&self, statement: &Statement) -> bool {
        match statement {
            &Statement::Define(node) => self.is_pinned[node as usize],
            &Statement::Set(variable, _) => self.variables[variable as usize].is_some(),
            Statement::If { arms, .. } => arms.iter().flatten().any(|it| self.acts(it)),
            _ => true,
        }
    }

    fn statement(&mut self, statement: &Statement) -> bool {
        match *statement {
            Statement::Define(node) => _ = self.work_out(node),
            Statement::Store { address, offset, width, value, condition } => {
                self.store((address, offset, width), value, condition)
            }
            Statement::Set(variable, value) => {
                let value = self.value(value, self.function.variables[variable as usize]);
                self.code.set(self.variables[variable as usize].expect("it acts"), value);
            }
            Statement::If { condition, ref arms, is_rare } => {
                return self.branch(condition, arms, is_rare);
            }
            Statement::Scope(number, ref body) => {
                let after = self.block();
                self.after.insert(number, after);
                if self.body(body) {
                    self.jump(after);
                }
                return self.enter(after);
            }
            Statement::Leave(number) => {
                self.jump(self.after[&number]);
                return false;
            }
            Statement::Loop { first_node, ref body } => {
                self.work_out_before_loop(first_node, body);
                let head = self.code.open_loop(self.is_rare);
                self.dominators.note_jump(head);
                self.dominators.enter(head);
                if self.body(body) {
                    self.code.jump(head);
                }
                self.code.close_loop(head);
                return false;
            }
        }
        true
    }

    /// What a loop needs of the values that were made before it is worked out once.
    fn work_out_before_loop(&mut self, first_node: u32, body: &[Statement]) {
        let (mut waiting, mut seen) = (Vec::new(), HashSet::new());
        Statement::each(body, false, &mut |statement| match *statement {
            _ if !self.acts(statement) => {}
            Statement::Define(node) => waiting.push(Value::Node(node)),
            Statement::Store { address, value, condition, .. } => {
                waiting.extend([Value::Node(address), value, condition])
            }
            Statement::Set(_, value) | Statement::If { condition: value, .. } => {
                waiting.push(value)
            }
            _ => {}
        });
        while let Some(value) = waiting.pop() {
            let Value::Node(number) = value else { continue };
            let node = self.function.nodes[number as usize];
            // The loop may have a test that keeps it from a row that would fail its check.
            if number < first_node && !matches!(node, Node::Address { .. } | Node::Checked { .. }) {
                self.work_out(number);
            } else if seen.insert(number) && self.at_hand(number).is_none() {
                waiting.extend(node.operands());
            }
        }
    }

    fn branch(&mut self, condition: Value, arms: &[Vec<Statement>; 2], is_rare: bool) -> bool {
        let (after, was_rare) = (self.block(), self.is_rare);
        let rarity = [was_rare || is_rare, was_rare];
        // An arm that does nothing, or only leaves, needs no block of its own.
        let shortcuts = arms.each_ref().map(|arm| match arm.iter().find(|it| self.acts(it)) {
            None => Some(after),
            Some(Statement::Leave(number)) => Some(self.after[number]),
            Some(_) => None,
        });
        let [no, yes] =
            [1, 0].map(|arm| shortcuts[arm].unwrap_or_else(|| self.code.block(rarity[arm])));
        let blocks = [yes, no];
        self.jump_by(condition, blocks, is_rare.then_some(blocks[0]));
        for arm in (0..2).filter(|&arm| shortcuts[arm].is_none()) {
            self.is_rare = rarity[arm];
            if self.enter(blocks[arm]) && self.body(&arms[arm]) {
                self.jump(after);
            }
        }
        self.is_rare = was_rare;
        self.enter(after)
    }

    /// Jumps to the first block if a condition holds, and else to the second. One of them may be `rare`.
    fn jump_by(&mut self, condition: Value, [yes, no]: [Block; 2], rare: Option<Block>) {
        let node = if let Value::Node(node) = condition { Some(node) } else { None };
        match node.map(|node| (self.function.nodes[node as usize], self.at_hand(node))) {
            Some((Node::Apply(Op::Not, opposite, _), _)) => self.jump_by(opposite, [no, yes], rare),
            // A second part that is still to be worked out has a branch of its own.
            Some((Node::Apply(op @ (Op::Both | Op::Either), first, second), None))
                if rare == Some(if op == Op::Both { no } else { yes })
                    || matches!(second, Value::Node(node) if self.at_hand(node).is_none()) =>
            {
                let next = self.block();
                self.jump_by(first, if op == Op::Both { [next, no] } else { [yes, next] }, rare);
                self.enter(next);
                self.jump_by(second, [yes, no], rare);
            }
            _ => {
                let condition = self.value(condition, Kind::Flag);
                self.branch_on(condition, [yes, no]);
            }
        }
    }

    fn at_hand(&self, node: u32) -> Option<I::Value> {
        let mut times = self.values[node as usize].iter().flatten();
        times.find(|it| self.dominators.contains(it.1)).map(|it| it.0)
    }

    fn work_out(&mut self, node: u32) -> I::Value {
        self.at_hand(node).unwrap_or_else(|| {
            let (value, times) = (self.node(node), &mut self.values[node as usize]);
            times.rotate_right(1);
            times[0] = Some((value, self.dominators.present()));
            value
        })
    }

    fn value(&mut self, value: Value, kind: Kind) -> I::Value {
        match value {
            Value::Constant(bits) => self.code.constant(kind, bits),
            Value::Node(node) if self.is_pinned[node as usize] => {
                self.at_hand(node).expect("it is defined before it is used")
            }
            Value::Node(node) => self.work_out(node),
        }
    }

    fn int(&mut self, value: Value) -> I::Value {
        self.value(value, Kind::Int)
    }

    fn constant(&mut self, value: i64) -> I::Value {
        self.code.constant(Kind::Int, value)
    }
}
