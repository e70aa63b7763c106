//! A scenario in which programs play some of the players, a choice at a time.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use indexmap::IndexSet;
use sconce_rules::PlayerId;
use sconce_rules::luck::Seed;
use sconce_scenario::{Field, Problem};
use sconce_world::{Game, GameView, Offer, PASS, Reading, Strictness};

use super::{Checked, find_agents};
use crate::api::seat::{Next, seating};
use crate::library::sitting::{Moment, Sitting};
use crate::{Error, ErrorKind, Scenario};

/// Actions are learnt from random games, until they have had this many choices or there have been this many.
const EXPLORED: (usize, u64) = (50_000, 500);
/// Numbers are kept for half as many again, which only later games may show, and for this many at least.
const LEAST_SPARE: usize = 16;
const FIELDS: [Field; 5] = [Field::Alive, Field::Health, Field::Points, Field::Macks, Field::Level];

/// A game for learning agents who act one at a time. The other players keep their policies.
///
/// An agent is asked whenever they have more than one choice, and sees no secret of another's.
///
/// ```
/// let scenario = sconce::Scenario::parse(
///     "script = 'next 2' \n rules.actions = [] \n players.Ann = {} \n ordinances.Work.user.points = 3",
/// )?;
/// let mut env = sconce::TurnEnvironment::new(&scenario, &["Ann"])?;
/// let work = env.actions().position(|action| action == "perform Work").unwrap();
/// let start = env.goals()[0];
/// while env.agent().is_some() {
///     env.step(work)?;
/// }
/// assert_eq!(env.goals()[0] - start, 6.0);
/// # Ok::<(), sconce::Error>(())
/// ```
pub struct TurnEnvironment {
    scenario: Arc<Checked>,
    players: Vec<PlayerId>,
    agents: Vec<String>,
    actions: IndexSet<String>,
    most_actions: usize,
    features: Vec<String>,
    sitting: Sitting<Vec<Sight>>,
    moment: Moment<Vec<Sight>>,
}

/// One agent's numbers, and their goal.
type Sight = (Vec<f64>, f64);

fn numbers(game: &GameView<'_>, own: PlayerId, visit: &mut dyn FnMut(&dyn Fn() -> String, f64)) {
    let scenario = game.scenario();
    visit(&|| "period".to_owned(), game.period().into());
    for player in scenario.present_players() {
        let name = || scenario.names.player(player);
        visit(&|| format!("self == {}", name()), f64::from(player == own));
        for field in FIELDS {
            let value = match game.field(player, field) {
                Reading::Number(number) => number,
                reading => f64::from(reading == Reading::Flag(true)),
            };
            visit(&|| format!("{}.{}", name(), sconce_rules::Keyword::word(field)), value);
        }
    }
    game.numbers_seen(own, visit);
}

/// The actions that some games of random play offer, and the names of the numbers.
fn explore(scenario: &Arc<Checked>, player: PlayerId) -> (BTreeSet<String>, Vec<String>) {
    let (known, mut features) = (Arc::new(Mutex::new((BTreeSet::new(), 0))), Vec::new());
    for trial in (1..=EXPLORED.1).take_while(|_| known.lock().is_ok_and(|it| it.1 < EXPLORED.0)) {
        let known = Arc::clone(&known);
        let chooser = move |_: &GameView<'_>, Offer { choices, .. }| {
            let (count, (actions, asked)) = (choices.len(), &mut *known.lock().ok()?);
            actions.extend(choices);
            *asked += 1;
            let lot = (*asked as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
            (*asked <= EXPLORED.0).then_some(lot as usize % count)
        };
        let mut game =
            Game::seated(Arc::clone(scenario), (Seed::Open(0), trial), false, Box::new(chooser));
        if trial == 1 {
            game.read(|game| numbers(game, player, &mut |name, _| features.push(name())));
        }
        // A rule that fails here will say so in an episode.
        let mut goes_on = |_: &mut Game| std::ops::ControlFlow::Continue(());
        let _ = scenario
            .script
            .iter()
            .try_for_each(|it| game.play(it, Strictness::Lenient, &mut goes_on));
    }
    (known.lock().map(|it| it.0.clone()).unwrap_or_default(), features)
}

fn sit(
    scenario: &Arc<Checked>,
    players: &[PlayerId],
    luck: (u64, u64),
) -> Result<Sitting<Vec<Sight>>, Problem> {
    let players = players.to_vec();
    Sitting::begin(Arc::clone(scenario), luck, false, move |game, _| {
        let sight = |&player: &PlayerId| {
            let mut seen = Vec::new();
            numbers(game, player, &mut |_, value| seen.push(value));
            (seen, game.goal(player))
        };
        players.iter().map(sight).collect()
    })
}

