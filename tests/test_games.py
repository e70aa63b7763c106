"""Scenarios from text, games that step, and the environment."""

import copy
import json
import os
import pickle
import random
import signal
import subprocess
import sys

import pytest
from conftest import EXAMPLES, ROOT, command, command_json
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import sconce

PAIR = sconce.Scenario("players = { Alice = {}, Bob = {} }")
SEASON = EXAMPLES / "season.toml"
ODD = sconce.Scenario("""
rooms = { Hall.exits = ["Miner's Den"], "Miner's Den".exits = ["Hall"] }
players = { "Zoë B".talismans = ["Wand"], next = { points = 30 }, "Old Guard".count = 2 }
talismans.Wand = { price = 5, reach = "house", amount = [-1, 2], steps = ["damage target amount"] }
ordinances."Say \\"Hi\\"" = { anywhere = true, user.calm = 1 }
proposals.221 = {}
""")


def test_a_scenario_is_accepted_wherever_a_path_is(starter):
    text = pickle.loads(pickle.dumps(sconce.Scenario(starter.read_text())))
    calls = [
        lambda it: sconce.run(it, seed=1),
        lambda it: sconce.sim(it, seed=1, trials=50, set={"rules.dice": 2}),
        lambda it: sconce.duel(rules=it),
        lambda it: sconce.builds(rules=it, level=1),
        lambda it: sconce.tune(it, vary={"rules.dice": [2, 3]}, maximize="truce", seed=1),
        lambda it: sconce.exploit(it, player="Bob", maximize="bob_lives", budget=2000, seed=1),
    ]
    for call in calls:
        assert call(text).to_dict() == call(starter).to_dict()
    assert sconce.compare(text, starter, trials=10).to_dict()["cells"][1]["changes"] == []
    with pytest.raises(sconce.InputError, match="did you mean `dice`"):
        sconce.Scenario("rules.dise = 2")


def test_a_game_is_the_game_of_run(starter, tmp_path):
    assert sconce.Game(starter, seed=7).state() == command_json("run", starter, "--seed", 7)
    script = "Alice attack Bob\njoin Cy\namend rules.dice=2\nsettle"
    (tmp_path / "game.toml").write_text(f"script = '''{script}'''\n{PAIR.text}")
    command("run", "game.toml", "--seed", 7, "--events", "events", cwd=tmp_path)
    written = [json.loads(line) for line in (tmp_path / "events").read_text().splitlines()]
    game = sconce.Game(PAIR, seed=7)
    assert [event for line in script.splitlines() for event in game.play(line)] == written
    assert len(written) > 5


def test_a_refusal_raises_and_changes_nothing():
    game = sconce.Game(PAIR, seed=7)
    game.play("Alice attack Bob\njoin Cy\nleave Cy")
    before = game.state()
    for line, cause in [("Bob sleep", "in-combat"), ("Alice stand-down => refused", "through")]:
        with pytest.raises(sconce.InputError, match=cause):
            game.play(line)
    assert game.state() == before
    with pytest.raises(sconce.InputError, match="has left"):
        game.legal_actions("Cy")


def test_every_legal_action_can_be_played():
    game, lot, verbs = sconce.Game(ODD, seed=1), random.Random(1), set()
    for _ in range(40):
        legal = game.legal_actions(lot.choice(list(game.state()["players"])))
        for action in legal:
            verbs.add(game.copy().play(action)[0]["event"])
        game.play(lot.choice([*legal, "next", "next"]))
    assert len(verbs) >= 10, verbs


