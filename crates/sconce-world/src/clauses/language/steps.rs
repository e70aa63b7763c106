//! The meaning of a step (L4), and of those that only a replacement has (L7).

use std::collections::BTreeSet;

use sconce_rules::luck::rule_key;
use sconce_scenario::{
    Expression, Gauge, Instruction, Piece, Step, Steps, Type, Winners, in_units, named, slot,
};

use super::evaluate::{self, holds_if_any, value};
use super::frame::Frame;
use super::operands::{amount, player};
use super::{blocks, goods, sets, writes};
use crate::clauses::combat::disengage;
use crate::clauses::copies::{piles, table};
use crate::clauses::damage::{self, Blow, bounded};
use crate::clauses::hooks::fate;
use crate::clauses::{counts, knowing, minds, one_by_one, players, writing};
use crate::machine::scratch::{FOUND, VALUES, deed};
use crate::machine::*;
use crate::state::{Cause, Event, Keeper, Mark, Progress, Shown};

/// What the steps of one list have in common as it runs.
pub struct Run<'a, 'p, M: Machine + 'a> {
    pub list: &'p Steps,
    pub frame: Frame<'a, 'p, M>,
    pub may_redirect: Flag<M>,
    /// One of [`fate`], or the seat to which the event has been redirected.
    pub fate: Variable<'a, M>,
    /// Whether any step was not skipped, for the books.
    pub has_fired: Variable<'a, M, Flag<M>>,
}

/// Its `if` is worked out first. The rest goes from left to right, and the step is skipped at the
/// first part that has no value, or that is `none` where a player or a room is needed.
#[inline(always)]
pub fn run<'p, M: Machine>(game: &View<M>, step: &'p Step, run: &Run<'_, 'p, M>) -> Flow {
    game.leave_if(game.has_failed(), Exit::Done)?;
    run.frame.place.set(Some(&step.place));
    let is_due = holds_if_any(game, step.condition.as_ref(), &run.frame);
    if let Instruction::Let(slot, named) = &step.instruction {
        let value = game.either(is_due, || value(game, named, &run.frame), || f64::NAN.into());
        return writes::name(game, *slot, value, run);
    }
    game.when(is_due, || game.scope(Exit::Skip, || carry_out(game, &step.instruction, run)))
}

fn carry_out<'p, M: Machine>(
    game: &View<M>,
    instruction: &'p Instruction,
    run: &Run<'_, 'p, M>,
) -> Flow {
    let (frame, stop) = (&run.frame, |fate: Int<M>| {
        run.fate.set(fate);
        Err(Exit::Done)
    });
    use Instruction::*;
    if !matches!(
        instruction,
        If(_) | ForEach { .. } | Repeat(..) | While(..) | Call { .. } | Break | Return | Done
    ) {
        run.has_fired.set(true);
    }
    match instruction {
        Let(..) => unreachable!("it is given a value even if it is skipped"),
        Write(place, write, written) => writes::write(game, place, (*write, written), run)?,
        Damage { dealer, victim, amount: dealt } => {
            let (victim, dealt) =
                (player(game, victim, frame)?, amount(game, dealt, Gauge::Health.parts(), frame)?);
            game.require(dealt.above(0))?;
            let dealer = dealer
                .as_ref()
                .map_or(frame.own.unwrap_or(NOBODY.into()), |it| evaluate::name(game, it, frame));
            damage::strike(
                game,
                Blow { dealer, victim, difference: bounded(dealt), cause: frame.cause },
            );
        }
        Give { .. } => goods::give(game, instruction, frame)?,
        Take { from, goods, to, under } => {
            goods::take(game, from, goods, (to.as_ref(), *under), frame)?
        }
        Disengage { player: whose, now } => {
            disengage::part(game, player(game, whose, frame)?, *now, frame.cause)
        }
        If(arms) => blocks::choose(game, arms, run)?,
        ForEach { members, by, block } => {
            blocks::for_each(game, (members, by.as_ref()), block, run)?
        }
        Repeat(times, block) => blocks::repeat(game, times, block, run)?,
        While(condition, block) => blocks::repeat_while(game, condition, block, run)?,
        Call { own, arguments, block } => {
            blocks::call(game, (own.as_ref(), arguments), block, run)?
        }
        Break => return Err(Exit::Break),
        Return => return Err(Exit::Return),
        Shuffle(pile, key) => shuffle(game, pile, *key, frame)?,
        Ask(whom, ordinance) => {
            let seat = player(game, whom, frame)?;
            // The answer may run this very rule again, which must not draw the same luck.
            frame.remember_runs(game);
            let ask = || game.call(Family::Ask.of(ordinance.0), &[seat]);
            match game.plan.rounds.tells_asker {
                true => {
                    game.with_register(deed::ASKER, frame.own.map_or(0.into(), |it| it + 1), ask)
                }
                false => ask(),
            };
        }
        Say { pieces, to } => say(game, pieces, to.as_ref(), frame),
        Win(winners) => win(game, winners, frame)?,
        EndTurn => one_by_one::cut_short(game, frame.own),
        Enforce(law, in_force) => {
            writing::enforce(game, [(*law, *in_force)].into_iter(), frame.cause)
        }
        EndGame => {
            game.tell_if(!game.has_ended(), || Event::Ended(Cause::of(frame.cause)));
            game.set_own(Progress::HAS_ENDED, 1);
        }
        Done => return stop(fate::DONE.into()),
        Cancel => return stop(fate::CANCELLED.into()),
        Redirect(guard) => return stop(able_guard(game, guard, run)?),
        RedirectPart([guard, most]) => {
            redirect_part(game, able_guard(game, guard, run)?, most, frame)?
        }
    }
    Ok(())
}

