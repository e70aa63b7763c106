//! Lists of steps, compiled (L4).

use sconce_rules::number::{Int, Word};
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
    /// For each slot, how many of the steps come before it is read no more.
    pub read_until: Vec<usize>,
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
        /// Whether it gives fewer at a limit of Sconce's, as in format 2, and does not fail.
        stops_at_limit: bool,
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

impl Write {
    #[inline(always)]
    pub fn apply<W: Word>(self, before: Int<W>, amount: Int<W>) -> Int<W> {
        match self {
            Self::Set => amount,
            Self::Add => before + amount,
            Self::Subtract => before - amount,
        }
    }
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
            Instruction::Give { to, copies, thing, .. } => vec![to.expression(), copies, thing],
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

    /// This step, and those inside it if it is a `for each`.
    fn with_inner(&self) -> impl Iterator<Item = &Step> {
        std::iter::successors(Some(self), |step| match &step.instruction {
            Instruction::ForEach(_, inner) => Some(&**inner),
            _ => None,
        })
    }
}

impl Steps {
    pub(crate) fn new(steps: Vec<Step>, slots: Slot, name: String, key: u64) -> Self {
        let mut read_until = vec![0; slots as usize];
        for (step, until) in steps.iter().zip(1..) {
            let mut parts: Vec<_> = step.with_inner().flat_map(Step::expressions).collect();
            while let Some(part) = parts.pop() {
                match *part {
                    Expression::Named(slot) => read_until[slot as usize] = until,
                    _ => parts.extend(part.parts()),
                }
            }
        }
        // A replacement's `amount` is read once its list has run.
        read_until[super::slot::AMOUNT as usize] = usize::MAX;
        Self { steps, slots, name, key, number: None, read_until }
    }

    /// Every step, those inside a `for each` too.
    pub fn all(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flat_map(Step::with_inner)
    }
}
