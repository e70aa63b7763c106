//! Compiles the steps, formulas and conditions of a scenario into its [`Rulebook`].

use std::cell::RefCell;

use sconce_rules::luck::rule_key;
use sconce_rules::{Keyword, LawId, ProposalId, StatId, limits};

use super::events::{
    ATTACKING, OPENING, names_at, newer_names_at, powers_at, replacement, trigger, verb,
};
use super::routines::check_argument;
use crate::keys::{HostKeys, OrFormula, ParameterKeys, StatTrait, TextOr, UsageKeys, verb_key};
use crate::names::fold;
use crate::place::Text;
use crate::syntax::{
    AMOUNT, Given, Home, Lists, Reader, Scope, TARGET, Warnings, format2, names_of,
};
use crate::{
    CombatFormula, Expression, Formula, Gauge, Goods, Holder, Host, Instruction, ListId, Parameter,
    Problem, Problems, Rulebook, Scenario, Set, Setting, ThingKind, Type, Usable, Verb, slot,
};

/// The traits that add to a stat, or without one to `moves`.
pub(super) type StatTraits = Vec<(Option<StatId>, StatTrait)>;

/// Text that may use any name of the scenario, and so waits until all are defined.
pub(super) enum Uncompiled {
    Host(Host, Box<HostKeys>, StatTraits),
    Usage(Usable, Box<UsageKeys>),
    /// Its `each_period` and its `at_start`.
    Law(LawId, [Option<Vec<Text>>; 2]),
    Proposal(ProposalId, Vec<Text>),
    Setting(Setting, Text),
    Lasts(Text),
}

const COPIES: Given = ("copies", slot::COPIES, Type::Number);
const THIS: Given = ("this", slot::THIS, Type::Copy);

/// Compiles each item, whose path in the file comes with it.
pub(super) fn compile(
    scenario: &mut Scenario,
    mut items: Vec<(String, Uncompiled)>,
    (warnings, lists): (&Warnings, &RefCell<Lists>),
    problems: &mut Problems,
) {
    // Hosts apply in this order (L2.2). The sort is stable, so each kind stays in that of definition.
    items.sort_by_key(|(_, item)| match item {
        Uncompiled::Host(Host::Law(_), ..) => 0,
        Uncompiled::Host(Host::Rooms(_), ..) => 1,
        Uncompiled::Host(Host::Thing(id), ..) => match scenario.thing(*id).kind {
            ThingKind::Status => 2,
            ThingKind::Ability => 3,
            ThingKind::Talisman => 4,
        },
        _ => 5,
    });
    let mut book = std::mem::take(&mut scenario.rulebook);
    for (path, item) in items {
        let reader = Reader { scenario, warnings, lists: Some(lists) };
        let mut compiler = Compiler { reader, book: &mut book, path: &path, problems };
        match item {
            Uncompiled::Host(host, keys, of_stats) => compiler.host(host, *keys, of_stats),
            Uncompiled::Setting(setting, text) => compiler.setting(setting, &text),
            Uncompiled::Lasts(text) => {
                compiler.filed_formula(&fold(&path), "lasts", &text, Scope::own(Home::Timing, &[]))
            }
            Uncompiled::Law(id, [each_period, at_start]) => {
                let lists =
                    [("each_period", each_period), ("at_start", at_start)].map(|(key, steps)| {
                        steps.map(|steps| {
                            compiler.list(key, &steps, Scope::without_self(Home::Steps))
                        })
                    });
                let law = &mut scenario.laws[id.index()];
                [law.each_period, law.at_start] = lists;
            }
            Uncompiled::Proposal(id, steps) => {
                let list = compiler.list("steps", &steps, Scope::without_self(Home::Steps));
                scenario.proposals[id.index()].steps = Some(list);
            }
            Uncompiled::Usage(usable, keys) => {
                let procedure = compiler.usage(usable, *keys);
                match usable {
                    Usable::Thing(id) => scenario.things[id.index()].procedure = Some(procedure),
                    Usable::Ordinance(id) => scenario.ordinances[id.index()].procedure = procedure,
                }
            }
        }
    }
    scenario.rulebook = book;
    scenario.add_footprints();
}

struct Compiler<'a> {
    reader: Reader<'a>,
    book: &'a mut Rulebook,
    path: &'a str,
    problems: &'a mut Problems,
}

