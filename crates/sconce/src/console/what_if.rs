//! `what if`: a study from the present state.

use std::sync::Arc;

use sconce_lab::compare::WhatIf;
use sconce_report::{forecast_page, text};
use sconce_scenario::{Command, Place, Problem, Problems, Scenario, Source, Statement};

use crate::api::{Control, Host, Trials};
use crate::session::Session;

const USUAL_PERIODS: &str = "next 10";
/// Unless told, so many trials are played, or fewer where that is more than [`MOST_PLAYERS`] in all.
const USUAL_TRIALS: u64 = 2_000;
const MOST_PLAYERS: u64 = 2_000_000;
const FEWEST_TRIALS: u64 = 10;

/// `place` holds all that follows `what`.
pub(super) fn tell(session: &mut Session, host: &Host, place: &Place) -> Result<String, Problems> {
    let question = after_word(place, "if").ok_or_else(|| {
        Problem::at(place, "`if` must follow `what`").fix("ask like `what if amend rules.dice=2`")
    })?;
    let present = Arc::clone(session.game.scenario());
    let players = present.players().max(1) as u64;
    let mut trials = (MOST_PLAYERS / players).clamp(FEWEST_TRIALS, USUAL_TRIALS);
    let (mut script, mut measures, mut premise) = (Vec::new(), Vec::new(), Vec::new());
    let mut scenario = Arc::clone(&present);
    let mut adoptions = session.adoptions(&*host.files);
    for part in question.split(';').into_iter().filter(|part| !part.text().is_empty()) {
        let read = scenario.parse_script_with(&in_full(&part), &mut adoptions);
        match (read, after_word(&part, "measure"), after_word(&part, "trials")) {
            (Ok(statements), ..) => {
                statements.iter().for_each(|it| Scenario::follow(&mut scenario, &it.command));
                script.extend(statements);
                premise.push(in_full(&part).text().to_owned());
            }
            (_, Some(measure), _) => measures.push(measure),
            (.., Some(count)) => {
                trials =
                    count.text().parse::<Trials>().map_err(|why| Problem::at(&count, why))?.get();
            }
            (Err(problems), ..) => return Err(problems),
        }
    }
    drop(adoptions);
    if let Some(check) = script.iter().find(|it| matches!(it.command, Command::Expect(..))) {
        let problem = Problem::at(&check.place, "a study cannot `expect` anything");
        return Err(problem.fix("write `measure` for `expect`, to get its chance").into());
    }
    if !script.iter().any(passes_time) {
        script
            .extend(scenario.parse_script(&Place::whole(&Source::new("what if", USUAL_PERIODS)))?);
        premise.push(USUAL_PERIODS.to_owned());
    }
    let baseline = (!script.iter().all(passes_time)).then(|| periods_alone(&present, &script));
    let (start, seed) = (session.game.position(), session.seed_for_trying(host));
    let question =
        WhatIf { start, script, baseline: baseline.transpose()?, measures, trials, seed };
    // With a control of its own, Ctrl-C ends the console here as it does in a long `next`.
    let forecast = question.answer(session.draft(), &Control::with_clock(host.clock))?;
    Ok(text::page(&forecast_page(&forecast, &premise.join("; "))))
}

/// What follows `word`, if `place` opens with it.
fn after_word(place: &Place, word: &str) -> Option<Place> {
    let text = place.text();
    let first = text.split(|c: char| c.is_whitespace() || c == ';').next()?;
    first.eq_ignore_ascii_case(word).then(|| place.part(first.len()..text.len()).trimmed())
}

/// A bare `KEY=VALUE` is an amendment.
fn in_full(part: &Place) -> Place {
    let first = part.text().split([' ', '=']).next().unwrap_or_default();
    match first.contains('.') && part.text().contains('=') && !first.starts_with(['"', '\'']) {
        true => Place::whole(&Source::new("what if", format!("amend {}", part.text()))),
        false => part.clone(),
    }
}

fn passes_time(statement: &Statement) -> bool {
    matches!(statement.command, Command::Next(_) | Command::NextTurn | Command::Until(..))
}

/// They are read again, since a condition's names have other numbers without the amendments.
fn periods_alone(scenario: &Scenario, script: &[Statement]) -> Result<Vec<Statement>, Problems> {
    let periods = script.iter().filter(|statement| passes_time(statement));
    let read = periods.map(|statement| scenario.parse_script(&statement.place));
    let read = read.collect::<Result<Vec<_>, _>>().map_err(|mut problems| {
        let problem =
            Problem::new("the same periods must pass with nothing supposed, to compare with");
        problems.push(problem.fix("use only names that the game has now, or `next N`"));
        problems
    });
    Ok(read?.concat())
}
