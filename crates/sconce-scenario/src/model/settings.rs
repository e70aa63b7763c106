//! The settings by name, so that expressions can read them and amendments can change them.

use sconce_rules::number::{Int, Real, Word};
use sconce_rules::{
    Death, FormulaId, Halves, Keyword, RoomId, Settings, StandDownLasts, TurnOrder, Turns,
    keywords, limits,
};

use super::{ChoiceList, NONE, Scenario, Type, Verb};

/// Lists each setting once, with its type and its value in an expression.
macro_rules! settings {
    ($($variant:ident $key:ident $word:literal: $kind:expr, $read:expr;)*) => {
        keywords! {
            pub enum Setting { $($variant = $word,)* }
        }

        impl Setting {
            /// The formulas, `turns` and `actions` have none. The last two read as a save holds them.
            pub fn kind(self) -> Option<Type> {
                match self { $(Self::$variant => $kind,)* }
            }

            pub fn read(self, settings: &Settings) -> f64 {
                match self { $(Self::$variant => $read(settings.$key),)* }
            }

            pub fn copy(self, from: &Settings, to: &mut Settings) {
                match self { $(Self::$variant => to.$key = from.$key,)* }
            }
        }
    };
}

const NUMBER: Option<Type> = Some(Type::Number);

const fn choice(setting: Setting) -> Option<Type> {
    Some(Type::Choice(ChoiceList::Setting(setting)))
}

fn wealth(amount: i64) -> f64 {
    amount as f64
}

/// The words of the settings are the first choices of every scenario.
pub(crate) const SETTING_WORDS: [&str; 6] =
    ["period", "combat", "permanent", "respawn", "drawn", "listed"];

fn word(keyword: impl Keyword) -> f64 {
    SETTING_WORDS.iter().position(|word| *word == keyword.word()).map_or(f64::NAN, |at| at as f64)
}

settings! {
    Dice dice "dice": NUMBER, f64::from;
    OpeningBonus opening_bonus "opening_bonus": NUMBER, f64::from;
    LowDivisor low_divisor "low_divisor": NUMBER, f64::from;
    LowPenalty low_penalty "low_penalty": NUMBER, f64::from;
    FullBonus full_bonus "full_bonus": NUMBER, f64::from;
    Reattack reattack "reattack": Some(Type::Flag), f64::from;
    StandDownLasts stand_down_lasts "stand_down_lasts": choice(Self::StandDownLasts), word;
    LevelCost level_cost "level_cost": NUMBER, wealth;
    Death death "death": choice(Self::Death), word;
    RespawnRoom respawn_room "respawn_room": Some(Type::Room),
        |room: Option<RoomId>| room.map_or(NONE, |room| room.0.into());
    RespawnHealth respawn_health "respawn_health": NUMBER, Halves::to_f64;
    RestHeal rest_heal "rest_heal": NUMBER, Halves::to_f64;
    SleepGain sleep_gain "sleep_gain": NUMBER, f64::from;
    WakeAt wake_at "wake_at": NUMBER, f64::from;
    MovesPerPeriod moves_per_period "moves_per_period": NUMBER, f64::from;
    PointsIncome points_income "points_income": NUMBER, wealth;
    MacksIncome macks_income "macks_income": NUMBER, wealth;
    KillPoints kill_points "kill_points": NUMBER, wealth;
    Order order "order": choice(Self::Order), word;
    Roll roll "roll": None, |_| f64::NAN;
    Damage damage "damage": None, |_| f64::NAN;
    Turns turns "turns": None, |turns: Turns| f64::from(turns as u8);
    Picks picks "picks": NUMBER, f64::from;
    Initiative initiative "initiative": None, |_| f64::NAN;
    Actions missing_actions "actions": None, f64::from;
    Goal goal "goal": None, |_| f64::NAN;
}

impl Setting {
    /// How many of the settings, from the first, a save of format 2 holds.
    pub const OF_FORMAT_2: usize = 21;

    /// The bits of `missing_actions` that can be set, since `use` and `perform` always exist.
    pub(crate) const BUILT_IN_ACTIONS: u16 =
        ((1 << Verb::ALL.len()) - 1) & !(1 << Verb::Use as u16 | 1 << Verb::Perform as u16);

    /// The formula that this setting has, if it is such a setting and has one.
    pub fn formula(self, settings: &Settings) -> Option<FormulaId> {
        match self {
            Self::Roll => settings.roll,
            Self::Damage => settings.damage,
            Self::Initiative => settings.initiative,
            Self::Goal => settings.goal,
            _ => None,
        }
    }

