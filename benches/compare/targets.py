"""What Sconce is held to. Each target is a ratio of two figures from runs that go back to back."""

import statistics
from dataclasses import dataclass, replace
from pathlib import Path

from . import runs
from .runs import Figure, Heat, Results, Run, play

MILLION = 1_000_000
CROWD = runs.crowd(MILLION)
ARRAYS = runs.yardstick("arrays", MILLION)
BEVY = runs.yardstick("bevy", MILLION)
KERNEL = runs.kernel(100 * MILLION)
SCALAR_DUEL = runs.yardstick_duel(10 * MILLION)
SIM = Run(runs.stopwatch("sim", runs.scenario("fight"), 2 * MILLION), "duel", 2 * MILLION)
SOLVER = Run(runs.stopwatch("solve", 1_000), "duel")
SEASONS = 20_000
SEASON = replace(runs.sim("season", SEASONS), game="season", size=SEASONS)
# The yardstick times a player-period, and a season has 16 players.
SEASON_BY_HAND = Figure(runs.by_hand("season", 2 * SEASONS), scale=16 * runs.PERIODS)
AMENDED = replace(runs.sim("amended", SEASONS), game="amended", size=SEASONS)
AMENDED_BY_HAND = Figure(runs.by_hand("amended", SEASONS), scale=16 * runs.PERIODS)
RICHER = ("skirmish", "levels", "factions")


@dataclass(frozen=True)
class Target:
    work: str
    figure: Figure
    # Another figure, or a constant.
    against: Figure | float
    must: float | None = None
    aim: float | None = None
    unit: str = "×"
    more_is_better: bool = False
    # Two more figures, of whose ratio this one is a percentage.
    share_of: tuple[Figure, Figure] | None = None

    def heat(self) -> Heat:
        sides = (self.figure, self.against, *(self.share_of or ()))
        return tuple(dict.fromkeys(side.run for side in sides if isinstance(side, Figure)))

    def at_avx2(self) -> "Target":
        def limited(figure: Figure) -> Figure:
            return replace(figure, run=replace(figure.run, vectors="avx2"))

        against = limited(self.against) if isinstance(self.against, Figure) else self.against
        work = f"{self.work}, at AVX2"
        return replace(self, work=work, figure=limited(self.figure), against=against)

    def ratios(self, results: Results) -> list[float]:
        """The ratio in each round."""
        figures = results.of_heat(self.heat(), self.figure)
        if not isinstance(self.against, Figure):
            return [figure / self.against for figure in figures]
        divisors = results.of_heat(self.heat(), self.against)
        if self.share_of:
            rounds = zip(*(results.of_heat(self.heat(), it) for it in self.share_of), strict=True)
            wholes = [above / below for above, below in rounds]
            divisors = [it * whole / 100 for it, whole in zip(divisors, wholes, strict=True)]
        return [figure / divisor for figure, divisor in zip(figures, divisors, strict=True)]

    def ratio(self, results: Results) -> float:
        return statistics.median(self.ratios(results))

    def reaches(self, results: Results, bound: float | None) -> bool:
        ratio = self.ratio(results)
        return bound is None or (ratio >= bound if self.more_is_better else ratio <= bound)


def slower(work: str, run: Run, than: Run, must: float, aim: float) -> Target:
    return Target(work, Figure(run), Figure(than), must, aim)


def faster(work: str, run: Run, than: Run, must: float | None, aim: float | None) -> Target:
    return Target(work, Figure(than), Figure(run), must, aim, "× as fast", more_is_better=True)


def at_both_levels(*targets: Target) -> list[Target]:
    """Each target with the machine's own vectors, and again at AVX2 if its own are wider."""
    if not runs.has_avx512():
        return list(targets)
    return [each for target in targets for each in (target, target.at_avx2())]


def spin(threads: int) -> Run:
    return Run(runs.stopwatch("spin", 500 * MILLION, "--threads", threads))


def of_play() -> list[Target]:
    small, large = runs.whole_command(MILLION), runs.whole_command(10 * MILLION)
    return [
        *at_both_levels(
            slower("The crowd, against `yardstick arrays`", CROWD, ARRAYS, 1.2, 0.7),
            slower("`lively.toml`, against `yardstick arrays`", play("lively"), ARRAYS, 2, 1.2),
        ),
        faster("The crowd, against `yardstick bevy`", CROWD, BEVY, 4, None),
        *(
            slower(f"`{name}.toml`, against `yardstick arrays`", play(name), ARRAYS, 3, 1.5)
            for name in RICHER
        ),
        slower(
            "`skirmish.toml` after 200 periods of movement, against its first periods",
            play("skirmish", after=200),
            play("skirmish"),
            1.3,
            1,
        ),
        slower("One room with `attack weakest`, against the crowd", play("one-room"), CROWD, 10, 2),
        faster("The crowd on two threads, against one", runs.crowd(MILLION, 2), CROWD, 1.6, 1.9),
        faster(
            "`skirmish.toml` on two threads, against one",
            play("skirmish", threads=2),
            play("skirmish"),
            1.6,
            1.9,
        ),
        faster("*The machine alone:* two threads, against one", spin(2), spin(1), None, None),
        Target(
            "`sconce run` with 10M players, against 1M",
            Figure(large, "seconds"),
            Figure(small, "seconds"),
            15,
            10,
        ),
        *at_both_levels(memory(4), memory(10)),
    ]