impl Compiler<'_> {
    fn steps(&mut self, key: &str, texts: &[Text], mut scope: Scope) -> crate::Steps {
        scope.moment = key.to_owned();
        self.reader.steps(texts, format!("{}.{key}", self.path), scope, self.problems)
    }

    fn list(&mut self, key: &str, texts: &[Text], scope: Scope) -> ListId {
        let steps = self.steps(key, texts, scope);
        self.book.add_list(steps)
    }

    fn formula(&mut self, key: &str, text: &Text, mut scope: Scope, kind: Type) -> Option<Formula> {
        scope.moment = key.to_owned();
        self.problems.note(self.reader.formula(text, scope, kind))
    }

    /// Those of the newer names that the scenario has no meaning for.
    fn unless_defined(&self, names: impl IntoIterator<Item = Given>) -> Vec<Given> {
        names.into_iter().filter(|given| !self.reader.scenario.has_value_named(given.0)).collect()
    }

    fn host(&mut self, host: Host, keys: HostKeys, of_stats: StatTraits) {
        let with_copies = |home, given: &[Given]| Scope::own(home, &[given, &[COPIES]].concat());
        let has_this = matches!(host, Host::Thing(id) if self.reader.scenario.thing(id).each_copy);
        let this = self.unless_defined(has_this.then_some(THIS));
        for (stat, value) in of_stats {
            let formula = match value {
                OrFormula::Fixed(value) => Some(constant(value.0)),
                OrFormula::Formula(text) => {
                    self.formula("traits", &text, with_copies(Home::Trait, &this), Type::Number)
                }
            };
            formula.into_iter().for_each(|formula| self.book.add_stat_trait(stat, host, formula));
        }
        for (which, text) in keys.traits.iter().flat_map(|traits| traits.formulas()) {
            let scope = with_copies(Home::Trait, &this);
            if let Some(formula) = self.formula("traits", text, scope, Type::Number) {
                self.book.add_formula(which, host, formula);
            }
        }
        for (name, condition) in keys.forbid.iter().flat_map(|forbids| &forbids.0) {
            let verbs: Vec<_> = Verb::ALL.iter().map(|&verb| verb_key(verb)).collect();
            let unknown =
                || Problem::unknown(&name.place, "action", &name.text, verbs.iter().map(|v| &**v));
            let Some(verb) = self.problems.note(verb(&name.text).ok_or_else(unknown)) else {
                continue;
            };
            let (key, scope) =
                (format!("forbid.{}", name.text), with_copies(Home::Condition, names_of(verb)));
            if let Some(condition) = self.formula(&key, &condition.0, scope, Type::Flag) {
                self.book.add_forbid(verb, host, condition);
            }
        }
        let on = keys.on.into_iter().flat_map(|hooks| hooks.0).map(|hook| ("on", hook));
        let would = keys.would.into_iter().flat_map(|hooks| hooks.0).map(|hook| ("would", hook));
        for (table, (event, texts)) in on.chain(would) {
            let scenario = self.reader.scenario;
            let found = if table == "on" {
                trigger(scenario, host, &event)
            } else {
                replacement(scenario, &event)
            };
            let Some(hook) = self.problems.note(found) else { continue };
            let newer = self.unless_defined(newer_names_at(hook).iter().copied());
            let mut scope =
                with_copies(Home::Steps, &[&names_at(scenario, hook)[..], &newer, &this].concat());
            scope.powers = powers_at(hook);
            let steps = self.steps(&format!("{table}.{}", event.text), &texts, scope);
            self.book.add_hook(hook, host, steps);
        }
    }

    fn usage(&mut self, usable: Usable, keys: UsageKeys) -> crate::Procedure {
        let mut procedure = self.reader.scenario.procedure(usable).clone();
        let given = [procedure.targets.map(|_| TARGET), procedure.amount.as_ref().map(|_| AMOUNT)];
        let has_this = matches!(usable, Usable::Thing(id) if self.reader.scenario.thing(id).kind == ThingKind::Talisman);
        let this = self.unless_defined(has_this.then_some(THIS));
        let given: Vec<_> = given.into_iter().flatten().chain([COPIES]).chain(this).collect();
        let takes = keys.takes.unwrap_or_default().0;
        if let Some((name, _)) = takes.get(limits::ARGUMENTS) {
            let problem = Problem::past_limit("arguments of one action", limits::ARGUMENTS);
            self.problems.push(
                problem.placed(&name.place).fix("make some of them one argument with `count`"),
            );
            return procedure;
        }
        let count = takes.len();
        let with_arguments = |home, parameters: &[Parameter]| {
            let mut scope = Scope::own(home, &given);
            scope.reserve_arguments(count);
            scope.name_arguments(parameters);
            scope
        };
        for (name, keys) in takes {
            if given.iter().any(|given| given.0 == fold(&name.text) && given.1 <= slot::AMOUNT) {
                let problem =
                    Problem::at(&name.place, format!("this action has a `{}` already", name.text));
                self.problems.push(problem.fix("give the argument another name"));
            }
            let parameter =
                self.parameter(name, keys, with_arguments(Home::Takes, &procedure.takes));
            procedure.takes.push(parameter);
        }
        let parameters = procedure.takes.clone();
        let scope = |home| with_arguments(home, &parameters);
        procedure.steps = keys.steps.map(|steps| self.list("steps", &steps.0, scope(Home::Steps)));
        procedure.failure =
            keys.failure.map(|steps| self.list("failure", &steps.value.0, scope(Home::Steps)));
        procedure.requires = (keys.requires)
            .and_then(|text| self.formula("requires", &text.0, scope(Home::Condition), Type::Flag));
        let is_any = |text: &Text| text.text.trim().eq_ignore_ascii_case("any");
        procedure.is_unlimited =
            keys.uses.as_ref().and_then(OrFormula::formula).is_some_and(is_any)
                && !self.reader.scenario.declares("any");
        let uses = keys.uses.filter(|_| !procedure.is_unlimited);
        if matches!(&uses, Some(OrFormula::Formula(text)) if !text.place.is_of_format_2()) {
            procedure.copies_used_up = self.copies_used_up(usable, procedure.steps);
        }
        procedure.uses = uses.and_then(|uses| match uses {
            OrFormula::Fixed(times) => Some(constant(times.0)),
            OrFormula::Formula(text) => {
                self.formula("uses", &text, Scope::own(Home::Condition, &[COPIES]), Type::Number)
            }
        });
        procedure
    }

    fn parameter(
        &mut self,
        name: Text,
        keys: TextOr<ParameterKeys>,
        mut scope: Scope,
    ) -> Parameter {
        let keys = match keys {
            TextOr::Text(from) => ParameterKeys { from: Some(from), ..ParameterKeys::default() },
            TextOr::Table(keys) => keys,
        };
        self.problems.note(check_argument(&name.text, &name));
        scope.moment = format!("takes.{}", name.text);
        let from = keys.from.ok_or_else(|| {
            Problem::at(&name.place, format!("`{}` is drawn from nothing", name.text))
                .fix("give it a set, like `from = \"here\"`")
        });
        let read = from.and_then(|from| self.reader.set(&from, scope));
        let read = self.problems.note(read);
        let has_count = keys.count.is_some();
        let count =
            keys.count.filter(|count| !count.faulty).and_then(|count| match count.value.0[..] {
                [exact] => Some(exact.0..=exact.0),
                [least, most] if least.0 <= most.0 => Some(least.0..=most.0),
                _ => self.problems.note(Err(Problem::at(
                    &count.place,
                    "`count` must be a number or a range",
                )
                .fix("give the least and the most, like [1, 3]"))),
            });
        let is_faulty = read.is_none() || (has_count && count.is_none());
        let (set, member, bound, slots) =
            read.unwrap_or((Set::List(Vec::new()), Type::Number, None, slot::FIRST_FREE));
        let is_optional = keys.optional == Some(true);
        Parameter { name: name.text, set, slots, member, bound, count, is_optional, is_faulty }
    }

    /// The copy that is `consumed`, and those that the user's own steps always take from them.
    fn copies_used_up(&self, usable: Usable, steps: Option<ListId>) -> u32 {
        let Usable::Thing(used) = usable else { return 0 };
        let steps = steps.iter().flat_map(|&list| &self.book.lists[list].steps);
        let taken =
            steps.filter(|step| step.condition.is_none()).map(|step| match step.instruction {
                Instruction::Take {
                    from: Holder::Player(Expression::Own),
                    goods:
                        Goods::Copies {
                            copies: Expression::Constant(copies),
                            thing: Expression::Constant(thing),
                        },
                    ..
                } if thing == f64::from(used.0) => copies as u32,
                Instruction::Take {
                    from: Holder::Player(Expression::Own),
                    goods: Goods::Copy(Expression::Named(slot::THIS)),
                    ..
                } => 1,
                _ => 0,
            });
        taken.fold(self.reader.scenario.thing(used).consumed.into(), u32::saturating_add)
    }

    fn setting(&mut self, setting: Setting, text: &Text) {
        let scope = match setting {
            Setting::Roll => Scope::own(Home::Combat, &[ATTACKING, OPENING]),
            Setting::Damage => Scope::own(
                Home::Combat,
                &[ATTACKING, OPENING, ("lead", slot::AMOUNT, Type::Number)],
            ),
            Setting::Initiative => Scope::own(Home::Timing, &[]),
            _ => Scope::own(Home::Goal, &[]),
        };
        let key = format!("rules.{}", setting.word());
        self.filed_formula(&key, &key, text, scope);
        if let Some(filed) = self.book.combat.last_mut().filter(|_| text.place.is_of_format_2()) {
            let parts = if setting == Setting::Damage { Gauge::Health.parts() } else { 1 };
            filed.formula.expression = format2::amount(filed.formula.expression.clone(), parts);
        }
    }

    /// Adds a formula to `Rulebook::combat`. Its luck is keyed on `key`.
    fn filed_formula(&mut self, key: &str, moment: &str, text: &Text, mut scope: Scope) {
        scope.set_path(key);
        let formula = self.formula(moment, text, scope, Type::Number).unwrap_or(constant(0));
        let (text, path) = (text.text.clone(), fold(self.path));
        self.book.combat.push(CombatFormula { formula, text, path, key: rule_key(key) });
    }
}

fn constant(value: i64) -> Formula {
    Formula { expression: Expression::Constant(value as f64), slots: slot::FIRST_FREE }
}
