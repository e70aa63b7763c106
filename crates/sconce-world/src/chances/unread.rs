//! Counters that nothing reads. Forgetting them lets a game return to an earlier state.

use sconce_rules::Keyword;
use sconce_scenario::*;

use crate::state::Ledger;

#[derive(Clone, Copy, Debug)]
pub struct Unread {
    /// Whether the period is forgotten. Measures may read it all the same, since they change nothing.
    pub period: bool,
    /// Whether spending macks for nothing can change nothing else, so that no solved player need try it.
    pub spending: bool,
    kills: bool,
    deaths: bool,
    points: bool,
    macks: bool,
}

impl Unread {
    /// `wanted` is what is read as the game ends, besides its measures. Players who are free may take any action,
    /// as may those without lines.
    pub fn of(first: &Scenario, wanted: &Footprint, has_free_players: bool) -> Self {
        let commands = || first.script.iter().map(|statement| &statement.command);
        let amended = first.after_each_amendment();
        let scenarios: Vec<_> = [first].into_iter().chain(amended.iter().map(|it| &**it)).collect();
        let mut in_play = Footprint::default();
        for scenario in &scenarios {
            in_play.add_all(&scenario.footprint());
        }
        commands().for_each(|command| in_play.add_command(first, command));
        let mut all = in_play.clone();
        all.add_all(wanted);
        first.measures.iter().for_each(|measure| all.add_all(&of_measure(first, measure)));
        scenarios.iter().for_each(|it| all.add_all(&Footprint::of_sayings(it)));
        let is_read = |field| all.has(Effect::Reads(field));
        let ordered = commands().filter_map(|command| match command {
            Command::Order(_, Order::Act(action), ..) => Some(action.verb()),
            _ => None,
        });
        let picked = scenarios.iter().flat_map(|scenario| scenario.line_actions.iter().flatten());
        let mut verbs: Vec<_> = ordered.chain(picked.map(|action| action.verb())).collect();
        let exists = |verb: &Verb| {
            scenarios.iter().any(|it| it.settings.missing_actions & 1 << *verb as u16 == 0)
        };
        let newcomers = commands().filter_map(|command| match command {
            Command::Join(newcomer) => Some(&newcomer.cohort),
            _ => None,
        });
        let mut followed = first.cohorts.iter().chain(newcomers).filter_map(|it| it.policy);
        let has_mind = |policy: usize| {
            scenarios.iter().any(|it| it.policies.get(policy).is_some_and(|it| it.mind.is_some()))
        };
        let is_open = has_free_players || followed.any(|it| has_mind(it.index()));
        verbs.extend(Verb::ALL.iter().copied().filter(|verb| is_open && exists(verb)));
        // An action that a player must take needs no line.
        verbs.push(Verb::Perform);
        let has_costs =
            scenarios.iter().any(|it| it.usables().any(|usable| it.procedure(usable).cost > 0));
        let is_heard = |hook| scenarios.iter().any(|it| it.rulebook.has(hook));
        let is_unwatched = |gauge: Gauge, field| {
            let hooks = [Hook::Change, Hook::WouldGain, Hook::WouldLose];
            !is_read(field) && !hooks.into_iter().any(|hook| is_heard(hook(Watched::Gauge(gauge))))
        };
        let is_unread = |gauge: Gauge, field| {
            is_unwatched(gauge, field)
                && verbs.iter().all(|&verb| spends(verb, has_costs) != Some(gauge))
        };
        Self {
            period: commands().any(|command| matches!(command, Command::Until(_, None)))
                && !in_play.has(Effect::ReadsPeriod),
            spending: is_unwatched(Gauge::Macks, Field::Macks)
                && !has_costs
                && !is_heard(Hook::Action(Verb::Spend)),
            kills: !is_read(Field::Kills),
            deaths: !is_read(Field::Deaths),
            points: is_unread(Gauge::Points, Field::Points),
            macks: is_unread(Gauge::Macks, Field::Macks),
        }
    }

    /// The fields of a player that are forgotten.
    pub fn fields(self) -> impl Iterator<Item = sconce_machine::Field> {
        let unread = [self.kills, self.deaths, self.points, self.macks];
        let fields = [Ledger::KILLS, Ledger::DEATHS, Ledger::POINTS, Ledger::MACKS];
        fields.into_iter().zip(unread).filter(|it| it.1).map(|it| it.0)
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
