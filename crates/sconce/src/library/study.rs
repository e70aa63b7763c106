use sconce_lab::Control;
use sconce_lab::sim::{self, Findings, find_measure};
use sconce_lab::stats::Interval;
use sconce_scenario::{Draft, Place, Problem, Problems, Source, Sweep};

use super::Error;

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
    pub(super) fn play(draft: &Draft, trials: u64, seed: u64) -> Result<Self, Problems> {
        if trials == 0 {
            return Err(Problem::new("a study of no trials tells nothing")
                .fix("give at least 1")
                .into());
        }
        let control = Control::default();
        let study =
            sim::Study::new(draft.clone(), Sweep::default(), false, &control, |_| Ok(seed))?;
        study.play(1..trials.saturating_add(1), &control).map(Self)
    }

    /// The measure of that name, in any letter case.
    pub fn measure(&self, name: &str) -> Result<Estimate, Error> {
        let place = find_measure(&self.0.heading, &Place::whole(&Source::new("name", name)));
        Ok(self.estimate(place.map_err(Error::of)?))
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
