//! Exact odds as a page.

use sconce_lab::solve::{BestPlay, Exact, Solution, Solved};
use sconce_lab::stats::Interval;

use super::{distributions, line, plays};
use crate::estimate::{Estimate, signed};
use crate::figures::{chance, counted, fixed, rough};
use crate::page::{Bar, Block, Chart, Page, Plot, Table, Unit};
use crate::reports::{sweeps, warnings};

/// A chance or a difference below this is only rounding.
const ROUNDING: f64 = 1e-10;
/// A smaller chance than this may owe its digits to what the solver leaves unfollowed.
const FAINTEST: f64 = 1e-13;

/// A sweep with more cells leaves their distributions to the JSON.
const MOST_CHARTED: usize = 12;

pub(super) fn of(solution: &Solution) -> Page {
    let mut page = match &solution.cells[..] {
        [only] if solution.sweep.axes().is_empty() => single(solution, only),
        _ => swept(solution),
    };
    page.title = solution.title.clone().unwrap_or("Exact odds".to_owned());
    page.warnings = warnings(solution);
    let states = solution.cells.iter().map(|cell| cell.states as u64).sum();
    let mut plays = solution.cells.iter().filter_map(|cell| cell.best.as_ref());
    let which = if plays.any(|best| best.exploitability > 1e-9) {
        " for the play that was found"
    } else {
        ""
    };
    page.notes.push(format!(
        "Every roll and lot was followed, through {}. The figures are exact to 1e-9{which}.",
        counted(states, "state")
    ));
    page
}

/// Each measure as a report calls it, and whether it is true or false rather than a number.
fn labelled(solution: &Solution) -> Vec<(String, bool)> {
    let all = solution.measures.iter().zip(&solution.labels);
    all.map(|((name, is_flag), label)| (label.as_ref().unwrap_or(name).clone(), *is_flag)).collect()
}

/// The same inside a sentence, where a label needs quotes.
fn mention(solution: &Solution, measure: usize) -> String {
    let quoted = solution.labels[measure].as_ref().map(|label| format!("\"{label}\""));
    quoted.unwrap_or_else(|| solution.measures[measure].0.clone())
}

pub(super) fn warnings(solution: &Solution) -> Vec<String> {
    let (mut all, cells) =
        (Vec::from_iter(warnings::of_partial(solution.is_partial)), &solution.cells);
    all.extend(solution.warnings.iter().cloned());
    for (is_always, fate) in [(true, "is refused in every game"), (false, "can be refused")] {
        let lines = cells.iter().flat_map(|cell| &cell.refused).filter(|it| it.1 == is_always);
        all.extend(warnings::of_refused(lines.map(|it| &it.0), fate, cells.len()));
    }
    for (at, cell) in cells.iter().enumerate() {
        let within = match sweeps::name(&solution.sweep, at) {
            none if none.is_empty() => none,
            settings => format!(" with {settings}"),
        };
        all.extend(warnings_of_cell(solution, cell, &within));
    }
    all
}

fn warnings_of_cell<'a>(
    solution: &'a Solution,
    cell: &'a Solved,
    within: &'a str,
) -> impl Iterator<Item = String> {
    let endless = (cell.odds.never_ends > ROUNDING).then(|| {
        format!(
            "The game{within} never ends, with a chance of {}. There a measure counts with its average over the periods.",
            roughly(cell.odds.never_ends)
        )
    });
    let gaps = cell.odds.measures.iter().enumerate().filter(|it| it.1.defined < 1.0 - ROUNDING);
    let cut_short = (cell.odds.cut_short > ROUNDING).then(|| {
        format!(
            "With a chance of {}, `settle` or `next until` hits its bound before its end has come{within}. Those games count as they then stand.",
            roughly(cell.odds.cut_short)
        )
    });
    let unfinished = cell.best.as_ref().filter(|_| cell.odds.never_ends + cell.odds.cut_short > ROUNDING).map(|best| {
        let what = if best.plays.len() > 1 { "a draw" } else { "the worst ending" };
        format!("In the value of the play{within}, a game that is unfinished counts as {what}, which is {}.", rough(best.unfinished))
    });
    let rough_search = cell.best.as_ref().filter(|best| best.exploitability > best.tolerance.max(1e-11)).map(|best| {
        format!("The search{within} got no nearer than an exploitability of {:.1e}, where {:.0e} was asked for.", best.exploitability, best.tolerance)
    });
    endless.into_iter().chain(cut_short).chain(unfinished).chain(rough_search).chain(gaps.map(move |(measure, exact)| {
        let name = mention(solution, measure);
        format!("With a chance of {}, {name} has no value{within}. Those games are left out of its mean.", roughly(1.0 - exact.defined))
    }))
}

/// A chance that is well above 0, and may be 1 but for its rounding.
fn roughly(value: f64) -> String {
    chance(if value > 1.0 - 1e-15 { 1.0 } else { value }, 2)
}

/// A measure's value. A chance is 0 or 1 only if that is certain.
fn value_of(exact: Exact, is_flag: bool) -> f64 {
    match exact.value {
        value if !is_flag => value,
        value if exact.is_certain => value.round(),
        value => value.clamp(FAINTEST, 1.0 - FAINTEST),
    }
}

