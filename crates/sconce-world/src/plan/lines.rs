//! What is known of the policies' lines before they are played.

use sconce_rules::PolicyId;
use sconce_rules::number::Now;
use sconce_scenario::*;

use super::{Entrants, Minds};
use crate::state::copies_differ;

pub struct Lines {
    /// The policies that anyone follows, sorted.
    pub followed: Vec<u32>,
    pub entrants: Option<Entrants>,
    /// Those of them that have any business, and those that have any pick. The first entrant stands for all.
    pub with_business: Vec<u32>,
    pub with_picks: Vec<u32>,
    /// Every action that a policy could pick, and the places among them of those that one does.
    pub actions: Vec<Action<(), ()>>,
    pub picked: Vec<u32>,
    /// The places of those that a player cannot pass over (M7.6).
    pub compulsory: Vec<u32>,
    /// Whether any line ranks targets or exits.
    pub any_ranks: bool,
    /// The place of the first that uses or performs something.
    first_use: usize,
    /// By the number of each line.
    plans: Vec<LinePlan>,
}

#[derive(Clone, Default)]
struct LinePlan {
    policy: PolicyId,
    /// Its place among the policy's picks and then its business, and that of its action.
    place: usize,
    action: u32,
    own_parts: Option<Vec<Formula>>,
    preconditions: Vec<Expression>,
}

impl Lines {
    pub(super) fn new(scenario: &Scenario, followed: Vec<u32>, minds: &Minds) -> Self {
        let built_in = [
            Action::Attack(()),
            Action::StandDown,
            Action::Move(()),
            Action::Stop,
            Action::Sleep,
            Action::Wake(()),
        ];
        let usables: Vec<_> = scenario.usables().collect();
        let using = usables.iter().map(|&usable| {
            let procedure = scenario.procedure(usable);
            Action::Use(usable, procedure.targets.map(drop), procedure.amount.as_ref().map(|_| 0))
        });
        let (mut plans, mut picked) =
            (vec![LinePlan::default(); scenario.line_actions.len()], Vec::new());
        for policy in followed.iter().copied().map(PolicyId) {
            let Policy { picks, business, .. } = &scenario.policies[policy.index()];
            for (place, line) in picks.iter().chain(business).enumerate() {
                plans[line.number as usize] = LinePlan { policy, place, ..LinePlan::default() };
            }
            for line in picks {
                let action = match line.action {
                    None if line.choice_of_thing.is_some() => {
                        let things = usables.partition_point(|it| matches!(it, Usable::Thing(_)));
                        picked
                            .extend((built_in.len()..built_in.len() + things).map(|it| it as u32));
                        continue;
                    }
                    None => continue,
                    Some(Action::Use(usable, ..)) => {
                        built_in.len() + usables.partition_point(|&it| it < usable)
                    }
                    Some(action) => {
                        built_in.iter().position(|&it| it == action).expect("it is no business")
                    }
                } as u32;
                let plan = &mut plans[line.number as usize];
                plan.action = action;
                plan.own_parts = is_plain(scenario, line).then(|| own_parts(scenario, line));
                plan.preconditions = preconditions(scenario, line);
                picked.push(action);
            }
        }
        let is_compulsory =
            |usable| scenario.procedure(usable).must && !scenario.procedure(usable).is_asked;
        let compulsory: Vec<_> = (built_in.len() as u32..)
            .zip(&usables)
            .filter(|it| is_compulsory(*it.1))
            .map(|it| it.0)
            .collect();
        picked.extend(&compulsory);
        if !minds.policies.is_empty() {
            let exists =
                (0..).zip(built_in).filter(|it| scenario.may_have(it.1.verb())).map(|it| it.0);
            let is_free = |usable| !scenario.procedure(usable).is_asked;
            picked.extend(exists.chain(
                (built_in.len() as u32..).zip(&usables).filter(|it| is_free(*it.1)).map(|it| it.0),
            ));
        }
        picked.sort_unstable();
        picked.dedup();
        let entrants = Entrants::of(scenario);
        let served_by = |&policy: &u32| {
            entrants.as_ref().map_or(policy, |it| it.first_for::<Now>(policy.into()).get() as u32)
        };
        let with = |lines: fn(&Policy) -> &Vec<Line>, any_without: bool| {
            let has_any = |policy: &Policy| {
                if policy.mind.is_some() { any_without } else { !lines(policy).is_empty() }
            };
            let with = followed.iter().filter(|&&it| has_any(&scenario.policies[it as usize]));
            let mut with = Vec::from_iter(with.map(served_by));
            with.dedup();
            with
        };
        let mut picks = followed.iter().flat_map(|&it| &scenario.policies[it as usize].picks);
        Self {
            any_ranks: picks.any(|line| matches!(line.aim, Aim::Ranked(_))),
            with_business: with(|policy| &policy.business, !minds.business.is_empty()),
            with_picks: with(|policy| &policy.picks, true),
            actions: built_in.into_iter().chain(using).collect(),
            followed,
            entrants,
            compulsory,
            first_use: built_in.len(),
            picked,
            plans,
        }
    }

