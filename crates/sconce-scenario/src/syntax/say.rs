//! The step `say` (M10.1).

use super::cursor::QUOTES;
use super::expression::{Parser, Read};
use super::scope::Home;
use super::step::who;
use crate::{Instruction, Piece, Problem};

pub(super) fn saying(parser: &mut Parser<'_, '_>) -> Read<Instruction> {
    let (start, rest) = (parser.cursor.start(), parser.cursor.rest());
    let Some((open, close)) = QUOTES.into_iter().find(|quotes| rest.starts_with(quotes.0)) else {
        return Err(parser.cursor.expected("a text in quotes, like `\"{self} wins.\"`,"));
    };
    parser.cursor.at = start + open.len_utf8();
    let (mut pieces, mut text) = (Vec::new(), String::new());
    loop {
        let mut coming = parser.cursor.joined().chars();
        let (at, character, next) = (parser.cursor.at, coming.next(), coming.next());
        let Some(character) = character.filter(|&character| character != '\n') else {
            return Err(Problem::at(&parser.cursor.place(start..at), "this quote is never closed")
                .fix(format!("end the text with {close}")));
        };
        parser.cursor.at += character.len_utf8();
        match (character, next) {
            ('{', Some(plain @ '{'))
            | ('}', Some(plain @ '}'))
            | ('\\', Some(plain @ ('"' | '\''))) => {
                parser.cursor.at += 1;
                text.push(plain);
            }
            ('{', _) => {
                let home = std::mem::replace(&mut parser.scope.home, Home::Said);
                let read = parser.any();
                parser.scope.home = home;
                let (value, kind) = read?;
                parser.cursor.require("}")?;
                pieces.extend((!text.is_empty()).then(|| Piece::Text(std::mem::take(&mut text))));
                pieces.push(Piece::Value(value, kind));
            }
            ('}', _) => {
                return Err(Problem::at(
                    &parser.cursor.place(at..at + 1),
                    "this brace closes nothing",
                )
                .fix("to say a brace, write it twice"));
            }
            // An apostrophe inside a word does not end the text.
            ('\'' | '’', Some(letter)) if letter.is_alphabetic() => text.push(character),
            _ if character == close => break,
            _ => text.push(character),
        }
    }
    pieces.extend((!text.is_empty()).then_some(Piece::Text(text)));
    Ok(Instruction::Say { pieces, to: parser.cursor.eat("to").then(|| who(parser)).transpose()? })
}
