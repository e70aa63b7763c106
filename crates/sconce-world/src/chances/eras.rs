//! What all threads share as they follow one scenario.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::{IndexMap, IndexSet};
use sconce_machine::{CAN_COMPILE, Compiling, Program};
use sconce_rules::luck::Seed;
use sconce_rules::{PlayerId, Refusal};
use sconce_scenario::{
    Action, Command, Effect, Field, Footprint, Measure, Pile, Problem, Scenario, SeenBy, Setting,
};

use super::joint::Joints;
use super::options::Label;
use super::unread::{Unread, of_measure};
use super::{desk, options};
use crate::engine::trials::Manner;
use crate::machine::{CallOut, Routine};
use crate::plan::{Plan, Solving};
use crate::state::*;

/// The place of an order in the script, with each reason for its refusal, or none if it went through.
pub type Orders = BTreeSet<(usize, Option<Refusal>)>;

/// What is left open in a game.
#[derive(Clone, Default)]
pub struct Posing {
    /// At most two players, each with whether they are free of their policy. A *side* is a place here.
    pub players: Vec<(PlayerId, bool)>,
    /// The measure that they play for.
    pub measure: Option<usize>,
    pub reads_goals: bool,
}

/// A stretch of the script in which the rules and the players stay the same.
pub(super) struct Era {
    pub number: u32,
    first_statement: usize,
    pub plan: Plan,
    pub program: Option<Program<CallOut>>,
    /// The words and the table of copies of one moment. Any other is packed as its differences from them.
    pub base: (Vec<u32>, Vec<u32>),
    /// For each word, the bits that later play can depend on.
    pub kept: Vec<u32>,
    /// What a free player could do besides picking.
    pub business: Vec<Action<(), ()>>,
    /// The places of the actions that exist, among the plan's.
    pub actions: Vec<u32>,
    /// The counts of a player's uses, if they cannot matter once that player's turn is over.
    pub allowances: Vec<sconce_machine::Field>,
    pub stops_after_picks: bool,
    /// The [work](super::Effort) of laying a game out, playing a stage and packing it.
    pub cost_of_a_way: u64,
    /// Why no game can be followed through it, if none can.
    pub unsolvable: Option<Problem>,
}

/// Whatever is rare or large is kept here, and a moment has its number. Those numbers depend on the
/// timing of threads, so nothing may be put in their order.
#[derive(Default)]
pub(super) struct Register {
    pub eras: Vec<Arc<Era>>,
    pub forced: IndexMap<u128, ForcedRolls>,
    pub counters: IndexSet<Counters>,
    pub failures: IndexMap<String, Problem>,
    pub labels: IndexSet<Label>,
    pub orders: Orders,
    /// What threads have worked out of dice. Each takes one of these, and gives it back.
    pub joints: Vec<Joints>,
}

pub struct Chances {
    pub scenario: Arc<Scenario>,
    pub(super) solving: Solving,
    pub(super) unread: Unread,
    /// Whether every period has a stop, so that the periods which moments do not keep can be counted.
    pub(super) counts_periods: bool,
    /// Whether a solved player can be asked in the middle of a deed.
    pub(super) has_questions: bool,
    /// Whether a player can act again in a period after their turn.
    acts_out_of_turn: bool,
    register: Mutex<Register>,
}

impl Chances {
    pub fn new(scenario: Arc<Scenario>, Posing { players, measure, reads_goals }: Posing) -> Self {
        let amended = scenario.after_each_amendment();
        let all = || [&scenario].into_iter().chain(&amended);
        let (mut read, mut wanted) = (Footprint::default(), Footprint::default());
        all()
            .flat_map(|it| [it.footprint(), Footprint::of_sayings(it)])
            .for_each(|it| read.add_all(&it));
        for statement in &scenario.script {
            read.add_command(&scenario, &statement.command);
            if let Command::Order(.., Some(_)) | Command::Answer(..) = statement.command {
                read.add(Effect::ReadsOrder(None));
                read.add(Effect::NeedsOrder(None));
            }
            read.add_if(matches!(statement.command, Command::Dice(_)), Effect::NeedsOrder(None));
        }
        scenario.measures.iter().for_each(|it| read.add_all(&of_measure(&scenario, it)));
        let has_usual_goal =
            all().any(|it| Setting::Goal.stored(&it.settings) < 0 && !it.can_be_won());
        wanted.add_if(has_usual_goal && reads_goals, Effect::Reads(Field::Points));
        let mut unread = Unread::of(&scenario, &wanted, players.iter().any(|it| it.1));
        let reads_period = |measure| of_measure(&scenario, measure).has(Effect::ReadsPeriod);
        unread.period &= !measure.is_some_and(|at| reads_period(&scenario.measures[at]));
        // A deed keeps its dice and the picks of others to itself, so any question may be asked in the dark.
        let has_questions = read.has(Effect::Asks) && !players.is_empty();
        let has_secrets =
            has_questions || (!players.is_empty() && all().any(|it| it.has_secrets()));
        let is_steady = !scenario.script.iter().any(|it| it.command.changes_scenario());
        let lacks = |effect: fn(Option<u32>) -> Effect, (pile, id): (&Pile, u32)| {
            is_steady && !pile.is_usable && !read.has(effect(None)) && !read.has(effect(Some(id)))
        };
        let piles = || scenario.piles.iter().zip(0..);
        let is_unseen = |pile: &Pile| pile.seen_by == SeenBy::Nobody || players.is_empty();
        let depth = |id: u32| {
            let depths = read.iter().filter_map(|effect| match effect {
                Effect::ReadsTop(pile, depth) if pile == id => Some(depth),
                _ => None,
            });
            depths.max().unwrap_or(0)
        };
        let drawn_at_once = piles()
            .map(|it| (is_unseen(it.0) && lacks(Effect::ReadsOrder, it)).then(|| depth(it.1)))
            .collect();
        let acts_out_of_turn = read.has(Effect::Asks)
            || scenario.script.iter().any(|it| matches!(it.command, Command::NextTurn));
        let sorted = piles().map(|it| lacks(Effect::NeedsOrder, it)).collect();
        Self {
            counts_periods: unread.period && scenario.measures.iter().any(reads_period),
            solving: Solving { players, has_secrets, drawn_at_once, sorted },
            scenario,
            unread,
            has_questions,
            acts_out_of_turn,
            register: Mutex::default(),
        }
    }

