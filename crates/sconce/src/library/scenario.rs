use std::path::Path;
use std::sync::Arc;

use sconce_scenario::{Draft, Problems};

use super::study::Study;
use crate::Error;
use crate::api::{Host, Run};

/// Rules, rooms, players, a script and measures, all checked.
///
/// ```
/// let scenario = sconce::Scenario::parse("seed = 7\n[players.Alice]")?;
/// let variant = scenario.with("rules.opening_bonus=1")?;
/// assert_eq!(variant.seed(), Some(7));
///
/// let Err(error) = scenario.with("rules.opening_bonos=1") else { panic!() };
/// assert!(error.to_string().contains("opening_bonus"));
/// # Ok::<(), sconce::Error>(())
/// ```
#[derive(Clone)]
pub struct Scenario {
    pub(super) draft: Draft,
    pub(super) checked: Arc<sconce_scenario::Scenario>,
}

impl Scenario {
    /// Reads a file, with its includes and its roster.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::check(Draft::open(&*Host::native().files, path.as_ref(), &[]))
    }

    /// Reads the text of a scenario that has no includes and no roster.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::check(Draft::from_text("scenario", text, &[]))
    }

    /// The scenario of a request, and the seed that it would be played on.
    #[doc(hidden)]
    pub fn of_request(request: &Run) -> Result<(Self, u64), Error> {
        let host = Host::native();
        let scenario = Self::check(request.file.draft(&host, &request.playing.set))?;
        sconce_world::Game::check_memory(&scenario.checked)?;
        let seed = request.playing.seed_or(scenario.seed(), &host);
        Ok((scenario, seed))
    }

    /// A copy with one key changed, as by `--set KEY=VALUE`.
    pub fn with(&self, setting: &str) -> Result<Self, Error> {
        Self::check(self.draft.with_sets("setting", &[setting.to_owned()]).map_err(Problems::from))
    }

    /// The seed that the file states, if it states one.
    pub fn seed(&self) -> Option<u64> {
        self.checked.seed
    }

    /// Plays `trials` trials on all cores, as `sconce sim` does.
    pub fn study(&self, trials: u64, seed: u64) -> Result<Study, Error> {
        Study::play(&self.draft, trials, seed)
    }

    fn check(draft: Result<Draft, Problems>) -> Result<Self, Error> {
        let draft = draft?;
        let checked = Arc::new(draft.check()?);
        Ok(Self { checked, draft })
    }
}
