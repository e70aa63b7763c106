//! What is asked of the solver, and what it answers.

use std::collections::BTreeSet;
use std::sync::Arc;

use sconce_rules::{PlayerId, Refusal};
use sconce_scenario::{
    Draft, Place, Problem, Problems, Scenario, SeenBy, Setting, Source, Sweep, Type,
};
use sconce_world::{Posing, TooMany};
use serde::{Deserialize, Serialize};

use super::advice::{Hint, advise};
use super::chain::{Course, fill_values};
use super::graph::Graph;
use super::odds::{Exact, NEGLIGIBLE, Odds, Wanted};
use super::play::{Outcome, Play};
use super::search::{MOST_ROUNDS, best_play, equilibrium};
use super::secrets::unfold;
use super::stakes::{Aim, Stakes};
use super::stops::{Halt, Limit, Stops};
use crate::cells::{add_warnings, each_cell, refuse_varied_seed};
use crate::refused::should_work;
use crate::{Control, Direction, Objective, RefusedLine, Subject};

/// A try at a game that is not yet whole gives up if the best play takes longer than this to find.
const FEW_ROUNDS: usize = 20;
/// The usual tolerance where nothing is secret or simultaneous, and otherwise.
const TOLERANCES: [f64; 2] = [1e-9, 1e-4];
/// No lines are sought for a player with more decisions than this.
const MOST_ADVISED: usize = 50_000;
/// Beside the best play, the game as written may have so many stops, or as many as that has.
const MOST_STOPS_AS_WRITTEN: usize = 200_000;
/// A duel is sampled rather than solved if it has more.
const MOST_STOPS_OF_A_DUEL: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub best: Option<Best>,
    pub distributions: bool,
    pub most_states: Option<usize>,
}

impl Question {
    /// Whoever says how many states there may be is ready to wait for them.
    fn limit(&self) -> Limit {
        Limit { stops: self.most_states, is_patient: self.most_states.is_some() }
    }
}

/// Whose best play to find, and for what.
#[derive(Clone, Debug, Default)]
pub struct Best {
    /// One name, or two with a comma between them.
    pub players: String,
    /// What the first wants, in place of their goal.
    pub objective: Option<Objective>,
    /// Whether they choose among all legal actions, and not just their policy's lines.
    pub is_free: bool,
    pub tolerance: Option<f64>,
}

