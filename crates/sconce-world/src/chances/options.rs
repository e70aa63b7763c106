//! What the solved players can choose at a stop.

use hashbrown::HashMap;
use sconce_rules::{ProposalId, ThingId};
use sconce_scenario::{Action, ThingKind, Type};

use super::branches::TooMany;
use super::desk::Desk;
use super::stages::{Cursor, Stage};
use super::turn::Turn;
use crate::clauses::actions::{self, Deed};
use crate::clauses::choices::Pick;
use crate::clauses::policies::{figures, picks};
use crate::clauses::{counts, knowing};
use crate::machine::scratch::FOUND;
use crate::machine::*;
use crate::plan::Plan;
use crate::state::*;

/// The [work](super::Effort) of putting a choice into words.
const WORK_OF_A_LABEL: u64 = 16;

/// A choice in words, as a policy would give it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub words: String,
    /// What another player knows of it, which is less if it is secret.
    pub in_public: String,
}

#[derive(Clone)]
pub enum Act {
    /// To wait, or to have done with business.
    Nothing,
    Pick(Turn),
    Business(u32),
}

pub struct Choice {
    pub act: Act,
    pub label: u32,
}

/// One thread's memory of the labels that no state can change.
pub type Labels = HashMap<Option<Turn>, u32>;

/// What a free player could do besides picking. `spend 1` stands for every spend.
pub fn business(plan: &Plan, may_spend: bool) -> Vec<Action<(), ()>> {
    let (scenario, things) = (&plan.scenario, |kind| plan.scenario.things_of(kind).map(ThingId));
    let votes = (0..scenario.proposals.len() as u32)
        .flat_map(|id| [true, false].map(|side| Action::Vote(ProposalId(id), side)));
    let for_sale = things(ThingKind::Talisman).filter(|&it| scenario.thing(it).price.is_some());
    let all = [Action::LevelUp]
        .into_iter()
        .chain(may_spend.then_some(Action::Spend(1)))
        .chain(things(ThingKind::Ability).map(Action::Create));
    all.chain(for_sale.map(Action::Buy)).chain(votes).filter(|it| exists(plan, it)).collect()
}

/// The places of the actions that they could pick.
pub fn picks(plan: &Plan) -> Vec<u32> {
    (0..).zip(&plan.lines.actions).filter(|it| exists(plan, it.1)).map(|it| it.0).collect()
}

fn exists(plan: &Plan, action: &Action<(), ()>) -> bool {
    let missing = plan.fixed_setting(sconce_scenario::Setting::Actions).unwrap_or(0);
    missing & 1 << action.verb() as u32 == 0
}

