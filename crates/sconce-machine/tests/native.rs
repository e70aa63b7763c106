//! Native code against plain arithmetic, and against the ends of its memory.

#![cfg(all(feature = "native", target_pointer_width = "64"))]

use std::process::Command;
use std::sync::Arc;

use sconce_machine::*;
use sconce_rules::number::{Kind, Op, Word};

struct Nobody;

impl Host for Nobody {
    fn interpret(&self, _: u32) -> i64 {
        panic!("the routine has code")
    }

    fn call_out(&self, _: u32, _: u32) -> i64 {
        panic!("the routine calls nothing")
    }
}

/// Compiles a function of two numbers, and runs it on a column of these words for each pair.
fn run(
    write: impl for<'b> Fn(&'b Builder, Later<'b>, Later<'b>) -> Later<'b>,
    (bytes_for_a_unit, units, words): (u64, u32, &[u32]),
    pairs: &[[i64; 2]],
) -> Vec<i64> {
    let shape = Arc::new(Shape { bytes: [bytes_for_a_unit; COLUMNS], is_single: units == 1 });
    let program = Program::<()>::new(1, Arc::clone(&shape), Compiling::Always);
    assert!(program.is_ready(0, 1, &|| {
        let builder = Builder::new(Arc::clone(&shape));
        let result = write(&builder, builder.argument(0), builder.argument(1));
        Some((builder.finish("test".to_owned(), result), Vec::new()))
    }));
    let mut lists = Lists::default();
    let mut memory = Memory::new(&mut lists, &shape, units);
    memory.lend(0, Column::Read(words));
    let result = |&[a, b]: &[i64; 2]| {
        memory.set_argument(0, a);
        memory.set_argument(1, b);
        program.run(0, &memory, &Nobody)
    };
    pairs.iter().map(result).collect()
}

#[test]
fn every_operation_gives_the_bits_that_the_interpreter_does() {
    use Op::*;
    let whole = [i64::MIN, -(1 << 53) - 1, -7, -1, 0, 1, 2, 63, 64, 1 << 32, i64::MAX];
    let reals = [f64::NEG_INFINITY, -1e19, -2.5, -0.0, 0.0, 0.1, 0.5, 3.0, 1e19, f64::NAN];
    for op in [
        Add,
        Subtract,
        Multiply,
        Divide,
        Min,
        Max,
        And,
        Or,
        Xor,
        ShiftLeft,
        ShiftRight,
        Is,
        IsNot,
        Below,
        AtMost,
        Both,
        Either,
        Not,
        Count,
        LowestBit,
        AsInReal,
        ToReal,
        ToInt,
        Bits,
        FromBits,
        RealAdd,
        RealSubtract,
        RealMultiply,
        RealDivide,
        CopySign,
        Abs,
        Floor,
        Ceil,
        RealIs,
        RealBelow,
        RealAtMost,
    ] {
        let (takes, gives) = op.kinds();
        let values = match takes {
            Kind::Int => whole.to_vec(),
            Kind::Flag => vec![0, 1],
            Kind::Real => reals.map(|real| real.to_bits() as i64).to_vec(),
        };
        let pairs =
            Vec::from_iter(values.iter().flat_map(|&a| values.iter().map(move |&b| [a, b])));
        let found = run(
            |_, a, b| {
                let converted = |word, [of_flag, of_real]: [Op; 2], kind| match kind {
                    Kind::Int => word,
                    Kind::Flag => Later::apply(of_flag, word, Later::constant(0)),
                    Kind::Real => Later::apply(of_real, word, Later::constant(0)),
                };
                let [a, b] = [a, b].map(|word| converted(word, [IsNot, FromBits], takes));
                converted(Later::apply(op, a, b), [Count, Bits], gives)
            },
            (0, 1, &[]),
            &pairs,
        );
        for ([a, b], found) in pairs.into_iter().zip(found) {
            let is_nan = |bits| gives == Kind::Real && f64::from_bits(bits as u64).is_nan();
            let expected = op.apply(a, b);
            assert!(found == expected || is_nan(found) && is_nan(expected), "{op:?} of {a}, {b}");
        }
    }
}

