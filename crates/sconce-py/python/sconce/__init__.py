"""Plays the combat and Levels rules of B Nomic, and tells what a rule does before it is adopted.

Each function is the command of the same name, and its arguments are that command's flags.
"""

from sconce._commands import builds, compare, duel, exploit, run, sim, tune
from sconce._native import VERSION as _VERSION
from sconce._native import InputError
from sconce._result import Result

__all__ = [
    "InputError",
    "Result",
    "__version__",
    "builds",
    "compare",
    "duel",
    "exploit",
    "run",
    "sim",
    "tune",
]

__version__: str = _VERSION
