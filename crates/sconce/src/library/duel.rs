use std::path::PathBuf;

use sconce_lab::duel;

use crate::Error;
use crate::api::{Control, Host, Input, duel_draft};

/// One Attack, fought to the death. The methods are the flags of `sconce duel`.
///
/// ```
/// let odds = sconce::Duel::new().attacker("strength=7").defender("savage=2").solve()?;
/// assert!(odds.attacker_wins > 0.75 && odds.stalemate == 0.0);
///
/// let even = sconce::Duel::new().set("rules.opening_bonus=0").solve()?;
/// assert!((even.attacker_wins - 0.5).abs() < 1e-12);
/// # Ok::<(), sconce::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Duel {
    fighters: Vec<(&'static str, String)>,
    rules: Option<PathBuf>,
    sets: Vec<String>,
}

/// The exact chances of a [`Duel`], which add up to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// The chance that the Defender dies.
    pub attacker_wins: f64,
    /// The chance that the Attacker alone dies.
    pub defender_wins: f64,
    /// The chance that nobody dies, as when no exchange can do damage any more.
    pub stalemate: f64,
    /// Over the fights that end, if any do.
    pub mean_exchanges: Option<f64>,
}

impl Duel {
    /// Two default players under the default rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the Attacker player keys and Abilities, like `strength=7,health=max,savage=2`.
    pub fn attacker(mut self, keys: &str) -> Self {
        self.fighters.push(("attacker", keys.to_owned()));
        self
    }

    /// Gives them to the Defender.
    pub fn defender(mut self, keys: &str) -> Self {
        self.fighters.push(("defender", keys.to_owned()));
        self
    }

    /// Takes the rules, the defaults and the first room of a scenario file.
    pub fn rules(mut self, path: impl Into<PathBuf>) -> Self {
        self.rules = Some(path.into());
        self
    }

    /// Changes one key, like `rules.dice=2`.
    pub fn set(mut self, setting: &str) -> Self {
        self.sets.push(setting.to_owned());
        self
    }

    /// Solves the duel exactly. One that is too large is refused.
    pub fn solve(&self) -> Result<Odds, Error> {
        let duel::Odds { attacker_wins, defender_wins, stalemate, mean_exchanges, .. } =
            self.odds()?;
        Ok(Odds { attacker_wins, defender_wins, stalemate, mean_exchanges })
    }

    fn odds(&self) -> Result<duel::Odds, Error> {
        let rules = self.rules.as_ref().map(Input::path);
        let mut draft = duel_draft(&rules, &Host::native(), &self.sets)?;
        self.fighters.iter().try_for_each(|(who, keys)| draft.describe_fighter(who, who, keys))?;
        Ok(duel::Fight::of(&draft)?.solve(&Control::default())??)
    }
}
