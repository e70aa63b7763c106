//! A comparison as a page: what the files differ in, and then who gains and who loses.

use sconce_lab::compare::{Comparison, Effect, Verdict, Version};
use sconce_scenario::Change;
use serde_json::Value;

use super::{audits, loopholes};
use crate::figures::{counted, fixed, in_a_list};
use crate::page::{Block, Page, Table};
use crate::reports::effects::{self, estimates, name};
use crate::reports::explain;
use crate::reports::sim::over_time;
use crate::reports::sweeps::typed;
use crate::reports::{incidents, warnings};

const MOST_CHANGES: usize = 200;
/// How many of the measures that move most are drawn over time.
const MOST_CHARTS: usize = 12;

pub(super) fn of(comparison: &Comparison) -> Page {
    let Comparison { versions, findings, .. } = comparison;
    let mut page = Page::saying(finding(comparison));
    page.finding.extend(
        loopholes::finding(comparison)
            .into_iter()
            .chain(audits::finding(comparison))
            .map(|sentence| format!(" {sentence}")),
    );
    let proposals: Vec<&str> = versions[1..].iter().map(|it| it.name.as_str()).collect();
    page.title = format!("{} against {}", in_a_list(&proposals), versions[0].name);
    page.seed = Some(findings.heading.seed);
    page.warnings = warnings(comparison);
    for (cell, version) in versions.iter().enumerate().skip(1) {
        page.blocks.extend(
            version.wordings.iter().map(|(rule, text)| Block::Paragraph(format!("{rule}: {text}"))),
        );
        page.blocks.extend(changes(version, &versions[0]));
        page.blocks.extend(audits::blocks(comparison, cell));
        page.blocks.extend(outcome(comparison, cell));
        let (cells, title) = (
            [0, cell].map(|at| &findings.sampled.cells[at]),
            format!("Why: the causes that change most with {}", version.name),
        );
        page.blocks.extend(explain::causes_of_change(cells, title));
    }
    let names: Vec<_> = versions.iter().map(|version| version.name.clone()).collect();
    page.blocks.extend(explain::tables(&Vec::from_iter(&findings.sampled.cells), &names));
    page.blocks.extend(loopholes::blocks(comparison));
    let mut drawn: Vec<usize> = Vec::new();
    for effect in &comparison.effects {
        drawn.extend((!drawn.contains(&effect.measure)).then_some(effect.measure));
    }
    let chart = |&measure| over_time::chart(findings, measure, |cell| versions[cell].name.clone());
    page.blocks.extend(drawn.iter().take(MOST_CHARTS).filter_map(chart));
    page.notes = notes(comparison);
    page
}

fn finding(comparison: &Comparison) -> String {
    let Comparison { versions, findings, effects, .. } = comparison;
    let count = |verdict| effects.iter().filter(|effect| effect.verdict == verdict).count() as u64;
    let (clear, unclear) =
        (count(Verdict::Higher) + count(Verdict::Lower), count(Verdict::TooFewTrials));
    let subject = match &versions[1..] {
        [only] => format!("{} has no", only.name),
        _ => "No proposal has any".to_owned(),
    };
    match effects.first() {
        _ if findings.sampled.trials == 0 => "No trial was played.".to_owned(),
        None => "There is nothing to measure. Add [measures] to the first file.".to_owned(),
        Some(lead) if lead.is_clear() => {
            let [before, after, _] = estimates(findings, lead);
            let verb = if lead.verdict == Verdict::Higher { "raises" } else { "lowers" };
            let more = match clear - 1 {
                0 => "Nothing else clearly changes.".to_owned(),
                1 => "There is 1 other clear change.".to_owned(),
                others => format!("There are {others} other clear changes."),
            };
            let (file, name) = (&versions[lead.cell].name, findings.heading.mention(lead.measure));
            format!("{file} {verb} {name} from {} to {}. {more}", before.value(), after.value())
        }
        Some(_) if unclear == 0 => format!("{subject} effect on what is measured."),
        Some(_) => format!(
            "{subject} clear effect, but there are too few trials to tell for {}.",
            counted(unclear, "figure")
        ),
    }
}

