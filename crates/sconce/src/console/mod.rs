//! The referee's console, apart from any terminal: it takes lines, and gives things to say.

mod bulletin;
mod completion;
mod export;
mod line;
mod lookup;
mod odds;
mod opening;
mod orders;
mod question;
mod what_if;
mod word;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sconce_report::figures::counted;
use sconce_report::{Seal, Viewer, explain, fields_table, players_table, text};
use sconce_rules::Keyword;
use sconce_rules::luck::Seed;
use sconce_scenario::{Command, Problem, Problems, Statement, printable, statement_words};
use sconce_world::{Fault, Game, Strictness};

use crate::api::{Access, Host};
use crate::session::{Session, Story};
use crate::{Error, ErrorKind};
pub use completion::Vocabulary;
pub use line::Line;
pub use opening::Play;
use question::Waiting;
use word::Word;

/// The story of one line is held until the game is saved, and no more of it than this.
const LONGEST_STORY: usize = 10_000;
const TABLE_PLAYERS: usize = 200;

/// Something for the front to show.
pub enum Speech {
    /// A story or an answer, with its line ends.
    Text(String),
    Remark(String),
    /// Something that must be shown even where remarks are not.
    Warning(String),
    /// Why a line was not accepted. It changed nothing.
    Rejection(Error),
}

/// Why a line was not carried out.
enum Halt {
    Rejected(Problems),
    /// The console cannot go on.
    Fatal(Problems),
}

impl<P: Into<Problems>> From<P> for Halt {
    fn from(problems: P) -> Self {
        Self::Rejected(problems.into())
    }
}

/// A game that is being refereed, and its save.
///
/// No roll may be shown before it is in the save, so all that the console has to say waits for
/// [`Console::commit`]. Lines that come together can then share one write.
pub struct Console<'a> {
    pub session: Session,
    pub has_quit: bool,
    /// Whether someone is there to answer a question. If not, a statement that needs an answer is rejected.
    pub can_ask: bool,
    waiting: Option<Waiting>,
    host: &'a Host,
    story: Story,
    path: PathBuf,
    _lock: Box<dyn Send>,
    is_saved: bool,
    unspoken: Vec<Speech>,
    unspoken_bytes: usize,
}

impl<'a> Console<'a> {
    /// Opens a game and plays the scenario's own script, whose failure is [`ErrorKind::Failed`].
    pub fn open(request: &Play, host: &'a Host) -> Result<Self, Error> {
        let opening::Opened { mut session, script, path, is_saved, lock } = request.open(host)?;
        let verb = if session.record().is_empty() { "Beginning" } else { "Going on with" };
        let mut console = Self {
            story: Story::new(session.period()),
            session,
            has_quit: false,
            can_ask: false,
            waiting: None,
            host,
            path,
            _lock: lock,
            is_saved,
            unspoken: Vec::new(),
            unspoken_bytes: 0,
        };
        let story = console.play(&script, None).map_err(|halt| match halt {
            Halt::Rejected(problems) => Error::new(ErrorKind::Failed, problems),
            Halt::Fatal(problems) => problems.into(),
        })?;
        console.greet(verb);
        if !is_saved {
            let warnings =
                console.session.first_scenario().warnings.iter().map(Problem::as_warning);
            console.unspoken.extend(warnings.map(Speech::Warning));
        }
        console.say(story);
        Ok(console)
    }

    fn greet(&mut self, verb: &str) {
        let (period, path) = (self.session.period(), self.path.display());
        let title = self.session.game.scenario().title.as_deref().unwrap_or("a game");
        self.remark(format!(
            "{verb} \"{title}\", saved in `{path}`. It is period {period}. Type `help` for the statements."
        ));
        if let Seed::Open(seed) = self.session.seed() {
            self.remark(format!(
                "Seed {seed}. Anyone who knows or guesses it can foresee the dice."
            ));
        }
        if let Some(Seal { hash, .. }) = self.session.seal() {
            self.say(format!("The dice are sealed under the hash {hash}.\n"));
            self.remark("Publish the hash. Keep the save to yourself: it holds the secret.");
        }
    }

