//! A checked scenario: plain data in which every name has become a number.

mod action;
mod arithmetic;
mod expression;
mod fights;
mod footprint;
mod house;
mod naming;
mod narrowing;
mod players;
mod policy;
mod rulebook;
mod script;
mod sets;
mod settings;
mod stats;
mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use sconce_rules::{PileId, PlayerId, RoomId, Settings, StatId, ThingId, Traits};

use crate::document::Table;
use crate::syntax::Routine;
use crate::{Directory, Problem};
pub use action::*;
pub use arithmetic::*;
pub use expression::*;
pub use footprint::*;
pub use house::*;
pub use players::*;
pub use policy::*;
pub use rulebook::*;
pub use script::*;
pub use sets::*;
pub use settings::*;
pub use stats::*;
pub use steps::*;

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub title: Option<String>,
    pub seed: Option<u64>,
    pub settings: Settings,
    pub names: Directory,
    pub rooms: Rooms,
    pub things: Vec<Thing>,
    /// How many of the things are Abilities, which come first.
    pub ability_count: u32,
    pub ordinances: Vec<Ordinance>,
    pub laws: Vec<Law>,
    pub stats: Vec<Stat>,
    pub piles: Vec<Pile>,
    /// The copies of Talismans that the file lays out, if it has piles or stats of Talismans.
    pub starting_copies: u64,
    /// Those of the rules and the policies. A statement or a measure has none.
    pub constants: Constants,
    pub rulebook: Rulebook,
    pub proposals: Vec<Proposal>,
    pub policies: Vec<Policy>,
    /// Policies that nobody starts with, but that a search will give to some players.
    pub spare_policies: Vec<sconce_rules::PolicyId>,
    /// The action of each line of each policy, by the line's number.
    pub line_actions: Vec<Option<Action<(), ()>>>,
    /// The parts of policies that are the same for every player, and so are worked out once.
    pub figures: Vec<Formula>,
    /// After an amendment, only the numbers and the policies of the earlier ones still hold.
    pub cohorts: Vec<Cohort>,
    /// The `dice` and `lot` statements that wait when the game starts.
    pub forced_at_start: Vec<Statement>,
    pub script: Vec<Statement>,
    pub measures: Vec<Measure>,
    /// What is legal, but is unlikely to do what its writer meant.
    pub warnings: Vec<Problem>,
    pub history: History,
    pub(crate) formulas: Arc<[Routine]>,
    pub(crate) procedures: Arc<[Routine]>,
    /// The keys that it was built from, for amendments to change.
    pub(crate) document: Arc<Table>,
    pub(crate) so_far: Option<crate::build::SoFar>,
}

/// How a scenario has changed since its game began.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub joined: u32,
    pub left: BTreeSet<PlayerId>,
    pub amendments: usize,
    /// Whether a `do` has given a time to a status that has no `lasts`.
    pub has_timed_a_status: bool,
    /// The first number of each player who has come back, by each of their numbers.
    first_numbers: BTreeMap<PlayerId, PlayerId>,
    /// Their latest number, by the first.
    latest_numbers: BTreeMap<PlayerId, PlayerId>,
}

impl History {
    /// Whether a status may have a time that none of the rules would give it.
    pub fn may_time_any_status(&self) -> bool {
        self.amendments > 0 || self.has_timed_a_status
    }

    /// Who now has the name that `player` had. One who comes back takes a new number.
    #[inline]
    pub fn now_called(&self, player: PlayerId) -> PlayerId {
        self.first_numbers.get(&player).map_or(player, |first| self.latest_numbers[first])
    }

    fn welcome_back(&mut self, earlier: PlayerId, now: PlayerId) {
        let first = *self.first_numbers.entry(earlier).or_insert(earlier);
        self.first_numbers.insert(now, first);
        self.latest_numbers.insert(first, now);
    }

    pub fn is_empty(&self) -> bool {
        self.joined == 0 && self.left.is_empty() && self.amendments == 0
    }
}

