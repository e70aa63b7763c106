//! Every table of a scenario file, and every key in it.

use sconce_rules::limits::{ATTRIBUTE, DICE, LEVEL, METER, MOVES, PLAYERS, ROOMS, TRAIT, WEALTH};
use sconce_rules::{Attribute, Death, Permit, StandDownLasts};

use super::keys;
use super::values::*;
use crate::place::Text;

type WholeTrait = Whole<{ -TRAIT }, TRAIT>;
type HalfTrait = InHalves<{ -TRAIT }, TRAIT>;
type Wealth = Whole<0, WEALTH>;

keys! {
    struct FileKeys {
        /// A name for reports.
        title: Text,
        /// The seed of all luck. Without one, a fresh seed is drawn and printed.
        seed: SeedNumber,
        /// Files to build on, relative to this one. Later files and this one override, key by key.
        include: OneOrMore<Text>,
        /// A CSV of more players: a `name` column, and any player keys as columns.
        roster: Text,
        /// What happens, one statement a line.
        script: Text,
        /// The settings of the rules.
        rules: RuleKeys,
        /// Player keys for everyone who does not set them.
        defaults: PlayerKeys,
        /// Players and groups of players, by name.
        players: Named<PlayerKeys>,
        /// Rooms and rings of rooms, by name. Without any there is one, Hall.
        rooms: Named<RoomKeys>,
        /// Actions that a room permits, by name.
        ordinances: Named<OrdinanceKeys>,
        /// Things that players hold and use, by name.
        talismans: Named<TalismanKeys>,
        /// New Abilities, and changes to the five built-in ones.
        abilities: Named<AbilityKeys>,
        /// What players can vote on, by name.
        proposals: Named<ProposalKeys>,
        /// Lists of `ACTION [if EXPRESSION]` that play a player, by name.
        policies: Named<OneOrMore<Text>>,
        /// Expressions that `sim` estimates from the final state, by name.
        measures: Named<Text>,
    }
}

keys! {
    struct RuleKeys {
        /// How many dice make a roll (3).
        dice: Whole<1, DICE>,
        /// Added to the Attacker's first roll (2).
        opening_bonus: Whole<{ -METER }, METER>,
        /// A meter is low when its value times this is below its maximum (5).
        low_divisor: Whole<1, METER>,
        /// Taken from each attribute for each low meter (1).
        low_penalty: Whole<0, ATTRIBUTE>,
        /// Added to each attribute for each full meter (1).
        full_bonus: Whole<0, ATTRIBUTE>,
        /// Whether a player may Attack their present opponent for an extra exchange (false).
        reattack: bool,
        /// Whether a Stand Down lapses with the period or lasts the combat ("period").
        stand_down_lasts: StandDownLasts,
        /// A Level costs this many points times the new Level (10).
        level_cost: Wealth,
        /// Whether the dead live again at the end of the period ("permanent").
        death: Death,
        /// Where the dead live again. Unset, they stay where they fell.
        respawn_room: Text,
        /// The Health with which the dead live again (15).
        respawn_health: Located<InHalves<0, METER>>,
        /// Health gained each period out of combat (0).
        rest_heal: InHalves<0, METER>,
        /// Alertness gained each period Asleep (2).
        sleep_gain: Whole<0, METER>,
        /// The Alertness at which a sleeper wakes (20).
        wake_at: Whole<0, METER>,
        /// How many exits a player may take in a period (1).
        moves_per_period: Whole<0, MOVES>,
        /// Points that everyone gets each period (0).
        points_income: Wealth,
        /// Macks that everyone gets each period (0).
        macks_income: Wealth,
        /// Points for a kill (0).
        kill_points: Wealth,
    }
}

