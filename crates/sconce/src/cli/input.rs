//! Lines from a keyboard or a pipe.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin};
use std::sync::Arc;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};
use sconce_scenario::{Problem, printable};

use crate::console::{Line, Vocabulary};
use crate::session::Session;

const LONGEST_LINE: u64 = 1 << 20;
const HISTORY: usize = 1_000;

pub(super) enum Input {
    Keyboard {
        editor: Box<Editor<Tab, DefaultHistory>>,
        /// A paste brings several lines at once.
        waiting: VecDeque<String>,
    },
    Pipe {
        reader: BufReader<Stdin>,
        lines_read: usize,
    },
}

fn unreadable(error: impl Display) -> Problem {
    Problem::new(format!("cannot read the next line: {error}"))
        .fix("the game is saved: open it again to go on")
}

impl Input {
    /// The history starts as the game's own statements, so it needs no file.
    pub fn open(statements: &[&str]) -> Result<Self, Problem> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe {
                reader: BufReader::with_capacity(LONGEST_LINE as usize, io::stdin()),
                lines_read: 0,
            });
        }
        let config = Config::builder().max_history_size(HISTORY).map_err(unreadable)?;
        let config = config.completion_type(CompletionType::List).auto_add_history(true);
        // The prompt goes to the terminal even if the story is sent to a file.
        let config = config.behavior(rustyline::Behavior::PreferTerm);
        let mut editor = Editor::with_config(config.build()).map_err(unreadable)?;
        for statement in &statements[statements.len().saturating_sub(HISTORY)..] {
            editor.add_history_entry(printable(statement)).map_err(unreadable)?;
        }
        Ok(Self::Keyboard { editor: Box::new(editor), waiting: VecDeque::new() })
    }

    pub fn is_typed(&self) -> bool {
        matches!(self, Self::Keyboard { .. })
    }

    /// Forgets the lines that were pasted and have not been read, and tells how many there were.
    pub fn drop_pasted(&mut self) -> usize {
        let Self::Keyboard { waiting, .. } = self else { return 0 };
        waiting.drain(..).filter(|line| !line.trim().is_empty()).count()
    }

    /// Whether the next line can be had without waiting.
    pub fn has_more_at_hand(&self) -> bool {
        match self {
            Self::Keyboard { waiting, .. } => !waiting.is_empty(),
            Self::Pipe { reader, .. } => reader.buffer().contains(&b'\n'),
        }
    }

    pub fn next(&mut self, session: &mut Session) -> Result<Option<Line>, Problem> {
        self.next_after(|| {
            let turn = session.game.read(|house| {
                let name = house.scenario().names.player(house.turn()?);
                Some(format!(", {}'s turn", printable(&name)))
            });
            let prompt = format!("period {}{}> ", session.period(), turn.unwrap_or_default());
            (prompt, Some(Vocabulary(Arc::clone(session.game.scenario()))))
        })
    }

    /// `ask` gives a keyboard its prompt, and the words to complete.
    pub fn next_after(
        &mut self,
        mut ask: impl FnMut() -> (String, Option<Vocabulary>),
    ) -> Result<Option<Line>, Problem> {
        match self {
            Self::Keyboard { editor, waiting } => loop {
                if let Some(text) = waiting.pop_front() {
                    return Ok(Some(Line::new("console", 1, &text)));
                }
                let (prompt, vocabulary) = ask();
                editor.set_helper(vocabulary.map(Tab));
                match editor.readline(&prompt) {
                    Ok(text) => waiting.extend(text.split(['\n', '\r']).map(str::to_owned)),
                    Err(ReadlineError::Interrupted) => {}
                    Err(ReadlineError::Eof) => return Ok(None),
                    Err(error) => return Err(unreadable(error)),
                }
            },
            Self::Pipe { reader, lines_read } => {
                let mut bytes = Vec::new();
                let mut bounded = reader.take(LONGEST_LINE + 1);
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

pub(super) struct Tab(Vocabulary);

impl Completer for Tab {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0.complete(line, cursor))
    }
}

impl Hinter for Tab {
    type Hint = String;
}

impl Highlighter for Tab {}
impl Validator for Tab {}
impl Helper for Tab {}
