//! Lists of steps as lines, and the blocks that their indentation makes (M1).

use std::ops::Range;

use sconce_rules::luck::rule_key;

use super::Reader;
use super::cursor::{Cursor, QUOTES};
use super::expression::{Parser, Read};
use super::scope::{Lets, Scope};
use super::size::bound;
use super::step::{self, step};
use crate::names::fold;
use crate::place::{Locator, Text};
use crate::{Instruction, Problem, Step, Steps};

#[derive(Clone)]
struct Line<'a> {
    text: &'a str,
    locator: &'a Locator,
    span: Range<usize>,
    indent: usize,
    /// For the first line of a text, how many lines that has.
    opens: Option<usize>,
}

/// The lines that are still to be read.
#[derive(Default)]
pub(super) struct Lines<'a> {
    lines: &'a [Line<'a>],
    /// That of the line that is being read.
    indent: usize,
    faults: Vec<Problem>,
}

impl Lines<'_> {
    /// The steps of some texts, and the fault of each that has one.
    pub fn read(
        texts: &[Text],
        reader: Reader<'_>,
        scope: &mut Scope,
    ) -> (Vec<Step>, Vec<Problem>) {
        let (locators, mut all) = (Vec::from_iter(texts.iter().map(Locator::new)), Vec::new());
        for (Text { text, .. }, locator) in texts.iter().zip(&locators) {
            let spans = spans_of_lines(text);
            let mut opens = Some(spans.len());
            all.extend(spans.into_iter().map(|span| {
                let indent = indent_of(&text[span.clone()]);
                Line { text, locator, span, indent, opens: opens.take() }
            }));
        }
        let mut lines = Lines { lines: &all, ..Lines::default() };
        (lines.block(None, reader, scope), lines.faults)
    }

    /// What follows a colon: one step, or else the lines that are indented further.
    pub fn after_colon(&mut self, parser: &mut Parser<'_, '_>) -> Read<Vec<Step>> {
        parser.cursor.require(":")?;
        parser.within_limit(parser.scope.blocks + 1, "put fewer blocks inside one another")?;
        let (outer, mark) = (self.indent, parser.scope.open());
        parser.scope.blocks += 1;
        let block = if !parser.cursor.is_done() {
            step(parser, self).map(|step| vec![step])
        } else if self.lines.first().is_some_and(|next| next.indent > outer) {
            Ok(self.block(Some(outer), parser.cursor.reader, parser.scope))
        } else {
            Err(parser
                .cursor
                .expected("")
                .fix("put a step after the colon, or indent the lines below"))
        };
        parser.scope.blocks -= 1;
        parser.scope.close(mark);
        self.indent = outer;
        block
    }

    /// Reads the lines that are indented further than `outer`.
    fn block(&mut self, outer: Option<usize>, reader: Reader<'_>, scope: &mut Scope) -> Vec<Step> {
        let (mut steps, mut indent, mut follows_fault) = (Vec::new(), None, false);
        while let Some(line) = self.lines.first().filter(|line| Some(line.indent) > outer) {
            if let Some(whole) = Self::as_one_step(line, reader, scope) {
                self.lines = &self.lines[line.opens.unwrap_or(1)..];
                steps.push(whole);
                continue;
            }
            (self.lines, self.indent) = (&self.lines[1..], line.indent);
            // Each text of a list may begin where it likes.
            if indent.is_none() || (outer.is_none() && line.opens.is_some()) {
                indent = Some(line.indent);
            }
            let text = &line.text[..line.span.end];
            let mut cursor = Cursor::new(text, line.span.start, line.locator, reader);
            let parser = &mut Parser::new(&mut cursor, scope);
            let read = if Some(line.indent) != indent {
                let place = parser.cursor.place(parser.cursor.start()..line.span.end);
                Err(Problem::at(&place, "this line is not indented like the others of its block")
                    .fix("line it up with them, or open a block with a line that ends in a colon"))
            } else if step::sees_else(parser.cursor) {
                self.otherwise(parser, steps.last_mut(), follows_fault)
            } else {
                follows_fault = false;
                step(parser, self).map(|step| steps.push(step))
            };
            if let Err(fault) = read {
                self.faults.push(fault);
                follows_fault = true;
                let is_inner = |next: &&Line<'_>| next.indent > line.indent;
                self.lines = &self.lines[self.lines.iter().take_while(is_inner).count()..];
            }
        }
        steps
    }

    /// The step that the whole text of `line` is, if it has several lines and reads as one.
    fn as_one_step(line: &Line<'_>, reader: Reader<'_>, scope: &mut Scope) -> Option<Step> {
        line.opens.filter(|&lines| lines > 1 && scope.callees.is_empty())?;
        let (mut trial, warned) = (scope.clone(), reader.warnings.borrow().len());
        let mut cursor = Cursor::new(line.text, 0, line.locator, reader);
        let read = step(&mut Parser::new(&mut cursor, &mut trial), &mut Lines::default()).ok();
        // These steps came with blocks, so their lines always count.
        let is_of_blocks = |step: &&Step| {
            matches!(
                step.instruction,
                Instruction::If(_) | Instruction::Repeat(..) | Instruction::While(..)
            )
        };
        let read = read.filter(|step| !is_of_blocks(&step));
        match read {
            Some(_) => *scope = trial,
            None => reader.warnings.borrow_mut().truncate(warned),
        }
        read
    }

    /// Reads an `else`, and adds it to the `if` before it.
    fn otherwise(
        &mut self,
        parser: &mut Parser<'_, '_>,
        last: Option<&mut Step>,
        follows_fault: bool,
    ) -> Read<()> {
        let word = parser.cursor.name("`else`")?;
        let arms = match last {
            _ if follows_fault => &mut Vec::new(),
            Some(Step { instruction: Instruction::If(arms), condition: None, .. })
                if arms.last().is_some_and(|arm| arm.0.is_some()) =>
            {
                arms
            }
            _ => {
                return Err(Problem::at(&word.place, "this `else` follows no `if`")
                    .fix("put it under a line like `if CONDITION:`, with the same indentation"));
            }
        };
        let is_conditional = parser.cursor.eat("if");
        let condition = is_conditional.then(|| parser.expression(crate::Type::Flag)).transpose()?;
        arms.push((condition, self.after_colon(parser)?));
        Ok(())
    }
}

