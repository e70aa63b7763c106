//! State as rows of words: the columns that a system lends, and one thread's lists and registers.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use prefetch_index::prefetch_index;
use zerocopy::{FromBytes, IntoBytes};

use Common::{Fixed, Writable};

const _: () = assert!(cfg!(target_endian = "little"), "fields are packed low byte first");

pub const COLUMNS: usize = 40;
pub(crate) const LISTS: usize = 19;
/// A list has room for this much past its end, so that one check of where a row begins serves several rows.
pub(crate) const SPARE_BYTES: u32 = 512;
pub const REGISTERS: usize = 38;
/// The first registers carry the arguments of a call.
pub const ARGUMENTS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// Lent by the game, and shared by all threads.
    Column(u8),
    /// One thread's working memory, which can grow.
    List(u8),
    /// A single row of 64-bit words, which are 0 at first.
    Registers,
}

impl Region {
    /// Its place among the spans.
    #[inline(always)]
    pub(crate) fn place(self) -> usize {
        match self {
            Self::Column(column) if usize::from(column) < COLUMNS => column.into(),
            Self::List(list) if usize::from(list) < LISTS => COLUMNS + usize::from(list),
            _ => unreachable!("no span has this region"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    U8,
    U16,
    U32,
    I32,
    I64,
}

impl Width {
    pub const fn bytes(self) -> u32 {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::U32 | Self::I32 => 4,
            Self::I64 => 8,
        }
    }
}

/// One number in each row of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub region: Region,
    /// The bytes of a row, and those before this field. A row is a whole number of 32-bit words.
    pub stride: u32,
    pub offset: u32,
    pub width: Width,
    /// The least and the most that it ever holds.
    pub range: [i64; 2],
}

impl Field {
    pub const fn register(number: usize, range: [i64; 2]) -> Self {
        let (stride, offset) = (8 * REGISTERS as u32, 8 * number as u32);
        Self { region: Region::Registers, stride, offset, width: Width::I64, range }
    }
}

/// The bytes that each column has for each *unit*, which to a game is a trial. It is 0 where that is not
/// fixed. A column that is known to be long enough for all the units needs no check of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub bytes: [u64; COLUMNS],
    /// Whether code reaches only the first unit, and so can check its rows against constants.
    pub is_single: bool,
}

/// What a system lends of one column.
#[derive(Default)]
pub enum Column<'a> {
    #[default]
    Absent,
    Read(&'a [u32]),
    Write(&'a mut [u32]),
}

/// One thread's lists, which keep their memory from one use to the next.
#[derive(Default)]
pub struct Lists(pub(crate) [RefCell<Vec<u32>>; LISTS]);

/// Where a region lies, and how many words of it native code may read and write.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Span {
    pub address: usize,
    pub readable: usize,
    pub writable: usize,
}

impl Span {
    #[inline(always)]
    fn new(first: *const u32, readable: usize, writable: usize) -> Self {
        Self { address: first.expose_provenance(), readable, writable }
    }
}

/// A column that any thread can be given.
#[derive(Clone, Copy)]
pub(crate) enum Common<'a> {
    Fixed(&'a [u32]),
    /// Threads never need the same word at once, since the rules of a round that is shared keep apart.
    /// Relaxed atomics make that no matter of safety, and cost nothing.
    Writable(&'a [AtomicU32]),
}

#[derive(Clone, Copy)]
pub(crate) enum Words<'a> {
    Common(Common<'a>),
    /// Unlike atomics, these can be copied and compared many at a time.
    OfThread(&'a [Cell<u32>]),
}

const ABSENT: Words = Words::Common(Fixed(&[]));

impl Words<'_> {
    #[inline(always)]
    fn span(self) -> Span {
        match self {
            Self::Common(Writable(all)) => Span::new(all.as_ptr().cast(), all.len(), all.len()),
            Self::Common(Fixed(all)) => Span::new(all.as_ptr(), all.len(), 0),
            Self::OfThread(all) => Span::new(all.as_ptr().cast(), all.len(), all.len()),
        }
    }
}

pub struct Memory<'a> {
    pub(crate) registers: [Cell<i64>; REGISTERS],
    /// A store whose condition does not hold goes here. Nothing reads it.
    #[allow(dead_code, reason = "only native code writes it")]
    pub(crate) discarded: Cell<i64>,
    /// About how many steps and rounds of loops the interpreter has played.
    pub effort: Cell<u64>,
    /// Of the columns, and then of the lists.
    pub(crate) spans: [Cell<Span>; COLUMNS + LISTS],
    /// The address of what the native code that is running calls through.
    #[allow(dead_code, reason = "only native code reads it")]
    pub(crate) caller: Cell<usize>,
    pub(crate) shape: &'a Shape,
    pub(crate) units: u32,
    /// A bit for each column that is too short for its shape: to be read, and to be written.
    pub(crate) too_short: [u64; 2],
    pub(crate) columns: [Words<'a>; COLUMNS],
    pub(crate) lists: &'a Lists,
}

/// The columns of a [`Memory`], for another thread to make its own from.
#[derive(Clone, Copy)]
pub struct Shared<'a>([Common<'a>; COLUMNS], &'a Shape, u32);

