"""Runs Sconce and its peers side by side, and prints each ratio beside its target."""

import argparse
import importlib.util
import sys
import tempfile
from pathlib import Path

from . import browser, games, jobs, runs, stepping, tables, targets
from .runs import PERIODS, Figure, Results, Run
from .targets import MILLION

DOCS = runs.BENCHES.parent / "docs"
PARTS = ("studies", "play", "duels", "starting", "games", "python", "browser", "peers", "jobs")
PACKAGES = ("icepool", "matplotlib", "mesa", "numba", "numpy")
STEPPING = ("mesa", "pettingzoo", "sconce")
GAMES = ("icepool", "pettingzoo", "pyminion", "pyspiel", "sconce", "stormpy")
NEEDS = {"peers": PACKAGES, "python": STEPPING, "games": GAMES}
# The yardstick plays whole rooms only.
SIZES = (1_008, 10_000, 100_000, MILLION, 10 * MILLION)


def mesa(players: int) -> Run:
    return Run(runs.peer("crowd_mesa", players, PERIODS), "crowd", players * PERIODS)


def sampler(name: str) -> Run:
    return Run(runs.peer(name, 5 * MILLION), "duel", 5 * MILLION)


PEERS = {
    "A player-period of the crowd": {
        "Sconce": targets.CROWD,
        "`yardstick arrays`": targets.ARRAYS,
        "`yardstick bevy`": targets.BEVY,
        "Mesa, at 100,000 players": mesa(100_000),
    },
    "A sampled duel": {
        "Sconce, the kernel": targets.KERNEL,
        "Sconce, `sim` in the world": targets.SIM,
        "`yardstick duel`": targets.SCALAR_DUEL,
        "NumPy": sampler("duel_numpy"),
        "Numba": sampler("duel_numba"),
    },
    "The exact odds of a duel": {
        "Sconce": targets.SOLVER,
        "icepool": Run(runs.peer("odds_icepool"), "duel"),
    },
}
CURVES = {
    "Sconce, two threads": {size: runs.crowd(size, 2) for size in SIZES},
    "Sconce": {size: runs.crowd(size) for size in SIZES},
    "yardstick arrays": {size: runs.yardstick("arrays", size) for size in SIZES},
    "yardstick bevy": {size: runs.yardstick("bevy", size) for size in SIZES[:4]},
    "Mesa": {size: mesa(size) for size in SIZES[:3]},
}
PROFILED = {"crowd": targets.CROWD} | {
    name: runs.play(name) for name in (*targets.RICHER, "one-room")
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benches.compare", description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="how often each program runs (5)")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run these parts")
    parser.add_argument("--write", action="store_true", help="put their tables in the docs")
    parsed = parser.parse_args()
    if parsed.rounds < 1:
        parser.error("--rounds must be at least 1")
    for part in NEEDS.keys() & parsed.only:
        if missing := [name for name in NEEDS[part] if importlib.util.find_spec(name) is None]:
            parser.error(
                f"`{part}` needs {', '.join(missing)}: run `pip install -r "
                "benches/requirements.txt`, or leave it out with `--only studies play duels`"
            )
    return parsed


def check_threads(results: Results) -> None:
    pairs = [
        (targets.CROWD, runs.crowd(MILLION, 2)),
        (runs.play("skirmish"), runs.play("skirmish", threads=2)),
    ]
    for pair in pairs:
        if len({state for run in pair for state in results.all(Figure(run, "state_hash"))}) > 1:
            sys.exit(f"`{pair[0]}` ends in another state on two threads")


def main() -> None:
    options = arguments()
    runs.build()
    with tempfile.TemporaryDirectory() as folder:
        makers = {
            "studies": targets.of_studies,
            "play": targets.of_play,
            "duels": targets.of_duels,
            "starting": lambda: targets.of_starting(Path(folder)),
            "games": games.against_peers,
            "python": stepping.against_mesa,
            "browser": browser.of_the_site,
        }
        parts = {name: make() for name, make in makers.items() if name in options.only}
        held_to = [target for part in parts.values() for target in part]
        wanted = [target.heat() for target in held_to]
        if "peers" in options.only:
            wanted += [tuple(group.values()) for group in PEERS.values()]
            wanted += [
                tuple(curve[size] for curve in CURVES.values() if size in curve) for size in SIZES
            ]
        if "jobs" in options.only:
            wanted += [(run,) for run in jobs.JOBS.values()]
        results = Results(wanted, options.rounds)

    sections = {"machine": tables.machine(options.rounds)}
    sections |= {name: tables.targets(results, part) for name, part in parts.items()}
    if "play" in options.only:
        check_threads(results)
        sections["phases"] = tables.phases(results, PROFILED)
    if "peers" in options.only:
        sections["peers"] = "\n\n".join(tables.times(results, *group) for group in PEERS.items())
    if "jobs" in options.only:
        sections["jobs"] = tables.seconds(results, jobs.JOBS)
    print("\n\n".join(sections.values()))
    if options.write:
        tables.fill([DOCS / "performance.md", runs.BENCHES / "README.md"], sections)
    if options.write and "peers" in options.only:
        from . import chart

        chart.draw(results, CURVES, runs.BENCHES / "scaling.svg")
    if not all(target.reaches(results, target.must) for target in held_to):
        sys.exit("a figure that must be reached was missed")


main()
