//! The points at which a rule of the language steps into a built-in clause: triggers (L6) and
//! replacements (L7). `language/lists.rs` runs the steps themselves.

use sconce_rules::limits;
use sconce_scenario::{Hook, Host, ListId, RuleSource, in_units, slot};
use smallvec::SmallVec;

use super::copies::table;
use super::runaway::{check_depth, count_list};
use super::{counts, merging, players, statutes};
use crate::machine::scratch::{FOUND, deed};
use crate::machine::*;
use crate::plan::has_doer;
use crate::state::*;

/// The names that come with an event (L6, L7). Each is `none`, or has no value, until it is given.
#[derive(Clone, Copy)]
pub struct Names<M> {
    pub other: Int<M>,
    pub amount: Real<M>,
    pub detail: Int<M>,
    pub flag: Flag<M>,
    pub copies: Int<M>,
    /// `cause` or `lost`.
    pub extra: Real<M>,
    pub attacking: Flag<M>,
    pub this: Int<M>,
}

impl<M: Machine> Names<M> {
    /// An `amount` that has no value, where it is kept in its units.
    pub const NO_AMOUNT: i64 = i64::MIN;

    #[inline(always)]
    pub fn none() -> Self {
        Self {
            other: NOBODY.into(),
            amount: f64::NAN.into(),
            detail: NOBODY.into(),
            flag: false.into(),
            copies: 1.into(),
            extra: f64::from(NOBODY).into(),
            attacking: false.into(),
            this: NOBODY.into(),
        }
    }

    #[inline(always)]
    pub fn other(other: Int<M>) -> Self {
        Self { other, ..Self::none() }
    }

    #[inline(always)]
    pub fn amount(amount: Real<M>) -> Self {
        Self { amount, ..Self::none() }
    }

    #[inline(always)]
    pub fn detail(detail: Int<M>) -> Self {
        Self { detail, ..Self::none() }
    }
}

/// A player has each law in force, the room that they are in, and their belongings. This is how many
/// copies of a host they have.
#[inline(always)]
pub fn held<M: Machine>(game: &View<M>, seat: Int<M>, host: Host) -> Int<M> {
    match host {
        Host::Law(law) => statutes::is_in_force(game, law).count(),
        Host::Rooms(kind) => players::room(game, seat)
            .is_among(&game.scenario.rooms.kinds[kind as usize].rooms)
            .count(),
        Host::Thing(thing) => counts::copies(game, seat, thing.0.into()),
    }
}

pub fn is_for_each_copy<M: Machine>(game: &View<M>, host: Host) -> bool {
    matches!(host, Host::Thing(thing) if game.scenario.thing(thing).each_copy)
}

/// Shows `visit` the `this` of each time that a rule applies to a player who has its host: once, or
/// once for each copy (M6.5). It must not move any of them.
pub fn each_this<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    host: Host,
    mut visit: impl FnMut(Int<M>),
) {
    match host {
        Host::Thing(thing) if is_for_each_copy(game, host) => {
            table::each(game, table::place_of(game, Keeper::Player(seat)), |row| {
                game.when(table::kind(game, row).is(thing.0), || visit(table::value_of(game, row)))
            })
        }
        _ => visit(NOBODY.into()),
    }
}

/// Whatever happens during `work` has been done by the rule with this cause and this `self` (M9.2).
pub fn doing<M: Machine, R>(
    game: &View<M>,
    cause: Int<M>,
    own: Option<Int<M>>,
    work: impl FnOnce() -> R,
) -> R {
    if !game.plan.knows_doers {
        return work();
    }
    game.with_register(deed::CAUSED_BY, Cause::source_of(cause) + 1, || {
        game.with_register(deed::DOER, own.unwrap_or(NOBODY.into()) + 1, work)
    })
}

/// The names of an event, with its `cause` and its `doer` if it has them.
pub fn with_doer<M: Machine>(game: &View<M>, hook: Hook, names: Names<M>) -> Names<M> {
    match game.plan.knows_doers && has_doer(hook) {
        true => Names {
            other: game.register(deed::DOER) - 1,
            extra: (game.register(deed::CAUSED_BY) - 1).over(1),
            ..names
        },
        false => names,
    }
}

/// What a host's rule is the cause of, for this player.
#[inline(always)]
pub fn cause_of<M: Machine>(game: &View<M>, seat: Int<M>, host: Host) -> Int<M> {
    match host {
        Host::Law(law) => Cause::Rule(RuleSource::Law(law)).code(),
        Host::Thing(thing) => Cause::Rule(RuleSource::Thing(thing)).code(),
        Host::Rooms(_) => cause_of_room(players::room(game, seat)),
    }
}

