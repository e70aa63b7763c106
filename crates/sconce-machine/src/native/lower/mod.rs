//! From a [`Function`] to Cranelift's instructions.
//!
//! Cranelift's optimiser is off. The builder has already folded and shared what it would, and it keeps
//! more values alive than there are registers. So the order here is the order of the code.

mod arithmetic;
mod nodes;

use std::mem::offset_of;

use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{self, AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_frontend::{FunctionBuilder, Variable};
use hashbrown::{HashMap, HashSet};
use sconce_rules::number::{Kind, Op};

use super::dominators::Dominators;
use super::floating;
use crate::function::{Function, Node, Statement, Value};
use crate::memory::Memory;

/// A part of a condition has a branch of its own if that can spare working out so many values.
const WORTH_A_BRANCH: usize = 1;

struct Lowering<'a> {
    function: &'a Function,
    tables: &'a [Box<[i64]>],
    code: FunctionBuilder<'a>,
    memory: ir::Value,
    /// Of a routine, and of the bridge.
    signatures: [SigRef; 2],
    bridge: usize,
    is_pinned: Vec<bool>,
    /// How many loads and stores go through each address.
    accesses: Vec<u32>,
    variables: Vec<Option<Variable>>,
    /// The last few times that each node was worked out, and in which block.
    values: Vec<[Option<(ir::Value, Block)>; 3]>,
    dominators: Dominators,
    /// The block that follows each scope.
    after: HashMap<u32, Block>,
    is_rare: bool,
}

fn type_of(kind: Kind) -> ir::Type {
    match kind {
        Kind::Int => I64,
        Kind::Flag => I8,
        Kind::Real => F64,
    }
}

fn routine_signature(processor: TargetFrontendConfig) -> Signature {
    let (params, returns) = (vec![AbiParam::new(I64); 2], vec![AbiParam::new(I64)]);
    Signature { params, returns, call_conv: processor.default_call_conv }
}

fn bridge_signature() -> Signature {
    Signature {
        params: vec![AbiParam::new(I64)],
        returns: vec![],
        call_conv: CallConv::PreserveAll,
    }
}

fn begin(code: &mut FunctionBuilder, signature: Signature) -> Block {
    code.func.signature = signature;
    let entry = code.create_block();
    code.append_block_params_for_function_params(entry);
    code.switch_to_block(entry);
    code.seal_block(entry);
    entry
}

/// What makes the [rare call](Memory::rare_call), and leaves every register as it was.
/// So a call that is seldom made costs the code around it nothing.
pub(super) fn bridge((mut code, processor): (FunctionBuilder, TargetFrontendConfig)) {
    let (entry, flags) = (begin(&mut code, bridge_signature()), MemFlagsData::trusted());
    let (memory, at) = (code.block_params(entry)[0], offset_of!(Memory, rare_call) as i32);
    let [entry, number] = [at, at + 8].map(|at| code.ins().load(I64, flags, memory, at));
    let signature = code.import_signature(routine_signature(processor));
    let call = code.ins().call_indirect(signature, entry, &[memory, number]);
    let result = code.inst_results(call)[0];
    code.ins().store(flags, result, memory, at);
    code.ins().return_(&[]);
    code.finalize(processor);
}

