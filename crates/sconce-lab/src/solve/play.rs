//! One side's play, as what they know and how often they do what.

use std::ops::Range;

use sconce_rules::PlayerId;
use sconce_world::Label;
use serde::{Deserialize, Serialize};

use super::chain::Course;
use super::facts::{Fact, facts};
use super::graph::{Graph, NO_CHOICE};
use super::search::Found;
use super::secrets::Unfolded;
use super::stakes::Stakes;
use super::stops::Stops;
use super::thresholds::Thresholds;

/// The name of the fact that lists the choices which a player knows to have been made.
pub const STORY: &str = "so far";

/// A search that goes by rounds leaves traces below this of the choices that it has given up.
const FAINT: f64 = 1e-6;

#[derive(Serialize, Deserialize)]
pub struct Play {
    pub player: String,
    /// What tells their decisions apart.
    pub facts: Vec<Fact>,
    /// Every decision that the play can meet, whatever the other side does. The likeliest come first.
    pub decisions: Vec<Decision>,
    picks: Vec<(u32, f64)>,
    pub thresholds: Option<Thresholds>,
}

#[derive(Serialize, Deserialize)]
pub struct Decision {
    /// Its place among the values of each fact.
    pub place: u32,
    picks: Range<u32>,
    /// How often it comes up in a game.
    pub visits: f64,
    /// The first player's goal or measure from there on. With secrets, one that never comes up may have none.
    pub value: f64,
}

/// A game that has been solved.
pub(super) struct Outcome<'a> {
    pub stops: &'a Stops,
    pub graph: &'a Graph,
    pub unfolded: Option<&'a Unfolded>,
    pub found: &'a Found,
    pub course: &'a Course,
    pub stakes: &'a Stakes,
    pub players: &'a [PlayerId],
    pub labels: &'a [Label],
}

impl Play {
    /// The labels of what is done at a decision, each with its chance, the likeliest first.
    pub fn picks(&self, decision: &Decision) -> &[(u32, f64)] {
        &self.picks[decision.picks.start as usize..decision.picks.end as usize]
    }

