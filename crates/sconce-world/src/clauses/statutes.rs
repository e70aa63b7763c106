//! The rules that play can change: settings, the laws in force, and the standing of proposals.

use sconce_rules::{Keyword, LawId, ProposalId, Settings};
use sconce_scenario::Setting;

use crate::machine::*;
use crate::state::Standing;

/// A setting in its units. A choice is its place among its words, and -1 is a room or a formula that is not set.
#[inline(always)]
pub fn setting<M: Machine>(game: &View<M>, setting: Setting) -> Int<M> {
    match game.plan.fixed_setting(setting) {
        Some(value) => value.into(),
        None => {
            game.own(game.plan.layout.setting(setting).expect("one that can change has a place"))
        }
    }
}

/// All the settings as they now are.
pub fn settings(game: &View<Now>) -> Settings {
    let mut settings = game.scenario.settings;
    for &which in Setting::ALL.iter().filter(|&&which| game.plan.fixed_setting(which).is_none()) {
        which.restore(setting(game, which).get(), &mut settings, game.scenario);
    }
    settings
}

pub fn change_setting(game: &View<Now>, which: Setting, to: &Settings) {
    game.plan
        .layout
        .setting(which)
        .into_iter()
        .for_each(|field| game.set_own(field, which.stored(to)));
}

#[inline(always)]
pub fn is_in_force<M: Machine>(game: &View<M>, law: LawId) -> Flag<M> {
    game.plan
        .fixed_law(law)
        .map_or_else(|| game.own(game.plan.layout.in_force(law)).is_not(0), Flag::from)
}

#[inline]
pub fn is_open<M: Machine>(game: &View<M>, proposal: ProposalId) -> Flag<M> {
    game.own(game.plan.layout.standing(proposal)).is(0)
}

#[inline]
pub fn has_passed<M: Machine>(game: &View<M>, proposal: ProposalId) -> Flag<M> {
    game.own(game.plan.layout.standing(proposal)).above(1)
}

pub fn standing(game: &View<Now>, proposal: ProposalId) -> Standing {
    match (is_open(game, proposal).get(), has_passed(game, proposal).get()) {
        (true, _) => Standing::Open,
        (_, true) => Standing::Passed,
        _ => Standing::Failed,
    }
}

/// The proposals that have passed, in that order.
pub fn passed(game: &View<Now>) -> Vec<ProposalId> {
    let all = (0..game.scenario.proposals.len() as u32).map(ProposalId);
    let mut passed: Vec<_> = all.filter(|&proposal| has_passed(game, proposal).get()).collect();
    passed.sort_by_key(|&proposal| game.own(game.plan.layout.standing(proposal)).get());
    passed
}

/// A proposal fails, or passes after so many others have.
pub fn close(game: &View<Now>, proposal: ProposalId, passed_before: Option<usize>) {
    game.set_own(game.plan.layout.standing(proposal), passed_before.map_or(1, |before| 2 + before));
}
