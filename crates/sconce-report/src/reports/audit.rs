//! The result of `audit`.

use std::io::{self, Write};

use indexmap::IndexMap;
use sconce_lab::audit::{Audit, Finding, Flaw, Rung, Worth};
use sconce_lab::stats::Interval;
use serde::Serialize;
use serde_json::Value;

use super::{exploit, warnings};
use crate::Report;
use crate::estimate::Estimate;
use crate::figures::{chance, counted, in_a_list, shell_word};
use crate::json::{self, Head};
use crate::page::{Bar, Block, Chart, Page, Plot, Series, Table, Unit};

#[derive(Serialize)]
pub(super) struct AuditJson<'a> {
    findings: Vec<FindingJson<'a>>,
    wins: IndexMap<&'a str, Interval>,
    length: Interval,
    draws: Interval,
    unfinished: Interval,
    skill: &'a [Rung],
    comebacks: Interval,
    options: &'a [Worth],
    search: u32,
    trials: u64,
    /// The `--set` flags with which `run` plays a finding's trial.
    set: &'a Option<Vec<String>>,
}

#[derive(Serialize)]
pub(super) struct FindingJson<'a> {
    kind: &'static str,
    subject: &'a str,
    size: Interval,
    text: String,
    threshold: f64,
    trial: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<&'a [String]>,
}

impl<'a> FindingJson<'a> {
    pub fn new(finding: &'a Finding) -> Self {
        let &Finding { ref flaw, ref subject, size, threshold, trial, .. } = finding;
        let policy = match flaw {
            Flaw::Loophole(exploit) => Some(&exploit.policy[..]),
            Flaw::Endless { policy, .. } => policy.as_deref(),
            _ => None,
        };
        Self { kind: flaw.kind(), subject, size, text: text(finding), threshold, trial, policy }
    }
}

impl<'a> AuditJson<'a> {
    pub fn new(audit: &'a Audit) -> Self {
        Self {
            findings: audit.findings.iter().map(FindingJson::new).collect(),
            wins: audit.wins.iter().map(|(name, wins)| (name.as_str(), *wins)).collect(),
            length: audit.length,
            draws: audit.draws,
            unfinished: audit.unfinished,
            skill: &audit.skill,
            comebacks: audit.comebacks,
            options: &audit.options,
            search: audit.playouts,
            trials: audit.games,
            set: &audit.replay,
        }
    }
}

/// A finding in a few words.
pub(super) fn headline(Finding { flaw, subject, .. }: &Finding) -> String {
    match flaw {
        Flaw::Seat { .. } => format!("{subject} wins more than a fair share"),
        Flaw::Luck { .. } => "better play hardly wins more".to_owned(),
        Flaw::Runaway => "an early lead decides the game".to_owned(),
        Flaw::Unfinished => "games stall".to_owned(),
        Flaw::Dead { .. } => format!("`{subject}` is never worth taking"),
        Flaw::Essential { .. } => format!("nobody can do without `{subject}`"),
        Flaw::Loophole(_) => format!("a short policy beats that of {subject}"),
        Flaw::Endless { .. } => "a rule can run without end".to_owned(),
    }
}

pub(super) fn text(Finding { flaw, subject, size, .. }: &Finding) -> String {
    let share = Estimate::of_chance(*size).in_full();
    match flaw {
        Flaw::Seat { fair, ordered_by } => {
            let cause = match ordered_by.as_deref() {
                None => String::new(),
                Some([]) => " The players start alike, so look at the order of their turns, and at rules or lines of the script that name one.".to_owned(),
                Some(rules) => format!(
                    " The players start alike. Besides their turns, the order of the file settles a tie in {}.",
                    in_a_list(rules)
                ),
            };
            format!(
                "Among equal players {subject} wins {share}, where a fair share is {}.{cause}",
                chance(*fair, 0)
            )
        }
        Flaw::Luck { fair } => format!(
            "A player who thinks wins only {share} against those who choose by lot, where a fair share is {}.",
            chance(*fair, 0)
        ),
        Flaw::Runaway => {
            format!("Whoever is the favourite after a quarter of the game wins {share}.")
        }
        Flaw::Unfinished => format!(
            "Among equal players {share} of the games reach the script's bound without ending."
        ),
        Flaw::Dead { is_ever_legal: false } => {
            format!("Nobody was ever able to `{subject}`, in any game.")
        }
        Flaw::Dead { .. } => format!(
            "Where the choice matters, players `{subject}` in {share} of the cases in which they could, and they lose nothing clear without it."
        ),
        Flaw::Essential { with_it } => {
            format!(
                "A player who alone may not `{subject}` wins {share}, and with it {}.",
                chance(*with_it, 0)
            )
        }
        Flaw::Loophole(found) => {
            let [before, after, _] = exploit::estimates(found).map(Estimate::value);
            let lines = counted(found.policy.len() as u64, "line");
            format!(
                "With a policy of {lines}, {subject} raises their goal from {before} to {after} against the file's own policies."
            )
        }
        Flaw::Endless { problem, .. } => format!(
            "Legal play makes a rule pass a limit, which stops the game: {}.",
            problem.cause
        ),
    }
}

