"""A game that a program plays, and an environment for agents that learn."""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sconce import _native
from sconce._request import File, request

if TYPE_CHECKING:
    from sconce._environment import Environment
    from sconce._turns import TurnEnvironment


class Game:
    """One game, played a statement at a time. The scenario's own script is played first."""

    def __init__(
        self, scenario: File, seed: int | None = None, *, set: Mapping[str, object] | None = None
    ) -> None:
        self._game = _native.Game(request({"file": scenario, "seed": seed, "set": set}))
        self._game.play(None, False)

    def play(self, statements: str, *, events: bool = True) -> list[dict[str, Any]]:
        """Play statements, one to a line, and return their events as `--events` writes them.

        One that is refused raises `InputError` and changes nothing, but those before it stand.
        So does one in which a rule asks a player who has no policy and no `answer` waiting.
        With `events=False` the list is empty, and a large game is much faster.
        """
        if not isinstance(statements, str):
            raise _native.InputError(f"{statements!r} is not text: give a statement on each line")
        played: list[dict[str, Any]] = json.loads(self._game.play(statements, events))
        return played

    def legal_actions(self, player: str) -> list[str]:
        """The statements by which a player can act now. `spend 1` stands for every spend."""
        return self._game.legal_actions(player)

    def state(self) -> dict[str, Any]:
        """The whole game, as `sconce run --json` prints it."""
        state: dict[str, Any] = json.loads(self._game.state())
        return state

    def turn(self) -> str | None:
        """The player whose turn it is, if `next turn` has stopped in one."""
        player: str | None = self.state().get("turn")
        return player

    def copy(self) -> "Game":
        """A game of its own, with the same state and the same dice to come."""
        twin = object.__new__(type(self))
        twin._game = self._game.copy()
        return twin

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def __getstate__(self) -> bytes:
        return self._game.save()

    def __setstate__(self, save: bytes) -> None:
        self._game = _native.Game.from_bytes(save)

    def __repr__(self) -> str:
        return f"<sconce.Game in period {self._game.period()}>"


def parallel_env(
    scenario: File,
    agents: Sequence[str],
    reward: str = "points",
    periods: int = 40,
    *,
    observe: Sequence[str] | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
) -> "Environment":
    """A PettingZoo `ParallelEnv` in which a program plays the `agents`, a period at a step.

    The reward is the change in that expression, read as the agent's own. `observe` lists the
    expressions that an agent sees. The other players keep their policies.
    """
    try:
        from sconce._environment import Environment
    except ModuleNotFoundError as error:
        error.msg += ": `parallel_env` needs `pip install 'sconce-sim[agents]'`"
        raise
    fields = request({"file": scenario, "seed": seed, "set": set})
    return Environment(fields, agents, reward, periods, observe)


def env(
    scenario: File,
    agents: Sequence[str] = (),
    *,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
) -> "TurnEnvironment":
    """A PettingZoo `AECEnv` in which a program plays the `agents`, or everyone, a choice at a step.

    An agent sees no secret of another's. Their reward is their goal, given when the game ends.
    """
    try:
        from sconce._turns import TurnEnvironment
    except ModuleNotFoundError as error:
        error.msg += ": `env` needs `pip install 'sconce-sim[agents]'`"
        raise
    return TurnEnvironment(request({"file": scenario, "seed": seed, "set": set}), agents)
