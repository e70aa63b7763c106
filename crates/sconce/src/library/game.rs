use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_report::{Report, RunReport, event_json, explain, lookup};
use sconce_rules::PlayerId;
use sconce_rules::luck::Seed;
use sconce_scenario::{Place, Problem, Source, Statement};
use sconce_world::{Event, Strictness};
use serde_json::Value;

use super::player::Player;
use super::scenario::Scenario;
use crate::native::Disk;
use crate::session::{Session, Story};
use crate::{Error, ErrorKind};

/// One game, played a statement at a time.
///
/// ```
/// let scenario = sconce::Scenario::parse("[players.Alice]\n[players.Bob]")?;
/// let mut game = sconce::Game::new(&scenario, 1);
///
/// game.play("dice Alice 3 4 5, Bob 1 2 3")?;
/// let story = game.tell("Alice attack Bob")?;
/// assert!(story.contains("Bob loses 8 Health"));
/// assert_eq!(game.player("Bob")?.health, 7.0);
/// assert_eq!(game.player("Bob")?.opponent.as_deref(), Some("Alice"));
///
/// // A refused action is an error, and changes nothing.
/// let before = game.state_hash();
/// assert!(game.play("Bob sleep").is_err());
/// assert_eq!(game.state_hash(), before);
///
/// game.play("next")?;
/// assert_eq!(game.period(), 2);
/// # Ok::<(), sconce::Error>(())
/// ```
pub struct Game {
    session: Session,
}

