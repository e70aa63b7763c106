"""Whole games, against programs that were written for them: playing, solving and searching."""

from dataclasses import replace

from . import runs
from .runs import Figure, Run
from .targets import AMENDED, SEASONS, Target, faster, slower


def sets(*keys: str) -> tuple[str, ...]:
    return tuple(word for key in keys for word in ("--set", key))


def open_spiel(*arguments: object) -> Run:
    return Run(runs.peer("games_openspiel", *arguments))


def playing() -> list[Target]:
    tossing = sets("policies.steady=['perform Throw if chance(1/2)', 'perform Stop']")
    games = [
        ("Pig", "pig", "pig", 200_000, tossing, 2, 5),
        ("Connect Four", "connect-four", "connect_four", 200_000, (), 2, 5),
        ("tic-tac-toe", "tic-tac-toe", "tic_tac_toe", 1_000_000, (), 1, 2),
    ]
    in_blocks = replace(runs.sim("amended-in-blocks", SEASONS), game="amended", size=SEASONS)
    return [
        *(
            faster(
                f"Random games of {name}, against OpenSpiel",
                Run(runs.stopwatch("sim", runs.scenario(ours), trials, *flags)),
                open_spiel("random", theirs, trials),
                must,
                aim,
            )
            for name, ours, theirs, trials, flags, must, aim in games
        ),
        faster(
            "Dominion, against pyminion",
            runs.sim("dominion", 100_000),
            Run(runs.peer("dominion_pyminion", 1_000)),
            100,
            300,
        ),
        slower("The amended season in blocks, against its lists", in_blocks, AMENDED, 1.1, 1),
    ]


def exact(name: str, *flags: object) -> Run:
    return Run(runs.stopwatch("exact", runs.scenario(name), *flags))


def solving() -> list[Target]:
    best_pig = exact("pig", "--best", "Ann,Bob")
    battles = {"battle": ("invaders", "garrison"), "risk": ("armies",)}
    return [
        *(
            faster(
                f"Solving `{name}.toml`, {armies} against {armies}, against icepool",
                exact(name, *sets(*(f"stats.{stat}.start={armies}" for stat in stats))),
                Run(runs.peer("risk_icepool", armies)),
                2,
                10,
            )
            for name, stats in battles.items()
            for armies in (10, 50)
        ),
        faster("Solving Pig, against Storm", exact("pig"), Run(runs.peer("pig_storm")), 2, 5),
        faster(
            "An equilibrium of Leduc, against OpenSpiel's CFR+",
            exact("poker", "--best", "Ann,Bob", "--tolerance", 0.001),
            Run(runs.peer("leduc_openspiel")),
            5,
            50,
        ),
        Target("Pig with both at their best", Figure(best_pig), 1e9, 10, 1, " s"),
        Target(
            "… its peak memory, a state",
            Figure(best_pig, "peak_bytes"),
            Figure(best_pig, "states"),
            300,
            100,
            " bytes",
        ),
    ]


def searching() -> list[Target]:
    match = Figure(Run(runs.peer("match_openspiel", 200)), "won")
    return [
        faster(
            "A simulation of Connect Four, against OpenSpiel's `MCTSBot`",
            Run(runs.stopwatch("search", runs.scenario("connect-four"), 16)),
            open_spiel("search", "connect_four", 16),
            2,
            5,
        ),
        faster(
            "A simulation of Leduc, against its `ISMCTSBot`",
            Run(runs.stopwatch("search", runs.scenario("poker"), 200)),
            open_spiel("search", "leduc_poker", 200),
            1,
            3,
        ),
        Target("Connect Four won from `MCTSBot`, at equal time", match, 1, 55, 70, "%", True),
    ]


def against_peers() -> list[Target]:
    return playing() + solving() + searching()