    /// Whether a solved player may not know all of a stop.
    pub fn has_secrets(&self) -> bool {
        self.solving.has_secrets
    }

    /// Whether a measure reads a period that moments do not keep. It then counts from the last stop that
    /// [opens a period](super::Kind::opens_period), as if that had been the first.
    pub fn loses_period_of(&self, measure: &Measure) -> bool {
        self.unread.period && of_measure(&self.scenario, measure).has(Effect::ReadsPeriod)
    }

    /// All that has come of the script's orders, on any way.
    pub fn orders(&self) -> Orders {
        self.register().orders.clone()
    }

    /// Every choice that a solved player has had, by its number.
    pub fn labels(&self) -> Vec<Label> {
        self.register().labels.iter().cloned().collect()
    }

    pub(super) fn register(&self) -> MutexGuard<'_, Register> {
        self.register.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn era(&self, number: u32) -> Arc<Era> {
        Arc::clone(&self.register().eras[number as usize])
    }

    /// The era in which a game goes on from this statement.
    pub(super) fn era_for(
        &self,
        position: &Position,
        first_statement: usize,
        is_new: bool,
    ) -> Arc<Era> {
        let mut plan = Plan::of_positions(position, [position].into_iter());
        plan.leave_open(self.solving.clone(), &position.globals.settings);
        let mut register = self.register();
        let is_it = |era: &&Arc<Era>| {
            era.first_statement == first_statement && era.plan.assumptions() == plan.assumptions()
        };
        if let Some(era) = register.eras.iter().find(is_it) {
            return Arc::clone(era);
        }
        // What players know, and which copies are named, only the interpreter can tell.
        let compiling = Manner::new(Seed::Open(0)).compiling;
        let is_compiled = CAN_COMPILE
            && compiling != Compiling::Never
            && !self.has_secrets()
            && plan.layout.copies.is_none();
        let mut era = Era {
            number: register.eras.len() as u32,
            first_statement,
            program: is_compiled
                .then(|| Program::new(Routine::count(&plan), Arc::clone(&plan.shape), compiling)),
            base: Default::default(),
            kept: desk::kept_bits(&plan, self),
            business: options::business(&plan, !self.unread.spending),
            actions: options::picks(&plan),
            allowances: (plan.layout.marks())
                .filter(|it| matches!(it.0, Mark::Used(_)) && !self.acts_out_of_turn)
                .map(|it| it.1)
                .collect(),
            cost_of_a_way: 0,
            stops_after_picks: !self.has_secrets()
                && Setting::Picks.stored(&position.globals.settings) != 1,
            unsolvable: self.refuse_searchers(position).err(),
            plan,
        };
        era.base = desk::base_of(self, &era, position, is_new);
        // Copies are written afresh each time, and with secrets the players' views are worked out.
        era.cost_of_a_way = (1 + era.kept.len() / 128 + era.base.1.len() / 8) as u64
            * if self.has_secrets() { 2 } else { 1 };
        Arc::clone(register.eras.push_mut(era.into()))
    }

    /// A search is luck of too many ways to follow, so its player must be one of those who are solved.
    fn refuse_searchers(
        &self,
        Position { scenario, players, .. }: &Position,
    ) -> Result<(), Problem> {
        let searches = |player: &&Player| {
            let policy = scenario.policies.get(player.identity.policy as usize);
            policy
                .and_then(|it| it.mind.as_ref())
                .is_some_and(|it| it.playouts > 0 || it.is_outside)
                && self.solving.side_of(PlayerId(player.identity.player)).is_none()
        };
        let Some(player) = players.iter().find(searches) else { return Ok(()) };
        let name = scenario.names.player(PlayerId(player.identity.player));
        Err(Problem::new(format!("{name} plays by a search, which has no exact odds")).fix(format!(
            "name {name} in --best to have them play perfectly; or give them lines or the policy `random`; or use `sconce sim`"
        )))
    }

    pub(super) fn number_of_forced(&self, forced: &ForcedRolls) -> usize {
        let mut description = Description::default();
        forced.hash(&mut description);
        let mut register = self.register();
        let entry = register.forced.entry(description.take_key());
        let number = entry.index();
        entry.or_insert_with(|| forced.clone());
        number
    }
}