#[test]
fn a_quotient_by_a_constant_is_the_interpreters() {
    let whole = [i64::MIN, i64::MIN + 1, -1_001, -7, -1, 0, 1, 6, 7, 1 << 40, i64::MAX];
    for divisor in [2, 3, 4, 6, 7, 10, 1_000, (1 << 32) + 1, i64::MAX] {
        let divide = |a| Op::Divide.apply(a, divisor);
        let found = run(
            |_, a, _| Later::apply(Op::Divide, a, Later::constant(divisor)),
            (0, 1, &[]),
            &whole.map(|a| [a, 0]),
        );
        assert_eq!(found, whole.map(divide), "by {divisor}");
    }
}

#[test]
fn routines_that_differ_only_in_numbers_share_code_and_keep_their_own() {
    use Op::*;
    let shape = Arc::new(Shape { bytes: [0; COLUMNS], is_single: true });
    // So little work has a routine built, and not compiled, unless that is forced.
    let program = |compiling, [divisor, factor, added]: [i64; 3]| {
        let program = Program::<()>::new(2, Arc::clone(&shape), compiling);
        let is_ready = program.is_ready(1, 20_000, &|| {
            let builder = Builder::new(Arc::clone(&shape));
            let with = |op, word, constant| Later::apply(op, word, Later::constant(constant));
            let real = with(ToReal, with(Divide, builder.argument(0), divisor), 0);
            let scaled = with(ToInt, with(RealMultiply, real, (factor as f64).to_bits() as i64), 0);
            Some((builder.finish("shared".to_owned(), with(Add, scaled, added)), Vec::new()))
        });
        is_ready.then_some(program)
    };
    let first = program(Compiling::Always, [3, 5, 1]).unwrap();
    let second = program(Compiling::Always, [7, 6, 1]).unwrap();
    assert!(program(Compiling::WhenWorthIt, [3, 5, 2]).is_none());
    let third = program(Compiling::WhenWorthIt, [10, -2, 1]).unwrap();
    let mut lists = Lists::default();
    let memory = Memory::new(&mut lists, &shape, 1);
    memory.set_argument(0, 100);
    assert_eq!([first, second, third].map(|it| it.run(1, &memory, &Nobody)), [166, 85, -19]);
}

#[test]
fn several_words_are_matched_at_once() {
    let field = Field { range: [0, 9], ..WORD };
    for rows in [4, 8, 12, 16] {
        let found = run(
            |builder, wanted, _| {
                builder.matches(field, (Later::constant(1), rows), wanted).unwrap()
            },
            (68, 1, &[7, 7, 3, 7, 9, 3, 3, 3, 7, 9, 9, 7, 3, 7, 7, 7, 9]),
            &[[7, 0], [3, 0], [9, 0], [0, 0]],
        );
        let all = [0b0111_0100_1000_0101, 0b0000_1000_0111_0010, 0b1000_0011_0000_1000, 0];
        assert_eq!(found, all.map(|bits| bits & ((1 << rows) - 1)));
    }
}

#[test]
fn a_table_gives_its_entries_whether_or_not_it_fits_in_a_word() {
    let sixteen = Vec::from_iter((0..16).rev());
    for table in [&[1, 0, 1][..], &sixteen, &[-3, 9, 0], &[i64::MIN, i64::MAX], &[0, 1 << 31]] {
        let indices = Vec::from_iter((-2..20).map(|index| [index, 0]));
        let found = run(|builder, at, _| builder.look_up(table.into(), at), (0, 1, &[]), &indices);
        assert_eq!(
            found,
            Vec::from_iter((-2..20).map(|at| table[(at as usize).min(table.len() - 1)]))
        );
    }
}

