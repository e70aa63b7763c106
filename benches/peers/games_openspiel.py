"""Games that OpenSpiel plays wholly in C++, and the nanoseconds of each.

`random GAME COUNT` plays random games.
`search GAME COUNT` has a bot play both seats, and times a simulation.
"""

import json
import random
import sys
import time

import pyspiel

SIMULATIONS = 1_000
EXPLORATION = 2**0.5
MEGABYTES = 1_000


def bot(game: pyspiel.Game, simulations: int, playouts: int = 1, seed: int = 1) -> pyspiel.Bot:
    evaluator = pyspiel.RandomRolloutEvaluator(playouts, seed)
    if game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION:
        return pyspiel.ISMCTSBot(seed, evaluator, EXPLORATION, simulations)
    # It proves wins and losses, as Sconce's search does, and stops when it has.
    return pyspiel.MCTSBot(game, evaluator, EXPLORATION, simulations, MEGABYTES, True, seed, False)


def play_at_random(game: pyspiel.Game, games: int) -> int:
    """A search of one simulation does nothing but its playouts."""
    bot(game, 1, games).mcts_search(game.new_initial_state())
    return games


def play_by_search(game: pyspiel.Game, games: int) -> int:
    player, dealer, simulations = bot(game, SIMULATIONS), random.Random(1), 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(dealer.choice(state.legal_actions()))
            else:
                state.apply_action(player.step(state))
                simulations += SIMULATIONS
    return simulations


def main() -> None:
    play = {"random": play_at_random, "search": play_by_search}[sys.argv[1]]
    game, start = pyspiel.load_game(sys.argv[2]), time.perf_counter_ns()
    done = play(game, int(sys.argv[3]))
    print(json.dumps({"ns": (time.perf_counter_ns() - start) / done}))


if __name__ == "__main__":
    main()
