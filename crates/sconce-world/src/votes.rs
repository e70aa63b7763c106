//! Proposals: voting, counting and passing (5.6 to 5.9).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use sconce_rules::{Bars, ProposalId, Refusal, keywords};

use crate::house::{Seat, Seated, Setup, Table};
use crate::procedures::Mark;
use crate::{Event, House, Phase};

keywords! {
    pub enum Standing {
        Open = "open",
        Passed = "passed",
        Failed = "failed",
    }
}

pub(crate) fn any_proposals(setup: Res<Setup>) -> bool {
    !setup.scenario.proposals.is_empty()
}

/// Counts each proposal that has a vote on it. Those that carry pass in order of margin.
pub(crate) fn count_votes(mut table: Table) {
    table.each_trial(Phase::Votes, |seated| {
        if !seated.trial.log.marked {
            return;
        }
        let mut counts: Vec<_> = seated.house().weigh_votes().into_iter().collect();
        counts.sort_by_key(|&(proposal, [against, in_favour])| {
            (Reverse(in_favour - against), proposal)
        });
        let earlier = seated.trial.common.passed.len();
        for (proposal, [against, in_favour]) in counts {
            let conflicts = &seated.setup.scenario.proposals[proposal.index()].conflicts;
            let rival = seated.trial.common.passed[earlier..]
                .iter()
                .copied()
                .find(|other| conflicts.contains(other));
            let carries = in_favour > against;
            let (passed, rival) = (carries && rival.is_none(), rival.filter(|_| carries));
            seated.house().tell(|_| Event::Counted { proposal, in_favour, against, passed, rival });
            if passed {
                seated.pass(proposal);
            } else {
                seated.trial.common.standings[proposal.index()] = Standing::Failed;
            }
        }
    });
}

impl Seated<'_> {
    /// Records that a proposal has passed, and changes the settings that it names.
    pub(crate) fn amend(&mut self, proposal: ProposalId) {
        let common = &mut self.trial.common;
        common.standings[proposal.index()] = Standing::Passed;
        common.passed.push(proposal);
        self.setup.scenario.proposals[proposal.index()].amendment.apply(&mut common.settings);
    }

    fn pass(&mut self, proposal: ProposalId) {
        self.amend(proposal);
        self.trial.log.amended = true;
        if self.setup.scenario.proposals[proposal.index()].reset_levels {
            let mut house = self.house();
            house.tell(|_| Event::LevelsReset);
            for seat in house.seats() {
                house.players.level[seat].reached = 0;
                house.destroy_excess(seat);
            }
        }
    }
}

impl House<'_> {
    pub fn standing(&self, proposal: ProposalId) -> Standing {
        self.common.standings[proposal.index()]
    }

    #[inline]
    pub(crate) fn can_vote(&self, proposal: ProposalId) -> Bars {
        Refusal::Closed.when(self.standing(proposal) != Standing::Open)
    }

    /// A vote replaces that player's earlier one.
    pub(crate) fn vote(&mut self, seat: Seat, proposal: ProposalId, in_favour: bool) {
        self.players.doings[seat]
            .marks
            .retain(|mark| !matches!(*mark, Mark::Voted(other, _) if other == proposal));
        self.mark(seat, Mark::Voted(proposal, in_favour));
        self.tell(|house| Event::Voted { player: house.id(seat), proposal, in_favour });
    }

    /// The Vote Power against and for each proposal, in tenths.
    fn weigh_votes(&self) -> BTreeMap<ProposalId, [i64; 2]> {
        let mut counts = BTreeMap::<_, [i64; 2]>::new();
        for seat in self.seats() {
            for mark in &self.players.doings[seat].marks {
                if let Mark::Voted(proposal, in_favour) = *mark {
                    counts.entry(proposal).or_default()[usize::from(in_favour)] +=
                        i64::from(self.traits(seat).full_vote_power());
                }
            }
        }
        counts
    }
}
