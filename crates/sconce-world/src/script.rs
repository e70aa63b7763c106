//! Plays the statements of a script.

use std::ops::ControlFlow;

use sconce_rules::luck::Dice;
use sconce_rules::{PlayerId, Refusal, limits};
use sconce_scenario::{Command, Expression, Mark, Order, Place, Statement, Term};

use crate::rolls::{Forced, Misfit};
use crate::{Event, Game, House, Reading};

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
        reason: Refusal,
        opponent: Option<PlayerId>,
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
    /// The [`Watcher`] asked to stop.
    Stopped,
}

/// Called each time a period has opened. It may take events, read the game, or stop it.
pub type Watcher<'a> = &'a mut dyn FnMut(&mut Game) -> ControlFlow<()>;

impl Game {
    /// Plays one statement in every trial.
    pub fn play(
        &mut self,
        statement: &Statement,
        strictness: Strictness,
        watcher: Watcher<'_>,
    ) -> Result<(), Box<Failure>> {
        let is_strict = strictness == Strictness::Strict;
        let played = match &statement.command {
            Command::Next(periods) => self.next(*periods, watcher),
            Command::Settle(periods) => self.settle(*periods, watcher),
            Command::Expect(condition, terms) if is_strict => {
                self.read(|house| house.expect(condition, terms))
            }
            Command::Expect(..) => Ok(()),
            Command::Dice(rolls) => {
                self.table().visit(|seated| {
                    for (player, faces) in rolls {
                        let forced =
                            Forced { faces: faces.clone(), place: Some(statement.place.clone()) };
                        seated.trial.log.forced.push(*player, forced);
                    }
                });
                Ok(())
            }
            &Command::Order(player, order, mark) => {
                let (mark, mut played) = (is_strict.then_some(mark), Ok(()));
                self.table().visit(|seated| played = seated.house().order(player, order, mark));
                played
            }
        };
        let misfit = self.table().trials.all[0].log.forced.misfit.take();
        if let Some(Misfit { player, forced: Forced { faces, place }, dice }) =
            misfit.filter(|_| is_strict).map(|misfit| *misfit)
        {
            let place = place.or_else(|| Some(statement.place.clone()));
            return Err(Box::new(Failure { fault: Fault::Misfit { player, faces, dice }, place }));
        }
        played.map_err(|fault| Box::new(Failure { fault, place: Some(statement.place.clone()) }))
    }

    /// Fails if a forced roll is still waiting.
    pub fn finish(&mut self) -> Result<(), Box<Failure>> {
        let table = self.table();
        let Some((player, forced)) = table.trials.all[0].log.forced.iter().next() else {
            return Ok(());
        };
        let fault = Fault::Unused { player, faces: forced.faces.clone() };
        Err(Box::new(Failure { fault, place: forced.place.clone() }))
    }

    fn periods_left(&mut self) -> u32 {
        let trials = self.table().trials;
        let latest =
            trials.playing.iter().map(|&index| trials.all[index as usize].common.period).max();
        limits::PERIODS - latest.unwrap_or(0)
    }

    fn next(&mut self, periods: u32, watcher: Watcher<'_>) -> Result<(), Fault> {
        if periods > self.periods_left() {
            return Err(Fault::TooManyPeriods);
        }
        (0..periods).try_for_each(|_| self.advance_watched(watcher))
    }

    fn advance_watched(&mut self, watcher: Watcher<'_>) -> Result<(), Fault> {
        self.advance();
        if watcher(self).is_break() { Err(Fault::Stopped) } else { Ok(()) }
    }

    /// Repeats `next` in each trial while anyone in it is In Combat.
    fn settle(&mut self, bound: u32, watcher: Watcher<'_>) -> Result<(), Fault> {
        let (bound, everyone) =
            (bound.min(self.periods_left()), self.table().trials.playing.clone());
        let (mut played, mut periods) = (Ok(()), 0);
        while played.is_ok()
            && self.retain(|_, house| house.seats().any(|seat| house.in_combat(seat)))
        {
            if periods == bound {
                self.table().visit(|seated| {
                    seated.trial.log.tally.unsettled += 1;
                    seated.house().tell(|_| Event::Unsettled(bound));
                });
                break;
            }
            played = self.advance_watched(watcher);
            periods += 1;
        }
        self.table().trials.playing = everyone;
        played
    }
}

impl House<'_> {
    /// Carries out an order, and holds it to its `mark` if there is one.
    #[inline]
    fn order(&mut self, player: PlayerId, order: Order, mark: Option<Mark>) -> Result<(), Fault> {
        let seat = self.seat_of(player);
        let Err(reason) = self.obey(seat, order) else {
            return if matches!(mark, Some(Mark::Refused(_))) {
                Err(Fault::WentThrough)
            } else {
                Ok(())
            };
        };
        let opponent = self.opponent(seat).map(|opponent| self.id(opponent));
        let marked = match mark {
            Some(Mark::GoesThrough) => None,
            Some(Mark::Refused(Some(marked))) if marked != reason => Some(marked),
            _ => {
                self.log.tally.refuse(reason);
                self.tell(|_| Event::Refused { player, order, reason, opponent });
                return Ok(());
            }
        };
        Err(Fault::Refused { player, order, reason, opponent, marked })
    }

    fn expect(&self, condition: &Expression, terms: &[Term]) -> Result<(), Fault> {
        if self.value(condition) == 1.0 {
            return Ok(());
        }
        let read = |term: &Term| {
            (term.text.clone(), Reading::new(self.value(&term.expression), term.kind))
        };
        Err(Fault::False(terms.iter().map(read).collect()))
    }
}