pub fn cause_of_room<M: Machine>(room: Int<M>) -> Int<M> {
    Cause::Rule(RuleSource::Room(Default::default())).code_in(room)
}

/// Whether any host has steps for this moment.
#[inline(always)]
pub fn has<M: Machine>(game: &View<M>, hook: Hook) -> bool {
    game.scenario.rulebook.has(hook)
}

/// An event queues the lists of the hosts that the player has at that moment (L6.1).
#[inline(always)]
pub fn raise<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    hook: Hook,
    names: impl FnOnce() -> Names<M>,
) {
    if has(game, hook) {
        queue_held(game, seat, hook, with_doer(game, hook, names()));
    }
}

fn queue_held<M: Machine>(game: &View<M>, seat: Int<M>, hook: Hook, names: Names<M>) {
    for &(host, list) in game.scenario.rulebook.at(hook) {
        let copies = held(game, seat, host);
        game.when(copies.above(0) & players::is_present(game, seat), || {
            each_this(game, seat, host, |this| {
                queue(game, seat, (hook, host, list), Names { copies, this, ..names })
            });
        });
    }
}

/// Queues one trigger, whether or not the player still has its host.
pub fn queue<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    (hook, host, list): (Hook, Host, ListId),
    names: Names<M>,
) {
    count_list(game, list);
    let (at, cause) = (game.register(deed::QUEUED), cause_of(game, seat, host));
    game.reserve(deed::LIST, at + 1);
    for (field, value) in [
        (deed::LIST, list.into()),
        (deed::OWN, seat),
        (deed::CAUSE, cause),
        (deed::OTHER, names.other),
        (
            deed::AMOUNT,
            names.amount.exists().pick(in_units(names.amount, hook.parts()), Names::<M>::NO_AMOUNT),
        ),
        (deed::DETAIL, names.detail),
        (deed::FLAG, names.flag.count()),
        (deed::COPIES, names.copies),
    ] {
        game.store(field, at, value);
    }
    let reads = game.plan.lists[list].reads;
    for (slot, field, value) in [
        (slot::EXTRA, deed::EXTRA, in_units(names.extra, 1)),
        (slot::ATTACKING, deed::ATTACKING, names.attacking.count()),
        (slot::THIS, deed::THIS, names.this),
    ] {
        // The solver compares whole rows, so the interpreter leaves nothing old in one.
        if reads[slot as usize] || game.now().is_some() {
            game.store(field, at, if reads[slot as usize] { value } else { 0.into() });
        }
    }
    game.set_register(deed::QUEUED, at + 1);
}

/// The deed in hand is complete, so the queue runs (L6.2).
#[inline(always)]
pub fn finish_deed<M: Machine>(game: &View<M>) {
    if !game.scenario.rulebook.hooks.is_empty() {
        game.when(game.register(deed::QUEUED).above(0), || _ = game.call(Family::RunTriggers, &[]));
        game.set_register(deed::LISTS, 0);
    }
    if game.plan.has_loops {
        game.set_register(deed::ROUNDS, 0);
    }
    super::knowing::look_around(game);
    if let Some(game) = game.listener() {
        game.journal().lock().pass_events_on();
    }
}

/// The queue runs first in, first out, and what its steps raise joins it (L6.2).
pub fn run_triggers<M: Machine>(game: &View<M>) {
    let span = merging::begin(game);
    game.repeat_while(
        || {
            game.register(deed::NEXT_TRIGGER).below(game.register(deed::QUEUED))
                & !game.has_failed()
        },
        || {
            let at = game.register(deed::NEXT_TRIGGER);
            game.set_register(deed::NEXT_TRIGGER, at + 1);
            game.call_one_of(
                Family::Trigger,
                game.load(deed::LIST, at),
                &game.plan.triggers,
                &[at],
            );
            // The count of lists is left out, so that the solver finds the loops of triggers.
            merging::on_state(game, (span, 0), || []);
        },
    );
    game.set_register(deed::NEXT_TRIGGER, 0);
    game.set_register(deed::QUEUED, 0);
}

/// What stopped a list of steps. A `redirect` gives the seat of its player instead.
pub mod fate {
    pub const HAPPENS: i32 = -1;
    pub const DONE: i32 = -2;
    pub const CANCELLED: i32 = -3;
}

/// What the replacements made of an event.
#[derive(Clone, Copy)]
pub struct Replaced<M> {
    /// In its units.
    pub amount: Int<M>,
    pub fate: Int<M>,
}

impl<M: Machine> Replaced<M> {
    #[inline(always)]
    pub fn happens(self) -> Flag<M> {
        self.fate.is(fate::HAPPENS)
    }
}

