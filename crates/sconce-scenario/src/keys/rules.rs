//! The kinds of value that the rule language adds: formulas, events and stats.

use sconce_rules::Keyword;
use serde_json::{Value as Json, json};

use super::{Keys, OneOrMore, Shape, mismatch};
use crate::document::{Entry, Node, Value};
use crate::place::Text;
use crate::{Gauge, Problem, Problems, Verb};

/// A number, or a formula in quotes.
#[derive(Clone, Debug)]
pub(crate) enum OrFormula<T> {
    Fixed(T),
    Formula(Text),
}

impl<T> OrFormula<T> {
    pub fn fixed(&self) -> Option<T>
    where
        T: Copy,
    {
        if let Self::Fixed(value) = self { Some(*value) } else { None }
    }

    pub fn formula(&self) -> Option<&Text> {
        if let Self::Formula(text) = self { Some(text) } else { None }
    }
}

impl<T: Shape> Shape for OrFormula<T> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        match node.value {
            Value::Text(_) => Text::read(key, node, problems).map(Self::Formula),
            _ => T::read(key, node, problems).map(Self::Fixed),
        }
    }

    fn schema() -> Json {
        json!({ "anyOf": [T::schema(), Text::schema()] })
    }
}

/// An expression in quotes. A number, `true` or `false` may go without them.
#[derive(Clone, Debug)]
pub(crate) struct FormulaText(pub Text);

impl Shape for FormulaText {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let text = match &node.value {
            Value::Text(text) => Ok(text.clone()),
            Value::Whole(_) | Value::Fraction(_) | Value::Flag(_) => Ok(node.to_json().to_string()),
            _ => Err(mismatch(key, node, "one expression, in quotes")),
        };
        Some(Self(Text { text: problems.note(text)?, place: node.place.clone() }))
    }

    fn schema() -> Json {
        json!({ "type": ["string", "number", "boolean"] })
    }
}

/// A value whose kind depends on other keys, and so is read later.
impl Shape for Node {
    fn read(_: &str, node: &Node, _: &mut Problems) -> Option<Self> {
        Some(node.clone())
    }

    fn schema() -> Json {
        let one = json!({ "type": ["integer", "boolean", "string"] });
        json!({ "anyOf": [one, { "type": "array", "items": one }, { "type": "object", "additionalProperties": one }] })
    }
}

/// The keys of a player, a room, a Talisman or some traits that name stats or piles.
#[derive(Clone, Debug, Default)]
pub(crate) struct StatValues(pub Vec<Entry>);

impl Keys for StatValues {
    fn words<'a>() -> std::vec::IntoIter<&'a str> {
        Vec::new().into_iter()
    }

    fn set(&mut self, _: &str, _: &Node, _: &mut Problems) -> bool {
        false
    }

    fn keep(&mut self, entry: &Entry) -> bool {
        self.0.push(entry.clone());
        true
    }

    fn schemas() -> Vec<Json> {
        Vec::new()
    }

    fn other_keys() -> Option<Json> {
        let mut schema = Node::schema();
        schema["description"] = json!("A value for a stat or a pile that the scenario declares.");
        Some(schema)
    }
}

/// An action as a key writes it: `stand_down` for `stand-down`.
pub(crate) fn verb_key(verb: Verb) -> String {
    verb.word().replace('-', "_")
}

impl Shape for Verb {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let Text { text, place } = Text::read(key, node, problems)?;
        let known: Vec<_> = Verb::ALL.iter().map(|&verb| verb_key(verb)).collect();
        let unknown = || Problem::unknown(&place, "action", &text, known.iter().map(|it| &**it));
        problems.note(Verb::from_word(&text.replace('_', "-")).ok_or_else(unknown))
    }

    fn schema() -> Json {
        json!({ "enum": Verb::ALL.iter().map(|&verb| verb_key(verb)).collect::<Vec<_>>() })
    }
}

/// A table of keys, or the text that is its only needed key.
#[derive(Clone, Debug)]
pub(crate) enum TextOr<K> {
    Text(Text),
    Table(K),
}

impl<K: Keys> Shape for TextOr<K> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        match node.value {
            Value::Table(_) => K::read(key, node, problems).map(Self::Table),
            _ => Text::read(key, node, problems).map(Self::Text),
        }
    }

    fn schema() -> Json {
        json!({ "anyOf": [Text::schema(), <K as Shape>::schema()] })
    }
}