impl Scenario {
    /// How many numbers players have taken. Those who have left keep theirs.
    #[inline]
    pub fn players(&self) -> usize {
        self.names.players.count() as usize
    }

    pub fn players_present(&self) -> usize {
        self.players() - self.history.left.len()
    }

    /// The players who are in the game, in the order of their definition.
    pub fn present_players(&self) -> impl Iterator<Item = PlayerId> + Clone {
        let everyone = (0..self.names.players.count()).map(PlayerId);
        everyone.filter(|player| !self.history.left.contains(player))
    }

    pub fn cohort_of(&self, player: PlayerId) -> &Cohort {
        &self.cohorts[self.cohort_number(player)]
    }

    pub fn cohort_number(&self, player: PlayerId) -> usize {
        // The rows of a roster come last, and mostly have one player each.
        let from_the_end = self.players().wrapping_sub(player.index());
        let guess = self.cohorts.len().wrapping_sub(from_the_end);
        match self.cohorts.get(guess) {
            Some(cohort) if cohort.players.contains(&player.0) => guess,
            _ => self.cohorts.partition_point(|cohort| cohort.players.end <= player.0),
        }
    }

    pub fn admit(&mut self, newcomer: &Newcomer) {
        if let Some(earlier) = self.names.players.exactly(&newcomer.name) {
            self.history.welcome_back(PlayerId(earlier), PlayerId(self.names.players.count()));
        }
        self.names.players.define_again(&newcomer.name);
        self.cohorts.push(newcomer.cohort.clone());
        self.history.joined += 1;
        self.widen_stats();
    }

    /// Has a player follow no policy, now and after each statement of the script.
    pub fn drop_policy(&mut self, player: PlayerId) {
        self.set_policy(player.0..player.0 + 1, None);
        for statement in &mut self.script {
            match &mut statement.command {
                Command::Amend(amendment) => {
                    let kept = Arc::make_mut(amendment).kept.iter_mut();
                    kept.for_each(|scenario| Arc::make_mut(scenario).drop_policy(player));
                }
                Command::Join(newcomer) if newcomer.cohort.players.contains(&player.0) => {
                    Arc::make_mut(newcomer).cohort.policy = None;
                }
                _ => {}
            }
        }
    }

    /// The numbers of all things of one kind.
    pub fn things_of(&self, kind: ThingKind) -> Range<u32> {
        let start = self.things.partition_point(|thing| thing.kind < kind);
        start as u32..self.things.partition_point(|thing| thing.kind <= kind) as u32
    }

    /// The types of Ability, the built-in ones first.
    pub fn abilities(&self) -> impl Iterator<Item = ThingId> + Clone {
        self.things_of(ThingKind::Ability).map(ThingId)
    }

    #[inline]
    pub fn thing(&self, id: ThingId) -> &Thing {
        &self.things[id.index()]
    }

    #[inline]
    pub fn stat(&self, id: StatId) -> &Stat {
        &self.stats[id.index()]
    }

    #[inline]
    pub fn pile(&self, id: PileId) -> &Pile {
        &self.piles[id.index()]
    }

    /// The piles of one kind of owner, in the order of their columns.
    pub fn piles_of(&self, owner: Owner) -> impl Iterator<Item = (PileId, &Pile)> + Clone {
        (0..).map(PileId).zip(&self.piles).filter(move |(_, pile)| pile.owner == owner)
    }

    /// Whether a `setting` passes a `test` at the start, or once some proposal has changed it.
    pub fn can_have(&self, setting: Setting, test: impl Fn(&Settings) -> bool) -> bool {
        let mut changes = self.proposals.iter().map(|proposal| &proposal.settings);
        test(&self.settings) || changes.any(|new| new.which.contains(&setting) && test(&new.values))
    }

    /// The stats of one kind of owner, in the order of their columns.
    pub fn stats_of(&self, owner: Owner) -> impl Iterator<Item = (StatId, &Stat)> + Clone {
        (0..).map(StatId).zip(&self.stats).filter(move |(_, stat)| stat.owner == owner)
    }

