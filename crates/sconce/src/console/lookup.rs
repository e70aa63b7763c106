//! Reads what the referee asks to be shown.

use sconce_report::{Viewer, lookup, text};
use sconce_rules::{PlayerId, RoomId};
use sconce_scenario::{Place, Problem, Scenario};
use sconce_world::GameView;

/// The rest of a line as one name, which may be in quotes.
pub(super) fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\'', '“', '”', '‘', '’'])
}

/// Whom a report is for, given as `for PLAYER` at the start of `text`, and the rest of that.
pub(super) fn viewer<'a>(
    scenario: &Scenario,
    text: &'a str,
    place: &Place,
) -> Result<(Viewer, &'a str), Problem> {
    let Some((_, text)) = text.split_once(' ').filter(|it| it.0.eq_ignore_ascii_case("for")) else {
        return Ok((Viewer::Everyone, text));
    };
    let text = text.trim_start();
    let (name, rest) = match text.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split_once(&text[..1]).unwrap_or((quoted, "")),
        None => text.split_once(' ').unwrap_or((text, "")),
    };
    Ok((Viewer::Player(PlayerId(scenario.names.players.one(name, place)?)), rest.trim_start()))
}

pub(super) fn rules(game: &GameView<'_>, place: &Place) -> Result<String, Problem> {
    let topic = unquoted(place.text());
    if topic.is_empty() {
        return Ok(lookup::rules(game, None));
    }
    let topics = lookup::topics(game.scenario());
    if !topics.iter().any(|known| known.to_lowercase() == topic.to_lowercase()) {
        return Err(Problem::unknown(place, "rule", topic, topics.iter().map(String::as_str)));
    }
    Ok(lookup::rules(game, Some(topic)))
}

pub(super) fn room(game: &GameView<'_>, place: &Place) -> Result<String, Problem> {
    Ok(match unquoted(place.text()) {
        "" => text::table(&lookup::rooms(game)),
        name => lookup::room(game, RoomId(game.scenario().names.rooms.one(name, place)?)),
    })
}

pub(super) fn prices(game: &GameView<'_>, place: &Place) -> Result<String, Problem> {
    let table = |buyer| text::table(&lookup::prices(game, buyer));
    let buyers = game.scenario().parse_players(place)?;
    Ok(if buyers.is_empty() { table(None) } else { for_each(buyers, |buyer| table(Some(buyer))) })
}

pub(super) fn actions(game: &GameView<'_>, place: &Place) -> Result<String, Problem> {
    let players = game.scenario().parse_players(place)?;
    if players.is_empty() {
        let problem = Problem::at(place, "`actions` takes a player");
        return Err(problem.fix("name one, like `actions Alice`"));
    }
    let lists = players.into_iter().map(|player| lookup::actions(game, player));
    Ok(lists.collect::<Result<Vec<_>, _>>()?.join("\n"))
}

fn for_each(players: Vec<PlayerId>, tell: impl Fn(PlayerId) -> String) -> String {
    players.into_iter().map(tell).collect::<Vec<_>>().join("\n")
}
