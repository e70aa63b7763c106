//! Draws an audit's figures and findings from its games.

use sconce_rules::Keyword;
use sconce_scenario::{Ban, Draft, Problem, Verb, toml_key};
use serde_json::Value;

use super::share::{Share, at_odds};
use super::survey::{ESSENTIAL_ODDS, Restriction, Rotated, Survey};
use super::table::{PARTS, Played, Uses};
use super::{Audit, Rung, Worth};
use crate::exploit::Exploit;
use crate::stats::{Interval, Moments, widening};

// The thresholds. Odds are against those of a fair share, so that they suit any number of players.
const SEAT_ODDS: f64 = 1.25;
const SKILL_ODDS: f64 = 1.5;
const DECIDED_EARLY: f64 = 0.85;
const STALLS: f64 = 0.05;
const SELDOM: f64 = 0.05;
/// A loophole gains this part of the goal's size or spread, whichever is larger, in so many lines at most.
const GAIN: f64 = 0.1;
const SHORT: usize = 8;

#[derive(Clone, Debug)]
pub struct Finding {
    pub flaw: Flaw,
    /// A player, an option, or `the game`.
    pub subject: String,
    /// It is wide enough for all that an audit tests to hold together.
    pub size: Interval,
    pub threshold: f64,
    /// A game among equals that shows it.
    pub trial: Option<u64>,
    /// From 0 to 1, or more for what breaks the game.
    severity: f64,
}

#[derive(Clone, Debug)]
pub enum Flaw {
    /// The size is their share of the wins. If nothing but their order tells the players apart, these rules read it.
    Seat {
        fair: f64,
        ordered_by: Option<Vec<String>>,
    },
    /// The size is what the best player wins against lots.
    Luck {
        fair: f64,
    },
    /// The size is how often the favourite after a quarter of the game wins.
    Runaway,
    Unfinished,
    /// The size is how often it is taken when the choice matters, or how often it is legal at all.
    Dead {
        is_ever_legal: bool,
    },
    /// The size is what a player wins without it.
    Essential {
        with_it: f64,
    },
    /// The size is what the policy gains.
    Loophole(Box<Exploit>),
    /// The size is the share of the games in which a rule passed this limit, if it is known.
    Endless {
        problem: Problem,
        policy: Option<Vec<String>>,
    },
}

impl Flaw {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Seat { .. } => "seat",
            Self::Luck { .. } => "luck",
            Self::Runaway => "runaway",
            Self::Unfinished => "unfinished",
            Self::Dead { .. } => "dead",
            Self::Essential { .. } => "essential",
            Self::Loophole(_) | Self::Endless { .. } => "loophole",
        }
    }
}

struct Judge<'a> {
    draft: &'a Draft,
    survey: &'a Survey<'a>,
    /// The games among equals in which no rule ran away.
    even: Vec<&'a Played>,
    fair: f64,
    widening: f64,
}

pub(super) fn conclude(
    draft: &Draft,
    survey: &Survey<'_>,
    loopholes: Vec<Exploit>,
    is_partial: bool,
) -> Audit {
    let seats = survey.table.seats.len();
    let tests = seats + 3 + 2 * survey.restrictions.len() + loopholes.len();
    let even = survey.even.iter().filter(|it| it.runaway.is_none()).collect();
    let judge = Judge {
        draft,
        survey,
        even,
        fair: 1.0 / seats as f64,
        widening: widening(tests as u64, u64::MAX),
    };
    let mut findings = Vec::from_iter(judge.endless().into_iter().chain(judge.unfinished()));
    findings.extend(loopholes.into_iter().filter_map(|it| judge.loophole(it)));
    let first_goal = survey.even.first().map(|it| it.goals[0]);
    let has_stakes = survey.all_games().flat_map(|it| &it.goals).any(|&it| Some(it) != first_goal);
    if has_stakes {
        findings.extend(survey.restrictions.iter().filter_map(|it| judge.dead(it)));
    }
    if has_stakes && seats > 1 {
        findings.extend(
            (0..seats)
                .filter_map(|seat| judge.seat(seat))
                .chain(judge.luck())
                .chain(judge.runaway()),
        );
        findings.extend(survey.restrictions.iter().filter_map(|it| judge.essential(it)));
    }
    findings.sort_by(|a, b| b.severity.total_cmp(&a.severity));
    let rung = |([search, against], games): &([u32; 2], Rotated)| Rung {
        search: *search,
        against: *against,
        wins: own_share(games).interval(),
    };
    let decided =
        judge.even.iter().filter_map(|it| Some(it.shares[it.favourites[PARTS / 2 - 1]?] == 0.0));
    Audit {
        seed: survey.table.seed,
        findings,
        wins: (0..seats).map(|seat| (judge.name(seat), judge.wins(seat).interval())).collect(),
        length: mean_of(judge.even.iter().map(|it| it.periods.into())).interval(),
        draws: Share::of(judge.even.iter().map(|it| it.is_draw() && !it.is_unfinished)).interval(),
        unfinished: judge.stalls().interval(),
        skill: survey.ladder.iter().map(rung).collect(),
        comebacks: Share::of(decided).interval(),
        leads: (2..PARTS)
            .step_by(2)
            .map(|part| (part as f64 / PARTS as f64, judge.holds_lead(part).interval()))
            .collect(),
        options: survey.restrictions.iter().map(|it| judge.worth(it)).collect(),
        playouts: survey.playouts,
        even_games: survey.even.len() as u64,
        games: survey.all_games().count() as u64,
        replay: judge.replay(),
        file: None,
        warnings: judge.warnings(has_stakes || survey.even.is_empty()),
        is_partial,
    }
}

