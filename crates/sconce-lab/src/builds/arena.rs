//! Every build against every other, in exact duels.

use std::collections::HashMap;

use sconce_rules::combat::Fighter;
use sconce_rules::{Settings, ThingId};
use sconce_scenario::{Directory, Draft, Override, Problem, Problems};

use super::equilibrium::{Matrix, exploitability, optimal_mix};
use super::order;
use crate::Control;
use crate::build::Build;
use crate::cells::{check_every_cell, every_cell};
use crate::duel::{Caveat, Duel, held_things, solve};

/// Builds that differ in a fight. The duels go with its square.
const MOST_CLASSES: usize = 1_000;

#[derive(Clone, Debug)]
pub struct Arena {
    pub level: u32,
    pub names: Directory,
    pub builds: Vec<Build>,
    /// For each build, its place in `classes`.
    pub class_of: Vec<usize>,
    /// The best first.
    pub classes: Vec<Class>,
    /// The chance that one class beats another, each attacking half the time and a stalemate
    /// counting half.
    pub chances: Vec<Vec<f64>>,
    /// How far above an even chance the best answer to the equilibrium gets.
    pub exploitability: f64,
    /// Classes of which each beats the next, and the last the first. Every class that lies on any
    /// cycle is in one of these.
    pub cycles: Vec<Vec<usize>>,
    pub bans: Vec<Ban>,
    pub caveats: Vec<Caveat>,
}

/// Builds that fight alike.
#[derive(Clone, Debug)]
pub struct Class {
    pub builds: Vec<usize>,
    /// The mean chance against all builds.
    pub score: f64,
    /// The chance against its worst opponent.
    pub worst: f64,
    /// The best class that does at least as well against everyone, and better against someone.
    pub dominated_by: Option<usize>,
    /// Its share of the equilibrium.
    pub share: f64,
}

#[derive(Clone, Debug)]
pub struct Ban {
    pub ability: ThingId,
    /// The chance that a player loses if they alone may not take it, and both choose their best.
    pub loss: f64,
    /// Whether it has no trait that bears on a duel.
    pub is_idle: bool,
}

impl Arena {
    /// `draft` is a duel, whose defaults are the state in which everyone starts.
    pub fn new(draft: &Draft, level: u32, control: &Control) -> Result<Self, Problems> {
        let scenario = draft.check()?;
        let start = Duel::of(&scenario)?.fighters;
        if start[0] != start[1]
            || scenario.cohorts.iter().any(|side| scenario.abilities_held(&side.holdings) > 0)
        {
            let cause = "in `builds`, both fighters start alike and have only the Abilities of their builds";
            return Err(Problem::new(cause)
                .fix("describe both at once and without Abilities, like `--start health=max`")
                .into());
        }
        let fighter = |build: &Build| {
            let abilities = Override::parse(
                "--level",
                &format!("attacker.abilities={}", build.to_toml(&scenario.names)),
            )?;
            Ok(Duel::of(&draft.with(&[abilities])?.check()?)?.fighters[0])
        };
        let builds = Build::all(&scenario, level)?;
        let fighters: Vec<Fighter> =
            check_every_cell(builds.len(), control, |build| fighter(&builds[build]))?;
        let (members, chances) = rank(alike(&fighters)?, &fighters, scenario.settings, control)?;

        let (matrix, all) = (Matrix(&chances), (0..members.len()).collect::<Vec<_>>());
        let (mix, _) = optimal_mix(matrix, &all)?;
        let losses = every_cell(scenario.abilities().count(), control, |ability| {
            let ability = ThingId(ability as u32);
            let is_open = |&class: &usize| {
                members[class].iter().any(|&build| builds[build].copies(ability) == 0)
            };
            let (_, value) =
                optimal_mix(matrix, &all.iter().copied().filter(is_open).collect::<Vec<_>>())?;
            let loss = if 0.5 - value < order::CLOSE { 0.0 } else { 0.5 - value };
            Ok((loss, fighter(&Build(vec![(ability, 1)]))? == start[0]))
        })?;
        let ban = |(at, (loss, is_idle))| Ban { ability: ThingId(at), loss, is_idle };
        let bans = (0..).zip(losses).map(ban).collect();
        let mut class_of = vec![0; builds.len()];
        let classes = members.iter().enumerate().map(|(class, own)| {
            own.iter().for_each(|&build| class_of[build] = class);
            Class {
                builds: own.clone(),
                score: score(&chances[class], &members),
                worst: chances[class].iter().copied().fold(0.5, f64::min),
                dominated_by: order::dominator(&chances, class),
                share: mix[class],
            }
        });
        let mut in_play = held_things(&scenario);
        in_play.extend(scenario.abilities().map(|it| scenario.names.thing(it).into_owned()));
        Ok(Self {
            level,
            caveats: Caveat::all(draft, |thing| in_play.iter().any(|known| known == thing))?,
            classes: classes.collect(),
            exploitability: exploitability(matrix, &mix),
            cycles: order::cycles(&chances),
            names: scenario.names,
            builds,
            class_of,
            chances,
            bans,
        })
    }

