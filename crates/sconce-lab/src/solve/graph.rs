//! Every state that a game can reach, and what can follow each.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;
use sconce_rules::PlayerId;
use sconce_scenario::{Action, Scenario, Type};
use sconce_world::{Follower, Moment, Orders, Outcomes, TooMany};

use super::chain::{Chain, Row};

/// The limit on states for a game of a few players, and on the ways that are played for each.
const USUAL_STATES: usize = 200_000;
const WAYS_FOR_A_STATE: u64 = 100;
const SUMS_FOR_A_WAY: u64 = 8;
/// With more players than this, a state costs more, and the limits fall to match.
const FEW_PLAYERS: usize = 4;
const MOST_AT_ONCE: usize = 64;

/// A game as its policies are about to pick, or as it has ended.
pub struct State {
    /// The value of each measure if the game ends here, or never leaves.
    pub measures: Vec<f64>,
    pub is_over: bool,
    pub is_cut_short: bool,
    /// Empty if it is over, or not yet explored.
    pub options: Vec<Pick>,
    /// Kept while it may be needed: to go on from, to be told to a player, or to be measured again.
    pub moment: Option<Box<Moment>>,
}

/// What the player whose best play is sought could do, and what comes of it.
pub struct Pick {
    pub action: Option<Action>,
    pub as_written: f64,
    pub row: Vec<(u32, f64)>,
}

/// The option that is taken in each state. `None` follows the policy.
pub type Strategy = Vec<Option<usize>>;

impl State {
    pub fn is_unexplored(&self) -> bool {
        !self.is_over && self.options.is_empty()
    }

    pub fn row(&self, option: Option<usize>) -> Cow<'_, Row> {
        let written = || self.options.iter().filter(|pick| pick.as_written > 0.0);
        match (option, written().next()) {
            (Some(option), _) => Cow::Borrowed(&self.options[option].row),
            (None, Some(only)) if only.as_written == 1.0 => Cow::Borrowed(&only.row),
            _ => written()
                .flat_map(|pick| {
                    pick.row.iter().map(|&(to, chance)| (to, chance * pick.as_written))
                })
                .collect(),
        }
    }
}

pub struct Graph {
    pub scenario: Arc<Scenario>,
    pub start: Vec<(u32, f64)>,
    pub states: Vec<State>,
    /// For each measure, whether it reads a period that the states do not keep.
    pub loses_period: Vec<bool>,
    pub most_states: usize,
    /// Whose picks are left open.
    player: Option<PlayerId>,
    follower: Follower,
    numbers: HashMap<u128, u32>,
    /// What follows each moment after the picks. Many states lead to the same ones.
    rows_after_picks: HashMap<u128, Vec<(u32, f64)>>,
    unexplored: VecDeque<usize>,
    ways_left: u64,
    most_moments: usize,
    longest_row: usize,
}

impl Graph {
    /// `best` is the player whose picks are left open, and the measure that they are to improve.
    pub fn new(
        scenario: Arc<Scenario>,
        best: Option<(PlayerId, usize)>,
        most_states: Option<usize>,
    ) -> Self {
        let usual = USUAL_STATES * FEW_PLAYERS / scenario.players().max(FEW_PLAYERS);
        let most_moments = usual.max(most_states.unwrap_or(0));
        let mut follower = Follower::new(Arc::clone(&scenario), most_moments);
        if best.is_some_and(|(_, measure)| follower.loses_period_of(&scenario.measures[measure])) {
            follower.keep_period();
        }
        Self {
            loses_period: scenario.measures.iter().map(|it| follower.loses_period_of(it)).collect(),
            scenario,
            start: Vec::new(),
            states: Vec::new(),
            most_states: most_states.unwrap_or(usual),
            player: best.map(|best| best.0),
            follower,
            numbers: HashMap::new(),
            rows_after_picks: HashMap::new(),
            unexplored: VecDeque::new(),
            ways_left: WAYS_FOR_A_STATE.saturating_mul(most_moments as u64),
            most_moments,
            longest_row: 1,
        }
    }

    pub fn find_start(&mut self) -> Result<(), TooMany> {
        if self.most_moments == 0 {
            return Err(TooMany);
        }
        let outcomes = self.follower.allowed(self.ways_left).start()?;
        self.start = self.add(outcomes);
        Ok(())
    }

    pub fn orders(&self) -> Orders {
        self.follower.orders()
    }

    pub fn is_whole(&self) -> bool {
        self.unexplored.is_empty()
    }

