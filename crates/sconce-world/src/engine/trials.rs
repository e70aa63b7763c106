//! The trials that share one world. Each has a run of rows and sees nothing of the others.
//!
//! Packing them spreads the fixed cost of running a schedule over hundreds of small games.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_platform::cell::SyncCell;
use rayon::prelude::*;
use sconce_rules::LawId;
use sconce_rules::luck::lanes::Blocks;
use sconce_scenario::Scenario;

use super::agenda::Agenda;
use super::columns::{Columns, Readable};
use super::lanes::{self, Program};
use super::order::Order;
use super::pools::Pools;
use super::shortcuts::Shortcuts;
use super::sieve::{Lines, Players};
use super::strikes::Strikes;
use super::turns::Entry;
use super::waves::Waves;
use crate::clauses::period::Round;
use crate::clauses::reach::Plan;
use crate::state::*;

/// With no more players than this, looking at every seat is as fast as an index of rooms.
const FEW: usize = 2 * RoomIndex::UNSORTED;

/// What is worked out from the scenario, and that play does not change.
#[derive(Resource)]
pub struct Setup {
    pub scenario: Arc<Scenario>,
    pub seating: Seating,
    pub plan: Plan,
    pub shortcuts: Shortcuts,
    /// For each law, its `each_period` for all trials at once, if that can be.
    pub programs: Vec<Option<Program>>,
    /// Into how many runs of seats a round is cut for the threads.
    pub parts: usize,
}

pub struct Trial {
    pub globals: Globals,
    pub journal: Journal,
    room_index: RoomIndex,
    agenda: Agenda,
}

impl Trial {
    pub fn new(globals: Globals, journal: Journal) -> Self {
        Self { globals, journal, room_index: RoomIndex::default(), agenda: Agenda::default() }
    }

    pub fn forget_rooms(&mut self) {
        self.room_index.forget();
    }
}

#[derive(Resource)]
pub struct Trials {
    /// A journal has cells, so it is only ever reached through `&mut`.
    all: SyncCell<Vec<Trial>>,
    /// Those that the systems visit, in ascending order: a trial that has settled waits for the rest.
    pub playing: Vec<u32>,
    /// Lent to each trial's journal while it is played.
    pub books: Option<Box<Books>>,
    /// For each row, the lines of its policy that the sieve has left in this round.
    lines: Vec<Lines>,
    /// Whether any trial is attended in this period.
    is_attended: bool,
    /// Whether a roll may be waiting in any trial, as one can be after any statement.
    pub may_be_forced: bool,
    scratch: Scratch,
}

impl Trials {
    pub fn new(all: Vec<Trial>) -> Self {
        let playing = (0..all.len() as u32).collect();
        Self {
            all: SyncCell::new(all),
            playing,
            books: None,
            lines: Vec::new(),
            is_attended: true,
            may_be_forced: true,
            scratch: Scratch::default(),
        }
    }

    pub fn all(&mut self) -> &mut Vec<Trial> {
        self.all.get()
    }

    /// Looks whether anyone attends the period that is about to be played.
    pub fn take_attendance(&mut self) {
        let all = self.all.get();
        self.may_be_forced =
            self.may_be_forced && all.iter().any(|trial| !trial.journal.forced.is_empty());
        // Only the first trial is ever listened to.
        self.is_attended = self.books.is_some() || self.may_be_forced || all[0].journal.listening;
    }

    /// Keeps playing only the trials that are not over, and tells whether there are any.
    pub fn retain_unended(&mut self) -> bool {
        let (all, mut kept) = (self.all.get(), 0);
        for at in 0..self.playing.len() {
            let Trial { globals, journal, .. } = &all[self.playing[at] as usize];
            self.playing[kept] = self.playing[at];
            kept += usize::from(!(globals.ended | journal.has_failed()));
        }
        self.playing.truncate(kept);
        kept > 0
    }

    #[inline(always)]
    pub fn each_playing(&mut self, mut visit: impl FnMut(usize, &mut Trial)) {
        let all = self.all.get();
        self.playing.iter().for_each(|&index| visit(index as usize, &mut all[index as usize]));
    }
}