pub(super) fn lower(
    function: &Function,
    tables: &[Box<[i64]>],
    bridge: usize,
    (mut code, processor): (FunctionBuilder, TargetFrontendConfig),
) {
    let signatures = [routine_signature(processor), bridge_signature()];
    let entry = begin(&mut code, signatures[0].clone());
    let needed = function.needed();
    let variables = (function.variables.iter().zip(&needed.1))
        .map(|(&kind, is_needed)| is_needed.then(|| code.declare_var(type_of(kind))));
    let mut lowering = Lowering {
        function,
        tables,
        variables: variables.collect(),
        memory: code.block_params(entry)[0],
        signatures: signatures.map(|signature| code.import_signature(signature)),
        bridge,
        code,
        is_pinned: floating::pinned(function, &needed),
        accesses: accesses(function, &needed.0),
        values: vec![[None; _]; function.nodes.len()],
        dominators: Dominators::new(entry),
        after: HashMap::new(),
        is_rare: false,
    };
    for (kind, columns) in function.relies_on.into_iter().enumerate().filter(|it| it.1 != 0) {
        lowering.stop_if_any(offset_of!(Memory, too_short) + 8 * kind, columns);
    }
    if lowering.body(&function.body) {
        let result = lowering.int(function.result);
        lowering.code.ins().return_(&[result]);
    }
    lowering.code.finalize(processor);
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

impl Lowering<'_> {
    fn block(&mut self) -> Block {
        let block = self.code.create_block();
        if self.is_rare {
            self.code.set_cold_block(block);
        }
        block
    }

    fn jump(&mut self, to: Block) {
        self.dominators.note_jump(to);
        self.code.ins().jump(to, &[]);
    }

    /// Goes on in a block to which nothing more will jump, and tells whether anything has.
    fn enter(&mut self, block: Block) -> bool {
        let is_reached = self.dominators.is_reached(block);
        if is_reached {
            self.dominators.enter(block);
            self.code.seal_block(block);
            self.code.switch_to_block(block);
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
                self.code.def_var(self.variables[variable as usize].expect("it acts"), value);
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
                let head = self.block();
                self.jump(head);
                self.dominators.enter(head);
                self.code.switch_to_block(head);
                if self.body(body) {
                    self.code.ins().jump(head, &[]);
                }
                self.code.seal_block(head);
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
        let blocks = [0, 1].map(|arm| {
            self.is_rare = rarity[arm];
            shortcuts[arm].unwrap_or_else(|| self.block())
        });
        self.is_rare = was_rare;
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
            Some((Node::Apply(op @ (Op::Both | Op::Either), first, second), None))
                if rare == Some(if op == Op::Both { no } else { yes })
                    || self.takes_at_least(second, WORTH_A_BRANCH) =>
            {
                let next = self.block();
                self.jump_by(first, if op == Op::Both { [next, no] } else { [yes, next] }, rare);
                self.enter(next);
                self.jump_by(second, [yes, no], rare);
            }
            _ => {
                let condition = self.value(condition, Kind::Flag);
                [yes, no].into_iter().for_each(|block| self.dominators.note_jump(block));
                self.code.ins().brif(condition, yes, &[], no, &[]);
            }
        }
    }

    /// Whether so many nodes are still to be worked out for a value.
    fn takes_at_least(&self, value: Value, nodes: usize) -> bool {
        let (mut waiting, mut found) = (vec![value], 0);
        while let Some(value) = waiting.pop().filter(|_| found < nodes) {
            if let Value::Node(node) = value
                && self.at_hand(node).is_none()
            {
                found += 1;
                waiting.extend(self.function.nodes[node as usize].operands());
            }
        }
        found >= nodes
    }

    fn at_hand(&self, node: u32) -> Option<ir::Value> {
        let mut times = self.values[node as usize].iter().flatten();
        times.find(|it| self.dominators.contains(it.1)).map(|it| it.0)
    }

    fn work_out(&mut self, node: u32) -> ir::Value {
        self.at_hand(node).unwrap_or_else(|| {
            let (value, times) = (self.node(node), &mut self.values[node as usize]);
            times.rotate_right(1);
            times[0] = Some((value, self.dominators.present()));
            value
        })
    }

    fn value(&mut self, value: Value, kind: Kind) -> ir::Value {
        match value {
            Value::Constant(bits) if kind == Kind::Real => {
                self.code.ins().f64const(f64::from_bits(bits as u64))
            }
            Value::Constant(bits) => self.code.ins().iconst(type_of(kind), bits),
            Value::Node(node) if self.is_pinned[node as usize] => {
                self.at_hand(node).expect("it is defined before it is used")
            }
            Value::Node(node) => self.work_out(node),
        }
    }

    fn int(&mut self, value: Value) -> ir::Value {
        self.value(value, Kind::Int)
    }

    fn constant(&mut self, value: i64) -> ir::Value {
        self.code.ins().iconst(I64, value)
    }
}