    /// Explores some of the states that have waited longest.
    pub fn grow(&mut self) -> Result<(), TooMany> {
        let taken: Vec<_> =
            self.unexplored.drain(..self.batch().min(self.unexplored.len())).collect();
        let moments = taken.iter().filter_map(|&at| self.states[at].moment.take()).collect();
        let player = self.player;
        let picked = self.in_parallel(moments, |follower, mut moment: Box<Moment>| {
            Ok((pick(follower, &mut moment, player)?, moment))
        })?;
        // They are kept in the order of finding, since a key differs with the width of `usize`.
        let (mut fresh, mut seen) = (Vec::new(), HashSet::new());
        for (_, _, outcomes) in picked.iter().flat_map(|picked| &picked.0) {
            self.longest_row = self.longest_row.max(outcomes.len());
            for (&key, (moment, _)) in outcomes {
                if !self.rows_after_picks.contains_key(&key) && seen.insert(key) {
                    fresh.push((key, moment.clone()));
                }
            }
        }
        let mut fresh = fresh.into_iter().peekable();
        while fresh.peek().is_some() {
            let follow =
                |follower: &mut Follower, (key, moment)| Ok((key, follower.follow(moment)?));
            for (key, outcomes) in
                self.in_parallel(fresh.by_ref().take(self.batch()).collect(), follow)?
            {
                let row = self.add(outcomes);
                self.rows_after_picks.insert(key, row);
            }
            if self.states.len() > self.most_states {
                return Err(TooMany);
            }
        }
        for (at, (options, moment)) in taken.into_iter().zip(picked) {
            self.states[at].moment = (options.len() > 1).then_some(moment);
            let pick = |(action, as_written, outcomes)| {
                Ok(Pick { action, as_written, row: self.row_through(&outcomes)? })
            };
            self.states[at].options = options.into_iter().map(pick).collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    /// How many moments can be followed at once without holding too many others.
    fn batch(&self) -> usize {
        (self.most_moments / self.longest_row).clamp(1, MOST_AT_ONCE)
    }

    /// Does `work` on each item, and counts the ways that it played.
    fn in_parallel<T: Send, R: Send>(
        &mut self,
        items: Vec<T>,
        work: impl Fn(&mut Follower, T) -> Result<R, TooMany> + Sync,
    ) -> Result<Vec<R>, TooMany> {
        let before = self.ways_left;
        let items: Vec<_> =
            items.into_iter().map(|item| (self.follower.allowed(before), item)).collect();
        let done = items.into_par_iter().map(|(mut follower, item)| {
            Ok((work(&mut follower, item)?, before - follower.ways_left()))
        });
        let (results, ways): (Vec<R>, Vec<u64>) = done.collect::<Result<_, _>>()?;
        self.ways_left = before.checked_sub(ways.iter().sum()).ok_or(TooMany)?;
        Ok(results)
    }

    fn row_through(&mut self, after_picks: &Outcomes) -> Result<Vec<(u32, f64)>, TooMany> {
        let mut row = Vec::new();
        for (key, (_, chance)) in after_picks {
            row.extend(self.rows_after_picks[key].iter().map(|&(to, share)| (to, chance * share)));
        }
        self.ways_left =
            self.ways_left.checked_sub(row.len() as u64 / SUMS_FOR_A_WAY).ok_or(TooMany)?;
        row.sort_by_key(|to| to.0);
        let mut row: Vec<(u32, f64)> = row
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|to| to.1).sum()))
            .collect();
        // Rounding must not make chance out of nothing, since a slow game would multiply it.
        row.sort_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((likeliest, others)) = row.split_last_mut() {
            likeliest.1 = 1.0 - others.iter().map(|to| to.1).sum::<f64>();
        }
        Ok(row)
    }

    fn add(&mut self, outcomes: Outcomes) -> Vec<(u32, f64)> {
        self.longest_row = self.longest_row.max(outcomes.len());
        let number = |(key, (moment, chance))| {
            let fresh = self.states.len() as u32;
            let number = *self.numbers.entry(key).or_insert(fresh);
            if number == fresh {
                self.add_state(moment);
            }
            (number, chance)
        };
        outcomes.into_iter().map(number).collect()
    }

    fn add_state(&mut self, mut moment: Moment) {
        let (is_over, period) = (moment.is_over(), *moment.period());
        // A game that never ends is past every period, and has no length.
        let value = |(at, measure): (usize, &sconce_scenario::Measure)| {
            let is_endless = self.loses_period[at] && !is_over;
            *moment.period() = if is_endless { u32::MAX } else { period };
            if is_endless && measure.kind != Type::Flag {
                f64::NAN
            } else {
                moment.measure(measure)
            }
        };
        let measures = self.scenario.measures.iter().enumerate().map(value).collect();
        *moment.period() = period;
        self.unexplored.extend((!is_over).then_some(self.states.len()));
        let is_needed = !is_over || moment.failure().is_some() || self.loses_period.contains(&true);
        self.states.push(State {
            measures,
            is_over,
            is_cut_short: moment.is_cut_short(),
            options: Vec::new(),
            moment: is_needed.then(|| moment.into()),
        });
    }

    pub fn as_written(&self) -> Strategy {
        vec![None; self.states.len()]
    }

    pub fn chain(&self, strategy: &Strategy) -> Chain<'_> {
        Chain::new(
            self.states.iter().zip(strategy).map(|(state, &option)| state.row(option)).collect(),
        )
    }

    /// The chance of starting in each state.
    pub fn starting_chances(&self) -> Vec<f64> {
        let mut chances = vec![0.0; self.states.len()];
        self.start.iter().for_each(|&(state, chance)| chances[state as usize] += chance);
        chances
    }
}

/// Each option of a state: its action, its chance under the policy, and the game once it is carried out.
fn pick(
    follower: &mut Follower,
    moment: &mut Moment,
    player: Option<PlayerId>,
) -> Result<Vec<(Option<Action>, f64, Outcomes)>, TooMany> {
    let choices = player.map_or(Ok(Vec::new()), |player| follower.choices(moment, player))?;
    if choices.is_empty() {
        return Ok(vec![(None, 1.0, follower.after_picks(moment, None)?)]);
    }
    choices
        .iter()
        .map(|choice| {
            Ok((choice.action, choice.as_written, follower.after_picks(moment, Some(choice))?))
        })
        .collect()
}
