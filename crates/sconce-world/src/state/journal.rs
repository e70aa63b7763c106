//! What one thread writes down as it plays, apart from the state of the game.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::hash::{Hash, Hasher};
use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use hashbrown::HashMap;
use sconce_rules::luck::Dice;
use sconce_rules::{Keyword, PlayerId, Refusal, RoomId};
use sconce_scenario::{Command, ListId, Place, Problem, RuleSource, Scenario, Statement, slot};

use super::{Account, Books, Event, Seat};

/// Takes batches of events, each with the scenario that they are of.
pub type EventSender = SyncSender<(Arc<Scenario>, Vec<Event>)>;

/// The values of the names that come with an event, by their slots.
pub type Given = [f64; slot::FIRST_FREE as usize];

/// A list of steps that waits for the deed in hand to be complete (L6).
#[derive(Clone, Copy, Debug)]
pub struct Trigger {
    pub list: ListId,
    pub seat: Seat,
    pub source: RuleSource,
    pub given: Given,
}

/// Expressions only read the game, yet they roll dice and can run away. What they write is in cells.
#[derive(Default)]
pub struct Journal {
    pub tally: Tally,
    pub listening: bool,
    pub events: RefCell<Vec<Event>>,
    /// Where events go once there are many, and the scenario that they are of.
    pub outlet: Option<(EventSender, Arc<Scenario>)>,
    pub forced: ForcedRolls,
    pub keeps_books: bool,
    pub books: RefCell<Option<Box<Books>>>,
    pub deed: Deed,
    /// How many members of sets have been looked at in this period or statement.
    pub members_seen: Cell<i64>,
    /// The first rule that ran away. Nothing more is played after it.
    pub failure: RefCell<Option<Box<Problem>>>,
    /// Who has drawn each lot and its place, from 1, if those are noted.
    pub lots: RefCell<Option<Vec<(PlayerId, u32)>>>,
    /// Someone has changed room since the room index was built.
    pub moved: bool,
    /// Who has come into each room since then, if any rule looks into rooms.
    pub arrivals: Option<HashMap<RoomId, Vec<Seat>>>,
    /// Someone In Combat has changed room, so a link may span two.
    pub links_span: bool,
    /// Someone has a mark.
    pub marked: bool,
    /// The settings have changed since the modifiers were summed.
    pub settings_changed: bool,
}

/// The rules that the deed in hand has set going.
#[derive(Default)]
pub struct Deed {
    pub triggers: VecDeque<Trigger>,
    /// The replacements that are running, outermost first.
    pub replacing: Vec<(ListId, Seat)>,
    /// How many lists it has run or queued.
    pub lists: usize,
    /// The last lists before the limit, by which a loop is named.
    pub last_lists: Vec<ListId>,
}

impl Journal {
    /// The journal of a game that has been copied or restored, of which nothing can be assumed.
    pub fn after_a_break() -> Self {
        Self { links_span: true, marked: true, ..Self::default() }
    }

    /// Becomes `fresh`, but keeps the memory that the queues have taken.
    pub fn replace(&mut self, mut fresh: Self) {
        if !self.has_failed() {
            std::mem::swap(&mut fresh.deed, &mut self.deed);
        }
        *self = fresh;
    }

    /// Becomes a new journal in place. It `follows_a_break` as in [`Self::after_a_break`].
    pub fn restart(&mut self, follows_a_break: bool) {
        if self.has_failed()
            || self.is_attended()
            || self.outlet.is_some()
            || self.arrivals.is_some()
        {
            *self = Self::default();
        }
        self.events.get_mut().clear();
        self.forced.misfits.get_mut().clear();
        (self.tally, self.members_seen) = Default::default();
        (self.moved, self.settings_changed) = (false, false);
        (self.links_span, self.marked) = (follows_a_break, follows_a_break);
    }

    /// Whether play must go in one thread, to tell it, to force its rolls or to keep its books.
    #[inline(always)]
    pub fn is_attended(&self) -> bool {
        self.listening | !self.forced.is_empty() | self.keeps_books
    }

    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    /// Between two deeds, sends the events on if they are many and have somewhere to go.
    #[inline(always)]
    pub fn pass_events_on(&self) {
        const BATCH: usize = 4_096;
        if self.listening
            && let Some((sender, scenario)) = &self.outlet
            && self.events.borrow().len() >= BATCH
        {
            std::hint::cold_path();
            // If nobody takes them any more, the watcher will stop the game.
            let _ = sender.send((Arc::clone(scenario), self.events.take()));
        }
    }

    /// Adds to a player's account, if books are kept.
    #[inline(always)]
    pub fn book(&self, player: PlayerId, account: Account, amount: i64) {
        if let Some(books) = &mut *self.books.borrow_mut() {
            books.add(player, account, amount);
        }
    }

    #[cold]
    pub fn fail(&self, problem: Problem) {
        self.failure.borrow_mut().get_or_insert_with(|| Box::new(problem));
    }

    /// Works something out for an onlooker, with limits of its own and without a trace. Returns
    /// the rule that ran away meanwhile too, if one did.
    #[inline]
    pub fn aside<R>(&self, read: impl FnOnce() -> R) -> (R, Option<Box<Problem>>) {
        let (seen, failure) = (self.members_seen.take(), self.failure.take());
        let value = read();
        self.members_seen.set(seen);
        (value, self.failure.replace(failure))
    }

    #[inline(always)]
    pub fn note_move(&mut self, seat: Seat, to: RoomId, is_linked: bool) {
        self.moved = true;
        self.links_span |= is_linked;
        if let Some(arrivals) = &mut self.arrivals {
            std::hint::cold_path();
            arrivals.entry(to).or_default().push(seat);
        }
    }

