//! Proposals: voting, counting and passing (5.6 to 5.9, L9.6).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sconce_rules::{ProposalId, Refusal, Refusals};

use super::language::steps;
use super::{hooks, levels, modifiers, writing};
use crate::state::*;

#[inline]
pub fn refusals<P: Storage>(game: &View<P>, proposal: ProposalId) -> Refusals {
    Refusal::Closed.when(game.globals.standings[proposal.index()] != Standing::Open)
}

/// A vote replaces that player's earlier one (5.6).
pub fn vote(
    game: &mut View<impl Reads<Identity> + Writes<Marks>>,
    seat: Seat,
    proposal: ProposalId,
    in_favour: bool,
) {
    game.get_mut::<Marks>(seat).set(Mark::Voted(proposal), in_favour.into());
    game.journal.marked = true;
    game.tell(|| Event::Voted { player: game.id(seat), proposal, in_favour });
}

/// A proposal with any vote on it is counted, by Vote Power as the count starts, and carries when
/// for > against (5.7). Those that carry pass in order of margin, unless they conflict (5.8).
pub fn count(game: &mut View<impl WritesAll>) {
    let mut counts: Vec<_> = weigh(game).into_iter().collect();
    counts
        .sort_by_key(|&(proposal, [against, in_favour])| (Reverse(in_favour - against), proposal));
    let mut passed_now = BTreeMap::new();
    for (proposal, [against, in_favour]) in counts {
        if game.is_over() {
            return;
        }
        let conflicts = game.scenario.proposals[proposal.index()].conflicts.iter();
        let rival = conflicts
            .filter_map(|other| Some((passed_now.get(other)?, *other)))
            .min()
            .map(|first| first.1);
        let carries = in_favour > against;
        let (passed, rival) = (carries && rival.is_none(), rival.filter(|_| carries));
        game.tell(|| Event::Counted { proposal, in_favour, against, passed, rival });
        game.globals_mut().standings[proposal.index()] =
            if passed { Standing::Passed } else { Standing::Failed };
        if passed {
            passed_now.insert(proposal, passed_now.len());
            pass(game, proposal);
        }
    }
}

/// The Vote Power against and for each proposal, in tenths.
fn weigh(game: &View<impl ReadsAll>) -> BTreeMap<ProposalId, [i64; 2]> {
    let mut counts = BTreeMap::<_, [i64; 2]>::new();
    for seat in game.seats() {
        for &(mark, in_favour) in &game.get::<Marks>(seat).0 {
            if let Mark::Voted(proposal) = mark {
                counts.entry(proposal).or_default()[in_favour as usize] +=
                    i64::from(modifiers::vote_power(game, seat));
            }
        }
    }
    counts
}

/// A proposal that passes changes its settings, resets the Levels (5.9), repeals and enacts its
/// laws, and runs its steps.
fn pass(game: &mut View<impl WritesAll>, id: ProposalId) {
    let (proposal, cause) = (&game.scenario.proposals[id.index()], Cause::Proposal(id));
    let globals = game.globals_mut();
    globals.passed.push(id);
    proposal.settings.apply(&mut globals.settings);
    if !proposal.settings.which.is_empty() {
        // Without rules nothing reads a modifier before the count is over, so one pass will do.
        match game.scenario.rulebook.is_empty() {
            true => game.journal.settings_changed = true,
            false => modifiers::refresh_everyone(game),
        }
    }
    if proposal.reset_levels {
        game.tell(|| Event::LevelsReset);
        game.seats().for_each(|seat| levels::set_level(game, seat, 0));
    }
    let repealed = proposal.repeals.iter().map(|&law| (law, false));
    writing::enforce(game, repealed.chain(proposal.enacts.iter().map(|&law| (law, true))), cause);
    if let Some(list) = proposal.steps {
        steps::run_for_the_game(game, &game.scenario.rulebook.lists[list], cause);
    }
    hooks::finish_deed(game);
}
