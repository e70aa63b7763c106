//! How far the deeds of each round can reach, and so whether their order can matter (L9).

use sconce_rules::{Death, Keyword, Settings, Trait, Turns};
use sconce_scenario::*;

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
            let mut footprint = of_rules(scenario, round, is_heard);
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

/// The round that alone can raise a hook. The others can come of any change.
fn home_of(hook: Hook) -> Option<Round> {
    match hook {
        Hook::Start => Some(Round::Start),
        Hook::Action(verb) if verb.is_business() => Some(Round::Business),
        Hook::Action(_) | Hook::Attacked => Some(Round::Picks),
        Hook::PeriodEnd => Some(Round::PeriodEnd),
        Hook::PeriodStart => Some(Round::PeriodStart),
        Hook::Respawn => Some(Round::Recovery),
        Hook::Expire => Some(Round::Expiry),
        _ => None,
    }
}

/// What a round must do for a hook to be raised, if that is more than any change.
fn cause_of(hook: Hook) -> Option<Effect> {
    match hook {
        Hook::DealDamage | Hook::TakeDamage | Hook::WouldDealDamage | Hook::WouldTakeDamage => {
            Some(Effect::Damages)
        }
        Hook::Die | Hook::Kill | Hook::WouldDie => Some(Effect::Harms),
        _ => None,
    }
}

/// Of the rules that can step into a round, and of the moves that the round makes itself. A round that
/// `is_heard` is taken to raise every hook without a home, since saves hold its events in that order.
fn of_rules(scenario: &Scenario, round: Round, is_heard: bool) -> Footprint {
    let (book, mut footprint) = (&scenario.rulebook, Footprint::default());
    if round == Round::Recovery && !recovery_has_rules(scenario) {
        return footprint;
    }
    let has_exchanges = matches!(round, Round::Exchanges | Round::Picks);
    footprint.add_if(has_exchanges || is_heard, Effect::Damages);
    footprint.add_if(has_exchanges || is_heard || round == Round::RoomEffects, Effect::Harms);
    // A step that writes a status's time can make it expire in any round.
    let expires_early = scenario.things.iter().any(|it| it.lasts_formula.is_some())
        || book.of_all_lists.has(Effect::SetsTime);
    let can_come_up = |hook| {
        if hook == Hook::Expire && expires_early {
            return true;
        }
        let is_of_a_turn = matches!(hook, Hook::TurnStart | Hook::TurnEnd);
        home_of(hook).is_none_or(|home| home == round)
            && !is_of_a_turn
            && (hook != Hook::WouldRoll || has_exchanges)
    };
    // Harm may lead to damage, and that to no further cause.
    for cause in [None, Some(Effect::Harms), Some(Effect::Damages)] {
        if cause.is_none_or(|cause| footprint.has(cause)) {
            let raised = book
                .of_hooks
                .iter()
                .filter(|filed| can_come_up(filed.0) && cause_of(filed.0) == cause);
            raised.for_each(|(_, of_hook)| footprint.add_all(of_hook));
        }
    }
    let verbs = Verb::ALL.iter().filter(|&&verb| home_of(Hook::Action(verb)) == Some(round));
    (book.all_formulas().chain(verbs.flat_map(|&verb| book.forbids(verb))).map(|filed| &filed.1))
        .chain(book.stat_traits.iter().map(|filed| &filed.2))
        .chain(book.combat.iter().filter(|_| has_exchanges).map(|combat| &combat.formula))
        .chain(
            scenario
                .things
                .iter()
                .filter_map(|it| it.lasts_formula)
                .map(|id| &book.combat[id.index()].formula),
        )
        .for_each(|formula| footprint.add_expression(scenario, &formula.expression));
    let can_be = |test: fn(&Settings) -> bool| {
        let proposed = scenario.proposals.iter().map(|proposal| &proposal.settings.values);
        scenario.history.amendments > 0 || proposed.chain([&scenario.settings]).any(test)
    };
    let moves = match round {
        Round::RoomEffects => {
            scenario.rooms.kinds.iter().any(|it| it.each_period.move_to.is_some())
        }
        Round::Recovery => {
            can_be(|it| it.death == Death::Respawn) && can_be(|it| it.respawn_room.is_some())
        }
        _ => false,
    };
    footprint.add_if(moves, Effect::MovesPlayers);
    footprint
}

/// Whether recovery itself can set any rule going. If not, none of the others can follow.
fn recovery_has_rules(scenario: &Scenario) -> bool {
    let is_raised = |hook| {
        matches!(
            hook,
            Hook::Change(_) | Hook::WouldGain(_) | Hook::Awaken | Hook::Enter | Hook::Respawn
        )
    };
    scenario.rulebook.of_hooks.iter().any(|filed| is_raised(filed.0))
        || !scenario.rulebook.formulas(Trait::HealthGain).is_empty()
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
