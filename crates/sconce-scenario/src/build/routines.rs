//! The definitions of formulas and procedures. Their texts are read wherever they are used (M2).

use std::sync::Arc;

use sconce_rules::Keyword;

use super::stats::check_name;
use super::{Builder, define_each};
use crate::keys::{FormulaText, Named, OneOrMore};
use crate::names::fold;
use crate::place::Text;
use crate::syntax::{FUNCTIONS, RESERVED, Routine};
use crate::{Field, Owner, Problem};

impl Builder {
    pub(super) fn routines(
        &mut self,
        formulas: Named<FormulaText>,
        procedures: Named<OneOrMore<Text>>,
    ) {
        let formulas = formulas.0.into_iter().map(|(key, text)| (key, vec![text.0]));
        self.scenario.formulas = self.define_routines(formulas, true);
        let procedures = procedures.0.into_iter().map(|(key, steps)| (key, steps.0));
        self.scenario.procedures = self.define_routines(procedures, false);
    }

    fn define_routines(
        &mut self,
        entries: impl Iterator<Item = (Text, Vec<Text>)>,
        are_formulas: bool,
    ) -> Arc<[Routine]> {
        let routines = entries.filter_map(|(key, body)| {
            let (name, parameters) = self.problems.note(heading(&key))?;
            let routine = Routine { name, parameters, body };
            self.problems.note(self.check_routine(&routine, are_formulas))?;
            Some((routine.name.clone(), routine))
        });
        let routines = Named(routines.collect());
        let names = &mut self.scenario.names;
        let names = if are_formulas { &mut names.formulas } else { &mut names.procedures };
        define_each(routines, names, &mut self.problems)
            .into_iter()
            .map(|defined| defined.1)
            .collect()
    }

    fn check_routine(
        &self,
        Routine { name, parameters, .. }: &Routine,
        is_formula: bool,
    ) -> Result<(), Problem> {
        let (what, folded) = (if is_formula { "formula" } else { "procedure" }, fold(&name.text));
        let names = &self.scenario.names;
        let rivals =
            if is_formula { &[&names.stats, &names.piles][..] } else { &[&names.formulas] };
        let is_function = FUNCTIONS.contains(&&*folded) && (!is_formula || !parameters.is_empty());
        let cause = match rivals.iter().find(|names| names.find(&name.text).is_some()) {
            Some(names) => format!("`{}` is a {} already", name.text, names.what()),
            None if is_function => format!("`{}` is a function of the language", name.text),
            None if is_formula || Field::from_word(&folded).is_none() => {
                return check_name(name, Owner::Game, what);
            }
            None => return Ok(()),
        };
        Err(Problem::at(&name.place, cause).fix(format!("give the {what} another name")))
    }
}

/// Whether a `word` can be bound, as an argument is.
pub(super) fn check_argument(word: &str, key: &Text) -> Result<(), Problem> {
    let is_plain = word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_plain || RESERVED.contains(&&*fold(word)) {
        return Err(Problem::at(&key.place, format!("`{word}` cannot name an argument"))
            .fix("choose a plain word that the language does not use"));
    }
    Ok(())
}

/// The name and the arguments in a key like `pay(payee, price)`.
fn heading(key: &Text) -> Result<(Text, Vec<String>), Problem> {
    let (name, rest) = key.text.split_once('(').unwrap_or((&key.text, ")"));
    let inner = rest.trim_end().strip_suffix(')').ok_or_else(|| {
        Problem::at(&key.place, "the arguments must end with `)`")
            .fix("write the key like \"pay(payee, price)\"")
    })?;
    let mut parameters: Vec<String> = Vec::new();
    for word in inner.split(',').map(str::trim).filter(|_| !inner.trim().is_empty()) {
        check_argument(word, key)?;
        if parameters.iter().any(|earlier| fold(earlier) == fold(word)) {
            return Err(Problem::at(&key.place, format!("two arguments are called `{word}`"))
                .fix("rename one"));
        }
        parameters.push(word.to_owned());
    }
    Ok((Text { text: name.trim().to_owned(), place: key.place.clone() }, parameters))
}