fn bars(title: &str, unit: Unit, bars: impl Iterator<Item = (String, Interval)>) -> Block {
    let is_chance = unit == Unit::Chance;
    let known = bars.filter(|it| it.1.estimate.is_finite());
    let bars: Vec<Bar> = known.map(|(label, it)| Estimate::new(it, is_chance).bar(label)).collect();
    match bars.is_empty() {
        true => Block::Paragraph(format!("{title}: no game tells.")),
        false => Block::Chart(Chart { title: title.to_owned(), unit, plot: Plot::Bars(bars) }),
    }
}

/// The evidence for each kind of finding. That which no finding has shown follows them.
fn charts(audit: &Audit) -> IndexMap<&'static str, Block> {
    let rung = |it: &Rung| {
        let others =
            if it.against == 0 { "random play".to_owned() } else { it.against.to_string() };
        (format!("{} playouts against {others}", it.search), it.wins)
    };
    let endings = [("unfinished", audit.unfinished), ("drawn", audit.draws)]
        .map(|it| (it.0.to_owned(), it.1));
    let options = |of: fn(&Worth) -> Interval| {
        audit.options.iter().map(move |it| (it.option.clone(), of(it)))
    };
    let known = audit.leads.iter().filter(|it| it.1.estimate.is_finite());
    let points: Vec<_> =
        known.map(|(part, it)| Estimate::of_chance(*it).point(100.0 * part)).collect();
    let mut charts = IndexMap::new();
    if audit.wins.len() > 1 {
        charts.insert(
            "seat",
            bars("Each player's share of the wins", Unit::Chance, audit.wins.iter().cloned()),
        );
        charts.insert(
            "luck",
            bars(
                "What a player with more playouts wins",
                Unit::Chance,
                audit.skill.iter().map(rung),
            ),
        );
    }
    if audit.wins.len() > 1 && points.len() > 1 {
        let series = vec![Series { name: "the favourite's wins".to_owned(), points }];
        let plot = Plot::Lines { x_label: "per cent of the game played".to_owned(), series };
        charts.insert(
            "runaway",
            Block::Chart(Chart {
                title: "What the favourite goes on to win, from early in the game to late"
                    .to_owned(),
                unit: Unit::Chance,
                plot,
            }),
        );
    }
    charts.insert("unfinished", bars("Games without a winner", Unit::Chance, endings.into_iter()));
    charts.insert(
        "dead",
        bars(
            "How often each option is taken when it is legal",
            Unit::Chance,
            options(|it| it.taken),
        ),
    );
    charts.insert(
        "essential",
        bars(
            "What a player loses without each option",
            Unit::Named("goal".to_owned()),
            options(|it| it.worth),
        ),
    );
    charts
}

fn figures(audit: &Audit) -> Block {
    let row = |name: &str, it: Estimate| vec![name.to_owned(), it.value(), it.range()];
    let rows = vec![
        row("Periods in a game", Estimate::of_number(audit.length)),
        row("Draws", Estimate::of_chance(audit.draws)),
        row("Unfinished games", Estimate::of_chance(audit.unfinished)),
        row("Comebacks after half time", Estimate::of_chance(audit.comebacks)),
    ];
    Block::Table(Table {
        rows,
        ..Table::new("Among equal players", 1, ["Figure", "Estimate", "95% interval"])
    })
}

fn options(audit: &Audit) -> Option<Block> {
    let row = |Worth { option, taken, worth }: &Worth| {
        let (taken, worth) = (Estimate::of_chance(*taken), Estimate::of_number(*worth));
        vec![option.clone(), taken.value(), taken.range(), worth.value(), worth.range()]
    };
    let headings = ["Option", "Taken", "95% interval", "Worth", "95% interval"];
    let table = Table {
        rows: audit.options.iter().map(row).collect(),
        ..Table::new("Each option", 1, headings)
    };
    (!table.rows.is_empty()).then_some(Block::Table(table))
}

