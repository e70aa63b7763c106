//! The Attack (3.1, 3.2, 3.7, 3.11).

use sconce_rules::luck::{Purpose, word};
use sconce_rules::{Bars, Permit, Refusal};

use super::Link;
use crate::house::Seat;
use crate::meters::Condition;
use crate::{Event, House};

impl House<'_> {
    /// Whether a player may Attack anybody at all.
    #[inline(always)]
    pub(crate) fn can_attack(&self, attacker: Seat) -> Bars {
        self.able(attacker)
            | self.free_to(attacker, Permit::Attack, self.settings().reattack)
            | Refusal::Already.when(self.players.status[attacker].attacked)
    }

    /// In Combat, the opponent takes `reattack`, and a third player a permit.
    #[inline(always)]
    pub(crate) fn can_attack_this(&self, attacker: Seat, defender: Seat) -> Bars {
        let by_link = std::hint::select_unpredictable(
            self.in_combat(attacker) & (self.other_end(attacker) == defender),
            Refusal::InCombat.when(!self.settings().reattack),
            self.free_to(attacker, Permit::Attack, false),
        );
        by_link | self.can_reach(attacker, defender)
    }

    /// `rolls` are the Attacker's words of luck, if they have been drawn already.
    #[inline(always)]
    pub(crate) fn attack(&mut self, attacker: Seat, defender: Seat, rolls: Option<[u32; 2]>) {
        let again = self.other_end(attacker) == defender;
        self.players.status[attacker].attacked = true;
        self.tell(|house| Event::Attacked {
            attacker: house.id(attacker),
            defender: house.id(defender),
            room: house.room(attacker),
            again,
            wakes: house.condition(defender) == Condition::Asleep,
            frees: [attacker, defender]
                .map(|end| house.opponent(end).filter(|_| !again).map(|third| house.id(third))),
        });
        self.players.status[defender].condition = Condition::Awake;
        if !again {
            // Any other link of either ends at once.
            for third in [self.other_end(attacker), self.other_end(defender)] {
                self.players.link[third] = Link::NONE;
            }
            self.players.link[attacker] = Link::new(attacker, defender).with(Link::ATTACKER, true);
            self.players.link[defender] = Link::new(defender, attacker);
        }

        let draw = |house: &Self| house.draw(attacker, Purpose::Action, 0);
        let rolls = rolls.unwrap_or_else(|| {
            let block = self.common.luck.block(draw(self));
            [block[word::ATTACK], block[word::ATTACK + 1]]
        });
        let bonus = if again { 0 } else { self.settings().opening_bonus };
        self.exchange([attacker, defender], rolls, |house| (draw(house), word::ATTACK), bonus);
        self.interrupt(attacker);
        self.interrupt(defender);
    }
}
