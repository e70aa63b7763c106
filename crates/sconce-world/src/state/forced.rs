//! The rolls and lots that a script has forced, while they wait.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{Hash, Hasher};

use sconce_rules::PlayerId;
use sconce_rules::luck::Dice;
use sconce_scenario::{Command, Place, Problem, Scenario, Statement};

#[derive(Clone, Debug)]
pub struct Forced {
    pub faces: Vec<u32>,
    /// The statement that queued it, unless that was before a save.
    pub place: Option<Place>,
}

/// A forced roll, and the dice that it did not fit.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub player: PlayerId,
    pub forced: Forced,
    pub dice: Dice,
}

/// Each player's queue of forced rolls, and that of their forced lots: see [`PlayerId::lots`].
#[derive(Clone, Default)]
pub struct ForcedRolls {
    waiting: usize,
    queues: BTreeMap<PlayerId, VecDeque<Forced>>,
    /// Those that did not fit, and that the script has not yet answered for.
    pub misfits: Vec<Misfit>,
    pub answers: Vec<Answer>,
    /// Why each answer that did not fit its question did not.
    pub wrong_answers: Vec<Problem>,
}

/// An `answer` that waits. It is read again when it is needed, since the rules may be amended meanwhile.
#[derive(Clone, Debug)]
pub struct Answer {
    pub player: PlayerId,
    pub text: String,
    pub place: Option<Place>,
}

impl ForcedRolls {
    pub fn at_start(scenario: &Scenario) -> Self {
        let mut forced = Self::default();
        scenario.forced_at_start.iter().for_each(|statement| forced.queue(statement));
        forced
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.waiting + self.answers.len()
    }

    #[inline]
    pub fn is_untouched(&self) -> bool {
        self.queues.is_empty() && self.answers.is_empty() && self.wrong_answers.is_empty()
    }

    /// Adds what a `dice`, a `lot` or an `answer` statement forces.
    pub fn queue(&mut self, statement: &Statement) {
        if let Command::Answer(player, _) = statement.command {
            let (text, place) = (statement.text.clone(), Some(statement.place.clone()));
            self.answers.push(Answer { player, text, place });
        }
        let Command::Dice(rolls) = &statement.command else { return };
        for (player, faces) in rolls {
            self.push(
                *player,
                Forced { faces: faces.clone(), place: Some(statement.place.clone()) },
            );
        }
    }

    pub fn push(&mut self, player: PlayerId, forced: Forced) {
        self.queues.entry(player).or_default().push_back(forced);
        self.waiting += 1;
    }

    /// Takes the next faces of a queue. Ones that do not fit are noted, and are of no use.
    pub fn take(&mut self, player: PlayerId, dice: Dice) -> Option<Vec<u32>> {
        self.take_if(player, dice, |faces| dice.fit(faces))
    }

    pub fn take_if(
        &mut self,
        player: PlayerId,
        dice: Dice,
        fit: impl Fn(&[u32]) -> bool,
    ) -> Option<Vec<u32>> {
        let forced = self.queues.get_mut(&player)?.pop_front()?;
        self.waiting -= 1;
        if fit(&forced.faces) {
            return Some(forced.faces);
        }
        self.misfits.push(Misfit { player, forced, dice });
        None
    }

    pub fn iter(&self) -> impl Iterator<Item = (PlayerId, &Forced)> {
        self.queues
            .iter()
            .flat_map(|(&player, queue)| queue.iter().map(move |forced| (player, forced)))
    }
}

impl Hash for ForcedRolls {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.waiting.hash(hasher);
        self.answers.iter().for_each(|answer| answer.text.hash(hasher));
        self.iter().for_each(|(player, forced)| (player, &forced.faces).hash(hasher));
    }
}
