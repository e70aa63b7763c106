//! Plays a record again, and holds it to its hashes.

use sconce_scenario::{Command, Order, Problems};

use super::session::{Entry, Session, play_recorded};
use crate::{Event, Game, StateHash};

/// What a replay found.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The hash of the saved state.
    pub state_hash: StateHash,
    /// Everything in the record that was not left to the players and the dice.
    pub interventions: Vec<Intervention>,
    pub difference: Option<Difference>,
}

/// The first point at which a replay is not the recorded game.
#[derive(Clone, Debug)]
pub struct Difference {
    /// Its index in the record.
    pub entry: usize,
    pub period: u32,
    /// `None` after the last entry, where it is the saved state itself that differs.
    pub statement: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Intervention {
    /// Its index in the record.
    pub entry: usize,
    /// For an undo, the period in which the statement had been made.
    pub period: u32,
    pub kind: InterventionKind,
    /// The statement that was made, or taken back.
    pub text: String,
}

sconce_rules::keywords! {
    pub enum InterventionKind {
        ForcedDice = "forced dice",
        Edit = "referee's edit",
        Undo = "undo",
        Reveal = "secret revealed",
    }
}

/// What a replay shows as it goes.
pub enum Scene<'a> {
    Events(Vec<Event>),
    /// A statement is taken back, which leaves the game in `period`.
    Undone {
        text: &'a str,
        period: u32,
    },
}

impl Session {
    /// Unless `listening`, no events are made.
    pub fn replay(
        &mut self,
        listening: bool,
        show: &mut dyn FnMut(Scene<'_>),
    ) -> Result<Verdict, Problems> {
        let state_hash = self.game.read(|house| house.state_hash());
        let mut verdict = Verdict { state_hash, interventions: Vec::new(), difference: None };
        let mut game = self.play_afresh(&[], &mut |_| {}, listening)?;
        let mut statements = Vec::new();
        for (entry, step) in self.record.iter().enumerate() {
            let period = game.read(|house| house.period());
            let mut note = |kind, period, text: &str| {
                verdict.interventions.push(Intervention {
                    entry,
                    period,
                    kind,
                    text: text.to_owned(),
                });
            };
            match step {
                Entry::Reveal => note(InterventionKind::Reveal, period, ""),
                Entry::Undo => {
                    let text = statements.pop().unwrap_or_default();
                    game = self.play_afresh(&statements, &mut |_| {}, false)?;
                    game.listen(listening);
                    let period = game.read(|house| house.period());
                    note(InterventionKind::Undo, period, text);
                    show(Scene::Undone { text, period });
                }
                Entry::Statement { text, hash } => {
                    statements.push(text.as_str());
                    let mut attend = |game: &mut Game| show(Scene::Events(game.take_events()));
                    for statement in play_recorded(&mut game, text, &mut attend)? {
                        match statement.command {
                            Command::Dice(_) => {
                                note(InterventionKind::ForcedDice, period, &statement.text)
                            }
                            Command::Order(_, Order::Act(_), _) => {}
                            Command::Order(..) => {
                                note(InterventionKind::Edit, period, &statement.text)
                            }
                            Command::Next(_) | Command::Settle(_) | Command::Expect(..) => {}
                        }
                    }
                    if hash.is_some_and(|hash| hash != game.read(|house| house.state_hash().0)) {
                        let statement = Some(text.clone());
                        verdict.difference = Some(Difference { entry, period, statement });
                        return Ok(verdict);
                    }
                }
            }
        }
        let tally = self.game.read(|house| house.tally().clone());
        verdict.difference =
            game.read(|house| {
                let (entry, period) = (self.record.len(), house.period());
                (house.state_hash() != state_hash || *house.tally() != tally)
                    .then_some(Difference { entry, period, statement: None })
            });
        Ok(verdict)
    }
}