keys! {
    struct PlayerKeys {
        /// Makes a group of this many, named Name[1] and so on.
        count: Located<Count<PLAYERS>>,
        /// Base Strength (6).
        strength: Whole<1, ATTRIBUTE>,
        /// Base Skill (6).
        skill: Whole<1, ATTRIBUTE>,
        /// Base Acuity (6).
        acuity: Whole<1, ATTRIBUTE>,
        /// Starting Health, or "max" (15).
        health: Reading<2>,
        /// Starting Calm, or "max" (15).
        calm: Reading<1>,
        /// Starting Alertness, or "max" (15).
        alertness: Reading<1>,
        /// Maximum Health before traits (30).
        max_health: InHalves<1, METER>,
        /// Maximum Calm (30).
        max_calm: Whole<1, METER>,
        /// Maximum Alertness (30).
        max_alertness: Whole<1, METER>,
        /// Level (the number of Abilities).
        level: Located<Whole<0, LEVEL>>,
        /// Points (0).
        points: Wealth,
        /// Macks (50).
        macks: Wealth,
        /// The starting room (the first of the file). Players are dealt in turn over a group of rooms.
        room: Text,
        /// Abilities: a table of counts, or a list with repeats.
        abilities: Copies,
        /// Talismans: a table of counts, or a list with repeats.
        talismans: Copies,
        /// The policy that plays this player.
        policy: Text,
    }
}

keys! {
    struct RoomKeys {
        /// Makes a ring of this many, with exits both ways.
        count: Count<ROOMS>,
        /// The rooms that one can move to. A group's name means each of its rooms.
        exits: OneOrMore<Text>,
        /// Traits of everyone in the room.
        traits: TraitKeys,
        /// Effects on each living player in the room, each period.
        each_period: EffectKeys,
    }
}

keys! {
    struct TraitKeys {
        /// Added to Strength.
        strength: WholeTrait,
        /// Added to Skill.
        skill: WholeTrait,
        /// Added to Acuity.
        acuity: WholeTrait,
        /// Added to maximum Health.
        max_health: HalfTrait,
        /// Added to each combat roll.
        roll_bonus: WholeTrait,
        /// Added to damage done to another player.
        damage_dealt: HalfTrait,
        /// Added to damage taken from another player.
        damage_taken: HalfTrait,
        /// Added to each gain of Health.
        health_gain: HalfTrait,
        /// Added to Vote Power.
        vote_power: InTenths<{ -TRAIT }, TRAIT>,
        /// Taken off each voluntary spend of macks, down to 1.
        spend_discount: WholeTrait,
        /// What stays allowed In Combat.
        permits: OneOrMore<Permit>,
    }
}

keys! {
    struct EffectKeys {
        /// Health gained, or lost if negative.
        health: InHalves<{ -METER }, METER>,
        /// Calm gained or lost.
        calm: Whole<{ -METER }, METER>,
        /// Alertness gained or lost.
        alertness: Whole<{ -METER }, METER>,
        /// Points gained or lost.
        points: Whole<{ -WEALTH }, WEALTH>,
        /// Macks gained or lost.
        macks: Whole<{ -WEALTH }, WEALTH>,
        /// A room to be moved to.
        r#move: Text,
    }
}

keys! {
    struct CheckKeys {
        /// The attribute that gives the dice their sides.
        attribute: Attribute,
        /// The total that passes.
        at_least: Whole<0, METER>,
    }
}

keys! {
    struct TalismanKeys {
        /// Its price in macks. Without one it is not for sale.
        price: Wealth,
        /// Traits that each copy gives its owner.
        traits: TraitKeys,
        /// Whether a use takes one copy.
        consumed: bool,
        /// Macks to pay for each use.
        cost: Wealth,
        /// Whether it can be used In Combat.
        in_combat: bool,
        /// A roll that must pass for the effects to apply.
        check: Located<CheckKeys>,
        /// Effects on another player in the room.
        target: EffectKeys,
        /// Effects on the user.
        user: EffectKeys,
    }
}

keys! {
    struct OrdinanceKeys {
        /// The room, or group of rooms, in which it can be performed.
        room: Text,
        /// Whether the player keeps it up until something stops them.
        ongoing: bool,
        /// A room to which the others have an exit while it is kept up.
        opens: Text,
        /// Macks to pay each time.
        cost: Wealth,
        /// Whether it can be performed and kept up In Combat.
        in_combat: bool,
        /// A roll that must pass for the effects to apply.
        check: Located<CheckKeys>,
        /// Effects on another player in the room.
        target: EffectKeys,
        /// Effects on the performer.
        user: EffectKeys,
    }
}

keys! {
    struct AbilityKeys {
        /// Traits that each copy gives its Owner.
        traits: TraitKeys,
    }
}

keys! {
    struct ProposalKeys {
        /// Proposals that cannot pass in the same count as this one.
        conflicts: OneOrMore<Text>,
        /// Whether its passing sets every Level to 0.
        reset_levels: bool,
        /// The settings that it changes.
        rules: RuleKeys,
    }
}
