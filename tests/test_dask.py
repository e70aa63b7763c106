import os
import shutil
import signal
import time

import pytest
from conftest import EXAMPLES, ROOT, command_json
from distributed import Client, LocalCluster

import sconce
from sconce import _cluster

SEASON = EXAMPLES / "season.toml"


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    quiet = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    # Nothing may fall back on a default client, which a user need not have.
    with (
        LocalCluster(**options, **quiet) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_cluster_gives_the_commands_json(client):
    result = sconce.sim(
        SEASON, trials=101, seed=7, vary={"rules.dice": [2, 3]}, over_time=True, client=client
    )
    flags = "--trials 101 --seed 7 --vary rules.dice=2,3 --over-time"
    assert result.to_dict() == command_json("sim", SEASON, *flags.split())


@pytest.mark.parametrize(
    "options",
    [
        {"trials": 1},
        {"target_error": 0.05},
        {
            "trials": 30,
            "vary": {"rules.opening_bonus": range(20), "players.Bob.strength": range(3, 13)},
        },
    ],
)
def test_however_the_study_is_cut(client, starter, options):
    alone = sconce.sim(starter, seed=1, **options)
    assert sconce.sim(starter, seed=1, client=client, **options).to_dict() == alone.to_dict()


def test_workers_need_no_shared_disk(client, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "scenarios", tmp_path / "here")
    # The workers stay in their own folder, where this path means nothing.
    monkeypatch.chdir(tmp_path)
    options = {"trials": 50, "seed": 2, "set": {"measures.periods": "period"}}
    result = sconce.sim("here/examples/roster.toml", client=client, **options)
    assert result.to_dict() == sconce.sim(EXAMPLES / "roster.toml", **options).to_dict()


def test_a_worker_of_another_version_is_refused(client, starter):
    def claim(version):
        worker = min(client.nthreads())
        client.run(lambda: setattr(__import__("sconce"), "__version__", version), workers=[worker])

    claim("0.0.1")
    try:
        with pytest.raises(sconce.InputError, match=r"has Sconce 0\.0\.1"):
            sconce.sim(starter, client=client)
    finally:
        claim(sconce.__version__)


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def after_the_first_shard(monkeypatch, action):
    """Has the next study do `action` once it has heard of a finished shard."""
    completed = _cluster.as_completed

    def watched(parts, loop):
        monkeypatch.setattr(_cluster, "as_completed", completed)
        for number, part in enumerate(completed(parts, loop=loop)):
            if number == 0:
                action(part)
            yield part

    monkeypatch.setattr(_cluster, "as_completed", watched)


@pytest.mark.parametrize("is_scattered", [False, True])
def test_a_study_outlives_its_workers(client, monkeypatch, is_scattered):
    def kill_workers(_):
        for pid in client.run(os.getpid).values():
            os.kill(pid, signal.SIGKILL)

    client.wait_for_workers(2)
    if is_scattered:
        monkeypatch.setattr(_cluster, "MOST_IN_GRAPH", 0)
    before = set(client.run(os.getpid).values())
    after_the_first_shard(monkeypatch, kill_workers)
    result = sconce.sim(SEASON, trials=6_000, seed=5, client=client)
    assert result.to_dict() == command_json("sim", SEASON, "--trials", 6_000, "--seed", 5)
    wait_until(lambda: len(client.nthreads()) == 2)
    assert before.isdisjoint(client.run(os.getpid).values())


def test_ctrl_c_stops_our_shards_and_spares_the_users_futures(client, monkeypatch):
    def executing():
        return sum(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

    def interrupt(parts, loop):
        wait_until(executing)
        raise KeyboardInterrupt

    def send(client, study):
        # The user's own future has the same key as ours.
        theirs.append(client.submit(bytes, study))
        return client.submit(bytes, study)

    theirs = []
    monkeypatch.setattr(_cluster, "_send", send)
    monkeypatch.setattr(_cluster, "as_completed", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sconce.sim(SEASON, trials=10**10, seed=5, client=client)
    wait_until(lambda: not executing())
    assert theirs[0].result(timeout=60)


def test_a_cluster_without_workers_is_cut_for_those_to_come(client, starter, monkeypatch):
    cuts, cut = [], _cluster._cut
    monkeypatch.setattr(client, "nthreads", dict)
    monkeypatch.setattr(_cluster, "_cut", lambda *given: cuts.append(given[2]) or cut(*given))
    sconce.sim(starter, trials=3, client=client)
    assert cuts[0] > 1_000
