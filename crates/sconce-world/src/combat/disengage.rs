//! Standing Down, and the end of links (3.8 to 3.10).

use std::hint::select_unpredictable;

use sconce_rules::{Bars, Refusal, StandDownLasts};

use super::Link;
use crate::house::{Seat, Table};
use crate::{Event, House, Phase};

const BOTH_STOOD_DOWN: i32 = Link::STOOD_DOWN | Link::OPPONENT_STOOD_DOWN;

/// Broken links end, and so do those where both Stood Down. Stand Downs lapse.
pub(crate) fn disengage(mut table: Table) {
    table.each_trial(
        Phase::Disengagement,
        #[inline(always)]
        |seated| {
            let mut house = seated.house();
            house.log.strayed = false;
            if house.log.listening {
                house.lend().tell_disengagements();
            }
            let lapsing = match house.settings().stand_down_lasts {
                StandDownLasts::Period => BOTH_STOOD_DOWN,
                StandDownLasts::Combat => 0,
            };
            house.in_parts(
                #[inline(always)]
                move |part, _| {
                    for link in part.players.link.iter_mut() {
                        *link =
                            select_unpredictable(ends(*link), Link::NONE, link.without(lapsing));
                    }
                },
            );
        },
    );
}

#[inline(always)]
fn ends(link: Link) -> bool {
    link.has(Link::BROKEN) | link.has(BOTH_STOOD_DOWN)
}

impl House<'_> {
    #[inline(always)]
    pub(crate) fn can_stand_down(&self, seat: Seat) -> Bars {
        self.able(seat) | Refusal::NotInCombat.when(!self.in_combat(seat))
    }

    #[inline(always)]
    pub(crate) fn stand_down(&mut self, seat: Seat) {
        for (end, flag) in
            [(seat, Link::STOOD_DOWN), (self.other_end(seat), Link::OPPONENT_STOOD_DOWN)]
        {
            self.players.link[end] = self.players.link[end].with(flag, true);
        }
        self.tell(|house| Event::StoodDown(house.id(seat)));
    }

    fn tell_disengagements(&mut self) {
        for seat in self.seats() {
            let link = self.players.link[seat];
            if link.has(Link::ATTACKER) && ends(link) {
                self.tell(|house| Event::Disengaged {
                    players: [seat, house.other_end(seat)].map(|end| house.id(end)),
                    broken: link.has(Link::BROKEN),
                });
            }
        }
    }
}
