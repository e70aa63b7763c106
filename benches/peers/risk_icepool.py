"""The exact odds of a battle in Risk in icepool, and the nanoseconds that they take."""

import json
import sys
import time
from functools import cache

from icepool import Die, d6


@cache
def wins(attacking: int, defending: int) -> Die[int]:
    """How many of the pairs of highest dice the attacker wins."""
    pairs = min(attacking, defending)
    attack, defence = (d6.pool(dice).highest(pairs) for dice in (attacking, defending))
    return attack.sort_pair(">", defence).size()


@cache
def conquest(attackers: int, defenders: int) -> Die[bool]:
    if min(attackers, defenders) == 0:
        return Die([defenders == 0])
    pairs = min(attackers, defenders, 2)
    throw = wins(min(attackers, 3), min(defenders, 2))
    return throw.map(lambda won: conquest(attackers - pairs + won, defenders - won)).simplify()


def main() -> None:
    armies, start = int(sys.argv[1]), time.perf_counter_ns()
    chance = float(conquest(armies, armies).probability(True))
    print(json.dumps({"ns": time.perf_counter_ns() - start, "chance": chance}))


if __name__ == "__main__":
    main()