/// A `redirect` that cannot happen is skipped (L7.3).
fn able_guard<M: Machine>(game: &View<M>, guard: &Expression, run: &Run<M>) -> Flow<Int<M>> {
    let (guard, own) = (player(game, guard, &run.frame)?, run.frame.own.unwrap_or(NOBODY.into()));
    game.require(run.may_redirect & guard.is_not(own) & players::is_alive(game, guard))?;
    Ok(guard)
}

/// The guard takes up to so much of the `amount` at once, and the list goes on with the rest.
fn redirect_part<M: Machine>(
    game: &View<M>,
    guard: Int<M>,
    most: &Expression,
    frame: &Frame<M>,
) -> Flow {
    let (Some((left, parts)), Some(own)) = (&frame.amount, frame.own) else { return Ok(()) };
    let part = amount(game, most, *parts, frame)?.min(left.get());
    game.require(part.above(0))?;
    left.set(left.get() - part);
    game.tell(|| Event::Redirected {
        from: game.id(own),
        to: game.id(guard),
        amount: part.over(*parts).get(),
        cause: Cause::of(frame.cause),
    });
    damage::pass_on(game, named(frame.named(slot::OTHER)), guard, bounded(part));
    Ok(())
}

/// A line of the story. It is worked out for a listener or a solved player alone (M10.1).
fn say<M: Machine>(game: &View<M>, pieces: &[Piece], to: Option<&Expression>, frame: &Frame<M>) {
    minds::show_words(game, to.is_none(), || {
        let values = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => Int::from(rule_key(text) as i64),
            Piece::Value(_, Type::Set(_)) => 0.into(),
            Piece::Value(said, Type::Copy) => table::kind_of(evaluate::name(game, said, frame)),
            Piece::Value(said, _) => in_units(value(game, said, frame), 1_024),
        });
        let words =
            values.fold(Int::from(0), |words, more| (words ^ more) * 0x61c8_8646_80b5_83eb_i64 + 1);
        [to.map_or(NOBODY.into(), |to| evaluate::name(game, to, frame)), words]
    });
    let Some(listener) = game.listener().or(game.now().filter(|_| knowing::is_followed(game)))
    else {
        return;
    };
    let words = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Value(said, kind) => {
            Shown::of(listener, value(game, said, frame).get(), *kind).in_words(game.scenario)
        }
    };
    let ((to, text), _) = listener.aside(|| {
        game.restoring(VALUES, || {
            (
                to.map(|to| game.id_if_any(evaluate::name(game, to, frame))),
                pieces.iter().map(words).collect::<String>(),
            )
        })
    });
    if to != Some(None) {
        knowing::hear(listener, &text, to.flatten());
    }
    game.tell_if((to != Some(None)).into(), || Event::Said {
        text,
        to: to.flatten(),
        cause: Cause::of(frame.cause),
    });
}

/// Those players have `won`, and the game ends (M8.5).
fn win<M: Machine>(game: &View<M>, winners: &Winners, frame: &Frame<M>) -> Flow {
    let one = match winners {
        Winners::One(winner) => Some(player(game, winner, frame)?),
        Winners::All(_) => None,
    };
    let fill = || match winners {
        Winners::One(_) => one.into_iter().for_each(|seat| game.push(FOUND, seat)),
        Winners::All(set) => {
            let mut push = |member| {
                game.when(named(member).at_least(0), || game.push(FOUND, named(member)));
                Ok(())
            };
            sets::each(game, set, frame, &mut push).expect("it leaves no scope")
        }
    };
    game.with_pushed(FOUND, fill, |start, end| {
        let seat = |at| players::seated(game, game.load(FOUND.entry, at));
        game.repeat(start, end, |at| counts::set_mark(game, Some(seat(at)), Mark::Won, 1.into()));
        game.tell(|| {
            let players: BTreeSet<_> =
                (start.get()..end.get()).map(|at| game.id(seat(at.into()))).collect();
            Event::Won { players: players.into_iter().collect(), cause: Cause::of(frame.cause) }
        });
    });
    game.set_own(Progress::HAS_ENDED, 1);
    Ok(())
}

fn shuffle<M: Machine>(game: &View<M>, pile: &Expression, key: u64, frame: &Frame<M>) -> Flow {
    let place = evaluate::name(game, pile, frame);
    game.require(place.at_least(0))?;
    let named = game.oracle().map(|_| frame.values()).unwrap_or_default();
    game.call_out([place, frame.own.unwrap_or(NOBODY.into())], move |game, [place, own]| {
        piles::shuffle(game, place.into(), ((own >= 0).then_some(own.into()), key), &named);
        0
    });
    if game.listener().is_some()
        && let Keeper::Pile(pile) = piles::told(game, Keeper::Pile(place))
    {
        game.tell_if(table::count(game, place).above(1), || Event::Shuffled {
            pile,
            cause: Cause::of(frame.cause),
        });
    }
    Ok(())
}
