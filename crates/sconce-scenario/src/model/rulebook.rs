//! The rules that hosts carry, filed under the moments at which they apply (L2, L6, L7).

use std::sync::Arc;

use sconce_rules::number::{Int, Now, Word};
use sconce_rules::{Keyword, LawId, OrdinanceId, RoomId, StatId, ThingId, Trait};

use super::{Footprint, Formula, Gauge, Scenario, Step, Steps, Verb};

/// What carries a rule. The order of the variants is not that of L2.2; a [`Rulebook`]'s lists are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    Law(LawId),
    /// A room, or every room of a ring: a place in `Rooms::kinds`.
    Rooms(u32),
    Thing(ThingId),
}

/// The kinds of name that `source` can be. They share one series of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    Thing,
    Law,
    Room,
    Ordinance,
}

/// A host or an Ordinance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RuleSource {
    Thing(ThingId),
    Law(LawId),
    Room(RoomId),
    Ordinance(OrdinanceId),
}

impl SourceKind {
    /// The value, as a source, of the name with this number.
    #[inline]
    pub fn of<W: Word>(self, number: Int<W>) -> Int<W> {
        number * 4 + self as u32
    }

    /// The number of the name that a source stands for, or -1 if that is of another kind.
    #[inline]
    pub fn number_in<W: Word>(self, source: Int<W>) -> Int<W> {
        (source.at_least(0) & (source & 3).is(self as u32)).pick(source >> 2, -1)
    }
}

impl RuleSource {
    pub fn kind_and_number(self) -> (SourceKind, u32) {
        match self {
            Self::Thing(id) => (SourceKind::Thing, id.0),
            Self::Law(id) => (SourceKind::Law, id.0),
            Self::Room(id) => (SourceKind::Room, id.0),
            Self::Ordinance(id) => (SourceKind::Ordinance, id.0),
        }
    }

    pub fn value(self) -> f64 {
        let (kind, number) = self.kind_and_number();
        kind.of::<Now>(number.into()).get() as f64
    }

    pub fn from_value(value: f64) -> Option<Self> {
        let id = value as u32 / 4;
        (value >= 0.0).then_some(match value as u32 % 4 {
            0 => Self::Thing(ThingId(id)),
            1 => Self::Law(LawId(id)),
            2 => Self::Room(RoomId(id)),
            _ => Self::Ordinance(OrdinanceId(id)),
        })
    }
}

/// A number of a player's whose changes rules can watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Watched {
    Gauge(Gauge),
    Level,
    Stat(StatId),
}

/// A moment at which steps run: after an event (`on`), or before it (`would`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    Start,
    Attacked,
    DealDamage,
    TakeDamage,
    Die,
    Kill,
    Enter,
    Respawn,
    FallAsleep,
    Awaken,
    Gain,
    Lose,
    PeriodEnd,
    Expire,
    PeriodStart,
    TurnStart,
    TurnEnd,
    FightEnd,
    WouldRoll,
    WouldDealDamage,
    WouldTakeDamage,
    WouldDie,
    Action(Verb),
    Change(Watched),
    WouldGain(Watched),
    WouldLose(Watched),
}

impl Hook {
    /// How many units make one of the `amount` or the `before` that it brings.
    pub fn parts(self) -> i64 {
        match self {
            Self::DealDamage | Self::TakeDamage | Self::WouldDealDamage | Self::WouldTakeDamage => {
                Gauge::Health.parts()
            }
            Self::Change(Watched::Gauge(gauge))
            | Self::WouldGain(Watched::Gauge(gauge))
            | Self::WouldLose(Watched::Gauge(gauge)) => gauge.parts(),
            _ => 1,
        }
    }

    /// Whether its steps run before their event, and can replace it.
    pub fn is_replacement(self) -> bool {
        use Hook::*;
        matches!(
            self,
            WouldRoll | WouldDealDamage | WouldTakeDamage | WouldDie | WouldGain(_) | WouldLose(_)
        )
    }

    /// A small number of its own, which the compiler works out wherever the hook is named.
    #[inline(always)]
    fn index(self) -> usize {
        const ACTIONS: usize = 22;
        let watched = |watched: Watched, kind: usize| {
            let place = match watched {
                Watched::Gauge(gauge) => gauge as usize,
                Watched::Level => Gauge::ALL.len(),
                Watched::Stat(stat) => Gauge::ALL.len() + 1 + stat.index(),
            };
            ACTIONS + Verb::ALL.len() + 3 * place + kind
        };
        match self {
            Self::Start => 0,
            Self::Attacked => 1,
            Self::DealDamage => 2,
            Self::TakeDamage => 3,
            Self::Die => 4,
            Self::Kill => 5,
            Self::Enter => 6,
            Self::Respawn => 7,
            Self::FallAsleep => 8,
            Self::Awaken => 9,
            Self::Gain => 10,
            Self::Lose => 11,
            Self::PeriodEnd => 12,
            Self::Expire => 13,
            Self::WouldRoll => 14,
            Self::WouldDealDamage => 15,
            Self::WouldTakeDamage => 16,
            Self::WouldDie => 17,
            Self::PeriodStart => 18,
            Self::TurnStart => 19,
            Self::TurnEnd => 20,
            Self::FightEnd => 21,
            Self::Action(verb) => ACTIONS + verb as usize,
            Self::Change(what) => watched(what, 0),
            Self::WouldGain(what) => watched(what, 1),
            Self::WouldLose(what) => watched(what, 2),
        }
    }
}

