//! Lists of steps, compiled (L4).

use sconce_rules::{Attribute, LawId, StatId};

use super::{Expression, Gauge, Holder, Members, Slot};
use crate::Place;

/// One list of steps: a trigger, a replacement, or what a thing, a law or a proposal does.
#[derive(Clone, Debug)]
pub struct Steps {
    pub steps: Vec<Step>,
    /// How many slots it needs.
    pub slots: Slot,
    /// Its path in the file, like `laws.Fury.on.die`.
    pub name: String,
    /// What its luck is keyed on.
    pub key: u64,
    /// Its place in `Rulebook::lists`, unless it is the referee's.
    pub number: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub condition: Option<Expression>,
    pub instruction: Instruction,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Instruction {
    Let(Slot, Expression),
    Write(Variable, Write, Expression),
    Damage {
        victim: Expression,
        amount: Expression,
    },
    Give {
        to: Holder,
        copies: Expression,
        thing: Expression,
    },
    /// `take`, or with a holder to receive the copies, `transfer`.
    Take {
        from: Holder,
        goods: Goods,
        to: Option<Holder>,
    },
    Disengage {
        player: Expression,
        now: bool,
    },
    ForEach(Members, Box<Step>),
    /// `enact` or `repeal`.
    Enforce(LawId, bool),
    Done,
    EndGame,
    Cancel,
    Redirect(Expression),
}

/// `=`, `+=` or `-=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    Set,
    Add,
    Subtract,
}

/// What a step can write.
#[derive(Clone, Debug)]
pub enum Variable {
    Player(Expression, Writable),
    Room(Expression, StatId),
    Game(StatId),
    /// The `amount` of a replacement, of whose units this many make one.
    Amount(i64),
}

/// What a step or the referee can write of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Writable {
    Gauge(Gauge),
    Attribute(Attribute),
    Level,
    Room,
    Asleep,
    BaseMaxHealth,
    MaxCalm,
    MaxAlertness,
    Stat(StatId),
}

impl Writable {
    /// How many of its units make one.
    #[inline]
    pub fn parts(self) -> i64 {
        match self {
            Self::Gauge(gauge) => gauge.parts(),
            Self::BaseMaxHealth => Gauge::Health.parts(),
            _ => 1,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Goods {
    Copies {
        copies: Expression,
        thing: Expression,
    },
    EveryTalisman,
    /// One copy by lot, and which of its rule's draws this is.
    RandomTalisman(u32),
}

impl Step {
    /// The expressions of this step itself, without those of the step inside a `for each`.
    pub fn expressions(&self) -> Vec<&Expression> {
        let own = match &self.instruction {
            Instruction::Write(Variable::Player(whose, _) | Variable::Room(whose, _), _, value) => {
                vec![whose, value]
            }
            Instruction::Let(_, one)
            | Instruction::Write(_, _, one)
            | Instruction::Redirect(one)
            | Instruction::Disengage { player: one, .. } => vec![one],
            Instruction::Damage { victim, amount } => vec![victim, amount],
            Instruction::Give { to, copies, thing } => vec![to.expression(), copies, thing],
            Instruction::Take { from, goods, to } => {
                let holders = [from].into_iter().chain(to).map(Holder::expression);
                match goods {
                    Goods::Copies { copies, thing } => holders.chain([copies, thing]).collect(),
                    _ => holders.collect(),
                }
            }
            Instruction::ForEach(members, _) => members.filter.iter().collect(),
            Instruction::Enforce(..)
            | Instruction::Done
            | Instruction::EndGame
            | Instruction::Cancel => Vec::new(),
        };
        self.condition.iter().chain(own).collect()
    }
}

impl Steps {
    /// Every step, those inside a `for each` too.
    pub fn all(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flat_map(|step| {
            std::iter::successors(Some(step), |step| match &step.instruction {
                Instruction::ForEach(_, inner) => Some(&**inner),
                _ => None,
            })
        })
    }
}
