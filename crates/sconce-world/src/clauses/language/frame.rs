//! What an expression is worked out with: its `self`, its names, and its rule's luck.

use sconce_rules::PlayerId;
use sconce_rules::luck::{Block, Draw, Lot, Luck, Purpose};
use sconce_scenario::{Place, Problem, Slot};

use crate::clauses::hooks::Names;
use crate::state::*;

pub struct Frame<'a> {
    pub own: Option<Seat>,
    /// The value of each name.
    pub slots: &'a mut [f64],
    /// The figures of a policy, as they were when the step began.
    pub figures: &'a [f64],
    pub luck: RuleLuck,
    /// What a roll is told under, and where a failure is reported.
    pub cause: Cause,
    pub place: Option<&'a Place>,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn new(own: Option<Seat>, slots: &'a mut [f64]) -> Self {
        Self { own, slots, figures: &[], luck: RuleLuck::of(0), cause: Cause::Combat, place: None }
    }

    /// Stops the game, because the rule at hand has run away.
    #[cold]
    pub fn fail<P: Storage>(&self, game: &View<P>, problem: Problem) {
        game.journal.fail(Problem { place: self.place.cloned(), ..problem });
    }
}

/// Lends `work` as many slots as it needs, the first of them holding `names`.
#[inline(always)]
pub fn with_slots<R>(count: Slot, names: Names, work: impl FnOnce(&mut [f64]) -> R) -> R {
    let (mut few, mut many) = ([0.0; 16], Vec::new());
    let slots = if count as usize <= few.len() {
        &mut few[..]
    } else {
        many.resize(count as usize, 0.0);
        &mut many[..]
    };
    slots[..names.0.len()].copy_from_slice(&names.0);
    work(slots)
}

/// The luck of one rule for one player in this period (L3).
///
/// Each time that the rule needs luck it takes a new *run*, and within a run each of its rolls and
/// lots has a word of its own. So two never share their luck, and one that is skipped shifts no other.
pub struct RuleLuck {
    key: u64,
    /// How many runs have been taken this period, once that has been looked up.
    runs: Option<u32>,
    /// How many sets are being gone through. Inside one, each draw takes a run.
    pub loops: u32,
    /// Which block of the present run was drawn last, and its words.
    last: Option<(u32, Block)>,
}

impl RuleLuck {
    #[inline(always)]
    pub fn of(key: u64) -> Self {
        Self { key, runs: None, loops: 0, last: None }
    }

    /// The luck for the rule's draw with this number. Dice with many outcomes need `much`.
    #[inline]
    pub fn lot(
        &mut self,
        game: &View<impl ReadsAll>,
        own: Option<Seat>,
        number: u32,
        much: bool,
    ) -> (Luck, Lot) {
        let runs = match self.runs {
            Some(runs) if self.loops == 0 => runs,
            taken => {
                let marks = own.map_or(&game.globals.marks, |seat| game.get::<Marks>(seat));
                self.last = None;
                *self.runs.insert(taken.or(marks.get(self.mark())).unwrap_or(0).wrapping_add(1))
            }
        };
        let (block, word) =
            if much { (number | 1 << 31, 0) } else { (number / 4, number as usize % 4) };
        // A draw's index has 21 bits, and the rest of the run goes with the block.
        let luck =
            game.globals.luck.of_rule(self.key, u64::from(runs >> 21) << 32 | u64::from(block));
        let player = own.map_or(PlayerId::GAME, |seat| game.id(seat));
        let draw = Draw::new(player, game.globals.period, Purpose::Rule, runs);
        let words = match self.last {
            _ if game.players.oracle().is_some() => Block::default(),
            Some((last, words)) if last == block => words,
            _ => self.last.insert((block, luck.block(draw))).1,
        };
        (luck, Lot { draw, word, bits: words[word] })
    }

    fn mark(&self) -> Mark {
        Mark::Drew(self.key as u32)
    }

    /// Notes the runs that were taken, so that the rule's next ones in this period differ.
    #[inline(always)]
    pub fn remember(&self, game: &mut View<impl Writes<Marks>>, own: Option<Seat>) {
        if let Some(runs) = self.runs.filter(|_| game.players.oracle().is_none()) {
            game.journal.marked |= own.is_some();
            match own {
                Some(seat) => game.get_mut::<Marks>(seat).set(self.mark(), runs),
                None => game.globals_mut().marks.set(self.mark(), runs),
            }
        }
    }
}
