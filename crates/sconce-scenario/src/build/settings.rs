//! Between the keys of `[rules]` and [`Settings`].

use sconce_rules::{Halves, Keyword, Settings};
use serde_json::Value as Json;

use super::Builder;
use crate::keys::RuleKeys;
use crate::{Amendment, Problem};

/// Lists the settings that need no lookup, each with its way into JSON.
macro_rules! plain_settings {
    ($($key:ident: $show:expr,)*) => {
        fn apply_plain(keys: &RuleKeys, settings: &mut Settings) {
            $(if let Some(value) = keys.$key {
                settings.$key = value.into();
            })*
        }

        /// The value that a setting has when no file gives it.
        pub(crate) fn default_setting(key: &str) -> Option<Json> {
            let settings = Settings::default();
            match key {
                $(stringify!($key) => Some(Json::from($show(settings.$key))),)*
                "respawn_health" => Some(settings.respawn_health.to_f64().into()),
                _ => None,
            }
        }
    };
}

plain_settings! {
    dice: Json::from,
    opening_bonus: Json::from,
    low_divisor: Json::from,
    low_penalty: Json::from,
    full_bonus: Json::from,
    reattack: Json::from,
    stand_down_lasts: Keyword::word,
    level_cost: Json::from,
    death: Keyword::word,
    rest_heal: Halves::to_f64,
    sleep_gain: Json::from,
    wake_at: Json::from,
    moves_per_period: Json::from,
    points_income: Json::from,
    macks_income: Json::from,
    kill_points: Json::from,
}

impl Amendment {
    pub fn apply(&self, settings: &mut Settings) {
        apply_plain(&self.keys, settings);
        settings.respawn_room = self.respawn_room.or(settings.respawn_room);
        if let Some(health) = &self.keys.respawn_health {
            settings.respawn_health = health.value.into();
        }
    }
}

impl Builder {
    pub(super) fn amendment(&mut self, keys: RuleKeys) -> Amendment {
        if let Some(health) = keys.respawn_health.as_ref().filter(|health| health.value.0 == 0) {
            let problem = Problem::at(&health.place, "nobody can live again at Health 0");
            self.problems.push(problem.fix("give at least 0.5"));
        }
        Amendment { respawn_room: self.room(keys.respawn_room.as_ref()), keys }
    }
}
