//! What a user would write instead, on one thread: the fixed side of every speed ratio.
//!
//!     yardstick bevy|arrays PLAYERS PERIODS    the game in crowd.toml, in idiomatic bevy_ecs or on plain arrays
//!     yardstick duel TRIALS                    the default duel, with rand's StdRng
//!     yardstick season TRIALS                  the game in season.toml, on one array of players
//!     yardstick amended TRIALS                 the game in amended.toml, likewise
//!     yardstick risk TRIALS                    the example risk.toml, with rand's SmallRng
//!
//! It prints nanoseconds per player-period or per fight. Leave its logic as it is.

mod amended;
mod risk;
mod season;

use std::time::Instant;

use bevy_ecs::prelude::*;
use rand::prelude::*;
use rand::rngs::{SmallRng, StdRng};

const ROOM: usize = 16;
const START: i32 = 15;

fn roll(rng: &mut impl Rng, health: i32) -> i32 {
    let sides = 6 - i32::from(health * 5 < 30) + i32::from(health == 30);
    (0..3).map(|_| rng.random_range(1..=sides)).sum()
}

fn exchange(rng: &mut impl Rng, a: i32, b: i32, bonus: i32) -> (i32, i32) {
    let lead = roll(rng, a) + bonus - roll(rng, b);
    (a + lead.min(0), b - lead.max(0))
}

#[derive(Resource, Default, Clone, Copy)]
struct Totals {
    exchanges: u64,
    deaths: u64,
}

/// Who attacks whom in one room, in the order that it is carried out.
fn picks<P: Copy>(
    rng: &mut impl Rng,
    living: &[P],
    free: impl Fn(P) -> bool,
    out: &mut Vec<(P, P)>,
) {
    out.clear();
    for (i, &p) in living.iter().enumerate().filter(|&(_, &p)| living.len() > 1 && free(p)) {
        out.push((p, living[(i + rng.random_range(1..living.len())) % living.len()]));
    }
    out.shuffle(rng);
}

fn arrays(players: usize) -> impl FnMut() -> Totals {
    const FREE: usize = usize::MAX;
    let (mut health, mut link) = (vec![START; players], vec![FREE; players]);
    let (mut rng, mut totals) = (SmallRng::seed_from_u64(1), Totals::default());
    let (mut living, mut chosen) = (Vec::new(), Vec::new());
    move || {
        for (health, link) in health.chunks_mut(ROOM).zip(link.chunks_mut(ROOM)) {
            living.clear();
            living.extend((0..ROOM).filter(|&p| health[p] > 0));
            picks(&mut rng, &living, |p| link[p] == FREE, &mut chosen);
            for &(a, b) in &chosen {
                if link[a] != FREE || health[a] <= 0 || health[b] <= 0 {
                    continue;
                }
                if link[b] != FREE {
                    link[link[b]] = FREE;
                }
                (link[a], link[b]) = (b, a);
                (health[a], health[b]) = exchange(&mut rng, health[a], health[b], 2);
                totals.exchanges += 1;
                totals.deaths += u64::from(health[a].min(health[b]) <= 0);
            }
            for p in 0..ROOM {
                if health[p] <= 0 {
                    if link[p] != FREE {
                        link[link[p]] = FREE;
                    }
                    (health[p], link[p]) = (START, FREE);
                }
            }
            for a in 0..ROOM {
                let b = link[a];
                if b != FREE && a < b {
                    (health[a], health[b]) = exchange(&mut rng, health[a], health[b], 0);
                    totals.exchanges += 1;
                    totals.deaths += u64::from(health[a].min(health[b]) <= 0);
                }
            }
        }
        totals
    }
}

#[derive(Component)]
struct Health(i32);
#[derive(Component)]
#[component(storage = "SparseSet")]
struct InCombat(Entity);
#[derive(Resource)]
struct Dice(StdRng);
#[derive(Resource)]
struct Rooms(Vec<Vec<Entity>>);

fn fight(
    health: &mut Query<&mut Health>,
    dice: &mut Dice,
    totals: &mut Totals,
    pair: [Entity; 2],
    bonus: i32,
) {
    let [mut a, mut b] = health.get_many_mut(pair).unwrap();
    (a.0, b.0) = exchange(&mut dice.0, a.0, b.0, bonus);
    totals.exchanges += 1;
    totals.deaths += u64::from(a.0.min(b.0) <= 0);
}

