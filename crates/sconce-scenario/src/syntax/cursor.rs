//! Reads one line, word by word.

use std::borrow::Cow;
use std::ops::Range;

use sconce_rules::{Keyword, PlayerId};

use crate::place::Locator;
use crate::problem::brief;
use crate::{Names, Place, Problem, Scenario};

/// Opening quotes with their closing ones. Word processors curl them.
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// `name` as a script must write it.
pub fn quoted(name: &str) -> Cow<'_, str> {
    let plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '[' | ']'));
    if plain && name.starts_with(char::is_alphabetic) {
        return name.into();
    }
    let (open, close) =
        QUOTES.into_iter().find(|quotes| !name.contains(quotes.1)).unwrap_or(QUOTES[0]);
    format!("{open}{}{close}", name.replace('\n', "\\n")).into()
}

/// A keyword, a name or a number.
#[derive(Clone, Debug)]
pub(super) struct Word {
    pub text: String,
    /// A quoted word is always a name.
    pub quoted: bool,
    pub place: Place,
}

impl Word {
    pub fn is(&self, keyword: &str) -> bool {
        !self.quoted && self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn keyword<K: Keyword>(&self) -> Option<K> {
        K::from_word(&self.text).filter(|_| !self.quoted)
    }

    pub fn among(&self, names: &Names) -> Result<u32, Problem> {
        names.one(&self.text, &self.place)
    }

    pub fn unknown<'a>(&self, what: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
        Problem::unknown(&self.place, what, &self.text, known)
    }
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    /// Ends where the line ends.
    text: &'a str,
    /// The end of what has been read.
    pub at: usize,
    locator: &'a Locator,
    pub scenario: &'a Scenario,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize, locator: &'a Locator, scenario: &'a Scenario) -> Self {
        Self { text, at, locator, scenario }
    }

    /// What is left, from the next word on. A comment is nothing.
    pub fn rest(&self) -> &'a str {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, next_line)| next_line.trim_start());
        }
        rest
    }

    /// Where the next word starts.
    pub fn start(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    pub fn is_done(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        self.locator.place(span)
    }

    pub fn slice(&self, span: Range<usize>) -> &'a str {
        &self.text[span]
    }

    /// Moves past the next `length` bytes, and returns them as a word.
    pub fn take(&mut self, length: usize) -> Word {
        let span = self.start()..self.start() + length;
        self.at = span.end;
        Word { text: self.text[span.clone()].to_owned(), quoted: false, place: self.place(span) }
    }

    /// Moves past a symbol or a keyword, if that is what comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let Some((head, tail)) = self.rest().split_at_checked(token.len()) else { return false };
        let runs_on = token.ends_with(char::is_alphabetic) && tail.starts_with(is_name_part);
        let found = head.eq_ignore_ascii_case(token) && !runs_on;
        if found {
            self.at = self.text.len() - tail.len();
        }
        found
    }

    /// The error for finding something else where `wanted` should be.
    pub fn expected(&self, wanted: &str) -> Problem {
        let found = self.rest().split_whitespace().next();
        let (span, cause) = match found {
            Some(word) => {
                (self.start()..self.start() + word.len(), format!("unexpected `{}`", brief(word)))
            }
            None => (self.at..self.at, "the line ends too soon".to_owned()),
        };
        Problem::at(&self.place(span), cause).fix(format!("{wanted} should come here"))
    }

    pub fn require(&mut self, token: &str) -> Result<(), Problem> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn finish(&self) -> Result<(), Problem> {
        if self.is_done() {
            return Ok(());
        }
        Err(self.expected("").fix("the line should end here; a name with spaces needs quotes"))
    }

    /// A name in quotes, with the index of a group's member if one follows.
    pub fn quoted_word(&mut self) -> Result<Option<Word>, Problem> {
        let rest = self.rest();
        let Some((open, close)) = QUOTES.into_iter().find(|quotes| rest.starts_with(quotes.0))
        else {
            return Ok(None);
        };
        let Some((name, after)) = rest[open.len_utf8()..].split_once(close) else {
            let place = self.take(rest.len()).place;
            return Err(Problem::at(&place, "this quote is never closed")
                .fix(format!("end the name with {close}")));
        };
        let index = index_at(after);
        let word = self.take(rest.len() - after.len() + index.len());
        Ok(Some(Word { text: format!("{name}{index}"), quoted: true, ..word }))
    }

    /// The next word of a statement, which should be `wanted`.
    pub fn word(&mut self, wanted: &str) -> Result<Word, Problem> {
        if let Some(word) = self.quoted_word()? {
            return Ok(word);
        }
        let rest = self.rest();
        let word =
            rest.split(|c: char| c.is_whitespace() || matches!(c, ',' | '#')).next().unwrap_or("");
        match word.find("=>").unwrap_or(word.len()) {
            0 => Err(self.expected(wanted)),
            length => Ok(self.take(length)),
        }
    }

    pub fn keyword<K: Keyword>(&mut self, what: &str) -> Result<K, Problem> {
        let word = self.word(&format!("the {what}"))?;
        word.keyword().ok_or_else(|| word.unknown(what, K::words()))
    }

    pub fn player(&mut self) -> Result<PlayerId, Problem> {
        self.word("a player")?.among(&self.scenario.names.players).map(PlayerId)
    }
}

pub(super) fn is_name_part(character: char) -> bool {
    character.is_alphanumeric()
        || character == '_'
        || !(character.is_ascii() || character.is_whitespace())
}

/// The `[3]` at the start of `text`, or nothing.
pub(super) fn index_at(text: &str) -> &str {
    let digits =
        text.strip_prefix('[').map(|inner| inner.bytes().take_while(u8::is_ascii_digit).count());
    digits
        .filter(|digits| text[1 + digits..].starts_with(']'))
        .map_or("", |digits| &text[..digits + 2])
}
