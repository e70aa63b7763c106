//! The grammars from which random games are written.

/// In a template, `$name` stands for any one of that name's choices, which are templates too.
pub const GRAMMAR: &[(&str, &str)] = &[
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

/// What games with rules of their own add to the [`GRAMMAR`], or have in its place.
pub const LANGUAGE: &[(&str, &str)] = &[
    (
        "number",
        "1|2|rage|level|copies|health / 4|pot % 3|room.heat|count(p in here where p.alive)|opponent.rage",
    ),
    ("rolled", "$number|1d4|2d3 - 2|roll(rage, 3)|min($number, 1d6)"),
    (
        "ask",
        "rage > 1|in_combat|not in_combat|team == red|health < 10|owns(Hexed) > 0|room.heat < 3|period % 2 == 0\
        |rival == none|$far",
    ),
    (
        "far",
        "pot > 3|rival.alive|Ann.health > health|max(p in everyone of p.rage) > rage|in_force(Edict)|Attic.heat > 1",
    ),
    ("guard", "||| if $ask| if $ask| if 1d6 > 3"),
    ("thing", "Dart|Charm|Hexed|Hexed|Ward"),
    (
        "own",
        "rage += $rolled|rage -= 1|health -= $rolled|health += $rolled|points += $number|macks -= 1|calm -= $rolled\
        |alertness -= 3|give self $thing|take self $thing|base_strength += 1|team = blue|damage self 1|disengage self\
        |base_max_health -= 1|max_calm -= 2|asleep = true",
    ),
    (
        "near",
        "$own|$own|damage opponent $rolled|room.heat += 1|give opponent Hexed|transfer opponent random talisman self\
        |disengage opponent now|for each p in here where p != self: p.rage += 1d2|opponent.asleep = false",
    ),
    (
        "wide",
        "$near|$near|pot += $number|room = $room|rival = random(p in everyone where p != self)|damage rival 1|level += 1\
        |transfer self every talisman room|transfer room Dart self|give self $ability|enact Edict|repeal Edict\
        |for each p in Mob: p.health += 1|rival.room = room|rival = best(p in here by p.health)",
    ),
    ("steps", "['$step$guard']|['$step$guard', '$step$guard']|['done if $ask', '$step']"),
    (
        "trigger",
        "start|attack|attacked|stand_down|move|use|perform|level_up|buy|deal_damage|die|kill|enter|respawn|fall_asleep\
        |awaken|lose|period_end|period_end|change.level|change.team|take_damage",
    ),
    (
        "replacement",
        "would.roll = ['amount += $rolled$guard']|would.take_damage = ['amount -= 1$guard', '$step$guard']\
        |would.take_damage = ['redirect $helper$guard']|would.deal_damage = ['cancel if $ask', 'amount += 1d2']\
        |would.die = ['done if rage < 1', 'rage -= 2', 'health = 1', 'cancel']|would.gain_health = ['amount = amount / 2']\
        |would.lose_health = ['$step', 'cancel if $ask']|would.gain.points = ['amount += 1']",
    ),
    ("helper", "opponent|dealer|dealer"),
    (
        "standing",
        "traits.strength = '$number'|traits.damage_taken = '-$number'|traits.health_gain = '$number'\
        |forbid.attack = 'target.team == team'|forbid.move = 'destination.heat > 4'|forbid.use = '$ask'|traits.roll_bonus = 1",
    ),
    (
        "host",
        "|on.$trigger = $steps|on.$trigger = $steps|$replacement|$standing|on.$trigger = $steps\n$replacement\n$standing",
    ),
    (
        "usage",
        "||cooldown = 1|uses = 'copies'|requires = '$ask'|check = { attribute = 'skill', at_least = 8 }\nfailure = $steps",
    ),
    (
        "formula",
        "||||roll = 'roll(2, strength) + rage'|damage = 'lead / 2 + 1d2'|order = 'listed'|order = 'listed'",
    ),
    (
        "ending",
        "|||each_period = ['end game if pot > 20 or period > 9']|each_period = ['pot -= 1d2']",
    ),
    (
        "reaching",
        "reach = 'room'|reach = 'room'\nwhom = 'living'|reach = 'room'\nwhom = 'dead'|reach = '$distance'",
    ),
    ("distance", "room"),
    ("talismans", "|'Wand'|'Dart', 'Wand', 'Wand', 'Charm'|'Salts', 'Wand'"),
    (
        "aimed",
        "attack $aim|attack $aim|use Dart on $aim|perform Shove on $aim|wake $aim|use Wand on $aim with (rage + 1)\
        |attack weakest where target.team != team|attack best by target.rage|use Wand on random with (1)",
    ),
    ("extra", "use Wand on $player with $dice|$action|$action|$action"),
    (
        "change",
        "do give $player Hexed|do $player.rage += 1d3|do pot += 1|set $player rage $small|amend rules.dice=$dice\
        |amend laws.Edict.in_force=$flag|amend talismans.Charm.traits.max_health=$signed\
        |amend abilities.Extra={traits={strength=1}}|amend stats.luck={start=2}",
    ),
    (
        "statement",
        "$player $extra|$player $extra|$edit|$change|next|next|next 2|next until pot > 5 at most 3",
    ),
    (
        "additions",
        "[stats]\nrage = { min = 0, max = 5 }\nteam.choices = ['red', 'blue']\nrival.holds = 'player'\n\
        heat = { of = 'room', min = 0, max = 9 }\npot = { of = 'game', min = 0, max = 99 }\n\
        [statuses.Hexed]\nlasts = $dice\nstacks = 2\non.expire = $steps\n[statuses.Ward]\n$host\n\
        [talismans.Wand]\nin_combat = $flag\namount = [1, 3]\nsteps = ['damage target amount', '$step$guard']\n$reaching\n$usage\n$host\n\
        [rooms.Loft]\nexits = ['Hall']\n$host\n[laws.Custom]\n$host\n[laws.Habit]\n$host\n[laws.Edict]\nin_force = false\n$host\n\
        [laws.Clock]\n$ending\n[proposals.Decree]\nenacts = ['Edict']\nsteps = ['for each p in everyone: give p Ward']\n",
    ),
    ("room", "Hall|Hall|Attic|Loft|Cell[1]|Cell[2]"),
    ("proposal", "Reform|Decree|Decree|Reset"),
];

/// Rules that keep to the player, to the room, or to nothing. The engine plays each kind another way.
pub const REACHES: [&[(&str, &str)]; 3] = [
    &[
        ("step", "$own"),
        ("far", "rage < 2"),
        ("number", "1|2|rage|level|copies|health / 4"),
        ("helper", "dealer"),
    ],
    &[("step", "$near"), ("far", "rage < 2")],
    &[("step", "$wide"), ("distance", "adjacent|house"), ("helper", "rival|opponent|Ann")],
];

/// Laws that keep to the game's own numbers, which the engine plays for all trials at once.
pub const SUMS: &[(&str, &str)] = &[
    ("leaf", "0|1|2.5|a|b|b|kept|period|1d6|2d4|1d2"),
    (
        "sum",
        "$leaf|$leaf|$leaf|$leaf|$leaf|($sum $sign $leaf)|($leaf $sign $sum)|min($sum, $leaf)|floor($sum)|if($test, $sum, $leaf)",
    ),
    ("sign", "+|-|*|/|%"),
    (
        "test",
        "$sum > $leaf|$sum == $leaf|$sum <= $leaf|$leaf < $leaf|$leaf != $leaf|$leaf >= $leaf|not ($test)|($test and $test)|($test or $test)",
    ),
    ("guard", "| if $test"),
    (
        "step",
        "a += $sum$guard|a = $sum$guard|b -= $sum$guard|b = $sum$guard|done if $test|end game if $test and 1d6 == 1",
    ),
    ("law", "each_period = ['let kept = $first', '$step', '$step', '$step']"),
    ("first", "a|1d3 if b > 1|a + 1d2"),
];

/// Crowds that fight all the time, under rules which are simple enough for the engine's own
/// exchanges, or only just too much for them.
pub const BRAWLS: &[(&str, &str)] = &[
    ("leaf", "0|1|2|3.5|6|rage|rage|debt|copies|health|kills"),
    ("sign", "<|<=|==|!=|>=|>"),
    (
        "test",
        "$leaf $sign $leaf|rage $sign 2|alive|calm_now|rage > 0 and health > 9|rage / debt > 1|1d2 == 1",
    ),
    ("guard", "|| if $test| if $test"),
    ("blow", "$guard| if amount $sign $leaf| if amount $sign 3.5| if exchange"),
    ("write", "=|+=|+=|-="),
    (
        "step",
        "rage $write 1|rage $write 2|debt $write 1|debt $write $leaf|rage $write $leaf * 2|health -= 1|points += 2.5\
        |give self Hexed|take self Hexed|calm_now = not calm_now|damage opponent 1|repeal Custom|let kept = rage",
    ),
    ("steps", "['$step$guard']|['$step$guard', '$step$guard']"),
    (
        "blows",
        "['$step$blow']|['$step$blow']|['$step$blow', '$step$blow']|['give self Hexed$blow', 'rage += 1']|['rage += 1$blow', 'rage -= 2$blow']",
    ),
    (
        "amount",
        "amount -= 1|amount += 0.5|amount $write $leaf|amount = amount / $leaf|amount = 0|cancel|rage += 1",
    ),
    ("amounts", "['$amount$blow']|['$amount$blow', '$amount$blow']"),
    ("trait", "strength|roll_bonus|damage_dealt|damage_taken"),
    (
        "dealing",
        "|on.deal_damage = $blows|on.deal_damage = ['give victim Hexed$blow']|would.deal_damage = $amounts",
    ),
    ("taking", "|on.take_damage = $blows|on.take_damage = $blows|would.take_damage = $amounts"),
    (
        "other",
        "||traits.$trait = '$leaf'|traits.$trait = 'rage'|on.die = $steps|on.kill = $steps|on.attacked = $steps\
        |on.period_end = $steps|on.change.debt = ['points += 1']|on.change.points = ['rage -= 1']\
        |on.die = ['give killer 2 Hexed$guard']|on.gain = ['debt += rage']|traits.max_health = -8",
    ),
    ("host", "$dealing\n$taking\n$other"),
    (
        "laws",
        "|stats = { rage = { min = 0, max = 3 }, debt = {}, calm_now.start = false }\n\
        [statuses.Hexed]\nlasts = 2\nstacks = 2\n$host\n[laws.Custom]\n$host\n[rooms.Pit]\nexits = ['Cell']\n$host\
        |stats = { rage = { min = 0, max = 3 }, debt = {}, calm_now.start = false }\n\
        [statuses.Hexed]\nlasts = 1\n$other\n[laws.Custom]\n$host\n[laws.Habit]\n$host\n[rooms.Pit]",
    ),
    ("aim", "random|random|weakest|strongest"),
    (
        "lines",
        "'attack $aim'|'attack $aim'|'attack $aim if health > 9', 'move random'|'sleep if health < 5', 'attack $aim'",
    ),
    ("size", "5|20|70|400"),
    ("dice", "2|3|3"),
    ("flag", "true|false|false"),
    ("strength", "6|6|6|20"),
];

/// Many small rooms without rules of the language, whose picks the engine plays in waves.
pub const CROWDS: &[(&str, &str)] = &[
    ("small", "0|0|1|2|-1"),
    ("halves", "0|0|0.5|2|-3"),
    ("strength", "1|4|6|6|6|7|16|20"),
    ("health", "health = 15|health = 4|health = 'max'|max_health = 900000, health = 'max'"),
    ("permits", "|||, permits = ['attack']|, permits = ['move']"),
    ("traits", "{ roll_bonus = $small, damage_dealt = $halves, damage_taken = $halves$permits }"),
    (
        "rules",
        "dice = $dice, low_divisor = $divisor, low_penalty = $bonus, full_bonus = $bonus, \
        opening_bonus = $bonus, reattack = $flag, kill_points = $bonus, death = '$death'",
    ),
    ("dice", "1|2|3|3|3|5|8"),
    ("divisor", "1|2|5|999983|1000000"),
    ("bonus", "0|1|1|3"),
    ("flag", "true|false|false|false"),
    ("death", "respawn|respawn|permanent"),
    ("aim", "random|random|weakest|strongest"),
    (
        "line",
        "||'move random if health < 9', |'sleep if health < 5', |'stand-down', \
        |'use Hook on weakest if health > 12', |'attack $aim where target.health < 9', ",
    ),
    ("lines", "$line$line'attack $aim'"),
    ("rite", "||'perform Chant if activity == none and health < 14', "),
    ("size", "400|700|1300"),
    ("rooms", "30|70|70|200"),
];
