use std::ops::ControlFlow;
use std::sync::Arc;

use sconce_report::explain;
use sconce_rules::PlayerId;
use sconce_rules::luck::Seed;
use sconce_scenario::{Place, Source, Statement};
use sconce_world::Strictness;

use super::player::Player;
use super::scenario::Scenario;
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
    /// The scenario as it was given, for its script.
    start: Arc<sconce_scenario::Scenario>,
}

impl Game {
    /// The game as it stands before its script, in the actions of period 1.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        let (draft, scenario) = (scenario.draft.clone(), Arc::clone(&scenario.checked));
        Self {
            session: Session::new(draft, Arc::clone(&scenario), Seed::Open(seed), 1),
            start: scenario,
        }
    }

    /// Plays the scenario's own script.
    pub fn play_script(&mut self) -> Result<(), Error> {
        self.perform(&Arc::clone(&self.start).script, None)
    }

    /// Plays statements, one to a line. One that fails changes nothing, and ends the play.
    pub fn play(&mut self, statements: &str) -> Result<(), Error> {
        self.perform(&self.parse(statements)?, None)
    }

    /// Plays statements as [`Game::play`] does, and returns their story.
    pub fn tell(&mut self, statements: &str) -> Result<String, Error> {
        let mut story = String::new();
        self.perform(&self.parse(statements)?, Some(&mut story))?;
        Ok(story)
    }

    /// The present period, counted from 1.
    pub fn period(&mut self) -> u32 {
        self.session.period()
    }

    /// The player of that name, in any letter case. A member of a group is `Guards[7]`.
    pub fn player(&mut self, name: &str) -> Result<Player, Error> {
        let place = Place::whole(&Source::new("name", name));
        let id = self.session.game.scenario().names.players.one(name, &place)?;
        Ok(self.read(PlayerId(id)))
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
        Ok(self.session.game.scenario().parse_script(&place)?)
    }

    fn perform(
        &mut self,
        statements: &[Statement],
        mut story: Option<&mut String>,
    ) -> Result<(), Error> {
        let mut telling = Story::new(self.period());
        for statement in statements {
            self.session.game.listen(story.is_some());
            let played = self
                .session
                .play(statement, Strictness::Strict, &mut |_| ControlFlow::Continue(()));
            let mut told = String::new();
            telling.tell(&mut self.session.game, |line| told += &(line + "\n"));
            if let Err(failure) = played {
                self.session.recover_from(&failure)?;
                return Err(Error::new(
                    ErrorKind::Failed,
                    explain(self.session.game.scenario(), &failure),
                ));
            }
            if let Some(story) = &mut story {
                story.push_str(&told);
            }
        }
        Ok(())
    }
}