pub struct Solution {
    pub title: Option<String>,
    pub sweep: Sweep,
    /// Each name, and whether it is true or false rather than a number.
    pub measures: Vec<(String, bool)>,
    /// For each of those, what a report calls it instead.
    pub labels: Vec<Option<String>>,
    pub cells: Vec<Solved>,
    /// What `check` says of the scenario in any of the cells.
    pub warnings: Vec<String>,
    /// Whether the work was stopped. There are then only some first cells, and an equilibrium may be rough.
    pub is_partial: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Solved {
    pub states: usize,
    /// The lines of the script that can be refused, each with whether it always is.
    pub refused: Vec<(RefusedLine, bool)>,
    /// With the best play, if that was asked for.
    pub odds: Odds,
    pub best: Option<BestPlay>,
}

#[derive(Serialize, Deserialize)]
pub struct BestPlay {
    /// For one player, or for the two of an equilibrium.
    pub plays: Vec<Play>,
    /// The words of each pick.
    pub labels: Vec<String>,
    /// The place of the objective among the measures, unless it is the first player's goal.
    pub measure: Option<usize>,
    pub direction: Direction,
    /// Whether the objective is a goal that is the first player's share of the win.
    pub is_for_the_win: bool,
    /// The objective with this play, and what an unfinished game counts as in that.
    pub value: f64,
    pub unfinished: f64,
    /// The mean of what each player could gain by a best answer, and the most that was asked for.
    pub exploitability: f64,
    pub tolerance: f64,
    pub has_secrets: bool,
    /// The game as it is written, with its objective, unless that cannot be solved.
    pub as_written: Option<(Odds, f64)>,
    /// For a lone player: lines to try before those of the policy, and the objective with them.
    pub hints: Vec<Hint>,
    pub with_hints: Option<f64>,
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
        let (mut warnings, mut labels) = Default::default();
        let prepare = |cell| {
            let (mut scenario, aim) = prepared(&draft.with(&sweep.settings(cell))?, question)?;
            aim.iter().for_each(|aim| forget_the_order_of_lines(&mut scenario, aim));
            Ok::<_, Problems>((Arc::new(scenario), aim))
        };
        let solve = |(scenario, aim): (Arc<Scenario>, Option<Aim>)| {
            let wanted = Wanted { goal: None, distributions: question.distributions };
            let solved = match &aim {
                Some(aim) => solve_for(Arc::clone(&scenario), aim, question, control),
                None => as_written(Arc::clone(&scenario), wanted, question.limit(), control),
            };
            solved.map_err(|halt| Problems::from(refusal(halt, &scenario, question)))
        };
        // Threads share the states of one cell. A crew cannot, so it shares the cells.
        let mut shared = Vec::new().into_iter();
        for cell in 0..sweep.cells() {
            let (scenario, aim) = prepare(cell)?;
            let own: Vec<_> = scenario
                .measures
                .iter()
                .map(|it| (it.name.clone(), it.kind == Type::Flag))
                .collect();
            if own.is_empty() && aim.is_none() {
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
            labels = scenario.measures.iter().map(|it| it.label.clone()).collect();
            add_warnings(&mut warnings, scenario.warnings_in_brief());
            if cell == 0 && sweep.cells() > 1 && control.crew().is_some() {
                shared = each_cell(sweep.cells(), control, |it| solve(prepare(it)?))?.into_iter();
            }
            match shared.next().map_or_else(|| solve((scenario, aim)), Ok) {
                Err(_) if cell > 0 && control.is_stopped() => break,
                solved => cells.push(solved?),
            }
        }
        let is_partial = control.is_stopped();
        Ok(Self { title, sweep, measures, labels, cells, warnings, is_partial })
    }
}

fn refusal(halt: Halt, scenario: &Scenario, question: &Question) -> Problem {
    let (how, flag) = match halt {
        Halt::Other(problem) => return problem,
        Halt::TooLarge(how) => {
            (how, question.most_states.map_or("", |_| ", or raise --max-states"))
        }
        Halt::TooSlow => (
            "would take too long to solve, since its many states can each go many ways".to_owned(),
            "; or give --max-states to wait for it",
        ),
    };
    let mut piles = scenario.names.piles.defined().zip(&scenario.piles);
    let open = piles.find(|it| it.1.is_shuffled && it.1.seen_by == SeenBy::All);
    let hide = open.filter(|_| question.best.is_some()).map_or_else(String::new, |(name, _)| {
        format!(
            "; or, if the players are not to know the order of `{name}`, give it seen_by = \"none\""
        )
    });
    Problem::new(format!("this game {how}")).fix(format!(
        "use `sconce sim` to estimate it; or make it smaller, or bound it with `at most`{flag}{hide}"
    ))
}

impl Solved {
    /// A game as it is written, unless it is too large.
    pub(crate) fn of(scenario: Arc<Scenario>, control: &Control) -> Result<Option<Self>, Problem> {
        let limit = Limit { stops: Some(MOST_STOPS_OF_A_DUEL), is_patient: false };
        match as_written(scenario, Wanted::default(), limit, control) {
            Ok(solved) => Ok(Some(solved)),
            Err(Halt::TooLarge(_) | Halt::TooSlow) => Ok(None),
            Err(Halt::Other(problem)) => Err(problem),
        }
    }
}

fn refused(stops: &Stops) -> Vec<(RefusedLine, bool)> {
    let orders = Vec::from_iter(stops.chances.orders());
    let line = |outcomes: &[(usize, Option<Refusal>)]| {
        let statement = &stops.chances.scenario.script[outcomes[0].0];
        let reasons: BTreeSet<_> = outcomes.iter().filter_map(|outcome| outcome.1).collect();
        let is_always = reasons.len() == outcomes.len();
        (should_work(statement) && !reasons.is_empty())
            .then(|| (RefusedLine::new(statement, reasons), is_always))
    };
    orders.chunk_by(|a, b| a.0 == b.0).filter_map(line).collect()
}

fn prepared(draft: &Draft, question: &Question) -> Result<(Scenario, Option<Aim>), Problems> {
    let scenario = draft.check()?;
    let Some(best) = &question.best else { return Ok((scenario, None)) };
    let (place, all) =
        (Place::whole(&Source::new("--best", &best.players)), &scenario.names.players);
    let names = match all.one(&best.players, &place) {
        Ok(_) => vec![&*best.players],
        Err(_) => best.players.split(',').map(str::trim).collect(),
    };
    let players = names
        .iter()
        .map(|name| all.one(name, &place).map(PlayerId))
        .collect::<Result<Vec<_>, _>>()?;
    if players.len() > 2 || players.get(1) == players.first() {
        let cause = if players.len() > 2 {
            "an equilibrium can be found for two players, and no more"
        } else {
            "this names one player twice"
        };
        return Err(Problem::at(&place, cause)
            .fix("name one player or two, like --best Ann,Bob")
            .into());
    }
    let has_lines = |player| {
        scenario
            .cohort_of(player)
            .policy
            .is_some_and(|it| !scenario.policies[it.index()].picks.is_empty())
    };
    let players =
        players.into_iter().map(|player| (player, best.is_free || !has_lines(player))).collect();
    let Some(Objective { measure, direction }) = &best.objective else {
        return Ok((
            scenario,
            Some(Aim { players, measure: None, direction: Direction::Maximize }),
        ));
    };
    let (draft, measure) =
        Subject::find(&scenario, names[0], false)?.judged_by(draft, direction.flag(), measure)?;
    let scenario = draft.check()?;
    let measure =
        scenario.measures.iter().position(|it| it.name == measure).expect("it was found or added");
    Ok((scenario, Some(Aim { players, measure: Some(measure), direction: *direction })))
}

/// A solved player may take any of their lines, so it is no mistake that one above it always holds.
fn forget_the_order_of_lines(scenario: &mut Scenario, aim: &Aim) {
    let policies = aim.players.iter().filter_map(|it| scenario.cohort_of(it.0).policy);
    let lines = policies.flat_map(|policy| &scenario.policies[policy.index()].picks);
    let places = Vec::from_iter(lines.map(|line| line.place.to_string()));
    scenario.warnings.retain(|warning| {
        !(warning.cause.contains("above it always holds")
            && warning.place.as_ref().is_some_and(|it| places.contains(&it.to_string())))
    });
}

fn as_written(
    scenario: Arc<Scenario>,
    wanted: Wanted,
    limit: Limit,
    control: &Control,
) -> Result<Solved, Halt> {
    let mut stops = Stops::new(
        scenario,
        Posing { reads_goals: wanted.goal.is_some(), ..Posing::default() },
        limit,
    );
    let mix = stops.graph.first_choices();
    stops.explore(control, false, |stops| {
        is_negligible(&stops.graph, &mix, weights_of_the_unexplored(stops))
    })?;
    let odds = Odds::of(&stops, (&stops.graph, &mix), &Course::of(&stops.graph, &mix)?, wanted)?;
    Ok(Solved { states: stops.count() - 1, refused: refused(&stops), odds, best: None })
}

/// For each stop that is unexplored, the size of its measures.
fn weights_of_the_unexplored(stops: &Stops) -> Vec<f64> {
    let (mut weights, open) = (
        vec![0.0; stops.count()],
        Vec::from_iter((0..stops.count()).filter(|&it| stops.is_unexplored(it))),
    );
    stops.look(
        &open,
        |&stop| stop,
        |&stop, game| {
            let values = stops.chances.scenario.measures.iter().map(|it| game.measure(it));
            weights[stop] = values
                .filter(|value| value.is_finite())
                .fold(1.0, |most, value| value.abs().max(most));
        },
    );
    weights
}

fn is_negligible(graph: &Graph, mix: &[f64], mut weights: Vec<f64>) -> Result<bool, TooMany> {
    fill_values(graph, mix, &mut weights).map(|()| weights[0] < NEGLIGIBLE)
}

/// Whether what is left to explore cannot show in any result. In haste only the best play matters. Otherwise
/// any play might find something out there.
fn is_enough(stops: &Stops, aim: &Aim, control: &Control) -> Result<bool, TooMany> {
    let (graph, weights) = (&stops.graph, weights_of_the_unexplored(stops));
    if !aim.is_haste(&stops.chances.scenario) || stops.chances.has_secrets() {
        return Ok(super::chain::most_reached(graph, &weights) < NEGLIGIBLE);
    }
    let Ok(stakes) = Stakes::of(stops, graph, aim) else { return Ok(false) };
    best_play(graph, (graph.first_choices(), stakes.worth), FEW_ROUNDS, control)
        .map_or(Ok(false), |best| is_negligible(graph, &best.mix, weights))
}

fn solve_for(
    scenario: Arc<Scenario>,
    aim: &Aim,
    question: &Question,
    control: &Control,
) -> Result<Solved, Halt> {
    let (players, goal) = (
        Vec::from_iter(aim.players.iter().map(|it| it.0)),
        aim.measure.is_none().then_some(aim.players[0].0),
    );
    let posing =
        Posing { players: aim.players.clone(), measure: aim.measure, reads_goals: goal.is_some() };
    let mut stops = Stops::new(Arc::clone(&scenario), posing, question.limit());
    stops.explore(control, aim.is_haste(&scenario), |stops| is_enough(stops, aim, control))?;
    let unfolded =
        stops.chances.has_secrets().then(|| unfold(&stops, players.len(), control)).transpose()?;
    let graph = unfolded.as_ref().map_or(&stops.graph, |it| &it.graph);
    let mut stakes = Stakes::of(&stops, graph, aim).map_err(Halt::Other)?;

    let is_open = (0..graph.filled()).all(|node| graph.points_of(node).len() <= 1);
    let tolerance = question
        .best
        .as_ref()
        .and_then(|it| it.tolerance)
        .unwrap_or(TOLERANCES[usize::from(!is_open)]);
    let (worth, written) = (std::mem::take(&mut stakes.worth), stops.as_written());
    let found = match players.len() {
        1 => best_play(
            graph,
            (written.map_or_else(|| graph.first_choices(), Vec::from), worth),
            MOST_ROUNDS,
            control,
        )?,
        _ => equilibrium(graph, worth, tolerance / stakes.scale, control)?,
    };

    let (course, wanted) = (Course::of(graph, &found.mix)?, Wanted { goal, distributions: false });
    let odds = Odds::of(
        &stops,
        (graph, &found.mix),
        &course,
        Wanted { distributions: question.distributions, ..wanted },
    )?;
    let objective = |odds: &Odds| {
        let exact: Option<Exact> = aim.measure.map(|at| odds.measures[at]).or(odds.goal);
        exact.expect("one of them is wanted").counting_the_rest_as(stakes.unfinished) + 0.0
    };
    let labels = stops.chances.labels();
    let outcome = Outcome {
        stops: &stops,
        graph,
        unfolded: unfolded.as_ref(),
        found: &found,
        course: &course,
        stakes: &stakes,
        players: &players,
        labels: &labels,
    };
    let plays: Vec<_> = (0..players.len()).map(|side| Play::of(&outcome, side)).collect();

    let (mut hints, mut with_hints) = (Vec::new(), None);
    if let Some(written) = written.filter(|_| graph.points.len() <= MOST_ADVISED) {
        let deciding = Vec::from_iter(
            (0..graph.filled() as u32).filter(|&node| !graph.points_of(node as usize).is_empty()),
        );
        let facts = Vec::from_iter(plays[0].facts.iter().filter(|fact| fact.words.is_empty()));
        let (lines, mix) = advise(graph, (&found, written), &deciding, &facts)?;
        let hinted = Odds::of(&stops, (graph, &mix), &Course::of(graph, &mix)?, wanted).ok();
        (hints, with_hints) = (lines, hinted.map(|odds| objective(&odds)));
    }
    let (states, refused, has_secrets) =
        (stops.count() - 1, refused(&stops), !is_open || unfolded.is_some());
    let exploitability = found.exploitability * stakes.scale;
    drop((found, course, unfolded, stops));
    let is_for_the_win =
        goal.is_some() && scenario.can_be_won() && Setting::Goal.stored(&scenario.settings) < 0;
    let limit = Limit { stops: Some(states.max(MOST_STOPS_AS_WRITTEN)), is_patient: false };
    let as_written = as_written(scenario, wanted, limit, control).ok().map(|it| it.odds);
    let best = BestPlay {
        plays,
        labels: labels.into_iter().map(|label| label.words).collect(),
        measure: aim.measure,
        direction: aim.direction,
        is_for_the_win,
        value: objective(&odds),
        unfinished: stakes.unfinished,
        exploitability,
        tolerance,
        has_secrets,
        as_written: as_written
            .map(|odds| (objective(&odds), odds))
            .map(|(value, odds)| (odds, value)),
        hints,
        with_hints,
    };
    Ok(Solved { states, refused, odds, best: Some(best) })
}
