"""The programs that are timed, and how: in turns, each in a fresh process."""

import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

BENCHES = Path(__file__).resolve().parent.parent
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", BENCHES.parent / "target")).resolve() / "release"

PERIODS = 40
TO_A_ROOM = 16
# What every program must find before its time counts.
CROWD_RATES = {"exchanges": 0.631, "deaths": 0.121}
ATTACKER_WINS = 0.58146
CONQUESTS = 0.56759
# The mean Level of each group of the season, and then its mean deaths.
SEASON_MEANS = (3.92, 3, 3, 5.03, 4.18, 0.05, 0.32, 0.20)
AMENDED_MEANS = (3.79, 3, 3, 5.02, 3.55, 0.07, 0.56, 0.25)


@dataclass(frozen=True)
class Run:
    """A program that prints its figures as JSON."""

    command: tuple[str, ...]
    game: Literal["crowd", "duel", "risk", "season", "amended", "other"] = "other"
    # Player-periods or trials, or 0 for an exact answer.
    size: int = 0
    # The widest vectors that Sconce may use, if not the machine's.
    vectors: str = ""
    # When Sconce compiles its rules, if not as it sees fit.
    compiling: str = ""

    def environment(self) -> dict[str, str]:
        return {"SCONCE_VECTORS": self.vectors, "SCONCE_COMPILE": self.compiling}

    def __str__(self) -> str:
        settings = [f"{name}={value}" for name, value in self.environment().items() if value]
        return " ".join(settings + [Path(word).name for word in self.command])


Heat = tuple[Run, ...]


@dataclass(frozen=True)
class Figure:
    """One of the numbers that a run gives."""

    run: Run
    key: str = "ns"
    # What to multiply it by, to bring it to the unit of the figure that it is set against.
    scale: float = 1


class Results:
    """Every round of some heats. A heat is runs that go back to back, to be compared."""

    def __init__(self, heats: Iterable[Heat], rounds: int) -> None:
        self.heats: dict[Heat, list[dict[Run, dict[str, Any]]]] = {heat: [] for heat in heats}
        # Taking turns spreads a slow spell of the machine over all the programs.
        for number in range(1, rounds + 1):
            for heat, results in self.heats.items():
                print(f"round {number} of {rounds}:", *heat, sep="\n  ", file=sys.stderr)
                # Neither side always goes first.
                results.append({run: measure(run) for run in heat[:: (-1) ** number]})

    def all(self, figure: Figure) -> list[Any]:
        heats = (rounds for heat, rounds in self.heats.items() if figure.run in heat)
        return [result[figure.run][figure.key] for rounds in heats for result in rounds]

    def of_heat(self, heat: Heat, figure: Figure) -> list[float]:
        return [result[figure.run][figure.key] * figure.scale for result in self.heats[heat]]

    def median(self, figure: Figure) -> float:
        return float(statistics.median(self.all(figure)))


def processor() -> str:
    info = Path("/proc/cpuinfo")
    return info.read_text() if info.exists() else ""


def has_avx512() -> bool:
    """Whether Sconce can use AVX-512, which takes that of Ice Lake, Zen 4 or later."""
    return "avx512_vbmi2" in processor()


def build() -> None:
    packages = ["-p", "sconce", "-p", "sconce-benches"]
    subprocess.run(["cargo", "build", "--release", *packages], cwd=BENCHES, check=True)


def measure(run: Run) -> dict[str, Any]:
    """The figures that a run prints, and the seconds and peak bytes of its whole process."""
    start = time.perf_counter()
    environment = os.environ | run.environment()
    with subprocess.Popen(run.command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout is not None
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"`{run}` failed")
    figures: dict[str, Any] = json.loads(printed)
    check(run, figures)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return figures | {"seconds": seconds, "user_seconds": usage.ru_utime, "peak_bytes": peak_bytes}


