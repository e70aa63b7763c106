//! What is worked out from a scenario before it is played, and that play does not change.

mod entrants;
mod lines;
mod minds;
mod raised;
mod rounds;
mod sums;

use std::sync::{Arc, Mutex, OnceLock};

use bevy_ecs::prelude::*;
use hashbrown::HashMap;
use sconce_machine::Shape;
use sconce_rules::{Keyword, LawId, PileId};
use sconce_scenario::{
    Command, Effect, Footprint, Formula, Hook, OpenTo, Owner, Scenario, SeenBy, Setting, Slot,
    Stat, Steps, Type, Usable, Verb, slot,
};

use crate::state::{Globals, Layout, Mark, RoomIndex, Seating, key_of_pile};
pub use entrants::{Entrants, LineTable};
pub use lines::Lines;
pub use minds::Minds;
pub use rounds::{Rounds, Spread};
pub use sums::{Sum, Terms};

#[derive(Resource)]
pub struct Plan {
    pub scenario: Arc<Scenario>,
    pub seating: Seating,
    pub layout: Layout,
    pub shape: Arc<Shape>,
    pub rounds: Rounds,
    pub lines: Lines,
    pub minds: Minds,
    /// For each list of the rulebook.
    pub lists: Vec<ListPlan>,
    /// The lists that can be queued.
    pub triggers: Vec<u32>,
    /// Whether any replacement can run inside another.
    pub replacements_nest: bool,
    pub damage_is_redirected: bool,
    pub damage_is_split: bool,
    /// Whether any rule reads `cause` or `doer`.
    pub knows_doers: bool,
    pub has_loops: bool,
    /// Whether every action that can be picked is for the awake alone.
    pub needs_waking: bool,
    pub can_be_won: bool,
    /// Whether the rules can end the game before its script does.
    pub can_end_early: bool,
    /// Whether any stat holds a copy.
    pub holds_copies: bool,
    /// Whether those stats forget all that was destroyed in a period at its end, and until then only read as `none`.
    /// A search tells states apart by their words, and business may read them as they were, so neither allows that.
    pub forgets_late: bool,
    /// The key of each pile's first shuffle.
    pub pile_keys: Vec<u64>,
    /// What each `settle` and `next until` of the script waits for.
    pub conditions: Vec<Option<Formula>>,
    /// Each action and argument that is a set whose orders are different choices (M7.2).
    pub ordered_sets: Vec<(Usable, usize)>,
    /// The Ordinances that open an exit.
    pub openers: Vec<u32>,
    terms: Vec<Terms>,
    /// Each setting as a save would hold it, and whether each law is in force, unless play can change that.
    settings: [Option<i64>; Setting::ALL.len()],
    laws: Vec<Option<bool>>,
    /// For each stat, if it is of copies, the least and the greatest that any has, unless play can change that.
    ranges_on_copies: Vec<Option<[i64; 2]>>,
    pub keeps_books: bool,
    pub solving: Option<Solving>,
    /// Where each family of routines begins, once the machine has counted them.
    pub first_routines: OnceLock<Box<[u32]>>,
    /// Whether the routine with a number is no larger than a size, as far as the compiler has asked.
    pub small_routines: Mutex<HashMap<(u32, usize), bool>>,
}

/// What the solver leaves open in a game.
#[derive(Clone)]
pub struct Solving {
    /// Those whom it plays, each with whether they are free of their policy. A *side* is a place here.
    pub players: Vec<(sconce_rules::PlayerId, bool)>,
    /// Whether they may know less than the state, so that what they know must be followed.
    pub has_secrets: bool,
    /// For each pile, how many of its top copies a shuffle must draw, if the rest can wait until they are taken.
    pub drawn_at_once: Vec<Option<u32>>,
    /// For each pile, whether its order cannot matter, so that it is kept by kind.
    pub sorted: Vec<bool>,
}

impl Solving {
    #[inline]
    pub fn side_of(&self, player: sconce_rules::PlayerId) -> Option<usize> {
        self.players.iter().position(|it| it.0 == player)
    }
}

/// All in which two plans of one scenario can differ.
#[derive(PartialEq)]
pub struct Assumptions(Vec<Option<bool>>, Vec<Option<[i64; 2]>>, bool, Rounds);

#[derive(Clone, Copy, Default)]
pub struct ListPlan {
    pub hook: Option<Hook>,
    pub is_replaceable: bool,
    pub stops_event: bool,
    pub gathers: bool,
    /// Whether it reads each of the names that events bring.
    pub reads: [bool; slot::FIRST_FREE as usize],
}

impl ListPlan {
    fn new(footprint: &Footprint) -> Self {
        let mut plan = Self::default();
        for effect in footprint.iter() {
            match effect {
                Effect::IsReplaceable => plan.is_replaceable = true,
                Effect::StopsEvent => plan.stops_event = true,
                Effect::Gathers => plan.gathers = true,
                Effect::ReadsName(name @ ..slot::FIRST_FREE) => plan.reads[name as usize] = true,
                _ => {}
            }
        }
        plan
    }
}

