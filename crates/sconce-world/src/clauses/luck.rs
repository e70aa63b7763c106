//! The words of luck that rolls and lots are made from. `luck/README.md` in `sconce-rules` gives each one's address.
//!
//! A block costs several times less when it is drawn in vector lanes. So when a player needs one, the
//! same block is drawn for the players in the neighbouring rows, of this trial and others, and kept.

use sconce_machine::Field;
use sconce_rules::PlayerId;
use sconce_rules::luck::{self, Draw, Luck, Purpose, Seed, lanes};
use sconce_scenario::Usable;

use super::{counts, views};
use crate::machine::scratch::luck::{TAG, WORD};
use crate::machine::scratch::{PLAYOUT, list_of, playout};
use crate::machine::*;
use crate::state::*;

/// The rows that are drawn for at once, and how many such runs are kept in all.
const RUN: u32 = 64;
const SLOTS: u32 = 128;
/// The kept blocks have a column for each of their words. The gap keeps the four apart in the cache.
const COLUMN: u32 = SLOTS * RUN + lanes::PADDING as u32;
/// A block is not kept for a rule that has drawn so often in the period.
const MOST_EARLIER: i64 = 256;
/// A run is drawn for once two rows this near each other have needed the same kind of block in turn.
const NEAR: u64 = 8;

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
    pub word: Int<M>,
}

