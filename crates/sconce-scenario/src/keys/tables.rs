//! Every table of a scenario file, and every key in it.

use sconce_rules::limits::{
    AMOUNT, ATTRIBUTE, DICE, LEVEL, METER, MOVES, PICKS, PLAYERS, ROOMS, STAT_TRAIT, TRAIT, WEALTH,
};
use sconce_rules::{Attribute, Death, Keyword, Permit, StandDownLasts, Trait, TurnOrder, Turns};

use super::later::UnlessStat;
use super::rules::*;
use super::values::*;
use super::{Shape, keys};
use crate::Problems;
use crate::document::{Entry, Node};
use crate::place::Text;
use crate::{Holds, OpenTo, Owner, Reach, SeenBy, Verb, Whom};

type WholeTrait = OrFormula<Whole<{ -TRAIT }, TRAIT>>;
type HalfTrait = OrFormula<InHalves<{ -TRAIT }, TRAIT>>;
pub(crate) type StatTrait = OrFormula<Whole<{ -STAT_TRAIT }, STAT_TRAIT>>;
type StepList = OneOrMore<Text>;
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
        /// `dice` and `lot` statements, for the rolls and lots that rules make as the game starts.
        forced_at_start: Text,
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
        /// New fields of players, of rooms, of Talismans or of the game, by name.
        stats: Named<StatKeys>,
        /// Ordered places for copies of Talismans, by name.
        piles: Named<PileKeys>,
        /// Expressions that are read by name, like `wealth` or `"modifier(score)"`.
        formulas: Named<FormulaText>,
        /// Steps that are called by name, like `"pay(payee, price)"`.
        procedures: Named<StepList>,
        /// States that steps give to players and take from them, by name.
        statuses: Named<StatusKeys>,
        /// Rules that hold for every player while they are in force, by name.
        laws: Named<LawKeys>,
        /// What players can vote on, by name.
        proposals: Named<ProposalKeys>,
        /// Lists of `ACTION [if EXPRESSION]` that play a player, or tables for players who search, by name.
        policies: Named<PolicyKeys>,
        /// Expressions that `sim` estimates from the final state, by name.
        measures: Named<TextOr<MeasureKeys>>,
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
        /// Whether players and links take their turns in an order drawn by lot, or as listed ("drawn", or "listed" if turns are one by one).
        order: TurnOrder,
        /// A formula for a player's roll in an exchange ("roll(rules.dice, strength)").
        roll: FormulaText,
        /// A formula for the winner's damage before traits ("lead").
        damage: FormulaText,
        /// Whether players all choose from one state, or each has a turn ("together").
        turns: Turns,
        /// The most picks that a player has in a period (1 together, and 1,000 one by one).
        picks: Whole<1, PICKS>,
        /// A formula for a player, which may roll dice. The highest has the first turn.
        initiative: FormulaText,
        /// The built-in actions that exist (all). `use` and `perform` always do.
        actions: OneOrMore<Verb>,
        /// A formula for what a player wants, read when play stops. Higher is better.
        goal: FormulaText,
    }
}

keys! {
    struct PlayerKeys with stats: StatValues {
        /// Makes a group of this many, named Name[1] and so on.
        count: Located<Count<0, PLAYERS>>,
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
        /// Statuses: a table of counts, or a list with repeats.
        statuses: Copies,
        /// The policy that plays this player.
        policy: Text,
    }
}

keys! {
    struct RoomKeys with host: HostKeys, stats: StatValues {
        /// Makes a ring of this many, with exits both ways.
        count: Count<1, ROOMS>,
        /// `[COLUMNS, ROWS]`. Makes a grid, in which each room has `x`, `y` and exits to those beside it.
        grid: UnlessStat<OneOrMore<Whole<1, ROOMS>>>,
        /// Its wording in English.
        text: UnlessStat<Text>,
        /// The rooms that one can move to. A group's name means each of its rooms.
        exits: OneOrMore<Text>,
        /// Talismans that lie in the room: a table of counts, or a list with repeats.
        talismans: Copies,
        /// Effects on each living player in the room, each period.
        each_period: EffectKeys,
    }
}

