"""Times one study on threads and on a Dask cluster of as many cores: `python benches/cluster.py`.

It needs a release build of the package, as from `pip install '.[dask]'`.
"""

import os
import statistics
import time
from pathlib import Path
from typing import Any

from distributed import Client, LocalCluster

import sconce

SEASON = Path(__file__).parent.parent / "scenarios" / "examples" / "season.toml"
SECONDS = 60
ROUNDS = 3


def timed(trials: int, **where: Any) -> tuple[float, dict[str, Any]]:
    start = time.perf_counter()
    result = sconce.sim(SEASON, trials=trials, seed=1, quiet=True, **where)
    return time.perf_counter() - start, result.to_dict()


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    trials = round(20_000 * SECONDS / timed(20_000, threads=cores)[0])
    overheads = []
    for _ in range(ROUNDS):
        alone, expected = timed(trials, threads=cores)
        # A new cluster each time, so that it neither has the answer nor idles beside the threads.
        with (
            LocalCluster(
                n_workers=cores,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            ) as cluster,
            Client(cluster) as client,
        ):
            spread, found = timed(trials, client=client)
        if found != expected:
            raise SystemExit("the cluster gave another result")
        overheads.append(spread / alone - 1)
        print(
            f"{trials:,} trials on {cores} cores: {alone:.1f} s on threads, {spread:.1f} s on Dask"
        )
    print(f"Median overhead: {statistics.median(overheads):+.1%}")


if __name__ == "__main__":
    main()
