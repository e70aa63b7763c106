//! A game stopped between two deeds, with all that it needs to go on.

use std::hash::Hash;
use std::sync::Arc;

use sconce_rules::TurnOrder;
use sconce_rules::luck::{Luck, Seed};
use sconce_scenario::{Command, Formula, Problem, Scenario, Statement};

use crate::Position;
use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::clauses::period::{self, Round, Turn};
use crate::clauses::policy::{self, Earlier};
use crate::clauses::reach::{Plan, Spread};
use crate::script::{self, Fault, Strictness};
use crate::state::*;
use crate::twin::{self, PERIOD, PlainView, Step};

/// What happens next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Script,
    /// The step at this place in a period begins.
    Step(usize),
    /// The policies are about to pick, or their picks have been carried out.
    BeforePicks,
    AfterPicks,
    /// The first player with a policy from this seat on picks.
    Picking(u32),
    /// One of the turns is played. The step at this place follows the last.
    Turns(Round, usize),
    Over,
}

/// The place in a period of the step after the picks.
const AFTER_PICKS: usize = 2;
const _: () = assert!(matches!(PERIOD[AFTER_PICKS - 1], Step::Round(Round::Picks)));

#[derive(Clone)]
pub struct Moment {
    pub(super) position: Position,
    plan: Arc<Plan>,
    forced: ForcedRolls,
    /// The statement at hand, and the periods that it has begun, if it has a bound.
    pub(super) statement: usize,
    periods: u32,
    is_cut_short: bool,
    pub(super) stage: Stage,
    pub(super) turns: Vec<Turn>,
    /// The player whose pick has been made for them.
    pub(super) decided: Option<Seat>,
    earlier: Earlier,
    failure: Option<Arc<Problem>>,
}

impl Moment {
    pub(super) fn first(scenario: Arc<Scenario>) -> Self {
        let mut moment = Self {
            plan: Arc::new(Plan::new(&scenario)),
            forced: ForcedRolls::at_start(&scenario),
            position: Position::at_start(scenario, Luck { seed: Seed::Open(0), trial: 1 }),
            statement: 0,
            periods: 0,
            is_cut_short: false,
            stage: Stage::Script,
            turns: Vec::new(),
            decided: None,
            earlier: Earlier::default(),
            failure: None,
        };
        moment.begin_round(&mut Journal::default(), Round::Start, PERIOD.len());
        moment
    }