impl Desk<'_> {
    pub fn label(&self, words: String, in_public: Option<String>) -> u32 {
        self.guide.add_work(WORK_OF_A_LABEL);
        let label = Label { in_public: in_public.unwrap_or_else(|| words.clone()), words };
        self.chances.register().labels.insert_full(label).0 as u32
    }

    fn label_of(&self, turn: &Option<Turn>, known: &mut Labels) -> u32 {
        if let Some(&label) = known.get(turn) {
            return label;
        }
        let (game, mut is_steady) = (&self.game(), true);
        let label = turn.as_ref().map_or_else(
            || self.label("wait".to_owned(), None),
            |turn| {
                let deed = turn.deed(game);
                if let Action::Use(usable, ..) = deed.action {
                    let takes = &game.scenario.procedure(usable).takes;
                    is_steady = deed.this.get() < 0
                        && takes.iter().all(|it| !matches!(it.kind(), Type::Copy | Type::Set(_)));
                }
                self.label(
                    knowing::own_words(game, turn.seat(), deed),
                    Some(knowing::public_words(game, turn.seat(), deed)),
                )
            },
        );
        known.extend(is_steady.then(|| (turn.clone(), label)));
        label
    }

    /// Lists what one side can choose at the stop that is laid out. It is nothing if the choice is not theirs.
    pub fn list_choices(
        &self,
        cursor: &Cursor,
        side: usize,
        known: &mut Labels,
        choices: &mut Vec<Choice>,
    ) -> Result<(), TooMany> {
        choices.clear();
        let (game, Some(seat)) = (&self.game(), self.seat_of(side)) else { return Ok(()) };
        let is_theirs = match cursor.stage {
            Stage::InTurn => game.own(Progress::TURN).is(seat + 1).get(),
            Stage::AfterPicks => false,
            _ => self.is_picking(cursor, seat),
        };
        if !is_theirs || (cursor.business != 0 && cursor.business.trailing_zeros() != side as u32) {
            return Ok(());
        }
        self.begin_stage();
        if cursor.business != 0 {
            self.list_business(seat, choices);
            return Ok(());
        }
        let mut turns = smallvec::SmallVec::<[_; 8]>::new();
        let compulsory = &game.plan.lines.compulsory;
        if self.chances.solving.players[side].1 {
            turns.push(None);
            let mut may_pass = true;
            for action in &self.era.actions {
                let listed = turns.len();
                self.list_legal(seat, *action, &mut |it| turns.push(Some(it)));
                may_pass &= turns.len() == listed || !compulsory.contains(action);
            }
            turns.drain(..usize::from(!may_pass));
        } else {
            let allow = || {
                figures::work_out(game, Round::Picks);
                let allowed = picks::allowed(game, seat, None);
                turns.extend(
                    allowed
                        .into_iter()
                        .map(|pick| pick.map(|pick| Turn::of_pick(game, seat, pick))),
                );
                Ok(Some(0))
            };
            // A line whose condition is left to chance is allowed if that can hold.
            self.follow_aside(allow, |_, _| {})?;
            if turns.is_empty() {
                turns.push(None);
            }
            if turns.contains(&None) {
                let listed = turns.len();
                for &action in compulsory {
                    self.list_legal(seat, action, &mut |it| turns.push(Some(it)));
                }
                if turns.len() > listed {
                    turns.retain(|turn| turn.is_some());
                }
            }
        }
        self.guide.add_members(game.own(Notes::MEMBERS_SEEN).get());
        self.guide.add_work(turns.len() as u64 / 2);
        let mut seen = hashbrown::HashSet::new();
        for turn in turns {
            let label = self.label_of(&turn, known);
            if choices.len() == 16 {
                seen.extend(choices.iter().map(|it| it.label));
            }
            if if choices.len() < 16 {
                choices.iter().all(|it| it.label != label)
            } else {
                seen.insert(label)
            } {
                choices.push(Choice { act: turn.map_or(Act::Nothing, Act::Pick), label });
            }
        }
        // Their order must tell nothing that is secret.
        if self.chances.has_secrets() {
            let register = self.chances.register();
            choices.sort_by_key(|choice| &register.labels[choice.label as usize].words);
        }
        Ok(())
    }

    /// Follows each way of something that changes nothing, and so needs no merging.
    fn follow_aside(
        &self,
        mut play: impl FnMut() -> Result<Option<usize>, TooMany>,
        visit: impl FnMut(usize, f64),
    ) -> Result<(), TooMany> {
        const MOST_WAYS: u32 = 1_000_000;
        let mut ways = 0..MOST_WAYS;
        self.guide.branches.follow(&[], || ways.next().ok_or(TooMany).and_then(|_| play()), visit)
    }

    fn list_legal(&self, seat: Int<Now>, action: u32, visit: &mut dyn FnMut(Turn)) {
        let game = &self.game();
        game.with_pushed(
            FOUND,
            || _ = game.call(Family::ListLegal.of(action), &[seat]),
            |start, end| {
                let places = (start.get()..end.get()).step_by(Pick::<Now>::SIZE as usize);
                places
                    .for_each(|at| visit(Turn::of_pick(game, seat, Pick::found(game, at.into()))));
            },
        );
    }

    /// Nobody may hold the game up by changing their vote for ever.
    fn list_business(&self, seat: Int<Now>, choices: &mut Vec<Choice>) {
        let game = &self.game();
        choices.push(Choice {
            act: Act::Nothing,
            label: self.label("no more business".to_owned(), None),
        });
        for (number, &action) in (0..).zip(&self.era.business) {
            let has_voted = matches!(action, Action::Vote(on, _) if counts::mark(game, Some(seat), Mark::Voted(on)).get() != 0);
            if !has_voted && actions::refusals(game, seat, Deed::new(action)).is_empty().get() {
                let label = self.label(knowing::own_words(game, seat, Deed::new(action)), None);
                choices.push(Choice { act: Act::Business(number), label });
            }
        }
    }

    /// Shows `visit` the label of each pick that a side's policy could make, with its chance.
    pub fn as_written(
        &self,
        side: usize,
        known: &mut Labels,
        mut visit: impl FnMut(u32, f64),
    ) -> Result<(), TooMany> {
        let seat = self.seat_of(side).expect("they have a choice");
        let pick = || {
            self.begin_stage();
            Ok(Some(self.label_of(&Turn::picked(&self.game(), seat), known) as usize))
        };
        self.follow_aside(pick, |label, chance| visit(label as u32, chance))
    }
}

impl Cursor {
    /// Goes on from a stop with what each side has chosen, if anything.
    #[inline(always)]
    pub fn decide(&mut self, acts: [Option<&Act>; 2]) {
        let is_decided = acts.iter().any(Option::is_some);
        for act in acts.into_iter().flatten() {
            match act {
                Act::Nothing => {}
                Act::Pick(turn) => self.turns.push(turn.clone()),
                Act::Business(number) => return self.stage = Stage::Business(*number),
            }
        }
        match self.stage {
            _ if self.business != 0 => self.business &= self.business - 1,
            Stage::BeforePicks => self.stage = Stage::Picking(0),
            Stage::AfterPicks => self.stage = Stage::ByPolicy,
            Stage::InTurn => {
                self.stage = if is_decided { Stage::AsDecided } else { Stage::ByPolicy }
            }
            _ => {}
        }
    }
}