    #[inline]
    pub fn procedure(&self, usable: Usable) -> &Procedure {
        match usable {
            Usable::Thing(id) => {
                self.thing(id).procedure.as_ref().expect("the reader lets nothing else be used")
            }
            Usable::Ordinance(id) => &self.ordinances[id.index()].procedure,
        }
    }

    /// Everything that can be used or performed.
    pub fn usables(&self) -> impl Iterator<Item = Usable> {
        let things = (0..).zip(&self.things).filter(|(_, thing)| thing.procedure.is_some());
        let ordinances = (0..self.ordinances.len() as u32).map(sconce_rules::OrdinanceId);
        things.map(|(id, _)| Usable::Thing(ThingId(id))).chain(ordinances.map(Usable::Ordinance))
    }

    /// The sum of the fixed traits that a player has from some laws, their holdings and their room.
    #[inline(always)]
    pub fn traits(&self, of_laws: &Traits, holdings: &Holdings, room: RoomId) -> Traits {
        let mut traits = *of_laws;
        traits.add(&self.rooms.kind(room).traits, 1);
        for (thing, copies) in holdings.iter() {
            traits.add(&self.thing(thing).traits, copies);
        }
        traits
    }

    /// The sum of the fixed traits of the laws that are `in_force`.
    pub fn traits_of_laws(&self, in_force: impl Iterator<Item = bool>) -> Traits {
        let mut traits = Traits::default();
        self.laws.iter().zip(in_force).for_each(|(law, on)| traits.add(&law.traits, on.into()));
        traits
    }

    pub fn starting_traits(&self, holdings: &Holdings, room: RoomId) -> Traits {
        self.traits(&self.traits_of_laws(self.laws.iter().map(|law| law.in_force)), holdings, room)
    }

    #[inline]
    pub fn abilities_held(&self, holdings: &Holdings) -> u32 {
        let abilities = holdings.iter().filter(|&(thing, _)| self.thing(thing).is_ability());
        abilities.fold(0, |sum, (_, copies)| sum.saturating_add(copies))
    }

    /// See [`sconce_rules::limits::TRAIT_LOAD`].
    #[inline]
    pub fn trait_load(&self, holdings: &Holdings) -> i64 {
        holdings.iter().map(|(thing, copies)| self.thing(thing).load * i64::from(copies)).sum()
    }

    /// Its first warnings, a line each, as the reports of all jobs give them.
    pub fn warnings_in_brief(&self) -> Vec<String> {
        const MOST: usize = 20;
        let line = |Problem { cause, fix, place }: &Problem| {
            let place = place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
            let fix = fix.as_ref().map(|fix| format!("; {fix}")).unwrap_or_default();
            format!("Warning{place}: {cause}{fix}")
        };
        let more = (self.warnings.len() > MOST).then_some("`sconce check` lists more warnings.");
        self.warnings.iter().take(MOST).map(line).chain(more.map(str::to_owned)).collect()
    }
}

/// Something that `sim` estimates.
#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    /// What reports call it, if not by its name.
    pub label: Option<String>,
    /// The expression under the rules as they are after each number of amendments, where its
    /// names exist.
    pub expressions: Arc<[Option<Formula>]>,
    /// [`Type::Flag`] or [`Type::Number`].
    pub kind: Type,
    pub judging: Judging,
}

/// What a search for the best play makes of a measure.
#[derive(Clone, Debug, Default)]
pub struct Judging {
    /// It is the mean goal of these players, whatever its expression says.
    pub goal_of: Option<std::ops::Range<u32>>,
    /// The least and the most that it counts as in an unfinished game.
    pub if_unfinished: Option<[f64; 2]>,
}

impl Measure {
    /// Its expression under the rules as they now are, if its names exist there.
    #[inline]
    pub fn under(&self, scenario: &Scenario) -> Option<&Formula> {
        self.expressions.get(scenario.history.amendments)?.as_ref()
    }
}
