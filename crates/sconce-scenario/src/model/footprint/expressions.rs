//! The effects of each kind of expression and of set.

use super::*;

impl Footprint {
    /// A player who is only `compared` with another is not reached.
    pub(super) fn read(&mut self, scenario: &Scenario, expression: &Expression, compared: bool) {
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
                (ref set, ..) => {
                    if let Set::Gathered(Expression::Named(name)) = *set {
                        self.add(Effect::ReadsByPlace(name));
                    }
                    self.go_through(scenario, set)
                }
            },
            Expression::Call(call) => self.forget(&call.0),
            _ => {}
        }
    }

    pub(super) fn forget(&mut self, bindings: &Bindings) {
        for (name, value) in bindings {
            self.0.remove(&Effect::ReadsName(*name));
            self.give_name(*name, value);
        }
    }

    pub(super) fn give_name(&mut self, name: Slot, value: &Expression) {
        if let Expression::Named(old) = *value {
            self.add(Effect::Renames(name, old));
        }
    }

    /// Copies lie in one table for the whole game.
    pub(super) fn use_copies(&mut self) {
        self.0.extend([Effect::UsesCopies, Effect::ReachesHouse, Effect::ReadsOthers]);
    }

    pub(super) fn draw(&mut self, draw: Draw) {
        self.add(Effect::Draws);
        self.0.extend(draw.key.map(Effect::DrawsUnder));
    }

    pub(super) fn roll(&mut self, roll: &Roll) {
        self.draw(roll.draw);
        self.0.extend(roll.explodes.map(Effect::DrawsUnder));
    }

    pub(super) fn read_stat(&mut self, whose: &Whose) {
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
    pub(super) fn go_through(&mut self, scenario: &Scenario, set: &Set) {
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
}

/// A statement that follows an amendment may name a stat that these rules lack.
fn finds_player(scenario: &Scenario, stat: StatId) -> bool {
    scenario.stats.get(stat.index()).is_none_or(|it| it.kind == Type::Player)
}
