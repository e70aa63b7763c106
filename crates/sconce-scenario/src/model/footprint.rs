//! What a piece of a rule reads, writes and draws.
//!
//! Threads, the solver and the pools of targets all rely on this one account. Its matches name every
//! kind of expression and of step, so a new kind does not compile until its effects are stated here.
//! It errs on the side of more effects: too many cost time, and too few would change results.

use std::collections::BTreeSet;

use sconce_rules::{Keyword, LawId, PileId, RoomId, StatId, ThingId};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It is a rule of the language, and so not empty.
    Runs,
    ReadsSelf,
    /// It reads something of a player who may not be `self`.
    ReadsOthers,
    ReadsAsker,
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
    /// It needs the copies of Talismans told apart, and not only counted.
    UsesCopies,
    /// It may depend on the order of the pile with this number, or of any.
    ReadsOrder(Option<u32>),
    /// It depends on the order of only so many copies at the top of this pile.
    ReadsTop(u32, u32),
    /// The same as either, but for a free choice among the copies, and with the taking of them from an end.
    NeedsOrder(Option<u32>),
    /// It keeps sets or members in working memory.
    Gathers,
    Draws,
    /// Some of its draws have this key, in place of the rule's.
    DrawsUnder(u64),
    /// It has a `repeat` or a `while`.
    Loops,
    /// It gives a time to a status that may have no `lasts`.
    TimesStatuses,
    Asks,
    Wins,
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
    RedirectsPart,
    Enforces(LawId),
    /// It reads or writes this.
    Concerns(Topic),
}