fn mean_of(values: impl Iterator<Item = f64>) -> Moments {
    let mut moments = Moments::default();
    values.for_each(|it| moments.add(it));
    moments
}

fn own_share(games: &Rotated) -> Share {
    Share::of(
        games.iter().filter(|it| it.1.runaway.is_none()).map(|(seat, game)| game.shares[*seat]),
    )
}

impl Judge<'_> {
    fn name(&self, seat: usize) -> String {
        self.survey.table.scenario.names.players.name(self.survey.table.seats[seat]).into()
    }

    fn wins(&self, seat: usize) -> Share {
        Share::of(self.even.iter().map(|it| it.shares[seat]))
    }

    fn stalls(&self) -> Share {
        Share::of(self.even.iter().map(|it| it.is_unfinished))
    }

    /// What the favourite after so many parts wins.
    fn holds_lead(&self, parts: usize) -> Share {
        Share::of(self.even.iter().filter_map(|it| Some(it.shares[it.favourites[parts - 1]?])))
    }

    fn uses(&self, option: Ban) -> impl Iterator<Item = &Uses> {
        self.even
            .iter()
            .flat_map(move |it| it.uses.range((option, 0)..=(option, usize::MAX)).map(|it| it.1))
    }

    fn worth(&self, Restriction { option, games, .. }: &Restriction) -> Worth {
        let loss = |(seat, game): &(usize, Played)| {
            Some(self.survey.twin(game)?.goals[*seat] - game.goals[*seat])
        };
        Worth {
            option: option.words(&self.survey.table.scenario),
            taken: Share::of(
                self.uses(*option).map(|it| f64::from(it.taken) / f64::from(it.offered)),
            )
            .interval(),
            worth: match self.uses(*option).all(|it| it.taken == 0) {
                true => Interval::exactly(0.0),
                false => mean_of(games.iter().filter_map(loss)).interval(),
            },
        }
    }

    fn trial_where(&self, shows: impl Fn(&Played) -> bool) -> Option<u64> {
        self.even.iter().find(|it| shows(it)).map(|it| it.trial)
    }

    /// A finding about the whole game.
    fn finding(&self, flaw: Flaw, share: Share, threshold: f64, severity: f64) -> Finding {
        let (size, subject) = (share.widened(self.widening), "the game".to_owned());
        Finding { flaw, subject, size, threshold, trial: None, severity }
    }

    /// One whose share is clearly above its threshold. It is as severe as that is far.
    fn above(&self, flaw: Flaw, share: Share, threshold: f64) -> Option<Finding> {
        let found = self.finding(flaw, share, threshold, 0.0);
        let severity = (found.size.estimate - threshold) / (1.0 - threshold);
        (found.size.low > threshold).then_some(Finding { severity, ..found })
    }

    fn below(&self, flaw: Flaw, share: Share, threshold: f64, severity: f64) -> Option<Finding> {
        Some(self.finding(flaw, share, threshold, severity)).filter(|it| it.size.high < threshold)
    }

    fn seat(&self, seat: usize) -> Option<Finding> {
        let flaw = Flaw::Seat { fair: self.fair, ordered_by: self.readers_of_order() };
        let found = self.above(flaw, self.wins(seat), at_odds(self.fair, SEAT_ODDS))?;
        let trial = self.trial_where(|it| it.shares[seat] == 1.0);
        Some(Finding {
            subject: self.name(seat),
            trial,
            severity: 0.3 + 0.7 * found.severity,
            ..found
        })
    }

    /// The rules that go by the order of the players, unless something else tells them apart.
    fn readers_of_order(&self) -> Option<Vec<String>> {
        let without_policy = |(_, mut keys): (String, Value)| {
            keys.as_object_mut().map(|keys| ["policy", "count"].map(|key| keys.remove(key)));
            keys
        };
        let players = Vec::from_iter(self.draft.entries("players").into_iter().map(without_policy));
        let tables = [
            "rules",
            "laws",
            "ordinances",
            "talismans",
            "abilities",
            "statuses",
            "formulas",
            "procedures",
        ];
        let mut rules = Vec::new();
        for (table, (name, keys)) in tables
            .iter()
            .flat_map(|it| self.draft.entries(it).into_iter().map(move |entry| (it, entry)))
        {
            let is_ordered = |line: &&str| {
                ["best(", "first(", "last("].iter().any(|it| line.contains(it))
                    || (line.contains("for each") && line.contains(" by "))
            };
            let found = texts(&keys).into_iter().flat_map(str::lines).find(is_ordered);
            rules.extend(
                found.map(|line| format!("`{}` in {table}.{}", line.trim(), toml_key(&name))),
            );
        }
        players.iter().all(|it| *it == players[0]).then_some(rules)
    }

    fn luck(&self) -> Option<Finding> {
        let games = &self.survey.ladder.first()?.1;
        // One can win little more often and yet much more, as in poker.
        let margin = |(seat, game): &(usize, Played)| {
            game.goals[*seat] - mean_of(game.goals.iter().copied()).mean()
        };
        let margins = mean_of(games.iter().map(margin));
        let may_pay = margins.interval().high > 0.2 * margins.spread();
        let stalls = Share::of(games.iter().map(|it| it.1.is_unfinished)).mean() > 0.5;
        let found = self.below(
            Flaw::Luck { fair: self.fair },
            own_share(games),
            at_odds(self.fair, SKILL_ODDS),
            0.6,
        )?;
        (!may_pay && !stalls).then(|| Finding { trial: self.trial_where(|_| true), ..found })
    }

    /// A seat that nearly always wins is always the favourite, which is no finding of its own.
    fn runaway(&self) -> Option<Finding> {
        let is_a_seat =
            (0..self.survey.table.seats.len()).any(|it| self.wins(it).mean() > DECIDED_EARLY);
        let found = self
            .above(Flaw::Runaway, self.holds_lead(PARTS / 4), DECIDED_EARLY)
            .filter(|_| !is_a_seat)?;
        let trial = self.trial_where(|it| {
            it.favourites[PARTS / 4 - 1].is_some_and(|seat| it.shares[seat] == 1.0)
        });
        Some(Finding { trial, severity: 0.5 + 0.3 * found.severity, ..found })
    }

    fn unfinished(&self) -> Option<Finding> {
        let found = self.above(Flaw::Unfinished, self.stalls(), STALLS)?;
        Some(Finding {
            trial: self.trial_where(|it| it.is_unfinished),
            severity: 0.5 + found.severity,
            ..found
        })
    }

    fn endless(&self) -> Option<Finding> {
        let problem = self.survey.all_games().find_map(|it| it.runaway.clone())?;
        let share = Share::of(self.survey.all_games().map(|it| it.runaway.is_some()));
        let found = self.above(Flaw::Endless { problem, policy: None }, share, 0.0)?;
        let trial = self.survey.even.iter().find(|it| it.runaway.is_some()).map(|it| it.trial);
        Some(Finding { trial, severity: 2.0, ..found })
    }

    fn loophole(&self, exploit: Exploit) -> Option<Finding> {
        let subject = exploit.subject.name.clone();
        if let Some(problem) = exploit.runaway.clone() {
            let (flaw, size) =
                (Flaw::Endless { problem, policy: Some(exploit.policy) }, Interval::exactly(1.0));
            let found = Finding { flaw, subject, size, threshold: 0.0, trial: None, severity: 2.0 };
            return self.endless().is_none().then_some(found);
        }
        let (before, size) =
            (exploit.measured()[0].interval(), exploit.difference().widened(self.widening));
        let spread = before.half_width() / 2.0 * (exploit.findings.sampled.trials as f64).sqrt();
        let scale = before.estimate.abs().max(spread);
        let (threshold, severity) =
            (GAIN * scale, 0.2 + 0.7 * size.estimate / (size.estimate + scale));
        let is_found = size.low > threshold && exploit.policy.len() <= SHORT;
        is_found.then(|| Finding {
            flaw: Flaw::Loophole(Box::new(exploit)),
            subject,
            size,
            threshold,
            trial: None,
            severity,
        })
    }

    /// Every game has the verbs and Abilities of B Nomic unless it takes them out, and need not care for them.
    fn is_meant(&self, option: Ban) -> bool {
        let scenario = &self.survey.table.scenario;
        let is_used = |line: &sconce_scenario::Line| line.text.starts_with(option.0.word());
        match option {
            Ban(Verb::Vote, _) => false,
            Ban(Verb::Perform | Verb::Buy | Verb::Use, _) => true,
            Ban(Verb::Create, Some(thing))
                if self
                    .draft
                    .entries("abilities")
                    .iter()
                    .any(|it| it.0 == scenario.names.things.name(thing)) =>
            {
                true
            }
            _ => scenario.policies.iter().any(|it| it.lines().into_iter().any(is_used)),
        }
    }

    fn dead(&self, restriction: &Restriction) -> Option<Finding> {
        let (option, Worth { option: subject, worth, .. }) =
            (restriction.option, self.worth(restriction));
        let is_ever_legal =
            self.survey.all_games().any(|it| it.uses.keys().any(|key| key.0 == option));
        let mattered = self.uses(option).filter(|it| it.offered_when_it_mattered > 0);
        let share = match is_ever_legal {
            true => Share::of(mattered.map(|it| {
                f64::from(it.taken_when_it_mattered) / f64::from(it.offered_when_it_mattered)
            })),
            // A player is not asked to choose what they must do.
            false if self.is_compulsory(option) => return None,
            false => Share::of(self.even.iter().map(|_| 0)),
        };
        let is_of_use = worth.low > 0.0
            || Share::of(self.uses(option).map(|it| it.was_vital)).mean() > SELDOM / 2.0;
        let found = self.below(Flaw::Dead { is_ever_legal }, share, SELDOM, 0.1)?;
        (self.is_meant(option) && !is_of_use).then(|| Finding {
            subject,
            trial: self.trial_where(|_| true),
            ..found
        })
    }

    fn is_compulsory(&self, Ban(verb, thing): Ban) -> bool {
        let scenario = &self.survey.table.scenario;
        let ordinance = thing.filter(|_| verb == Verb::Perform).map(sconce_rules::OrdinanceId);
        ordinance.is_some_and(|it| scenario.procedure(sconce_scenario::Usable::Ordinance(it)).must)
    }

    fn essential(&self, restriction: &Restriction) -> Option<Finding> {
        let [with_it, without_it] = self.survey.shares(restriction);
        let (flaw, threshold) =
            (Flaw::Essential { with_it: with_it.mean() }, at_odds(with_it.mean(), ESSENTIAL_ODDS));
        let found = self.below(flaw, without_it, threshold, 0.5 - without_it.mean())?;
        let trial = self.trial_where(|game| {
            game.uses.iter().any(|(key, it)| key.0 == restriction.option && it.taken > 0)
        });
        let subject = restriction.option.words(&self.survey.table.scenario);
        (!restriction.is_the_game).then_some(Finding { subject, trial, ..found })
    }

    fn replay(&self) -> Option<Vec<String>> {
        let table = &self.survey.table;
        let own = self.draft.entries("players");
        let has_roster = table.scenario.names.players.defined().count() > own.len();
        let players = own.iter().map(|it| format!("players.{}", toml_key(&it.0)));
        let followers = players.chain(has_roster.then(|| "defaults".to_owned()));
        let policy = format!("policies={{audit={{search={}}}}}", self.survey.playouts);
        let sets = [policy].into_iter().chain(followers.map(|it| format!("{it}.policy=audit")));
        (table.seats.len() == table.scenario.players()).then(|| sets.collect())
    }

    fn warnings(&self, has_stakes: bool) -> Vec<String> {
        let (seats, players) =
            (self.survey.table.seats.len(), self.survey.table.scenario.players_present());
        let idle = "Every player's goal came to the same in every game, so nobody had anything to play for. Give the file a `win` step or the setting `goal`.";
        let few = format!(
            "Only {seats} of the {players} players search, and the wins are shared among those. The others keep their policies."
        );
        (!has_stakes)
            .then(|| idle.to_owned())
            .into_iter()
            .chain((seats < players).then_some(few))
            .collect()
    }
}

fn texts(keys: &Value) -> Vec<&str> {
    match keys {
        Value::String(text) => vec![text],
        Value::Array(all) => all.iter().flat_map(texts).collect(),
        Value::Object(all) => all.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}