@pytest.mark.parametrize(
    "clone", [sconce.Game.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_goes_its_own_way_on_the_same_dice(clone):
    game = sconce.Game(SEASON, seed=3, set={"script": "next 3", "rules.dice": 2})
    game.play("join Ann\namend stats.rage={start=1}")
    before, twin = game.state(), clone(game)
    events = twin.play("next 5")
    assert game.state() == before != twin.state()
    assert game.play("next 5") == events
    assert game.state() == twin.state()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")
def test_an_interrupted_statement_is_taken_back():
    game = sconce.Game(SEASON, seed=3, set={"players.Brawlers.count": 2000, "script": "next"})
    before, handler = game.state(), signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            game.play("next 900000", events=False)
    finally:
        signal.signal(signal.SIGALRM, handler)
    assert game.state() == before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("scenario", "agents"),
    [(PAIR, ["Alice", "Bob"]), (SEASON, ["Brawlers", "Cowards[2]"]), (ODD, ["Zoë B", "next"])],
)
def test_the_environment_passes_pettingzoos_tests(scenario, agents):
    def make():
        return sconce.parallel_env(scenario, agents=agents, reward="points", periods=40)

    parallel_api_test(make(), num_cycles=200)
    parallel_seed_test(make)
    parallel_seed_test(lambda: pickle.loads(pickle.dumps(make())))


def test_a_step_is_an_action_and_a_period_and_the_mask_is_the_legal_actions():
    env, lot = sconce.parallel_env(ODD, ["Zoë B"], reward="health + macks"), random.Random(2)
    game, total = sconce.Game(ODD, seed=9), 0
    seen, _ = env.reset(seed=9)
    while env.agents:
        assert env.observation_space("Zoë B").contains(seen["Zoë B"])
        legal = seen["Zoë B"]["action_mask"].nonzero()[0]
        texts = {number: f'"Zoë B" {env.actions[number]}' for number in legal[1:]}
        assert sorted(texts.values()) == sorted(game.legal_actions("Zoë B"))
        action = lot.choice(legal)
        seen, rewards, *_ = env.step({"Zoë B": action})
        game.play(f"{texts.get(action, '')}\nnext")
        total += rewards["Zoë B"]
        assert env.game_state() == game.state()
    zoe = game.state()["players"]["Zoë B"]
    assert total == zoe["health"] + zoe["macks"] - 65 != 0
    assert seen["Zoë B"]["observation"][env.features.index("macks")] == zoe["macks"]


def test_agents_drop_their_policies_and_the_script_goes_on_around_them():
    scenario = sconce.Scenario("""
script = '''
next 2
amend talismans.Lamp={price=5}, stats.luck={start=4}
join Cy
next until period == 5
leave Mob[3]
'''
players.Mob = { count = 3, policy = "spender" }
policies.spender = ["spend 1"]
""")
    env = sconce.parallel_env(scenario, ["Mob[2]", "Mob[3]"], "owns(Lamp)", 6, observe=["luck"])
    env.reset(seed=1)
    buy = env.actions.index("buy Lamp")
    steps = [env.step({"Mob[2]": [buy, buy]}) for _ in range(6)]
    assert [step[0]["Mob[2]"]["observation"][0] for step in steps] == [0, 4, 4, 4, 4, 4]
    assert [step[1]["Mob[2]"] for step in steps] == [0, 0, 2, 2, 2, 2]
    assert [step[2].get("Mob[3]") for step in steps] == [False] * 3 + [True, None, None]
    assert [step[3]["Mob[2]"] for step in steps] == [False] * 5 + [True]
    assert ["refused" in step[4]["Mob[2]"] for step in steps] == [True] * 2 + [False] * 4
    assert [it["macks"] for it in env.game_state()["players"].values()] == [44, 10, 50]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"agents": ["Alise"]}, "did you mean `Alice`"),
        ({"agents": ["Alice", "alice"]}, "named twice"),
        ({"agents": []}, "no agents"),
        ({"reward": "pionts"}, "did you mean `points`"),
        ({"reward": "room"}, "must be a number"),
        ({"periods": 0}, "cannot last 0"),
        ({"periods": -1}, "whole number"),
        ({"observe": ["helth"]}, "did you mean `health`"),
    ],
)
def test_a_faulty_environment_is_refused(arguments, cause):
    with pytest.raises(sconce.InputError, match=cause):
        sconce.parallel_env(PAIR, **{"agents": ["Alice"], **arguments})


def test_a_faulty_step_is_refused():
    env = sconce.parallel_env(PAIR, ["Alice"])
    with pytest.raises(sconce.InputError, match="reset"):
        env.step({"Alice": 0})
    env.reset()
    for actions in [{"Bob": 0}, {"Alice": -1}, {"Alice": 999}, {"Alice": "sleep"}]:
        with pytest.raises(sconce.InputError):
            env.step(actions)
    assert env.game_state()["period"] == 1


def test_the_example_agent_learns_to_beat_the_shipped_policy():
    example = [sys.executable, ROOT / "examples" / "learner.py"]
    ran = subprocess.run(example, capture_output=True, text=True, timeout=600)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "beats the policy" in ran.stdout


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_large_game_plays_on_in_a_forked_child(tmp_path):
    crowd = tmp_path / "crowd.toml"
    crowd.write_text(
        "policies.wild = ['attack random']\nrooms.Cell.count = 10000\n"
        "players.Crowd = { count = 200000, room = 'Cell', policy = 'wild' }"
    )
    program = f"""
import os, signal, sconce

def played(game):
    game.play("next 2", events=False)
    return game.state()["state_hash"]

game = sconce.Game({str(crowd)!r}, seed=1)
copy, expected = game.copy(), played(game)
for generation in range(2):
    if os.fork():
        os._exit(os.waitstatus_to_exitcode(os.wait()[1]) != 0)
    # This only ends a hang.
    signal.alarm(200)
    assert played(copy.copy()) == expected
"""
    threads = {**os.environ, "RAYON_NUM_THREADS": "2"}
    assert subprocess.run([sys.executable, "-c", program], env=threads).returncode == 0


HANDS = ROOT / "scenarios/examples/hidden-hands.toml"


def test_a_game_of_turns_passes_the_api_test():
    api_test(sconce.env(HANDS), num_cycles=30)
    seed_test(lambda: sconce.env(HANDS), num_cycles=30)


def test_an_agent_sees_their_own_hand_alone_and_is_paid_their_goal():
    env = sconce.env(HANDS)
    env.reset(seed=1)
    seen = dict(zip(env.features, env.observe("Ann")["observation"], strict=True))
    cards = {
        name: sum(it for key, it in seen.items() if key.startswith(f"{name}.hand: "))
        for name in env.agents
    }
    assert (cards, seen["Bob.hand"]) == ({"Ann": 3, "Bob": 0}, 3)
    with pytest.raises(sconce.InputError, match="not legal"):
        env.step(env.actions.index("pass"))
    paid = 0
    for _ in env.agent_iter():
        observation, reward, is_over, _, _ = env.last()
        paid += reward
        env.step(None if is_over else observation["action_mask"].argmax())
    assert paid == 1
