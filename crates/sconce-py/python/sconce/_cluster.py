"""Cuts a study into shards for Dask, and merges them in a tree.

Every task is a pure function, so Dask can redo whatever a lost worker held. A large study is
scattered instead of being a task, and is sent again if it is lost.
"""

import functools
import itertools
import math
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack
from typing import Any

from distributed import Client, Future, Reschedule, as_completed, get_worker
from tqdm.auto import tqdm

import sconce
from sconce import _native

#: Enough that the last shard leaves the other threads idle for little of the study.
SHARDS_A_THREAD = 24
#: How many threads to cut for when there are none yet, as an adaptive cluster starts.
THREADS_TO_COME = 64
#: A shard of some cells plays the first cell too, to pair with, so it takes at least this many.
FEWEST_CELLS = 64
BRANCHING = 8
#: The most bytes of a study that travel in the graph, through the scheduler's own memory.
MOST_IN_GRAPH = 1 << 20
#: How often a scattered study is sent before its loss is an error.
SENDINGS = 4

Span = tuple[int, int]


def distribute(client: Client, fields: str, threads: int, quiet: bool) -> _native.Answer:
    plan = _native.Plan(fields)
    _check_workers(client, sconce.__version__)
    with tqdm(total=0, unit="trial", unit_scale=True, delay=0.5, disable=quiet or None) as bar:
        for sending in range(1, SENDINGS + 1):
            try:
                _play_all(client, plan, threads, bar)
                break
            except _StudyLostError:
                if sending == SENDINGS:
                    raise
    return plan.answer()


class _StudyLostError(RuntimeError):
    """Every worker that held the scattered study is gone."""


def _play_all(client: Client, plan: _native.Plan, threads: int, bar: "tqdm[Any]") -> None:
    # Counted before the study is sent, which may start the first of many workers.
    expected = sum(client.nthreads().values()) or THREADS_TO_COME
    data = plan.study()
    study = _send(client, data)
    try:
        while trials := plan.wanted():
            bar.n, bar.total = ((end - 1) * plan.cells() for end in trials)
            shards = SHARDS_A_THREAD * max(expected, sum(client.nthreads().values()))
            cut = _cut(trials, plan.cells(), shards)
            plan.add(_play_round(client, study, cut, threads, bar.update))
    except CancelledError as error:
        if len(data) > MOST_IN_GRAPH and not _is_held(client, study):
            raise _StudyLostError("the workers that held the study were all lost") from error
        raise
    finally:
        study.release()


def _is_held(client: Client, data: "Future[Any]") -> bool:
    return any(data.key in keys for keys in client.has_what().values())


def _send(client: Client, study: bytes) -> "Future[Any]":
    if len(study) <= MOST_IN_GRAPH:
        return client.submit(bytes, study)
    # Scattering needs a worker, and only a task makes an adaptive cluster start one.
    client.submit(int, pure=False).result()
    scattered: Future[Any] = client.scatter(study, broadcast=True, hash=False)
    return scattered


def _play_round(
    client: Client,
    study: "Future[Any]",
    cut: tuple[list[Span], list[Span]],
    threads: int,
    advance: Callable[[int], object],
) -> bytes:
    version, (runs, blocks) = sconce.__version__, cut
    # A notebook keeps a traceback alive, and with it these futures, so each is released by name.
    # To cancel them would also cancel the user's own futures that share their keys.
    with ExitStack() as ours:

        def submit(*task: Any) -> "Future[Any]":
            future: Future[Any] = client.submit(*task)
            ours.callback(future.release)
            return future

        sizes, columns = {}, []
        for cells in blocks:
            parts = [submit(_play, version, study, run, cells, threads) for run in runs]
            for part, run in zip(parts, runs, strict=True):
                sizes[part] = _length(run) * _length(cells)
            columns.append(_tree(submit, version, parts))
        whole = _tree(submit, version, columns)
        for part in as_completed(sizes, loop=client.loop):
            if part.status in ("error", "cancelled"):
                part.result()
            advance(sizes[part])
            # Dask keeps, and would redo, every shard that the client still holds.
            if part is not whole:
                part.release()
        result: bytes = whole.result()
        return result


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


def _tree(
    submit: Callable[..., "Future[Any]"], version: str, parts: list["Future[Any]"]
) -> "Future[Any]":
    while len(parts) > 1:
        groups = (parts[at : at + BRANCHING] for at in range(0, len(parts), BRANCHING))
        parts = [submit(_join, version, *group) for group in groups]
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
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    part = _checked(study).play(trials, cells, threads, lambda: task.state != "cancelled")
    if part is None:
        # Unlike an error, this does no harm if the shard has been asked for again meanwhile.
        raise Reschedule
    return part


def _join(version: str, first: bytes, *rest: bytes) -> bytes:
    _require(version, sconce.__version__, "a worker")
    return _native.join(first, rest)