/// What is kept of the statements that are played.
enum Keeping<'a> {
    Nothing,
    Story(&'a mut String),
    Events(&'a mut Vec<Value>),
}

impl Game {
    /// The game as it stands before its script, in the actions of period 1.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        let (draft, scenario) = (scenario.draft.clone(), Arc::clone(&scenario.checked));
        Self { session: Session::new(draft, scenario, Seed::Open(seed), 1) }
    }

    /// Plays the scenario's own script.
    pub fn play_script(&mut self) -> Result<(), Error> {
        self.play_watched(None, None, &mut || true)
    }

    /// Plays statements, one to a line. One that fails changes nothing, and ends the play. It fails
    /// too if a rule asks a player who has no policy, unless an `answer` of theirs is waiting.
    pub fn play(&mut self, statements: &str) -> Result<(), Error> {
        self.play_watched(Some(statements), None, &mut || true)
    }

    /// Plays statements as [`Game::play`] does, and returns their story.
    pub fn tell(&mut self, statements: &str) -> Result<String, Error> {
        let mut story = String::new();
        self.perform(&self.parse(statements)?, true, Keeping::Story(&mut story), &mut || true)?;
        Ok(story)
    }

    /// Plays statements as [`Game::play`] does, and returns their events as `--events` writes them.
    pub fn events(&mut self, statements: &str) -> Result<Vec<Value>, Error> {
        let mut events = Vec::new();
        self.play_watched(Some(statements), Some(&mut events), &mut || true)?;
        Ok(events)
    }

    /// Plays statements, or else the script. After each period it asks whether it `goes_on`.
    #[doc(hidden)]
    pub fn play_watched(
        &mut self,
        statements: Option<&str>,
        events: Option<&mut Vec<Value>>,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<(), Error> {
        let keeping = events.map_or(Keeping::Nothing, Keeping::Events);
        let Some(statements) = statements else {
            let script = &Arc::clone(self.session.first_scenario()).script;
            self.perform(script, false, keeping, goes_on)?;
            // The events of `start` are not those of the next statement.
            self.session.game.take_events();
            return Ok(());
        };
        self.perform(&self.parse(statements)?, true, keeping, goes_on)
    }

    /// The statements by which a player can act now. `spend 1` stands for every spend, and of a
    /// range of more than a hundred amounts only the first 99 and the last are listed.
    ///
    /// ```
    /// let scenario = sconce::Scenario::parse("players = { Alice = {}, Bob = {} }")?;
    /// let mut game = sconce::Game::new(&scenario, 1);
    /// let legal = game.legal_actions("Alice")?;
    /// assert_eq!(legal, ["Alice attack Bob", "Alice sleep", "Alice spend 1"]);
    ///
    /// let mut twin = game.copy();
    /// assert_eq!(twin.events(&legal[0])?[0]["event"], "attack");
    /// assert_eq!(twin.state()["players"]["Bob"]["opponent"], "Alice");
    /// assert!(!game.player("Bob")?.in_combat);
    /// # Ok::<(), sconce::Error>(())
    /// ```
    pub fn legal_actions(&mut self, player: &str) -> Result<Vec<String>, Error> {
        let player = find_player(self.session.game.scenario(), player)?;
        Ok(self.session.game.read(|house| lookup::legal_statements(house, player))?)
    }

    /// The whole game, as `sconce run --json` prints it.
    pub fn state(&mut self) -> Value {
        let (seed, trial) = (self.session.seed(), self.session.trial());
        state_of(&mut self.session.game, seed, trial)
    }

    /// A game of its own, with the same state and the same dice to come.
    #[must_use]
    pub fn copy(&mut self) -> Self {
        Self { session: self.session.copy() }
    }

    /// The game as a save, which `sconce play` and `sconce replay` open too.
    pub fn to_bytes(&mut self) -> Vec<u8> {
        self.session.to_bytes()
    }

    /// Opens a save.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self { session: Session::from_bytes("the save", bytes)? })
    }

    /// The present period, counted from 1.
    pub fn period(&mut self) -> u32 {
        self.session.period()
    }

    /// The player whose turn it is, if `next turn` has stopped in one.
    pub fn turn(&mut self) -> Option<String> {
        self.session.game.read(|house| Some(house.scenario().names.player(house.turn()?).into()))
    }

    /// The player of that name, in any letter case. A member of a group is `Guards[7]`.
    pub fn player(&mut self, name: &str) -> Result<Player, Error> {
        let player = find_player(self.session.game.scenario(), name)?;
        Ok(self.read(player))
    }

    /// Every player, in the order of the file.
    pub fn players(&mut self) -> impl Iterator<Item = Player> {
        let present: Vec<_> = self.session.game.scenario().present_players().collect();
        present.into_iter().map(|player| self.read(player))
    }

    /// The `state_hash` of the command's JSON.
    pub fn state_hash(&mut self) -> String {
        self.session.game.read(|house| house.state_hash().to_string())
    }

    fn read(&mut self, player: PlayerId) -> Player {
        let scenario = Arc::clone(self.session.game.scenario());
        self.session.game.read(|house| Player::read(&scenario, house, player))
    }

    fn parse(&self, statements: &str) -> Result<Vec<Statement>, Error> {
        let place = Place::whole(&Source::new("statements", statements));
        Ok(self
            .session
            .game
            .scenario()
            .parse_script_with(&place, &mut self.session.adoptions(&Disk))?)
    }

    fn perform(
        &mut self,
        statements: &[Statement],
        needs_answers: bool,
        mut keeping: Keeping<'_>,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<(), Error> {
        self.session.admit(statements)?;
        let mut period = self.period();
        let mut story = Story::new(period);
        for statement in statements {
            self.session.game.listen(!matches!(keeping, Keeping::Nothing));
            let mut watch = |_: &mut sconce_world::Game| match goes_on() {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
            let played = match needs_answers {
                true => self.session.play_asking(statement, &mut watch),
                false => self.session.play(statement, Strictness::Strict, &mut watch),
            };
            let game = &mut self.session.game;
            if let Err(failure) = played {
                let problem = explain(game.scenario(), &failure);
                self.session.recover_from(&failure)?;
                return Err(Error::new(ErrorKind::Failed, problem));
            }
            match &mut keeping {
                Keeping::Nothing => {}
                Keeping::Story(told) => story.tell(game, |line| told.push_str(&(line + "\n"))),
                Keeping::Events(events) => {
                    for event in game.take_events() {
                        if let Event::PeriodOpened(opened) = event {
                            period = opened;
                        }
                        events.push(event_json(game.scenario(), period, &event));
                    }
                }
            }
        }
        Ok(())
    }
}

/// A player who is in the game, by a name without quotes.
pub(super) fn find_player(
    scenario: &sconce_scenario::Scenario,
    name: &str,
) -> Result<PlayerId, Problem> {
    let place = Place::whole(&Source::new("name", name));
    let player = PlayerId(scenario.names.players.one(name, &place)?);
    if scenario.history.left.contains(&player) {
        return Err(Problem::at(&place, format!("`{name}` has left the game"))
            .fix("name a player who is in it"));
    }
    Ok(player)
}

pub(super) fn state_of(game: &mut sconce_world::Game, seed: Seed, trial: u64) -> Value {
    let mut json = Vec::new();
    RunReport::of(game.copy(), seed, trial).json(&mut json).expect("memory can be written");
    serde_json::from_slice(&json).expect("a report is JSON")
}