fn attack(
    rooms: Res<Rooms>,
    links: Query<&InCombat>,
    mut health: Query<&mut Health>,
    mut dice: ResMut<Dice>,
    mut totals: ResMut<Totals>,
    mut commands: Commands,
) {
    let (mut living, mut chosen) = (Vec::new(), Vec::new());
    for room in &rooms.0 {
        let before: [Option<usize>; ROOM] = std::array::from_fn(|p| {
            links.get(room[p]).ok().and_then(|link| room.iter().position(|&e| e == link.0))
        });
        let mut link = before;
        living.clear();
        living.extend((0..ROOM).filter(|&p| health.get(room[p]).unwrap().0 > 0));
        picks(&mut dice.0, &living, |p| link[p].is_none(), &mut chosen);
        for &(a, b) in &chosen {
            if link[a].is_some() || [a, b].iter().any(|&p| health.get(room[p]).unwrap().0 <= 0) {
                continue;
            }
            if let Some(third) = link[b] {
                link[third] = None;
            }
            (link[a], link[b]) = (Some(b), Some(a));
            fight(&mut health, &mut dice, &mut totals, [room[a], room[b]], 2);
        }
        for p in (0..ROOM).filter(|&p| link[p] != before[p]) {
            match link[p] {
                Some(other) => commands.entity(room[p]).insert(InCombat(room[other])),
                None => commands.entity(room[p]).remove::<InCombat>(),
            };
        }
    }
}

fn respawn(mut players: Query<(Entity, &mut Health, Option<&InCombat>)>, mut commands: Commands) {
    for (player, mut health, link) in players.iter_mut().filter(|(_, health, _)| health.0 <= 0) {
        health.0 = START;
        if let Some(link) = link {
            commands.entity(player).remove::<InCombat>();
            commands.entity(link.0).remove::<InCombat>();
        }
    }
}

fn repeat(
    links: Query<(Entity, &InCombat)>,
    mut health: Query<&mut Health>,
    mut dice: ResMut<Dice>,
    mut totals: ResMut<Totals>,
) {
    for (player, link) in links.iter().filter(|(player, link)| *player < link.0) {
        fight(&mut health, &mut dice, &mut totals, [player, link.0], 0);
    }
}

fn bevy(players: usize) -> impl FnMut() -> Totals {
    let mut world = World::new();
    let all: Vec<Entity> = world.spawn_batch((0..players).map(|_| Health(START))).collect();
    world.insert_resource(Rooms(all.chunks(ROOM).map(<[Entity]>::to_vec).collect()));
    world.insert_resource(Dice(StdRng::seed_from_u64(1)));
    world.init_resource::<Totals>();
    let mut schedule = Schedule::default();
    schedule.add_systems((attack, respawn, repeat).chain());
    move || {
        schedule.run(&mut world);
        world.clear_trackers();
        *world.resource::<Totals>()
    }
}

fn crowd(mut period: impl FnMut() -> Totals, players: usize, periods: usize) {
    let start = Instant::now();
    let Totals { exchanges, deaths } =
        (0..periods).map(|_| period()).fold(Totals::default(), |_, last| last);
    let ns = start.elapsed().as_nanos() as f64 / (players * periods) as f64;
    println!(r#"{{"ns": {ns}, "exchanges": {exchanges}, "deaths": {deaths}}}"#);
}

fn duels(trials: usize) {
    let (mut rng, start) = (StdRng::seed_from_u64(1), Instant::now());
    let wins = (0..trials).filter(|_| {
        let (mut a, mut b) = exchange(&mut rng, START, START, 2);
        while a > 0 && b > 0 {
            (a, b) = exchange(&mut rng, a, b, 0);
        }
        a > 0
    });
    let wins = wins.count();
    println!(r#"{{"ns": {}, "wins": {wins}}}"#, start.elapsed().as_nanos() as f64 / trials as f64);
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let number = |i: usize| args[i].parse::<usize>().unwrap();
    match args[0].as_str() {
        "bevy" => crowd(bevy(number(1)), number(1), number(2)),
        "arrays" => crowd(arrays(number(1)), number(1), number(2)),
        "season" => season::seasons(number(1)),
        "amended" => amended::seasons(number(1)),
        "risk" => risk::battles(number(1)),
        _ => duels(number(1)),
    }
}
