"""Games of Dominion between two of pyminion's bots, and the nanoseconds of each."""

import json
import logging
import sys
import time

from pyminion.bots.examples import BigMoney, BigMoneySmithy
from pyminion.expansions.base import base_set, smithy
from pyminion.game import Game
from pyminion.simulator import Simulator


def main() -> None:
    games, bots = int(sys.argv[1]), [BigMoney(), BigMoneySmithy()]
    logging.disable()
    game = Game(list(bots), [base_set], [smithy], log_stdout=False)
    start = time.perf_counter_ns()
    results = Simulator(game, games).run().player_results
    wins = next(it.wins for it in results if it.player is bots[1])
    print(json.dumps({"ns": (time.perf_counter_ns() - start) / games, "chance": wins / games}))


if __name__ == "__main__":
    main()