pub(super) fn warnings(comparison: &Comparison) -> Vec<String> {
    let mut warnings = Vec::from_iter(warnings::of_partial(comparison.is_partial));
    warnings.extend(comparison.warnings.iter().cloned());
    for version in comparison.versions.iter().filter(|version| version.has_other_measures) {
        let (file, first) = (&version.name, &comparison.versions[0].name);
        warnings.push(format!(
            "{file} has measures of its own, which are not used. Put them in {first}."
        ));
    }
    warnings.extend(warnings::of_findings(&comparison.findings));
    warnings
}

fn changes(version: &Version, first: &Version) -> Vec<Block> {
    let Version { name: file, changes, .. } = version;
    if changes.is_empty() {
        return vec![Block::Paragraph(format!("{file} has the same game as {}.", first.name))];
    }
    let shown = |value: &Value| match value {
        Value::Null => "none".to_owned(),
        Value::Object(keys) if keys.is_empty() => "defined".to_owned(),
        Value::Array(items) => items.iter().map(typed).collect::<Vec<_>>().join("; "),
        value => typed(value).trim().replace('\n', "; "),
    };
    let row =
        |change: &Change| vec![change.key.clone(), shown(&change.before), shown(&change.after)];
    let rows = changes.iter().take(MOST_CHANGES).map(row).collect();
    let table = Table::new(format!("What {file} changes"), 3, ["Key", "Before", "After"]);
    let rest = changes.len().checked_sub(MOST_CHANGES).filter(|&rest| rest > 0);
    let rest = rest.map(|rest| format!("--json has {} besides.", counted(rest as u64, "change")));
    [Block::Table(Table { rows, ..table })].into_iter().chain(rest.map(Block::Paragraph)).collect()
}

fn outcome(comparison: &Comparison, cell: usize) -> Vec<Block> {
    let (findings, file) = (&comparison.findings, &comparison.versions[cell].name);
    let own = comparison.effects.iter().filter(|it| it.cell == cell && findings.sampled.trials > 0);
    let (same, moved): (Vec<Effect>, Vec<Effect>) =
        own.partition(|effect| effect.is_identical && effect.verdict == Verdict::NoEffect);
    let title = format!("Who gains and who loses with {file}, the largest change first");
    let mut blocks = Vec::from_iter(effects::chart(title, findings, &moved));
    if !moved.is_empty() {
        blocks.push(effects::table(format!("The figures with {file}"), findings, &moved));
    }
    if !same.is_empty() {
        let names: Vec<&str> = same.iter().map(|effect| name(findings, effect)).collect();
        blocks.push(Block::Paragraph(format!("No trial differed in {}.", in_a_list(&names))));
    }
    blocks
}

fn notes(comparison: &Comparison) -> Vec<String> {
    let Comparison { findings, effects, .. } = comparison;
    let unclear = effects.iter().filter(|effect| effect.verdict == Verdict::TooFewTrials);
    let needed = unclear.map(|it| it.trials_needed).filter(|it| it.is_finite()).reduce(f64::max);
    let needed = needed.map(|needed| needed.max(2.0 * findings.sampled.trials as f64));
    let notes = [
        needed.map(|needed| {
            let round = fixed(needed, 1 - needed.log10().floor() as i32);
            format!("About {round} trials should settle what these cannot tell.")
        }),
        comparison.has_default_measures.then(|| {
            "The first file has no [measures], so these are means for each group at the end."
                .to_owned()
        }),
        findings.heading.over_time.then(|| over_time::NOTE.to_owned()),
        findings.heading.explains.then(|| explain::NOTE.to_owned()),
        loopholes::method(comparison),
        incidents::of_cells(&findings.sampled.cells),
        Some(format!(
            "{} of each file, with shared luck. A change is trial by trial, with its 95% interval; \
             for a chance it is in percentage points.",
            counted(findings.sampled.trials, "trial"),
        )),
        Some(format!(
            "Verdicts allow for there being {}: the chance of any false \"higher\" or \"lower\" is at most 5%.",
            counted(effects.len() as u64, "figure"),
        )),
    ];
    notes.into_iter().flatten().collect()
}
