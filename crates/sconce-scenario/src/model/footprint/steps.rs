//! The effects of each kind of step.

use super::*;

impl Footprint {
    pub(super) fn add_instruction(&mut self, scenario: &Scenario, instruction: &Instruction) {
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
            Instruction::If(_) | Instruction::Say { .. } => {}
            Instruction::Let(name, value) => self.give_name(*name, value),
            Instruction::Call { arguments, .. } => {
                arguments.iter().for_each(|(name, value)| self.give_name(*name, value))
            }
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
                self.0.extend([Effect::Wins, Effect::EndsGame, Effect::ReachesHouse]);
                if let Winners::All(set) = winners {
                    self.go_through(scenario, set);
                }
            }
            Instruction::Write(variable, ..) => match variable {
                Variable::Amount(_) | Variable::Named(_) => {}
                Variable::Remaining([_, status]) => {
                    self.add(Effect::ChangesHoldings);
                    self.time(scenario, status)
                }
                Variable::Player(_, field) => self.write_player(*field),
                Variable::Stat(value) => match &value.whose {
                    Whose::Player(_) => self.write_player(Writable::Stat(value.stat)),
                    Whose::Room(room) if is_someones_room(room) => self.add(Effect::WritesRoom),
                    Whose::Room(_) | Whose::Game | Whose::Kind(_) => self.add(Effect::ReachesHouse),
                    Whose::Copy(_) => {
                        self.use_copies();
                        self.add(Effect::WritesCopies(value.stat));
                    }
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
            Instruction::Give { to, thing, periods, values, .. } => {
                self.add(Effect::ChangesHoldings);
                self.0.extend(values.iter().map(|it| Effect::WritesCopies(it.0)));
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
                self.add(Effect::ChangesHoldings);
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
            Instruction::EndGame => self.0.extend([Effect::EndsGame, Effect::ReachesHouse]),
            Instruction::EndTurn => self.add(Effect::ReachesHouse),
            Instruction::Cancel | Instruction::Redirect(_) => self.add(Effect::StopsEvent),
        }
    }

    fn write_player(&mut self, field: Writable) {
        use Effect::*;
        let changes = |gauge| Changes(Watched::Gauge(gauge));
        match field {
            Writable::Room => self.add(MovesPlayers),
            Writable::Gauge(gauge) => {
                self.0.extend([IsReplaceable, changes(gauge)]);
                self.add_if(gauge == Gauge::Health, Harms);
            }
            Writable::Stat(stat) => self.0.extend([IsReplaceable, Changes(Watched::Stat(stat))]),
            Writable::Level => {
                self.0.extend([ReachesHouse, Changes(Watched::Level), ChangesHoldings])
            }
            Writable::MaxCalm => self.add(changes(Gauge::Calm)),
            Writable::MaxAlertness | Writable::Asleep => self.add(changes(Gauge::Alertness)),
            Writable::Attribute(_) | Writable::BaseMaxHealth => {}
        }
    }

    pub(super) fn hand_over(&mut self, holder: &Holder) {
        match holder {
            Holder::Player(_) => {}
            Holder::Room(_) => self.0.extend([Effect::UsesLyingThings, Effect::ReachesHouse]),
            Holder::Pile(_) => self.use_copies(),
        }
    }

    pub(super) fn time(&mut self, scenario: &Scenario, status: &Expression) {
        let is_timed = matches!(*status, Expression::Constant(id) if scenario.things.get(id as usize).is_some_and(Thing::is_timed));
        self.add(Effect::SetsTime);
        self.add_if(!is_timed, Effect::TimesStatuses);
    }

    /// An Ability that is destroyed by lot is counted for the whole game (5.4).
    pub(super) fn receive(&mut self, scenario: &Scenario, thing: &Expression) {
        let may_be_ability = match *thing {
            Expression::Constant(id) => {
                scenario.things.get(id as usize).is_none_or(Thing::is_ability)
            }
            _ => true,
        };
        self.add_if(may_be_ability, Effect::ReachesHouse);
    }
}