/// The list at the key `name`, which `read` reads. It is read again while that shows more of which
/// `let`s are written and which of those may hold fractions, since earlier steps depend on that.
pub(super) fn settled<T>(
    name: String,
    mut first: Scope,
    mut read: impl FnMut(&mut Scope) -> (Vec<Step>, T),
) -> (Steps, T) {
    const READINGS: usize = 4;
    first.set_path(&name);
    for reading in 1.. {
        let mut scope = first.clone();
        let (steps, rest) = read(&mut scope);
        if scope.lets.written.is_empty() || scope.lets == first.lets || first.lets.assumes_fractions
        {
            let key = rule_key(&fold(&name));
            let written = scope.lets.written.iter();
            let written =
                written.map(|(&slot, &kind)| (slot, kind, bound(kind, scope.sizes[slot as usize])));
            return (
                Steps { written: written.collect(), ..Steps::new(steps, scope.slots(), name, key) },
                rest,
            );
        }
        first.lets = Lets { assumes_fractions: reading >= READINGS, ..scope.lets };
    }
    unreachable!("the last reading assumes the worst")
}

fn indent_of(line: &str) -> usize {
    let spaces = line.chars().take_while(|space| space.is_whitespace());
    spaces.fold(0, |width, space| if space == '\t' { width / 8 * 8 + 8 } else { width + 1 })
}

/// The lines that say something. One goes on for as long as a bracket is open.
fn spans_of_lines(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut start, mut end, mut depth) = (Vec::new(), None, 0, 0_usize);
    for line in text.split_inclusive('\n') {
        let (from, said) = (end, line.trim_start());
        end += line.len();
        if said.is_empty() || said.starts_with('#') {
            continue;
        }
        let (mut quote, mut previous) = (None, ' ');
        for character in said.chars() {
            match (quote, character) {
                (Some(close), _) => {
                    quote = quote.filter(|_| character != close || previous == '\\')
                }
                (None, '#') => break,
                (None, '(' | '[') => depth += 1,
                (None, ')' | ']') => depth = depth.saturating_sub(1),
                // An apostrophe inside a word opens nothing.
                (None, _) if previous.is_alphanumeric() => {}
                (None, _) => quote = QUOTES.iter().find(|it| it.0 == character).map(|it| it.1),
            }
            previous = character;
        }
        let first = *start.get_or_insert(from);
        if depth == 0 {
            spans.push(first..from + line.trim_end().len());
            start = None;
        }
    }
    spans.extend(start.map(|start| start..text.trim_end().len()));
    spans
}
