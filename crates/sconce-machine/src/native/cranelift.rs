//! Code for this processor, by Cranelift.
//!
//! Its optimiser is off. The builder has already folded and shared what it would, and it keeps more
//! values alive than there are registers. So the order of the lowering is the order of the code.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I32X4, I64};
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module, default_libcall_names};
use sconce_rules::number::{Kind, Op};

use super::instructions::{Block, Instructions};
use super::lower::lower;
use crate::{Function, Width};

pub const CAN_COMPILE: bool = cfg!(target_pointer_width = "64");

const CHECKED: MemFlagsData = MemFlagsData::new().with_notrap();

/// This processor, if Cranelift has code for it.
static PROCESSOR: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    for (flag, value) in [
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
    ] {
        flags.set(flag, value).expect("Cranelift has this setting");
    }
    cranelift_native::builder()
        .ok()?
        .finish(settings::Flags::new(flags))
        .ok()
        .filter(|_| CAN_COMPILE)
});

/// Code whose memory is freed with it.
pub struct Executable {
    pub address: usize,
    module: Mutex<Option<JITModule>>,
}

impl Executable {
    /// `None` where memory cannot be made executable, or the processor is unknown.
    pub fn of(function: &Function, tables: &[Box<[i64]>]) -> Option<Self> {
        let processor = Arc::clone(PROCESSOR.as_ref()?);
        let module = JITModule::new(JITBuilder::with_isa(processor, default_libcall_names()));
        let mut executable = Self { address: 0, module: Mutex::new(Some(module)) };
        let module = executable.module.get_mut().ok()?.as_mut()?;
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        let code = FunctionBuilder::new(&mut context.func, &mut scratch);
        let mut writer = Writer::new(code, module.target_config().default_call_conv);
        lower(function, tables, &mut writer);
        writer.code.finalize(module.target_config());
        let name = &function.name;
        let id = module.declare_function(name, Linkage::Local, &context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(
            !matches!(defined, Err(cranelift_module::ModuleError::Compilation(_))),
            "{defined:?}"
        );
        defined.ok()?;
        module.finalize_definitions().ok()?;
        executable.address = module.get_finalized_function(id).expose_provenance();
        Some(executable)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: code runs only through a library, which holds it for as long as it lives.
            unsafe { module.free_memory() }
        }
    }
}

struct Writer<'a> {
    code: FunctionBuilder<'a>,
    memory: Value,
    routine: Value,
    /// Of every routine.
    signature: SigRef,
}

impl<'a> Writer<'a> {
    fn new(mut code: FunctionBuilder<'a>, call_conv: CallConv) -> Self {
        let (params, returns) = (vec![AbiParam::new(I64); 2], vec![AbiParam::new(I64)]);
        code.func.signature = Signature { params, returns, call_conv };
        let first = code.create_block();
        code.append_block_params_for_function_params(first);
        code.switch_to_block(first);
        code.seal_block(first);
        let signature = code.import_signature(code.func.signature.clone());
        let [memory, routine] = [0, 1].map(|at| code.block_params(first)[at]);
        Self { memory, routine, code, signature }
    }
}

fn type_of(kind: Kind) -> ir::Type {
    match kind {
        Kind::Int => I64,
        Kind::Flag => I8,
        Kind::Real => F64,
    }
}

fn block_of(block: Block) -> ir::Block {
    ir::Block::from_u32(block.0 as u32)
}

