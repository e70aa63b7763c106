//! Dice resolution: one exchange, and the exchanges that open a period (3.3 to 3.5).

use std::cell::RefCell;
use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;
use sconce_rules::PlayerId;
use sconce_rules::combat::losses;
use sconce_rules::luck::lanes::Blocks;
use sconce_rules::luck::{Dice, Draw, Lot};

use super::Link;
use crate::house::{Seat, Table, refill, with_scratch};
use crate::{Event, Exchange, House, Phase};

/// Up to this many players have too few links to fill a vector with their luck.
const FEW: usize = 8;

/// Every link makes an exchange, without the bonus.
pub(crate) fn resolve_exchanges(mut table: Table) {
    table.each_trial(
        Phase::Exchanges,
        #[inline(always)]
        |seated| {
            let mut house = seated.house();
            // Events must come in their order, each death straight after its exchange.
            if house.players.len() <= FEW || house.log.is_attended() {
                house.each_wanted(House::is_attacker, |house, seat| house.fight_on(seat));
            } else {
                house.lend().exchange_in_batches();
            }
        },
    );
}

/// One thread's working memory.
#[derive(Default)]
struct Round {
    players: Vec<u32>,
    blocks: Blocks,
    /// The Attackers of the links in which someone has fallen.
    fatal: Vec<Seat>,
}

