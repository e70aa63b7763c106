//! Proposals: voting, counting and passing (5.6 to 5.9, L9.6).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sconce_rules::ProposalId;
use smallvec::SmallVec;

use super::hooks::{self, Names};
use super::language::lists;
use super::{counts, levels, modifiers, players, statutes, writing};
use crate::machine::*;
use crate::state::*;

/// A vote replaces that player's earlier one (5.6).
pub fn vote<M: Machine>(game: &View<M>, seat: Int<M>, proposal: ProposalId, in_favour: bool) {
    counts::set_mark(game, Some(seat), Mark::Voted(proposal), (1 + i32::from(in_favour)).into());
    game.set_own(Notes::HAS_VOTES, 1);
    game.tell(|| Event::Voted { player: game.id(seat), proposal, in_favour });
}

/// A proposal with any vote on it is counted, by Vote Power as the count starts, and carries when
/// for > against (5.7). Those that carry pass in order of margin, unless they conflict (5.8).
pub fn count(game: &View<Now>) {
    let mut counts: Vec<_> = weigh(game).into_iter().collect();
    counts
        .sort_by_key(|&(proposal, [against, in_favour])| (Reverse(in_favour - against), proposal));
    let passed_before = if counts.is_empty() { 0 } else { statutes::passed(game).len() };
    let mut passed_now = BTreeMap::new();
    for (proposal, [against, in_favour]) in counts.into_iter().take_while(|_| !game.is_over().get())
    {
        let conflicts = game.scenario.proposals[proposal.index()].conflicts.iter();
        let rival = conflicts
            .filter_map(|other| Some((passed_now.get(other)?, *other)))
            .min()
            .map(|first| first.1);
        let carries = in_favour > against;
        let (passed, rival) = (carries && rival.is_none(), rival.filter(|_| carries));
        game.tell(|| Event::Counted { proposal, in_favour, against, passed, rival });
        statutes::close(game, proposal, passed.then_some(passed_before + passed_now.len()));
        if passed {
            passed_now.insert(proposal, passed_now.len());
            pass(game, proposal);
        }
    }
}

/// The Vote Power against and for each proposal, in tenths.
fn weigh(game: &View<Now>) -> BTreeMap<ProposalId, [i64; 2]> {
    let mut totals = BTreeMap::<_, [i64; 2]>::new();
    players::each(game, |seat| {
        for (mark, side) in counts::marks::<SmallVec<[_; 8]>>(game, Some(seat)) {
            if let Mark::Voted(proposal) = mark {
                totals.entry(proposal).or_default()[side as usize - 1] +=
                    modifiers::vote_power(game, seat).get();
            }
        }
    });
    totals
}

/// A proposal that passes changes its settings, resets the Levels (5.9), repeals and enacts its laws,
/// and runs its steps (L9.6).
fn pass(game: &View<Now>, id: ProposalId) {
    let (proposal, cause) = (&game.scenario.proposals[id.index()], Cause::Proposal(id).code());
    for &setting in &proposal.settings.which {
        statutes::change_setting(game, setting, &proposal.settings.values);
    }
    if !proposal.settings.which.is_empty() {
        // Without rules nothing reads a modifier before the count is over, so one pass will do.
        match game.scenario.rulebook.is_empty() {
            true => game.set_own(Notes::SETTINGS_CHANGED, 1),
            false => modifiers::refresh_everyone(game),
        }
    }
    if proposal.reset_levels {
        game.tell(|| Event::LevelsReset);
        players::each(game, |seat| levels::set_level(game, seat, 0.into()));
    }
    let repealed = proposal.repeals.iter().map(|&law| (law, false));
    writing::enforce(game, repealed.chain(proposal.enacts.iter().map(|&law| (law, true))), cause);
    if let Some(list) = proposal.steps {
        lists::run(game, &game.scenario.rulebook.lists[list], None, cause, Names::none());
    }
    hooks::finish_deed(game);
}
