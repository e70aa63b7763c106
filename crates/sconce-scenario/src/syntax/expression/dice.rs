//! Dice and chances (L3, M4).

use sconce_rules::limits;

use super::{Parser, Read};
use crate::problem::brief;
use crate::syntax::cursor::is_name_part;
use crate::syntax::scope::Home;
use crate::syntax::types::Parsed;
use crate::{Expression, Problem, Roll, Set, Type};

/// Whether `text` begins like the `d6` of some dice.
pub(super) fn begins_die(text: &str) -> bool {
    text.strip_prefix(['d', 'D']).is_some_and(|sides| {
        let is_fudge =
            sides.strip_prefix(['F', 'f']).is_some_and(|it| !it.starts_with(is_name_part));
        is_fudge || sides.starts_with(|c: char| c.is_ascii_digit() || c == '(' || c == '%')
    })
}

fn digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

impl Parser<'_, '_> {
    /// Reads dice like `2d6` or `d20`, if they come next.
    pub(super) fn plain_dice(&mut self) -> Read<Option<Parsed>> {
        let (start, rest) = (self.cursor.start(), self.cursor.rest());
        let count = digits(rest);
        if !begins_die(&rest[count.len()..]) {
            return Ok(None);
        }
        if count.is_empty() {
            let word = self.cursor.clone().name("")?;
            let is_defined = self.scope.local(&word.text).is_some()
                || self.cursor.scenario.has_value_named(&word.text);
            let is_plain = word.text.chars().skip(1).all(|c| c.is_ascii_alphanumeric());
            if is_defined || !is_plain {
                return Ok(None);
            }
        }
        self.cursor.at = start + count.len();
        self.dice(Expression::Constant(count.parse().unwrap_or(1.0)), start, 0).map(Some)
    }

    /// Reads on from the `d` of some dice.
    pub(super) fn dice(
        &mut self,
        count: Expression,
        start: usize,
        mut height: usize,
    ) -> Read<Parsed> {
        let before = self.cursor.slice(start..self.cursor.at);
        self.cursor.at += 1;
        let after = self.cursor.joined();
        let is_percentile = after.starts_with('%')
            || (digits(after).len() > 1 && digits(after).bytes().all(|digit| digit == b'0'));
        if is_percentile && !self.cursor.is_of_format_2() {
            let zeros = if after.starts_with('%') { "00" } else { digits(after) };
            let text = format!("{before}d{}", brief(digits(after)));
            let place = self.cursor.place(start..self.cursor.at + digits(after).len());
            return Err(Problem::at(&place, format!("`{text}` would be a die with no sides"))
                .fix(format!("write `{before}d1{}`", brief(zeros))));
        }
        if after.starts_with(['F', 'f']) {
            let count = if before.is_empty() { "1" } else { before };
            return Err(self.foreign(start, format!("Fudge dice are `{count}d3 - 2 * {count}`")));
        }
        let sides =
            self.part_of_dice(&mut height)?.ok_or_else(|| self.cursor.expected("the sides"))?;
        let plain = self.cursor.slice(start..self.cursor.at);
        let after = self.cursor.joined();
        let explodes =
            after.starts_with('!') && (!after.starts_with("!=") || after.starts_with("!=="));
        self.cursor.at += usize::from(explodes);
        let mut keep = None;
        let ending = self.cursor.joined().get(..2).map(str::to_ascii_lowercase);
        if let Some(ending @ ("kh" | "kl")) = ending.as_deref() {
            self.cursor.at += 2;
            let kept = self.part_of_dice(&mut height)?.unwrap_or(Expression::Constant(1.0));
            keep = Some((ending == "kh", self.cut(kept, 1)));
        }
        let after = self.cursor.joined();
        if after.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            || (after.starts_with('!') && !after.starts_with("!="))
            || (after.starts_with('.') && !after.starts_with(".."))
        {
            return Err(self.foreign(start, other_notation(plain, &count, after)));
        }
        let roller = self.scope.other_self();
        self.roll([count, sides], roller, keep, explodes, start, height)
    }

    /// Digits, or a number in parentheses, if either comes at once.
    fn part_of_dice(&mut self, height: &mut usize) -> Read<Option<Expression>> {
        if self.cursor.touches("(") && self.cursor.eat("(") {
            let inner = self.nested(Self::whole)?;
            *height = inner.height.max(*height);
            self.cursor.require(")")?;
            return self.typed(inner, Type::Number).map(Some);
        }
        let digits = digits(self.cursor.joined());
        self.cursor.at += digits.len();
        Ok(digits.parse().ok().map(Expression::Constant))
    }

    fn foreign(&self, start: usize, fix: String) -> Problem {
        let after = self.cursor.joined();
        let length = after.find(|c: char| !c.is_alphanumeric() && !"!._".contains(c));
        let span = start..self.cursor.at + length.unwrap_or(after.len());
        let cause = format!(
            "`{}` is not how dice are written here",
            brief(self.cursor.slice(span.clone()))
        );
        Problem::at(&self.cursor.place(span), cause).fix(fix)
    }

