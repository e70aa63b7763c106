//! Piles, and the copies that they start with (M6).

use sconce_rules::{Keyword, PileId, limits};

use super::stats::check_name;
use super::{Builder, define_each, or_zero};
use crate::keys::{Copies, Named, PileKeys};
use crate::{Owner, Pile, Problem, Problems, Scenario, SeenBy, Stack, ThingKind};

impl Builder {
    pub(super) fn piles(&mut self, piles: Named<PileKeys>) {
        let mut columns = [0; Owner::ALL.len()];
        for (name, keys) in define_each(piles, &mut self.scenario.names.piles, &mut self.problems) {
            let mut owner = keys.of.unwrap_or(Owner::Player);
            let (is_usable, seen_by) = (or_zero(keys.usable), keys.seen_by.unwrap_or(SeenBy::All));
            let fault = match owner {
                _ if self.scenario.names.stats.find(&name.text).is_some() => {
                    Some(("is a stat already", "rename one of them"))
                }
                Owner::Talisman => Some((
                    "cannot be a pile of a Talisman",
                    "make `of` \"player\", \"room\" or \"game\"",
                )),
                Owner::Room | Owner::Game if is_usable => Some((
                    "is no player's, so nobody can use its copies",
                    "remove `usable` or `of`",
                )),
                Owner::Game if seen_by == SeenBy::Owner => {
                    Some(("has no owner to see it", "make `seen_by` \"all\" or \"none\""))
                }
                _ => None,
            };
            if let Some((cause, fix)) = fault {
                self.problems
                    .push(Problem::at(&name.place, format!("`{}` {cause}", name.text)).fix(fix));
            }
            if owner == Owner::Talisman {
                owner = Owner::Game;
            }
            self.problems.note(check_name(&name, owner, "pile"));
            if self.scenario.piles.len() == limits::PILES {
                self.problems.push(
                    Problem::past_limit("piles", limits::PILES)
                        .placed(&name.place)
                        .fix("define fewer"),
                );
            }
            let talismans =
                keys.talismans.map(|copies| stack(&self.scenario, &copies, &mut self.problems));
            self.scenario.piles.push(Pile {
                owner,
                column: columns[owner as usize],
                is_usable,
                is_shuffled: or_zero(keys.shuffled),
                seen_by,
                talismans: talismans.unwrap_or_default(),
            });
            columns[owner as usize] += 1;
        }
    }

    /// Sees that there are not too many piles, over all their owners, nor too many copies in them.
    pub(super) fn count_copies(&mut self) {
        let scenario = &self.scenario;
        if scenario.piles.is_empty() && scenario.stats_of(Owner::Talisman).next().is_none() {
            return;
        }
        let in_piles = |owner, own: &[(PileId, Stack)]| -> i64 {
            let stacks = scenario.piles_of(owner).map(|(id, pile)| {
                own.iter().find(|own| own.0 == id).map_or(&pile.talismans, |own| &own.1)
            });
            stacks.flatten().map(|run| i64::from(run.1)).sum()
        };
        let held = |holdings: &crate::Holdings| -> i64 {
            let talismans =
                holdings.iter().filter(|held| scenario.thing(held.0).kind == ThingKind::Talisman);
            talismans.map(|held| i64::from(held.1)).sum()
        };
        let of_players = scenario.cohorts.iter().map(|cohort| {
            let own = cohort.piles.as_deref().map_or(&[][..], Vec::as_slice);
            (in_piles(Owner::Player, own) + held(&cohort.holdings))
                .saturating_mul(cohort.players.len() as i64)
        });
        let of_rooms = scenario.rooms.kinds.iter().map(|kind| {
            (in_piles(Owner::Room, &kind.piles) + held(&kind.talismans))
                .saturating_mul(kind.rooms.len() as i64)
        });
        let copies =
            of_players.chain(of_rooms).fold(in_piles(Owner::Game, &[]), i64::saturating_add);
        let owners = [
            (Owner::Player, scenario.players()),
            (Owner::Room, scenario.names.rooms.count() as usize),
        ];
        let piles: usize =
            owners.iter().map(|&(owner, count)| scenario.piles_of(owner).count() * count).sum();
        let sizes = [
            (copies, "copies of Talismans in a game with piles or stats of Talismans"),
            (piles as i64, "piles over all their owners"),
        ];
        self.scenario.starting_copies = copies as u64;
        for (_, what) in sizes.into_iter().filter(|size| size.0 > limits::COPIES) {
            self.problems.push(
                Problem::past_limit(what, limits::COPIES)
                    .fix("start with fewer, or lower a `count`"),
            );
        }
    }
}

pub(super) fn stack(scenario: &Scenario, copies: &Copies, problems: &mut Problems) -> Stack {
    let runs = copies.0.iter().filter_map(|(name, count)| {
        Some((
            problems.note(scenario.find_thing(&name.text, &name.place, ThingKind::Talisman))?,
            *count,
        ))
    });
    runs.filter(|run| run.1 > 0).collect()
}
