//! How a clause reaches the game.
//!
//! A clause takes a [`View`], and its bounds say which components it needs: `impl Reads<Link>`,
//! `impl Writes<Ledger>`. A system's view has only the components in its query, so it can call a
//! clause only if its signature allows all that the clause does.

use std::hash::Hash;
use std::ops::{Deref, Range};

use sconce_rules::luck::Lot;
use sconce_rules::{PlayerId, RoomId, Settings};
use sconce_scenario::{Scenario, Steps};

use super::*;

/// Somewhere that players' components are kept.
pub trait Storage: Sized {
    /// Whether rules of the language can step in. Where they cannot, nothing is spent on asking.
    const HAS_RULES: bool = true;
    /// Whether anyone can listen, force a roll or keep books. The same goes for that.
    const IS_ATTENDED: bool = true;

    /// What decides rolls and lots in place of luck, if anything does.
    #[inline(always)]
    fn oracle(&self) -> Option<&dyn Oracle> {
        None
    }
}

pub trait Reads<C>: Storage {
    fn read(&self, seat: Seat) -> &C;
}

pub trait Writes<C>: Reads<C> {
    fn write(&mut self, seat: Seat) -> &mut C;
}

/// Storage that may have faster ways through some rules, which must agree with the plain ones.
pub trait Hastens: Storage {
    #[inline(always)]
    fn play_first_steps(
        _: &mut View<Self>,
        _: &Steps,
        _: (Seat, Cause),
        _: &mut Given,
    ) -> Progress {
        Progress::default()
    }

    /// Tells whether it has made the exchange with which a deed ends.
    #[inline(always)]
    fn make_exchange(_: &mut View<Self>, _: [Seat; 2], _: [Lot; 2], _opening: bool) -> bool {
        false
    }
}

/// How many steps of a list have been played, and whether any of them was not skipped.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub steps: usize,
    pub has_fired: bool,
}

/// Gives a name to a set of bounds.
macro_rules! access {
    ($(#[$doc:meta])* $name:ident: $($bounds:tt)+) => {
        $(#[$doc])*
        pub trait $name: $($bounds)+ {}

        impl<P: $($bounds)+> $name for P {}
    };
}
pub(crate) use access;

access! {
    /// An expression can read anything.
    ReadsAll: Reads<Identity> + Reads<Character> + Reads<Modifiers> + Reads<Vitals>
        + Reads<Location> + Reads<Link> + Reads<Belongings> + Reads<Ledger> + Reads<Activity>
        + Reads<Marks> + Reads<Stats> + Reads<Timers>
}

access! {
    /// A step can write anything.
    WritesAll: Reads<Identity> + Writes<Character> + Writes<Modifiers> + Writes<Vitals>
        + Writes<Location> + Writes<Link> + Writes<Belongings> + Writes<Ledger> + Writes<Activity>
        + Writes<Marks> + Writes<Stats> + Writes<Timers> + Hastens
}

/// The [`Globals`], which a view of a part of the House shares with other threads.
pub enum GlobalsAccess<'a> {
    Shared(&'a Globals),
    Exclusive(&'a mut Globals),
}

impl Deref for GlobalsAccess<'_> {
    type Target = Globals;

    #[inline(always)]
    fn deref(&self) -> &Globals {
        match self {
            Self::Shared(globals) => globals,
            Self::Exclusive(globals) => globals,
        }
    }
}

/// One trial of a game, or the run of its seats that one thread has to itself.
pub struct View<'a, P> {
    pub scenario: &'a Scenario,
    pub seating: &'a Seating,
    /// Who was in each room when the index was built. Without it, every seat is looked at.
    pub room_index: Option<&'a RoomIndex>,
    pub globals: GlobalsAccess<'a>,
    pub journal: &'a mut Journal,
    pub seats: Range<u32>,
    pub players: P,
}

impl<P: Storage> View<'_, P> {
    #[inline(always)]
    pub fn get<C>(&self, seat: Seat) -> &C
    where
        P: Reads<C>,
    {
        self.players.read(seat)
    }

    #[inline(always)]
    pub fn get_mut<C>(&mut self, seat: Seat) -> &mut C
    where
        P: Writes<C>,
    {
        self.players.write(seat)
    }

    #[inline(always)]
    pub fn globals_mut(&mut self) -> &mut Globals {
        match &mut self.globals {
            GlobalsAccess::Exclusive(globals) => globals,
            GlobalsAccess::Shared(_) => {
                unreachable!("what writes the globals is played in one part")
            }
        }
    }

    /// Counts copies that players have gained, or lost if negative.
    #[inline(always)]
    pub fn count_held(&self, more: i64) {
        let held = &self.globals.held;
        match self.globals {
            GlobalsAccess::Shared(_) => held.add(more),
            // An atomic sum would wait for every earlier write.
            GlobalsAccess::Exclusive(_) => held.set(held.get() + more),
        }
    }

    #[inline(always)]
    pub fn settings(&self) -> &Settings {
        &self.globals.settings
    }

    #[inline(always)]
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<P> {
        self.seats.clone().map(Seat)
    }

    #[inline(always)]
    pub fn id(&self, seat: Seat) -> PlayerId
    where
        P: Reads<Identity>,
    {
        self.get::<Identity>(seat).player
    }

    #[inline(always)]
    pub fn room(&self, seat: Seat) -> RoomId
    where
        P: Reads<Location>,
    {
        self.get::<Location>(seat).0
    }

    /// Whether nothing more is to be played: the game has ended, or a rule has run away.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.globals.ended | self.journal.has_failed()
    }

    #[inline(always)]
    pub fn is_heard(&self) -> bool {
        P::IS_ATTENDED && self.journal.listening
    }

    #[inline(always)]
    pub fn keeps_books(&self) -> bool {
        P::IS_ATTENDED && self.journal.keeps_books
    }

    /// Records an event, which is not even made if nobody listens.
    #[inline(always)]
    pub fn tell(&self, event: impl FnOnce() -> Event) {
        if self.is_heard() {
            std::hint::cold_path();
            let event = event();
            self.journal.events.borrow_mut().push(event);
        }
    }

    /// Adds to a player's account, if books are kept.
    #[inline(always)]
    pub fn book(&self, seat: Seat, account: Account, amount: i64)
    where
        P: Reads<Identity>,
    {
        if self.keeps_books() {
            std::hint::cold_path();
            self.journal.book(self.id(seat), account, amount);
        }
    }

    /// The same game, with the players' components reached another way.
    #[inline(always)]
    pub fn through<'b, Q>(&'b mut self, players: impl FnOnce(&'b mut P) -> Q) -> View<'b, Q> {
        View {
            scenario: self.scenario,
            seating: self.seating,
            room_index: self.room_index,
            globals: match &mut self.globals {
                GlobalsAccess::Shared(globals) => GlobalsAccess::Shared(globals),
                GlobalsAccess::Exclusive(globals) => GlobalsAccess::Exclusive(globals),
            },
            journal: self.journal,
            seats: self.seats.clone(),
            players: players(&mut self.players),
        }
    }
}

