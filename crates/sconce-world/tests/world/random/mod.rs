//! Random Houses, and random statements to play in them. Both are text, as a user would write it.

mod chains;
mod grammars;
mod whole_games;

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sconce_rules::luck::Seed;
use sconce_scenario::{Scenario, Statement};
use sconce_world::Game;

use grammars::{BRAWLS, CROWDS, GRAMMAR, LANGUAGE, REACHES, SUMS};

pub struct Writer(Xoshiro256PlusPlus, Vec<(&'static str, &'static str)>);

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
            let rule = *self.1.iter().find(|rule| rule.0 == name).expect(name);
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
    numbers(count).map(move |number| {
        let mut writer = Writer(Xoshiro256PlusPlus::seed_from_u64(number), GRAMMAR.to_vec());
        let script: String = (0..statements).map(|_| writer.write(template) + "\n").collect();
        let text = format!("script = '''\n{script}'''\n{}", writer.write("$house"));
        case(number, writer, text)
    })
}

/// `count` games with random rules of their own, which are amended, joined and left on the way.
pub fn cases_with_rules(count: u64, statements: usize) -> impl Iterator<Item = Case> {
    numbers(count).map(move |number| {
        let grammar = [REACHES[number as usize % 3], LANGUAGE, GRAMMAR].concat();
        let mut writer = Writer(Xoshiro256PlusPlus::seed_from_u64(number), grammar);
        let mut script: Vec<_> = (0..statements).map(|_| writer.write("$statement")).collect();
        script[statements / 3] = writer.write("join Eve room=$room, policy=first, Wand=1");
        script[2 * statements / 3] = "leave Gang[2]".to_owned();
        let house = writer.write("$house$additions").replacen(
            "[rules]",
            &writer.write("[rules]\n$formula"),
            1,
        );
        case(number, writer, format!("script = '''\n{}\n'''\n{house}", script.join("\n")))
    })
}

pub fn cases_of_sums(count: u64) -> impl Iterator<Item = Case> {
    numbers(count).map(|number| {
        let mut writer = Writer(Xoshiro256PlusPlus::seed_from_u64(number), SUMS.to_vec());
        let text = writer.write(
            "script = \"next 2\\nnext until a == 3 at most 3\\nnext 2\"\nplayers.Ann = {}\n\
            stats = { a = { of = 'game', min = -9, max = 9 }, b.of = 'game' }\n[laws.One]\n$law\n[laws.Two]\n$law",
        );
        case(number, writer, text)
    })
}

pub fn cases_of_brawls(count: u64) -> impl Iterator<Item = Case> {
    numbers(count).map(|number| {
        let mut writer = Writer(Xoshiro256PlusPlus::seed_from_u64(number), BRAWLS.to_vec());
        let laws = writer.write("$laws");
        let room = if laws.is_empty() { "Cell[1]" } else { "Pit" };
        let text = writer.write(&format!(
            "script = \"next 3\\nnext 3\"\npolicies = {{ first = [$lines], second = [$lines] }}\n\
            rules = {{ death = 'respawn', kill_points = 1, dice = $dice, reattack = $flag }}\n\
            players.Mob = {{ count = $size, room = 'Cell', policy = 'first' }}\n\
            players.Gang = {{ count = 6, room = '{room}', policy = 'second', strength = $strength }}\n"
        ));
        case(number, writer, format!("{text}{laws}\n[rooms.Cell]\ncount = 4\n"))
    })
}

pub fn cases_of_crowds(count: u64) -> impl Iterator<Item = Case> {
    numbers(count).map(|number| {
        let mut writer = Writer(Xoshiro256PlusPlus::seed_from_u64(number), CROWDS.to_vec());
        let rite = writer.write("$rite");
        let chant = "ordinances.Chant = { room = 'Cell', ongoing = true }";
        let text = writer.write(&format!(
            "script = 'next 5'\nrules = {{ $rules }}\n{}\n\
            rooms.Cell = {{ count = $rooms }}\n\
            talismans.Sword.traits = $traits\ntalismans.Shield.traits = $traits\n\
            talismans.Hook.target = {{ health = -2, move = 'Cell[3]' }}\n\
            policies = {{ first = [$lines], second = [{rite}$lines] }}\n\
            players.Mob = {{ count = $size, room = 'Cell', policy = 'first', \
                strength = $strength, $health, talismans = ['Sword'] }}\n\
            players.Gang = {{ count = 150, room = 'Cell', policy = 'second', \
                strength = $strength, $health, talismans = ['Shield', 'Hook'] }}\n",
            if rite.is_empty() { "" } else { chant }
        ));
        case(number, writer, text)
    })
}

pub fn cases_of_whole_games(count: u64) -> impl Iterator<Item = Case> {
    numbers(count).map(|number| {
        let mut writer =
            Writer(Xoshiro256PlusPlus::seed_from_u64(number), whole_games::CHOICES.to_vec());
        let text = writer.write(whole_games::GAME);
        let text =
            if text.contains("one by one") { text } else { text.replace("next turn", "next") };
        case(number, writer, text)
    })
}

pub fn cases_of_chains(count: u64) -> impl Iterator<Item = Case> {
    numbers(count).map(|number| {
        let mut writer =
            Writer(Xoshiro256PlusPlus::seed_from_u64(number), chains::CHOICES.to_vec());
        let text = writer.write(chains::GAME);
        case(number, writer, text)
    })
}

fn numbers(count: u64) -> impl Iterator<Item = u64> {
    0..count * std::env::var("SCONCE_CASES").map_or(1, |times| times.parse().unwrap())
}

fn case(number: u64, writer: Writer, text: String) -> Case {
    let scenario = crate::read(&text).1;
    let seed = if number % 8 == 7 { Seed::Sealed([number as u8; 32]) } else { Seed::Open(number) };
    Case { scenario, seed, writer, text }
}
