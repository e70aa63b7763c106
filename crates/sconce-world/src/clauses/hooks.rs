//! The few points at which a rule of the language can step into a built-in clause.
//!
//! A clause calls the functions here. What a rule then does may need any component, so `language`
//! implements the two traits for storage that has them all. For any other the methods do nothing,
//! and the schedule uses such storage only where the scenario has no rule to run.

use sconce_rules::{FormulaId, Trait};
use sconce_scenario::{Hook, NONE, RuleSource, Usable, Verb, slot};

use crate::state::{Given, Seat, Span, Storage, View};

/// The names that come with an event (L6, L7). Each is `none`, or has no value, until it is given.
#[derive(Clone, Copy, Debug)]
pub struct Names(pub Given);

impl Names {
    pub const NONE: Self = Self([NONE, f64::NAN, NONE, 0.0, 1.0]);

    #[inline(always)]
    fn with(mut self, slot: sconce_scenario::Slot, value: f64) -> Self {
        self.0[slot as usize] = value;
        self
    }

    #[inline(always)]
    pub fn other(self, player: impl Into<Option<Seat>>) -> Self {
        self.with(slot::OTHER, player.into().map_or(NONE, |seat| seat.0.into()))
    }

    #[inline(always)]
    pub fn amount(self, amount: f64) -> Self {
        self.with(slot::AMOUNT, amount)
    }

    #[inline(always)]
    pub fn detail(self, detail: impl Into<f64>) -> Self {
        self.with(slot::DETAIL, detail.into())
    }

    #[inline(always)]
    pub fn flag(self, flag: bool) -> Self {
        self.with(slot::FLAG, flag.into())
    }

    #[inline(always)]
    pub fn copies(self, copies: u32) -> Self {
        self.with(slot::COPIES, copies.into())
    }
}

/// What the replacements made of an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// It happens, with this amount.
    Happens(f64),
    Cancelled,
    Redirected(Seat, f64),
}

/// Rules that only read the game.
pub trait Formulas: Storage {
    fn formula_traits(_: &View<Self>, _: Seat, _: Trait) -> i32 {
        0
    }

    fn forbidding_host(_: &View<Self>, _: Seat, _: Verb, _: Names) -> Option<RuleSource> {
        None
    }

    /// Whether a thing's `requires` holds.
    fn requirement_holds(_: &View<Self>, _: Seat, _: Usable, _: Names) -> bool {
        true
    }

    /// A thing's `uses`.
    fn uses_allowed(_: &View<Self>, _: Seat, _: Usable) -> u32 {
        1
    }
}

/// Rules that change the game.
pub trait Rules: Formulas {
    fn queue_triggers(_: &mut View<Self>, _: Seat, _: Hook, _: Names) {}

    fn run_triggers(_: &mut View<Self>) {}

    fn run_replacements(_: &mut View<Self>, _: Seat, _: Hook, names: Names, _: bool) -> Fate {
        Fate::Happens(names.0[slot::AMOUNT as usize])
    }

    /// The steps of a thing that is used: its `steps`, or if its check failed its `failure`.
    fn run_usage(_: &mut View<Self>, _: Seat, _: Usable, _passed: bool, _: Names) {}

    /// The rest of an exchange depends on the game and on the lead, and not on how it was rolled.
    fn merge(_: &View<Self>, _: Span, _lead: f64) {}

    fn combat_formula(_: &mut View<Self>, _: Seat, _: FormulaId, _: Names) -> f64 {
        unreachable!("a game with a combat formula is played with every component in view")
    }
}

/// Whether any host has steps for this moment.
#[inline(always)]
pub fn has<P: Storage>(game: &View<P>, hook: Hook) -> bool {
    P::HAS_RULES && game.scenario.rulebook.has(hook)
}

/// An event has happened to a player, so their hosts' triggers are queued (L6.1).
#[inline(always)]
pub fn raise<P: Rules>(game: &mut View<P>, seat: Seat, hook: Hook, names: Names) {
    if has(game, hook) {
        P::queue_triggers(game, seat, hook, names);
    }
}

/// The deed in hand is complete, so the queue runs (L6.2).
#[inline(always)]
pub fn finish_deed<P: Rules>(game: &mut View<P>) {
    if P::HAS_RULES && game.journal.deed.lists > 0 {
        P::run_triggers(game);
    }
    if game.is_heard() {
        game.journal.pass_events_on();
    }
}

/// An event would happen to a player. Returns its amount, in units of which `parts` make one,
/// unless a replacement cancels it (L7).
#[inline(always)]
pub fn would<P: Rules>(
    game: &mut View<P>,
    seat: Seat,
    hook: Hook,
    (amount, parts): (i64, i64),
    names: Names,
) -> Option<i64> {
    if !has(game, hook) {
        return Some(amount);
    }
    match P::run_replacements(game, seat, hook, names.amount(amount as f64 / parts as f64), false) {
        Fate::Happens(amount) => Some((amount * parts as f64) as i64),
        Fate::Cancelled | Fate::Redirected(..) => None,
    }
}

/// What the traits that are formulas add to one trait of a player's, in its units (L2.5).
#[inline(always)]
pub fn formula_traits<P: Formulas>(game: &View<P>, seat: Seat, which: Trait) -> i32 {
    if P::HAS_RULES && !game.scenario.rulebook.formulas(which).is_empty() {
        return P::formula_traits(game, seat, which);
    }
    0
}

/// The first host that forbids a player this action (L2.6).
#[inline(always)]
pub fn forbidding_host<P: Formulas>(
    game: &View<P>,
    seat: Seat,
    verb: Verb,
    names: Names,
) -> Option<RuleSource> {
    if P::HAS_RULES && !game.scenario.rulebook.forbids(verb).is_empty() {
        return P::forbidding_host(game, seat, verb, names);
    }
    None
}
