//! Random Houses, and random statements to play in them. Both are text, as a user would write it.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sconce_rules::luck::Seed;
use sconce_scenario::{Scenario, Statement};
use sconce_world::Game;

/// In a template, `$name` stands for any one of that name's choices, which are templates too.
const GRAMMAR: &[(&str, &str)] = &[
    ("flag", "true|false"),
    ("small", "0|1|2|3|5|10"),
    ("signed", "-20|-6|-3|-1|1|2|4|15"),
    ("halves", "$signed|-0.5|2.5"),
    ("trait", "-3|-1|1|2|4"),
    ("player", "Ann|Ann|Bo|Bo|Cy|Di|Mob[1]|Mob[2]|Gang[1]"),
    ("room", "Hall|Hall|Attic|Vault|Cell[1]|Cell[2]"),
    ("rooms", "$room|Cell"),
    ("ability", "Savage|Resiliance|Regeneration|Diplomacy|Negotiation|Knack"),
    ("attribute", "strength|skill|acuity"),
    ("gauge", "health|calm|alertness|points|macks"),
    ("proposal", "Reform|Repeal|Reset"),
    ("permit", "'move'|'talismans'|'ordinances'|'attack'"),
    (
        "traits",
        "{}|{ $attribute = $trait }|{ max_health = $signed, health_gain = $trait }\
        |{ roll_bonus = $trait, damage_dealt = $trait }|{ damage_taken = $trait, vote_power = 0.3 }\
        |{ spend_discount = $trait }|{ permits = ['attack', 'move'] }|{ permits = [$permit] }",
    ),
    (
        "effects",
        "{ health = $halves }|{ $gauge = $signed }|{ move = '$room' }|{ move = '$room' }\
        |{ health = $halves, alertness = $signed, move = '$room' }",
    ),
    ("climate", "||each_period = { $gauge = $trait }|each_period = $effects"),
    ("check", "||check = { attribute = '$attribute', at_least = 9 }"),
    ("terms", "cost = $small\nin_combat = $flag\n$check"),
    (
        "rules",
        "dice = $dice\nopening_bonus = $trait\nlow_divisor = $dice\nlow_penalty = $small\n\
        full_bonus = $small\nreattack = $flag\nstand_down_lasts = '$lasts'\nlevel_cost = $small\n\
        death = '$death'\n$respawn\nrest_heal = $small\nsleep_gain = $small\nwake_at = $small\n\
        moves_per_period = $dice\npoints_income = $small\nmacks_income = $small\nkill_points = $small",
    ),
    ("dice", "1|2|3|3|3|5"),
    ("lasts", "period|combat"),
    ("death", "permanent|respawn|respawn"),
    ("respawn", "|respawn_health = 0.5|respawn_room = '$room'"),
    (
        "keys",
        "strength = $strength\nmax_health = $maximum\n$meter\npoints = $small\nmacks = $macks\n\
        abilities = [$abilities]\ntalismans = [$talismans]",
    ),
    ("strength", "1|4|6|6|6|9|40"),
    ("maximum", "12|30|30|200"),
    ("meter", "||health = 'max'|health = 'max'|calm = 1|alertness = 0|alertness = 2"),
    ("macks", "0|7|50|50"),
    ("abilities", "|'$ability'|'Knack', '$ability', '$ability'"),
    ("talismans", "|'Salts'|'Dart', 'Dart', 'Charm'|'Salts', 'Dart'"),
    ("follows", "|policy = 'first'|policy = 'second'"),
    ("aim", "random|random|weakest|strongest|opponent|$player|$player.opponent"),
    (
        "business",
        "level-up|create $ability|spend $small|buy Dart|buy Salts|buy Charm\
        |vote $proposal for|vote $proposal against",
    ),
    (
        "test",
        "health < 10|not in_combat|period > 3|opponent.health < health|opponent.macks > 20\
        |$player.alive|$player.macks > macks|mean(Mob.health) > 9|owns(Dart) > 0 or level > 1\
        |passed($proposal)|room == $room|activity == none",
    ),
    ("condition", "|| if $test"),
    ("aimed", "attack $aim|attack $aim|use Dart on $aim|perform Shove on $aim|wake $aim"),
    (
        "line",
        "$aimed$condition|$aimed$condition|$aimed if target.health > 8|$business$condition\
        |$business$condition|move random$condition|move $room$condition|stand-down$condition\
        |use Salts$condition|perform Hold$condition|stop if $test|sleep if $test|wait if $test",
    ),
    ("policy", "['$line', '$line', '$line', '$line', '$line', '$line']"),
    (
        "house",
        "[rules]\n$rules\n\
        [rooms.Hall]\nexits = ['Attic', '$rooms']\ntraits = $traits\n\
        [rooms.Attic]\nexits = ['Hall']\ntraits = $traits\n$climate\n\
        [rooms.Vault]\n$climate\n\
        [rooms.Cell]\ncount = $cells\nexits = ['$room']\n$climate\n\
        [abilities.Knack]\ntraits = $traits\n\
        [talismans.Salts]\nprice = $small\nconsumed = $flag\nuser = $effects\n$terms\n\
        [talismans.Dart]\nprice = $small\nconsumed = $flag\ntarget = $effects\ntraits = $traits\n$terms\n\
        [talismans.Charm]\ntraits = $traits\n\
        [ordinances.Hold]\nroom = '$rooms'\nongoing = true\nopens = 'Vault'\n$terms\n\
        [ordinances.Shove]\nroom = '$rooms'\nongoing = $flag\ntarget = $effects\nuser = $effects\n$terms\n\
        [proposals.Reform]\nconflicts = ['Repeal']\n[proposals.Reform.rules]\n$rules\n\
        [proposals.Repeal.rules]\n$rules\n\
        [proposals.Reset]\nreset_levels = true\n\
        [policies]\nfirst = $policy\nsecond = $policy\n\
        [players.Ann]\n$keys\n[players.Bo]\n$keys\n\
        [players.Mob]\ncount = $crowd\nroom = '$rooms'\n$keys\n$follows\n\
        [players.Cy]\n$keys\n$follows\n[players.Di]\nroom = '$room'\n$keys\n$follows\n\
        [players.Gang]\ncount = $crowd\nroom = '$rooms'\n$keys\n$follows\n",
    ),
    ("cells", "2|3|7|400"),
    ("crowd", "2|3|9|30"),
    ("face", "1|1|2|3|6"),
    ("roll", "$player $face $face $face|$player $face $face $face|$player $face"),
    (
        "action",
        "attack $player|attack $player|attack $player|stand-down|stand-down|move $room|move $room\
        |use Salts|use Dart on $player|perform Hold|perform Hold|perform Shove on $player|stop\
        |sleep|wake $player|$business|$business|$business",
    ),
    (
        "edit",
        "set $player $gauge $small|set $player health 12|set $player $gauge $signed\
        |set $player $attribute $small|set $player level $small|set $player room $room\
        |set $player macks 1e15|adjust $player $gauge $signed|transfer $player $ability $player\
        |transfer $player Dart $player|transfer $player $ability none",
    ),
    ("time", "next|next|next|next 2|settle 3|dice $roll|dice $roll, $roll"),
    ("statement", "$player $action|$player $action|$player $action|$player $action|$edit|$time"),
];

