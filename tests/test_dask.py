import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import EXAMPLES, ROOT, command_json
from distributed import Client, LocalCluster

import sconce

SEASON = EXAMPLES / "season.toml"


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    quiet = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    with LocalCluster(**options, **quiet) as cluster, Client(cluster) as client:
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


def test_a_study_outlives_a_worker(client):
    def shards_held(dask_worker):
        return os.getpid(), sum(str(key).startswith(("play", "_play")) for key in dask_worker.data)

    def holder():
        return next((pid for pid, held in client.run(shards_held).values() if held), None)

    while holder():
        time.sleep(0.01)
    with ThreadPoolExecutor() as pool:
        study = pool.submit(sconce.sim, SEASON, trials=12_000, seed=5, client=client)
        while not (victim := holder()):
            assert not study.done(), "the study ended before a worker could be"
        os.kill(victim, signal.SIGKILL)
        assert not study.done()
        result = study.result(timeout=240)
    assert result.to_dict() == command_json("sim", SEASON, "--trials", 12_000, "--seed", 5)
