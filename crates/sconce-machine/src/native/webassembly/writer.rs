//! The instructions of WebAssembly for each that the lowering asks for.

use sconce_rules::number::{Kind, Op};
use wasm_encoder::{BlockType, Function, InstructionSink, MemArg, MemArgTarget};

use super::locals::Locals;
use crate::Width;
use crate::native::instructions::{Block, Instructions};

const UNALIGNED: MemArg =
    MemArg { offset: 0, align: 0, target: MemArgTarget::Memory(0), ordering: None };

#[derive(Clone, Copy)]
pub enum Value {
    Constant(Kind, i64),
    Held(usize),
    Memory,
    Routine,
}

pub struct Writer {
    /// Every instruction but those that read and write [`Locals`].
    bytes: Vec<u8>,
    locals: Locals,
    /// The blocks and loops around the present instruction, and when each was begun.
    open: Vec<(Block, usize)>,
    blocks: usize,
}

impl Writer {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), locals: Locals::default(), open: Vec::new(), blocks: 1 }
    }

    pub fn finish(mut self) -> Function {
        self.close_down_to(0);
        self.code().unreachable().end();
        self.locals.function_of(&self.bytes)
    }

    fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    /// Puts values on the stack.
    fn with(&mut self, values: &[Value]) -> InstructionSink<'_> {
        for &value in values {
            match value {
                Value::Constant(Kind::Int, whole) => _ = self.code().i64_const(whole),
                Value::Constant(Kind::Flag, flag) => _ = self.code().i32_const(flag as i32),
                Value::Constant(Kind::Real, bits) => {
                    self.code().f64_const(f64::from_bits(bits as u64).into());
                }
                Value::Held(held) => self.locals.mention(self.bytes.len(), held, false),
                Value::Memory => _ = self.code().local_get(0).i64_extend_i32_u(),
                Value::Routine => _ = self.code().local_get(1),
            }
        }
        self.code()
    }

    /// The offset is added here, since an instruction's own would not bring back an address below 0.
    fn at(&mut self, (address, offset): (Value, i32)) -> InstructionSink<'_> {
        self.with(&[address]).i32_wrap_i64().i32_const(offset).i32_add();
        self.code()
    }

    /// Takes a value from the stack.
    fn result(&mut self, kind: Kind) -> Value {
        let held = self.locals.declare(kind, false);
        self.locals.mention(self.bytes.len(), held, true);
        Value::Held(held)
    }

    fn new_block(&mut self) -> Block {
        self.open.push((Block(self.blocks), self.locals.now()));
        self.blocks += 1;
        Block(self.blocks - 1)
    }

    fn place_of(&self, block: Block) -> usize {
        self.open.iter().rposition(|it| it.0 == block).expect("blocks nest")
    }

    fn depth_of(&self, block: Block) -> u32 {
        (self.open.len() - 1 - self.place_of(block)) as u32
    }

    fn close_down_to(&mut self, still_open: usize) {
        self.open.split_off(still_open).iter().for_each(|_| _ = self.code().end());
    }
}

impl Instructions for Writer {
    type Value = Value;
    type Variable = usize;

    fn memory(&mut self) -> Value {
        Value::Memory
    }

    fn routine(&mut self) -> Value {
        Value::Routine
    }

    fn constant(&mut self, kind: Kind, bits: i64) -> Value {
        Value::Constant(kind, bits)
    }

    fn apply(&mut self, op: Op, a: Value, b: Value) -> Value {
        use Op::*;
        let operands = match op {
            Min | Max => &[a, b, a, b][..],
            Not | LowestBit | Count | ToReal | ToInt | Bits | FromBits | Abs | Floor | Ceil => &[a],
            _ => &[a, b],
        };
        let mut code = self.with(operands);
        match op {
            Add => code.i64_add(),
            Subtract => code.i64_sub(),
            Multiply => code.i64_mul(),
            Divide => code.i64_div_s(),
            Min => code.i64_lt_s().select(),
            Max => code.i64_gt_s().select(),
            And => code.i64_and(),
            Or => code.i64_or(),
            Xor => code.i64_xor(),
            ShiftLeft => code.i64_shl(),
            ShiftRight => code.i64_shr_s(),
            Is => code.i64_eq(),
            IsNot => code.i64_ne(),
            Below => code.i64_lt_s(),
            AtMost => code.i64_le_s(),
            Both => code.i32_and(),
            Either => code.i32_or(),
            Not => code.i32_eqz(),
            AsInReal => unreachable!("the lowering writes it out"),
            LowestBit => code.i64_ctz(),
            Count => code.i64_extend_i32_u(),
            ToReal => code.f64_convert_i64_s(),
            ToInt => code.i64_trunc_sat_f64_s(),
            Bits => code.i64_reinterpret_f64(),
            FromBits => code.f64_reinterpret_i64(),
            RealAdd => code.f64_add(),
            RealSubtract => code.f64_sub(),
            RealMultiply => code.f64_mul(),
            RealDivide => code.f64_div(),
            CopySign => code.f64_copysign(),
            Abs => code.f64_abs(),
            Floor => code.f64_floor(),
            Ceil => code.f64_ceil(),
            RealIs => code.f64_eq(),
            RealBelow => code.f64_lt(),
            RealAtMost => code.f64_le(),
        };
        self.result(op.kinds().1)
    }