/// What a stat has a value for each of: a word, a range, or a list of choices.
#[derive(Clone, Debug)]
pub(crate) enum PerKey {
    Word(Text),
    Choices(Vec<Text>),
}

impl Shape for PerKey {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        match node.value {
            Value::Text(_) => Text::read(key, node, problems).map(Self::Word),
            Value::List(_) => {
                OneOrMore::read(key, node, problems).map(|list| Self::Choices(list.0))
            }
            _ => problems.note(Err(mismatch(key, node, Self::WANTED))),
        }
    }

    fn schema() -> Json {
        OneOrMore::<Text>::schema()
    }
}

impl PerKey {
    pub const WANTED: &str =
        "\"player\", \"room\", \"talisman\", a range like \"1..5\", or a list of choices";
}

/// A condition for each action that is named.
#[derive(Clone, Debug)]
pub(crate) struct Forbids(pub Vec<(Text, FormulaText)>);

impl Shape for Forbids {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let wanted = || {
            mismatch(key, node, "an action and a condition, like `forbid.attack = \"level < 2\"`")
        };
        let entries = problems.note(node.table().ok_or_else(wanted))?.values();
        let read = |Entry { key, node }: &Entry| {
            Some((key.clone(), FormulaText::read(&key.text, node, problems)?))
        };
        Some(Self(entries.filter_map(read).collect()))
    }

    fn schema() -> Json {
        let verbs: Json =
            Verb::ALL.iter().map(|&verb| (verb_key(verb), FormulaText::schema())).collect();
        json!({ "type": "object", "properties": verbs, "additionalProperties": false })
    }
}

/// The events of `on`, beside the actions and `change.FIELD`.
pub(crate) const TRIGGERS: [&str; 18] = [
    "start",
    "attacked",
    "deal_damage",
    "take_damage",
    "die",
    "kill",
    "enter",
    "respawn",
    "fall_asleep",
    "awaken",
    "gain",
    "lose",
    "period_end",
    "expire",
    "period_start",
    "turn_start",
    "turn_end",
    "fight_end",
];

/// The events of `would`, beside `gain.FIELD` and `lose.FIELD`.
pub(crate) const REPLACEMENTS: [&str; 6] =
    ["roll", "deal_damage", "take_damage", "gain_health", "lose_health", "die"];

/// The steps for each event that is named, like `die` or `change.health`.
#[derive(Clone, Debug)]
pub(crate) struct Hooks<const WOULD: bool>(pub Vec<(Text, Vec<Text>)>);

impl<const WOULD: bool> Shape for Hooks<WOULD> {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        let wanted = format!("an event and its steps, like `{key}.take_damage = [\"calm -= 1\"]`");
        let entries = problems.note(node.table().ok_or_else(|| mismatch(key, node, &wanted)))?;
        let mut hooks = Vec::new();
        for Entry { key: event, node } in entries.values() {
            let fields = node.table().into_iter().flat_map(|fields| fields.values());
            let fields = fields.map(|Entry { key, node }| {
                (Text { text: format!("{}.{}", event.text, key.text), ..key.clone() }, node)
            });
            for (name, node) in fields.chain(node.table().is_none().then(|| (event.clone(), node)))
            {
                let steps = OneOrMore::<Text>::read(&name.text, node, problems);
                hooks.extend(steps.map(|steps| (name, steps.0)));
            }
        }
        Some(Self(hooks))
    }

    fn schema() -> Json {
        let steps = OneOrMore::<Text>::schema;
        let gauges: Json = Gauge::words().map(|gauge| (gauge, steps())).collect();
        let by_field =
            json!({ "type": "object", "properties": gauges, "additionalProperties": steps() });
        let (plain, with_fields): (Vec<String>, &[&str]) = match WOULD {
            true => (REPLACEMENTS.map(Into::into).into(), &["gain", "lose"]),
            false => {
                let verbs = Verb::ALL.iter().map(|&verb| verb_key(verb));
                (TRIGGERS.map(Into::into).into_iter().chain(verbs).collect(), &["change"])
            }
        };
        let with_fields = with_fields.iter().map(|&event| (event.to_owned(), by_field.clone()));
        let events: Json =
            plain.into_iter().map(|event| (event, steps())).chain(with_fields).collect();
        json!({ "type": "object", "properties": events, "additionalProperties": false })
    }
}
