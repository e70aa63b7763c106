//! What players without lines need of a game.

use sconce_rules::{PileId, ProposalId, ThingId};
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
    /// The kinds of owner whose stats are not all plain to see.
    pub with_hidden_stats: Vec<Owner>,
    /// Whether searching players take note of what happens, beyond the state that it leaves.
    pub observes: bool,
    /// Whether a step keeps a roll or a lot under a name, where no player sees it.
    pub names_draws: bool,
    /// The piles whose order is pure luck to everyone, whatever they have seen.
    pub mixed: Vec<PileId>,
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
        // The row of a copy differs between games that look the same.
        let hidden =
            scenario.stats.iter().filter(|it| it.seen_by != SeenBy::All || it.kind == Type::Copy);
        let mut with_hidden_stats = Vec::from_iter(hidden.map(|it| it.owner));
        with_hidden_stats.sort_unstable_by_key(|&it| it as u8);
        with_hidden_stats.dedup();
        if policies.is_empty() {
            return Self { with_hidden_stats, ..Self::default() };
        }
        let has_secrets = scenario.has_secrets();
        Self {
            has_people: policies.iter().any(|&it| mind(it).is_some_and(|it| it.is_outside)),
            policies,
            expected,
            has_searchers: !searchers.is_empty(),
            has_secrets,
            with_hidden_stats,
            observes: !searchers.is_empty() && (has_secrets || whole.has(Effect::Asks)),
            names_draws: names_a_draw(scenario),
            mixed: (0..scenario.piles.len() as u32)
                .map(PileId)
                .filter(|&it| is_mixed(scenario, whole, it))
                .collect(),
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

/// Whether nobody sees a pile, no rule reads its order, and it is shuffled as the game starts and
/// after anything is put into it.
fn is_mixed(scenario: &Scenario, whole: &Footprint, pile: PileId) -> bool {
    let (book, Pile { seen_by, is_shuffled, is_usable, .. }) =
        (&scenario.rulebook, scenario.pile(pile));
    let is_it = |it: &Expression| matches!(it, Expression::Pile(id, _) if *id == pile);
    // Whether the last of a list's steps that bear on its order is a shuffle.
    let ends_mixed = |list: &Steps| {
        let mixes = list.all().filter_map(|step| match &step.instruction {
            Instruction::Shuffle(it, _) => is_it(it).then_some(true),
            Instruction::Give { to: Holder::Pile(to), .. }
            | Instruction::Take { to: Some(Holder::Pile(to)), .. } => {
                (is_it(to) || !matches!(to, Expression::Pile(..))).then_some(false)
            }
            _ => None,
        });
        mixes.last()
    };
    let ordered = scenario.script.iter().filter_map(|it| match &it.command {
        Command::Do(steps) => Some(&**steps),
        _ => None,
    });
    let mut at_start = (scenario.laws.iter().filter_map(|law| law.at_start))
        .chain(book.at(Hook::Start).iter().map(|it| it.1));
    let is_read = |effect| match effect {
        Effect::ReadsOrder(read) => read.is_none_or(|it| it == pile.0),
        Effect::ReadsTop(read, _) => read == pile.0,
        _ => false,
    };
    *seen_by == SeenBy::Nobody
        && !is_usable
        && !whole.iter().chain(Footprint::of_sayings(scenario).iter()).any(is_read)
        && (*is_shuffled || at_start.any(|list| ends_mixed(&book.lists[list]) == Some(true)))
        && book
            .lists
            .iter()
            .map(|list| &**list)
            .chain(ordered)
            .all(|list| ends_mixed(list) != Some(false))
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
        let (mut ending, mut earliest) = (Self { latest: 1, until: None }, 1_u32);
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

fn names_a_draw(scenario: &Scenario) -> bool {
    use Instruction::{Call, ForEach, Let, Write};
    let naming = scenario.rulebook.all_steps().filter(|step| {
        matches!(
            step.instruction,
            Let(..) | Write(Variable::Named(_), ..) | Call { .. } | ForEach { .. }
        )
    });
    let mut named = Footprint::default();
    naming.flat_map(|step| step.expressions()).for_each(|it| named.add_expression(scenario, it));
    named.has(Effect::Draws)
}
