//! Lines from a keyboard or a pipe, each with a place for its errors to point at.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::Arc;

use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};
use sconce_scenario::{Place, Problem, Scenario, Source, printable};

use super::completion::Vocabulary;

const LONGEST_LINE: u64 = 1 << 20;
const HISTORY: usize = 1_000;

pub(super) struct Line {
    source: Arc<Source>,
    start: usize,
}

impl Line {
    /// Empty lines stand for those before it, so that an error gives its number.
    fn new(name: &str, number: usize, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').trim();
        Self { source: Source::new(name, "\n".repeat(number - 1) + text), start: number - 1 }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.start..]
    }

    /// The place of some bytes of [`Line::text`].
    pub fn place(&self, span: std::ops::Range<usize>) -> Place {
        Place::new(&self.source, self.start + span.start..self.start + span.end)
    }
}

pub(super) enum Input {
    Keyboard {
        editor: Box<Editor<Vocabulary, DefaultHistory>>,
        /// A paste brings several lines at once.
        waiting: VecDeque<String>,
    },
    Pipe {
        lines_read: usize,
    },
}

fn unreadable(error: impl Display) -> Problem {
    Problem::new(format!("cannot read the next line: {error}"))
        .fix("the game is saved: open it again to go on")
}

impl Input {
    /// The history starts as the game's own statements, so it needs no file.
    pub fn open(scenario: &Arc<Scenario>, statements: &[&str]) -> Result<Self, Problem> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe { lines_read: 0 });
        }
        let config = Config::builder().max_history_size(HISTORY).map_err(unreadable)?;
        let config = config.completion_type(CompletionType::List).auto_add_history(true);
        // The prompt goes to the terminal even if the story is sent to a file.
        let config = config.behavior(rustyline::Behavior::PreferTerm);
        let mut editor = Editor::with_config(config.build()).map_err(unreadable)?;
        editor.set_helper(Some(Vocabulary(Arc::clone(scenario))));
        for statement in &statements[statements.len().saturating_sub(HISTORY)..] {
            editor.add_history_entry(printable(statement)).map_err(unreadable)?;
        }
        Ok(Self::Keyboard { editor: Box::new(editor), waiting: VecDeque::new() })
    }

    pub fn is_typed(&self) -> bool {
        matches!(self, Self::Keyboard { .. })
    }

    pub fn next(&mut self, period: u32) -> Result<Option<Line>, Problem> {
        match self {
            Self::Keyboard { editor, waiting } => loop {
                if let Some(text) = waiting.pop_front() {
                    return Ok(Some(Line::new("console", 1, &text)));
                }
                match editor.readline(&format!("period {period}> ")) {
                    Ok(text) => waiting.extend(text.split(['\n', '\r']).map(str::to_owned)),
                    Err(ReadlineError::Interrupted) => {}
                    Err(ReadlineError::Eof) => return Ok(None),
                    Err(error) => return Err(unreadable(error)),
                }
            },
            Self::Pipe { lines_read } => {
                let mut bytes = Vec::new();
                let mut bounded = io::stdin().lock().take(LONGEST_LINE + 1);
                if bounded.read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
                    return Ok(None);
                }
                *lines_read += 1;
                if bytes.len() as u64 > LONGEST_LINE {
                    return Err(unreadable("the limit for a line is 1 MiB"));
                }
                // UTF-16 of Latin letters would pass for UTF-8, but for its zero bytes.
                let Some(text) = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'))
                else {
                    return Err(Problem::new(format!(
                        "line {lines_read} of the input is not UTF-8"
                    ))
                    .fix("save it as UTF-8; the lines before it have been played"));
                };
                Ok(Some(Line::new("input", *lines_read, text)))
            }
        }
    }
}
