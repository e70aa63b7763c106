//! Carries a game over into amended rules, in which things may have other numbers.

use std::sync::Arc;

use sconce_rules::{
    FormulaId, OrdinanceId, PileId, ProposalId, RoomId, Settings, StatId, ThingId, limits,
};
use sconce_scenario::{
    Amendment, Cohort, Holdings, Holds, KeyChange, Names, Owner, Per, Problem, Restated, Scenario,
    Setting, Stat, ThingKind, Usable, Values,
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
    /// The new number of each copy, or -1 if it is gone.
    copies: Vec<i64>,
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

    fn keeper(&self, keeper: Keeper) -> Option<Keeper> {
        Some(match keeper {
            Keeper::Player(_) => keeper,
            Keeper::Room(room) => Keeper::Room(self.room(room)?),
            Keeper::Pile(PileAt { pile, owner }) => {
                let (kind, new) =
                    (self.old.pile(pile).owner, PileId(self.same(|it| &it.names.piles, pile.0)?));
                let owner = if kind == Owner::Room { self.room(RoomId(owner))?.0 } else { owner };
                Keeper::Pile(
                    (self.new.pile(new).owner == kind).then_some(PileAt { pile: new, owner })?,
                )
            }
        })
    }

    /// The place among a new stat's values of one that an old stat had.
    fn place(&self, [old, new]: [&Stat; 2], place: usize) -> Option<usize> {
        let first_talisman = |scenario: &Scenario| scenario.things_of(ThingKind::Talisman).start;
        match (&old.per, &new.per) {
            (None, None) | (Some(Per::Player), Some(Per::Player)) => Some(place),
            (Some(Per::Room), Some(Per::Room)) => {
                self.room(RoomId(place as u32)).map(RoomId::index)
            }
            (Some(Per::Talisman), Some(Per::Talisman)) => Some(
                (self.thing(ThingId(first_talisman(self.old) + place as u32))?.0
                    - first_talisman(self.new)) as usize,
            ),
            (Some(Per::Range(old)), Some(Per::Range(new))) => Some(old.start() + place as i64)
                .filter(|index| new.contains(index))
                .map(|index| (index - new.start()) as usize),
            (Some(Per::Choices(old)), Some(Per::Choices(new))) => {
                let word = self.same(|it| &it.names.choices, old[place] as u32)?;
                new.iter().position(|&it| it == i64::from(word))
            }
            _ => None,
        }
    }

    fn value(&self, stat: &Stat, value: i64) -> Option<i64> {
        match &stat.values {
            Values::Numbers { range, .. } => Some(value.clamp(*range.start(), *range.end())),
            Values::Choices(choices) => self
                .same(|it| &it.names.choices, value as u32)
                .map(i64::from)
                .filter(|id| choices.contains(id)),
            _ if value < 0 => Some(value),
            Values::Flag | Values::Names(Holds::Player) => Some(value),
            Values::Names(Holds::Copy) => self.copies.get(value as usize).copied(),
            Values::Names(Holds::Room) => {
                Some(self.room(RoomId(value as u32)).map_or(-1, |room| room.0.into()))
            }
            Values::Names(_) => {
                Some(self.thing(ThingId(value as u32)).map_or(-1, |thing| thing.0.into()))
            }
        }
    }

    /// The values of one owner's stats. A new one is as it `starts`, as is one that its stat can no longer hold.
    fn stats(&self, owner: Owner, values: &[i64], starts: &[i64]) -> Vec<i64> {
        let mut kept = starts.to_vec();
        for (id, new) in self.new.stats_of(owner) {
            let Some(old) = self.stats[id.index()].map(|old| self.old.stat(old)) else { continue };
            for (place, &value) in values[old.columns()].iter().enumerate() {
                if let (Some(place), Some(value)) =
                    (self.place([old, new], place), self.value(new, value))
                {
                    kept[new.column + place] = value;
                }
            }
        }
        kept
    }

    fn copy(&self, old: &CopyRecord) -> Option<CopyRecord> {
        let (keeper, kind) = (self.keeper(old.keeper)?, self.thing(old.kind)?);
        Some(CopyRecord {
            keeper,
            kind,
            stats: self.stats(Owner::Talisman, &old.stats, &self.new.thing(kind).stats).into(),
        })
    }

    /// The copies that are left, and those with which new piles are filled.
    fn copies(&self, old: &[CopyRecord], at_start: Vec<CopyRecord>) -> Vec<CopyRecord> {
        let (old_names, names) = (&self.old.names, &self.new.names);
        let of_players = self.new.present_players().filter(|_| !self.new.piles.is_empty());
        let of_players = of_players.flat_map(|it| {
            CopyRecord::of_player(
                self.new,
                &Cohort { piles: None, ..self.new.cohort_of(it).clone() },
                it,
            )
        });
        let is_new = |copy: &CopyRecord| {
            let Keeper::Pile(PileAt { pile, owner }) = copy.keeper else { return false };
            let kind = self.new.pile(pile).owner;
            old_names
                .piles
                .exactly(&names.pile(pile))
                .is_none_or(|old| self.old.pile(PileId(old)).owner != kind)
                || (kind == Owner::Room
                    && old_names.rooms.exactly(&names.room(RoomId(owner))).is_none())
        };
        old.iter()
            .filter_map(|copy| self.copy(copy))
            .chain(at_start.into_iter().chain(of_players).filter(is_new))
            .collect()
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
            // One that is no longer timed stays until it is taken.
            let is_freed =
                self.old.thing(old_thing).is_timed() && !self.new.thing(thing).is_timed();
            Some((thing, left.map(|timer| timer.1).or(self.new.thing(thing).lasts)?))
                .filter(|_| !is_freed)
        };
        let mark = |&(mark, value): &(Mark, u32)| {
            let mark = match mark {
                Mark::Used(usable) => Mark::Used(self.usable(usable)?),
                Mark::Cooling(usable) => Mark::Cooling(self.usable(usable)?),
                Mark::Voted(proposal) => Mark::Voted(self.proposal(proposal)?),
                Mark::Drew(_) | Mark::NextTurn | Mark::Picking | Mark::Won => mark,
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
            stats: self.stats(Owner::Player, &old.stats, starts).into(),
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
            turns: old.turns,
            copies: self.copies(&old.copies, start.copies.clone()),
            ..start.clone()
        };
        self.settings(old, &mut new, restates)?;
        for (proposal, standing) in (0..).map(ProposalId).zip(&old.standings) {
            self.proposal(proposal)
                .into_iter()
                .for_each(|proposal| new.standings[proposal.index()] = *standing);
        }
        new.passed = old.passed.iter().filter_map(|&proposal| self.proposal(proposal)).collect();
        let laws = self.new.names.laws.numbers_for(&self.old.names.laws);
        for (law, in_force) in laws.zip(&old.in_force) {
            law.into_iter().for_each(|law| new.in_force[law as usize] = *in_force);
        }
        new.stats = self.stats(Owner::Game, &old.stats, &start.stats);
        let [old_width, width] = [self.old, self.new].map(|it| it.values_of(Owner::Room));
        for (from, values) in (0..).map(RoomId).zip(old.room_stats.chunks(old_width.max(1))) {
            let Some(to) = self.room(from) else { continue };
            let values = self.stats(Owner::Room, values, &self.new.rooms.kind(to).stats);
            new.room_stats[to.index() * width..][..width].copy_from_slice(&values);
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
                Restated::GameStat(stat) => self
                    .new
                    .stat(stat)
                    .columns()
                    .for_each(|place| new.stats[place] = start.stats[place]),
                Restated::RoomStat(kind, stat) => {
                    let stat = self.new.stat(stat);
                    let places = rooms(kind).flat_map(|room| {
                        stat.columns().map(move |column| room.index() * width + column)
                    });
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
        kept(
            Setting::RespawnRoom,
            before.respawn_room.is_some() != settings.respawn_room.is_some(),
        )?;
        let Settings { roll, damage, initiative, goal, .. } = &mut settings;
        for (setting, id) in [
            (Setting::Roll, roll),
            (Setting::Damage, damage),
            (Setting::Initiative, initiative),
            (Setting::Goal, goal),
        ] {
            let before = std::mem::replace(id, id.and_then(formula));
            kept(setting, before.is_some() != id.is_some())?;
        }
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
        let (mut renumbering, mut numbers) =
            (Renumbering { old, new, stats: stats.collect(), copies: Vec::new() }, 0..);
        let stays =
            |copy: &CopyRecord| renumbering.keeper(copy.keeper).and(renumbering.thing(copy.kind));
        renumbering.copies = self
            .globals
            .copies
            .iter()
            .map(|copy| stays(copy).and_then(|_| numbers.next()).unwrap_or(-1))
            .collect();
        let globals = renumbering.globals(&self.globals, &amendment.restates)?;
        let starts: Vec<_> =
            new.stats_of(Owner::Player).flat_map(|(_, stat)| stat.first_values()).collect();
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
