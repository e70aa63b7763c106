//! Counters that nothing reads. Forgetting them lets a game return to an earlier state.

use sconce_scenario::*;

use crate::state::Ledger;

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
        let mut in_play = Footprint::default();
        for scenario in &scenarios {
            in_play.add_all(&scenario.footprint());
        }
        commands().for_each(|command| in_play.add_command(first, command));
        let mut all = in_play.clone();
        first.measures.iter().for_each(|measure| all.add_all(&of_measure(first, measure)));
        let is_read = |field| all.has(Effect::Reads(field));
        let ordered = commands().filter_map(|command| match command {
            Command::Order(_, Order::Act(action), ..) => Some(action.verb()),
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
                && !in_play.has(Effect::ReadsPeriod),
            kills: !is_read(Field::Kills),
            deaths: !is_read(Field::Deaths),
            points: is_unread(Gauge::Points, Field::Points),
            macks: is_unread(Gauge::Macks, Field::Macks),
        }
    }

    /// Forgets all but the period.
    pub fn forget(self, ledgers: &mut [Ledger]) {
        for ledger in ledgers {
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

pub fn of_measure(scenario: &Scenario, measure: &Measure) -> Footprint {
    let mut footprint = Footprint::default();
    measure
        .expressions
        .iter()
        .flatten()
        .for_each(|formula| footprint.add_expression(scenario, &formula.expression));
    footprint
}
