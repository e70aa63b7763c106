import html
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from conftest import EXAMPLES, command, command_json

import sconce


def test_sim_equals_the_command(starter):
    result = sconce.sim(
        starter, trials=500, seed=7, set={"rules.dice": 2}, vary={"rules.opening_bonus": [0, 1, 2]}
    )
    flags = "--trials 500 --seed 7 --set rules.dice=2 --vary rules.opening_bonus=0,1,2"
    assert result.to_dict() == command_json("sim", starter, *flags.split())
    frame = result.to_pandas()
    measures = result.to_dict()["cells"][2]["measures"]
    assert len(frame) == 3 * len(measures)
    row = frame.set_index(["rules.opening_bonus", "measure"]).loc[2, "truce"]
    assert (row["count"], row["low"]) == (measures["truce"]["count"], measures["truce"]["low"])


def test_run_duel_and_builds_equal_their_commands(starter):
    assert sconce.run(starter, seed=3).to_dict() == command_json("run", starter, "--seed", 3)
    duel = sconce.duel(
        attacker={"health": "max", "Savage": 2}, defender="strength=7", trials=99, seed=1
    )
    flags = "--attacker health=max,savage=2 --defender strength=7 --trials 99 --seed 1"
    assert duel.to_dict() == command_json("duel", *flags.split())
    builds = sconce.builds(level=2, start={"health": "max"})
    assert builds.to_dict() == command_json("builds", "--level", 2, "--start", "health=max")
    assert len(builds.to_pandas()) == 15


def test_values_of_every_kind_arrive_whole(starter):
    def settings(**axes):
        cells = sconce.sim(starter, trials=1, vary=axes).to_dict()["cells"]
        return [next(iter(cell["settings"].values())) for cell in cells]

    titles = ['a, "b" = c', "it's 0..3", "back\\slash\\", "né\n"]
    assert settings(title=titles) == titles
    assert settings(**{"rules.dice": numpy.arange(1, 3)}) == [1, 2]
    assert settings(**{"rules.reattack": (False, numpy.True_)}) == [False, True]
    assert settings(**{"rules.rest_heal": "0..1:0.5"}) == [0, 0.5, 1]
    votes = {"abilities.Diplomacy.traits.vote_power": numpy.arange(0.1, 0.35, 0.1)}
    assert settings(**votes) == [0.1, 0.2, 0.3]
    tenths = numpy.array([0.1, 0.3], dtype=numpy.float32)
    assert settings(**dict.fromkeys(votes, tenths)) == [0.1, 0.3]
    assert settings(**{"players.Bob.abilities": [{"Savage": 1}]}) == [{"Savage": 1}]


def test_bad_input_raises_the_commands_message(starter):
    with pytest.raises(sconce.InputError) as raised:
        sconce.sim(starter, set={"rules.dise": 2})
    assert str(raised.value) == command("sim", starter, "--set", "rules.dise=2").stderr.strip()
    for bad, saying in [
        ({"trials": 0}, "at least 1"),
        ({"seed": -1}, "whole number"),
        ({"vary": {"rules.dice": []}}, "no value"),
        ({"set": {"rules.dice": None}}, "cannot hold None"),
        ({"set": "rules.dice=2"}, "not a dict"),
    ]:
        with pytest.raises(ValueError, match=saying):
            sconce.sim(starter, **bad)


def test_a_quiet_study_still_warns(starter):
    with pytest.warns(UserWarning, match="refused in every trial") as caught:
        sconce.sim(starter, trials=9, set={"players.Alice.health": 0}, quiet=True).to_pandas()
    assert caught[0].filename == __file__


def test_a_failed_run_warns_and_says_so(starter):
    with pytest.warns(UserWarning, match="Bob.health"):
        result = sconce.run(starter, set={"players.Bob.health": 3})
    assert result.to_dict()["ok"] is False


def test_a_result_shows_its_report():
    result = sconce.run(EXAMPLES / "rescue.toml", set={"title": "<b>"})
    assert "attacks" in repr(result)
    assert "<svg" in result.to_html() and "<b>" not in result.to_html()
    assert html.escape(result.to_html()) in result._repr_html_()


def test_a_result_can_be_pickled(starter):
    result = sconce.sim(starter, trials=numpy.int64(50), seed=numpy.uint32(1))
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    assert (copy.to_dict(), repr(copy)) == (result.to_dict(), repr(result))
    assert copy.to_html() == result.to_html() and copy.to_pandas().equals(result.to_pandas())
    assert "sconce sim " in copy.to_html() and "--trials 50 --seed 1" in copy.to_html()


def test_tune_equals_the_command():
    result = sconce.tune(
        vary={"rules.opening_bonus": range(5)}, target={"attacker_wins": (None, 0.55)}
    )
    flags = "--vary rules.opening_bonus=0..4 --target attacker_wins=..0.55"
    assert result.to_dict() == command_json("tune", *flags.split())
    assert result.to_dict()["found"]


def test_compare_and_exploit_equal_their_commands(starter, tmp_path):
    proposal = tmp_path / "proposal.toml"
    proposal.write_text(f"include = '{starter}'\nrules.dice = 2")
    expected = command_json("compare", starter, proposal, "--trials", 50, "--seed", 1)
    assert sconce.compare(starter, proposal, trials=50, seed=1).to_dict() == expected
    assert sconce.compare([starter, proposal], trials=50, seed=1).to_dict() == expected
    flags = "--player Bob --maximize truce --budget 5000 --seed 1"
    found = sconce.exploit(starter, player="Bob", maximize="truce", budget=5000, seed=1)
    assert found.to_dict() == command_json("exploit", starter, *flags.split())


def test_a_fresh_seed_survives_javascript(starter):
    assert all(sconce.run(starter, set={"script": ""}).to_dict()["seed"] < 2**53 for _ in range(20))


def test_other_threads_run_meanwhile(tmp_path):
    # The run cannot end until this thread has written its scenario into the pipe that it reads.
    pipe = tmp_path / "pipe.toml"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        work = pool.submit(sconce.run, pipe)
        pipe.write_text("[players.Ann]")
        assert list(work.result(timeout=60).to_dict()["players"]) == ["Ann"]


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
@pytest.mark.parametrize(
    "call", ["sconce.duel(trials=10**11)", "sconce.run(file, set={'script': 'next 30000000'})"]
)
def test_ctrl_c_ends_the_work(call):
    program = f"""
import os, signal, sys, threading, time, sconce
signal.signal(signal.SIGINT, signal.default_int_handler)
file = {str(EXAMPLES / "season.toml")!r}

def wait_for_threads(wanted):
    while not wanted(len(os.listdir("/proc/self/task"))):
        time.sleep(0.01)

def interrupt():
    wait_for_threads(lambda count: count > 3)
    os.kill(os.getpid(), signal.SIGINT)

threading.Thread(target=interrupt).start()
try:
    {call}
except KeyboardInterrupt:
    wait_for_threads(lambda count: count == 1)
    sys.exit(7)
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 7