    pub(super) fn roll(
        &mut self,
        dice: [Expression; 2],
        roller: Option<Expression>,
        keep: Option<(bool, Expression)>,
        explodes: bool,
        start: usize,
        height: usize,
    ) -> Read<Parsed> {
        let place = self.cursor.place(start..self.cursor.at);
        if !self.scope.home.may_roll() {
            let cause = format!("{} cannot roll dice", self.scope.home.describe());
            return Err(Problem::at(&place, cause).fix(match self.scope.home {
                Home::Said => "roll with `let` in a step before, and put that name in the braces",
                _ => "roll in a step, keep the result in a stat, and read that",
            }));
        }
        let limits =
            [("dice in one roll", limits::RULE_DICE), ("sides on a die", limits::RULE_SIDES)];
        for (part, (what, limit)) in dice.iter().zip(limits) {
            if matches!(*part, Expression::Constant(value) if value >= (limit + 1) as f64) {
                return Err(Problem::past_limit(what, limit).placed(&place).fix("roll fewer"));
            }
        }
        let roll = Roll {
            dice: dice.map(|part| self.cut(part, 1)),
            draw: self.scope.next_draw(),
            roller,
            keep,
            explodes: explodes.then(|| self.scope.new_key("explode")),
        };
        self.node(Expression::Roll(Box::new(roll)), Type::Number, start, height)
    }

    /// What stands between the parentheses of `roll`.
    pub(super) fn roll_of(&mut self, roller: Option<Expression>, start: usize) -> Read<Parsed> {
        let first = self.whole()?;
        let (dice, height) = self.numbers(first, 2..=2)?;
        self.roll(dice.try_into().expect("two were read"), roller, None, false, start, height)
    }

    pub(super) fn faces(&mut self, start: usize) -> Read<Parsed> {
        let inner = self.whole()?;
        let (place, height) = (self.cursor.place(inner.span.clone()), inner.height);
        let Expression::Roll(roll) = self.typed(inner, Type::Number)? else {
            return Err(Problem::at(&place, "`faces` takes one roll of dice and nothing else")
                .fix("write it like `faces(10d10)` or `faces(4d6kh3)`"));
        };
        self.node(
            Expression::Gather(Box::new(Set::Faces(*roll))),
            Type::set_of(Type::Number),
            start,
            height,
        )
    }

    pub(super) fn chance(&mut self, start: usize) -> Read<Parsed> {
        let inner = self.whole()?;
        let (place, height) = (self.cursor.place(start..self.cursor.at), inner.height);
        if !self.scope.home.may_roll() && !self.scope.is_line_condition {
            let cause = format!("{} cannot use `chance` here", self.scope.home.describe());
            return Err(Problem::at(&place, cause)
                .fix("it belongs in a step, or after the `if` of a policy's line"));
        }
        let share = self.typed(inner, Type::Number)?;
        if matches!(share, Expression::Constant(share) if !share.is_nan() && !(0.0..=1.0).contains(&share))
        {
            return Err(Problem::at(&place, "a chance runs from 0 to 1")
                .fix("write it like `chance(0.3)` or `chance(1/3)`"));
        }
        let chance = Expression::Chance(share.into(), self.scope.next_draw());
        self.node(chance, Type::Flag, start, height)
    }
}

/// How to write what other tools mean by an `ending` after some `plain` dice.
fn other_notation(plain: &str, count: &Expression, ending: &str) -> String {
    let letters = ending.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let (word, number) =
        (ending[..ending.len() - letters.len()].to_ascii_lowercase(), digits(letters));
    let number = if number.is_empty() { "1".into() } else { brief(number) };
    let left = match (count, number.parse::<f64>()) {
        (Expression::Constant(count), Ok(dropped)) => (count - dropped).max(0.0).to_string(),
        _ => format!("(N - {number})"),
    };
    let die = &plain[plain.rfind(['d', 'D']).unwrap_or(0)..];
    match word.as_str() {
        "dl" | "d" | "pl" => format!("to drop the lowest, keep the highest: `{plain}kh{left}`"),
        "dh" | "ph" => format!("to drop the highest, keep the lowest: `{plain}kl{left}`"),
        "k" | "h" | "l" | "b" | "w" => {
            format!(
                "write `{plain}kh{number}` to keep the highest, or `{plain}kl{number}` for the lowest"
            )
        }
        "r" | "ro" | "rr" => format!(
            "tools differ on rerolls. To throw each {number} again once, write \
            `sum(f in faces({plain}) of if(f == {number}, {die}, f))`. To throw until there is none, write \
            `let f = {die}` and `while f == {number}: f = {die}` for each die"
        ),
        "e" | "x" => format!("dice that explode are `{plain}!`"),
        _ if ending.starts_with('!') => {
            "one `!` goes straight after the sides, like `3d6!` or `3d6!kh2`".to_owned()
        }
        _ => format!(
            "write them like `2d6`, `4d6kh3`, `2d20kl1` or `3d6!`, and count hits like \
            `count(f in faces({plain}) where f >= 5)`; a name that starts with a digit needs quotes"
        ),
    }
}