/// A load may be made later than it was written, but never past a store that can reach it.
#[test]
fn a_value_that_was_read_outlasts_a_write_in_a_later_loop() {
    let (kept, any) = (Field::register(12, [i64::MIN, i64::MAX]), [i64::MIN, i64::MAX]);
    let sum = Field::register(13, any);
    let found = run(
        |builder, a, rounds| {
            let [zero, one] = [0, 1].map(Later::constant);
            builder.set(sum, zero, zero);
            // After a loop, nothing is known of the memory, so this is a real load.
            builder.set(kept, zero, a);
            builder.scope(0, &mut || builder.forever(&mut || builder.leave(0)));
            let (first, left) = (builder.get(kept, zero), builder.declare(Kind::Int, rounds));
            builder.scope(0, &mut || {
                builder.forever(&mut || {
                    let is_over = Later::apply(Op::Is, builder.read(left), zero);
                    builder.branch(is_over, (Kind::Int, false), &mut |is_over| {
                        is_over.then(|| builder.leave(0));
                        zero
                    });
                    builder.set(sum, zero, Later::apply(Op::Add, builder.get(sum, zero), first));
                    builder.set(kept, zero, Later::constant(1_000));
                    builder.assign(left, Later::apply(Op::Subtract, builder.read(left), one));
                })
            });
            builder.get(sum, zero)
        },
        (0, 1, &[]),
        &[[5, 3], [7, 1], [9, 0]],
    );
    assert_eq!(found, [15, 7, 0]);
}

const WORD: Field = Field {
    region: Region::Column(0),
    stride: 4,
    offset: 0,
    width: Width::U32,
    range: [0, u32::MAX as i64],
};

/// Reads a row of three words, whatever range that row is claimed to have.
fn read(bytes_for_a_unit: u64, units: u32, row: i64) -> i64 {
    let memory = (bytes_for_a_unit, units, &[10, 11, 12][..]);
    run(|builder, row, _| builder.get(WORD, row.within([0, 2])), memory, &[[row, 0]])[0]
}

/// Each read that must stop its process is made in a process of its own.
#[test]
fn no_row_outside_a_column_is_read() {
    const OUTSIDE: [(u64, u32, i64); 6] =
        [(0, 1, 3), (0, 1, -1), (0, 1, 1 << 62), (12, 1, 3), (4, 3, -1), (4, 4, 0)];
    if let Ok(case) = std::env::var("CASE_OUTSIDE") {
        let (bytes, units, row) = OUTSIDE[case.parse::<usize>().unwrap()];
        read(bytes, units, row);
        return;
    }
    assert_eq!([read(0, 1, 2), read(12, 1, 2), read(4, 3, 1)], [12, 12, 11]);
    for (case, facts) in OUTSIDE.iter().enumerate() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.arg("no_row_outside").env("CASE_OUTSIDE", case.to_string());
        let ended = again.current_dir(env!("CARGO_TARGET_TMPDIR")).output().unwrap().status;
        assert!(!ended.success() && ended.code() != Some(101), "{facts:?}: {ended}");
    }
}

#[test]
fn a_packed_number_is_unpacked_as_arithmetic_would_even_if_it_spills() {
    use Op::*;
    let values = [i64::MIN, -17, -1, 0, 15, 16, 31, 1 << 60, i64::MAX];
    let pairs = Vec::from_iter(values.iter().flat_map(|&a| values.map(|b| [a, b])));
    for (high_mask, low_mask, back) in [(255, 15, 4), (255, 31, 4), (-1, 15, 4), (255, 15, 3)] {
        let found = run(
            |_, high, low| {
                let with = |op, word, constant| Later::apply(op, word, Later::constant(constant));
                let shifted = with(ShiftLeft, with(And, high, high_mask), 4);
                with(ShiftRight, Later::apply(Add, shifted, with(And, low, low_mask)), back)
            },
            (0, 1, &[]),
            &pairs,
        );
        let plain =
            |&[high, low]: &[i64; 2]| (((high & high_mask) << 4) + (low & low_mask)) >> back;
        assert_eq!(found, Vec::from_iter(pairs.iter().map(plain)));
    }
}