pub struct Writer(Xoshiro256PlusPlus);

impl Writer {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound as u32) as usize
    }

    pub fn write(&mut self, template: &str) -> String {
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (name, rest) = piece
                .split_at(piece.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(piece.len()));
            let rule = GRAMMAR.iter().find(|rule| rule.0 == name).expect(name);
            let choices: Vec<&str> = rule.1.split('|').collect();
            let choice = choices[self.below(choices.len())];
            text += &(self.write(choice) + rest);
        }
        text
    }
}

pub struct Case {
    /// Its script is the random statements.
    pub scenario: Arc<Scenario>,
    pub seed: Seed,
    #[allow(dead_code, reason = "the tests of sessions, in `sconce`, draw more from it")]
    pub writer: Writer,
    pub text: String,
}

impl Case {
    pub fn game(&self, trial: u64) -> Game {
        Game::new(Arc::clone(&self.scenario), self.seed, trial)
    }

    pub fn script(&self) -> &[Statement] {
        &self.scenario.script
    }
}

/// A case that fails shows itself as a scenario file.
impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("With {:?}, in this scenario:\n{}", self.seed, self.text);
        }
    }
}

/// `count` games, each of `statements` drawn from `template`. One in eight has sealed dice.
pub fn cases(count: u64, statements: usize, template: &str) -> impl Iterator<Item = Case> {
    let times = std::env::var("SCONCE_CASES").map_or(1, |times| times.parse().unwrap());
    (0..count * times).map(move |number| {
        let mut writer = Writer(Xoshiro256PlusPlus::seed_from_u64(number));
        let script: String = (0..statements).map(|_| writer.write(template) + "\n").collect();
        let text = format!("script = '''\n{script}'''\n{}", writer.write("$house"));
        let scenario = crate::read(&text).1;
        let seed =
            if number % 8 == 7 { Seed::Sealed([number as u8; 32]) } else { Seed::Open(number) };
        Case { scenario, seed, writer, text }
    })
}
