//! From a [`Function`] to Cranelift's instructions.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{self, AbiParam, Block, InstBuilder, MemFlagsData, SigRef, TrapCode};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use hashbrown::HashMap;
use sconce_rules::number::{Kind, Op};

use super::Caller;
use crate::function::{Function, Node, Statement, Value};
use crate::memory::{COLUMNS, Memory, Region, Span, Width};

const CHECKED: MemFlagsData = MemFlagsData::new().with_notrap();
const DISCARDED: usize = offset_of!(Memory, discarded);

struct Lowering<'a> {
    function: &'a Function,
    tables: &'a [Box<[i64]>],
    code: FunctionBuilder<'a>,
    memory: ir::Value,
    signature: SigRef,
    is_needed: Vec<bool>,
    variables: Vec<Option<Variable>>,
    values: Vec<Option<ir::Value>>,
    /// The nodes that were worked out where they were needed, and so hold only in that body.
    floating: Vec<u32>,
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

pub(super) fn lower(
    function: &Function,
    tables: &[Box<[i64]>],
    into: &mut ir::Function,
    processor: TargetFrontendConfig,
) {
    into.signature.params = vec![AbiParam::new(I64); 2];
    into.signature.returns = vec![AbiParam::new(I64)];
    let (signature, mut scratch) = (into.signature.clone(), FunctionBuilderContext::new());
    let mut code = FunctionBuilder::new(into, &mut scratch);
    let entry = code.create_block();
    code.append_block_params_for_function_params(entry);
    code.switch_to_block(entry);
    code.seal_block(entry);
    let (is_needed, variables) = function.needed();
    let variables = (function.variables.iter().zip(variables))
        .map(|(&kind, is_needed)| is_needed.then(|| code.declare_var(type_of(kind))));
    let mut lowering = Lowering {
        function,
        tables,
        variables: variables.collect(),
        memory: code.block_params(entry)[0],
        signature: code.import_signature(signature),
        code,
        values: vec![None; is_needed.len()],
        is_needed,
        floating: Vec::new(),
        after: HashMap::new(),
        is_rare: false,
    };
    lowering.stop_if_columns_are_short();
    if lowering.body(&function.body) {
        let result = lowering.int(function.result);
        lowering.code.ins().return_(&[result]);
    }
    lowering.code.finalize(processor);
}

