//! What players without lines need of a game.

use sconce_rules::{ProposalId, ThingId};
use sconce_scenario::*;

use crate::state::{Round, Stage, Step};

#[derive(Default)]
pub struct Minds {
    /// The policies without lines that anyone follows, or may follow in a playout.
    pub policies: Vec<u32>,
    /// The policy that a searching player expects of any other who has no lines.
    pub expected: Option<u32>,
    pub has_searchers: bool,
    /// Whether any policy is played from outside.
    pub has_people: bool,
    pub has_secrets: bool,
    /// Whether searching players take note of what happens, beyond the state that it leaves.
    pub observes: bool,
    /// All the business that could ever be legal.
    pub business: Vec<Action<(), ()>>,
    pub ending: Ending,
}

/// When the script will have played its last period.
#[derive(Default)]
pub struct Ending {
    /// The period that is open by then at the latest.
    pub latest: u32,
    /// The condition of its last `settle` or `next until`, and the first period in which that is tested.
    pub until: Option<(Option<Formula>, u32)>,
    /// Whether the rules can end the game sooner.
    pub is_by_rule: bool,
}

impl Minds {
    /// Adds to the `followed` policies those that playouts need.
    pub(super) fn new(scenario: &Scenario, whole: &Footprint, followed: &mut Vec<u32>) -> Self {
        let mind = |policy: u32| scenario.policies[policy as usize].mind.as_ref();
        let searchers: Vec<_> =
            followed.iter().filter_map(|&it| mind(it)).filter(|it| it.playouts > 0).collect();
        let is_plain =
            |&policy: &u32| mind(policy).is_some_and(|it| it.never.is_empty() && it.goal.is_none());
        let expected =
            (0..scenario.policies.len() as u32).rfind(is_plain).filter(|_| !searchers.is_empty());
        followed.extend(searchers.iter().filter_map(|it| Some(it.playout?.0)).chain(expected));
        followed.sort_unstable();
        followed.dedup();
        let policies: Vec<_> = followed.iter().copied().filter(|&it| mind(it).is_some()).collect();
        if policies.is_empty() {
            return Self::default();
        }
        let has_secrets = scenario.has_secrets();
        Self {
            has_people: policies.iter().any(|&it| mind(it).is_some_and(|it| it.is_outside)),
            policies,
            expected,
            has_searchers: !searchers.is_empty(),
            has_secrets,
            observes: !searchers.is_empty() && (has_secrets || whole.has(Effect::Asks)),
            business: business(scenario),
            ending: Ending::of(scenario),
        }
    }

    /// Whether searching players need to know that a stage begins.
    pub fn watches(&self, stage: &Stage) -> bool {
        self.observes
            || (self.has_searchers
                && matches!(
                    stage,
                    Stage::Step(Step::Round(Round::Picks) | Step::MorePicks | Step::OneByOne)
                ))
    }
}

/// Spending does nothing unless a rule hears of it.
fn business(scenario: &Scenario) -> Vec<Action<(), ()>> {
    let things = |kind| scenario.things_of(kind).map(ThingId);
    let votes = (0..scenario.proposals.len() as u32)
        .flat_map(|id| [true, false].map(|side| Action::Vote(ProposalId(id), side)));
    let all = ([Action::LevelUp].into_iter().chain(things(ThingKind::Ability).map(Action::Create)))
        .chain(scenario.rulebook.has(Hook::Action(Verb::Spend)).then_some(Action::Spend(1)))
        .chain(
            things(ThingKind::Talisman)
                .filter(|&it| scenario.thing(it).price.is_some())
                .map(Action::Buy),
        )
        .chain(votes);
    all.filter(|action| scenario.may_have(action.verb())).collect()
}

impl Ending {
    fn of(scenario: &Scenario) -> Self {
        let is_last_word = |step: &sconce_scenario::Step| {
            matches!(step.instruction, Instruction::Win(_) | Instruction::EndGame)
        };
        let is_by_rule = scenario.rulebook.lists.iter().flat_map(Steps::all).any(is_last_word);
        let (mut ending, mut earliest) = (Self { latest: 1, until: None, is_by_rule }, 1_u32);
        for statement in scenario
            .script
            .iter()
            .filter(|it| it.most_periods() > 0 || it.command.changes_scenario())
        {
            ending.latest = ending.latest.saturating_add(statement.most_periods());
            ending.until = if let Command::Until(until, _) = &statement.command {
                Some((until.clone(), earliest))
            } else {
                None
            };
            earliest = earliest.saturating_add(if let Command::Next(periods) = statement.command {
                periods
            } else {
                0
            });
        }
        // A condition that comes after an amendment is not of these rules.
        let is_changed = scenario.script.iter().any(|it| matches!(it.command, Command::Amend(_)));
        Self { until: ending.until.take().filter(|_| !is_changed), ..ending }
    }
}
