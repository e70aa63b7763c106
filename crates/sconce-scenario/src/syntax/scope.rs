//! What an expression may say, which depends on where it stands.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use sconce_rules::luck::rule_key;

use super::size::Size;
use crate::names::fold;
use crate::{Draw, Expression, Formula, Parameter, Slot, Type, slot};

/// Where an expression stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// An `expect` or a measure.
    Script,
    Policy,
    /// A trait that is a formula.
    Trait,
    /// A `forbid`, a `requires` or a `uses`.
    Condition,
    Takes,
    Goal,
    /// The setting `roll` or `damage`.
    Combat,
    /// `initiative` or `lasts`.
    Timing,
    Steps,
    /// The braces of `say`.
    Said,
}

impl Home {
    pub fn may_roll(self) -> bool {
        matches!(self, Self::Combat | Self::Timing | Self::Steps)
    }

    /// Whether it can be worked out for the answer to a question.
    pub fn may_answer(self) -> bool {
        matches!(self, Self::Policy | Self::Condition | Self::Takes | Self::Steps | Self::Said)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Script => "an `expect` or a measure",
            Self::Policy => "a policy",
            Self::Trait => "a trait",
            Self::Condition => "a condition",
            Self::Takes => "the set of an argument",
            Self::Goal => "a goal",
            Self::Combat => "a combat formula",
            Self::Timing => "`initiative` or `lasts`",
            Self::Steps => "a step",
            Self::Said => "the text of `say`",
        }
    }
}

/// A name that comes with an event or an action.
pub(crate) type Given = (&'static str, Slot, Type);

/// What a `let`, a `p in`, an argument or an event has named.
#[derive(Clone, Debug)]
pub(super) struct Local {
    name: String,
    pub slot: Slot,
    /// `None` if it is not known. Then a fault has been reported, or a definition is being checked alone.
    pub kind: Option<Type>,
}

/// What belongs to the text that is being read: the rule's own, or that of a formula or a procedure.
#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    locals: Vec<Local>,
    /// Whether `opponent` is an event's own name to some caller, and not the field.
    pub caller_names_opponent: bool,
    /// What `self` is.
    pub own: Option<Expression>,
    /// How many loops are open.
    pub loops: usize,
    /// The rule's path, and then each formula or procedure on the way here.
    path: String,
    key: Option<u64>,
    draws: u32,
    /// How many keys have been made from the path with each word.
    made: HashMap<String, u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub home: Home,
    /// Whether what its player does not see has no value (M11.3).
    pub keeps_secrets: bool,
    /// What the steps are for, like `on.die`.
    pub moment: String,
    /// What a replacement may do.
    pub powers: Powers,
    pub(super) frame: Frame,
    /// The formulas and procedures that are being written out, outermost first.
    pub(super) callees: Vec<String>,
    /// The bytes of all that have been.
    pub(super) written_out: usize,
    /// How many blocks and procedures are open.
    pub(super) blocks: usize,
    /// Whether this is the condition of a policy's line, where `chance` may stand.
    pub(super) is_line_condition: bool,
    /// For each slot so far. No slot is used for two names.
    pub(super) sizes: Vec<Size>,
    pub(super) lets: Lets,
    /// The action's arguments, which take the first free slots, and whether each is optional.
    pub(super) arguments: Vec<bool>,
    pub(super) figures: Figures,
}

/// What is known of the `let`s of one list.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Lets {
    pub all: BTreeSet<Slot>,
    pub written: BTreeMap<Slot, Type>,
    /// Those that may be given a fraction.
    pub fractional: BTreeSet<Slot>,
    /// Whether every `let` is taken to be such a one.
    pub assumes_fractions: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Powers {
    /// How many units of its `amount` make one, if that can be changed.
    pub amount: Option<i64>,
    pub cancel: bool,
    pub redirect: bool,
}

impl Scope {
    /// The scope of something that a player has or does.
    pub fn own(home: Home, given: &[Given]) -> Self {
        let mut scope = Self::without_self(home);
        scope.frame.own = Some(Expression::Own);
        given.iter().for_each(|&(name, slot, kind)| scope.name(name, slot, Some(kind)));
        scope
    }

    pub fn without_self(home: Home) -> Self {
        let mut sizes = vec![None; slot::FIRST_FREE as usize];
        sizes[slot::COPIES as usize] = Some(u32::MAX.into());
        Self {
            home,
            keeps_secrets: home == Home::Policy,
            moment: String::new(),
            powers: Powers::default(),
            frame: Frame::default(),
            callees: Vec::new(),
            written_out: 0,
            blocks: 0,
            is_line_condition: false,
            sizes,
            lets: Lets::default(),
            arguments: Vec::new(),
            figures: Figures::default(),
        }
    }

    /// Says which rule this is. The keys of its formulas, procedures and shuffles come from that.
    pub fn set_path(&mut self, path: &str) {
        self.frame.path = fold(path);
    }

    pub fn has_self(&self) -> bool {
        self.frame.own.is_some()
    }

    /// `self`, if it is not that of the rule.
    pub(super) fn other_self(&self) -> Option<Expression> {
        self.frame.own.clone().filter(|own| *own != Expression::Own)
    }

