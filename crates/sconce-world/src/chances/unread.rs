//! Counters that nothing reads. Forgetting them lets a game return to an earlier state.

use sconce_scenario::*;

use crate::Position;

#[derive(Clone, Copy, Debug)]
pub struct Unread {
    /// Whether the period is forgotten. Measures may read it all the same, since they change nothing.
    pub period: bool,
    kills: bool,
    deaths: bool,
    points: bool,
    macks: bool,
}

impl Unread {
    pub fn of(first: &Scenario) -> Self {
        let commands = || first.script.iter().map(|statement| &statement.command);
        let amended = first.after_each_amendment();
        let scenarios: Vec<_> = [first].into_iter().chain(amended.iter().map(|it| &**it)).collect();
        let in_play: Vec<_> = scenarios
            .iter()
            .copied()
            .flat_map(rules_and_policies)
            .chain(commands().flat_map(of_command))
            .collect();
        let measures =
            first.measures.iter().flat_map(|measure| measure.expressions.iter().flatten());
        let all =
            || in_play.iter().copied().chain(measures.clone().map(|formula| &formula.expression));
        let is_read = |field| {
            let reads = |part: &Expression| matches!(*part, Expression::ReadOwn(property) | Expression::Read(_, property) if property == Property::Field(field));
            all().any(|expression| expression.any(&reads))
        };
        let ordered = commands().filter_map(|command| match command {
            Command::Order(_, Order::Act(action), _) => Some(action.verb()),
            _ => None,
        });
        let picked = scenarios.iter().flat_map(|scenario| scenario.line_actions.iter().flatten());
        let verbs: Vec<_> = ordered.chain(picked.map(|action| action.verb())).collect();
        let has_costs =
            scenarios.iter().any(|it| it.usables().any(|usable| it.procedure(usable).cost > 0));
        let is_unread = |gauge: Gauge, field| {
            let hooks = [Hook::Change, Hook::WouldGain, Hook::WouldLose]
                .map(|hook| hook(Watched::Gauge(gauge)));
            let is_watched =
                scenarios.iter().any(|it| hooks.iter().any(|&hook| it.rulebook.has(hook)));
            !(is_read(field)
                || is_watched
                || verbs.iter().any(|&verb| spends(verb, has_costs) == Some(gauge)))
        };
        Self {
            period: commands().any(|command| matches!(command, Command::Until(_, None)))
                && !in_play.iter().any(|expression| reads_period(expression)),
            kills: !is_read(Field::Kills),
            deaths: !is_read(Field::Deaths),
            points: is_unread(Gauge::Points, Field::Points),
            macks: is_unread(Gauge::Macks, Field::Macks),
        }
    }

    /// Forgets all but the period.
    pub fn forget(self, position: &mut Position) {
        for ledger in position.players.iter_mut().map(|player| &mut player.ledger) {
            ledger.kills *= u32::from(!self.kills);
            ledger.deaths *= u32::from(!self.deaths);
            ledger.points *= i64::from(!self.points);
            ledger.macks *= i64::from(!self.macks);
        }
    }
}

/// What an action is paid for with, and so can be refused for the lack of.
fn spends(verb: Verb, has_costs: bool) -> Option<Gauge> {
    use Verb::*;
    match verb {
        LevelUp => Some(Gauge::Points),
        Spend | Buy => Some(Gauge::Macks),
        Use | Perform => has_costs.then_some(Gauge::Macks),
        Attack | StandDown | Move | Stop | Sleep | Wake | Create | Vote => None,
    }
}

pub fn reads_period(expression: &Expression) -> bool {
    expression.any(&|part| *part == Expression::Period)
}

fn rules_and_policies(scenario: &Scenario) -> Vec<&Expression> {
    let book = &scenario.rulebook;
    let of_things = scenario.usables().map(|usable| scenario.procedure(usable));
    let formulas = (book.all_formulas().chain(book.all_forbids()).map(|filed| &filed.1))
        .chain(book.combat.iter().map(|combat| &combat.formula))
        .chain(of_things.flat_map(|procedure| procedure.requires.iter().chain(&procedure.uses)))
        .chain(&scenario.figures);
    let steps = book.lists.iter().flat_map(Steps::all).flat_map(Step::expressions);
    let lines = scenario.policies.iter().flat_map(Policy::lines).flat_map(Line::expressions);
    formulas.map(|formula| &formula.expression).chain(steps).chain(lines).collect()
}

fn of_command(command: &Command) -> Vec<&Expression> {
    match command {
        Command::Until(Some(condition), _) => vec![&condition.expression],
        Command::Do(steps) => steps.all().flat_map(Step::expressions).collect(),
        _ => Vec::new(),
    }
}