/// Something through which one rule can bear on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Field(Field),
    Stat(StatId),
    Thing(ThingId),
    Pile(PileId),
    Room(RoomId),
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

    /// What is said changes nothing, but it is a part of what players know.
    pub fn of_sayings(scenario: &Scenario) -> Self {
        let mut footprint = Self::default();
        let steps = scenario.rulebook.lists.iter().flat_map(Steps::all);
        let said = steps.filter(|step| matches!(step.instruction, Instruction::Say { .. }));
        said.flat_map(Step::expressions).for_each(|part| footprint.add_expression(scenario, part));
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

    pub fn topics(&self) -> impl Iterator<Item = Topic> {
        self.iter().filter_map(|effect| match effect {
            Effect::Concerns(topic) => Some(topic),
            Effect::Reads(field) => Some(Topic::Field(field)),
            _ => None,
        })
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
            // What is said is worked out for a listener alone, and changes nothing.
            let is_said = matches!(step.instruction, Instruction::Say { .. });
            let parts = if is_said { step.condition.iter().collect() } else { step.expressions() };
            parts.into_iter().for_each(|part| self.read(scenario, part, false));
            self.add_instruction(scenario, &step.instruction);
        }
    }

    pub fn add_set(&mut self, scenario: &Scenario, set: &Set) {
        self.add(Effect::Runs);
        set.parts().into_iter().for_each(|part| self.read(scenario, part, false));
        self.go_through(scenario, set);
    }

    /// Of all that it takes to judge and to carry out a `use` or a `perform`, but for its lists of steps.
    pub fn add_procedure(&mut self, scenario: &Scenario, procedure: &Procedure) {
        for formula in procedure.requires.iter().chain(&procedure.uses) {
            self.add_expression(scenario, &formula.expression);
        }
        for parameter in &procedure.takes {
            let mut of_set = Self::default();
            of_set.add_set(scenario, &parameter.set);
            // A player names a copy that they see by what it is, and any other by its place.
            if let (Set::Copies(Holder::Pile(Expression::Pile(pile, owner)), _), None) =
                (&parameter.set, &parameter.count)
                && match (scenario.pile(*pile).seen_by, owner.as_deref()) {
                    (SeenBy::All, None | Some(Expression::Own)) => true,
                    (seen_by, owner) => seen_by == SeenBy::Owner && owner == Some(&Expression::Own),
                }
            {
                of_set.0.remove(&Effect::NeedsOrder(Some(pile.0)));
            }
            self.add_all(&of_set);
            self.0.extend([Effect::Gathers, Effect::ReachesHouse]);
        }
    }

    /// Of the same, with its steps and its effects.
    pub fn add_use(&mut self, scenario: &Scenario, procedure: &Procedure) {
        self.add_procedure(scenario, procedure);
        for list in procedure.steps.into_iter().chain(procedure.failure) {
            self.add_steps(scenario, &scenario.rulebook.lists[list]);
        }
        self.add_effects(&procedure.user);
        self.add_effects(&procedure.target);
    }

    /// Of every rule that a host gives to whoever has it.
    pub fn add_host(&mut self, scenario: &Scenario, host: Host) {
        let book = &scenario.rulebook;
        for &(.., list) in book.hooks.iter().filter(|it| it.1 == host) {
            self.add_steps(scenario, &book.lists[list]);
        }
        for (_, formula) in book.all_formulas().chain(book.all_forbids()).filter(|it| it.0 == host)
        {
            self.add_expression(scenario, &formula.expression);
        }
        for (stat, _, formula) in book.stat_traits.iter().filter(|it| it.1 == host) {
            self.0.extend(stat.map(Topic::Stat).map(Effect::Concerns));
            self.add_expression(scenario, &formula.expression);
        }
        if let Host::Rooms(kind) = host {
            self.add_effects(&scenario.rooms.kinds[kind as usize].each_period);
        }
    }

    fn add_effects(&mut self, effects: &Effects) {
        let changed = Gauge::ALL.iter().filter(|&&it| effects.amounts[it as usize] != 0);
        changed.for_each(|&gauge| self.concern(Topic::Field(gauge.field())));
        effects.move_to.into_iter().for_each(|room| self.concern(Topic::Room(room)));
    }

    fn concern(&mut self, topic: Topic) {
        self.add(Effect::Concerns(topic));
    }

    /// A thing that only play can tell is left out.
    fn concern_thing(&mut self, thing: &Expression) {
        if let Expression::Constant(id @ 0.0..) = *thing {
            self.concern(Topic::Thing(ThingId(id as u32)));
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
            | Command::Answer(..)
            | Command::NextTurn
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
        let finds_player = |stat| !compared && finds_player(scenario, stat);
        match *expression {
            Expression::Constant(_)
            | Expression::Ended
            | Expression::Passed(_)
            | Expression::InForce(_)
            | Expression::Setting(_)
            | Expression::AsSource(..)
            | Expression::Tagged(..)
            | Expression::Fact(..)
            | Expression::Unary(..)
            | Expression::Binary(..)
            | Expression::If(_) => {}
            Expression::Named(slot) => {
                self.add(Effect::ReadsName(slot));
                if slot == slot::THIS {
                    self.use_copies();
                }
            }
            Expression::OfCopy(..) | Expression::Pile(..) | Expression::Sees(_) => {
                self.use_copies()
            }
            Expression::Brief(_) => self.add(Effect::Gathers),
            Expression::Own => self.add(Effect::ReadsSelf),
            Expression::Asker => {
                self.0.extend([Effect::ReadsAsker, Effect::ReadsSelf, Effect::ReachesHouse])
            }
            Expression::Period => self.add(Effect::ReadsPeriod),
            Expression::Figure(figure) => self.add(Effect::ReadsFigure(figure)),
            Expression::Roll(ref roll) => self.roll(roll),
            Expression::Chance(_, draw) => self.draw(draw),
            Expression::Player(_) | Expression::PlayerUntilGone(_) => {
                self.add_if(!compared, Effect::ReachesHouse)
            }
            Expression::ReadOwn(property) | Expression::Read(_, property) => {
                let is_own = matches!(expression, Expression::ReadOwn(_));
                self.add(if is_own { Effect::ReadsSelf } else { Effect::ReadsOthers });
                match property {
                    Property::Field(field) => {
                        self.add(Effect::Reads(field));
                        self.add_if(field == Field::Opponent && !compared, Effect::ReachesOpponent);
                    }
                    Property::Stat(stat) => self.add_if(finds_player(stat), Effect::ReachesHouse),
                    Property::BaseMaxHealth | Property::BaseStat(_) | Property::Won => {}
                }
            }
            Expression::Stat(ref value) => {
                self.read_stat(&value.whose);
                self.add_if(finds_player(value.stat), Effect::ReachesHouse);
            }
            Expression::Owns(ref owns) => match &owns.0 {
                Holder::Player(player) => {
                    self.add_if(*player != Expression::Own, Effect::ReadsOthers)
                }
                Holder::Room(_) => self.add(Effect::UsesLyingThings),
                Holder::Pile(_) => self.use_copies(),
            },
            Expression::Remaining(ref parts) => {
                self.add_if(parts[0] != Expression::Own, Effect::ReadsOthers)
            }
            Expression::Search(_)
            | Expression::Gather(_)
            | Expression::Member(_)
            | Expression::Call(_) => {}
        }
        match *expression {
            Expression::ReadOwn(Property::Stat(stat) | Property::BaseStat(stat))
            | Expression::Read(_, Property::Stat(stat) | Property::BaseStat(stat)) => {
                self.concern(Topic::Stat(stat))
            }
            Expression::Stat(ref value) => self.concern(Topic::Stat(value.stat)),
            Expression::Pile(pile, _) => self.concern(Topic::Pile(pile)),
            Expression::Owns(ref owns) => self.concern_thing(&owns.1),
            Expression::Remaining(ref parts) => self.concern_thing(&parts[1]),
            _ => {}
        }
        let compares =
            matches!(expression, Expression::Binary(Operator::Equal | Operator::Unequal, _));
        expression.parts().into_iter().for_each(|part| self.read(scenario, part, compares));
        // These bind names, which are forgotten once their parts have been read.
        match expression {
            Expression::Search(search) => {
                match (&search.members.set, search.summary) {
                    (
                        Set::Copies(holder, _),
                        Summary::Sum
                        | Summary::Mean
                        | Summary::Min
                        | Summary::Max
                        | Summary::Any
                        | Summary::Random(_),
                    ) => {
                        self.use_copies();
                        self.hand_over(holder);
                    }
                    (set, _) => self.go_through(scenario, set),
                }
                self.0.remove(&Effect::ReadsName(search.members.slot));
                if let Summary::Random(draw) = search.summary {
                    self.draw(draw);
                }
            }
            Expression::Gather(set) => {
                self.go_through(scenario, set);
                self.add(Effect::Gathers);
            }
            Expression::Member(member) => match **member {
                (
                    Set::Copies(Holder::Pile(Expression::Pile(pile, _)), _),
                    Expression::Constant(place),
                    _,
                ) => {
                    self.0.extend([
                        Effect::ReadsTop(pile.0, place as u32),
                        Effect::NeedsOrder(Some(pile.0)),
                    ]);
                    self.use_copies();
                }
                _ => self.go_through(scenario, &member.0),
            },
            Expression::Call(call) => self.forget(&call.0),
            _ => {}
        }
    }

    fn forget(&mut self, bindings: &Bindings) {
        bindings.iter().for_each(|bound| _ = self.0.remove(&Effect::ReadsName(bound.0)));
    }

    /// Copies lie in one table for the whole game.
    fn use_copies(&mut self) {
        self.0.extend([Effect::UsesCopies, Effect::ReachesHouse, Effect::ReadsOthers]);
    }

    fn draw(&mut self, draw: Draw) {
        self.add(Effect::Draws);
        self.0.extend(draw.key.map(Effect::DrawsUnder));
    }

    fn roll(&mut self, roll: &Roll) {
        self.draw(roll.draw);
        self.0.extend(roll.explodes.map(Effect::DrawsUnder));
    }

    fn read_stat(&mut self, whose: &Whose) {
        match whose {
            Whose::Game | Whose::Kind(_) => {}
            Whose::Player(player) => self.add_if(*player != Expression::Own, Effect::ReadsOthers),
            Whose::Room(room) => {
                self.add(Effect::ReadsRoomStats);
                self.add_if(!is_someones_room(room), Effect::ReadsOtherRooms);
            }
            Whose::Copy(_) => self.use_copies(),
        }
    }

    /// Of the set itself, once its parts have been read.
    fn go_through(&mut self, scenario: &Scenario, set: &Set) {
        self.add(Effect::ReadsOthers);
        match set {
            Set::Everyone | Set::Group(_) => self.add(Effect::ReachesHouse),
            Set::Players(room) => {
                self.add(Effect::ReachesRoom);
                self.add_if(!is_someones_room(room), Effect::ReachesHouse);
            }
            Set::Rooms(_) | Set::Exits(_) | Set::Things(_) => {}
            Set::Range(_) | Set::List(_) | Set::Constant(_) | Set::Gathered(_) => {}
            Set::Those(those) => {
                self.go_through(scenario, &those.0.set);
                self.0.remove(&Effect::ReadsName(those.0.slot));
            }
            Set::Copies(holder, _) => {
                if let Some(pile) = pile_of(holder) {
                    self.0.extend([Effect::ReadsOrder(pile), Effect::NeedsOrder(pile)]);
                }
                self.use_copies();
                self.hand_over(holder);
            }
            Set::Values(whose, stat) => {
                self.concern(Topic::Stat(*stat));
                self.read_stat(whose);
                self.add_if(finds_player(scenario, *stat), Effect::ReachesHouse);
            }
            Set::Faces(roll) => self.roll(roll),
            Set::Call(call) => {
                self.go_through(scenario, &call.1);
                self.forget(&call.0);
            }
        }
    }

    fn add_instruction(&mut self, scenario: &Scenario, instruction: &Instruction) {
        match instruction {
            Instruction::Write(Variable::Player(_, Writable::Gauge(gauge)), ..) => {
                self.concern(Topic::Field(gauge.field()))
            }
            Instruction::Write(Variable::Player(_, Writable::Stat(stat)), ..) => {
                self.concern(Topic::Stat(*stat))
            }
            Instruction::Write(Variable::Stat(value), ..) => self.concern(Topic::Stat(value.stat)),
            Instruction::Give { thing, .. }
            | Instruction::Take { goods: Goods::Copies { thing, .. }, .. } => {
                self.concern_thing(thing)
            }
            _ => {}
        }
        match instruction {
            Instruction::Let(..)
            | Instruction::If(_)
            | Instruction::Call { .. }
            | Instruction::Say { .. } => {}
            Instruction::Done | Instruction::Return | Instruction::Break => {}
            Instruction::Repeat(..) | Instruction::While(..) => self.add(Effect::Loops),
            Instruction::Shuffle(_, key) => {
                self.use_copies();
                self.draw(Draw { key: Some(*key), number: 0 });
            }
            // Whoever is asked may do anything that a rule can.
            Instruction::Ask(..) => self.0.extend([
                Effect::Asks,
                Effect::ReachesHouse,
                Effect::IsReplaceable,
                Effect::Harms,
                Effect::Damages,
            ]),
            Instruction::Win(winners) => {
                self.0.extend([Effect::Wins, Effect::ReachesHouse]);
                if let Winners::All(set) = winners {
                    self.go_through(scenario, set);
                }
            }
            Instruction::Write(variable, ..) => match variable {
                Variable::Amount(_) | Variable::Named(_) => {}
                Variable::Remaining([_, status]) => self.time(scenario, status),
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
                Variable::Stat(value) => match &value.whose {
                    Whose::Player(_) => self.add(Effect::IsReplaceable),
                    Whose::Room(room) if is_someones_room(room) => self.add(Effect::WritesRoom),
                    Whose::Room(_) | Whose::Game | Whose::Kind(_) => self.add(Effect::ReachesHouse),
                    Whose::Copy(_) => self.use_copies(),
                },
            },
            Instruction::Damage { .. } => {
                self.0.extend([Effect::IsReplaceable, Effect::Harms, Effect::Damages])
            }
            Instruction::RedirectPart(_) => self.0.extend([
                Effect::IsReplaceable,
                Effect::Harms,
                Effect::Damages,
                Effect::RedirectsPart,
            ]),
            Instruction::Give { to, thing, periods, .. } => {
                periods.iter().for_each(|_| self.time(scenario, thing));
                for lasts in scenario.things.iter().filter_map(|thing| thing.lasts_formula) {
                    let formula = scenario.rulebook.combat.get(lasts.index());
                    formula
                        .iter()
                        .for_each(|it| self.read(scenario, &it.formula.expression, false));
                }
                self.hand_over(to);
                self.receive(scenario, thing);
            }
            Instruction::Take { from, goods, to, .. } => {
                [from].into_iter().chain(to).for_each(|holder| self.hand_over(holder));
                match goods {
                    Goods::Copies { thing, .. } if to.is_some() => self.receive(scenario, thing),
                    Goods::From(End::Random(draw), _) => self.draw(*draw),
                    Goods::EveryTalisman | Goods::From(..) => {
                        self.0.extend(pile_of(from).map(Effect::NeedsOrder))
                    }
                    Goods::Copies { .. } => {}
                    Goods::Copy(_) => self.use_copies(),
                }
            }
            Instruction::Disengage { now, .. } => self.add_if(*now, Effect::ReachesOpponent),
            Instruction::ForEach { members, .. } => {
                self.go_through(scenario, &members.set);
                self.add(Effect::Gathers);
            }
            Instruction::Enforce(law, _) => {
                self.0.extend([Effect::Enforces(*law), Effect::ReachesHouse])
            }
            Instruction::EndGame | Instruction::EndTurn => self.add(Effect::ReachesHouse),
            Instruction::Cancel | Instruction::Redirect(_) => self.add(Effect::StopsEvent),
        }
    }

    fn hand_over(&mut self, holder: &Holder) {
        match holder {
            Holder::Player(_) => {}
            Holder::Room(_) => self.0.extend([Effect::UsesLyingThings, Effect::ReachesHouse]),
            Holder::Pile(_) => self.use_copies(),
        }
    }

    fn time(&mut self, scenario: &Scenario, status: &Expression) {
        let is_timed = matches!(*status, Expression::Constant(id) if scenario.things.get(id as usize).is_some_and(Thing::is_timed));
        self.add_if(!is_timed, Effect::TimesStatuses);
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

/// If a holder is a pile, its number, as far as that is known before play.
fn pile_of(holder: &Holder) -> Option<Option<u32>> {
    match holder {
        Holder::Pile(Expression::Pile(pile, _)) => Some(Some(pile.0)),
        Holder::Pile(_) => Some(None),
        Holder::Player(_) | Holder::Room(_) => None,
    }
}

/// A statement that follows an amendment may name a stat that these rules lack.
fn finds_player(scenario: &Scenario, stat: StatId) -> bool {
    scenario.stats.get(stat.index()).is_none_or(|it| it.kind == Type::Player)
}

impl Thing {
    pub fn is_timed(&self) -> bool {
        self.lasts.is_some() || self.lasts_formula.is_some()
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
        self.usables().for_each(|usable| footprint.add_procedure(self, self.procedure(usable)));
        let formulas = (book.all_formulas().chain(book.all_forbids()).map(|filed| &filed.1))
            .chain(book.combat.iter().map(|combat| &combat.formula))
            .chain(book.stat_traits.iter().map(|filed| &filed.2))
            .chain(&self.figures);
        let lines = self.policies.iter().flat_map(Policy::lines).flat_map(Line::expressions);
        (formulas.map(|formula| &formula.expression).chain(lines))
            .for_each(|expression| footprint.add_expression(self, expression));
        book.lists.iter().for_each(|list| footprint.add_steps(self, list));
        footprint
    }
}
