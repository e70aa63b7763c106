//! From the keys of `[rules]` to [`Settings`].

use sconce_rules::{Keyword, Settings, TurnOrder, Turns};
use serde_json::Value as Json;

use super::Builder;
use super::rules::Uncompiled;
use crate::document::lookup;
use crate::keys::{RuleKeys, verb_key};
use crate::{NewSettings, Problem, SETTING_WORDS, Setting, Type, Verb};

/// The value that a setting has when no file gives it.
pub(crate) fn default_setting(key: &str) -> Option<Json> {
    let setting = Setting::from_word(key)?;
    let value = setting.read(&Settings::default());
    match setting {
        Setting::Roll => Some("roll(rules.dice, strength)".into()),
        Setting::Damage => Some("lead".into()),
        Setting::Turns => Some(Turns::Together.word().into()),
        Setting::Actions => Some(listed_actions(&Settings::default()).collect()),
        Setting::Picks => None,
        Setting::RespawnHealth | Setting::RestHeal => Some(value.into()),
        _ => match setting.kind()? {
            Type::Number => Some((value as i64).into()),
            Type::Flag => Some((value == 1.0).into()),
            Type::Choice(_) => Some(SETTING_WORDS[value as usize].into()),
            _ => None,
        },
    }
}

/// The setting `actions` as a file would list it.
pub(crate) fn listed_actions(settings: &Settings) -> impl Iterator<Item = String> {
    let is_listed =
        |verb: &Verb| verb.exists_under(settings) && !matches!(verb, Verb::Use | Verb::Perform);
    Verb::ALL.iter().copied().filter(is_listed).map(verb_key)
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
        let formulas = [
            (Setting::Roll, keys.roll),
            (Setting::Damage, keys.damage),
            (Setting::Initiative, keys.initiative),
            (Setting::Goal, keys.goal),
        ];
        let [roll, damage, initiative, goal] = formulas.map(|(setting, text)| {
            Some(Some(self.formula(
                format!("{path}.{}", setting.word()),
                Uncompiled::Setting(setting, text?.0),
            )))
        });
        // The default of `order` follows `turns`.
        let is_stated = lookup(&self.scenario.document, &["rules", "order"]).is_some();
        let order = keys.order.or(keys.turns.filter(|_| !is_stated).map(|turns| match turns {
            Turns::Together => TurnOrder::Drawn,
            Turns::OneByOne => TurnOrder::Listed,
        }));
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
            damage = damage,
            initiative = initiative,
            goal = goal,
            order = order
        );
        take!(dice opening_bonus low_divisor low_penalty full_bonus reattack stand_down_lasts);
        take!(level_cost death rest_heal sleep_gain wake_at moves_per_period turns picks);
        take!(points_income macks_income kill_points);
        if let Some(actions) = keys.actions {
            new.which.push(Setting::Actions);
            let without = |missing: u16, verb: Verb| missing & !(1 << verb as u16);
            new.values.missing_actions =
                actions.0.into_iter().fold(Setting::BUILT_IN_ACTIONS, without);
        }
        new
    }
}
