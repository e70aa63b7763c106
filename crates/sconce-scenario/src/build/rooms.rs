//! Rooms and their Ordinances, as data.

use std::ops::Range;

use sconce_rules::{OrdinanceId, limits};

use super::hosts::path;
use super::players::PlayerReader;
use super::{Builder, define_each, or_zero};
use crate::keys::*;
use crate::place::Text;
use crate::{
    Host, OpenTo, Ordinance, Place, Problem, Problems, Procedure, RoomKind, Source, Usable,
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

    pub(super) fn lay_out(&mut self, kind: usize, talismans: Option<&Copies>) {
        let mut reader = PlayerReader { scenario: &self.scenario, problems: &mut self.problems };
        self.scenario.rooms.kinds[kind].talismans = reader.holdings([None, talismans, None]);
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
}