    /// An empty journal for a thread that plays a part of the House.
    pub fn for_a_part(&self) -> Self {
        Self { arrivals: self.arrivals.as_ref().map(|_| HashMap::new()), ..Self::default() }
    }

    pub fn absorb(&mut self, part: Journal) {
        self.tally += &part.tally;
        *self.members_seen.get_mut() += part.members_seen.get();
        part.failure.into_inner().into_iter().for_each(|problem| self.fail(*problem));
        self.moved |= part.moved;
        self.links_span |= part.links_span;
        self.marked |= part.marked;
        for (room, seats) in part.arrivals.into_iter().flatten() {
            self.arrivals.get_or_insert_default().entry(room).or_default().extend(seats);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Forced {
    pub faces: Vec<u32>,
    /// The statement that queued it, unless that was before a save.
    pub place: Option<Place>,
}

/// A forced roll, and the dice that it did not fit.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub player: PlayerId,
    pub forced: Forced,
    pub dice: Dice,
}

/// Each player's queue of forced rolls, and that of their forced lots: see [`PlayerId::lots`].
#[derive(Clone, Default)]
pub struct ForcedRolls {
    waiting: Cell<usize>,
    queues: RefCell<BTreeMap<PlayerId, VecDeque<Forced>>>,
    /// Those that did not fit, and that the script has not yet answered for.
    pub misfits: RefCell<Vec<Misfit>>,
}

impl ForcedRolls {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.waiting.get() == 0
    }

    pub fn count(&self) -> usize {
        self.waiting.get()
    }

    pub fn at_start(scenario: &Scenario) -> Self {
        let mut forced = Self::default();
        scenario.forced_at_start.iter().for_each(|statement| forced.queue(statement));
        forced
    }

    /// Adds what a `dice` or a `lot` statement forces.
    pub fn queue(&mut self, statement: &Statement) {
        let Command::Dice(rolls) = &statement.command else { return };
        for (player, faces) in rolls {
            self.push(
                *player,
                Forced { faces: faces.clone(), place: Some(statement.place.clone()) },
            );
        }
    }

    pub fn push(&mut self, player: PlayerId, forced: Forced) {
        self.queues.get_mut().entry(player).or_default().push_back(forced);
        *self.waiting.get_mut() += 1;
    }

    pub fn pop(&self, player: PlayerId) -> Option<Forced> {
        let forced = self.queues.borrow_mut().get_mut(&player)?.pop_front()?;
        self.waiting.update(|waiting| waiting - 1);
        Some(forced)
    }

    pub fn to_vec(&self) -> Vec<(PlayerId, Forced)> {
        let queues = self.queues.borrow();
        queues
            .iter()
            .flat_map(|(&player, queue)| queue.iter().map(move |forced| (player, forced.clone())))
            .collect()
    }
}

impl Hash for ForcedRolls {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.waiting.get().hash(hasher);
        for (player, queue) in self.queues.borrow().iter() {
            queue.iter().for_each(|forced| (player, &forced.faces).hash(hasher));
        }
    }
}

/// Counts of what has happened. They are not part of the state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub exchanges: u64,
    pub deaths: u64,
    /// Refused statements, indexed by [`Refusal`].
    pub(crate) refused: [u64; Refusal::ALL.len()],
    /// Picks that policies made, and those of them that had become illegal by their turn.
    pub(crate) picks: u64,
    pub dropped: u64,
    /// Above 0 if some of these counts come from format 1, which did not count picks.
    pub(crate) uncounted: u64,
    /// Times that `settle` or `next until` hit its bound.
    pub unsettled: u64,
    /// Forced rolls that did not fit their dice.
    pub misfits: u64,
}

impl Tally {
    pub fn refuse(&mut self, reason: Refusal, times: u64) {
        self.refused[reason as usize] = self.refused[reason as usize].saturating_add(times);
    }

    /// How many picks were made, if that is known.
    pub fn picks(&self) -> Option<u64> {
        (self.uncounted == 0).then_some(self.picks)
    }

    /// Whether two tallies agree in all that both have counted.
    pub fn agrees_with(&self, other: &Tally) -> bool {
        let is_unknown = self.picks().and(other.picks()).is_none();
        self == other
            || (is_unknown
                && *self == Self { picks: self.picks, uncounted: self.uncounted, ..other.clone() })
    }

    /// Each reason for which something was refused, and how often.
    pub fn refusals(&self) -> impl Iterator<Item = (Refusal, u64)> {
        Refusal::ALL.iter().copied().zip(self.refused).filter(|&(_, count)| count > 0)
    }

    /// Whether every count is small enough to go on adding to, as a stored one must be.
    pub fn is_plausible(&self) -> bool {
        let Self { exchanges, deaths, refused, picks, dropped, uncounted, unsettled, misfits } =
            self;
        let counts = [exchanges, deaths, picks, dropped, uncounted, unsettled, misfits];
        counts.into_iter().chain(refused).all(|&count| count < 1 << 59)
    }
}

impl AddAssign<&Tally> for Tally {
    #[inline]
    fn add_assign(&mut self, other: &Tally) {
        let add = |sum: &mut u64, more: u64| *sum = sum.saturating_add(more);
        add(&mut self.exchanges, other.exchanges);
        add(&mut self.deaths, other.deaths);
        add(&mut self.picks, other.picks);
        add(&mut self.uncounted, other.uncounted);
        add(&mut self.dropped, other.dropped);
        add(&mut self.unsettled, other.unsettled);
        add(&mut self.misfits, other.misfits);
        self.refused.iter_mut().zip(other.refused).for_each(|(sum, more)| add(sum, more));
    }
}
