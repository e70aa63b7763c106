//! The kinds of value that a key can have.

use sconce_rules::{
    Attribute, Death, Halves, Keyword, Permit, StandDownLasts, Tenths, TurnOrder, Turns, grouped,
    limits,
};
use serde_json::{Value as Json, json};

use super::{Shape, mismatch};
use crate::count::Decimal;
use crate::document::{Node, Value};
use crate::place::Text;
use crate::problem::{brief, nearest};
use crate::{Holds, OpenTo, Owner, Place, Problem, Problems, Reach, SeenBy, Whom};

/// A number from `MIN` to `MAX` in steps of 1/`PARTS`, held as a count of those steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stepped<const MIN: i64, const MAX: i64, const PARTS: i64>(pub i64);

pub(crate) type Whole<const MIN: i64, const MAX: i64> = Stepped<MIN, MAX, 1>;
pub(crate) type InHalves<const MIN: i64, const MAX: i64> = Stepped<MIN, MAX, 2>;
pub(crate) type InTenths<const MIN: i64, const MAX: i64> = Stepped<MIN, MAX, 10>;

impl<const MIN: i64, const MAX: i64, const PARTS: i64> Stepped<MIN, MAX, PARTS> {
    fn from_value(value: &Value) -> Result<Self, &'static str> {
        let steps = match *value {
            Value::Whole(whole) => whole.saturating_mul(PARTS.into()),
            Value::Fraction(number) if number.is_finite() => {
                let steps = (number * PARTS as f64).round();
                (steps / PARTS as f64 == number).then_some(steps as i128).ok_or("")?
            }
            _ => return Err(""),
        };
        let allowed = i128::from(MIN * PARTS)..=i128::from(MAX * PARTS);
        if allowed.contains(&steps) {
            Ok(Self(steps as i64))
        } else {
            Err(": that is past its limit")
        }
    }

    fn read_or(key: &str, node: &Node, otherwise: &str) -> Result<Self, Problem> {
        Self::from_value(&node.value).map_err(|why| {
            let kind = match PARTS {
                1 => "a whole number",
                2 => "a number in halves",
                _ => "a number in tenths",
            };
            let wanted = format!("{kind} from {} to {}{otherwise}", grouped(MIN), grouped(MAX));
            let is_quoted = matches!(&node.value, Value::Text(text) if text.parse::<f64>().is_ok_and(f64::is_finite));
            let problem = mismatch(key, node, &(wanted + if is_quoted { ", without quotes" } else { "" }));
            Problem { cause: problem.cause + why, ..problem }
        })
    }
}

impl<const MIN: i64, const MAX: i64, const PARTS: i64> Shape for Stepped<MIN, MAX, PARTS> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        problems.note(Self::read_or(key, node, ""))
    }

    fn schema() -> Json {
        let kind = if PARTS == 1 { "integer" } else { "number" };
        let mut schema = json!({ "type": kind, "minimum": MIN, "maximum": MAX });
        // Not for tenths: validators divide in floating point, and would refuse 0.3.
        if PARTS == 2 {
            schema["multipleOf"] = json!(0.5);
        }
        schema
    }
}

/// The ranges of the keys keep these conversions exact.
macro_rules! convert {
    ($($parts:literal => $target:ty: $make:expr,)*) => {$(
        impl<const MIN: i64, const MAX: i64> From<Stepped<MIN, MAX, $parts>> for $target {
            fn from(steps: Stepped<MIN, MAX, $parts>) -> Self {
                $make(steps.0)
            }
        }
    )*};
}

convert! {
    1 => i64: |steps| steps,
    1 => i32: |steps| steps as i32,
    1 => u32: |steps| steps as u32,
    1 => u16: |steps| steps as u16,
    2 => Halves: |steps| Halves(steps as i32),
    10 => Tenths: |steps| Tenths(steps as i32),
}

/// The size of a group, which may also be typed like `1M`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count<const MIN: i64, const MAX: i64>(pub u32);

impl<const MIN: i64, const MAX: i64> Shape for Count<MIN, MAX> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let typed = match &node.value {
            Value::Text(text) => Decimal::parse(text).and_then(|count| count.in_units(0)),
            _ => None,
        };
        let typed =
            typed.map(|count| Node { value: Value::Whole(count), place: node.place.clone() });
        Whole::<MIN, MAX>::read(key, typed.as_ref().unwrap_or(node), problems)
            .map(|count| Self(count.into()))
    }

    fn schema() -> Json {
        json!({ "anyOf": [Whole::<MIN, MAX>::schema(), { "type": "string", "pattern": "^[0-9]" }] })
    }
}

/// How many members an argument has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemberCount(pub u32);

type Members = Whole<0, { limits::ARGUMENT_MEMBERS }>;

impl Shape for MemberCount {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let otherwise =
            ", and put a limit that varies in `requires`, like `count(targets) <= level`";
        problems.note(Members::read_or(key, node, otherwise)).map(|count| Self(count.into()))
    }

    fn schema() -> Json {
        Members::schema()
    }
}

/// The starting value of a meter, in steps of 1/`PARTS`; `None` is `"max"`.
#[derive(Clone, Debug)]
pub(crate) struct Reading<const PARTS: i64> {
    pub steps: Option<i32>,
    pub place: Place,
}

type MeterValue<const PARTS: i64> = Stepped<0, { limits::METER }, PARTS>;

