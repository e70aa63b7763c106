//! A scenario in which programs play some of the players, a period at a time.

mod catalogue;
mod features;
mod turns;

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use sconce_report::explain;
use sconce_rules::luck::Seed;
use sconce_rules::{Death, Keyword, PlayerId, limits};
use sconce_scenario::{Command, Field, Formula, Mark, Order, Place, Problem, Source, Statement};
use sconce_world::{Failure, Game, GameView, Reading, Strictness};
use serde_json::Value;

use super::game::{find_player, state_of};
use super::scenario::Scenario;
use crate::{Error, ErrorKind};
use catalogue::{Catalogue, Meanings};
pub use turns::TurnEnvironment;

type Checked = sconce_scenario::Scenario;

/// A game for learning agents. A step is a period, and the other players keep their policies.
///
/// The scenario's script is played alongside: each of its statements when its period comes. Agents
/// and actions are numbered by their places in the lists of them.
///
/// ```
/// let scenario = sconce::Scenario::parse("players = { Alice = {}, Bob = {} }")?;
/// let mut env = sconce::Environment::new(&scenario, &["Alice"], "health - Bob.health", 40)?;
/// let attack = env.actions().iter().position(|action| action == "attack Bob").unwrap();
///
/// env.reset(7, 1)?;
/// assert!(env.legal_actions(0).contains(&attack));
/// let mut outcome = env.step(&[&[attack]])?.remove(0);
/// let mut lead = outcome.reward;
/// while !env.is_over() {
///     outcome = env.step(&[&[]])?.remove(0);
///     lead += outcome.reward;
/// }
/// assert_eq!(lead < 0.0, outcome.is_terminated);
/// # Ok::<(), sconce::Error>(())
/// ```
pub struct Environment {
    /// With no policy for any agent.
    scenario: Arc<Checked>,
    players: Vec<PlayerId>,
    agents: Vec<String>,
    periods: u32,
    catalogue: Catalogue,
    reward: String,
    features: Vec<String>,
    /// One for the start, and one for each statement of the script that changes the scenario.
    readings: Vec<Readings>,
    episode: Episode,
}

/// The actions and the expressions, under one set of rules and players.
struct Readings {
    meanings: Meanings,
    reward: Option<Formula>,
    features: Vec<Option<Formula>>,
}

struct Episode {
    game: Game,
    seed: u64,
    trial: u64,
    steps: u32,
    /// The next statement of the script, and how many periods it has ended so far.
    line: usize,
    periods_of_line: u32,
    /// How many statements have changed the scenario.
    changes: usize,
    /// For each agent, the last value of the reward's expression, and whether their game is over.
    scores: Vec<f64>,
    is_out: Vec<bool>,
}

/// What a step has brought one agent.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The change in the reward's expression.
    pub reward: f64,
    /// Whether the game has ended, or the agent has left it or is dead with no respawning.
    pub is_terminated: bool,
    /// Whether the periods have run out.
    pub is_truncated: bool,
    /// Why the first of the agent's actions to be refused was, like `no-exit`.
    pub refusal: Option<&'static str>,
}

/// Setting up.
impl Environment {
    /// An episode lasts at most `periods`. A group's name among the `agents` stands for its members.
    /// It begins as after `reset` with the file's seed, or 0, and trial 1.
    pub fn new(
        scenario: &Scenario,
        agents: &[impl AsRef<str>],
        reward: &str,
        periods: u32,
    ) -> Result<Self, Error> {
        if !(1..limits::PERIODS).contains(&periods) {
            let problem = Problem::new(format!("an episode cannot last {periods} periods"));
            return Err(problem.fix(format!("give from 1 to {}", limits::PERIODS - 1)).into());
        }
        Game::check_memory(&scenario.checked)?;
        let (stages, mut checked) = (stages(&scenario.checked), Checked::clone(&scenario.checked));
        let opening = checked.script.iter().take_while(|it| it.most_periods() == 0);
        let first = &stages[opening.filter(|it| it.command.changes_scenario()).count()];
        let players = find_agents(first, agents)?;
        players.iter().for_each(|&player| checked.drop_policy(player));
        let mut catalogue = Catalogue::new();
        stages.iter().try_for_each(|stage| catalogue.add(stage))?;
        let (checked, seed) = (Arc::new(checked), scenario.seed().unwrap_or(0));
        let environment = Self {
            agents: players.iter().map(|&player| first.names.player(player).into()).collect(),
            episode: Episode::of(
                Game::packed(Arc::clone(&checked), Seed::Open(seed), 1..2),
                seed,
                1,
            ),
            scenario: checked,
            players,
            periods,
            catalogue,
            reward: reward.to_owned(),
            features: Vec::new(),
            readings: Vec::new(),
        };
        let mut usual = Vec::new();
        for feature in stages.iter().flat_map(|stage| features::usual(stage)) {
            usual.extend((!usual.contains(&feature)).then_some(feature));
        }
        environment.observing(&usual)
    }

