"""The default duel in NumPy: `duel_numpy.py TRIALS` prints the nanoseconds of a duel."""

import json
import sys
import time

import numpy as np
from numpy.typing import NDArray

START, MAXIMUM = 15, 30
OPENING_BONUS = 2
# Small enough to stay in the cache.
BATCH = 50_000


def roll(rng: np.random.Generator, health: NDArray[np.int32]) -> NDArray[np.int32]:
    sides = 6 - (health * 5 < MAXIMUM) + (health == MAXIMUM)
    faces = rng.integers(1, sides + 1, size=(3, len(health)), dtype=np.int32)
    return np.asarray(faces.sum(axis=0, dtype=np.int32))


def attacker_wins(rng: np.random.Generator, trials: int) -> int:
    attacker, defender = np.full((2, trials), START, dtype=np.int32)
    wins, bonus = 0, OPENING_BONUS
    while len(attacker):
        lead = roll(rng, attacker) + bonus - roll(rng, defender)
        attacker += np.minimum(lead, 0)
        defender -= np.maximum(lead, 0)
        wins += int(np.count_nonzero(defender <= 0))
        fighting = (attacker > 0) & (defender > 0)
        attacker, defender, bonus = attacker[fighting], defender[fighting], 0
    return wins


def main(trials: int) -> None:
    rng, start = np.random.default_rng(1), time.perf_counter_ns()
    wins = sum(attacker_wins(rng, min(BATCH, trials - done)) for done in range(0, trials, BATCH))
    print(json.dumps({"ns": (time.perf_counter_ns() - start) / trials, "wins": wins}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
