//! Compiles the steps, formulas and conditions of a scenario into its [`Rulebook`].

use sconce_rules::luck::rule_key;
use sconce_rules::{Keyword, LawId, ProposalId, StatId};

use crate::keys::{HostKeys, OrFormula, REPLACEMENTS, TRIGGERS, UsageKeys, verb_key};
use crate::names::fold;
use crate::place::Text;
use crate::syntax::{
    AMOUNT, Given, Home, Powers, Reader, Scope, TARGET, Warnings, format2, names_of,
};
use crate::{
    CombatFormula, Expression, Formula, Gauge, Goods, Holder, Hook, Host, Instruction, ListId,
    Owner, Problem, Problems, Rulebook, Scenario, Setting, ThingKind, Type, Usable, Verb, Watched,
    slot,
};

/// Text that may use any name of the scenario, and so waits until all are defined.
pub(super) enum Uncompiled {
    Host(Host, Box<HostKeys>),
    Usage(Usable, Box<UsageKeys>),
    Law(LawId, Vec<Text>),
    Proposal(ProposalId, Vec<Text>),
    Combat(Setting, Text),
}

const COPIES: Given = ("copies", slot::COPIES, Type::Number);
const ATTACKING: Given = ("attacking", slot::FLAG, Type::Flag);
const OPENING: Given = ("opening", slot::DETAIL, Type::Flag);