impl Plan {
    /// For a game that starts, or that goes on from where some trials have come to.
    pub fn new(scenario: Arc<Scenario>, seating: Seating, so_far: &[&Globals]) -> Self {
        let (book, mut footprint) = (&scenario.rulebook, scenario.footprint());
        scenario
            .script
            .iter()
            .for_each(|statement| footprint.add_command(&scenario, &statement.command));
        let mut lists: Vec<_> = book.of_lists.iter().map(|it| ListPlan::new(it)).collect();
        book.hooks.iter().for_each(|&(hook, _, list)| lists[list].hook = Some(hook));
        let replaces = |list: &ListPlan| list.hook.map(Hook::is_replacement);
        let is_amended = scenario.history.amendments > 0;
        let mut settings = std::array::from_fn(|at| {
            (!is_amended).then(|| Setting::ALL[at].stored(&scenario.settings))
        });
        let mut laws: Vec<_> =
            scenario.laws.iter().map(|law| (!is_amended).then_some(law.in_force)).collect();
        for proposal in &scenario.proposals {
            proposal.settings.which.iter().for_each(|&setting| settings[setting as usize] = None);
            proposal
                .enacts
                .iter()
                .chain(&proposal.repeals)
                .for_each(|law| laws[law.index()] = None);
        }
        for measure in scenario.measures.iter().filter_map(|measure| measure.under(&scenario)) {
            footprint.add_if(
                Footprint::of_expression(&scenario, &measure.expression).has(Effect::UsesCopies),
                Effect::UsesCopies,
            );
        }
        let mut followed: Vec<_> =
            scenario.cohorts.iter().filter_map(|it| Some(it.policy?.0)).collect();
        followed.extend(scenario.spare_policies.iter().map(|it| it.0));
        followed.sort_unstable();
        followed.dedup();
        let minds = Minds::new(&scenario, &footprint, &mut followed);
        let lines = Lines::new(&scenario, followed, &minds);
        let rounds = Rounds::new(&scenario, (&lines, &minds), &footprint, so_far);
        let marks = [(rounds.takes_turns, Mark::NextTurn), (rounds.repeats_picks, Mark::Picking)];
        let layout = Layout::new(
            &scenario,
            &footprint,
            marks.iter().filter(|it| it.0).map(|it| it.1).collect(),
        );
        let openers =
            (0..).zip(&scenario.ordinances).filter(|(_, ordinance)| ordinance.opens.is_some());
        let needs_waking =
            scenario.usables().all(|it| scenario.procedure(it).open_to == OpenTo::Awake);
        let holds_copies = scenario.stats.iter().any(|stat| stat.kind == Type::Copy);
        let mut plan = Self {
            holds_copies,
            forgets_late: holds_copies && !minds.has_searchers && !rounds.business_reads_others,
            rounds,
            knows_doers: (lists.iter().filter(|list| list.hook.is_some_and(has_doer)))
                .any(|list| list.reads[slot::OTHER as usize] | list.reads[slot::EXTRA as usize]),
            pile_keys: (0..scenario.piles.len() as u32)
                .map(|pile| key_of_pile(&scenario, PileId(pile)))
                .collect(),
            can_be_won: footprint.has(Effect::Wins),
            can_end_early: footprint.has(Effect::EndsGame),
            needs_waking,
            has_loops: footprint.has(Effect::Loops),
            triggers: (0..)
                .zip(&lists)
                .filter(|it| replaces(it.1) == Some(false))
                .map(|it| it.0)
                .collect(),
            replacements_nest: lists
                .iter()
                .any(|list| replaces(list) == Some(true) && list.is_replaceable),
            damage_is_redirected: book
                .at(Hook::WouldTakeDamage)
                .iter()
                .any(|it| lists[it.1].stops_event),
            damage_is_split: footprint.has(Effect::RedirectsPart),
            conditions: conditions(&scenario),
            ordered_sets: scenario.usables().flat_map(|it| ordered_sets(&scenario, it)).collect(),
            openers: openers.map(|(id, _)| id).collect(),
            terms: Sum::all().map(|sum| Terms::of(&scenario, sum)).collect(),
            keeps_books: false,
            solving: None,
            first_routines: OnceLock::new(),
            small_routines: Mutex::default(),
            ranges_on_copies: ranges_on_copies(&scenario, so_far),
            shape: Arc::new(layout.shape(seating.count(), false)),
            scenario,
            seating,
            layout,
            lines,
            minds,
            lists,
            settings,
            laws,
        };
        plan.allow_for_effects(&footprint);
        // The referee may have enacted or repealed laws.
        for globals in so_far {
            plan.laws
                .iter_mut()
                .zip(&globals.in_force)
                .for_each(|(law, now)| *law = law.filter(|then| then == now));
        }
        plan
    }

    #[inline(always)]
    pub fn players(&self) -> usize {
        self.seating.count()
    }

    pub fn assumptions(&self) -> Assumptions {
        let (laws, ranges) = (self.laws.clone(), self.ranges_on_copies.clone());
        Assumptions(laws, ranges, self.keeps_books, self.rounds.clone())
    }