impl<'a> Shared<'a> {
    pub fn with<'b>(&self, lists: &'b mut Lists) -> Memory<'b>
    where
        'a: 'b,
    {
        let mut memory = Memory::new(lists, self.1, self.2);
        self.0
            .iter()
            .enumerate()
            .for_each(|(column, &words)| memory.place(column, Words::Common(words)));
        memory
    }
}

impl<'a> Memory<'a> {
    /// It has no columns yet.
    #[inline(always)]
    pub fn new(lists: &'a mut Lists, shape: &'a Shape, units: u32) -> Self {
        let spans = std::array::from_fn(|at: usize| {
            let list = at.checked_sub(COLUMNS).map(|list| lists.0[list].get_mut());
            Cell::new(list.map_or_else(Span::default, span_of))
        });
        Self {
            discarded: Cell::new(0),
            effort: Cell::new(0),
            registers: [const { Cell::new(0) }; _],
            spans,
            caller: Cell::new(0),
            shape,
            units,
            too_short: [u64::MAX; 2],
            columns: [ABSENT; COLUMNS],
            lists,
        }
    }

    #[inline]
    pub fn lend(&mut self, number: u8, column: Column<'a>) {
        let words = match column {
            Column::Absent | Column::Write([]) => Fixed(&[]),
            Column::Read(words) => Fixed(words),
            Column::Write(words) => {
                let atomics = <[AtomicU32]>::mut_from_bytes(words.as_mut_bytes());
                Writable(atomics.expect("both are laid out alike"))
            }
        };
        self.place(number.into(), Words::Common(words));
    }

    /// Lends a column that its owner goes on reading and writing. The memory cannot then be shared.
    pub fn lend_cells(&mut self, number: u8, words: &'a [Cell<u32>]) {
        self.place(number.into(), Words::OfThread(words));
    }

    #[inline]
    fn place(&mut self, column: usize, words: Words<'a>) {
        let span = words.span();
        self.spans[column].set(span);
        self.columns[column] = words;
        let needed = self.shape.bytes[column].saturating_mul(self.units.max(1).into());
        for (bits, words) in self.too_short.iter_mut().zip([span.readable, span.writable]) {
            *bits = *bits & !(1 << column) | u64::from(4 * (words as u64) < needed) << column;
        }
    }

    /// Has a column that has been lent be known by a second number too.
    pub fn lend_again(&mut self, number: u8, second: u8) {
        self.place(second.into(), self.columns[usize::from(number)]);
    }

