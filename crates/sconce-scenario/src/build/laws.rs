//! Laws and proposals, as data.

use sconce_rules::{LawId, ProposalId, Traits, limits};

use super::hosts::path;
use super::rules::Uncompiled;
use super::{Builder, define_each, or_zero};
use crate::keys::*;
use crate::place::Text;
use crate::{Host, Law, Problem, Proposal};

impl Builder {
    /// Returns the `total_load` of traits, with theirs added.
    pub(super) fn laws(&mut self, laws: Named<LawKeys>, mut total_load: i64) -> i64 {
        for (name, keys) in define_each(laws, &mut self.scenario.names.laws, &mut self.problems) {
            let id = LawId(self.scenario.laws.len() as u32);
            let (mut traits, load, tags) = self.host(Host::Law(id), "laws", &name, keys.host);
            total_load += load;
            if total_load > limits::TRAIT_LOAD {
                let problem = Problem::past_limit("points of traits in laws", limits::TRAIT_LOAD);
                self.problems.push(problem.placed(&name.place).fix("give the laws fewer traits"));
                traits = Traits::default();
            }
            let lists = [keys.each_period, keys.at_start].map(|steps| steps.map(|steps| steps.0));
            if lists.iter().any(Option::is_some) {
                self.uncompiled.push((path("laws", &name), Uncompiled::Law(id, lists)));
            }
            let in_force = keys.in_force.unwrap_or(true);
            self.scenario.laws.push(Law {
                in_force,
                traits,
                tags,
                each_period: None,
                at_start: None,
            });
        }
        total_load
    }

    pub(super) fn proposals(&mut self, proposals: Named<ProposalKeys>) {
        let mut conflicts = Vec::new();
        let defined =
            define_each(proposals, &mut self.scenario.names.proposals, &mut self.problems);
        for (id, (name, keys)) in (0..).zip(defined) {
            for other in keys.conflicts.iter().flat_map(|names| &names.0) {
                match self.scenario.names.proposals.one(&other.text, &other.place) {
                    Ok(other) if other != id => conflicts.extend([(id, other), (other, id)]),
                    Ok(_) => self.problems.push(
                        Problem::at(&other.place, "a proposal cannot conflict with itself")
                            .fix("name another proposal"),
                    ),
                    Err(problem) => self.problems.push(problem),
                }
            }
            let path = path("proposals", &name);
            let proposal = Proposal {
                conflicts: Vec::new(),
                reset_levels: or_zero(keys.reset_levels),
                settings: self
                    .new_settings(&format!("{path}.rules"), keys.rules.unwrap_or_default()),
                repeals: self.named_laws(keys.repeals),
                enacts: self.named_laws(keys.enacts),
                steps: None,
            };
            let steps =
                keys.steps.map(|steps| (path, Uncompiled::Proposal(ProposalId(id), steps.0)));
            self.uncompiled.extend(steps);
            self.scenario.proposals.push(proposal);
        }
        conflicts.sort_unstable();
        for (proposal, other) in conflicts {
            self.scenario.proposals[proposal as usize].conflicts.push(ProposalId(other));
        }
    }

    fn named_laws(&mut self, names: Option<OneOrMore<Text>>) -> Vec<LawId> {
        let (laws, names) = (&self.scenario.names.laws, names.iter().flat_map(|names| &names.0));
        names
            .filter_map(|name| self.problems.note(laws.one(&name.text, &name.place)))
            .map(LawId)
            .collect()
    }
}