impl House<'_> {
    #[inline(always)]
    fn is_attacker(&self, seat: Seat) -> bool {
        self.players.link[seat].has(Link::ATTACKER)
    }

    #[inline(always)]
    fn ends(&self, attacker: Seat) -> [Seat; 2] {
        [attacker, self.other_end(attacker)]
    }

    #[inline(always)]
    fn fight_on(&mut self, attacker: Seat) {
        let (draw, word) = Draw::exchange(self.id(attacker), self.period());
        let block = self.common.luck.block(draw);
        self.exchange(self.ends(attacker), [block[word], block[word + 1]], |_| (draw, word), 0);
    }

    #[inline(never)]
    fn exchange_in_batches(&mut self) {
        thread_local!(static ROUND: RefCell<Round> = RefCell::default());
        let put_off = self.in_parts(|part, put_off| {
            with_scratch(&ROUND, |round| {
                part.sift(House::is_attacker, |part, attackers| {
                    part.exchange_all(attackers, round, put_off)
                });
            });
        });
        put_off.into_iter().for_each(|attacker| self.fight_on(attacker));
    }

    /// No two links share a player, so all can roll before anyone Dies.
    #[inline(never)]
    fn exchange_all(&mut self, attackers: &[Seat], round: &mut Round, put_off: &mut Vec<Seat>) {
        let Round { players, blocks, fatal } = round;
        let (draw, word) = Draw::exchange(PlayerId(0), self.period());
        refill(players, attackers.iter().map(|&seat| self.id(seat).0));
        self.common.luck.blocks(draw, players, blocks);
        let rolls = blocks.column(word).iter().zip(blocks.column(word + 1));
        let with_ledger = self.settings().kill_points > 0;
        fatal.resize(attackers.len(), Seat(0));
        let (fatal, mut deaths) = (fatal.as_mut_slice(), 0);
        let mut house = self.lend();
        house.players.assert_even();
        for (&attacker, (&first, &second)) in attackers.iter().zip(rolls) {
            let pair = house.ends(attacker);
            if !house.players.holds(pair[1]) {
                put_off.push(attacker);
                continue;
            }
            prefetch_index(&*house.players.modifiers, attacker.ahead().0 as usize);
            prefetch_index(&*house.players.score, attacker.0 as usize);
            if with_ledger {
                prefetch_index(&*house.players.ledger, attacker.0 as usize);
            }
            let source = |house: &House<'_>| Draw::exchange(house.id(attacker), house.period());
            let lead = house.dice_lead(pair, [first, second], source);
            house.strike(pair, lead);
            fatal[deaths] = attacker;
            deaths += usize::from(house.is_fatal(pair));
        }
        for &attacker in &fatal[..deaths] {
            house.fall(house.ends(attacker));
        }
    }

    #[inline(always)]
    fn dice(&self, seat: Seat) -> Dice {
        self.players.modifiers[seat].edge.dice(self.players.health[seat].0, self.settings())
    }

    /// Both roll, the first with `bonus`, and the lower total takes damage. `rolls` are their
    /// words of luck; `source` finds the block of those, and the place of the first in it.
    #[inline(always)]
    pub(super) fn exchange(
        &mut self,
        pair: [Seat; 2],
        rolls: [u32; 2],
        source: impl FnOnce(&Self) -> (Draw, usize),
        bonus: i32,
    ) {
        if self.log.is_attended() {
            let lots = lots(source(self), rolls);
            self.lend().exchange_in_the_open(pair, lots, bonus);
        } else {
            let lead = self.dice_lead(pair, rolls, source);
            self.strike(pair, lead + bonus);
        }
        if self.is_fatal(pair) {
            self.fall(pair);
        }
    }

    /// How much more the first one's dice show than the second one's.
    #[inline(always)]
    fn dice_lead(
        &self,
        [first, second]: [Seat; 2],
        rolls: [u32; 2],
        source: impl FnOnce(&Self) -> (Draw, usize),
    ) -> i32 {
        let dice = [self.dice(first), self.dice(second)];
        if !(dice[0].is_narrow() & dice[1].is_narrow()) {
            std::hint::cold_path();
            let (luck, lots) = (&self.common.luck, lots(source(self), rolls));
            return luck.roll(lots[0], dice[0], drop) - luck.roll(lots[1], dice[1], drop);
        }
        let lead = |count| {
            Dice { count, ..dice[0] }.read(rolls[0], drop)
                - Dice { count, ..dice[1] }.read(rolls[1], drop)
        };
        // Naming the usual number of dice lets their loop be unrolled.
        match self.settings().dice {
            3 => lead(3),
            count => lead(count),
        }
    }

    #[inline(always)]
    fn is_fatal(&self, [first, second]: [Seat; 2]) -> bool {
        self.players.health[first].0.is_empty() | self.players.health[second].0.is_empty()
    }

    /// The loser of a fatal exchange Dies.
    #[inline(always)]
    fn fall(&mut self, [first, second]: [Seat; 2]) {
        let first_fell = self.players.health[first].0.is_empty();
        let (fallen, killer) = select_unpredictable(first_fell, (first, second), (second, first));
        self.die(fallen, Some(killer));
    }

    #[inline(always)]
    fn strike(&mut self, [first, second]: [Seat; 2], dice_lead: i32) -> [sconce_rules::Halves; 2] {
        let modifiers = &self.players.modifiers;
        let damage = losses(dice_lead, [&modifiers[first].edge, &modifiers[second].edge]);
        self.players.health[first].0.shift(-damage[0]);
        self.players.health[second].0.shift(-damage[1]);
        self.log.tally.exchanges += 1;
        damage
    }

    /// The same exchange, with faces that can be forced and told.
    #[cold]
    fn exchange_in_the_open(&mut self, pair: [Seat; 2], lots: [Lot; 2], bonus: i32) {
        let rolls = [0, 1].map(|side| self.roll(pair[side], self.dice(pair[side]), lots[side]));
        let health = |house: &House<'_>| pair.map(|seat| house.players.health[seat].0.value);
        let before = health(self);
        let damage = self.strike(pair, rolls[0].total() + bonus - rolls[1].total());
        self.tell(|house| {
            let roll_bonuses = pair.map(|seat| house.players.modifiers[seat].edge.roll_bonus);
            let exchange = Exchange {
                rolls,
                opening_bonus: bonus,
                roll_bonuses,
                damage,
                before,
                after: health(house),
            };
            Event::Exchanged(Box::new(exchange))
        });
    }
}

#[inline(always)]
fn lots((draw, word): (Draw, usize), rolls: [u32; 2]) -> [Lot; 2] {
    [0, 1].map(|side| Lot { draw, word: word + side, bits: rolls[side] })
}
