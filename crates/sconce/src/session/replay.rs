//! Plays a record again, and holds it to its hashes.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use sconce_report::{Difference, Intervention, InterventionKind, Verdict};
use sconce_scenario::{Command, Order, Problems, Statement};
use sconce_world::Game;

use super::record::{Entry, Record};
use super::rewind::{Copies, Start, play_recorded};

/// What a replay shows as it goes.
pub enum Scene<'a> {
    /// A statement or a period has been played, and the game holds its events.
    Played(&'a mut Game),
    /// A statement has been taken back.
    Undone { text: &'a str, game: &'a mut Game },
}

/// A game that follows a record, entry by entry.
pub(super) struct Replayer {
    game: Game,
    so_far: Record,
    copies: Copies,
    /// By the period in which each was made.
    pub interventions: BTreeMap<u32, Vec<Intervention>>,
    /// The period after each of the statements that stand.
    pub periods: Vec<u32>,
}

impl Replayer {
    pub fn new(start: &Start, record: &Record) -> Result<Self, Problems> {
        let (game, mut so_far) = (start.game()?, Record::default());
        so_far.earlier_entries = record.earlier_entries;
        let (copies, interventions, periods) = Default::default();
        Ok(Self { game, so_far, copies, interventions, periods })
    }

    /// Follows the entries that have been made since it last did.
    pub fn catch_up(&mut self, start: &Start, record: &Record) -> Result<(), Problems> {
        let unread = &record.entries()[self.so_far.entries().len()..];
        unread.iter().try_for_each(|step| self.follow(start, step, false, &mut |_| {}))
    }

    fn follow(
        &mut self,
        start: &Start,
        step: &Entry,
        listening: bool,
        show: &mut dyn FnMut(Scene<'_>),
    ) -> Result<(), Problems> {
        let Self { game, so_far, copies, interventions, periods } = self;
        let (entry, period) = (so_far.entries().len(), period_of(game));
        let mut note = |kind, period, text: &str| {
            let made = Intervention { entry, period, kind, text: text.to_owned() };
            interventions.entry(period).or_default().push(made);
        };
        let last = so_far.standing().checked_sub(1);
        let undone =
            last.filter(|_| *step == Entry::Undo).map(|last| so_far.statement(last).0.to_owned());
        so_far.push(step.clone());
        match step {
            Entry::Reveal => note(InterventionKind::Reveal, period, ""),
            Entry::Undo => {
                let text = &undone.unwrap_or_default();
                *game = copies.game_after(start, so_far, so_far.standing())?;
                periods.pop();
                note(InterventionKind::Undo, period_of(game), text);
                show(Scene::Undone { text, game });
            }
            Entry::Statement { .. } => {
                game.listen(listening);
                let played =
                    play_recorded(game, &so_far.place(so_far.standing() - 1), &mut |game| {
                        show(Scene::Played(game));
                        ControlFlow::Continue(())
                    })?;
                periods.push(period_of(game));
                for statement in played {
                    intervention(&statement)
                        .into_iter()
                        .for_each(|kind| note(kind, period, &statement.text));
                }
            }
        }
        Ok(())
    }
}

fn period_of(game: &mut Game) -> u32 {
    game.read(|house| house.period())
}

/// Whether a `record` leads from `start` to the `saved` game.
pub(super) fn verify(
    start: &Start,
    record: &Record,
    saved: &mut Game,
    listening: bool,
    show: &mut dyn FnMut(Scene<'_>),
) -> Result<Verdict, Problems> {
    let (mut replayer, mut difference) = (Replayer::new(start, record)?, None);
    for (entry, step) in record.entries().iter().enumerate() {
        let period = period_of(&mut replayer.game);
        replayer.follow(start, step, listening, show)?;
        if let Entry::Statement { text, hash: Some(hash) } = step
            && *hash != replayer.game.read(|house| house.state_hash().0)
        {
            difference = Some(Difference { entry, period, statement: Some(text.clone()) });
            break;
        }
    }
    if difference.is_none() && !are_same(&mut replayer.game, saved) {
        let (entry, period) = (record.entries().len(), period_of(&mut replayer.game));
        difference = Some(Difference { entry, period, statement: None });
    }
    let mut interventions: Vec<_> = replayer.interventions.into_values().flatten().collect();
    interventions.sort_by_key(|made| made.entry);
    Ok(Verdict { interventions, difference })
}

/// Whether a game that has been played again has come to the one that was saved.
pub(super) fn are_same(played: &mut Game, saved: &mut Game) -> bool {
    let outcome = |game: &mut Game| game.read(|house| (house.state_hash(), house.tally().clone()));
    let ((hash, tally), (saved_hash, saved_tally)) = (outcome(played), outcome(saved));
    hash == saved_hash && tally.agrees_with(&saved_tally)
}

/// What a statement counts as, unless it is left to the players and the dice.
fn intervention(statement: &Statement) -> Option<InterventionKind> {
    match statement.command {
        Command::Dice(_) => Some(InterventionKind::ForcedDice),
        Command::Order(_, Order::Act(_), ..) | Command::Answer(..) | Command::NextTurn => None,
        Command::Order(..) => Some(InterventionKind::Edit),
        Command::Do(_) => Some(InterventionKind::Step),
        Command::Join(_) => Some(InterventionKind::Join),
        Command::Leave(_) => Some(InterventionKind::Leave),
        Command::Amend(_) => Some(InterventionKind::Amendment),
        Command::Next(_) | Command::Until(..) | Command::Expect(..) => None,
    }
}
