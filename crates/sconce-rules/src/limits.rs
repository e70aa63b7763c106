//! Every limit on input. Together they keep combat inside `i32` and money inside `i64`.

pub const SCENARIO_BYTES: u64 = 64 << 20;
pub const ROSTER_BYTES: u64 = 1 << 30;
pub const PLAYERS: i64 = 20_000_000;
pub const ROOMS: i64 = 5_000_000;
/// Copies of Abilities and Talismans, over all players.
pub const HELD: i64 = 100_000_000;
/// Types of Ability and Talisman together; Ordinances; proposals; policies.
pub const KINDS: usize = 1_000_000;
pub const ATTRIBUTE: i64 = 1_000;
pub const LEVEL: i64 = 1_000;
pub const TRAIT: i64 = 1_000;
/// One player's holdings, each copy counted at the size of its largest trait.
pub const TRAIT_LOAD: i64 = 10_000_000;
pub const DICE: i64 = 8;
pub const METER: i64 = 1_000_000;
/// Points, and macks.
pub const WEALTH: i64 = 1_000_000_000_000_000;
pub const MOVES: i64 = 1_000;
/// Of includes, and of an expression, where `a + b + c` is two deep.
pub const NESTING: usize = 64;
/// One row of a roster.
pub const ROW_BYTES: u64 = 1 << 20;
pub const CELLS: u64 = 1_000_000;
pub const PERIODS: u32 = 1_000_000_000;
pub const TRIALS: u64 = 1_000_000_000_000;
/// Stats of players, of rooms or of the game.
pub const STATS: usize = 1_000;
/// The values of stats, over all players or all rooms.
pub const STAT_VALUES: usize = 200_000_000;
/// The `N` of `with N`, and the periods of `lasts` and `cooldown`.
pub const AMOUNT: i64 = 1_000_000_000;
/// The dice of one roll in a rule, and their sides.
pub const RULE_DICE: i64 = 100;
pub const RULE_SIDES: i64 = 10_000_000;
/// Replacements that run inside one another (L7.2).
pub const REPLACEMENT_DEPTH: usize = 64;
pub const AMENDMENTS: usize = 10_000;

/// How many lists of steps one deed may run (L6.4).
pub fn lists_in_a_deed(players: usize) -> usize {
    1_000 + 10 * players
}

/// How many members of sets the rules may look at in one period or one statement.
pub fn members_in_a_period(players: usize) -> i64 {
    50_000_000 + 200 * players as i64
}

/// The rounds of `repeat` and `while` in one deed (M1).
pub const ROUNDS: i64 = 100_000;
/// How often a die that explodes is thrown again (M4).
pub const EXPLOSIONS: u32 = 100;
/// The picks of one turn, unless the setting `picks` says otherwise, and the most that it can say (M8).
pub const USUAL_PICKS: i64 = 1_000;
pub const PICKS: i64 = 1_000_000;
/// The arguments of one action, and the members of an argument that is a set (M7).
pub const ARGUMENTS: usize = 8;
pub const ARGUMENT_MEMBERS: i64 = 100;
/// Questions that are asked inside one another (M7.7).
pub const QUESTION_DEPTH: usize = 64;
pub const PILES: usize = 1_000;
/// Copies of Talismans in a game that tells them apart (M6), and the places in which they can be.
pub const COPIES: i64 = 4_000_000;
/// The values of one stat that has `per`, and those of all the stats of one owner (M5).
pub const VALUES_OF_ONE_OWNER: usize = 1_000_000;
/// What one copy of a host adds to a stat, or to `moves` (M5).
pub const STAT_TRAIT: i64 = 1_000_000;
