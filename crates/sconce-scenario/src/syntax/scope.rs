//! What an expression may say, which depends on where it stands.

use std::collections::HashMap;

use crate::names::fold;
use crate::{Expression, Formula, Slot, Type, slot};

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
    /// The setting `roll` or `damage`.
    Combat,
    Steps,
}

impl Home {
    /// Scripts and policies are older than the words of the rule language, so there a name wins.
    pub fn words_win(self) -> bool {
        !matches!(self, Self::Script | Self::Policy)
    }

    pub fn may_roll(self) -> bool {
        matches!(self, Self::Combat | Self::Steps)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Script => "an `expect` or a measure",
            Self::Policy => "a policy",
            Self::Trait => "a trait",
            Self::Condition => "a condition",
            Self::Combat => "a combat formula",
            Self::Steps => "a step",
        }
    }
}

/// A name that comes with an event or an action.
pub(crate) type Given = (&'static str, Slot, Type);

/// What a `let`, a `p in` or an event has named.
#[derive(Clone, Debug)]
pub(super) struct Local {
    name: String,
    pub slot: Slot,
    /// `None` if its `let` is faulty, which has been reported.
    pub kind: Option<Type>,
}

#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub home: Home,
    pub has_self: bool,
    /// What the steps are for, like `on.die`.
    pub moment: String,
    /// What a replacement may do.
    pub powers: Powers,
    locals: Vec<Local>,
    next_slot: Slot,
    pub(super) slots: Slot,
    draws: u32,
    pub(super) figures: Figures,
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
        let local =
            |&(name, slot, kind): &Given| Local { name: name.to_owned(), slot, kind: Some(kind) };
        Self {
            home,
            has_self: true,
            moment: String::new(),
            powers: Powers::default(),
            locals: given.iter().map(local).collect(),
            next_slot: slot::FIRST_FREE,
            slots: slot::FIRST_FREE,
            draws: 0,
            figures: Figures::default(),
        }
    }

    pub fn without_self(home: Home) -> Self {
        Self { has_self: false, ..Self::own(home, &[]) }
    }

    pub(super) fn local(&self, name: &str) -> Option<&Local> {
        let name = fold(name);
        self.locals.iter().rev().find(|local| local.name == name)
    }

    pub(super) fn local_names(&self) -> impl Iterator<Item = &str> {
        self.locals.iter().map(|local| local.name.as_str())
    }

    pub(super) fn bind(&mut self, name: &str, kind: Option<Type>) -> Slot {
        let slot = self.next_slot;
        self.locals.push(Local { name: fold(name), slot, kind });
        self.next_slot += 1;
        self.slots = self.slots.max(self.next_slot);
        slot
    }

    /// A mark to [`Scope::close`] at.
    pub(super) fn open(&self) -> (usize, Slot) {
        (self.locals.len(), self.next_slot)
    }

    /// Forgets the names that were bound since the mark.
    pub(super) fn close(&mut self, (locals, next_slot): (usize, Slot)) {
        self.locals.truncate(locals);
        self.next_slot = next_slot;
    }

    /// A number for a roll or a lot, so that each in a rule has luck of its own.
    pub(super) fn next_draw(&mut self) -> u32 {
        self.draws += 1;
        self.draws - 1
    }

    pub(super) fn formula(&self, expression: Expression) -> Formula {
        Formula { expression, slots: self.slots }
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
