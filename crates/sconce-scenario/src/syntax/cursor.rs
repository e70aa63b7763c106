//! Reads one line, word by word.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use sconce_rules::{Keyword, PlayerId};

use super::Reader;
use crate::names::split_index;
use crate::place::Locator;
use crate::problem::brief;
use crate::{Expression, Names, Place, Problem, Scenario};

/// Opening quotes with their closing ones. Word processors curl them.
pub(super) const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// What word processors and web pages put for a hyphen or a minus.
pub(super) const DASHES: [char; 4] = ['\u{2212}', '\u{2013}', '\u{2010}', '\u{2011}'];

/// The signs of mathematics and of other languages, with the way to write each here.
pub(super) const FOREIGN_SIGNS: [(&str, &str); 13] = [
    ("≥", "`>=`"),
    ("≤", "`<=`"),
    ("≠", "`!=`"),
    ("×", "`*`"),
    ("÷", "`/`"),
    ("∈", "`in`"),
    ("…", "`..`"),
    ("<>", "`!=`"),
    ("=<", "`<=`"),
    ("&", "`and`"),
    ("|", "`or`"),
    ("**", "a product, like `x * x`,"),
    ("^", "a product, like `x * x`,"),
];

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
        K::from_word(&self.text.replace(DASHES, "-")).filter(|_| !self.quoted)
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
    pub reader: Reader<'a>,
}

pub(super) const FOR_A_STRAY_WHERE: &str =
    "to keep some members of a set, write `those(x in SET where …)`";

