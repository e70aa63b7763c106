//! How far the deeds of each round can reach, and so whether their order can matter (L9).
//!
//! It is worked out from the scenario, and errs on the side of more reach. Too much costs time,
//! and too little would change results.

use sconce_rules::{Death, Keyword, PolicyId, Settings, limits};
use sconce_scenario::*;

use super::period::Round;
use crate::state::{Globals, Storage, View};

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

/// What some rules can touch, beyond `self` and the players that their event names.
#[derive(Clone, Copy, Default)]
struct Footprint {
    has_rules: bool,
    opponent: bool,
    here: bool,
    writes_rooms: bool,
    reads_other_rooms: bool,
    moves: bool,
    house: bool,
}

impl Footprint {
    /// A player who is only `compared` is not touched.
    fn read(&mut self, scenario: &Scenario, expression: &Expression, compared: bool) {
        let holds_player = |stat| scenario.stat(stat).kind == Type::Player;
        match *expression {
            Expression::Player(_) | Expression::PlayerUntilGone(_) => self.house |= !compared,
            Expression::ReadOwn(property) | Expression::Read(_, property) if !compared => {
                match property {
                    Property::Field(Field::Opponent) => self.opponent = true,
                    Property::Stat(stat) => self.house |= holds_player(stat),
                    _ => {}
                }
            }
            Expression::GameStat(stat) => self.house |= holds_player(stat) && !compared,
            Expression::RoomStat(ref room, stat) => {
                self.house |= holds_player(stat) && !compared;
                self.reads_other_rooms |= !is_someones_room(room);
            }
            Expression::Search(ref search) => self.go_through(&search.members.set),
            _ => {}
        }
        let compares =
            matches!(expression, Expression::Binary(Operator::Equal | Operator::Unequal, _));
        expression.parts().into_iter().for_each(|part| self.read(scenario, part, compares));
    }

    fn go_through(&mut self, set: &Set) {
        self.house |= matches!(set, Set::Everyone | Set::Group(_));
        self.here |= *set == Set::Here;
    }

    fn formula(&mut self, scenario: &Scenario, formula: &Formula) {
        self.has_rules = true;
        self.read(scenario, &formula.expression, false);
    }

    fn list(&mut self, scenario: &Scenario, list: ListId) {
        // An Ability that is destroyed by lot is counted for the whole game (5.4).
        let may_be_ability = |thing: &Expression| match *thing {
            Expression::Constant(id) => {
                scenario.things.get(id as usize).is_none_or(Thing::is_ability)
            }
            _ => true,
        };
        let is_room = |holder: &Holder| matches!(holder, Holder::Room(_));
        self.has_rules = true;
        for step in scenario.rulebook.lists[list].all() {
            step.expressions().into_iter().for_each(|part| self.read(scenario, part, false));
            match &step.instruction {
                Instruction::Write(Variable::Player(_, Writable::Room), ..) => self.moves = true,
                Instruction::Write(Variable::Room(room, _), ..) if is_someones_room(room) => {
                    self.writes_rooms = true
                }
                Instruction::Write(
                    Variable::Player(_, Writable::Level) | Variable::Room(..) | Variable::Game(_),
                    ..,
                )
                | Instruction::Enforce(..)
                | Instruction::EndGame => self.house = true,
                Instruction::Give { to, thing, .. } => {
                    self.house |= is_room(to) || may_be_ability(thing)
                }
                Instruction::Take { from, goods, to } => {
                    let moves_ability = to.is_some()
                        && matches!(goods, Goods::Copies { thing, .. } if may_be_ability(thing));
                    self.house |=
                        is_room(from) || to.as_ref().is_some_and(is_room) || moves_ability;
                }
                Instruction::Disengage { now, .. } => self.opponent |= now,
                Instruction::ForEach(members, _) => self.go_through(&members.set),
                _ => {}
            }
        }
    }

    /// `least` is the spread of the round's built-in deeds.
    fn spread(self, least: Spread, deeds_are_links: bool) -> Spread {
        let uses_room = self.here || self.writes_rooms;
        if self.house || (uses_room && self.moves) || (self.writes_rooms && self.reads_other_rooms)
        {
            Spread::House
        } else if uses_room || (self.opponent && !deeds_are_links) {
            Spread::Room
        } else {
            least
        }
    }
}

fn is_someones_room(room: &Expression) -> bool {
    matches!(room, Expression::ReadOwn(property) | Expression::Read(_, property) if *property == Property::Field(Field::Room))
}