    fn quotient(&mut self, value: Value, divisor: i64) -> Value {
        self.apply(Op::Divide, value, Value::Constant(Kind::Int, divisor))
    }

    fn is_outside(&mut self, number: Value, end: Value) -> Value {
        self.with(&[number, end]).i64_ge_u();
        self.result(Kind::Flag)
    }

    fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.with(&[a, b, condition]).select();
        self.result(match a {
            Value::Constant(kind, _) => kind,
            Value::Held(held) => self.locals.kind(held),
            Value::Memory | Value::Routine => Kind::Int,
        })
    }

    fn load(&mut self, width: Width, at: (Value, i32)) -> Value {
        let mut code = self.at(at);
        match width {
            Width::U8 => code.i64_load8_u(UNALIGNED),
            Width::U16 => code.i64_load16_u(UNALIGNED),
            Width::U32 => code.i64_load32_u(UNALIGNED),
            Width::I32 => code.i64_load32_s(UNALIGNED),
            Width::I64 => code.i64_load(UNALIGNED),
        };
        self.result(Kind::Int)
    }

    fn matches(&mut self, (address, offset): (Value, i32), fours: u8, wanted: Value) -> Value {
        self.code().i32_const(0);
        for four in 0..fours.into() {
            self.at((address, offset + 16 * four)).v128_load(UNALIGNED);
            self.with(&[wanted]).i32_wrap_i64().i32x4_splat().i32x4_eq().i32x4_bitmask();
            self.code().i32_const(4 * four).i32_shl().i32_or();
        }
        self.code().i64_extend_i32_u();
        self.result(Kind::Int)
    }

    fn store(&mut self, width: Width, at: (Value, i32), value: Value) {
        self.at(at);
        let mut code = self.with(&[value]);
        match width {
            Width::U8 => code.i64_store8(UNALIGNED),
            Width::U16 => code.i64_store16(UNALIGNED),
            Width::U32 | Width::I32 => code.i64_store32(UNALIGNED),
            Width::I64 => code.i64_store(UNALIGNED),
        };
    }

    fn call(&mut self, kept_at: Value, number: Value) -> Value {
        self.code().local_get(0);
        self.with(&[number]);
        self.at((kept_at, 0)).i32_load(UNALIGNED).call_indirect(0, 0);
        self.result(Kind::Int)
    }

    fn stop_if(&mut self, condition: Value) {
        self.with(&[condition]).if_(BlockType::Empty).unreachable().end();
    }

    fn variable(&mut self, kind: Kind) -> usize {
        self.locals.declare(kind, true)
    }

    fn get(&mut self, variable: usize) -> Value {
        self.with(&[Value::Held(variable)]);
        self.result(self.locals.kind(variable))
    }

    fn set(&mut self, variable: usize, value: Value) {
        self.with(&[value]);
        self.locals.mention(self.bytes.len(), variable, true);
    }

    fn block(&mut self, _: bool) -> Block {
        self.code().block(BlockType::Empty);
        self.new_block()
    }

    fn jump(&mut self, to: Block) {
        let depth = self.depth_of(to);
        self.code().br(depth);
    }

    fn branch(&mut self, condition: Value, to: [Block; 2]) {
        let [yes, no] = to.map(|block| self.depth_of(block));
        self.with(&[condition]).br_if(yes).br(no);
    }

    fn enter(&mut self, block: Block) {
        self.close_down_to(self.place_of(block));
    }

    fn open_loop(&mut self, _: bool) -> Block {
        self.code().loop_(BlockType::Empty);
        self.new_block()
    }

    fn close_loop(&mut self, head: Block) {
        self.locals.note_loop_since(self.open[self.place_of(head)].1);
    }

    fn give_back(&mut self, result: Value) {
        self.with(&[result]).return_();
    }
}
