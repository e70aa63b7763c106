//! What is asked of the solver, and what it answers.

use std::collections::BTreeSet;
use std::sync::Arc;

use sconce_rules::{PlayerId, Refusal, grouped};
use sconce_scenario::{
    Action, Draft, Expression, Formula, Operator, Place, Problem, Problems, Scenario, Source,
    Sweep, Type,
};
use sconce_world::TooMany;

use super::advice::{Hint, advise, visits};
use super::best::{MOST_ROUNDS, best};
use super::chain::expected;
use super::facts::facts;
use super::graph::{Graph, Strategy};
use super::odds::{NEGLIGIBLE, Odds};
use crate::cells::{add_warnings, interrupted, refuse_varied_seed};
use crate::refused::should_work;
use crate::{Control, Direction, Objective, RefusedLine, Subject};

/// A game with endless states is first tried as it stands once it has this many.
const FIRST_TRY: usize = 4_096;
/// Such a try gives up if the best play takes longer than this to find.
const FEW_ROUNDS: usize = 20;
/// A rule that runs away less often than this changes no digit.
const HARMLESS: f64 = 1e-12;

#[derive(Clone, Debug, Default)]
pub struct Question {
    /// Whose best play to find, and for what.
    pub best: Option<(String, Objective)>,
    pub most_states: Option<usize>,
}

pub struct Solution {
    pub title: Option<String>,
    pub sweep: Sweep,
    /// Each name, and whether it is true or false rather than a number.
    pub measures: Vec<(String, bool)>,
    pub cells: Vec<Solved>,
    /// What `check` says of the scenario in any of the cells.
    pub warnings: Vec<String>,
}

pub struct Solved {
    pub states: usize,
    /// The lines of the script that can be refused, each with whether it always is.
    pub refused: Vec<(RefusedLine, bool)>,
    /// With the best play, if that was asked for.
    pub odds: Odds,
    pub best: Option<BestPlay>,
}

pub struct BestPlay {
    /// The rules that the actions are of.
    pub scenario: Arc<Scenario>,
    pub player: String,
    /// The place of the objective among the measures.
    pub measure: usize,
    pub direction: Direction,
    pub as_written: Odds,
    /// Lines to try before those of the policy, and the objective with them.
    pub hints: Vec<Hint>,
    pub with_hints: f64,
    /// The facts that tell the decisions apart, and whether each is true or false.
    pub facts: Vec<(String, bool)>,
    /// Every choice that the best play can meet, the likeliest first.
    pub decisions: Vec<Decision>,
}

pub struct Decision {
    pub facts: Vec<f64>,
    /// `None` is to wait.
    pub action: Option<Action>,
    /// The objective from there on.
    pub value: f64,
}

/// Why a cell has no answer.
enum Halt {
    TooMany,
    Other(Problem),
}

impl From<TooMany> for Halt {
    fn from(_: TooMany) -> Self {
        Self::TooMany
    }
}

impl Solution {
    pub fn find(
        draft: &Draft,
        sweep: Sweep,
        question: &Question,
        control: &Control,
    ) -> Result<Self, Problems> {
        refuse_varied_seed(&sweep)?;
        let (mut measures, mut title, mut cells) = (Vec::new(), None, Vec::new());
        let mut warnings = Vec::new();
        for cell in 0..sweep.cells() {
            let (scenario, aim) = prepared(&draft.with(&sweep.settings(cell))?, question)?;
            let own: Vec<_> = scenario
                .measures
                .iter()
                .map(|it| (it.name.clone(), it.kind == Type::Flag))
                .collect();
            if own.is_empty() {
                let problem =
                    Problem::new("this scenario has no measures, so there is nothing to solve for");
                return Err(problem
                    .fix("add some under [measures], like wins = \"Ann.alive\"")
                    .into());
            }
            if cell > 0 && own != measures {
                let problem = Problem::new("the cells of this sweep have different measures");
                return Err(problem
                    .fix("keep each measure's name and type the same in all of them")
                    .into());
            }
            (measures, title) = (own, scenario.title.clone());
            add_warnings(&mut warnings, scenario.warnings_in_brief());
            let mut graph = Graph::new(
                Arc::new(scenario),
                aim.map(|aim| (aim.player, aim.measure)),
                question.most_states,
            );
            cells.push(solve(&mut graph, aim, control).map_err(|halt| match halt {
                Halt::TooMany => too_many(&graph),
                Halt::Other(problem) => problem,
            })?);
        }
        Ok(Self { title, sweep, measures, cells, warnings })
    }
}