/// The round that alone can raise a hook. The others can come of any change.
fn home_of(hook: Hook) -> Option<Round> {
    match hook {
        Hook::Start => Some(Round::Start),
        Hook::Action(verb) if verb.is_business() => Some(Round::Business),
        Hook::Action(_) | Hook::Attacked => Some(Round::Picks),
        Hook::PeriodEnd => Some(Round::PeriodEnd),
        Hook::Respawn => Some(Round::Recovery),
        Hook::Expire => Some(Round::Expiry),
        _ => None,
    }
}

/// What a scenario asks of each round.
#[derive(Clone, Debug)]
pub struct Plan {
    /// `None` for a round in which nobody can have a deed.
    spreads: [Option<Spread>; Round::COUNT],
    has_rules: [bool; Round::COUNT],
    /// The figures that lines of business read, and those that picks do.
    pub figures: [Vec<u32>; 2],
    pub business_reads_others: bool,
    /// Whether any rule asks who is in a room.
    pub looks_into_rooms: bool,
    /// The most lines of business in one policy, and the most slots that a pick needs.
    most_business: usize,
    /// The policies that anyone follows, sorted.
    followed: Vec<PolicyId>,
    pub most_slots: Slot,
}

impl Plan {
    pub fn new(scenario: &Scenario) -> Self {
        let mut followed: Vec<_> =
            scenario.cohorts.iter().filter_map(|cohort| cohort.policy).collect();
        followed.sort_unstable();
        followed.dedup();
        let policies = || followed.iter().map(|policy| &scenario.policies[policy.index()]);
        let business: Vec<_> = policies().flat_map(|policy| &policy.business).collect();
        let picks: Vec<_> = policies().flat_map(|policy| &policy.picks).collect();
        let (mut spreads, mut has_rules, mut looks_into_rooms) =
            ([None; Round::COUNT], [false; Round::COUNT], false);
        let kinds = &scenario.rooms.kinds;
        for (round, is_played) in [
            (Round::Start, scenario.rulebook.has(Hook::Start)),
            (Round::Exchanges, true),
            (Round::Business, !business.is_empty()),
            (Round::Picks, !picks.is_empty()),
            (Round::RoomEffects, kinds.iter().any(|kind| !kind.each_period.is_empty())),
            (Round::PeriodEnd, scenario.rulebook.has(Hook::PeriodEnd)),
            (Round::Recovery, true),
            (Round::Expiry, scenario.things.iter().any(|thing| thing.lasts.is_some())),
        ] {
            let footprint = footprint(
                scenario,
                round,
                if round == Round::Business { &business } else { &picks },
            );
            let least = if round == Round::Picks { Spread::Room } else { Spread::Alone };
            spreads[round as usize] =
                is_played.then(|| footprint.spread(least, round == Round::Exchanges));
            has_rules[round as usize] = footprint.has_rules;
            looks_into_rooms |= footprint.here;
        }
        let is_here = |part: &Expression| matches!(part, Expression::Search(search) if search.members.set == Set::Here);
        let reads_others = |part: &Expression| match part {
            Expression::Owns(owns) => {
                matches!(&owns.0, Holder::Player(player) if *player != Expression::Own)
            }
            Expression::Remaining(parts) => parts[0] != Expression::Own,
            _ => matches!(part, Expression::Read(..) | Expression::Search(_)),
        };
        let in_business = |test: &dyn Fn(&Expression) -> bool| {
            business.iter().flat_map(|line| line.expressions()).any(|part| part.any(&test))
        };
        Self {
            spreads,
            has_rules,
            figures: [&business, &picks].map(|lines| figures_read(scenario, lines)),
            business_reads_others: in_business(&reads_others),
            looks_into_rooms: looks_into_rooms || in_business(&is_here),
            most_business: policies().map(|policy| policy.business.len()).max().unwrap_or(0),
            most_slots: picks.iter().map(|line| line.slots).max().unwrap_or(slot::FIRST_FREE),
            followed: followed.clone(),
        }
    }

    pub fn follows(&self, policy: PolicyId) -> bool {
        self.followed.binary_search(&policy).is_ok()
    }

    pub fn plays(&self, round: Round) -> bool {
        self.spreads[round as usize].is_some()
    }

    /// Whether a rule of the language can step into this round.
    pub fn has_rules(&self, round: Round) -> bool {
        self.has_rules[round as usize]
    }

    /// Whether this round can be played room by room.
    pub fn goes_by_room(&self, round: Round) -> bool {
        self.spreads[round as usize] >= Some(Spread::Room)
    }

