//! The plain twin: a whole game, one deed at a time and with no cleverness.
//!
//! It calls the clauses that the engine calls, on a plain list of players. It has no index, no pool,
//! no batch and no thread, and it draws each word of luck when it needs it.

use std::sync::Arc;

use sconce_rules::luck::{Luck, Seed};
use sconce_rules::{TurnOrder, limits};
use sconce_scenario::{Command, Scenario, Statement};

use crate::clauses::combat::disengage;
use crate::clauses::hooks::Names;
use crate::clauses::language::frame::{Frame, with_slots};
use crate::clauses::period::{self, Round, Turn};
use crate::clauses::policy::{self, Earlier};
use crate::clauses::reach::{Plan, Spread};
use crate::clauses::{business, modifiers, recovery, votes};
use crate::position::newest_player;
use crate::script::{self, Failure, Fault, Strictness};
use crate::state::*;
use crate::{Position, StateHash, amending, invariants, stored};

pub type PlainView<'a> = View<'a, PlayerList<'a>>;

/// The steps from the end of one period's script to the start of the next one's (L9).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Round(Round),
    Laws,
    Disengagement,
    Votes,
    Opening,
}

pub const PERIOD: [Step; 11] = [
    Step::Round(Round::Business),
    Step::Round(Round::Picks),
    Step::Round(Round::RoomEffects),
    Step::Round(Round::PeriodEnd),
    Step::Laws,
    Step::Disengagement,
    Step::Round(Round::Recovery),
    Step::Round(Round::Expiry),
    Step::Votes,
    Step::Opening,
    Step::Round(Round::Exchanges),
];

pub struct Twin {
    position: Position,
    journal: Journal,
    plan: Plan,
    /// Whether it draws an order for every round, even where that cannot matter.
    always_draws: bool,
}

impl Twin {
    /// A game that records its events from the start.
    pub fn new(scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        Self::begin(scenario, Luck { seed, trial }, false)
    }

    /// A game that does not rely on knowing where order can matter. It tells its events in another
    /// order, but must reach the same states.
    pub fn always_drawing(scenario: Arc<Scenario>, seed: Seed, trial: u64) -> Self {
        Self::begin(scenario, Luck { seed, trial }, true)
    }

    fn begin(scenario: Arc<Scenario>, luck: Luck, always_draws: bool) -> Self {
        let (plan, forced) = (Plan::new(&scenario), ForcedRolls::at_start(&scenario));
        let journal = Journal { listening: true, forced, ..Journal::default() };
        let mut twin =
            Self { position: Position::at_start(scenario, luck), journal, plan, always_draws };
        twin.play_step(Step::Round(Round::Start));
        twin
    }

    fn view(&mut self) -> PlainView<'_> {
        self.position.view(&mut self.journal, None)
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.journal.events.take()
    }

    pub fn state_hash(&mut self) -> StateHash {
        stored::hash(&self.view())
    }

    pub fn tally(&self) -> &Tally {
        &self.journal.tally
    }

    pub fn check_invariants(&mut self) -> Result<(), String> {
        invariants::check(&self.view())
    }

    pub fn play(
        &mut self,
        statement: &Statement,
        strictness: Strictness,
    ) -> Result<(), Box<Failure>> {
        let periods_left = limits::PERIODS - self.position.globals.period;
        let played = match &statement.command {
            _ if self.journal.has_failed() => Ok(()),
            Command::Next(periods) if *periods > periods_left => Err(Fault::TooManyPeriods),
            Command::Next(periods) => {
                (0..*periods).for_each(|_| self.advance());
                Ok(())
            }
            Command::Until(until, bound) => {
                let (bound, mut periods) =
                    (bound.unwrap_or(Command::USUAL_BOUND).min(periods_left), 0);
                while script::goes_on(&self.view(), until.as_ref()) {
                    if periods == bound {
                        script::give_up(&mut self.view(), bound, until.is_some());
                        break;
                    }
                    self.advance();
                    periods += 1;
                }
                Ok(())
            }
            command => {
                let played = play_statement(
                    &mut self.position,
                    &mut self.journal,
                    None,
                    (statement, strictness),
                );
                if command.changes_scenario() {
                    self.plan = Plan::new(&self.position.scenario);
                }
                played
            }
        };
        script::settle_accounts(
            &mut self.journal,
            &self.position.globals,
            self.position.players.len(),
            strictness,
        )?;
        played.map_err(|fault| fault.at(statement))
    }

    fn advance(&mut self) {
        PERIOD.into_iter().for_each(|step| self.play_step(step));
        period::check_limits(&self.journal, &self.position.globals, self.position.players.len());
    }

    fn play_step(&mut self, step: Step) {
        let (plan, game) = (&self.plan, &mut self.position.view(&mut self.journal, None));
        let round = match step {
            _ if game.is_over() => return,
            Step::Round(round) => round,
            _ => return play_single_step(game, step),
        };
        let is_ordered = self.always_draws || plan.spread(game, round) != Spread::Alone;
        let earlier = look(game, round);
        match round {
            // Without rules, each part of these is told for everyone before the next.
            Round::Business if !is_ordered => business::do_business_by_line(game, &earlier),
            Round::Recovery if !is_ordered && !plan.has_rules(round) => {
                game.seats().for_each(|seat| recovery::rest(game, seat));
                for seat in game.seats() {
                    recovery::sleep_on(game, seat);
                    recovery::respawn(game, seat);
                }
                game.seats().for_each(|seat| recovery::earn_income(game, seat));
            }
            _ => {
                let mut turns: Vec<_> =
                    game.seats().filter_map(|seat| turn(game, round, seat, &earlier)).collect();
                if is_ordered {
                    turns.sort_by_key(|turn| {
                        (place_in_order(game, round, turn.seat), turn.pick.line, turn.seat)
                    });
                }
                for turn in turns {
                    if !game.is_over() {
                        period::play_turn(game, round, turn, &earlier);
                    }
                }
            }
        }
        if round == Round::Recovery {
            recovery::tell_of_income(game);
        }
    }
}

