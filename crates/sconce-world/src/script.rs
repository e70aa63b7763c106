//! What the statements of a script do to one trial, and how one can fail.

use sconce_rules::luck::Dice;
use sconce_rules::{PlayerId, Refusal};
use sconce_scenario::{Command, Formula, Mark, Order, Place, Problem, Stated, Statement, Term};

use crate::clauses::hooks::{self, Names};
use crate::clauses::language::{evaluate, lists};
use crate::clauses::{membership, minds, period, referee};
use crate::machine::*;
use crate::state::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// A script states what must happen, and anything else is a [`Failure`].
    Strict,
    /// Luck decides what happens: `expect` is skipped, and refusals are only counted.
    Lenient,
}

/// Why a run ended before its script did.
#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// An `expect` was false. These are the values of its parts.
    False(Vec<(String, Reading)>),
    /// An order was refused without a mark, or with a mark for another reason.
    Refused {
        player: PlayerId,
        order: Order,
        reason: Reason,
        marked: Option<Refusal>,
    },
    WentThrough,
    Misfit {
        player: PlayerId,
        faces: Vec<u32>,
        dice: Dice,
    },
    Unused {
        player: PlayerId,
        faces: Vec<u32>,
    },
    TooManyPeriods,
    /// A rule has run away. The game cannot go on.
    Runaway(Problem),
    /// An amendment does not fit the game as it stands, and has changed nothing.
    Unamendable(Problem),
    /// An `answer` did not fit its question, or had none.
    WrongAnswer(Problem),
    /// A player must [answer](crate::Game::want_answers). The game has stopped in the middle of a deed, and
    /// must be played again from before the statement.
    Unanswered(Question),
    /// The watcher asked to stop.
    Stopped,
}

impl Fault {
    /// Whether the statement that failed so has left the game as it found it.
    pub fn changed_nothing(&self) -> bool {
        matches!(self, Self::False(_) | Self::Refused { .. } | Self::Unamendable(_))
    }

    pub fn at(self, statement: &Statement) -> Box<Failure> {
        Box::new(Failure { fault: self, place: Some(statement.place.clone()) })
    }
}

/// Plays a statement that is one deed, or none. A player who joins has been seated already.
#[inline]
pub fn play_deed(
    game: &View<Now>,
    statement: &Statement,
    strictness: Strictness,
) -> Result<(), Fault> {
    let is_strict = strictness == Strictness::Strict;
    if game.plan.minds.observes && matches!(statement.command, Command::Order(..) | Command::Do(_))
    {
        minds::begin_stage(game, Stage::Statement(statement.clone().into()));
    }
    match &statement.command {
        Command::Order(player, order, mark, stated) => {
            return obey(game, *player, (*order, stated.as_deref()), is_strict.then_some(*mark));
        }
        Command::Expect(condition, terms) if is_strict => return expect(game, condition, terms),
        Command::Dice(_) => game.journal().lock().forced.queue(statement),
        Command::Answer(..) => {
            game.journal().lock().forced.queue(statement);
            game.set_own(Notes::HAS_ANSWERS, 1);
        }
        Command::Do(steps) => {
            lists::run(game, steps, None, Cause::RefereeStep.code(), Names::none());
            hooks::finish_deed(game);
        }
        Command::Join(_) => membership::join(game, (game.plan.players() - 1).into()),
        Command::Leave(player) => membership::leave(game, game.plan.seating.seat(*player).into()),
        Command::Expect(..)
        | Command::Next(_)
        | Command::NextTurn
        | Command::Until(..)
        | Command::Amend(_) => {}
    }
    Ok(())
}

/// Carries out an order, and holds it to its `mark` if there is one.
#[inline]
fn obey(
    game: &View<Now>,
    player: PlayerId,
    (order, stated): (Order, Option<&Stated>),
    mark: Option<Mark>,
) -> Result<(), Fault> {
    let Err(reason) = referee::obey(game, game.plan.seating.seat(player).into(), order, stated)
    else {
        return if matches!(mark, Some(Mark::Refused(_))) {
            Err(Fault::WentThrough)
        } else {
            Ok(())
        };
    };
    let marked = match mark {
        Some(Mark::GoesThrough) => None,
        Some(Mark::Refused(Some(marked))) if marked != reason.refusal => Some(marked),
        _ => {
            game.add_to_own(nth(Tally::REFUSED, reason.refusal as u32), 1);
            game.tell(|| Event::Refused { player, order, reason });
            return Ok(());
        }
    };
    Err(Fault::Refused { player, order, reason, marked })
}

fn expect(game: &View<Now>, condition: &Formula, terms: &[Term]) -> Result<(), Fault> {
    let value = |formula| evaluate::formula(game, formula, None, Names::none()).get();
    if value(condition) == 1.0 {
        return Ok(());
    }
    let read = |term: &Term| {
        (
            term.text.clone(),
            Reading::of(
                game,
                evaluate::formula(game, &term.expression, None, Names::none()).get(),
                term.kind,
            ),
        )
    };
    Err(Fault::False(terms.iter().map(read).collect()))
}

/// Whether `next until` has yet to see its condition hold, or `settle` everyone out of combat.
#[inline(always)]
pub fn goes_on(game: &View<Now>, until: Option<&Formula>) -> bool {
    !game.is_over().get() && period::is_unsettled(game, until).get()
}

pub fn give_up(game: &View<Now>, periods: u32, until: bool) {
    game.add_to_own(Tally::UNSETTLED, 1);
    game.tell(|| Event::Unsettled { periods, until });
}

/// Answers for what a statement has left in a trial's journal: a rule that ran away, or a forced
/// roll that did not fit.
#[inline]
pub fn settle_accounts(
    journal: &mut Entries,
    tally: &mut Tally,
    strictness: Strictness,
) -> Result<(), Box<Failure>> {
    // A wrong answer is told of before the question that comes after it.
    let is_asked_too_soon = journal.question.is_some() && !journal.forced.wrong_answers.is_empty();
    if let Some(problem) = journal.failure().filter(|_| !is_asked_too_soon) {
        if let Some(question) = journal.question.clone() {
            return Err(Box::new(Failure { fault: Fault::Unanswered(question), place: None }));
        }
        return Err(Box::new(Failure {
            place: problem.place.clone(),
            fault: Fault::Runaway(problem.clone()),
        }));
    }
    if !journal.forced.wrong_answers.is_empty() {
        tally.misfits += journal.forced.wrong_answers.len() as u64;
        let problem = std::mem::take(&mut journal.forced.wrong_answers).swap_remove(0);
        if strictness == Strictness::Strict {
            return Err(Box::new(Failure {
                place: problem.place.clone(),
                fault: Fault::WrongAnswer(problem),
            }));
        }
    }
    let misfits = &mut journal.forced.misfits;
    if misfits.is_empty() {
        return Ok(());
    }
    tally.misfits += misfits.len() as u64;
    let Misfit { player, forced: Forced { faces, place }, dice } =
        std::mem::take(misfits).swap_remove(0);
    match strictness {
        Strictness::Strict => {
            Err(Box::new(Failure { fault: Fault::Misfit { player, faces, dice }, place }))
        }
        Strictness::Lenient => Ok(()),
    }
}
