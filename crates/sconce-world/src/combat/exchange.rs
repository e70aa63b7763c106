//! Dice resolution: one exchange, and the exchanges that open a period (3.3 to 3.5).

use std::cell::RefCell;

use sconce_rules::PlayerId;
use sconce_rules::combat::losses;
use sconce_rules::luck::lanes::Blocks;
use sconce_rules::luck::{Dice, Draw, Lot};

use super::Link;
use crate::house::{Seat, Table, with_scratch};
use crate::{Event, Exchange, House, Phase};

/// Every link makes an exchange, without the bonus.
pub(crate) fn resolve_exchanges(mut table: Table) {
    table.each_trial(Phase::Exchanges, |seated| {
        let mut house = seated.house();
        let put_off = house.in_parts(|part, put_off| {
            let is_attacker =
                |part: &House<'_>, seat: Seat| part.players.link[seat].has(Link::ATTACKER);
            part.sift(is_attacker, |part, attackers| part.exchange_all(attackers, put_off));
        });
        if !put_off.is_empty() {
            house.exchange_all(&put_off, &mut Vec::new());
        }
    });
}

impl House<'_> {
    #[inline(always)]
    fn exchange_all(&mut self, attackers: &[Seat], put_off: &mut Vec<Seat>) {
        thread_local!(static LUCK: RefCell<(Vec<u32>, Blocks)> = RefCell::default());
        with_scratch(&LUCK, |(players, blocks)| {
            let (draw, word) = Draw::exchange(PlayerId(0), self.period());
            players.clear();
            players.extend(attackers.iter().map(|&seat| self.id(seat).0));
            self.common.luck.blocks(draw, players, blocks);
            let rolls = blocks.column(word).iter().zip(blocks.column(word + 1));
            for ((&attacker, &player), (&first, &second)) in
                attackers.iter().zip(&*players).zip(rolls)
            {
                let defender = self.other_end(attacker);
                if !self.players.holds(defender) {
                    put_off.push(attacker);
                    continue;
                }
                let draw = Draw { player: PlayerId(player), ..draw };
                let lots =
                    [Lot { draw, word, bits: first }, Lot { draw, word: word + 1, bits: second }];
                self.exchange([attacker, defender], lots, 0);
            }
        });
    }

    #[inline(always)]
    fn dice(&self, seat: Seat) -> Dice {
        self.players.modifiers[seat].edge.dice(self.players.health[seat].0, self.settings())
    }

    /// Both roll, the first with `bonus`, and the lower total takes damage.
    #[inline(always)]
    pub(super) fn exchange(
        &mut self,
        pair @ [first, second]: [Seat; 2],
        lots: [Lot; 2],
        bonus: i32,
    ) {
        if self.log.is_attended() {
            self.exchange_in_the_open(pair, lots, bonus);
        } else {
            let luck = &self.common.luck;
            let lead = luck.roll(lots[0], self.dice(first), drop)
                - luck.roll(lots[1], self.dice(second), drop);
            self.strike(pair, lead + bonus);
        }
        let [first_fell, second_fell] =
            [first, second].map(|seat| self.players.health[seat].0.is_empty());
        if first_fell | second_fell {
            let (fallen, killer) =
                std::hint::select_unpredictable(first_fell, (first, second), (second, first));
            self.die(fallen, Some(killer));
        }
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
        let health = |house: &Self| pair.map(|seat| house.players.health[seat].0.value);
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
