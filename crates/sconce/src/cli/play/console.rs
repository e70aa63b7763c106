//! What each line does.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use crate::disk;
use crate::session::Entry;
use crate::session::Session;
use sconce_report::Seal;
use sconce_report::figures::counted;
use sconce_report::{Narrator, explain, fields_table, players_table, text};
use sconce_rules::luck::Seed;
use sconce_rules::{Keyword, keywords};
use sconce_scenario::{
    Command, Problem, Problems, Scenario, Statement, printable, statement_words,
};
use sconce_world::{Fault, Game, Strictness};

use super::input::Line;
use super::{bulletin, export, odds};
use crate::cli::{Error, Host};

/// The story of one line is held until the game is saved, and no more of it than this.
const LONGEST_STORY: usize = 10_000;
const TABLE_PLAYERS: usize = 200;

keywords! {
    /// The first word of a line that is not a statement.
    pub(super) enum Request {
        Help = "help",
        Players = "players",
        Odds = "odds",
        Undo = "undo",
        Report = "report",
        Export = "export",
        Save = "save",
        Reveal = "reveal",
        Quit = "quit",
    }
}

impl Request {
    fn from_synonym(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "?" => Some(Self::Help),
            "table" | "status" => Some(Self::Players),
            "exit" => Some(Self::Quit),
            word => Self::from_word(word),
        }
    }
}

pub(super) enum Halt {
    /// The line changed nothing, and the console can go on.
    Rejected(Problems),
    Fatal(Error),
}

impl<P: Into<Problems>> From<P> for Halt {
    fn from(problems: P) -> Self {
        Self::Rejected(problems.into())
    }
}

fn fatal(error: impl Into<Error>) -> Halt {
    Halt::Fatal(error.into())
}

pub(super) struct Console<'a> {
    pub host: &'a mut Host,
    pub session: Session,
    pub has_quit: bool,
    scenario: &'a Scenario,
    narrator: Narrator<'a>,
    path: &'a Path,
    /// Standard output is kept for JSON.
    speaks_aside: bool,
}

impl<'a> Console<'a> {
    pub fn new(
        host: &'a mut Host,
        scenario: &'a Scenario,
        mut session: Session,
        path: &'a Path,
        speaks_aside: bool,
    ) -> Self {
        let narrator = Narrator::new(&scenario.names, session.game.read(|house| house.period()));
        Self { host, session, has_quit: false, scenario, narrator, path, speaks_aside }
    }

    pub fn period(&mut self) -> u32 {
        self.session.game.read(|house| house.period())
    }

    /// Plays the scenario's own script, saves, and greets the referee.
    pub fn begin(&mut self, script: &[Statement]) -> Result<(), Halt> {
        let verb = if self.session.record().is_empty() { "Beginning" } else { "Going on with" };
        let story = self.play(script)?;
        self.save()?;
        let title = self.scenario.title.as_deref().unwrap_or("a game");
        let (period, path) = (self.period(), self.path.display());
        self.host.remark(&format!(
            "{verb} \"{title}\", saved in `{path}`. It is period {period}. Type `help` for the statements."
        ));
        if let Seed::Open(seed) = self.session.seed() {
            self.host.remark(&format!("Seed {seed}."));
        }
        if let Some(Seal { hash, .. }) = self.session.seal() {
            self.say(&format!("The dice are sealed under the hash {hash}.\n"))?;
            self.host.remark("Publish the hash. Keep the save to yourself: it holds the secret.");
        }
        self.say(&story)
    }

    pub fn obey(&mut self, line: &Line) -> Result<(), Halt> {
        let text = line.text();
        let word = text.split(|c: char| c.is_whitespace() || c == '#').next().unwrap_or_default();
        // A statement comes first, since a player may be called Report.
        let problems = match self.scenario.parse_script(&line.place(0..text.len())) {
            Ok(statements) => return self.take(&statements),
            Err(problems) => problems,
        };
        if let Some(request) = Request::from_synonym(word) {
            let answer = self.answer(request, line, word.len())?;
            return self.say(&answer);
        }
        let (players, place) = (&self.scenario.names.players, line.place(0..word.len()));
        let is_known = statement_words().any(|known| known.eq_ignore_ascii_case(word))
            || players.all(word, &place).is_ok();
        if is_known || !word.chars().all(char::is_alphabetic) {
            return Err(problems.into());
        }
        let known = Request::words().chain(statement_words().map(|word| -> &str { word }));
        Err(Problem::unknown(&place, "command or player", word, known.chain(players.defined()))
            .into())
    }

    fn take(&mut self, statements: &[Statement]) -> Result<(), Halt> {
        let story = self.play(statements)?;
        match statements {
            [] => Ok(()),
            [Statement { command: Command::Expect(..), .. }] => self.say("  True.\n"),
            // No roll is shown until it is in the record on the disk.
            _ => self.save().and_then(|()| self.say(&story)),
        }
    }