    /// Carries out a line, and tells whether it was accepted. An error ends the console.
    pub fn obey(&mut self, line: &Line) -> Result<bool, Error> {
        match self.carry_out(line) {
            Ok(text) => self.say(text),
            Err(Halt::Rejected(problems)) => {
                self.unspoken_bytes += line.text().len();
                self.unspoken.push(Speech::Rejection(problems.into()));
                return Ok(false);
            }
            Err(Halt::Fatal(problems)) => return Err(problems.into()),
        }
        Ok(true)
    }

    /// Saves the game if it has changed, and returns all that there is to say.
    pub fn commit(&mut self) -> Result<Vec<Speech>, Error> {
        self.save()?;
        self.unspoken_bytes = 0;
        Ok(std::mem::take(&mut self.unspoken))
    }

    /// Whether so much waits to be said that it is time to commit, even if more lines are at hand.
    pub fn is_full(&self) -> bool {
        self.unspoken_bytes > 1 << 22
    }

    /// Returns what to say.
    fn carry_out(&mut self, line: &Line) -> Result<String, Halt> {
        let (word, scenario) = (line.first_word(), self.session.game.scenario());
        if let Some(answer) = self.waiting.as_ref().and_then(|it| it.answer_in(scenario, line)) {
            return self.go_on_with(&answer);
        }
        let read = scenario
            .parse_script_with(&line.whole(), &mut self.session.adoptions(&*self.host.files));
        // A statement comes first, since a player may be called Report.
        let problems = match read {
            Ok(statements) => {
                if statements.iter().any(|it| !matches!(it.command, Command::Expect(..))) {
                    self.refuse_if_waiting()?;
                }
                let story = self.play(&statements, Some(&[]))?;
                let is_check =
                    matches!(statements[..], [Statement { command: Command::Expect(..), .. }]);
                return Ok(if is_check { "  True.\n".to_owned() } else { story });
            }
            Err(problems) => problems,
        };
        if let Some(command) = Word::from_synonym(word) {
            return self.answer(command, line, word.len());
        }
        self.refuse_if_waiting()?;
        let (players, place) = (&scenario.names.players, line.place(0..word.len()));
        let is_known = statement_words().any(|known| known.eq_ignore_ascii_case(word))
            || players.all(word, &place).is_ok();
        if is_known || !word.chars().all(char::is_alphabetic) {
            return Err(problems.into());
        }
        let known = Word::words().chain(statement_words().map(|word| -> &str { word }));
        Err(Problem::unknown(&place, "command or player", word, known.chain(players.defined()))
            .into())
    }

    fn refuse_if_waiting(&self) -> Result<(), Problem> {
        self.waiting.as_ref().map_or(Ok(()), |waiting| {
            let most = waiting.question.answers.len();
            Err(Problem::new("a question is waiting for its answer")
                .fix(format!("type a number from 1 to {most}, or `undo`")))
        })
    }

    /// Records an answer, and plays the statements that needed it. One that is refused is not kept.
    fn go_on_with(&mut self, answer: &Line) -> Result<String, Halt> {
        let answer = self.session.game.scenario().parse_script(&answer.whole())?;
        let Some(waiting) = self.waiting.take() else { return Ok(String::new()) };
        let mut trial = self.session.game.copy();
        let mut statements = answer.iter().chain(&waiting.statements[..1]);
        if let Err(failure) = statements.try_for_each(|it| orders::play(&mut trial, it))
            && let Fault::WrongAnswer(problem) = failure.fault
        {
            self.waiting = Some(waiting);
            return Err(problem.into());
        }
        self.play(&answer, None)?;
        self.play(&waiting.statements, Some(&waiting.told))
    }