/// Gathers what is legal, but is unlikely to do what its writer meant.
pub(crate) type Warnings = RefCell<Vec<Problem>>;

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize, locator: &'a Locator, reader: Reader<'a>) -> Self {
        Self { text, at, locator, scenario: reader.scenario, reader }
    }

    /// Whether the text keeps the meaning that it had in format 2.
    pub fn is_of_format_2(&self) -> bool {
        self.locator.is_of_format_2()
    }

    /// What the name of a player means in an expression.
    pub fn named_player(&self, player: u32) -> Expression {
        match self.is_of_format_2() {
            true => Expression::PlayerUntilGone(PlayerId(player)),
            false => Expression::Player(PlayerId(player)),
        }
    }

    pub fn warn(&self, warning: Problem) {
        self.reader.warnings.borrow_mut().push(warning);
    }

    /// Warns if `word`, which has been read as a keyword, is also one of these `names`.
    pub fn warn_if_named(&self, word: &Word, names: &Names) {
        if let Some(name) = names.as_defined(&word.text) {
            let cause = format!(
                "`{}` is a keyword here, and does not mean the {} `{name}`",
                word.text,
                names.what()
            );
            let fix = format!("if the {} is meant, put the name in quotes", names.what());
            self.warn(Problem::at(&word.place, cause).fix(fix));
        }
    }

    /// What is left, from the next word on. A comment is nothing.
    pub fn rest(&self) -> &'a str {
        let rest = self.text[self.at..].trim_ascii_start();
        if rest.starts_with(|c: char| c.is_ascii_graphic() && c != '#') {
            return rest;
        }
        let mut rest = rest.trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, next_line)| next_line.trim_start());
        }
        rest
    }

    /// What is left, with any space before it.
    pub fn joined(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Whether `symbol` comes next, with no space before it.
    pub fn touches(&self, symbol: &str) -> bool {
        self.joined().starts_with(symbol)
    }

    /// Gives back the `[3]` of the `word` that has just been read, to be read as an index.
    pub fn without_index(&mut self, word: Word) -> Word {
        let Some((stem, _)) = split_index(&word.text) else { return word };
        let index = &word.text[stem.len()..];
        if !self.text[..self.at].ends_with(index) {
            return word;
        }
        self.at -= index.len();
        let place = word.place.part(0..word.place.text().len().saturating_sub(index.len()));
        Word { text: stem.to_owned(), quoted: word.quoted, place }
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
        if let Some(sign) = token.strip_prefix('-')
            && let Some(tail) = self.rest().strip_prefix(DASHES).and_then(|t| t.strip_prefix(sign))
            && !self.starts_with_name()
        {
            self.at = self.text.len() - tail.len();
            return true;
        }
        let Some((head, tail)) = self.rest().split_at_checked(token.len()) else { return false };
        let runs_on = token.ends_with(char::is_alphabetic) && tail.starts_with(is_name_part);
        let found = head.eq_ignore_ascii_case(token) && !runs_on;
        if found {
            self.at = self.text.len() - tail.len();
        }
        found
    }

    fn starts_with_name(&self) -> bool {
        self.rest().split(|c| !is_name_part(c)).next().is_some_and(|word| self.is_name(word))
    }

    fn is_name(&self, text: &str) -> bool {
        self.scenario.names.all().iter().any(|names| names.find(text).is_some())
    }

    /// Whether these symbols or keywords come next.
    pub fn sees(&self, tokens: &[&str]) -> bool {
        let mut ahead = self.clone();
        tokens.iter().all(|token| ahead.eat(token))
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
        Err(self.expected("").fix(match self.sees(&["where"]) {
            true => FOR_A_STRAY_WHERE,
            false => "the line should end here; a name with spaces needs quotes",
        }))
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
        // An apostrophe inside a name, as in 'Miner's Lamp', does not end it.
        let longer = after.split_once(close).filter(|_| after.starts_with(char::is_alphabetic));
        let whole = |(more, after): (&str, &'a str)| {
            (&rest[open.len_utf8()..][..name.len() + close.len_utf8() + more.len()], after)
        };
        let (name, after) =
            longer.map(whole).filter(|(whole, _)| self.is_name(whole)).unwrap_or((name, after));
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

    /// The next word of an expression. A hyphen is a minus unless the whole is a name, like Mary-Jane.
    pub fn name(&mut self, wanted: &str) -> Result<Word, Problem> {
        const LONGEST_JOINED: usize = 200;
        if let Some(word) = self.quoted_word()? {
            return Ok(word);
        }
        let rest = self.rest();
        let end = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let near = &rest[..rest.floor_char_boundary(LONGEST_JOINED)];
        let joined = near.find(|c| !is_name_part(c) && c != '-' && c != '\'').unwrap_or(near.len());
        let is_sign =
            |c: char| DASHES.contains(&c) || FOREIGN_SIGNS.iter().any(|sign| sign.0.starts_with(c));
        let ends_plain = |c: char| !is_name_part(c) || (!c.is_ascii() && is_sign(c));
        let (dashed, plain) = (end(&|c| !is_name_part(c)), end(&ends_plain));
        if dashed == 0 {
            return Err(self.expected(wanted));
        }
        let is_name = |&length: &usize| length > plain && self.is_name(&rest[..length]);
        match [joined, dashed].into_iter().find(is_name).unwrap_or(plain) {
            0 => Err(self.expected(wanted)),
            length => Ok(self.take(length + index_at(&rest[length..]).len())),
        }
    }

    pub fn keyword<K: Keyword>(&mut self, what: &str) -> Result<K, Problem> {
        let word = self.word(&format!("the {what}"))?;
        word.keyword().ok_or_else(|| word.unknown(what, K::words()))
    }

    pub fn player(&mut self) -> Result<PlayerId, Problem> {
        let name = self.word("a player")?;
        self.present_player(&name)
    }

    pub fn present_player(&self, name: &Word) -> Result<PlayerId, Problem> {
        let player = PlayerId(name.among(&self.scenario.names.players)?);
        if self.scenario.history.left.contains(&player) {
            return Err(Problem::at(&name.place, format!("`{}` has left the game", name.text))
                .fix("name another player, or let them `join` again"));
        }
        Ok(player)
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