/// A value to nine places.
pub(super) fn in_full(value: f64, is_flag: bool) -> String {
    let places = if is_flag { fixed(100.0 * value, 7) } else { fixed(value, 9) };
    match places.trim_end_matches('0').trim_end_matches('.') {
        _ if value.is_nan() => "none".to_owned(),
        "0" | "100" if is_flag => briefly(value, is_flag),
        digits if is_flag => format!("{digits}%"),
        digits => digits.to_owned(),
    }
}

pub(super) fn briefly(value: f64, is_flag: bool) -> String {
    match is_flag {
        _ if value.is_nan() => "none".to_owned(),
        true if value == FAINTEST => format!("under {:.0e}%", 100.0 * FAINTEST),
        true => chance(value, 2),
        false => rough(value),
    }
}

fn bar(label: &str, value: f64, is_flag: bool) -> Bar {
    let shown = briefly(value, is_flag);
    Bar {
        label: label.to_owned(),
        value: if value.is_nan() { 0.0 } else { value },
        shown,
        interval: None,
    }
}

fn single(solution: &Solution, cell: &Solved) -> Page {
    let measures = labelled(solution);
    let all = || measures.iter().zip(&cell.odds.measures);
    let mut page = match &cell.best {
        Some(best) => best_play(solution, best),
        None => {
            let (name, is_flag, first) =
                (mention(solution, 0), &measures[0].1, cell.odds.measures[0]);
            let what = if *is_flag { "chance" } else { "mean" };
            let mut page = Page::saying(format!(
                "The {what} of {name} is {}.",
                in_full(value_of(first, *is_flag), *is_flag)
            ));
            let bars: Vec<_> = all()
                .filter(|it| it.0.1)
                .map(|((name, _), exact)| bar(name, value_of(*exact, true), true))
                .collect();
            let chart = |bars| Chart {
                title: "How often each is true".to_owned(),
                unit: Unit::Chance,
                plot: Plot::Bars(bars),
            };
            page.blocks.extend((!bars.is_empty()).then(|| Block::Chart(chart(bars))));
            page
        }
    };
    let as_written = cell.best.as_ref().and_then(|best| best.as_written.as_ref());
    let row = |(at, ((name, is_flag), exact)): (usize, (&(String, bool), &Exact))| {
        let values = as_written.map(|(odds, _)| odds.measures[at]).into_iter().chain([*exact]);
        [name.clone()]
            .into_iter()
            .chain(values.map(|it| in_full(value_of(it, *is_flag), *is_flag)))
            .collect()
    };
    let last = if cell.best.is_some() { "With the best play" } else { "Exactly" };
    let table = Table::new(
        "Every measure",
        1,
        ["Measure"].into_iter().chain(as_written.map(|_| "As written")).chain([last]),
    );
    page.blocks.extend(
        (!solution.measures.is_empty())
            .then(|| Block::Table(Table { rows: all().enumerate().map(row).collect(), ..table })),
    );
    for ((name, _), distribution) in
        measures.iter().zip(&cell.odds.distributions).filter(|it| !it.0.1)
    {
        page.blocks.extend(distributions::blocks(name, distribution));
    }
    page
}

/// What the first player plays for, and whether it is true or false.
fn objective(solution: &Solution, best: &BestPlay) -> (String, bool) {
    let who = &best.plays[0].player;
    match best.measure {
        Some(at) => (mention(solution, at), solution.measures[at].1),
        None if best.is_for_the_win => (format!("{who}'s share of the win"), true),
        None => (format!("{who}'s goal"), false),
    }
}

fn best_play(solution: &Solution, best: &BestPlay) -> Page {
    let (name, is_flag) = objective(solution, best);
    let mut page = match &best.plays[..] {
        [first, second] => {
            let value = if best.exploitability < ROUNDING {
                in_full(best.value, is_flag)
            } else {
                briefly(best.value, is_flag)
            };
            let mut page = Page::saying(format!(
                "When {} and {} both play their best, {name} is {value}.",
                first.player, second.player
            ));
            page.blocks.push(Block::Paragraph(match best.exploitability {
                ..ROUNDING => "Neither can gain anything by playing otherwise.".to_owned(),
                gain => format!("By a best answer to the other's play they could gain {gain:.1e} on average, which is the exploitability."),
            }));
            page
        }
        _ => lone_play(best, &name, is_flag),
    };
    page.blocks.extend(plays::blocks(best, is_flag));
    let decisions = best.plays.iter().map(|play| play.decisions.len() as u64).sum();
    page.notes
        .push(format!("--json lists the best pick in each of {}.", counted(decisions, "state")));
    page.notes.push(match best.has_secrets {
        true => "A player acts on all that they have seen and been told, and on nothing else.".to_owned(),
        false => "A player sees the whole state, but not another's simultaneous pick or the dice to come.".to_owned(),
    });
    page
}

