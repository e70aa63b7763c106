//! What Tab offers.

use std::sync::Arc;

use sconce_report::Wording;
use sconce_rules::{Attribute, Keyword, PlayerId, Refusal};
use sconce_scenario::{
    Field, Gauge, Names, Scenario, Verb, printable, quoted, step_words, toml_key,
};

use super::word::Word;

/// A roster can bring millions of names.
const MOST_OFFERED: usize = 200;
const OPENINGS: [&str; 13] = [
    "set", "adjust", "transfer", "next", "settle", "dice", "lot", "expect", "do", "join", "leave",
    "amend", "answer",
];

/// The words and names of a game.
pub struct Vocabulary(pub Arc<Scenario>);

/// The finished words of a line, in lower case, and where the unfinished one starts. A word keeps
/// the `.` or the `=` that ends it. Of a `what if`, only the last statement counts.
fn split(line: &str) -> (Vec<String>, usize) {
    let (mut words, mut start, mut in_quotes) = (Vec::new(), 0, false);
    for (at, character) in line.char_indices() {
        in_quotes ^= character == '"';
        let assigns = character == '=' && !line[at..].starts_with("=>");
        if !in_quotes && (character.is_whitespace() || "(),.;".contains(character) || assigns) {
            let end = if character == '.' || assigns { at + 1 } else { at };
            words.extend((start < end).then(|| line[start..end].to_lowercase()));
            start = at + character.len_utf8();
            if character == ';' || words == ["what", "if"] {
                words = vec![SUPPOSED.to_owned()];
            }
        }
    }
    (words, start)
}

/// Stands for all of a `what if` that comes before its last statement.
const SUPPOSED: &str = "what if";

/// A finished word gets its space, as in a shell. Elsewhere a `.`, a `(` or a `=` may be next.
fn after_a_word(line: &str, cursor: usize) -> &'static str {
    let words = split(line).0;
    let first = words.iter().find(|word| *word != SUPPOSED).map_or("", String::as_str);
    let is_open = ["expect", "measure", "do", "amend", "join"].contains(&first);
    if cursor == line.len() && !is_open { " " } else { "" }
}

/// Keywords, and kinds of name.
type Expected<'a> = (Vec<&'static str>, Vec<&'a Names>);

