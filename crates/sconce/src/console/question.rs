//! A question that a rule has put to a player, while the console waits for its answer (M7.7).

use sconce_scenario::{Scenario, Statement, printable, quoted};
use sconce_world::Question;

use super::line::Line;

const MOST_LISTED: usize = 50;

/// The game stands before the first of the `statements`, which are played again with the answer.
pub(super) struct Waiting {
    pub question: Question,
    pub statements: Vec<Statement>,
    /// The lines of the first one's story that have been told.
    pub told: Vec<String>,
}

impl Waiting {
    pub fn prompt(&self, scenario: &Scenario) -> String {
        let (names, Question { player, ordinance, answers }) = (&scenario.names, &self.question);
        let asked =
            format!("{} is asked for {}:", names.player(*player), names.ordinance(*ordinance));
        let listed =
            answers.iter().take(MOST_LISTED).zip(1..).map(|(it, at)| format!("  {at}. {it}"));
        let how =
            format!("Type an answer, or its number from 1 to {}. `undo` goes back.", answers.len());
        let lines = [asked].into_iter().chain(listed).chain([how]);
        lines.map(|line| format!("{}\n", printable(&line))).collect()
    }

    /// The `answer` statement that a line stands for, if it is meant as one.
    pub fn answer_in(&self, scenario: &Scenario, line: &Line) -> Option<Line> {
        let (text, word) = (line.text().trim(), line.first_word().to_lowercase());
        let numbered = |number: usize| self.question.answers.get(number.checked_sub(1)?);
        let answer = match text.parse().ok().and_then(numbered) {
            Some(answer) => answer,
            None if word == "answer" => return Some(Line::new("console", 1, text)),
            None if word == "pass" || word == "perform" => text,
            None => return None,
        };
        let player = scenario.names.player(self.question.player);
        Some(Line::new("console", 1, &format!("answer {} {answer}", quoted(&player))))
    }
}
