//! The grammar of games with turns, piles, arguments, questions and secrets (M1 to M11).

pub const GAME: &str = r#"script = '''
$statement
$statement
next 2
$statement
$statement
next until ended at most 4
$statement
'''
[rules]
$turns
$actions
[stats]
rank = { of = "talisman", max = 9, seen_by = "$seen" }
gold = { min = -50, max = 50, seen_by = "$seen" }
armour = { min = 0, max = 4 }
owes = { per = "player", min = 0, max = 9 }
mood = { per = ["calm", "wild"], min = 0, max = 9, quiet = true }
board = { of = "game", per = "1..6", holds = "player" }
pot = { of = "game", min = 0, max = 99 }
prized.holds = "copy"
[rooms.Square]
grid = [2, 2]
tags = ["bright"]
[statuses.Haste]
lasts = $lasts
traits = { moves = 1, armour = 1 }
[talismans]
Coin = { rank = 1, price = 1 }
Gem = { rank = 2, tags = ["bright"], each_copy = $flag, traits.armour = 1, on.period_end = ["gold += 1"] }
Spell = { rank = 3, consumed = $flag, requires = "this.rank < 6", steps = ["this.rank += 1", "$step"] }
[piles]
market = { of = "game", shuffled = $flag, seen_by = "$hidden", talismans = { Coin = 5, Gem = 3, Spell = 2 } }
deck = { seen_by = "$hidden", shuffled = true, talismans = { Coin = 3, Gem = 2, Spell = 1 } }
hand = { seen_by = "$seen", usable = true, talismans = ["Spell", "Coin"] }
heap = { of = "room" }
[formulas]
worth = "sum(c in hand of c.rank) + armour"
free = "those(i in 1..6 where board[i] == none)"
"twice(n)" = "2 * n"
[procedures]
"draw(cards)" = '''
repeat cards:
    done if count(deck) == 0
    transfer deck top talisman hand