impl Vocabulary {
    /// What may follow some words.
    fn expected(&self, words: &[&str]) -> Expected<'_> {
        let names = &self.0.names;
        let players = vec![&names.players];
        match words {
            [] => (Word::words().chain(OPENINGS).collect(), players),
            [SUPPOSED] => (OPENINGS.into_iter().chain(["measure", "trials"]).collect(), players),
            [SUPPOSED, words @ ..] => self.expected(words),
            [.., "=>"] => (vec!["refused"], vec![]),
            [.., "=>", "refused"] => (Refusal::words().collect(), vec![]),
            ["do"] => (
                step_words().collect(),
                vec![&names.players, &names.rooms, &names.stats, &names.procedures],
            ),
            ["expect" | "measure" | "do", ..] | ["next", "until", ..] => self.in_expression(words),
            ["amend", ..] | ["join", .., _] if words[words.len() - 1].ends_with('=') => {
                self.values_of(words[words.len() - 1].trim_end_matches('='))
            }
            ["join"] | ["try" | "orders" | "amend", ..] => (vec![], vec![]),
            ["join", ..] => {
                (Scenario::keys_under(&["defaults"]), vec![&names.stats, &names.things])
            }
            ["next"] => (vec!["until", "turn"], vec![]),
            ["answer", _] => (vec!["perform", "pass"], vec![]),
            ["answer", _, _, ..] => self.expected(&words[1..]),
            ["report"] => (vec!["for"], vec![]),
            [_, "use" | "perform", .., last] if last.ends_with('=') => self.in_expression(words),
            ["what"] => (vec!["if"], vec![]),
            ["rules"] => (
                vec!["settings", "laws", "formulas", "procedures", "piles"],
                vec![
                    &names.piles,
                    &names.formulas,
                    &names.procedures,
                    &names.laws,
                    &names.stats,
                    &names.things,
                    &names.ordinances,
                    &names.proposals,
                ],
            ),
            ["set", _] => (
                Gauge::words().chain(Attribute::words()).chain(["level", "room"]).collect(),
                vec![&names.stats],
            ),
            ["adjust", _] => (Gauge::words().collect(), vec![]),
            ["set", _, field] => self.values_of(field),
            ["room"] | [_, "move"] => (vec![], vec![&names.rooms]),
            ["transfer", _] | [_, "use" | "buy" | "create"] => (vec![], vec![&names.things]),
            ["transfer", _, _] => (vec!["none"], players),
            [_, "perform"] => (vec![], vec![&names.ordinances]),
            [_, "vote"] => (vec![], vec![&names.proposals]),
            [_, "vote", _] => (vec!["for", "against"], vec![]),
            [_, "use" | "perform", _] => (vec!["on", "with"], vec![]),
            [_, "use" | "perform", _, "on", _] => (vec!["with"], vec![]),
            [first] if !OPENINGS.contains(first) && Word::from_word(first).is_none() => {
                (Verb::words().collect(), vec![])
            }
            _ => (vec![], players),
        }
    }

    fn in_expression(&self, words: &[&str]) -> Expected<'_> {
        let names = &self.0.names;
        match words[words.len() - 1] {
            "rules." => (Scenario::keys_under(&["rules"]), vec![]),
            owner if owner.ends_with('.') => (
                Field::words().chain(["owns", "remaining", "won", "things"]).collect(),
                vec![&names.stats, &names.piles, &names.formulas, &names.procedures],
            ),
            "owns" | "remaining" => (vec![], vec![&names.things]),
            "passed" => (vec![], vec![&names.proposals]),
            "in_force" => (vec![], vec![&names.laws]),
            _ => {
                let things =
                    [&names.ordinances, &names.things, &names.stats, &names.piles, &names.formulas];
                (
                    vec!["in_force"],
                    [&names.players, &names.rooms].into_iter().chain(things).collect(),
                )
            }
        }
    }

    /// The words that a field or a key can be set to.
    fn values_of(&self, key: &str) -> Expected<'_> {
        let (scenario, names) = (&self.0, &self.0.names);
        let stat = names.stats.exactly(key).map(|stat| scenario.stat(sconce_rules::StatId(stat)));
        match (key, stat) {
            ("room" | "respawn_room", _) => (vec![], vec![&names.rooms]),
            ("policy", _) => (vec![], vec![&names.policies]),
            (_, Some(stat)) => (vec![], Vec::from_iter(scenario.names_of(stat.kind))),
            _ => (vec![], vec![]),
        }
    }

    /// The keys and the names that may come next in the path that ends an `amend`.
    fn in_path(&self, words: &[&str]) -> Vec<String> {
        let parts = words.iter().rev().map_while(|word| word.strip_suffix('.'));
        let mut path: Vec<_> = parts.map(|part| part.trim_matches('"')).collect();
        path.reverse();
        let keys = Scenario::keys_under(&path).into_iter().map(str::to_owned);
        match path[..] {
            [] if words.len() == 1 => keys.chain(["from".to_owned()]).collect(),
            [table] if !["rules", "defaults"].contains(&table) => {
                self.0.definitions(table).map(|it| toml_key(&it.name)).collect()
            }
            _ => keys.collect(),
        }
    }

    fn arguments_of(&self, name: &str) -> Vec<String> {
        let (scenario, name) = (&self.0, name.trim_matches('"'));
        let usables = scenario.usables();
        let named = usables.filter(|&it| Wording(scenario).usable(it).to_lowercase() == name);
        named.flat_map(|it| &scenario.procedure(it).takes).map(|it| it.name.clone()).collect()
    }

    fn offers(&self, line: &str) -> (usize, Vec<String>) {
        let (words, start) = split(line);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let typed = line[start..].trim_start_matches('"').to_lowercase();
        let (keywords, kinds) = self.expected(&words);
        let keys = match words.strip_prefix(&[SUPPOSED]).unwrap_or(&words) {
            ["amend", "from", ..] => Vec::new(),
            [.., last] if last.ends_with('=') => Vec::new(),
            ["answer", _, "perform", name, "with", ..]
            | [_, "use" | "perform", name, "with", ..] => self.arguments_of(name),
            words @ ["amend", ..] => self.in_path(words),
            _ => Vec::new(),
        };
        let keywords = keywords.into_iter().map(str::to_owned).chain(keys);
        let keywords =
            keywords.filter(|it| it.trim_start_matches('"').to_lowercase().starts_with(&typed));
        let (players, left) = (&self.0.names.players, &self.0.history.left);
        let is_gone =
            |name: &str| players.exactly(name).is_some_and(|id| left.contains(&PlayerId(id)));
        let names = kinds.into_iter().flat_map(|names| names.starting_with(&typed));
        let names = names.filter(|name| printable(name) == *name && !is_gone(name));
        let names = names.map(|name| quoted(&name).into_owned());
        (start, keywords.chain(names).take(MOST_OFFERED).collect())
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
            rooms = { "Upper Hallway" = {}, Attic = {} }
            stats = { rage = {}, team.choices = ["red", "blue"] }
            statuses.Poisoned = {}
            piles.deck = {}
            ordinances.Bid = { anywhere = true, takes.sum = "1..3" }
            laws."No fire".forbid.attack = true"#;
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
        assert_eq!(
            completed("a"),
            ["actions", "adjust", "amend", "answer", "Alice", "\"Al Capone\""]
        );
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

    #[test]
    fn so_are_the_words_that_change_a_game() {
        for (typed, rest) in [
            ("jo", "in"),
            ("leave Ali", "ce"),
            ("join Di str", "ength"),
            ("join Di level=1, ra", "ge"),
            ("join Di room=Att", "ic"),
            ("set Alice te", "am"),
            ("set Alice team bl", "ue"),
            ("do gi", "ve"),
            ("do give Alice Poi", "soned"),
            ("do Alice.ra", "ge"),
            ("amend tal", "ismans"),
            ("amend rules.dice=2, rules.open", "ing_bonus"),
            ("amend laws.\"No", " fire\""),
            ("amend laws.\"No fire\".in_", "force"),
            ("amend statuses.Poisoned.traits.sk", "ill"),
            ("expect in_force(\"No", " fire\""),
            ("rules \"No", " fire\""),
            ("next t", "urn"),
            ("answer Alice pa", "ss"),
            ("answer Alice perform Bid with su", "m"),
            ("expect Alice.dec", "k"),
            ("room Att", "ic"),
            ("what if Alice att", "ack"),
            ("what if next 3; amend rules.dic", "e"),
            ("Alice attack Alice => refused bad", "-target"),
        ] {
            assert_eq!(completed(typed), [format!("{typed}{rest}")]);
        }
    }
}
