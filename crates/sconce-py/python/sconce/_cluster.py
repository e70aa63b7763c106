"""Cuts a study into shards for Dask, and merges them in a tree.

Every task is a pure function, and the study itself is a task, so Dask can redo whatever a lost
worker held.
"""

import functools
import itertools
import math
from typing import Any

from distributed import Client, Future, as_completed
from tqdm.auto import tqdm

import sconce
from sconce import _native

#: Enough that the last shard leaves the other threads idle for little of the study.
SHARDS_A_THREAD = 24
#: A shard of some cells plays the first cell too, to pair with, so it takes at least this many.
FEWEST_CELLS = 64
BRANCHING = 8

Span = tuple[int, int]


def distribute(client: Client, arguments: list[str], threads: int, quiet: bool) -> _native.Answer:
    plan = _native.Plan(arguments)
    version = sconce.__version__
    _check_workers(client, version)
    study = client.submit(bytes, plan.study())
    with tqdm(total=0, unit="trial", unit_scale=True, delay=0.5, disable=quiet or None) as bar:
        while trials := plan.wanted():
            bar.total = (trials[1] - 1) * plan.cells()
            shards = SHARDS_A_THREAD * max(1, sum(client.nthreads().values()))
            runs, blocks = _cut(trials, plan.cells(), shards)
            grid = list(itertools.product(blocks, runs))
            parts = [
                client.submit(_play, version, study, run, cells, threads) for cells, run in grid
            ]
            columns = [parts[at : at + len(runs)] for at in range(0, len(parts), len(runs))]
            whole = _tree(client, version, [_tree(client, version, column) for column in columns])
            sizes = {
                part.key: _length(a) * _length(b) for part, (a, b) in zip(parts, grid, strict=True)
            }
            completed = as_completed(parts)
            # Dask keeps, and would redo, every shard that the client still holds.
            del parts, columns
            try:
                for part in completed:
                    if part.status == "error":
                        part.result()
                    bar.update(sizes[part.key])
                plan.add(whole.result())
            except BaseException:
                # A notebook keeps the traceback, and with it these futures, alive.
                client.cancel([whole, *completed.futures])
                raise
    return plan.answer()


def _length(span: Span) -> int:
    return span[1] - span[0]


def _spans(whole: Span, most: int) -> list[Span]:
    count = max(1, min(most, _length(whole)))
    return list(
        itertools.pairwise(whole[0] + _length(whole) * at // count for at in range(count + 1))
    )


def _cut(trials: Span, cells: int, shards: int) -> tuple[list[Span], list[Span]]:
    """Runs of trials and blocks of cells, which make about `shards` pairs."""
    blocks = _spans((0, cells), min(shards, cells // FEWEST_CELLS))
    return _spans(trials, math.ceil(shards / len(blocks))), blocks


def _tree(client: Client, version: str, parts: list["Future[Any]"]) -> "Future[Any]":
    while len(parts) > 1:
        groups = (parts[at : at + BRANCHING] for at in range(0, len(parts), BRANCHING))
        parts = [client.submit(_join, version, *group) for group in groups]
    return parts[0]


def _check_workers(client: Client, version: str) -> None:
    # A lambda travels whole, so a worker needs no Sconce to answer.
    found = client.run(lambda: __import__("sconce").__version__, on_error="return")
    for worker, theirs in found.items():
        _require(version, theirs if isinstance(theirs, str) else None, f"the worker at {worker}")


def _require(version: str, found: str | None, worker: str) -> None:
    if found != version:
        has = f"Sconce {found}" if found else "no Sconce"
        raise sconce.InputError(
            f"{worker} has {has}, and the client has {version}: install the same one on both"
        )


@functools.lru_cache(maxsize=2)
def _checked(study: bytes) -> _native.Study:
    return _native.Study(study)


def _play(version: str, study: bytes, trials: Span, cells: Span, threads: int) -> bytes:
    # A worker may have joined since the study began.
    _require(version, sconce.__version__, "a worker")
    return _checked(study).play(trials, cells, threads)


def _join(version: str, first: bytes, *rest: bytes) -> bytes:
    _require(version, sconce.__version__, "a worker")
    return _native.join(first, rest)
