"""An equilibrium of Leduc hold'em by OpenSpiel's CFR+, and the nanoseconds that it takes.

Suits are merged. The clock is stopped while the exploitability is measured.
"""

import json
import time

import pyspiel

TOLERANCE = 0.001
ROUNDS_BETWEEN_CHECKS = 5


def main() -> None:
    start = time.perf_counter_ns()
    game = pyspiel.load_game("leduc_poker", {"suit_isomorphism": True})
    solver = pyspiel.CFRPlusSolver(game)
    taken, rounds = time.perf_counter_ns() - start, 0
    while (gap := pyspiel.exploitability(game, solver.average_policy())) > TOLERANCE:
        start = time.perf_counter_ns()
        for _ in range(ROUNDS_BETWEEN_CHECKS):
            solver.evaluate_and_update_policy()
        taken += time.perf_counter_ns() - start
        rounds += ROUNDS_BETWEEN_CHECKS
    play = solver.average_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), play, -1, True)[0]
    print(json.dumps({"ns": taken, "value": value, "exploitability": gap, "rounds": rounds}))


if __name__ == "__main__":
    main()
