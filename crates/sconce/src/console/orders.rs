//! `try`: a file of orders is played in a copy of the game, which is then thrown away.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use sconce_report::explain;
use sconce_report::figures::counted;
use sconce_rules::luck::Seed;
use sconce_scenario::{Problem, Problems, Source, Statement, printable};
use sconce_world::{Fault, Game, Strictness};

use super::line::{Line, read_statements};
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
    fn obey(&mut self, host: &Host, line: &Line) -> Result<(), Problems> {
        let statements = read_statements(self.game.scenario(), host, &line.whole());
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

fn play(game: &mut Game, statement: &Statement) -> Result<(), Box<sconce_world::Failure>> {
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
    for (text, number) in file.text.lines().zip(1..) {
        let line = Line::new(&file.name, number, text);
        let Err(problems) = trial.obey(host, &line) else { continue };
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