fn lone_play(best: &BestPlay, name: &str, is_flag: bool) -> Page {
    let (who, after) = (&best.plays[0].player, best.value);
    let of_goal = if best.is_for_the_win { "their share of the win" } else { "their goal" };
    let (own, shown) =
        (if best.measure.is_some() { name } else { of_goal }, |value| briefly(value, is_flag));
    let Some(before) = best.as_written.as_ref().map(|it| it.1) else {
        return Page::saying(format!(
            "With the best play, {who} brings {own} to {}.",
            shown(after)
        ));
    };
    if (after - before).abs() < ROUNDING {
        return Page::saying(format!(
            "The policy of {who} is already the best for {own}, which is {}.",
            shown(after)
        ));
    }
    let verb = if after > before { "raises" } else { "lowers" };
    let change = match is_flag {
        true => format!("{} percentage points", signed(rough(100.0 * (after - before)))),
        false => signed(rough(after - before)),
    };
    let mut page = Page::saying(format!(
        "With the best play, {who} {verb} {own} from {} to {} ({change}).",
        shown(before),
        shown(after)
    ));
    let mut bars =
        vec![bar("the policy as written", before, is_flag), bar("the best play", after, is_flag)];
    if let Some(with_hints) = best.with_hints.filter(|_| !best.hints.is_empty()) {
        let title = format!(
            "{who} tries these lines in order, where the policy allows them, and then the policy"
        );
        page.blocks.push(Block::Listing {
            title,
            lines: best.hints.iter().map(|hint| line(best, hint)).collect(),
        });
        if (with_hints - after).abs() < ROUNDING {
            page.blocks
                .push(Block::Paragraph("These lines do as well as any play can.".to_owned()));
        } else {
            bars.insert(1, bar("with these lines", with_hints, is_flag));
        }
    }
    let name = name.trim_matches('"');
    let unit = if is_flag { Unit::Chance } else { Unit::Named(name.to_owned()) };
    page.blocks.push(Block::Chart(Chart { title: name.to_owned(), unit, plot: Plot::Bars(bars) }));
    page
}

fn swept(solution: &Solution) -> Page {
    let (sweep, cells) = (&solution.sweep, &solution.cells);
    // A goal has a column after the measures.
    let goal = cells[0]
        .best
        .as_ref()
        .filter(|best| best.measure.is_none())
        .map(|best| objective(solution, best));
    let measures: Vec<_> = labelled(solution).into_iter().chain(goal).collect();
    let value = |cell: usize, measure: usize| match cells[cell].odds.measures.get(measure) {
        Some(&exact) => value_of(exact, measures[measure].1),
        None => cells[cell].best.as_ref().map_or(f64::NAN, |best| best.value),
    };
    let ends = |measure| sweeps::extremes(cells.len(), |cell| value(cell, measure));
    let moved = |measure: usize| {
        let [least, most] =
            ends(measure).map_or([0.0; 2], |ends| ends.map(|cell| value(cell, measure)));
        (most - least)
            / most.abs().max(least.abs()).max(if measures[measure].1 { 0.5 } else { ROUNDING })
    };
    let mut order: Vec<_> = (0..measures.len()).collect();
    order.sort_by(|&a, &b| moved(b).total_cmp(&moved(a)));
    let (lead, (name, is_flag)) = (order[0], &measures[order[0]]);
    let name = if lead < solution.measures.len() { mention(solution, lead) } else { name.clone() };
    let at = |cell| {
        format!("{} with {}", briefly(value(cell, lead), *is_flag), sweeps::name(sweep, cell))
    };
    let mut page = Page::saying(match ends(lead).filter(|_| moved(lead) > ROUNDING) {
        Some([least, most]) => format!("Exactly, {name} goes from {} to {}.", at(least), at(most)),
        None => "No measure differs between the cells.".to_owned(),
    });
    for &measure in &order {
        let (name, is_flag) = &measures[measure];
        let exact = |cell| Estimate::new(Interval::exactly(value(cell, measure)), *is_flag);
        page.blocks.extend(sweeps::chart(name, (sweep, cells.len()), None, exact));
    }
    let names: Vec<_> = measures.iter().map(|it| it.0.as_str()).collect();
    let figures =
        |cell| (0..names.len()).map(|at| in_full(value(cell, at), measures[at].1)).collect();
    page.blocks.push(sweeps::table("Every measure", (sweep, cells.len()), &names, figures));
    page.notes.extend(cells[0].best.as_ref().map(|best| {
        let who = Vec::from_iter(best.plays.iter().map(|play| &*play.player)).join(" and ");
        let verb = if best.plays.len() > 1 { "play" } else { "plays" };
        format!("In each cell {who} {verb} as well as they can. Solve one alone, with --set, to see how.")
    }));
    for (at, cell) in cells.iter().enumerate().filter(|_| cells.len() <= MOST_CHARTED) {
        for ((name, _), distribution) in
            measures.iter().zip(&cell.odds.distributions).filter(|it| !it.0.1)
        {
            page.blocks.extend(distributions::blocks(
                &format!("{name} with {}", sweeps::name(sweep, at)),
                distribution,
            ));
        }
    }
    if cells.len() > MOST_CHARTED && !cells[0].odds.distributions.is_empty() {
        page.notes.push("--json has the distributions of each cell.".to_owned());
    }
    page
}
