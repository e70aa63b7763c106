//! Between a trial's columns and the plain records of a [`Position`].

use std::collections::BTreeSet;
use std::sync::Arc;

use sconce_rules::{Keyword, LawId, ProposalId, RoomId, ThingId};
use sconce_scenario::{Owner, Setting};

use crate::clauses::copies::records as copies;
use crate::clauses::{counts, ongoing, rooms, statutes};
use crate::machine::*;
use crate::plan::Plan;
use crate::state::*;

impl Plan {
    /// For a game that goes on from these positions, which share their scenario and their seating.
    pub fn of_positions<'a>(first: &Position, all: impl Iterator<Item = &'a Position>) -> Self {
        let so_far: Vec<_> = all.map(|position| &position.globals).collect();
        Self::new(Arc::clone(&first.scenario), first.seating.clone(), &so_far)
    }
}

/// In the order of their seats.
pub fn players(game: &View<Now>) -> impl ExactSizeIterator<Item = Player> {
    let numbering = copies::Numbering::of(game);
    (0..game.plan.players()).map(move |seat| player(game, seat.into(), &numbering))
}

fn player(game: &View<Now>, seat: Int<Now>, numbering: &copies::Numbering) -> Player {
    let (row, holdings) = (game.row(seat), counts::holdings(game, Keeper::Player(seat)));
    let timer = |(thing, _): (ThingId, u32)| {
        (thing, counts::remaining(game, seat, thing.0.into()).get() as u32)
    };
    let layout = &game.plan.layout;
    let mut player = Player {
        identity: game.load_row(row),
        character: game.load_row(row),
        vitals: game.load_row(row),
        location: game.load_row(row),
        link: game.load_row(row),
        ledger: game.load_row(row),
        activity: if layout.has_activity { game.load_row(row) } else { Activity::NONE },
        stats: game.numbers(Stats::COLUMN, row, layout.width(Stats::COLUMN) / 2).collect(),
        timers: holdings.iter().map(timer).filter(|timer| timer.1 > 0).collect(),
        marks: counts::marks(game, Some(seat)),
        holdings,
    };
    if game.plan.holds_copies {
        numbering.number_held(game, Owner::Player, &mut player.stats);
    }
    player
}

pub fn globals(game: &View<Now>) -> Globals {
    let (scenario, progress) = (game.scenario, game.own_row::<Progress>());
    let (rooms, room_stats) =
        (scenario.names.rooms.count(), game.plan.layout.width(RoomStats::COLUMN) / 2);
    let of_room =
        |room: u32| game.numbers(RoomStats::COLUMN, game.trial * rooms + room, room_stats);
    let numbering = copies::Numbering::of(game);
    let mut globals = Globals {
        period: progress.period,
        ended: progress.has_ended != 0,
        destructions: progress.destructions,
        settings: statutes::settings(game),
        standings: (0..scenario.proposals.len() as u32)
            .map(|id| statutes::standing(game, ProposalId(id)))
            .collect(),
        passed: statutes::passed(game),
        in_force: (0..scenario.laws.len() as u32)
            .map(|id| statutes::is_in_force(game, LawId(id)).get())
            .collect(),
        stats: game
            .numbers(GameStats::COLUMN, game.trial, scenario.values_of(Owner::Game) as u32)
            .collect(),
        room_stats: (0..if room_stats > 0 { rooms } else { 0 }).flat_map(of_room).collect(),
        lying: Default::default(),
        marks: counts::marks(game, None),
        copies: copies::all(game, &numbering),
        turns: (progress.has_turns != 0).then(|| {
            let Progress { turn, next_turn, picks, turn_is_over, .. } = progress;
            TurnsSoFar { turn, next_turn, picks, turn_is_over: turn_is_over != 0 }
        }),
    };
    numbering.number_held(game, Owner::Game, &mut globals.stats);
    numbering.number_held(game, Owner::Room, &mut globals.room_stats);
    let mut changed = BTreeSet::from_iter(rooms_in_the_table(game));
    changed.extend(
        game.overflow(None)
            .lock()
            .keys()
            .filter(|key| matches!(key.1, Counter::Lying(_)))
            .map(|key| key.0),
    );
    for room in changed {
        globals.lay_out(scenario, RoomId(room), counts::holdings(game, Keeper::Room(room.into())));
    }
    globals
}

fn rooms_in_the_table(game: &View<Now>) -> std::ops::Range<u32> {
    0..if game.plan.layout.width(Lying::COLUMN) > 0 { game.scenario.names.rooms.count() } else { 0 }
}

