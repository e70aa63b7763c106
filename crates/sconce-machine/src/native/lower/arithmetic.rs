//! The instructions of each operation.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use sconce_rules::number::{Kind, Op};

use super::Lowering;
use crate::function::{Node, Value};

impl Lowering<'_> {
    pub(super) fn apply(&mut self, op: Op, first: Value, second: Value) -> ir::Value {
        let a = self.value(first, op.kinds().0);
        if let (Op::Divide, Value::Constant(divisor @ 2..)) = (op, second) {
            return self.divided(a, divisor);
        }
        let b = self.value(second, op.kinds().0);
        let one = match op {
            Op::Not | Op::Divide => self.value(Value::Constant(1), op.kinds().0),
            _ => b,
        };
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
            Op::AsInReal => self.as_in_real(a),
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
            Op::RealIs => code.fcmp(FloatCC::Equal, a, b),
            Op::RealBelow => code.fcmp(FloatCC::LessThan, a, b),
            Op::RealAtMost => code.fcmp(FloatCC::LessThanOrEqual, a, b),
        }
    }

    fn as_in_real(&mut self, whole: ir::Value) -> ir::Value {
        let (rounding, after) = (self.code.create_block(), self.block());
        let held = self.code.append_block_param(after, I64);
        let [half, bits] = [1 << 53, 54].map(|it| self.constant(it));
        let shifted = self.code.ins().iadd(whole, half);
        let is_large = self.code.ins().ushr(shifted, bits);
        [rounding, after].into_iter().for_each(|block| self.dominators.note_jump(block));
        self.code.ins().brif(is_large, rounding, &[], after, &[whole.into()]);
        self.code.set_cold_block(rounding);
        self.enter(rounding);
        let real = self.code.ins().fcvt_from_sint(F64, whole);
        let rounded = self.code.ins().fcvt_to_sint_sat(I64, real);
        self.code.ins().jump(after, &[rounded.into()]);
        self.enter(after);
        held
    }

    pub(super) fn select(&mut self, condition: Value, a: ir::Value, b: ir::Value) -> ir::Value {
        let node = match condition {
            Value::Constant(holds) => return if holds != 0 { a } else { b },
            Value::Node(node) => self.function.nodes[node as usize],
        };
        if let Node::Apply(Op::Not, opposite, _) = node {
            return self.select(opposite, b, a);
        }
        let condition = self.value(condition, Kind::Flag);
        self.code.ins().select(condition, a, b)
    }

    pub(super) fn times(&mut self, value: ir::Value, factor: i64) -> ir::Value {
        match factor {
            1 => value,
            2.. if factor.count_ones() == 1 => {
                let bits = self.constant(factor.ilog2().into());
                self.code.ins().ishl(value, bits)
            }
            _ => {
                let factor = self.constant(factor);
                self.code.ins().imul(value, factor)
            }
        }
    }

    /// A quotient toward zero, by Granlund and Montgomery's multiplication. The divisor is at least 2.
    pub(super) fn divided(&mut self, value: ir::Value, divisor: i64) -> ir::Value {
        let bits = (divisor - 1).ilog2();
        let factor = ((1_u128 << (64 + bits)) / divisor as u128 + 1) as i64;
        let [factor, bits, sign_bit] = [factor, bits.into(), 63].map(|it| self.constant(it));
        let high = self.code.ins().smulhi(value, factor);
        let scaled = self.code.ins().iadd(high, value);
        let down = self.code.ins().sshr(scaled, bits);
        let sign = self.code.ins().sshr(value, sign_bit);
        self.code.ins().isub(down, sign)
    }
}