    /// The same, with these expressions for what an agent observes. It begins the episode anew.
    pub fn observing(mut self, features: &[impl AsRef<str>]) -> Result<Self, Error> {
        self.features = features.iter().map(|text| text.as_ref().to_owned()).collect();
        let stages = stages(&self.scenario);
        // Each need only be readable at some time.
        let check = |read: fn(&Checked, &str) -> Result<Formula, Problem>, text: &str| {
            let reads = stages.iter().map(|stage| read(stage, text));
            reads.reduce(Result::or).expect("a game has a start").map(drop)
        };
        check(features::reward, &self.reward)?;
        self.features.iter().try_for_each(|text| check(features::observed, text))?;
        let readings = |stage: &Arc<Checked>| Readings {
            meanings: self.catalogue.meanings(stage),
            reward: features::reward(stage, &self.reward).ok(),
            features: self.features.iter().map(|it| features::observed(stage, it).ok()).collect(),
        };
        self.readings = stages.iter().map(readings).collect();
        self.reset(self.episode.seed, self.episode.trial)?;
        Ok(self)
    }

    /// Begins an episode, on the luck that `sim` has in that trial. Trials count from 1.
    pub fn reset(&mut self, seed: u64, trial: u64) -> Result<(), Error> {
        let trial = crate::api::Trials::try_from(trial)?.get();
        let game = Game::packed(Arc::clone(&self.scenario), Seed::Open(seed), trial..trial + 1);
        self.episode = Episode::of(game, seed, trial);
        self.episode.follow_script(&self.scenario.script)?;
        let count = self.players.len();
        (self.episode.scores, self.episode.is_out) = (vec![0.0; count], vec![false; count]);
        self.judge(&mut vec![Outcome::default(); count]);
        // An agent who starts out dead is still owed a step that says so.
        self.episode.is_out.fill(false);
        Ok(())
    }
}

/// The scenario at the start, and after each statement of its script that changes it.
fn stages(scenario: &Arc<Checked>) -> Vec<Arc<Checked>> {
    let mut stages = vec![Arc::clone(scenario)];
    for statement in scenario.script.iter().filter(|it| it.command.changes_scenario()) {
        let mut next = Arc::clone(&stages[stages.len() - 1]);
        Checked::follow(&mut next, &statement.command);
        Arc::make_mut(&mut next).script = Vec::new();
        stages.push(next);
    }
    stages
}