/// The trials at some ascending places.
#[inline(always)]
fn among<'a>(
    all: &'a mut [Trial],
    places: &'a [u32],
) -> impl Iterator<Item = (usize, &'a mut Trial)> {
    let (mut later, mut passed) = (all, 0);
    places.iter().map_while(move |&place| {
        let skipped = place - std::mem::replace(&mut passed, place + 1);
        later = std::mem::take(&mut later).get_mut(skipped as usize..)?;
        Some((place as usize, later.split_off_first_mut()?))
    })
}

/// One thread's working memory, so that no round allocates once it is warm.
#[derive(Default)]
pub struct Scratch {
    pub seats: Vec<Seat>,
    pub(super) entries: Vec<Entry>,
    pub(super) gaps: Vec<usize>,
    pub(super) strikes: Strikes,
    pub(super) waves: Waves,
    pub players: Vec<u32>,
    pub blocks: Blocks,
    pub slots: Vec<f64>,
    pub(super) pools: Pools,
    pub(super) order: Order,
    lanes: lanes::Memory,
}

/// What the engine has at hand for one trial, beside the view of it.
pub struct Tools<'a> {
    /// The trial's place among those of this world.
    pub trial: usize,
    pub setup: &'a Setup,
    /// How many parts this trial may be cut into.
    pub parts: usize,
    pub room_index: &'a RoomIndex,
    /// What [`Games::sift`] has left, from this trial's first seat on.
    pub lines: &'a [Lines],
    pub agenda: &'a mut Agenda,
    pub scratch: &'a mut Scratch,
}

/// The state of each trial apart from its players: its settings, laws, stats and journal.
#[derive(SystemParam)]
pub struct Games<'w> {
    pub setup: Res<'w, Setup>,
    pub trials: ResMut<'w, Trials>,
}

/// [`Games::each`], compiled once more for when the `round` is bare. That copy asks no question of
/// rules, listeners or books. Without a round, the columns have no rules anyway.
macro_rules! each {
    ($games:ident, $round:expr, $columns:expr, $play:expr) => {
        if $games.is_bare($round) {
            $games.each($columns.bare(), $play)
        } else {
            $games.each($columns, $play)
        }
    };
}
pub(crate) use each;

