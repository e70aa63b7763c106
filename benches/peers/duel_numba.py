"""The default duel in Numba: `duel_numba.py TRIALS` prints the nanoseconds of a duel."""

import json
import sys
import time

import numpy as np
from numba import njit

START, MAXIMUM = 15, 30
OPENING_BONUS = 2


@njit(cache=False)
def roll(health: int) -> int:
    sides = 6 - (health * 5 < MAXIMUM) + (health == MAXIMUM)
    total = 0
    for _ in range(3):
        total += np.random.randint(1, sides + 1)
    return total


@njit(cache=False)
def attacker_wins(trials: int) -> int:
    np.random.seed(1)
    wins = 0
    for _ in range(trials):
        attacker, defender, bonus = START, START, OPENING_BONUS
        while attacker > 0 and defender > 0:
            lead = roll(attacker) + bonus - roll(defender)
            attacker += min(lead, 0)
            defender -= max(lead, 0)
            bonus = 0
        wins += attacker > 0
    return wins


def main(trials: int) -> None:
    attacker_wins(1)  # Compiling is not timed.
    start = time.perf_counter_ns()
    wins = attacker_wins(trials)
    print(json.dumps({"ns": (time.perf_counter_ns() - start) / trials, "wins": wins}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
