"""What a step from Python is held to: the same period in Mesa."""

from . import runs
from .runs import PERIODS, Run
from .targets import Target, faster


def crowd(peer: str, players: int, *arguments: str) -> Run:
    return Run(runs.peer(peer, players, PERIODS, *arguments), "crowd", players * PERIODS)


def against_mesa() -> list[Target]:
    ways = {"`env.step`": "env", '`Game.play("next", events=False)`': "game"}
    return [
        faster(
            f"{call} from Python, against Mesa, at {players:,} players",
            crowd("crowd_step", players, way),
            crowd("crowd_mesa", players),
            must,
            None,
        )
        # In a smaller crowd, the cost of the call itself shows.
        for players, must in ((10_000, 20), (1_008, None))
        for call, way in ways.items()
    ]