pub fn position(game: &View<Now>) -> Position {
    Position {
        scenario: Arc::clone(&game.plan.scenario),
        seating: game.plan.seating.clone(),
        globals: globals(game),
        players: players(game).collect(),
    }
}

/// Writes a trial into columns whose tables are blank. In a game that `is_new` nothing has happened yet.
pub fn put(
    game: &View<Now>,
    (trial, is_new): (u64, bool),
    globals: &Globals,
    players: impl Iterator<Item = Player>,
) {
    let Globals { period, destructions, ended, turns, .. } = *globals;
    let TurnsSoFar { turn, next_turn, picks, turn_is_over } = turns.unwrap_or_default();
    game.set_own_row(&Progress {
        trial: trial as i64,
        period,
        destructions,
        has_ended: ended.into(),
        has_turns: turns.is_some().into(),
        turn_is_over: turn_is_over.into(),
        turn,
        next_turn,
        picks,
    });
    game.set_own_row(&if is_new {
        Notes { has_moves: 1, ..Notes::default() }
    } else {
        Notes::after_a_break()
    });
    put_statutes(game, globals);
    put_stats_and_things(game, globals);
    let seated =
        players.zip(0_u32..).map(|(player, seat)| put_player(game, seat.into(), &player)).count();
    if seated == game.plan.players() {
        copies::put(game, &globals.copies);
        game.call_for_many(Family::Arrive.into(), &[0.into(), seated.into()], seated);
    }
}

fn put_statutes(game: &View<Now>, globals: &Globals) {
    Setting::ALL
        .iter()
        .for_each(|&setting| statutes::change_setting(game, setting, &globals.settings));
    for (law, &is_in_force) in (0..).map(LawId).zip(&globals.in_force) {
        game.set_own(game.plan.layout.in_force(law), i32::from(is_in_force));
    }
    let failed =
        (0..).map(ProposalId).zip(&globals.standings).filter(|it| *it.1 == Standing::Failed);
    failed.for_each(|(proposal, _)| statutes::close(game, proposal, None));
    globals
        .passed
        .iter()
        .enumerate()
        .for_each(|(before, &proposal)| statutes::close(game, proposal, Some(before)));
}

fn put_stats_and_things(game: &View<Now>, globals: &Globals) {
    let (scenario, room_stats) =
        (game.scenario, game.plan.layout.width(RoomStats::COLUMN) as usize / 2);
    game.set_numbers(GameStats::COLUMN, game.trial, &globals.stats);
    for (stats, room) in globals.room_stats.chunks(room_stats.max(1)).zip(0_u32..) {
        game.set_numbers(
            RoomStats::COLUMN,
            game.trial * scenario.names.rooms.count() + room,
            stats,
        );
    }
    for room in rooms_in_the_table(game).map(RoomId).chain(globals.lying.keys().copied()) {
        let lying = globals.lying_in(scenario, room);
        for (thing, _) in lying.iter().chain(scenario.rooms.kind(room).talismans.iter()) {
            counts::set_lying(
                game,
                rooms::built(game, room.0.into()),
                thing.0.into(),
                lying.copies(thing).into(),
            );
        }
    }
    globals
        .marks
        .iter()
        .for_each(|&(mark, value)| counts::set_mark(game, None, mark, value.into()));
}

/// Their modifiers are still to be summed, by [`Family::Arrive`].
#[inline]
pub fn put_player(game: &View<Now>, seat: Int<Now>, player: &Player) {
    let row = game.row(seat);
    game.store_row(row, &player.identity);
    game.store_row(row, &player.character);
    game.store_row(row, &player.vitals);
    game.store_row(row, &player.location);
    game.store_row(row, &player.link);
    game.store_row(row, &player.ledger);
    game.store_row(row, &Abilities::default());
    if game.plan.layout.has_activity {
        game.store_row(row, &player.activity);
        ongoing::count_keeper(game, seat, 1);
    }
    game.set_numbers(Stats::COLUMN, row, &player.stats);
    for (thing, copies) in player.holdings.iter() {
        counts::set_copies(game, seat, thing.0.into(), copies.into());
        game.add_to_own(Notes::HELD, copies);
    }
    player.timers.iter().for_each(|&(status, left)| {
        counts::set_remaining(game, seat, status.0.into(), left.into())
    });
    player
        .marks
        .iter()
        .for_each(|&(mark, value)| counts::set_mark(game, Some(seat), mark, value.into()));
}