/// Plays a statement that ends no period.
pub fn play_statement(
    position: &mut Position,
    journal: &mut Journal,
    oracle: Option<&dyn Oracle>,
    (statement, strictness): (&Statement, Strictness),
) -> Result<(), Fault> {
    if let Command::Amend(amendment) = &statement.command {
        let changes = amendment.changes_in(&position.scenario, &position.globals.settings);
        let amended =
            position.clone().amended(&amendment.applied_to(&position.scenario), amendment);
        *position = amended.map_err(Fault::Unamendable)?;
        amending::take_effect(&mut position.view(journal, oracle), &changes);
        return Ok(());
    }
    Scenario::follow(&mut position.scenario, &statement.command);
    if let Command::Join(_) = statement.command {
        position.players.push(newest_player(&position.scenario, &position.globals));
        position.seating.add_one();
    }
    script::play_deed(&mut position.view(journal, oracle), statement, strictness)
}

/// Plays a step that is not a round of turns.
pub fn play_single_step(game: &mut PlainView, step: Step) {
    match step {
        Step::Round(_) => unreachable!("a round is played turn by turn"),
        Step::Laws => period::run_laws(game),
        Step::Disengagement => {
            disengage::tell_of_endings(game);
            game.journal.links_span = false;
            for seat in game.seats() {
                *game.get_mut::<Link>(seat) =
                    disengage::after_the_period(*game.get(seat), game.settings());
            }
        }
        Step::Votes => {
            votes::count(game);
            if std::mem::take(&mut game.journal.settings_changed) {
                modifiers::refresh_everyone(game);
            }
        }
        Step::Opening => {
            period::open(game);
            for seat in game.seats() {
                period::renew_allowances(game.get_mut(seat));
                period::renew_uses(game, seat);
            }
        }
    }
}

/// What the policies of a round see of the game as it begins.
pub fn look(game: &PlainView, round: Round) -> Earlier {
    let mut earlier = Earlier::default();
    if matches!(round, Round::Business | Round::Picks) {
        earlier.look(
            game,
            &Vec::from_iter(0..game.scenario.figures.len() as u32),
            round == Round::Business,
        );
    }
    earlier
}

/// A player's turn in a round, if they have one.
pub fn turn(game: &PlainView, round: Round, seat: Seat, earlier: &Earlier) -> Option<Turn> {
    if round != Round::Picks {
        return period::turn(game, round, seat);
    }
    let pick = with_frame(game, seat, earlier, |frame| policy::pick(game, seat, frame));
    pick.map(|pick| Turn { seat, pick })
}

/// Lends `work` what the picks of a player's policy are worked out with.
pub fn with_frame<R>(
    game: &PlainView,
    seat: Seat,
    earlier: &Earlier,
    work: impl FnOnce(&mut Frame) -> R,
) -> R {
    let lines = policy::policy_of(game, seat).into_iter().flat_map(|policy| &policy.picks);
    with_slots(lines.map(|line| line.slots).max().unwrap_or(0), Names::NONE, |slots| {
        work(&mut Frame { figures: &earlier.figures, ..Frame::new(Some(seat), slots) })
    })
}

fn place_in_order(game: &PlainView, round: Round, seat: Seat) -> u32 {
    let (draw, word) = round.order_draw(game.id(seat), game.globals.period);
    match game.settings().order {
        TurnOrder::Drawn => game.globals.luck.block(draw)[word],
        TurnOrder::Listed => game.id(seat).0,
    }
}
