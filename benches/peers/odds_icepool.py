"""The exact odds of the default duel in icepool, and the nanoseconds that they take."""

import json
import time
from functools import cache

from icepool import Die, Reroll, d

START, MAXIMUM = 15, 30
OPENING_BONUS = 2


def sides(health: int) -> int:
    return 6 - (health * 5 < MAXIMUM) + (health == MAXIMUM)


@cache
def leads(first: int, second: int) -> Die[int]:
    return 3 @ d(first) - 3 @ d(second)


def after(attacker: int, defender: int, lead: int) -> Die[bool]:
    return attacker_wins(attacker + min(lead, 0), defender - max(lead, 0))


@cache
def attacker_wins(attacker: int, defender: int) -> Die[bool]:
    if min(attacker, defender) <= 0:
        return Die([attacker > 0])
    # A tie changes nothing, so it is as good as rolled again.
    exchange = leads(sides(attacker), sides(defender))
    return exchange.map(lambda lead: after(attacker, defender, lead) if lead else Reroll).simplify()


def main() -> None:
    start = time.perf_counter_ns()
    opening = leads(sides(START), sides(START)) + OPENING_BONUS
    chance = float(opening.map(lambda lead: after(START, START, lead)).probability(True))
    print(json.dumps({"ns": time.perf_counter_ns() - start, "chance": chance}))


if __name__ == "__main__":
    main()
