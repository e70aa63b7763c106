//! What the statements of a script do to one trial, and how one can fail.

use sconce_rules::luck::Dice;
use sconce_rules::{PlayerId, Refusal};
use sconce_scenario::{Command, Formula, Mark, Order, Place, Problem, Statement, Term};

use crate::Reading;
use crate::clauses::hooks::{self, Names};
use crate::clauses::language::{evaluate, steps};
use crate::clauses::{membership, period, referee};
use crate::state::{self, *};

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
    game: &mut View<impl WritesAll>,
    statement: &Statement,
    strictness: Strictness,
) -> Result<(), Fault> {
    let is_strict = strictness == Strictness::Strict;
    match &statement.command {
        &Command::Order(player, order, mark) => {
            return obey(game, player, order, is_strict.then_some(mark));
        }
        Command::Expect(condition, terms) if is_strict => return expect(game, condition, terms),
        Command::Dice(_) => game.journal.forced.queue(statement),
        Command::Do(step) => {
            steps::run_for_the_game(game, step, Cause::RefereeStep);
            hooks::finish_deed(game);
        }
        Command::Join(_) => membership::join(game, Seat(game.seats.end - 1)),
        Command::Leave(player) => membership::leave(game, game.seating.seat(*player)),
        Command::Expect(..) | Command::Next(_) | Command::Until(..) | Command::Amend(_) => {}
    }
    Ok(())
}

/// Carries out an order, and holds it to its `mark` if there is one.
#[inline]
fn obey(
    game: &mut View<impl WritesAll>,
    player: PlayerId,
    order: Order,
    mark: Option<Mark>,
) -> Result<(), Fault> {
    let Err(reason) = referee::obey(game, game.seating.seat(player), order) else {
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
            game.journal.tally.refuse(reason.refusal, 1);
            game.tell(|| Event::Refused { player, order, reason });
            return Ok(());
        }
    };
    Err(Fault::Refused { player, order, reason, marked })
}

fn expect(game: &View<impl ReadsAll>, condition: &Formula, terms: &[Term]) -> Result<(), Fault> {
    let value = |formula| evaluate::formula(game, formula, None, Names::NONE);
    if value(condition) == 1.0 {
        return Ok(());
    }
    let read = |term: &'_ Term| {
        (
            term.text.clone(),
            Reading::of(
                game,
                evaluate::formula(game, &term.expression, None, Names::NONE),
                term.kind,
            ),
        )
    };
    Err(Fault::False(terms.iter().map(read).collect()))
}

/// Whether `next until` has yet to see its condition hold, or `settle` everyone out of combat.
#[inline(always)]
pub fn goes_on(game: &View<impl ReadsAll>, until: Option<&Formula>) -> bool {
    !game.is_over()
        && match until {
            Some(condition) => evaluate::formula(game, condition, None, Names::NONE) != 1.0,
            None => game.seats().any(|seat| game.get::<Link>(seat).exists()),
        }
}

pub fn give_up<P: Storage>(game: &mut View<P>, periods: u32, until: bool) {
    game.journal.tally.unsettled += 1;
    game.tell(|| Event::Unsettled { periods, until });
}

/// Answers for what a statement has left in a trial's journal: a rule that ran away, or a forced
/// roll that did not fit.
#[inline]
pub fn settle_accounts(
    journal: &mut Journal,
    globals: &state::Globals,
    players: usize,
    strictness: Strictness,
) -> Result<(), Box<Failure>> {
    period::check_limits(journal, globals, players);
    if let Some(problem) = journal.failure.get_mut() {
        return Err(Box::new(Failure {
            place: problem.place.clone(),
            fault: Fault::Runaway(Problem::clone(problem)),
        }));
    }
    let misfits = journal.forced.misfits.get_mut();
    if misfits.is_empty() {
        return Ok(());
    }
    journal.tally.misfits += misfits.len() as u64;
    let Misfit { player, forced: Forced { faces, place }, dice } =
        std::mem::take(misfits).swap_remove(0);
    match strictness {
        Strictness::Strict => {
            Err(Box::new(Failure { fault: Fault::Misfit { player, faces, dice }, place }))
        }
        Strictness::Lenient => Ok(()),
    }
}