    /// The line with this number.
    pub fn line<'a>(&self, scenario: &'a Scenario, number: u32) -> &'a Line {
        let LinePlan { policy, place, .. } = self.plans[number as usize];
        let Policy { picks, business, .. } = &scenario.policies[policy.index()];
        picks.get(place).unwrap_or_else(|| &business[place - picks.len()])
    }

    /// The place of a pick's action among [`Self::actions`].
    pub fn action_of(&self, line: &Line) -> u32 {
        self.plans[line.number as usize].action
    }

    /// The places of the actions that use or perform something.
    pub fn uses(&self) -> std::ops::Range<usize> {
        self.first_use..self.actions.len()
    }

    pub fn place_of(&self, usable: Usable) -> usize {
        self.first_use
            + self.actions[self.uses()]
                .partition_point(|it| matches!(*it, Action::Use(other, ..) if other < usable))
    }

    /// What must hold for a line's condition to, whatever target it is given.
    pub fn preconditions(&self, line: &Line) -> &[Expression] {
        &self.plans[line.number as usize].preconditions
    }

    /// All that a line's choice of target depends on of its player, besides their room. Two players
    /// of one room for whom these are the same have the same candidates, in the same ranks.
    /// There is no such list where copies or arguments have a say.
    pub fn own_parts(&self, line: &Line) -> Option<&[Formula]> {
        self.plans[line.number as usize].own_parts.as_deref()
    }
}

fn preconditions(scenario: &Scenario, line: &Line) -> Vec<Expression> {
    let is_steady = |it: &&Expression| !Footprint::of_expression(scenario, it).has(Effect::Draws);
    let (mut waiting, mut found) = (
        Vec::from_iter(line.condition.as_ref().filter(|_| line.reads_target).filter(is_steady)),
        Vec::new(),
    );
    while let Some(part) = waiting.pop() {
        let footprint = Footprint::of_expression(scenario, part);
        match part {
            Expression::Binary(Operator::And, sides) => waiting.extend(sides.iter().rev()),
            // A set, which reads others, would count against the limit on work twice.
            _ if footprint.reads_names() || footprint.has(Effect::ReadsOthers) => {}
            _ => found.push(part.clone()),
        }
    }
    found
}

/// Whether no argument and no `this` bears on which targets a line can have.
fn is_plain(scenario: &Scenario, line: &Line) -> bool {
    let asks_a_copy = matches!(line.action, Some(Action::Use(usable @ Usable::Thing(id), ..))
        if scenario.procedure(usable).requires.is_some()
            && (copies_differ(scenario) || scenario.thing(id).each_copy));
    line.arguments.is_empty() && !asks_a_copy
}

fn own_parts(scenario: &Scenario, line: &Line) -> Vec<Formula> {
    let (Some(action), Aim::Ranked(rank)) = (line.action, &line.aim) else { return Vec::new() };
    let score = if let Rank::Best(score) = rank { Some(score) } else { None };
    let mut waiting: Vec<_> = line
        .filter
        .iter()
        .chain(&line.amount)
        .chain(score)
        .map(|part| (part, line.slots))
        .collect();
    let mut hosts = Vec::new();
    for (host, condition) in scenario.rulebook.forbids(action.verb()) {
        waiting.push((&condition.expression, condition.slots));
        hosts.extend(if let Host::Thing(thing) = host { Some(*thing) } else { None });
    }
    if let Action::Use(usable, ..) = action
        && let Some(requires) = &scenario.procedure(usable).requires
    {
        waiting.push((&requires.expression, requires.slots));
        hosts.extend(if let Usable::Thing(thing) = usable { Some(thing) } else { None });
    }
    let copies_of = |thing: sconce_rules::ThingId| Formula {
        expression: Expression::Owns(Box::new((
            Holder::Player(Expression::Own),
            Expression::Constant(thing.0.into()),
        ))),
        slots: slot::FIRST_FREE,
    };
    let mut parts: Vec<_> = hosts.into_iter().map(copies_of).collect();
    while let Some((expression, slots)) = waiting.pop() {
        let footprint = Footprint::of_expression(scenario, expression);
        if footprint.reads_names() {
            waiting.extend(expression.parts().into_iter().map(|part| (part, slots)));
        } else if footprint.has(Effect::ReadsSelf)
            && !parts.iter().any(|it| it.expression == *expression)
        {
            parts.push(Formula { expression: expression.clone(), slots });
        }
    }
    parts
}
