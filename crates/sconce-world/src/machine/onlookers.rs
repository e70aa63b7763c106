//! What a clause says to those who look on: events, the books, and failures.

use std::cell::RefCell;

use sconce_rules::PlayerId;
use sconce_rules::number::{Flag, Int, Now};
use sconce_scenario::Problem;

use super::scratch::ENTRIES;
use super::view::{Machine, View};
use crate::state::{Book, Event, Identity, Notes, Oracle, Progress, pause};

impl<'a, M: Machine> View<'a, M> {
    /// The game, if its events are recorded. Such a game is always interpreted.
    #[inline(always)]
    pub fn listener(&self) -> Option<&View<'a, Now>> {
        self.now().filter(|game| game.lent().attendance.is_heard && game.trial.get() == 0)
    }

    /// What decides rolls and lots in place of luck, if anything does. Such a game is always interpreted.
    #[inline(always)]
    pub fn oracle(&self) -> Option<(&View<'a, Now>, &'a dyn Oracle)> {
        self.now().and_then(|game| Some((game, game.lent().oracle?)))
    }

    /// Records an event, which is not even made if nobody listens.
    #[inline(always)]
    pub fn tell(&self, event: impl FnOnce() -> Event) {
        if let Some(game) = self.listener() {
            std::hint::cold_path();
            let event = event();
            game.journal().lock().events.push(event);
        }
    }

    /// The same for an event that happens only if `condition` holds.
    #[inline(always)]
    pub fn tell_if(&self, condition: Flag<M>, event: impl FnOnce() -> Event) {
        if self.listener().is_some() && condition.get() {
            self.tell(event);
        }
    }

    /// How many events have been told.
    #[inline(always)]
    pub fn told(&self) -> usize {
        self.listener().map_or(0, |game| game.journal().lock().events.len())
    }

    /// Who has this seat, in code that is only ever interpreted. Nobody's seat is the game's own.
    #[inline]
    pub fn id(&self, seat: Int<M>) -> PlayerId {
        self.id_if_any(seat).unwrap_or(PlayerId::GAME)
    }

    #[inline]
    pub fn id_if_any(&self, seat: Int<M>) -> Option<PlayerId> {
        (seat.get() >= 0).then(|| PlayerId(self.get(Identity::PLAYER, seat).get() as u32))
    }

    /// Adds to the account that `number` stands for in a book, if books are kept. The entry waits for others.
    #[inline(always)]
    pub fn book(&self, seat: Int<M>, (book, number): (Book, Int<M>), amount: impl Into<Int<M>>) {
        const MOST_WAITING: i64 = 3 * 512;
        if self.plan.keeps_books {
            let number_of = || self.get(Identity::PLAYER, seat.max(0));
            let is_player = seat.at_least(0) & (self.plan.players() > 0);
            let player = self.either(is_player, number_of, || PlayerId::GAME.0.into());
            self.push_all(ENTRIES, [player, book.code(number), amount.into()]);
            self.rarely(self.register(ENTRIES.top).at_least(MOST_WAITING), || {
                self.consult([], |game, []| {
                    game.post_entries();
                    0
                });
            });
        }
    }

    /// Stops the trial, because a rule has run away.
    #[inline(always)]
    pub fn fail<const N: usize>(
        &self,
        facts: [Int<M>; N],
        problem: impl Fn(&View<Now>, [i64; N]) -> Problem + Send + Sync + 'static,
    ) {
        // Only that flag changes, so all else that is known of the columns still holds afterwards.
        self.consult(facts, move |game, facts| {
            if !game.has_failed().get() {
                let problem = problem(game, facts);
                game.journal().lock().fail(game.lent().part, problem);
            }
            0
        });
        self.set_own(Notes::HAS_FAILED, 1);
    }

    #[inline(always)]
    pub fn has_failed(&self) -> Flag<M> {
        self.own(Notes::HAS_FAILED).is_not(0)
    }

    #[inline(always)]
    pub fn has_ended(&self) -> Flag<M> {
        self.own(Progress::HAS_ENDED).is_not(0)
    }

    /// Whether nothing more is to be played: the game has ended, or a rule has run away. A game that
    /// waits in someone's turn is over for now.
    #[inline(always)]
    pub fn is_over(&self) -> Flag<M> {
        let is_over = (self.own(Progress::HAS_ENDED) | self.own(Notes::HAS_FAILED)).is_not(0);
        if self.plan.rounds.expects_pauses {
            is_over | self.own(Notes::PAUSE).is(pause::WAITING)
        } else {
            is_over
        }
    }
}

impl View<'_, Now> {
    /// Puts the entries that wait into the books.
    pub fn post_entries(&self) {
        if let Some(mut books) = self.lent().books.map(RefCell::borrow_mut) {
            for at in (0..self.register(ENTRIES.top).get()).step_by(3) {
                let [player, code, amount] =
                    [0, 1, 2].map(|part| self.load(ENTRIES.entry, (at + part).into()).get());
                books.add(PlayerId(player as u32), code, amount);
            }
        }
        self.set_register(ENTRIES.top, 0);
    }

    #[cold]
    pub fn fail_now(&self, problem: Problem) {
        self.set_own(Notes::HAS_FAILED, 1);
        self.journal().lock().fail(self.lent().part, problem);
    }

    /// Works something out for an onlooker, with limits of its own and without a trace. Returns the
    /// rule that ran away meanwhile too, if one did.
    #[inline]
    pub fn aside<R>(&self, read: impl FnOnce() -> R) -> (R, Option<Problem>) {
        let (seen, had_failed) = (self.own(Notes::MEMBERS_SEEN), self.has_failed().get());
        let earlier = if had_failed { self.take_failure() } else { None };
        self.set_own(Notes::MEMBERS_SEEN, 0);
        let value = read();
        let failure = if self.has_failed().get() { self.take_failure() } else { None };
        self.set_own(Notes::MEMBERS_SEEN, seen);
        if had_failed {
            self.set_own(Notes::HAS_FAILED, 1);
            earlier.into_iter().for_each(|problem| self.journal().lock().fail(0, problem));
        }
        (value, failure)
    }

    #[cold]
    fn take_failure(&self) -> Option<Problem> {
        self.set_own(Notes::HAS_FAILED, 0);
        self.journal().lock().take_failure()
    }
}
