//! Games in which rules that touch nobody else may lead to one that shows the order of a round.

pub const GAME: &str = r#"
script = "next 5"
rules = { death = "respawn", wake_at = 3, $settings }
stats = { trail.of = "game", rage = {}, boost = {}, fuel = {}, seen = {} }
rooms.Cell = { count = 2, each_period = { $effect } }
rooms.Yard.exits = ["Cell[1]"]
talismans.Lamp.price = 3
statuses.Hex.lasts = 2
policies.busy = ["level-up", "create Savage", "spend 2", "sleep if chance(0.1)", "attack random"]

[players.Mob]
count = 10
room = "Cell"
policy = "busy"
health = 9
points = 9
talismans = "Lamp"
statuses = "Hex"

[laws.First]
at_start = "for each p in everyone: p.seen = d1000"
on.$moment = ["done if fuel > 3 * period", "fuel += 1", "$step", "$step if d2 == 1"]

[laws.Last]
$last
"#;

pub const CHOICES: &[(&str, &str)] = &[
    (
        "settings",
        "kill_points = 3|rest_heal = 1|points_income = 4|macks_income = 1|respawn_room = 'Yard'",
    ),
    (
        "effect",
        "|health = -8|health = 2|calm = -3|alertness = -9|points = 6|macks = -1|move = 'Yard'",
    ),
    ("moment", "start|period_start|period_end|period_end|respawn|spend|level_up|take_damage|lose"),
    (
        "step",
        "health -= 6|health += 2|damage self 1|calm -= 4|alertness = 0|asleep = $flag|max_calm -= 7\
        |max_alertness -= 9|points += 4|macks += 1|room = Yard|give self Hex|take self Lamp|rage += 1\
        |rage += strength|rage += skill|rage += acuity|rage += vote_power|rage += boost|disengage self now",
    ),
    ("flag", "true|false"),
    (
        "last",
        "$hook = ['trail = (3 * trail + seen) % 1000003']|$hook = ['trail = (3 * trail + seen) % 1000003']\
        |traits.$trait = 'sum(p in everyone of p.points + p.macks + p.rage + floor(p.health)) % 3'",
    ),
    (
        "hook",
        "on.enter|on.gain|on.lose|on.fall_asleep|on.awaken|on.fight_end|on.die|on.kill|on.deal_damage\
        |on.change.level|on.change.$watched|on.change.$watched|would.gain.$watched|would.lose.$watched",
    ),
    ("watched", "calm|alertness|points|macks|rage"),
    (
        "trait",
        "strength|skill|acuity|roll_bonus|damage_dealt|damage_taken|health_gain|vote_power|spend_discount|boost",
    ),
];
