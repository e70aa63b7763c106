//! What a piece of a rule reads, writes and draws.
//!
//! Threads, the solver and the pools of targets all rely on this one account. Its matches name every
//! kind of expression and of step, so a new kind does not compile until its effects are stated here.
//! It errs on the side of more effects: too many cost time, and too few would change results.

use std::collections::BTreeSet;

use sconce_rules::{LawId, StatId};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It is a rule of the language, and so not empty.
    Runs,
    ReadsSelf,
    /// It reads something of a player who may not be `self`.
    ReadsOthers,
    ReadsPeriod,
    Reads(Field),
    /// It reads a name that it has not bound itself.
    ReadsName(Slot),
    ReadsFigure(u32),
    ReadsRoomStats,
    /// It reads a stat of a room that need not be any player's.
    ReadsOtherRooms,
    /// It reads or moves the Talismans that lie in rooms.
    UsesLyingThings,
    Draws,
    /// Beyond `self` and those whom its event names, it has to do with an opponent, with the players
    /// of a room, or with anyone or anything in the House.
    ReachesOpponent,
    ReachesRoom,
    ReachesHouse,
    /// It writes a stat of a player's room.
    WritesRoom,
    MovesPlayers,
    /// It may take Health, and so kill. Only some of that is damage.
    Harms,
    Damages,
    /// It does something into which a replacement could step.
    IsReplaceable,
    /// It may cancel or redirect the event that it replaces.
    StopsEvent,
    Enforces(LawId),
}

#[derive(Clone, Debug, Default)]
pub struct Footprint(BTreeSet<Effect>);

impl Footprint {
    pub fn of_expression(scenario: &Scenario, expression: &Expression) -> Self {
        let mut footprint = Self::default();
        footprint.add_expression(scenario, expression);
        footprint
    }

    pub fn of_steps(scenario: &Scenario, list: &Steps) -> Self {
        let mut footprint = Self::default();
        footprint.add_steps(scenario, list);
        footprint
    }

    pub fn has(&self, effect: Effect) -> bool {
        self.0.contains(&effect)
    }

    pub fn iter(&self) -> impl Iterator<Item = Effect> {
        self.0.iter().copied()
    }

    pub fn reads_names(&self) -> bool {
        self.iter().any(|effect| matches!(effect, Effect::ReadsName(_)))
    }

    pub fn add(&mut self, effect: Effect) {
        self.0.insert(effect);
    }

    pub fn add_if(&mut self, applies: bool, effect: Effect) {
        self.0.extend(applies.then_some(effect));
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.extend(other.iter());
    }

    pub fn add_expression(&mut self, scenario: &Scenario, expression: &Expression) {
        self.add(Effect::Runs);
        self.read(scenario, expression, false);
    }

    pub fn add_steps(&mut self, scenario: &Scenario, list: &Steps) {
        self.add(Effect::Runs);
        for step in list.all() {
            step.expressions().into_iter().for_each(|part| self.read(scenario, part, false));
            self.add_instruction(scenario, &step.instruction);
        }
    }

    /// Of the steps and the conditions that a statement holds. `expect` changes nothing, and is left out.
    pub fn add_command(&mut self, scenario: &Scenario, command: &Command) {
        match command {
            Command::Until(Some(condition), _) => {
                self.add_expression(scenario, &condition.expression)
            }
            Command::Do(steps) => self.add_steps(scenario, steps),
            Command::Until(None, _)
            | Command::Order(..)
            | Command::Next(_)
            | Command::Dice(_)
            | Command::Expect(..)
            | Command::Join(_)
            | Command::Leave(_)
            | Command::Amend(_) => {}
        }
    }

    /// A player who is only `compared` with another is not reached.
    fn read(&mut self, scenario: &Scenario, expression: &Expression, compared: bool) {
        let finds_player = |stat: StatId| {
            // A statement that follows an amendment may name a stat that these rules lack.
            !compared && scenario.stats.get(stat.index()).is_none_or(|it| it.kind == Type::Player)
        };
        match *expression {
            Expression::Constant(_)
            | Expression::Ended
            | Expression::Passed(_)
            | Expression::InForce(_)
            | Expression::Setting(_)
            | Expression::AsSource(..)
            | Expression::Tagged(..)
            | Expression::Unary(..)
            | Expression::Binary(..)
            | Expression::If(_) => {}
            Expression::Named(slot) => self.add(Effect::ReadsName(slot)),
            Expression::Own => self.add(Effect::ReadsSelf),
            Expression::Period => self.add(Effect::ReadsPeriod),
            Expression::Figure(figure) => self.add(Effect::ReadsFigure(figure)),
            Expression::Roll(..) => self.add(Effect::Draws),
            Expression::Player(_) | Expression::PlayerUntilGone(_) => {
                self.add_if(!compared, Effect::ReachesHouse)
            }
            Expression::GameStat(stat) => self.add_if(finds_player(stat), Effect::ReachesHouse),
            Expression::ReadOwn(property) | Expression::Read(_, property) => {
                let is_own = matches!(expression, Expression::ReadOwn(_));
                self.add(if is_own { Effect::ReadsSelf } else { Effect::ReadsOthers });
                match property {
                    Property::Field(field) => {
                        self.add(Effect::Reads(field));
                        self.add_if(field == Field::Opponent && !compared, Effect::ReachesOpponent);
                    }
                    Property::Stat(stat) => self.add_if(finds_player(stat), Effect::ReachesHouse),
                    Property::BaseMaxHealth => {}
                }
            }
            Expression::RoomStat(ref room, stat) => {
                self.add(Effect::ReadsRoomStats);
                self.add_if(finds_player(stat), Effect::ReachesHouse);
                self.add_if(!is_someones_room(room), Effect::ReadsOtherRooms);
            }
            Expression::Owns(ref owns) => match &owns.0 {
                Holder::Player(player) => {
                    self.add_if(*player != Expression::Own, Effect::ReadsOthers)
                }
                Holder::Room(_) => self.add(Effect::UsesLyingThings),
            },
            Expression::Remaining(ref parts) => {
                self.add_if(parts[0] != Expression::Own, Effect::ReadsOthers)
            }
            Expression::Search(ref search) => {
                let mut inner = Self::default();
                expression.parts().into_iter().for_each(|part| inner.read(scenario, part, false));
                inner.0.remove(&Effect::ReadsName(search.members.slot));
                self.add_all(&inner);
                self.add(Effect::ReadsOthers);
                self.add_if(matches!(search.summary, Summary::Random(_)), Effect::Draws);
                return self.go_through(&search.members.set);
            }
        }
        let compares =
            matches!(expression, Expression::Binary(Operator::Equal | Operator::Unequal, _));
        expression.parts().into_iter().for_each(|part| self.read(scenario, part, compares));
    }

