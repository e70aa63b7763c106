use std::collections::BTreeMap;

use sconce_report::player_json;
use sconce_rules::PlayerId;
use sconce_scenario::Scenario;
use sconce_world::GameView;
use serde::Deserialize;

/// A player at one moment. The fields are those of the command's JSON.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "docs/rules.md defines these words")]
pub struct Player {
    pub name: String,
    pub room: String,
    pub alive: bool,
    pub asleep: bool,
    /// The ongoing Ordinance.
    pub activity: Option<String>,
    pub health: f64,
    pub max_health: f64,
    pub calm: u32,
    pub max_calm: u32,
    pub alertness: u32,
    pub max_alertness: u32,
    /// With traits and meters counted, as are `skill` and `acuity`. It is 0 if a trait
    /// cannot be worked out within the limits on rules.
    pub strength: u32,
    pub skill: u32,
    pub acuity: u32,
    pub base_strength: u32,
    pub base_skill: u32,
    pub base_acuity: u32,
    pub in_combat: bool,
    pub opponent: Option<String>,
    pub stood_down: bool,
    pub kills: u64,
    pub deaths: u64,
    pub level: u32,
    pub points: i64,
    pub macks: i64,
    pub vote_power: f64,
    /// The copies of each.
    pub abilities: BTreeMap<String, u32>,
    pub talismans: BTreeMap<String, u32>,
    pub statuses: BTreeMap<String, u32>,
    /// A number, a flag, a name, or null for `none`.
    pub stats: BTreeMap<String, serde_json::Value>,
}

impl Player {
    /// By way of the JSON, so that the two cannot differ.
    pub(super) fn read(scenario: &Scenario, house: &GameView<'_>, player: PlayerId) -> Self {
        let json = player_json(house, player);
        macro_rules! with {
            ($($field:ident)*) => {
                Self {
                    name: scenario.names.player(player).into_owned(),
                    $($field: Deserialize::deserialize(&json[stringify!($field)]).unwrap_or_default()),*
                }
            };
        }
        with!(room alive asleep activity health max_health calm max_calm alertness max_alertness
            strength skill acuity base_strength base_skill base_acuity in_combat opponent stood_down
            kills deaths level points macks vote_power abilities talismans statuses stats)
    }
}
