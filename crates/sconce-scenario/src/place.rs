//! Where a piece of input came from.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A file, an argument or a typed line, with the name that errors give it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    first_line: usize,
    /// Whether a game of format 1 or 2 stored it. It then keeps the meaning that it had there.
    pub(crate) is_of_format_2: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::from_line(name, 1, text)
    }

    /// A part of some input, which starts on `first_line` of it.
    pub fn from_line(
        name: impl Into<String>,
        first_line: usize,
        text: impl Into<String>,
    ) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), first_line, is_of_format_2: false })
    }

    /// Text from a save, which may first have been stored in format 1 or 2.
    pub fn stored(
        name: impl Into<String>,
        text: impl Into<String>,
        is_of_format_2: bool,
    ) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), first_line: 1, is_of_format_2 })
    }
}

/// A stretch of a [`Source`].
#[derive(Clone)]
pub struct Place {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Range<usize>,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(span.start);
        let end = source.text.ceil_char_boundary(span.end).max(start);
        Self { source: Arc::clone(source), span: start..end }
    }

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    /// The place of some bytes of its text.
    pub fn part(&self, span: Range<usize>) -> Self {
        Self::new(&self.source, self.span.start + span.start..self.span.start + span.end)
    }

    /// Without the spaces at its ends.
    pub fn trimmed(&self) -> Self {
        let start = self.text().len() - self.text().trim_start().len();
        self.part(start..start + self.text().trim().len())
    }

    /// Its parts between each `separator` that is outside quotes and brackets.
    pub fn split(&self, separator: char) -> Vec<Self> {
        let spans = crate::document::split_outside_quotes(self.text(), separator);
        spans.into_iter().map(|span| self.part(span).trimmed()).collect()
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    pub(crate) fn is_of_format_2(&self) -> bool {
        self.source.is_of_format_2
    }

    /// The whole line on which this place starts.
    pub(crate) fn line_span(&self) -> Range<usize> {
        let (before, after) = self.source.text.split_at(self.span.start);
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        start..before.len() + after.find('\n').unwrap_or(after.len())
    }

    pub fn line(&self) -> usize {
        let before = &self.source.text.as_bytes()[..self.span.start];
        self.source.first_line + before.iter().filter(|&&byte| byte == b'\n').count()
    }

    pub fn column(&self) -> usize {
        1 + self.source.text[self.line_span().start..self.span.start].chars().count()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A string from the input, without its quotes and escapes.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub text: String,
    pub place: Place,
}

/// Finds the place of any part of a [`Text`], across TOML's quotes and escapes.
pub(crate) struct Locator {
    source: Arc<Source>,
    /// Offsets in the text and in the source from which the two run in step.
    steps: Vec<(usize, usize)>,
}

impl Locator {
    pub fn new(text: &Text) -> Self {
        let (raw, start) = (text.place.text(), text.place.span.start);
        let opening = ["'''\n", "\"\"\"\n", "'''", "\"\"\"", "'", "\""]
            .into_iter()
            .find(|quotes| raw != text.text && raw.starts_with(quotes))
            .unwrap_or("");
        let mut steps = vec![(0, start + opening.len())];
        let (mut decoded, mut at) = (0, opening.len());
        while opening.starts_with('"')
            && let Some(plain) = raw.get(at..).and_then(|rest| rest.find('\\'))
        {
            (decoded, at) = (decoded + plain, at + plain + 1);
            let escape = &raw[at..];
            if escape.starts_with(char::is_whitespace) {
                at += escape.len() - escape.trim_start().len();
            } else {
                let meant = text.text.get(decoded..).and_then(|rest| rest.chars().next());
                decoded += meant.map_or(0, char::len_utf8);
                at += match escape.as_bytes().first() {
                    Some(b'x') => 3,
                    Some(b'u') => 5,
                    Some(b'U') => 9,
                    _ => 1,
                };
            }
            steps.push((decoded, start + at));
        }
        Self { source: Arc::clone(&text.place.source), steps }
    }

    pub fn is_of_format_2(&self) -> bool {
        self.source.is_of_format_2
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        let in_source = |offset: usize| {
            let step = self.steps.partition_point(|&(decoded, _)| decoded <= offset) - 1;
            let (decoded, raw) = self.steps[step];
            raw + offset - decoded
        };
        Place::new(&self.source, in_source(span.start)..in_source(span.end))
    }
}