    fn go_through(&mut self, set: &Set) {
        match set {
            Set::Everyone | Set::Group(_) => self.add(Effect::ReachesHouse),
            Set::Here => self.add(Effect::ReachesRoom),
            Set::Rooms(_) | Set::Exits | Set::Things(_) => {}
        }
    }

    fn add_instruction(&mut self, scenario: &Scenario, instruction: &Instruction) {
        match instruction {
            Instruction::Let(..) | Instruction::Done => {}
            Instruction::Write(variable, ..) => match variable {
                Variable::Amount(_) => {}
                Variable::Player(_, Writable::Room) => self.add(Effect::MovesPlayers),
                Variable::Player(_, Writable::Gauge(Gauge::Health)) => {
                    self.0.extend([Effect::IsReplaceable, Effect::Harms])
                }
                Variable::Player(_, Writable::Gauge(_) | Writable::Stat(_)) => {
                    self.add(Effect::IsReplaceable)
                }
                Variable::Player(_, Writable::Level) => self.add(Effect::ReachesHouse),
                Variable::Player(
                    _,
                    Writable::Attribute(_)
                    | Writable::Asleep
                    | Writable::BaseMaxHealth
                    | Writable::MaxCalm
                    | Writable::MaxAlertness,
                ) => {}
                Variable::Room(room, _) if is_someones_room(room) => self.add(Effect::WritesRoom),
                Variable::Room(..) | Variable::Game(_) => self.add(Effect::ReachesHouse),
            },
            Instruction::Damage { .. } => {
                self.0.extend([Effect::IsReplaceable, Effect::Harms, Effect::Damages])
            }
            Instruction::Give { to, thing, .. } => {
                self.hand_over(to);
                self.receive(scenario, thing);
            }
            Instruction::Take { from, goods, to } => {
                [from].into_iter().chain(to).for_each(|holder| self.hand_over(holder));
                match goods {
                    Goods::Copies { thing, .. } if to.is_some() => self.receive(scenario, thing),
                    Goods::Copies { .. } | Goods::EveryTalisman => {}
                    Goods::RandomTalisman(_) => self.add(Effect::Draws),
                }
            }
            Instruction::Disengage { now, .. } => self.add_if(*now, Effect::ReachesOpponent),
            Instruction::ForEach(members, _) => self.go_through(&members.set),
            Instruction::Enforce(law, _) => {
                self.0.extend([Effect::Enforces(*law), Effect::ReachesHouse])
            }
            Instruction::EndGame => self.add(Effect::ReachesHouse),
            Instruction::Cancel | Instruction::Redirect(_) => self.add(Effect::StopsEvent),
        }
    }

    fn hand_over(&mut self, holder: &Holder) {
        if let Holder::Room(_) = holder {
            self.0.extend([Effect::UsesLyingThings, Effect::ReachesHouse]);
        }
    }

    /// An Ability that is destroyed by lot is counted for the whole game (5.4).
    fn receive(&mut self, scenario: &Scenario, thing: &Expression) {
        let may_be_ability = match *thing {
            Expression::Constant(id) => {
                scenario.things.get(id as usize).is_none_or(Thing::is_ability)
            }
            _ => true,
        };
        self.add_if(may_be_ability, Effect::ReachesHouse);
    }
}

fn is_someones_room(room: &Expression) -> bool {
    const ROOM: Property = Property::Field(Field::Room);
    matches!(room, Expression::ReadOwn(ROOM) | Expression::Read(_, ROOM))
}

impl Scenario {
    /// Of every rule and policy together.
    pub fn footprint(&self) -> Footprint {
        let (book, mut footprint) = (&self.rulebook, Footprint::default());
        let of_things = self.usables().map(|usable| self.procedure(usable));
        let formulas = (book.all_formulas().chain(book.all_forbids()).map(|filed| &filed.1))
            .chain(book.combat.iter().map(|combat| &combat.formula))
            .chain(of_things.flat_map(|procedure| procedure.requires.iter().chain(&procedure.uses)))
            .chain(&self.figures);
        let lines = self.policies.iter().flat_map(Policy::lines).flat_map(Line::expressions);
        (formulas.map(|formula| &formula.expression).chain(lines))
            .for_each(|expression| footprint.add_expression(self, expression));
        book.lists.iter().for_each(|list| footprint.add_steps(self, list));
        footprint
    }
}
