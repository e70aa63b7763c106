//! Tunes a duel, exactly.

use sconce_rules::Keyword;
use sconce_scenario::{Draft, Problem, Problems, Sweep};

use super::amendments::Amendments;
use super::target::Target;
use super::tuning::{Figure, Standing, Tuning, has_objective};
use crate::Control;
use crate::cells::each_cell;
use crate::duel::{Caveat, Fight, Outcome, held_things};
use crate::stats::Interval;

const MOST_AT_ONCE: usize = 4_096;

impl Tuning {
    /// `draft` is a duel.
    pub fn of_duel(
        draft: &Draft,
        sweep: &Sweep,
        targets: &[Target],
        control: &Control,
    ) -> Result<Self, Problems> {
        let names: Vec<&str> = Outcome::words().chain(["mean_exchanges"]).collect();
        let find = |Target { name, .. }: &Target| {
            let found = names.iter().position(|known| known.eq_ignore_ascii_case(name.text()));
            found.ok_or_else(|| {
                Problem::unknown(name, "figure of a duel:", name.text(), names.iter().copied())
            })
        };
        let places: Vec<usize> = targets.iter().map(find).collect::<Result<_, _>>()?;
        let amendments = Amendments::new(draft, sweep)?;
        let figures = |amendment: usize, control: &Control| {
            let fight = Fight::of(&draft.with(&amendments.overrides(amendment))?)?;
            let odds = fight.solve(control)?.map_err(|too_large| {
                too_large.fix("tune a scenario of this fight, which is sampled")
            })?;
            let exchanges = odds.mean_exchanges.unwrap_or(f64::NAN);
            let figure =
                |&place: &usize| Outcome::ALL.get(place).map_or(exchanges, |&it| odds.of(it));
            Ok::<_, Problems>(places.iter().map(figure).collect::<Vec<_>>())
        };
        let (mut best, mut done) = (Standing::WORST, 0);
        let goes_on = |best: Standing, done| {
            (best.miss > 0.0 || has_objective(targets)) && done < amendments.len()
        };
        while goes_on(best, done) && (done == 0 || !control.is_stopped()) {
            let block = (done + 16).min(MOST_AT_ONCE).min(amendments.len() - done);
            control.count_between(done as u64, (amendments.len() - done - block) as u64);
            let standing = |at| Ok(Standing::of(done + at, targets, &figures(done + at, control)?));
            let standings = match each_cell(block, control, standing) {
                Err(_) if done > 0 && control.is_stopped() => break,
                standings => standings?,
            };
            done += standings.len();
            standings.into_iter().for_each(|it| best.offer(it));
        }
        control.count_between(0, 0);
        let (tried, grace) = (goes_on(best, done).then_some(done), control.grace());
        let control = if control.is_stopped() { &grace } else { control };
        let (before, after) = (figures(0, control)?, figures(best.amendment, control)?);
        let figure = |(at, &place): (usize, &usize)| Figure {
            name: names[place].to_owned(),
            target: targets[at].clone(),
            is_chance: place < Outcome::ALL.len(),
            before: Interval::exactly(before[at]),
            after: Interval::exactly(after[at]),
            difference: Interval::exactly(after[at] - before[at]),
            values: None,
        };
        let mut held = held_things(&draft.check()?);
        held.extend(held_things(&draft.with(&amendments.overrides(best.amendment))?.check()?));
        let caveats = Caveat::all(draft, |thing| held.iter().any(|known| known == thing))?;
        let figures = places.iter().enumerate().map(figure).collect();
        Ok(Self { caveats, ..Self::new(&amendments, best, figures) }.stopped_after(tried))
    }
}
