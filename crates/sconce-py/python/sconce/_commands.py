"""One function for each command."""

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from sconce._native import Answer
from sconce._request import File, Keys, Path, Sweep, Targets, request
from sconce._result import Result

if TYPE_CHECKING:
    from distributed import Client


def _ask(job: str, arguments: Mapping[str, object]) -> Result:
    """Every argument of a function is a field of its request, but for those of the front."""
    fields = dict(arguments)
    threads, quiet = fields.pop("threads"), bool(fields.pop("quiet", False))
    answer = Answer(job, request(fields), None if threads is None else str(threads), quiet)
    return _result(answer, stacklevel=4)


def _result(answer: Answer, stacklevel: int) -> Result:
    if remarks := answer.remarks():
        warnings.warn(remarks, stacklevel=stacklevel)
    return Result(answer)


def run(
    file: File,
    *,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    trial: int | None = None,
    as_: str | None = None,
    summary: bool = False,
    events: Path | None = None,
    save: Path | None = None,
    resume: Path | None = None,
    threads: int | None = None,
) -> Result:
    """Play a scenario once. A run that fails gives a warning, and `to_dict()["ok"]` is false."""
    fields = dict(locals())
    fields["as"] = fields.pop("as_")
    return _ask("run", fields)


def duel(
    *,
    attacker: Keys | None = None,
    defender: Keys | None = None,
    rules: File | None = None,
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
    return _ask("duel", locals())


def sim(
    file: File,
    *,
    trials: int | None = None,
    target_error: float | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    vary: Sweep | None = None,
    over_time: bool = False,
    explain: bool = False,
    each: Path | None = None,
    threads: int | None = None,
    quiet: bool = False,
    client: "Client | None" = None,
) -> Result:
    """Play a scenario many times (10,000, unless told) and estimate its measures.

    With a Dask `client` its workers play the trials, on `threads` threads a task (1, unless told).
    The result is the same.
    """
    fields = dict(locals())
    del fields["client"]
    if client is None:
        return _ask("sim", fields)
    from sconce._cluster import distribute

    del fields["threads"], fields["quiet"]
    return _result(distribute(client, request(fields), int(threads or 1), quiet), stacklevel=3)


def builds(
    file: File | None = None,
    *,
    level: int,
    rules: File | None = None,
    start: Keys | None = None,
    player: str | None = None,
    measure: str | None = None,
    alone: bool = False,
    lowest: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Rank every mix of `level` Abilities: in exact duels, or by a `measure` of a scenario."""
    return _ask("builds", locals())


def tune(
    file: File | None = None,
    *,
    vary: Sweep,
    target: Targets | None = None,
    maximize: str | None = None,
    minimize: str | None = None,
    trials: int | None = None,
    attacker: Keys | None = None,
    defender: Keys | None = None,
    rules: File | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Find the smallest amendment that meets each `target`: in the exact duel, or in a scenario.

    If there is none, `to_dict()["found"]` is false.
    """
    return _ask("tune", locals())


def compare(
    *files: File | Sequence[File],
    trials: int | None = None,
    target_error: float | None = None,
    over_time: bool = False,
    explain: bool = False,
    each: Path | None = None,
    exploit: bool = False,
    audit: bool = False,
    player: str | None = None,
    maximize: str | None = None,
    minimize: str | None = None,
    budget: int | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Play the rules as they are now and as each proposal would make them, on the same luck.

    The files may be given one by one, or as a list.
    """
    fields = dict(locals())
    if len(files) == 1 and isinstance(files[0], list | tuple):
        fields["files"] = files[0]
    return _ask("compare", fields)


def solve(
    file: Path,
    *,
    distributions: bool = False,
    best: str | Sequence[str] | None = None,
    free: bool = False,
    tolerance: float | None = None,
    maximize: str | None = None,
    minimize: str | None = None,
    max_states: int | None = None,
    set: Mapping[str, object] | None = None,
    vary: Sweep | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Give the exact value of every measure of a small game, with the `best` play of one or two."""
    return _ask("solve", locals())


def audit(
    file: File,
    *,
    budget: int | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Let players who search play about `budget` games, and report what is wrong with the rules."""
    return _ask("audit", locals())


def exploit(
    file: File,
    *,
    player: str,
    maximize: str | None = None,
    minimize: str | None = None,
    budget: int | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Result:
    """Search for a better policy for one `player` or group, while the others keep theirs."""
    return _ask("exploit", locals())
