//! Plays the files of a comparison on shared luck.

use sconce_scenario::{Change, Draft, Problem, Problems, Scenario};

use super::effects::Effect;
use super::loopholes::{self, Loophole, Probe};
use super::measures::with_defaults;
use super::unfired;
use crate::audit::Audit;
use crate::sim::{Findings, Show, Study};
use crate::{Control, Goal};

/// One of the files.
#[derive(Clone, Debug)]
pub struct Version {
    pub file: String,
    /// The file without its folders, unless those tell it from another.
    pub name: String,
    /// From the first file.
    pub changes: Vec<Change>,
    /// The name and the `text` of each rule that it changes, if that has one.
    pub wordings: Vec<(String, String)>,
    /// Whether it has measures of its own, which are not those that were used.
    pub has_other_measures: bool,
}

/// The files of a comparison, checked and ready to be played.
pub struct Files {
    pub study: Study,
    /// Each with the measures of the first.
    drafts: Vec<Draft>,
    versions: Vec<Version>,
    has_default_measures: bool,
}

pub struct Comparison {
    pub versions: Vec<Version>,
    /// With a cell for each of the versions.
    pub findings: Findings,
    pub effects: Vec<Effect>,
    pub has_default_measures: bool,
    /// For each player who was tried, one for each file in order.
    pub loopholes: Vec<Loophole>,
    /// One for each file in order, if they were audited.
    pub audits: Vec<Audit>,
    /// Anything else that a reader must know, in sentences.
    pub warnings: Vec<String>,
    pub is_partial: bool,
}

fn short_name<'a>(file: &'a str, all: &'a [String]) -> &'a str {
    let last = |path: &'a str| path.rsplit(['/', '\\']).next().unwrap_or(path);
    if all.iter().any(|other| other != file && last(other) == last(file)) {
        file
    } else {
        last(file)
    }
}

impl Files {
    /// Each file comes with its name. `seed` is given the first file's own seed, and chooses.
    pub fn new(
        files: Vec<(String, Draft)>,
        over_time: bool,
        control: &Control,
        seed: impl FnOnce(Option<u64>) -> u64,
    ) -> Result<Self, Problems> {
        if files.len() < 2 {
            let problem = Problem::new("there is nothing to compare with");
            return Err(problem.fix("give the present rules, and then each proposal").into());
        }
        let (names, drafts): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        let scenarios = drafts.iter().map(Draft::check).collect::<Result<Vec<_>, _>>()?;
        let stated = drafts[0].entries("measures");
        let version = |((file, draft), scenario): ((String, &Draft), &Scenario)| {
            let has_other_measures =
                draft.entries("measures").iter().any(|it| !stated.contains(it));
            let name = short_name(&file, &names).to_owned();
            let changes = drafts[0].changes_to(draft)?;
            let wordings = scenario.wordings_of(&changes);
            Ok(Version { file, name, changes, wordings, has_other_measures })
        };
        let versions: Vec<_> = names
            .iter()
            .cloned()
            .zip(&drafts)
            .zip(&scenarios)
            .map(version)
            .collect::<Result<_, Problems>>()?;
        let first = match stated.is_empty() {
            true => with_defaults(&drafts[0], &drafts, &scenarios),
            false => drafts[0].clone(),
        };
        let drafts: Vec<_> = drafts.iter().map(|it| it.with_measures_of(Some(&first))).collect();
        for (draft, version) in drafts.iter().zip(&versions) {
            draft.check().map_err(|mut problems| {
                let cause =
                    format!("the first file's measures cannot be read in `{}`", version.file);
                problems.push(Problem::new(cause).fix("measure only what every file has"));
                problems
            })?;
        }
        let study = Study::of_drafts(drafts.clone(), over_time, seed(scenarios[0].seed), control)?;
        Ok(Self { study, drafts, versions, has_default_measures: stated.is_empty() })
    }

    /// With a `probe`, it also looks for loopholes. If the work is stopped, this is the result so far.
    pub fn compare(
        &self,
        goal: Goal,
        probe: Option<&Probe>,
        control: &Control,
    ) -> Result<Comparison, Problems> {
        self.compare_showing(goal, probe, control, &|_, _| {})
    }

    /// Adds an audit of each file, unless the work is stopped. `budget` is the games for each.
    pub fn audit(
        &self,
        comparison: &mut Comparison,
        budget: Option<u64>,
        control: &Control,
    ) -> Result<(), Problems> {
        let seed = comparison.findings.heading.seed;
        let audits = self.drafts.iter().map(|draft| Audit::of(draft, seed, budget, control));
        comparison.audits = audits.collect::<Result<_, _>>()?;
        // A finding that one audit had no time for would seem to be added or removed.
        if control.is_stopped() {
            (comparison.audits, comparison.is_partial) = (Vec::new(), true);
        }
        Ok(())
    }

    /// The same as [`Files::compare`], offering `show` the trials so far whenever they have grown.
    /// It is told whether those are all.
    pub fn compare_showing(
        &self,
        goal: Goal,
        probe: Option<&Probe>,
        control: &Control,
        show: &dyn Fn(&dyn Fn() -> Comparison, bool),
    ) -> Result<Comparison, Problems> {
        let mut findings = self.study.blank(1, 0..self.study.cells());
        let seed = findings.heading.seed;
        // These are set up first, so that a mistake in the probe shows before any long work.
        let searches = probe.map(|probe| loopholes::searches(&self.drafts, probe, seed, control));
        let searches = searches.transpose()?.unwrap_or_default();
        let show_some: Show<'_, Findings> = &|findings| show(&|| self.so_far(findings()), false);
        let (mut is_partial, mut loopholes) =
            (!self.study.play_on_showing(&mut findings, goal, control, show_some)?, Vec::new());
        if !is_partial {
            show(&|| self.so_far(findings.clone()), true);
        }
        for searches in searches {
            match loopholes::judge(searches, control) {
                Ok(found) => loopholes.extend(found),
                Err(_) if control.is_stopped() => is_partial = true,
                Err(problems) => return Err(problems),
            }
        }
        let warnings = match unfired::warnings(&self.study, &findings, &self.versions, control) {
            Err(_) if control.is_stopped() => Vec::new(),
            warnings => warnings?,
        };
        Ok(Comparison { loopholes, warnings, is_partial, ..self.so_far(findings) })
    }

    fn so_far(&self, findings: Findings) -> Comparison {
        Comparison {
            versions: self.versions.clone(),
            effects: Effect::all(&findings.sampled.cells),
            findings,
            has_default_measures: self.has_default_measures,
            loopholes: Vec::new(),
            audits: Vec::new(),
            warnings: Vec::new(),
            is_partial: true,
        }
    }
}