keys! {
    struct TraitKeys with stats: StatValues {
        /// Added to Strength.
        strength: WholeTrait,
        /// Added to Skill.
        skill: WholeTrait,
        /// Added to Acuity.
        acuity: WholeTrait,
        /// Added to maximum Health.
        max_health: InHalves<{ -TRAIT }, TRAIT>,
        /// Added to each combat roll.
        roll_bonus: WholeTrait,
        /// Added to damage done to another player.
        damage_dealt: HalfTrait,
        /// Added to damage taken from another player.
        damage_taken: HalfTrait,
        /// Added to each gain of Health.
        health_gain: HalfTrait,
        /// Added to Vote Power.
        vote_power: OrFormula<InTenths<{ -TRAIT }, TRAIT>>,
        /// Taken off each voluntary spend of macks, down to 1.
        spend_discount: WholeTrait,
        /// Added to `moves_per_period`.
        moves: UnlessStat<StatTrait>,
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
    /// What every host can carry (L2).
    struct HostKeys {
        /// Standing modifiers, for each copy. Any but `max_health` and `permits` may be a formula.
        traits: TraitKeys,
        /// Actions that whoever has this may not take: `true`, or a condition.
        forbid: Forbids,
        /// Steps that run after an event has happened to whoever has this.
        on: Hooks<false>,
        /// Steps that run before an event, and may change or cancel it.
        would: Hooks<true>,
        /// Words that `X.tagged(TAG)` can ask for.
        tags: OneOrMore<Text>,
    }
}

keys! {
    /// What everything that is used or performed can say (4.3, L5).
    struct UsageKeys {
        /// Macks to pay each time.
        cost: Wealth,
        /// Whether it works In Combat.
        in_combat: bool,
        /// Who can take the action ("the awake").
        open_to: Located<OpenTo>,
        /// A roll that must pass for the effects and the steps to apply.
        check: Located<CheckKeys>,
        /// Effects on the target.
        target: EffectKeys,
        /// Effects on the user.
        user: EffectKeys,
        /// Steps that run after the effects. `self` is the user.
        steps: StepList,
        /// Steps that run if the check fails.
        failure: Located<StepList>,
        /// A condition without which it is refused as `forbidden`.
        requires: FormulaText,
        /// How far away its target may be. With this, the action takes `on PLAYER`.
        reach: Reach,
        /// Who can be its target ("others").
        whom: Located<Whom>,
        /// `[LOW, HIGH]`. With this, the action takes `with N`, which steps read as `amount`.
        amount: Located<OneOrMore<Whole<{ -AMOUNT }, AMOUNT>>>,
        /// For how many periods after the present one its user must wait.
        cooldown: Whole<0, AMOUNT>,
        /// How many times a period a player may use it: a number, a formula, or "any" (1).
        uses: OrFormula<Whole<0, AMOUNT>>,
        /// Its arguments, each with the set that it is drawn from.
        takes: Named<TextOr<ParameterKeys>>,
        /// Whether a player cannot pass while it is legal.
        must: bool,
        /// With "owner", the other players know only that it was taken ("all").
        seen_by: Located<SeenBy>,
    }
}

keys! {
    struct TalismanKeys with host: HostKeys, usage: UsageKeys, stats: StatValues {
        /// Its wording in English.
        text: Text,
        /// Whether its traits, triggers and replacements apply once for each copy, which is their `this`.
        each_copy: bool,
        /// Its price in macks. Without one it is not for sale.
        price: Wealth,
        /// Whether a use takes one copy.
        consumed: bool,
    }
}

keys! {
    struct OrdinanceKeys with usage: UsageKeys {
        /// Its wording in English.
        text: Text,
        /// Whether it can be performed only in answer to the step `ask`.
        asked: bool,
        /// The room, or group of rooms, in which it can be performed.
        room: Text,
        /// Whether it can be performed in every room.
        anywhere: bool,
        /// Whether the player keeps it up until something stops them.
        ongoing: bool,
        /// A room to which the others have an exit while it is kept up.
        opens: Text,
        /// Words that `X.tagged(TAG)` can ask for.
        tags: OneOrMore<Text>,
    }
}

keys! {
    struct AbilityKeys with host: HostKeys, usage: UsageKeys {
        /// Its wording in English.
        text: Text,
    }
}

keys! {
    struct StatusKeys with host: HostKeys {
        /// Its wording in English.
        text: Text,
        /// For how many periods it lasts after each `give`: a number, or a formula for the receiver. Without this it stays until it is taken.
        lasts: OrFormula<Whole<1, AMOUNT>>,
        /// How many copies one player can hold (1).
        stacks: Whole<1, METER>,
    }
}

keys! {
    struct LawKeys with host: HostKeys {
        /// Its wording in English.
        text: Text,
        /// Whether it is in force at the start (true).
        in_force: bool,
        /// Steps that run once a period, with no `self`.
        each_period: StepList,
        /// Steps that run once as the game begins, with no `self`.
        at_start: StepList,
    }
}

keys! {
    struct StatKeys {
        /// Whose stat it is ("player").
        of: Owner,
        /// Its value at the start. `true` or `false` makes it a stat that is true or false.
        start: Node,
        /// The least that a number is held to.
        min: Whole<{ -WEALTH }, WEALTH>,
        /// The most that a number is held to.
        max: Whole<{ -WEALTH }, WEALTH>,
        /// The words that it can be, of which it starts as the first.
        choices: OneOrMore<Text>,
        /// The kind of name that it holds. It starts as `none`.
        holds: Holds,
        /// What it has a value for each of: "player", "room", "talisman", a range like "1..5", or a list of choices.
        per: PerKey,
        /// Whether the story leaves out its changes.
        quiet: bool,
        /// Who sees it ("all").
        seen_by: SeenBy,
    }
}

keys! {
    struct PileKeys {
        /// Whose pile it is: "player", "room" or "game" ("player").
        of: Owner,
        /// What it starts with, the first on top: a table of counts, or a list with repeats.
        talismans: Copies,
        /// Whether it is shuffled at the start.
        shuffled: bool,
        /// Whether its player can `use` its copies as if they held them.
        usable: bool,
        /// Who sees what is in it ("all").
        seen_by: SeenBy,
    }
}

keys! {
    struct ParameterKeys {
        /// The set that the argument is drawn from.
        from: Text,
        /// `[LEAST, MOST]`, or one number. With this, the argument is a set of that many members.
        count: Located<OneOrMore<MemberCount>>,
        /// Whether an empty set gives `none`, and leaves the action legal.
        optional: bool,
    }
}

keys! {
    struct MeasureKeys {
        /// The expression.
        is: Text,
        /// What reports call it.
        label: Text,
    }
}

keys! {
    struct MindKeys {
        /// The playouts for each choice (1,000). With 0, any legal action is as likely.
        search: Whole<0, 10_000_000>,
        /// What the player wants to be high, in place of the setting `goal`.
        goal: FormulaText,
        /// Actions that the player may not take: a verb, or a verb and its thing.
        never: OneOrMore<Text>,
        /// A policy to follow in playouts, in place of random play.
        playout: Text,
        /// The periods to look ahead, after which the goal is read.
        horizon: Whole<1, 1_000_000>,
    }
}

#[derive(Clone, Debug)]
pub(crate) enum PolicyKeys {
    Lines(Vec<Text>),
    Mind(MindKeys),
}

impl Shape for PolicyKeys {
    fn read(key: &str, node: &Node, problems: &mut Problems) -> Option<Self> {
        match node.table() {
            Some(_) => MindKeys::read(key, node, problems).map(Self::Mind),
            None => OneOrMore::read(key, node, problems).map(|lines| Self::Lines(lines.0)),
        }
    }

    fn schema() -> serde_json::Value {
        serde_json::json!({ "anyOf": [OneOrMore::<Text>::schema(), MindKeys::schema()] })
    }
}

keys! {
    struct ProposalKeys {
        /// Its wording in English.
        text: Text,
        /// Proposals that cannot pass in the same count as this one.
        conflicts: OneOrMore<Text>,
        /// Whether its passing sets every Level to 0.
        reset_levels: bool,
        /// The settings that it changes.
        rules: RuleKeys,
        /// Laws that it puts out of force.
        repeals: OneOrMore<Text>,
        /// Laws that it puts in force.
        enacts: OneOrMore<Text>,
        /// Steps that run when it passes, with no `self`.
        steps: StepList,
    }
}

impl TraitKeys {
    /// The traits that add to a stat, or to `moves`.
    pub fn of_stats(&self) -> impl Iterator<Item = &Entry> {
        self.stats.0.iter().chain(self.moves.as_ref().map(UnlessStat::entry))
    }

    /// The traits that are given as formulas.
    pub fn formulas(&self) -> impl Iterator<Item = (Trait, &Text)> {
        fn formula<T>(key: &Option<OrFormula<T>>) -> Option<&Text> {
            key.as_ref()?.formula()
        }
        let formulas = [
            formula(&self.strength),
            formula(&self.skill),
            formula(&self.acuity),
            formula(&self.roll_bonus),
            formula(&self.damage_dealt),
            formula(&self.damage_taken),
            formula(&self.health_gain),
            formula(&self.vote_power),
            formula(&self.spend_discount),
        ];
        Trait::ALL.iter().zip(formulas).filter_map(|(&which, text)| Some((which, text?)))
    }
}

impl UsageKeys {
    pub fn says_anything(&self) -> bool {
        let Self {
            cost,
            in_combat,
            open_to,
            check,
            target,
            user,
            steps,
            failure,
            requires,
            reach,
            whom,
            amount,
            cooldown,
            uses,
            takes,
            must,
            seen_by,
        } = self;
        cost.is_some()
            | in_combat.is_some()
            | open_to.is_some()
            | check.is_some()
            | target.is_some()
            | user.is_some()
            | steps.is_some()
            | failure.is_some()
            | requires.is_some()
            | reach.is_some()
            | whom.is_some()
            | amount.is_some()
            | cooldown.is_some()
            | uses.is_some()
            | takes.is_some()
            | must.is_some()
            | seen_by.is_some()
    }
}