/// A place in [`Rulebook::lists`].
pub type ListId = usize;

/// A setting or a `lasts` that is a formula, and what its luck is keyed on (L8, M8, M9).
#[derive(Clone, Debug)]
pub struct CombatFormula {
    pub formula: Formula,
    pub text: String,
    /// Its path in the file, folded.
    pub path: String,
    pub key: u64,
}

/// Every rule that a scenario states as data. Each list of hosts is in the order of L2.2.
#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    pub lists: Vec<Arc<Steps>>,
    /// That of each list, of them all, and of all the lists at each hook that has any.
    pub of_lists: Vec<Arc<Footprint>>,
    pub of_all_lists: Footprint,
    pub of_hooks: Vec<(Hook, Footprint)>,
    /// Every trigger and replacement, in the order of its filing.
    pub hooks: Vec<(Hook, Host, ListId)>,
    by_hook: Vec<Vec<(Host, ListId)>>,
    traits: [Vec<(Host, Formula)>; Trait::ALL.len()],
    forbids: [Vec<(Host, Formula)>; Verb::ALL.len()],
    pub combat: Vec<CombatFormula>,
    /// The traits that add to a stat, or without one to `moves` (M5). A fixed one is a constant.
    pub stat_traits: Vec<(Option<StatId>, Host, Formula)>,
}

impl Rulebook {
    #[inline(always)]
    pub fn has(&self, hook: Hook) -> bool {
        !self.at(hook).is_empty()
    }

    #[inline(always)]
    pub fn at(&self, hook: Hook) -> &[(Host, ListId)] {
        self.by_hook.get(hook.index()).map_or(&[], Vec::as_slice)
    }

    #[inline(always)]
    pub fn formulas(&self, which: Trait) -> &[(Host, Formula)] {
        &self.traits[which as usize]
    }

    #[inline(always)]
    pub fn forbids(&self, verb: Verb) -> &[(Host, Formula)] {
        &self.forbids[verb as usize]
    }

    pub fn all_formulas(&self) -> impl Iterator<Item = &(Host, Formula)> {
        self.traits.iter().flatten()
    }

    pub fn all_forbids(&self) -> impl Iterator<Item = &(Host, Formula)> {
        self.forbids.iter().flatten()
    }

    /// Every step of every list, those in blocks too.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.lists.iter().flat_map(|list| list.all())
    }

    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
            && self.combat.is_empty()
            && self.stat_traits.is_empty()
            && self.all_formulas().chain(self.all_forbids()).next().is_none()
    }

    pub(crate) fn add_list(&mut self, steps: Steps) -> ListId {
        let number = self.lists.len();
        self.lists.push(Arc::new(Steps { number: Some(number), ..steps }));
        number
    }

    pub(crate) fn add_hook(&mut self, hook: Hook, host: Host, steps: Steps) {
        let list = self.add_list(steps);
        self.by_hook.resize(self.by_hook.len().max(hook.index() + 1), Vec::new());
        file(&mut self.by_hook[hook.index()], (host, list), |it| it.0);
        self.hooks.push((hook, host, list));
    }

    pub(crate) fn add_formula(&mut self, which: Trait, host: Host, formula: Formula) {
        file(&mut self.traits[which as usize], (host, formula), |it| it.0);
    }

    pub(crate) fn add_forbid(&mut self, verb: Verb, host: Host, condition: Formula) {
        file(&mut self.forbids[verb as usize], (host, condition), |it| it.0);
    }

    pub(crate) fn add_stat_trait(&mut self, stat: Option<StatId>, host: Host, formula: Formula) {
        file(&mut self.stat_traits, (stat, host, formula), |it| it.1);
    }
}

/// Laws come before other hosts, also when an amendment adds them later.
fn file<T>(filed: &mut Vec<T>, rule: T, host: fn(&T) -> Host) {
    let is_of_a_law = |rule: &T| matches!(host(rule), Host::Law(_));
    let at = if is_of_a_law(&rule) { filed.partition_point(is_of_a_law) } else { filed.len() };
    filed.insert(at, rule);
}

impl Scenario {
    /// Works out the footprints of the lists that have none yet.
    pub(crate) fn add_footprints(&mut self) {
        let first = self.rulebook.of_lists.len();
        let new = self.rulebook.lists[first..].iter().map(|list| Footprint::of_steps(self, list));
        let new: Vec<_> = new.map(Arc::new).collect();
        let Rulebook { hooks, of_lists, of_all_lists, of_hooks, .. } = &mut self.rulebook;
        new.iter().for_each(|footprint| of_all_lists.add_all(footprint));
        of_lists.extend(new);
        for &(hook, _, list) in &hooks[hooks.partition_point(|filed| filed.2 < first)..] {
            match of_hooks.iter_mut().find(|it| it.0 == hook) {
                Some((_, footprint)) => footprint.add_all(&of_lists[list]),
                None => of_hooks.push((hook, Footprint::clone(&of_lists[list]))),
            }
        }
    }
}