impl<const PARTS: i64> Shape for Reading<PARTS> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let steps = match &node.value {
            Value::Text(text) if text.eq_ignore_ascii_case("max") => None,
            _ => Some(
                problems.note(MeterValue::<PARTS>::read_or(key, node, ", or \"max\""))?.0 as i32,
            ),
        };
        Some(Self { steps, place: node.place.clone() })
    }

    fn schema() -> Json {
        json!({ "anyOf": [MeterValue::<PARTS>::schema(), { "const": "max" }] })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SeedNumber(pub u64);

impl Shape for SeedNumber {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let seed = match node.value {
            Value::Whole(whole) => u64::try_from(whole).ok(),
            _ => None,
        };
        let wanted = || mismatch(key, node, "a whole number from 0 to 2^64 - 1");
        problems.note(seed.map(Self).ok_or_else(wanted))
    }

    fn schema() -> Json {
        json!({ "type": "integer", "minimum": 0 })
    }
}

impl Shape for bool {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        problems.note(match &node.value {
            Value::Flag(flag) => Ok(*flag),
            Value::Text(text) if text.eq_ignore_ascii_case("true") => Ok(true),
            Value::Text(text) if text.eq_ignore_ascii_case("false") => Ok(false),
            _ => Err(mismatch(key, node, "true or false")),
        })
    }

    fn schema() -> Json {
        json!({ "type": "boolean" })
    }
}

impl Shape for Text {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        problems.note(match &node.value {
            Value::Text(text) => Ok(Text { text: text.clone(), place: node.place.clone() }),
            _ => Err(mismatch(key, node, "text in quotes")),
        })
    }

    fn schema() -> Json {
        json!({ "type": "string" })
    }
}

/// There are few, so the fix lists them all: the nearest in spelling may be the opposite in sense.
fn no_keyword(key: &str, node: &Node, words: Vec<&str>) -> Problem {
    let all = format!("one of `{}`", words.join("`, `"));
    let Value::Text(word) = &node.value else {
        return mismatch(key, node, &format!("{all}, in quotes"));
    };
    let fix = match nearest(word, &words) {
        Some((meant, true)) => format!("did you mean `{meant}`? It is {all}"),
        _ => format!("use {all}"),
    };
    Problem::at(&node.place, format!("unknown value of `{key}`: `{}`", brief(word))).fix(fix)
}

macro_rules! keyword_shapes {
    ($($keyword:ty),*) => {$(
        impl Shape for $keyword {
            fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
                let word = if let Value::Text(word) = &node.value { Self::from_word(word) } else { None };
                problems.note(word.ok_or_else(|| no_keyword(key, node, Self::words().collect())))
            }

            fn schema() -> Json {
                json!({ "enum": Self::words().collect::<Vec<_>>() })
            }
        }
    )*};
}

keyword_shapes!(
    Attribute,
    Death,
    Holds,
    OpenTo,
    Owner,
    Permit,
    Reach,
    SeenBy,
    StandDownLasts,
    TurnOrder,
    Turns,
    Whom
);

/// A value together with its place, for checks that span several keys.
#[derive(Clone, Debug)]
pub(crate) struct Located<T> {
    pub value: T,
    pub place: Place,
    /// Whether part of the value was faulty, and so is missing from it.
    pub faulty: bool,
}

impl<T: Shape> Shape for Located<T> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let before = problems.as_slice().len();
        let value = T::read(key, node, problems)?;
        Some(Self { value, place: node.place.clone(), faulty: problems.as_slice().len() > before })
    }

    fn schema() -> Json {
        T::schema()
    }
}

/// A list, or its only item without the brackets.
#[derive(Clone, Debug)]
pub(crate) struct OneOrMore<T>(pub Vec<T>);

impl<T: Shape> Shape for OneOrMore<T> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let items = match &node.value {
            Value::List(items) => items.as_slice(),
            _ => std::slice::from_ref(node),
        };
        Some(Self(items.iter().filter_map(|item| T::read(key, item, problems)).collect()))
    }

    fn schema() -> Json {
        json!({ "anyOf": [{ "type": "array", "items": T::schema() }, T::schema()] })
    }
}

/// A table whose keys are names that the file chooses.
#[derive(Clone, Debug)]
pub(crate) struct Named<T>(pub Vec<(Text, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Shape> Shape for Named<T> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let wanted = || {
            mismatch(key, node, &format!("a table with an entry for each name, like `{key}.NAME`"))
        };
        let entries = problems.note(node.table().ok_or_else(wanted))?.values();
        let mut named = Vec::with_capacity(entries.len());
        named.extend(entries.filter_map(|entry| {
            Some((entry.key.clone(), T::read(&entry.key.text, &entry.node, problems)?))
        }));
        Some(Self(named))
    }

    fn schema() -> Json {
        json!({ "type": "object", "additionalProperties": T::schema() })
    }
}

/// Abilities or Talismans in hand: a table of counts, or a list with repeats.
#[derive(Clone, Debug)]
pub(crate) struct Copies(pub Vec<(Text, u32)>);

type Counts = Named<Whole<0, { limits::HELD }>>;

impl Shape for Copies {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        Some(Self(if node.table().is_some() {
            let counts = Counts::read(key, node, problems)?.0;
            counts.into_iter().map(|(name, copies)| (name, copies.into())).collect()
        } else {
            let names = OneOrMore::<Text>::read(key, node, problems)?.0;
            names.into_iter().map(|name| (name, 1)).collect()
        }))
    }

    fn schema() -> Json {
        json!({ "anyOf": [Counts::schema(), OneOrMore::<Text>::schema()] })
    }
}