impl Lowering<'_> {
    fn block(&mut self) -> Block {
        let block = self.code.create_block();
        if self.is_rare {
            self.code.set_cold_block(block);
        }
        block
    }

    /// Goes on in a block to which nothing more will jump.
    fn enter(&mut self, block: Block) {
        self.code.seal_block(block);
        self.code.switch_to_block(block);
    }

    /// Lowers a body that is not always run, and goes on at `next`. It tells whether it got that far.
    fn inner_body(&mut self, body: &[Statement], next: Block) -> bool {
        let (known, goes_on) = (self.floating.len(), self.body(body));
        self.floating.drain(known..).for_each(|node| self.values[node as usize] = None);
        if goes_on {
            self.code.ins().jump(next, &[]);
        }
        goes_on
    }

    /// Tells whether the end of the body can be reached.
    fn body(&mut self, body: &[Statement]) -> bool {
        body.iter().all(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> bool {
        match *statement {
            Statement::Define(node) if self.is_needed[node as usize] => {
                self.values[node as usize] = Some(self.node(node));
            }
            Statement::Define(_) => {}
            Statement::Check { number, below, for_each_unit } => {
                let (number, mut end) = (self.int(number), self.int(Value::Constant(below.into())));
                if for_each_unit {
                    let units = self.code.ins().uload32(
                        CHECKED,
                        self.memory,
                        offset_of!(Memory, units) as i32,
                    );
                    end = self.code.ins().imul(units, end);
                }
                self.stop_if(IntCC::UnsignedGreaterThanOrEqual, number, end);
            }
            Statement::Store { address, offset, width, value, condition } => {
                self.store((address, offset, width), value, condition)
            }
            Statement::Set(variable, value) => {
                if let Some(declared) = self.variables[variable as usize] {
                    let value = self.value(value, self.function.variables[variable as usize]);
                    self.code.def_var(declared, value);
                }
            }
            Statement::If { condition, ref arms, is_rare } => {
                return self.branch(condition, arms, is_rare);
            }
            Statement::Scope(number, ref body) => {
                let after = self.block();
                self.after.insert(number, after);
                self.inner_body(body, after);
                self.enter(after);
            }
            Statement::Leave(number) => {
                self.code.ins().jump(self.after[&number], &[]);
                return false;
            }
            Statement::Loop(ref body) => {
                let head = self.block();
                self.code.ins().jump(head, &[]);
                self.code.switch_to_block(head);
                self.inner_body(body, head);
                self.code.seal_block(head);
                return false;
            }
        }
        true
    }

    fn branch(&mut self, condition: Value, arms: &[Vec<Statement>; 2], is_rare: bool) -> bool {
        let (condition, if_so) = match condition {
            Value::Node(node)
                if let Node::Apply(Op::Not, opposite, _) = self.function.nodes[node as usize] =>
            {
                (opposite, 1)
            }
            _ => (condition, 0),
        };
        let (condition, after, was_rare) =
            (self.value(condition, Kind::Flag), self.block(), self.is_rare);
        let rarity = [was_rare || is_rare, was_rare];
        // An arm that does nothing, or only leaves, needs no block of its own.
        let shortcuts = arms.each_ref().map(|arm| match arm[..] {
            [] => Some(after),
            [Statement::Leave(number)] => Some(self.after[&number]),
            _ => None,
        });
        let blocks = [0, 1].map(|arm| {
            self.is_rare = rarity[arm];
            shortcuts[arm].unwrap_or_else(|| self.block())
        });
        self.code.ins().brif(condition, blocks[if_so], &[], blocks[1 - if_so], &[]);
        let mut goes_on = blocks.contains(&after);
        for arm in (0..2).filter(|&arm| shortcuts[arm].is_none()) {
            self.is_rare = rarity[arm];
            self.enter(blocks[arm]);
            goes_on |= self.inner_body(&arms[arm], after);
        }
        self.is_rare = was_rare;
        if goes_on {
            self.enter(after);
        }
        goes_on
    }

    fn store(
        &mut self,
        (address, offset, width): (u32, u32, Width),
        value: Value,
        condition: Value,
    ) {
        let (value, mut at) = (self.int(value), self.field(address, offset));
        if condition != Value::Constant(1) {
            let (condition, wanted) =
                (self.value(condition, Kind::Flag), self.plus(at.0, at.1.into()));
            let discarded = self.plus(self.memory, DISCARDED as i64);
            at = (self.code.ins().select(condition, wanted, discarded), 0);
        }
        match width {
            Width::U8 => self.code.ins().istore8(CHECKED, value, at.0, at.1),
            Width::U16 => self.code.ins().istore16(CHECKED, value, at.0, at.1),
            Width::U32 | Width::I32 => self.code.ins().istore32(CHECKED, value, at.0, at.1),
            Width::I64 => self.code.ins().store(CHECKED, value, at.0, at.1),
        };
    }

    /// A field's place, as an address and what to add to it.
    fn field(&mut self, address: u32, offset: u32) -> (ir::Value, i32) {
        let first = match self.function.nodes[address as usize] {
            Node::Address { region: Region::Registers, .. } => offset_of!(Memory, registers),
            _ => 0,
        };
        (self.int(Value::Node(address)), first as i32 + offset as i32)
    }

    fn int(&mut self, value: Value) -> ir::Value {
        self.value(value, Kind::Int)
    }

    fn plus(&mut self, value: ir::Value, more: i64) -> ir::Value {
        let more = self.int(Value::Constant(more));
        self.code.ins().iadd(value, more)
    }

    fn value(&mut self, value: Value, kind: Kind) -> ir::Value {
        match value {
            Value::Constant(bits) if kind == Kind::Real => {
                self.code.ins().f64const(f64::from_bits(bits as u64))
            }
            Value::Constant(bits) => self.code.ins().iconst(type_of(kind), bits),
            Value::Node(node) => self.values[node as usize].unwrap_or_else(|| {
                let value = self.node(node);
                self.floating.push(node);
                *self.values[node as usize].insert(value)
            }),
        }
    }

    fn word_at(&mut self, address: ir::Value, offset: usize) -> ir::Value {
        self.code.ins().load(I64, CHECKED, address, offset as i32)
    }

    /// One part of the [`Span`] at this place.
    fn span(&mut self, place: usize, part: usize) -> ir::Value {
        self.word_at(self.memory, offset_of!(Memory, spans) + place * size_of::<Span>() + part)
    }

    /// Stops the process. Only a fault in Sconce can bring that about.
    fn stop_if(&mut self, test: IntCC, a: ir::Value, b: ir::Value) {
        let is_outside = self.code.ins().icmp(test, a, b);
        self.code.ins().trapnz(is_outside, TrapCode::HEAP_OUT_OF_BOUNDS);
    }

    fn stop_if_columns_are_short(&mut self) {
        for (kind, columns) in self.function.relies_on.into_iter().enumerate() {
            let (short, columns) = (
                self.word_at(self.memory, offset_of!(Memory, too_short) + 8 * kind),
                self.int(Value::Constant(columns as i64)),
            );
            let both = self.code.ins().band(short, columns);
            self.code.ins().trapnz(both, TrapCode::HEAP_OUT_OF_BOUNDS);
        }
    }

    fn node(&mut self, node: u32) -> ir::Value {
        match self.function.nodes[node as usize] {
            Node::Apply(op, a, b) => {
                let (a, b) = (self.value(a, op.kinds().0), self.value(b, op.kinds().0));
                self.apply(op, a, b)
            }
            Node::Select(kind, [condition, a, b]) => {
                let (a, b) = (self.value(a, kind), self.value(b, kind));
                let condition = self.value(condition, Kind::Flag);
                self.code.ins().select(condition, a, b)
            }
            Node::Within(value, _) => self.int(value),
            Node::Fraction { units, parts, exists } => {
                let units = self.int(units);
                let mut real = self.code.ins().fcvt_from_sint(F64, units);
                if parts > 1 {
                    let part = self.code.ins().f64const(1.0 / parts as f64);
                    real = self.code.ins().fmul(real, part);
                }
                let (exists, nothing) =
                    (self.value(exists, Kind::Flag), self.code.ins().f64const(f64::NAN));
                self.code.ins().select(exists, real, nothing)
            }
            Node::LookUp(table, index) => {
                let (table, index) = (&self.tables[table as usize], self.int(index));
                let [start, last, size] = [table.as_ptr().expose_provenance(), table.len() - 1, 8]
                    .map(|number| self.int(Value::Constant(number as i64)));
                let index = self.code.ins().umin(index, last);
                let bytes = self.code.ins().imul(index, size);
                let address = self.code.ins().iadd(start, bytes);
                self.word_at(address, 0)
            }
            Node::Address { region, stride, row, writes, is_checked } => {
                self.address((region, stride), row, writes, is_checked)
            }
            Node::Load { address, offset, width } => {
                let (address, offset) = self.field(address, offset);
                match width {
                    Width::U8 => self.code.ins().uload8(I64, CHECKED, address, offset),
                    Width::U16 => self.code.ins().uload16(I64, CHECKED, address, offset),
                    Width::U32 => self.code.ins().uload32(CHECKED, address, offset),
                    Width::I32 => self.code.ins().sload32(CHECKED, address, offset),
                    Width::I64 => self.code.ins().load(I64, CHECKED, address, offset),
                }
            }
            Node::BytesIn(list) => {
                self.span(place_of(Region::List(list)), offset_of!(Span, writable))
            }
            Node::Variable(variable) => {
                self.code.use_var(self.variables[variable as usize].expect("it is read"))
            }
            Node::Call(routine) => {
                let (routine, caller) =
                    (self.int(routine), self.word_at(self.memory, offset_of!(Memory, caller)));
                let routines = self.word_at(caller, offset_of!(Caller, routines));
                self.stop_if(IntCC::UnsignedGreaterThanOrEqual, routine, routines);
                let (entries, size) = (
                    self.word_at(caller, offset_of!(Caller, entries)),
                    self.int(Value::Constant(8)),
                );
                let bytes = self.code.ins().imul(routine, size);
                let entry = self.code.ins().iadd(entries, bytes);
                let entry = self.code.ins().atomic_load(I64, MemFlagsData::trusted(), entry);
                self.call(entry, routine)
            }
            Node::CallOut(number) => {
                let caller = self.word_at(self.memory, offset_of!(Memory, caller));
                let entry = self.word_at(caller, offset_of!(Caller, call_out));
                let numbers = self.int(Value::Constant(
                    i64::from(self.function.routine) << 32 | i64::from(number),
                ));
                self.call(entry, numbers)
            }
        }
    }

    fn call(&mut self, entry: ir::Value, number: ir::Value) -> ir::Value {
        let call = self.code.ins().call_indirect(self.signature, entry, &[self.memory, number]);
        self.code.inst_results(call)[0]
    }

    fn address(
        &mut self,
        (region, stride): (Region, u32),
        row: Value,
        writes: bool,
        is_checked: bool,
    ) -> ir::Value {
        if region == Region::Registers {
            return self.memory;
        }
        let (place, row, size) =
            (place_of(region), self.int(row), self.int(Value::Constant(stride.into())));
        if !is_checked {
            // Dividing by a constant is a shift or a multiply, and unlike multiplying the row it cannot overflow.
            let bytes = self.span(
                place,
                if writes { offset_of!(Span, writable) } else { offset_of!(Span, readable) },
            );
            let rows = self.code.ins().udiv(bytes, size);
            self.stop_if(IntCC::UnsignedGreaterThanOrEqual, row, rows);
        }
        let start = self.code.ins().imul(row, size);
        let first = self.span(place, offset_of!(Span, address));
        self.code.ins().iadd(first, start)
    }

    fn apply(&mut self, op: Op, a: ir::Value, b: ir::Value) -> ir::Value {
        let one =
            self.value(Value::Constant(1), if op == Op::Not { Kind::Flag } else { Kind::Int });
        let code = self.code.ins();
        match op {
            Op::Add => code.iadd(a, b),
            Op::Subtract => code.isub(a, b),
            Op::Multiply => code.imul(a, b),
            Op::Divide => {
                let divisor = code.smax(b, one);
                self.code.ins().sdiv(a, divisor)
            }
            Op::Min => code.smin(a, b),
            Op::Max => code.smax(a, b),
            Op::And | Op::Both => code.band(a, b),
            Op::Or | Op::Either => code.bor(a, b),
            Op::Xor => code.bxor(a, b),
            Op::ShiftLeft => code.ishl(a, b),
            Op::ShiftRight => code.sshr(a, b),
            Op::Is => code.icmp(IntCC::Equal, a, b),
            Op::IsNot => code.icmp(IntCC::NotEqual, a, b),
            Op::Below => code.icmp(IntCC::SignedLessThan, a, b),
            Op::AtMost => code.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Op::Not => code.bxor(a, one),
            Op::Count => code.uextend(I64, a),
            Op::ToReal => code.fcvt_from_sint(F64, a),
            Op::ToInt => code.fcvt_to_sint_sat(I64, a),
            Op::Bits => code.bitcast(I64, MemFlagsData::new(), a),
            Op::FromBits => code.bitcast(F64, MemFlagsData::new(), a),
            Op::RealAdd => code.fadd(a, b),
            Op::RealSubtract => code.fsub(a, b),
            Op::RealMultiply => code.fmul(a, b),
            Op::RealDivide => code.fdiv(a, b),
            Op::CopySign => code.fcopysign(a, b),
            Op::Abs => code.fabs(a),
            Op::Floor => code.floor(a),
            Op::Ceil => code.ceil(a),
            Op::RealIs => code.fcmp(FloatCC::Equal, a, b),
            Op::RealBelow => code.fcmp(FloatCC::LessThan, a, b),
            Op::RealAtMost => code.fcmp(FloatCC::LessThanOrEqual, a, b),
        }
    }
}

/// A region's place among the spans.
fn place_of(region: Region) -> usize {
    let (place, end) = match region {
        Region::Column(column) => (column.into(), COLUMNS),
        Region::List(list) => (COLUMNS + usize::from(list), COLUMNS + crate::memory::LISTS),
        Region::Registers => unreachable!("they lie in the memory itself"),
    };
    assert!(place < end, "there is no {region:?}");
    place
}