impl TurnEnvironment {
    /// With no `agents`, every player is one. It begins as after `reset` with the file's seed, or 0, and trial 1.
    pub fn new(scenario: &Scenario, agents: &[impl AsRef<str>]) -> Result<Self, Error> {
        let checked = &scenario.checked;
        if let Some(statement) = checked.script.iter().find(|it| it.command.changes_scenario()) {
            let problem = Problem::at(
                &statement.place,
                "an observation cannot follow a change of the rules or the players",
            );
            return Err(problem
                .fix("remove this line, or use the environment that plays a period at a step")
                .into());
        }
        let everyone = Vec::from_iter(checked.names.players.defined());
        let players = if agents.is_empty() {
            find_agents(checked, &everyone)
        } else {
            find_agents(checked, agents)
        }?;
        // Those who search would only slow the exploring down, and any player's actions may come to an agent.
        let all = Vec::from_iter(checked.present_players());
        let (found, features) = explore(&Arc::new(seating(checked, &all)?), players[0]);
        let actions: IndexSet<_> = [PASS.to_owned()].into_iter().chain(found).collect();
        let seated = Arc::new(seating(checked, &players)?);
        let sitting = sit(&seated, &players, (scenario.seed().unwrap_or(0), 1))?;
        let mut environment = Self {
            agents: players.iter().map(|&it| checked.names.player(it).into()).collect(),
            most_actions: actions.len() + (actions.len() / 2).max(LEAST_SPARE),
            moment: sitting.play(None)?,
            scenario: seated,
            players,
            actions,
            features,
            sitting,
        };
        environment.take_stock()?;
        Ok(environment)
    }

    /// Begins an episode, on the luck that `sim` has in that trial. Trials count from 1.
    pub fn reset(&mut self, seed: u64, trial: u64) -> Result<(), Error> {
        let trial = crate::api::Trials::try_from(trial)?.get();
        self.sitting = sit(&self.scenario, &self.players, (seed, trial))?;
        self.moment = self.sitting.play(None)?;
        self.take_stock()
    }

    /// Takes an action for the [`agent`](Self::agent), and plays on to the next choice of any agent.
    pub fn step(&mut self, action: usize) -> Result<(), Error> {
        let Some(choice) = self.legal_actions().iter().position(|&it| it == action) else {
            let problem = Problem::new(format!("action {action} is not legal now"));
            return Err(problem
                .fix("take one that the mask allows, or `reset` a game that is over")
                .into());
        };
        self.moment = self.sitting.play(Some(choice))?;
        self.take_stock()
    }

    fn take_stock(&mut self) -> Result<(), Error> {
        match &self.moment.next {
            Next::Choice(offer) => self.actions.extend(offer.choices.iter().cloned()),
            Next::Failure(problem) => return Err(Error::new(ErrorKind::Failed, problem.clone())),
            Next::End { .. } => {}
        }
        if self.actions.len() > self.most_actions {
            let problem = Problem::past_limit("different actions in this game", self.most_actions);
            return Err(problem
                .fix("split an action with many arguments into several questions")
                .into());
        }
        Ok(())
    }

    /// The names of the agents, as the scenario spells them.
    pub fn agents(&self) -> &[String] {
        &self.agents
    }

    /// The actions that are known so far, by their numbers. The first is `pass`.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().map(String::as_str)
    }

    /// How many numbers there are for actions, with those that are kept for any not yet seen.
    pub fn most_actions(&self) -> usize {
        self.most_actions
    }

    /// What each number of an observation is.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// Whose choice it is, unless the game is over.
    pub fn agent(&self) -> Option<usize> {
        let Next::Choice(offer) = &self.moment.next else { return None };
        self.players.iter().position(|&it| it == offer.player)
    }

    /// What that agent may do.
    pub fn legal_actions(&self) -> Vec<usize> {
        let Next::Choice(offer) = &self.moment.next else { return Vec::new() };
        offer.choices.iter().filter_map(|it| self.actions.get_index_of(it)).collect()
    }

    /// The value of each feature, as far as an agent sees it.
    pub fn observe(&self, agent: usize) -> &[f64] {
        &self.moment.seen[agent].0
    }

    /// Each agent's goal as the game now stands. Before its end, that may give a secret away.
    pub fn goals(&self) -> Vec<f64> {
        self.moment.seen.iter().map(|it| it.1).collect()
    }

    /// Whether a bound of the script has cut the game short.
    pub fn is_truncated(&self) -> bool {
        matches!(self.moment.next, Next::End { is_finished: false })
    }
}