'''
[ordinances.Claim]
anywhere = true
must = $flag
takes.cell = "free"
steps = '''
board[cell] = self
$block
win self if any(line in [[1, 2, 3], [4, 5, 6]] where count(i in line where board[i] == self) == 3)
'''
[ordinances.Hire]
tags = ["bright"]
anywhere = true
open_to = "$able"
uses = $uses
seen_by = "$seen"
takes = { card = "$cards", who = $whom }
requires = "$terms"
steps = '''
transfer market card hand
transfer hand card under deck
$block
'''
[ordinances.Trade]
anywhere = true
takes.cards = { from = "hand", count = $sizes, optional = $flag }
requires = "$trade"
steps = '''
for each c in cards by c.rank: transfer hand c market
$block
'''
[ordinances.Object]
anywhere = true
asked = true
open_to = "$able"
must = $flag
takes.n = "1..3"
steps = ["pot += n"]
[laws.Table]
at_start = ["pot = d6", "shuffle market"]
on.$moment = '''
$block
'''
on.$change = ["$reaction"]
each_period = ["$ending"]
would.take_damage = ["$guard"]
$parting
[policies]
first = ["$line", "$line", "$line", "$line"]
second = ["$line", "$line", "$line"]
[players]
Ann = { policy = "first", room = "Square[1]", macks = 3 }
Bo = { room = "Square[1]"$follows }
Mob = { count = $size, room = "Square"$follows }
"#;

pub const CHOICES: &[(&str, &str)] = &[
    ("flag", "true|false"),
    ("able", "the awake|the awake|the living|anyone"),
    ("parting", "||on.fight_end = ['opponent.gold += d4', 'disengage Bo now if pot > 3']"),
    ("size", "1|2|2|20"),
    ("seen", "all|all|owner"),
    ("hidden", "all|none"),
    ("lasts", "2|'1 + d2'"),
    ("uses", "1|2|'any'"),
    ("player", "Ann|Bo|Mob[1]"),
    ("actions", "|actions = []|actions = ['move', 'buy']"),
    (
        "turns",
        "|picks = 3|turns = 'one by one'\npicks = 1|turns = 'one by one'\npicks = 3\norder = 'drawn'\
        |turns = 'one by one'\npicks = 4\ninitiative = 'd4 + gold'",
    ),
    ("follows", "|, policy = 'second'|, policy = 'second'|, policy = 'random'|, policy = 'random'"),
    ("cards", "market|hand|those(c in market where c.rank > 1)"),
    ("whom", "'everyone'|{ from = 'those(p in here where p != self)', optional = true }"),
    ("terms", "true|card.rank <= 2|gold > -5 and who != self"),
    (
        "number",
        "1|worth|twice(armour)|count(free)|sum(owes)|mood[wild]|room.x + room.y|deck[1].rank|prized.rank|[3, 5][pot % 3]\
        |sum(r in exits of r.x)|exits[2].y|count(c in hand where c.tagged(bright))",
    ),
    (
        "rolled",
        "$number|$number|d6|(armour)d4|4d6kh3|2d20kl1|(armour)d3kl2|5d6kh2|2d4!|3d4!kh2|faces(3d6)[2]|Bo.roll(1, 6)|count(f in faces(4d6) where f > 4)",
    ),
    (
        "test",
        "gold > 0|pot % 2 == 0|self in board|count(hand) > 2|owns(Haste) > 0|$number > 2|chance(1/3)|room.tagged(bright)",
    ),
    (
        "step",
        "gold += $rolled|gold -= $rolled|pot += 1 if $test|draw(2)|Bo.draw(1)|shuffle deck|owes[Ann] += 1|mood[wild] = $rolled\
        |transfer hand random talisman room.heap|transfer room.heap every talisman hand|transfer deck 2 bottom talisman self\
        |give self Gem with rank = 4|take self Gem|give deck Spell|prized = hand[1]|take hand top talisman|give self Haste\
        |give Bo Haste for 3|remaining(Haste) -= 1|asker.gold += 1|ask Bo Object|ask Ann Object|end turn|say '{gold} and {pot}'|base_armour += 1\
        |board[d6] = none|health -= 2|damage self 2|health = 0 if pot > 5|asleep = true",
    ),
    (
        "block",
        "$step|$step\n$step|if $test:\n    $step\nelse if $test: $step\nelse: $step\
        |for each p in here by p.gold:\n    p.gold += $rolled\n    break if $test\
        |let left = d3\nwhile left > 0:\n    left -= 1\n    $step|repeat $number % 3: $step\
        |for each c in hand where c.rank < 3: c.rank += 1",
    ),
    ("trade", "sum(c in cards of c.rank) != 3|count(cards) < 2 or cards[1].rank >= cards[2].rank"),
    ("sizes", "2|[0, 1]|[1, 2]|[1, 4]"),
    ("moment", "turn_start|turn_end|period_start|period_end|start"),
    ("change", "gain|lose|change.gold"),
    (
        "reaction",
        "pot += 1|points += 1 if doer == self|points += 2 if cause == Hire|points += 3 if cause.tagged(bright)",
    ),
    ("guard", "amount += 0|redirect Ann 1|redirect Bo d3 if pot > 2"),
    ("ending", "pot += 1|win those(p in everyone where p.gold > 20)|end game if pot > 30"),
    (
        "line",
        "perform Claim|perform Claim with cell = best by -cell|perform Hire|perform Hire with card = Gem if chance(1/2)\
        |perform Hire with card = random where card.rank > 1, who = best by who.armour|perform Trade if count(hand) > 2\
        |perform Trade with cards = best by cards.rank / 2 where cards != Gem|perform Trade with cards = [Coin, Coin]\
        |use Spell|use random|use best by thing.price|perform Object with n = 2|move random if pot > 4|attack weakest|buy Coin",
    ),
    (
        "statement",
        "next|next turn|$player perform Claim with cell = 2|$player perform Hire with card = Coin, who = Ann|$player use Spell\
        |$player attack $player|do give $player Haste|do shuffle market|amend rules.picks=2|amend piles.spare={}",
    ),
];
