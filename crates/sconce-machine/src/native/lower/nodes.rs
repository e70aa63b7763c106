//! The instructions of each node, and of a store. Every access to memory is checked here.

use std::mem::offset_of;

use sconce_rules::number::{Kind, Op};

use super::Lowering;
use crate::function::{Node, Value};
use crate::memory::{Memory, Region, SPARE_BYTES, Span, Width};
use crate::native::instructions::Instructions;
use crate::native::{Caller, Installed};

const POINTER: Width = if size_of::<usize>() == 8 { Width::I64 } else { Width::U32 };
const DISCARDED: usize = offset_of!(Memory, discarded);
/// An address that is used so often is kept in one register.
const OFTEN: u32 = 3;

impl<I: Instructions> Lowering<'_, I> {
    pub(super) fn node(&mut self, node: u32) -> I::Value {
        match self.function.nodes[node as usize] {
            Node::Apply(op, a, b) => self.apply(op, a, b),
            Node::Select(Kind::Real, three) => self.select_real(three),
            Node::Select(kind, [condition, a, b]) => {
                let (a, b) = (self.value(a, kind), self.value(b, kind));
                self.select(condition, a, b)
            }
            Node::Within(value, _) => self.int(value),
            Node::Fraction { units, parts, exists } => {
                let units = self.int(units);
                let mut real = self.code.apply(Op::ToReal, units, units);
                if parts > 1 {
                    let part = self.real(1.0 / parts as f64);
                    real = self.code.apply(Op::RealMultiply, real, part);
                }
                let nothing = self.real(f64::NAN);
                self.select(exists, real, nothing)
            }
            Node::LookUp(table, index) => {
                let (table, index) = (&self.tables[table as usize], self.int(index));
                let [start, last] = [table.as_ptr().expose_provenance(), table.len() - 1]
                    .map(|number| self.constant(number as i64));
                let is_past = self.code.is_outside(index, last);
                let index = self.code.select(is_past, last, index);
                let address = self.entry_of(start, index, 8);
                self.code.load(Width::I64, (address, 0))
            }
            Node::Numbers => {
                let caller = self.word_at(self.memory, offset_of!(Memory, caller));
                let all = self.word_at(caller, offset_of!(Caller, routines));
                let routine = self.code.routine();
                let own = self.entry_of(all, routine, size_of::<Installed>() as u32);
                self.word_at(own, offset_of!(Installed, numbers))
            }
            Node::Number(kind, numbers, place) => {
                let numbers = self.int(numbers);
                let bits = self.code.load(Width::I64, (numbers, 8 * place as i32));
                if kind == Kind::Real { self.code.apply(Op::FromBits, bits, bits) } else { bits }
            }
            Node::Checked { number, below, for_each_unit } => {
                let number = self.int(number);
                let end = if for_each_unit {
                    let at = offset_of!(Memory, units) as i32;
                    let units = self.code.load(Width::U32, (self.memory, at));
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
                    (row == Value::Constant(0), region.place(), self.int(row));
                if matches!(region, Region::List(_)) && stride <= SPARE_BYTES {
                    return self.row_of_list(place, (row, if is_first { 1 } else { stride / 4 }));
                }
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
                self.code.apply(Op::Subtract, first, back)
            }
            Node::Load { address, offset, width } => {
                let at = self.field(address, offset);
                self.code.load(width, at)
            }
            Node::Matches { address, offset, fours, wanted } => {
                let (wanted, at) = (self.int(wanted), self.field(address, offset));
                self.code.matches(at, fours, wanted)
            }
            Node::WordsIn(list) => {
                self.span(Region::List(list).place(), offset_of!(Span, writable))
            }
            Node::Variable(variable) => {
                self.code.get(self.variables[variable as usize].expect("it is read"))
            }
            Node::Call(routine) => {
                let (routine, caller) =
                    (self.int(routine), self.word_at(self.memory, offset_of!(Memory, caller)));
                let count = self.word_at(caller, offset_of!(Caller, count));
                self.stop_unless_below(routine, count);
                let all = self.word_at(caller, offset_of!(Caller, routines));
                let entry = self.entry_of(all, routine, size_of::<Installed>() as u32);
                self.code.call(entry, routine)
            }
            Node::CallOut { number, .. } => {
                let caller = self.word_at(self.memory, offset_of!(Memory, caller));
                let entry =
                    self.with_constant(Op::Add, caller, offset_of!(Caller, call_out) as i64);
                let routine = self.code.routine();
                let numbers = self.with_constant(Op::Or, routine, i64::from(number) << 32);
                self.code.call(entry, numbers)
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
            let discarded =
                self.with_constant(Op::Add, self.memory, DISCARDED as i64 - i64::from(at.1));
            at.0 = self.select(condition, at.0, discarded);
        }
        self.code.store(width, at, value);
    }

    /// A field's place, as an address and what to add to it.
    fn field(&mut self, address: u32, offset: u32) -> (I::Value, i32) {
        let first = match self.function.nodes[address as usize] {
            Node::Address { region: Region::Registers, .. } => offset_of!(Memory, registers),
            _ => 0,
        };
        (self.value(Value::Node(address), Kind::Int), first as i32 + offset as i32)
    }

    fn entry_of(&mut self, first: I::Value, index: I::Value, stride: u32) -> I::Value {
        let bytes = self.times(index, stride.into());
        self.code.apply(Op::Add, first, bytes)
    }

    fn word_at(&mut self, address: I::Value, offset: usize) -> I::Value {
        self.code.load(POINTER, (address, offset as i32))
    }

    fn real(&mut self, value: f64) -> I::Value {
        self.code.constant(Kind::Real, value.to_bits() as i64)
    }

    /// One part of the [`Span`] at this place.
    fn span(&mut self, place: usize, part: usize) -> I::Value {
        self.word_at(self.memory, offset_of!(Memory, spans) + place * size_of::<Span>() + part)
    }

    /// A row that begins in a list ends within its spare bytes, even if its place has overflowed.
    fn row_of_list(&mut self, place: usize, (row, words_each): (I::Value, u32)) -> I::Value {
        let start = self.times(row, words_each.into());
        let words = self.span(place, offset_of!(Span, writable));
        self.stop_unless_below(start, words);
        let first = self.span(place, offset_of!(Span, address));
        self.entry_of(first, start, 4)
    }

    fn check_against_span(&mut self, region: Region, (row, stride): (I::Value, u32), writes: bool) {
        let part = if writes { offset_of!(Span, writable) } else { offset_of!(Span, readable) };
        let words = self.span(region.place(), part);
        let rows = match stride / 4 {
            1 => words,
            each if each.is_power_of_two() => {
                self.with_constant(Op::ShiftRight, words, each.ilog2().into())
            }
            each => self.code.quotient(words, each.into()),
        };
        self.stop_unless_below(row, rows);
    }

    /// Stops the process otherwise. Only a fault in Sconce can bring that about.
    fn stop_unless_below(&mut self, number: I::Value, end: I::Value) {
        let is_outside = self.code.is_outside(number, end);
        self.code.stop_if(is_outside);
    }

    /// The same if a word of the memory has any of these bits.
    pub(super) fn stop_if_any(&mut self, offset: usize, bits: u64) {
        let word = self.code.load(Width::I64, (self.memory, offset as i32));
        let both = self.with_constant(Op::And, word, bits as i64);
        let has_any = self.with_constant(Op::IsNot, both, 0);
        self.code.stop_if(has_any);
    }
}
