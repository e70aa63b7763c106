"""Games of Connect Four between Sconce's search and OpenSpiel's, at equal time for a move.

OpenSpiel's bot takes a seat through `sconce.env`.
A first game tells how many playouts Sconce can afford.
"""

import json
import sys
import time
from pathlib import Path

import pyspiel
from games_openspiel import SIMULATIONS, bot

import sconce

SCENARIO = Path(__file__).parent.parent / "scenarios" / "connect-four.toml"
SEATS = ("First", "Second")
COLUMNS = 7
TRIAL_GAMES = 4


def play(seat: int, playouts: int, seeds: range) -> tuple[float, list[float]]:
    """What Sconce wins from this seat in all, and the processor time of each side."""
    game, won, spent = pyspiel.load_game("connect_four"), 0.0, [0.0, 0.0]
    searcher = {"policies.search.search": playouts, f"players.{SEATS[seat]}.policy": "search"}
    env, agent = sconce.env(SCENARIO, [SEATS[1 - seat]], set=searcher), SEATS[1 - seat]
    heights = [env.features.index(f"filled[{1 + it}]") for it in range(COLUMNS)]
    for seed in seeds:
        state, rival, start = game.new_initial_state(), bot(game, SIMULATIONS, seed=seed), clock()
        env.reset(seed)
        while not env.terminations[agent]:
            spent[0] += clock() - start
            seen = env.observe(agent)["observation"]
            for column in [it for it in range(COLUMNS) if seen[heights[it]] > discs(state, it)]:
                state.apply_action(column)
            start = clock()
            column = rival.step(state)
            state.apply_action(column)
            spent[1], start = spent[1] + clock() - start, clock()
            env.step(env.actions.index(f"perform Drop with column = {1 + column}"))
        spent[0] += clock() - start
        won += 1 - env.rewards[agent]
    return won, spent


def clock() -> float:
    return time.process_time()


def discs(state: pyspiel.State, column: int) -> int:
    return int(state.history().count(column))


def main() -> None:
    games = int(sys.argv[1])
    ours, theirs = play(0, SIMULATIONS, range(TRIAL_GAMES))[1]
    playouts = round(SIMULATIONS * theirs / ours)
    halves = [play(seat, playouts, range(seat, games, 2)) for seat in (0, 1)]
    ours, theirs = (sum(half[1][side] for half in halves) for side in (0, 1))
    won = 100 * sum(half[0] for half in halves) / games
    print(json.dumps({"won": won, "playouts": playouts, "time_against_theirs": ours / theirs}))


if __name__ == "__main__":
    main()