impl Instructions for Writer<'_> {
    type Value = Value;
    type Variable = Variable;

    fn memory(&mut self) -> Value {
        self.memory
    }

    fn routine(&mut self) -> Value {
        self.routine
    }

    fn constant(&mut self, kind: Kind, bits: i64) -> Value {
        match kind {
            Kind::Real => self.code.ins().f64const(f64::from_bits(bits as u64)),
            _ => self.code.ins().iconst(type_of(kind), bits),
        }
    }

    fn apply(&mut self, op: Op, a: Value, b: Value) -> Value {
        let b = if op == Op::Not { self.constant(Kind::Flag, 1) } else { b };
        let code = self.code.ins();
        match op {
            Op::Add => code.iadd(a, b),
            Op::Subtract => code.isub(a, b),
            Op::Multiply => code.imul(a, b),
            Op::Divide => code.sdiv(a, b),
            Op::Min => code.smin(a, b),
            Op::Max => code.smax(a, b),
            Op::And | Op::Both => code.band(a, b),
            Op::Or | Op::Either => code.bor(a, b),
            Op::Xor | Op::Not => code.bxor(a, b),
            Op::ShiftLeft => code.ishl(a, b),
            Op::ShiftRight => code.sshr(a, b),
            Op::Is => code.icmp(IntCC::Equal, a, b),
            Op::IsNot => code.icmp(IntCC::NotEqual, a, b),
            Op::Below => code.icmp(IntCC::SignedLessThan, a, b),
            Op::AtMost => code.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Op::AsInReal => unreachable!("the lowering writes it out"),
            Op::LowestBit => code.ctz(a),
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
            Op::RealIs if a == b => code.fcmp(FloatCC::Ordered, a, b),
            Op::RealIs => code.fcmp(FloatCC::Equal, a, b),
            Op::RealBelow => code.fcmp(FloatCC::LessThan, a, b),
            Op::RealAtMost => code.fcmp(FloatCC::LessThanOrEqual, a, b),
        }
    }

    /// By Granlund and Montgomery's multiplication.
    fn quotient(&mut self, value: Value, divisor: i64) -> Value {
        let bits = (divisor - 1).ilog2();
        let factor = ((1_u128 << (64 + bits)) / divisor as u128 + 1) as i64;
        let [factor, bits, sign_bit] =
            [factor, bits.into(), 63].map(|it| self.constant(Kind::Int, it));
        let high = self.code.ins().smulhi(value, factor);
        let scaled = self.code.ins().iadd(high, value);
        let down = self.code.ins().sshr(scaled, bits);
        let sign = self.code.ins().sshr(value, sign_bit);
        self.code.ins().isub(down, sign)
    }

    fn is_outside(&mut self, number: Value, end: Value) -> Value {
        self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, number, end)
    }

    fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.code.ins().select(condition, a, b)
    }

    fn load(&mut self, width: Width, (address, offset): (Value, i32)) -> Value {
        let code = self.code.ins();
        match width {
            Width::U8 => code.uload8(I64, CHECKED, address, offset),
            Width::U16 => code.uload16(I64, CHECKED, address, offset),
            Width::U32 => code.uload32(CHECKED, address, offset),
            Width::I32 => code.sload32(CHECKED, address, offset),
            Width::I64 => code.load(I64, CHECKED, address, offset),
        }
    }

    fn matches(&mut self, (address, offset): (Value, i32), fours: u8, wanted: Value) -> Value {
        let wanted = self.code.ins().ireduce(I32, wanted);
        let wanted = self.code.ins().splat(I32X4, wanted);
        // The last four stands in for those that are not there, and its further bits are dropped.
        let mut are_equal = [wanted; 4];
        for four in 0..fours.into() {
            let words = self.code.ins().load(I32X4, CHECKED, address, offset + 16 * four as i32);
            are_equal[four..].fill(self.code.ins().icmp(IntCC::Equal, wanted, words));
        }
        let [low, high] =
            [0, 2].map(|at| self.code.ins().snarrow(are_equal[at], are_equal[at + 1]));
        let bytes = self.code.ins().snarrow(low, high);
        let bits = self.code.ins().vhigh_bits(I64, bytes);
        if fours == 4 { bits } else { self.code.ins().band_imm_u(bits, (1 << (4 * fours)) - 1) }
    }

    fn store(&mut self, width: Width, (address, offset): (Value, i32), value: Value) {
        let bits = 8 * width.bytes();
        let narrow = ir::Type::int(bits as u16).expect("it is a whole type");
        // Only a constant of the very width that is stored goes into the instruction.
        let values = &self.code.func.dfg;
        let value = match values.value_def(value).inst().map(|it| values.insts[it]) {
            _ if narrow == I64 => value,
            Some(ir::InstructionData::UnaryImm { imm, .. }) => {
                self.code.ins().iconst(narrow, imm.bits() & ((1 << bits) - 1))
            }
            _ => self.code.ins().ireduce(narrow, value),
        };
        self.code.ins().store(CHECKED, value, address, offset);
    }

    fn call(&mut self, kept_at: Value, number: Value) -> Value {
        let entry = self.code.ins().atomic_load(I64, MemFlagsData::trusted(), kept_at);
        let call = self.code.ins().call_indirect(self.signature, entry, &[self.memory, number]);
        self.code.inst_results(call)[0]
    }

    fn stop_if(&mut self, condition: Value) {
        self.code.ins().trapnz(condition, ir::TrapCode::HEAP_OUT_OF_BOUNDS);
    }

    fn variable(&mut self, kind: Kind) -> Variable {
        self.code.declare_var(type_of(kind))
    }

    fn get(&mut self, variable: Variable) -> Value {
        self.code.use_var(variable)
    }

    fn set(&mut self, variable: Variable, value: Value) {
        self.code.def_var(variable, value);
    }

    fn block(&mut self, is_rare: bool) -> Block {
        let block = self.code.create_block();
        if is_rare {
            self.code.set_cold_block(block);
        }
        Block(block.as_u32() as usize)
    }

    fn jump(&mut self, to: Block) {
        self.code.ins().jump(block_of(to), &[]);
    }

    fn branch(&mut self, condition: Value, [yes, no]: [Block; 2]) {
        self.code.ins().brif(condition, block_of(yes), &[], block_of(no), &[]);
    }

    fn enter(&mut self, block: Block) {
        self.code.seal_block(block_of(block));
        self.code.switch_to_block(block_of(block));
    }

    fn open_loop(&mut self, is_rare: bool) -> Block {
        let head = self.block(is_rare);
        self.jump(head);
        self.code.switch_to_block(block_of(head));
        head
    }

    fn close_loop(&mut self, head: Block) {
        self.code.seal_block(block_of(head));
    }

    fn give_back(&mut self, result: Value) {
        self.code.ins().return_(&[result]);
    }
}
