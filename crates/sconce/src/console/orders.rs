//! Files of orders. `try` and `orders` both play one in a copy of the game, which is then thrown away.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use sconce_report::explain;
use sconce_report::figures::counted;
use sconce_rules::luck::Seed;
use sconce_scenario::{
    Adoption, Command, Order, Problem, Problems, Scenario, Source, Statement, printable,
    statement_words,
};
use sconce_world::{Fault, Game, Strictness};

use super::line::Line;
use super::word::Word;
use crate::api::Host;
use crate::session::Session;

/// A copy of the game, in which a line that is not accepted changes nothing.
struct Trial {
    start: Game,
    game: Game,
    accepted: Vec<Statement>,
}

impl Trial {
    fn obey(
        &mut self,
        line: &Line,
        adoptions: &mut dyn FnMut(&str) -> Result<Adoption, Problems>,
    ) -> Result<(), Problems> {
        let statements = self.game.scenario().parse_script_with(&line.whole(), adoptions);
        let statements =
            statements.map_err(|problems| match Word::from_synonym(line.first_word()) {
                Some(_) => {
                    Problem::new("this is a command of the console, and only statements are tried")
                        .into()
                }
                None => problems,
            })?;
        for statement in statements {
            if let Err(failure) = play(&mut self.game, &statement) {
                let mut problem = explain(self.game.scenario(), &failure);
                if let Fault::Refused { .. } = failure.fault {
                    problem.fix = None;
                }
                if !failure.fault.changed_nothing() {
                    self.game = self.start.copy();
                    self.accepted.iter().for_each(|earlier| drop(play(&mut self.game, earlier)));
                }
                return Err(problem.into());
            }
            self.accepted.push(statement);
        }
        Ok(())
    }
}

pub(super) fn play(
    game: &mut Game,
    statement: &Statement,
) -> Result<(), Box<sconce_world::Failure>> {
    game.want_answers(true);
    game.play(statement, Strictness::Strict, &mut |_| ControlFlow::Continue(()))
}

/// Tells of each line of the file at `path` that the console would not accept.
pub(super) fn try_file(session: &mut Session, host: &Host, path: &Path) -> Result<String, Problem> {
    let (file, is_sealed) = (Source::open(&*host.files, path)?, session.seal().is_some());
    let mut start = match is_sealed {
        true => {
            let seed = Seed::Open(session.seed_for_trying(host));
            Game::packed_from(Arc::new(session.game.position()), seed, 1..2)
        }
        false => session.game.copy(),
    };
    let mut trial = Trial { game: start.copy(), start, accepted: Vec::new() };
    let (mut told, mut refused) = (Vec::new(), 0);
    let mut adoptions = session.adoptions(&*host.files);
    for (text, number) in file.text.lines().zip(1..) {
        let line = Line::new(&file.name, number, text);
        let Err(problems) = trial.obey(&line, &mut adoptions) else { continue };
        refused += 1;
        told.push(format!("Line {number}: {}", line.text()));
        for Problem { cause, fix, .. } in problems.as_slice() {
            let fix = fix.as_ref().map(|fix| format!("; {fix}")).unwrap_or_default();
            told.push(format!("  {cause}{fix}"));
        }
    }
    let (all, name) = (counted(trial.accepted.len() as u64 + refused, "order"), &file.name);
    let verdict = if refused == 0 { "none".to_owned() } else { refused.to_string() };
    told.push(format!("Of {all} in `{name}`, {verdict} would be turned down. Nothing was kept."));
    told.extend(is_sealed.then(|| {
        "The dice are sealed, so this used fresh luck. An order that depends on a roll may fare otherwise."
            .to_owned()
    }));
    Ok(told.iter().map(|line| format!("{}\n", printable(line))).collect())
}

/// The actions in the file at `path`, if it holds nothing else and the game would accept them all.
pub(super) fn read(
    session: &mut Session,
    host: &Host,
    path: &Path,
) -> Result<Vec<Statement>, Problems> {
    let file = Source::open(&*host.files, path)?;
    let (mut actions, mut problems) = (Vec::new(), Problems::default());
    for (text, number) in file.text.lines().zip(1..) {
        match action(session.game.scenario(), &Line::new(&file.name, number, text)) {
            Ok(action) => actions.extend(action),
            Err(found) if !problems.is_full() => problems.append(found),
            Err(_) => break,
        }
    }
    if problems.as_slice().is_empty() {
        session.admit(&actions)?;
        let mut copy = session.game.copy();
        let Err(failure) = actions.iter().try_for_each(|action| play(&mut copy, action)) else {
            return Ok(actions);
        };
        problems.push(explain(copy.scenario(), &failure));
    }
    let none = Problem::new(format!("none of the orders in `{}` was played", file.name));
    problems.push(none.fix("mend the file; `try` lists every order that would be refused"));
    Err(problems)
}

/// The action on a line, unless that is empty.
fn action(scenario: &Scenario, line: &Line) -> Result<Option<Statement>, Problems> {
    let (word, is_action) = (line.first_word(), |it: &Statement| {
        matches!(it.command, Command::Order(_, Order::Act(_), ..) | Command::Answer(..))
    });
    let is_referees = Word::from_synonym(word).is_some()
        || statement_words().any(|known| known.eq_ignore_ascii_case(word));
    match scenario.parse_script(&line.whole()) {
        Ok(mut read) if read.iter().all(is_action) => Ok(read.pop()),
        Err(problems) if !is_referees => Err(problems),
        _ => Err(Problem::at(&line.whole(), "`orders` takes only the actions of players")
            .fix("remove this line; if the referee means it, type it at the console")
            .into()),
    }
}