    /// Scripts and policies are older than the words of the rule language, so there a name wins.
    pub(super) fn words_win(&self) -> bool {
        !matches!(self.home, Home::Script | Home::Policy) || !self.callees.is_empty()
    }

    pub fn slots(&self) -> Slot {
        self.sizes.len() as Slot
    }

    pub(super) fn local(&self, name: &str) -> Option<&Local> {
        let name = fold(name);
        self.frame.locals.iter().rev().find(|local| local.name == name)
    }

    pub(super) fn local_names(&self) -> impl Iterator<Item = &str> {
        self.frame.locals.iter().map(|local| local.name.as_str())
    }

    pub(super) fn new_slot(&mut self, size: Size) -> Slot {
        self.sizes.push(size);
        self.slots() - 1
    }

    pub(super) fn name(&mut self, name: &str, slot: Slot, kind: Option<Type>) {
        self.frame.locals.push(Local { name: fold(name), slot, kind });
    }

    pub(super) fn bind(&mut self, name: &str, kind: Option<Type>, size: Size) -> Slot {
        let slot = self.new_slot(size);
        self.name(name, slot, kind);
        slot
    }

    /// Keeps the first free slots for the arguments of an action.
    pub fn reserve_arguments(&mut self, count: usize) {
        self.arguments = vec![false; count];
        self.sizes.resize(slot::FIRST_FREE as usize + count, None);
    }

    /// Names the first of those arguments.
    pub fn name_arguments(&mut self, parameters: &[Parameter]) {
        for (at, parameter) in parameters.iter().enumerate() {
            let slot = slot::FIRST_FREE + at as Slot;
            self.arguments[at] = parameter.is_optional;
            let is_number = parameter.member == Type::Number;
            self.sizes[slot as usize] = parameter.bound.filter(|_| is_number).map(|it| it as f64);
            self.name(&parameter.name, slot, (!parameter.is_faulty).then(|| parameter.kind()));
        }
    }

    /// Whether the argument in this slot is optional, if one is there.
    pub(super) fn argument(&self, slot: Slot) -> Option<bool> {
        self.arguments.get(slot.checked_sub(slot::FIRST_FREE)? as usize).copied()
    }

    /// A mark to [`Scope::close`] at.
    pub(super) fn open(&self) -> usize {
        self.frame.locals.len()
    }

    /// Forgets the names that were bound since the mark.
    pub(super) fn close(&mut self, mark: usize) {
        self.frame.locals.truncate(mark);
    }

    /// Begins a formula or a procedure, and returns the frame to [`Scope::leave`] for.
    pub(super) fn enter(&mut self, name: &str, own: Option<Expression>) -> Frame {
        let path = self.new_path(&fold(name));
        // A policy's chances make one series.
        let (key, draws) = match self.home {
            Home::Policy => (self.frame.key, self.frame.draws),
            _ => (Some(rule_key(&path)), 0),
        };
        self.callees.push(name.to_owned());
        let caller_names_opponent = self.frame.caller_names_opponent
            || self.local("opponent").is_some_and(|it| it.slot < slot::FIRST_FREE);
        let frame = Frame { caller_names_opponent, own, path, key, draws, ..Frame::default() };
        std::mem::replace(&mut self.frame, frame)
    }

    pub(super) fn leave(&mut self, caller: Frame) {
        self.callees.pop();
        let callee = std::mem::replace(&mut self.frame, caller);
        if self.home == Home::Policy {
            self.frame.draws = callee.draws;
        }
    }

    /// The path with one more `word`. Its second use in one text is `word#2`, so no two share luck.
    fn new_path(&mut self, word: &str) -> String {
        let count = self.frame.made.entry(word.to_owned()).or_default();
        *count += 1;
        match *count {
            1 => format!("{}/{word}", self.frame.path),
            count => format!("{}/{word}#{count}", self.frame.path),
        }
    }

    pub(super) fn new_key(&mut self, word: &str) -> u64 {
        rule_key(&self.new_path(word))
    }

    /// The address that the next roll or lot will have.
    pub(super) fn coming_draw(&self) -> Draw {
        Draw { key: self.frame.key, number: self.frame.draws }
    }

    pub(super) fn draw_from(&mut self, Draw { key, number }: Draw) {
        (self.frame.key, self.frame.draws) = (key, number);
    }

    /// An address for a roll or a lot, so that each in a rule has luck of its own.
    pub(super) fn next_draw(&mut self) -> Draw {
        let draw = self.coming_draw();
        self.frame.draws += 1;
        draw
    }

    pub(super) fn formula(&self, expression: Expression) -> Formula {
        Formula { expression, slots: self.slots() }
    }
}

/// The parts of policies that are the same for every player, each once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Figures {
    pub list: Vec<Formula>,
    places: HashMap<String, u32>,
}

impl Figures {
    pub(super) fn add(&mut self, figure: Formula) -> Expression {
        let place = self.places.entry(format!("{:?}", figure.expression)).or_insert_with(|| {
            self.list.push(figure);
            self.list.len() as u32 - 1
        });
        Expression::Figure(*place)
    }
}