    /// Returns the story. A statement that fails leaves the game as it found it.
    ///
    /// Questions need answers unless `told_before` is `None`. It has the lines that need not be told again.
    fn play(
        &mut self,
        statements: &[Statement],
        told_before: Option<&[String]>,
    ) -> Result<String, Halt> {
        self.session.admit(statements)?;
        let (mut told, mut lines, entries) = (String::new(), 0, self.session.record().len());
        let mut known = told_before.unwrap_or_default();
        for (at, statement) in statements.iter().enumerate() {
            let (story_before, mut story) = (self.story.clone(), Vec::new());
            self.session.game.listen(lines < LONGEST_STORY);
            let mut attend = |game: &mut Game| {
                self.story.tell(game, |line| {
                    story.extend((lines < LONGEST_STORY).then(|| line + "\n"));
                    lines += 1;
                });
                game.listen(lines < LONGEST_STORY);
                ControlFlow::Continue(())
            };
            let played = match told_before {
                Some(_) => self.session.play_asking(statement, &mut attend),
                None => self.session.play(statement, Strictness::Strict, &mut attend),
            };
            let _ = attend(&mut self.session.game);
            let repeated =
                story.iter().zip(std::mem::take(&mut known)).take_while(|it| it.0 == it.1);
            told += &story[repeated.count()..].concat();
            self.is_saved &= self.session.record().len() == entries;
            let Err(failure) = played else { continue };
            if self.session.recover_from(&failure).map_err(Halt::Fatal)? {
                self.story = Story::new(self.session.period());
            }
            if let (Fault::Unanswered(question), true) = (&failure.fault, self.can_ask) {
                let (question, statements) = (question.clone(), statements[at..].to_vec());
                self.story = story_before;
                let waiting = self.waiting.insert(Waiting { question, statements, told: story });
                return Ok(told + &waiting.prompt(self.session.game.scenario()));
            }
            let mut problem = explain(self.session.game.scenario(), &failure);
            if let (Fault::Misfit { .. }, Some(fix)) = (&failure.fault, &mut problem.fix) {
                *fix = format!("`undo` the forced roll, and {fix}");
            }
            return Err(problem.into());
        }
        if lines >= LONGEST_STORY {
            self.story = Story::new(self.session.period());
            let shown = counted(LONGEST_STORY as u64, "line");
            told +=
                &format!("The story is cut off after {shown}. `report` tells any period whole.\n");
        }
        Ok(told)
    }

