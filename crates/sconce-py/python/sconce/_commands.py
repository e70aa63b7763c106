"""One function for each command."""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from sconce._arguments import Keys, Path, Sweep, command_line, fighter, settings, sweep
from sconce._native import Answer
from sconce._result import Result

if TYPE_CHECKING:
    from distributed import Client


def _ask(arguments: list[str]) -> Result:
    answer = Answer(arguments)
    if remarks := answer.remarks().strip():
        warnings.warn(remarks, stacklevel=3)
    return Result(answer)


def run(
    file: Path,
    *,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    trial: int | None = None,
    summary: bool = False,
    events: Path | None = None,
    save: Path | None = None,
    resume: Path | None = None,
    threads: int | None = None,
) -> Result:
    """Play a scenario once. A run that fails gives a warning, and `to_dict()["ok"]` is false."""
    return _ask(
        command_line(
            "run",
            file,
            seed=seed,
            set=settings(set),
            trial=trial,
            summary=summary,
            events=events,
            save=save,
            resume=resume,
            threads=threads,
        )
    )


def duel(
    *,
    attacker: Keys | None = None,
    defender: Keys | None = None,
    rules: Path | None = None,
    set: Mapping[str, object] | None = None,
    vary: Sweep | None = None,
    trials: int | None = None,
    target_error: float | None = None,
    engine: Literal["kernel", "ecs"] | None = None,
    weights: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Work out the odds of one Attack, fought to the death. With `trials`, sample it too."""
    return _ask(
        command_line(
            "duel",
            None,
            attacker=fighter(attacker),
            defender=fighter(defender),
            rules=rules,
            set=settings(set),
            vary=sweep(vary),
            trials=trials,
            target_error=target_error,
            engine=engine,
            weights=weights,
            seed=seed,
            threads=threads,
            quiet=quiet,
        )
    )


def sim(
    file: Path,
    *,
    trials: int | None = None,
    target_error: float | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    vary: Sweep | None = None,
    over_time: bool = False,
    threads: int | None = None,
    quiet: bool = False,
    client: "Client | None" = None,
) -> Result:
    """Play a scenario many times (10,000, unless told) and estimate its measures.

    With a Dask `client` its workers play the trials, on `threads` threads a task (1, unless told).
    The result is the same.
    """
    arguments = command_line(
        "sim",
        file,
        trials=trials,
        target_error=target_error,
        seed=seed,
        set=settings(set),
        vary=sweep(vary),
        over_time=over_time,
        threads=threads,
        quiet=quiet,
    )
    if client is None:
        return _ask(arguments)
    from sconce._cluster import distribute

    return Result(distribute(client, arguments, int(threads or 1), quiet))


def builds(
    file: Path | None = None,
    *,
    level: int,
    rules: Path | None = None,
    start: Keys | None = None,
    player: str | None = None,
    measure: str | None = None,
    lowest: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Rank every mix of `level` Abilities: in exact duels, or by a `measure` of a scenario."""
    return _ask(
        command_line(
            "builds",
            file,
            level=level,
            rules=rules,
            start=fighter(start),
            player=player,
            measure=measure,
            lowest=lowest,
            trials=trials,
            seed=seed,
            set=settings(set),
            threads=threads,
            quiet=quiet,
        )
    )
