use crate::{FormulaId, Halves, RoomId, keywords};

keywords! {
    pub enum Death {
        Permanent = "permanent",
        Respawn = "respawn",
    }
}

keywords! {
    pub enum StandDownLasts {
        Period = "period",
        Combat = "combat",
    }
}

keywords! {
    /// The order in which players and links take their turns (L9).
    pub enum TurnOrder {
        Drawn = "drawn",
        Listed = "listed",
    }
}

keywords! {
    /// Whether players all choose from one state, or each has a turn (M8).
    pub enum Turns {
        Together = "together",
        OneByOne = "one by one",
    }
}

/// The numbers and switches of the rules. A proposal can change any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    pub dice: u32,
    pub opening_bonus: i32,
    pub low_divisor: i32,
    pub low_penalty: i32,
    pub full_bonus: i32,
    pub reattack: bool,
    pub stand_down_lasts: StandDownLasts,
    pub level_cost: i64,
    pub death: Death,
    pub respawn_room: Option<RoomId>,
    pub respawn_health: Halves,
    pub rest_heal: Halves,
    pub sleep_gain: i32,
    pub wake_at: i32,
    pub moves_per_period: u16,
    pub points_income: i64,
    pub macks_income: i64,
    pub kill_points: i64,
    pub order: TurnOrder,
    /// Without it, a roll is `dice` dice with as many sides as Strength (L8).
    pub roll: Option<FormulaId>,
    /// Without it, damage starts from the difference of the totals (L8).
    pub damage: Option<FormulaId>,
    pub turns: Turns,
    /// The most picks that a player has in a period. It is 0 for the default, which depends on `turns`.
    pub picks: u32,
    pub initiative: Option<FormulaId>,
    /// A bit for each verb that does not exist, by its place among the verbs.
    pub missing_actions: u16,
    pub goal: Option<FormulaId>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dice: 3,
            opening_bonus: 2,
            low_divisor: 5,
            low_penalty: 1,
            full_bonus: 1,
            reattack: false,
            stand_down_lasts: StandDownLasts::Period,
            level_cost: 10,
            death: Death::Permanent,
            respawn_room: None,
            respawn_health: Halves::whole(15),
            rest_heal: Halves::ZERO,
            sleep_gain: 2,
            wake_at: 20,
            moves_per_period: 1,
            points_income: 0,
            macks_income: 0,
            kill_points: 0,
            order: TurnOrder::Drawn,
            roll: None,
            damage: None,
            turns: Turns::Together,
            picks: 0,
            initiative: None,
            missing_actions: 0,
            goal: None,
        }
    }
}

impl Settings {
    /// The points it costs to go up from `level` (5.1).
    #[inline]
    pub fn level_price(&self, level: u16) -> i64 {
        self.level_cost * (i64::from(level) + 1)
    }
}