    /// The arguments of the command start at `from` in the line.
    fn answer(&mut self, command: Word, line: &Line, from: usize) -> Result<String, Halt> {
        if command == Word::Orders {
            self.refuse_if_waiting()?;
        }
        let whole = line.place(from..line.text().len()).trimmed();
        let place = whole.split('#').remove(0);
        // In the name of a file, only a `#` after a space opens a comment.
        let rest = whole.text().split(" #").next().filter(|_| !place.text().is_empty());
        let rest = rest.unwrap_or_default();
        let (scenario, session) = (Arc::clone(self.session.game.scenario()), &mut self.session);
        Ok(match command {
            Word::Help => include_str!("help.txt").to_owned(),
            Word::Undo | Word::Reveal | Word::Quit if !rest.is_empty() => {
                let cause = format!("`{}` takes nothing after it", command.word());
                return Err(Problem::at(&place, cause).fix("remove this").into());
            }
            Word::Quit => {
                self.has_quit = true;
                String::new()
            }
            Word::Undo => self.undo()?,
            Word::Reveal => self.reveal()?,
            Word::Players => {
                let players = scenario.parse_players(&place)?;
                session.game.read(|house| match players.is_empty() {
                    true => {
                        text::table(&players_table(house, TABLE_PLAYERS, Viewer::Referee))
                            + &sconce_report::lookup::game_state(house, Viewer::Referee)
                    }
                    false => text::table(&fields_table(house, &players)),
                })
            }
            Word::Rules => session.game.read(|house| lookup::rules(house, &place))?,
            Word::Room => session.game.read(|house| lookup::room(house, &place))?,
            Word::Prices => session.game.read(|house| lookup::prices(house, &place))?,
            Word::Actions => session.game.read(|house| lookup::actions(house, &place))?,
            Word::What => what_if::tell(session, self.host, &place)?,
            Word::Try | Word::Orders if rest.is_empty() => {
                let problem = Problem::at(&place, format!("`{}` takes a file", command.word()));
                return Err(problem
                    .fix(format!("name one, like `{} mail.txt`", command.word()))
                    .into());
            }
            Word::Orders => {
                let actions = orders::read(session, self.host, Path::new(lookup::unquoted(rest)))?;
                self.play(&actions, Some(&[]))?
                    + &format!("Played {}.\n", counted(actions.len() as u64, "order"))
            }
            Word::Try => orders::try_file(session, self.host, Path::new(lookup::unquoted(rest)))?,
            Word::Odds => session.game.read(|house| odds::tell(&scenario, house, &place))?,
            Word::Report => {
                let (viewer, rest) = lookup::viewer(&scenario, rest, &place)?;
                let (first, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                let (period, file) =
                    first.parse().map_or((None, rest), |period| (Some(period), after));
                let text = bulletin::write(session, (viewer, period), &place)?;
                self.print_or_write(text, file)?
            }
            Word::Export => {
                let (text, warnings) = export::write(session)?;
                let told = self.print_or_write(text, rest)?;
                self.unspoken.extend(
                    warnings.into_iter().map(|it| Speech::Warning(format!("warning: {it}"))),
                );
                told
            }
            Word::Save if rest.is_empty() => {
                self.is_saved = false;
                format!("Saved in `{}`.\n", printable(&self.path.to_string_lossy()))
            }
            Word::Save => {
                let path = self.new_file(rest)?;
                self.host.write_save(&mut self.session, &path)?;
                format!("Saved in `{}`.\n", printable(&path.to_string_lossy()))
            }
        })
    }

    fn undo(&mut self) -> Result<String, Problems> {
        if let Some(Waiting { statements, .. }) = self.waiting.take() {
            self.story = Story::new(self.session.period());
            return Ok(format!("  `{}` is not played.\n", printable(&statements[0].text)));
        }
        let undone =
            self.session.undo()?.ok_or_else(|| Problem::new("there is nothing to undo"))?;
        self.is_saved = false;
        Ok(self.story.take_back(&undone, &mut self.session.game) + "\n")
    }

    fn reveal(&mut self) -> Result<String, Problem> {
        let Seal { secret, hash } = self.session.seal().ok_or_else(|| {
            Problem::new("this game's dice are not sealed")
                .fix("a game is sealed if it begins without a seed")
        })?;
        self.is_saved &= !self.session.note_reveal();
        Ok(format!(
            "The secret is {secret}.\nPublish the save. Anyone can then check it:\n  \
            sconce replay {} --hash {hash}\n",
            printable(&self.path.file_name().unwrap_or_default().to_string_lossy())
        ))
    }

    /// Returns what to say.
    fn print_or_write(&mut self, text: String, file: &str) -> Result<String, Halt> {
        if file.is_empty() {
            return Ok(text);
        }
        let path = self.new_file(file)?;
        self.host.files.write(&path, Access::Usual, text.as_bytes())?;
        Ok(format!("Wrote `{}`.\n", printable(&path.to_string_lossy())))
    }

    /// The path of a file to write. It will show rolls, so the game is saved first.
    fn new_file(&mut self, name: &str) -> Result<PathBuf, Halt> {
        self.save().map_err(|problem| Halt::Fatal(problem.into()))?;
        let path = Path::new(lookup::unquoted(name));
        if self.host.files.length(path).is_some() {
            let cause = format!("`{}` exists already", path.display());
            return Err(Problem::new(cause)
                .fix("name a new file, or remove that one first")
                .into());
        }
        Ok(path.to_owned())
    }

    fn save(&mut self) -> Result<(), Problem> {
        if !self.is_saved {
            self.host.refuse_changed(&self.session, &self.path)?;
            self.session.stored_as = Some(self.host.write_save(&mut self.session, &self.path)?);
            self.is_saved = true;
        }
        Ok(())
    }

    fn say(&mut self, text: String) {
        self.unspoken_bytes += text.len();
        self.unspoken.push(Speech::Text(text));
    }

    fn remark(&mut self, remark: impl Into<String>) {
        self.unspoken.push(Speech::Remark(remark.into()));
    }
}
