//! What rooms, things and laws have in common: traits, tags, effects and the way of using them.
//! `rules.rs` then compiles their steps.

use sconce_rules::{StatId, Traits, limits};

use super::rules::{StatTraits, Uncompiled};
use super::{Builder, or_zero};
use crate::keys::*;
use crate::place::Text;
use crate::{Check, Effects, Host, Problem, Procedure, Reach, SeenBy, Targets, Usable, Whom};

impl Builder {
    /// A host's fixed traits, its load and its tags. Its rules are put by until all names are known.
    pub(super) fn host(
        &mut self,
        host: Host,
        table: &str,
        name: &Text,
        keys: HostKeys,
    ) -> (Traits, i64, Vec<u32>) {
        let traits = keys.traits.as_ref().map(fixed_traits).unwrap_or_default();
        let has_formulas = keys.traits.iter().any(|traits| traits.formulas().next().is_some());
        let load = traits.load().max(if has_formulas { limits::TRAIT } else { 0 });
        let tags = self.tags(&keys.tags);
        let of_stats = self.stat_traits(&keys);
        if has_formulas
            || !of_stats.is_empty()
            || keys.forbid.is_some()
            || keys.on.is_some()
            || keys.would.is_some()
        {
            self.uncompiled
                .push((path(table, name), Uncompiled::Host(host, Box::new(keys), of_stats)));
        }
        (traits, load, tags)
    }

    /// The traits that add to a stat, or to `moves`.
    fn stat_traits(&mut self, keys: &HostKeys) -> StatTraits {
        let mut traits = Vec::new();
        for entry in keys.traits.iter().flat_map(TraitKeys::of_stats) {
            let name = &entry.key.text;
            let stat = self.scenario.names.stats.exactly(name).map(StatId);
            let stat = stat.filter(|&id| self.scenario.stat(id).can_have_traits());
            match stat {
                Some(id) => self.scenario.stats[id.index()].has_traits = true,
                None if name == "moves" => {}
                None => {
                    let problem =
                        Problem::at(&entry.key.place, format!("`{name}` cannot be a trait"));
                    self.problems.push(
                        problem.fix("only a player's stat can, if it is a number and has no `per`"),
                    );
                    continue;
                }
            }
            traits.extend(
                StatTrait::read(name, &entry.node, &mut self.problems).map(|value| (stat, value)),
            );
        }
        traits
    }

    pub(super) fn tags(&mut self, tags: &Option<OneOrMore<Text>>) -> Vec<u32> {
        let tags = tags.iter().flat_map(|tags| &tags.0);
        tags.filter_map(|tag| self.problems.note(self.scenario.names.tags.intern(tag))).collect()
    }

    pub(super) fn effects(&mut self, keys: &EffectKeys) -> Effects {
        Effects {
            amounts: [
                keys.health.map_or(0, |halves| halves.0),
                or_zero(keys.calm),
                or_zero(keys.alertness),
                or_zero(keys.points),
                or_zero(keys.macks),
            ],
            move_to: self.room(keys.r#move.as_ref()),
        }
    }

    fn check(&mut self, check: &Located<CheckKeys>) -> Option<Check> {
        if let CheckKeys { attribute: Some(attribute), at_least: Some(at_least) } = check.value {
            return Some(Check { attribute, at_least: at_least.into() });
        }
        if !check.faulty {
            let problem =
                Problem::at(&check.place, "a check needs both `attribute` and `at_least`");
            self.problems
                .push(problem.fix("write it like { attribute = \"skill\", at_least = 10 }"));
        }
        None
    }

    pub(super) fn procedure(&mut self, usable: Usable, path: String, keys: UsageKeys) -> Procedure {
        let has_target = keys.reach.is_some() || keys.target.is_some();
        if let Some(whom) = keys.whom.as_ref().filter(|_| !has_target) {
            let problem = Problem::at(&whom.place, "`whom` is for something that takes a target");
            self.problems.push(problem.fix("add `reach = \"room\"`"));
        }
        if let Some(failure) = keys.failure.as_ref().filter(|_| keys.check.is_none()) {
            let problem = Problem::at(&failure.place, "without a check, nothing can fail");
            self.problems.push(problem.fix("add a `check`, or remove `failure`"));
        }
        if let Some(seen_by) = keys.seen_by.as_ref().filter(|it| it.value == SeenBy::Nobody) {
            let problem = Problem::at(&seen_by.place, "a player always knows their own action");
            self.problems.push(problem.fix("write \"owner\" to hide its arguments from the others, who always see that it is done"));
        }
        let amount = keys.amount.as_ref().map(|amount| match amount.value.0[..] {
            [low, high] if low.0 <= high.0 => low.0..=high.0,
            _ => {
                let problem = Problem::at(&amount.place, "`amount` must be a range");
                let problem = problem.fix("give the least and the most, like [1, 4]");
                (!amount.faulty).then(|| self.problems.push(problem));
                0..=0
            }
        });
        let procedure = Procedure {
            cost: or_zero(keys.cost),
            in_combat: or_zero(keys.in_combat),
            open_to: keys.open_to.as_ref().map(|it| it.value).unwrap_or_default(),
            check: keys.check.as_ref().and_then(|check| self.check(check)),
            targets: has_target.then(|| Targets {
                reach: keys.reach.unwrap_or(Reach::Room),
                whom: keys.whom.as_ref().map_or(Whom::Others, |whom| whom.value),
            }),
            target: self.effects(&keys.target.clone().unwrap_or_default()),
            user: self.effects(&keys.user.clone().unwrap_or_default()),
            amount,
            cooldown: keys.cooldown.map(Into::into),
            must: or_zero(keys.must),
            is_secret: keys.seen_by.as_ref().is_some_and(|seen_by| seen_by.value == SeenBy::Owner),
            ..Procedure::default()
        };
        if keys.steps.is_some()
            || keys.failure.is_some()
            || keys.requires.is_some()
            || keys.uses.is_some()
            || keys.takes.is_some()
        {
            self.uncompiled.push((path, Uncompiled::Usage(usable, Box::new(keys))));
        }
        procedure
    }
}

pub(super) fn path(table: &str, name: &Text) -> String {
    format!("{table}.{}", crate::toml_key(&name.text))
}

fn fixed_traits(keys: &TraitKeys) -> Traits {
    fn fixed<T: Default>(key: &Option<OrFormula<impl Into<T> + Copy>>) -> T {
        or_zero(key.as_ref().and_then(OrFormula::fixed))
    }
    Traits {
        attributes: [&keys.strength, &keys.skill, &keys.acuity].map(fixed),
        max_health: or_zero(keys.max_health),
        roll_bonus: fixed(&keys.roll_bonus),
        damage_dealt: fixed(&keys.damage_dealt),
        damage_taken: fixed(&keys.damage_taken),
        health_gain: fixed(&keys.health_gain),
        vote_power: fixed(&keys.vote_power),
        spend_discount: fixed(&keys.spend_discount),
        permits: keys.permits.iter().flat_map(|permits| permits.0.iter().copied()).collect(),
    }
}
