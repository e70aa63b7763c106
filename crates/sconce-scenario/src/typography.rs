//! The characters that word processors and phones put in place of plain ones.

use std::borrow::Cow;

/// `text` with plain minus signs, quotes and spaces.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(plain_character).collect() }
}

pub(crate) fn plain_character(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2014}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}' => '-',
        '‘' | '’' | 'ʼ' => '\'',
        '“' | '”' => '"',
        space if space.is_whitespace() && !space.is_ascii() => ' ',
        other => other,
    }
}
