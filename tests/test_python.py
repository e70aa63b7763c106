import html
import signal
import subprocess
import sys
import threading
import time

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


def test_a_failed_run_warns_and_says_so(starter):
    with pytest.warns(UserWarning, match="Bob.health"):
        result = sconce.run(starter, set={"players.Bob.health": 3})
    assert result.to_dict()["ok"] is False


def test_a_result_shows_its_report():
    result = sconce.run(EXAMPLES / "rescue.toml", set={"title": "<b>"})
    assert "attacks" in repr(result)
    assert "<svg" in result.to_html() and "<b>" not in result.to_html()
    assert html.escape(result.to_html()) in result._repr_html_()


def test_other_threads_run_meanwhile():
    work = threading.Thread(target=lambda: sconce.sim(EXAMPLES / "season.toml", trials=3000))
    work.start()
    ticks = 0
    while work.is_alive():
        ticks += 1
        time.sleep(0.001)
    assert ticks > 10


@pytest.mark.parametrize(
    "call", ["sconce.duel(trials=10**11)", "sconce.run(file, set={'script': 'next 30000000'})"]
)
def test_ctrl_c_ends_the_work(call):
    program = f"""
import signal, sys, time, sconce
signal.signal(signal.SIGINT, signal.default_int_handler)
file = {str(EXAMPLES / "season.toml")!r}
try:
    print(flush=True)
    {call}
except KeyboardInterrupt:
    time.sleep(1)
    before = time.process_time()
    time.sleep(0.5)
    sys.exit(7 if time.process_time() - before < 0.05 else "the work went on")
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert child.wait(timeout=30) == 7
        finally:
            child.kill()
