//! What a piece of a rule reads, writes and draws.
//!
//! Threads, the solver and the pools of targets all rely on this one account. Its matches name every
//! kind of expression and of step, so a new kind does not compile until its effects are stated here.
//! It errs on the side of more effects: too many cost time, and too few would change results.

mod expressions;
mod steps;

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
    /// It reads the set that has this name by place, and so tells its orders apart.
    ReadsByPlace(Slot),
    /// The first name is given the value of the second.
    Renames(Slot, Slot),
    ReadsFigure(u32),
    ReadsRoomStats,
    /// It reads a stat of a room that need not be any player's.
    ReadsOtherRooms,
    /// It reads or moves the Talismans that lie in rooms.
    UsesLyingThings,
    /// It needs the copies of Talismans told apart, and not only counted.
    UsesCopies,
    /// It gives this stat of some copy a value.
    WritesCopies(StatId),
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
    /// It says how long a status has left.
    SetsTime,
    /// It gives a time to a status that may have no `lasts`.
    TimesStatuses,
    Asks,
    Wins,
    EndsGame,
    /// Beyond `self` and those whom its event names, it has to do with an opponent, with the players
    /// of a room, or with anyone or anything in the House.
    ReachesOpponent,
    ReachesRoom,
    ReachesHouse,
    /// It writes a stat of a player's room.
    WritesRoom,
    MovesPlayers,
    /// It writes this of a player. Falling Asleep and waking count as Alertness.
    Changes(Watched),
    /// A player may gain or lose things by it.
    ChangesHoldings,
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
        let steps = scenario.rulebook.all_steps();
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

    pub fn names_read(&self) -> impl Iterator<Item = Slot> {
        self.iter()
            .filter_map(|it| if let Effect::ReadsName(slot) = it { Some(slot) } else { None })
    }

    pub fn reads_names(&self) -> bool {
        self.names_read().next().is_some()
    }

    /// Whether the set that has this name is read by place, under any name.
    pub fn reads_by_place(&self, set: Slot) -> bool {
        self.iter().any(|effect| match effect {
            Effect::ReadsByPlace(name) => name == set,
            Effect::Renames(new, old) => old == set && new > old && self.reads_by_place(new),
            _ => false,
        })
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
            let is_said = matches!(step.instruction, Instruction::Say { .. });
            let parts = if is_said { step.condition.iter().collect() } else { step.expressions() };
            parts.into_iter().for_each(|part| self.read(scenario, part, false));
            if is_said {
                self.add_saying(scenario, step);
            }
            self.add_instruction(scenario, &step.instruction);
        }
    }

    /// What is said reaches nobody, since it changes nothing. But all that it reads must be there.
    fn add_saying(&mut self, scenario: &Scenario, step: &Step) {
        use Effect::{Gathers, ReadsAsker, ReadsName, UsesCopies};
        let mut said = Self::default();
        step.expressions().into_iter().for_each(|part| said.read(scenario, part, false));
        self.0.extend(
            said.iter().filter(|it| matches!(it, ReadsName(_) | ReadsAsker | UsesCopies | Gathers)),
        );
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
            self.add_all(&scenario.rulebook.of_lists[list]);
        }
        self.add_effects(&procedure.user);
        self.add_effects(&procedure.target);
    }

    /// Of every rule that a host gives to whoever has it.
    pub fn add_host(&mut self, scenario: &Scenario, host: Host) {
        let book = &scenario.rulebook;
        for &(.., list) in book.hooks.iter().filter(|it| it.1 == host) {
            self.add_all(&book.of_lists[list]);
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
}

/// If a holder is a pile, its number, as far as that is known before play.
fn pile_of(holder: &Holder) -> Option<Option<u32>> {
    match holder {
        Holder::Pile(Expression::Pile(pile, _)) => Some(Some(pile.0)),
        Holder::Pile(_) => Some(None),
        Holder::Player(_) | Holder::Room(_) => None,
    }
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
        let (book, mut footprint) = (&self.rulebook, self.rulebook.of_all_lists.clone());
        self.usables().for_each(|usable| footprint.add_procedure(self, self.procedure(usable)));
        let formulas = (book.all_formulas().chain(book.all_forbids()).map(|filed| &filed.1))
            .chain(book.combat.iter().map(|combat| &combat.formula))
            .chain(book.stat_traits.iter().map(|filed| &filed.2))
            .chain(&self.figures);
        let lines = self.policies.iter().flat_map(Policy::lines).flat_map(Line::expressions);
        (formulas.map(|formula| &formula.expression).chain(lines))
            .for_each(|expression| footprint.add_expression(self, expression));
        footprint
    }
}