    /// Makes it the plan of a lone trial that the solver plays.
    pub fn leave_open(&mut self, solving: Solving, settings: &sconce_rules::Settings) {
        let can_repeat =
            Setting::Picks.stored(settings) > 1 || self.fixed_setting(Setting::Picks).is_none();
        self.rounds.repeats_picks |= can_repeat && solving.players.iter().any(|it| it.1);
        (self.minds.has_searchers, self.minds.observes) = (false, false);
        self.solving = Some(solving);
        self.fit_shape(true);
    }

    /// Whether draws are counted, so that each has luck of its own. The solver has no use for that.
    #[inline(always)]
    pub fn counts_draws(&self) -> bool {
        self.solving.is_none()
    }

    /// Whether any policy or statement of the scenario could begin a fight.
    pub fn foresees_attacks(&self) -> bool {
        let Lines { picked, actions, .. } = &self.lines;
        picked.iter().any(|&place| actions[place as usize].verb() == Verb::Attack)
            || self.scenario.script.iter().any(|statement| statement.command.is_attack())
    }

    pub fn add_seat(&mut self) {
        self.seating.add_one();
        self.fit_shape(self.shape.is_single);
    }

    /// A world that `is_single` has one trial.
    pub fn fit_shape(&mut self, is_single: bool) {
        self.shape = Arc::new(self.layout.shape(self.players(), is_single));
    }

    /// Whether the game has so many players that it keeps a [`RoomIndex`].
    #[inline(always)]
    pub fn is_indexed(&self) -> bool {
        self.players() > RoomIndex::FEW
    }

    #[inline(always)]
    pub fn terms(&self, sum: Sum) -> &Terms {
        &self.terms[sum.index()]
    }

    #[inline(always)]
    pub fn fixed_setting(&self, setting: Setting) -> Option<i64> {
        self.settings[setting as usize]
    }

    #[inline(always)]
    pub fn fixed_law(&self, law: LawId) -> Option<bool> {
        self.laws[law.index()]
    }

    #[inline(always)]
    pub fn range_on_copies(&self, stat: &Stat) -> Option<[i64; 2]> {
        self.ranges_on_copies[self.scenario.stats.element_offset(stat)?]
    }

    /// Takes it that these steps will be run. Tells whether that is news.
    pub fn allow_for_steps(&mut self, steps: &Steps) -> bool {
        self.allow_for_effects(&Footprint::of_steps(&self.scenario, steps))
    }

    fn allow_for_effects(&mut self, footprint: &Footprint) -> bool {
        let give_up = |effect| match effect {
            Effect::Enforces(law) => self.laws.get_mut(law.index())?.take().map(drop),
            Effect::WritesCopies(stat) => {
                self.ranges_on_copies.get_mut(stat.index())?.take().map(drop)
            }
            _ => None,
        };
        footprint.iter().filter_map(give_up).count() > 0
    }
}

/// Each range has 0, which the rows that are no copy hold.
fn ranges_on_copies(scenario: &Scenario, so_far: &[&Globals]) -> Vec<Option<[i64; 2]>> {
    let kinds = scenario.things.iter().map(|thing| &thing.stats[..]);
    let all = kinds.chain(so_far.iter().flat_map(|it| &it.copies).map(|copy| &copy.stats[..]));
    let range_of = |stat: &Stat| {
        let values = all.clone().flat_map(|values| values.get(stat.columns())).flatten();
        values.fold([0, 0], |[low, high], &value| [value.min(low), value.max(high)])
    };
    // A player who searches imagines other values for a hidden stat.
    let is_plain = |stat: &Stat| {
        (stat.owner, stat.kind, stat.seen_by) == (Owner::Talisman, Type::Number, SeenBy::All)
    };
    scenario.stats.iter().map(|stat| is_plain(stat).then(|| range_of(stat))).collect()
}

/// Whether an event has `cause` and `doer` (M9.2).
pub fn has_doer(hook: Hook) -> bool {
    use Hook::*;
    matches!(hook, Gain | Lose | Change(_) | Enter | WouldGain(_) | WouldLose(_))
}

fn ordered_sets(scenario: &Scenario, usable: Usable) -> impl Iterator<Item = (Usable, usize)> {
    let procedure = scenario.procedure(usable);
    let is_ordered = |&at: &usize| {
        let mut footprint = Footprint::default();
        footprint.add_use(scenario, procedure);
        footprint.reads_by_place(slot::FIRST_FREE + at as Slot)
    };
    let sets = (0..procedure.takes.len()).filter(|&at| procedure.takes[at].count.is_some());
    sets.filter(is_ordered).map(move |at| (usable, at))
}

/// Those of a script that has amended its rules are not of these rules.
fn conditions(scenario: &Scenario) -> Vec<Option<Formula>> {
    const MOST: usize = 16;
    let commands = scenario
        .script
        .iter()
        .map(|statement| &statement.command)
        .take_while(|it| !it.changes_scenario());
    let conditions = commands.filter_map(|it| {
        if let Command::Until(until @ Some(_), _) = it { Some(until.clone()) } else { None }
    });
    [None]
        .into_iter()
        .chain(conditions.filter(|_| scenario.history.amendments == 0))
        .take(MOST)
        .collect()
}
