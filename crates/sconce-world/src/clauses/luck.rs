//! The words of luck that rolls and lots are made from. `luck/README.md` in `sconce-rules` gives each one's address.

use sconce_rules::luck::{self, Draw, Luck, Purpose};
use sconce_scenario::Usable;

use super::kept_luck::Place;
use super::{counts, views};
use crate::machine::scratch::{PLAYOUT, playout};
use crate::machine::*;
use crate::state::*;

/// What a draw is for.
#[derive(Clone, Copy, Debug)]
pub enum Use {
    /// An Attack, or a pick's place in the order. A choice of target has how many earlier lines read one.
    Action(u32),
    Exchange,
    Order(Round),
    Check(Usable),
    Destruction,
    /// The roll or lot with this number in the rule that has this key.
    Rule {
        key: u64,
        number: u32,
    },
}

/// The address of one word of luck.
#[derive(Clone, Copy)]
pub struct Lot<M> {
    pub purpose: Use,
    /// Whose luck it is, unless it is the game's.
    pub owner: Option<Int<M>>,
    /// How many draws of this kind they have made before in this period.
    pub earlier: Int<M>,
    /// Whether that is hardly ever above 0, so that its word can be looked for before it is known.
    pub is_likely_first: bool,
    pub word: Int<M>,
}

impl<M: Machine> Lot<M> {
    #[inline(always)]
    pub fn new(purpose: Use, owner: Int<M>, word: impl Into<Int<M>>) -> Self {
        let (owner, earlier, word) = (Some(owner), 0.into(), word.into());
        Self { purpose, owner, earlier, is_likely_first: false, word }
    }

    /// The next of the lots that have this key. Each has a word of its own, four to a block.
    pub fn next(game: &View<M>, owner: Option<Int<M>>, key: u64) -> Self {
        Self::first_of(game, owner, key, 1)
    }

    /// The same, where it and those after it are so many `lots`.
    pub fn first_of(game: &View<M>, owner: Option<Int<M>>, key: u64, lots: usize) -> Self {
        let mark = Mark::Drew(key as u32);
        let earlier = counts::mark(game, owner, mark);
        if game.plan.counts_draws() && lots > 0 {
            counts::set_mark(game, owner, mark, (earlier + lots) & u32::MAX);
        }
        Self {
            purpose: Use::Rule { key, number: 0 },
            owner,
            earlier: earlier >> 2,
            is_likely_first: false,
            word: earlier & 3,
        }
    }

    pub fn of_parts(purpose: Use, [owner, earlier, word]: [i64; 3]) -> Self {
        Self {
            purpose,
            owner: (owner >= 0).then_some(owner.into()),
            earlier: earlier.into(),
            is_likely_first: false,
            word: word.into(),
        }
    }

    /// What it takes to make this lot again in a call out.
    #[inline(always)]
    pub fn parts(self) -> [Int<M>; 3] {
        [self.owner.unwrap_or(NOBODY.into()), self.earlier, self.word]
    }

    /// Its 32 bits.
    #[inline(always)]
    pub fn bits(self, game: &View<M>) -> Int<M> {
        let by_rust = |game: &View<Now>, lot: Lot<Now>, []: [i64; 0]| lot.fetch(game).into();
        self.read(game, (true.into(), |bits| bits), ([], by_rust)).within(0, u32::MAX.into())
    }

    /// What `plainly` makes of its bits, if that `will_do` and its block is at hand. Otherwise `by_rust`
    /// has the lot and the `facts`. No block is at hand while anyone has a say in luck or an ear for it.
    #[inline]
    pub fn read<const N: usize>(
        self,
        game: &View<M>,
        (will_do, plainly): (Flag<M>, impl FnOnce(Int<M>) -> Int<M>),
        (facts, by_rust): (
            [Int<M>; N],
            impl Fn(&View<Now>, Lot<Now>, [i64; N]) -> i64 + Send + Sync + 'static,
        ),
    ) -> Int<M> {
        let (purpose, [owner, earlier, word]) = (self.purpose, self.parts());
        let expected = if self.is_likely_first { 0.into() } else { earlier };
        let place = Place::of(game, Self { earlier: expected, ..self });
        let slowly = || {
            let fact = |at: usize| facts.get(at).copied().unwrap_or(0.into());
            game.consult(
                [owner, earlier, word, fact(0), fact(1), fact(2), fact(3)],
                #[inline(always)]
                move |game, given| {
                    let lot = Lot::of_parts(purpose, [given[0], given[1], given[2]]);
                    by_rust(game, lot, std::array::from_fn(|at| given[3 + at]))
                },
            )
        };
        let is_imagined =
            game.register(PLAYOUT).at_least(playout::IN_TREE) & game.plan.minds.has_searchers;
        let is_at_hand =
            place.map_or(false.into(), |place| place.is_filled(game) & earlier.is(expected));
        let kept = || place.map_or(0.into(), |place| place.word(game, word));
        game.rarely_else(!((is_imagined | is_at_hand) & will_do), slowly, || {
            plainly(game.either(is_imagined, || self.imagined(game), kept))
        })
    }

