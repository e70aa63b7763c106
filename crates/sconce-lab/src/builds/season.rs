//! Ranks builds by a measure of a scenario, where Abilities that do nothing in a duel can count.

use sconce_scenario::{
    Directory, Draft, Override, Place, Problem, Problems, Source, Sweep, toml_key,
};

use super::Build;
use crate::Control;
use crate::sim::{Cell, Heading, Study, find_measure};
use crate::stats::Interval;

#[derive(Clone, Debug)]
pub struct Question {
    /// The player or group that takes each build in turn.
    pub player: String,
    pub measure: String,
    pub lower_is_better: bool,
    pub level: u32,
    pub trials: u64,
}

#[derive(Clone, Debug)]
pub struct Season {
    pub question: Question,
    pub heading: Heading,
    pub names: Directory,
    /// The place of the measure in the heading.
    pub measure: usize,
    /// The best first.
    pub entrants: Vec<Entrant>,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub build: Build,
    pub interval: Interval,
    /// Its paired difference from the best.
    pub behind: Interval,
    pub cell: Cell,
}

impl Entrant {
    /// Whether the trials fail to tell it from the best.
    pub fn is_level_with_best(&self) -> bool {
        !(self.behind.low > 0.0 || self.behind.high < 0.0)
    }
}

impl Season {
    /// `seed` is given the file's own seed, and chooses.
    pub fn new(
        draft: &Draft,
        question: Question,
        seed: impl FnOnce(Option<u64>) -> u64,
        control: &Control,
    ) -> Result<Self, Problems> {
        let scenario = draft.check()?;
        let (names, typed) = (&scenario.names.players, question.player.as_str());
        names.all(typed, &Place::whole(&Source::new("--player", typed)))?;
        let player = names.as_defined(typed).unwrap_or(typed).to_owned();
        let question = Question { player, ..question };
        let (seed, player) =
            (seed(scenario.seed), format!("players.{}", toml_key(&question.player)));
        let draft = draft
            .with(&[Override::parse("--player", &format!("{player}.level={}", question.level))?])?;
        let mut builds = Build::all(&scenario, question.level)?;
        let play = |builds: &[Build]| {
            let values: Vec<_> =
                builds.iter().map(|build| build.to_toml(&scenario.names)).collect();
            let sweep = Sweep::parse(&[format!("{player}.abilities={}", values.join(","))])?;
            let study =
                Study::new(draft.clone(), sweep, false, control, |_| Ok::<_, Problem>(seed))?;
            let measure = find_measure(
                study.heading(),
                &Place::whole(&Source::new("--measure", question.measure.as_str())),
            )?;
            let findings = study.play(1..1 + question.trials, control)?;
            let entrant = |(at, (build, cell)): (usize, (&Build, Cell))| {
                let measured = &cell.measures[measure];
                (
                    at,
                    Entrant {
                        build: build.clone(),
                        interval: measured.interval(),
                        behind: measured.difference(at),
                        cell,
                    },
                )
            };
            let mut entrants: Vec<_> =
                builds.iter().zip(findings.sampled.cells).enumerate().map(entrant).collect();
            let badness = |entrant: &Entrant| match entrant.interval.estimate {
                estimate if estimate.is_nan() => f64::INFINITY,
                estimate if question.lower_is_better => estimate,
                estimate => -estimate,
            };
            entrants.sort_by(|a, b| badness(&a.1).total_cmp(&badness(&b.1)));
            Ok::<_, Problems>((findings.heading, measure, entrants))
        };
        let (mut heading, measure, mut entrants) = play(&builds)?;
        // Cells are paired with the first, so the same trials are played again with the best there.
        if let best @ 1.. = entrants[0].0 {
            builds[..=best].rotate_right(1);
            (heading, _, entrants) = play(&builds)?;
        }
        let entrants = entrants.into_iter().map(|(_, entrant)| entrant).collect();
        Ok(Self { question, heading, names: scenario.names, measure, entrants })
    }
}
