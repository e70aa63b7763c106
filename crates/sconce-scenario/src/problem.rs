//! Errors that name the place, the cause and the fix.

use std::borrow::Cow;
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use sconce_rules::grouped;

use crate::Place;

/// A longer line is neither shown nor searched for a hint.
pub(crate) const LONGEST_LINE: usize = 4_000;

/// One thing wrong with the input.
#[derive(Clone, Debug)]
pub struct Problem {
    pub cause: String,
    pub fix: Option<String>,
    pub place: Option<Place>,
}

impl Problem {
    pub fn new(cause: impl Into<String>) -> Self {
        // A cause may quote its input, which may be megabytes long.
        Self { cause: cut(&cause.into(), LONGEST_LINE).into_owned(), fix: None, place: None }
    }

    pub fn at(place: &Place, cause: impl Into<String>) -> Self {
        Self { place: Some(place.clone()), ..Self::new(cause) }
    }

    #[must_use]
    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    /// `word` is not one of the `known` names of `what`.
    pub fn unknown<'a>(
        place: &Place,
        what: &str,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::at(place, format!("unknown {what} `{}`", brief(word))).fix(suggestion(word, known))
    }

    /// There are more `what` than `limit`.
    pub fn past_limit(what: &str, limit: impl fmt::Display) -> Self {
        Self::new(format!("too many {what}: the limit is {}", grouped(limit)))
    }

    #[must_use]
    pub fn placed(self, place: &Place) -> Self {
        Self { place: Some(place.clone()), ..self }
    }
}

/// Names the nearest of the `known` names, and all of them if none is near.
fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    // Bounded, since a roster can bring millions of names.
    let known: Vec<&str> = known.into_iter().take(5_000).collect();
    let lowered = brief(word).to_lowercase();
    let first_word_is =
        |name: &str| name.split_once(' ').is_some_and(|(first, _)| first.to_lowercase() == lowered);
    if let Some(name) = known.iter().find(|name| first_word_is(name)) {
        return format!("did you mean `{name}`? In a script, a name with spaces needs quotes");
    }
    match nearest(word, &known) {
        None => "none is defined: define it first".to_owned(),
        Some((name, true)) => format!("did you mean `{name}`?"),
        Some((name, false)) if known.len() > 32 => format!("the nearest is `{name}`"),
        Some(_) => format!("use one of `{}`", known.join("`, `")),
    }
}

/// The name that is most like `word`, and whether it is near enough to have been meant.
pub(crate) fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<(&'a str, bool)> {
    let word = brief(word).to_lowercase();
    let likeness = |name: &str| {
        let name = brief(name).to_lowercase();
        strsim::normalized_damerau_levenshtein(&word, &name) + strsim::jaro_winkler(&word, &name)
    };
    let scored = likeliest(&word, known).into_iter().rev().map(|name| (likeness(name), name));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(score, name)| (name, score >= 1.2))
}

/// Those few of many names that share most of their two ends with `word`. To measure the likeness
/// of them all, for each of many errors, would take long.
fn likeliest<'a>(word: &str, known: &[&'a str]) -> Vec<&'a str> {
    const FEW: usize = 40;
    let unshared = |name: &&str| {
        let (one, other) = (word.as_bytes(), name.as_bytes());
        let is_alike = |(one, other): &(&u8, &u8)| one.eq_ignore_ascii_case(other);
        let start = one.iter().zip(other).take_while(is_alike).count();
        let end =
            one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(is_alike).count();
        one.len().max(other.len()) - start - end
    };
    let mut ranked: Vec<_> = known.iter().map(unshared).zip(0..).collect();
    if ranked.len() > FEW {
        ranked.select_nth_unstable(FEW);
        ranked.truncate(FEW);
        ranked.sort_unstable_by_key(|&(_, at)| at);
    }
    ranked.into_iter().map(|(_, at): (_, usize)| known[at]).collect()
}

/// The start of a text that may be megabytes long.
pub(crate) fn brief(text: &str) -> Cow<'_, str> {
    cut(text, 80)
}

fn cut(text: &str, characters: usize) -> Cow<'_, str> {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

pub(crate) fn steers_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with every character that could steer a terminal spelt as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        if steers_terminal(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.shown(Level::ERROR))
    }
}

impl Problem {
    pub fn as_warning(&self) -> String {
        self.shown(Level::WARNING)
    }

    fn shown(&self, level: Level) -> String {
        let mut group = Group::with_title(level.primary_title(printable(&self.cause)));
        if let Some(place) = &self.place {
            let (line, name) = (place.line_span(), printable(&place.source.name));
            group = if line.len() > LONGEST_LINE {
                group.element(Origin::path(name).line(place.line()).char_column(place.column()))
            } else {
                let shown = |end: usize| {
                    let unsafe_to_show = |c: char| c != '\t' && steers_terminal(c);
                    place.source.text[line.start..end].replace(unsafe_to_show, "\u{fffd}")
                };
                let span = shown(place.span.start).len()..shown(place.span.end.min(line.end)).len();
                let snippet = Snippet::source(shown(line.end)).line_start(place.line()).path(name);
                group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
            };
        }
        if let Some(fix) = &self.fix {
            group = group.element(Level::HELP.message(printable(fix)));
        }
        Renderer::plain().render(&[group])
    }
}

/// Everything wrong with the input. The error type of all of Sconce.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    list: Vec<Problem>,
}

impl Problems {
    /// Readers stop looking once they have found this many.
    pub(crate) const MOST: usize = 1_000;

    /// A problem with an empty cause stands for one that has been reported already, and is dropped.
    pub fn push(&mut self, problem: Problem) {
        if !self.is_full() && !problem.cause.is_empty() {
            self.list.push(problem);
        }
    }

    pub fn append(&mut self, others: Problems) {
        others.list.into_iter().for_each(|problem| self.push(problem));
    }

    /// Keeps the error, if that is what `result` is.
    pub fn note<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.push(problem)).ok()
    }

    pub fn is_full(&self) -> bool {
        self.list.len() >= Self::MOST
    }

    pub fn as_slice(&self) -> &[Problem] {
        &self.list
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [Problem] {
        &mut self.list
    }

    /// `value` if nothing is wrong; otherwise the problems, in the order of their files.
    pub fn or<T>(mut self, value: T) -> Result<T, Problems> {
        if self.list.is_empty() {
            return Ok(value);
        }
        let position = |problem: &Problem| {
            problem.place.as_ref().map(|place| (place.source.name.clone(), place.span.start))
        };
        self.list.sort_by_cached_key(position);
        self.list.dedup_by(|a, b| a.cause == b.cause && position(a) == position(b));
        Err(self)
    }
}

impl From<sconce_store::Error> for Problem {
    fn from(error: sconce_store::Error) -> Self {
        Self::new(error.to_string()).fix(error.fix())
    }
}

impl From<sconce_store::Error> for Problems {
    fn from(error: sconce_store::Error) -> Self {
        Problem::from(error).into()
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self { list: vec![problem] }
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, problem) in self.list.iter().enumerate() {
            write!(out, "{}{problem}", if at == 0 { "" } else { "\n\n" })?;
        }
        if self.is_full() {
            write!(out, "\n\nStopped looking after {} errors.", grouped(Self::MOST))?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}