impl Solved {
    /// A game as it is written, unless it is too large.
    pub(crate) fn of(scenario: Arc<Scenario>, control: &Control) -> Result<Option<Self>, Problem> {
        match solve(&mut Graph::new(scenario, None, None), None, control) {
            Ok(solved) => Ok(Some(solved)),
            Err(Halt::TooMany) => Ok(None),
            Err(Halt::Other(problem)) => Err(problem),
        }
    }
}

fn refused(graph: &Graph) -> Vec<(RefusedLine, bool)> {
    let orders = Vec::from_iter(graph.orders());
    let line = |outcomes: &[(usize, Option<Refusal>)]| {
        let statement = &graph.scenario.script[outcomes[0].0];
        let reasons: BTreeSet<_> = outcomes.iter().filter_map(|outcome| outcome.1).collect();
        let is_always = reasons.len() == outcomes.len();
        (should_work(statement) && !reasons.is_empty())
            .then(|| (RefusedLine::new(statement, reasons), is_always))
    };
    orders.chunk_by(|a, b| a.0 == b.0).filter_map(line).collect()
}

#[derive(Clone, Copy)]
struct Aim {
    player: PlayerId,
    measure: usize,
    direction: Direction,
}

impl Aim {
    /// How good it is to end in each state. One in which the objective has no value counts as the worst.
    fn merits(self, graph: &Graph) -> Vec<f64> {
        let merits =
            graph.states.iter().map(|state| self.direction.sign() * state.measures[self.measure]);
        let worst =
            merits.clone().filter(|merit| merit.is_finite()).reduce(f64::min).unwrap_or(0.0);
        merits.map(|merit| if merit.is_finite() { merit } else { worst }).collect()
    }

    /// Whether it is to finish soon, so that no state can turn out better than it is already.
    fn is_haste(self, scenario: &Scenario) -> bool {
        let is_length = |formula: &Formula| match &formula.expression {
            Expression::Binary(Operator::Add | Operator::Subtract, sides) => {
                matches!(**sides, [Expression::Period, Expression::Constant(_)])
            }
            other => *other == Expression::Period,
        };
        self.direction == Direction::Minimize
            && scenario.measures[self.measure].expressions.iter().flatten().all(is_length)
    }
}

fn prepared(draft: &Draft, question: &Question) -> Result<(Scenario, Option<Aim>), Problems> {
    let scenario = draft.check()?;
    let Some((name, objective)) = &question.best else { return Ok((scenario, None)) };
    let place = Place::whole(&Source::new("--best", name));
    let player = PlayerId(scenario.names.players.one(name, &place)?);
    let policy = scenario.cohort_of(player).policy.map(|policy| &scenario.policies[policy.index()]);
    if policy.is_none_or(|policy| policy.picks.is_empty()) {
        let problem =
            Problem::at(&place, format!("`{name}` has no policy with actions to choose from"));
        return Err(problem
            .fix("give them one that lists what they may do, like [\"wait\", \"stand-down\"]")
            .into());
    }
    let (subject, direction) = (Subject::find(&scenario, name, false)?, objective.direction);
    let (draft, measure) = subject.judged_by(draft, direction.flag(), &objective.measure)?;
    let scenario = draft.check()?;
    let measure =
        scenario.measures.iter().position(|it| it.name == measure).expect("it was found or added");
    Ok((scenario, Some(Aim { player, measure, direction })))
}

fn too_many(graph: &Graph) -> Problem {
    let limit = grouped(graph.most_states);
    let cause = match graph.states.len() > graph.most_states {
        true => format!("this game has too many states to solve: more than {limit}"),
        false => {
            format!("this game can go too many ways to solve within the limit of {limit} states")
        }
    };
    Problem::new(cause)
        .fix("use `sconce sim` to estimate it; or make it smaller, bound it with `at most`, or raise --max-states")
}

