"""The results as Markdown."""

import os
import platform
import re
import statistics
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from .runs import Figure, Results, Run, has_avx512, processor
from .targets import Target


def number(value: float) -> str:
    """Three digits, which is already more than a timing holds."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 1000 else f"{rounded:g}"


def spread(values: Sequence[float]) -> str:
    return f"{number(min(values))} to {number(max(values))}"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heading, rule, *rows])


def targets(results: Results, held_to: Iterable[Target]) -> str:
    def bound(target: Target, limit: float | None) -> str:
        if limit is None:
            return ""
        verdict = "met" if target.reaches(results, limit) else "**missed**"
        return f"{'≥' if target.more_is_better else '≤'} {limit:g}: {verdict}"

    def row(it: Target) -> list[str]:
        measured = [number(it.ratio(results)) + it.unit, spread(it.ratios(results))]
        return [it.work, *measured, bound(it, it.must), bound(it, it.aim)]

    return table(["Work", "Median", "Range", "Must reach", "Aim"], map(row, held_to))


def times(results: Results, work: str, programs: dict[str, Run]) -> str:
    """Each program's time, with its range and its ratio to the first's."""
    heat = tuple(programs.values())
    first = statistics.median(results.of_heat(heat, Figure(heat[0])))

    def row(name: str, run: Run) -> list[str]:
        rounds = results.of_heat(heat, Figure(run))
        median = statistics.median(rounds)
        return [name, number(median), spread(rounds), f"{number(median / first)}×"]

    rows = (row(name, run) for name, run in programs.items())
    return table([work, "ns", "Range", "Against the first"], rows)


def seconds(results: Results, commands: dict[str, Run]) -> str:
    rows = (
        [name, number(results.median(Figure(run, "seconds")))] for name, run in commands.items()
    )
    return table(["Command", "Seconds"], rows)


def phases(results: Results, scenarios: dict[str, Run]) -> str:
    rounds = [results.all(Figure(run, "phases")) for run in scenarios.values()]
    # The scenario with the most phases gives their order.
    names = dict.fromkeys(
        name for spent in sorted((each[0] for each in rounds), key=len)[::-1] for name in spent
    )

    def cell(name: str, each: list[dict[str, float]]) -> str:
        return f"{statistics.median(spent[name] for spent in each):.1f}" if name in each[0] else ""

    rows = [[name, *(cell(name, each) for each in rounds)] for name in names]
    totals = ["all", *(f"{results.median(Figure(run)):.1f}" for run in scenarios.values())]
    return table(["ns a player-period", *scenarios], [*rows, totals])


def machine(rounds: int) -> str:
    model = re.search(r"model name\s*: (.*)", processor())
    vectors = ", with AVX-512" if has_avx512() else ", with vectors no wider than AVX2"
    rust = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    method = f"Medians of {rounds} rounds" if rounds > 1 else "One round"
    return (
        f"{method} on {os.cpu_count()} logical cores of "
        f"{model[1] if model else platform.machine()}{vectors}: {platform.system()}, "
        f"Rust {rust}, Python {platform.python_version()}."
    )


def fill(pages: Sequence[Path], sections: dict[str, str]) -> None:
    """Puts each section between `<!-- NAME -->` and `<!-- end -->`, in the page that has those."""
    for name, section in sections.items():
        mark = f"<!-- {name} -->"
        page = next((it for it in pages if mark in it.read_text(encoding="utf-8")), None)
        if page is None:
            raise SystemExit(f"no page has a place for the section `{name}`")
        before, _, rest = page.read_text(encoding="utf-8").partition(mark)
        _, end, after = rest.partition("<!-- end -->")
        page.write_text(f"{before}{mark}\n{section}\n{end}{after}", encoding="utf-8")