    pub fn share(&self) -> Shared<'a> {
        let common = |words| match words {
            Words::Common(words) => words,
            Words::OfThread(_) => panic!("cells stay with their thread"),
        };
        Shared(self.columns.map(common), self.shape, self.units)
    }

    /// A column that was lent to be read.
    pub fn fixed(&self, column: u8) -> &'a [u32] {
        if let Words::Common(Fixed(words)) = self.columns[usize::from(column)] {
            words
        } else {
            &[]
        }
    }

    /// Every word of a column.
    pub fn words(&self, column: u8) -> impl Iterator<Item = u32> {
        let words = self.spans[usize::from(column)].get().readable;
        (0..words).map(move |at| self.word(Region::Column(column), at))
    }

    /// Copies some words of a column, from the `first` on.
    #[inline]
    pub fn read_words(&self, column: u8, first: usize, into: &mut [u32]) {
        self.each_row(column, 1, first..first + into.len(), 0, |at, word| into[at] = word);
    }

    /// Shows `visit` each of some rows of so many words: its place among them, and its `wanted` word.
    #[inline(always)]
    pub fn each_row(
        &self,
        column: u8,
        stride: usize,
        rows: Range<usize>,
        wanted: usize,
        mut visit: impl FnMut(usize, u32),
    ) {
        let span = rows.start * stride..rows.end * stride;
        macro_rules! go_through {
            ($words:ident, $read:expr) => {
                for (at, row) in $words[span].chunks_exact(stride).enumerate() {
                    visit(at, $read(&row[wanted]));
                }
            };
        }
        match self.columns[usize::from(column)] {
            Words::Common(Writable(words)) => go_through!(words, |it: &AtomicU32| it.load(Relaxed)),
            Words::Common(Fixed(words)) => go_through!(words, |it: &u32| *it),
            Words::OfThread(words) => go_through!(words, Cell::get),
        }
    }

    #[inline]
    pub fn clear_registers(&mut self) {
        self.registers.fill(Cell::new(0));
    }

    /// Asks the processor to fetch the memory of some rows, which may be past the end.
    #[inline]
    pub fn prefetch(&self, column: u8, stride: usize, rows: Range<usize>) {
        const CACHE_LINE: usize = 16;
        for word in (rows.start * stride..rows.end * stride).step_by(CACHE_LINE) {
            match self.columns[usize::from(column)] {
                Words::Common(Writable(words)) => prefetch_index(words, word),
                Words::Common(Fixed(words)) => prefetch_index(words, word),
                Words::OfThread(words) => prefetch_index(words, word),
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, field: Field, row: i64) -> i64 {
        if field.region == Region::Registers {
            return self.registers[field.offset as usize / 8].get();
        }
        let (at, shift) = place_of(field, row);
        let word = self.word(field.region, at);
        match field.width {
            Width::U8 => ((word >> shift) as u8).into(),
            Width::U16 => ((word >> shift) as u16).into(),
            Width::U32 => word.into(),
            Width::I32 => (word as i32).into(),
            Width::I64 => i64::from(word) | i64::from(self.word(field.region, at + 1)) << 32,
        }
    }

    #[inline(always)]
    pub fn set(&self, field: Field, row: i64, value: i64) {
        if field.region == Region::Registers {
            return self.registers[field.offset as usize / 8].set(value);
        }
        let ((at, shift), mut word) = (place_of(field, row), value as u32);
        match field.width {
            Width::U8 | Width::U16 => {
                let mask = ((1 << (8 * field.width.bytes())) - 1) << shift;
                word = self.word(field.region, at) & !mask | word << shift & mask;
            }
            Width::U32 | Width::I32 => {}
            Width::I64 => self.set_word(field.region, at + 1, (value >> 32) as u32),
        }
        self.set_word(field.region, at, word);
    }

    #[inline(always)]
    pub fn argument(&self, number: usize) -> i64 {
        self.registers[number].get()
    }

    #[inline(always)]
    pub fn set_argument(&self, number: usize, value: i64) {
        self.registers[number].set(value);
    }

    #[inline(always)]
    pub fn words_in(&self, list: u8) -> usize {
        self.spans[COLUMNS + usize::from(list)].get().writable
    }

    /// Lends a list, which `work` may resize.
    #[inline]
    pub fn with_list<R>(&self, list: u8, work: impl FnOnce(&mut Vec<u32>) -> R) -> R {
        let mut words = self.lists.0[usize::from(list)].borrow_mut();
        // Meanwhile native code can reach none of it.
        let span = &self.spans[COLUMNS + usize::from(list)];
        span.take();
        let result = work(&mut words);
        span.set(span_of(&mut words));
        result
    }
}

#[inline]
fn span_of(list: &mut Vec<u32>) -> Span {
    const SPARE: usize = SPARE_BYTES as usize / 4;
    if !list.is_empty() && list.capacity() - list.len() < SPARE {
        list.reserve_exact(SPARE + list.len() / 4);
    }
    Span::new(list.as_mut_ptr(), list.len(), list.len())
}

/// The word in which a field begins, and the bits of it that come before the field.
#[inline(always)]
fn place_of(field: Field, row: i64) -> (usize, u32) {
    let at = row as u32 as usize * (field.stride as usize / 4) + field.offset as usize / 4;
    (at, 8 * (field.offset % 4))
}
