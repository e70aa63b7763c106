//! The pieces into which a game's code is cut. Each is interpreted or compiled as a whole.

use sconce_rules::{Keyword, Trait, keywords};

use crate::plan::Plan;
use crate::state::{Round, Step};

keywords! {
    /// A kind of routine, with what tells its routines apart. `routines.rs` says what each does.
    pub enum Family {
        /// By step: for every trial of a world, or in parts for one trial.
        EveryTrial = "every trial",
        BeforeSeats = "before seats",
        ForSeats = "for seats",
        /// By condition.
        Unsettled = "unsettled",
        /// By round.
        ListTurns = "list turns",
        PlayTurns = "play turns",
        PlaySome = "play some",
        /// By trait, and by stat. That of `moves` is after the last stat's.
        Formulas = "formulas",
        StatTraits = "stat traits",
        /// There is one of each.
        Arrive = "arrive",
        Refresh = "refresh",
        Die = "die",
        Deal = "deal",
        PassOn = "pass on",
        DestroyAbility = "destroy an Ability",
        RunTriggers = "run triggers",
        Advance = "advance the turns",
        BeginTurn = "begin a turn",
        EndTurn = "end a turn",
        Compel = "compel",
        PlayOn = "play on",
        /// By list of steps.
        Trigger = "trigger",
        Replacement = "replacement",
        /// By action.
        CarryOut = "carry out",
        ListLegal = "list legal",
        /// By Ordinance.
        Ask = "ask",
        /// By policy.
        Business = "business",
        BusinessInTurn = "business in turn",
        Choose = "choose",
        /// By measure.
        Measure = "measure",
        /// By line.
        TryLine = "try a line",
        DoLine = "do a line",
        DoLineInTurn = "do a line in turn",
        Rank = "rank",
    }
}

impl Family {
    #[inline(always)]
    pub fn of(self, index: u32) -> Routine {
        Routine { family: self, index }
    }

    #[inline(always)]
    fn size(self, plan: &Plan) -> usize {
        use Family::*;
        match self {
            EveryTrial | BeforeSeats | ForSeats => Step::COUNT,
            ListTurns | PlayTurns | PlaySome => Round::ALL.len(),
            Unsettled => plan.conditions.len(),
            Formulas => Trait::ALL.len(),
            Arrive | Refresh | Die | Deal | PassOn | DestroyAbility | RunTriggers => 1,
            Advance | BeginTurn | EndTurn | Compel | PlayOn => 1,
            StatTraits => plan.scenario.stats.len() + 1,
            Ask => plan.scenario.ordinances.len(),
            Trigger | Replacement => plan.lists.len(),
            CarryOut | ListLegal => plan.lines.actions.len(),
            Business | BusinessInTurn | Choose => plan.scenario.policies.len(),
            Measure => plan.scenario.measures.len(),
            TryLine | DoLine | DoLineInTurn | Rank => plan.scenario.line_actions.len(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routine {
    pub family: Family,
    pub index: u32,
}

impl From<Family> for Routine {
    #[inline(always)]
    fn from(family: Family) -> Self {
        family.of(0)
    }
}

impl Routine {
    pub fn name(self) -> String {
        match self.family {
            Family::EveryTrial | Family::BeforeSeats | Family::ForSeats => {
                format!("{:?}.{:?}", self.family, Step::with_number(self.index))
            }
            Family::ListTurns | Family::PlayTurns | Family::PlaySome => {
                format!("{:?}.{:?}", self.family, Round::ALL[self.index as usize])
            }
            family => format!("{family:?}.{}", self.index),
        }
    }

    /// Such a routine differs in each heat of a search, so it is kept out of callers that would not.
    pub fn serves_entrants(self, plan: &Plan) -> bool {
        matches!(self.family, Family::Business | Family::BusinessInTurn | Family::Choose)
            && plan.lines.entrants.as_ref().is_some_and(|it| it.policies.start == self.index)
    }

    pub fn count(plan: &Plan) -> usize {
        starts(plan)[Family::ALL.len()] as usize
    }

    #[inline]
    pub fn number(self, plan: &Plan) -> u32 {
        starts(plan)[self.family as usize] + self.index
    }

    pub fn with_number(plan: &Plan, number: u32) -> Self {
        let family = starts(plan).partition_point(|&start| start <= number) - 1;
        Family::ALL[family].of(number - starts(plan)[family])
    }
}

/// The number of each family's first routine, and then how many there are in all.
#[inline]
fn starts(plan: &Plan) -> &[u32] {
    plan.first_routines.get_or_init(|| {
        let sizes = Family::ALL.iter().map(|family| family.size(plan) as u32).chain([0]);
        sizes.scan(0, |end, size| Some(std::mem::replace(end, *end + size))).collect()
    })
}
