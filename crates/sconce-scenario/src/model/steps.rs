//! Lists of steps, compiled (L4).

use sconce_rules::number::{Int, Word};
use sconce_rules::{Attribute, LawId, OrdinanceId, StatId};

use super::{
    Bindings, Bound, Draw, Expression, Gauge, Holder, Members, Set, Slot, StatValue, Type,
};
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
    /// The slots of the `let`s that a step writes. A number in one is held to the limit on numbers.
    pub written: Vec<(Slot, Type, Bound)>,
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
        /// It is the `self` of the rule, unless a procedure has been given another.
        dealer: Option<Expression>,
        victim: Expression,
        amount: Expression,
    },
    Give {
        to: Holder,
        copies: Expression,
        thing: Expression,
        /// Whether it gives fewer at a limit of Sconce's, as in format 2, and does not fail.
        stops_at_limit: bool,
        /// It puts them at the bottom of a pile.
        under: bool,
        /// `with STAT = X, …`, for stats of a copy that have no `per`.
        values: Vec<(StatId, Expression)>,
        /// `for N`.
        periods: Option<Expression>,
    },
    /// `take`, or with a holder to receive the copies, `transfer`.
    Take {
        from: Holder,
        goods: Goods,
        to: Option<Holder>,
        under: bool,
    },
    Disengage {
        player: Expression,
        now: bool,
    },
    /// The first block whose condition holds. That of an `else` has none.
    If(Vec<(Option<Expression>, Vec<Step>)>),
    ForEach {
        members: Members,
        by: Option<Expression>,
        block: Vec<Step>,
    },
    Repeat(Expression, Vec<Step>),
    While(Expression, Vec<Step>),
    Break,
    /// A procedure, written out where it is called (M2). It is skipped if `own`, its other `self`, is nobody.
    Call {
        own: Option<(Slot, Expression)>,
        arguments: Bindings,
        block: Vec<Step>,
    },
    /// `done` inside a procedure.
    Return,
    /// A pile, and the key of its luck.
    Shuffle(Expression, u64),
    Ask(Expression, OrdinanceId),
    /// `win`, with one player or with a set of them.
    Win(Winners),
    EndTurn,
    Say {
        pieces: Vec<Piece>,
        to: Option<Expression>,
    },
    /// `enact` or `repeal`.
    Enforce(LawId, bool),
    Done,
    EndGame,
    Cancel,
    Redirect(Expression),
    /// `redirect WHO N`.
    RedirectPart([Expression; 2]),
}

#[derive(Clone, Debug)]
pub enum Winners {
    One(Expression),
    All(Set),
}

/// A part of what `say` says.
#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Value(Expression, Type),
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
    /// Any stat but a player's that has no `per`.
    Stat(StatValue),
    /// A `let`.
    Named(Slot),
    /// The time of a player's status.
    Remaining([Expression; 2]),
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
    /// Without its traits. It has no `per`.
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
    /// That very copy, if the holder has it.
    Copy(Expression),
    EveryTalisman,
    /// Up to so many, one by one.
    From(End, Expression),
}

/// From where in a holder's copies each is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Top,
    Bottom,
    Random(Draw),
}

impl Step {
    /// The expressions of this step itself, without those of its blocks.
    pub fn expressions(&self) -> Vec<&Expression> {
        let own = match &self.instruction {
            Instruction::Write(variable, _, value) => {
                let place = match variable {
                    Variable::Player(whose, _) => vec![whose],
                    Variable::Stat(place) => place.expressions().collect(),
                    Variable::Remaining(parts) => parts.iter().collect(),
                    Variable::Named(_) | Variable::Amount(_) => Vec::new(),
                };
                [place, vec![value]].concat()
            }
            Instruction::Let(_, one)
            | Instruction::Redirect(one)
            | Instruction::Repeat(one, _)
            | Instruction::While(one, _)
            | Instruction::Shuffle(one, _)
            | Instruction::Ask(one, _)
            | Instruction::Win(Winners::One(one))
            | Instruction::Disengage { player: one, .. } => vec![one],
            Instruction::RedirectPart(parts) => parts.iter().collect(),
            Instruction::Damage { dealer, victim, amount } => {
                dealer.iter().chain([victim, amount]).collect()
            }
            Instruction::Give { to, copies, thing, values, periods, .. } => {
                let more = values.iter().map(|value| &value.1).chain(periods);
                [to.expression(), copies, thing].into_iter().chain(more).collect()
            }
            Instruction::Take { from, goods, to, .. } => {
                let holders = [from].into_iter().chain(to).map(Holder::expression);
                match goods {
                    Goods::Copies { copies, thing } => holders.chain([copies, thing]).collect(),
                    Goods::Copy(one) | Goods::From(_, one) => holders.chain([one]).collect(),
                    Goods::EveryTalisman => holders.collect(),
                }
            }
            Instruction::If(arms) => arms.iter().filter_map(|arm| arm.0.as_ref()).collect(),
            Instruction::ForEach { members, by, .. } => {
                members.parts().into_iter().chain(by).collect()
            }
            Instruction::Call { own, arguments, .. } => {
                own.iter().chain(arguments).map(|bound| &bound.1).collect()
            }
            Instruction::Win(Winners::All(set)) => set.parts(),
            Instruction::Say { pieces, to } => {
                let values = pieces.iter().filter_map(|piece| match piece {
                    Piece::Text(_) => None,
                    Piece::Value(value, _) => Some(value),
                });
                values.chain(to).collect()
            }
            Instruction::Enforce(..)
            | Instruction::Break
            | Instruction::Return
            | Instruction::Done
            | Instruction::EndTurn
            | Instruction::EndGame
            | Instruction::Cancel => Vec::new(),
        };
        self.condition.iter().chain(own).collect()
    }

    pub fn blocks(&self) -> Vec<&Vec<Step>> {
        match &self.instruction {
            Instruction::If(arms) => arms.iter().map(|arm| &arm.1).collect(),
            Instruction::ForEach { block, .. }
            | Instruction::Repeat(_, block)
            | Instruction::While(_, block)
            | Instruction::Call { block, .. } => vec![block],
            _ => Vec::new(),
        }
    }

    /// This step, and all those in its blocks.
    pub fn with_inner(&self) -> Vec<&Step> {
        let inner = self.blocks().into_iter().flatten();
        [self].into_iter().chain(inner.flat_map(Step::with_inner)).collect()
    }
}

impl Steps {
    pub(crate) fn new(steps: Vec<Step>, slots: Slot, name: String, key: u64) -> Self {
        let mut read_until = vec![0; slots as usize];
        for (step, until) in steps.iter().zip(1..) {
            let mut parts: Vec<_> =
                step.with_inner().into_iter().flat_map(Step::expressions).collect();
            while let Some(part) = parts.pop() {
                match *part {
                    Expression::Named(slot) => read_until[slot as usize] = until,
                    _ => parts.extend(part.parts()),
                }
            }
        }
        // A replacement's `amount` is read once its list has run.
        read_until[super::slot::AMOUNT as usize] = usize::MAX;
        Self { steps, slots, name, key, number: None, read_until, written: Vec::new() }
    }

    /// Every step, those in blocks too.
    pub fn all(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flat_map(Step::with_inner)
    }
}
