//! Carries a game over into amended rules, in which things may have other numbers.

use std::sync::Arc;

use sconce_rules::{FormulaId, LawId, OrdinanceId, ProposalId, RoomId, StatId, ThingId, limits};
use sconce_scenario::{
    Amendment, Holdings, Holds, KeyChange, Names, Owner, Problem, Restated, Scenario, Setting,
    Usable, Values,
};

use crate::clauses::{hooks, modifiers};
use crate::machine::{Now, View};
use crate::state::*;

/// Finds what has the same name under the new rules.
struct Renumbering<'a> {
    old: &'a Scenario,
    new: &'a Scenario,
    /// For each new stat, the old one whose values it takes over.
    stats: Vec<Option<StatId>>,
}

impl Renumbering<'_> {
    fn same(&self, names: fn(&Scenario) -> &Names, id: u32) -> Option<u32> {
        names(self.new).exactly(&names(self.old).name(id))
    }

    fn room(&self, room: RoomId) -> Option<RoomId> {
        self.same(|scenario| &scenario.names.rooms, room.0).map(RoomId)
    }

    fn thing(&self, thing: ThingId) -> Option<ThingId> {
        let new = self.same(|scenario| &scenario.names.things, thing.0).map(ThingId);
        new.filter(|&new| self.new.thing(new).kind == self.old.thing(thing).kind)
    }

    fn ordinance(&self, ordinance: OrdinanceId) -> Option<OrdinanceId> {
        self.same(|scenario| &scenario.names.ordinances, ordinance.0).map(OrdinanceId)
    }

    fn proposal(&self, proposal: ProposalId) -> Option<ProposalId> {
        self.same(|scenario| &scenario.names.proposals, proposal.0).map(ProposalId)
    }

    fn usable(&self, usable: Usable) -> Option<Usable> {
        match usable {
            Usable::Thing(id) => self
                .thing(id)
                .filter(|&id| self.new.thing(id).procedure.is_some())
                .map(Usable::Thing),
            Usable::Ordinance(id) => self.ordinance(id).map(Usable::Ordinance),
        }
    }

    /// A thing that is removed takes its copies with it.
    fn holdings(&self, old: &Holdings) -> Holdings {
        let mut new = Holdings::default();
        for (thing, copies) in
            old.iter().filter_map(|(thing, copies)| Some((self.thing(thing)?, copies)))
        {
            new.add(thing, copies.min(self.new.thing(thing).stacks));
        }
        new
    }

    /// The values of one owner's stats. A new stat has its `start`, as has one that cannot hold its old value.
    fn stats(
        &self,
        owner: Owner,
        old_value: impl Fn(usize) -> i64,
        start: impl Fn(usize) -> i64,
    ) -> impl Iterator<Item = i64> {
        self.new.stats_of(owner).map(move |(id, stat)| {
            let kept = self.stats[id.index()]
                .map(|old| old_value(self.old.stat(old).column))
                .and_then(|value| match &stat.values {
                    Values::Numbers { range, .. } => {
                        Some(value.clamp(*range.start(), *range.end()))
                    }
                    Values::Choices(choices) => self
                        .same(|scenario| &scenario.names.choices, value as u32)
                        .map(i64::from)
                        .filter(|id| choices.contains(id)),
                    _ if value < 0 => Some(value),
                    Values::Flag | Values::Names(Holds::Player) => Some(value),
                    Values::Names(Holds::Room) => {
                        Some(self.room(RoomId(value as u32)).map_or(-1, |room| room.0.into()))
                    }
                    Values::Names(_) => {
                        Some(self.thing(ThingId(value as u32)).map_or(-1, |thing| thing.0.into()))
                    }
                });
            kept.unwrap_or_else(|| start(stat.column))
        })
    }

    fn player(&self, old: Player, starts: &[i64]) -> Result<Player, Problem> {
        let name = || self.old.names.player(old.id());
        let room = match self.room(RoomId(old.location.room)) {
            None if !old.is(condition::GONE) => {
                let cause = format!(
                    "the room `{}` cannot go, since {} is in it",
                    self.old.names.room(RoomId(old.location.room)),
                    name()
                );
                return Err(Problem::new(cause).fix("move them first, with `set`"));
            }
            room => room.unwrap_or_default(),
        };
        let holdings = self.holdings(&old.holdings);
        if self.new.trait_load(&holdings) > limits::TRAIT_LOAD {
            return Err(Problem::past_limit(
                &format!("points of traits on {}", name()),
                limits::TRAIT_LOAD,
            )
            .fix("take some of their copies first"));
        }
        let timer = |(old_thing, _)| {
            let (thing, left) =
                (self.thing(old_thing)?, old.timers.iter().find(|timer| timer.0 == old_thing));
            Some((thing, left.map_or(self.new.thing(thing).lasts?, |timer| timer.1)))
                .filter(|_| self.new.thing(thing).lasts.is_some())
        };
        let mark = |&(mark, value): &(Mark, u32)| {
            let mark = match mark {
                Mark::Used(usable) => Mark::Used(self.usable(usable)?),
                Mark::Cooling(usable) => Mark::Cooling(self.usable(usable)?),
                Mark::Voted(proposal) => Mark::Voted(self.proposal(proposal)?),
                Mark::Drew(_) => mark,
            };
            Some((mark, value))
        };
        let can_go_on = |id: &OrdinanceId| {
            self.new.ordinances[id.index()].ongoing
                && self.new.ordinances[id.index()].rooms.contains(&room.0)
        };
        let activity = u32::try_from(old.activity.ordinance)
            .ok()
            .and_then(|id| self.ordinance(OrdinanceId(id)));
        let mut new = Player {
            identity: Identity::of(self.new.cohort_of(old.id()), old.id()),
            location: Location { room: room.0 },
            activity: activity
                .filter(can_go_on)
                .map_or(Activity::NONE, |id| Activity { ordinance: id.0 as i32, room: room.0 }),
            marks: old.marks.iter().filter_map(mark).collect(),
            stats: self
                .stats(Owner::Player, |column| old.stats[column], |column| starts[column])
                .collect(),
            timers: old.holdings.iter().filter_map(timer).collect(),
            holdings,
            ..old
        };
        new.marks.sort_unstable();
        new.timers.sort_unstable();
        Ok(new)
    }

    fn globals(&self, old: &Globals, restates: &[Restated]) -> Result<Globals, Problem> {
        let start = Globals::at_start(self.new);
        let mut new = Globals {
            period: old.period,
            ended: old.ended,
            marks: old.marks.clone(),
            destructions: old.destructions,
            ..start.clone()
        };
        self.settings(old, &mut new, restates)?;
        for (proposal, standing) in (0..).map(ProposalId).zip(&old.standings) {
            self.proposal(proposal)
                .into_iter()
                .for_each(|proposal| new.standings[proposal.index()] = *standing);
        }
        new.passed = old.passed.iter().filter_map(|&proposal| self.proposal(proposal)).collect();
        for (law, in_force) in (0..).map(LawId).zip(&old.in_force) {
            self.same(|scenario| &scenario.names.laws, law.0)
                .into_iter()
                .for_each(|law| new.in_force[law as usize] = *in_force);
        }
        new.stats = self
            .stats(Owner::Game, |column| old.stats[column], |column| start.stats[column])
            .collect();
        let (old_stats, new_stats): (Vec<_>, Vec<_>) =
            (self.old.stats_of(Owner::Room).collect(), self.new.stats_of(Owner::Room).collect());
        for from in (0..self.old.names.rooms.count()).map(RoomId).filter(|_| !new_stats.is_empty())
        {
            let Some(to) = self.room(from) else { continue };
            let values = self.stats(
                Owner::Room,
                |column| old.room_stats[Globals::place_of(self.old, from, old_stats[column].1)],
                |column| self.new.rooms.kind(to).stats[column],
            );
            new_stats.iter().zip(values).for_each(|((_, stat), value)| {
                new.room_stats[Globals::place_of(self.new, to, stat)] = value
            });
        }
        for (room, lying) in
            old.lying.iter().filter_map(|(&room, lying)| Some((self.room(room)?, lying)))
        {
            new.lay_out(self.new, room, self.holdings(lying));
        }
        let rooms = |kind: u32| self.new.rooms.kinds[kind as usize].rooms.clone().map(RoomId);
        for &restated in restates {
            match restated {
                Restated::Setting(_) => {}
                Restated::InForce(law) => new.in_force[law.index()] = start.in_force[law.index()],
                Restated::GameStat(stat) => {
                    new.stats[self.new.stat(stat).column] = self.new.stat(stat).start
                }
                Restated::RoomStat(kind, stat) => {
                    let stat = self.new.stat(stat);
                    let places = rooms(kind).map(|room| Globals::place_of(self.new, room, stat));
                    places.for_each(|place| new.room_stats[place] = start.room_stats[place]);
                }
                Restated::RoomTalisman(kind, thing) => {
                    for room in rooms(kind) {
                        let mut lying = new.lying_in(self.new, room).clone();
                        lying.remove(thing, u32::MAX);
                        lying.add(thing, self.new.rooms.kind(room).talismans.copies(thing));
                        new.lay_out(self.new, room, lying);
                    }
                }
                Restated::RoomTalismans(kind) => {
                    rooms(kind).for_each(|room| drop(new.lying.remove(&room)))
                }
            }
        }
        Ok(new)
    }

    /// The settings stay as proposals have left them, but for those that the amendment states.
    fn settings(
        &self,
        old: &Globals,
        new: &mut Globals,
        restates: &[Restated],
    ) -> Result<(), Problem> {
        let stated = restates.iter().filter_map(|restated| {
            if let Restated::Setting(setting) = restated { Some(*setting) } else { None }
        });
        let kept = |setting: Setting, is_lost: bool| match is_lost
            && !stated.clone().any(|stated| stated == setting)
        {
            true => {
                let word = sconce_rules::Keyword::word(setting);
                Err(Problem::new(format!(
                    "a proposal has set `{word}` to something that this removes"
                ))
                .fix(format!("amend `rules.{word}` with it")))
            }
            false => Ok(()),
        };
        let formula = |id: FormulaId| {
            let path = &self.old.rulebook.combat[id.index()].path;
            self.new
                .rulebook
                .combat
                .iter()
                .position(|combat| combat.path == *path)
                .map(|at| FormulaId(at as u32))
        };
        let (before, mut settings) = (old.settings, old.settings);
        settings.respawn_room = before.respawn_room.and_then(|room| self.room(room));
        (settings.roll, settings.damage) =
            (before.roll.and_then(formula), before.damage.and_then(formula));
        kept(
            Setting::RespawnRoom,
            before.respawn_room.is_some() != settings.respawn_room.is_some(),
        )?;
        kept(Setting::Roll, before.roll.is_some() != settings.roll.is_some())?;
        kept(Setting::Damage, before.damage.is_some() != settings.damage.is_some())?;
        stated.for_each(|setting| setting.copy(&self.new.settings, &mut settings));
        new.settings = settings;
        Ok(())
    }
}

