use sconce_lab::sim::{Findings, find_measure};
use sconce_lab::stats::Interval;
use sconce_scenario::{Draft, Place, Source};

use crate::Error;
use crate::api::{Host, Input, Sim};

/// What many trials of a scenario came to.
///
/// ```
/// let scenario = sconce::Scenario::parse(r#"
///     script = "Alice attack Bob"
///     players = { Alice = {}, Bob = {} }
///     measures = { bob_health = "Bob.health" }
/// "#)?;
/// let study = scenario.study(1_000, 1)?;
/// let health = study.measure("bob_health")?;
/// assert!(11.0 < health.low && health.high < 13.0);
/// assert_eq!(study.measures().count(), 1);
/// assert!(scenario.study(0, 1).is_err());
/// # Ok::<(), sconce::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Study(Findings);

/// A chance or a mean, with its 95% interval. What too few trials cannot give is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The share of trials in which the measure is true, or its mean.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Study {
    pub(super) fn play(draft: &Draft, trials: u64, seed: u64) -> Result<Self, Error> {
        let mut sim = Sim { file: Input::of_draft(draft.clone()), ..Sim::default() };
        (sim.how_many.trials, sim.playing.seed) =
            (Some(trials.try_into()?), Some(seed.try_into()?));
        Ok(Self(sim.play(&Host::native())?.0))
    }

    /// The measure of that name, in any letter case.
    pub fn measure(&self, name: &str) -> Result<Estimate, Error> {
        let place = find_measure(&self.0.heading, &Place::whole(&Source::new("name", name)));
        Ok(self.estimate(place?))
    }

    /// Every measure with its name, in the order of the file.
    pub fn measures(&self) -> impl Iterator<Item = (&str, Estimate)> {
        let names = self.0.heading.measures.iter().enumerate();
        names.map(|(place, (name, _))| (name.as_str(), self.estimate(place)))
    }

    fn estimate(&self, place: usize) -> Estimate {
        let Interval { estimate, low, high } = self.0.sampled.cells[0].measures[place].interval();
        Estimate { estimate, low, high }
    }
}
