//! What of a game can be told to whom (M11).

use sconce_rules::PlayerId;
use sconce_scenario::{
    Expression, Holder, Owner, Parameter, Scenario, SeenBy, Set, Type, Usable, Writable,
};
use sconce_world::{Event, Having, Keeper, Written};

/// Whoever a story or a table is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Viewer {
    #[default]
    Referee,
    /// All the players at once, who are told what each of them knows.
    Everyone,
    Player(PlayerId),
}

/// The player who holds a thing, or whose pile it is in.
pub(super) fn player_of(scenario: &Scenario, keeper: Keeper) -> Option<PlayerId> {
    match keeper {
        Keeper::Player(player) => Some(player),
        Keeper::Pile(it) if scenario.pile(it.pile).owner == Owner::Player => {
            Some(PlayerId(it.owner))
        }
        _ => None,
    }
}

impl Viewer {
    /// Whether some of the game is kept from them. Dice and hashes then are too, since they could give it away.
    pub fn is_kept_from_secrets(self, scenario: &Scenario) -> bool {
        self != Self::Referee && scenario.has_secrets()
    }

    fn knows_all_of(self, player: PlayerId) -> bool {
        self.sees(SeenBy::Owner, Some(player))
    }

    pub(super) fn sees(self, seen_by: SeenBy, owner: Option<PlayerId>) -> bool {
        match (self, seen_by) {
            (Self::Referee, _) | (_, SeenBy::All) => true,
            (Self::Player(player), SeenBy::Owner) => owner == Some(player),
            _ => false,
        }
    }

    pub(super) fn sees_into(self, scenario: &Scenario, keeper: Keeper) -> bool {
        let Keeper::Pile(at) = keeper else { return true };
        self.sees(scenario.pile(at.pile).seen_by, player_of(scenario, keeper))
    }

    /// Whether they know more of a player's action than that it was taken.
    pub(super) fn sees_action(self, scenario: &Scenario, player: PlayerId, usable: Usable) -> bool {
        !scenario.procedure(usable).is_secret || self.knows_all_of(player)
    }

    /// A copy is named only where it surely came from a place that they see.
    pub(super) fn sees_argument(
        self,
        scenario: &Scenario,
        player: PlayerId,
        parameter: &Parameter,
    ) -> bool {
        let mut set = &parameter.set;
        while let Set::Those(those) = set
            && those.1.is_none()
        {
            set = &those.0.set;
        }
        let sees_all = || scenario.piles.iter().all(|it| self.sees(it.seen_by, None));
        match set {
            _ if parameter.member != Type::Copy => true,
            Set::Copies(Holder::Pile(Expression::Pile(pile, owner)), _) => {
                let is_own = owner.as_deref() == Some(&Expression::Own);
                self.sees(scenario.pile(*pile).seen_by, is_own.then_some(player))
            }
            Set::Copies(Holder::Player(_) | Holder::Room(_), _) => true,
            _ => sees_all(),
        }
    }

    /// Whether they are told anything of an event, in a game that `has_secrets` from them or not.
    pub(super) fn hears(self, scenario: &Scenario, has_secrets: bool, event: &Event) -> bool {
        let sees_stat = |stat, owner| self.sees(scenario.stat(stat).seen_by, owner);
        match *event {
            Event::Said { to: Some(to), .. } => self.knows_all_of(to),
            _ if !has_secrets => true,
            Event::Rolled { .. } | Event::Checked { .. } | Event::Replaced { .. } => false,
            // That a player could answer, or why they could not act, may rest on a secret.
            Event::Asked { player, .. }
            | Event::Compelled(player)
            | Event::Refused { player, .. }
            | Event::Dropped { player, .. } => self.knows_all_of(player),
            Event::Set { player, field: Writable::Stat(stat), .. }
            | Event::Written { variable: Written::Player(player, Writable::Stat(stat)), .. } => {
                sees_stat(stat, Some(player))
            }
            Event::Written { variable: Written::Stat(having, stat, _), .. } => match having {
                Having::Player(player) => sees_stat(stat, Some(player)),
                Having::Game | Having::Room(_) => sees_stat(stat, None),
                Having::Copy(_, keeper) => keeper.is_some_and(|keeper| {
                    self.sees_into(scenario, keeper) && sees_stat(stat, player_of(scenario, keeper))
                }),
            },
            _ => true,
        }
    }
}
