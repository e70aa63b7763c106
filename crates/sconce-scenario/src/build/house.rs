//! Rooms, Abilities, Talismans, Ordinances and proposals.

use std::ops::Range;

use sconce_rules::{OrdinanceId, ProposalId, Traits, limits};

use super::{Builder, define_each, or_zero};
use crate::keys::*;
use crate::place::Text;
use crate::{
    Check, Effects, Ordinance, Place, Problem, Problems, Procedure, Proposal, RoomKind, Source,
    Talisman, Thing,
};

/// The keys that Talismans and Ordinances share.
macro_rules! procedure {
    ($builder:expr, $keys:expr) => {
        Procedure {
            cost: or_zero($keys.cost),
            in_combat: or_zero($keys.in_combat),
            check: $keys.check.and_then(|check| $builder.check(&check)),
            target: $keys.target.map(|effects| $builder.effects(&effects)),
            user: $builder.effects(&$keys.user.unwrap_or_default()),
        }
    };
}

impl Builder {
    pub(super) fn rooms(&mut self, Named(rooms): Named<RoomKeys>) -> Result<(), Problems> {
        let mut defined = Vec::new();
        for (name, keys) in rooms {
            let (count, names) = (keys.count.map(|count| count.0), &mut self.scenario.names.rooms);
            if i64::from(names.count() + count.unwrap_or(1)) > limits::ROOMS {
                let problem = Problem::past_limit("rooms", limits::ROOMS).fix("lower a `count`");
                return self.give_up(problem.placed(&name.place));
            }
            defined.extend(self.problems.note(names.define(&name, count)).map(|ids| (ids, keys)));
        }
        if defined.is_empty() {
            let hall = Text { text: "Hall".to_owned(), place: Place::whole(&Source::new("", "")) };
            defined.push((self.scenario.names.rooms.define(&hall, None)?, RoomKeys::default()));
        }
        let several_kinds = defined.len() > 1;
        for (kind, (rooms, keys)) in defined.into_iter().enumerate() {
            if several_kinds {
                self.scenario.rooms.kind_of.resize(rooms.end as usize, kind as u32);
            }
            let kind = RoomKind {
                rooms,
                exits: self.exits(keys.exits),
                traits: traits(keys.traits),
                each_period: self.effects(&keys.each_period.unwrap_or_default()),
                openers: Vec::new(),
            };
            self.scenario.rooms.kinds.push(kind);
        }
        Ok(())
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

    pub(super) fn things(&mut self, abilities: Named<AbilityKeys>, talismans: Named<TalismanKeys>) {
        let thing = |traits: Traits, talisman| Thing { traits, load: traits.load(), talisman };
        for (_, keys) in define_each(abilities, &mut self.scenario.names.things, &mut self.problems)
        {
            self.scenario.things.push(thing(traits(keys.traits), None));
        }
        for (_, keys) in define_each(talismans, &mut self.scenario.names.things, &mut self.problems)
        {
            let talisman = Talisman {
                price: keys.price.map(Into::into),
                consumed: or_zero(keys.consumed),
                procedure: procedure!(self, keys),
            };
            self.scenario.things.push(thing(traits(keys.traits), Some(talisman)));
        }
    }

    pub(super) fn ordinances(&mut self, ordinances: Named<OrdinanceKeys>) {
        let names = &mut self.scenario.names.ordinances;
        for (name, keys) in define_each(ordinances, names, &mut self.problems) {
            if keys.room.is_none() && self.scenario.names.rooms.count() > 1 {
                let problem =
                    Problem::at(&name.place, format!("`{}` belongs to no room", name.text));
                self.problems.push(problem.fix("add `room`, naming where it can be performed"));
            }
            let ongoing = or_zero(keys.ongoing);
            if let (Some(opens), false) = (&keys.opens, ongoing) {
                let problem =
                    Problem::at(&opens.place, "only an ongoing Ordinance can open an exit");
                self.problems.push(problem.fix("add `ongoing = true`"));
            }
            let ordinance = Ordinance {
                rooms: keys.room.and_then(|room| self.room_group(&room)).unwrap_or(0..1),
                ongoing,
                opens: self.room(keys.opens.as_ref()),
                procedure: procedure!(self, keys),
            };
            if ordinance.opens.is_some() {
                let kinds = &mut self.scenario.rooms.kinds;
                let kind = kinds.partition_point(|kind| kind.rooms.end <= ordinance.rooms.start);
                kinds[kind].openers.push(OrdinanceId(self.scenario.ordinances.len() as u32));
            }
            self.scenario.ordinances.push(ordinance);
        }
    }

    pub(super) fn proposals(&mut self, proposals: Named<ProposalKeys>) {
        let mut conflicts = Vec::new();
        let defined =
            define_each(proposals, &mut self.scenario.names.proposals, &mut self.problems);
        for (id, (_, keys)) in (0..).zip(defined) {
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
            let proposal = Proposal {
                conflicts: Vec::new(),
                reset_levels: or_zero(keys.reset_levels),
                amendment: self.amendment(keys.rules.unwrap_or_default()),
            };
            self.scenario.proposals.push(proposal);
        }
        for (proposal, other) in conflicts {
            self.scenario.proposals[proposal as usize].conflicts.push(ProposalId(other));
        }
    }
}

fn traits(keys: Option<TraitKeys>) -> Traits {
    let keys = keys.unwrap_or_default();
    Traits {
        attributes: [keys.strength, keys.skill, keys.acuity].map(or_zero),
        max_health: or_zero(keys.max_health),
        roll_bonus: or_zero(keys.roll_bonus),
        damage_dealt: or_zero(keys.damage_dealt),
        damage_taken: or_zero(keys.damage_taken),
        health_gain: or_zero(keys.health_gain),
        vote_power: or_zero(keys.vote_power),
        spend_discount: or_zero(keys.spend_discount),
        permits: keys.permits.into_iter().flat_map(|permits| permits.0).collect(),
    }
}
