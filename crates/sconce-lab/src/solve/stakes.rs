//! What each ending is worth to the solved players.

use sconce_rules::PlayerId;
use sconce_scenario::{Expression, Formula, Operator, Problem, Scenario};
use sconce_world::{Chances, Kind, Onlooker};

use super::graph::Graph;
use super::probe::some_endings;
use super::stops::Stops;
use crate::Direction;

/// By this share of the stakes, a lone player likes the worst ending better than none.
const FOR_FINISHING: f64 = 1e-10;

/// Who is solved, and for what.
pub struct Aim {
    /// Each with whether they are free of their policy.
    pub players: Vec<(PlayerId, bool)>,
    /// What the first wants. Without it they each have their goal.
    pub measure: Option<usize>,
    pub direction: Direction,
}

pub struct Stakes {
    /// For each node without rows, what it is worth to the first side, as a share of the stakes. A game that
    /// is unfinished is worth 0.
    pub worth: Vec<f64>,
    /// What such a game counts as, and the stakes, in the units of the goal or the measure.
    pub unfinished: f64,
    pub scale: f64,
    zero: f64,
    sign: f64,
}

impl Aim {
    /// Whether it is to finish soon, so that no stop can turn out better than it is already.
    pub fn is_haste(&self, scenario: &Scenario) -> bool {
        let is_length = |formula: &Formula| match &formula.expression {
            Expression::Binary(Operator::Add, sides) => {
                matches!(**sides, [Expression::Period, Expression::Constant(_)])
            }
            Expression::Binary(Operator::Subtract, sides) => match &**sides {
                [Expression::Period, Expression::Unary(_, flag)] => **flag == Expression::Ended,
                sides => matches!(sides, [Expression::Period, Expression::Constant(_)]),
            },
            other => *other == Expression::Period,
        };
        let is_short =
            |at: usize| scenario.measures[at].expressions.iter().flatten().all(is_length);
        self.players.len() == 1
            && self.direction == Direction::Minimize
            && self.measure.is_some_and(is_short)
    }

    fn value(&self, scenario: &Scenario, game: &Onlooker) -> f64 {
        self.measure
            .map_or_else(|| game.goal(self.players[0].0), |at| game.measure(&scenario.measures[at]))
    }

    fn name(&self, scenario: &Scenario) -> String {
        let goal = || format!("the goal of {}", scenario.names.player(self.players[0].0));
        self.measure.map_or_else(goal, |at| format!("`{}`", scenario.measures[at].name))
    }
}

impl Stakes {
    /// A stop that has not been explored counts as it stands.
    pub fn of(stops: &Stops, graph: &Graph, aim: &Aim) -> Result<Self, Problem> {
        let (scenario, sign) = (&*stops.chances.scenario, aim.direction.sign());
        let last: Vec<_> = (0..graph.size).filter(|&node| graph.rows_of(node).is_empty()).collect();
        let (mut worth, mut sums, mut has_gap) =
            (vec![0.0; graph.size], [f64::INFINITY, f64::NEG_INFINITY], false);
        let (mut range, mut has_any, mut failure) = (sums, false, None);
        let widen =
            |range: &mut [f64; 2], value: f64| *range = [range[0].min(value), range[1].max(value)];
        stops.look(
            &last,
            |&node| graph.stop_of(node),
            |&node, game| {
                let (kind, value) = (stops.kind(graph.stop_of(node)), aim.value(scenario, game));
                let counts = value.is_finite() && !kind.is_cut_short() && !kind.has_failed();
                (worth[node], has_any) =
                    (if counts { value } else { f64::NAN }, has_any || value.is_finite());
                failure = failure.take().or_else(|| game.failure().cloned());
                if counts {
                    widen(&mut range, value);
                }
                if let ([_, (second, _)], true) =
                    (&aim.players[..], kind.is_over() && !kind.is_cut_short() && !kind.has_failed())
                {
                    let sum =
                        value + if aim.measure.is_some() { -value } else { game.goal(*second) };
                    has_gap |= !sum.is_finite();
                    widen(&mut sums, sum);
                }
            },
        );
        if range[0] > range[1] {
            if let Some(problem) = failure {
                return Err(problem);
            }
            return Err(match has_any || last.is_empty() {
                true => Problem::new("no play finishes this game, so none is best")
                    .fix("give it a way to end, or play a fixed number of periods with `next N`"),
                false => Problem::new(format!(
                    "{} never has a value, so no play is best for it",
                    aim.name(scenario)
                ))
                .fix("look for a division by zero, or a field of `none`"),
            });
        }
        let scale = if range[1] > range[0] { range[1] - range[0] } else { 1.0 };
        let unfinished = match aim.players[..] {
            [first, second] => {
                let names = [first.0, second.0].map(|it| scenario.names.player(it));
                check_opposed(sums, has_gap, scale, names.each_ref().map(|it| &**it))?;
                if aim.measure.is_some() || sums[0] > sums[1] {
                    range[0].midpoint(range[1])
                } else {
                    sums[0] / 2.0
                }
            }
            _ => range[usize::from(sign < 0.0)],
        };
        let zero = if aim.players.len() == 1 {
            unfinished - sign * FOR_FINISHING * scale
        } else {
            unfinished
        };
        let share = |value: f64| if value.is_nan() { 0.0 } else { sign * (value - zero) / scale };
        last.into_iter().for_each(|node| worth[node] = share(worth[node]));
        Ok(Self { worth, unfinished, scale, zero, sign })
    }

    /// What some worth is in the units of the goal or the measure.
    pub fn in_units(&self, worth: f64) -> f64 {
        self.zero + self.sign * worth * self.scale
    }
}

/// Refuses two players early, if a few endings already show that their goals are not opposed.
pub fn check_some_endings(chances: &Chances, players: [PlayerId; 2]) -> Result<(), Problem> {
    let (mut endings, mut sums, mut size) =
        (some_endings(chances), [f64::INFINITY, f64::NEG_INFINITY], 1.0);
    endings.retain(|it| !Kind::of(it).is_cut_short() && !Kind::of(it).has_failed());
    let endings = Vec::from_iter(endings.iter().map(Vec::as_slice));
    chances.look(
        &endings,
        |it| it,
        |_, game| {
            let [first, second] = players.map(|player| game.goal(player));
            (sums, size) =
                ([sums[0].min(first + second), sums[1].max(first + second)], first.abs().max(size));
        },
    );
    let names = players.map(|it| chances.scenario.names.player(it));
    check_opposed(sums, false, size, names.each_ref().map(|it| &**it))
}

/// `sums` are the least and the most that their goals add up to.
fn check_opposed(
    sums: [f64; 2],
    has_gap: bool,
    scale: f64,
    [first, second]: [&str; 2],
) -> Result<(), Problem> {
    let [least, most] = sums.map(|sum| (sum * 1e6).round() / 1e6 + 0.0);
    let why = match has_gap {
        true => "in some endings what they want has no value".to_owned(),
        false if sums[1] - sums[0] > 1e-9 * scale => {
            format!("their goals add up to {least} in one ending and to {most} in another")
        }
        false => return Ok(()),
    };
    Err(Problem::new(format!("{first} and {second} are not opposed: {why}")).fix(format!(
        "give them goals that always add up to the same, name a measure that {first} wants and {second} does not with --maximize, or solve for one of them"
    )))
}
