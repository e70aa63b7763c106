//! Abilities, Talismans and statuses, as data.

use std::sync::Arc;

use sconce_rules::ThingId;

use super::hosts::path;
use super::{Builder, define_each, or_zero};
use crate::document::{BUILT_IN, Table, inline, lookup};
use crate::keys::*;
use crate::names::fold;
use crate::place::Text;
use crate::{Host, Problem, Thing, ThingKind, Usable};

impl Builder {
    /// Adds a thing with the keys that every kind has, and returns its number.
    fn thing(&mut self, kind: ThingKind, table: &str, name: &Text, keys: HostKeys) -> ThingId {
        let id = ThingId(self.scenario.things.len() as u32);
        let (traits, load, tags) = self.host(Host::Thing(id), table, name, keys);
        self.scenario.ability_count += u32::from(kind == ThingKind::Ability);
        self.scenario.things.push(Thing {
            kind,
            traits,
            load,
            tags,
            procedure: None,
            price: None,
            consumed: false,
            stacks: u32::MAX,
            lasts: None,
            lasts_formula: None,
            stats: Box::default(),
            each_copy: false,
        });
        id
    }

    pub(super) fn abilities(&mut self, abilities: Named<AbilityKeys>) {
        for (name, keys) in
            define_each(abilities, &mut self.scenario.names.things, &mut self.problems)
        {
            self.scenario.warnings.extend(kept_trait(&self.scenario.document, &name));
            let id = self.thing(ThingKind::Ability, "abilities", &name, keys.host);
            if keys.usage.steps.is_some() {
                let procedure =
                    self.procedure(Usable::Thing(id), path("abilities", &name), keys.usage);
                self.scenario.things[id.index()].procedure = Some(procedure);
            } else if keys.usage.says_anything() {
                let cause = format!("`{}` has keys for using it, but no `steps`", name.text);
                self.problems
                    .push(Problem::at(&name.place, cause).fix("add `steps`, even `steps = []`"));
            }
        }
    }

    pub(super) fn talismans(&mut self, talismans: Named<TalismanKeys>) {
        for (name, keys) in
            define_each(talismans, &mut self.scenario.names.things, &mut self.problems)
        {
            let id = self.thing(ThingKind::Talisman, "talismans", &name, keys.host);
            let procedure = self.procedure(Usable::Thing(id), path("talismans", &name), keys.usage);
            let thing = &mut self.scenario.things[id.index()];
            (thing.procedure, thing.price) = (Some(procedure), keys.price.map(Into::into));
            (thing.consumed, thing.each_copy) = (or_zero(keys.consumed), or_zero(keys.each_copy));
            self.of_talismans.push((id, keys.stats));
        }
    }

    pub(super) fn statuses(&mut self, statuses: Named<StatusKeys>) {
        for (name, keys) in
            define_each(statuses, &mut self.scenario.names.things, &mut self.problems)
        {
            let id = self.thing(ThingKind::Status, "statuses", &name, keys.host);
            let thing = &mut self.scenario.things[id.index()];
            thing.stacks = keys.stacks.map_or(1, Into::into);
            match keys.lasts {
                Some(OrFormula::Formula(text)) => {
                    self.lasts.push((id, path("statuses", &name) + ".lasts", text))
                }
                fixed => thing.lasts = fixed.and_then(|lasts| lasts.fixed()).map(Into::into),
            }
        }
    }
}

/// The warning for an Ability with rules of its own that has the name, and so the trait, of a built-in one.
fn kept_trait(document: &Table, name: &Text) -> Option<Problem> {
    let ability = fold(&name.text);
    let (key, built_in) =
        lookup(&BUILT_IN, &["abilities", &ability, "traits"])?.table()?.first()?;
    let keys = lookup(document, &["abilities", &ability])?.table()?;
    let traits = keys.get("traits")?.node.table()?;
    let is_unstated = Arc::ptr_eq(&traits.get(key)?.node.place.source, &built_in.node.place.source);
    let (_, own) = keys
        .iter()
        .chain(traits)
        .find(|(it, _)| !["traits", "tags", key].contains(&it.as_str()))?;
    let kept = format!("traits.{key} = {}", inline(&built_in.node));
    let cause = format!("`{}` is a built-in Ability, so it also has `{kept}`", name.text);
    let fix = format!("rename yours, or write `traits.{key} = 0`; to keep the trait, state it");
    // A flag can only change an Ability that exists, so it means the built-in one.
    let is_from_a_flag = own.key.place.source.name.starts_with("--");
    (is_unstated && !is_from_a_flag).then(|| Problem::at(&own.key.place, cause).fix(fix))
}