    /// The chance that one build beats another.
    pub fn chance(&self, build: usize, against: usize) -> f64 {
        self.chances[self.class_of[build]][self.class_of[against]]
    }

    /// A build's share of the equilibrium. Those that fight alike share equally.
    pub fn share(&self, build: usize) -> f64 {
        let class = &self.classes[self.class_of[build]];
        class.share / class.builds.len() as f64
    }
}

/// The builds of each class.
type Members = Vec<Vec<usize>>;

fn alike(fighters: &[Fighter]) -> Result<Members, Problem> {
    let (mut members, mut known) = (Members::new(), HashMap::new());
    for (build, fighter) in fighters.iter().enumerate() {
        let class = *known.entry(fighter).or_insert(members.len());
        members.resize_with(members.len().max(class + 1), Vec::new);
        members[class].push(build);
    }
    if members.len() > MOST_CLASSES {
        return Err(Problem::past_limit("builds that differ in a fight", MOST_CLASSES)
            .fix("take a lower --level"));
    }
    Ok(members)
}

fn score(chances: &[f64], members: &Members) -> f64 {
    let against_all: f64 =
        chances.iter().zip(members).map(|(chance, builds)| chance * builds.len() as f64).sum();
    against_all / members.iter().map(Vec::len).sum::<usize>() as f64
}

/// Solves every duel, and returns the classes and their chances with the best first.
fn rank(
    members: Members,
    fighters: &[Fighter],
    settings: Settings,
    control: &Control,
) -> Result<(Members, Vec<Vec<f64>>), Problems> {
    let count = members.len();
    let attacking = every_cell(count * count, control, |pair| {
        let duel = Duel::between(
            [pair / count, pair % count].map(|class| fighters[members[class][0]]),
            settings,
        );
        let odds = solve(&duel).map_err(|problem| {
            problem.fix("start with less Health, or rank the builds in a season")
        })?;
        Ok(odds.attacker_wins + odds.stalemate / 2.0)
    })?;
    let chance = |own: usize, other: usize| {
        0.5 + (attacking[own * count + other] - attacking[other * count + own]) / 2.0
    };
    let row = |own: usize, others: &[usize]| {
        others.iter().map(|&other| chance(own, other)).collect::<Vec<_>>()
    };
    let mut order: Vec<usize> = (0..count).collect();
    let scores: Vec<f64> =
        order.iter().map(|&class| score(&row(class, &order), &members)).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    // Fighters may differ in ways that change no chance, as when any blow kills.
    let (mut distinct, mut merged) = (Vec::new(), Members::new());
    for &class in &order {
        let fares_alike = |&known: &usize| {
            order
                .iter()
                .all(|&other| (chance(class, other) - chance(known, other)).abs() < order::CLOSE)
        };
        match distinct.iter().position(fares_alike) {
            Some(known) => merged[known].extend(&members[class]),
            None => {
                distinct.push(class);
                merged.push(members[class].clone());
            }
        }
    }
    merged.iter_mut().for_each(|builds| builds.sort_unstable());
    Ok((merged, distinct.iter().map(|&class| row(class, &distinct)).collect()))
}
