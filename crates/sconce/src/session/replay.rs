//! Plays a record again, and holds it to its hashes.

use sconce_report::{Difference, Intervention, InterventionKind, Verdict};
use sconce_scenario::{Command, Order, Problems};
use sconce_world::{Event, Game};

use super::{Entry, Session, play_recorded};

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
        let mut verdict = Verdict::default();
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
