//! A game stopped between two deeds, with all that it needs to go on.

use std::hash::Hash;
use std::sync::Arc;

use sconce_scenario::{Command, Formula, Problem, Scenario, Statement};

use super::table::{Table, Turn};
use crate::amending;
use crate::clauses::hooks::Names;
use crate::clauses::language::evaluate;
use crate::clauses::{copies, one_by_one, period, turns};
use crate::engine::records;
use crate::engine::snapshot::Snapshot;
use crate::machine::scratch::{list_of, turns::FIGURE};
use crate::machine::*;
use crate::plan::{Plan, Spread};
use crate::script::{self, Strictness};
use crate::state::*;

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
    /// The step at this place in the start of the game begins.
    Start(usize),
    Over,
}

/// The place in a period of the step after the picks.
const AFTER_PICKS: usize = 2;
const _: () = assert!(matches!(PERIOD[AFTER_PICKS - 1], Step::Round(Round::Picks)));

#[derive(Clone)]
pub struct Moment {
    plan: Arc<Plan>,
    state: Snapshot,
    forced: ForcedRolls,
    /// The statement at hand, and the periods that it has begun, if it has a bound.
    pub(super) statement: usize,
    periods: u32,
    is_cut_short: bool,
    pub(super) stage: Stage,
    pub(super) turns: Vec<Turn>,
    /// The player whose pick has been made for them.
    pub(super) decided: Option<Seat>,
    /// The state and the figures as they were when the round began, if its lines read them (L9.2).
    earlier: Option<Arc<Snapshot>>,
    figures: Vec<u32>,
    failure: Option<Arc<Problem>>,
}

impl Moment {
    pub(super) fn first(scenario: Arc<Scenario>, table: &mut Table) -> Self {
        let seating = Seating::new(&scenario);
        let (globals, players) =
            (Globals::at_start(&scenario), Player::all_at_start(&scenario, &seating).collect());
        let forced = ForcedRolls::at_start(&scenario);
        let (plan, state) = laid_out(Position { scenario, seating, globals, players }, true, table);
        Self {
            plan,
            state,
            forced,
            statement: 0,
            periods: 0,
            is_cut_short: false,
            stage: Stage::Start(0),
            turns: Vec::new(),
            decided: None,
            earlier: None,
            figures: Vec::new(),
            failure: None,
        }
    }

