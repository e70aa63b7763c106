"""Plays the combat and Levels rules of B Nomic, and tells what a rule does before it is adopted.

Each function is the command of the same name, and its arguments are that command's flags.
`Game` plays a statement at a time, and `env` and `parallel_env` let an agent learn.
"""

from sconce._commands import audit, builds, compare, duel, exploit, run, sim, solve, tune
from sconce._game import Game, env, parallel_env
from sconce._native import VERSION as _VERSION
from sconce._native import InputError
from sconce._result import Result
from sconce._scenario import Scenario

__all__ = [
    "Game",
    "InputError",
    "Result",
    "Scenario",
    "__version__",
    "audit",
    "builds",
    "compare",
    "duel",
    "env",
    "exploit",
    "parallel_env",
    "run",
    "sim",
    "solve",
    "tune",
]

__version__: str = _VERSION