/// An event would happen to a player, with an amount in its units (L7).
#[inline(always)]
pub fn would<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    hook: Hook,
    amount: Int<M>,
    names: Names<M>,
) -> Replaced<M> {
    match has(game, hook) {
        true => run_replacements(game, seat, hook, (amount, names), false.into()),
        false => Replaced { amount, fate: fate::HAPPENS.into() },
    }
}

/// The lists are those of the hosts that the player has as the event comes up (L7.1). While a
/// player's list runs, it does not apply to that player again (L7.2).
pub fn run_replacements<M: Machine>(
    game: &View<M>,
    seat: Int<M>,
    hook: Hook,
    (amount, names): (Int<M>, Names<M>),
    may_redirect: Flag<M>,
) -> Replaced<M> {
    let applying = |&(host, list): &(Host, ListId)| {
        let copies = held(game, seat, host);
        (
            (host, list),
            game.and(copies.above(0), || !is_running(game, list, seat)),
            copies,
            cause_of(game, seat, host),
        )
    };
    let lists: SmallVec<[_; 4]> = game.scenario.rulebook.at(hook).iter().map(applying).collect();
    let (amount, fate, span) =
        (game.variable(amount), game.variable(fate::HAPPENS), merging::begin(game));
    for ((host, list), applies, copies, cause) in lists {
        let run = |this: Int<M>| {
            count_list(game, list);
            check_depth(game, list);
            let (before, bound) = (amount.get(), limits::WEALTH * hook.parts());
            let flags =
                names.flag.count() | names.attacking.count() << 1 | may_redirect.count() << 2;
            let arguments = [seat, cause, names.other, before, names.detail, flags, copies, this];
            let after = while_running(game, list, seat, || {
                game.call(Family::Replacement.of(list as u32), &arguments)
            });
            amount.set(after.within(-2 * bound, 2 * bound));
            if game.plan.lists[list].stops_event {
                fate.set(game.register(deed::FATE));
            }
            tell_of_replacement(game, (seat, hook, cause), [before, amount.get()], fate.get());
        };
        game.when(applies & fate.get().is(fate::HAPPENS), || {
            merging::on_state(game, (span, list), || [amount.get().get() as f64]);
            if !is_for_each_copy(game, host) {
                return run(NOBODY.into());
            }
            let fill = || each_this(game, seat, host, |this| game.push(FOUND, this));
            game.with_pushed(FOUND, fill, |start, end| {
                game.repeat(start, end, |at| {
                    game.when(fate.get().is(fate::HAPPENS), || run(game.load(FOUND.entry, at)))
                })
            });
        });
    }
    Replaced { amount: amount.get(), fate: game.has_failed().pick(fate::CANCELLED, fate.get()) }
}

#[inline(always)]
fn tell_of_replacement<M: Machine>(
    game: &View<M>,
    (seat, hook, cause): (Int<M>, Hook, Int<M>),
    amounts: [Int<M>; 2],
    fate: Int<M>,
) {
    if game.listener().is_some() {
        let ([before, after], is_cancelled) =
            (amounts.map(|it| it.over(hook.parts()).get()), fate.is(fate::CANCELLED));
        let (player, cause) = (game.id(seat), Cause::of(cause));
        game.tell_if(is_cancelled | (after != before), || Event::Replaced {
            player,
            hook,
            before,
            after: (!is_cancelled.get()).then_some(after),
            cause,
        });
        game.tell_if(fate.at_least(0), || Event::Redirected {
            from: player,
            to: game.id(fate),
            amount: after,
            cause,
        });
    }
}

fn running<M: Machine>(list: ListId, seat: Int<M>) -> Int<M> {
    seat + ((list as i64) << 32)
}

/// Only a list into whose steps a replacement can step can come up while it runs.
fn is_running<M: Machine>(game: &View<M>, list: ListId, seat: Int<M>) -> Flag<M> {
    if !game.plan.lists[list].is_replaceable {
        return false.into();
    }
    let found = game.variable_of(Flag::from(false));
    game.repeat(0, game.register(deed::DEPTH), |at| {
        found.set(found.get() | game.load(deed::REPLACING, at).is(running(list, seat)));
    });
    found.get()
}

#[inline(always)]
fn while_running<M: Machine>(
    game: &View<M>,
    list: ListId,
    seat: Int<M>,
    run: impl FnOnce() -> Int<M>,
) -> Int<M> {
    if !game.plan.lists[list].is_replaceable {
        return run();
    }
    let depth = game.register(deed::DEPTH);
    game.reserve(deed::REPLACING, depth + 1);
    game.store(deed::REPLACING, depth, running(list, seat));
    game.set_register(deed::DEPTH, depth + 1);
    let result = run();
    game.set_register(deed::DEPTH, depth);
    result
}