fn find_agents(scenario: &Checked, names: &[impl AsRef<str>]) -> Result<Vec<PlayerId>, Problem> {
    let (mut players, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for name in names.iter().map(AsRef::as_ref) {
        let place = Place::whole(&Source::new("agents", name));
        for id in scenario.names.players.all(name, &place)? {
            let name = scenario.names.players.name(id);
            if !seen.insert(id) {
                return Err(Problem::at(&place, format!("`{name}` is named twice"))
                    .fix("name each agent once"));
            }
            players.push(find_player(scenario, &name)?);
        }
    }
    if players.is_empty() {
        return Err(Problem::new("there are no agents").fix("name at least one player"));
    }
    Ok(players)
}

/// Looking on.
impl Environment {
    /// The names of the agents, as the scenario spells them.
    pub fn agents(&self) -> &[String] {
        &self.agents
    }

    /// Every action, as a script writes it after the player's name. The first is `wait`.
    pub fn actions(&self) -> &[String] {
        &self.catalogue.texts
    }

    /// The expression behind each number of an observation.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// The actions that an agent may take now, `wait` among them.
    pub fn legal_actions(&mut self, agent: usize) -> Vec<usize> {
        let numbers = &self.readings[self.episode.changes].meanings.numbers;
        // Only actions with arguments can be too many to list, and agents do not take those.
        let (legal, _) = self.episode.game.read(|game| game.legal_actions(self.players[agent]));
        [0].into_iter()
            .chain(legal.iter().filter(|it| it.arguments.is_empty()).map(|it| numbers[&it.action]))
            .collect()
    }

    /// The value of each feature. One that has none is 0, as is one that reads what the agent does not see.
    pub fn observe(&mut self, agent: usize) -> Vec<f64> {
        let (features, player) =
            (&self.readings[self.episode.changes].features, self.players[agent]);
        let read = |game: &GameView<'_>, feature| value(game, player, feature).unwrap_or(0.0);
        self.episode.game.read(|game| features.iter().map(|feature| read(game, feature)).collect())
    }

    /// Whether every agent has been terminated or truncated.
    pub fn is_over(&self) -> bool {
        self.episode.is_out.iter().all(|&is_out| is_out)
    }

    /// The whole game, as `sconce run --json` prints it.
    pub fn state(&mut self) -> Value {
        state_of(&mut self.episode.game, Seed::Open(self.episode.seed), self.episode.trial)
    }
}

fn value(game: &GameView<'_>, player: PlayerId, formula: &Option<Formula>) -> Option<f64> {
    let formula = formula.as_ref().filter(|_| !game.scenario().history.left.contains(&player))?;
    Some(game.value_for(player, formula)).filter(|value| value.is_finite())
}

/// Playing.
impl Environment {
    /// Plays a period. Each agent in turn takes their list of actions, and then the policies act.
    /// The first turn goes round among the agents. An action that is refused does nothing, and nor
    /// do those of an agent whose episode is over.
    pub fn step(&mut self, actions: &[&[usize]]) -> Result<Vec<Outcome>, Error> {
        self.check(actions)?;
        let (episode, count) = (&mut self.episode, self.players.len());
        let meanings = &self.readings[episode.changes].meanings;
        let first = episode.seed.wrapping_add(episode.trial).wrapping_add(episode.steps.into());
        let first = (first % count as u64) as usize;
        let mut outcomes = vec![Outcome::default(); count];
        let turns = (first..count).chain(0..first).filter(|&agent| !episode.is_out[agent]);
        for agent in turns.collect::<Vec<_>>() {
            for &number in actions[agent].iter().filter(|&&number| number > 0) {
                let (player, Some(action)) = (self.players[agent], meanings.actions[number]) else {
                    outcomes[agent].refusal.get_or_insert("out-of-range");
                    continue;
                };
                let judged = episode.game.read(|game| game.judge(player, action));
                outcomes[agent].refusal =
                    outcomes[agent].refusal.or(judged.err().map(|it| it.refusal.word()));
                episode.play(Command::Order(
                    player,
                    Order::Act(action),
                    Mark::GoesThrough,
                    None,
                ))?;
            }
        }
        episode.play(Command::Next(1))?;
        (episode.steps, episode.periods_of_line) = (episode.steps + 1, episode.periods_of_line + 1);
        episode.follow_script(&self.scenario.script)?;
        self.judge(&mut outcomes);
        Ok(outcomes)
    }

    fn check(&self, actions: &[&[usize]]) -> Result<(), Problem> {
        let (agents, known) = (self.players.len(), self.catalogue.texts.len());
        if self.is_over() {
            return Err(Problem::new("the episode is over").fix("begin another with `reset`"));
        }
        if actions.len() != agents {
            return Err(Problem::new(format!("there are {agents} agents, not {}", actions.len()))
                .fix("give a list of actions for each, even an empty one"));
        }
        match actions.iter().copied().flatten().find(|&&number| number >= known) {
            Some(number) => Err(Problem::new(format!("there is no action {number}"))
                .fix(format!("give one from 0 to {}", known - 1))),
            None => Ok(()),
        }
    }

    /// Fills in the rewards, and tells whose episode is over.
    fn judge(&mut self, outcomes: &mut [Outcome]) {
        let Episode { game, scores, is_out, steps, changes, .. } = &mut self.episode;
        game.read(|game| {
            for (agent, (&player, outcome)) in self.players.iter().zip(outcomes).enumerate() {
                let score = value(game, player, &self.readings[*changes].reward);
                if let Some(score) = score.filter(|_| !is_out[agent]) {
                    outcome.reward = score - std::mem::replace(&mut scores[agent], score);
                }
                let is_dead = game.field(player, Field::Alive) == Reading::Flag(false);
                outcome.is_terminated = game.has_ended()
                    || game.scenario().history.left.contains(&player)
                    || is_dead && game.settings().death == Death::Permanent;
                outcome.is_truncated = *steps >= self.periods && !outcome.is_terminated;
                is_out[agent] |= outcome.is_terminated || outcome.is_truncated;
            }
        });
    }
}

impl Episode {
    fn of(game: Game, seed: u64, trial: u64) -> Self {
        let (scores, is_out) = Default::default();
        Self {
            game,
            seed,
            trial,
            steps: 0,
            line: 0,
            periods_of_line: 0,
            changes: 0,
            scores,
            is_out,
        }
    }

    /// Plays the script up to a statement that wants another period.
    fn follow_script(&mut self, script: &[Statement]) -> Result<(), Error> {
        while let Some(statement) = script.get(self.line) {
            let has_time = self.periods_of_line < statement.most_periods();
            match &statement.command {
                Command::Next(_) if has_time => break,
                Command::Until(until, _)
                    if has_time && self.game.read(|it| it.goes_on(until.as_ref())) =>
                {
                    break;
                }
                Command::Next(_) | Command::Until(..) => {}
                command => {
                    self.play_statement(statement)?;
                    self.changes += usize::from(command.changes_scenario());
                }
            }
            (self.line, self.periods_of_line) = (self.line + 1, 0);
        }
        Ok(())
    }

    fn play(&mut self, command: Command) -> Result<(), Error> {
        static STEP: LazyLock<Place> = LazyLock::new(|| Place::whole(&Source::new("step", "")));
        self.play_statement(&Statement { command, text: String::new(), place: STEP.clone() })
    }

    /// A game in which a rule has failed cannot go on.
    fn play_statement(&mut self, statement: &Statement) -> Result<(), Error> {
        let played =
            self.game.play(statement, Strictness::Lenient, &mut |_| ControlFlow::Continue(()));
        played.map_err(|failure: Box<Failure>| {
            self.is_out.fill(true);
            Error::new(ErrorKind::Failed, explain(self.game.scenario(), &failure))
        })
    }
}