    /// The rules and the players as they are now.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.plan.scenario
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
        &mut self.rows_mut::<Progress>()[0].period
    }

    /// The value of an expression, whose bare fields are those of `own`.
    pub fn value(&mut self, formula: &Formula, own: Option<sconce_rules::PlayerId>) -> f64 {
        let own = own.map(|player| self.plan.seating.seat(player).into());
        self.lend(&mut Table::default(), None, |game| {
            evaluate::formula(game, formula, own, Names::none()).get()
        })
    }

    /// A measure's value. It has none while its names do not exist.
    pub fn measure(&mut self, measure: &sconce_scenario::Measure) -> f64 {
        measure.under(self.scenario()).map_or(f64::NAN, |formula| self.value(formula, None))
    }

    pub(super) fn rows_mut<R: Row>(&mut self) -> &mut [R] {
        self.state.rows_mut(&self.plan)
    }

    /// Renumbers the copies, unless a pick that waits may name one.
    pub(super) fn tidy(&mut self, table: &mut Table) {
        if self.plan.layout.copies.is_some() && self.turns.is_empty() && self.failure.is_none() {
            self.lend(table, None, copies::records::tidy);
        }
    }

    fn has_ended(&mut self) -> bool {
        self.rows_mut::<Progress>()[0].has_ended != 0
    }

    pub(super) fn lend<R>(
        &mut self,
        table: &mut Table,
        oracle: Option<&dyn Oracle>,
        work: impl FnOnce(&View<Now>) -> R,
    ) -> R {
        table.lend((&self.plan, &mut self.state, self.earlier.as_deref()), oracle, |game| {
            game.memory().with_list(list_of(FIGURE), |figures| figures.clone_from(&self.figures));
            work(game)
        })
    }

    /// Equal for two moments from which the game goes on alike.
    pub(super) fn key(&self, description: &mut Description) -> u128 {
        let Self { forced, statement, periods, stage, turns, decided, figures, .. } = self;
        for state in [&self.state].into_iter().chain(self.earlier.as_deref()) {
            state
                .each(&self.plan)
                .filter(|run| is_state(run.0))
                .for_each(|run| u32::hash_slice(run.1, description));
            state.overflow.lock().hash(description);
            state.copies.hash(description);
        }
        (forced, statement, periods, stage, turns, decided, figures).hash(description);
        (self.failure.is_some(), self.is_cut_short).hash(description);
        description.take_key()
    }

    /// Becomes a copy of `other`, in the memory that it has.
    pub(super) fn restore(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.plan, &other.plan) {
            self.plan = Arc::clone(&other.plan);
        }
        self.state.clone_from(&other.state);
        self.turns.clone_from(&other.turns);
        self.figures.clone_from(&other.figures);
        (self.forced, self.earlier, self.failure) =
            (other.forced.clone(), other.earlier.clone(), None);
        (self.statement, self.periods, self.stage) = (other.statement, other.periods, other.stage);
        (self.decided, self.is_cut_short) = (other.decided, other.is_cut_short);
    }

    pub(super) fn play_stage(
        &mut self,
        script: &[Statement],
        table: &mut Table,
        oracle: &dyn Oracle,
    ) {
        table.begin(std::mem::take(&mut self.forced));
        match self.stage {
            Stage::Script => self.read_script(script, table, oracle),
            Stage::Step(at) => self.begin_step(at, table, oracle),
            Stage::Start(at) => self.begin_step(PERIOD.len() + 1 + at, table, oracle),
            Stage::BeforePicks => self.pick(0, table, oracle),
            Stage::AfterPicks => self.go_to(AFTER_PICKS),
            Stage::Picking(first) => self.pick(first, table, oracle),
            Stage::Turns(round, next) => self.play_a_turn((round, next), table, oracle),
            Stage::Over => {}
        }
        let (players, [journal]) = (self.plan.players(), &mut table.journal);
        period::check_limits(&mut self.rows_mut()[0], journal, players);
        self.forced = std::mem::take(&mut journal.get_mut().forced);
        self.forced.misfits.clear();
        if let Some(problem) = journal.get_mut().take_failure() {
            (self.stage, self.failure) = (Stage::Over, Some(problem.into()));
        }
    }

    fn read_script(&mut self, script: &[Statement], table: &mut Table, oracle: &dyn Oracle) {
        let Some(statement) = script.get(self.statement) else { return self.stage = Stage::Over };
        let (goes_on, bound) = match &statement.command {
            Command::NextTurn => {
                let problem = Problem::at(&statement.place, "`solve` cannot stop in a turn");
                table.journal[0].get_mut().fail(
                    0,
                    problem.fix("give the players policies, and write `next until ended`"),
                );
                (false, None)
            }
            Command::Next(periods) => (!self.has_ended(), Some(*periods)),
            Command::Until(until, bound) => {
                (self.lend(table, None, |game| script::goes_on(game, until.as_ref())), *bound)
            }
            _ => {
                if let Err(problem) = self.play_statement(statement, table, oracle) {
                    table.journal[0]
                        .get_mut()
                        .fail(0, Problem { place: Some(statement.place.clone()), ..problem });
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

    /// Plays a statement that ends no period.
    fn play_statement(
        &mut self,
        statement: &Statement,
        table: &mut Table,
        oracle: &dyn Oracle,
    ) -> Result<(), Problem> {
        if statement.command.changes_scenario() {
            let (mut position, mut scenario) =
                (self.lend(table, None, records::position), Arc::clone(self.scenario()));
            Scenario::follow(&mut scenario, &statement.command);
            if let Command::Amend(amendment) = &statement.command {
                let changes = amendment.changes_in(&position.scenario, &position.globals.settings);
                (self.plan, self.state) =
                    laid_out(position.amended(&scenario, amendment)?, false, table);
                self.lend(table, Some(oracle), |game| amending::take_effect(game, &changes));
                return Ok(());
            }
            position.follow(&scenario);
            (self.plan, self.state) = laid_out(position, false, table);
        }
        // Nothing goes wrong with a deed that is played leniently.
        drop(self.lend(table, Some(oracle), |game| {
            script::play_deed(game, statement, Strictness::Lenient)
        }));
        Ok(())
    }

    /// Moves on to the step at this place, or past it if nothing can happen in it.
    fn go_to(&mut self, first: usize) {
        self.turns.clear();
        self.figures.clear();
        (self.earlier, self.decided) = (None, None);
        let has_ended = self.has_ended();
        let is_played = |&at: &usize| at + 1 == AFTER_PICKS || self.plan.rounds.plays(PERIOD[at]);
        self.stage = match (first..PERIOD.len()).find(is_played).filter(|_| !has_ended) {
            Some(at) if at + 1 == AFTER_PICKS => Stage::BeforePicks,
            Some(at) => Stage::Step(at),
            None if !has_ended
                && (PERIOD.len() + 1..=PERIOD.len() + START.len()).contains(&first) =>
            {
                Stage::Start(first - PERIOD.len() - 1)
            }
            None => Stage::Script,
        };
    }

    fn begin_step(&mut self, at: usize, table: &mut Table, oracle: &dyn Oracle) {
        match if at < PERIOD.len() { PERIOD[at] } else { START[at - PERIOD.len() - 1] } {
            Step::OneByOne => {
                let goes_on = self.lend(table, Some(oracle), |game| {
                    one_by_one::applies(game).get() && one_by_one::advance(game).get()
                });
                self.go_to(at + usize::from(!goes_on));
            }
            Step::Round(round) => self.begin_round(table, round, at + 1),
            step => {
                self.lend(table, Some(oracle), |game| period::play(game, step));
                self.go_to(at + 1);
            }
        }
    }

    fn begin_round(&mut self, table: &mut Table, round: Round, next: usize) {
        let seats = 0..if self.plan.rounds.plays(Step::Round(round)) {
            self.plan.players() as u32
        } else {
            0
        };
        (self.turns, self.figures) = self.lend(table, None, |game| {
            period::before_seats(game, Step::Round(round));
            let turns = seats.filter_map(|seat| Turn::of(game, round, Seat(seat))).collect();
            (turns, game.memory().with_list(list_of(FIGURE), |figures| figures.clone()))
        });
        let is_read = round == Round::Business && self.plan.rounds.business_reads_others;
        self.earlier = is_read.then(|| Arc::new(self.state.clone()));
        self.play_turns_next(round, next);
    }

    fn play_turns_next(&mut self, round: Round, next: usize) {
        self.stage = Stage::Turns(round, next);
        if self.turns.is_empty() || self.has_ended() {
            self.go_to(next);
            if round == Round::Picks {
                self.stage = Stage::AfterPicks;
            }
        }
    }

    fn pick(&mut self, first: u32, table: &mut Table, oracle: &dyn Oracle) {
        let decided = self.decided;
        let is_anyones = !self.plan.lines.compulsory.is_empty();
        let picks = |&(seat, identity): &(Seat, &Identity)| {
            (identity.policy >= 0 || is_anyones) && Some(seat) != decided
        };
        let picker = (0..).map(Seat).zip(&*self.rows_mut()).skip(first as usize).find(picks);
        let Some((seat, _)) = picker else {
            return self.play_turns_next(Round::Picks, AFTER_PICKS);
        };
        let turn = self.lend(table, Some(oracle), |game| Turn::picked(game, seat));
        self.turns.extend(turn);
        self.stage = Stage::Picking(seat.0 + 1);
    }

    /// Drawing the next turn from those left gives every order the same chance.
    fn play_a_turn(
        &mut self,
        (round, next): (Round, usize),
        table: &mut Table,
        oracle: &dyn Oracle,
    ) {
        let mut left = std::mem::take(&mut self.turns);
        self.lend(table, Some(oracle), |game| {
            let at = match turns::is_drawn(game).get() {
                _ if period::spread(game.plan, round, &game.own_row(), false) == Spread::Alone => 0,
                true => oracle.choose(left.len() as u32) as usize,
                false => (0..left.len()).min_by_key(|&at| game.id(left[at].seat())).unwrap_or(0),
            };
            left.remove(at).play(game, round);
        });
        self.turns = left;
        self.play_turns_next(round, next);
    }
}

fn laid_out(position: Position, is_new: bool, table: &mut Table) -> (Arc<Plan>, Snapshot) {
    let plan = Plan::of_positions(&position, [&position].into_iter());
    let mut state = Snapshot::blank(&plan);
    let put = |game: &View<Now>| {
        records::put(game, (1, is_new), &position.globals, position.players.into_iter())
    };
    table.lend((&plan, &mut state, None), None, put);
    (Arc::new(plan), state)
}
