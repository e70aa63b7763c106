//! The game as one scenario file, which `sconce run` plays to the same state.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::session::Session;
use sconce_report::{game_stats_json, piles_json, player_json, room_json};
use sconce_rules::luck::Seed;
use sconce_rules::{Keyword, PlayerId, RoomId};
use sconce_scenario::{Command, Draft, Mark, Problems, Statement, quoted};
use sconce_world::{Event, Game, GameView, Roll, Strictness};
use sha2::{Digest, Sha256};

const WAITING: &str = "Forced rolls and answers that are still waiting are left out.";
const LIVE_SEED: &str = "This scenario holds the game's seed, from which anyone can foresee its dice. \
    Keep it from the players until the game is over.";
const DIFFERENT: &str = "This scenario plays differently from the game, since a script cannot force \
    the lots of policies or the order of turns. Only the save replays it.";
const OF_FORMAT_2: &str = "This scenario plays differently from the game, whose rules keep the \
    meanings of an earlier Sconce. Only the save replays it.";

/// Returns the text, and each warning about it.
///
/// Every roll and lot is forced, so that the file tells nothing of the dice to come. Only where that
/// is not enough does a game with open dice give its seed.
pub(super) fn write(session: &mut Session) -> Result<(String, Vec<&'static str>), Problems> {
    let open_seed = if let Seed::Open(seed) = session.seed() { Some(seed) } else { None };
    let other_seed = if open_seed == Some(1) { 2 } else { 1 };
    let mut warnings = Vec::from_iter((session.game.forced_count() > 0).then_some(WAITING));
    let forced = scenario(session, other_seed, true)?;
    if reaches(&forced, &mut session.game)? {
        return Ok((forced, warnings));
    }
    if let Some(seed) = open_seed.filter(|_| session.trial() == 1) {
        let seeded = scenario(session, seed, false)?;
        if reaches(&seeded, &mut session.game)? {
            warnings.push(LIVE_SEED);
            return Ok((seeded, warnings));
        }
    }
    warnings.push(if session.draft().bundle().is_of_format_2() { OF_FORMAT_2 } else { DIFFERENT });
    Ok((forced, warnings))
}

fn scenario(session: &Session, seed: u64, forces_all: bool) -> Result<String, Problems> {
    let first = session.first_scenario();
    Game::check_memory(first)?;
    let mut game = Game::noted(Arc::clone(first), session.seed(), session.trial());
    let (mut at_start, mut script, mut answers) = (Vec::new(), Vec::new(), Vec::new());
    write_luck(&mut game, (first.players(), forces_all), &mut at_start);
    for place in session.standing_places() {
        let Some(statement) = game.scenario().parse_script(&place)?.pop() else { continue };
        let (players, mut refusal) = (game.scenario().players(), None);
        let mut attend = |game: &mut Game| {
            refusal = write_luck(game, (players, forces_all), &mut script).or(refusal);
            ControlFlow::Continue(())
        };
        // It was played once, so it cannot fail now.
        let _ = game.play(&statement, Strictness::Lenient, &mut attend);
        let _ = attend(&mut game);
        if let Command::Answer(player, _) = statement.command {
            answers.push((player, script.len()));
        }
        script.extend(marked(&statement, refusal));
    }
    // A player's answers are taken in order, so those that wait are their last.
    let mut waiting = game.waiting_answers();
    for (player, line) in answers.into_iter().rev() {
        if let Some(at) = waiting.iter().position(|&it| it == player) {
            waiting.swap_remove(at);
            script.remove(line);
        }
    }
    Ok(session.draft().to_toml(&first.names, seed, [&at_start, &script]))
}

/// Adds the lines that force the game's latest rolls and lots, for a point at which it had so many
/// `players`. Returns the reason of a refusal, if there was one.
fn write_luck(
    game: &mut Game,
    (players, forces_all): (usize, bool),
    lines: &mut Vec<String>,
) -> Option<&'static str> {
    let (events, lots, mut refusal) = (game.take_events(), game.take_lots(), None);
    let name = |player: PlayerId| match player {
        PlayerId::GAME => "game".to_owned(),
        _ if player.index() >= players => "newcomer".to_owned(),
        _ => quoted(&game.scenario().names.player(player)).into_owned(),
    };
    for event in &events {
        let rolls = match event {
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
        let written = |roll: &Roll| {
            let faces: String = roll.faces.iter().map(|face| format!(" {face}")).collect();
            name(roll.player) + &faces
        };
        // Forced rolls are written where they are used, so none is left over at the end.
        let rolls: Vec<_> =
            rolls.into_iter().filter(|roll| roll.forced || forces_all).map(written).collect();
        lines.extend((!rolls.is_empty()).then(|| format!("dice {}", rolls.join(", "))));
    }
    lines.extend(lots.into_iter().map(|(player, place)| format!("lot {} {place}", name(player))));
    refusal
}

/// The statement, marked with what became of it.
fn marked(statement: &Statement, refusal: Option<&str>) -> Option<String> {
    let text = match statement.command {
        Command::Dice(_) => return None,
        Command::Order(_, _, Mark::Refused(_), _) => {
            statement.text.rsplit_once("=>")?.0.trim_end().to_owned()
        }
        _ => statement.text_of_today(),
    };
    Some(text + &refusal.map(|reason| format!(" => refused {reason}")).unwrap_or_default())
}

/// Whether the scenario in `text` passes, and leaves the players, the rooms and the stats as they
/// are in `game`.
fn reaches(text: &str, game: &mut Game) -> Result<bool, Problems> {
    // What an earlier format stored may not be legal in a file of today.
    let Ok(scenario) = Draft::from_text("the export", text, &[]).and_then(|it| it.check()) else {
        return Ok(false);
    };
    Game::check_memory(&scenario)?;
    let (seed, scenario) = (Seed::Open(scenario.seed.unwrap_or_default()), Arc::new(scenario));
    let mut copy = Game::new(Arc::clone(&scenario), seed, 1);
    let played = scenario.script.iter().try_for_each(|statement| {
        copy.play(statement, Strictness::Strict, &mut |_| ControlFlow::Continue(()))
    });
    Ok(played.and_then(|()| copy.finish()).is_ok() && copy.read(outline) == game.read(outline))
}

/// A digest of what the JSON of a game shows.
fn outline(house: &GameView<'_>) -> impl PartialEq + use<> {
    let (scenario, mut digest) = (house.scenario(), Sha256::new());
    let players = scenario.present_players().map(|player| player_json(house, player).into());
    let rooms = (0..scenario.names.rooms.count()).map(|room| room_json(house, RoomId(room)));
    players
        .chain(rooms)
        .chain([game_stats_json(house), piles_json(house, None).into_iter().collect()])
        .for_each(|it| digest.update(it.to_string()));
    (house.period(), house.turn(), house.has_ended(), digest.finalize())
}
