//! Steps that format 1 or 2 stored, as a file of today must write them to leave the dead alone.

use crate::document::{Node, Table, Value, split_outside_quotes};
use crate::{Command, Statement};

/// Rewrites every such step among some keys, and tells whether there was any.
pub(super) fn respell_keys(keys: &mut Table) -> bool {
    keys.values_mut().fold(false, |any, entry| respell_node(&mut entry.node) | any)
}

fn respell_node(node: &mut Node) -> bool {
    match &mut node.value {
        Value::Table(keys) => respell_keys(std::sync::Arc::make_mut(keys)),
        Value::List(nodes) => nodes.iter_mut().fold(false, |any, node| respell_node(node) | any),
        Value::Text(text) if node.place.is_of_format_2() => {
            respelt(text).map(|new| *text = new).is_some()
        }
        _ => false,
    }
}

impl Statement {
    /// Its text, as a file of today must write it.
    pub fn text_of_today(&self) -> String {
        let respelt = match &self.command {
            Command::Do(_) if self.place.is_of_format_2() => {
                respelt(&self.text["do".len()..]).map(|step| format!("do{step}"))
            }
            Command::Amend(amendment) => {
                let mut patch = amendment.patch.clone();
                respell_keys(&mut patch.0).then(|| format!("amend {}", patch.to_keys()))
            }
            _ => None,
        };
        respelt.unwrap_or_else(|| self.text.clone())
    }
}

/// The step with its amount made 0 for the dead, if it adds to a gauge that they now feel. A
/// condition would not do, since the dice of the amount were rolled all the same.
fn respelt(step: &str) -> Option<String> {
    let step = &step[split_outside_quotes(step, '#').remove(0)];
    let parts = split_outside_quotes(step, '=');
    let sign =
        parts[..parts.len() - 1].iter().find(|part| step[..part.end].ends_with(['+', '-']))?.end;
    let (head, rest) = step.split_at(sign + 1);
    let place = &step[split_outside_quotes(&step[..sign - 1], ':').pop()?];
    let (whose, field) = place.rsplit_once('.').unwrap_or(("self", place));
    ["calm", "alertness", "points", "macks"]
        .iter()
        .find(|it| it.eq_ignore_ascii_case(field.trim()))?;
    let (amount, condition) = rest.split_at(start_of_condition(rest).unwrap_or(rest.len()));
    let step = format!("{head} if({}.alive, 1, 0) * ({}) {condition}", whose.trim(), amount.trim());
    Some(step.trim_end().to_owned())
}

/// A step's own `if` follows a whole operand, where the function `if` follows a sign or a keyword.
fn start_of_condition(text: &str) -> Option<usize> {
    let words =
        Vec::from_iter(split_outside_quotes(text, ' ').into_iter().filter(|it| !it.is_empty()));
    let is_condition = |[before, word]: &&[std::ops::Range<usize>; 2]| {
        let [before, word] = [before, word].map(|span| text[span.clone()].to_lowercase());
        (word == "if" || word.starts_with("if("))
            && !before.ends_with(|last| "+-*/%=<>,(".contains(last))
            && !["and", "or", "not", "where", "of", "by"].contains(&before.as_str())
    };
    words.array_windows().find(is_condition).map(|[_, word]| word.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_amount_of_a_gauge_other_than_health_is_changed() {
        for (old, new) in [
            ("points += 1d6 # luck", Some("points += if(self.alive, 1, 0) * (1d6)")),
            (
                "for each p in here where p.level >= 1: p.calm -= 1 + if(a, 1, 2) if a or b",
                Some(
                    "for each p in here where p.level >= 1: p.calm -= if(p.alive, 1, 0) * (1 + if(a, 1, 2)) if a or b",
                ),
            ),
            ("'St. John'.macks+=2", Some("'St. John'.macks+= if('St. John'.alive, 1, 0) * (2)")),
            ("health += 1", None),
            ("points = 1", None),
        ] {
            assert_eq!(respelt(old).as_deref(), new);
        }
    }
}
