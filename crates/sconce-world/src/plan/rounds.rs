//! How far the deeds of each round can reach, and so whether their order can matter (L9).

use sconce_rules::{Settings, Turns};
use sconce_scenario::*;

use super::raised::of_rules;
use super::{Lines, Minds};
use crate::state::{Globals, Layout, Round, Step, has_choices};

/// Whom one deed of a round can have to do with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spread {
    /// Nobody whom another deed has: no order is drawn, and any threads may share the round.
    Alone,
    /// The players who began the round in its room: each room is played in order, and rooms apart.
    Room,
    /// Anyone: the whole round is played in order.
    House,
}

/// What a scenario asks of each round.
#[derive(Clone, Debug, PartialEq)]
pub struct Rounds {
    /// Unheard and heard. It is `None` for a round in which nobody can have a deed.
    spreads: [Option<[Spread; 2]>; Round::ALL.len()],
    has_rules: [[bool; 2]; Round::ALL.len()],
    /// The figures that lines of business read, and those that picks do.
    figures: [Vec<u32>; 2],
    /// Until an Attack is made or foreseen, there are no links to see to.
    pub expects_fights: bool,
    /// Until `next turn` is played, no game waits in someone's turn.
    pub expects_pauses: bool,
    has_laws: bool,
    has_setup: bool,
    /// Whether players may ever go one by one, and whether they may have several picks together (M8).
    pub takes_turns: bool,
    pub repeats_picks: bool,
    /// Whether a player may choose more than once in a period, for any reason.
    pub picks_again: bool,
    /// Whether a pick may have arguments, or be drawn by lot.
    pub has_choices: bool,
    has_proposals: bool,
    pub business_reads_others: bool,
    /// Whether a player who is asked is told by whom. They are if anything reads `asker`.
    pub tells_asker: bool,
    /// Whether no deed in another room can change what a player picks.
    pub picks_keep_to_rooms: bool,
    /// Whether any rule asks who is in a room.
    pub look_into_rooms: bool,
    /// The most lines of business in one policy.
    pub most_business: usize,
}

impl Rounds {
    /// The footprint is that of the whole scenario.
    pub(super) fn new(
        scenario: &Scenario,
        (lines, minds): (&Lines, &Minds),
        whole: &Footprint,
        so_far: &[&Globals],
    ) -> Self {
        let can_be = |setting: Setting, test: fn(&Settings) -> bool| {
            let proposed = scenario
                .proposals
                .iter()
                .map(|it| &it.settings)
                .filter(|it| it.which.contains(&setting));
            (proposed
                .map(|it| &it.values)
                .chain([&scenario.settings])
                .chain(so_far.iter().map(|it| &it.settings)))
            .any(test)
        };
        let takes_turns = can_be(Setting::Turns, |it| it.turns == Turns::OneByOne)
            || so_far.iter().any(|it| it.turns.is_some());
        let is_together = can_be(Setting::Turns, |it| it.turns == Turns::Together);
        let can_fight =
            can_be(Setting::Actions, |it| it.missing_actions & 1 << Verb::Attack as u16 == 0)
                || scenario.history.amendments > 0;
        let (has_choices, asks) = (has_choices(scenario), whole.has(Effect::Asks));
        let policies = || lines.followed.iter().map(|&policy| &scenario.policies[policy as usize]);
        let business: Vec<_> = policies().flat_map(|policy| &policy.business).collect();
        let picks: Vec<_> = policies().flat_map(|policy| &policy.picks).collect();
        let [of_business, of_picks] = [&business, &picks].map(|lines| {
            let mut footprint = Footprint::default();
            let parts = lines.iter().flat_map(|line| line.expressions());
            parts.for_each(|part| footprint.add_expression(scenario, part));
            footprint
        });
        let footprint_of = |round, is_heard| {
            let reads = if round == Round::Business { &of_business } else { &Footprint::default() };
            let mut footprint = of_rules(scenario, round, reads, is_heard);
            match round {
                Round::Business if minds.policies.is_empty() => footprint
                    .add_if(of_business.has(Effect::ReadsRoomStats), Effect::ReadsOtherRooms),
                Round::Picks | Round::Business if has_choices => {
                    footprint.add_all(whole);
                    footprint.add(Effect::Runs);
                    footprint.add(Effect::ReachesHouse);
                }
                // The two ends of a broken link may be anywhere.
                Round::FightEnds => footprint.add(Effect::ReachesHouse),
                Round::Picks => add_picks(scenario, &picks, &mut footprint),
                _ => {}
            }
            footprint
        };
        let [unheard, heard] =
            [false, true].map(|is_heard| Round::ALL.map(|round| footprint_of(round, is_heard)));
        let both = |round| [&unheard[round as usize], &heard[round as usize]];
        let spreads = |round| both(round).map(|footprint| spread(round, footprint));
        let is_played = |round| match round {
            Round::Start => {
                scenario.rulebook.has(Hook::Start)
                    || scenario.things.iter().any(|it| it.lasts_formula.is_some())
            }
            Round::PeriodStart => scenario.rulebook.has(Hook::PeriodStart),
            Round::Exchanges => can_fight,
            Round::FightEnds => can_fight && scenario.rulebook.has(Hook::FightEnd),
            Round::Recovery => true,
            Round::Business => is_together && !lines.with_business.is_empty(),
            Round::Picks => {
                is_together && !(lines.with_picks.is_empty() && lines.compulsory.is_empty())
            }
            Round::RoomEffects => {
                scenario.rooms.kinds.iter().any(|kind| !kind.each_period.is_empty())
            }
            Round::PeriodEnd => scenario.rulebook.has(Hook::PeriodEnd),
            Round::Expiry => !Layout::timed_things(scenario, whole).is_empty(),
        };
        let repeats_picks = is_played(Round::Picks) && can_be(Setting::Picks, |it| it.picks > 1);
        let reads_changing_rooms = heard[Round::Picks as usize].has(Effect::WritesRoom)
            && of_picks.has(Effect::ReadsOtherRooms);
        Self {
            spreads: Round::ALL.map(|it| is_played(it).then(|| spreads(it))),
            has_rules: Round::ALL.map(|round| both(round).map(|it| it.has(Effect::Runs))),
            figures: [&of_business, &of_picks].map(|footprint| figures_read(scenario, footprint)),
            expects_fights: true,
            expects_pauses: false,
            has_laws: scenario.laws.iter().any(|law| law.each_period.is_some()),
            has_setup: minds.observes
                || scenario.laws.iter().any(|law| law.at_start.is_some())
                || scenario.piles.iter().any(|it| it.is_shuffled),
            takes_turns,
            repeats_picks,
            picks_again: takes_turns || repeats_picks || asks,
            has_choices,
            has_proposals: !scenario.proposals.is_empty(),
            tells_asker: whole.has(Effect::ReadsAsker),
            business_reads_others: of_business.has(Effect::ReadsOthers),
            picks_keep_to_rooms: !of_picks.has(Effect::ReachesHouse) && !reads_changing_rooms,
            look_into_rooms: heard
                .iter()
                .chain([&of_business])
                .any(|it| it.has(Effect::ReachesRoom))
                || (takes_turns || repeats_picks || asks),
            most_business: policies().map(|policy| policy.business.len()).max().unwrap_or(0),
        }
    }

