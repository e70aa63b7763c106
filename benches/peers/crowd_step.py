"""The crowd, a step at a time from Python: `crowd_step.py PLAYERS PERIODS env|game`.

It prints the nanoseconds of a player-period, as `crowd_mesa.py` does.
"""

import json
import math
import os
import sys
import time
from pathlib import Path

import sconce

CROWD = Path(__file__).parent.parent / "scenarios" / "crowd.toml"
AGENT = "Crowd[1]"


def main(players: int, periods: int, way: str) -> None:
    # Mesa has one thread.
    os.environ["RAYON_NUM_THREADS"] = "1"
    size = {"players.Crowd.count": players, "rooms.Cell.count": math.ceil(players / 16)}
    if way == "env":
        env = sconce.parallel_env(CROWD, [AGENT], "kills", periods, set=size)
        seen = env.reset()[0]
        start = time.perf_counter_ns()
        while env.agents:
            # The last legal action is an Attack, if there is one.
            seen = env.step({AGENT: seen[AGENT]["action_mask"].view(bool).nonzero()[0][-1]})[0]
        elapsed, state = time.perf_counter_ns() - start, env.game_state()
    else:
        game = sconce.Game(CROWD, set={**size, "script": ""})
        start = time.perf_counter_ns()
        for _ in range(periods):
            game.play("next", events=False)
        elapsed, state = time.perf_counter_ns() - start, game.state()
    print(json.dumps({"ns": elapsed / (players * periods), **state["totals"]}))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