    pub(super) fn of(outcome: &Outcome, side: usize) -> Self {
        let &Outcome { stops, graph, unfolded, found, course, .. } = outcome;
        let (mut seen, mut usual, mut stories) = (Vec::new(), Vec::new(), Vec::new());
        let (mut decisions, mut picks, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        let is_met = outcome.can_be_met(side);
        for node in (0..graph.filled()).filter(|&it| graph.own_points(it, side).next().is_some()) {
            let first = graph.choices_of(graph.points_of(node)).start;
            if is_met[node] {
                sum_after_each_choice(outcome, (node, side), &mut sums);
            }
            for point in graph.own_points(node, side) {
                let sight = unfolded.map(|it| it.sights[point]);
                let made = graph
                    .choices_at(point)
                    .filter(|&it| found.mix[it] > 0.0)
                    .map(|it| (graph.labels[it], found.mix[it]));
                let (start, whole) = (picks.len(), made.clone().map(|it| it.1).sum::<f64>());
                picks.extend(made.map(|(label, share)| (label, share / whole)));
                picks[start..].sort_by(|a, b| b.1.total_cmp(&a.1));
                usual
                    .push((picks.get(start).filter(|it| it.1 > 0.99).map(|it| it.0), is_met[node]));
                let sum =
                    |at: usize| graph.choices_at(point).map(|it| sums[it - first][at]).sum::<f64>();
                let sums = is_met[node].then(|| [sum(0), sum(1)]);
                match sums.filter(|it| it[0] > 0.0 || (outcome.players.len() > 1 && whole > FAINT))
                {
                    Some([chance, worth]) => decisions.push(Decision {
                        place: seen.len() as u32,
                        picks: start as u32..picks.len() as u32,
                        visits: course.visits[node] * chance,
                        value: outcome.stakes.in_units(worth / chance),
                    }),
                    None => picks.truncate(start),
                }
                seen.push(sight.map_or(node as u32, |it| it.stop));
                stories.extend(sight.map(|it| it.story));
            }
        }
        decisions.sort_by(|a, b| b.visits.total_cmp(&a.visits));
        let mut facts = facts(stops, &seen, outcome.players[side]);
        let story = Fact::in_words(
            STORY.to_owned(),
            stories.into_iter().map(|story| outcome.tell(story, side)),
        );
        if story.differs() {
            facts.insert(facts.iter().take_while(|fact| !fact.words.is_empty()).count(), story);
        }
        let player = stops.chances.scenario.names.player(outcome.players[side]).into();
        Self { player, thresholds: Thresholds::of(&facts, &usual), facts, decisions, picks }
    }
}

/// For each choice of a side in a node: the chance that it is made, and its part of the node's worth.
fn sum_after_each_choice(
    &Outcome { graph, found, .. }: &Outcome,
    (node, side): (usize, usize),
    sums: &mut Vec<[f64; 2]>,
) {
    let choices = graph.choices_of(graph.points_of(node));
    sums.clear();
    sums.resize(choices.len(), [0.0; 2]);
    let add = |sums: &mut [[f64; 2]], choice: u32, more: [f64; 2]| {
        if choice != NO_CHOICE {
            sums[choice as usize - choices.start]
                .iter_mut()
                .zip(more)
                .for_each(|(sum, more)| *sum += more);
        }
    };
    for row in graph.rows_of(node) {
        let both = [graph.expected(row, |_| 1.0), graph.expected(row, |to| found.values[to])];
        add(sums, graph.rows[row].choices[side], both.map(|it| it * graph.weight(row, &found.mix)));
    }
    for point in graph.own_points(node, side).rev() {
        for choice in graph.choices_at(point) {
            let more = sums[choice - choices.start];
            add(sums, graph.points[point].after, more);
        }
    }
}

impl Outcome<'_> {
    /// For each node, whether the play of one side can lead to it.
    fn can_be_met(&self, side: usize) -> Vec<bool> {
        let (graph, mut is_met, mut waiting) = (self.graph, vec![false; self.graph.size], vec![0]);
        is_met[0] = true;
        while let Some(node) = waiting.pop() {
            let is_played =
                |&row: &usize| self.found.mix[graph.rows[row].choices[side] as usize] > 0.0;
            let next = graph.rows_of(node).filter(is_played).flat_map(|row| graph.edges(row));
            waiting.extend(
                next.map(|it| it.0).filter(|&to| !std::mem::replace(&mut is_met[to], true)),
            );
        }
        is_met
    }

    /// The last choices of a story, as one side knows them.
    fn tell(&self, story: u32, side: usize) -> String {
        const MOST_TOLD: usize = 12;
        let stories = self.unfolded.map_or(&[][..], |it| &it.stories);
        let all = std::iter::successors(Some(story), |&it| Some(stories[it as usize].after))
            .take_while(|&it| it > 0);
        let words = |told: &super::secrets::Told| {
            let Label { words, in_public } = &self.labels[told.label as usize];
            let words = if told.side == side { words } else { in_public };
            let name = self.stops.chances.scenario.names.player(self.players[told.side]);
            format!("{name} {}", words.strip_prefix("perform ").unwrap_or(words))
        };
        let is_a_deed = |told: &&super::secrets::Told| {
            !["wait", "pass", "no more business"]
                .contains(&&*self.labels[told.label as usize].words)
        };
        let mut told: Vec<_> = all
            .map(|it| &stories[it as usize])
            .filter(is_a_deed)
            .take(MOST_TOLD + 1)
            .map(words)
            .collect();
        told.iter_mut().skip(MOST_TOLD).for_each(|earliest| *earliest = "…".to_owned());
        told.reverse();
        if told.is_empty() { "nothing".to_owned() } else { told.join(", ") }
    }
}