    /// Whether anything can happen in a step.
    pub fn plays(&self, step: Step) -> bool {
        match step {
            Step::Round(Round::Exchanges | Round::FightEnds) if !self.expects_fights => false,
            Step::Round(round) => self.spreads[round as usize].is_some(),
            Step::Laws => self.has_laws,
            Step::Votes | Step::Modifiers => self.has_proposals,
            Step::Setup => self.has_setup,
            Step::MorePicks => self.repeats_picks,
            Step::OneByOne => self.takes_turns,
            Step::Disengagement => self.plays(Step::Round(Round::Exchanges)),
            Step::Opening => true,
        }
    }

    pub fn spread(&self, round: Round, is_heard: bool) -> Spread {
        self.spreads[round as usize].map_or(Spread::Alone, |spreads| spreads[usize::from(is_heard)])
    }

    /// Has every round draw an order for the whole House, which must change no state.
    pub fn spread_all(&mut self) {
        self.spreads.iter_mut().flatten().for_each(|spread| *spread = [Spread::House; 2]);
    }

    /// Whether a rule of the language can step into this round.
    pub fn has_rules(&self, round: Round) -> bool {
        self.has_rules[round as usize][0]
    }

    /// Whether one is taken to, when the round is heard.
    pub fn has_rules_when_heard(&self, round: Round) -> bool {
        self.has_rules[round as usize][1]
    }

    /// The figures that the lines of a round read, in ascending order.
    pub fn figures(&self, round: Round) -> &[u32] {
        match round {
            Round::Business => &self.figures[0],
            Round::Picks => &self.figures[1],
            _ => &[],
        }
    }
}

fn spread(round: Round, footprint: &Footprint) -> Spread {
    let has = |effect| footprint.has(effect);
    let uses_room = has(Effect::ReachesRoom) || has(Effect::WritesRoom);
    if has(Effect::ReachesHouse)
        || (uses_room && has(Effect::MovesPlayers))
        || (has(Effect::WritesRoom) && has(Effect::ReadsOtherRooms))
    {
        Spread::House
    } else if uses_room
        || round == Round::Picks
        || (has(Effect::ReachesOpponent) && round != Round::Exchanges)
    {
        Spread::Room
    } else {
        Spread::Alone
    }
}

fn add_picks(scenario: &Scenario, lines: &[&Line], footprint: &mut Footprint) {
    let (mut moves_itself, mut moves_others) = (false, false);
    for action in lines.iter().filter_map(|line| line.action) {
        moves_itself |= action == Action::Move(());
        let Action::Use(usable, ..) = action else { continue };
        let procedure = scenario.procedure(usable);
        procedure
            .steps
            .into_iter()
            .chain(procedure.failure)
            .for_each(|it| footprint.add_all(&scenario.rulebook.of_lists[it]));
        footprint.add_procedure(scenario, procedure);
        footprint.add_if(
            procedure.targets.is_some_and(|it| it.reach != Reach::Room),
            Effect::ReachesHouse,
        );
        moves_itself |= procedure.user.move_to.is_some();
        moves_others |= procedure.target.move_to.is_some();
    }
    // Whoever is moved before their turn may act in a room whose exits others open and close.
    let has_openers = scenario.ordinances.iter().any(|ordinance| ordinance.opens.is_some());
    let is_moved = moves_others || footprint.has(Effect::MovesPlayers);
    footprint.add_if(has_openers && is_moved, Effect::ReachesHouse);
    footprint.add_if(moves_itself || moves_others, Effect::MovesPlayers);
}

/// The figures that some lines read, with those that the figures read, in ascending order.
fn figures_read(scenario: &Scenario, of_lines: &Footprint) -> Vec<u32> {
    let mut footprint = of_lines.clone();
    // A figure reads only earlier ones.
    let is_read = |&figure: &u32| {
        let is_read = footprint.has(Effect::ReadsFigure(figure));
        if is_read {
            footprint.add_expression(scenario, &scenario.figures[figure as usize].expression);
        }
        is_read
    };
    let mut figures: Vec<_> = (0..scenario.figures.len() as u32).rev().filter(is_read).collect();
    figures.reverse();
    figures
}
