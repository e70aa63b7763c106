//! Plays a record again, and holds it to its hashes.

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

/// Whether `entries` lead from `start` to the `saved` game.
pub(super) fn verify(
    start: &Start,
    record: &Record,
    saved: &mut Game,
    listening: bool,
    show: &mut dyn FnMut(Scene<'_>),
) -> Result<Verdict, Problems> {
    let period_of = |game: &mut Game| game.read(|house| house.period());
    let (mut game, mut verdict) = (start.game()?, Verdict::default());
    let (mut so_far, mut copies) = (Record::default(), Copies::default());
    so_far.earlier_entries = record.earlier_entries;
    let entries = record.entries();
    game.listen(listening);
    for (entry, step) in entries.iter().enumerate() {
        let period = period_of(&mut game);
        let mut note = |kind, period, text: &str| {
            verdict.interventions.push(Intervention { entry, period, kind, text: text.to_owned() });
        };
        match step {
            Entry::Reveal => note(InterventionKind::Reveal, period, ""),
            Entry::Undo => {
                let last = so_far.standing().checked_sub(1);
                let text = last.map_or("", |last| so_far.statement(last).0);
                game = copies.game_after(start, &so_far, last.unwrap_or(0))?;
                game.listen(listening);
                note(InterventionKind::Undo, period_of(&mut game), text);
                show(Scene::Undone { text, game: &mut game });
            }
            Entry::Statement { text, hash } => {
                so_far.push(step.clone());
                let place = so_far.place(so_far.standing() - 1);
                let played =
                    play_recorded(&mut game, &place, &mut |game| show(Scene::Played(game)))?;
                for statement in played {
                    if let Some(kind) = intervention(&statement) {
                        note(kind, period, &statement.text);
                    }
                }
                if hash.is_some_and(|hash| hash != game.read(|house| house.state_hash().0)) {
                    let statement = Some(text.clone());
                    verdict.difference = Some(Difference { entry, period, statement });
                    return Ok(verdict);
                }
                continue;
            }
        }
        so_far.push(step.clone());
    }
    let outcome = |game: &mut Game| game.read(|house| (house.state_hash(), house.tally().clone()));
    let ((hash, tally), (saved_hash, saved_tally)) = (outcome(&mut game), outcome(saved));
    if hash != saved_hash || !tally.agrees_with(&saved_tally) {
        let (entry, period) = (entries.len(), period_of(&mut game));
        verdict.difference = Some(Difference { entry, period, statement: None });
    }
    Ok(verdict)
}

/// What a statement counts as, unless it is left to the players and the dice.
fn intervention(statement: &Statement) -> Option<InterventionKind> {
    match statement.command {
        Command::Dice(_) => Some(InterventionKind::ForcedDice),
        Command::Order(_, Order::Act(_), _) => None,
        Command::Order(..) => Some(InterventionKind::Edit),
        Command::Do(_) => Some(InterventionKind::Step),
        Command::Join(_) => Some(InterventionKind::Join),
        Command::Leave(_) => Some(InterventionKind::Leave),
        Command::Amend(_) => Some(InterventionKind::Amendment),
        Command::Next(_) | Command::Until(..) | Command::Expect(..) => None,
    }
}
