//! The game as one scenario file, which `sconce run` plays to the same state.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::session::Session;
use sconce_report::player_json;
use sconce_rules::luck::Seed;
use sconce_rules::{Keyword, PlayerId};
use sconce_scenario::{Command, Draft, Mark, Problems, Scenario, Statement, quoted};
use sconce_world::{Event, Game, Roll, Strictness};

/// Returns the text, and each way in which it falls short of the game.
///
/// A file cannot hold a secret or a trial number. In such a game every roll is forced instead.
pub(super) fn write(session: &mut Session) -> Result<(String, Vec<&'static str>), Problems> {
    let seed = match session.seed() {
        Seed::Open(seed) if session.trial() == 1 => Some(seed),
        _ => None,
    };
    let script = script(session, seed.is_none())?;
    let (names, seed) = (&session.first_scenario().names, seed.unwrap_or(1));
    let text = session.draft().to_toml(names, Some(seed), &script);
    let caveats = [
        session
            .game
            .finish()
            .is_err()
            .then_some("Forced rolls that are still waiting are left out."),
        (!reaches(&text, seed, &mut session.game)?).then_some(
            "This scenario plays differently from the game, since a script cannot force the lots \
            of policies or of destroyed Abilities. Only the save replays it.",
        ),
    ];
    Ok((text, caveats.into_iter().flatten().collect()))
}

fn script(session: &Session, forces_all: bool) -> Result<Vec<String>, Problems> {
    let (mut game, mut lines) = (
        Game::noted(Arc::clone(session.first_scenario()), session.seed(), session.trial()),
        Vec::new(),
    );
    for place in session.standing_places() {
        let Some(statement) = game.scenario().parse_script(&place)?.pop() else {
            continue;
        };
        let mut refusal = None;
        let mut attend = |game: &mut Game| {
            for event in game.take_events() {
                let rolls = match &event {
                    Event::Exchanged(exchange) => {
                        exchange.sides.iter().flat_map(|side| &side.rolls).collect()
                    }
                    Event::Checked { roll, .. } | Event::Rolled { roll, .. } => vec![&**roll],
                    Event::Refused { reason, .. } => {
                        refusal = Some(reason.refusal.word());
                        continue;
                    }
                    _ => continue,
                };
                lines.extend(dice(game.scenario(), &rolls, forces_all));
            }
            ControlFlow::Continue(())
        };
        // It was played once, so it cannot fail now.
        let _ = game.play(&statement, Strictness::Lenient, &mut attend);
        let _ = attend(&mut game);
        lines.extend(marked(&statement, refusal));
    }
    Ok(lines)
}

/// Forced rolls are written where they are used, so none is left over at the end.
fn dice(scenario: &Scenario, rolls: &[&Roll], forces_all: bool) -> Option<String> {
    let written = |roll: &&Roll| {
        let faces: String = roll.faces.iter().map(|face| format!(" {face}")).collect();
        format!(
            "{}{faces}",
            if roll.player == PlayerId::GAME {
                "game".into()
            } else {
                quoted(&scenario.names.player(roll.player)).into_owned()
            }
        )
    };
    let rolls: Vec<_> =
        rolls.iter().filter(|roll| roll.forced || forces_all).map(written).collect();
    (!rolls.is_empty()).then(|| format!("dice {}", rolls.join(", ")))
}

/// The statement, marked with what became of it.
fn marked(statement: &Statement, refusal: Option<&str>) -> Option<String> {
    let text = match statement.command {
        Command::Dice(_) => return None,
        Command::Order(.., Mark::Refused(_)) => statement.text.rsplit_once("=>")?.0.trim_end(),
        _ => &statement.text,
    };
    Some(refusal.map_or_else(|| text.to_owned(), |reason| format!("{text} => refused {reason}")))
}

/// Whether the scenario in `text` passes, and leaves every player as they are in `game`.
fn reaches(text: &str, seed: u64, game: &mut Game) -> Result<bool, Problems> {
    let scenario = Arc::new(Draft::from_text("the export", text, &[])?.check()?);
    Game::check_memory(&scenario)?;
    let mut copy = Game::new(Arc::clone(&scenario), Seed::Open(seed), 1);
    let played = scenario.script.iter().try_for_each(|statement| {
        copy.play(statement, Strictness::Strict, &mut |_| ControlFlow::Continue(()))
    });
    let (scenario, original) = (Arc::clone(copy.scenario()), Arc::clone(game.scenario()));
    let agrees = |player| {
        copy.read(|house| player_json(house, player))
            == game.read(|house| player_json(house, player))
    };
    let all_agree =
        scenario.players() == original.players() && scenario.present_players().all(agrees);
    Ok(all_agree && played.and_then(|()| copy.finish()).is_ok())
}
