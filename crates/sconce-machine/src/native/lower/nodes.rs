//! The instructions of each node, and of a store. Every access to memory is checked here.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I32X4, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, TrapCode};
use sconce_rules::number::Kind;

use super::Lowering;
use crate::function::{Node, Value};
use crate::memory::{COLUMNS, LISTS, Memory, Region, SPARE_BYTES, Span, Width};
use crate::native::Caller;

const CHECKED: MemFlagsData = MemFlagsData::new().with_notrap();
const DISCARDED: usize = offset_of!(Memory, discarded);
/// An address that is used so often is kept in one register.
const OFTEN: u32 = 3;

impl Lowering<'_> {
    pub(super) fn node(&mut self, node: u32) -> ir::Value {
        match self.function.nodes[node as usize] {
            Node::Apply(op, a, b) => self.apply(op, a, b),
            Node::Select(kind, [condition, a, b]) => {
                let (a, b) = (self.value(a, kind), self.value(b, kind));
                self.select(condition, a, b)
            }
            Node::Within(value, _) => self.int(value),
            Node::Fraction { units, parts, exists } => {
                let units = self.int(units);
                let mut real = self.code.ins().fcvt_from_sint(F64, units);
                if parts > 1 {
                    let part = self.code.ins().f64const(1.0 / parts as f64);
                    real = self.code.ins().fmul(real, part);
                }
                let nothing = self.code.ins().f64const(f64::NAN);
                self.select(exists, real, nothing)
            }
            Node::LookUp(table, index) => {
                let (table, index) = (&self.tables[table as usize], self.int(index));
                let [start, last] = [table.as_ptr().expose_provenance(), table.len() - 1]
                    .map(|number| self.constant(number as i64));
                let index = self.code.ins().umin(index, last);
                let address = self.entry_of(start, index, 8);
                self.word_at(address, 0)
            }
            Node::Checked { number, below, for_each_unit } => {
                let number = self.int(number);
                let end = if for_each_unit {
                    let at = offset_of!(Memory, units) as i32;
                    let units = self.code.ins().uload32(CHECKED, self.memory, at);
                    self.times(units, below.into())
                } else {
                    self.constant(below.into())
                };
                self.stop_unless_below(number, end);
                number
            }
            Node::Address { region: Region::Registers, .. } => self.memory,
            Node::Address { region, stride, row, writes, checks } => {
                let (is_first, place, row) =
                    (row == Value::Constant(0), place_of(region), self.int(row));
                match checks {
                    Some(checks) => checks.into_iter().for_each(|check| _ = self.int(check)),
                    None => self.check_against_span(region, (row, stride), writes),
                }
                let first = self.span(place, offset_of!(Span, address));
                if is_first {
                    return first;
                }
                if self.accesses[node as usize] < OFTEN || matches!(stride, 4 | 8) {
                    return self.entry_of(first, row, stride);
                }
                // Cranelift would fold a sum into each access, and keep both its terms.
                let back = self.times(row, -i64::from(stride));
                self.code.ins().isub(first, back)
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
            Node::Matches { address, offset, wanted } => {
                let (wanted, (address, offset)) = (self.int(wanted), self.field(address, offset));
                let wanted = self.code.ins().ireduce(I32, wanted);
                let wanted = self.code.ins().splat(I32X4, wanted);
                let words = self.code.ins().load(I32X4, CHECKED, address, offset);
                let are_equal = self.code.ins().icmp(IntCC::Equal, words, wanted);
                self.code.ins().vhigh_bits(I64, are_equal)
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
                self.stop_unless_below(routine, routines);
                let entries = self.word_at(caller, offset_of!(Caller, entries));
                let entry = self.entry_of(entries, routine, 8);
                let entry = self.code.ins().atomic_load(I64, MemFlagsData::trusted(), entry);
                self.call(entry, routine)
            }
            Node::CallOut { number, .. } => {
                let caller = self.word_at(self.memory, offset_of!(Memory, caller));
                let entry = self.word_at(caller, offset_of!(Caller, call_out));
                let numbers =
                    self.constant(i64::from(self.function.routine) << 32 | i64::from(number));
                self.call(entry, numbers)
            }
        }
    }

    pub(super) fn store(
        &mut self,
        (address, offset, width): (u32, u32, Width),
        value: Value,
        condition: Value,
    ) {
        let (value, mut at) = (self.int(value), self.field(address, offset));
        if condition != Value::Constant(1) {
            // Both lie as far before their place, so that the store can add that.
            let distance = self.constant(DISCARDED as i64 - i64::from(at.1));
            let discarded = self.code.ins().iadd(self.memory, distance);
            at.0 = self.select(condition, at.0, discarded);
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
        (self.value(Value::Node(address), Kind::Int), first as i32 + offset as i32)
    }

    fn entry_of(&mut self, first: ir::Value, index: ir::Value, stride: u32) -> ir::Value {
        let bytes = self.times(index, stride.into());
        self.code.ins().iadd(first, bytes)
    }

    fn word_at(&mut self, address: ir::Value, offset: usize) -> ir::Value {
        self.code.ins().load(I64, CHECKED, address, offset as i32)
    }

    /// One part of the [`Span`] at this place.
    fn span(&mut self, place: usize, part: usize) -> ir::Value {
        self.word_at(self.memory, offset_of!(Memory, spans) + place * size_of::<Span>() + part)
    }

    fn check_against_span(
        &mut self,
        region: Region,
        (row, stride): (ir::Value, u32),
        writes: bool,
    ) {
        let part = if writes { offset_of!(Span, writable) } else { offset_of!(Span, readable) };
        if matches!(region, Region::List(_)) && stride <= SPARE_BYTES {
            // A row that begins in a list ends within its spare bytes, even if this product overflows.
            let (start, bytes) =
                (self.times(row, stride.into()), self.span(place_of(region), part));
            return self.stop_unless_below(start, bytes);
        }
        let bytes = self.span(place_of(region), part);
        let rows = match stride.is_power_of_two() {
            true => {
                let bits = self.constant(stride.ilog2().into());
                self.code.ins().ushr(bytes, bits)
            }
            false => self.divided(bytes, stride.into()),
        };
        self.stop_unless_below(row, rows);
    }

    /// Stops the process otherwise. Only a fault in Sconce can bring that about.
    fn stop_unless_below(&mut self, number: ir::Value, end: ir::Value) {
        let is_outside = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, number, end);
        self.code.ins().trapnz(is_outside, TrapCode::HEAP_OUT_OF_BOUNDS);
    }

    /// The same if a word of the memory has any of these bits.
    pub(super) fn stop_if_any(&mut self, offset: usize, bits: u64) {
        let (word, bits) = (self.word_at(self.memory, offset), self.constant(bits as i64));
        let both = self.code.ins().band(word, bits);
        self.code.ins().trapnz(both, TrapCode::HEAP_OUT_OF_BOUNDS);
    }

    fn call(&mut self, entry: ir::Value, number: ir::Value) -> ir::Value {
        if self.is_rare {
            let (at, bridge) = (offset_of!(Memory, rare_call), self.constant(self.bridge as i64));
            self.code.ins().store(CHECKED, entry, self.memory, at as i32);
            self.code.ins().store(CHECKED, number, self.memory, at as i32 + 8);
            self.code.ins().call_indirect(self.signatures[1], bridge, &[self.memory]);
            return self.word_at(self.memory, at);
        }
        let call = self.code.ins().call_indirect(self.signatures[0], entry, &[self.memory, number]);
        self.code.inst_results(call)[0]
    }
}

/// A region's place among the spans.
fn place_of(region: Region) -> usize {
    let (place, end) = match region {
        Region::Column(column) => (column.into(), COLUMNS),
        Region::List(list) => (COLUMNS + usize::from(list), COLUMNS + LISTS),
        Region::Registers => unreachable!("they lie in the memory itself"),
    };
    assert!(place < end, "there is no {region:?}");
    place
}