def check(run: Run, figures: dict[str, Any]) -> None:
    """Stops unless a run has played the same game as the others, within its noise."""
    noise = 2 / math.sqrt(run.size) if run.size else 0
    found = []
    if run.game == "crowd":
        counts = figures.get("totals", figures)
        found = [(key, counts[key] / run.size, rate, 1e-3) for key, rate in CROWD_RATES.items()]
    elif run.game in ("duel", "risk"):
        chance = figures["wins"] / run.size if "wins" in figures else figures["chance"]
        found = [("wins", chance, ATTACKER_WINS if run.game == "duel" else CONQUESTS, 1e-5)]
    elif run.game in ("season", "amended"):
        means = figures.get("means") or figures["levels"] + figures["deaths"]
        known = SEASON_MEANS if run.game == "season" else AMENDED_MEANS
        found = [("a mean", *pair, 0.05) for pair in zip(means, known, strict=False)]
    for key, rate, expected, rounding in found:
        if abs(rate - expected) > rounding + noise:
            sys.exit(f"`{run}` plays another game: its rate of {key} is {rate}, not {expected}")


def words(*parts: object) -> tuple[str, ...]:
    return tuple(map(str, parts))


def scenario(name: str) -> Path:
    shipped = BENCHES.parent / "scenarios" / "examples"
    return (shipped if name in ("risk", "pig", "poker") else BENCHES / "scenarios") / f"{name}.toml"


def resized(players: int) -> tuple[str, ...]:
    """The flags that make the crowd this large."""
    rooms = math.ceil(players / TO_A_ROOM)
    return ("--set", f"players.Crowd.count={players}", "--set", f"rooms.Cell.count={rooms}")


def stopwatch(*arguments: object) -> tuple[str, ...]:
    return words(BUILT / "stopwatch", *arguments)


def crowd(players: int, threads: int = 1) -> Run:
    flags = (*resized(players), "--threads", threads)
    return Run(stopwatch("play", scenario("crowd"), PERIODS, *flags), "crowd", players * PERIODS)


def start(players: int) -> Run:
    return Run(stopwatch("play", scenario("crowd"), 1, *resized(players)))


def whole_command(players: int) -> Run:
    flags = ("--summary", "--json", "--threads", 1, *resized(players))
    return Run(
        words(BUILT / "sconce", "run", scenario("crowd"), *flags), "crowd", players * PERIODS
    )


def play(name: str, after: int = 0, threads: int = 1) -> Run:
    return Run(stopwatch("play", scenario(name), PERIODS, "--after", after, "--threads", threads))


def save(players: int) -> Run:
    return Run(stopwatch("save", scenario("crowd"), *resized(players)))


def kernel(trials: int, threads: int = 1) -> Run:
    return Run(stopwatch("duel", trials, "--threads", threads), "duel", trials)


def yardstick(program: str, players: int) -> Run:
    return Run(words(BUILT / "yardstick", program, players, PERIODS), "crowd", players * PERIODS)


def yardstick_duel(trials: int) -> Run:
    return Run(words(BUILT / "yardstick", "duel", trials), "duel", trials)


def sim(name: str, trials: int, threads: int = 1) -> Run:
    return Run(stopwatch("sim", scenario(name), trials, "--threads", threads))


def by_hand(game: Literal["risk", "season", "amended"], trials: int) -> Run:
    return Run(words(BUILT / "yardstick", game, trials), game, trials)


def peer(name: str, *arguments: object) -> tuple[str, ...]:
    return words(sys.executable, BENCHES / "peers" / f"{name}.py", *arguments)


def roster(folder: Path, players: int) -> Run:
    """Writes a crowd as a roster of unlike players, and starts it."""
    rooms = players // TO_A_ROOM
    with (folder / f"roster-{players}.csv").open("w") as table:
        table.write("name,room,strength,health\n")
        table.writelines(
            f"Player{row},Cell[{1 + row % rooms}],{4 + row % 5},{10 + row % 21}\n"
            for row in range(players)
        )
    file = folder / f"roster-{players}.toml"
    file.write_text(
        f"roster = 'roster-{players}.csv'\n"
        f"rooms.Cell.count = {rooms}\n"
        "defaults.policy = 'brawler'\n"
        "policies.brawler = ['attack random']\n"
    )
    return Run(stopwatch("play", file, 1))