    /// Near the limit on holdings, it matters who does their business first.
    #[inline(always)]
    pub fn is_near_limit(&self, globals: &Globals, players: usize) -> bool {
        limits::HELD - globals.held.get() < (players * self.most_business) as i64
    }

    /// The spread of a round that is about to be played.
    #[inline(always)]
    pub fn spread<P: Storage>(&self, game: &View<P>, round: Round) -> Spread {
        match self.spreads[round as usize].unwrap_or(Spread::Alone) {
            Spread::Room if game.journal.links_span => Spread::House,
            _ if round == Round::Business
                && self.is_near_limit(&game.globals, game.seating.count()) =>
            {
                Spread::House
            }
            spread => spread,
        }
    }
}

/// Every value that the settings can have, as the file and its proposals give them.
pub fn all_settings(scenario: &Scenario) -> impl Iterator<Item = &Settings> {
    [&scenario.settings]
        .into_iter()
        .chain(scenario.proposals.iter().map(|proposal| &proposal.settings.values))
}

/// `lines` are the policies' lines for this round, if it has any.
fn footprint(scenario: &Scenario, round: Round, lines: &[&Line]) -> Footprint {
    let (book, mut footprint) = (&scenario.rulebook, Footprint::default());
    if round == Round::Recovery && !recovery_has_rules(scenario) {
        return footprint;
    }
    let has_exchanges = matches!(round, Round::Exchanges | Round::Picks);
    for &(hook, _, list) in &book.hooks {
        if home_of(hook).is_none_or(|home| home == round)
            && (hook != Hook::WouldRoll || has_exchanges)
        {
            footprint.list(scenario, list);
        }
    }
    book.all_formulas().for_each(|(_, formula)| footprint.formula(scenario, formula));
    book.combat
        .iter()
        .filter(|_| has_exchanges)
        .for_each(|combat| footprint.formula(scenario, &combat.formula));
    for &verb in Verb::ALL.iter().filter(|&&verb| home_of(Hook::Action(verb)) == Some(round)) {
        book.forbids(verb).iter().for_each(|(_, condition)| footprint.formula(scenario, condition));
    }
    match round {
        Round::Business => {
            let reads_rooms = |part: &Expression| matches!(part, Expression::RoomStat(..));
            footprint.reads_other_rooms |=
                lines.iter().flat_map(|line| line.expressions()).any(|part| part.any(&reads_rooms));
        }
        Round::Picks => add_picks(scenario, lines, &mut footprint),
        Round::RoomEffects => {
            footprint.moves |=
                scenario.rooms.kinds.iter().any(|kind| kind.each_period.move_to.is_some())
        }
        Round::Recovery => {
            let any = |test: fn(&Settings) -> bool| {
                all_settings(scenario).any(test) || scenario.history.amendments > 0
            };
            footprint.moves |= any(|settings| settings.death == Death::Respawn)
                && any(|settings| settings.respawn_room.is_some());
        }
        _ => {}
    }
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
    scenario.rulebook.hooks.iter().any(|filed| is_raised(filed.0))
        || !scenario.rulebook.formulas(sconce_rules::Trait::HealthGain).is_empty()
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
            .for_each(|list| footprint.list(scenario, list));
        procedure
            .requires
            .iter()
            .chain(&procedure.uses)
            .for_each(|formula| footprint.formula(scenario, formula));
        footprint.house |= procedure.targets.is_some_and(|targets| targets.reach != Reach::Room);
        moves_itself |= procedure.user.move_to.is_some();
        moves_others |= procedure.target.move_to.is_some();
    }
    // Whoever is moved before their turn may act in a room whose exits others open and close.
    let has_openers = scenario.ordinances.iter().any(|ordinance| ordinance.opens.is_some());
    footprint.house |= has_openers && (moves_others || footprint.moves);
    footprint.moves |= moves_itself || moves_others;
}

/// The figures that some lines read, with those that the figures read, in ascending order.
fn figures_read(scenario: &Scenario, lines: &[&Line]) -> Vec<u32> {
    let mut waiting: Vec<_> = lines.iter().flat_map(|line| line.expressions()).collect();
    let mut found = std::collections::BTreeSet::new();
    while let Some(expression) = waiting.pop() {
        match *expression {
            Expression::Figure(place) if found.insert(place) => {
                waiting.push(&scenario.figures[place as usize].expression)
            }
            _ => waiting.extend(expression.parts()),
        }
    }
    found.into_iter().collect()
}