fn solve(graph: &mut Graph, aim: Option<Aim>, control: &Control) -> Result<Solved, Halt> {
    explore(graph, aim, control)?;
    let as_written = checked(graph, Odds::of(graph, &graph.as_written())?)?;
    let Some(aim) = aim else {
        return Ok(Solved {
            states: graph.states.len(),
            refused: refused(graph),
            odds: as_written,
            best: None,
        });
    };

    let best = best(graph, &aim.merits(graph), MOST_ROUNDS)?;
    let odds = checked(graph, Odds::of(graph, &best.strategy)?)?;
    if odds.measures[aim.measure].value.is_nan() {
        let cause = format!(
            "`{}` never has a value, so no play is best for it",
            graph.scenario.measures[aim.measure].name
        );
        return Err(Halt::Other(
            Problem::new(cause).fix("look for a division by zero, or a field of `none`"),
        ));
    }

    let deciding: Vec<_> =
        (0..graph.states.len()).filter(|&at| graph.states[at].options.len() > 1).collect();
    let moments: Vec<_> =
        deciding.iter().filter_map(|&at| graph.states[at].moment.as_deref()).collect();
    let facts = facts(&moments, aim.player);
    let (hints, hinted) = advise(graph, &best, &deciding, &facts);
    let visits = visits(graph, &best.strategy);
    let mut met: Vec<_> =
        deciding.iter().copied().enumerate().filter(|&(_, at)| visits[at] > 0.0).collect();
    met.sort_by(|a, b| visits[b.1].total_cmp(&visits[a.1]));
    let decision = |(place, at): (usize, usize)| {
        // Where the policy is already best, so is every pick that it might make.
        let options = &graph.states[at].options;
        let option = best.strategy[at]
            .or(options.iter().position(|pick| pick.as_written > 0.0))
            .unwrap_or(0);
        let facts = facts.iter().map(|fact| fact.values[place]).collect();
        Decision {
            facts,
            action: options[option].action,
            value: aim.direction.sign() * best.worth[at] + 0.0,
        }
    };
    let best = BestPlay {
        scenario: Arc::clone(moments.last().map_or(&graph.scenario, |moment| moment.scenario())),
        player: graph.scenario.names.player(aim.player).into(),
        measure: aim.measure,
        direction: aim.direction,
        as_written,
        hints,
        with_hints: Odds::of(graph, &hinted)?.measures[aim.measure].value,
        decisions: met.into_iter().map(decision).collect(),
        facts: facts.into_iter().map(|fact| (fact.text, fact.is_flag)).collect(),
    };
    Ok(Solved { states: graph.states.len(), refused: refused(graph), odds, best: Some(best) })
}

/// Grows the graph until it is whole, or until what is left cannot show in any result.
fn explore(graph: &mut Graph, aim: Option<Aim>, control: &Control) -> Result<(), Halt> {
    graph.find_start()?;
    let mut next_try = FIRST_TRY;
    while graph.states.len() <= graph.most_states {
        if graph.is_whole() {
            return Ok(());
        }
        if control.is_stopped() {
            return Err(Halt::Other(interrupted()));
        }
        if graph.states.len() >= next_try {
            if weight_of_the_unexplored(graph, aim)? < NEGLIGIBLE {
                return Ok(());
            }
            next_try = 2 * graph.states.len();
        }
        control.stand_at(graph.states.len() as u64, graph.most_states as u64);
        graph.grow()?;
    }
    Err(Halt::TooMany)
}

/// The highest chance of reaching a state that is unexplored, weighted by the size of its measures.
fn weight_of_the_unexplored(graph: &Graph, aim: Option<Aim>) -> Result<f64, TooMany> {
    let weight = |state: &super::graph::State| {
        let size = state
            .measures
            .iter()
            .filter(|value| value.is_finite())
            .fold(1.0, |most, value| value.abs().max(most));
        size * f64::from(state.is_unexplored())
    };
    let weights: Vec<_> = graph.states.iter().map(weight).collect();
    let weight_under = |strategy: &Strategy| {
        let weights = graph.chain(strategy).in_the_end(|state| vec![weights[state]])?;
        Ok(expected(&graph.start, |state| weights[state][0]))
    };
    let weight = weight_under(&graph.as_written())?;
    let Some(aim) = aim.filter(|_| weight < NEGLIGIBLE) else { return Ok(weight) };
    // In haste only the best play matters. Otherwise any play might find something out there.
    let merits = if aim.is_haste(&graph.scenario) { aim.merits(graph) } else { weights.clone() };
    best(graph, &merits, FEW_ROUNDS).map_or(Ok(1.0), |best| weight_under(&best.strategy))
}

fn checked(graph: &Graph, odds: Odds) -> Result<Odds, Halt> {
    let failure = graph.states.iter().find_map(|state| state.moment.as_ref()?.failure());
    match failure.filter(|_| odds.fails > HARMLESS) {
        Some(problem) => Err(Halt::Other(problem.clone())),
        None => Ok(odds),
    }
}
