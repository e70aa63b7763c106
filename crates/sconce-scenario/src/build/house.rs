//! Rooms, things, Ordinances, laws and proposals, as data. `rules.rs` then compiles their steps.

use std::ops::Range;
use std::sync::Arc;

use sconce_rules::{LawId, OrdinanceId, ProposalId, StatId, ThingId, Traits, limits};

use super::players::PlayerReader;
use super::rules::{StatTraits, Uncompiled};
use super::{Builder, define_each, or_zero};
use crate::document::{BUILT_IN, Table, inline, lookup};
use crate::keys::*;
use crate::names::fold;
use crate::place::Text;
use crate::{
    Check, Effects, Host, Law, OpenTo, Ordinance, Place, Problem, Problems, Procedure, Proposal,
    Reach, RoomKind, SeenBy, Source, Targets, Thing, ThingKind, Usable, Whom,
};

impl Builder {
    /// Defines the rooms, and returns the Talismans and the stats that each kind starts with.
    pub(super) fn rooms(
        &mut self,
        Named(rooms): Named<RoomKeys>,
    ) -> Result<Vec<(Option<Copies>, StatValues)>, Problems> {
        let mut defined = Vec::new();
        for (name, keys) in rooms {
            keys.text.iter().for_each(|text| drop(text.value(&mut self.problems)));
            let grid = self.grid(&keys);
            let count = grid.map(|grid| grid.1).or(keys.count.map(|count| count.0));
            let names = &mut self.scenario.names.rooms;
            if i64::from(names.count() + count.unwrap_or(1)) > limits::ROOMS {
                let problem = Problem::past_limit("rooms", limits::ROOMS).fix("lower a `count`");
                return self.give_up(problem.placed(&name.place));
            }
            let ids = self.problems.note(names.define(&name, count));
            defined.extend(ids.map(|ids| (ids, name, keys, grid.map(|grid| grid.0))));
        }
        if defined.is_empty() {
            let hall = Text { text: "Hall".to_owned(), place: Place::whole(&Source::new("", "")) };
            defined.push((
                self.scenario.names.rooms.define(&hall, None)?,
                hall,
                RoomKeys::default(),
                None,
            ));
        }
        let (several_kinds, mut contents) = (defined.len() > 1, Vec::new());
        for (kind, (rooms, name, keys, row_length)) in (0..).zip(defined) {
            if several_kinds {
                self.scenario.rooms.kind_of.resize(rooms.end as usize, kind);
            }
            let (traits, _, tags) = self.host(Host::Rooms(kind), "rooms", &name, keys.host);
            let (exits, mut listed) = (self.exits(keys.exits), 0);
            let listed_so_far = exits.iter().map(|run| {
                listed += run.len() as u32;
                listed
            });
            let kind = RoomKind {
                rooms,
                listed_so_far: listed_so_far.collect(),
                exits,
                traits,
                tags,
                row_length,
                each_period: self.effects(&keys.each_period.unwrap_or_default()),
                ..RoomKind::default()
            };
            self.scenario.rooms.kinds.push(kind);
            contents.push((keys.talismans, keys.stats));
        }
        Ok(contents)
    }