def memory(millions: int) -> Target:
    peak = Figure(runs.whole_command(millions * MILLION), "peak_bytes")
    work = f"Peak memory at {millions}M players, a player"
    return Target(work, peak, millions * MILLION, 254, 160, " bytes")


def of_studies() -> list[Target]:
    season, proposed = runs.scenario("season"), runs.scenario("season-proposed")
    tuning = ("rules.kill_points=11..14", "brawler_deaths=..0", SEASONS // 8)
    searches = {
        "builds FILE": runs.stopwatch("builds", season, "Brawlers", "brawler_deaths", SEASONS // 4),
        "tune FILE": runs.stopwatch("tune", season, *tuning),
        "compare": runs.stopwatch("compare", SEASONS // 2, season, proposed),
        "exploit": runs.stopwatch("exploit", season, "Brawlers", 2 * SEASONS),
        "sim --vary": runs.stopwatch("sim", season, 400, "--vary", "rules.kill_points=1..50"),
    }
    other = Figure(runs.sim("other-season", SEASONS))
    interpreted = replace(runs.sim("amended", SEASONS // 8), compiling="never")
    explained = Run(runs.stopwatch("sim", season, SEASONS, "--explain"))
    risk = replace(runs.sim("risk", MILLION), game="risk", size=MILLION)
    return at_both_levels(
        Target(
            "The amended season, against `yardstick amended`",
            Figure(AMENDED),
            AMENDED_BY_HAND,
            1.5,
            1,
        ),
        Target("The same, interpreted", Figure(interpreted), AMENDED_BY_HAND, 8.4, 4.2),
        Target("The season, against `yardstick season`", Figure(SEASON), SEASON_BY_HAND, 1.5, 1),
        Target("Another season, against `yardstick season`", other, SEASON_BY_HAND, 3.5, 1.5),
        *(
            slower(f"A trial of `{name}`, against one of `sim`", Run(command), SEASON, 1.3, 1)
            for name, command in searches.items()
        ),
        Target("`sim --explain`, against `sim`", Figure(explained), Figure(SEASON), 2),
        slower("Risk, against `yardstick risk`", risk, runs.by_hand("risk", 5 * MILLION), 5, 1.5),
        Target(
            "`sim` on two threads, as a share of what the machine alone gains",
            Figure(SEASON),
            Figure(runs.sim("season", 2 * SEASONS, threads=2)),
            90,
            98,
            "%",
            more_is_better=True,
            share_of=(Figure(spin(1)), Figure(spin(2))),
        ),
    )


def of_duels() -> list[Target]:
    return [
        slower("A trial of `sim fight.toml`, against `yardstick duel`", SIM, SCALAR_DUEL, 20, 5),
        *at_both_levels(
            faster("The duel kernel, against `yardstick duel`", KERNEL, SCALAR_DUEL, 8, 12)
        ),
        faster(
            "The duel kernel on two threads, against one",
            runs.kernel(100 * MILLION, 2),
            KERNEL,
            None,
            1.9,
        ),
        Target("The exact default duel", Figure(SOLVER), 1e6, 1, unit=" ms"),
    ]


def in_user_time(small: Run, large: Run) -> Target:
    """Leaves out the time that the system takes to supply fresh memory."""
    work = "… the whole process at 10M against 1M, in user time"
    return Target(work, Figure(large, "user_seconds"), Figure(small, "user_seconds"))


def of_starting(folder: Path) -> list[Target]:
    sources = {
        "group": (runs.start(MILLION), runs.start(10 * MILLION)),
        "roster": (runs.roster(folder, MILLION), runs.roster(folder, 10 * MILLION)),
    }
    targets = []
    for source, sizes in sources.items():
        small, large = (Figure(run, "start_ns") for run in sizes)
        targets += [
            Target(f"Starting a {source} of 1M", small, Figure(CROWD), 48, unit=" periods"),
            Target(f"Starting a {source} of 10M, a player against 1M", large, small, 1.5, 1),
            in_user_time(*sizes),
        ]
    saves = (runs.save(MILLION), runs.save(10 * MILLION))
    for work, key in {"Saving": "save_ns", "Opening a save of": "open_ns"}.items():
        small, large = (Figure(run, key) for run in saves)
        targets += [
            Target(f"{work} 1M players", small, Figure(CROWD), unit=" periods"),
            Target(f"{work} 10M, a player against 1M", large, small, 1.5, 1),
        ]
    return [*targets, in_user_time(*saves)]