/// Compiles each item, whose path in the file comes with it.
pub(super) fn compile(
    scenario: &mut Scenario,
    mut items: Vec<(String, Uncompiled)>,
    warnings: &Warnings,
    problems: &mut Problems,
) {
    // Hosts apply in this order (L2.2). The sort is stable, so each kind stays in that of definition.
    items.sort_by_key(|(_, item)| match item {
        Uncompiled::Host(Host::Law(_), _) => 0,
        Uncompiled::Host(Host::Rooms(_), _) => 1,
        Uncompiled::Host(Host::Thing(id), _) => match scenario.thing(*id).kind {
            ThingKind::Status => 2,
            ThingKind::Ability => 3,
            ThingKind::Talisman => 4,
        },
        _ => 5,
    });
    let mut book = Rulebook::default();
    for (path, item) in items {
        let reader = Reader { scenario, warnings };
        let mut compiler = Compiler { reader, book: &mut book, path: &path, problems };
        match item {
            Uncompiled::Host(host, keys) => compiler.host(host, *keys),
            Uncompiled::Combat(setting, text) => compiler.combat(setting, &text),
            Uncompiled::Law(id, steps) => {
                let list = compiler.list("each_period", &steps, Scope::without_self(Home::Steps));
                scenario.laws[id.index()].each_period = Some(list);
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

    fn host(&mut self, host: Host, keys: HostKeys) {
        let with_copies = |home, given: &[Given]| Scope::own(home, &[given, &[COPIES]].concat());
        for (which, text) in keys.traits.iter().flat_map(|traits| traits.formulas()) {
            let scope = with_copies(Home::Trait, &[]);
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
            let mut scope = with_copies(Home::Steps, &names_at(scenario, hook));
            scope.powers = powers_at(hook);
            let steps = self.steps(&format!("{table}.{}", event.text), &texts, scope);
            self.book.add_hook(hook, host, steps);
        }
    }

    fn usage(&mut self, usable: Usable, keys: UsageKeys) -> crate::Procedure {
        let mut procedure = self.reader.scenario.procedure(usable).clone();
        let given = [procedure.targets.map(|_| TARGET), procedure.amount.as_ref().map(|_| AMOUNT)];
        let given: Vec<_> = given.into_iter().flatten().chain([COPIES]).collect();
        let scope = |home| Scope::own(home, &given);
        procedure.steps = keys.steps.map(|steps| self.list("steps", &steps.0, scope(Home::Steps)));
        procedure.failure =
            keys.failure.map(|steps| self.list("failure", &steps.value.0, scope(Home::Steps)));
        procedure.requires = (keys.requires)
            .and_then(|text| self.formula("requires", &text.0, scope(Home::Condition), Type::Flag));
        if matches!(&keys.uses, Some(OrFormula::Formula(text)) if !text.place.is_of_format_2()) {
            procedure.copies_used_up = self.copies_used_up(usable, procedure.steps);
        }
        procedure.uses = keys.uses.and_then(|uses| match uses {
            OrFormula::Fixed(times) => Some(Formula {
                expression: Expression::Constant(times.0 as f64),
                slots: slot::FIRST_FREE,
            }),
            OrFormula::Formula(text) => {
                self.formula("uses", &text, Scope::own(Home::Condition, &[COPIES]), Type::Number)
            }
        });
        procedure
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
                _ => 0,
            });
        taken.fold(self.reader.scenario.thing(used).consumed.into(), u32::saturating_add)
    }

    fn combat(&mut self, setting: Setting, text: &Text) {
        let lead = (setting == Setting::Damage).then_some(("lead", slot::AMOUNT, Type::Number));
        let given: Vec<_> = [ATTACKING, OPENING].into_iter().chain(lead).collect();
        let key = format!("rules.{}", setting.word());
        if let Some(mut formula) =
            self.formula(&key, text, Scope::own(Home::Combat, &given), Type::Number)
        {
            if text.place.is_of_format_2() {
                let parts = if lead.is_some() { Gauge::Health.parts() } else { 1 };
                formula.expression = format2::amount(formula.expression, parts);
            }
            let (text, path) = (text.text.clone(), fold(self.path));
            self.book.combat.push(CombatFormula { formula, text, path, key: rule_key(&key) });
        }
    }
}

fn verb(key: &str) -> Option<Verb> {
    Verb::from_word(&key.replace('_', "-"))
}

fn trigger(scenario: &Scenario, host: Host, event: &Text) -> Result<Hook, Problem> {
    const HOOKS: [Hook; TRIGGERS.len()] = [
        Hook::Start,
        Hook::Attacked,
        Hook::DealDamage,
        Hook::TakeDamage,
        Hook::Die,
        Hook::Kill,
        Hook::Enter,
        Hook::Respawn,
        Hook::FallAsleep,
        Hook::Awaken,
        Hook::Gain,
        Hook::Lose,
        Hook::PeriodEnd,
        Hook::Expire,
    ];
    let name = fold(&event.text);
    let is_timed = matches!(host, Host::Thing(id) if scenario.thing(id).kind == ThingKind::Status);
    match (name.split_once('.'), TRIGGERS.iter().position(|known| *known == name), verb(&name)) {
        (Some(("change", field)), ..) => watched(scenario, field, event, true).map(Hook::Change),
        (_, Some(at), _) if HOOKS[at] == Hook::Expire && !is_timed => {
            Err(Problem::at(&event.place, "only a status can expire")
                .fix("put this in a status that has `lasts`"))
        }
        (_, Some(at), _) => Ok(HOOKS[at]),
        (.., Some(verb)) => Ok(Hook::Action(verb)),
        _ => {
            let verbs: Vec<_> = Verb::ALL.iter().map(|&verb| verb_key(verb)).collect();
            let known =
                TRIGGERS.into_iter().chain(["change.health"]).chain(verbs.iter().map(|v| &**v));
            let problem = Problem::unknown(&event.place, "event", &event.text, known);
            Err(
                match REPLACEMENTS.contains(&&*name)
                    || name.starts_with("gain.")
                    || name.starts_with("lose.")
                {
                    true => problem.fix(format!(
                        "write `would.{name}`; or, to act afterwards, `on.change.FIELD`"
                    )),
                    false => problem,
                },
            )
        }
    }
}

fn replacement(scenario: &Scenario, event: &Text) -> Result<Hook, Problem> {
    const HEALTH: Watched = Watched::Gauge(Gauge::Health);
    const HOOKS: [Hook; REPLACEMENTS.len()] = [
        Hook::WouldRoll,
        Hook::WouldDealDamage,
        Hook::WouldTakeDamage,
        Hook::WouldGain(HEALTH),
        Hook::WouldLose(HEALTH),
        Hook::WouldDie,
    ];
    let name = fold(&event.text);
    match (name.split_once('.'), REPLACEMENTS.iter().position(|known| *known == name)) {
        (Some(("gain", field)), _) => watched(scenario, field, event, false).map(Hook::WouldGain),
        (Some(("lose", field)), _) => watched(scenario, field, event, false).map(Hook::WouldLose),
        (_, Some(at)) => Ok(HOOKS[at]),
        _ => {
            let known = REPLACEMENTS.into_iter().chain(["gain.points", "lose.macks"]);
            let problem = Problem::unknown(&event.place, "event to replace:", &event.text, known);
            Err(match verb(&name) {
                Some(_) => problem.fix(format!(
                    "to bar an action write `forbid.{name}`, and to act on one `on.{name}`"
                )),
                None => problem,
            })
        }
    }
}

/// The FIELD of `change.FIELD`, or else of `gain.FIELD` or `lose.FIELD`, which must be a number.
fn watched(
    scenario: &Scenario,
    field: &str,
    event: &Text,
    is_change: bool,
) -> Result<Watched, Problem> {
    let fits = |id: &StatId| {
        let stat = scenario.stat(*id);
        stat.owner == Owner::Player && (is_change || stat.kind == Type::Number)
    };
    let stat = scenario.names.stats.exactly(field).map(StatId).filter(fits).map(Watched::Stat);
    let level = (is_change && field == "level").then_some(Watched::Level);
    Gauge::from_word(field).map(Watched::Gauge).or(level).or(stat).ok_or_else(|| {
        let stats =
            (0..).map(StatId).zip(scenario.names.stats.defined()).filter(|(id, _)| fits(id));
        let known =
            Gauge::words().chain(is_change.then_some("level")).chain(stats.map(|stat| stat.1));
        Problem::unknown(&event.place, "field of a player to watch:", field, known)
    })
}

/// The names that an event brings to its steps (L6, L7).
fn names_at(scenario: &Scenario, hook: Hook) -> Vec<Given> {
    let other = |name| (name, slot::OTHER, Type::Player);
    let damage = |name| {
        let (exchange, source) =
            (("exchange", slot::FLAG, Type::Flag), ("source", slot::DETAIL, Type::Source));
        vec![other(name), AMOUNT, exchange, source]
    };
    match hook {
        Hook::Action(verb) => names_of(verb).to_vec(),
        Hook::Attacked => vec![other("attacker")],
        Hook::DealDamage | Hook::WouldDealDamage => damage("victim"),
        Hook::TakeDamage | Hook::WouldTakeDamage => damage("dealer"),
        Hook::Die | Hook::WouldDie => vec![other("killer")],
        Hook::Kill => vec![other("victim")],
        Hook::Enter => vec![("origin", slot::DETAIL, Type::Room)],
        Hook::Gain | Hook::Lose => vec![("thing", slot::DETAIL, Type::Thing)],
        Hook::Change(Watched::Stat(stat)) => {
            vec![("before", slot::AMOUNT, scenario.stat(stat).kind)]
        }
        Hook::Change(_) => vec![("before", slot::AMOUNT, Type::Number)],
        Hook::WouldRoll => vec![AMOUNT, ATTACKING, OPENING],
        Hook::WouldGain(_) | Hook::WouldLose(_) => vec![AMOUNT],
        Hook::Start
        | Hook::Respawn
        | Hook::FallAsleep
        | Hook::Awaken
        | Hook::PeriodEnd
        | Hook::Expire => Vec::new(),
    }
}

/// What a replacement may do to its event (L7).
fn powers_at(hook: Hook) -> Powers {
    let changes = |parts| Powers { amount: Some(parts), cancel: true, redirect: false };
    match hook {
        Hook::WouldRoll => Powers { cancel: false, ..changes(1) },
        Hook::WouldDealDamage => changes(Gauge::Health.parts()),
        Hook::WouldTakeDamage => Powers { redirect: true, ..changes(Gauge::Health.parts()) },
        Hook::WouldGain(Watched::Gauge(gauge)) | Hook::WouldLose(Watched::Gauge(gauge)) => {
            changes(gauge.parts())
        }
        Hook::WouldGain(_) | Hook::WouldLose(_) => changes(1),
        Hook::WouldDie => Powers { cancel: true, ..Powers::default() },
        _ => Powers::default(),
    }
}