    /// The words that this setting can be, if it is a choice.
    pub fn choices(self) -> Vec<&'static str> {
        match self {
            Self::StandDownLasts => StandDownLasts::words().collect(),
            Self::Death => Death::words().collect(),
            Self::Order => TurnOrder::words().collect(),
            Self::Turns => Turns::words().collect(),
            _ => Vec::new(),
        }
    }

    /// The value as a save holds it: see `sconce_store::format2::Extras`.
    pub fn stored(self, settings: &Settings) -> i64 {
        match self {
            Self::Roll | Self::Damage | Self::Initiative | Self::Goal => {
                self.formula(settings).map_or(-1, |id| id.0.into())
            }
            Self::RespawnHealth | Self::RestHeal => (2.0 * self.read(settings)) as i64,
            Self::StandDownLasts | Self::Death | Self::Order => self.read(settings) as i64 % 2,
            _ => self.read(settings) as i64,
        }
    }

    /// The least and the most that a save can hold for it.
    pub fn stored_range(self) -> [i64; 2] {
        match self {
            Self::Dice => [1, limits::DICE],
            Self::OpeningBonus => [-limits::METER, limits::METER],
            Self::LowDivisor => [1, limits::METER],
            Self::LowPenalty | Self::FullBonus => [0, limits::ATTRIBUTE],
            Self::Reattack | Self::StandDownLasts | Self::Death | Self::Order | Self::Turns => {
                [0, 1]
            }
            Self::Picks => [0, limits::PICKS],
            Self::Actions => [0, Self::BUILT_IN_ACTIONS.into()],
            Self::LevelCost | Self::PointsIncome | Self::MacksIncome | Self::KillPoints => {
                [0, limits::WEALTH]
            }
            Self::RespawnRoom | Self::Roll | Self::Damage | Self::Initiative | Self::Goal => {
                [-1, limits::ROOMS]
            }
            Self::RespawnHealth => [1, 2 * limits::METER],
            Self::RestHeal => [0, 2 * limits::METER],
            Self::SleepGain | Self::WakeAt => [0, limits::METER],
            Self::MovesPerPeriod => [0, limits::MOVES],
        }
    }

    /// Its value in an expression, from the value that a save would hold.
    pub fn value<W: Word>(self, stored: Int<W>) -> Real<W> {
        let first_word = |words: Self| words.read(&Settings::default()) as i64 & !1;
        match self {
            Self::RespawnHealth | Self::RestHeal => stored.over(Halves::PARTS.into()),
            Self::StandDownLasts | Self::Death | Self::Order => (stored + first_word(self)).over(1),
            _ => stored.over(1),
        }
    }

    /// Takes a value from a save, unless no scenario could have given it.
    pub fn restore(self, value: i64, settings: &mut Settings, scenario: &Scenario) -> Option<()> {
        let [low, high] = self.stored_range();
        (low..=high).contains(&value).then_some(())?;
        let id = |count: usize| (value < count as i64).then(|| u32::try_from(value).ok());
        let (small, word) = (value as i32, value as usize);
        match self {
            Self::Dice => settings.dice = value as u32,
            Self::OpeningBonus => settings.opening_bonus = small,
            Self::LowDivisor => settings.low_divisor = small,
            Self::LowPenalty => settings.low_penalty = small,
            Self::FullBonus => settings.full_bonus = small,
            Self::Reattack => settings.reattack = value == 1,
            Self::StandDownLasts => settings.stand_down_lasts = StandDownLasts::ALL[word],
            Self::LevelCost => settings.level_cost = value,
            Self::Death => settings.death = Death::ALL[word],
            Self::RespawnRoom => {
                settings.respawn_room = id(scenario.names.rooms.count() as usize)?.map(RoomId)
            }
            Self::RespawnHealth => settings.respawn_health = Halves(small),
            Self::RestHeal => settings.rest_heal = Halves(small),
            Self::SleepGain => settings.sleep_gain = small,
            Self::WakeAt => settings.wake_at = small,
            Self::MovesPerPeriod => settings.moves_per_period = value as u16,
            Self::PointsIncome => settings.points_income = value,
            Self::MacksIncome => settings.macks_income = value,
            Self::KillPoints => settings.kill_points = value,
            Self::Order => settings.order = TurnOrder::ALL[word],
            Self::Roll => settings.roll = id(scenario.rulebook.combat.len())?.map(FormulaId),
            Self::Damage => settings.damage = id(scenario.rulebook.combat.len())?.map(FormulaId),
            Self::Turns => settings.turns = Turns::ALL[word],
            Self::Picks => settings.picks = value as u32,
            Self::Initiative => {
                settings.initiative = id(scenario.rulebook.combat.len())?.map(FormulaId)
            }
            Self::Actions => {
                settings.missing_actions =
                    Some(value as u16).filter(|bits| bits & !Self::BUILT_IN_ACTIONS == 0)?
            }
            Self::Goal => settings.goal = id(scenario.rulebook.combat.len())?.map(FormulaId),
        }
        Some(())
    }
}

impl Scenario {
    /// Whether `actions` has left it without the Attack, so that it is not B Nomic (M8).
    pub fn is_another_game(&self) -> bool {
        self.settings.missing_actions & 1 << Verb::Attack as u16 != 0
    }
}

/// New values for some settings.
#[derive(Clone, Debug, Default)]
pub struct NewSettings {
    pub which: Vec<Setting>,
    pub values: Settings,
}

impl NewSettings {
    pub fn apply(&self, settings: &mut Settings) {
        self.which.iter().for_each(|setting| setting.copy(&self.values, settings));
    }
}