    /// The rooms in each row of a grid, and in all of it.
    fn grid(&mut self, keys: &RoomKeys) -> Option<(u32, u32)> {
        let (grid, known) = (keys.grid.as_ref()?, self.problems.as_slice().len());
        let (cause, fix) = match grid.value(&mut self.problems)?.0[..] {
            _ if self.problems.as_slice().len() > known => return None,
            _ if keys.count.is_some() => {
                ("rooms cannot be both a ring and a grid", "remove `count` or `grid`")
            }
            [columns, rows] => {
                return Some((columns.into(), (columns.0 * rows.0).min(limits::ROOMS + 1) as u32));
            }
            _ => ("a grid has two sizes", "give its columns and its rows, like [8, 8]"),
        };
        self.problems.push(Problem::at(&grid.entry().node.place, cause).fix(fix));
        None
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

    pub(super) fn lay_out(&mut self, kind: usize, talismans: Option<&Copies>) {
        let mut reader = PlayerReader { scenario: &self.scenario, problems: &mut self.problems };
        self.scenario.rooms.kinds[kind].talismans = reader.holdings([None, talismans, None]);
    }

    /// A host's fixed traits, its load and its tags. Its rules are put by until all names are known.
    fn host(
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

    fn tags(&mut self, tags: &Option<OneOrMore<Text>>) -> Vec<u32> {
        let tags = tags.iter().flat_map(|tags| &tags.0);
        tags.filter_map(|tag| self.problems.note(self.scenario.names.tags.intern(tag))).collect()
    }

    pub(super) fn room_group(&mut self, name: &Text) -> Option<Range<u32>> {
        self.problems.note(self.scenario.names.rooms.all(&name.text, &name.place))
    }

    fn exits(&mut self, names: Option<OneOrMore<Text>>) -> Vec<Range<u32>> {
        let names = names.iter().flat_map(|names| &names.0);
        let mut exits: Vec<_> = names.filter_map(|name| self.room_group(name)).collect();
        exits.sort_by_key(|rooms| rooms.start);
        exits.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        exits
    }

    fn effects(&mut self, keys: &EffectKeys) -> Effects {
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

    fn procedure(&mut self, usable: Usable, path: String, keys: UsageKeys) -> Procedure {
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

    /// Returns the `total_load` of traits, with theirs added.
    pub(super) fn laws(&mut self, laws: Named<LawKeys>, mut total_load: i64) -> i64 {
        for (name, keys) in define_each(laws, &mut self.scenario.names.laws, &mut self.problems) {
            let id = LawId(self.scenario.laws.len() as u32);
            let (mut traits, load, tags) = self.host(Host::Law(id), "laws", &name, keys.host);
            total_load += load;
            if total_load > limits::TRAIT_LOAD {
                let problem = Problem::past_limit("points of traits in laws", limits::TRAIT_LOAD);
                self.problems.push(problem.placed(&name.place).fix("give the laws fewer traits"));
                traits = Traits::default();
            }
            let lists = [keys.each_period, keys.at_start].map(|steps| steps.map(|steps| steps.0));
            if lists.iter().any(Option::is_some) {
                self.uncompiled.push((path("laws", &name), Uncompiled::Law(id, lists)));
            }
            let in_force = keys.in_force.unwrap_or(true);
            self.scenario.laws.push(Law {
                in_force,
                traits,
                tags,
                each_period: None,
                at_start: None,
            });
        }
        total_load
    }

    pub(super) fn ordinances(&mut self, ordinances: Named<OrdinanceKeys>) {
        let names = &mut self.scenario.names.ordinances;
        for (name, keys) in define_each(ordinances, names, &mut self.problems) {
            let id = OrdinanceId(self.scenario.ordinances.len() as u32);
            let (anywhere, ongoing): (bool, bool) = (or_zero(keys.anywhere), or_zero(keys.ongoing));
            let everywhere = 0..self.scenario.names.rooms.count();
            match &keys.room {
                None if everywhere.len() > 1 && !anywhere => self.problems.push(
                    Problem::at(&name.place, format!("`{}` belongs to no room", name.text))
                        .fix("add `room`, naming where it can be performed, or `anywhere = true`"),
                ),
                Some(room) if anywhere => self.problems.push(
                    Problem::at(&room.place, "an Ordinance of every room cannot belong to one")
                        .fix("remove `room` or `anywhere`"),
                ),
                _ => {}
            }
            if let (Some(opens), false) = (&keys.opens, ongoing) {
                let problem =
                    Problem::at(&opens.place, "only an ongoing Ordinance can open an exit");
                self.problems.push(problem.fix("add `ongoing = true`"));
            }
            if let Some(open_to) =
                keys.usage.open_to.as_ref().filter(|it| ongoing && it.value != OpenTo::Awake)
            {
                let problem =
                    Problem::at(&open_to.place, "only the awake can keep up an Ordinance");
                self.problems.push(problem.fix("remove `open_to` or `ongoing`"));
            }
            let ordinance = Ordinance {
                rooms: keys.room.and_then(|room| self.room_group(&room)).unwrap_or(everywhere),
                ongoing,
                opens: self.room(keys.opens.as_ref()),
                tags: self.tags(&keys.tags),
                procedure: Procedure {
                    is_asked: or_zero(keys.asked),
                    ..self.procedure(Usable::Ordinance(id), path("ordinances", &name), keys.usage)
                },
            };
            if ordinance.opens.is_some() {
                let (kinds, rooms) = (&mut self.scenario.rooms.kinds, &ordinance.rooms);
                let first = kinds.partition_point(|kind| kind.rooms.end <= rooms.start);
                let kinds =
                    kinds[first..].iter_mut().take_while(|kind| kind.rooms.start < rooms.end);
                kinds.for_each(|kind| kind.openers.push(id));
            }
            self.scenario.ordinances.push(ordinance);
        }
    }

    pub(super) fn proposals(&mut self, proposals: Named<ProposalKeys>) {
        let mut conflicts = Vec::new();
        let defined =
            define_each(proposals, &mut self.scenario.names.proposals, &mut self.problems);
        for (id, (name, keys)) in (0..).zip(defined) {
            for other in keys.conflicts.iter().flat_map(|names| &names.0) {
                match self.scenario.names.proposals.one(&other.text, &other.place) {
                    Ok(other) if other != id => conflicts.extend([(id, other), (other, id)]),
                    Ok(_) => self.problems.push(
                        Problem::at(&other.place, "a proposal cannot conflict with itself")
                            .fix("name another proposal"),
                    ),
                    Err(problem) => self.problems.push(problem),
                }
            }
            let path = path("proposals", &name);
            let proposal = Proposal {
                conflicts: Vec::new(),
                reset_levels: or_zero(keys.reset_levels),
                settings: self
                    .new_settings(&format!("{path}.rules"), keys.rules.unwrap_or_default()),
                repeals: self.named_laws(keys.repeals),
                enacts: self.named_laws(keys.enacts),
                steps: None,
            };
            let steps =
                keys.steps.map(|steps| (path, Uncompiled::Proposal(ProposalId(id), steps.0)));
            self.uncompiled.extend(steps);
            self.scenario.proposals.push(proposal);
        }
        conflicts.sort_unstable();
        for (proposal, other) in conflicts {
            self.scenario.proposals[proposal as usize].conflicts.push(ProposalId(other));
        }
    }

    fn named_laws(&mut self, names: Option<OneOrMore<Text>>) -> Vec<LawId> {
        let (laws, names) = (&self.scenario.names.laws, names.iter().flat_map(|names| &names.0));
        names
            .filter_map(|name| self.problems.note(laws.one(&name.text, &name.place)))
            .map(LawId)
            .collect()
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

fn path(table: &str, name: &Text) -> String {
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