impl Games<'_> {
    /// Plays each trial that is playing and is not over.
    #[inline(always)]
    pub fn each<C: Columns>(&mut self, columns: C, mut play: impl FnMut(&mut View<C>, &mut Tools)) {
        self.visit(
            columns,
            #[inline(always)]
            |game, tools| {
                if !game.is_over() {
                    play(game, tools);
                }
            },
        );
    }

    /// Shows each trial that is playing, over or not.
    #[inline(always)]
    pub fn visit<C: Columns>(
        &mut self,
        columns: C,
        mut visit: impl FnMut(&mut View<C>, &mut Tools),
    ) {
        let (setup, Trials { all, playing, books, lines, scratch, .. }) =
            (&*self.setup, &mut *self.trials);
        let players = setup.seating.count();
        let mut trials = among(all.get(), playing);
        let Some((mut trial, Trial { globals, journal, room_index, agenda })) = trials.next()
        else {
            return;
        };
        let (mut room_index, mut agenda) = (&*room_index, agenda);
        // One view is turned to each trial in turn, since copying its columns costs as much as a small round.
        let mut game = View {
            scenario: &setup.scenario,
            seating: &setup.seating,
            room_index: None,
            globals: GlobalsAccess::Exclusive(globals),
            journal,
            seats: 0..players as u32,
            players: columns,
        };
        loop {
            let journal = &mut *game.journal;
            if C::IS_ATTENDED && books.is_some() {
                (journal.keeps_books, *journal.books.get_mut()) = (true, books.take());
            }
            let is_indexed = players > FEW
                && room_index.is_built()
                && (!journal.moved || journal.arrivals.is_some());
            let parts = if setup.parts > 1 && !journal.is_attended() { setup.parts } else { 1 };
            game.room_index = is_indexed.then_some(room_index);
            game.players.seek(trial * players);
            let lines = lines.get(trial * players..).unwrap_or_default();
            visit(
                &mut game,
                &mut Tools { trial, setup, parts, room_index, lines, agenda, scratch },
            );
            if game.keeps_books() {
                *books = game.journal.books.take();
            }
            let Some((number, next)) = trials.next() else { return };
            (trial, room_index, agenda) = (number, &next.room_index, &mut next.agenda);
            (game.globals, game.journal) =
                (GlobalsAccess::Exclusive(&mut next.globals), &mut next.journal);
        }
    }

    /// Whether no rule can step into this round, and nobody attends it.
    #[inline(always)]
    pub fn is_bare(&self, round: Option<Round>) -> bool {
        !self.trials.is_attended && round.is_none_or(|round| !self.setup.plan.has_rules(round))
    }

    /// Finds the lines that might apply to each player in a round of the policies.
    pub fn sift(&mut self, round: Round, columns: &Readable) {
        /// So many players' components stay in the cache from one table to the next.
        const AT_ONCE: usize = 512;
        let (setup, trials) = (&*self.setup, &mut *self.trials);
        let (sieve, seats) = (setup.shortcuts.sieve(round), setup.seating.count());
        let mut players =
            Players { scenario: &setup.scenario, columns, reattack: false, level_cost: i64::MAX };
        trials.each_playing(|_, trial| {
            players.reattack |= trial.globals.settings.reattack;
            players.level_cost = players.level_cost.min(trial.globals.settings.level_cost);
        });
        trials.lines.resize(columns.identity.len(), 0);
        if trials.playing.len() >= 8.max(trials.all().len() / 8) {
            return sieve.sift_across(players, seats, &mut trials.lines);
        }
        for first in trials.playing.iter().map(|&trial| trial as usize * seats) {
            let (lines, sift) = (&mut trials.lines[first..][..seats], |(at, kept)| {
                sieve.sift_neighbours(players, first + at * AT_ONCE, kept)
            });
            if setup.parts > 1 && !trials.is_attended {
                lines.par_chunks_mut(AT_ONCE).enumerate().with_min_len(16).for_each(sift);
            } else {
                lines.chunks_mut(AT_ONCE).enumerate().for_each(sift);
            }
        }
    }

    /// Plays a law's steps in many trials at once. Returns the first trial from which on that could
    /// not be done, if there is one.
    pub fn play_in_lanes(&mut self, law: LawId) -> Option<usize> {
        let Trials { all, playing, scratch, is_attended, .. } = &mut *self.trials;
        let program = self.setup.programs[law.index()].as_ref();
        let Some(program) = program.filter(|_| !*is_attended && playing.len() > 1) else {
            return Some(0);
        };
        program.prepare(&mut scratch.lanes);
        let (mut trials, mut bound) = (among(all.get(), playing), Vec::with_capacity(lanes::WIDTH));
        playing.chunks(lanes::WIDTH).find_map(|places| {
            bound.clear();
            for (_, Trial { globals, journal, .. }) in trials.by_ref().take(places.len()) {
                if globals.in_force[law.index()] && !globals.ended && !journal.has_failed() {
                    bound.push(globals);
                }
            }
            let played = program.play(&self.setup.scenario, &mut bound, &mut scratch.lanes);
            played.is_none().then_some(places[0] as usize)
        })
    }

    /// Whether many trials share the world. A look down a whole column is then much quicker than
    /// turning to each of them to find nothing to do.
    pub fn are_packed(&self) -> bool {
        self.trials.playing.len() > 1
    }

    pub fn is_near_the_limit_on_holdings(&mut self) -> bool {
        let (setup, mut is_near) = (&*self.setup, false);
        self.trials.each_playing(|_, trial| {
            is_near |= setup.plan.is_near_limit(&trial.globals, setup.seating.count())
        });
        is_near
    }

    /// Builds the index of rooms for a script, unless arrivals since the last one are known.
    pub fn index_rooms_if_stale(&mut self, locations: &[Location]) {
        if self.setup.seating.count() > FEW && self.trials.all()[0].journal.arrivals.is_none() {
            self.trials.each_playing(|_, trial| trial.forget_rooms());
            self.index_rooms(locations);
        }
    }

    /// Rebuilds the index of rooms in each trial where someone has moved.
    pub fn index_rooms(&mut self, locations: &[Location]) {
        let (players, rooms) =
            (self.setup.seating.count(), self.setup.scenario.names.rooms.count() as usize);
        let tracks_arrivals = self.setup.plan.looks_into_rooms && players > FEW;
        self.trials.each_playing(|index, Trial { journal, room_index, .. }| {
            if std::mem::take(&mut journal.moved) || !room_index.is_built() {
                room_index.rebuild(&locations[index * players..][..players], rooms);
                journal.arrivals = tracks_arrivals.then(Default::default);
            }
        });
    }
}