impl Report for Audit {
    fn page(&self) -> Page {
        let (mut blocks, mut charts) = (Vec::new(), charts(self));
        for (finding, number) in self.findings.iter().zip(1..) {
            let watch = finding
                .trial
                .filter(|_| self.replay.is_some())
                .map(|it| format!(" Watch trial {it}."));
            blocks.push(Block::Paragraph(format!(
                "{number}. {}{}",
                text(finding),
                watch.unwrap_or_default()
            )));
            match &finding.flaw {
                Flaw::Loophole(found) => blocks.extend([
                    exploit::listing("The policy".to_owned(), found),
                    exploit::chart(found),
                ]),
                Flaw::Endless { policy: Some(lines), .. } => {
                    blocks.push(Block::Listing {
                        title: "The policy".to_owned(),
                        lines: lines.clone(),
                    });
                }
                flaw => blocks.extend(charts.shift_remove(flaw.kind())),
            }
        }
        blocks.push(figures(self));
        // In the table, the options have their intervals.
        charts.retain(|&kind, _| !["dead", "essential"].contains(&kind));
        blocks.extend(charts.into_values().chain(options(self)));
        if let Some(sets) = &self.replay {
            let sets: String = sets.iter().map(|it| format!(" --set {}", shell_word(it))).collect();
            let file = self.file.as_deref().map_or("FILE".into(), |it| shell_word(it).to_string());
            let lines = vec![format!("sconce run {file} --seed {} --trial N{sets}", self.seed)];
            blocks.push(Block::Listing { title: "To watch trial N".to_owned(), lines });
        }
        let method = format!(
            "{} were played, {} of them among equal players who search with {} a choice. Intervals are 95%, \
             and those of the findings are widened so that all hold together.",
            counted(self.games, "game"),
            sconce_rules::grouped(self.even_games),
            counted(self.playouts.into(), "playout"),
        );
        let caveat = "An option's worth is what the goal of a player loses if they alone may not take it. A finding needs clear evidence, so a larger budget may show more. Players who search can miss a deep plan.";
        Page {
            title: "What is wrong with this game".to_owned(),
            finding: match &self.findings[..] {
                [] if self.is_partial => {
                    "Nothing was found before the audit was stopped.".to_owned()
                }
                [] if self.draws.low > 0.5 => format!(
                    "No flaw was found, but equal players draw {} of their games.",
                    chance(self.draws.estimate, 0)
                ),
                [] => "Nothing was found to be wrong.".to_owned(),
                [only] => format!("There is one finding: {}.", headline(only)),
                all => format!(
                    "There are {} findings. The worst is that {}.",
                    all.len(),
                    headline(&all[0])
                ),
            },
            warnings: self.warnings(),
            blocks,
            notes: vec![method, caveat.to_owned()],
            seed: Some(self.seed),
        }
    }

    fn warnings(&self) -> Vec<String> {
        warnings::of_partial(self.is_partial)
            .into_iter()
            .chain(self.warnings.iter().cloned())
            .collect()
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            head: Head,
            #[serde(flatten)]
            audit: AuditJson<'a>,
        }
        json::line(
            out,
            &Whole {
                head: Head::new(self, Some(self.seed), self.is_partial),
                audit: AuditJson::new(self),
            },
        )
    }

    fn rows(&self, row: &mut dyn FnMut(Vec<Value>)) {
        row(["figure", "subject", "estimate", "low", "high"].map(Value::from).into());
        let mut add = |figure: &str, subject: &str, Interval { estimate, low, high }| {
            row([figure.into(), subject.into()]
                .into_iter()
                .chain([estimate, low, high].map(json::number))
                .collect());
        };
        self.findings
            .iter()
            .for_each(|it| add(&format!("finding: {}", it.flaw.kind()), &it.subject, it.size));
        self.wins.iter().for_each(|(name, wins)| add("wins", name, *wins));
        let whole = [
            ("length", self.length),
            ("draws", self.draws),
            ("unfinished", self.unfinished),
            ("comebacks", self.comebacks),
        ];
        whole.into_iter().for_each(|(figure, it)| add(figure, "", it));
        self.skill
            .iter()
            .for_each(|it| add("skill", &format!("{} against {}", it.search, it.against), it.wins));
        for Worth { option, taken, worth } in &self.options {
            add("taken", option, *taken);
            add("worth", option, *worth);
        }
    }
}