    /// The rules and the players as they are now.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.position.scenario
    }

    /// Whether the script has run to its end, or to a [failure](Self::failure).
    pub fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    /// Whether a `settle` or `next until` has hit its bound before its end had come.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The rule that ran away, or the amendment that did not fit.
    pub fn failure(&self) -> Option<&Problem> {
        self.failure.as_deref()
    }

    pub fn period(&mut self) -> &mut u32 {
        &mut self.position.globals.period
    }

    /// The value of an expression, whose bare fields are those of `own`.
    pub fn value(&mut self, formula: &Formula, own: Option<sconce_rules::PlayerId>) -> f64 {
        let own = own.map(|player| self.position.seating.seat(player));
        self.read(|game| evaluate::formula(game, formula, own, Names::NONE))
    }

    /// A measure's value. It has none while its names do not exist.
    pub fn measure(&mut self, measure: &sconce_scenario::Measure) -> f64 {
        measure.under(self.scenario()).map_or(f64::NAN, |formula| self.value(formula, None))
    }

    pub(super) fn read<R>(&mut self, read: impl FnOnce(&PlainView) -> R) -> R {
        read(&self.position.view(&mut Journal::default(), None))
    }

    /// Equal for two moments from which the game goes on alike.
    pub(super) fn key(&self, description: &mut Description) -> u128 {
        let Self { position, forced, statement, periods, stage, turns, decided, earlier, .. } =
            self;
        (&position.globals, &position.players, forced, statement, periods).hash(description);
        (stage, turns, decided, &earlier.players, self.failure.is_some()).hash(description);
        self.is_cut_short.hash(description);
        description.numbers(earlier.figures.iter().copied());
        description.take_key()
    }

    /// Becomes a copy of `other`, in the memory that it has.
    pub(super) fn restore(&mut self, other: &Self) {
        if !Arc::ptr_eq(self.scenario(), other.scenario()) {
            return *self = other.clone();
        }
        self.position.globals.restart(&other.position.globals, other.position.globals.luck);
        self.position.players.clone_from(&other.position.players);
        self.turns.clone_from(&other.turns);
        self.earlier.clone_from(&other.earlier);
        (self.forced, self.failure, self.decided) = (other.forced.clone(), None, other.decided);
        (self.statement, self.periods, self.stage) = (other.statement, other.periods, other.stage);
        self.is_cut_short = other.is_cut_short;
    }

    /// Plays one stage. `journal` is only lent, for its memory.
    pub(super) fn play_stage(
        &mut self,
        script: &[Statement],
        journal: &mut Journal,
        oracle: &dyn Oracle,
    ) {
        journal.replace(Journal {
            forced: std::mem::take(&mut self.forced),
            ..Journal::after_a_break()
        });
        match self.stage {
            Stage::Script => self.read_script(script, journal, oracle),
            Stage::Step(at) => self.begin_step(at, journal, oracle),
            Stage::BeforePicks => self.pick(0, journal, oracle),
            Stage::AfterPicks => self.go_to(AFTER_PICKS),
            Stage::Picking(first) => self.pick(first, journal, oracle),
            Stage::Turns(round, next) => self.play_a_turn((round, next), journal, oracle),
            Stage::Over => {}
        }
        period::check_limits(journal, &self.position.globals, self.position.players.len());
        self.forced = std::mem::take(&mut journal.forced);
        self.forced.misfits.get_mut().clear();
        if let Some(problem) = journal.failure.take() {
            (self.stage, self.failure) = (Stage::Over, Some(problem.into()));
        }
    }

    fn read_script(&mut self, script: &[Statement], journal: &mut Journal, oracle: &dyn Oracle) {
        let Some(statement) = script.get(self.statement) else { return self.stage = Stage::Over };
        let (goes_on, bound) = match &statement.command {
            Command::Next(periods) => (!self.position.globals.ended, Some(*periods)),
            Command::Until(until, bound) => {
                (script::goes_on(&self.position.view(journal, None), until.as_ref()), *bound)
            }
            command => {
                let lenient = (statement, Strictness::Lenient);
                if let Err(Fault::Unamendable(problem)) =
                    twin::play_statement(&mut self.position, journal, Some(oracle), lenient)
                {
                    journal.fail(Problem { place: Some(statement.place.clone()), ..problem });
                }
                if command.changes_scenario() {
                    self.plan = Arc::new(Plan::new(self.scenario()));
                }
                (false, None)
            }
        };
        if goes_on && bound.is_none_or(|bound| self.periods < bound) {
            self.periods += u32::from(bound.is_some());
            self.go_to(0);
        } else {
            self.is_cut_short |= goes_on && matches!(statement.command, Command::Until(..));
            (self.statement, self.periods) = (self.statement + 1, 0);
        }
    }

    /// Moves on to the step at this place, or past it if nobody has a deed in it.
    fn go_to(&mut self, first: usize) {
        self.turns.clear();
        (self.earlier, self.decided) = (Earlier::default(), None);
        let is_played = |&at: &usize| match PERIOD[at] {
            Step::Round(round) => round == Round::Picks || self.plan.plays(round),
            _ => true,
        };
        self.stage =
            match (first..PERIOD.len()).find(is_played).filter(|_| !self.position.globals.ended) {
                Some(at) if at + 1 == AFTER_PICKS => Stage::BeforePicks,
                Some(at) => Stage::Step(at),
                None => Stage::Script,
            };
    }

    fn begin_step(&mut self, at: usize, journal: &mut Journal, oracle: &dyn Oracle) {
        match PERIOD[at] {
            Step::Round(round) => self.begin_round(journal, round, at + 1),
            step => {
                twin::play_single_step(&mut self.position.view(journal, Some(oracle)), step);
                self.go_to(at + 1);
            }
        }
    }

    fn begin_round(&mut self, journal: &mut Journal, round: Round, next: usize) {
        let game = &self.position.view(journal, None);
        self.earlier = twin::look(game, round);
        let seats = game.seats().filter(|_| self.plan.plays(round));
        self.turns =
            seats.filter_map(|seat| twin::turn(game, round, seat, &self.earlier)).collect();
        self.play_turns_next(round, next);
    }

    fn play_turns_next(&mut self, round: Round, next: usize) {
        self.stage = Stage::Turns(round, next);
        if self.turns.is_empty() || self.position.globals.ended {
            self.go_to(next);
            if round == Round::Picks {
                self.stage = Stage::AfterPicks;
            }
        }
    }

    fn pick(&mut self, first: u32, journal: &mut Journal, oracle: &dyn Oracle) {
        let game = &self.position.view(journal, Some(oracle));
        let picks =
            |&seat: &Seat| policy::policy_of(game, seat).is_some() && Some(seat) != self.decided;
        let picker = game.seats().skip(first as usize).find(picks);
        match picker {
            Some(seat) => {
                self.turns.extend(twin::turn(
                    game,
                    Round::Picks,
                    seat,
                    &twin::look(game, Round::Picks),
                ));
                self.stage = Stage::Picking(seat.0 + 1);
            }
            None => self.play_turns_next(Round::Picks, AFTER_PICKS),
        }
    }

    /// Drawing the next turn from those left gives every order the same chance.
    fn play_a_turn(
        &mut self,
        (round, next): (Round, usize),
        journal: &mut Journal,
        oracle: &dyn Oracle,
    ) {
        let game = &mut self.position.view(journal, Some(oracle));
        let at = match game.settings().order {
            _ if self.plan.spread(game, round) == Spread::Alone => 0,
            TurnOrder::Drawn => oracle.choose(self.turns.len() as u32) as usize,
            TurnOrder::Listed => {
                (0..self.turns.len()).min_by_key(|&at| game.id(self.turns[at].seat)).unwrap_or(0)
            }
        };
        period::play_turn(game, round, self.turns.remove(at), &self.earlier);
        self.play_turns_next(round, next);
    }
}
