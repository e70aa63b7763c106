//! The one way in which an action is judged and taken, for scripts and policies alike.

use sconce_rules::{Bars, Refusal};
use sconce_scenario::Action;

use crate::house::Seat;
use crate::meters::Condition;
use crate::{House, Means};

impl House<'_> {
    /// What bars an action whatever its target or its exit.
    #[inline(always)]
    pub(crate) fn bars_to_actor<T, R>(&self, seat: Seat, action: &Action<T, R>) -> Bars {
        match *action {
            Action::Attack(_) => self.can_attack(seat),
            Action::StandDown => self.can_stand_down(seat),
            Action::Move(_) => self.can_move(seat),
            Action::Use(talisman, _) => self.can_employ(seat, Means::Talisman(talisman)),
            Action::Perform(ordinance, _) => self.can_employ(seat, Means::Ordinance(ordinance)),
            Action::Stop => {
                self.able(seat) | Refusal::NoActivity.when(self.activity(seat).is_none())
            }
            Action::Sleep => self.able(seat) | Refusal::InCombat.when(self.in_combat(seat)),
            Action::Wake(_) => self.able(seat),
            Action::LevelUp => self.can_level_up(seat),
            Action::Create(ability) => self.can_create(seat, ability),
            Action::Spend(macks) => self.can_pay(seat, macks),
            Action::Buy(talisman) => self.can_buy(seat, talisman),
            Action::Vote(proposal, _) => self.can_vote(proposal),
        }
    }

    /// What bars this target or this exit.
    #[inline(always)]
    pub(crate) fn bars_to_object(&self, seat: Seat, action: Action<Seat>) -> Bars {
        match action {
            Action::Attack(defender) => self.can_attack_this(seat, defender),
            Action::Move(to) => self.can_move_to(seat, to),
            Action::Use(_, Some(target)) | Action::Perform(_, Some(target)) => {
                self.can_reach(seat, target)
            }
            Action::Wake(sleeper) => {
                self.can_reach(seat, sleeper)
                    | Refusal::BadTarget.when(self.condition(sleeper) != Condition::Asleep)
            }
            _ => Bars::NONE,
        }
    }

    /// Takes an action, or refuses it and changes nothing. `rolls` are as for [`House::attack`].
    #[inline(always)]
    pub(crate) fn act(
        &mut self,
        seat: Seat,
        action: Action<Seat>,
        rolls: Option<[u32; 2]>,
    ) -> Result<(), Refusal> {
        (self.bars_to_actor(seat, &action) | self.bars_to_object(seat, action)).check()?;
        match action {
            Action::Attack(defender) => self.attack(seat, defender, rolls),
            Action::StandDown => self.stand_down(seat),
            Action::Move(to) => self.take_exit(seat, to),
            Action::Use(talisman, target) => self.employ(seat, Means::Talisman(talisman), target),
            Action::Perform(ordinance, target) => {
                self.employ(seat, Means::Ordinance(ordinance), target)
            }
            Action::Stop => self.stop(seat, false),
            Action::Sleep => self.fall_asleep(seat),
            Action::Wake(sleeper) => self.wake(sleeper, Some(seat)),
            Action::LevelUp => self.level_up(seat),
            Action::Create(ability) => self.create(seat, ability),
            Action::Spend(macks) => self.spend(seat, macks),
            Action::Buy(talisman) => self.buy(seat, talisman),
            Action::Vote(proposal, in_favour) => self.vote(seat, proposal, in_favour),
        }
        Ok(())
    }
}