impl<M: Machine> Lot<M> {
    #[inline(always)]
    pub fn new(purpose: Use, owner: Int<M>, word: impl Into<Int<M>>) -> Self {
        Self { purpose, owner: Some(owner), earlier: 0.into(), word: word.into() }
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
            word: earlier & 3,
        }
    }

    pub fn of_parts(purpose: Use, [owner, earlier, word]: [i64; 3]) -> Self {
        Self {
            purpose,
            owner: (owner >= 0).then_some(owner.into()),
            earlier: earlier.into(),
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
    #[inline(always)]
    pub fn read<const N: usize>(
        self,
        game: &View<M>,
        (will_do, plainly): (Flag<M>, impl FnOnce(Int<M>) -> Int<M>),
        (facts, by_rust): (
            [Int<M>; N],
            impl Fn(&View<Now>, Lot<Now>, [i64; N]) -> i64 + Send + Sync + 'static,
        ),
    ) -> Int<M> {
        let (purpose, place, [owner, earlier, word]) =
            (self.purpose, self.place(game), self.parts());
        let slowly = || {
            let fact = |at: usize| facts.get(at).copied().unwrap_or(0.into());
            game.consult(
                [owner, earlier, word, fact(0), fact(1), fact(2), fact(3)],
                move |game, [owner, earlier, word, facts @ ..]| {
                    let lot = Lot::of_parts(purpose, [owner, earlier, word]);
                    by_rust(game, lot, std::array::from_fn(|at| facts[at]))
                },
            )
        };
        let is_imagined =
            game.register(PLAYOUT).at_least(playout::IN_TREE) & game.plan.minds.has_searchers;
        let is_at_hand =
            place.map_or(false.into(), |place| game.load(TAG, place.slot()).is(place.tag()));
        let kept =
            || place.map_or(0.into(), |place| game.load(WORD, place.first_word() + word * COLUMN));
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

    /// Where its block would be kept, if blocks of its kind are.
    #[inline(always)]
    fn place(self, game: &View<M>) -> Option<Place<M>> {
        // Small games come in order, and so need few runs of each kind at once.
        let runs_kept = if game.plan.is_indexed() { 8 } else { 2 };
        let of_rules = SLOTS / runs_kept / 2;
        let (group, kind): (Int<M>, u32) = match self.purpose {
            Use::Exchange => (0.into(), 0),
            Use::Order(round) => (1.into(), round as u32),
            Use::Action(earlier) => ((2 + earlier % (of_rules - 2)).into(), earlier),
            Use::Rule { key, number } if number < 256 => {
                let layout = &game.plan.layout;
                let mark = if self.owner.is_some() {
                    layout.mark(Mark::Drew(key as u32))
                } else {
                    layout.game_draws(key as u32)
                };
                let (rule, block) = (mark?.offset / 4, number / 4);
                let group = ((self.earlier + (11 * rule + 5 * block)) & (of_rules - 1)) + of_rules;
                (group, 128 * rule + 2 * block + u32::from(self.owner.is_some()))
            }
            Use::Rule { .. } | Use::Check(_) | Use::Destruction => return None,
        };
        let kind = (self.earlier.min(MOST_EARLIER) << 24) + (kind + 1);
        Some(Place {
            group,
            kind,
            runs_kept,
            row: self.owner.map_or(game.trial, |seat| game.row(seat)),
        })
    }
}

/// The kinds of one group take turns in its slots, each of which holds the blocks of one run.
#[derive(Clone, Copy)]
struct Place<M> {
    group: Int<M>,
    kind: Int<M>,
    runs_kept: u32,
    row: Int<M>,
}

impl<M: Machine> Place<M> {
    #[inline(always)]
    fn slot(self) -> Int<M> {
        (self.row >> RUN.ilog2() & (self.runs_kept - 1)) + self.group * self.runs_kept
    }

    #[inline(always)]
    fn tag(self) -> Int<M> {
        (self.row >> RUN.ilog2()) + (self.kind << 26)
    }

    #[inline(always)]
    fn first_word(self) -> Int<M> {
        (self.row & (self.runs_kept * RUN - 1)) + self.group * (self.runs_kept * RUN)
    }
}

/// Makes room for the tags of the blocks that will be kept.
pub fn prepare(game: &View<Now>) {
    // After the tags, each group has the last row that needed a block.
    game.reserve(TAG, SLOTS + SLOTS / 2);
}

impl Lot<Now> {
    /// Its luck, its draw and its word. A rule's dice with many outcomes need `much`.
    #[inline(always)]
    fn address(self, game: &View<Now>, much: bool) -> (Luck, Draw, usize) {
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
    pub fn block(self, game: &View<Now>) -> luck::Block {
        let (luck, draw, _) = self.address(game, false);
        luck.block(draw)
    }

    /// Its luck and its word, drawn alone.
    pub fn drawn(self, game: &View<Now>, much: bool) -> (Luck, luck::Lot) {
        let (luck, draw, word) = self.address(game, much);
        (luck, luck.lot(draw, word))
    }
}

impl Lot<Now> {
    /// Its 32 bits. Its neighbours' blocks are drawn with its own, and kept, if they are likely to be wanted.
    #[inline(never)]
    pub fn fetch(self, game: &View<Now>) -> u32 {
        let (luck, draw, word) = self.address(game, false);
        let is_in_demand = |place: &Place<Now>| {
            let last = place.group + SLOTS;
            let distance = (game.load(TAG, last) - 1).get().abs_diff(place.row.get());
            game.store(TAG, last, place.row + 1);
            // Another kind's blocks for these rows are likely to be wanted again.
            let kept = game.load(TAG, place.slot()).get();
            let is_taken = kept != 0 && (kept ^ place.tag().get()) % (1 << 26) == 0;
            (1..=NEAR).contains(&distance) && !is_taken
        };
        let may_keep = self.earlier.get() < MOST_EARLIER
            && !is_attended(game)
            && game.register(PLAYOUT).get() == 0;
        let (&Seed::Open(key), Some(place)) =
            (&luck.seed, may_keep.then(|| self.place(game)).flatten().filter(is_in_demand))
        else {
            return luck.block(draw)[word];
        };
        game.store(TAG, place.slot(), place.tag());
        game.memory().with_list(list_of(WORD), |words| {
            words.resize(4 * COLUMN as usize, 0);
            let columns = words
                .as_chunks_mut::<{ COLUMN as usize }>()
                .0
                .first_chunk_mut::<4>()
                .expect("it has been made room for");
            let first = place.row.get() as usize / RUN as usize * RUN as usize;
            let rows = first
                ..(game.lent().journals.len() * self.owner.map_or(1, |_| game.plan.players()))
                    .min(first + RUN as usize);
            let (start, lanes) = (
                place.slot().get() as usize * RUN as usize,
                rows.len().next_multiple_of(lanes::PADDING),
            );
            let mut run = columns.each_mut().map(|column| &mut column[start..start + lanes]);
            write_counters(game, (draw, self), rows, &mut run);
            lanes::scramble_in_place(lanes::level(), key, run);
            columns[word][place.first_word().get() as usize]
        })
    }
}

/// Whether a roll may be forced, told or left to the solver.
#[inline]
pub fn is_attended(game: &View<Now>) -> bool {
    let Lent { attendance, oracle, .. } = game.lent();
    attendance.is_heard || attendance.may_be_forced || oracle.is_some()
}

/// The counters of one draw for the players in some rows, or for the games in them.
fn write_counters(
    game: &View<Now>,
    (draw, lot): (Draw, Lot<Now>),
    rows: std::ops::Range<usize>,
    columns: &mut [&mut [u32]; 4],
) {
    let each = lot.owner.map_or(1, |_| game.plan.players());
    let mut counters = [[0; RUN as usize + 8]; 4];
    let (first, mut own) = (rows.start / each, [[0; RUN as usize]; 3]);
    let trials = (rows.end - 1) / each + 1 - first;
    for (field, words) in [
        Progress::TRIAL,
        Field { offset: Progress::TRIAL.offset + 4, ..Progress::TRIAL },
        Progress::PERIOD,
    ]
    .into_iter()
    .zip(&mut own)
    {
        game.memory().gather(field, first, &mut words[..trials]);
    }
    let (is_exchange, mut lane) = (matches!(lot.purpose, Use::Exchange), 0);
    let mut end = (first + 1) * each - rows.start;
    for ((low, high), period) in own[0][..trials].iter().zip(own[1]).zip(own[2]) {
        let period =
            if is_exchange { Draw::exchange(PlayerId::GAME, period).0.period } else { period };
        let [trial, _, period, tag] =
            Draw { period, ..draw }.counter(u64::from(high) << 32 | u64::from(*low));
        // Whole vectors are written, and the next trial overwrites what is too much.
        while lane < end.min(rows.len()) {
            for (column, word) in counters.iter_mut().zip([trial, PlayerId::GAME.0, period, tag]) {
                column[lane..][..8].fill(word);
            }
            lane += 8;
        }
        (lane, end) = (end, end + each);
    }
    if lot.owner.is_some() {
        game.memory().gather(Identity::PLAYER, rows.start, &mut counters[1][..rows.len()]);
    }
    columns
        .iter_mut()
        .zip(&counters)
        .for_each(|(column, counters)| column.copy_from_slice(&counters[..column.len()]));
}
