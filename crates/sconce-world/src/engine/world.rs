//! The `bevy_ecs` world of a game. Each player is an entity, and so is each trial.

use std::iter::repeat_n;
use std::ops::Range;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemState};
use sconce_scenario::{Formula, Scenario};

use super::columns::{Columns, Lend};
use super::snapshot::Snapshot;
use super::trials::{Manner, Trials};
use super::{programs, records};
use crate::clauses::period;
use crate::machine::*;
use crate::plan::Plan;
use crate::state::*;

type OfTrials<'w, 's> =
    Query<'w, 's, (&'static mut Progress, &'static mut Notes, &'static mut Tally)>;

/// What every system has: the plan, and the state of each trial as a whole.
#[derive(SystemParam)]
pub struct Games<'w, 's> {
    plan: Res<'w, Plan>,
    trials: ResMut<'w, Trials>,
    own: OfTrials<'w, 's>,
    statutes: ResMut<'w, Statutes>,
    stats: ResMut<'w, GameStats>,
}

/// All the rest, which a rule of the language may read and write.
pub type Everything<'w, 's> = (
    Query<
        'w,
        's,
        (
            &'static mut Identity,
            &'static mut Character,
            &'static mut Modifiers,
            &'static mut Vitals,
            &'static mut Location,
            &'static mut Link,
            &'static mut Abilities,
            &'static mut Ledger,
            Option<&'static mut Activity>,
        ),
    >,
    (
        ResMut<'w, Stats>,
        ResMut<'w, Belongings>,
        ResMut<'w, Timers>,
        ResMut<'w, Marks>,
        ResMut<'w, Cooldowns>,
    ),
    (ResMut<'w, RoomStats>, ResMut<'w, Keepers>, ResMut<'w, Lying>),
);

impl Games<'_, '_> {
    /// Plays a step in every trial. It can reach no more of the players and the rooms than is `lent`.
    #[inline]
    pub fn play(&mut self, step: Step, mut lent: impl Lend) {
        self.open(&mut lent, |plan, trials, columns| trials.play(plan, columns, step));
    }

    #[inline]
    fn open<R>(
        &mut self,
        lent: &mut impl Lend,
        work: impl FnOnce(&Plan, &mut Trials, &mut Columns) -> R,
    ) -> R {
        let columns = &mut Columns::new();
        self.own.lend_to(columns);
        self.statutes.lend_to(columns);
        self.stats.lend_to(columns);
        lent.lend_to(columns);
        work(&self.plan, self.trials.bypass_change_detection(), columns)
    }
}

/// The components that every player has, in any scenario.
type Essentials = (Identity, Character, Modifiers, Vitals, Location, Link, Abilities, Ledger);

pub struct GameWorld {
    pub ecs: World,
    access: SystemState<(Games<'static, 'static>, Everything<'static, 'static>)>,
    progress: SystemState<(ResMut<'static, Trials>, OfTrials<'static, 'static>)>,
}

/// A trial outside any world.
pub struct Trial {
    pub number: u64,
    pub position: Position,
    pub tally: Tally,
    pub journal: Journal,
}

/// `bevy_ecs` doubles its list of entities when that is full, and writes all of it. Some unused
/// entities give the list a length from which the doubling ends just beyond a large `count`.
fn make_room_for_entities(ecs: &mut World, count: usize) {
    const MOST_UNUSED: usize = 4_096;
    if count > 16 * MOST_UNUSED {
        let needed = count + 2 * MOST_UNUSED;
        let length = needed.div_ceil(needed.div_ceil(MOST_UNUSED).next_power_of_two());
        let last = ecs.entity_allocator().alloc_many(length as u32).last();
        ecs.spawn_empty_at(last.expect("there are some")).expect("it has just been allocated");
    }
}

impl GameWorld {
    /// A world with room for so many trials, which are blank.
    pub fn new(mut plan: Plan, trials: usize, manner: Manner) -> Self {
        plan.fit_shape(trials == 1);
        let (mut ecs, rows) = (World::new(), plan.players() * trials);
        size_tables(&mut ecs, |column| trials * plan.layout.words(column, plan.players()));
        ecs.insert_resource(Trials::new(&mut plan, trials, manner));
        ecs.insert_resource(plan);
        // Each resource that came after the players would take four bytes for every one of them.
        ecs.init_resource::<Schedules>();
        drop(ecs.spawn_batch(repeat_n(<(Progress, Notes, Tally)>::default(), trials)));
        make_room_for_entities(&mut ecs, rows);
        let mut world =
            Self { access: SystemState::new(&mut ecs), progress: SystemState::new(&mut ecs), ecs };
        world.spawn_players(rows);
        world
    }

    fn spawn_players(&mut self, count: usize) {
        match self.plan().layout.has_activity {
            true => {
                drop(self.ecs.spawn_batch(repeat_n((Essentials::default(), Activity::NONE), count)))
            }
            false => drop(self.ecs.spawn_batch(repeat_n(Essentials::default(), count))),
        }
    }

    pub fn of_trials(trials: Vec<Trial>, manner: Manner) -> Self {
        let plan =
            Plan::of_positions(&trials[0].position, trials.iter().map(|trial| &trial.position));
        let mut world = Self::new(plan, trials.len(), manner);
        for (at, Trial { number, position, tally, journal }) in trials.into_iter().enumerate() {
            world.put(at, (number, false), &position.globals, position.players.into_iter());
            world.keep(at, &tally, journal);
        }
        world
    }

    /// About how much memory a player takes, with what `bevy_ecs` keeps beside each component and entity.
    pub fn bytes_for_a_player(scenario: &Scenario) -> usize {
        const TICKS: usize = 8;
        const ELSEWHERE: usize = 72;
        let layout = Layout::new(scenario, &scenario.rulebook.of_all_lists, Vec::new());
        (0..PLAYER_COLUMNS).map(|column| 4 * layout.width(column) as usize).sum::<usize>()
            + 9 * TICKS
            + ELSEWHERE
    }

    pub fn plan(&self) -> &Plan {
        self.ecs.resource()
    }

    /// Changes the plan, and drops the code that relied on it if `change` says that it did.
    pub fn replan(&mut self, change: impl FnOnce(&mut Plan) -> bool) {
        if change(&mut self.ecs.resource_mut::<Plan>()) {
            let compiling = self.trials().manner.compiling;
            let program = programs::of(&mut self.ecs.resource_mut(), compiling);
            self.trials().program = program;
        }
    }

    #[inline]
    pub fn trials(&mut self) -> &mut Trials {
        self.ecs.resource_mut::<Trials>().into_inner()
    }

    #[inline]
    fn open<R>(&mut self, work: impl FnOnce(&Plan, &mut Trials, &mut Columns) -> R) -> R {
        let (mut games, mut everything) =
            self.access.get_mut(&mut self.ecs).expect("its resources were made with it");
        games.open(&mut everything, work)
    }

    /// Shows `visit` how far each trial that is playing has come, and what it has noted.
    #[inline]
    pub fn each_record(
        &mut self,
        mut visit: impl FnMut(&Progress, &mut Notes, &mut Tally, &mut Journal),
    ) {
        let (trials, mut own) =
            self.progress.get_mut(&mut self.ecs).expect("its resources were made with it");
        let Trials { playing, journals, .. } = trials.into_inner();
        for (progress, mut notes, mut tallies) in
            own.contiguous_iter_mut().expect("every component is in a table")
        {
            let (count, progress) = (journals.len(), &progress[..journals.len()]);
            let notes = &mut notes.bypass_change_detection()[..count];
            let tallies = &mut tallies.bypass_change_detection()[..count];
            for at in playing.iter().map(|&trial| trial as usize) {
                visit(&progress[at], &mut notes[at], &mut tallies[at], &mut journals[at]);
            }
        }
    }

    /// Lets `write` change each trial that is playing.
    #[inline]
    pub fn write(&mut self, mut write: impl FnMut(&View<Now>)) {
        self.open(|plan, trials, columns| {
            if plan.rounds.look_into_rooms {
                trials.index_rooms(plan, columns, false, |_| true);
            }
            trials.lend(plan, columns, |lent, _| {
                trials.playing.iter().for_each(|&trial| write(&lent.view(trial as usize)))
            });
        });
    }

    /// Lends `read` all the trials, and the places of those that are playing.
    #[inline]
    pub fn read<R>(&mut self, read: impl FnOnce(&Lent, &[u32]) -> R) -> R {
        self.open(|plan, trials, columns| {
            columns.fix(Tally::COLUMN);
            trials.lend(plan, columns, |lent, _| read(lent, &trials.playing))
        })
    }

    /// Keeps playing only the trials that are [unsettled](period::is_unsettled), and tells whether there are any.
    pub fn retain_unsettled(&mut self, until: Option<&Formula>) -> bool {
        self.open(|plan, trials, columns| {
            let (count, known) =
                (trials.playing.len(), plan.conditions.iter().position(|it| it.as_ref() == until));
            trials.playing = trials.lend(plan, columns, |lent, _| {
                let game = &lent.view(0);
                let listed = match known {
                    Some(at) => {
                        game.call_for_many(Family::Unsettled.of(at as u32), &[count.into()], count)
                    }
                    None => period::list_unsettled(game, count.into(), until),
                };
                lent.memory.with_list(scratch::list_of(scratch::UNSETTLED), |list| {
                    list[..listed.get() as usize].to_vec()
                })
            });
            !trials.playing.is_empty()
        })
    }

    /// Writes the trial at this place, whatever was there. The first must be written first. See [`records::put`].
    pub fn put(
        &mut self,
        at: usize,
        trial: (u64, bool),
        globals: &Globals,
        players: impl Iterator<Item = Player>,
    ) {
        self.open(|plan, trials, columns| {
            for column in plan.layout.columns().filter(|&column| is_table(column)) {
                let words = plan.layout.words(column, plan.players());
                columns.words_mut(column)[at * words..][..words].fill(0);
            }
            trials.overflow[at].get_mut().clear();
            if at == 0 {
                trials.copies().clear();
            }
            trials.lend(plan, columns, |lent, _| {
                records::put(&lent.view(at), trial, globals, players)
            });
        });
    }

    /// Gives the trial at this place what it has counted and written down elsewhere.
    pub fn keep(&mut self, at: usize, tally: &Tally, mut journal: Journal) {
        self.open(|_, trials, columns| {
            columns.rows_mut::<Tally>()[at].clone_from(tally);
            columns.rows_mut::<Notes>()[at].has_failed =
                journal.get_mut().failure().is_some().into();
            trials.may_be_forced |= journal.get_mut().forced.count() > 0;
            trials.journals[at] = journal;
        });
    }

    pub fn snapshot(&mut self) -> Snapshot {
        self.open(|plan, trials, columns| {
            let copies = trials.copies().clone();
            Snapshot::of(plan, columns, &trials.overflow[0], &copies)
        })
    }

    /// Begins these trials as copies of a snapshot, or without one of the first trial.
    pub fn begin(&mut self, numbers: Range<u64>, first: Option<&Snapshot>) {
        let count = (numbers.end - numbers.start) as usize;
        self.open(|plan, trials, columns| {
            for (column, words) in first.iter().flat_map(|first| first.each(plan)) {
                columns.words_mut(column)[..words.len()].copy_from_slice(words);
            }
            columns.rows_mut::<Tally>()[0] = Tally::default();
            for column in plan.layout.columns() {
                let each = plan.layout.words(column, plan.players());
                repeat_start(&mut columns.words_mut(column)[..count * each], each);
            }
            columns
                .rows_mut::<Progress>()
                .iter_mut()
                .zip(numbers)
                .for_each(|(progress, number)| progress.trial = number as i64);
            if plan.layout.copies.is_some() {
                let copies = trials.copies();
                first.into_iter().for_each(|first| copies.clone_from(&first.copies));
                let words = copies.len();
                (1..count).for_each(|_| copies.extend_from_within(..words));
                (0..)
                    .zip(columns.rows_mut::<Notes>())
                    .for_each(|(at, notes)| notes.first_row = at * notes.rows as u32);
            }
            let overflow =
                first.map_or(&trials.overflow[0], |first| &first.overflow).lock().clone();
            trials.overflow[..count]
                .iter_mut()
                .for_each(|other| other.get_mut().clone_from(&overflow));
            trials.begin_afresh(count);
        });
    }

    /// The trials that are playing, each with an empty journal.
    pub fn copy_trials(&mut self) -> Vec<Trial> {
        self.read(|lent, playing| {
            playing.iter().map(|&at| Trial::of(&lent.view(at as usize))).collect()
        })
    }

    /// Seats one more player, in a world of one trial whose plan has their seat.
    pub fn add_player(&mut self, player: &Player) {
        self.spawn_players(1);
        self.ecs.resource_scope(|ecs, plan: Mut<Plan>| {
            size_tables(ecs, |column| plan.layout.words(column, plan.players()))
        });
        self.open(|plan, trials, columns| {
            trials.lend(plan, columns, |lent, _| {
                let (game, seat) = (&lent.view(0), Int::from(plan.players() - 1));
                records::put_player(game, seat, player);
                game.call(Family::Arrive, &[seat, seat + 1]);
            })
        });
    }
}

impl Trial {
    /// Its journal is empty.
    pub fn of(game: &View<Now>) -> Self {
        let number = game.own(Progress::TRIAL).get() as u64;
        Self {
            number,
            position: records::position(game),
            tally: game.own_row(),
            journal: Journal::default(),
        }
    }
}