/// Players kept the plain way: a list, with all of one player's components together.
pub struct PlayerList<'a> {
    pub players: &'a mut [Player],
    pub oracle: Option<&'a dyn Oracle>,
}

impl Storage for PlayerList<'_> {
    fn oracle(&self) -> Option<&dyn Oracle> {
        self.oracle
    }
}

impl Hastens for PlayerList<'_> {}

/// One player as they are now, among the others as they were earlier (L9.2).
pub struct AmongEarlier<'a, P> {
    pub own: Seat,
    pub present: &'a P,
    pub earlier: &'a [Player],
}

impl<P> Storage for AmongEarlier<'_, P> {}

macro_rules! each_component {
    ($($field:ident: $component:ty),*) => {
        $(impl Reads<$component> for PlayerList<'_> {
            #[inline]
            fn read(&self, seat: Seat) -> &$component {
                &self.players[seat.index()].$field
            }
        }

        impl Writes<$component> for PlayerList<'_> {
            #[inline]
            fn write(&mut self, seat: Seat) -> &mut $component {
                &mut self.players[seat.index()].$field
            }
        }

        impl<P: Reads<$component>> Reads<$component> for AmongEarlier<'_, P> {
            fn read(&self, seat: Seat) -> &$component {
                if seat == self.own { self.present.read(seat) } else { &self.earlier[seat.index()].$field }
            }
        })*

        impl<P: ReadsAll> View<'_, P> {
            /// A copy of every player in view.
            pub fn copy_players(&self) -> Vec<Player> {
                let copy = |seat| Player { $($field: self.get::<$component>(seat).clone()),* };
                self.seats().map(copy).collect()
            }

            /// Writes down all the state that later play depends on.
            pub fn describe(&self, description: &mut Description) {
                self.globals.hash(description);
                self.journal.forced.hash(description);
                for seat in self.seats() {
                    $(self.get::<$component>(seat).hash(description);)*
                }
            }
        }
    };
}

each_component!(
    identity: Identity, character: Character, modifiers: Modifiers, vitals: Vitals,
    location: Location, link: Link, belongings: Belongings, ledger: Ledger, activity: Activity,
    marks: Marks, stats: Stats, timers: Timers
);