    /// Its bits in a playout. They too follow from its address, but need be no one's real luck, and so can be cheap.
    fn imagined(self, game: &View<M>) -> Int<M> {
        const ODD: [i64; 3] = [0x61c8_8646_80b5_83eb, 0x3c79_ac49_2ba7_b653, 0x1c69_b3f7_4ac4_ae35];
        let (purpose, detail) = match self.purpose {
            Use::Action(earlier) => (1, earlier.into()),
            Use::Exchange => (2, 0),
            Use::Order(round) => (3, round as u64),
            Use::Check(Usable::Thing(id)) => (4, id.0.into()),
            Use::Check(Usable::Ordinance(id)) => (5, id.0.into()),
            Use::Destruction => (6, 0),
            Use::Rule { key, number } => (key, number.into()),
        };
        let [owner, earlier, word] = self.parts();
        let when = (game.own(Progress::PERIOD) << 32) + (earlier << 2) + word;
        let kind = views::mix(views::mix(purpose, 0), detail) as i64;
        let mixed = ((game.register(playout::SEED) ^ kind) + owner * ODD[0] + when) * ODD[1];
        let mixed = (mixed ^ mixed >> 29) * ODD[2];
        (((mixed ^ mixed >> 32) * ODD[1]) >> 32) & u32::MAX
    }
}

impl Lot<Now> {
    /// Its luck, its draw and its word. A rule's dice with many outcomes need `much`.
    #[inline]
    pub(super) fn address(self, game: &View<Now>, much: bool) -> (Luck, Draw, usize) {
        let own @ (luck, draw, word) = self.own_address(game, much);
        let Lent { attendance, dispatch, .. } = game.lent();
        if !(attendance.may_be_forced && game.register(PLAYOUT).is(playout::REPLAYING).get()) {
            return own;
        }
        let key = luck.block(draw).into_iter().map(u64::from).fold(word as u64, views::mix);
        let redrawn = |seed| (Luck { seed: luck::Seed::Open(seed), trial: 1 }, draw, word);
        (dispatch.thinker.redraw)(key).map_or(own, redrawn)
    }

    #[inline]
    fn own_address(self, game: &View<Now>, much: bool) -> (Luck, Draw, usize) {
        let luck = Luck {
            seed: game.lent().attendance.seed,
            trial: game.own(Progress::TRIAL).get() as u64,
        };
        if game.register(PLAYOUT).is(playout::CERTAIN).get() {
            game.set_register(PLAYOUT, playout::IN_TREE);
        }
        let (player, period) = (game.id(self.parts()[0]), game.own(Progress::PERIOD).get() as u32);
        let (earlier, word) = (self.earlier.get() as u32, self.word.get() as usize);
        let draw = |purpose, index| Draw::new(player, period, purpose, index);
        match self.purpose {
            Use::Action(earlier) => (luck, draw(Purpose::Action, earlier), word),
            Use::Exchange => (luck, Draw::exchange(player, period).0, word),
            Use::Order(round) => (luck, draw(Purpose::Order, round as u32), word),
            Use::Destruction => (luck, draw(Purpose::Destruction, earlier), word),
            Use::Check(usable) => {
                // A second use in one period has luck of its own.
                let luck = if earlier == 0 { luck } else { luck.of_rule(0, earlier.into()) };
                match usable {
                    Usable::Thing(id) => (luck, draw(Purpose::TalismanCheck, id.0), word),
                    Usable::Ordinance(id) => (luck, draw(Purpose::OrdinanceCheck, id.0), word),
                }
            }
            Use::Rule { key, number } => {
                let (run, (block, word)) = (
                    earlier.wrapping_add(1),
                    if much { (number | word as u32 | 1 << 31, 0) } else { (number / 4, word) },
                );
                // A draw's index has 21 bits, and the rest of the run goes with the block.
                (
                    luck.of_rule(key, u64::from(run >> 21) << 32 | u64::from(block)),
                    draw(Purpose::Rule, run),
                    word,
                )
            }
        }
    }

    /// The whole block that its word is in.
    #[inline]
    pub fn block(self, game: &View<Now>) -> luck::Block {
        let (luck, draw, _) = self.address(game, false);
        luck.block(draw)
    }

    /// Its luck and its word, drawn alone. What needs `much` reads further blocks, and not that word.
    #[inline]
    pub fn drawn(self, game: &View<Now>, much: bool) -> (Luck, luck::Lot) {
        let (luck, draw, word) = self.address(game, much);
        (luck, if much { luck::Lot { draw, word, bits: 0 } } else { luck.lot(draw, word) })
    }
}

/// Whether a roll may be forced, told or left to the solver.
#[inline]
pub fn is_attended(game: &View<Now>) -> bool {
    let Lent { attendance, oracle, .. } = game.lent();
    attendance.is_heard || attendance.may_be_forced || oracle.is_some()
}
