//! What Tab offers.

use std::sync::Arc;

use sconce_rules::{Attribute, Keyword, Refusal};
use sconce_scenario::{Field, Gauge, Names, Scenario, printable, quoted, statement_words};

use super::word::Word;

/// A roster can bring millions of names.
const MOST_OFFERED: usize = 200;
const OPENINGS: [&str; 7] = ["set", "adjust", "transfer", "next", "settle", "dice", "expect"];
const JOINTS: [&str; 5] = ["on", "for", "against", "none", "refused"];

/// The words and names of a game.
pub struct Vocabulary(pub Arc<Scenario>);

/// The finished words of a line, in lower case, and where the unfinished one starts.
fn split(line: &str) -> (Vec<String>, usize) {
    let (mut words, mut start, mut in_quotes) = (Vec::new(), 0, false);
    for (at, character) in line.char_indices() {
        in_quotes ^= character == '"';
        if !in_quotes && (character.is_whitespace() || "(),.".contains(character)) {
            let end = if character == '.' { at + 1 } else { at };
            words.extend((start < end).then(|| line[start..end].to_lowercase()));
            start = at + character.len_utf8();
        }
    }
    (words, start)
}

/// A finished word gets its space, as in a shell. In an expression a `.` or a `(` may be next.
fn after_a_word(line: &str, cursor: usize) -> &'static str {
    let is_expression = split(line).0.first().is_some_and(|first| first == "expect");
    if cursor == line.len() && !is_expression { " " } else { "" }
}

impl Vocabulary {
    /// The keywords and the kinds of name that may follow some words.
    fn expected(&self, words: &[&str]) -> (Vec<&'static str>, Vec<&Names>) {
        let names = &self.0.names;
        let players = vec![&names.players];
        match words {
            [] => (Word::words().chain(OPENINGS).collect(), players),
            [.., owner] if owner.ends_with('.') => {
                (Field::words().chain(["owns"]).collect(), vec![])
            }
            [.., "=>"] => (vec!["refused"], vec![]),
            [.., "=>", "refused"] => (Refusal::words().collect(), vec![]),
            ["set", _] => (
                Gauge::words().chain(Attribute::words()).chain(["level", "room"]).collect(),
                vec![],
            ),
            ["adjust", _] => (Gauge::words().collect(), vec![]),
            ["set", _, "room"] | [_, "move"] => (vec![], vec![&names.rooms]),
            ["transfer", _] | [_, "use" | "buy" | "create"] | ["expect", .., "owns"] => {
                (vec![], vec![&names.things])
            }
            ["transfer", _, _] => (vec!["none"], players),
            [_, "perform"] => (vec![], vec![&names.ordinances]),
            [_, "vote"] | ["expect", .., "passed"] => (vec![], vec![&names.proposals]),
            [_, "vote", _] => (vec!["for", "against"], vec![]),
            [_, "use" | "perform", _] => (vec!["on"], vec![]),
            ["expect", _, ..] => (vec![], vec![&names.players, &names.rooms, &names.ordinances]),
            [first] if !OPENINGS.contains(first) && Word::from_word(first).is_none() => {
                let is_verb = |word: &&str| !OPENINGS.contains(word) && !JOINTS.contains(word);
                (statement_words().filter(is_verb).collect(), vec![])
            }
            _ => (vec![], players),
        }
    }

    fn offers(&self, line: &str) -> (usize, Vec<String>) {
        let (words, start) = split(line);
        let typed = line[start..].trim_start_matches('"').to_lowercase();
        let (keywords, kinds) =
            self.expected(&words.iter().map(String::as_str).collect::<Vec<_>>());
        let keywords = keywords.into_iter().filter(|keyword| keyword.starts_with(&typed));
        let names = kinds.into_iter().flat_map(|names| names.starting_with(&typed));
        let names = names.filter(|name| printable(name) == *name);
        let names = names.map(|name| quoted(&name).into_owned());
        (start, keywords.map(str::to_owned).chain(names).take(MOST_OFFERED).collect())
    }

    /// Where the word at the `cursor` starts, and what it may become.
    pub fn complete(&self, line: &str, cursor: usize) -> (usize, Vec<String>) {
        let (start, mut offers) = self.offers(&line[..cursor]);
        if let [only] = &mut offers[..] {
            only.push_str(after_a_word(line, cursor));
        }
        (start, offers)
    }
}

#[cfg(test)]
mod tests {
    use sconce_scenario::Draft;

    use super::*;

    fn completed(line: &str) -> Vec<String> {
        let house = r#"players = { Alice = {}, "Al Capone" = {}, "Al\u001b" = {}, Guards.count = 11 }
            rooms = { "Upper Hallway" = {}, Attic = {} }"#;
        let scenario = Draft::from_text("house", house, &[]).unwrap().check().unwrap();
        let (start, offers) = Vocabulary(Arc::new(scenario)).offers(line);
        offers.iter().map(|offer| format!("{}{offer}", &line[..start])).collect()
    }

    #[test]
    fn a_space_follows_the_last_word_of_a_line_outside_an_expression() {
        assert_eq!(after_a_word("Alice att", 9), " ");
        assert_eq!(after_a_word("Alice att Bob", 9), "");
        assert_eq!(after_a_word("expect Ali", 10), "");
    }

    #[test]
    fn each_word_is_completed_from_what_can_stand_there() {
        assert_eq!(completed("a"), ["adjust", "Alice", "\"Al Capone\""]);
        assert_eq!(completed("und"), ["undo"]);
        assert_eq!(completed("Alice a"), ["Alice attack"]);
        assert_eq!(completed("Alice move a"), ["Alice move Attic"]);
        assert_eq!(
            completed("Alice attack guards[1"),
            ["Alice attack Guards[1]", "Alice attack Guards[10]", "Alice attack Guards[11]"]
        );
        assert_eq!(
            completed("\"Al Capone\" move \"upper h"),
            ["\"Al Capone\" move \"Upper Hallway\""]
        );
        assert_eq!(completed("set Alice he"), ["set Alice health"]);
        assert_eq!(completed("expect Alice.in"), ["expect Alice.in_combat"]);
        assert_eq!(completed("odds Alice ali"), ["odds Alice Alice"]);
    }
}