impl Position {
    /// The same position under amended rules, before they [`take_effect`].
    pub(crate) fn amended(
        self,
        scenario: &Arc<Scenario>,
        amendment: &Amendment,
    ) -> Result<Self, Problem> {
        let (old, new) = (&*self.scenario, &**scenario);
        let is_alike = |a: &Values, b: &Values| match (a, b) {
            (Values::Names(a), Values::Names(b)) => a == b,
            _ => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        let stats = new.names.stats.defined().zip(&new.stats).map(|(name, stat)| {
            let earlier = old.names.stats.exactly(name).map(StatId);
            earlier.filter(|&id| {
                old.stat(id).owner == stat.owner && is_alike(&old.stat(id).values, &stat.values)
            })
        });
        let renumbering = Renumbering { old, new, stats: stats.collect() };
        let globals = renumbering.globals(&self.globals, &amendment.restates)?;
        let starts: Vec<_> = new.stats_of(Owner::Player).map(|(_, stat)| stat.start).collect();
        let players: Vec<_> = self
            .players
            .into_iter()
            .map(|player| renumbering.player(player, &starts))
            .collect::<Result<_, _>>()?;
        Ok(Self { scenario: Arc::clone(scenario), seating: self.seating, globals, players })
    }
}

/// Everyone's modifiers follow the new rules at once, and meters their maxima (1.8).
pub fn take_effect(game: &View<Now>, changes: &[KeyChange]) {
    game.tell(|| Event::Amended(changes.to_vec()));
    modifiers::refresh_everyone(game);
    hooks::finish_deed(game);
}