    /// Returns the story. A statement that fails leaves the game as it found it.
    fn play(&mut self, statements: &[Statement]) -> Result<String, Halt> {
        let (mut story, mut lines) = (String::new(), 0);
        for statement in statements {
            self.session.game.listen(lines < LONGEST_STORY);
            let mut attend = |game: &mut Game| {
                for line in game.take_events().iter().flat_map(|event| self.narrator.tell(event)) {
                    story.extend((lines < LONGEST_STORY).then(|| line + "\n"));
                    lines += 1;
                }
                game.listen(lines < LONGEST_STORY);
                ControlFlow::Continue(())
            };
            let played = self.session.play(statement, Strictness::Strict, &mut attend);
            let _ = attend(&mut self.session.game);
            let Err(failure) = played else { continue };
            if self.session.recover_from(&failure).map_err(fatal)? {
                self.narrator = Narrator::new(&self.scenario.names, self.period());
            }
            let mut problem = explain(&self.scenario.names, &failure);
            if let (Fault::Misfit { .. }, Some(fix)) = (&failure.fault, &mut problem.fix) {
                *fix = format!("`undo` the forced roll, and {fix}");
            }
            return Err(problem.into());
        }
        if lines >= LONGEST_STORY {
            self.narrator = Narrator::new(&self.scenario.names, self.period());
            let shown = counted(LONGEST_STORY as u64, "line");
            story +=
                &format!("The story is cut off after {shown}. `report` tells any period whole.\n");
        }
        Ok(story)
    }

    /// The arguments of the request start at `from` in the line.
    fn answer(&mut self, request: Request, line: &Line, from: usize) -> Result<String, Halt> {
        let rest = line.text()[from..].trim_start();
        let place = line.place(line.text().len() - rest.len()..line.text().len());
        let rest = if rest.starts_with('#') { "" } else { rest.split(" #").next().unwrap_or(rest) };
        let (scenario, session) = (self.scenario, &mut self.session);
        Ok(match request {
            Request::Help => include_str!("help.txt").to_owned(),
            Request::Undo | Request::Reveal | Request::Quit if !rest.is_empty() => {
                let cause = format!("`{}` takes nothing after it", request.word());
                return Err(Problem::at(&place, cause).fix("remove this").into());
            }
            Request::Quit => {
                self.has_quit = true;
                String::new()
            }
            Request::Undo => self.undo()?,
            Request::Reveal => self.reveal()?,
            Request::Players => {
                let players = scenario.parse_players(&place)?;
                text::table(&session.game.read(|house| match players.is_empty() {
                    true => players_table(scenario, house, TABLE_PLAYERS),
                    false => fields_table(scenario, house, &players),
                }))
            }
            Request::Odds => session.game.read(|house| odds::tell(scenario, house, &place))?,
            Request::Report => {
                let (first, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                let (period, file) =
                    first.parse().map_or((None, rest), |period| (Some(period), after));
                print_or_write(bulletin::write(session, period, &place)?, file)?
            }
            Request::Export => {
                let (text, caveats) = export::write(session)?;
                caveats.iter().for_each(|caveat| self.host.remark(caveat));
                print_or_write(text, rest)?
            }
            Request::Save => {
                let path = if rest.is_empty() { self.path } else { new_file(rest)? };
                disk::save_session(session, path)?;
                format!("Saved in `{}`.\n", printable(&path.display().to_string()))
            }
        })
    }

    fn undo(&mut self) -> Result<String, Halt> {
        let undone =
            self.session.undo()?.ok_or_else(|| Problem::new("there is nothing to undo"))?;
        self.save()?;
        let period = self.period();
        Ok(self.narrator.take_back(&undone, period) + "\n")
    }

    fn reveal(&mut self) -> Result<String, Halt> {
        let Seal { secret, hash } = self.session.seal().ok_or_else(|| {
            Problem::new("this game's dice are not sealed").fix("begin a game with --sealed")
        })?;
        if !self.session.record().contains(&Entry::Reveal) {
            self.session.note_reveal();
            self.save()?;
        }
        Ok(format!(
            "The secret is {secret}.\nPublish the save. Anyone can then check it:\n  \
            sconce replay {} --hash {hash}\n",
            printable(&self.path.file_name().unwrap_or_default().display().to_string())
        ))
    }

    /// A console that cannot save must not go on.
    fn save(&mut self) -> Result<(), Halt> {
        disk::save_session(&mut self.session, self.path).map_err(fatal)
    }

    fn say(&mut self, text: &str) -> Result<(), Halt> {
        if self.speaks_aside {
            text.lines().for_each(|line| self.host.complain(&line));
            return Ok(());
        }
        self.host.out.write_all(text.as_bytes()).and_then(|()| self.host.out.flush()).map_err(fatal)
    }
}

fn new_file(name: &str) -> Result<&Path, Problem> {
    let path = Path::new(name.trim().trim_matches(['"', '\'']));
    if path.exists() {
        let cause = format!("`{}` exists already", path.display());
        return Err(Problem::new(cause).fix("name a new file, or remove that one first"));
    }
    Ok(path)
}

/// Returns what to print.
fn print_or_write(text: String, file: &str) -> Result<String, Problem> {
    if file.is_empty() {
        return Ok(text);
    }
    let path = new_file(file)?;
    disk::write(path, text.as_bytes())?;
    Ok(format!("Wrote `{}`.\n", printable(&path.display().to_string())))
}
