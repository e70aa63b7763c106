//! From the keys of `[rules]` to [`Settings`].

use sconce_rules::{FormulaId, Keyword, Settings};
use serde_json::Value as Json;

use super::Builder;
use super::rules::Uncompiled;
use crate::keys::RuleKeys;
use crate::{NewSettings, Problem, SETTING_WORDS, Setting, Type};

/// The value that a setting has when no file gives it.
pub(crate) fn default_setting(key: &str) -> Option<Json> {
    let setting = Setting::from_word(key)?;
    let value = setting.read(&Settings::default());
    match setting {
        Setting::Roll => Some("roll(rules.dice, strength)".into()),
        Setting::Damage => Some("lead".into()),
        Setting::RespawnHealth | Setting::RestHeal => Some(value.into()),
        _ => match setting.kind()? {
            Type::Number => Some((value as i64).into()),
            Type::Flag => Some((value == 1.0).into()),
            Type::Choice(_) => Some(SETTING_WORDS[value as usize].into()),
            _ => None,
        },
    }
}

impl Builder {
    /// The settings that the table at `path` gives.
    pub(super) fn new_settings(&mut self, path: &str, keys: RuleKeys) -> NewSettings {
        if let Some(health) = keys.respawn_health.as_ref().filter(|health| health.value.0 == 0) {
            let problem = Problem::at(&health.place, "nobody can live again at Health 0");
            self.problems.push(problem.fix("give at least 0.5"));
        }
        let respawn_room = self.room(keys.respawn_room.as_ref()).map(Some);
        let respawn_health = keys.respawn_health.map(|health| health.value);
        let [roll, damage] =
            [(Setting::Roll, keys.roll), (Setting::Damage, keys.damage)].map(|(setting, text)| {
                let path = format!("{path}.{}", setting.word());
                self.uncompiled.push((path, Uncompiled::Combat(setting, text?.0)));
                self.combat_formulas += 1;
                Some(Some(FormulaId(self.combat_formulas - 1)))
            });
        let mut new = NewSettings::default();
        macro_rules! take {
            ($($key:ident = $value:expr),*) => {$(
                if let Some(value) = $value {
                    new.which.extend(Setting::from_word(stringify!($key)));
                    new.values.$key = value.into();
                }
            )*};
            ($($key:ident)*) => { take!($($key = keys.$key),*) };
        }
        take!(
            respawn_room = respawn_room,
            respawn_health = respawn_health,
            roll = roll,
            damage = damage
        );
        take!(dice opening_bonus low_divisor low_penalty full_bonus reattack stand_down_lasts);
        take!(level_cost death rest_heal sleep_gain wake_at moves_per_period order);
        take!(points_income macks_income kill_points);
        new
    }
}
