//! A period's report, as text to post to the players. It never holds the seed or the secret.

use std::ops::ControlFlow;

use crate::session::{Session, Story};
use sconce_report::figures::counted;
use sconce_report::{Seal, Viewer};
use sconce_report::{changes_to_the_game, interventions_table, lookup, players_table, text};
use sconce_scenario::{Place, Problem, Problems, printable};
use sconce_world::Game;

const TABLE_PLAYERS: usize = 1_000;

/// The report of `period`, or of the one in which the last statement was made.
///
/// `next` also plays the exchanges that open the following period. The report ends after them,
/// since that is the state from which the players choose, and the next report starts from there.
pub(super) fn write(
    session: &mut Session,
    (viewer, period): (Viewer, Option<u32>),
    place: &Place,
) -> Result<String, Problems> {
    let (title, present) = (session.game.scenario().title.clone(), session.period());
    let period = period.map_or_else(|| session.last_period(), Ok)?;
    if !(1..=present).contains(&period) {
        let problem = Problem::at(place, format!("there is no period {period} to report"));
        return Err(problem.fix(format!("give one from 1 to {present}")).into());
    }

    let state = |game: &mut Game| {
        game.read(|house| {
            let table = text::table(&players_table(house, TABLE_PLAYERS, viewer));
            // A small secret could be found by trying each of its values against the hash.
            let hash = (!viewer.is_kept_from_secrets(house.scenario()))
                .then(|| format!("State hash {}.\n", house.state_hash()));
            format!("{table}\n{}{}", lookup::game_state(house, viewer), hash.unwrap_or_default())
        })
    };
    let (mut telling, mut story) = (Story::to(viewer, period), String::new());
    let (mut changes, mut final_state) = (String::new(), None);
    let mut attend = |game: &mut Game| {
        let events = game.take_events();
        let mut telling = telling.with(game.scenario());
        for event in &events {
            story.extend(telling.tell(event).map(|line| line + "\n"));
            let sentences = changes_to_the_game(game.scenario(), event);
            changes.extend(sentences.iter().map(|sentence| format!("  {sentence}\n")));
        }
        let reached = game.read(|house| house.period());
        game.listen(reached == period);
        if reached > period && final_state.is_none() {
            final_state = Some(state(game));
        }
        if reached > period { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let interventions = session.play_again(period, &mut attend)?;

    let title = title.as_ref().map_or("Report".into(), |title| printable(title));
    let so_far = if period == present { ", so far" } else { "" };
    let mut parts = vec![format!("{title}: period {period}{so_far}\n")];
    parts.extend((!changes.is_empty()).then(|| format!("What changed in the game\n{changes}")));
    parts.push(if story.is_empty() { "Nothing happened.\n".to_owned() } else { story });
    let table = interventions_table(interventions.iter());
    let has_secrets = viewer.is_kept_from_secrets(session.game.scenario());
    parts.extend((!table.rows.is_empty()).then(|| match has_secrets {
        true => format!("The referee made {}.\n", counted(table.rows.len() as u64, "intervention")),
        false => text::table(&table),
    }));
    parts.push(final_state.unwrap_or_else(|| state(&mut session.game)));
    let seal = session
        .seal()
        .map(|Seal { hash, .. }| format!("The dice are sealed under the hash {hash}.\n"));
    Ok(parts.join("\n") + &seal.unwrap_or_default())
}
